"""Adds a Neutron export's schedules to a genesis, so that they run on as they would have."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from cronmod.engine.due_index import NEVER
from cronmod.proto import cron_pb, cronmod_pb
from cronmod.schedules import checks
from cronmod.sdk.coins import Coin, Coins
from cronmod.sdk.context import Context
from cronmod.sdk.errors import ChainError, InvalidRequestError, located, quoted
from cronmod_node.genesis.document import Genesis
from cronmod_node.genesis.neutron import phases
from cronmod_node.genesis.neutron.contracts import ContractMover, Selection
from cronmod_node.genesis.neutron.source import Source, read_source
from cronmod_node.genesis.review import Finding, Progress, failing_schedules, no_progress

_MAX_NAMED_IN_ERROR = 10


@dataclass(frozen=True)
class ImportOptions:
    contracts: Selection = Selection.ALL
    # Further starting points for Selection.REACHABLE.
    also_contracts: tuple[str, ...] = ()
    # The other chain's last height, for a file that does not give it.
    source_height: int | None = None
    # Carry on from the other chain's height, for contracts that remember heights.
    keep_height: bool = False
    skip_invalid: bool = False


@dataclass
class ImportReport:
    source_height: int = 0
    # The height of each imported schedule's first run, by name.
    first_runs: dict[str, int] = field(default_factory=dict)
    codes: int = 0
    contracts: int = 0
    coins: Coins = ()
    notes: list[str] = field(default_factory=list)
    # Schedules, codes and contracts that were not imported.
    left_out: list[Finding] = field(default_factory=list)
    # Schedules that were imported, but will not run as they are.
    failing: list[Finding] = field(default_factory=list)


def import_cron(
    genesis: Genesis,
    file: Path,
    options: ImportOptions | None = None,
    progress: Progress = no_progress,
) -> ImportReport:
    """Leaves `genesis` valid. After an error it may be half changed, and must not be saved."""
    options, report = options or ImportOptions(), ImportReport()
    progress("checking genesis")
    with located("the genesis to import into"):
        ctx = genesis.validate()
    cron: cron_pb.GenesisState = genesis.section("cron")
    with located(str(file)):
        progress(f"reading {file}")
        source = read_source(file)
        schedules = _acceptable(ctx, source, cron, options, report)
        if source.cron.HasField("params"):
            with located("cron params"):
                cron.params.CopyFrom(checks.read_params(ctx, source.cron.params))
        report.source_height = _source_height(source, schedules, options, report)
        _keep_phases(genesis, cron, schedules, options, report)
        if source.wasm and options.contracts != Selection.NONE:
            _move_contracts(genesis, source, schedules, options, report, progress)
    cron.scheduleList.extend(schedules)
    genesis.set_section("cron", cron)
    _close_job_creation(genesis, report)
    if address := cron.params.security_address:
        report.notes.append(f"security_address {address} may remove schedules and cancel jobs")

    progress("checking the result")
    with located("the result of the import"):
        ctx = genesis.validate()
    report.failing += failing_schedules(
        genesis.machine, ctx, schedules, rehearse=True, progress=progress
    )
    for schedule in schedules:
        due_height = schedule.last_execute_height + schedule.period
        report.first_runs[schedule.name] = max(due_height, genesis.initial_height)
    return report


def _acceptable(
    ctx: Context,
    source: Source,
    present: cron_pb.GenesisState,
    options: ImportOptions,
    report: ImportReport,
) -> list[cron_pb.Schedule]:
    """Neutron stores schedules that can never succeed, so name them all, not just the first."""
    taken = {schedule.name: "genesis" for schedule in present.scheduleList}
    accepted, refusals = [], []
    for index, schedule in enumerate(source.cron.scheduleList):
        place = f"{source.list_path}[{index}] ({quoted(schedule.name)})"
        if (holder := taken.get(schedule.name)) is not None:
            raise InvalidRequestError(f"{place}: duplicate name: {holder} has it already")
        taken[schedule.name] = f"entry {index}"
        try:
            checks.read_schedule(ctx, schedule, schedule.last_execute_height)
        except ChainError as error:
            hint = "" if schedule.period else " (Neutron runs period 0 as period 1)"
            refusals.append(f"{place}: {error.detail}{hint}")
            report.left_out.append(Finding(f"schedule {quoted(schedule.name)}", f"{error}{hint}"))
        else:
            accepted.append(schedule)
            if schedule.last_execute_height + schedule.period > NEVER:
                report.notes.append(
                    f"Neutron runs {quoted(schedule.name)} in every block, since its due height "
                    "overflows; for the same here, give it period 1"
                )
    if refusals and not options.skip_invalid:
        if (more := len(refusals) - _MAX_NAMED_IN_ERROR) > 0:
            refusals[_MAX_NAMED_IN_ERROR:] = [f"and {more} more"]
        raise InvalidRequestError(
            f"{'; '.join(refusals)}. This chain checks schedules more strictly than Neutron: "
            "correct these, or leave them out with --skip-invalid"
        )
    return accepted


def _source_height(
    source: Source, schedules: list[cron_pb.Schedule], options: ImportOptions, report: ImportReport
) -> int:
    latest_run = max((schedule.last_execute_height for schedule in schedules), default=0)
    if options.source_height is not None:
        if options.source_height < latest_run:
            raise InvalidRequestError(
                f"--source-height is {options.source_height}, but a schedule ran at {latest_run}"
            )
        return options.source_height
    # A bare section has no height, and `--for-zero-height` resets all but the schedules' own.
    if source.height < latest_run:
        report.notes.append(
            f"the file does not give the height that the schedules had reached, so their latest "
            f"run, at {latest_run}, stands for it; --source-height gives the true one"
        )
    return max(source.height, latest_run)


def _keep_phases(
    genesis: Genesis,
    present: cron_pb.GenesisState,
    schedules: list[cron_pb.Schedule],
    options: ImportOptions,
    report: ImportReport,
) -> None:
    height, source_height = genesis.initial_height - 1, report.source_height
    if options.keep_height and height > source_height:
        raise InvalidRequestError(
            f"--keep-height: initial_height is {height + 1}, already past the export's"
        )
    least = source_height if options.keep_height else phases.least_height(schedules, source_height)
    if least > height:
        if genesis.section("job").jobs:
            raise InvalidRequestError(
                f"the schedules need an initial_height of {least + 1}, and raising it would move "
                "the jobs in genesis; import first, or set it yourself"
            )
        why = "carry on from the export" if options.keep_height else "keep every schedule's phase"
        report.notes.append(f"initial_height is raised from {height + 1} to {least + 1}, to {why}")
        phases.shift(present.scheduleList, least - height)
        height, genesis.initial_height = least, least + 1
    phases.shift(schedules, height - source_height)


def _move_contracts(
    genesis: Genesis,
    source: Source,
    schedules: list[cron_pb.Schedule],
    options: ImportOptions,
    report: ImportReport,
    progress: Progress,
) -> None:
    mover = ContractMover(genesis, source.wasm, progress)
    if options.contracts == Selection.ALL:
        mover.move_all()
    else:
        texts = [f"{call.contract} {call.msg}" for entry in schedules for call in entry.msgs]
        mover.move_reachable(texts, options.also_contracts)
    report.codes, report.contracts = len(mover.code_ids), len(mover.addresses)
    report.left_out += mover.left_out
    if not mover.addresses:
        return
    total: Counter[str] = Counter()
    for coins in mover.move_coins(source.bank):
        total.update(dict(coins))
    report.coins = tuple(Coin(*pair) for pair in sorted(total.items()))
    if not source.bank:
        report.notes.append("the file has no bank section, so the contracts hold no coins")
    if genesis.initial_height <= report.source_height:
        report.notes.append(
            f"heights that contracts have stored count up to {report.source_height}, and this "
            f"chain starts at {genesis.initial_height}; if any of them waits for a height, "
            "import with --keep-height"
        )


def _close_job_creation(genesis: Genesis, report: ImportReport) -> None:
    with genesis.editing("job") as section:
        if section.params.job_creation != cronmod_pb.JOB_CREATION_AUTHORITIES:
            section.params.job_creation = cronmod_pb.JOB_CREATION_AUTHORITIES
            report.notes.append(
                "job_creation is closed to all but governance and the sub-authorities, as "
                "scheduling is on Neutron"
            )
