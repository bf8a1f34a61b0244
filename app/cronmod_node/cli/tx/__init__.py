"""`cronmod tx`."""

import click

from cronmod_node.cli.tx.bank import bank
from cronmod_node.cli.tx.cron import cron
from cronmod_node.cli.tx.files import broadcast, sign
from cronmod_node.cli.tx.gov import gov
from cronmod_node.cli.tx.job import job
from cronmod_node.cli.tx.wasm import wasm

tx = click.Group(
    "tx", [bank, broadcast, cron, gov, job, sign, wasm], help="Build, sign and send transactions."
)
