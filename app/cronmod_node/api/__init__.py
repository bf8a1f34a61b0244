"""What clients talk to: one table of methods, served by gRPC, REST and ABCI Query."""
