"""How the names of options, fields and tallies are written for people.

Each game lists its own spellings in `Ruleset.labels`, and they are added here when it is loaded.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from latchwork.core.errors import spell_options
from latchwork.core.text import capitalised

Labels = Mapping[str, str | tuple[str, str]]
"""The spelling of a word or of a whole name, or the singular and plural of a stock.

A house rule inside a chart or a list has dots in its name, as in `chart.row.dc` or `costs.0`.
"""

_spellings = {"ac": "AC", "dc": "DC", "npc": "NPC", "less_mishaps": "safer"}
_units: dict[str, tuple[str, str]] = {}


def add_labels(labels: Labels) -> None:
    for name, words in labels.items():
        if isinstance(words, str):
            _spellings.setdefault(name, words)
        else:
            _units.setdefault(name, words)
    label_of.cache_clear()


def name_in_words(name: str) -> str:
    """A name as it stands inside a sentence: `base_dc` is "base DC"."""
    if name in _spellings:
        return _spellings[name]
    whole, _, place = name.rpartition(".")
    if whole and place.isdecimal():
        return f"entry {int(place) + 1} of the {name_in_words(whole)}"
    return " ".join(_spellings.get(word, word) for word in re.split("[-_.]", name))


@lru_cache(maxsize=1024)
def label_of(name: str) -> str:
    """A name as it stands alone, on a form or above a column: `base_dc` is "Base DC"."""
    return capitalised(name_in_words(name))


def with_labels(message: str) -> str:
    """A message with each option named as its field is labelled."""
    return spell_options(message, lambda name: f"“{label_of(name)}”")


def word_for_less(tally: str) -> str:
    """The word for adding less to a tally, such as "quieter". A game labels it `less_TALLY`."""
    return _spellings.get(f"less_{tally}", "cheaper")


def amount_of(amount: float, stock: str) -> str:
    """An amount of a stock, such as "1 torch" or "3 torches"."""
    many = name_in_words(stock)
    one, many = _units.get(stock, (re.sub("(?<![su])s$", "", many), many))
    return f"{amount} {one if amount == 1 else many}"
