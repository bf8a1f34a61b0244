"""The gas meter, and the Cosmos SDK's prices for storage."""

from cronmod.sdk.errors import OutOfGasError

READ_GAS = 1_000
READ_GAS_PER_BYTE = 3
WRITE_GAS = 2_000
WRITE_GAS_PER_BYTE = 30
DELETE_GAS = 1_000
SEEK_GAS = 1_000
ITERATION_STEP_GAS = 30

MAX_GAS = 2**63 - 1


class GasMeter:
    """Counts gas against a limit. `used` never passes `limit`, so it is always safe to bill."""

    __slots__ = ("limit", "used")

    def __init__(self, limit: int = MAX_GAS) -> None:
        self.limit = limit
        self.used = 0

    @property
    def remaining(self) -> int:
        return self.limit - self.used

    def consume(self, amount: int, purpose: str) -> None:
        used = self.used + amount
        if used > self.limit:
            self.used = self.limit
            # Clients match on this wording.
            raise OutOfGasError(
                f"out of gas in location: {purpose}; gasWanted: {self.limit}, gasUsed: {used}"
            )
        self.used = used
