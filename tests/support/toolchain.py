"""The tools that `make test` puts under build/."""

import fcntl
import functools
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"


def built(path: Path, *, target: str) -> Path:
    """Return `path`, or fail with the make target that produces it."""
    if not path.exists():
        raise FileNotFoundError(f"{path} is missing: run `make {target}`")
    return path


def cometbft() -> Path:
    return built(BUILD / "bin" / "cometbft", target="cometbft")


def grpcurl() -> Path:
    return built(BUILD / "bin" / "grpcurl", target="grpcurl")


def cosmjs() -> Path:
    """The directory in which a Node.js script can import CosmJS."""
    return built(ROOT / "tests" / "clients" / "node_modules", target="cosmjs").parent


@functools.cache
def go_program(directory: Path | str) -> Path:
    """Build the Go module in `directory`, absolute or from the repository's root."""
    if shutil.which("go") is None:
        raise FileNotFoundError(f"Go is needed to build {directory}: install it")
    source = ROOT / directory
    program = BUILD / "go" / source.name
    program.parent.mkdir(parents=True, exist_ok=True)
    # Test workers take turns, and Go leaves a program that is up to date untouched.
    with program.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run(["go", "build", "-buildvcs=false", "-o", program], cwd=source, check=True)
    return program
