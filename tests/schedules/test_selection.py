"""The indexed selection against a model that scans every schedule in name order."""

from dataclasses import dataclass, replace
from random import Random

import pytest

from cronmod.engine import due_index
from cronmod.proto import cron_pb, gov_pb, page_pb
from cronmod.schedules.state import DUE
from cronmod.sdk.wire import pack
from tests.modules.wasm.scripts import packed, run, send
from tests.schedules.steps import BEGIN, END, add, remove, set_extra_params, update
from tests.support.chains import ALICE, block_events

NAMES = [f"{stem}{number}" for stem in ("", "a", "Z", "é") for number in range(14)]
PERIODS = [1, 1, 2, 3, 5, 8, 13, 2**64 - 1]


@dataclass(frozen=True)
class Entry:
    period: int
    stage: int
    # What its run does: changes, each a verb, a name and an Entry, and then perhaps a failure.
    changes: tuple = ()
    fails: bool = False
    last: int = 0


class Model:
    def __init__(self):
        self.entries, self.limit = {}, 5

    def apply(self, changes, height):
        """All or none. Say whether they were allowed."""
        entries = dict(self.entries)
        for verb, name, entry in changes:
            if verb is remove:
                entries.pop(name, None)
            elif (name in entries) != (verb is update):
                return False
            else:
                entries[name] = replace(
                    entry, last=entries[name].last if verb is update else height
                )
        self.entries = entries
        return True

    def is_due(self, name, stage, height):
        entry = self.entries.get(name)
        return entry and entry.stage == stage and height >= entry.last + entry.period

    def run_stage(self, stage, height):
        due = [n for n in sorted(self.entries, key=str.encode) if self.is_due(n, stage, height)]
        for name in due[: self.limit]:
            if self.is_due(name, stage, height):
                entry = self.entries[name]
                succeeded = not entry.fails and self.apply(entry.changes, height)
                if name in self.entries:
                    self.entries[name] = replace(self.entries[name], last=height)
                yield name, stage.mode, succeeded


def random_change(rng, names, verbs, *, nested):
    count = 0 if nested else rng.choice([0, 0, 1, 2])
    # Near neighbours tend to be due in the same block.
    name = rng.choice(names)
    near = sorted(NAMES)[sorted(NAMES).index(name) :][:4]
    inner = [
        random_change(rng, near, [remove, remove, add, update], nested=True) for _ in range(count)
    ]
    entry = Entry(rng.choice(PERIODS), rng.choice([BEGIN, END]), tuple(inner), rng.random() < 0.2)
    return rng.choice(verbs), name, entry


def message(change, by, probe):
    verb, name, entry = change
    if verb is remove:
        return remove(name, by=by)
    calls = [(probe, run(*[send(packed(message(one, probe, probe))) for one in entry.changes]))]
    calls += [(probe, run({"fail": "on purpose"}))] * entry.fails
    return verb(name, entry.period, *calls, stage=entry.stage, by=by)


def passing_proposal(gov, proposal_id, limit):
    change = cron_pb.MsgUpdateParams(authority=gov, params=cron_pb.Params(limit=limit))
    return [
        gov_pb.MsgSubmitProposal(messages=[pack(change)], proposer=ALICE, title="Limit"),
        gov_pb.MsgVote(proposal_id=proposal_id, voter=ALICE, option=gov_pb.VOTE_OPTION_YES),
    ]


def expect_same_index_when_rebuilt(chain):
    with chain.app.read() as ctx:

        def contents():
            return [DUE[stage].first_due(ctx.store, due_index.NEVER, 999) for stage in DUE]

        kept = contents()
        for key, _ in list(ctx.store.iterate(b"~cron/", b"~cron0", False)):
            ctx.store.set(key, None)
        assert contents() == [[], []]
        chain.app.machine.schedules.rebuild_indexes(ctx)
        assert contents() == kept


@pytest.mark.parametrize("seed", range(6))
def test_the_index_selects_what_a_scan_would(chain, probe, seed, monkeypatch):
    # Small pages make a tree of several levels from a few schedules.
    monkeypatch.setattr(due_index, "_MAX_PAGE_ENTRIES", 4)
    monkeypatch.setattr(due_index, "_SPLIT_PAGE_ENTRIES", 3)
    set_extra_params(chain, probe)
    rng, model, gov, total_runs = Random(seed), Model(), chain.gov_address, 0
    proposal_id = 1
    for _ in range(100):
        height, changes, messages, new_limit = chain.height + 1, [], [], None
        if rng.random() < 0.1:
            new_limit, proposal_id = rng.choice([1, 2, 3, 8, 2**64 - 1]), proposal_id + 1
            messages = passing_proposal(gov, proposal_id, new_limit)
        else:
            absent = [name for name in NAMES if name not in model.entries] or NAMES
            for _ in range(rng.randrange(4)):
                is_new = rng.random() < 0.7
                names = absent if is_new else list(model.entries) or NAMES
                verbs = [add] if is_new else [remove, update]
                changes.append(random_change(rng, names, verbs, nested=False))
            messages = [message(change, ALICE, probe) for change in changes]
        block = chain.make_block([chain.sign(*messages, gas=5_000_000)] if messages else [])

        expected = list(model.run_stage(BEGIN, height))
        allowed = model.apply(changes, height)
        model.limit = new_limit or model.limit
        expected += model.run_stage(END, height)
        events = block_events(block, "schedule_executed", "schedule_failed")
        assert [(e["name"], e["mode"], "code" not in e) for e in events] == expected
        assert [not result.code for result in block.response.tx_results] == [allowed] * bool(
            messages
        )
        total_runs += len(expected)
        if rng.random() < 0.05:
            chain.restart()

    request = cron_pb.QuerySchedulesRequest(pagination=page_pb.PageRequest(count_total=True))
    listing = chain.query(request)
    assert {s.name: (s.period, s.last_execute_height) for s in listing.schedules} == {
        name: (entry.period, entry.last) for name, entry in model.entries.items()
    }
    assert listing.pagination.total == len(model.entries)
    assert total_runs > 100
    expect_same_index_when_rebuilt(chain)
