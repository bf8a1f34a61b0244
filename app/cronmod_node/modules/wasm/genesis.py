"""The module's genesis section, in wasmd's shape."""

from cronmod.proto import wasm_pb
from cronmod.sdk.collections import group
from cronmod.sdk.context import Context
from cronmod.sdk.errors import located
from cronmod_node.modules.wasm import access, state
from cronmod_node.modules.wasm.codes import install_code
from cronmod_node.modules.wasm.errors import DuplicateError, EmptyError, InvalidError
from cronmod_node.modules.wasm.messages import check_label
from cronmod_node.modules.wasm.shapes import check_message
from cronmod_node.vm import Vm

# wasmd's store keys. Despite their names, they hold the next number to give out.
CODE_SEQUENCE = b"\x04lastCodeId"
INSTANCE_SEQUENCE = b"\x04lastContractId"
# Leaves the counters more room than any chain can use up.
MAX_IMPORTED_ID = 2**63 - 1

_COUNTERS = {CODE_SEQUENCE: state.NEXT_CODE_ID, INSTANCE_SEQUENCE: state.NEXT_INSTANCE_ID}
_OPERATIONS = (
    wasm_pb.CONTRACT_CODE_HISTORY_OPERATION_TYPE_INIT,
    wasm_pb.CONTRACT_CODE_HISTORY_OPERATION_TYPE_MIGRATE,
    wasm_pb.CONTRACT_CODE_HISTORY_OPERATION_TYPE_GENESIS,
)


def default_state() -> wasm_pb.GenesisState:
    params = wasm_pb.Params(
        code_upload_access=wasm_pb.AccessConfig(permission=access.EVERYBODY),
        instantiate_default_permission=access.EVERYBODY,
    )
    return wasm_pb.GenesisState(params=params)


def import_state(ctx: Context, vm: Vm, genesis: wasm_pb.GenesisState) -> None:
    with located("params"):
        access.set_params(ctx, genesis.params)
    for index, code in enumerate(genesis.codes):
        with located(f"codes[{index}]"):
            _import_code(ctx, vm, code)
    for index, contract in enumerate(genesis.contracts):
        with located(f"contracts[{index}]"):
            _import_contract(ctx, contract)
    _import_sequences(ctx, genesis)


def export_state(ctx: Context) -> wasm_pb.GenesisState:
    genesis = wasm_pb.GenesisState(params=state.PARAMS.get(ctx))
    for code_id, code in state.CODES.items(ctx):
        code_bytes = state.load_bytecode(ctx, code.code_hash)
        genesis.codes.add(code_id=code_id, code_info=code, code_bytes=code_bytes)
    for address, contract in state.CONTRACTS.items(ctx):
        entry = genesis.contracts.add(contract_address=contract.text, contract_info=contract.info)
        for key, value in state.STORAGE.scan(ctx, group(address), None, None, False):
            entry.contract_state.add(key=key, value=value)
        history = state.HISTORY.items(ctx, group(address))
        entry.contract_code_history.extend(change for _, change in history)
    for id_key, counter in _COUNTERS.items():
        genesis.sequences.add(id_key=id_key, value=counter.get(ctx))
    return genesis


def _check_id(name: str, number: int, least: int = 1) -> None:
    if not least <= number <= MAX_IMPORTED_ID:
        raise InvalidError(f"{name} must be from {least} to {MAX_IMPORTED_ID}, not {number}")


def _import_code(ctx: Context, vm: Vm, code: wasm_pb.Code) -> None:
    _check_id("code_id", code.code_id)
    if state.CODES.has(ctx, code.code_id):
        raise DuplicateError(f"code id {code.code_id}")
    with located("code_info"):
        creator = ctx.chain.addresses.normalised(code.code_info.creator)
        config = access.checked_config(ctx, code.code_info.instantiate_config)
    with located("code_bytes"):
        checksum = install_code(ctx, vm, code.code_bytes)
    if checksum != code.code_info.code_hash:
        raise InvalidError(f"code_hash is not the checksum of code_bytes, {checksum.hex()}")
    info = wasm_pb.CodeInfo(code_hash=checksum, creator=creator, instantiate_config=config)
    state.CODES.set(ctx, code.code_id, info)


def _import_contract(ctx: Context, given: wasm_pb.Contract) -> None:
    addresses = ctx.chain.addresses
    address = addresses.raw[given.contract_address]
    if state.CONTRACTS.has(ctx, address):
        raise DuplicateError(f"contract {addresses.text[address]}")
    with located("contract_info"):
        info = _checked_info(ctx, given.contract_info)
        checksum = state.load_code(ctx, info.code_id).code_hash
    contract = state.Contract.build(address, addresses.text[address], checksum, info)
    state.save_contract(ctx, contract)

    history = given.contract_code_history
    if not history or history[-1].code_id != info.code_id:
        raise InvalidError(f"contract_code_history must end with code id {info.code_id}")
    for index, entry in enumerate(history):
        with located(f"contract_code_history[{index}]"):
            state.append_history(ctx, contract, _checked_entry(entry))

    for index, model in enumerate(given.contract_state):
        if not (key := model.key):
            raise EmptyError(f"contract_state[{index}]: the key")
        if state.STORAGE.has(ctx, (address, key)):
            raise DuplicateError(f"contract_state[{index}]: the key")
        state.STORAGE.set(ctx, (address, key), model.value)


def _checked_info(ctx: Context, info: wasm_pb.ContractInfo) -> wasm_pb.ContractInfo:
    """IBC ports and extensions belong to the chain that exported them, and are left out."""
    check_label(info.label)
    normalised = ctx.chain.addresses.normalised
    return wasm_pb.ContractInfo(
        code_id=info.code_id,
        creator=normalised(info.creator),
        admin=info.admin and normalised(info.admin),
        label=info.label,
        created=info.created,
    )


def _checked_entry(entry: wasm_pb.ContractCodeHistoryEntry) -> wasm_pb.ContractCodeHistoryEntry:
    if entry.operation not in _OPERATIONS:
        raise InvalidError("the operation must be INIT, MIGRATE or GENESIS")
    _check_id("code_id", entry.code_id)
    if entry.msg:
        check_message(entry.msg)
    return wasm_pb.ContractCodeHistoryEntry(
        operation=entry.operation,
        code_id=entry.code_id,
        updated=entry.updated,
        msg=entry.msg,
    )


def _import_sequences(ctx: Context, genesis: wasm_pb.GenesisState) -> None:
    last_code_id = max((code.code_id for code in genesis.codes), default=0)
    least = {CODE_SEQUENCE: last_code_id + 1, INSTANCE_SEQUENCE: 1}
    given: dict[bytes, int] = {}
    for index, sequence in enumerate(genesis.sequences):
        with located(f"sequences[{index}]"):
            if sequence.id_key not in least:
                raise InvalidError("id_key names neither lastCodeId nor lastContractId")
            if sequence.id_key in given:
                raise DuplicateError("id_key")
            _check_id("value", sequence.value, least[sequence.id_key])
            given[sequence.id_key] = sequence.value
    for id_key, value in (least | given).items():
        _COUNTERS[id_key].set(ctx, value)
