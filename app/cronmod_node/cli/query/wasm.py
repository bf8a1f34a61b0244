"""`cronmod query wasm`."""

from pathlib import Path
from typing import Any

import click

from cronmod.proto import wasm_pb
from cronmod.sdk.cosmos_json.scalars import read_base64
from cronmod.sdk.errors import quoted
from cronmod_node.cli.arguments import JSON, POSITIVE
from cronmod_node.cli.display import print_value
from cronmod_node.cli.query.asking import Asker, Paging, asking, paged
from cronmod_node.errors import UserError
from cronmod_node.files import write_atomically

_code_argument = click.argument("code_id", type=POSITIVE)


@click.group()
def wasm() -> None:
    """Codes, contracts and their state."""


@wasm.command()
@asking
@paged
def list_code(asker: Asker, paging: Paging) -> None:
    """List the stored codes."""
    paging.show(
        asker,
        wasm_pb.QueryCodesRequest(),
        "code_infos",
        ("id", "creator", "checksum"),
        lambda code: (code.code_id, code.creator, code.data_hash.hex()),
    )


@wasm.command()
@asking
@_code_argument
def code_info(asker: Asker, code_id: int) -> None:
    """Show a code's creator, checksum and permission."""
    asker.show(wasm_pb.QueryCodeInfoRequest(code_id=code_id))


@wasm.command()
@asking
@_code_argument
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def code(asker: Asker, code_id: int, file: Path) -> None:
    """Download a code to a new file."""
    if file.exists():
        raise UserError(f"{file} exists; choose another name")
    answer = asker.ask(wasm_pb.QueryCodeRequest(code_id=code_id))
    write_atomically(file, answer.data, replace=False)
    print_value(answer.code_info, asker.as_json)


@wasm.command()
@asking
@paged
@_code_argument
def list_contract_by_code(asker: Asker, paging: Paging, code_id: int) -> None:
    """List a code's contracts."""
    request = wasm_pb.QueryContractsByCodeRequest(code_id=code_id)
    paging.show(asker, request, "contracts", ("address",), lambda address: (address,))


@wasm.command()
@asking
@click.argument("address")
def contract(asker: Asker, address: str) -> None:
    """Show a contract's code, label and admin."""
    asker.show(wasm_pb.QueryContractInfoRequest(address=address))


@wasm.command()
@asking
@paged
@click.argument("address")
def contract_history(asker: Asker, paging: Paging, address: str) -> None:
    """List a contract's instantiation and migrations."""
    paging.show(asker, wasm_pb.QueryContractHistoryRequest(address=address), "entries")


@wasm.command()
@asking
def params(asker: Asker) -> None:
    """Show who may store and instantiate code."""
    asker.show(wasm_pb.QueryParamsRequest())


@wasm.group()
def contract_state() -> None:
    """Ask a contract, or read its storage."""


@contract_state.command()
@asking
@click.argument("address")
@click.argument("query", type=JSON)
def smart(asker: Asker, address: str, query: Any) -> None:
    """Ask a contract. QUERY is JSON, or a file of it."""
    answer = asker.connection.client.query_contract(address, query, asker.height)
    print_value({"data": answer}, asker.as_json)


@contract_state.command()
@asking
@click.argument("address")
@click.argument("key")
@click.option("--hex", "encoding", flag_value="hex", default=True, help="KEY is hex (default).")
@click.option("--ascii", "encoding", flag_value="ascii", help="KEY is text.")
@click.option("--b64", "encoding", flag_value="b64", help="KEY is base64.")
def raw(asker: Asker, address: str, key: str, encoding: str) -> None:
    """Read one key of a contract's storage."""
    try:
        data = {"hex": bytes.fromhex, "ascii": str.encode, "b64": read_base64}[encoding](key)
    except ValueError:
        raise UserError(f"{quoted(key)} is not hex; for a key in text, add --ascii") from None
    asker.show(wasm_pb.QueryRawContractStateRequest(address=address, query_data=data))


@contract_state.command("all")
@asking
@paged
@click.argument("address")
def all_state(asker: Asker, paging: Paging, address: str) -> None:
    """List a contract's storage."""
    paging.show(asker, wasm_pb.QueryAllContractStateRequest(address=address), "models")
