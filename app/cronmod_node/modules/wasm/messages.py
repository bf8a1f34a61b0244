"""The `cosmwasm.wasm.v1.Msg` service."""

from cronmod.proto import wasm_pb
from cronmod.sdk.coins import read_coins
from cronmod.sdk.context import Context
from cronmod.sdk.errors import located, printable
from cronmod.sdk.module import require_gov
from cronmod_node.modules.bank import Bank
from cronmod_node.modules.wasm import access, state
from cronmod_node.modules.wasm.addresses import next_address, predictable_address
from cronmod_node.modules.wasm.codes import install_code
from cronmod_node.modules.wasm.contracts import Contracts
from cronmod_node.modules.wasm.errors import (
    DuplicateError,
    EmptyError,
    InvalidError,
    LimitError,
    relayed,
)
from cronmod_node.modules.wasm.events import WHITE_SPACE
from cronmod_node.modules.wasm.shapes import Response, check_message
from cronmod_node.vm import Vm

MAX_LABEL_BYTES = 128

_TOO_BROAD = "may not open code to more than the param instantiate_default_permission allows"


def check_label(label: str) -> None:
    if not label:
        raise EmptyError("the label")
    if len(label.encode()) > MAX_LABEL_BYTES:
        raise LimitError(f"a label has at most {MAX_LABEL_BYTES} bytes")
    if label != label.strip(WHITE_SPACE):
        raise InvalidError("a label must not start or end with white space")
    if label != printable(label):
        raise InvalidError("a label must not contain control characters")


class Messages:
    def __init__(self, vm: Vm, bank: Bank, contracts: Contracts) -> None:
        self._vm = vm
        self._bank = bank
        self._contracts = contracts

    def store_code(self, ctx: Context, msg: wasm_pb.MsgStoreCode) -> wasm_pb.MsgStoreCodeResponse:
        sender = ctx.chain.addresses.normalised(msg.sender)
        upload_access = state.PARAMS.get(ctx).code_upload_access
        access.require(ctx, sender, access.allows(upload_access, sender), "may not upload code")
        config = widest = access.default_config(ctx, sender)
        if msg.HasField("instantiate_permission"):
            config = access.checked_config(ctx, msg.instantiate_permission)
            access.require(ctx, sender, access.is_within(config, widest), _TOO_BROAD)
        checksum = install_code(ctx, self._vm, msg.wasm_byte_code)
        code_id = state.NEXT_CODE_ID.add(ctx)
        code = wasm_pb.CodeInfo(code_hash=checksum, creator=sender, instantiate_config=config)
        state.CODES.set(ctx, code_id, code)
        ctx.emit("store_code", ("code_checksum", checksum.hex()), ("code_id", str(code_id)))
        return wasm_pb.MsgStoreCodeResponse(code_id=code_id, checksum=checksum)

    def instantiate_contract(
        self, ctx: Context, msg: wasm_pb.MsgInstantiateContract
    ) -> wasm_pb.MsgInstantiateContractResponse:
        address, data = self._instantiate(ctx, msg)
        return wasm_pb.MsgInstantiateContractResponse(address=address, data=data)

    def instantiate_contract2(
        self, ctx: Context, msg: wasm_pb.MsgInstantiateContract2
    ) -> wasm_pb.MsgInstantiateContract2Response:
        address, data = self._instantiate(ctx, msg)
        return wasm_pb.MsgInstantiateContract2Response(address=address, data=data)

    def execute_contract(
        self, ctx: Context, msg: wasm_pb.MsgExecuteContract
    ) -> wasm_pb.MsgExecuteContractResponse:
        addresses, message, funds = ctx.chain.addresses.raw, msg.msg, msg.funds
        check_message(message)
        coins = read_coins(funds) if funds else ()
        data = self._contracts.execute(
            ctx, addresses[msg.contract], addresses[msg.sender], message, coins
        )
        return wasm_pb.MsgExecuteContractResponse(data=data)

    def migrate_contract(
        self, ctx: Context, msg: wasm_pb.MsgMigrateContract
    ) -> wasm_pb.MsgMigrateContractResponse:
        sender = ctx.chain.addresses.normalised(msg.sender)
        entry = _history_entry(ctx, wasm_pb.CONTRACT_CODE_HISTORY_OPERATION_TYPE_MIGRATE, msg)
        old = state.load_contract(ctx, ctx.chain.addresses.raw[msg.contract])
        access.require_admin(ctx, sender, old)
        checksum = _usable_checksum(ctx, sender, msg.code_id)
        info = old.copy_info()
        info.code_id = msg.code_id
        contract = old.changed(checksum, info)

        old_version = state.MIGRATE_VERSIONS.find(ctx, old.checksum)
        response = Response()
        # Code that declares the same migrate version as the old needs no change to the state.
        if old_version is None or old_version != state.MIGRATE_VERSIONS.find(ctx, checksum):
            response = self._contracts.migrate(ctx, contract, sender, msg.msg, old_version)
        state.save_contract(ctx, contract)
        state.append_history(ctx, contract, entry)
        ctx.emit("migrate", ("code_id", str(msg.code_id)), contract.attribute)
        with relayed("dispatch"):
            data = self._contracts.conclude(ctx, contract, response)
        return wasm_pb.MsgMigrateContractResponse(data=data)

    def update_admin(
        self, ctx: Context, msg: wasm_pb.MsgUpdateAdmin
    ) -> wasm_pb.MsgUpdateAdminResponse:
        with located("new_admin"):
            admin = ctx.chain.addresses.normalised(msg.new_admin)
        _set_admin(ctx, msg.sender, msg.contract, admin)
        return wasm_pb.MsgUpdateAdminResponse()

    def clear_admin(
        self, ctx: Context, msg: wasm_pb.MsgClearAdmin
    ) -> wasm_pb.MsgClearAdminResponse:
        _set_admin(ctx, msg.sender, msg.contract, "")
        return wasm_pb.MsgClearAdminResponse()

    def update_instantiate_config(
        self, ctx: Context, msg: wasm_pb.MsgUpdateInstantiateConfig
    ) -> wasm_pb.MsgUpdateInstantiateConfigResponse:
        sender = ctx.chain.addresses.normalised(msg.sender)
        config = access.checked_config(ctx, msg.new_instantiate_permission)
        code = state.load_code(ctx, msg.code_id)
        access.require(ctx, sender, sender == code.creator, f"did not upload code {msg.code_id}")
        widest = access.default_config(ctx, sender)
        access.require(ctx, sender, not access.is_broader(config, widest), _TOO_BROAD)
        code.instantiate_config.CopyFrom(config)
        state.CODES.set(ctx, msg.code_id, code)
        attributes = [
            ("code_permission", access.PERMISSION_NAMES[config.permission]),
            ("code_id", str(msg.code_id)),
        ]
        if config.addresses:
            attributes.append(("authorized_addresses", ",".join(config.addresses)))
        ctx.emit("update_code_access_config", *attributes)
        return wasm_pb.MsgUpdateInstantiateConfigResponse()

    def update_params(
        self, ctx: Context, msg: wasm_pb.MsgUpdateParams
    ) -> wasm_pb.MsgUpdateParamsResponse:
        require_gov(ctx, msg.authority)
        access.set_params(ctx, msg.params)
        return wasm_pb.MsgUpdateParamsResponse()

    def _instantiate(
        self, ctx: Context, msg: wasm_pb.MsgInstantiateContract | wasm_pb.MsgInstantiateContract2
    ) -> tuple[str, bytes | None]:
        addresses = ctx.chain.addresses
        sender = addresses.normalised(msg.sender)
        with located("admin"):
            admin = msg.admin and addresses.normalised(msg.admin)
        check_label(msg.label)
        funds = read_coins(msg.funds)
        entry = _history_entry(ctx, wasm_pb.CONTRACT_CODE_HISTORY_OPERATION_TYPE_INIT, msg)
        checksum = _usable_checksum(ctx, sender, msg.code_id)

        if isinstance(msg, wasm_pb.MsgInstantiateContract2):
            fixed = msg.msg if msg.fix_msg else b""
            address = predictable_address(checksum, addresses.raw[sender], msg.salt, fixed)
            if self._contracts.exists(ctx, address):
                raise DuplicateError(f"contract {addresses.text[address]} exists; change the salt")
        else:
            address = next_address(ctx, msg.code_id)
        info = wasm_pb.ContractInfo(
            code_id=msg.code_id, creator=sender, admin=admin, label=msg.label, created=entry.updated
        )
        contract = state.Contract.build(address, addresses.text[address], checksum, info)

        self._bank.ensure_account(ctx, address)
        response = self._contracts.instantiate(ctx, contract, addresses.raw[sender], msg.msg, funds)
        state.save_contract(ctx, contract)
        state.append_history(ctx, contract, entry)
        ctx.emit("instantiate", contract.attribute, ("code_id", str(msg.code_id)))
        with relayed("dispatch"):
            return contract.text, self._contracts.conclude(ctx, contract, response)


def _usable_checksum(ctx: Context, sender: str, code_id: int) -> bytes:
    code = state.load_code(ctx, code_id)
    allowed = access.allows(code.instantiate_config, sender)
    access.require(ctx, sender, allowed, f"may not instantiate or migrate to code {code_id}")
    return code.code_hash


def _history_entry(
    ctx: Context,
    operation: int,
    msg: wasm_pb.MsgInstantiateContract
    | wasm_pb.MsgInstantiateContract2
    | wasm_pb.MsgMigrateContract,
) -> wasm_pb.ContractCodeHistoryEntry:
    check_message(msg.msg)
    return wasm_pb.ContractCodeHistoryEntry(
        operation=operation,
        code_id=msg.code_id,
        updated=wasm_pb.AbsoluteTxPosition(block_height=ctx.height, tx_index=ctx.tx_index),
        msg=msg.msg,
    )


def _set_admin(ctx: Context, sender: str, address: str, admin: str) -> None:
    contract = state.load_contract(ctx, ctx.chain.addresses.raw[address])
    access.require_admin(ctx, ctx.chain.addresses.normalised(sender), contract)
    info = contract.copy_info()
    info.admin = admin
    state.save_contract(ctx, contract.changed(contract.checksum, info))
    ctx.emit("update_contract_admin", contract.attribute, ("new_admin_address", admin))
