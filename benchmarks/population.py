"""Fills the demo genesis with accounts, schedules and funded jobs that all move one cw20 token."""

import json

from benchmarks.bench import ACCOUNT_BALANCE, CRON, GOV, TOKEN, digest, recipient, transfer
from benchmarks.workloads import BUILD, WORKLOADS
from cronmod.proto import cron_pb, wasm_pb
from cronmod.sdk.coins import DEFAULT_DENOM, Coin
from cronmod_node.client import EveryBlocks, Key, Stage, call
from cronmod_node.client import messages as build
from cronmod_node.client.specs import job_spec
from cronmod_node.demo_accounts import DEMO_ACCOUNTS
from cronmod_node.modules.auth import ACCOUNTS

ALICE = DEMO_ACCOUNTS[0].address
JOB_GAS = 60_000
TX_GAS = 100_000


class Population:
    """Call it with a genesis. Schedules alternate between the stages, and so do jobs."""

    def __init__(self, *, accounts, schedules, jobs, period):
        self.keys = [Key(digest("account", index)) for index in range(accounts)]
        self.schedules, self.jobs, self.period = schedules, jobs, period

    def __call__(self, genesis):
        coins = (Coin(DEFAULT_DENOM, ACCOUNT_BALANCE),)
        genesis.add_accounts({key.address: coins for key in self.keys})
        genesis.consensus_params.block.max_gas = max(len(self.keys) * TX_GAS * 3 // 2, 20_000_000)
        with genesis.editing("job") as section:
            section.params.low_lane_gas += self.jobs * JOB_GAS // self.period
        ctx, router = genesis.validate(), genesis.machine.router

        def deliver(message):
            return router.deliver(ctx, message)

        self.token = self._deploy_token(deliver)
        limit = cron_pb.Params(limit=max(self.schedules, 1))
        deliver(cron_pb.MsgUpdateParams(authority=GOV, params=limit))
        for index in range(self.schedules):
            calls = [(self.token, json.loads(transfer(recipient(index), 1)))]
            deliver(build.add_schedule(GOV, f"schedule-{index}", self.period, calls, index % 2))
        jobs = [deliver(self.job(index)).address for index in range(self.jobs)]
        for holder in jobs + [key.address for key in self.keys]:
            gift = transfer(holder, 10**9).encode()
            deliver(wasm_pb.MsgExecuteContract(sender=CRON, contract=self.token, msg=gift))
        raw = ctx.chain.addresses.raw
        self.numbers = [ACCOUNTS.peek(ctx, raw[key.address]).number for key in self.keys]
        self.chain_id = genesis.chain_id
        genesis.app_state = genesis.machine.export_app_state(ctx)

    def job(self, index):
        message = call(self.token, json.loads(transfer(recipient(index), 1)))
        spec = job_spec(
            EveryBlocks(self.period), [message], gas_limit=JOB_GAS, stage=Stage(index % 2)
        )
        return build.create_job(ALICE, f"job-{index}", spec, fund=f"{10**8}{DEFAULT_DENOM}")

    def transfer_tx(self, index, sequence):
        key = self.keys[index]
        message = wasm_pb.MsgExecuteContract(
            sender=key.address, contract=self.token, msg=transfer(recipient(index), 1).encode()
        )
        return key.sign_tx(
            [message],
            chain_id=self.chain_id,
            account_number=self.numbers[index],
            sequence=sequence,
            gas_limit=TX_GAS,
            fee=(Coin(DEFAULT_DENOM, TX_GAS // 400),),
        )

    def _deploy_token(self, deliver):
        code = deliver(build.store_code(ALICE, (BUILD / WORKLOADS["due-1000"].wasm).read_bytes()))
        return deliver(build.instantiate(ALICE, code.code_id, TOKEN, label="token")).address
