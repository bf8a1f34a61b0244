"""The modules that the chain mounts beside the scheduler."""
