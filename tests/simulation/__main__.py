"""Run one seed of the simulator, and count what happened: `python -m tests.simulation SEED`."""

import argparse

from tests.simulation.simulator import BLOCKS_PER_SEED, simulate

parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
parser.add_argument("seed", type=int)
parser.add_argument("--blocks", type=int, default=BLOCKS_PER_SEED, help="default: %(default)s")
arguments = parser.parse_args()
for label, count in sorted(simulate(arguments.seed, arguments.blocks).items()):
    print(f"{count:12,}  {label}")
