"""Queries and transactions of any kind, over whatever reaches the chain."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from decimal import Decimal
from functools import cache, cached_property
from math import ceil
from time import sleep
from typing import TYPE_CHECKING, Any

from google.protobuf.descriptor import Descriptor, MethodDescriptor
from google.protobuf.message import Message

from cronmod.proto import auth_pb, cronmod_pb, message_class, node_pb, tx_pb
from cronmod.sdk.errors import NotFoundError
from cronmod.sdk.router import method_path
from cronmod_node.client.results import RefusedError, Simulation, TxResult, read_events
from cronmod_node.client.transactions import awaiting_signature, unsigned_tx
from cronmod_node.errors import UserError
from cronmod_node.gas_price import GasPrice

if TYPE_CHECKING:  # Reading a chain should not wait for the signing libraries to load.
    from cronmod_node.client.keys import Key

# State may change between a simulation and the block.
GAS_ADJUSTMENT = Decimal("1.3")
DEFAULT_TIMEOUT_SECONDS = 60.0
_POLL_SECONDS = 0.2


@cache
def _method_taking(request: Descriptor) -> MethodDescriptor:
    for service in request.file.services_by_name.values():
        for method in service.methods:
            if method.input_type is request:
                return method
    raise TypeError(f"{request.full_name} is not a query")


class BaseSession(ABC):
    # Signs wherever no `sender` is given.
    key: "Key | None" = None

    @abstractmethod
    def call(self, path: str, request: bytes, height: int = 0) -> bytes:
        """One query, by gRPC path."""

    @abstractmethod
    def submit(self, tx: bytes) -> str:
        """Put a signed transaction in the mempool, and return its hash."""

    @abstractmethod
    def wait_for_tx(
        self, tx_hash: str, timeout_seconds: float = DEFAULT_TIMEOUT_SECONDS
    ) -> TxResult: ...

    def let_time_pass(self, *, for_timed_tick: bool) -> None:
        """What a waiting caller does between two looks at the chain."""
        sleep(_POLL_SECONDS)

    @cached_property
    def _identity(self) -> cronmod_pb.QueryChainInfoResponse:
        return self.chain_info()

    @cached_property
    def chain_id(self) -> str:
        return self._identity.chain_id

    @cached_property
    def prefix(self) -> str:
        return self._identity.prefix

    @cached_property
    def denom(self) -> str:
        return self._identity.denom

    @cached_property
    def gas_price(self) -> GasPrice:
        """The node's minimum, unless one is assigned."""
        return GasPrice.parse(self.query(node_pb.ConfigRequest()).minimum_gas_price)

    def chain_info(self) -> cronmod_pb.QueryChainInfoResponse:
        """With the last block's height and time."""
        info: cronmod_pb.QueryChainInfoResponse = self.query(cronmod_pb.QueryChainInfoRequest())
        return info

    def query(self, request: Message, height: int = 0) -> Any:
        """Ask whichever service takes this kind of request."""
        method = _method_taking(request.DESCRIPTOR)
        answer = self.call(method_path(method), request.SerializeToString(), height)
        return message_class(method.output_type.full_name).FromString(answer)

    def pages(self, request: Message, height: int = 0) -> Iterator[Any]:
        """Each answer to a list query, asked for as it is needed."""
        following: Any = type(request)()
        following.CopyFrom(request)
        while True:
            yield (page := self.query(following, height))
            if not page.pagination.next_key:
                return
            following.pagination.key, following.pagination.offset = page.pagination.next_key, 0

    def account(self, address: str) -> auth_pb.BaseAccount:
        try:
            request = auth_pb.QueryAccountInfoRequest(address=address)
            account: auth_pb.BaseAccount = self.query(request).info
        except RefusedError as error:
            if not error.is_a(NotFoundError):
                raise
            advice = f"account {address} does not exist on this chain; send it some coins first"
            raise RefusedError(error.codespace, error.code, advice) from None
        return account

    def simulate(self, *messages: Message, sender: "Key | str | None" = None) -> Simulation:
        """Run messages and keep nothing. The sender may be any address, without its key."""
        if isinstance(sender, str):
            address, public_key = sender, b""
        else:
            address, public_key = self.signer(sender).address, self.signer(sender).public_key
        return self.simulate_tx(unsigned_tx(messages), public_key, self.account(address).sequence)

    def simulate_tx(
        self, tx: tx_pb.Tx, public_key: bytes, sequence: int, adjustment: Decimal = GAS_ADJUSTMENT
    ) -> Simulation:
        raw = awaiting_signature(tx, public_key, sequence)
        answer = self.query(tx_pb.SimulateRequest(tx_bytes=raw.SerializeToString()))
        gas = answer.gas_info
        return Simulation(
            gas_used=gas.gas_used,
            events=read_events(answer.result.events),
            data=answer.result.data,
            gas_limit=min(ceil(gas.gas_used * adjustment), gas.gas_wanted),
        )

    def sign(
        self, *messages: Message, sender: "Key | None" = None, gas: int | None = None
    ) -> bytes:
        """Without `gas`, the limit comes from a simulation."""
        key = self.signer(sender)
        account = self.account(key.address)
        if gas is None:
            gas = self.simulate_tx(
                unsigned_tx(messages), key.public_key, account.sequence
            ).gas_limit
        return key.sign_tx(
            messages,
            chain_id=self.chain_id,
            account_number=account.account_number,
            sequence=account.sequence,
            gas_limit=gas,
            fee=self.gas_price.fees(gas),
        )

    def broadcast(self, tx: bytes) -> TxResult:
        return self.wait_for_tx(self.submit(tx))

    def transact(
        self, *messages: Message, sender: "Key | None" = None, gas: int | None = None
    ) -> TxResult:
        return self.broadcast(self.sign(*messages, sender=sender, gas=gas))

    def signer(self, sender: "Key | None" = None) -> "Key":
        if (key := sender or self.key) is None:
            raise UserError("there is no key to sign with; give the client a key, or pass sender=")
        return key
