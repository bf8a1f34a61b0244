"""What the chain knows of itself. It is all in state, since state sync never sees genesis."""

from collections.abc import Mapping
from functools import cache

from cronmod.proto import cronmod_pb
from cronmod.sdk.addresses import DEFAULT_PREFIX, AddressCodec
from cronmod.sdk.coins import check_denom
from cronmod.sdk.collections import Schema, record
from cronmod.sdk.context import ChainIdentity, Context
from cronmod.sdk.errors import located
from cronmod.sdk.module import Module
from cronmod.sdk.store import Reader, Store
from cronmod.sdk.times import to_timestamp
from cronmod_node.modules import consensus

_SCHEMA = Schema("chain")
_IDENTITY = _SCHEMA.item(1, record(tuple[str, str, str]))
# The height and time of the last block.
_HEAD = _SCHEMA.item(2, record(tuple[int, int]))

_shared_codec = cache(AddressCodec)


def read_identity(chain_id: str, section: cronmod_pb.ChainGenesisState) -> ChainIdentity:
    with located("denom"):
        denom = check_denom(section.denom)
    return ChainIdentity(chain_id, _shared_codec(section.prefix), denom)


def open_context(state: Reader) -> Context:
    """A context at the height and time of the last block in `state`. Its writes go nowhere."""
    ctx = Context(Store(state), ChainIdentity("", _shared_codec(DEFAULT_PREFIX), ""), 0, 0)
    chain_id, prefix, denom = _IDENTITY.get(ctx)
    ctx.chain = ChainIdentity(chain_id, _shared_codec(prefix), denom)
    ctx.height, ctx.time_ns = _HEAD.get(ctx)
    return ctx


def record_head(ctx: Context) -> None:
    _HEAD.set(ctx, (ctx.height, ctx.time_ns))


class ChainModule(Module[cronmod_pb.ChainGenesisState]):
    name = "chain"

    def services(self) -> Mapping[str, object]:
        return {
            "cosmos.consensus.v1.Msg": consensus.Messages(),
            "cosmos.consensus.v1.Query": consensus.Queries(),
            "cronmod.v1.ChainMsg": consensus.Messages(),
            "cronmod.v1.ChainQuery": _Queries(),
        }

    def default_genesis(self, denom: str) -> cronmod_pb.ChainGenesisState:
        return cronmod_pb.ChainGenesisState(prefix=DEFAULT_PREFIX, denom=denom)

    def import_genesis(self, ctx: Context, section: cronmod_pb.ChainGenesisState, /) -> None:
        _IDENTITY.set(ctx, (ctx.chain.chain_id, section.prefix, section.denom))
        record_head(ctx)

    def export_genesis(self, ctx: Context) -> cronmod_pb.ChainGenesisState:
        chain = ctx.chain
        return cronmod_pb.ChainGenesisState(prefix=chain.addresses.prefix, denom=chain.denom)


class _Queries:
    def chain_info(
        self, ctx: Context, _: cronmod_pb.QueryChainInfoRequest
    ) -> cronmod_pb.QueryChainInfoResponse:
        return cronmod_pb.QueryChainInfoResponse(
            chain_id=ctx.chain.chain_id,
            prefix=ctx.chain.addresses.prefix,
            denom=ctx.chain.denom,
            height=ctx.height,
            time=to_timestamp(ctx.time_ns),
        )

    def validators(
        self, ctx: Context, _: cronmod_pb.QueryValidatorsRequest
    ) -> cronmod_pb.QueryValidatorsResponse:
        validators = [
            cronmod_pb.Validator(public_key=key, power=power)
            for key, power in consensus.VALIDATORS.get(ctx).items()
        ]
        return cronmod_pb.QueryValidatorsResponse(validators=validators)
