"""A simulated chain, kept in files: its genesis, blocks and hashes, and a database from midway."""

import gzip
import shutil
from base64 import b64decode, b64encode
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from cronmod.engine.due_index import NEVER
from cronmod.jobs import state as jobs
from cronmod.proto import abci_pb
from cronmod.schedules import state as schedules
from cronmod_node.genesis import Genesis
from cronmod_node.modules.gov import state as gov
from cronmod_node.store.leveldb import FORMAT_VERSION
from tests.simulation.coverage import FEATURES
from tests.simulation.replica import Replica
from tests.simulation.simulator import BLOCKS_PER_SEED, Simulator

DATA = Path(__file__).with_name("data")
GENESIS = DATA / "genesis.json.gz"
BLOCKS = DATA / "blocks.txt.gz"  # On each line, a RequestFinalizeBlock in base64.
HASHES = DATA / "hashes.txt"
SEED = 1
MIN_BLOCKS = 300
# The database has tables up to here, and a few more blocks in its log, as after a crash.
COMPACTED_HEIGHT = 150
# LOG holds times and LOCK nothing. LevelDB makes both anew.
_INCIDENTAL = shutil.ignore_patterns("LOG*", "LOCK")


def database_path(version):
    return DATA / f"database-{version}"


def describe(height, response):
    """A line of HASHES. Validators must agree on all of it, but not on events or error text."""
    agreed = abci_pb.ResponseFinalizeBlock(
        validator_updates=response.validator_updates,
        consensus_param_updates=response.consensus_param_updates,
        tx_results=[
            abci_pb.ExecTxResult(
                code=one.code, data=one.data, gas_wanted=one.gas_wanted, gas_used=one.gas_used
            )
            for one in response.tx_results
        ],
    )
    results_hash = sha256(agreed.SerializeToString()).hexdigest()[:16]
    return f"{height} {response.app_hash.hex()} {results_hash}"


def read_genesis(scratch):
    (file := scratch / "genesis.json").write_bytes(gzip.decompress(GENESIS.read_bytes()))
    return Genesis.load(file)


def read_chain():
    """Each block, with its line of HASHES."""
    lines = gzip.decompress(BLOCKS.read_bytes()).split()
    blocks = [abci_pb.RequestFinalizeBlock.FromString(b64decode(line)) for line in lines]
    return list(zip(blocks, HASHES.read_text().splitlines(), strict=True))


def record():
    """Return the number of blocks: as many as it takes to use every feature."""
    with TemporaryDirectory() as scratch:
        with closing(Simulator(Path(scratch), SEED)) as simulator:
            chain = [simulator.step() for _ in range(MIN_BLOCKS)]
            chain += simulator.steps_until_covered(FEATURES, BLOCKS_PER_SEED)
        blocks = [block for block, _ in chain]
        DATA.mkdir(exist_ok=True)
        _write_packed(GENESIS, simulator.genesis.to_bytes())
        _write_packed(BLOCKS, b"\n".join(b64encode(one.SerializeToString()) for one in blocks))
        HASHES.write_text("".join(f"{describe(one.height, answer)}\n" for one, answer in chain))
        _store_database(Replica(Path(scratch, "stored"), simulator.genesis), blocks)
    return len(blocks)


def _store_database(replica, blocks):
    with closing(replica):
        for block in blocks:
            replica.apply(block)
            if block.height == COMPACTED_HEIGHT:
                # Opening lets go of past heights, which would otherwise stay in the tables.
                replica.restart()
                replica.app.database.level.source.compact_range(start=b"\0", stop=b"\xff")
            elif block.height > COMPACTED_HEIGHT + 2 and _has_every_kind_of_entry(replica):
                break
    shutil.rmtree(target := database_path(FORMAT_VERSION), ignore_errors=True)
    shutil.copytree(replica.path, target, ignore=_INCIDENTAL)


def _has_every_kind_of_entry(replica):
    with replica.app.read() as ctx:
        has_open_vote = gov.CLOSING.soonest(ctx.store) != NEVER
        return has_open_vote and schedules.COUNT.get(ctx) and jobs.COUNT.get(ctx)


def _write_packed(path, data):
    path.write_bytes(gzip.compress(data, mtime=0))
