"""What the store must equal, written the slow and obvious way."""

from hashlib import sha256

EVERYTHING = (b"\0", b"\xff")


def digest(data):
    return sha256(data).digest()


def naive_root(state):
    def leaf(key, value):
        prefix = b"\0" if value else b"\0\0"
        return digest(prefix + digest(key) + digest(value or b"(empty)"))

    def subtree(leaves, bit):
        if len(leaves) < 2:
            return leaves[0][1] if leaves else bytes(32)
        left, right = ([pair for pair in leaves if pair[0] >> bit & 1 == side] for side in (0, 1))
        return digest(b"\1" + subtree(left, bit - 1) + subtree(right, bit - 1))

    hashed = [(key, value) for key, value in state.items() if key[:1].islower()]
    return subtree([(int.from_bytes(digest(key)), leaf(key, value)) for key, value in hashed], 255)


def applied(state, changes):
    return {key: value for key, value in (state | changes).items() if value is not None}


def contents(reader):
    """Everything but the store's own records."""
    return {key: value for key, value in reader.iterate(*EVERYTHING, False) if key[:1] != b"#"}


def of_kinds(state, kinds):
    return {key: value for key, value in state.items() if key[:1] in kinds}


def random_changes(rng, key_count):
    deleted = rng.choice([0, 0.3, 0.95])
    return {
        b"%c/%d" % (rng.choice(b"aaaz~!"), rng.randrange(key_count)): (
            None if rng.random() < deleted else rng.choice([b"", b"same", rng.randbytes(5)])
        )
        for _ in range(rng.choice([0, 1, 3, 20, 200]))
    }


def commit(database, changes):
    database.commit(database.stage(changes), database.height + 1)
