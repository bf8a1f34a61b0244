"""Starting a chain from a genesis, and exports in the shape that neutrond writes."""

import json
from base64 import b64encode
from contextlib import closing, contextmanager
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from cronmod.proto import wasm_pb
from cronmod.sdk.addresses import AddressCodec
from cronmod.sdk.times import SECOND, parse_time
from cronmod_node.app import App
from cronmod_node.demo_accounts import DEMO_ACCOUNTS
from cronmod_node.driver import BlockDriver
from cronmod_node.genesis import Genesis
from cronmod_node.store import Database
from cronmod_node.vm import Vm
from tests.support.contracts import wasm

ALICE, BOB, CAROL = (account.address for account in DEMO_ACCOUNTS)
START = parse_time("2030-01-01T00:00:00Z")
INCREMENT = '{"increment": {}}'


def new_genesis():
    return Genesis.new("test-1", time_ns=START)


def address(number):
    return AddressCodec("neutron").text[sha256(b"%d" % number).digest()]


COUNTER = address(0)


class Started:
    def __init__(self, genesis, database):
        self.app = App(database, Vm(None))
        self.driver = BlockDriver(self.app, genesis.init_chain_request())

    def run(self, blocks):
        """The heights at which each schedule ran, and with what outcome."""
        runs = {}
        for _ in range(blocks):
            block = self.driver.make_block(self.app.head.time_ns + SECOND)
            for event in block.response.events:
                if event.type in ("schedule_executed", "schedule_failed"):
                    name = next(a.value for a in event.attributes if a.key == "name")
                    key = name if event.type == "schedule_executed" else f"{name} failed"
                    runs.setdefault(key, []).append(block.height)
        return runs

    def count(self, contract):
        request = wasm_pb.QuerySmartContractStateRequest(
            address=contract, query_data=b'{"count":{}}'
        )
        path = "/cosmwasm.wasm.v1.Query/SmartContractState"
        answer, _ = self.app.route_query(path, request.SerializeToString())
        return json.loads(wasm_pb.QuerySmartContractStateResponse.FromString(answer).data)["count"]


@contextmanager
def started(genesis):
    with TemporaryDirectory() as folder, closing(Database(Path(folder), sync=False)) as database:
        yield Started(genesis, database)


def base64(data):
    return b64encode(data).decode()


def schedule(name, period=100, last=90, contract=COUNTER, msg=INCREMENT, **more):
    return {
        "name": name,
        "period": str(period),
        "msgs": [{"contract": contract, "msg": msg}],
        "last_execute_height": str(last),
        "execution_stage": "EXECUTION_STAGE_END_BLOCKER",
        **more,
    }


def cron_section(*schedules):
    return {"scheduleList": list(schedules), "params": {"security_address": BOB, "limit": "7"}}


def code(code_id=1, binary=None):
    binary = binary or wasm("counter")
    return {
        "code_id": str(code_id),
        "code_info": {
            "code_hash": base64(sha256(binary).digest()),
            "creator": ALICE,
            "instantiate_config": {"permission": "Everybody", "addresses": []},
        },
        "code_bytes": base64(binary),
        "pinned": False,
    }


def contract(at=COUNTER, code_id=1, state=None, label="counter"):
    position = {"block_height": "12", "tx_index": "48211"}
    return {
        "contract_address": at,
        "contract_info": {
            "code_id": str(code_id),
            "creator": ALICE,
            "admin": "",
            "label": label,
            "created": position,
            "ibc_port_id": "",
            "extension": None,
            "ibc2_port_id": "",
        },
        "contract_state": [
            {"key": key.hex().upper(), "value": base64(value)}
            for key, value in ({b"count": b"41"} if state is None else state).items()
        ],
        "contract_code_history": [
            {
                "operation": "CONTRACT_CODE_HISTORY_OPERATION_TYPE_INIT",
                "code_id": str(code_id),
                "updated": position,
                "msg": {},
            }
        ],
    }


def neutron_export(*schedules, height=150, codes=None, contracts=None):
    coins = [{"denom": "ibc/C4CF", "amount": "5"}, {"denom": "untrn", "amount": "777"}]
    return {
        "app_name": "neutrond",
        "app_version": "11.0.0",
        "genesis_time": "2023-05-10T15:00:00Z",
        "chain_id": "neutron-1",
        "initial_height": height + 1,
        "app_hash": None,
        "app_state": {
            "06-solomachine": None,
            "auth": {"accounts": [{"@type": "/cosmos.vesting.v1beta1.DelayedVestingAccount"}]},
            "bank": {
                "params": {"send_enabled": [], "default_send_enabled": True},
                "balances": [
                    {"address": ALICE, "coins": [{"denom": "untrn", "amount": "9"}]},
                    {"address": COUNTER, "coins": coins},
                ],
                "supply": [coins[0], {"denom": "untrn", "amount": "786"}],
                "denom_metadata": [{"base": "untrn", "symbol": "NTRN"}, {"base": "uother"}],
                "send_enabled": [],
            },
            "cron": cron_section(*schedules),
            "dex": {"tick_liquidity_list": [{"price": 1.5e300}]},
            "wasm": {
                "params": {
                    "code_upload_access": {"permission": "Nobody", "addresses": []},
                    "instantiate_default_permission": "Everybody",
                },
                "codes": [code()] if codes is None else codes,
                "contracts": [contract()] if contracts is None else contracts,
                "sequences": [
                    {"id_key": base64(b"\x04lastCodeId"), "value": "40"},
                    {"id_key": base64(b"\x04lastContractId"), "value": "70"},
                ],
            },
        },
        "consensus": {"validators": [], "params": {"block": {"max_gas": "330000000"}}},
    }


def saved(folder, document, name="export.json"):
    path = folder / name
    path.write_bytes(document if isinstance(document, bytes) else json.dumps(document).encode())
    return path
