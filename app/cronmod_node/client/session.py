"""The verbs that a live node and an in-process chain share."""

import gzip
from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import Any

from google.protobuf.descriptor import Descriptor, MethodDescriptor
from google.protobuf.message import Message

from cronmod.proto import (
    auth_pb,
    bank_pb,
    cron_pb,
    cronmod_pb,
    gov_pb,
    message_class,
    tx_pb,
    wasm_pb,
)
from cronmod.sdk.coins import parse_coins, to_wire
from cronmod.sdk.json_reader import read_json, write_json
from cronmod.sdk.module import Stage
from cronmod.sdk.router import method_path
from cronmod.sdk.wire import pack
from cronmod_node.client.keys import Key
from cronmod_node.client.results import RefusedError, TxResult
from cronmod_node.gas_price import GasPrice

GAS_MARGIN_PERCENT = 130


@cache
def _method_taking(request: Descriptor) -> MethodDescriptor:
    for service in request.file.services_by_name.values():
        for method in service.methods:
            if method.input_type is request:
                return method
    raise TypeError(f"{request.full_name} is not a query")


class Session(ABC):
    """Verbs that send a transaction wait for its block, and raise RefusedError if it fails."""

    chain_id: str
    denom: str
    gas_price: GasPrice
    # Signs wherever no `sender` is given.
    key: Key

    @abstractmethod
    def call(self, path: str, request: bytes, height: int = 0) -> bytes:
        """One query, by gRPC path."""

    @abstractmethod
    def broadcast(self, tx: bytes) -> TxResult: ...

    def query(self, request: Message, height: int = 0) -> Any:
        """Ask whichever service takes this kind of request."""
        method = _method_taking(request.DESCRIPTOR)
        answer = self.call(method_path(method), request.SerializeToString(), height)
        return message_class(method.output_type.full_name).FromString(answer)

    def sign(self, *messages: Message, sender: Key | None = None, gas: int | None = None) -> bytes:
        """Without `gas`, the limit comes from a simulation."""
        key = sender or self.key
        account = self.query(auth_pb.QueryAccountInfoRequest(address=key.address)).info

        def signed(gas_limit: int) -> bytes:
            fee = self.gas_price.fee(gas_limit)
            return key.sign_tx(
                messages,
                chain_id=self.chain_id,
                account_number=account.account_number,
                sequence=account.sequence,
                gas_limit=gas_limit,
                fee=(fee,) if fee.amount else (),
            )

        if gas is None:
            estimate = self.query(tx_pb.SimulateRequest(tx_bytes=signed(0))).gas_info
            gas = min(estimate.gas_used * GAS_MARGIN_PERCENT // 100, estimate.gas_wanted)
        return signed(gas)

    def transact(
        self, *messages: Message, sender: Key | None = None, gas: int | None = None
    ) -> TxResult:
        return self.broadcast(self.sign(*messages, sender=sender, gas=gas))

    def balance(self, address: str, denom: str | None = None) -> int:
        request = bank_pb.QueryBalanceRequest(address=address, denom=denom or self.denom)
        return int(self.query(request).balance.amount)

    def send(self, recipient: str, coins: str, *, sender: Key | None = None) -> TxResult:
        message = bank_pb.MsgSend(
            from_address=self._address(sender),
            to_address=recipient,
            amount=to_wire(parse_coins(coins)),
        )
        return self.transact(message, sender=sender)

    def store(self, code: bytes, *, sender: Key | None = None) -> int:
        packed = gzip.compress(code, 1, mtime=0)
        message = wasm_pb.MsgStoreCode(sender=self._address(sender), wasm_byte_code=packed)
        return self.transact(message, sender=sender).response(wasm_pb.MsgStoreCodeResponse).code_id

    def deploy(
        self,
        code: bytes | int,
        message: object = None,
        *,
        funds: str = "",
        admin: str = "",
        label: str = "contract",
        sender: Key | None = None,
    ) -> str:
        """Instantiate a stored code, or store a binary first. Return the contract's address."""
        instantiate = wasm_pb.MsgInstantiateContract(
            sender=self._address(sender),
            admin=admin,
            code_id=code if isinstance(code, int) else self.store(code, sender=sender),
            label=label,
            msg=write_json({} if message is None else message),
            funds=to_wire(parse_coins(funds)),
        )
        result = self.transact(instantiate, sender=sender)
        return result.response(wasm_pb.MsgInstantiateContractResponse).address

    def execute(
        self,
        contract: str,
        message: object,
        *,
        funds: str = "",
        sender: Key | None = None,
        gas: int | None = None,
    ) -> TxResult:
        execute = wasm_pb.MsgExecuteContract(
            sender=self._address(sender),
            contract=contract,
            msg=write_json(message),
            funds=to_wire(parse_coins(funds)),
        )
        return self.transact(execute, sender=sender, gas=gas)

    def query_contract(self, contract: str, message: object) -> Any:
        request = wasm_pb.QuerySmartContractStateRequest(
            address=contract, query_data=write_json(message)
        )
        return read_json(self.query(request).data)

    def add_schedule(
        self,
        name: str,
        period: int,
        calls: Sequence[tuple[str, object]],
        *,
        stage: Stage = Stage.END_BLOCK,
        sender: Key | None = None,
    ) -> TxResult:
        """Each call is a contract's address and a JSON message."""
        message = cron_pb.MsgAddSchedule(
            authority=self._address(sender),
            name=name,
            period=period,
            msgs=schedule_calls(calls),
            execution_stage=stage,
        )
        return self.transact(message, sender=sender)

    def remove_schedule(self, name: str, *, sender: Key | None = None) -> TxResult:
        message = cron_pb.MsgRemoveSchedule(authority=self._address(sender), name=name)
        return self.transact(message, sender=sender)

    def schedule_status(self, name: str) -> cronmod_pb.ScheduleStatus:
        status: cronmod_pb.ScheduleStatus
        status = self.query(cronmod_pb.QueryScheduleStatusRequest(name=name)).status
        return status

    def schedule_runs(self, name: str) -> list[cronmod_pb.Run]:
        """Oldest first."""
        return list(reversed(self.query(cronmod_pb.QueryScheduleRunsRequest(name=name)).runs))

    @property
    def gov_address(self) -> str:
        """The authority to name in a proposal's messages."""
        packed = self.query(auth_pb.QueryModuleAccountByNameRequest(name="gov")).account
        return auth_pb.ModuleAccount.FromString(packed.value).base_account.address

    def propose(
        self, *messages: Message, title: str = "Proposal", sender: Key | None = None
    ) -> int:
        proposal = gov_pb.MsgSubmitProposal(
            messages=map(pack, messages), proposer=self._address(sender), title=title, summary=title
        )
        result = self.transact(proposal, sender=sender)
        return result.response(gov_pb.MsgSubmitProposalResponse).proposal_id

    def vote(self, proposal_id: int, *, yes: bool = True, sender: Key | None = None) -> TxResult:
        option = gov_pb.VOTE_OPTION_YES if yes else gov_pb.VOTE_OPTION_NO
        message = gov_pb.MsgVote(
            proposal_id=proposal_id, voter=self._address(sender), option=option
        )
        return self.transact(message, sender=sender)

    def proposal(self, proposal_id: int) -> gov_pb.Proposal:
        proposal: gov_pb.Proposal
        proposal = self.query(gov_pb.QueryProposalRequest(proposal_id=proposal_id)).proposal
        return proposal

    def govern(self, *messages: Message) -> gov_pb.Proposal:
        """Propose and vote yes, which decides it where the sender is the whole council."""
        self.vote(proposal_id := self.propose(*messages))
        proposal = self.proposal(proposal_id)
        if proposal.failed_reason:
            raise RefusedError("gov", proposal.status, proposal.failed_reason)
        return proposal

    def _address(self, sender: Key | None) -> str:
        return (sender or self.key).address


def schedule_calls(calls: Sequence[tuple[str, object]]) -> list[cron_pb.MsgExecuteContract]:
    return [
        cron_pb.MsgExecuteContract(contract=contract, msg=write_json(message).decode())
        for contract, message in calls
    ]
