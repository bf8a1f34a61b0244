"""Talking to a chain from Python."""
