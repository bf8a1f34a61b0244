"""Who proposes and votes, and with what weight."""

from collections.abc import Mapping, Sequence

from cronmod.proto import cronmod_pb
from cronmod.sdk.collections import Schema, record
from cronmod.sdk.context import Context
from cronmod.sdk.errors import InvalidRequestError, UnauthorizedError, located
from cronmod.sdk.module import Module, require_gov
from cronmod_node.modules.auth import MODULE_ACCOUNTS

MAX_MEMBERS = 100

# Weight by address, in address order.
WEIGHTS = Schema("council").item(1, record(dict[bytes, int]).cached())


def require_member(ctx: Context, text: str) -> bytes:
    if (address := ctx.chain.addresses.raw[text]) not in WEIGHTS.get(ctx):
        raise UnauthorizedError(f"{text} is not on the council; only its members propose and vote")
    return address


class CouncilModule(Module[cronmod_pb.Council]):
    name = "council"

    def services(self) -> Mapping[str, object]:
        return {"cronmod.v1.CouncilMsg": self, "cronmod.v1.CouncilQuery": self}

    def default_genesis(self, denom: str) -> cronmod_pb.Council:
        return cronmod_pb.Council()

    def import_genesis(self, ctx: Context, section: cronmod_pb.Council, /) -> None:
        _set_members(ctx, section.members)

    def export_genesis(self, ctx: Context) -> cronmod_pb.Council:
        members = [
            cronmod_pb.CouncilMember(address=ctx.chain.addresses.text[address], weight=weight)
            for address, weight in WEIGHTS.get(ctx).items()
        ]
        return cronmod_pb.Council(members=members)

    def update_council(
        self, ctx: Context, message: cronmod_pb.MsgUpdateCouncil
    ) -> cronmod_pb.MsgUpdateCouncilResponse:
        require_gov(ctx, message.authority)
        if not message.members:
            raise InvalidRequestError("an empty council could never be replaced")
        _set_members(ctx, message.members)
        return cronmod_pb.MsgUpdateCouncilResponse()

    def council(
        self, ctx: Context, _: cronmod_pb.QueryCouncilRequest
    ) -> cronmod_pb.QueryCouncilResponse:
        return cronmod_pb.QueryCouncilResponse(members=self.export_genesis(ctx).members)


def _set_members(ctx: Context, members: Sequence[cronmod_pb.CouncilMember]) -> None:
    if len(members) > MAX_MEMBERS:
        raise InvalidRequestError(f"members lists {len(members)}; the limit is {MAX_MEMBERS}")
    weights = {}
    for index, member in enumerate(members):
        with located(f"members[{index}]"):
            if (address := ctx.chain.addresses.raw[member.address]) in weights:
                raise InvalidRequestError(f"{member.address} is listed twice")
            if address in MODULE_ACCOUNTS:
                raise InvalidRequestError(
                    f"{member.address} is a module's account, and cannot vote"
                )
            if not member.weight:
                raise InvalidRequestError("weight is 0, and must be at least 1")
        weights[address] = member.weight
    WEIGHTS.set(ctx, dict(sorted(weights.items())))
