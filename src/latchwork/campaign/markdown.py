"""The journal as Markdown, in which names and notes stay text."""

import re
from collections.abc import Iterable

from latchwork.campaign.views import JournalEntry, Line
from latchwork.core.durations import format_duration

# Marks that mean something anywhere, those that do at the start of a line, and bare addresses.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$@]|^[-+=]|:(?=//)|(?<=www)\.")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def journal_markdown(title: str, entries: Iterable[JournalEntry], for_gm: bool) -> str:
    audience = "the GM's journal" if for_gm else "the players' journal"
    blocks = [f"# {_plain(title)}: {audience}"]
    for entry in entries:
        heading = f"{entry.number}. {_plain(entry.title)} ({format_duration(entry.clock)})"
        blocks.append(f"## ~~{heading}~~ (undone)" if entry.undone else f"## {heading}")
        if entry.lines:
            blocks.append("\n".join(map(_bullet, entry.lines)))
    return "\n\n".join(blocks) + "\n"


def _bullet(line: Line) -> str:
    text = "\\\n  ".join(_plain(part.strip()) for part in line.text.splitlines() if part.strip())
    return f"- *Secret:* {text}" if line.secret else f"- {text}"


def _plain(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
