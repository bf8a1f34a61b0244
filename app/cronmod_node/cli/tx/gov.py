"""`cronmod tx gov`."""

from typing import Any

import click

from cronmod.proto import class_for_type_url, gov_pb
from cronmod.sdk.errors import InvalidRequestError, located, quoted
from cronmod.sdk.wire import parse_strictly
from cronmod_node.cli import wording
from cronmod_node.cli.arguments import POSITIVE, read_message
from cronmod_node.cli.tx.sending import Sender, advise_voting, sending
from cronmod_node.client import messages
from cronmod_node.errors import UserError

_OPTIONS = {
    "yes": gov_pb.VOTE_OPTION_YES,
    "no": gov_pb.VOTE_OPTION_NO,
    "abstain": gov_pb.VOTE_OPTION_ABSTAIN,
    "no_with_veto": gov_pb.VOTE_OPTION_NO_WITH_VETO,
    "no-with-veto": gov_pb.VOTE_OPTION_NO_WITH_VETO,
}


@click.group()
def gov() -> None:
    """Propose and vote, as a member of the council."""


def _without_deposit(document: Any) -> Any:
    """The SDK's proposal files name a deposit, which this chain does not take."""
    if isinstance(document, dict) and "deposit" in document:
        with located("deposit"):
            messages.coins(str(document.pop("deposit") or ""))
    return document


@gov.command()
@sending
@click.argument("file")
def submit_proposal(sender: Sender, file: str) -> None:
    """Submit a proposal from the SDK's JSON: title, summary, messages, metadata, expedited."""
    proposal = read_message(file, gov_pb.MsgSubmitProposal, _without_deposit)
    if proposal.proposer and sender.connection.address(proposal.proposer) != sender.address:
        raise UserError(f"{file}: proposer is not the address of --from; leave it out")
    proposal.proposer = sender.address
    proposal.title, proposal.summary = (
        sender.title or proposal.title,
        sender.summary or proposal.summary,
    )
    sender.as_proposal, sender.title, sender.summary = False, None, None
    proposed = []
    for index, packed in enumerate(proposal.messages):
        with located(f"{file}: messages[{index}]"):
            if (kind := class_for_type_url(packed.type_url)) is None:
                raise InvalidRequestError(f"this chain has no type {quoted(packed.type_url)}")
            proposed.append(parse_strictly(kind, packed.value))
    sender.rehearse_proposal(proposed)
    sender.send(proposal, title=proposal.title, then=advise_voting)


@gov.command()
@sending
@click.argument("proposal_id", type=POSITIVE)
@click.argument("option", type=click.Choice(list(_OPTIONS), case_sensitive=False))
def vote(sender: Sender, proposal_id: int, option: str) -> None:
    """Vote on a proposal. Voting ends as soon as every member has voted."""

    def standing(_: object) -> str:
        proposal = sender.connection.client.proposal(proposal_id)
        if proposal.status == gov_pb.PROPOSAL_STATUS_VOTING_PERIOD:
            return f"Voting goes on until {wording.time(proposal.voting_end_time)}."
        status = wording.word(gov_pb.ProposalStatus.Name(proposal.status), "PROPOSAL_STATUS_")
        reason = proposal.failed_reason and f" ({proposal.failed_reason})"
        return f"Proposal {proposal_id}: {status}{reason}."

    message = gov_pb.MsgVote(proposal_id=proposal_id, voter=sender.actor, option=_OPTIONS[option])
    sender.send(message, title=f"Vote on {proposal_id}", then=standing)


@gov.command()
@sending
@click.argument("proposal_id", type=POSITIVE)
def cancel_proposal(sender: Sender, proposal_id: int) -> None:
    """Withdraw your own proposal."""
    message = gov_pb.MsgCancelProposal(proposal_id=proposal_id, proposer=sender.actor)
    sender.send(message, title=f"Cancel {proposal_id}")
