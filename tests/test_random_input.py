"""No input may raise anything but a ChainError: in a block, anything else halts the chain."""

from contextlib import suppress
from random import Random

import pytest

from cronmod.proto import gov_pb, page_pb
from cronmod.proto.options import signer_field
from cronmod.sdk.cosmos_json import dump_document, to_json
from cronmod.sdk.errors import ChainError
from cronmod.sdk.times import SECOND
from cronmod.sdk.wire import type_url
from cronmod_node.app import InternalError
from cronmod_node.client import messages as build
from cronmod_node.client.results import RefusedError
from tests.support import sample_messages
from tests.support.chains import ALICE, BOB, reimported
from tests.support.contracts import wasm
from tests.support.random_messages import garble, mutate, random_message
from tests.tx.drafts import AMINO, DIRECT, Draft, check, deliver

GAS = 1_900_000  # Below the least that governance can give a block.


class World:
    """A chain with one of everything, and the valid messages that act on it."""

    def __init__(self, chain, seed):
        self.chain, self.rng = chain, Random(seed)
        counter = chain.deploy(wasm("counter"), admin=ALICE)
        job_address = chain.job_address("a")
        self.own = sample_messages.for_alice(
            counter, b"\0asm\1\0\0\0", chain.propose(), job_address
        )
        self.governed = sample_messages.for_governance(chain)
        self.texts = ["a", "b", "untrn", ALICE, ALICE.upper(), BOB, counter, job_address]
        self.texts.append(chain.gov_address)
        for name in ("MsgAddSchedule", "MsgCreateJob"):
            chain.transact(next(one for one in self.own if name == one.DESCRIPTOR.name))

    def spoilt(self, sample):
        rng, field = self.rng, signer_field(sample.DESCRIPTOR)
        if rng.random() < 0.1:
            message = random_message(sample.DESCRIPTOR, rng)
        else:
            message = type(sample).FromString(sample.SerializeToString())
            if "name" in sample.DESCRIPTOR.fields_by_name and rng.random() < 0.5:
                message.name = f"new{rng.random()}"
            for _ in range(rng.choice([0, 1, 1, 1, 2, 3])):
                mutate(message, rng, self.texts)
        if isinstance(signer := getattr(sample, field), str):
            setattr(message, field, signer)
        return message

    def send(self, tx):
        """By every way in. Return whether it succeeded in a block."""
        with answered():
            self.chain.app.simulate(tx)
        assert check(self.chain, tx).codespace != InternalError.codespace
        self.chain.block_time_ns = self.rng.choice([1, SECOND, SECOND, 100 * SECOND])
        return deliver(self.chain, tx)[0].code == 0

    def ask_everything(self):
        for path, route in self.chain.app.machine.router.queries.items():
            request = random_message(route.request.DESCRIPTOR, self.rng, fill=0.1)
            for field in request.DESCRIPTOR.fields:
                if field.type == field.TYPE_STRING and self.rng.random() < 0.7:
                    setattr(request, field.name, self.rng.choice(self.texts))
                elif field.type == field.TYPE_UINT64:
                    setattr(request, field.name, 1)
                elif field.name == "pagination":
                    request.pagination.CopyFrom(
                        random_message(page_pb.PageRequest.DESCRIPTOR, self.rng, fill=0.2)
                    )
            for _ in range(self.rng.randrange(3)):
                mutate(request, self.rng, self.texts)
            data = request.SerializeToString()
            for sent in (data, garble(data, self.rng)):
                with answered():
                    self.chain.app.route_query(path, sent)

    def expect_a_sound_state(self):
        """Whatever got into state must show as JSON, and survive an export."""
        chain = self.chain
        for page in chain.pages(gov_pb.QueryProposalsRequest()):
            dump_document(to_json(page))
        with reimported(chain) as copy:
            assert copy.export_state() == chain.export_state()


class answered(suppress):  # noqa: N801
    """An error is an answer too, unless it is the node's own fault."""

    def __init__(self):
        super().__init__(ChainError)

    def __exit__(self, kind, error, traceback):
        return not isinstance(error, InternalError) and super().__exit__(kind, error, traceback)


def test_there_is_a_sample_of_every_message_type(chain):
    world = World(chain, 0)
    assert set(map(type_url, world.own + world.governed)) == set(chain.app.machine.router.messages)


@pytest.mark.parametrize("seed", range(4))
def test_spoilt_messages_and_random_queries(chain, seed):
    world, successes = World(chain, seed), 0
    for round_number in range(400):
        message = world.spoilt(world.rng.choice(world.own))
        successes += world.send(Draft(chain, message, gas=GAS).signed())
        if round_number % 20 == 0:
            world.ask_everything()
    world.expect_a_sound_state()
    assert 40 < successes < 360


@pytest.mark.parametrize("seed", range(4))
def test_spoilt_messages_in_passed_proposals(chain, seed):
    world, statuses = World(chain, seed), []
    for _ in range(150):
        message = world.spoilt(world.rng.choice(world.governed * 4 + world.own))
        if isinstance(getattr(message, field := signer_field(message.DESCRIPTOR)), str):
            setattr(message, field, chain.gov_address)
        # Only the council's own replacement may put an end to alice's proposals.
        keep_council = next(one for one in world.governed if "Council" in type_url(one))
        proposal = build.proposal(ALICE, [message, keep_council], "a")
        with suppress(RefusedError):
            submitted = chain.transact(proposal, gas=GAS)
            proposal_id = submitted.response(gov_pb.MsgSubmitProposalResponse).proposal_id
            chain.vote(proposal_id)
            statuses.append(chain.proposal(proposal_id).status)
    world.ask_everything()
    world.expect_a_sound_state()
    assert chain.govern().status == gov_pb.PROPOSAL_STATUS_PASSED
    assert statuses.count(gov_pb.PROPOSAL_STATUS_PASSED) > 20
    assert statuses.count(gov_pb.PROPOSAL_STATUS_FAILED) > 20


@pytest.mark.parametrize("seed", range(2))
def test_spoilt_envelopes_and_bytes(chain, seed):
    world, rng, successes = World(chain, seed), Random(seed), 0
    for _ in range(500):
        draft = Draft(chain, world.spoilt(rng.choice(world.own)), gas=GAS)
        part = rng.choice([draft.body, draft.auth_info, None])
        if part is not None:
            mutate(part, rng, world.texts)
        elif rng.random() < 0.5:
            draft.body.messages[0].value = garble(draft.body.messages[0].value, rng)
        for signer in draft.auth_info.signer_infos:
            signer.mode_info.single.mode = DIRECT
        raw = draft.raw()
        if draft.auth_info.signer_infos and (mode := rng.choice([0, 0, 0, 0, AMINO, AMINO, -1])):
            # The signature no longer fits, but amino must first render the message as JSON.
            draft.auth_info.signer_infos[0].mode_info.single.mode = mode
            raw.auth_info_bytes = draft.auth_info.SerializeToString()
        tx = raw.SerializeToString()
        successes += world.send(garble(tx, rng) if rng.random() < 0.2 else tx)
    assert 10 < successes < 250


def test_messages_nested_as_deep_as_a_transaction_allows(chain):
    world = World(chain, 0)
    job_address = chain.job_address("a")
    for wrap, signer in (
        (lambda by, inner: build.proposal(by, [inner], "a"), chain.gov_address),
        (lambda by, inner: build.exec_as_job(by, "a", [inner]), job_address),
    ):
        message = build.send(signer, BOB, "1untrn")
        for _ in range(1_000):
            message = wrap(signer, message)
        draft = Draft(chain, wrap(ALICE, message), gas=20_000_000)
        world.send(draft.signed())
    chain.vote(2)
    world.expect_a_sound_state()
