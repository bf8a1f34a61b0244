"""`cronmod query tx`, `txs` and `wait-tx`."""

import click

from cronmod.proto import tx_pb
from cronmod_node.cli.arguments import POSITIVE
from cronmod_node.cli.connection import Connection, connected
from cronmod_node.cli.display import print_table, print_value
from cronmod_node.cli.receipts import await_receipt, timeout_option


@click.command()
@connected()
@click.argument("tx_hash", metavar="HASH")
def tx(connection: Connection, tx_hash: str) -> None:
    """Show a transaction that is in a block, with its result and events."""
    answer = connection.client.query(tx_pb.GetTxRequest(hash=tx_hash))
    print_value(answer.tx_response, connection.as_json)


@click.command()
@connected()
@click.argument("tx_hash", metavar="HASH")
@timeout_option
def wait_tx(connection: Connection, tx_hash: str, timeout_ns: int) -> None:
    """Wait until a transaction is in a block. Fail if it failed."""
    await_receipt(connection, tx_hash, timeout_ns)


@click.command()
@connected()
@click.option("--query", required=True, help="Such as \"message.sender='neutron1...'\".")
@click.option("--page", type=POSITIVE, default=1)
@click.option("--limit", type=POSITIVE, default=100)
def txs(connection: Connection, query: str, page: int, limit: int) -> None:
    """Search for transactions by their events."""
    answer = connection.client.query(tx_pb.GetTxsEventRequest(query=query, page=page, limit=limit))
    if connection.as_json:
        print_value(answer, as_json=True)
    else:
        rows = ((one.height, one.txhash, one.raw_log or "succeeded") for one in answer.tx_responses)
        print_table(("height", "hash", "result"), rows)
