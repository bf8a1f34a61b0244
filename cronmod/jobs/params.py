"""The module's parameters, and the prices that follow from them."""

import re
from functools import lru_cache

from cronmod.jobs.spec import HIGH, LOW, MEDIUM, PRIORITY_WORDS, Spec
from cronmod.proto import cronmod_pb
from cronmod.sdk.coins import read_amount
from cronmod.sdk.errors import InvalidRequestError, located, quoted

FEE_MULTIPLIERS = {HIGH: 10, MEDIUM: 5, LOW: 2}
DEFAULT_GAS_LIMIT = 300_000
# What a gas limit must leave beyond the base gas: enough to pay for reporting a failure.
MIN_WORK_GAS = 20_000
MIN_BASE_GAS = 1_000
MAX_LANE_GAS = 10**10
MAX_DEPOSIT_PER_BYTE = 10**30

_PRICE_DECIMALS = 18
_PRICE_SCALE = 10**18
_PRICE = re.compile(r"([0-9]{1,30})(?:\.([0-9]{1,18}))?")


def default_params() -> cronmod_pb.JobParams:
    return cronmod_pb.JobParams(
        job_gas_price="0.0025",
        base_gas=10_000,
        high_lane_gas=3_000_000,
        medium_lane_gas=3_000_000,
        low_lane_gas=4_000_000,
        deposit_per_byte="10",
    )


@lru_cache(maxsize=1024)
def read_price(text: str) -> int:
    """In units of 10^-18."""
    if not (match := _PRICE.fullmatch(text)):
        raise InvalidRequestError(
            f"{quoted(text)} must be a decimal such as 0.025, with no denomination and at most "
            f"30 digits before the point and {_PRICE_DECIMALS} after"
        )
    return int(match[1] + (match[2] or "").ljust(_PRICE_DECIMALS, "0"))


class Params:
    """Checks them as it reads them."""

    __slots__ = ("base_gas", "deposit_per_byte", "floors", "price", "wire")

    def __init__(self, wire: cronmod_pb.JobParams) -> None:
        self.wire = wire
        if wire.job_creation not in (
            cronmod_pb.JOB_CREATION_OPEN,
            cronmod_pb.JOB_CREATION_AUTHORITIES,
        ):
            raise InvalidRequestError(f"job_creation {wire.job_creation} is unknown")
        with located("job_gas_price"):
            self.price = read_price(wire.job_gas_price)
        with located("deposit_per_byte"):
            self.deposit_per_byte = read_amount(wire.deposit_per_byte)
            if self.deposit_per_byte > MAX_DEPOSIT_PER_BYTE:
                raise InvalidRequestError("it must be at most 10^30")
        self.base_gas = wire.base_gas
        if self.base_gas < MIN_BASE_GAS:
            raise InvalidRequestError(
                f"base_gas must be at least {MIN_BASE_GAS}, not {self.base_gas}"
            )
        self.floors = {
            HIGH: wire.high_lane_gas,
            MEDIUM: wire.medium_lane_gas,
            LOW: wire.low_lane_gas,
        }
        least = 2 * self.min_gas_limit
        for priority, floor in self.floors.items():
            if not least <= floor <= MAX_LANE_GAS:
                raise InvalidRequestError(
                    f"{PRIORITY_WORDS[priority]}_lane_gas must be from {least}, twice the least "
                    f"gas limit, to {MAX_LANE_GAS}, not {floor}"
                )

    @property
    def min_gas_limit(self) -> int:
        return self.base_gas + MIN_WORK_GAS

    def max_gas_limit(self, priority: int) -> int:
        return self.floors[priority] // 2

    def fitted(self, gas: int, priority: int) -> int:
        """The nearest gas limit that the lane admits."""
        return min(max(gas, self.min_gas_limit), self.max_gas_limit(priority))

    def require_admits(self, spec: Spec) -> None:
        if spec.gas_limit != self.fitted(spec.gas_limit, spec.priority):
            raise InvalidRequestError(
                f"gas_limit must be from {self.min_gas_limit} to "
                f"{self.max_gas_limit(spec.priority)}, half of the "
                f"{PRIORITY_WORDS[spec.priority]} lane, not {spec.gas_limit}"
            )

    def fee(self, spec: Spec, gas: int) -> int:
        """Rounded up, and never at more than the owner's price cap."""
        price = self.price
        if spec.max_gas_price:
            price = min(price, read_price(spec.max_gas_price))
        return -(-gas * price * FEE_MULTIPLIERS[spec.priority] // _PRICE_SCALE)

    def obstacle(self, spec: Spec, balance: int) -> int:
        """The JobCause for which the job cannot start a run, or 0."""
        gas = spec.gas_limit
        if not self.base_gas + MIN_WORK_GAS <= gas <= self.floors[spec.priority] // 2:
            return cronmod_pb.JOB_CAUSE_GAS_LIMIT
        if spec.max_gas_price and read_price(spec.max_gas_price) < self.price:
            return cronmod_pb.JOB_CAUSE_PRICE_CAP
        if balance * _PRICE_SCALE < gas * self.price * FEE_MULTIPLIERS[spec.priority]:
            return cronmod_pb.JOB_CAUSE_UNFUNDED
        return 0
