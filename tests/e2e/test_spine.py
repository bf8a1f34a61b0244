"""Schedules on a real contract, behind the stock CometBFT."""

import pytest

from tests.support.contracts import wasm
from tests.support.nodes import comet_node, get

INCREMENT = {"increment": {}}


@pytest.mark.parametrize("transport", ["socket", "grpc"])
def test_schedules_run_change_end_and_survive_a_kill(tmp_path, transport):
    with comet_node(tmp_path, transport) as node:
        client = node.client()
        code_id = client.store(wasm("counter"))
        fast_counter, slow_counter = client.deploy(code_id), client.deploy(code_id)
        fast_from = client.add_schedule("fast", 1, [(fast_counter, INCREMENT)]).height
        slow_from = client.add_schedule("slow", 3, [(slow_counter, INCREMENT)]).height

        def counts():
            height = node.height()
            count = (
                client.query_contract(contract, {"count": {}}, height)["count"]
                for contract in (fast_counter, slow_counter)
            )
            return height, *count

        def check_no_run_is_lost_or_repeated():
            height, fast, slow = counts()
            assert (fast, slow) == (height - fast_from, (height - slow_from) // 3)

        node.wait_for_height(slow_from + 6)
        check_no_run_is_lost_or_repeated()
        assert [schedule.name for schedule in client.schedules()] == ["demo", "fast", "slow"]
        assert client.schedule("slow").definition().period == 3
        events = node.comet("block_results", height=slow_from + 3)["finalize_block_events"]
        assert [event["type"] for event in events].count("schedule_executed") >= 2

        node.kill()
        node.start()
        client = node.client()
        node.wait_for_blocks(4)
        check_no_run_is_lost_or_repeated()

        changed_at = client.schedule("fast").update(period=1_000_000).height
        removed_at = client.remove_schedule("slow").height
        node.wait_for_height(removed_at + 4)
        assert counts()[1:] == (changed_at - 1 - fast_from, (removed_at - 1 - slow_from) // 3)
        assert [schedule.name for schedule in client.schedules()] == ["demo", "fast"]

        metrics = node.metrics()
        assert "\nschedule_count 2.0\n" in metrics
        assert '\nschedule_executions_count{schedule_name="slow",success="true"} ' in metrics
        assert "\nexecute_ready_schedules_bucket{" in metrics

        assert "demo_contract" not in get(f"{node.api}/dev")
        assert node.stop() == 0
        assert "received SIGTERM" in node.log()
