"""The journal for reading through: the steps of one stretch of work under one heading."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from latchwork.campaign.views import JournalEntry, Line
from latchwork.core.durations import format_duration


class Passage(NamedTuple):
    heading: str
    lines: tuple[Line, ...]
    undone: bool


def passages(oldest_first: Iterable[JournalEntry]) -> Iterator[Passage]:
    for (title, _, undone), group in groupby(
        oldest_first, lambda e: (e.title, e.attempt, e.undone)
    ):
        entries = list(group)
        clocks = [entry.clock for entry in entries]
        span = " to ".join(map(format_duration, sorted({min(clocks), max(clocks)})))
        lines = tuple(line for entry in entries for line in entry.lines)
        yield Passage(f"{title} ({span})", lines, undone)


def line_words(line: Line) -> str:
    """Without the mark, a choice such as "1 round" reads as something that happened."""
    return f"→ {line.text}" if line.kind == "choice" else line.text
