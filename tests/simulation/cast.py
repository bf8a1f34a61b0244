"""The accounts and contracts that random traffic plays with, set up in the demo genesis."""

from pathlib import Path
from typing import NamedTuple

from cronmod.sdk.addresses import GOV_ADDRESS
from cronmod.sdk.times import SECOND, to_duration
from cronmod_node.client import messages as build
from cronmod_node.client.keys import Key
from cronmod_node.demo_accounts import DEMO_ACCOUNTS
from cronmod_node.vm.engine import assemble

KEYS = {account.address: Key.from_mnemonic(account.mnemonic) for account in DEMO_ACCOUNTS}
ALICE, BOB, CAROL = USERS = tuple(KEYS)
RELAY_CODE = assemble(Path(__file__).with_name("relay.wat").read_text())
COUNTER_CODE_ID, RELAY_CODE_ID = 1, 2
INCREMENT, COUNT = {"increment": {}}, {"count": {}}


class Cast(NamedTuple):
    counter: str
    relay: str
    gov: str


def deliver(genesis, *messages):
    """Make the messages' effects part of genesis, and return their responses."""
    ctx = genesis.validate()
    responses = [genesis.machine.router.deliver(ctx, message) for message in messages]
    genesis.app_state = genesis.machine.export_app_state(ctx)
    return responses


def set_up(genesis):
    """Limits are low and votes short, so that a small chain meets them often."""
    genesis.add_accounts(dict.fromkeys(USERS, "1000000000ugold"), append=True)
    genesis.add_council_member(BOB)
    [*_, relay] = deliver(
        genesis,
        build.store_code(ALICE, RELAY_CODE),
        build.instantiate(ALICE, RELAY_CODE_ID, {}, label="relay", funds="1000000000000untrn"),
    )
    genesis.add_sub_authority(relay.address)
    with genesis.editing("gov") as gov:
        gov.params.voting_period.CopyFrom(to_duration(8 * SECOND))
        gov.params.expedited_voting_period.CopyFrom(to_duration(3 * SECOND))
    with genesis.editing("cron") as cron:
        cron.params.limit, cron.params.security_address = 2, CAROL
    with genesis.editing("cronmod") as extras:
        extras.params.schedule_gas_limit = 200_000
    with genesis.editing("job") as job:
        job.params.high_lane_gas = job.params.medium_lane_gas = job.params.low_lane_gas = 300_000
    counter = cron.scheduleList[0].msgs[0].contract
    return Cast(counter, relay.address, genesis.identity.addresses.text[GOV_ADDRESS])


def response(*submessages):
    """What to tell the relay, for it to succeed and send these."""
    attributes = [{"key": "note", "value": "0"}]
    events = [{"type": "relayed", "attributes": attributes}]
    return {
        "ok": {"messages": submessages, "attributes": attributes, "events": events, "data": "AQI="}
    }
