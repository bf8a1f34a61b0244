"""What a lone, honest validator never puts in a block: evidence and absent signatures.

evidence.json holds made-up evidence as CometBFT v0.38 encodes it, for its RPC and in protobuf.
"""

import json
from base64 import b64decode
from pathlib import Path

from cronmod.proto import comet_pb
from cronmod_node.api.comet_json import from_comet_json


def test_both_kinds_of_evidence_convert_exactly():
    sample = json.loads(Path(__file__).with_name("evidence.json").read_text())
    expected = comet_pb.EvidenceList.FromString(b64decode(sample["protobuf"]))
    assert len(expected.evidence) == 2
    assert from_comet_json(sample["rpc"], comet_pb.EvidenceList) == expected
