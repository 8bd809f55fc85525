"""Every error that Latchwork raises on purpose.

A message is one sentence that names the cause and the fix. It writes an option's name in
backticks, so that the command line can respell it as a flag.
"""


class LatchworkError(Exception):
    """The base of them all."""


class BadInput(LatchworkError, ValueError):
    """A value is unknown, out of range or at odds with another."""


class Forbidden(LatchworkError):
    """The rules of the game do not allow it."""


class OverBudget(LatchworkError):
    """The question needs more work than the budget allows."""


class Cancelled(LatchworkError):
    """The caller stopped a solve."""
