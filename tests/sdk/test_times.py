from random import Random

import pytest
from google.protobuf.timestamp_pb2 import Timestamp

from cronmod.proto import google_pb
from cronmod.sdk.errors import InvalidRequestError
from cronmod.sdk.times import (
    MAX_TIME_NS,
    SECOND,
    format_time,
    parse_time,
    read_timestamp,
    to_timestamp,
)


def test_times_keep_their_nanoseconds_and_agree_with_protobuf():
    rng = Random(1)
    for time_ns in (0, MAX_TIME_NS, *(rng.randrange(MAX_TIME_NS) for _ in range(500))):
        stock = Timestamp()
        stock.FromJsonString(format_time(time_ns))
        assert stock.ToNanoseconds() == parse_time(stock.ToJsonString()) == time_ns
        assert read_timestamp(to_timestamp(time_ns)) == time_ns


@pytest.mark.parametrize("text", ["1970-01-01t00:00:10.50z", "1970-01-01 05:30:10.5+05:30"])
def test_other_spellings_of_rfc_3339_are_read(text):
    assert format_time(parse_time(text)) == "1970-01-01T00:00:10.5Z"


@pytest.mark.parametrize(
    "text",
    ["2030-01-01", "2030-01-01T00:00:00", "2030-02-30T00:00:00Z", "0001-01-01T00:00:00+01:00"],
)
def test_a_time_that_is_ambiguous_or_impossible_is_refused(text):
    with pytest.raises(InvalidRequestError, match="not an RFC 3339 time"):
        parse_time(text)


@pytest.mark.parametrize(("seconds", "nanos"), [(-1, 0), (1, -1), (0, SECOND), (2**63 - 1, 0)])
def test_a_timestamp_outside_the_chains_range_is_refused(seconds, nanos):
    with pytest.raises(InvalidRequestError, match="from 1970 to 2500"):
        read_timestamp(google_pb.Timestamp(seconds=seconds, nanos=nanos))
