"""Reading the names that people type, and quoting them back safely."""

import os
import re
from collections.abc import Iterable

from latchwork.core.errors import BadInput

_LONGEST_QUOTE = 60
_MOST_NAMES_LISTED = 12


def command_name() -> str:
    """What the user types to run Latchwork, for hints. A launcher script says so."""
    return os.environ.get("LATCHWORK_COMMAND", "latchwork")


def slug(name: str) -> str:
    """The form in which names are compared: `Take_10` and `take 10` are both `take-10`."""
    return re.sub(r"[\s_-]+", "-", name.strip().casefold())


def quoted(value: object) -> str:
    """A user's value for an error message: short, and with control characters escaped."""
    if isinstance(value, int) and value.bit_length() > 3 * _LONGEST_QUOTE:
        return "a number that long"
    shown = repr(value)
    return shown if len(shown) <= _LONGEST_QUOTE else shown[:_LONGEST_QUOTE] + "…"


def listed(names: Iterable[str], last: str = "or") -> str:
    """`a, b or c`."""
    *most, final = names
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(number: int, noun: str) -> str:
    """`1 round`, `3 rounds`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def match_name(given: object, names: Iterable[str], what: str) -> str:
    """The name that `given` spells, or an error that offers the nearest one."""
    by_slug = {slug(name): name for name in names}
    wanted = slug(given) if isinstance(given, str) else ""
    if wanted in by_slug:
        return by_slug[wanted]
    if not by_slug:
        raise BadInput(f"{quoted(given)} is not {what}; there are none.")

    from difflib import get_close_matches

    few = len(by_slug) <= _MOST_NAMES_LISTED
    near = get_close_matches(wanted[:_LONGEST_QUOTE], by_slug, n=1, cutoff=0.6 if few else 0)
    fix = f"did you mean {by_slug[near[0]]}?" if near else f"use {listed(by_slug.values())}."
    raise BadInput(f"{quoted(given)} is not {what}; {fix}")
