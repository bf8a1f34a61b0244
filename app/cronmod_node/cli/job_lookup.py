"""Which job an argument means: digits are an id, and anything else is a name."""

import re
from typing import Any

import click

from cronmod.proto import cronmod_pb
from cronmod.sdk.errors import NotFoundError, quoted
from cronmod_node.cli.common import options
from cronmod_node.cli.connection import Connection
from cronmod_node.client.results import RefusedError
from cronmod_node.errors import UserError

_ID = re.compile(r"(id:)?([0-9]{1,18})")

job_argument = options(
    click.argument("job"),
    click.option("--owner", metavar="ADDRESS", help="JOB is the name of a job of this owner."),
)


def _status(connection: Connection, height: int, **which: Any) -> cronmod_pb.JobStatus:
    request = cronmod_pb.QueryJobStatusRequest(**which)
    status: cronmod_pb.JobStatus = connection.client.query(request, height).status
    return status


def _owned(connection: Connection, owner: str, name: str, height: int = 0) -> cronmod_pb.Job | None:
    try:
        return _status(connection, height, owner=owner, name=name).job
    except RefusedError as error:
        if not error.is_a(NotFoundError):
            raise
        return None


def job_ref(connection: Connection, job: str, owner: str | None, sender: str) -> cronmod_pb.JobRef:
    """For a transaction. A bare name is the sender's own: anyone can take another's job's name."""
    if owner or not (match := _ID.fullmatch(job)):
        return cronmod_pb.JobRef(owner=connection.address(owner) if owner else sender, name=job)
    job_id = int(match[2])
    namesake = None if match[1] or connection.offline else _owned(connection, sender, job)
    if namesake and namesake.id != job_id:
        raise UserError(
            f"{job} is also the name of your job {namesake.id}; write id:{job} or id:{namesake.id}"
        )
    return cronmod_pb.JobRef(id=job_id)


def load_job(connection: Connection, ref: cronmod_pb.JobRef) -> cronmod_pb.JobStatus:
    return _status(connection, 0, id=ref.id, owner=ref.owner, name=ref.name)


def find_job(
    connection: Connection, job: str, owner: str | None, height: int
) -> cronmod_pb.JobStatus:
    """For a query. A bare name is that of a job of one of the user's keys, or else anyone's."""
    if owner:
        return _status(connection, height, owner=connection.address(owner), name=job)
    if match := _ID.fullmatch(job):
        return _status(connection, height, id=int(match[2]))
    found = [own for key in connection.key_names if (own := _owned(connection, key, job, height))]
    if not found:
        page = connection.client.query(cronmod_pb.QueryJobStatusesRequest(name_prefix=job), height)
        found = [status.job for status in page.statuses if status.job.name == job]
    if not found:
        raise UserError(f"no job is named {quoted(job)}; see `cronmod query job list`")
    found = [one for one in found if one.state != cronmod_pb.JOB_STATE_ENDED] or found
    if len(found) > 1:
        ids = ", ".join(str(one.id) for one in found)
        raise UserError(f"jobs {ids} are all named {quoted(job)}; give an id, or --owner")
    return _status(connection, height, id=found[0].id)
