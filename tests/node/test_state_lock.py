from threading import Thread

from cronmod_node.state_lock import StateLock
from tests.support.nodes import wait_until


def test_a_block_and_the_mempool_go_ahead_of_waiting_queries(monkeypatch):
    monkeypatch.setattr("cronmod_node.state_lock._MAX_PAUSE_SECONDS", None)
    lock, order = StateLock(), []

    def enter(access, name):
        def run():
            with access:
                order.append(name)

        (thread := Thread(target=run, daemon=True)).start()
        return thread

    with lock.for_query:
        queries = [enter(lock.for_query, "query") for _ in range(20)]
        lock.pause_clients()
        finalize = enter(lock.for_block, "finalize")
    finalize.join()
    enter(lock.for_mempool, "check").join()
    enter(lock.for_block, "commit").join()
    assert order == ["finalize", "check", "commit"]
    lock.resume_clients()
    wait_until(lambda: len(order) == 3 + len(queries))
