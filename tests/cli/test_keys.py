import json
import stat
from base64 import b64decode

import keyring
import pytest
from keyring.backend import KeyringBackend

from cronmod_node.client.keys import Key
from cronmod_node.errors import UserError
from cronmod_node.keyring import Keyring

WORDS = "abandon " * 11 + "about"
# What CosmJS and the SDK derive from BIP-39's first test vector.
COSMOS_ADDRESS = "cosmos19rl4cm2hmr8afy4kldpxz3fka4jguq0auqdal4"
ADDRESS = "neutron19rl4cm2hmr8afy4kldpxz3fka4jguq0aclyl9j"
TEST = "--keyring-backend test"


@pytest.fixture
def system_store(monkeypatch):
    class Store(KeyringBackend):
        priority = 5

        def __init__(self):
            self.secrets = {}

        def get_password(self, service, name):
            return self.secrets.get((service, name))

        def set_password(self, service, name, secret):
            self.secrets[service, name] = secret

        def delete_password(self, service, name):
            del self.secrets[service, name]

    store = Store()
    monkeypatch.setattr(keyring, "get_keyring", lambda: store)
    return store


def stored_bytes(home):
    records = (json.loads(path.read_text()) for path in home.rglob("*.key"))
    return b"".join(b64decode(value) for record in records for value in record.values())


def test_a_mnemonic_gives_the_key_that_wallets_derive():
    assert Key.from_mnemonic(WORDS, "cosmos").address == COSMOS_ADDRESS
    assert Key.from_mnemonic(WORDS, path="m/44'/118'/0'/0/1").address != ADDRESS


@pytest.mark.parametrize(
    "typed",
    [
        f"  {WORDS.upper()} \r\n",
        "\ufeff" + WORDS.replace(" ", ",\u00a0"),
        "\n".join(f"{n}. {word}" for n, word in enumerate(WORDS.split(), 1)),
    ],
)
def test_a_mnemonic_is_read_as_people_paste_it(offline, typed):
    added = offline.json(f"keys add me --recover {TEST}", stdin=typed.encode())
    assert added["address"] == ADDRESS
    assert "mnemonic" not in added


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("abandon " * 11, "not 11"),
        ("abandon " * 11 + "abuot", "word 12"),
        ("abandon " * 12, "checksum"),
    ],
)
def test_a_wrong_mnemonic_is_refused_without_being_echoed(offline, typed, cause):
    error = offline.error(f"keys add me --recover {TEST}", stdin=typed)
    assert cause in error
    assert "abandon" not in error
    assert offline.json("keys list") == []


def test_a_new_key_comes_back_from_its_mnemonic(offline):
    made = offline.json(f"keys add first {TEST}")
    assert len(made["mnemonic"].split()) == 24
    assert (
        offline.json(f"keys add second --recover {TEST}", stdin=made["mnemonic"])["address"]
        == made["address"]
    )
    assert [key["name"] for key in offline.json("keys list")] == ["first", "second"]
    assert offline("keys show first -a") == made["address"] + "\n"
    assert json.loads(offline("keys show first -p"))["@type"] == "/cosmos.crypto.secp256k1.PubKey"
    file = offline.home / "keyring-test" / "first.key"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert stat.S_IMODE(file.parent.stat().st_mode) == 0o700


def test_a_key_is_never_replaced_and_deleted_only_on_consent(offline):
    offline(f"keys add me --recover {TEST}", stdin=WORDS)
    assert "exists" in offline.error(f"keys add me {TEST}")
    assert "--yes" in offline.error("keys delete me")
    assert "cancelled" in offline.error("keys delete me", stdin="n\n")
    assert offline.json(f"keys show {ADDRESS}")["name"] == "me"
    offline("keys delete me", stdin="y\n")
    assert offline.json("keys list") == []


@pytest.mark.parametrize("name", ["../up", "a/b", ".hidden", "", "é", "x" * 65])
def test_a_name_cannot_leave_the_keyring(offline, name):
    assert "key name" in offline.error(f"keys add {TEST}", name)


def test_the_default_keyring_writes_no_secret_to_the_home(offline, system_store):
    offline("keys add me --recover", stdin=WORDS)
    key = Key.from_mnemonic(WORDS)
    assert list(system_store.secrets.values()) == [key.secret.hex()]
    assert key.secret not in stored_bytes(offline.home)
    assert Keyring(offline.home).key("me").secret == key.secret
    offline("keys delete me -y")
    assert not system_store.secrets


def test_two_homes_do_not_share_a_name_in_the_system_store(tmp_path, system_store):
    keys = {tmp_path / name: Key.for_testing(name) for name in "ab"}
    for home, key in keys.items():
        Keyring(home).add("me", key)
    assert all(Keyring(home).key("me").secret == key.secret for home, key in keys.items())


def test_a_plain_text_system_store_is_refused(offline, system_store):
    system_store.priority = 0.5
    assert "--keyring-backend file" in offline.error("keys add me")
    assert not system_store.secrets
    assert not stored_bytes(offline.home)


def test_the_file_keyring_needs_its_passphrase_only_to_sign(offline):
    add = "keys add me --recover --keyring-backend file"
    assert "at least 8" in offline.error(add, stdin=f"{WORDS}\nshort\n")
    offline(add, stdin=f"{WORDS}\ncorrect horse\n")
    secret = Key.from_mnemonic(WORDS).secret
    assert secret not in stored_bytes(offline.home)
    assert offline("keys show me -a").strip() == ADDRESS
    assert Keyring(offline.home, "file", lambda _: "correct horse").key("me").secret == secret
    with pytest.raises(UserError, match="passphrase is wrong"):
        Keyring(offline.home, "file", lambda _: "wrong horse").key("me")


def test_a_damaged_key_file_is_named(offline):
    offline(f"keys add me {TEST}")
    (offline.home / "keyring-test" / "me.key").write_text("{")
    assert "me.key is damaged" in offline.error("keys show me")


def test_addresses_take_the_prefix_of_the_homes_genesis(offline):
    (offline.home / "config").mkdir(parents=True)
    genesis = {"app_state": {"chain": {"prefix": "cosmos"}}}
    (offline.home / "config" / "genesis.json").write_text(json.dumps(genesis))
    assert offline.json(f"keys add me --recover {TEST}", stdin=WORDS)["address"] == COSMOS_ADDRESS


def test_a_dev_chains_public_keys_never_stand_for_the_users_own_elsewhere(cli, node):
    public = node.accounts["carol"].address
    assert cli("keys show carol -a").strip() == public
    unsigned = "tx bank send bob carol 1untrn --generate-only --offline --gas 1 --fees 1untrn"
    assert "neither an address nor a key" in cli.error(f"{unsigned} --chain-id real-1")

    own = cli.json(f"keys add carol {TEST}")["address"]
    try:
        assert cli("keys show carol -a").strip() == own
        assert cli.json("query auth account carol")["account"]["address"] == public
        assert "choose with --home" in cli.error("keys delete carol -y")
    finally:
        cli(f"keys delete carol -y --home {cli.home}")
