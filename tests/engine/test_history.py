from cronmod.engine.history import RUNS_KEPT, RunHistory
from cronmod.engine.runs import FAILED, Failure, Run
from cronmod.sdk.store import EmptyReader, Store

# The percent sign is module number 37.
HISTORY = RunHistory(b"!test/%")


def run(number):
    return Run(number, height=number, time_ns=0)


def record(store, entry, numbers):
    for number in numbers:
        HISTORY.record(store, entry, run(number), f"reason {number}")


def numbers(store, entry, last):
    return [kept.number for kept, _ in HISTORY.recent(store, entry, run(last))]


def test_each_entry_keeps_its_own_last_runs_in_bounded_room():
    store = Store(EmptyReader())
    record(store, b"a", range(1, 101))
    record(store, b"a\1", range(1, 3))
    assert numbers(store, b"a", 100) == list(range(100, 100 - RUNS_KEPT, -1))
    assert len(store.changes()) == RUNS_KEPT + 2
    HISTORY.forget(store, b"a", run(100))
    assert sum(map(bool, store.changes().values())) == 2
    assert HISTORY.recent(store, b"a\1", run(2)) == [(run(2), "reason 2"), (run(1), "reason 1")]


def test_runs_that_were_rolled_back_do_not_show():
    store = Store(EmptyReader())
    record(store, b"a", range(1, RUNS_KEPT + 2))
    assert numbers(store, b"a", RUNS_KEPT) == list(range(RUNS_KEPT, 1, -1))


def test_the_last_run_shows_even_on_a_node_that_did_not_see_it():
    assert HISTORY.recent(Store(EmptyReader()), b"a", run(7)) == [(run(7), "")]


def test_every_part_of_a_run_survives_the_wire():
    failed = Run(
        1, 2, 3, 4, FAILED, 5, Failure(6, "wasm", 7), due_time_ns=0, fee="8", ticks_missed=9
    )
    assert [Run.from_wire(one.to_wire("why")) for one in (failed, run(1))] == [failed, run(1)]
