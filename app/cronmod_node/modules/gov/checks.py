"""What makes a proposal, a vote or a parameter valid, for messages and genesis alike."""

import re
from collections.abc import Iterable
from fractions import Fraction

from google.protobuf.message import Message

from cronmod.proto import gov_pb
from cronmod.sdk.addresses import GOV_ADDRESS
from cronmod.sdk.context import Context
from cronmod.sdk.errors import ChainError, InvalidRequestError, located, quoted
from cronmod.sdk.router import Router
from cronmod.sdk.times import SECOND

MAX_PROPOSAL_MESSAGES = 100
MAX_VOTING_DAYS = 365
_MAX_TEXT_BYTES = {"title": 255, "summary": 10_200, "metadata": 10_200}
# The deposit period has no effect, but an export must be able to spell it.
_MIN_SECONDS = {"voting_period": 1, "expedited_voting_period": 1, "max_deposit_period": 0}
_RATIO = re.compile(r"[01](\.[0-9]{1,18})?")

VOTE_OPTIONS = (
    gov_pb.VOTE_OPTION_YES,
    gov_pb.VOTE_OPTION_ABSTAIN,
    gov_pb.VOTE_OPTION_NO,
    gov_pb.VOTE_OPTION_NO_WITH_VETO,
)


class InactiveProposalError(ChainError):
    codespace, code, summary = "gov", 3, "inactive proposal"


class VotingEndedError(ChainError):
    codespace, code, summary = "gov", 20, "voting period already ended"


class InvalidVoteError(ChainError):
    codespace, code, summary = "gov", 7, "invalid vote option"


def read_ratio(name: str, text: str) -> Fraction:
    if not _RATIO.fullmatch(text) or (ratio := Fraction(text)) > 1:
        raise InvalidRequestError(f"{name} must be a decimal from 0 to 1, not {quoted(text)}")
    return ratio


def check_params(params: gov_pb.Params) -> None:
    if params.min_deposit or params.expedited_min_deposit:
        raise InvalidRequestError("this chain takes no deposits, so leave the minimums empty")
    for name, least in _MIN_SECONDS.items():
        period = getattr(params, name)
        if not (least <= period.seconds <= MAX_VOTING_DAYS * 86_400 and 0 <= period.nanos < SECOND):
            raise InvalidRequestError(f"{name} must be from {least}s to {MAX_VOTING_DAYS} days")
    read_ratio("quorum", params.quorum)
    read_ratio("veto_threshold", params.veto_threshold)
    threshold = read_ratio("threshold", params.threshold)
    if threshold == 1:
        raise InvalidRequestError("threshold must be below 1, or no proposal could ever pass")
    if read_ratio("expedited_threshold", params.expedited_threshold) < threshold:
        raise InvalidRequestError("expedited_threshold must be at least threshold")


def read_messages(ctx: Context, router: Router, proposal: gov_pb.Proposal) -> list[Message]:
    """Check a proposal's content, and return its messages."""
    if not proposal.title:
        raise InvalidRequestError("a proposal needs a title")
    for name in _MAX_TEXT_BYTES:
        _check_text(name, getattr(proposal, name))
    if len(proposal.messages) > MAX_PROPOSAL_MESSAGES:
        raise InvalidRequestError(f"a proposal holds at most {MAX_PROPOSAL_MESSAGES} messages")
    messages = []
    for index, packed in enumerate(proposal.messages):
        with located(f"messages[{index}]"):
            messages.append(router.decode(packed.type_url, packed.value))
            router.require_signer(ctx, GOV_ADDRESS, messages[-1])
    return messages


def check_vote(options: Iterable[gov_pb.WeightedVoteOption], metadata: str) -> None:
    _check_text("metadata", metadata)
    weights: dict[int, Fraction] = {}
    for choice in options:
        if choice.option not in VOTE_OPTIONS or choice.option in weights:
            raise InvalidVoteError("choose among yes, no, abstain and no_with_veto, each once")
        weights[choice.option] = read_ratio("weight", choice.weight)
    if sum(weights.values()) != 1:
        raise InvalidVoteError("the weights must add up to 1")


def _check_text(name: str, text: str) -> None:
    if (size := len(text.encode())) > _MAX_TEXT_BYTES[name]:
        raise InvalidRequestError(f"{name} has {size} bytes; the limit is {_MAX_TEXT_BYTES[name]}")
