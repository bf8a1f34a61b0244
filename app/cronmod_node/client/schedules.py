"""A handle on one schedule."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cronmod.proto import cron_pb, cronmod_pb
from cronmod.sdk.module import Stage
from cronmod_node.client import messages
from cronmod_node.client.results import TxResult
from cronmod_node.client.runs import Entry

if TYPE_CHECKING:
    from cronmod_node.client.keys import Key


class Schedule(Entry):
    def __repr__(self) -> str:
        return f"Schedule({self.name!r})"

    def status(self, height: int = 0) -> cronmod_pb.ScheduleStatus:
        request = cronmod_pb.QueryScheduleStatusRequest(name=self.name)
        status: cronmod_pb.ScheduleStatus = self._session.query(request, height).status
        return status

    def definition(self, height: int = 0) -> cron_pb.Schedule:
        request = cron_pb.QueryGetScheduleRequest(name=self.name)
        schedule: cron_pb.Schedule = self._session.query(request, height).schedule
        return schedule

    @property
    def explanation(self) -> str:
        return self.status().explanation

    @property
    def address(self) -> str:
        """The sender that its contracts see."""
        return self.status().sender

    def update(
        self,
        *,
        period: int | None = None,
        calls: messages.Calls | None = None,
        stage: Stage | None = None,
        sender: "Key | None" = None,
    ) -> TxResult:
        """What is not given stays as it is."""
        authority = self._session.signer(sender).address
        message = messages.update_schedule(
            authority, self.definition(), period=period, calls=calls, stage=stage
        )
        return self._session.transact(message, sender=sender)

    def _newest_runs(self, height: int) -> Sequence[cronmod_pb.Run]:
        request = cronmod_pb.QueryScheduleRunsRequest(name=self.name)
        return list(self._session.query(request, height).runs)

    def _will_run(self) -> bool:
        return self.status().state != cronmod_pb.SCHEDULE_STATE_NEVER
