"""Genesis files as people save them give the same chain, or the place and cause of the fault."""

import json
import re

import pytest

from cronmod.sdk.errors import ChainError
from cronmod_node.genesis import Genesis
from cronmod_node.genesis.demo import demo_genesis
from tests.genesis.support import ALICE, START, base64, saved

KEY = bytes(range(32))


@pytest.fixture(scope="module")
def text():
    genesis = demo_genesis(time_ns=START).genesis
    genesis.add_validator(KEY, 10, "one")
    return genesis.to_bytes().decode()


def state(folder, data):
    data = data.encode() if isinstance(data, str) else data
    return Genesis.load(saved(folder, data)).validate().store.changes()


def camel_case(text):
    def rename(key):
        return re.sub("_(.)", lambda letter: letter[1].upper(), key[0])

    return re.sub(r'"\w+":', rename, text)


def sdk_layout(text):
    document = json.loads(text)
    consensus = {
        "validators": document.pop("validators"),
        "params": document.pop("consensus_params"),
    }
    consensus["params"]["version"]["app"] = "0"
    more = {"app_name": "x", "app_version": "1", "app_hash": None, "initial_height": 1}
    return json.dumps(document | more | {"consensus": consensus})


def without_defaults(text):
    document = json.loads(text)
    del document["initial_height"], document["consensus_params"], document["app_hash"]
    del document["app_state"]["gov"], document["app_state"]["cron"]["params"]
    return json.dumps(document)


SPELLINGS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "sorted keys": lambda text: json.dumps(json.loads(text), sort_keys=True),
    "bare numbers": lambda text: re.sub(r'"([0-9]+(\.[0-9]+)?)"', r"\1", text),
    "enums by number": lambda text: text.replace('"EXECUTION_STAGE_END_BLOCKER"', "0").replace(
        '"Everybody"', "3"
    ),
    "enums by full name": lambda text: text.replace("Everybody", "ACCESS_TYPE_EVERYBODY"),
    "camelCase": camel_case,
    "snake_case": lambda text: text.replace("scheduleList", "schedule_list"),
    "upper-case addresses": lambda text: re.sub(r"neutron1\w+", lambda a: a[0].upper(), text),
    "the SDK's layout": sdk_layout,
    "a span with its unit": lambda text: text.replace('"172800000000000"', '"172800s"'),
    "another time zone": lambda text: text.replace("T00:00:00Z", "T02:00:00+02:00"),
    "a message as an object": lambda text: text.replace(
        r'"{\"increment\":{}}"', '{"increment":{}}'
    ),
    "defaults left out": without_defaults,
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_spelling_gives_the_same_chain_also_once_saved_again(text, tmp_path, spelling):
    changed = SPELLINGS[spelling](text)
    assert changed != text
    clean = state(tmp_path, text)
    assert state(tmp_path, changed) == clean
    rewritten = Genesis.load(tmp_path / "export.json").to_bytes()
    assert state(tmp_path, rewritten) == clean
    assert json.loads(rewritten)["initial_height"] == "1"


MESSAGE = r'"{\"increment\":{}}"'
SCHEDULE = 'app_state.cron: scheduleList[0] ("demo")'
TWIN = '{"name":"demo","period":1,"msgs":[{"contract":"%s","msg":"{}"}]},' % ALICE  # noqa: UP031

# What is replaced, by what, and then the error's code and words.
FAULTS = {
    "invalid JSON": (MESSAGE, '"{increment}"', 17, f"{SCHEDULE}: msgs[0].msg"),
    "deep message": (MESSAGE, f'"{"[" * 10_000}{"]" * 10_000}"', 17, "nested more than 128"),
    "long number": (MESSAGE, f'"{"9" * 5000}"', 17, "more than 100 digits"),
    "lone surrogate": (MESSAGE, r'"\"\\ud800\""', 17, "surrogate"),
    "deep file": (MESSAGE, "[" * 10_000 + "]" * 10_000, 17, "nested more than 300"),
    "long number in the file": ('"period": "5"', f'"period": {"9" * 5000}', 17, "100 digits"),
    "lone surrogate in the file": ('"demo"', r'"\ud800"', 17, "scheduleList[0].name"),
    "address": ('"contract": "neutron14', '"contract": "neutron15', 7, "wrong checksum"),
    "period 0": ('"period": "5"', '"period": "0"', 18, f"{SCHEDULE}: period is 0"),
    "negative": ('"period": "5"', '"period": -5', 18, "scheduleList[0].period: expected a number"),
    "fraction": ('"period": "5"', '"period": 5.5', 18, "expected a whole number"),
    "duplicate name": ('"scheduleList": [', '"scheduleList": [' + TWIN, 2, 'duplicate name "demo"'),
    "limit 0": ('"limit": "5"', '"limit": "0"', 18, "app_state.cron: params: limit is 0"),
    "stage": ("END_BLOCKER", "END", 18, "execution_stage: expected one of"),
    "misspelt key": ('"period"', '"peroid"', 18, 'peroid: unknown key (did you mean "period"?)'),
    "misspelt section": ('"cron":', '"corn":', 18, '"corn"'),
    "misspelt header": ('"initial_height"', '"inital_height"', 18, 'mean "initial_height"'),
    "misspelt parameter": ('"max_gas"', '"maxgas"', 18, "consensus_params.block.maxgas"),
    "duplicate key": ('"limit": "5"', '"limit": 5, "limit": 6', 17, "cron.params.limit: duplicate"),
    "two spellings": ('"chain_id"', '"chainId": "x", "chain_id"', 18, "in two spellings"),
    "two layouts": ('"chain_id"', '"consensus": {}, "chain_id"', 18, "only one form"),
    "syntax": ('"chain_id":', '"chain_id"', 17, "line 3, column"),
    "trailing comma": ('"limit": "5"', '"limit": "5",', 17, "no comma before }"),
    "comment": ('"chain_id"', '// ours\n"chain_id"', 17, "line 3, column 3: JSON allows no comm"),
    "Markdown": ('{\n  "genesis', '```json\n{"genesis', 17, "Markdown fence"),
    "chain id": ('"cronmod-dev"', '"cronmod-dev "', 18, "white space at an end"),
    "height": ('"initial_height": "1"', '"initial_height": "-1"', 18, "initial_height must be"),
    "power": ('"power": "10"', '"power": "0"', 18, "validators[0].power"),
    "another key": (base64(KEY), base64(bytes(32)), 18, "validators[0].address"),
    "key type": ("PubKeyEd25519", "PubKeySecp256k1", 18, "validators[0].pub_key.type"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_gets_a_code_and_its_cause(text, tmp_path, fault):
    old, new, code, cause = FAULTS[fault]
    assert old in text
    with pytest.raises(ChainError) as caught:
        state(tmp_path, text.replace(old, new))
    assert cause in str(caught.value)
    assert caught.value.code == code


def test_a_module_that_is_not_cosmwasm_is_refused(text, tmp_path):
    document = json.loads(text)
    document["app_state"]["wasm"]["codes"][0]["code_bytes"] = base64(b"\0asm\1\0\0\0")
    with pytest.raises(ChainError, match=r"codes\[0\]: code_bytes: .*interface_version_8"):
        state(tmp_path, document)


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places(child, (*path, step))


@pytest.mark.parametrize("wrong", [None, True, -1, 2**64, "", "x", [], [[]], {}, {"x": 1}])
def test_any_value_in_any_place_is_accepted_or_explained(text, tmp_path, wrong):
    refused = 0
    for *parents, last in list(places(json.loads(text)))[1:]:
        holder = document = json.loads(text)
        for step in parents:
            holder = holder[step]
        holder[last] = wrong
        try:
            state(tmp_path, document)
        except ChainError:
            refused += 1
    assert refused > 10
