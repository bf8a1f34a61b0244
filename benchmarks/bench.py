"""A chain on disk with a workload's accounts and contracts, and the balances that are expected."""

import json
from base64 import urlsafe_b64encode
from collections import Counter
from hashlib import sha256

from benchmarks.workloads import BUILD
from cronmod.proto import abci_pb, comet_pb, wasm_pb
from cronmod.schedules.state import CRON_ADDRESS
from cronmod.sdk.addresses import DEFAULT_PREFIX, GOV_ADDRESS, AddressCodec
from cronmod.sdk.coins import DEFAULT_DENOM
from cronmod.sdk.context import Context
from cronmod.sdk.store import Store
from cronmod.sdk.times import SECOND, parse_time, to_timestamp
from cronmod_node.app import App
from cronmod_node.client.keys import Key
from cronmod_node.modules.chain import record_head
from cronmod_node.node.home import Home
from cronmod_node.store import Database
from cronmod_node.vm import Vm

CHAIN_ID = "bench"
GENESIS_TIME = parse_time("2030-01-01T00:00:00Z")
TOKEN_SUPPLY = 10**15
ACCOUNT_BALANCE = 10**15
SMART_QUERY = "/cosmwasm.wasm.v1.Query/SmartContractState"

# Apart from the chain's own, so that preparing a round fills none of its caches.
ADDRESSES = AddressCodec(DEFAULT_PREFIX)
CRON, GOV = ADDRESSES.text[CRON_ADDRESS], ADDRESSES.text[GOV_ADDRESS]
TOKEN = {
    "name": "Bench",
    "symbol": "BENCH",
    "decimals": 6,
    "initial_balances": [{"address": CRON, "amount": str(TOKEN_SUPPLY)}],
}


def digest(label, index):
    return sha256(f"{label}/{index}".encode()).digest()


def recipient(index):
    return ADDRESSES.text[digest("recipient", index)[:20]]


def transfer(to, amount):
    return f'{{"transfer":{{"recipient":"{to}","amount":"{amount}"}}}}'


def _asking_balance(owner):
    return f'{{"balance":{{"address":"{owner}"}}}}'.encode()


def balance_path(contract, owner):
    query = urlsafe_b64encode(_asking_balance(owner)).decode()
    return f"/cosmwasm/wasm/v1/contract/{contract}/smart/{query}"


def balance_query(contract, owner):
    query = _asking_balance(owner)
    return wasm_pb.QuerySmartContractStateRequest(
        address=contract, query_data=query
    ).SerializeToString()


def read_balance(answer):
    data = wasm_pb.QuerySmartContractStateResponse.FromString(answer).data
    return int(json.loads(data)["balance"])


def variant(wasm, index):
    """Each copy after the first gets its own checksum, from an empty custom section."""
    name = f"copy{index}".encode()
    return wasm + bytes([0, len(name) + 1, len(name)]) + name if index else wasm


def open_app(home):
    """As a node opens it: default caches, and a sync in every commit."""
    return App(Database(Home(home).database), Vm(Home(home).compiled_contracts))


def finalize_and_commit(app, request):
    """From the request's bytes to the reply's."""
    reply = app.finalize_block(abci_pb.RequestFinalizeBlock.FromString(request)).SerializeToString()
    app.commit(abci_pb.RequestCommit())
    return reply


def block_request(app, txs=()):
    height = app.head.height + 1
    time = to_timestamp(GENESIS_TIME + height * SECOND)
    return abci_pb.RequestFinalizeBlock(txs=txs, height=height, time=time).SerializeToString()


class Bench:
    def __init__(self, workload, home):
        self.workload = workload
        self.home = home
        self.keys = [Key(digest("account", index)) for index in range(workload.account_count)]
        # By asset (the denomination, or a cw20 contract) and owner.
        self.ledger = Counter({(DEFAULT_DENOM, key.address): ACCOUNT_BALANCE for key in self.keys})
        self.app = open_app(home)
        self._start()
        self.contracts = [] if workload.call == "bank" else self._deploy()

    def reopen(self):
        self.app.database.close()
        self.app = open_app(self.home)

    def set_up(self, messages):
        """Commit a block of nothing but these messages, with no signatures and no gas limit."""
        app, head = self.app, self.app.head
        ctx = Context(
            Store(app.database.latest), head.chain, head.height + 1, head.time_ns + SECOND
        )
        record_head(ctx)
        responses = [app.machine.router.deliver(ctx, message) for message in messages]
        app.database.commit(app.database.stage(ctx.store.changes()), ctx.height)
        app.reload()
        return responses

    def contract(self, index):
        """The one that a numbered schedule or account deals with."""
        return self.contracts[index % len(self.contracts)]

    def give_tokens(self, owners, amount=10**9):
        self.set_up(
            wasm_pb.MsgExecuteContract(
                sender=CRON, contract=self.contract(index), msg=transfer(owner, amount).encode()
            )
            for index, owner in enumerate(owners)
        )
        for index, owner in enumerate(owners):
            self.expect_transfer(self.contract(index), CRON, owner, amount)

    def expect_transfer(self, asset, sender, to, amount):
        self.ledger[asset, sender] -= amount
        self.ledger[asset, to] += amount

    def check_balances(self):
        for (asset, owner), expected in self.ledger.items():
            if asset == DEFAULT_DENOM:
                with self.app.read() as ctx:
                    held = self.app.machine.bank.balance(ctx, ctx.chain.addresses.raw[owner], asset)
            else:
                held = read_balance(
                    self.app.route_query(SMART_QUERY, balance_query(asset, owner))[0]
                )
            assert held == expected, f"{owner} holds {held} of {asset}, not {expected}"
        return len(self.ledger)

    def _start(self):
        state = self.app.machine.default_app_state()
        coins = [{"denom": DEFAULT_DENOM, "amount": str(ACCOUNT_BALANCE)}]
        state["bank"]["balances"] = [{"address": key.address, "coins": coins} for key in self.keys]
        state["council"]["members"] = [{"address": self.keys[0].address, "weight": "1"}]
        self.app.init_chain(
            abci_pb.RequestInitChain(
                chain_id=CHAIN_ID,
                time=to_timestamp(GENESIS_TIME),
                app_state_bytes=json.dumps(state).encode(),
                consensus_params=comet_pb.ConsensusParams(
                    block=comet_pb.BlockParams(max_bytes=-1, max_gas=2**40)
                ),
            )
        )
        finalize_and_commit(self.app, block_request(self.app))

    def _deploy(self):
        workload, creator = self.workload, self.keys[0].address
        wasm = (BUILD / workload.wasm).read_bytes()
        codes = self.set_up(
            wasm_pb.MsgStoreCode(sender=creator, wasm_byte_code=variant(wasm, index))
            for index in range(workload.codes)
        )
        is_token = workload.call == "cw20"
        instances = self.set_up(
            wasm_pb.MsgInstantiateContract(
                sender=creator,
                code_id=codes[index % len(codes)].code_id,
                label="bench",
                msg=json.dumps(TOKEN if is_token else {}).encode(),
            )
            for index in range(workload.contracts)
        )
        if is_token:
            self.ledger.update({(instance.address, CRON): TOKEN_SUPPLY for instance in instances})
        return [instance.address for instance in instances]
