#!/usr/bin/env bash
# Runs cargo in examples/contracts, with the Rust release that the contracts need.
set -euo pipefail
cd "$(dirname "$0")/.."

version=1.86.0
target=wasm32-unknown-unknown
toolchain=$PWD/build/rust
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/build/cargo}

if command -v micromamba >/dev/null; then
    if [[ ! -d $toolchain/lib/rustlib/$target ]]; then
        micromamba create --quiet --yes --prefix "$toolchain" --override-channels -c conda-forge \
            "rust=$version" "rust-std-$target=$version"
    fi
    PATH=$toolchain/bin:$PATH
elif command -v rustup >/dev/null; then
    export RUSTUP_TOOLCHAIN=$version
    if ! rustup target list --installed 2>/dev/null | grep -x "$target" >/dev/null; then
        rustup toolchain install "$version" --profile minimal --target "$target" --no-self-update
    fi
    PATH=$(dirname "$(rustup which cargo)"):$PATH
else
    echo "Building the contracts needs micromamba or rustup: install one of them." >&2
    exit 1
fi

# Panic messages hold source paths, which must not depend on who built the contract.
export RUSTFLAGS=
for registry in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do
    RUSTFLAGS+=" --remap-path-prefix=$registry=/crates"
done

cd examples/contracts
exec cargo "$@"
