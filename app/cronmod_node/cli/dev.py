"""The development chain, and control of its time."""

import json
import shlex
import shutil
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

import click

from cronmod.sdk.times import format_duration, parse_duration
from cronmod_node.cli.common import DURATION, Parsed, output_option, print_json, say
from cronmod_node.cli.connection import read_client_settings
from cronmod_node.demo_accounts import DEMO_ACCOUNTS
from cronmod_node.errors import UserError
from cronmod_node.files import write_atomically
from cronmod_node.node.home import Home, announced, default_home, running_dev_homes

_PORT = click.IntRange(0, 0xFFFF)
_DEFAULT_RPC_PORT = 26657
_BLOCK_TIME = Parsed("duration", lambda text: 0 if text == "0" else parse_duration(text))


def _home_option(about: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--home",
        type=click.Path(file_okay=False, path_type=Path),
        callback=lambda _ctx, _param, path: path and path.expanduser(),
        help=about,
    )


@click.group(invoke_without_command=True)
@_home_option("Keep the chain here, and carry on from what is here.  [default: a temporary one]")
@click.option(
    "--block-time",
    type=_BLOCK_TIME,
    default="1s",
    show_default=True,
    help="0 makes blocks only for transactions, and on demand.",
)
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--grpc-port", type=_PORT, help="0 picks a free one.  [default: 9090]")
@click.option("--api-port", type=_PORT, help="REST and the web page.  [default: 1317]")
@click.option("--comet", is_flag=True, help="Run behind CometBFT, whose RPC CosmJS needs.")
@click.option("--rpc-port", type=_PORT, help="With --comet.  [default: 26657]")
@click.option("--transport", type=click.Choice(["socket", "grpc"]), help="With --comet.")
@click.option(
    "--info-file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the addresses and accounts here as JSON, once ready.",
)
@output_option
@click.pass_context
def dev(ctx: click.Context, /, home: Path | None, **options: Any) -> None:
    """Run a local chain with funded accounts, a demo schedule and control of time."""
    if ctx.invoked_subcommand:
        return
    if not options["comet"] and (options["rpc_port"] is not None or options["transport"]):
        raise click.UsageError("--rpc-port and --transport need --comet")
    if options["comet"] and not options["block_time"]:
        raise click.UsageError("CometBFT makes no blocks on demand; give a --block-time above 0")
    with ExitStack() as cleanup:
        root = home or Path(cleanup.enter_context(TemporaryDirectory(prefix="cronmod-dev-")))
        _run(Home(root), is_kept=home is not None, **options)


@dev.command()
@click.argument("blocks", type=click.IntRange(1), default=1)
@_home_option("The dev node's home.  [default: that of the one that is running]")
@output_option
def mine(blocks: int, home: Path | None, as_json: bool) -> None:
    """Make BLOCKS blocks now, each one block time after the last."""
    _control(home, "mine", {"blocks": blocks}, as_json)


@dev.command()
@click.argument("duration", type=DURATION)
@_home_option("The dev node's home.  [default: that of the one that is running]")
@output_option
def warp(duration: int, home: Path | None, as_json: bool) -> None:
    """Jump ahead by DURATION, such as 90m or 1d, and make one block there."""
    _control(home, "warp", {"duration": format_duration(duration)}, as_json)


def _run(
    home: Home,
    *,
    is_kept: bool,
    block_time: int,
    host: str | None,
    grpc_port: int | None,
    api_port: int | None,
    comet: bool,
    rpc_port: int | None,
    transport: Any,
    info_file: Path | None,
    as_json: bool,
) -> None:
    # Here, so that `mine` and `warp` start without loading a node.
    from cronmod_node.address import Address
    from cronmod_node.node.dev import DevNode
    from cronmod_node.node.dev_chain import open_dev_home
    from cronmod_node.node.logs import configure_logs
    from cronmod_node.node.provision import write_client_settings
    from cronmod_node.node.run_feed import RunFeed
    from cronmod_node.node.running import Node
    from cronmod_node.node.settings import load_settings

    def moved(address: str, port: int | None) -> str:
        usual = Address.parse(address)
        return f"{host or usual.host}:{usual.port if port is None else port}"

    if info_file:
        info_file.unlink(missing_ok=True)
    chain = open_dev_home(home, with_comet=comet)
    settings = load_settings(home.app_toml)
    settings.abci.transport = transport or settings.abci.transport
    for server, port in (settings.grpc, grpc_port), (settings.api, api_port):
        server.enable, server.address = True, moved(server.address, port)
    configure_logs("warning", settings.log.format)
    # CometBFT's files are synced, but an app that has lost blocks is only sent them again.
    with Node(home, settings, sync=False) as node:
        feed = RunFeed(node.app, click.echo, as_json=as_json)
        running = DevNode(node, chain, block_time)
        if comet:
            rpc = moved(f"127.0.0.1:{_DEFAULT_RPC_PORT}", rpc_port)
            running.start_behind_comet(Address.parse(rpc))
        else:
            running.start_in_process()
        if not node.ending.has_begun:
            info = running.info()
            write_client_settings(
                home, node.app.head.chain.chain_id, settings, keyring="test", has_comet=comet
            )
            node.parts.enter_context(announced(home))
            if as_json:
                print_json(info, indent=0)
            else:
                _welcome(info, block_time, is_kept)
            if info_file:
                write_atomically(info_file, json.dumps(info, indent=2).encode() + b"\n")
            feed.start()
            node.parts.callback(feed.stop)
        node.ending.wait()


def _welcome(info: dict[str, Any], block_time_ns: int, is_kept: bool) -> None:
    home = f" --home {shlex.quote(info['home'])}"
    control_home = "" if len(running_dev_homes()) == 1 else home
    client_home = home if Home(default_home()).client_toml.exists() else control_home
    pace = (
        f"a block every {format_duration(block_time_ns)}" if block_time_ns else "blocks on demand"
    )
    rows = [
        ("Web page, REST", info["api"]),
        ("gRPC", info["grpc"]),
        *([("CometBFT RPC", info["rpc"])] if "rpc" in info else []),
        ("Home", info["home"] + ("" if is_kept else "  (erased at exit; --home keeps a chain)")),
        ("Demo contract", info["demo_contract"]),
    ]
    lines = [
        f"Chain {info['chain_id']} is running, with {pace}. Ctrl-C stops it.",
        "",
        *(f"  {label:<16}{value}" for label, value in rows),
        "",
        "Funded accounts. Their keys are public; alice may add schedules and is the council.",
        "",
        *(f"  {account.name:<16}{account.address}" for account in DEMO_ACCOUNTS),
        "",
        "In another terminal, try:",
        "",
        f"  {_program()} tx job create tick --every 5s --execute {info['demo_contract']} "
        f"""'{{"increment":{{}}}}' --fund 1000000{info["denom"]} --from alice -y{client_home}""",
        f"  {_program()} query job list{client_home}",
        *([] if "rpc" in info else [f"  {_program()} dev warp 1h{control_home}"]),
        "",
    ]
    for line in lines:
        say(line)


def _program() -> str:
    """As another terminal can run it, which may not have this one's environment."""
    script = Path(sys.executable).with_name("cronmod")
    if not script.exists():
        return "cronmod"
    is_on_path = (found := shutil.which("cronmod")) and script.samefile(found)
    return "cronmod" if is_on_path else shlex.quote(str(script))


def _control(home: Path | None, action: str, body: dict[str, object], as_json: bool) -> None:
    outer = click.get_current_context().parent
    files = Home(home or (outer and outer.params["home"]) or _running_home())
    if not (files.dev_chain.exists() and files.client_toml.exists()):
        raise UserError(f"no dev node has run in {files.root}")
    client = read_client_settings(files.root)
    if client.get("node"):
        raise UserError(f"CometBFT keeps its own time; `dev {action}` needs dev without --comet")
    api = client.get("api")
    request = Request(f"{api}/dev/{action}", json.dumps(body).encode())
    request.add_header("Content-Type", "application/json")
    try:
        with build_opener(ProxyHandler({})).open(request) as response:
            reached = json.load(response)
    except HTTPError as error:
        is_ours = error.headers.get_content_type() == "application/json"
        raise UserError(json.load(error)["message"] if is_ours else str(error)) from error
    except URLError as error:
        raise UserError(f"no dev node answers at {api}; is it running?") from error
    if as_json:
        print_json(reached)
    else:
        say(f"Height {reached['height']}, time {reached['time']}")


def _running_home() -> Path:
    homes = running_dev_homes()
    if not homes:
        raise UserError("no dev node is running; start one with `cronmod dev`")
    if len(homes) > 1:
        raise UserError(f"choose a running dev node with --home: {', '.join(map(str, homes))}")
    return homes[0]
