import pytest

from cronmod.proto import auth_pb, secp256k1_pb
from cronmod.sdk.cosmos_json import to_json
from cronmod.sdk.errors import ChainError
from cronmod.sdk.wire import pack
from cronmod_node.client.keys import Key
from cronmod_node.testing import Chain
from tests.modules.gov.council import failure
from tests.support.chains import ALICE, BOB, refused

DAVE = Key.for_testing("dave")
DAVES_KEY = pack(secp256k1_pb.PubKey(key=DAVE.public_key))


def with_accounts(*accounts):
    section = auth_pb.GenesisState(accounts=[pack(auth_pb.BaseAccount(**one)) for one in accounts])
    return Chain({"auth": {"accounts": to_json(section)["accounts"]}})


def test_an_account_begins_with_its_first_coins_and_gets_its_key_from_its_first_transaction(chain):
    request = auth_pb.QueryAccountRequest(address=DAVE.address)
    with refused(22, "not found"):
        chain.query(request)
    known = chain.query(auth_pb.QueryAccountsRequest()).pagination.total
    chain.send(DAVE.address, "9000untrn")
    expected = auth_pb.BaseAccount(address=DAVE.address, account_number=known)
    assert chain.query(request).account == pack(expected)
    chain.send(ALICE, "1untrn", sender=DAVE)
    expected.MergeFrom(auth_pb.BaseAccount(sequence=1, pub_key=DAVES_KEY))
    assert chain.query(request).account == pack(expected)


def test_module_accounts_have_the_addresses_that_the_sdk_derives(chain):
    listed = chain.query(auth_pb.QueryModuleAccountsRequest()).accounts
    accounts = [auth_pb.ModuleAccount.FromString(packed.value) for packed in listed]
    addresses = {account.name: account.base_account.address for account in accounts}
    assert list(addresses) == ["cron", "gov", "job"]
    assert addresses["gov"] == "neutron10d07y265gmmuvt4z0w9aw880jnsr700j7a68v5"


def test_genesis_keeps_numbers_and_renumbers_those_that_clash():
    accounts = [{"address": one, "account_number": 7, "sequence": 3} for one in (ALICE, BOB)]
    with with_accounts(*accounts) as chain:
        chain.send(BOB, "1untrn")
        found = [chain.account(address) for address in (ALICE, BOB)]
        assert [(one.account_number, one.sequence) for one in found] == [(7, 4), (8, 3)]


@pytest.mark.parametrize(
    ("accounts", "cause"),
    [
        ([{"address": ALICE}] * 2, r"accounts\[1\].*listed twice"),
        ([{"address": ALICE, "pub_key": DAVES_KEY}], "does not match"),
        ([{"address": ALICE, "sequence": 2**64 - 1}], "at most 2\\^62"),
    ],
)
def test_genesis_refuses_a_bad_account(accounts, cause):
    with pytest.raises(ChainError, match=cause):
        with_accounts(*accounts)


@pytest.mark.parametrize(
    ("name", "value"),
    [("tx_sig_limit", 0), ("tx_size_cost_per_byte", 101), ("sig_verify_cost_secp256k1", 10**9)],
)
def test_params_under_which_no_transaction_could_pass_are_refused(chain, name, value):
    params = chain.query(auth_pb.QueryParamsRequest()).params
    setattr(params, name, value)
    update = auth_pb.MsgUpdateParams(authority=chain.gov_address, params=params)
    assert f"params.{name} must be from" in failure(chain, update)
