"""The scheduler in a different ABCI application, with Python functions in place of contracts."""
