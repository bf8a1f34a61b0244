"""Bounds on a contract's shape and on one call. All of them are consensus."""

KIB = 1024
MIB = 1024 * KIB

MAX_CODE_BYTES = 3 * MIB
MAX_FUNCTION_BYTES = 512 * KIB
MAX_TYPES = 1_000
MAX_IMPORTS = 100
MAX_EXPORTS = 1_000
MAX_FUNCTIONS = 20_000
MAX_PARAMETERS = 100
MAX_TOTAL_PARAMETERS = 100_000
MAX_LOCALS = 2_048
MAX_TOTAL_LOCALS = 200_000
MAX_OPERANDS = 512
MAX_GLOBALS = 256
MAX_TABLE_ENTRIES = 10_000
MAX_SEGMENTS = 10_000

PAGE_BYTES = 64 * KIB
MAX_PAGES = 512
# Wasm memory cannot shrink, so an instance starts with this many pages more than it can see. One
# that stays within them can be used again. Loads and stores there do not trap, on any node.
SPARE_PAGES = 8

MAX_KEY_BYTES = 64 * KIB
MAX_VALUE_BYTES = 128 * KIB
MAX_INPUT_BYTES = 8 * MIB
MAX_RESULT_BYTES = 256 * KIB
MAX_ABORT_MESSAGE_BYTES = KIB
MAX_ITERATORS = 32_768

# Native stack depth differs between machines, so frames are counted against a budget instead. A
# call shares it with the queries under it, each of which also takes room for Python's C frames.
STACK_BUDGET_BYTES = 2 * MIB
NESTED_CALL_STACK_BYTES = 64 * KIB

CAPABILITIES = frozenset(
    {"iterator", "staking", "stargate", "neutron", "ibc2"}
    | {f"cosmwasm_{v}" for v in ("1_1", "1_2", "1_3", "1_4", "2_0", "2_1", "2_2", "3_0")}
)
