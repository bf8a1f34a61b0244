"""The long reliability tests: `python -m tests.soak [--seed N] [PART...]`.

Each prints its figures. A network or crash test that fails leaves its logs in build/soak/PART/.
"""

import argparse
import secrets
import shutil
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import product, repeat
from multiprocessing import get_context

from tests.simulation.coverage import FEATURES, missing
from tests.simulation.simulator import BLOCKS_PER_SEED, DISTURBANCES, simulate
from tests.soak.crashes import FAIL_POINTS, exit_at_fail_points, kill_at_random
from tests.soak.network import run_network
from tests.support.toolchain import BUILD, ROOT

NETWORK_BLOCKS = 1_000
KILLS = 200
SIMULATED_BLOCKS = 100_000


def network(directory, seed):
    return run_network(directory, NETWORK_BLOCKS, seed)


def crashes(directory, seed):
    figures = kill_at_random(directory / "kills", KILLS, seed)
    return figures | exit_at_fail_points(directory, list(product((1, 2), FAIL_POINTS)))


def simulation(_, seed):
    seeds = range(seed, seed + SIMULATED_BLOCKS // BLOCKS_PER_SEED)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        counts = sum(pool.map(simulate, seeds, repeat(BLOCKS_PER_SEED)), Counter())
    labels = ("blocks", "transactions", *DISTURBANCES, *FEATURES)
    assert not missing(counts, labels), missing(counts, labels)
    return {label: counts[label] for label in labels}


def fuzz(*_):
    subprocess.run([sys.executable, "-m", "tests.fuzz"], cwd=ROOT, check=True)
    return {}


PARTS = {part.__name__: part for part in (network, crashes, simulation, fuzz)}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.soak", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"default: {' '.join(PARTS)}")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: any")
    arguments = parser.parse_args()
    if not PARTS.keys() >= set(arguments.parts):
        parser.error(f"the parts are {', '.join(PARTS)}")
    for name in arguments.parts or PARTS:
        print(f"{name}, with --seed {arguments.seed}", flush=True)
        shutil.rmtree(directory := BUILD / "soak" / name, ignore_errors=True)
        directory.mkdir(parents=True)
        started = time.monotonic()
        figures = PARTS[name](directory, arguments.seed)
        for label, count in {**figures, "seconds": round(time.monotonic() - started)}.items():
            print(f"{count:12,}  {label}", flush=True)
        shutil.rmtree(directory)


if __name__ == "__main__":
    main()
