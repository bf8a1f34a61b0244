"""The chain of `cronmod dev`: funded accounts, a contract, and a schedule that calls it."""

from importlib.resources import files
from typing import NamedTuple

from cronmod.proto import cron_pb, wasm_pb
from cronmod.sdk.coins import DEFAULT_DENOM, Coin
from cronmod_node.demo_accounts import DEMO_ACCOUNTS, DemoAccount
from cronmod_node.genesis.document import Genesis

__all__ = ["DEMO_ACCOUNTS", "DEMO_PERIOD", "DEMO_SCHEDULE", "Demo", "demo_genesis"]

DEMO_BALANCE = 10**15
DEMO_SCHEDULE = "demo"
DEMO_PERIOD = 5


class Demo(NamedTuple):
    genesis: Genesis
    accounts: tuple[DemoAccount, ...]
    contract: str
    code_id: int


def demo_genesis(chain_id: str = "cronmod-dev", time_ns: int | None = None) -> Demo:
    """alice is a sub-authority, the council and the contract's admin. It has no validator."""
    alice = DEMO_ACCOUNTS[0].address
    genesis = Genesis.new(chain_id, time_ns=time_ns)
    coins = (Coin(DEFAULT_DENOM, DEMO_BALANCE),)
    genesis.add_accounts({account.address: coins for account in DEMO_ACCOUNTS})
    genesis.add_sub_authority(alice)
    genesis.add_council_member(alice)
    code_id, contract = _deploy_counter(genesis, alice)
    with genesis.editing("cron") as cron:
        increment = cron_pb.MsgExecuteContract(contract=contract, msg='{"increment":{}}')
        cron.scheduleList.add(name=DEMO_SCHEDULE, period=DEMO_PERIOD, msgs=[increment])
    return Demo(genesis, DEMO_ACCOUNTS, contract, code_id)


def _deploy_counter(genesis: Genesis, owner: str) -> tuple[int, str]:
    ctx, machine = genesis.validate(), genesis.machine
    code = files("cronmod_node").joinpath("demo/counter.wasm").read_bytes()
    machine.router.deliver(ctx, wasm_pb.MsgStoreCode(sender=owner, wasm_byte_code=code))
    instantiate = wasm_pb.MsgInstantiateContract(
        sender=owner, admin=owner, code_id=1, label="demo counter", msg=b"{}"
    )
    machine.router.deliver(ctx, instantiate)
    genesis.set_section("wasm", wasm := machine.wasm.export_genesis(ctx))
    return wasm.codes[0].code_id, wasm.contracts[0].contract_address
