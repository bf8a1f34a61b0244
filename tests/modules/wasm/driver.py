"""The in-process chain, with every field of the wasm messages in reach."""

import json
from contextlib import contextmanager

import pytest

from cronmod.proto import bank_pb, message_class, result_pb, wasm_pb
from cronmod.sdk.addresses import GOV_ADDRESS
from cronmod.sdk.cosmos_json import from_json, to_json
from cronmod.sdk.errors import ChainError
from cronmod_node.client.results import RefusedError
from cronmod_node.testing import Chain
from tests.support.contracts import wasm
from tests.vm import wat

FIRST_CONTRACT = "neutron14hj2tavq8fpesdwxxcu44rty3hh90vhujrvcmstl4zr3txmfvw9s5c2epq"

# Turns a JSON string, with one letter from a to p for each half of a byte, into the result.
ECHO = """
  (local.set $j (i32.load (local.get $message)))
  (i32.store offset=8 (local.get $message)
    (i32.sub (i32.shr_u (i32.load offset=8 (local.get $message)) (i32.const 1)) (i32.const 1)))
  (loop $next
    (if (i32.lt_u (local.get $i) (i32.load offset=8 (local.get $message))) (then
      (i32.store8 (i32.add (local.get $j) (local.get $i))
        (call $byte (i32.add (local.get $j) (i32.shl (local.get $i) (i32.const 1)))))
      (local.set $i (i32.add (local.get $i) (i32.const 1)))
      (br $next))))
  (return (local.get $message))"""
ECHO_HELPERS = f"""
  (func $byte (param $at i32) (result i32)
    (i32.or
      (i32.shl (i32.sub (i32.load8_u offset=1 (local.get $at)) (i32.const 97)) (i32.const 4))
      (i32.sub (i32.load8_u offset=2 (local.get $at)) (i32.const 97))))
  (func (export "instantiate") (param i32 i32 i32) (result i32) {wat.region(0)})"""
HEX_TO_LETTERS = str.maketrans("0123456789abcdef", "abcdefghijklmnop")


@contextmanager
def fails(code, words):
    with pytest.raises((RefusedError, ChainError)) as caught:
        yield
    assert words in str(caught.value)
    assert code in (None, caught.value.code), caught.value


def encoded(message):
    return message if isinstance(message, bytes) else json.dumps(message).encode()


def spelled(result):
    """The message for which the echo contract returns these bytes, or this value as JSON."""
    return encoded(result).hex().translate(HEX_TO_LETTERS)


class Driver:
    """After a message, `events` holds what it emitted and `gas_used` its transaction's gas."""

    def __init__(self, section=None, *, app_state=None, reuse_instances=True):
        state = (app_state or {}) | ({"wasm": to_json(section, exact=True)} if section else {})
        self.chain = Chain(state, max_block_gas=50_000_000, reuse_instances=reuse_instances)
        self.chain.advance()
        self.keys = {key.address: key for key in (self.chain.alice, self.chain.bob)}
        self.alice, self.bob = self.keys
        self.gov = self.chain.app.head.chain.addresses.text[GOV_ADDRESS]
        self.balance, self.smart = self.chain.balance, self.chain.query_contract

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.chain.close()

    def send(self, message, gas=20_000_000):
        app = self.chain.app
        signer = app.machine.router.signer(app.head, message)
        if signer == GOV_ADDRESS:
            # A proposal reports no response, so this one is blank.
            self.chain.govern(message)
            return message_class(f"{message.DESCRIPTOR.full_name}Response")()
        key = self.keys[app.head.chain.addresses.text[signer]]
        block = self.chain.make_block([self.chain.sign(message, sender=key, gas=gas)])
        (result,) = block.response.tx_results
        self.gas_used = result.gas_used
        if result.code:
            raise RefusedError(result.codespace, result.code, result.log)
        events = [(e.type, [(a.key, a.value) for a in e.attributes]) for e in result.events]
        _, *self.events = [(kind, rest[:-1]) for kind, rest in events if rest[-1][0] == "msg_index"]
        (response,) = result_pb.TxMsgData.FromString(result.data).msg_responses
        return message_class(response.type_url[1:]).FromString(response.value)

    def event(self, kind):
        (attributes,) = [attributes for found, attributes in self.events if found == kind]
        return attributes

    def kinds(self):
        return [kind for kind, _ in self.events]

    def ask(self, method, **fields):
        return self.chain.query(getattr(wasm_pb, f"Query{method}Request")(**fields))

    def store(self, code, *, sender=None, gas=20_000_000, **fields):
        code = wasm(code) if isinstance(code, str) else code
        message = wasm_pb.MsgStoreCode(sender=sender or self.alice, wasm_byte_code=code, **fields)
        return self.send(message, gas).code_id

    def instantiate(self, code_id, message=b"{}", **fields):
        kind = (
            wasm_pb.MsgInstantiateContract2 if "salt" in fields else wasm_pb.MsgInstantiateContract
        )
        fields = {"sender": self.alice, "label": "test"} | fields
        return self.send(kind(code_id=code_id, msg=encoded(message), **fields)).address

    def execute(self, contract, message, *, sender=None, funds=(), gas=20_000_000):
        call = wasm_pb.MsgExecuteContract(
            sender=sender or self.alice, contract=contract, msg=encoded(message), funds=funds
        )
        return self.send(call, gas).data

    def migrate(self, contract, code_id, message, *, sender=None):
        move = wasm_pb.MsgMigrateContract(
            sender=sender or self.alice, contract=contract, code_id=code_id, msg=encoded(message)
        )
        return self.send(move).data

    def deploy_echo(self):
        code = wat.contract(ECHO, regions=[b'{"ok":{}}'], extra=ECHO_HELPERS)
        return self.instantiate(self.store(bytes(code)))

    def fund(self, address, amount):
        coins = [{"denom": "untrn", "amount": str(amount)}]
        self.send(bank_pb.MsgSend(from_address=self.alice, to_address=address, amount=coins))

    def supply(self):
        return int(self.chain.query(bank_pb.QuerySupplyOfRequest(denom="untrn")).amount.amount)

    def export(self):
        return from_json(self.chain.export_state()["wasm"], wasm_pb.GenesisState)

    def stored(self):
        with self.chain.app.read() as ctx:
            return dict(ctx.store.iterate(b"wasm/", b"wasm0", False))
