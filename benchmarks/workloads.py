"""The workloads that cronmod and the Go peer both run, from the one file that describes them."""

import json
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"

_TABLE = json.loads((ROOT / "benchmarks/peer/workloads.json").read_text())


@dataclass(frozen=True)
class Workload:
    """peer/workload.go explains the fields that the two sides share."""

    kind: str
    call: str
    wasm: str
    n: int
    warmup: int
    rounds: int
    codes: int
    contracts: int
    messages: int
    fail_every: int
    accounts: int
    new_recipients: bool
    cold: bool
    direct: bool
    # The peer has no part in these: funded jobs in place of schedules, and a limit other than n.
    jobs: bool = False
    limit: int = 0

    @property
    def account_count(self):
        return 1 if self.kind in ("due", "idle") else max(self.n, self.accounts)


WORKLOADS = {
    name: Workload(**_TABLE["defaults"] | overrides)
    for name, overrides in _TABLE["workloads"].items()
}
