"""The hand-written encoding must give what protobuf's own would."""

import pytest

from cronmod.proto import abci_pb
from cronmod.sdk.errors import clip, quoted
from cronmod.sdk.events import EventLog, encode_tx_events


def by_protobuf(events, *marker):
    return [
        abci_pb.Event(
            type=kind,
            attributes=[
                abci_pb.EventAttribute(key=key, value=value, index=True)
                for key, value in (*attributes, *marker)
            ],
        )
        for kind, attributes in events
    ]


@pytest.mark.parametrize("length", [0, 2**7, 2**14, 2**21])
def test_events_encode_on_either_side_of_each_longer_length_prefix(length):
    sizes = range(max(length - 40, 0), length + 2, 1 if length < 2**21 else 8)
    events = [("bare", ()), *[("é", [("key", "x" * size)]) for size in sizes]]
    block = abci_pb.ResponseFinalizeBlock.FromString(EventLog("EndBlock").encode(events))
    assert list(block.events) == by_protobuf(events, ("mode", "EndBlock"))
    for index, marker in ((None, ()), (0, [("msg_index", "0")])):
        result = abci_pb.ExecTxResult.FromString(encode_tx_events(events, index))
        assert list(result.events) == by_protobuf(events, *marker)


def test_text_for_an_event_or_a_log_is_cut_between_characters_and_shows_no_controls():
    assert [clip("ééé", size) for size in (6, 5, 4)] == ["ééé", "é...", "..."]
    assert quoted("a\n\x1b\x9b\ud800") == r'"a\x0a\x1b\x9b?"'
