"""Compiled contracts by name: those of examples/contracts, and other projects' test data."""

import functools
import gzip

from tests.support.toolchain import BUILD, built

TEST_DATA = {
    "cosmwasm-vm": "cosmwasm-vm/testdata",
    "wasmvm": "wasmvm/testdata",
    "wasmd/benchmarks": "wasmd/benchmarks/testdata",
    "wasmd/e2e": "wasmd/tests/e2e/testdata",
    "wasmd/integration": "wasmd/tests/integration/testdata",
    "wasmd/keeper": "wasmd/x/wasm/keeper/testdata",
}


@functools.cache
def wasm(name: str) -> bytes:
    """Read a contract such as "counter", "cw20_base" or "wasmd/keeper/reflect_2_0"."""
    source, _, stem = name.rpartition("/")
    if not source:
        return built(BUILD / "contracts" / f"{stem}.wasm", target="contracts").read_bytes()
    directory = built(BUILD / "testdata" / TEST_DATA[source], target="testdata")
    zipped = directory / f"{stem}.wasm.gz"
    if zipped.exists():
        return gzip.decompress(zipped.read_bytes())
    return (directory / f"{stem}.wasm").read_bytes()
