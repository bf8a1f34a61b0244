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
    PATH_BITS,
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
    node = _end_of_path(tree, path)
    occupant = tree.key_at(node)
    if occupant == key:
        return ics23_pb.CommitmentProof(exist=_existence(tree, state, node))
    neighbours = [_neighbour(tree, node, LEFT), _neighbour(tree, node, RIGHT)]
    if occupant:
        neighbours[LEFT if sha256(occupant).digest() < path else RIGHT] = node
    left, right = (_existence(tree, state, leaf) if leaf else None for leaf in neighbours)
    return ics23_pb.CommitmentProof(
        nonexist=ics23_pb.NonExistenceProof(key=key, left=left, right=right)
    )


def _end_of_path(tree: Tree, path: bytes) -> int:
    """The leaf or empty node that a path leads to."""
    bottom = ROOT << PATH_BITS | int.from_bytes(path)
    nodes = (bottom >> height for height in range(PATH_BITS, -1, -1))
    return next(node for node in nodes if tree.key_at(node) or tree.hash_at(node) == EMPTY)


def _neighbour(tree: Tree, node: int, side: int) -> int | None:
    """The nearest leaf on one side of a node."""
    while node != ROOT and (node & 1 == side or tree.hash_at(node ^ 1) == EMPTY):
        node >>= 1
    if node == ROOT:
        return None
    node ^= 1
    while not tree.key_at(node):
        nearer = 2 * node + 1 - side
        node = nearer ^ 1 if tree.hash_at(nearer) == EMPTY else nearer
    return node


def _existence(tree: Tree, state: Reader, node: int) -> ics23_pb.ExistenceProof:
    key = tree.key_at(node)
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
        sibling = tree.hash_at(node ^ 1)
        before, after = (sibling, b"") if node & 1 == RIGHT else (b"", sibling)
        proof.path.add(hash=ics23_pb.SHA256, prefix=INNER_PREFIX + before, suffix=after)
        node >>= 1
    return proof
