"""What the module stores."""

from dataclasses import dataclass

from cronmod.proto import wasm_pb
from cronmod.sdk.collections import BYTES, PRESENT, U64, Codec, Schema, group, message, pair
from cronmod.sdk.context import Context
from cronmod.sdk.events import Attribute, Event
from cronmod.sdk.gas import READ_GAS
from cronmod_node.modules.wasm.errors import NoSuchCodeError, NoSuchContractError

CHECKSUM_BYTES = 32
_POSITION_BYTES = 16


@dataclass(frozen=True, slots=True)
class Contract:
    """All that a call needs, from one read. Calls share it, so nobody may change `info`."""

    address: bytes
    text: str
    checksum: bytes
    info: wasm_pb.ContractInfo
    storage_prefix: bytes
    text_bytes: bytes
    attribute: Attribute
    execute_event: Event

    @classmethod
    def build(
        cls, address: bytes, text: str, checksum: bytes, info: wasm_pb.ContractInfo
    ) -> "Contract":
        attribute = ("_contract_address", text)
        prefix = STORAGE.prefix + group(address)
        event = ("execute", (attribute,))
        return cls(address, text, checksum, info, prefix, text.encode(), attribute, event)

    def copy_info(self) -> wasm_pb.ContractInfo:
        info = wasm_pb.ContractInfo()
        info.CopyFrom(self.info)
        return info

    def changed(self, checksum: bytes, info: wasm_pb.ContractInfo) -> "Contract":
        return Contract.build(self.address, self.text, checksum, info)


def _encode_contract(contract: Contract) -> bytes:
    described = wasm_pb.Contract(contract_address=contract.text, contract_info=contract.info)
    return contract.checksum + group(contract.address) + described.SerializeToString()


def _decode_contract(raw: bytes) -> Contract:
    address, rest = _ADDRESS_AND_BYTES.decode(raw[CHECKSUM_BYTES:])
    described = wasm_pb.Contract.FromString(rest)
    return Contract.build(
        address, described.contract_address, raw[:CHECKSUM_BYTES], described.contract_info
    )


_ADDRESS_AND_BYTES = pair(BYTES, BYTES)
_SCHEMA = Schema("wasm")

PARAMS = _SCHEMA.item(0, message(wasm_pb.Params))
NEXT_CODE_ID = _SCHEMA.counter(1)
NEXT_INSTANCE_ID = _SCHEMA.counter(2)
CODES = _SCHEMA.map(3, U64, message(wasm_pb.CodeInfo))
# These two go by checksum, so the same code uploaded again takes no more room.
BYTECODE = _SCHEMA.map(4, BYTES, BYTES)
MIGRATE_VERSIONS = _SCHEMA.map(5, BYTES, U64)
CONTRACTS = _SCHEMA.map(6, BYTES, Codec(_encode_contract, _decode_contract).cached())
STORAGE = _SCHEMA.map(7, _ADDRESS_AND_BYTES, BYTES)
HISTORY = _SCHEMA.map(8, pair(BYTES, U64), message(wasm_pb.ContractCodeHistoryEntry))
# Both end in a position and an address, which lists contracts oldest first.
BY_CODE = _SCHEMA.map(9, pair(U64, BYTES), PRESENT)
BY_CREATOR = _SCHEMA.map(10, _ADDRESS_AND_BYTES, PRESENT)


def load_code(ctx: Context, code_id: int) -> wasm_pb.CodeInfo:
    if (code := CODES.find(ctx, code_id)) is None:
        raise NoSuchCodeError(code_id)
    return code


def load_bytecode(ctx: Context, checksum: bytes) -> bytes:
    if (bytecode := BYTECODE.peek(ctx, checksum)) is None:
        raise LookupError(f"the database lacks the code with checksum {checksum.hex()}")
    return bytecode


def load_contract(ctx: Context, address: bytes) -> Contract:
    """Finding a contract is part of the flat price of the call, message or query that follows."""
    if (contract := CONTRACTS.peek(ctx, address)) is None:
        ctx.gas.consume(READ_GAS, "read")
        raise NoSuchContractError(ctx.chain.addresses.text[address])
    return contract


def save_contract(ctx: Context, contract: Contract) -> None:
    CONTRACTS.set(ctx, contract.address, contract)


def _listing(position: wasm_pb.AbsoluteTxPosition, address: bytes) -> bytes:
    return U64.encode(position.block_height) + U64.encode(position.tx_index) + address


def listed_address(listing: bytes) -> bytes:
    return listing[_POSITION_BYTES:]


def append_history(
    ctx: Context, contract: Contract, entry: wasm_pb.ContractCodeHistoryEntry
) -> None:
    """Record which code the contract runs from now on, and keep the lists in step."""
    address = contract.address
    listing = _listing(entry.updated, address)
    if latest := next(HISTORY.items(ctx, group(address), reverse=True), None):
        (_, number), previous = latest
        BY_CODE.remove(ctx, (previous.code_id, _listing(previous.updated, address)))
    else:
        number = 0
        BY_CREATOR.set(ctx, (ctx.chain.addresses.raw[contract.info.creator], listing), True)
    HISTORY.set(ctx, (address, number + 1), entry)
    BY_CODE.set(ctx, (entry.code_id, listing), True)
