"""The running node: its home, settings, logs and metrics, and the processes that it is made of."""
