"""What the owner of a job writes: cron expressions, conditions and pointers."""

from types import SimpleNamespace

from cronmod.jobs.checks import SpecReader
from cronmod.jobs.conditions import COMPARISONS, why_unmet
from cronmod.jobs.cron_expression import parse_cron
from cronmod.jobs.state import PARAMS
from cronmod.proto import cronmod_pb
from cronmod.sdk.times import SECOND
from cronmod_node.explain import explain
from cronmod_node.testing import Chain
from tests.fuzz.contract_targets import JSON_WORDS
from tests.fuzz.target import Target, scratch

_NOW = 1_800_000_000


def cron():
    def run(data):
        text = data.decode(errors="replace")
        spec = parse_cron(text)
        tick = spec.next_after(_NOW)
        assert tick > _NOW
        assert spec.count_between(_NOW, tick) == 1
        assert spec.nth_after(_NOW, 1) == spec.last_at_or_before(tick) == tick
        assert explain(text, _NOW * SECOND).next_ns[0] == tick * SECOND

    seeds = [b"* * * * *", b"*/5 1-9/2,23 1,15 jan-JUN mon-fri", b"0 0 29 2 7", b"@weekly"]
    yield Target(run, seeds, (b"@", b"*/", b"-", b",", b" ", b"sun", b"dec", b"31", b"\xd9\xa3"))


def conditions():
    """Lines of input: a comparison, a pointer, a value, and a contract's answer.

    The answer is also the job's message, with a placeholder at that pointer if there is one.
    """
    with Chain() as chain:
        chain.advance()

        def run(data):
            comparison, pointer, value, answer = (*data.split(b"\n", 3), b"", b"", b"")[:4]
            pointer, contract = pointer.decode(errors="replace"), chain.alice.address
            check = cronmod_pb.ConditionCheck(
                contract=contract,
                query=b"{}",
                pointer=pointer,
                comparison=sum(comparison) % (len(COMPARISONS) + 2),
                value=value.decode(errors="replace"),
            )
            call = cronmod_pb.JobCall(contract=contract, msg=b"{}")
            wire = cronmod_pb.JobSpec(
                trigger={"every_blocks": 1}, msgs=[{"execute": call}], condition={"checks": [check]}
            )
            contracts = SimpleNamespace(exists=lambda *_: True, query=lambda *_: answer)
            reader = SpecReader(chain.app.machine.bank, contracts)
            with scratch(chain) as ctx:
                why_unmet(ctx, contracts, reader.read(ctx, wire, PARAMS.get(ctx))).encode()
                call.msg = answer
                call.context.add(pointer=pointer, field=cronmod_pb.CONTEXT_FIELD_HEIGHT)
                reader.read_step(ctx, cronmod_pb.JobMessage(execute=call))

        seeds = [
            b'1\n/pool/state\nopen\n{"pool":{"state":"open"}}',
            b'2\n/a~1b/0/~0\nnull\n{"a/b":[{"~":null}]}',
            b'3\n/price\n1.25\n{"price":"1.5"}',
            b"4\n/1\n-7\n[true,-2.5e3]",
            b"6\n\n0\n12",
        ]
        yield Target(run, seeds, (*JSON_WORDS, b"~0", b"~1", b"/0", b"NaN"))
