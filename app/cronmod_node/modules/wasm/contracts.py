"""Calls contracts' entry points and acts on what they return."""

from typing import TypeVar

from msgspec.json import Decoder

from cronmod.sdk.coins import Coins
from cronmod.sdk.context import Context
from cronmod.sdk.errors import InvalidJsonError
from cronmod.sdk.json_reader import JsonSyntaxError, read_typed_json, write_json
from cronmod.sdk.memo import Memo
from cronmod.sdk.router import Router
from cronmod_node.modules.bank import Bank
from cronmod_node.modules.wasm.chain_queries import ChainQueries, describe_coins
from cronmod_node.modules.wasm.errors import (
    ContractError,
    ExecuteFailedError,
    InstantiateFailedError,
    MigrationFailedError,
    QueryDepthError,
    QueryFailedError,
)
from cronmod_node.modules.wasm.events import emit_response_events
from cronmod_node.modules.wasm.host import ContractHost
from cronmod_node.modules.wasm.shapes import QUERY_RESULT, RESPONSE, Response, Result
from cronmod_node.modules.wasm.state import CONTRACTS, Contract, load_contract
from cronmod_node.modules.wasm.submessages import Submessages
from cronmod_node.vm import Vm, VmError

T = TypeVar("T")

MAX_QUERY_DEPTH = 10
RESULT_GAS_PER_BYTE = 1

_ENV = (
    b'{"block":{"height":%d,"time":"%d","chain_id":%b},"transaction":%b,'
    b'"contract":{"address":"%b"}}'
)
_INFO = b'{"sender":"%b","funds":%b}'
_JSON_STRINGS: Memo[str, bytes] = Memo(write_json, max_bytes=1 << 16)
_FAILURES: dict[str, type[ContractError]] = {
    "instantiate": InstantiateFailedError,
    "execute": ExecuteFailedError,
    "reply": ExecuteFailedError,
    "migrate": MigrationFailedError,
    "query": QueryFailedError,
}


class Contracts:
    """The caller opens the branch: a failure can leave writes and events behind."""

    def __init__(self, vm: Vm, bank: Bank, router: Router, allowed_queries: frozenset[str]) -> None:
        self._vm = vm
        self._bank = bank
        self._answer = ChainQueries(self, bank, router, allowed_queries).answer
        self._submessages = Submessages(bank, router, self._reply)

    def exists(self, ctx: Context, contract: bytes) -> bool:
        return CONTRACTS.has(ctx, contract)

    def execute(
        self, ctx: Context, contract: bytes, sender: bytes, message: bytes, funds: Coins
    ) -> bytes:
        callee = load_contract(ctx, contract)
        info = self._pay(ctx, sender, contract, funds)
        response = self._call(ctx, callee, "execute", (info, message), RESPONSE)
        ctx.events.append(callee.execute_event)
        return self.conclude(ctx, callee, response) or b""

    def query(self, ctx: Context, contract: bytes, message: bytes) -> bytes:
        if ctx.query_depth >= MAX_QUERY_DEPTH:
            raise QueryDepthError(f"queries are nested more than {MAX_QUERY_DEPTH} deep")
        callee = load_contract(ctx, contract)
        ctx.query_depth += 1
        try:
            return self._call(ctx, callee, "query", (message,), QUERY_RESULT)
        finally:
            ctx.query_depth -= 1

    def instantiate(
        self, ctx: Context, contract: Contract, sender: bytes, message: bytes, funds: Coins
    ) -> Response:
        info = self._pay(ctx, sender, contract.address, funds)
        return self._call(ctx, contract, "instantiate", (info, message), RESPONSE)

    def migrate(
        self, ctx: Context, contract: Contract, sender: str, message: bytes, old_version: int | None
    ) -> Response:
        info = write_json({"sender": sender, "old_migrate_version": old_version})
        return self._call(ctx, contract, "migrate", (message, info), RESPONSE)

    def conclude(self, ctx: Context, contract: Contract, response: Response) -> bytes | None:
        """Emit a response's events, send its messages and return the data that stands."""
        emit_response_events(ctx, contract, response)
        if response.messages:
            data = self._submessages.dispatch(ctx, contract, response.messages)
            if data is not None:
                return data
        return response.data

    def _reply(self, ctx: Context, address: bytes, reply: bytes) -> bytes | None:
        # Read again, since the submessage may have migrated its sender.
        contract = load_contract(ctx, address)
        response = self._call(ctx, contract, "reply", (reply,), RESPONSE)
        ctx.emit("reply", contract.attribute)
        return self.conclude(ctx, contract, response)

    def _pay(self, ctx: Context, sender: bytes, contract: bytes, funds: Coins) -> bytes:
        """Move the funds, and return the `MessageInfo` that tells the contract so."""
        described = b"[]"
        if funds:
            self._bank.require_sendable(ctx, funds)
            self._bank.send(ctx, sender, contract, funds)
            described = write_json(describe_coins(funds))
        return _INFO % (ctx.chain.addresses.text[sender].encode(), described)

    def _call(
        self,
        ctx: Context,
        contract: Contract,
        entry: str,
        arguments: tuple[bytes, ...],
        decoder: "Decoder[Result[T]]",
    ) -> T:
        transaction = b"null" if ctx.tx_index is None else b'{"index":%d}' % ctx.tx_index
        chain_id = _JSON_STRINGS[ctx.chain.chain_id]
        env = _ENV % (ctx.height, ctx.time_ns, chain_id, transaction, contract.text_bytes)
        host = ContractHost(ctx, contract, self._answer)
        raw = self._vm.call(
            contract.checksum, entry, (env, *arguments), host, ctx.gas, read_only=entry == "query"
        )
        ctx.gas.consume(RESULT_GAS_PER_BYTE * len(raw), "contract result")
        try:
            result = read_typed_json(raw, decoder)
        except JsonSyntaxError:
            raise VmError(f"the result of {entry} is not a well-formed ContractResult") from None
        except InvalidJsonError as error:
            raise VmError(f"the result of {entry}: {error.detail}") from None
        if result.error is not None:
            raise _FAILURES[entry](result.error)
        if result.ok is None:
            raise VmError(f'the result of {entry} has neither "ok" nor "error"')
        return result.ok
