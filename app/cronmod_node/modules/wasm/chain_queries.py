"""Answers the queries that contracts make of the chain."""

from collections.abc import Iterable
from itertools import islice

from cronmod import ports
from cronmod.proto import bank_pb, message_class, page_pb
from cronmod.sdk.coins import Coin
from cronmod.sdk.collections import group
from cronmod.sdk.context import Context
from cronmod.sdk.cosmos_json import to_json
from cronmod.sdk.errors import ChainError, InvalidJsonError, NotSupportedError, quoted
from cronmod.sdk.gas import READ_GAS
from cronmod.sdk.json_reader import read_typed_json, write_json
from cronmod.sdk.router import Router
from cronmod_node.modules.bank import Bank
from cronmod_node.modules.wasm import shapes
from cronmod_node.modules.wasm.errors import (
    NoSuchCodeError,
    NoSuchContractError,
    exhausts,
    redacted,
)
from cronmod_node.modules.wasm.state import STORAGE, load_code, load_contract

QUERY_GAS = 500
REQUEST_GAS_PER_BYTE = 1
PROTOBUF_ANSWER_GAS_PER_BYTE = 1
JSON_ANSWER_GAS_PER_BYTE = 10

_BANK_QUERY = "/cosmos.bank.v1beta1.Query"


class UnsupportedQueryError(NotSupportedError):
    """Contracts see its `detail`, so rewording one changes consensus."""


class ChainQueries:
    def __init__(
        self, contracts: ports.Contracts, bank: Bank, router: Router, allowed: frozenset[str]
    ) -> None:
        self._contracts = contracts
        self._bank = bank
        self._router = router
        self._allowed = allowed

    def answer(self, ctx: Context, raw: bytes) -> bytes:
        """Return the JSON of a `SystemResult`."""
        ctx.gas.consume(QUERY_GAS + REQUEST_GAS_PER_BYTE * len(raw), "query")
        try:
            request = read_typed_json(raw, shapes.QUERY_REQUEST)
        except InvalidJsonError:
            problem = "not a well-formed QueryRequest"
            return _system_error("invalid_request", error=problem, request=raw)
        try:
            return write_json({"ok": {"ok": self._route(ctx, request)}})
        except UnsupportedQueryError as error:
            return _system_error("unsupported_request", kind=error.detail)
        except NoSuchContractError as error:
            return _system_error("no_such_contract", addr=error.address)
        except NoSuchCodeError as error:
            return _system_error("no_such_code", code_id=error.code_id)
        except ChainError as error:
            if exhausts(error, ctx.gas):
                raise
            return write_json({"ok": {"error": redacted(error)}})

    def _route(self, ctx: Context, request: shapes.QueryRequest) -> bytes:
        if request.wasm:
            return self._ask_wasm(ctx, request.wasm)
        if request.bank:
            return write_json(self._ask_bank(ctx, request.bank))
        if request.grpc:
            return self._ask_module(ctx, request.grpc, PROTOBUF_ANSWER_GAS_PER_BYTE)
        if stargate := request.stargate:
            answer = self._ask_module(ctx, stargate, JSON_ANSWER_GAS_PER_BYTE)
            kind = message_class(self._router.queries[stargate.path].method.output_type.full_name)
            return write_json(to_json(kind.FromString(answer)))
        raise UnsupportedQueryError(f"this chain has no {request.foreign_kind() or 'such'} queries")

    def _ask_module(self, ctx: Context, query: shapes.GrpcQuery, gas_per_byte: int) -> bytes:
        if query.path not in self._allowed:
            raise UnsupportedQueryError(f"path {quoted(query.path)} is not open to contracts")
        ctx.gas.consume(READ_GAS, "query")
        answer = self._router.query(ctx, query.path, query.data)
        ctx.gas.consume(gas_per_byte * len(answer), "query answer")
        return answer

    def _ask_wasm(self, ctx: Context, query: shapes.WasmQuery) -> bytes:
        addresses = ctx.chain.addresses.raw
        if smart := query.smart:
            shapes.check_message(smart.msg)
            return self._contracts.query(ctx, addresses[smart.contract_addr], smart.msg)
        if raw := query.raw:
            return STORAGE.find(ctx, (addresses[raw.contract_addr], raw.key)) or b""
        if span := query.raw_range:
            within = group(addresses[span.contract_addr])
            scan = STORAGE.scan(ctx, within, span.start, span.end, span.order == "descending")
            pairs = list(islice(scan, span.limit))
            return write_json({"data": pairs, "next_key": next((key for key, _ in scan), None)})
        if query.contract_info:
            info = load_contract(ctx, addresses[query.contract_info.contract_addr]).info
            described = {"code_id": info.code_id, "creator": info.creator, "pinned": False}
            return write_json(described | {"admin": info.admin or None, "ibc_port": None})
        if query.code_info:
            code = load_code(ctx, code_id := query.code_info.code_id)
            checksum = code.code_hash.hex()
            return write_json({"code_id": code_id, "creator": code.creator, "checksum": checksum})
        raise UnsupportedQueryError("unknown WasmQuery variant")

    def _ask_bank(self, ctx: Context, query: shapes.BankQuery) -> object:
        addresses = ctx.chain.addresses.raw
        if one := query.balance:
            amount = self._bank.balance(ctx, addresses[one.address], one.denom)
            return {"amount": shapes.Coin(one.denom, str(amount))}
        if query.all_balances:
            coins = self._bank.balances(ctx, addresses[query.all_balances.address])
            return {"amount": describe_coins(coins)}
        if total := query.supply:
            return {"amount": shapes.Coin(total.denom, str(self._bank.supply(ctx, total.denom)))}
        if query.denom_metadata:
            request = bank_pb.QueryDenomMetadataRequest(denom=query.denom_metadata.denom)
            raw = self._router.query(
                ctx, f"{_BANK_QUERY}/DenomMetadata", request.SerializeToString()
            )
            return {
                "metadata": to_json(bank_pb.QueryDenomMetadataResponse.FromString(raw).metadata)
            }
        if query.all_denom_metadata:
            return self._list_metadata(ctx, query.all_denom_metadata.pagination or shapes.Page())
        raise UnsupportedQueryError("unknown BankQuery variant")

    def _list_metadata(self, ctx: Context, page: shapes.Page) -> object:
        request = bank_pb.QueryDenomsMetadataRequest(
            pagination=page_pb.PageRequest(key=page.key, limit=page.limit, reverse=page.reverse)
        )
        raw = self._router.query(ctx, f"{_BANK_QUERY}/DenomsMetadata", request.SerializeToString())
        found = bank_pb.QueryDenomsMetadataResponse.FromString(raw)
        return {
            "metadata": [to_json(metadata) for metadata in found.metadatas],
            "next_key": found.pagination.next_key or None,
        }


def describe_coins(coins: Iterable[Coin]) -> list[shapes.Coin]:
    return [shapes.Coin(denom, str(amount)) for denom, amount in coins]


def _system_error(variant: str, /, **fields: object) -> bytes:
    return write_json({"error": {variant: fields}})
