"""The reference ICS-23 verifier."""

import subprocess
from dataclasses import dataclass

from msgspec import json

from tests.support.toolchain import go_program


@dataclass(frozen=True)
class Claim:
    root: bytes
    proof: bytes  # An encoded CommitmentProof.
    key: bytes
    value: bytes | None  # None claims that the key is absent.


def verify(claims):
    """For each claim, whether the reference library accepts it under SmtSpec."""
    verifier = go_program("tests/reference/ics23")
    run = subprocess.run([verifier], input=json.encode(claims), stdout=subprocess.PIPE, check=True)
    return json.decode(run.stdout)
