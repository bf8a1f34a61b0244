"""CometBFT's parameters and validator set, which governance changes and export carries over.

CometBFT halts on an update that it finds invalid, so every rule of its own is checked here first.
"""

from collections.abc import Iterable, Mapping

from cronmod.proto import abci_pb, comet_crypto_pb, comet_pb, consensus_pb, cronmod_pb
from cronmod.sdk.collections import Schema, message, record
from cronmod.sdk.context import Context
from cronmod.sdk.errors import InvalidRequestError, NotSupportedError, located
from cronmod.sdk.module import require_gov
from cronmod.sdk.times import SECOND, nanoseconds, to_duration

APP_VERSION = 1
DEFAULT_BLOCK_GAS = 20_000_000
MAX_VALIDATORS = 200
# With every place taken, the total stays under CometBFT's limit of 2^60.
MAX_VALIDATOR_POWER = 2**50

_KEY_TYPE = "ed25519"
_KEY_BYTES = 32
# The lower bounds leave room for evidence, a commit, and a proposal that undoes the change.
_MIN_BLOCK_BYTES, _MAX_BLOCK_BYTES = 256 << 10, 100 << 20
_MIN_BLOCK_GAS, _MAX_BLOCK_GAS = 2_000_000, 2**40

_SCHEMA = Schema("consensus")
PARAMS = _SCHEMA.item(1, message(comet_pb.ConsensusParams).cached())
# Power by public key, in key order.
VALIDATORS = _SCHEMA.item(2, record(dict[bytes, int]).cached())


def default_params() -> comet_pb.ConsensusParams:
    return comet_pb.ConsensusParams(
        block=comet_pb.BlockParams(max_bytes=21 << 20, max_gas=DEFAULT_BLOCK_GAS),
        evidence=comet_pb.EvidenceParams(
            max_age_num_blocks=100_000,
            max_age_duration=to_duration(48 * 3600 * SECOND),
            max_bytes=1 << 20,
        ),
        validator=comet_pb.ValidatorParams(pub_key_types=[_KEY_TYPE]),
        version=comet_pb.VersionParams(app=APP_VERSION),
        abci=comet_pb.ABCIParams(),
    )


def import_genesis(ctx: Context, request: abci_pb.RequestInitChain) -> None:
    params = default_params()
    _replace_sections(params, request.consensus_params)
    # CometBFT's default is no limit, under which one endless contract would stop the chain.
    if params.block.max_gas == -1:
        params.block.max_gas = DEFAULT_BLOCK_GAS
    with located("consensus_params"):
        _set_params(ctx, params)
    VALIDATORS.set(ctx, {})
    if request.validators:
        with located("validators"):
            _update_validators(ctx, ((v.pub_key.ed25519, v.power) for v in request.validators))


def validator_updates(
    before: Mapping[bytes, int], after: Mapping[bytes, int]
) -> list[abci_pb.ValidatorUpdate]:
    return [
        abci_pb.ValidatorUpdate(
            pub_key=comet_crypto_pb.PublicKey(ed25519=key), power=after.get(key, 0)
        )
        for key in sorted({**before, **after})
        if before.get(key) != after.get(key)
    ]


class Messages:
    def update_params(
        self, ctx: Context, update: consensus_pb.MsgUpdateParams
    ) -> consensus_pb.MsgUpdateParamsResponse:
        require_gov(ctx, update.authority)
        params = comet_pb.ConsensusParams()
        params.CopyFrom(PARAMS.get(ctx))
        enable_height = params.abci.vote_extensions_enable_height
        _replace_sections(params, update)
        if params.abci.vote_extensions_enable_height != enable_height:
            raise NotSupportedError("this chain has no use for vote extensions")
        _set_params(ctx, params)
        return consensus_pb.MsgUpdateParamsResponse()

    def update_validators(
        self, ctx: Context, update: cronmod_pb.MsgUpdateValidators
    ) -> cronmod_pb.MsgUpdateValidatorsResponse:
        require_gov(ctx, update.authority)
        with located("validators"):
            _update_validators(ctx, ((v.public_key, v.power) for v in update.validators))
        return cronmod_pb.MsgUpdateValidatorsResponse()


class Queries:
    def params(
        self, ctx: Context, _: consensus_pb.QueryParamsRequest
    ) -> consensus_pb.QueryParamsResponse:
        return consensus_pb.QueryParamsResponse(params=PARAMS.get(ctx))


def _replace_sections(
    params: comet_pb.ConsensusParams,
    source: comet_pb.ConsensusParams | consensus_pb.MsgUpdateParams,
) -> None:
    for section in ("block", "evidence", "validator", "abci"):
        if source.HasField(section):
            getattr(params, section).CopyFrom(getattr(source, section))


def _set_params(ctx: Context, params: comet_pb.ConsensusParams) -> None:
    block, evidence = params.block, params.evidence
    block_bytes = _MAX_BLOCK_BYTES if block.max_bytes == -1 else block.max_bytes
    age = evidence.max_age_duration
    for name, value, least, most in (
        ("block.max_bytes", block_bytes, _MIN_BLOCK_BYTES, _MAX_BLOCK_BYTES),
        ("block.max_gas", block.max_gas, _MIN_BLOCK_GAS, _MAX_BLOCK_GAS),
        ("evidence.max_age_num_blocks", evidence.max_age_num_blocks, 1, 2**62),
        ("evidence.max_age_duration in nanoseconds", nanoseconds(age), 1, 2**62),
        ("evidence.max_age_duration.nanos", age.nanos, 0, SECOND - 1),
        ("evidence.max_bytes", evidence.max_bytes, 0, block_bytes // 2),
    ):
        if not least <= value <= most:
            raise InvalidRequestError(f"{name} must be from {least} to {most}, not {value}")
    if list(params.validator.pub_key_types) != [_KEY_TYPE]:
        raise NotSupportedError(f'validator.pub_key_types must be ["{_KEY_TYPE}"]')
    PARAMS.set(ctx, params)


def _update_validators(ctx: Context, changes: Iterable[tuple[bytes, int]]) -> None:
    validators = dict(VALIDATORS.get(ctx))
    listed = set()
    for index, (key, power) in enumerate(changes):
        with located(f"entry {index}"):
            if len(key) != _KEY_BYTES:
                raise InvalidRequestError(
                    f"the key must be the {_KEY_BYTES} bytes of an Ed25519 key"
                )
            if key in listed:
                raise InvalidRequestError("the key is listed twice")
            if not 0 <= power <= MAX_VALIDATOR_POWER:
                raise InvalidRequestError(f"power must be from 0 to 2^50, not {power}")
            if power:
                validators[key] = power
            elif validators.pop(key, None) is None:
                raise InvalidRequestError("power 0 removes a validator, and this key is not one")
        listed.add(key)
    if not 0 < len(validators) <= MAX_VALIDATORS:
        raise InvalidRequestError(
            f"the chain needs 1 to {MAX_VALIDATORS} validators, not {len(validators)}"
        )
    _require_seated_majority(VALIDATORS.find_committed(ctx) or {}, validators)
    VALIDATORS.set(ctx, dict(sorted(validators.items())))


def _require_seated_majority(seated: Mapping[bytes, int], validators: Mapping[bytes, int]) -> None:
    """A new key may be mistyped or offline. With a third of the power, that would end the chain."""
    total = sum(validators.values())
    joining = sum(power for key, power in validators.items() if key not in seated)
    if seated and 3 * joining >= total:
        raise InvalidRequestError(
            f"new validators would hold {joining} of {total} power, and stop the chain if they "
            "did not sign; add them with under a third, and raise their power once they sign"
        )
