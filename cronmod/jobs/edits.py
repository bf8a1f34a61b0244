"""Inserts, replaces and removes single messages, within an editor's rights."""

from collections.abc import Sequence

from cronmod.jobs.checks import SpecReader
from cronmod.jobs.spec import Editor, Step
from cronmod.proto import cronmod_pb
from cronmod.sdk.context import Context
from cronmod.sdk.errors import InvalidRequestError, UnauthorizedError, located

MAX_EDITS = 100

_INSERT = cronmod_pb.EDIT_ACTION_INSERT
_REPLACE = cronmod_pb.EDIT_ACTION_REPLACE
_REMOVE = cronmod_pb.EDIT_ACTION_REMOVE


def edited_steps(
    ctx: Context,
    reader: SpecReader,
    steps: Sequence[Step],
    edits: Sequence[cronmod_pb.JobEdit],
    editor: Editor | None,
) -> tuple[Step, ...]:
    """With no editor, the edits are the owner's."""
    if not 0 < len(edits) <= MAX_EDITS:
        raise InvalidRequestError(f"edits must hold 1 to {MAX_EDITS}, not {len(edits)}")
    edited = list(steps)
    for number, edit in enumerate(edits):
        with located(f"edits[{number}]"):
            if edit.action not in (_INSERT, _REPLACE, _REMOVE):
                raise InvalidRequestError("action must be insert, replace or remove")
            if edit.action == _REMOVE and edit.msg.ListFields():
                raise InvalidRequestError("a removal takes no msg")
            span = slice(edit.index, edit.index + (edit.action != _INSERT))
            if span.stop > len(edited):
                raise InvalidRequestError(
                    f"index {edit.index} is past the end of the job's {len(edited)} messages"
                )
            added = [] if edit.action == _REMOVE else [reader.read_step(ctx, edit.msg)]
            if editor and not all(map(editor.may_touch, edited[span] + added)):
                raise UnauthorizedError(
                    "an editor may touch only calls without funds to the contracts listed for it"
                )
            edited[span] = added
    return tuple(edited)
