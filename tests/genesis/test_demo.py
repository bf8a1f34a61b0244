from cronmod_node.client.keys import Key
from cronmod_node.genesis.demo import DEMO_PERIOD, DEMO_SCHEDULE, demo_genesis
from tests.genesis.support import started


def test_each_demo_mnemonic_gives_its_address():
    for account in demo_genesis().accounts:
        assert Key.from_mnemonic(account.mnemonic).address == account.address


def test_the_demo_schedule_increments_the_demo_contract():
    demo = demo_genesis()
    with started(demo.genesis) as chain:
        assert chain.run(2 * DEMO_PERIOD) == {DEMO_SCHEDULE: [DEMO_PERIOD, 2 * DEMO_PERIOD]}
        assert chain.count(demo.contract) == 2
