"""Random messages of every type. They look at the chain first, so that most are valid."""

from base64 import b64encode

from cronmod.proto import bank_pb, cronmod_pb, gov_pb, page_pb, wasm_pb
from cronmod.sdk.errors import NotFoundError
from cronmod.sdk.module import Stage
from cronmod.sdk.wire import type_url
from cronmod_node.client import messages as build
from cronmod_node.client import specs
from cronmod_node.client.results import RefusedError
from tests.simulation import cast as given
from tests.simulation.cast import ALICE, INCREMENT, RELAY_CODE_ID, USERS, response
from tests.simulation.governance import random_change
from tests.simulation.job_specs import random_spec, random_step

# Few names, so that the state stays small, and entries are often replaced.
NAMES = ("a", "ab", "B", "é", "時")
_NEWEST = page_pb.PageRequest(limit=3, reverse=True)
_CONTRACT_QUERIES = (
    "/cronmod.v1.JobQuery/RunContext",
    "/cronmod.v1.JobQuery/JobParams",
    "/cronmod.v1.ChainQuery/ChainInfo",
    "/neutron.cron.Query/Schedules",
    "/cronmod.v1.JobQuery/JobRuns",  # Refused: history differs from node to node.
)


class Moves:
    """Each move takes a sender, and gives a message, or None if that sender has none to make."""

    def __init__(self, rng, chain, cast):
        self._rng, self._chain, self._cast = rng, chain, cast
        self._is_nested = False
        self._weights = {
            self._transfer: 3,
            self._execute: 5,
            self._deploy: 1,
            self._administer: 1,
            self._schedule: 4,
            self._job: 12,
            self._propose: 3,
            self._vote: 12,
        }

    def draw(self, sender):
        """The messages of one transaction."""
        if self._rng.random() < 0.01:
            return self._crowd(sender)
        return [self._draw_one(sender) for _ in range(self._rng.choice((1, 1, 1, 1, 2)))]

    def _draw_one(self, sender):
        while True:
            [move] = self._rng.choices(list(self._weights), self._weights.values())
            if (message := move(sender)) is not None:
                return message

    def _crowd(self, sender):
        """More gas than a stage has, all due in the same block."""
        spec = cronmod_pb.JobSpec(
            trigger=cronmod_pb.Trigger(at_height=self._chain.chain_info().height + 4),
            msgs=[specs.call(self._cast.counter, {"spin": {}})],
            gas_limit=150_000,
            priority=self._rng.choice(list(specs.Priority)),
        )
        return [build.create_job(sender, f"crowd {n}", spec, fund="20000untrn") for n in range(8)]

    def _transfer(self, sender):
        rng = self._rng
        amount = f"{rng.choice((1, 20, 500, 10**20))}{rng.choice(('untrn', 'ugold'))}"
        recipient = rng.choice((*USERS, self._cast.relay, self._cast.gov))
        if rng.random() < 0.7:
            return build.send(sender, recipient, amount)
        return bank_pb.MsgMultiSend(
            inputs=[bank_pb.Input(address=sender, coins=build.coins(amount))],
            outputs=[bank_pb.Output(address=recipient, coins=build.coins(amount))],
        )

    def _execute(self, sender):
        return build.execute(sender, *self._call(), funds=self._rng.choice(("", "", "7untrn")))

    def _call(self):
        rng, counter, relay = self._rng, self._cast.counter, self._cast.relay
        kinds = {"count": 20, "fail": 3, "spin": 0.3, "error": 1, "ask": 6, "relay": 12}
        match rng.choices(list(kinds), kinds.values())[0]:
            case "fail" | "spin" as kind:
                return counter, {kind: {}}
            case "error":
                return relay, {"error": "told to fail"}
            case "ask":
                return relay, self._question()
            case "relay" if not self._is_nested:
                self._is_nested = True
                submessages = [self._submessage() for _ in range(rng.randint(1, 2))]
                self._is_nested = False
                return relay, response(*submessages)
        return counter, INCREMENT

    def _question(self):
        smart = {"contract_addr": self._cast.counter, "msg": _base64(b'{"count":{}}')}
        return self._rng.choice(
            [
                {"bank": {"all_balances": {"address": self._cast.gov}}},
                {"wasm": {"smart": smart}},
                {"wasm": {"contract_info": {"contract_addr": self._cast.relay}}},
                *({"stargate": {"path": path, "data": ""}} for path in _CONTRACT_QUERIES[:2]),
                *({"grpc": {"path": path, "data": ""}} for path in _CONTRACT_QUERIES),
            ]
        )

    def _submessage(self):
        """The relay owns jobs and manages schedules, and so changes them in the middle of runs."""
        rng = self._rng
        move = rng.choice((self._transfer, self._execute, self._schedule, self._job))
        message = move(self._cast.relay)
        packed = {
            "type_url": type_url(type(message)),
            "value": _base64(message.SerializeToString()),
        }
        return {
            "id": rng.randrange(9),
            "msg": {"any": packed},
            "gas_limit": rng.choice((None, None, 30_000)),
            "reply_on": rng.choice(("always", "always", "success", "error", "never")),
        }

    def _deploy(self, sender):
        rng = self._rng
        code_id = rng.choice((given.COUNTER_CODE_ID, RELAY_CODE_ID, RELAY_CODE_ID))
        common = {"sender": sender, "admin": sender, "label": "x", "code_id": code_id, "msg": b"{}"}
        anyone = wasm_pb.AccessConfig(permission=wasm_pb.ACCESS_TYPE_EVERYBODY)
        return rng.choice(
            [
                wasm_pb.MsgStoreCode(sender=sender, wasm_byte_code=given.RELAY_CODE),
                wasm_pb.MsgInstantiateContract(funds=build.coins("1untrn"), **common),
                wasm_pb.MsgInstantiateContract2(salt=rng.randbytes(1), **common),
                wasm_pb.MsgUpdateInstantiateConfig(
                    sender=sender, code_id=code_id, new_instantiate_permission=anyone
                ),
            ]
        )

    def _administer(self, sender):
        rng = self._rng
        request = wasm_pb.QueryContractsByCodeRequest(code_id=RELAY_CODE_ID, pagination=_NEWEST)
        contract = rng.choice(self._chain.query(request).contracts)
        info = self._chain.query(wasm_pb.QueryContractInfoRequest(address=contract)).contract_info
        if info.admin != sender:
            return None
        return rng.choice(
            [
                build.migrate(sender, contract, RELAY_CODE_ID, {}),
                wasm_pb.MsgUpdateAdmin(
                    sender=sender, contract=contract, new_admin=rng.choice(USERS)
                ),
                wasm_pb.MsgClearAdmin(sender=sender, contract=contract),
            ]
        )

    def _schedule(self, sender):
        rng, name = self._rng, self._rng.choice(NAMES)
        if sender in USERS and sender != ALICE and rng.random() < 0.9:
            return None
        request = cronmod_pb.QueryScheduleStatusRequest(name=name)
        is_there = self._find(request) is not None
        if is_there and rng.random() < 0.5:
            return build.remove_schedule(sender, name)
        calls = [self._call() for _ in range(rng.choice((1, 1, 2)))]
        add = build.add_schedule(
            sender, name, rng.choice((1, 2, 2, 5, 9)), calls, rng.choice(list(Stage))
        )
        if is_there:
            fields = {field.name: value for field, value in add.ListFields()}
            return cronmod_pb.MsgUpdateSchedule(**fields)
        return add

    def _job(self, sender):
        rng, name = self._rng, self._rng.choice(NAMES)
        owner = sender if rng.random() < 0.8 else rng.choice(USERS)
        if found := self._find(cronmod_pb.QueryJobRequest(owner=owner, name=name)):
            return self._control(sender, found.job)
        funds = f"{rng.choice((100, 3_000, 20_000, 200_000))}untrn"
        spend = "20ugold" if sender in USERS else ""
        return build.create_job(sender, name, self._spec(), fund=funds, spend=spend)

    def _control(self, sender, job):
        rng, ref = self._rng, cronmod_pb.JobRef(id=job.id)
        about = {"sender": sender, "job": ref}
        if sender == job.owner:
            kinds = ("fund", "withdraw", "edit", "update", "switch", "run", "exec", "end", "end")
        else:
            kinds = ("fund", "fund", "fund", "withdraw", "edit", "end")
        match rng.choice(kinds):
            case "fund":
                return build.fund_job(sender, ref, f"{rng.randint(1, 30_000)}untrn")
            case "withdraw":
                return build.withdraw_from_job(sender, ref, rng.choice((None, "50untrn")))
            case "edit":
                step = random_step(rng, self._cast, self._call)
                edit = rng.choice([specs.insert(0, step), specs.replace(0, step), specs.remove(0)])
                return cronmod_pb.MsgEditJob(version=job.version, edits=[edit], **about)
            case "update":
                return cronmod_pb.MsgUpdateJob(spec=self._spec(), **about)
            case "switch" if job.state == cronmod_pb.JOB_STATE_ACTIVE:
                return cronmod_pb.MsgPauseJob(**about)
            case "switch":
                return cronmod_pb.MsgResumeJob(**about)
            case "run":
                return cronmod_pb.MsgRunJob(**about)
            case "exec":
                return build.exec_as_job(
                    sender, job.name, [build.execute(job.address, *self._call())]
                )
            case "end":
                return cronmod_pb.MsgCancelJob(**about)

    def _spec(self):
        return random_spec(self._rng, self._chain, self._cast, self._call)

    def _propose(self, sender):
        rng, gov = self._rng, self._cast.gov
        messages = [random_change(rng, self._chain, gov) for _ in range(rng.randint(1, 3))]
        if rng.random() < 0.4:
            messages.append(rng.choice((self._transfer, self._schedule, self._job))(gov))
        proposal = build.proposal(sender, messages, "Change")
        proposal.expedited = rng.random() < 0.2
        return proposal

    def _vote(self, sender):
        rng = self._rng
        newest = self._chain.query(gov_pb.QueryProposalsRequest(pagination=_NEWEST)).proposals
        voting = [one for one in newest if one.status == gov_pb.PROPOSAL_STATUS_VOTING_PERIOD]
        if not voting:
            return None
        proposal = rng.choice(voting)
        if proposal.proposer == sender and rng.random() < 0.15:
            return gov_pb.MsgCancelProposal(proposal_id=proposal.id, proposer=sender)
        [option] = rng.choices(("YES", "NO", "ABSTAIN", "NO_WITH_VETO"), (15, 1, 1, 1))
        about = {"proposal_id": proposal.id, "voter": sender}
        if rng.random() < 0.8:
            return gov_pb.MsgVote(option=f"VOTE_OPTION_{option}", **about)
        split = [
            gov_pb.WeightedVoteOption(option="VOTE_OPTION_YES", weight="0.7"),
            gov_pb.WeightedVoteOption(option="VOTE_OPTION_NO", weight="0.3"),
        ]
        return gov_pb.MsgVoteWeighted(options=split, **about)

    def _find(self, request):
        try:
            return self._chain.query(request)
        except RefusedError as error:
            if error.is_a(NotFoundError):
                return None
            raise


def _base64(data):
    return b64encode(data).decode()
