"""`cronmod status`."""

import click

from cronmod.proto import comet_service_pb
from cronmod.sdk.cosmos_json import to_json
from cronmod_node.cli import wording
from cronmod_node.cli.common import print_json
from cronmod_node.cli.connection import Connection, connected
from cronmod_node.cli.display import print_fields


@click.command()
@connected()
def status(connection: Connection) -> None:
    """Show the node's chain, height and time."""
    client = connection.client
    info = client.chain_info()
    is_syncing = client.query(comet_service_pb.GetSyncingRequest()).syncing
    if connection.as_json:
        chain = to_json(info)
        # The two nested objects are where scripts for the SDK's nodes look.
        sync_info = {
            "latest_block_height": chain["height"],
            "latest_block_time": chain["time"],
            "catching_up": is_syncing,
        }
        extras = {"node_info": {"network": info.chain_id}, "sync_info": sync_info}
        print_json(chain | {"gas_price": str(client.gas_price)} | extras)
        return
    print_fields(
        {
            "Node": connection.node_address,
            "Chain": info.chain_id,
            "Height": f"{info.height}{', and catching up' if is_syncing else ''}",
            "Time": wording.time(info.time),
            "Gas price": str(client.gas_price),
        }
    )
