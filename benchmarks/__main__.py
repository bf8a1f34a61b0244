"""`make bench`, or `make bench ARGS="million node"` for chosen parts."""

import os
import platform
import sys

import click

from benchmarks import (
    breadth,
    cron_evaluator,
    gas_prices,
    million,
    scaling,
    versus,
    web_page,
    whole_node,
)
from benchmarks.workloads import WORKLOADS

PARTS = {
    "versus": versus.run,
    "scaling": scaling.run,
    "cron": cron_evaluator.run,
    "gas": lambda: print("", *gas_prices.measure().lines(), sep="\n"),
    "breadth": breadth.run,
    "web": web_page.run,
    "million": million.run,
    "node": whole_node.run,
    "flood": whole_node.run_floods,
}
USUAL_PARTS = ("versus", "scaling", "cron", "gas", "breadth")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([*PARTS, *WORKLOADS]), metavar="[NAME]...")
def main(names):
    """Run parts of the benchmark, or single workloads beside the Go stack.

    With no name, run all but the long parts: web, million, node and flood.
    """
    # Users' commands start from cached bytecode, so those that are timed here must too.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    print(f"Python {sys.version.split()[0]}, {os.cpu_count()} cores, {platform.platform()}")
    if workloads := [name for name in names if name in WORKLOADS]:
        versus.run(workloads)
    for name in names or USUAL_PARTS:
        if name in PARTS:
            PARTS[name]()


if __name__ == "__main__":
    main()
