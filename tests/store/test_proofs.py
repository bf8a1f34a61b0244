import random
from dataclasses import replace

import pytest

from cronmod.proto import ics23_pb
from cronmod.sdk.errors import InvalidRequestError, NotFoundError
from tests.store.model import commit, random_changes
from tests.support.ics23 import Claim, verify


def claim(view, key):
    value = view.get(key)
    proof = view.prove(key).SerializeToString()
    return Claim(view.app_hash, proof, key, b"(empty)" if value == b"" else value)


@pytest.mark.parametrize("key_count", [1, 4, 400])
def test_the_reference_accepts_proofs_at_every_recent_height(database, tree_limits, key_count):
    rng = random.Random(key_count)
    for _ in range(20):
        commit(database, random_changes(rng, key_count) | {b"block": b"%d" % database.height})
    database.stage({b"block": b"not committed"})
    keys = [b"block", *(b"a/%d" % n for n in range(60))]
    claims = [claim(database.at(height), key) for height in range(1, 21) for key in keys]
    assert {one.value is None for one in claims} == {False, True}
    assert verify(claims) == [True] * len(claims)


def test_absence_is_proved_beyond_either_end_and_beside_empty_values(database):
    for count in 1, 2, 3, 9:
        commit(database, {b"a%d" % n: b"" for n in range(count)})
        claims = [claim(database.at(database.height), b"b%d" % n) for n in range(200)]
        proofs = [ics23_pb.CommitmentProof.FromString(one.proof).nonexist for one in claims]
        sides = {(proof.HasField("left"), proof.HasField("right")) for proof in proofs}
        assert sides >= {(False, True), (True, False)}
        assert verify(claims) == [True] * len(claims)


def test_an_empty_value_and_its_stand_in_have_different_roots(database):
    assert database.stage({b"a": b""}).app_hash != database.stage({b"a": b"(empty)"}).app_hash


def test_the_reference_rejects_altered_proofs_and_claims(database):
    commit(database, {b"a%d" % n: b"value" for n in range(100)})
    commit(database, {b"new": b"value"})
    present, absent = claim(database.at(1), b"a7"), claim(database.at(1), b"new")
    forged = [
        replace(present, value=b"other"),
        replace(present, value=None),
        replace(present, key=b"a8"),
        replace(present, root=database.app_hash),
        replace(absent, value=b"value"),
        replace(absent, key=b"a7"),
        replace(absent, root=database.app_hash),
    ]
    for index in range(len(ics23_pb.CommitmentProof.FromString(present.proof).exist.path)):
        proof = ics23_pb.CommitmentProof.FromString(present.proof)
        step = proof.exist.path[index]
        side = "suffix" if step.suffix else "prefix"
        sibling = getattr(step, side)
        setattr(step, side, sibling[:-1] + bytes([sibling[-1] ^ 1]))
        forged.append(replace(present, proof=proof.SerializeToString()))
    for side in "left", "right":
        proof = ics23_pb.CommitmentProof.FromString(absent.proof)
        proof.nonexist.ClearField(side)
        forged.append(replace(absent, proof=proof.SerializeToString()))
    assert verify([present, absent, *forged]) == [True, True] + [False] * len(forged)


def test_what_has_no_proof_is_refused(database):
    commit(database, {b"~index": b"value"})
    for key in b"", b"~index", b"!history", b"#head":
        with pytest.raises(InvalidRequestError):
            database.at(1).prove(key)
    with pytest.raises(NotFoundError):
        database.at(1).prove(b"a")
