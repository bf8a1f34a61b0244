import gzip
import json

import pytest

from cronmod.proto import tx_pb
from tests.support.contracts import wasm

SEND = "tx bank send alice bob 7untrn"


def fee_of(client, tx_hash):
    return client.query(tx_pb.GetTxRequest(hash=tx_hash)).tx.auth_info.fee


@pytest.fixture
def received(client, node):
    bob = node.accounts["bob"].address
    before = client.balance(bob)
    return lambda: client.balance(bob) - before


def test_the_hash_comes_first_and_then_the_block(cli, received):
    sent, done = cli(f"{SEND} -y").splitlines()
    assert received() == 7
    receipt = cli.json(f"query tx {sent.removeprefix('Sent ')}")
    assert done == f"Done in block {receipt['height']}, with {int(receipt['gas_used']):,} gas."


def test_json_is_one_document_and_the_hash_goes_to_stderr(cli, node):
    result = cli.run("tx bank send bob 7untrn --from alice -y -o json --note hello")
    receipt = json.loads(result.stdout)
    assert (receipt["code"], result.stderr) == (0, f"Sent {receipt['txhash']}\n")
    assert cli.json(f"query tx {receipt['txhash']}")["tx"]["body"]["memo"] == "hello"
    assert receipt["txhash"] in cli(f"query txs --query tx.height={receipt['height']}")


def test_nothing_is_sent_without_consent(cli, node, received):
    assert "--yes" in cli.error(SEND)
    question = cli.error(SEND, stdin="\n")
    assert node.accounts["bob"].address in question
    assert "on cronmod-dev, paying" in question
    assert "Nothing was sent" in cli(f"{SEND} --dry-run")
    assert received() == 0
    cli(SEND, stdin="y\n")
    assert received() == 7


def test_no_wait_gives_a_hash_to_wait_for(cli):
    tx_hash = cli.json(f"{SEND} -y --no-wait")["txhash"]
    assert int(cli.json(f"query wait-tx {tx_hash}")["height"]) > 0
    assert "look it up before" in cli.error(f"query wait-tx {'0' * 64} --timeout 10ms")


def test_gas_and_fee_flags(cli, client):
    def fee(flags):
        return fee_of(client, cli.json(f"{SEND} -y {flags}")["txhash"])

    assert fee("--gas 200000 --fees 999untrn").amount[0].amount == "999"
    assert fee("--gas 200000 --gas-prices 0.01untrn").amount[0].amount == "2000"
    # Even with no margin, the estimate is enough.
    assert fee("--gas auto --gas-adjustment 2").gas_limit == 2 * fee("--gas-adjustment 1").gas_limit


def test_a_failure_in_the_block_exits_with_an_error_after_the_hash(cli, counter):
    line = f"""tx wasm execute {counter} '{{"fail":{{}}}}' --from alice -y"""
    assert "asked to fail" in cli.error(line)
    result = cli.run(f"{line} --gas 200000 -o json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["code"] != 0
    assert "asked to fail" in result.stderr.splitlines()[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tx bank send bob 7untrn", "Missing option '--from'"),
        ("tx bank send alice bbo 7untrn", '"bbo" is neither an address nor a key'),
        ("tx bank send alice neutron1avgyh77ycn997ja45q5q8ss8y9mr424jy9t30q 7untrn", "checksum"),
        ("tx bank send alice cosmos19rl4cm2hmr8afy4kldpxz3fka4jguq0auqdal4 7untrn", "prefix"),
        ("tx bank send neutron1cd6wafvehv79pm2yxth40thpyc7dc0yrqkyk95 bob 7untrn", "no key has"),
        ("tx bank send alice bob 1.5untrn", "whole amount"),
        ("tx bank send alice bob 7nocoin", "insufficient funds"),
        (f"{SEND} --from carol", "FROM and --from differ"),
        (f"{SEND} --fees 1untrn", "insufficient fee"),
        (f"{SEND} --fees 1untrn --gas-prices 1untrn", "not both"),
        (f"{SEND} --gas lots", "not a whole number"),
        (f"{SEND} --gas 10 --dry-run", "more than --gas"),
        (f"{SEND} --gas-adjustment 0.5", "at least 1"),
        (f"{SEND} --sequence 99999", "sequence mismatch"),
        (f"{SEND} --offline", "goes with --generate-only"),
        (f"{SEND} --offline --generate-only", "needs a number for --gas"),
        (f"{SEND} --title x", "go with --as-proposal"),
        ("tx wasm store /no/such.wasm --from alice", "/no/such.wasm: No such file"),
        ("tx wasm store /dev/zero --from alice", "over the limit"),
        ("tx wasm instantiate 1 {} --label x --from alice", "--no-admin"),
        ("tx wasm instantiate 1 {a:1} --label x --from alice", "line 1, column 2"),
        ("tx wasm instantiate 1 init.json --label x --from alice", "neither a file nor JSON"),
    ],
)
def test_mistakes_are_named(cli, line, cause):
    assert cause in cli.error(f"{line} -y")


def test_a_transaction_is_built_signed_and_sent_on_three_machines(
    cli, offline, node, tmp_path, received
):
    alice, bob = (node.accounts[name] for name in ("alice", "bob"))
    unsigned, signed = tmp_path / "unsigned.json", tmp_path / "signed.json"
    build = f"tx bank send {alice.address} {bob.address} 7untrn --generate-only --node {node.grpc}"
    unsigned.write_text(offline(build))
    assert "not signed" in cli.error(f"tx broadcast {unsigned}")

    offline("keys add cold --recover --keyring-backend test", stdin=alice.mnemonic)
    offline("keys add other --keyring-backend test")
    account = cli.json("query auth account alice")["account"]
    sign = f"tx sign {unsigned} --offline --chain-id {node.chain_id}"
    numbers = f"-a {account['account_number']} -s {account['sequence']}"
    assert "--account-number and --sequence" in offline.error(f"{sign} --from cold")
    assert f'must be signed by "{alice.address}"' in offline.error(f"{sign} {numbers} --from other")
    offline(f"{sign} {numbers} --from cold --output-document {signed}")

    # An editor's saving must not spoil the signature.
    resaved = json.dumps(json.loads(signed.read_text()), indent=4, sort_keys=True)
    signed.write_bytes(resaved.replace("\n", "\r\n").encode("utf-16"))
    assert cli.json(f"tx broadcast {signed}")["code"] == 0
    assert received() == 7


def test_an_unfunded_key_is_told_what_to_do(offline, node):
    offline("keys add new --keyring-backend test")
    line = f"tx bank send new {node.accounts['bob'].address} 1untrn -y --node {node.grpc}"
    assert "send it some coins first" in offline.error(line)


def test_a_contracts_life(cli, node, tmp_path):
    binary, message = tmp_path / "feed.wasm.gz", tmp_path / "set.json"
    binary.write_bytes(gzip.compress(wasm("price_feed")))
    code_id = cli.json(f"tx wasm store {binary} --from alice -y")["code_id"]
    start = f"""tx wasm instantiate {code_id} '{{"price":"1"}}' --label feed --admin alice"""
    feed = cli.json(f"{start} --amount 5untrn --from alice -y")["contract_address"]
    message.write_text('{"set": {"price": "2.5"}}\r\n', encoding="utf-8-sig")
    cli(f"tx wasm execute {feed} {message} --from bob -y")

    ask = f"query wasm contract-state smart {feed} -"
    assert cli.json(ask, stdin='{"price":{}}') == {"data": {"price": "2.5"}}
    assert cli.json(f"query wasm contract-state raw {feed} quote --ascii")["data"]
    assert "--ascii" in cli.error(f"query wasm contract-state raw {feed} quote")
    assert len(cli.json(f"query wasm contract-state all {feed}")["models"]) == 1
    assert cli(f"query wasm list-contract-by-code {code_id}").split() == ["ADDRESS", feed]
    assert cli.json(f"query bank balance {feed}")["balance"]["amount"] == "5"
    cli(f"query wasm code {code_id} {tmp_path / 'copy.wasm'}")
    assert (tmp_path / "copy.wasm").read_bytes() == wasm("price_feed")

    cli(f"tx wasm set-contract-admin {feed} bob --from alice -y")
    assert f"admin: {node.accounts['bob'].address}" in cli(f"query wasm contract {feed}")
    assert "unauthorized" in cli.error(f"tx wasm migrate {feed} {code_id} {{}} --from alice -y")
    cli(f"tx wasm clear-contract-admin {feed} --from bob -y")
    assert cli.json(f"query wasm contract {feed}")["contract_info"]["admin"] == ""


def test_height_reads_an_earlier_state(cli):
    height = int(cli.json(f"{SEND} -y")["height"])
    before, after = (cli.json(f"q bank balance bob --height {at}") for at in (height - 1, height))
    assert int(after["balance"]["amount"]) - int(before["balance"]["amount"]) == 7
    assert "holds heights" in cli.error("q bank balance bob --height 99999999")


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("auth accounts", "account_number"),
        ("auth module-account cron", "name: cron"),
        ("auth params", "tx_sig_limit"),
        ("bank total", "untrn"),
        ("gov council", "weight: 1"),
        ("gov params", "voting_period"),
        ("job params", "job_gas_price"),
        ("wasm list-code", "CHECKSUM"),
        ("wasm code-info 1", "code_id: 1"),
        ("wasm params", "code_upload_access"),
    ],
)
def test_plain_queries(cli, line, shown):
    assert shown in cli(f"query {line}")
    assert cli.json(f"query {line}")
