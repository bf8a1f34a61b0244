"""What running a contract costs. All of it is consensus. Units are VM gas unless named SDK."""

VM_GAS_PER_SDK_GAS = 140_000

# CosmWasm's own schedule, and wasmd's prices for addresses.
OPERATOR_GAS = 115
BRANCH_GAS = 14 * OPERATOR_GAS
FREE_LOCALS = 29
IMPORT_GAS = 18_000
REGION_READ_GAS, REGION_READ_GAS_PER_BYTE = 200_000, 115
LARGE_REGION_BYTES, LARGE_REGION_READ_GAS_PER_BYTE = 8_000_000, 520
REGION_WRITE_GAS, REGION_WRITE_GAS_PER_BYTE = 230_000, 570
TEXT_GAS, TEXT_GAS_PER_BYTE = 28_700, 1_400
CANONICALIZE_GAS = 4 * VM_GAS_PER_SDK_GAS
HUMANIZE_GAS = 5 * VM_GAS_PER_SDK_GAS
VALIDATE_GAS = CANONICALIZE_GAS + HUMANIZE_GAS

# Surcharges, where that schedule would sell time too cheaply. See benchmarks/gas_prices.py.
ADDRESS_SURCHARGE = 100 * VM_GAS_PER_SDK_GAS
NEXT_SURCHARGE = 10 * VM_GAS_PER_SDK_GAS
QUERY_SURCHARGE, QUERY_SURCHARGE_PER_BYTE = 200 * VM_GAS_PER_SDK_GAS, VM_GAS_PER_SDK_GAS // 4
BULK_SURCHARGE, BULK_SURCHARGE_PER_BYTE = 10_000, 100
GROW_SURCHARGE = 4_000
PAGE_SDK_GAS = 250
OUTGROW_SDK_GAS = 1_500  # Once a call, since an instance that outgrows its spare pages is replaced.
# Past these sizes the processor's caches miss much more, so the price of instructions is doubled
# this many times. Where both memory and code are large, the greater number applies.
LARGE_MEMORY_PAGES, LARGE_MEMORY_DOUBLINGS = 32, 3
DOUBLINGS_BY_CODE_BYTES = {512 * 1024: 2, 768 * 1024: 4}


class Extra:
    """Surcharges on slow instructions, in multiples of OPERATOR_GAS."""

    SIGN_EXTENSION = 1
    COMPARISON = 3
    MULTIPLICATION = BIT_COUNT = 5
    ACCESS = 20  # Pays for a near cache. The full price of a miss would burden all ordinary code.
    DIVISION = FLOAT = 50
    JUMP = 100  # A call or a jump table, whose target the processor may not foresee.


# At upload, for what takes far longer to compile than its few bytes pay for.
FUNCTION_SDK_GAS, TYPE_SDK_GAS, SEGMENT_SDK_GAS = 80, 800, 130

CALL_SDK_GAS = 3_000
LOAD_SDK_GAS = 2_600
CODE_WEIGHT_PER_SDK_GAS = 50
FREE_INITIAL_PAGES = 17


def code_doublings(code_bytes: int) -> int:
    return max((n for size, n in DOUBLINGS_BY_CODE_BYTES.items() if code_bytes > size), default=0)


def call_sdk_gas(code_weight: int, initial_pages: int) -> int:
    """The price of starting a call. It covers fetching the code from disk, cached or not."""
    paid_pages = max(0, initial_pages - FREE_INITIAL_PAGES)
    loading = LOAD_SDK_GAS + code_weight // CODE_WEIGHT_PER_SDK_GAS
    return CALL_SDK_GAS + loading + paid_pages * PAGE_SDK_GAS
