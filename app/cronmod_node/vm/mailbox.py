"""The memory through which Python and the glue talk. Contracts cannot address it."""

from enum import IntEnum

from cronmod_node.vm.limits import MAX_INPUT_BYTES

# It starts with 64-bit words, by index. Python sets these to start a call:
STATUS, ENTRY, ARITY, READ_ONLY, STACK_LEFT, GAS_LIMIT, GAS_USED = range(7)
INPUT_LENGTHS = 7  # Three words.
# The glue reports these at the end, and the first and STACK_LEFT before each request too:
SPENT, SURCHARGE, RESULT_END, REUSABLE = range(10, 14)
# A request is an import's number, and for each input a number or the start and end of a region.
# Each input has two words.
REPLY, IMPORT, OPERANDS = range(14, 17)
# Set once, to say how memory is laid out:
INITIAL_PAGES, WARM_START, DATA_START, DATA_END, WARM_END = range(24, 29)

# Byte offsets. Inputs, replies and the result take turns at PAYLOAD.
PAYLOAD = 256
PAYLOAD_END = SNAPSHOT = PAYLOAD + MAX_INPUT_BYTES

# A reply is a value shifted left by two, plus what to do with it.
REPLY_SHIFT = 2
RETURN_NUMBER = 0
RETURN_REGION = 1  # Allocate a region for this many bytes of payload.
FILL_REGION = 2  # Put them in the import's output region.
NO_REPLY = -1


class Status(IntEnum):
    RUNNING = 0
    DONE = 1
    HOST_FAILED = 2
    GROWTH_FAILED = 3
    ABORTED = 4
    STACK_EXHAUSTED = 5
    BAD_REGION = 6
    REGION_TOO_LONG = 7
    REGION_TOO_SMALL = 8
    RESULT_TOO_LONG = 9
    NULL_ALLOCATION = 10
    IMPORT_IN_ALLOCATE = 11
    WRITE_IN_QUERY = 12
