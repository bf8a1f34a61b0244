"""Each parser that we wrote, by name. Its function yields the target, and then tidies up."""

from contextlib import contextmanager

from tests.fuzz import contract_targets, job_targets, wire_targets

TARGETS = {
    function.__name__: contextmanager(function)
    for function in (
        contract_targets.wasm,
        contract_targets.instructions,
        contract_targets.results,
        contract_targets.queries,
        job_targets.cron,
        job_targets.conditions,
        wire_targets.framing,
        wire_targets.transactions,
        wire_targets.amino,
    )
}
