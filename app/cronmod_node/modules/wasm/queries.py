"""The `cosmwasm.wasm.v1.Query` service."""

from cronmod.proto import wasm_pb
from cronmod.sdk.collections import U64, group
from cronmod.sdk.context import Context
from cronmod.sdk.errors import InvalidRequestError, quoted
from cronmod.sdk.pagination import paginate
from cronmod_node.modules.wasm import state
from cronmod_node.modules.wasm.addresses import predictable_address
from cronmod_node.modules.wasm.contracts import Contracts
from cronmod_node.modules.wasm.shapes import check_message

# At the price of other reads, a large code would not fit in a query's gas.
CODE_BYTES_PER_GAS = 4


class Queries:
    def __init__(self, contracts: Contracts) -> None:
        self._contracts = contracts

    def smart_contract_state(
        self, ctx: Context, request: wasm_pb.QuerySmartContractStateRequest
    ) -> wasm_pb.QuerySmartContractStateResponse:
        check_message(message := request.query_data)
        data = self._contracts.query(ctx, ctx.chain.addresses.raw[request.address], message)
        return wasm_pb.QuerySmartContractStateResponse(data=data)

    def raw_contract_state(
        self, ctx: Context, request: wasm_pb.QueryRawContractStateRequest
    ) -> wasm_pb.QueryRawContractStateResponse:
        key = (_contract(ctx, request.address).address, request.query_data)
        return wasm_pb.QueryRawContractStateResponse(data=state.STORAGE.find(ctx, key))

    def all_contract_state(
        self, ctx: Context, request: wasm_pb.QueryAllContractStateRequest
    ) -> wasm_pb.QueryAllContractStateResponse:
        within = group(_contract(ctx, request.address).address)
        page, pagination = paginate(ctx, state.STORAGE, request.pagination, within)
        models = [wasm_pb.Model(key=key, value=value) for (_, key), value in page]
        return wasm_pb.QueryAllContractStateResponse(models=models, pagination=pagination)

    def contract_info(
        self, ctx: Context, request: wasm_pb.QueryContractInfoRequest
    ) -> wasm_pb.QueryContractInfoResponse:
        contract = _contract(ctx, request.address)
        return wasm_pb.QueryContractInfoResponse(address=contract.text, contract_info=contract.info)

    def contract_history(
        self, ctx: Context, request: wasm_pb.QueryContractHistoryRequest
    ) -> wasm_pb.QueryContractHistoryResponse:
        within = group(ctx.chain.addresses.raw[request.address])
        page, pagination = paginate(ctx, state.HISTORY, request.pagination, within)
        entries = [entry for _, entry in page]
        return wasm_pb.QueryContractHistoryResponse(entries=entries, pagination=pagination)

    def contracts_by_code(
        self, ctx: Context, request: wasm_pb.QueryContractsByCodeRequest
    ) -> wasm_pb.QueryContractsByCodeResponse:
        within = group(U64.encode(request.code_id))
        page, pagination = paginate(ctx, state.BY_CODE, request.pagination, within)
        found = [_listed(ctx, listing) for (_, listing), _ in page]
        return wasm_pb.QueryContractsByCodeResponse(contracts=found, pagination=pagination)

    def contracts_by_creator(
        self, ctx: Context, request: wasm_pb.QueryContractsByCreatorRequest
    ) -> wasm_pb.QueryContractsByCreatorResponse:
        within = group(ctx.chain.addresses.raw[request.creator_address])
        page, pagination = paginate(ctx, state.BY_CREATOR, request.pagination, within)
        return wasm_pb.QueryContractsByCreatorResponse(
            contract_addresses=[_listed(ctx, listing) for (_, listing), _ in page],
            pagination=pagination,
        )

    def code(self, ctx: Context, request: wasm_pb.QueryCodeRequest) -> wasm_pb.QueryCodeResponse:
        code = state.load_code(ctx, request.code_id)
        data = state.load_bytecode(ctx, code.code_hash)
        ctx.gas.consume(len(data) // CODE_BYTES_PER_GAS, "read code")
        return wasm_pb.QueryCodeResponse(code_info=_describe_code(request.code_id, code), data=data)

    def codes(self, ctx: Context, request: wasm_pb.QueryCodesRequest) -> wasm_pb.QueryCodesResponse:
        page, pagination = paginate(ctx, state.CODES, request.pagination)
        infos = [_describe_code(code_id, code) for code_id, code in page]
        return wasm_pb.QueryCodesResponse(code_infos=infos, pagination=pagination)

    def code_info(
        self, ctx: Context, request: wasm_pb.QueryCodeInfoRequest
    ) -> wasm_pb.QueryCodeInfoResponse:
        code = state.load_code(ctx, request.code_id)
        return wasm_pb.QueryCodeInfoResponse(
            code_id=request.code_id,
            creator=code.creator,
            checksum=code.code_hash,
            instantiate_permission=code.instantiate_config,
        )

    def params(
        self, ctx: Context, request: wasm_pb.QueryParamsRequest
    ) -> wasm_pb.QueryParamsResponse:
        return wasm_pb.QueryParamsResponse(params=state.PARAMS.get(ctx))

    def build_address(
        self, ctx: Context, request: wasm_pb.QueryBuildAddressRequest
    ) -> wasm_pb.QueryBuildAddressResponse:
        checksum = _read_hex("code_hash", request.code_hash)
        if len(checksum) != state.CHECKSUM_BYTES:
            raise InvalidRequestError(f"code_hash must have {state.CHECKSUM_BYTES} bytes")
        if request.init_args:
            check_message(request.init_args)
        creator = ctx.chain.addresses.raw[request.creator_address]
        salt = _read_hex("salt", request.salt)
        address = predictable_address(checksum, creator, salt, request.init_args)
        return wasm_pb.QueryBuildAddressResponse(address=ctx.chain.addresses.text[address])


def _contract(ctx: Context, address: str) -> state.Contract:
    return state.load_contract(ctx, ctx.chain.addresses.raw[address])


def _listed(ctx: Context, listing: bytes) -> str:
    return ctx.chain.addresses.text[state.listed_address(listing)]


def _describe_code(code_id: int, code: wasm_pb.CodeInfo) -> wasm_pb.CodeInfoResponse:
    return wasm_pb.CodeInfoResponse(
        code_id=code_id,
        creator=code.creator,
        data_hash=code.code_hash,
        instantiate_permission=code.instantiate_config,
    )


def _read_hex(field: str, text: str) -> bytes:
    try:
        return bytes.fromhex(text)
    except ValueError:
        raise InvalidRequestError(f"{field} {quoted(text)} is not hexadecimal") from None
