"""Moving schedules, and the contracts that they call, from Neutron."""

from cronmod_node.genesis.neutron.contracts import Selection
from cronmod_node.genesis.neutron.importer import ImportOptions, ImportReport, import_cron

__all__ = ["ImportOptions", "ImportReport", "Selection", "import_cron"]
