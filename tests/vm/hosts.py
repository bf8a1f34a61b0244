"""A host over a dictionary, and a contract bound to one."""

import json

from cronmod.sdk.errors import InvalidAddressError
from cronmod.sdk.gas import GasMeter


def encode(value):
    return json.dumps(value, separators=(",", ":")).encode()


ENV = encode(
    {
        "block": {"height": 12345, "time": "1571797419879305533", "chain_id": "cronmod-test"},
        "transaction": {"index": 3},
        "contract": {"address": "contract"},
    }
)


def info(sender):
    return encode({"sender": sender, "funds": []})


class DictHost:
    """Storage is free. An address is valid in lower case, and its bytes are its text reversed."""

    def __init__(self, code=b""):
        self.storage = {}
        self.wasm = code
        self.code_requests = 0

    def read(self, key):
        return self.storage.get(key)

    def write(self, key, value):
        if value is None:
            self.storage.pop(key, None)
        else:
            self.storage[key] = value

    def scan(self, start, end, reverse):
        pairs = sorted(self.storage.items(), reverse=reverse)
        return (
            (key, value)
            for key, value in pairs
            if (start is None or key >= start) and (end is None or key < end)
        )

    def query(self, request):
        return b'{"error":{"unsupported_request":{"kind":"any"}}}'

    def validate_address(self, text):
        if not text.islower():
            raise InvalidAddressError("not lower case")

    def canonical_address(self, text):
        self.validate_address(text)
        return text.encode()[::-1]

    def human_address(self, raw):
        return raw[::-1].decode()

    def code(self):
        self.code_requests += 1
        return self.wasm


class Contract:
    def __init__(self, vm, code, host=None):
        self.vm = vm
        self.host = host or DictHost(code)
        self.info = vm.load(code)

    def call(self, entry="execute", args=(b"{}", b"{}", b"{}"), *, gas=None, read_only=False):
        self.gas = gas or GasMeter(10_000_000)
        return self.vm.call(
            self.info.checksum, entry, args, self.host, self.gas, read_only=read_only
        )

    def send(self, entry, message, *, sender="alice", gas=None):
        return json.loads(self.call(entry, (ENV, info(sender), encode(message)), gas=gas))

    def query(self, message, *, gas=None):
        return json.loads(self.call("query", (ENV, encode(message)), gas=gas, read_only=True))
