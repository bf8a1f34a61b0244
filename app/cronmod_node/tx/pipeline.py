"""Checks, simulates and delivers transactions, within a block's budgets of gas and result bytes."""

from collections.abc import Sequence
from dataclasses import dataclass

from cronmod.proto import abci_pb, result_pb, tx_pb
from cronmod.sdk.context import Branch, Context
from cronmod.sdk.errors import (
    ChainError,
    InvalidGasLimitError,
    OutOfGasError,
    TooLargeError,
    clip,
)
from cronmod.sdk.events import MAX_TX_RESULT_BYTES_PER_BLOCK, encode_tx_events
from cronmod.sdk.gas import MAX_GAS, GasMeter
from cronmod.sdk.router import Router
from cronmod.sdk.wire import length_delimited
from cronmod_node.gas_price import GasPrice
from cronmod_node.modules import consensus
from cronmod_node.modules.bank import Bank
from cronmod_node.tx.admission import Admission, Mode
from cronmod_node.tx.decoding import Tx, decode_tx

MAX_TXS_PER_BLOCK = 10_000
MAX_LOG_BYTES = 1_024
# The least that a result pays for its size. A default block's gas then runs out before its bytes
# do, so filling the byte budget is no cheaper a way to keep others out.
GAS_PER_RESULT_BYTE = -(-consensus.DEFAULT_BLOCK_GAS // MAX_TX_RESULT_BYTES_PER_BLOCK) + 1

# A result's code, codespace, gas figures and framing.
_BARE_RESULT_BYTES = 48
_MIN_LOG_BYTES = 256
_TX_RESULTS_FIELD = 2
# The events of paying a fee, which a simulated transaction may leave out.
_FEE_EVENT_BYTES = 512


@dataclass(slots=True)
class BlockBudget:
    max_gas: int
    result_bytes: int
    gas_used: int = 0


class TxPipeline:
    def __init__(self, router: Router, bank: Bank) -> None:
        self._router = router
        self._admit = Admission(router, bank).admit

    def check(
        self, ctx: Context, data: bytes, mode: Mode, min_price: GasPrice
    ) -> abci_pb.ResponseCheckTx:
        tx = decode_tx(self._router, data)
        gas_limit = tx.auth_info.fee.gas_limit
        _require_fits(gas_limit, consensus.PARAMS.get(ctx).block.max_gas)
        ctx.gas = GasMeter(gas_limit)
        with Branch(ctx):
            self._admit(ctx, tx, mode, min_price)
        ctx.events.clear()
        return abci_pb.ResponseCheckTx(gas_wanted=gas_limit, gas_used=ctx.gas.used)

    def simulate(self, ctx: Context, data: bytes) -> tx_pb.SimulateResponse:
        """Run it with all of a block's gas and no signature check. The caller drops the writes."""
        tx = decode_tx(self._router, data)
        ctx.gas, ctx.tx_index = GasMeter(consensus.PARAMS.get(ctx).block.max_gas), 0
        self._admit(ctx, tx, Mode.SIMULATE)
        encoded = self._execute(
            ctx, tx, encode_tx_events(ctx.events), MAX_TX_RESULT_BYTES_PER_BLOCK
        )
        gas_used = max(ctx.gas.used, (len(encoded) + _FEE_EVENT_BYTES) * GAS_PER_RESULT_BYTE)
        outcome = abci_pb.ExecTxResult.FromString(encoded)
        responses = result_pb.TxMsgData.FromString(outcome.data).msg_responses
        return tx_pb.SimulateResponse(
            gas_info=result_pb.GasInfo(gas_wanted=ctx.gas.limit, gas_used=gas_used),
            result=result_pb.Result(
                data=outcome.data, events=outcome.events, msg_responses=responses
            ),
        )

    def deliver_all(self, ctx: Context, txs: Sequence[bytes]) -> list[bytes]:
        """One result for each transaction, as fields of a `ResponseFinalizeBlock`."""
        budget = BlockBudget(
            consensus.PARAMS.get(ctx).block.max_gas,
            MAX_TX_RESULT_BYTES_PER_BLOCK - _BARE_RESULT_BYTES * len(txs),
        )
        block_gas = ctx.gas
        results = []
        for ctx.tx_index, data in enumerate(txs):
            results.append(length_delimited(_TX_RESULTS_FIELD, self._deliver(ctx, data, budget)))
            budget.gas_used += ctx.gas.used
            # Nothing can undo a finished transaction.
            ctx.store.journal.clear()
            ctx.events.clear()
        ctx.gas, ctx.tx_index = block_gas, None
        return results

    def _deliver(self, ctx: Context, data: bytes, budget: BlockBudget) -> bytes:
        gas = ctx.gas = GasMeter(0)
        admitted = b""
        try:
            tx = decode_tx(self._router, data)
            gas.limit = min(tx.auth_info.fee.gas_limit, MAX_GAS)
            _require_fits(gas.limit, budget.max_gas)
            if gas.limit > budget.max_gas - budget.gas_used:
                raise OutOfGasError("no block gas left to run tx; send it again")
            with Branch(ctx):
                self._admit(ctx, tx, Mode.DELIVER)
            admitted = encode_tx_events(ctx.events)
            with Branch(ctx):
                encoded = self._execute(ctx, tx, admitted, budget.result_bytes)
        except ChainError as error:
            return _failure(error, gas, admitted, budget)
        budget.result_bytes -= len(encoded)
        totals = abci_pb.ExecTxResult(gas_wanted=gas.limit, gas_used=gas.used)
        return totals.SerializeToString() + encoded

    def _execute(self, ctx: Context, tx: Tx, admitted: bytes, room: int) -> bytes:
        """Run the messages, and return the data and events fields of their result."""
        router, events = self._router, ctx.events
        parts, responses = [admitted], []
        for index, message in enumerate(tx.messages):
            first_event = len(events)
            route = router.route(message)
            sender = ctx.chain.addresses.text[router.signer(ctx, message)]
            ctx.emit("message", ("action", route.url), ("sender", sender), ("module", route.module))
            try:
                response = router.deliver(ctx, message)
            except ChainError as error:
                raise error.at(f"failed to execute message; message index: {index}") from None
            parts.append(encode_tx_events(events[first_event:], index))
            responses.append(_response_field(route.response_url, response.SerializeToString()))
        encoded = length_delimited(2, b"".join(responses)) + b"".join(parts)
        ctx.gas.consume(
            max(len(encoded) * GAS_PER_RESULT_BYTE - ctx.gas.used, 0), "events and data"
        )
        if len(encoded) > room:
            raise TooLargeError(
                f"its events and data have {len(encoded)} bytes, and the block has room for "
                f"{max(room, 0)}"
            )
        return encoded


def _response_field(url: bytes, value: bytes) -> bytes:
    """One of `TxMsgData.msg_responses`."""
    packed = length_delimited(1, url) + (value and length_delimited(2, value))
    return length_delimited(2, packed)


def _require_fits(gas_limit: int, max_gas: int) -> None:
    if gas_limit > max_gas:
        raise InvalidGasLimitError(f"tx gas limit {gas_limit} exceeds block max gas {max_gas}")


def _failure(error: ChainError, gas: GasMeter, admitted: bytes, budget: BlockBudget) -> bytes:
    result = abci_pb.ExecTxResult(
        codespace=error.codespace, code=error.code, gas_wanted=gas.limit, gas_used=gas.used
    )
    # The budget steers consensus and the log's wording must not, so it counts at the full length
    # that it may have, which is what the gas has paid for.
    paid_bytes = gas.used // GAS_PER_RESULT_BYTE - len(admitted)
    log_bytes = min(max(paid_bytes, _MIN_LOG_BYTES), MAX_LOG_BYTES)
    size = log_bytes + len(admitted)
    if size > budget.result_bytes:
        return result.SerializeToString()
    budget.result_bytes -= size
    result.log = clip(str(error), log_bytes)
    return result.SerializeToString() + admitted
