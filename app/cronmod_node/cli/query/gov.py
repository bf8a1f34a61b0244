"""`cronmod query gov`."""

from collections.abc import Sequence

import click

from cronmod.proto import cronmod_pb, gov_pb
from cronmod_node.cli import wording
from cronmod_node.cli.arguments import POSITIVE
from cronmod_node.cli.query.asking import Asker, Paging, asking, paged

_STATUSES = {
    "voting-period": gov_pb.PROPOSAL_STATUS_VOTING_PERIOD,
    "passed": gov_pb.PROPOSAL_STATUS_PASSED,
    "rejected": gov_pb.PROPOSAL_STATUS_REJECTED,
    "failed": gov_pb.PROPOSAL_STATUS_FAILED,
}

_proposal_argument = click.argument("proposal_id", type=POSITIVE)


@click.group()
def gov() -> None:
    """Proposals, votes and the council."""


def _proposal_row(proposal: gov_pb.Proposal) -> Sequence[object]:
    status = wording.word(gov_pb.ProposalStatus.Name(proposal.status), "PROPOSAL_STATUS_")
    return proposal.id, status, wording.time(proposal.voting_end_time), proposal.title


@gov.command()
@asking
@paged
@click.option("--proposal-status", "--status", "status", type=click.Choice(list(_STATUSES)))
def proposals(asker: Asker, paging: Paging, status: str | None) -> None:
    """List the proposals."""
    request = gov_pb.QueryProposalsRequest(proposal_status=_STATUSES[status] if status else 0)
    paging.show(
        asker, request, "proposals", ("id", "status", "voting ends", "title"), _proposal_row
    )


@gov.command()
@asking
@_proposal_argument
def proposal(asker: Asker, proposal_id: int) -> None:
    """Show a proposal and its messages."""
    asker.show(gov_pb.QueryProposalRequest(proposal_id=proposal_id))


@gov.command()
@asking
@paged
@_proposal_argument
def votes(asker: Asker, paging: Paging, proposal_id: int) -> None:
    """List the votes on a proposal."""
    paging.show(asker, gov_pb.QueryVotesRequest(proposal_id=proposal_id), "votes")


@gov.command()
@asking
@_proposal_argument
def tally(asker: Asker, proposal_id: int) -> None:
    """Count the votes on a proposal."""
    asker.show(gov_pb.QueryTallyResultRequest(proposal_id=proposal_id))


@gov.command()
@asking
def params(asker: Asker) -> None:
    """Show the voting periods and thresholds."""
    asker.show(gov_pb.QueryParamsRequest())


@gov.command()
@asking
def council(asker: Asker) -> None:
    """List who proposes and votes."""
    asker.show(cronmod_pb.QueryCouncilRequest())
