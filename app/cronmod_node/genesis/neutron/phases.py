"""Carries schedules from one chain's heights to another's, each as far from its next run."""

from collections.abc import Sequence

from cronmod.engine.due_index import NEVER
from cronmod.proto import cron_pb
from cronmod_node.genesis.header import MAX_HEIGHT


def least_height(schedules: Sequence[cron_pb.Schedule], old_height: int) -> int:
    """The lowest height at which every phase holds with no last run before height 0.

    An overdue schedule needs only to be due in the first block: lateness gives no precedence.
    """
    return max(
        (
            min(old_height - schedule.last_execute_height, schedule.period - 1)
            for schedule in schedules
            if schedule.last_execute_height + schedule.period <= MAX_HEIGHT
        ),
        default=0,
    )


def shift(schedules: Sequence[cron_pb.Schedule], blocks: int) -> None:
    for schedule in schedules:
        schedule.last_execute_height = min(max(schedule.last_execute_height + blocks, 0), NEVER)
