"""cronmod beside the Go stack, taking turns on the same workloads."""

import json
import subprocess

from benchmarks.measure import in_new_process, measure
from benchmarks.report import Table
from benchmarks.workloads import BUILD, WORKLOADS

# The first eight workloads are the ones with targets. The others show how far those carry.
TURNS = dict.fromkeys(WORKLOADS, 2) | dict.fromkeys(list(WORKLOADS)[:8], 3)


def peer_ms(name):
    command = [BUILD / "bin/peer", "-workload", name, "-dir", BUILD, "-contracts", BUILD]
    return json.loads(subprocess.check_output(command))["median_ms"]


def run(names=WORKLOADS):
    table = Table(
        "Beside the Go stack: median milliseconds, in each side's best process",
        *("workload", "cronmod", "of it sync", "Go stack", "speed-up"),
    )
    rows = []
    for name in names:
        turns = [
            (*in_new_process(measure, [WORKLOADS[name]]), peer_ms(name)) for _ in range(TURNS[name])
        ]
        # Whatever else uses a machine only ever slows a process down.
        ours, sync = min((timing.wall_ms, timing.sync_ms) for timing, _ in turns)
        peer = min(milliseconds for _, milliseconds in turns)
        table.add(name, ours, sync, peer, peer / ours)
        rows.append({"workload": name, "ours_ms": ours, "peer_ms": peer})
    (BUILD / "bench.json").write_text(json.dumps(rows, indent=2) + "\n")
