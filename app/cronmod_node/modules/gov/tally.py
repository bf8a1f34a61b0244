"""Counts votes by the council's present weights, in exact fractions."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from cronmod.proto import gov_pb
from cronmod.sdk.context import Context
from cronmod_node.modules.gov.checks import VOTE_OPTIONS
from cronmod_node.modules.gov.council import WEIGHTS
from cronmod_node.modules.gov.state import VOTES

# Counting reads each member's vote.
COUNT_GAS_PER_MEMBER = 1_000


@dataclass(frozen=True, slots=True)
class Tally:
    yes: Fraction
    abstain: Fraction
    no: Fraction
    veto: Fraction
    council_weight: int

    @classmethod
    def count(cls, ctx: Context, proposal_id: int) -> Self:
        weights = WEIGHTS.get(ctx)
        ctx.gas.consume(COUNT_GAS_PER_MEMBER * len(weights), "tally")
        totals = dict.fromkeys(VOTE_OPTIONS, Fraction(0))
        for member, weight in weights.items():
            if vote := VOTES.peek(ctx, (proposal_id, member)):
                for choice in vote.options:
                    totals[choice.option] += weight * Fraction(choice.weight)
        yes, abstain, no, veto = totals.values()
        return cls(yes, abstain, no, veto, sum(weights.values()))

    @property
    def cast(self) -> Fraction:
        return self.yes + self.abstain + self.no + self.veto

    @property
    def is_complete(self) -> bool:
        return self.cast == self.council_weight

    def shortfall(self, params: gov_pb.Params, *, expedited: bool) -> str:
        """Why the proposal does not pass, by the SDK's rules. Empty if it does."""
        threshold = params.expedited_threshold if expedited else params.threshold
        if not self.cast or self.cast < Fraction(params.quorum) * self.council_weight:
            return "too few voted to make a quorum"
        if self.veto > Fraction(params.veto_threshold) * self.cast:
            return "it was vetoed"
        if self.yes <= Fraction(threshold) * (self.cast - self.abstain):
            return "too few voted yes"
        return ""

    def to_wire(self) -> gov_pb.TallyResult:
        return gov_pb.TallyResult(
            yes_count=str(int(self.yes)),
            abstain_count=str(int(self.abstain)),
            no_count=str(int(self.no)),
            no_with_veto_count=str(int(self.veto)),
        )
