"""One contract on two VMs, ours and the reference, with every call compared.

The reference's copy has a `nop` for each unit of the manual's surcharges on instructions. Our VM
reports its other surcharges, so gas must agree exactly.
"""

import json
import re
import subprocess
from base64 import b64decode, b64encode
from collections import Counter
from dataclasses import dataclass, field
from hashlib import sha256

from cronmod.sdk.addresses import AddressCodec
from cronmod.sdk.errors import ChainError, InvalidAddressError, printable
from cronmod.sdk.gas import GasMeter
from cronmod_node.vm.limits import CAPABILITIES
from cronmod_node.vm.prices import VM_GAS_PER_SDK_GAS
from tests.support.toolchain import go_program
from tests.vm.hosts import DictHost, encode
from tests.vm.surcharges import padded

CODEC = AddressCodec("neutron")
CONTRACT = CODEC.text[bytes(32)]
PEOPLE = [CODEC.text[bytes([n]) * 20] for n in range(1, 6)]

# Each kind of failure: a pattern for the reference's words, then our words.
FAILURES = {
    "out of gas": ("[Oo]ut of gas", "out of gas"),
    "abort": ("Aborted: ", "the contract aborted: "),
    "unreachable": ("RuntimeError: unreachable", "reached an unreachable instruction"),
    "arithmetic": ("integer overflow|invalid conversion|divide by zero", "divided by zero or"),
    "region too long": (
        "Region length too big|(Key|Value) too big",
        "bytes to an import whose limit is",
    ),
    "region too small": ("Region too small", "region too small for the data"),
    "bad region": ("Got an invalid region", "invalid memory region"),
    "bad sections": ("Got an invalid section", "Got an invalid section"),
    "bad order": ("Got an invalid value for iteration order", "unknown iteration order"),
    "bad iterator": ("Iterator with ID", "which does not exist"),
    "write in query": ("Must not call a writing storage function", "write to storage in a query"),
    "no entry point": ("Could not get export", "entry point"),
}
# An instruction that traps stops the VMs between different payments. A missing entry point we
# notice before paying to pass any argument.
GAS_DIFFERS = {"arithmetic", "no entry point"}


def base64(raw):
    return b64encode(raw).decode()


def pruned(value):
    """Go parses JSON into its own types, which add or omit empty fields when written out again."""
    if isinstance(value, list):
        return [pruned(item) for item in value]
    if isinstance(value, dict):
        return {key: pruned(item) for key, item in value.items() if item not in (None, "", [])}
    return value


class RecordingHost(DictHost):
    """Logs each thing that a contract asks, in order."""

    def __init__(self, code):
        super().__init__(code)
        self.log = []

    def read(self, key):
        self.log.append(("read", key))
        return super().read(key)

    def write(self, key, value):
        self.log.append(("write", key, value))
        super().write(key, value)

    def scan(self, start, end, reverse):
        self.log.append(("scan", start, end, reverse))
        return super().scan(start, end, reverse)

    def validate_address(self, text):
        self.log.append(("validate_address", text))
        CODEC.raw[text]

    def canonical_address(self, text):
        self.log.append(("canonical_address", text))
        return CODEC.raw[text]

    def human_address(self, raw):
        self.log.append(("human_address", raw))
        return CODEC.text[raw]

    def query(self, request):
        request = pruned(json.loads(request))
        self.log.append(("query", request))
        coin = {"denom": "untrn", "amount": "1234"}
        match request:
            case {"bank": {"all_balances": _}}:
                answer = {"amount": [coin]}
            case {"bank": _}:
                answer = {"amount": coin}
            case {"wasm": {"smart": {"contract_addr": address}}} if address == CONTRACT:
                answer = {"hashed": base64(b"nested")}
            case {"wasm": {"smart": _}}:
                return encode({"ok": {"error": "codespace: wasm, code: 9"}})
            case _:
                return super().query(request)
        return encode({"ok": {"ok": base64(encode(answer))}})


@dataclass
class Call:
    entry: str
    message: object  # Bytes, or a value to send as JSON.
    sender: str = PEOPLE[0]
    funds: list = field(default_factory=list)
    migration: dict | None = None
    sdk_gas: int = 2_000_000


class Reference:
    """The process that tests/reference/wasmvm builds."""

    def __init__(self, directory):
        self.process = subprocess.Popen(
            [go_program("tests/reference/wasmvm"), directory, *CAPABILITIES],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def request(self, host, **fields):
        reply = self._exchange(fields)
        while "ask" in reply:
            try:
                answer = {"value": self._answer(host, reply["ask"], reply["args"])}
            except InvalidAddressError as error:
                answer = {"error": str(error)}
            reply = self._exchange(answer)
        return reply

    def _exchange(self, value):
        self.process.stdin.write(json.dumps(value, default=base64).encode() + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def _answer(self, host, method, args):
        if method == "query":
            return json.loads(host.query(encode(args[0])))
        if method not in ("validate_address", "canonical_address"):
            args = [b64decode(arg) if isinstance(arg, str) else arg for arg in args]
        answer = getattr(host, method)(*args)
        return list(answer) if method == "scan" else answer


class Twins:
    def __init__(self, vm, reference, code):
        self.vm, self.reference = vm, reference
        self.checksum = sha256(code).digest()
        self.our_host, self.their_host = RecordingHost(code), RecordingHost(code)
        self.height = 0
        self.answer = None  # The latest successful query's.
        self.seen = Counter()  # Outcomes and host methods, for tests to show what they reached.
        self.info = vm.load(code)
        their_code = padded(code)
        self.their_checksum = sha256(their_code).digest()
        stored = reference.request(None, entry="store", code=their_code)
        assert stored["error"] is None
        self.analysis = stored["result"]

    def call(self, call):
        """Make the call on both VMs, check that they agree, and say how it ended."""
        self.height += 1
        self.our_host.log.clear()
        self.their_host.log.clear()
        before = dict(self.our_host.storage)
        ours, theirs = self._call_both(call)
        outcome = self._compare(call, ours, theirs)
        self.seen.update([outcome, *(method for method, *_ in self.our_host.log)])
        if outcome == "ok" and call.entry == "query":
            self.answer = json.loads(b64decode(theirs["result"]["ok"]))
        if outcome != "ok":  # As a chain would.
            self.our_host.storage, self.their_host.storage = before, dict(before)
        return outcome

    def _call_both(self, call):
        # Fields are in Go's order, so that both contracts parse the very same bytes.
        block = {"height": self.height, "time": str(self.height * 10**9), "chain_id": "test"}
        env = {"block": block, "transaction": {"index": 0}, "contract": {"address": CONTRACT}}
        info = {"sender": call.sender, "funds": call.funds}
        message = call.message if isinstance(call.message, bytes) else encode(call.message)
        theirs = self.reference.request(
            self.their_host,
            checksum=self.their_checksum,
            entry=call.entry,
            env=env,
            info=info,
            msg=message,
            reply=call.message if call.entry == "reply" else None,
            migration=call.migration,
            gas=call.sdk_gas * VM_GAS_PER_SDK_GAS,
        )
        args = (
            encode(env),
            *([encode(info)] if call.entry in ("instantiate", "execute") else []),
            message,
            *([encode(call.migration)] if call.migration else []),
        )
        gas, read_only = GasMeter(self.info.call_gas + call.sdk_gas), call.entry == "query"
        try:
            ours = self.vm.call(
                self.checksum, call.entry, args, self.our_host, gas, read_only=read_only
            )
        except ChainError as error:
            ours = error
        return ours, theirs

    def _compare(self, call, ours, theirs):
        context = f"{call!s:.500}\nours: {ours!s}\nreference: {theirs}"
        total, surcharge = self.vm.last_call_gas
        our_log, their_log = self.our_host.log, self.their_host.log
        if isinstance(ours, bytes):
            assert theirs["error"] is None, context
            result = json.loads(ours)
            assert pruned(result) == pruned(theirs["result"]), context
            outcome, our_gas = next(iter(result)), total - surcharge + len(ours)
        else:
            outcome, our_gas = _shared_failure(str(ours), theirs["error"] or ""), total - surcharge
            assert outcome, context
        if outcome == "out of gas":  # Surcharges bring that end sooner.
            assert our_log == their_log[: len(our_log)], context
            return outcome
        assert our_log == their_log, context
        if outcome not in GAS_DIFFERS:
            assert our_gas == theirs["gas"], f"{context}\nour gas: {our_gas}"
        return outcome


def _shared_failure(ours, theirs):
    for kind, (their_words, our_words) in FAILURES.items():
        if re.search(their_words, theirs) and our_words in ours:
            if kind == "abort":
                message = printable(theirs.partition(their_words)[2])
                return kind if our_words + message in ours else None
            return kind
    return None
