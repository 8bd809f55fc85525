"""The journal: each entry is worded once, for the GM and for the party, and kept as words."""

import sqlite3
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from latchwork.campaign.store import Unreadable
from latchwork.campaign.views import JournalEntry, Line
from latchwork.play.entries import Rolled

LARGEST_NUMBER = 2**63 - 1
GM_TITLE = "The GM"

_ENTRIES_CHECKED = 200
_decode = msgspec.json.Decoder(JournalEntry).decode


class Draft:
    """An entry being written. The party has none unless it is `public`."""

    def __init__(self, title: str, *, public: bool = True, attempt: str | None = None) -> None:
        self.title = title
        self.public = public
        self.attempt = attempt
        self.gm_lines: list[Line] = []
        self.party_lines: list[Line] = []
        self.gm_rolls: list[Rolled] = []
        self.party_rolls: list[Rolled] = []

    def tell(self, text: str, kind: str = "consequence", *, secret: bool = False) -> None:
        """Add a line for everyone, or a `secret` one for the GM."""
        self.gm_lines.append(Line(kind, text, secret=secret))
        if not secret:
            self.party_lines.append(Line(kind, text))


def next_number(db: sqlite3.Connection, column: str = "number") -> int:
    return int(db.execute(f"SELECT max({column}) FROM journal").fetchone()[0] or 0) + 1


def append(
    db: sqlite3.Connection, draft: Draft, clock: int, data: Any = None, changes: Any = None
) -> tuple[JournalEntry, JournalEntry | None]:
    """Write the GM's entry and the party's. `data` is the step itself, and `changes` undo it."""
    lines, rolls = tuple(draft.gm_lines), tuple(draft.gm_rolls)
    gm = JournalEntry(next_number(db), clock, draft.title, lines, rolls, draft.attempt)
    party = None
    if draft.public:
        lines, rolls = tuple(draft.party_lines), tuple(draft.party_rolls)
        number = next_number(db, "party_number")
        party = JournalEntry(number, clock, draft.title, lines, rolls, draft.attempt)
    db.execute(
        "INSERT INTO journal (number, party_number, gm, party, data, changes) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        (gm.number, party and party.number, *map(_json, (gm, party, data, changes))),
    )
    return gm, party


def page(
    db: sqlite3.Connection, for_gm: bool, limit: int, before: int = LARGEST_NUMBER
) -> Iterator[JournalEntry]:
    """Entries numbered under `before`, newest first."""
    text, number = ("gm", "number") if for_gm else ("party", "party_number")
    rows = db.execute(
        f"SELECT {text}, undone FROM journal WHERE {number} < ? ORDER BY {number} DESC LIMIT ?",
        (before, limit),
    )
    for body, undone in rows:
        try:
            entry = _decode(body)
        except (msgspec.MsgspecError, TypeError) as error:
            raise Unreadable from error
        yield replace(entry, undone=True) if undone else entry


def check_latest(db: sqlite3.Connection) -> None:
    """Read the newest entries, for damage within them that SQLite's own checks do not see."""
    for for_gm in (True, False):
        if not list(page(db, for_gm, _ENTRIES_CHECKED)):
            raise Unreadable


class Undone(NamedTuple):
    gm: JournalEntry
    party: JournalEntry
    data: Any
    changes: Any


def strike_out(db: sqlite3.Connection, number: int) -> Undone:
    """Mark a step as undone, and return all that was kept of it."""
    db.execute("UPDATE journal SET undone = 1 WHERE number = ?", (number,))
    query = "SELECT gm, party, data, changes FROM journal WHERE number = ?"
    try:
        gm, party, data, changes = db.execute(query, (number,)).fetchone()
        return Undone(_decode(gm), _decode(party), *map(msgspec.json.decode, (data, changes)))
    except (msgspec.MsgspecError, TypeError) as error:
        raise Unreadable from error


def _json(value: Any) -> str | None:
    return None if value is None else msgspec.json.encode(value).decode()
