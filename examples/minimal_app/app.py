"""The application. Its state is in memory, so CometBFT replays every block after a restart.

A transaction is an Ed25519 key, its signature, an 8-byte nonce and one message as an `Any`. The
signature covers the chain id, the nonce and the message.
"""

from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from cronmod.jobs.module import Jobs
from cronmod.proto import abci_pb, google_pb
from cronmod.schedules.module import ScheduleExtras, Schedules
from cronmod.sdk.addresses import GOV_ADDRESS, AddressCodec
from cronmod.sdk.context import Branch, ChainIdentity, Context
from cronmod.sdk.cosmos_json import from_json, load_document
from cronmod.sdk.errors import ChainError, UnauthorizedError, WrongSequenceError
from cronmod.sdk.events import EventLog, encode_tx_events
from cronmod.sdk.gas import GasMeter
from cronmod.sdk.module import AnyModule, Stage
from cronmod.sdk.router import Router
from cronmod.sdk.store import EmptyReader, Store
from cronmod.sdk.times import nanoseconds
from cronmod.sdk.wire import length_delimited, parse

from .ports import BALANCES, NONCES, Bank, Handlers

ADDRESSES = AddressCodec("mini")
DENOM = "umini"
GAS_LIMIT = 3_000_000  # For each transaction and query.


class App:
    def __init__(self) -> None:
        bank = Bank()
        handlers = Handlers(bank)
        self._router = Router()
        self._modules: list[AnyModule] = [
            Schedules(handlers),
            ScheduleExtras(),
            Jobs(bank, handlers, self._router, fee_destination=GOV_ADDRESS),
        ]
        self._router.mount(self._modules)
        self._head = Context(Store(EmptyReader()), ChainIdentity("", ADDRESSES, DENOM), 0, 0)

    def init_chain(self, request: abci_pb.RequestInitChain) -> abci_pb.ResponseInitChain:
        """`app_state` has `balances`, by address, and any of the modules' sections."""
        sections = load_document(request.app_state_bytes)
        chain = ChainIdentity(request.chain_id, ADDRESSES, DENOM)
        height, time_ns = request.initial_height - 1, nanoseconds(request.time)
        ctx = self._head = Context(Store(EmptyReader()), chain, height, time_ns)
        for address, amount in sections["balances"].items():
            BALANCES.set(ctx, ADDRESSES.raw[address], int(amount))
        for module in self._modules:
            section = module.default_genesis(DENOM)
            section.MergeFrom(from_json(sections.get(module.name, {}), type(section)))
            module.import_genesis(ctx, section)
        return abci_pb.ResponseInitChain()

    def finalize_block(
        self, request: abci_pb.RequestFinalizeBlock
    ) -> abci_pb.ResponseFinalizeBlock:
        ctx = self._block = self._context(request.height, nanoseconds(request.time))
        events = self._run_stage(ctx, Stage.BEGIN_BLOCK)
        results = [self._deliver(ctx, tx) for tx in request.txs]
        events += self._run_stage(ctx, Stage.END_BLOCK)
        response = abci_pb.ResponseFinalizeBlock.FromString(events)
        response.tx_results.extend(results)
        # Keys outside this range are indexes and run history, which may differ between nodes.
        digest = sha256()
        for key, value in ctx.store.iterate(b"a", b"{", reverse=False):
            digest.update(length_delimited(1, key) + length_delimited(2, value))
        response.app_hash = digest.digest()
        return response

    def commit(self, _: abci_pb.RequestCommit) -> abci_pb.ResponseCommit:
        head, block = self._head, self._block
        for key, value in block.store.changes().items():
            head.store.set(key, value)
        head.store.journal.clear()
        head.height, head.time_ns = block.height, block.time_ns
        return abci_pb.ResponseCommit()

    def check_tx(self, request: abci_pb.RequestCheckTx) -> abci_pb.ResponseCheckTx:
        result = self._deliver(self._context(self._head.height + 1, self._head.time_ns), request.tx)
        return abci_pb.ResponseCheckTx(code=result.code, codespace=result.codespace, log=result.log)

    def query(self, request: abci_pb.RequestQuery) -> abci_pb.ResponseQuery:
        ctx = self._context(self._head.height, self._head.time_ns)
        ctx.gas = GasMeter(GAS_LIMIT)
        try:
            value = self._router.query(ctx, request.path, request.data)
        except ChainError as error:
            return abci_pb.ResponseQuery(code=error.code, codespace=error.codespace, log=str(error))
        return abci_pb.ResponseQuery(value=value, height=ctx.height)

    def prepare_proposal(
        self, request: abci_pb.RequestPrepareProposal
    ) -> abci_pb.ResponsePrepareProposal:
        return abci_pb.ResponsePrepareProposal(txs=request.txs)

    def process_proposal(
        self, _: abci_pb.RequestProcessProposal
    ) -> abci_pb.ResponseProcessProposal:
        return abci_pb.ResponseProcessProposal(status=abci_pb.ResponseProcessProposal.ACCEPT)

    def _context(self, height: int, time_ns: int) -> Context:
        """Its writes stay apart from the committed state."""
        return Context(Store(self._head.store), self._head.chain, height, time_ns)

    def _run_stage(self, ctx: Context, stage: Stage) -> bytes:
        log = EventLog(stage.mode)
        for module in self._modules:
            module.run_stage(ctx, stage, log)
            log.chunks.append(log.encode(ctx.events))
            ctx.events.clear()
        return b"".join(log.chunks)

    def _deliver(self, ctx: Context, tx: bytes) -> abci_pb.ExecTxResult:
        try:
            sender = _authenticate(ctx, tx[:32], tx[32:96], tx[96:])
            packed = parse(google_pb.Any, tx[104:])
            message = self._router.decode(packed.type_url, packed.value)
            with Branch(ctx, GAS_LIMIT):
                self._router.deliver_as(ctx, sender, message)
        except ChainError as error:
            return abci_pb.ExecTxResult(code=error.code, codespace=error.codespace, log=str(error))
        result = abci_pb.ExecTxResult.FromString(encode_tx_events(ctx.events))
        ctx.events.clear()
        return result


def key_address(public_key: bytes) -> bytes:
    return sha256(public_key).digest()[:20]


def _authenticate(ctx: Context, key: bytes, signature: bytes, signed: bytes) -> bytes:
    try:
        document = f"{ctx.chain.chain_id}\0".encode() + signed
        Ed25519PublicKey.from_public_bytes(key).verify(signature, document)
    except (InvalidSignature, ValueError):
        raise UnauthorizedError("the signature is wrong") from None
    nonce = NONCES.find(ctx, sender := key_address(key)) or 0
    if signed[:8] != nonce.to_bytes(8):
        raise WrongSequenceError(f"the next nonce is {nonce}")
    NONCES.set(ctx, sender, nonce + 1)
    return sender
