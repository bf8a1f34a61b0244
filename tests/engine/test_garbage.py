import gc

from cronmod_node.client import EveryBlocks, call


def test_a_block_leaves_nothing_for_the_cycle_collector(chain, counter):
    """A node seldom collects, and one cycle can hold all of a block's writes."""
    for name in ("increment", "fail"):
        chain.add_schedule(name, 1, [(counter, {name: {}})])
        messages = [call(counter, {name: {}})]
        chain.create_job(name, EveryBlocks(1), messages, fund="1000000untrn", gas_limit=100_000)
    chain.advance()
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        chain.advance(3)
        gc.collect()
        assert [each for each in gc.garbage if type(each).__module__.startswith("cronmod")] == []
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
