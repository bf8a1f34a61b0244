"""Failures outside the state machine."""


class UserError(Exception):
    """The user can mend this, so the command line shows its text alone, with no traceback."""
