"""What the genesis commands print: results on stdout, warnings and progress on stderr."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread
from time import monotonic

from cronmod.sdk.coins import format_coins
from cronmod.sdk.errors import clip, quoted
from cronmod_node.cli.common import note, print_json, say
from cronmod_node.genesis import Genesis
from cronmod_node.genesis.neutron import ImportReport
from cronmod_node.genesis.review import Finding, Progress, setup_warnings

_PROGRESS_SECONDS = 3
_MAX_LINES_OF_A_KIND = 50


@contextmanager
def progress_lines() -> Iterator[Progress]:
    """Every few seconds, say which step was last reported. Quick work prints nothing."""
    started, finished, current = monotonic(), Event(), "starting"

    def report(step: str) -> None:
        nonlocal current
        current = step

    def tell() -> None:
        while not finished.wait(_PROGRESS_SECONDS):
            note(f"[{monotonic() - started:.0f}s] {current}")

    (teller := Thread(target=tell, daemon=True)).start()
    try:
        yield report
    finally:
        finished.set()
        teller.join()


def show_validation(
    path: Path,
    genesis: Genesis,
    app_hash: bytes,
    schedules: int,
    failing: list[Finding],
    as_json: bool,
) -> None:
    facts: dict[str, object] = {
        "chain_id": genesis.chain_id,
        "initial_height": str(genesis.initial_height),
        "validators": len(genesis.validators),
        "schedules": schedules,
        "app_hash": app_hash.hex().upper(),
    }
    warnings = list(setup_warnings(genesis))
    if as_json:
        print_json({"valid": True, **facts, "failing": _to_json(failing), "warnings": warnings})
        return
    _show_facts(f"{path} is valid", facts)
    _warn(warnings)
    _warn_of_failing(failing)


def show_import(saved: Path | None, genesis: Genesis, report: ImportReport, as_json: bool) -> None:
    facts: dict[str, object] = {
        "source_height": str(report.source_height),
        "initial_height": str(genesis.initial_height),
        "schedules": len(report.first_runs),
        "codes": report.codes,
        "contracts": report.contracts,
        "coins": format_coins(report.coins),
    }
    warnings = list(setup_warnings(genesis))
    if as_json:
        details = {
            "first_runs": {name: str(height) for name, height in report.first_runs.items()},
            "notes": report.notes,
            "left_out": _to_json(report.left_out),
            "failing": _to_json(report.failing),
            "warnings": warnings,
        }
        print_json({"saved": saved is not None, **facts, **details})
        return
    _show_facts(f"Imported into {saved}" if saved else "Nothing is saved. It would import", facts)
    for line in report.notes:
        say(f"Note: {line}")
    _warn(warnings)
    _warn(f"{name} is left out: {reason}" for name, reason in report.left_out)
    _warn_of_failing(report.failing)


def _show_facts(title: str, facts: dict[str, object]) -> None:
    say(title)
    for name, value in facts.items():
        say(f"  {name.replace('_', ' '):16}{clip(str(value), 200) or 'none'}")


def _to_json(findings: Iterable[Finding]) -> list[dict[str, str]]:
    return [finding._asdict() for finding in findings]


def _warn_of_failing(failing: Iterable[Finding]) -> None:
    _warn(f"schedule {quoted(name)}: {reason}" for name, reason in failing)


def _warn(warnings: Iterable[str]) -> None:
    lines = list(warnings)
    if (more := len(lines) - _MAX_LINES_OF_A_KIND) > 0:
        lines[_MAX_LINES_OF_A_KIND:] = [f"and {more} more, which -o json lists"]
    for line in lines:
        note(f"Warning: {line}")
