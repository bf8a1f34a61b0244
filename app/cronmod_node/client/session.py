"""The verbs that a live node and an in-process chain share."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from google.protobuf.message import Message

from cronmod.proto import bank_pb, cronmod_pb, gov_pb, wasm_pb
from cronmod.sdk.addresses import GOV_ADDRESS, AddressCodec, module_address
from cronmod.sdk.json_reader import read_json, write_json
from cronmod.sdk.module import Stage
from cronmod_node.client import messages as build
from cronmod_node.client.base import BaseSession
from cronmod_node.client.jobs import Job
from cronmod_node.client.results import RefusedError, RehearsalError, Simulation, TxResult
from cronmod_node.client.schedules import Schedule
from cronmod_node.client.specs import JobOptions, job_spec
from cronmod_node.client.triggers import Trigger

if TYPE_CHECKING:
    from cronmod_node.client.keys import Key


class Session(BaseSession):
    """Verbs that send a transaction wait for its block, and raise RefusedError if it fails."""

    def balance(self, address: str, denom: str | None = None) -> int:
        request = bank_pb.QueryBalanceRequest(address=address, denom=denom or self.denom)
        return int(self.query(request).balance.amount)

    def send(self, recipient: str, coins: str, *, sender: "Key | None" = None) -> TxResult:
        return self.transact(build.send(self._address(sender), recipient, coins), sender=sender)

    def store(self, code: bytes | Path, *, sender: "Key | None" = None) -> int:
        binary = code.read_bytes() if isinstance(code, Path) else code
        result = self.transact(build.store_code(self._address(sender), binary), sender=sender)
        return result.response(wasm_pb.MsgStoreCodeResponse).code_id

    def deploy(
        self,
        code: bytes | Path | int,
        message: object = None,
        *,
        funds: str = "",
        admin: str = "",
        label: str = "contract",
        sender: "Key | None" = None,
    ) -> str:
        """Instantiate a stored code, or store a binary first. Return the contract's address."""
        instantiate = build.instantiate(
            self._address(sender),
            code if isinstance(code, int) else self.store(code, sender=sender),
            {} if message is None else message,
            label=label,
            admin=admin,
            funds=funds,
        )
        result = self.transact(instantiate, sender=sender)
        return result.response(wasm_pb.MsgInstantiateContractResponse).address

    def execute(
        self,
        contract: str,
        message: object,
        *,
        funds: str = "",
        sender: "Key | None" = None,
        gas: int | None = None,
    ) -> TxResult:
        execute = build.execute(self._address(sender), contract, message, funds)
        return self.transact(execute, sender=sender, gas=gas)

    def query_contract(self, contract: str, message: object, height: int = 0) -> Any:
        request = wasm_pb.QuerySmartContractStateRequest(
            address=contract, query_data=write_json(message)
        )
        return read_json(self.query(request, height).data)

    def add_schedule(
        self,
        name: str,
        period: int,
        calls: build.Calls,
        *,
        stage: Stage = Stage.END_BLOCK,
        sender: "Key | None" = None,
    ) -> TxResult:
        """Each call is a contract's address and a JSON message."""
        message = build.add_schedule(self._address(sender), name, period, calls, stage)
        return self.transact(message, sender=sender)

    def remove_schedule(self, name: str, *, sender: "Key | None" = None) -> TxResult:
        return self.transact(build.remove_schedule(self._address(sender), name), sender=sender)

    def simulate_schedule(self, calls: build.Calls) -> Simulation:
        """Make the calls as the cron account. The gas includes a transaction's overhead."""
        cron = AddressCodec(self.prefix).text[module_address("cron")]
        return self.simulate(*(build.execute(cron, *call) for call in calls), sender=cron)

    def schedule(self, name: str) -> Schedule:
        return Schedule(self, name)

    def schedules(self, name_prefix: str = "") -> Iterator[Schedule]:
        for page in self.pages(cronmod_pb.QueryScheduleStatusesRequest(name_prefix=name_prefix)):
            yield from (Schedule(self, status.name) for status in page.statuses)

    def schedule_status(self, name: str) -> cronmod_pb.ScheduleStatus:
        return self.schedule(name).status()

    def schedule_runs(self, name: str) -> list[cronmod_pb.Run]:
        """Oldest first."""
        return [run.wire for run in self.schedule(name).runs()]

    def create_job(
        self,
        name: str,
        trigger: Trigger,
        messages: Sequence[cronmod_pb.JobMessage],
        *,
        fund: str = "",
        coins: str = "",
        sender: "Key | None" = None,
        **options: Unpack[JobOptions],
    ) -> Job:
        """`fund` pays for runs, and `coins` go to the job's address for its messages to spend.

        Without `gas_limit`, a rehearsal finds one, and raises RehearsalError if it fails.
        """
        owner, spec = self._address(sender), job_spec(trigger, messages, **options)
        message = build.create_job(owner, name, spec, fund=fund, spend=coins)
        if not spec.gas_limit:
            quote = self.query(cronmod_pb.QueryQuoteRequest(job=message))
            if quote.run.HasField("failure"):
                raise RehearsalError(quote.run, "gas_limit")
            message.spec.gas_limit = quote.gas_limit
        created = self.transact(message, sender=sender).response(cronmod_pb.MsgCreateJobResponse)
        job = cronmod_pb.Job(id=created.id, owner=owner, name=name, address=created.address)
        return Job(self, job, sender)

    def quote(
        self,
        name: str,
        trigger: Trigger,
        messages: Sequence[cronmod_pb.JobMessage],
        *,
        fund: str = "",
        coins: str = "",
        owner: str = "",
        **options: Unpack[JobOptions],
    ) -> cronmod_pb.QueryQuoteResponse:
        """Rehearse what `create_job` would create: its gas, its cost, or the error it would hit."""
        spec = job_spec(trigger, messages, **options)
        job = build.create_job(owner or self._address(None), name, spec, fund=fund, spend=coins)
        quote: cronmod_pb.QueryQuoteResponse = self.query(cronmod_pb.QueryQuoteRequest(job=job))
        return quote

    def job(self, id_or_name: int | str, *, owner: str = "") -> Job:
        """A name is looked for among the owner's jobs, by default those of the session's key."""
        if isinstance(id_or_name, int):
            request = cronmod_pb.QueryJobStatusRequest(id=id_or_name)
        else:
            owner = owner or self._address(None)
            request = cronmod_pb.QueryJobStatusRequest(owner=owner, name=id_or_name)
        return Job(self, self.query(request).status.job)

    def jobs(self, *, owner: str = "", name_prefix: str = "") -> Iterator[Job]:
        request = cronmod_pb.QueryJobStatusesRequest(owner=owner, name_prefix=name_prefix)
        for page in self.pages(request):
            yield from (Job(self, status.job) for status in page.statuses)

    def job_address(self, name: str, *, owner: str = "") -> str:
        """Known before the job exists, so a contract can be told whom to trust."""
        request = cronmod_pb.QueryJobAddressRequest(owner=owner or self._address(None), name=name)
        return str(self.query(request).address)

    @property
    def gov_address(self) -> str:
        """The authority to name in a proposal's messages."""
        return AddressCodec(self.prefix).text[GOV_ADDRESS]

    def propose(
        self, *messages: Message, title: str = "Proposal", sender: "Key | None" = None
    ) -> int:
        result = self.transact(
            build.proposal(self._address(sender), messages, title), sender=sender
        )
        return result.response(gov_pb.MsgSubmitProposalResponse).proposal_id

    def vote(self, proposal_id: int, *, yes: bool = True, sender: "Key | None" = None) -> TxResult:
        option = gov_pb.VOTE_OPTION_YES if yes else gov_pb.VOTE_OPTION_NO
        message = gov_pb.MsgVote(
            proposal_id=proposal_id, voter=self._address(sender), option=option
        )
        return self.transact(message, sender=sender)

    def proposal(self, proposal_id: int) -> gov_pb.Proposal:
        request = gov_pb.QueryProposalRequest(proposal_id=proposal_id)
        proposal: gov_pb.Proposal = self.query(request).proposal
        return proposal

    def govern(self, *messages: Message) -> gov_pb.Proposal:
        """Propose and vote yes, which decides it where the sender is the whole council."""
        self.vote(proposal_id := self.propose(*messages))
        proposal = self.proposal(proposal_id)
        if proposal.failed_reason:
            raise RefusedError("gov", proposal.status, proposal.failed_reason)
        return proposal

    def _address(self, sender: "Key | None") -> str:
        return self.signer(sender).address
