"""The scenarios of `python -m tests.soak`, in small."""

from tests.soak.crashes import exit_at_fail_points, kill_at_random
from tests.soak.network import run_network


def test_unlike_validators_agree_while_one_is_killed_and_a_fifth_node_joins(tmp_path):
    # On so fast a chain, CometBFT can follow blocks for 15 s before it votes again.
    figures = run_network(tmp_path, blocks=30, seed=1, must_sign_again=False)
    assert figures["blocks missed and caught up"] >= 3
    assert figures["transactions that succeeded"] > 0
    assert figures["schedule_executed on the fifth node"] > 0
    assert figures["job_executed on the fifth node"] > 0


def test_each_run_happens_once_whenever_the_app_or_cometbft_is_killed(tmp_path):
    assert kill_at_random(tmp_path, kills=3, seed=1)["blocks"] >= 4


def test_each_run_happens_once_if_cometbft_exits_just_before_or_after_commit(tmp_path):
    cases = [(1, "results saved"), (2, "Commit answered")]
    assert exit_at_fail_points(tmp_path, cases) == {"exits at fail points": 2}
