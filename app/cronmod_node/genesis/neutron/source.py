"""Finds what an import needs in the files that Neutron's tools write."""

from pathlib import Path
from typing import NamedTuple

from cronmod.proto import cron_pb
from cronmod.sdk.cosmos_json import scalars
from cronmod.sdk.errors import InvalidRequestError, located
from cronmod_node.genesis.header import TOP_LEVEL, read_int64
from cronmod_node.genesis.members import Members
from cronmod_node.genesis.outline import Outline


class Source(NamedTuple):
    cron: cron_pb.GenesisState
    # The JSON path of the list of schedules.
    list_path: str
    # Of the last block before the export. 0 if the file does not say.
    height: int = 0
    wasm: Outline = Outline()
    bank: Outline = Outline()


def read_source(file: Path) -> Source:
    """A whole export, its `app_state`, its `cron` section, or the answer to `list-schedule`."""
    document = Outline.open(file)
    members = document.members()
    if members.keys() & {"app_state", "appState", "chain_id", "chainId"}:
        top = Members(members, "", *TOP_LEVEL)
        initial_height = top.get("initial_height", Outline()).load()
        with located("initial_height"):
            height = max(read_int64(initial_height or 0) - 1, 0)
        return _read_sections(top.get("app_state", Outline()).members(), height)
    if "cron" in members:
        return _read_sections(members, 0)
    if "schedules" in members:
        answer = document.read(cron_pb.QuerySchedulesResponse)
        if answer.pagination.next_key:
            raise InvalidRequestError(
                "pagination.next_key: this is only one page of the schedules; ask for them all "
                "with a higher --limit"
            )
        return Source(cron_pb.GenesisState(scheduleList=answer.schedules), "schedules")
    if not members:
        raise InvalidRequestError("the file holds neither an export nor a cron section")
    # Checked first, since a file of another kind may be large.
    Members(members, "", "params", "schedule_list")
    return Source(document.read(cron_pb.GenesisState), "scheduleList")


def _read_sections(sections: dict[str, Outline], height: int) -> Source:
    if not (cron := sections.get("cron")):
        hint = scalars.suggestion("cron", sections).replace("expected", "it has", 1)
        raise InvalidRequestError(f'app_state has no section "cron" ({hint})')
    wasm, bank = (sections.get(name, Outline()) for name in ("wasm", "bank"))
    return Source(cron.read(cron_pb.GenesisState), f"{cron.path}.scheduleList", height, wasm, bank)
