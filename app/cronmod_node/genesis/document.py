"""A genesis document, and what can be done with one."""

import fcntl
import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from stat import S_IMODE
from tempfile import TemporaryDirectory
from typing import Any, Self

from google.protobuf.message import Message

from cronmod.proto import abci_pb, bank_pb, comet_crypto_pb, comet_pb, cronmod_pb
from cronmod.sdk.addresses import DEFAULT_PREFIX
from cronmod.sdk.coins import DEFAULT_DENOM, Coin, Coins, parse_coins, read_coins, to_wire
from cronmod.sdk.context import ChainIdentity, Context
from cronmod.sdk.cosmos_json import dump_document, load_document, to_json
from cronmod.sdk.errors import InvalidRequestError, located
from cronmod.sdk.times import to_timestamp
from cronmod_node.app import App
from cronmod_node.files import write_atomically
from cronmod_node.genesis.header import (
    Header,
    Validator,
    check_header,
    read_document,
    write_document,
)
from cronmod_node.machine import StateMachine, read_section
from cronmod_node.modules import chain, consensus
from cronmod_node.store import Database
from cronmod_node.vm import Vm


@dataclass
class Genesis(Header):
    """`app_state` is plain JSON, in whatever spelling it was read. `section` gives it a type."""

    app_state: dict[str, Any] = field(default_factory=dict, repr=False)
    # Where compiled contracts are kept, so that each check and the node need not compile again.
    code_cache: Path | None = field(default=None, compare=False)

    @classmethod
    def new(
        cls,
        chain_id: str,
        *,
        prefix: str = DEFAULT_PREFIX,
        denom: str = DEFAULT_DENOM,
        time_ns: int | None = None,
    ) -> Self:
        """Every parameter at its default, and no account or validator. It starts now."""
        genesis = cls(chain_id, time.time_ns() if time_ns is None else time_ns)
        genesis.app_state = genesis.machine.default_app_state(denom)
        genesis.set_section("chain", cronmod_pb.ChainGenesisState(prefix=prefix, denom=denom))
        genesis.validate()
        return genesis

    @classmethod
    def load(cls, path: Path, code_cache: Path | None = None) -> Self:
        """Read the file's shape. What it says is for `validate` to judge."""
        header, app_state = read_document(load_document(path.read_bytes()))
        return cls(**vars(header), app_state=app_state, code_cache=code_cache)

    @classmethod
    def export(cls, app: App) -> Self:
        """A chain that starts from this has the app's last hash, and carries on from its height."""
        with app.read() as ctx:
            return cls.of_state(app.machine, ctx)

    @classmethod
    def of_state(cls, machine: StateMachine, ctx: Context) -> Self:
        params = comet_pb.ConsensusParams()
        params.CopyFrom(consensus.PARAMS.get(ctx))
        validators = [Validator(*entry) for entry in consensus.VALIDATORS.get(ctx).items()]
        state = machine.export_app_state(ctx)
        return cls(ctx.chain.chain_id, ctx.time_ns, ctx.height + 1, params, validators, state)

    def save(self, path: Path) -> None:
        if not path.exists():
            write_atomically(path, self.to_bytes())
        elif path.is_file():
            write_atomically(path, self.to_bytes(), S_IMODE(path.stat().st_mode))
        else:  # A pipe or a device must be written to, not replaced.
            path.write_bytes(self.to_bytes())

    def to_bytes(self) -> bytes:
        """The file, in the only form that CometBFT itself reads."""
        return dump_document(write_document(self, self.app_state)) + b"\n"

    def validate(self) -> Context:
        """Import it, in memory, as a node would. Return the state before the first block."""
        check_header(self)
        return self.machine.import_genesis(self._request(), self.app_state)

    def require_validators(self) -> None:
        """Only the development chain runs without any."""
        if not self.validators:
            raise InvalidRequestError(
                "validators: the list is empty, so CometBFT cannot start; add this node with "
                "`cronmod genesis add-validator`"
            )

    def init_chain_request(self) -> abci_pb.RequestInitChain:
        check_header(self)
        request = self._request()
        request.app_state_bytes = dump_document(self.app_state, indent=0)
        return request

    @cached_property
    def machine(self) -> StateMachine:
        return StateMachine(Vm(self.code_cache))

    @property
    def identity(self) -> ChainIdentity:
        section = self._read_section("chain", DEFAULT_DENOM)
        with located("app_state.chain"):
            return chain.read_identity(self.chain_id, section)

    def section(self, name: str) -> Any:
        """A copy of a module's section as its message, with the defaults that import would use."""
        return self._read_section(name, self.identity.denom)

    def set_section(self, name: str, section: Message) -> None:
        self.app_state[name] = to_json(section, exact=True)

    @contextmanager
    def editing(self, name: str) -> Iterator[Any]:
        """Change a module's section as a message. It is kept unless the body raises."""
        yield (section := self.section(name))
        self.set_section(name, section)

    def add_validator(self, public_key: bytes, power: int, name: str = "") -> None:
        validator = Validator(public_key, power, name)
        if any(listed.public_key == public_key for listed in self.validators):
            raise InvalidRequestError(f"validator {validator.address} is already listed")
        self.validators.append(validator)

    def add_account(self, address: str, coins: Coins | str, *, append: bool = False) -> None:
        self.add_accounts({address: coins}, append=append)

    def add_accounts(self, holdings: Mapping[str, Coins | str], *, append: bool = False) -> None:
        """Fund accounts. One that has a balance already is an error, unless `append` adds to it."""
        normalised = self.identity.addresses.normalised
        bank: bank_pb.GenesisState
        with self.editing("bank") as bank:
            balances = {balance.address.lower(): balance for balance in bank.balances}
            added: list[Coin] = []
            for given, amount in holdings.items():
                coins = parse_coins(amount) if isinstance(amount, str) else amount
                if (address := normalised(given)) not in balances:
                    balances[address] = bank.balances.add(address=address)
                elif not append:
                    raise InvalidRequestError(
                        f"{address} already has a balance in genesis; --append adds to it"
                    )
                with located(f"app_state.bank.balances ({address})"):
                    _add_coins(balances[address].coins, coins)
                added += coins
            if bank.supply:
                with located("app_state.bank.supply"):
                    _add_coins(bank.supply, added)

    def add_sub_authority(self, address: str) -> None:
        with self.editing("cronmod") as section:
            listed = section.params.sub_authorities
            listed.append(self._unlisted(address, listed, "a sub-authority"))

    def add_council_member(self, address: str, weight: int = 1) -> None:
        with self.editing("council") as council:
            listed = [member.address for member in council.members]
            council.members.add(address=self._unlisted(address, listed, "a member"), weight=weight)

    def _unlisted(self, address: str, listed: Iterable[str], role: str) -> str:
        if (address := self.identity.addresses.normalised(address)) in map(str.lower, listed):
            raise InvalidRequestError(f"{address} is already {role}")
        return address

    def _read_section(self, name: str, denom: str) -> Any:
        module = {module.name: module for module in self.machine.modules}[name]
        return read_section(module, self.app_state, denom)

    def _request(self) -> abci_pb.RequestInitChain:
        return abci_pb.RequestInitChain(
            time=to_timestamp(self.time_ns),
            chain_id=self.chain_id,
            initial_height=self.initial_height,
            consensus_params=self.consensus_params,
            validators=[
                abci_pb.ValidatorUpdate(pub_key=comet_crypto_pb.PublicKey(ed25519=key), power=power)
                for key, power, _ in self.validators
            ],
        )


def app_hash_of(ctx: Context) -> bytes:
    """For what `Genesis.validate` gave. Two files with the same hash start the same chain."""
    with (
        TemporaryDirectory(prefix="cronmod-") as scratch,
        closing(Database(Path(scratch), sync=False)) as database,
    ):
        return database.stage(ctx.store.changes()).app_hash


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait for any other editor. A save replaces the file, and its lock with it."""
    if path.is_fifo():  # Opening it a second time would lose what it holds.
        yield
        return
    while True:
        with path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if os.path.samestat(os.fstat(file.fileno()), path.stat()):
                yield
                return


def _add_coins(wire: Any, added: Iterable[Coin]) -> None:
    total = Counter(dict(read_coins(wire)))
    for denom, amount in added:
        total[denom] += amount
    del wire[:]
    wire.extend(to_wire(Coin(*pair) for pair in sorted(total.items())))
