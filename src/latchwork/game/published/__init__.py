"""Readers of published stat blocks and of Foundry's files, for a game's importers.

`latchwork.game` does not load this, so that only an import pays for its many patterns.
"""

from latchwork.game.published.checks import Skills
from latchwork.game.published.disable_line import read_disable_line
from latchwork.game.published.doubts import doubt
from latchwork.game.published.figures import NUMBER, RANK, pattern
from latchwork.game.published.foundry import dig, read_hazards, system_of, text_at, whole_number
from latchwork.game.published.harm import HarmReader, PrintedHarm
from latchwork.game.published.markup import (
    fitted_name,
    from_markdown,
    one_line,
    sentences,
    tidy,
    unless_markup,
)
from latchwork.game.published.printed_ways import PrintedWay
from latchwork.game.published.sections import Sections, blocks, heading
from latchwork.game.published.statblocks import with_statblocks_printed
from latchwork.game.published.traps import TrapReading

__all__ = [
    "NUMBER",
    "RANK",
    "HarmReader",
    "PrintedHarm",
    "PrintedWay",
    "Sections",
    "Skills",
    "TrapReading",
    "blocks",
    "dig",
    "doubt",
    "fitted_name",
    "from_markdown",
    "heading",
    "one_line",
    "pattern",
    "read_disable_line",
    "read_hazards",
    "sentences",
    "system_of",
    "text_at",
    "tidy",
    "unless_markup",
    "whole_number",
    "with_statblocks_printed",
]
