import gzip
import hashlib
import random
import tracemalloc

import pytest

from cronmod.proto import wasm_pb
from cronmod_node.modules.wasm.access import EVERYBODY, LISTED, NOBODY
from cronmod_node.vm.limits import MAX_CODE_BYTES
from tests.modules.wasm.driver import fails
from tests.support.contracts import wasm


def config(permission, *addresses):
    return wasm_pb.AccessConfig(permission=permission, addresses=addresses)


def set_params(w, upload, default, authority=None):
    params = wasm_pb.Params(code_upload_access=upload, instantiate_default_permission=default)
    w.send(wasm_pb.MsgUpdateParams(authority=authority or w.gov, params=params))


def set_config(w, sender, code_id, new):
    w.send(
        wasm_pb.MsgUpdateInstantiateConfig(
            sender=sender, code_id=code_id, new_instantiate_permission=new
        )
    )


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_code_is_stored_under_the_checksum_of_its_unzipped_bytes(w, pack):
    code = wasm("counter")
    checksum = hashlib.sha256(code).digest()
    assert w.store(pack(code)) == 1
    assert w.event("store_code") == [("code_checksum", checksum.hex()), ("code_id", "1")]
    stored = w.ask("Code", code_id=1)
    assert (stored.data, stored.code_info.data_hash) == (code, checksum)
    info = w.ask("CodeInfo", code_id=1)
    assert (info.creator, info.checksum) == (w.alice, checksum)
    assert info.instantiate_permission == config(EVERYBODY)


def test_the_same_code_again_gets_a_new_id_at_the_same_price(w):
    w.store("counter")
    prices = set()
    for code_id, name in enumerate(["counter_v3", "counter_v3"], 2):
        assert w.store(name) == code_id
        prices.add(w.gas_used)
    assert len(prices) == 1


def test_codes_are_paged_and_an_empty_list_still_has_its_pagination(w):
    assert w.ask("Codes").HasField("pagination")
    for _ in range(3):
        w.store("counter")
    first = w.ask("Codes", pagination={"limit": 2})
    rest = w.ask("Codes", pagination={"key": first.pagination.next_key})
    assert [code.code_id for code in [*first.code_infos, *rest.code_infos]] == [1, 2, 3]
    with fails(28, "code id 4: no such code"):
        w.ask("Code", code_id=4)


def test_cw721_fits_a_block_with_the_clients_multipliers_and_can_be_read_back(w):
    code = wasm("cw721_base")
    zipped = gzip.compress(code)
    w.store(zipped)
    assert w.gas_used * 1.65 < 20_000_000
    assert w.ask("Code", code_id=1).data == code


@pytest.mark.parametrize(
    ("damage", "code", "words"),
    [
        (lambda _: b"", 12, "the code"),
        (lambda _: b"hello", 2, "create wasm contract failed"),
        (lambda _: gzip.compress(bytes(MAX_CODE_BYTES + 1)), 13, "the limit is 3145728"),
        (lambda _: gzip.compress(b""), 2, "create wasm contract failed"),
        (lambda zipped: zipped[:1000] + zipped[-4:], 2, "gzip file is damaged"),
        (lambda zipped: zipped[:-8] + bytes(4) + zipped[-4:], 2, "gzip file is damaged"),
        (lambda zipped: zipped + zipped, 2, "followed by other data"),
    ],
)
def test_bad_uploads_name_their_cause_and_use_no_id(w, damage, code, words):
    with fails(code, words):
        w.store(damage(gzip.compress(wasm("counter"), 1)))
    assert w.store("counter") == 1


def test_a_gzip_file_cut_anywhere_is_refused_as_such(w):
    zipped = gzip.compress(wasm("counter"), 1)
    for length in [3, 4, 10, len(zipped) - 1, *random.Random(1).sample(range(3, len(zipped)), 30)]:
        with fails(None, "cut short"):
            w.store(zipped[:length], gas=30_000_000)


def test_a_gzip_file_that_understates_its_size_is_not_unzipped(w):
    bomb = gzip.compress(bytes(32 << 20), 1)[:-4] + (100).to_bytes(4, "little")
    tracemalloc.start()
    with fails(2, "damaged"):
        w.store(bomb)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 << 20


def test_an_upload_is_paid_for_before_it_is_looked_at(w):
    with fails(11, "location: upload"):
        w.store(gzip.compress(bytes(1 << 20)), gas=1_000_000)


def test_code_too_large_or_too_old_is_refused(w):
    with fails(13, "3145728"):
        w.store(gzip.compress(bytes(MAX_CODE_BYTES + 1)))
    with fails(2, "interface_version"):
        w.store(gzip.compress(wasm("cosmwasm-vm/hackatom_0.7")))


def test_only_governance_changes_params_and_it_can_close_uploads(w):
    with fails(4, "only governance"):
        set_params(w, config(NOBODY), EVERYBODY, authority=w.alice)
    set_params(w, config(LISTED, w.bob.upper()), EVERYBODY)
    assert w.ask("Params").params.code_upload_access == config(LISTED, w.bob)
    with fails(4, "may not upload code"):
        w.store("counter")
    w.store("counter", sender=w.bob)
    w.store(gzip.compress(wasm("counter"), 1), sender=w.gov)
    assert [code.creator for code in w.ask("Codes").code_infos] == [w.bob, w.gov]


def test_the_default_permission_bounds_what_an_uploader_may_grant(w):
    set_params(w, config(EVERYBODY), LISTED)
    for wide in config(EVERYBODY), config(LISTED, w.alice, w.bob):
        with fails(4, "instantiate_default_permission"):
            w.store("counter", instantiate_permission=wide)
    code_id = w.store("counter")
    assert w.ask("CodeInfo", code_id=code_id).instantiate_permission == config(LISTED, w.alice)
    with fails(4, "instantiate_default_permission"):
        set_config(w, w.alice, code_id, config(EVERYBODY))
    set_config(w, w.gov, code_id, config(EVERYBODY))
    w.instantiate(code_id, sender=w.bob)


def test_the_uploader_chooses_who_instantiates(w):
    code_id = w.store("counter", instantiate_permission=config(NOBODY))
    with fails(4, "may not instantiate"):
        w.instantiate(code_id)
    w.instantiate(code_id, sender=w.gov)
    assert w.ask("ContractsByCreator", creator_address=w.gov).contract_addresses
    with fails(4, "did not upload"):
        set_config(w, w.bob, code_id, config(LISTED, w.bob))
    set_config(w, w.alice, code_id, config(LISTED, w.bob))
    assert w.event("update_code_access_config") == [
        ("code_permission", "AnyOfAddresses"),
        ("code_id", "1"),
        ("authorized_addresses", w.bob),
    ]
    w.instantiate(code_id, sender=w.bob)
    with fails(4, "may not instantiate"):
        w.instantiate(code_id)


def test_bad_permissions_are_refused(w):
    for bad, code, words in [
        (config(0), 14, "must be Nobody"),
        (config(2), 14, "must be Nobody"),
        (config(LISTED), 12, "addresses"),
        (config(NOBODY, w.bob), 14, "only the permission AnyOfAddresses"),
        (config(LISTED, "bob"), 7, "not a bech32 address"),
        (config(LISTED, w.bob, w.bob.upper()), 15, "twice"),
        (config(LISTED, *[w.bob] * 51), 13, "at most 50"),
    ]:
        with fails(code, words):
            w.store("counter", instantiate_permission=bad)
        with fails(None, words):
            set_params(w, bad, EVERYBODY)
    with fails(None, "instantiate_default_permission"):
        set_params(w, config(EVERYBODY), 0)
