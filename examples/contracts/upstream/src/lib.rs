//! Empty on purpose: depending on a contract lets Cargo build it by name.
