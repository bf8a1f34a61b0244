"""Random messages that only governance may send. None can stop the chain or its traffic."""

from hashlib import sha256

from cronmod.proto import (
    auth_pb,
    bank_pb,
    comet_pb,
    consensus_pb,
    cron_pb,
    cronmod_pb,
    gov_pb,
    wasm_pb,
)
from cronmod.sdk.times import SECOND, to_duration
from tests.simulation.cast import ALICE, BOB, CAROL, USERS

ABSENT_VALIDATOR = sha256(b"absent").digest()


def random_change(rng, chain, gov):
    def changed(kind, request, **fields):
        params = chain.query(request()).params
        kept = {field.name: value for field, value in params.ListFields()}
        return kind(authority=gov, params=type(params)(**kept | fields))

    def params(module, **fields):
        return changed(module.MsgUpdateParams, module.QueryParamsRequest, **fields)

    def mostly(usual, rare):
        return rare if rng.random() < 0.15 else usual

    match rng.randrange(11):
        case 0:
            return params(auth_pb, tx_size_cost_per_byte=rng.randint(5, 15))
        case 1:
            return params(bank_pb, default_send_enabled=True)
        case 2:
            return params(cron_pb, limit=rng.randint(1, 3), security_address=rng.choice(USERS))
        case 3:
            return params(cronmod_pb, schedule_gas_limit=rng.choice((100_000, 200_000)))
        case 4:
            return params(gov_pb, voting_period=to_duration(rng.randint(5, 12) * SECOND))
        case 5:
            permission = mostly(wasm_pb.ACCESS_TYPE_EVERYBODY, wasm_pb.ACCESS_TYPE_NOBODY)
            return params(wasm_pb, instantiate_default_permission=permission)
        case 6 | 7:
            return changed(
                cronmod_pb.MsgUpdateJobParams,
                cronmod_pb.QueryJobParamsRequest,
                job_creation=mostly("JOB_CREATION_OPEN", "JOB_CREATION_AUTHORITIES"),
                job_gas_price=rng.choice(("0", "0.0025", "0.0025", "0.004")),
                base_gas=rng.choice((5_000, 10_000)),
                low_lane_gas=mostly(300_000, 200_000),
                deposit_per_byte=rng.choice(("0", "10", "25")),
            )
        case 8:
            block = comet_pb.BlockParams(max_bytes=-1, max_gas=rng.choice((3, 20)) * 10**6)
            return consensus_pb.MsgUpdateParams(authority=gov, block=block)
        case 9:
            members = [
                cronmod_pb.CouncilMember(address=address, weight=rng.randint(1, 3))
                for address in (ALICE, BOB, CAROL)[: rng.randint(2, 3)]
            ]
            return cronmod_pb.MsgUpdateCouncil(authority=gov, members=members)
        case 10:
            return cronmod_pb.MsgUpdateValidators(authority=gov, validators=[_seat(rng, chain)])


def _seat(rng, chain):
    """Any three of the four founders always keep over two thirds of the power."""
    seated = chain.query(cronmod_pb.QueryValidatorsRequest()).validators
    keys = [validator.public_key for validator in seated]
    if (key := rng.choice([*keys, ABSENT_VALIDATOR])) == ABSENT_VALIDATOR:
        return cronmod_pb.Validator(public_key=key, power=0 if key in keys else 1)
    return cronmod_pb.Validator(public_key=key, power=rng.randint(10, 12))
