"""Record the chain and the database anew: `python -m tests.recorded`."""

from tests.recorded.recording import DATA, record

print(f"Recorded {record():,} blocks in {DATA}")
