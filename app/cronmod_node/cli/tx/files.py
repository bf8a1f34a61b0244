"""`cronmod tx sign` and `cronmod tx broadcast`, for keys that stay off the network."""

from pathlib import Path

import click

from cronmod.proto import class_for_type_url, tx_pb
from cronmod.proto.options import signer_field
from cronmod.sdk.cosmos_json import dump_document, to_json
from cronmod.sdk.errors import quoted
from cronmod.sdk.wire import parse_strictly
from cronmod_node.cli import receipts
from cronmod_node.cli.arguments import read_message
from cronmod_node.cli.common import print_json
from cronmod_node.cli.connection import Connection, connected
from cronmod_node.cli.tx.signer import Signer, signer_options
from cronmod_node.errors import UserError
from cronmod_node.files import write_atomically


def _check_signer(tx: tx_pb.Tx, address: str, file: str) -> None:
    """Now, and not after the trip back from an offline machine."""
    if not tx.body.messages:
        raise UserError(f"{file} holds no transaction; make one with --generate-only")
    for index, packed in enumerate(tx.body.messages):
        place, kind = f"{file}: body.messages[{index}]", class_for_type_url(packed.type_url)
        if kind is None or not (field := signer_field(kind.DESCRIPTOR)):
            raise UserError(f"{place}: {quoted(packed.type_url)} is no message of this chain")
        named = getattr(parse_strictly(kind, packed.value), field)
        for signer in [named] if isinstance(named, str) else [one.address for one in named]:
            if signer.lower() != address:
                raise UserError(f"{place} must be signed by {quoted(signer)}, not {address}")


@click.command()
@connected()
@click.argument("file")
@signer_options
@click.option(
    "--output-document",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write it here instead of printing it.",
)
def sign(
    connection: Connection,
    file: str,
    signer: str | None,
    offline: bool,
    account_number: int | None,
    sequence: int | None,
    output_document: Path | None,
) -> None:
    """Sign what --generate-only printed. Offline, give --chain-id, -a and -s."""
    connection.offline = offline
    tx, key = read_message(file, tx_pb.Tx), Signer(connection, signer, account_number, sequence)
    _check_signer(tx, key.address, file)
    # A TxRaw is encoded as a Tx is.
    document = to_json(tx_pb.Tx.FromString(key.sign(tx)), exact=True)
    if output_document:
        write_atomically(output_document, dump_document(document) + b"\n")
    else:
        print_json(document)


@click.command()
@connected()
@click.argument("file")
@receipts.wait_options
def broadcast(connection: Connection, file: str, no_wait: bool, timeout_ns: int) -> None:
    """Send what `tx sign` printed."""
    tx = read_message(file, tx_pb.Tx)
    if not tx.signatures:
        raise UserError(f"{file} is not signed; sign it with `cronmod tx sign`")
    receipts.broadcast(connection, tx.SerializeToString(), None if no_wait else timeout_ns)
