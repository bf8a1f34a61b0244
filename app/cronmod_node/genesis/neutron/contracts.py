"""Copies an export's codes and contracts, and the coins that they hold, into a genesis."""

import re
from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum
from typing import Any

from bech32 import CHARSET

from cronmod.proto import bank_pb, wasm_pb
from cronmod.sdk.coins import Coins, read_coins
from cronmod.sdk.context import Branch
from cronmod.sdk.cosmos_json import from_json
from cronmod.sdk.errors import ChainError, InvalidRequestError, clip, located, printable
from cronmod_node.genesis.document import Genesis
from cronmod_node.genesis.members import Members
from cronmod_node.genesis.outline import Outline
from cronmod_node.genesis.review import Finding, Progress
from cronmod_node.modules.wasm.events import WHITE_SPACE
from cronmod_node.modules.wasm.genesis import CODE_SEQUENCE
from cronmod_node.modules.wasm.messages import MAX_LABEL_BYTES

# A node imports genesis in memory, from one protobuf message, which cannot pass 2 GiB.
MAX_CONTRACT_BYTES = 1 << 30


class Selection(StrEnum):
    ALL = "all"
    # Those that the schedules name, those that their state names, and so on.
    REACHABLE = "reachable"
    NONE = "none"


class ContractMover:
    """Leaves out, and lists, what this chain cannot hold. A clash with genesis is an error."""

    def __init__(self, genesis: Genesis, wasm: Outline, progress: Progress) -> None:
        self.left_out: list[Finding] = []
        self.code_ids: list[int] = []
        self.addresses: list[str] = []
        self._genesis = genesis
        self._progress = progress
        self._source = Members(wasm.members(), wasm.path, *_fields(wasm_pb.GenesisState))
        self._section: wasm_pb.GenesisState = genesis.section("wasm")
        # Each entry is tried here, with the checks that the chain's own import makes.
        self._trial = genesis.validate()
        self._codes = self._index("codes", wasm_pb.Code, "code_id")
        self._contracts = self._index("contracts", wasm_pb.Contract, "contract_address")

    def move_all(self) -> None:
        _check_size([*self._codes.values(), *self._contracts.values()])
        self._move(self._codes, map(_read_contract, self._contracts.values()))

    def move_reachable(self, texts: Iterable[str], required: Iterable[str]) -> None:
        """Start from the addresses in `texts`, if they are contracts, and from `required`."""
        prefix = self._trial.chain.addresses.prefix
        # The longer form comes first: a key may run on after an address.
        pattern = f"{prefix}1(?:[{CHARSET}]{{58}}|[{CHARSET}]{{38}})"
        find = re.compile(pattern.encode(), re.IGNORECASE).findall
        waiting = [self._trial.chain.addresses.normalised(address) for address in required]
        if unknown := [address for address in waiting if address not in self._contracts]:
            raise InvalidRequestError(f"the export has no contract {unknown[0]}")
        waiting += [found.decode().lower() for text in texts for found in find(text.encode())]
        reached: dict[str, wasm_pb.Contract] = {}
        size = 0
        while waiting:
            if (address := waiting.pop()) in reached or address not in self._contracts:
                continue
            self._progress(f"following addresses: {len(reached)} contracts so far")
            size = _check_size([self._contracts[address]], size)
            contract = reached[address] = _read_contract(self._contracts[address])
            stored = b" ".join([b"%b %b" % (m.key, m.value) for m in contract.contract_state])
            waiting += sorted({found.decode().lower() for found in find(stored)})
        used = {contract.contract_info.code_id for contract in reached.values()}
        codes = {code_id: code for code_id, code in self._codes.items() if code_id in used}
        _check_size(codes.values(), size)
        self._move(codes, (reached[address] for address in self._contracts if address in reached))

    def move_coins(self, bank: Outline) -> list[Coins]:
        """What the moved contracts hold, with the metadata of those denominations."""
        self._progress("looking for the contracts' coins")
        source = Members(bank.members(), bank.path, *_fields(bank_pb.GenesisState))
        wanted = set(self.addresses)
        holdings: dict[str, Coins] = {}
        for entry in source.get("balances", Outline()).items():
            if (address := entry.peek("address").lower()) in wanted:
                balance = entry.read(bank_pb.Balance)
                with located(entry.path):
                    if address in holdings:
                        raise InvalidRequestError(f"{address} is listed twice")
                    holdings[address] = read_coins(balance.coins)
        self._genesis.add_accounts(holdings, append=True)
        denoms = {coin.denom for coins in holdings.values() for coin in coins}
        with self._genesis.editing("bank") as section:
            denoms -= {metadata.base for metadata in section.denom_metadata}
            for entry in source.get("denom_metadata", Outline()).items():
                if entry.peek("base") in denoms:
                    section.denom_metadata.append(entry.read(bank_pb.Metadata))
        return list(holdings.values())

    def _index(self, name: str, kind: Any, key_field: str) -> dict[Any, Outline]:
        index: dict[Any, Outline] = {}
        for entry in self._source.get(name, Outline()).items():
            self._progress(f"listing the export's {name}")
            given = Members(entry.members(), entry.path, *_fields(kind)).get(key_field, Outline())
            key = getattr(from_json({key_field: given.load()}, kind, path=entry.path), key_field)
            if index.setdefault(key.lower() if isinstance(key, str) else key, entry) is not entry:
                raise InvalidRequestError(f"{entry.path}: {printable(str(key))} is listed twice")
        return index

    def _move(self, codes: dict[int, Outline], contracts: Iterable[wasm_pb.Contract]) -> None:
        self._move_codes(codes)
        self._move_contracts(contracts)
        numbers = {sequence.id_key: sequence.value for sequence in self._section.sequences}
        for entry in self._source.get("sequences", Outline()).items():
            sequence = entry.read(wasm_pb.Sequence)
            numbers[sequence.id_key] = max(sequence.value, numbers.get(sequence.id_key, 0))
        # An id is never given out again, even if its code stays behind: contracts remember ids.
        last_id = max([*self._codes, *(code.code_id for code in self._section.codes)], default=0)
        numbers[CODE_SEQUENCE] = max(numbers.get(CODE_SEQUENCE, 0), last_id + 1)
        del self._section.sequences[:]
        for id_key, value in numbers.items():
            self._section.sequences.add(id_key=id_key, value=value)
        self._genesis.set_section("wasm", self._section)

    def _move_codes(self, codes: dict[int, Outline]) -> None:
        present = {code.code_id: code.code_info.code_hash for code in self._section.codes}
        for number, (code_id, entry) in enumerate(codes.items(), 1):
            self._progress(f"compiling code {number} of {len(codes)}")
            code = entry.read(wasm_pb.Code)
            if code_id not in present:
                if self._accepts(f"code {code_id}", wasm_pb.GenesisState(codes=[code])):
                    self._section.codes.append(code)
                    self.code_ids.append(code_id)
            elif present[code_id] != code.code_info.code_hash:
                raise _clash(f"{entry.path}: genesis has other code with id {code_id}")

    def _move_contracts(self, contracts: Iterable[wasm_pb.Contract]) -> None:
        present = {contract.contract_address.lower() for contract in self._section.contracts}
        usable = {code.code_id for code in self._section.codes} & self._codes.keys()
        for number, contract in enumerate(contracts, 1):
            self._progress(f"copying contract {number}")
            address, code_id = contract.contract_address.lower(), contract.contract_info.code_id
            if address in present:
                raise _clash(f"genesis already has contract {address}")
            stateless = wasm_pb.GenesisState()
            stateless.contracts.add(
                contract_address=address,
                contract_info=contract.contract_info,
                contract_code_history=contract.contract_code_history,
            )
            if code_id in self._codes and code_id not in usable:
                self.left_out.append(Finding(f"contract {address}", f"code {code_id} is left out"))
            elif self._accepts(f"contract {address}", stateless):
                self._section.contracts.append(contract)
                self.addresses.append(address)

    def _accepts(self, name: str, part: wasm_pb.GenesisState) -> bool:
        part.params.CopyFrom(self._section.params)
        try:
            with Branch(self._trial):
                self._genesis.machine.wasm.import_genesis(self._trial, part)
        except ChainError as error:
            self.left_out.append(Finding(name, str(error).partition("[0]: ")[2] or str(error)))
            return False
        return True


def _fields(kind: Any) -> list[str]:
    return list(kind.DESCRIPTOR.fields_by_name)


def _clash(cause: str) -> InvalidRequestError:
    return InvalidRequestError(
        f"{cause}; import into a genesis with no contracts, or pass --contracts none"
    )


def _check_size(entries: Iterable[Outline], size: int = 0) -> int:
    if (size := size + sum(len(entry.raw) for entry in entries)) > MAX_CONTRACT_BYTES:
        raise InvalidRequestError(
            f"the codes and contracts take more than {MAX_CONTRACT_BYTES >> 20} MiB, which is too "
            "much for a genesis; pass --contracts reachable for those that the schedules lead "
            "to, or --contracts none"
        )
    return size


def _read_contract(entry: Outline) -> wasm_pb.Contract:
    """Mends the records that no contract's code reads, where today's rules would refuse them."""
    members = Members(entry.members(), entry.path, *_fields(wasm_pb.Contract))
    info = members.get("contract_info", Outline()).load()
    if isinstance(info, dict):
        info.pop("extension", None)  # Its type is the other chain's own.
    given = {
        name: members.get(name, Outline()).load() for name in ("contract_address", "contract_state")
    }
    contract = from_json(given | {"contract_info": info}, wasm_pb.Contract, path=entry.path)
    label = clip(printable(contract.contract_info.label.strip(WHITE_SPACE)), MAX_LABEL_BYTES)
    contract.contract_info.label = label or "unlabelled"
    history = contract.contract_code_history
    history.extend(map(_read_change, members.get("contract_code_history", Outline()).items()))
    if not history:
        history.add(
            operation=wasm_pb.CONTRACT_CODE_HISTORY_OPERATION_TYPE_GENESIS,
            code_id=contract.contract_info.code_id,
            updated=contract.contract_info.created,
        )
    return contract


def _read_change(entry: Outline) -> wasm_pb.ContractCodeHistoryEntry:
    members = entry.members()
    message = members.pop("msg", Outline())
    given = {name: member.load() for name, member in members.items()}
    kind = wasm_pb.ContractCodeHistoryEntry
    # The message is a user's JSON, which wasmd copies with any repeated key and at any depth.
    with suppress(ChainError):
        return from_json(given | {"msg": message.load()}, kind)
    return from_json(given, kind, path=entry.path)
