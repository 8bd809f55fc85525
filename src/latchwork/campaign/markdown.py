"""The journal as Markdown, in which names and notes stay text."""

import re
from collections.abc import Iterable

from latchwork.campaign.passages import line_words, passages
from latchwork.campaign.views import JournalEntry, Line

# Marks that mean something anywhere, those that do at the start of a line, and bare addresses.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$@]|^[-+=]|:(?=//)|(?<=www)\.")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def journal_markdown(title: str, entries: Iterable[JournalEntry], for_gm: bool) -> str:
    audience = "the GM's journal" if for_gm else "the players' journal"
    blocks = [f"# {_plain(title)}: {audience}"]
    for passage in passages(entries):
        heading = _plain(passage.heading)
        blocks.append(f"## ~~{heading}~~ (undone)" if passage.undone else f"## {heading}")
        if passage.lines:
            blocks.append("\n".join(map(_bullet, passage.lines)))
    return "\n\n".join(blocks) + "\n"


def _bullet(line: Line) -> str:
    text = "\\\n  ".join(
        _plain(part.strip()) for part in line_words(line).splitlines() if part.strip()
    )
    return f"- *Secret:* {text}" if line.secret else f"- {text}"


def _plain(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
