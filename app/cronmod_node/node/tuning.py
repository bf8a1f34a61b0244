"""Settings of the Python process that a node needs."""

import gc
import sys
import threading

# The deepest nesting of contracts that the chain's limits allow, with room to spare.
_STACK_BYTES = 8 << 20
# A block drops the GIL at each call into LevelDB or a contract. A busy server thread then keeps
# it for this long, which is 5 ms by default.
_SWITCH_SECONDS = 0.0002
# A block's objects mostly die with it, uncollected. The default of 700 walks them many times.
_GC_THRESHOLDS = (100_000, 10, 100)


def tune_process() -> None:
    """Call it before any thread starts."""
    threading.stack_size(_STACK_BYTES)
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(*_GC_THRESHOLDS)


def end_start_up() -> None:
    """What exists now, mostly code, stays for good. No collection need look at it again."""
    gc.collect()
    gc.freeze()
