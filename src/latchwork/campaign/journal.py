"""The journal. Each entry is worded once for the GM and once for the party, and kept as words."""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from latchwork.campaign.storage.store import Unreadable
from latchwork.core.kinds import Whole
from latchwork.play.entries import Entry, Rolled
from latchwork.wording.entries import Line, consequence_json, entry_lines

LARGEST_NUMBER = 2**63 - 1
GM_TITLE = "The GM"

_RECENT_ENTRIES = 200
# Values of the column `undone`. The party sees a struck entry crossed out, and a withdrawn one not
# at all. Nobody sees an erased one.
_STRUCK, _WITHDRAWN, _ERASED = 1, 2, 3

Fields = dict[str, tuple[Any, Any]]
"""For each field that a step changed, its value before and after."""


class JournalEntry(Struct, frozen=True):
    """One step or one change by the GM. The players' journal has numbers of its own.

    `attempt_number` tells apart one character's attempts at the same thing. `consequences` are
    those that the lines tell of, each with its `type`. An act of the GM's that `undo_entry` can
    take back has `may_undo`, and the id of any one `device` that it concerns. `gone_off` has the
    ids of the traps that went off.
    """

    number: int
    clock: int
    title: str
    lines: tuple[Line, ...] = ()
    rolls: tuple[Rolled, ...] = ()
    attempt: str | None = None
    undone: bool = False
    attempt_number: int = 0
    consequences: tuple[dict[str, Any], ...] = ()
    may_withdraw: bool = False
    may_undo: bool = False
    device: str | None = None
    gone_off: tuple[str, ...] = ()


class WayBack(Struct, frozen=True):
    """What undoes a step: its `changes`, by record or attempt. An override repeats its `action`.

    `tallies` are what an act of the GM's added to the current heist. An override stands in game
    time at the `place` of the entry that it replaced.
    """

    action: str | None
    changes: dict[str, Fields]
    tallies: dict[str, int] = {}
    place: int | None = None


class Written(Struct, frozen=True):
    """An entry as the file keeps it. The party has no wording of one that is wholly secret."""

    gm: JournalEntry
    party: JournalEntry | None
    way_back: WayBack | None


_decode = msgspec.json.Decoder(Written).decode


class Wording:
    """What one audience is told in an entry."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.rolls: list[Rolled] = []
        self.consequences: list[dict[str, Any]] = []

    def add(self, entry: Entry) -> None:
        self.lines += entry_lines(entry)
        self.rolls += [entry.roll] if entry.roll else []
        self.consequences += map(consequence_json, entry.all_consequences)


class Draft:
    """An entry being written. The party gets it if it is `public` or tells them something.

    With a `party_number`, it silently takes the place of that entry in the party's journal.
    """

    def __init__(self, title: str, *, public: bool = True, undoable: bool = False) -> None:
        self.title = title
        self.public = public
        self.undoable = undoable
        self.attempt: str | None = None
        self.attempt_number = 0
        self.action: str | None = None
        self.may_withdraw = self.may_undo = False
        self.device: str | None = None
        self.gone_off: list[str] = []
        self.tallies: dict[str, int] = {}
        self.party_number: int | None = None
        self.gm, self.party = Wording(), Wording()

    def allow_undo(self, device: str | None = None) -> None:
        """Make it an act that the GM can take back, with the id of any one `device` in it."""
        self.undoable = self.may_undo = True
        self.device = device

    def tell(self, text: str, kind: str = "consequence", *, secret: bool = False) -> None:
        """Add a line for everyone, or a `secret` one for the GM."""
        self.gm.lines.append(Line(kind, text, secret=bool(secret)))
        if not secret:
            self.party.lines.append(Line(kind, text))


def step_name(lines: Sequence[Line]) -> str:
    """The line by which a person knows a step: its roll, or else its choice."""
    kinds = [line.kind for line in lines]
    return lines[next((kinds.index(kind) for kind in ("roll", "choice") if kind in kinds), 0)].text


def next_number(db: sqlite3.Connection, column: str = "number") -> int:
    return int(db.execute(f"SELECT max({column}) FROM journal").fetchone()[0] or 0) + 1


def append(db: sqlite3.Connection, draft: Draft, clock: int, way_back: WayBack | None) -> Written:
    def entry(number: int, wording: Wording) -> JournalEntry:
        return JournalEntry(
            number,
            clock,
            draft.title,
            tuple(wording.lines),
            tuple(wording.rolls),
            draft.attempt,
            attempt_number=draft.attempt_number,
            consequences=tuple(wording.consequences),
            gone_off=tuple(draft.gone_off),
        )

    gm, party = entry(next_number(db), draft.gm), None
    gm = replace(gm, may_withdraw=draft.may_withdraw, may_undo=draft.may_undo, device=draft.device)
    if draft.party_number:
        db.execute(
            "UPDATE journal SET party_number = NULL WHERE party_number = ?", (draft.party_number,)
        )
    if draft.public or draft.party.lines:
        party = entry(draft.party_number or next_number(db, "party_number"), draft.party)
    text = msgspec.json.encode(Written(gm, party, way_back))
    # Encoding checks no types, and an entry that cannot be read back would spoil the file.
    written = _decode(text)
    # The two wordings are mostly the same, so compressing saves much. It adds a checksum too.
    db.execute(
        "INSERT INTO journal (number, party_number, body) VALUES (?, ?, ?)",
        (gm.number, party and party.number, zlib.compress(text)),
    )
    return written


def page(
    db: sqlite3.Connection,
    for_gm: bool,
    limit: int,
    before: int = LARGEST_NUMBER,
    after: int | None = None,
) -> list[JournalEntry]:
    """Entries numbered under `before`, newest first. With `after`, the next ones, oldest first."""
    column = "number" if for_gm else "party_number"
    rows = db.execute(
        f"SELECT {column}, undone, body FROM journal WHERE {column} < ? AND {column} > ? "
        f"AND undone < ? ORDER BY {column} {'DESC' if after is None else ''} LIMIT ?",
        (before, after or 0, _ERASED if for_gm else _WITHDRAWN, limit),
    )
    return [_entry(for_gm, *row) for row in rows]


@lru_cache(maxsize=256)
def _entry(for_gm: bool, number: int, undone: int, body: bytes) -> JournalEntry:
    # After each step, every player at the table asks for the same recent entries.
    written = _unpack(body)
    if (entry := written.gm if for_gm else written.party) is None:
        raise Unreadable
    if undone:
        return replace(entry, number=number, undone=True, may_withdraw=False, may_undo=False)
    return replace(entry, number=number)


def check_latest(db: sqlite3.Connection) -> None:
    """Read the newest entries, to find damage that SQLite's own checks do not see."""
    if not page(db, for_gm=True, limit=_RECENT_ENTRIES):
        raise Unreadable


def find(
    db: sqlite3.Connection, fits: Callable[[JournalEntry], bool], number: int | None = None
) -> JournalEntry | None:
    """The GM's entry with this `number`, or else the latest recent one, if it `fits` and stands."""
    if number is None:
        entries = page(db, True, _RECENT_ENTRIES)
    else:
        number = Whole("", 1, LARGEST_NUMBER - 1).read("number", number)
        entries = page(db, True, 1, before=number + 1, after=number - 1)
    return next((each for each in entries if fits(each) and not each.undone), None)


def read(db: sqlite3.Connection, number: int) -> Written:
    row = db.execute("SELECT body FROM journal WHERE number = ?", (number,)).fetchone()
    if row is None:
        raise Unreadable
    return _unpack(row[0])


def redate(db: sqlite3.Connection, number: int, seconds: int) -> None:
    """Move an entry's game time by `seconds`, because earlier time has been corrected."""
    old = read(db, number)
    clock = max(0, old.gm.clock + seconds)
    party = old.party and replace(old.party, clock=clock)
    text = msgspec.json.encode(Written(replace(old.gm, clock=clock), party, old.way_back))
    db.execute("UPDATE journal SET body = ? WHERE number = ?", (zlib.compress(text), number))


def strike_out(db: sqlite3.Connection, number: int) -> None:
    """Mark an entry as undone, in both journals."""
    db.execute("UPDATE journal SET undone = ? WHERE number = ?", (_STRUCK, number))


def withdraw(db: sqlite3.Connection, numbers: Iterable[int]) -> None:
    """Take entries out of the party's journal. The GM's keeps them, crossed out."""
    rows = ((_WITHDRAWN, number) for number in numbers)
    db.executemany("UPDATE journal SET undone = ? WHERE number = ?", rows)


def erase(db: sqlite3.Connection, number: int) -> None:
    """Take an entry out of both journals, because nobody chose the step that it tells of."""
    db.execute("UPDATE journal SET undone = ? WHERE number = ?", (_ERASED, number))


def withdrawn_from_party(db: sqlite3.Connection, after: int) -> tuple[int, ...]:
    """The party's numbers, over `after`, of the entries that it had and has no longer."""
    query = "SELECT party_number FROM journal WHERE party_number > ? AND undone = ?"
    return tuple(number for (number,) in db.execute(query, (after, _WITHDRAWN)))


def way_back_of(written: Written) -> WayBack:
    if written.way_back is None:
        raise Unreadable
    return written.way_back


def _unpack(body: bytes) -> Written:
    try:
        return _decode(zlib.decompress(body))
    except (zlib.error, msgspec.MsgspecError, TypeError) as error:
        raise Unreadable from error
