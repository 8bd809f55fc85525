"""A report as a series of blocks, which the terminal, Markdown and HTML each draw in their way.

All text in a block is plain. A `style` only repeats what the words say, so it may be ignored.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from latchwork.wording.numbers import Figure
from latchwork.wording.time_axes import Points

TextStyle = Literal["", "title", "key", "note", "good", "warning"]
LONGEST_FRACTION = 50


class Title(NamedTuple):
    text: str
    details: Sequence[str]


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    """Some sentences. In a terminal, a paragraph that stands `apart` has a blank line above it."""

    text: str
    style: TextStyle = ""
    indented: bool = False
    apart: bool = False


class ExactChance(NamedTuple):
    """A chance as a fraction, after the words in `lead`. A saved report leaves out a long one."""

    lead: str
    figure: Figure

    @property
    def short_text(self) -> str:
        exact = self.figure.exact or ""
        return f"{self.lead} {exact}" if len(exact) <= LONGEST_FRACTION else ""


class TableRow(NamedTuple):
    """One row. `typed` is the name by which a command knows it, which only a terminal shows."""

    cells: Sequence[str]
    style: TextStyle = ""
    typed: str = ""


class TableBlock(NamedTuple):
    """Words in the first `left` columns, and figures in the rest. The headings may all be blank."""

    headings: Sequence[str]
    rows: Sequence[TableRow]
    left: int = 1


class ShareBar(NamedTuple):
    """A bar of the share that goes on and then the share that is lost, with its `text` beside."""

    going: float
    lost: float
    text: str


class Curves(NamedTuple):
    """Chances against time on the same axes, by their names. They end at `until`, if given."""

    caption: str
    curves: Mapping[str, Points]
    until: int | None = None


Block = Title | Heading | Paragraph | ExactChance | TableBlock | ShareBar | Curves
