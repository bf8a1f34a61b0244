"""The module's own refusals. Code 2 is InvalidCronError."""

from cronmod.sdk.errors import ChainError, quoted


class JobExistsError(ChainError):
    codespace, code, summary = "job", 3, "job already exists"

    def __init__(self, owner: str, name: str) -> None:
        super().__init__(f"{owner} already has a job named {quoted(name)}")


class WrongStateError(ChainError):
    codespace, code, summary = "job", 4, "not possible in the job's state"


class WrongVersionError(ChainError):
    codespace, code, summary = "job", 5, "job version mismatch"


class TooManyFundersError(ChainError):
    codespace, code, summary = "job", 6, "too many funders"
