"""What a job does and when, checked and in the form that a run uses."""

from msgspec import Struct

from cronmod.jobs.grid import Grid
from cronmod.proto import cronmod_pb
from cronmod.sdk.addresses import AddressCodec
from cronmod.sdk.coins import Coin, Coins, to_wire
from cronmod.sdk.times import to_duration

LOW = cronmod_pb.JOB_PRIORITY_LOW
MEDIUM = cronmod_pb.JOB_PRIORITY_MEDIUM
HIGH = cronmod_pb.JOB_PRIORITY_HIGH
PRIORITY_WORDS = {HIGH: "high", MEDIUM: "medium", LOW: "low"}

MERGE = cronmod_pb.MISSED_TICK_POLICY_MERGE
REPLAY = cronmod_pb.MISSED_TICK_POLICY_REPLAY
SKIP = cronmod_pb.MISSED_TICK_POLICY_SKIP

# Amounts are stored as text, as MessagePack's integers end at 64 bits.
StoredCoins = tuple[tuple[str, str], ...]


class Call(Struct, array_like=True, frozen=True, gc=False, tag=1):
    contract: bytes
    message: bytes
    coins: StoredCoins
    # JSON pointers, each with its ContextField.
    context: tuple[tuple[str, int], ...]


class Send(Struct, array_like=True, frozen=True, gc=False, tag=2):
    recipient: bytes
    coins: StoredCoins


class Stop(Struct, array_like=True, frozen=True, gc=False, tag=3):
    action: int


Step = Call | Send | Stop


class Check(Struct, array_like=True, frozen=True, gc=False):
    contract: bytes
    query: bytes
    pointer: str
    comparison: int
    value: str


class Editor(Struct, array_like=True, frozen=True, gc=False):
    address: bytes
    contracts: tuple[bytes, ...]

    def may_touch(self, step: Step) -> bool:
        return isinstance(step, Call) and not step.coins and step.contract in self.contracts


class Spec(Struct, array_like=True, frozen=True, gc=False):
    grid: Grid
    max_runs: int
    steps: tuple[Step, ...]
    gas_limit: int
    stage: int
    priority: int
    policy: int
    # How many ticks replay keeps, or how late a tick skip still runs.
    allowance: int
    checks: tuple[Check, ...]
    needs_one_check: bool
    retry_limit: int
    retry_delay: int
    pause_after_failures: int
    max_gas_price: str
    editors: tuple[Editor, ...]

    def outline_to_wire(self) -> cronmod_pb.JobSpec:
        """All but the parts that can be large."""
        wire = cronmod_pb.JobSpec(
            trigger=self.grid.to_wire(self.max_runs),
            gas_limit=self.gas_limit,
            stage=self.stage,
            priority=self.priority,
            pause_after_failures=self.pause_after_failures,
            max_gas_price=self.max_gas_price,
        )
        if self.policy != MERGE:
            wire.missed_ticks.policy = self.policy
            if self.policy == REPLAY:
                wire.missed_ticks.replay_limit = self.allowance
            elif self.grid.counts_time:
                wire.missed_ticks.tolerance.CopyFrom(to_duration(self.allowance))
            else:
                wire.missed_ticks.tolerance_blocks = self.allowance
        if self.retry_limit:
            wire.retries.limit = self.retry_limit
            if self.grid.counts_time:
                wire.retries.delay.CopyFrom(to_duration(self.retry_delay))
            else:
                wire.retries.delay_blocks = self.retry_delay
        return wire

    def to_wire(self, addresses: AddressCodec) -> cronmod_pb.JobSpec:
        wire, text = self.outline_to_wire(), addresses.text
        wire.msgs.extend(_step_to_wire(addresses, step) for step in self.steps)
        for check in self.checks:
            wire.condition.any = self.needs_one_check
            wire.condition.checks.add(
                contract=text[check.contract],
                query=check.query,
                pointer=check.pointer,
                comparison=check.comparison,
                value=check.value,
            )
        for editor in self.editors:
            contracts = [text[contract] for contract in editor.contracts]
            wire.editors.add(address=text[editor.address], contracts=contracts)
        return wire


def store_coins(coins: Coins) -> StoredCoins:
    return tuple([(denom, str(amount)) for denom, amount in coins])


def load_coins(stored: StoredCoins) -> Coins:
    return tuple([Coin(denom, int(amount)) for denom, amount in stored]) if stored else ()


def _step_to_wire(addresses: AddressCodec, step: Step) -> cronmod_pb.JobMessage:
    if isinstance(step, Stop):
        return cronmod_pb.JobMessage(stop=step.action)
    coins = to_wire(load_coins(step.coins))
    if isinstance(step, Send):
        send = cronmod_pb.JobSend(to_address=addresses.text[step.recipient], amount=coins)
        return cronmod_pb.JobMessage(send=send)
    call = cronmod_pb.JobCall(contract=addresses.text[step.contract], msg=step.message, funds=coins)
    for pointer, field in step.context:
        call.context.add(pointer=pointer, field=field)
    return cronmod_pb.JobMessage(execute=call)
