"""ICS-23 proofs of membership and absence."""

from hashlib import sha256

from cronmod.proto import ics23_pb
from cronmod.sdk.errors import InvalidRequestError, NotFoundError
from cronmod.sdk.store import Reader
from cronmod_node.store.leveldb import HASHED_END, HASHED_START
from cronmod_node.store.tree import (
    EMPTY,
    EMPTY_VALUE_LEAF_PREFIX,
    EMPTY_VALUE_STAND_IN,
    INNER_PREFIX,
    LEAF_PREFIX,
    ROOT,
    Tree,
)

LEFT, RIGHT = 0, 1


def prove(tree: Tree, state: Reader, key: bytes) -> ics23_pb.CommitmentProof:
    if not HASHED_START <= key < HASHED_END:
        raise InvalidRequestError("only keys that start with a lower-case letter have proofs")
    if tree.root == EMPTY:
        raise NotFoundError("an empty state has no proofs")
    path = sha256(key).digest()
    node = tree.descend(path)
    occupant = tree.leaf_keys.get(node)
    if occupant == key:
        return ics23_pb.CommitmentProof(exist=_existence(tree, state, node))
    neighbours = [_neighbour(tree, node, LEFT), _neighbour(tree, node, RIGHT)]
    if occupant is not None:
        neighbours[LEFT if sha256(occupant).digest() < path else RIGHT] = node
    left, right = (_existence(tree, state, leaf) if leaf else None for leaf in neighbours)
    return ics23_pb.CommitmentProof(
        nonexist=ics23_pb.NonExistenceProof(key=key, left=left, right=right)
    )


def _neighbour(tree: Tree, node: int, side: int) -> int | None:
    """The nearest leaf on one side of a node."""
    while node != ROOT and (node & 1 == side or tree.hashes[node ^ 1] == EMPTY):
        node >>= 1
    if node == ROOT:
        return None
    node ^= 1
    while node not in tree.leaf_keys:
        if 2 * node not in tree.hashes:
            tree.load_page(node)
        nearer = 2 * node + 1 - side
        node = nearer ^ 1 if tree.hashes[nearer] == EMPTY else nearer
    return node


def _existence(tree: Tree, state: Reader, node: int) -> ics23_pb.ExistenceProof:
    key = tree.leaf_keys[node]
    value = state.get(key)
    proof = ics23_pb.ExistenceProof(
        key=key,
        value=value or EMPTY_VALUE_STAND_IN,
        leaf=ics23_pb.LeafOp(
            hash=ics23_pb.SHA256,
            prehash_key=ics23_pb.SHA256,
            prehash_value=ics23_pb.SHA256,
            prefix=LEAF_PREFIX if value else EMPTY_VALUE_LEAF_PREFIX,
        ),
    )
    while node != ROOT:
        sibling = tree.hashes[node ^ 1]
        before, after = (sibling, b"") if node & 1 == RIGHT else (b"", sibling)
        proof.path.add(hash=ics23_pb.SHA256, prefix=INNER_PREFIX + before, suffix=after)
        node >>= 1
    return proof
