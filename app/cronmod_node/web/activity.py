"""What the scheduler did in the latest blocks."""

from collections import deque
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from cronmod.engine.runs import FAILED
from cronmod.engine.stage_book import StageReport
from cronmod.sdk.times import SECOND
from cronmod_node.app import CommittedBlock

BLOCKS_KEPT = 60


class BlockActivity(NamedTuple):
    height: int
    time_ns: int
    runs: int
    failures: int
    gas_used: int
    # Of the stages that had work due. What an idle stage leaves, no other can use.
    gas_budget: int
    # The kinds of entry that were left waiting.
    backlog: list[str]


class Activity:
    def __init__(self) -> None:
        self._blocks: deque[BlockActivity] = deque(maxlen=BLOCKS_KEPT)

    def observe(self, block: CommittedBlock) -> None:
        reports = [report for report in block.reports if isinstance(report, StageReport)]
        runs = [run for report in reports for _, run, _ in report.runs]
        self._blocks.append(
            BlockActivity(
                height=block.height,
                time_ns=block.time_ns,
                runs=len(runs),
                failures=[run.outcome for run in runs].count(FAILED),
                gas_used=sum([run.gas_used for run in runs]),
                gas_budget=sum(report.gas_budget for report in reports),
                backlog=sorted({report.kind for report in reports if report.has_backlog}),
            )
        )

    def to_json(self) -> dict[str, object]:
        blocks = self._blocks.copy()
        # The median, so that one halt or warp does not spoil every estimate.
        gaps = [(later.time_ns - block.time_ns) / SECOND for block, later in pairwise(blocks)]
        return {
            "block_seconds": median(gaps) if gaps else None,
            "backlog": blocks[-1].backlog if blocks else [],
            "blocks": [
                {
                    "height": str(block.height),
                    "runs": block.runs,
                    "failures": block.failures,
                    "gas_used": str(block.gas_used),
                    "gas_budget": str(block.gas_budget),
                }
                for block in blocks
            ],
        }
