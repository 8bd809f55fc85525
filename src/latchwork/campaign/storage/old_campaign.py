"""A campaign in an older format, as the plain JSON that a migration edits."""

import sqlite3
import zlib
from contextlib import suppress
from typing import Any, NamedTuple

import msgspec

from latchwork.campaign.storage.facts import Body, read_facts, write_fact

Changes = dict[str, dict[str, Any]]
"""What undoes a step: for each record or attempt by id, each field's value before and after."""


class OldEntry(NamedTuple):
    """An entry of the journal. `written` holds its `gm` and `party` wordings and its `way_back`."""

    number: int
    undone: int
    written: Body

    @property
    def changes(self) -> Changes:
        changes: Changes = (self.written["way_back"] or {}).get("changes", {})
        return changes


class OldCampaign:
    """The `facts` (each a kind and a body) and the journal's `entries`, to be edited in place.

    A damaged entry is left out, and is reported later when it is read.
    """

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.facts = read_facts(db)
        self.entries: list[OldEntry] = []
        self._texts: dict[int, bytes] = {}
        for number, undone, packed in db.execute("SELECT number, undone, body FROM journal"):
            with suppress(zlib.error, msgspec.MsgspecError, LookupError, TypeError):
                self._texts[number] = zlib.decompress(packed)
                written = msgspec.json.decode(self._texts[number])
                parts = {part: written[part] for part in ("gm", "party", "way_back")}
                self.entries.append(OldEntry(number, undone, parts))

    @property
    def setup(self) -> Body:
        return self.all("setup")[0]

    def all(self, kind: str) -> list[Body]:
        """The facts of one kind, such as "device", or "work" for the attempts."""
        return [body for each, body in self.facts if each == kind]

    def save(self) -> None:
        # A step may have given a fact a new id.
        self.db.execute("DELETE FROM facts")
        for kind, body in self.facts:
            write_fact(self.db, kind, body)
        for number, _, written in self.entries:
            if (text := msgspec.json.encode(written)) != self._texts[number]:
                row = zlib.compress(text), number
                self.db.execute("UPDATE journal SET body = ? WHERE number = ?", row)
