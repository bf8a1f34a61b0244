"""Fuzz our parsers, guided by coverage: `python -m tests.fuzz [--seconds 300] [TARGET...]`.

A failing input is saved beside the log, in build/fuzz/TARGET/. `--replay FILE` runs it again.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.toolchain import BUILD, ROOT

HANG_SECONDS = 10
MAX_INPUT_BYTES = 8192


def fuzz_here(name, seconds):
    """libFuzzer ends the process, so each target needs its own."""
    import atheris

    with atheris.instrument_imports(include=["cronmod", "cronmod_node"]):
        from tests.fuzz.targets import TARGETS

    directory = BUILD / "fuzz" / name
    corpus, words = directory / "corpus", directory / "words"
    corpus.mkdir()
    with TARGETS[name]() as target:
        for number, seed in enumerate(target.seeds):
            (corpus / f"seed-{number}").write_bytes(seed)
        escaped = ("".join(f"\\x{byte:02x}" for byte in word[:64]) for word in target.words)
        words.write_text("".join(f'"{word}"\n' for word in escaped) or "# None.\n")
        options = {
            "max_total_time": seconds,
            "timeout": HANG_SECONDS,
            "max_len": MAX_INPUT_BYTES,
            "dict": words,
            "artifact_prefix": f"{directory}/",
            # wasmtime turns these signals into a contract's traps.
            **dict.fromkeys(("handle_segv", "handle_ill", "handle_fpe", "handle_bus"), 0),
        }
        flags = [f"-{option}={value}" for option, value in options.items()]
        atheris.Setup([name, *flags, str(corpus)], target.accepts)
        atheris.Fuzz()


def fuzz(name, seconds):
    directory = BUILD / "fuzz" / name
    shutil.rmtree(directory / "corpus", ignore_errors=True)
    (scratch := directory / "scratch").mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "tests.fuzz", "--here", f"--seconds={seconds}", name]
    with (log := directory / "log").open("w") as output:
        environment = os.environ | {"TMPDIR": str(scratch)}
        status = subprocess.call(command, cwd=ROOT, env=environment, stdout=output, stderr=output)
    shutil.rmtree(scratch)
    done = re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", log.read_text(errors="replace"))
    if status or not done:
        print(f"{name:14} FAILED: see {log}", flush=True)
        return False
    print(f"{name:14} {int(done[1]):12,} inputs {int(done[2]):6,} branches, no fault", flush=True)
    return True


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="TARGET", help="default: all")
    parser.add_argument("--seconds", type=int, default=300, help="for each target (default: 300)")
    parser.add_argument("--replay", type=Path, metavar="FILE")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.here:
        return fuzz_here(*arguments.names, arguments.seconds)

    from tests.fuzz.targets import TARGETS  # Not sooner: `fuzz_here` must be first to import it.

    if not TARGETS.keys() >= set(arguments.names):
        parser.error(f"the targets are {', '.join(TARGETS)}")
    if arguments.seconds < 1:
        parser.error("--seconds must be at least 1")
    if arguments.replay:
        if len(arguments.names) != 1:
            parser.error("--replay takes one target")
        with TARGETS[arguments.names[0]]() as target:
            return print("accepted" if target.accepts(arguments.replay.read_bytes()) else "refused")
    passed = [fuzz(name, arguments.seconds) for name in arguments.names or TARGETS]
    return not all(passed)


if __name__ == "__main__":
    sys.exit(main())
