"""`cronmod query`."""

import click

from cronmod_node.cli.query.accounts import auth, bank
from cronmod_node.cli.query.cron import cron
from cronmod_node.cli.query.gov import gov
from cronmod_node.cli.query.job import job
from cronmod_node.cli.query.transactions import tx, txs, wait_tx
from cronmod_node.cli.query.wasm import wasm

query = click.Group(
    "query", [auth, bank, cron, gov, job, tx, txs, wait_tx, wasm], help="Read the chain's state."
)
