"""Waiting for a transaction, and saying what it did."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import click

from cronmod.proto import class_for_type_url, cronmod_pb, gov_pb, result_pb, tx_pb, wasm_pb
from cronmod.sdk.cosmos_json import to_json
from cronmod.sdk.times import SECOND
from cronmod_node.cli import wording
from cronmod_node.cli.common import DURATION, note, options, print_json, say
from cronmod_node.cli.connection import Connection
from cronmod_node.cli.display import print_fields, progress
from cronmod_node.client.results import RefusedError
from cronmod_node.errors import UserError

timeout_option = click.option(
    "--timeout", "timeout_ns", type=DURATION, default="60s", help="To wait for.  [default: 60s]"
)
wait_options = options(
    click.option("--no-wait", is_flag=True, help="Stop once the mempool has it."),
    timeout_option,
    # Habit and scripts pass it. Every mode waits for the mempool's verdict here.
    click.option(
        "--broadcast-mode",
        "-b",
        type=click.Choice(["sync", "async", "block"]),
        hidden=True,
        expose_value=False,
    ),
)

# What scripts want next, by the names that they get at the top of the JSON.
_FACTS: dict[type[Any], dict[str, str]] = {
    cronmod_pb.MsgCreateJobResponse: {"job_id": "id", "job_address": "address"},
    cronmod_pb.MsgEditJobResponse: {"version": "version"},
    cronmod_pb.MsgUpdateJobResponse: {"version": "version"},
    cronmod_pb.MsgWithdrawFromJobResponse: {"withdrawn": "amount"},
    gov_pb.MsgSubmitProposalResponse: {"proposal_id": "proposal_id"},
    wasm_pb.MsgInstantiateContractResponse: {"contract_address": "address"},
    wasm_pb.MsgInstantiateContract2Response: {"contract_address": "address"},
    wasm_pb.MsgStoreCodeResponse: {"code_id": "code_id"},
}


def facts_of(responses: Iterable[Any]) -> dict[str, str]:
    facts = {}
    for packed in responses:
        if (kind := class_for_type_url(packed.type_url)) in _FACTS:
            response = kind.FromString(packed.value)
            for name, field in _FACTS[kind].items():
                value = getattr(response, field)
                facts[name] = wording.coins([value]) if field == "amount" else str(value)
    return facts


def broadcast(connection: Connection, tx: bytes, timeout_ns: int | None) -> dict[str, str] | None:
    """The hash comes first, so that no interruption leaves the user unable to look it up."""
    tx_hash = connection.client.submit(tx)
    (note if connection.as_json else say)(f"Sent {tx_hash}")
    if timeout_ns is not None:
        return await_receipt(connection, tx_hash, timeout_ns)
    if connection.as_json:
        print_json(to_json(result_pb.TxResponse(txhash=tx_hash)))
    return None


def await_receipt(connection: Connection, tx_hash: str, timeout_ns: int) -> dict[str, str]:
    client = connection.client
    with progress("Waiting for a block"), suppress(RefusedError):  # The receipt tells of a failure.
        client.wait_for_tx(tx_hash, timeout_ns / SECOND)
    receipt = client.query(tx_pb.GetTxRequest(hash=tx_hash)).tx_response
    receipt.ClearField("tx")
    facts = facts_of(result_pb.TxMsgData.FromString(bytes.fromhex(receipt.data)).msg_responses)
    if connection.as_json:
        print_json(to_json(receipt) | facts)
    if receipt.code:
        raise UserError(f"it failed in block {receipt.height}: {receipt.raw_log}")
    if not connection.as_json:
        say(f"Done in block {receipt.height}, with {receipt.gas_used:,} gas.")
        print_fields({name.replace("_", " ").capitalize(): fact for name, fact in facts.items()})
    return facts
