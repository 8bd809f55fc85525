"""Transactions, which keep the file and the world in memory in step with each other."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext

from msgspec.structs import replace

from latchwork.campaign import heist_events, journal, noticing, timeline
from latchwork.campaign.clock import Tick
from latchwork.campaign.journal import GM_TITLE, Draft, WayBack, Written
from latchwork.campaign.storage.backups import Occasion, back_up
from latchwork.campaign.storage.errors import FileTrouble
from latchwork.campaign.storage.migration import migrate
from latchwork.campaign.storage.store import (
    Store,
    Version,
    copy_to_memory,
    is_outdated,
    raise_revision,
    version_of,
)
from latchwork.campaign.world import World
from latchwork.play.rolling import DieSource
from latchwork.sheets.counting import CountingHazard
from latchwork.sheets.devices import Device
from latchwork.sheets.effects import Effects, apply_clock
from latchwork.sheets.records import Record, Target


class Change:
    """A write transaction. `record` saves what has changed so far, with its journal entry.

    While an undo has the clock `rewound_to` an entry, nothing happens by itself. Afterwards, a
    heist's outcome that came later than `review_from` is looked at again.
    """

    def __init__(self, db: sqlite3.Connection, world: World, dice: DieSource) -> None:
        self.db = db
        self.world = world
        self.dice = dice
        self.written: list[Written] = []
        self.rewound_to: int | None = None
        self.review_from: int | None = None

    def tick(self, tick: Tick, entry: int | None = None) -> None:
        """Move the clock, as part of the next journal entry unless another `entry` is given."""
        world, entry = self.world, entry or journal.next_number(self.db)
        timeline.append(self.db, timeline.SavedTick(entry, tick, world.clock))
        world.put(replace(world.setup, clock=world.clock.after(tick)))

    def tick_edits(
        self, edits: Sequence[tuple[Record | None, Record]], actor: str | None = None, ago: int = 0
    ) -> None:
        """Tell the clock which targets have changed in the party's eyes, and of any new timers."""
        changed = tuple(new.id for old, new in edits if _as_met(new) not in (None, _as_met(old)))
        if changed:
            attempts = self.world.attempts.values()
            workers = {each.character for each in attempts if each.open and each.target in changed}
            self.tick(Tick("change", actor, changed, ago, workers=tuple(sorted(workers))))
        if timed := tuple(new.id for old, new in edits if new.due not in (None, old and old.due)):
            self.tick(Tick("timer", actor, timed))

    def note_edits(self, edits: Sequence[tuple[Record | None, Record]], draft: Draft) -> None:
        """Note the GM's edits. One that moves a heist on gets an undo, as no edit reverses it."""
        changed = [new for old, new in edits if old and old != new]
        if changed and heist_events.has_event_due(self.world):
            devices = [each.id for each in changed if isinstance(each, Device)]
            draft.allow_undo(devices[0] if len(devices) == 1 else None)
        self.tick_edits(edits)

    def keep(self, effects: Effects, draft: Draft) -> None:
        """Store the records that `effects` changed, and tell the news of that."""
        for record in effects.changed.values():
            self.world.put(record)
        for news in effects.news:
            draft.tell(news.text, secret=news.secret)

    def record(self, draft: Draft, at: int | None = None, actor: str | None = None) -> None:
        """Write the entry, dated `at` or now, with any step of the heist that it passes."""
        self._pass_steps(draft, actor)
        self._write(draft, self.world.clock.now if at is None else at)
        self.settle()

    def settle(self) -> None:
        """Record what now happens by itself: timers, the heist's outcome and checks to notice."""
        if self.rewound_to is None:
            self._run_timers()
            draft = Draft(heist_events.TITLE, public=False)
            self._pass_steps(draft)
            if self.review_from is not None:
                heist_events.review_outcome(self.db, self.world, self.review_from)
                self.review_from = None
            heist_events.record_outcome(self.db, self.world, draft)
            if draft.gm.lines:
                self._write(draft, self.world.clock.now)
            self._look_around()

    def _look_around(self) -> None:
        if devices := noticing.newly_met(self.world):
            self.world.save(self.db)
            draft = Draft(noticing.TITLE, public=False)
            draft.allow_undo()
            noticing.make_checks(self.world, devices, draft, self.dice)
            self._write(draft, self.world.clock.now)

    def _run_timers(self) -> None:
        now = self.world.clock.now
        if (effects := apply_clock(self.world, now)).changed:
            self.world.save(self.db)
            draft = Draft(GM_TITLE, public=False, undoable=True)
            self.tick(Tick("due"))
            ago = {}
            for new in effects.changed.values():
                old = self.world.records[new.id]
                ago[new.id] = now - (old.due or 0)
                self.tick_edits([(old, new)], ago=ago[new.id])
            self.keep(effects, draft)
            self._pass_steps(draft, ago=ago)
            self._write(draft, now)

    def _pass_steps(
        self, draft: Draft, actor: str | None = None, ago: Mapping[str, int] = {}
    ) -> None:
        world, was = self.world, self.world.clock
        for kind, targets in heist_events.new_passes(world):
            # A rewound clock has yet to reach the devices that were passed later.
            if self.rewound_to is None or targets[0] in world.replaced:
                self.tick(Tick(kind, actor, targets, ago.get(targets[0])))
        heist_events.tell_passes(world, was, draft)

    def _write(self, draft: Draft, at: int) -> None:
        way_back = None
        if draft.undoable:
            way_back = WayBack(draft.action, self.world.changes(), draft.tallies, self.rewound_to)
        self.written.append(journal.append(self.db, draft, at, way_back))
        self.world.save(self.db)


def _as_met(record: Record | None) -> tuple[object, ...] | None:
    """A target as the party sees it, or `None` if it is hidden from them."""
    if not (isinstance(record, Target) and record.shown):
        return None
    stage = record.open_stage if isinstance(record, CountingHazard) else None
    return (record.known_state, stage) if isinstance(record, Device) else ()


class Ledger:
    """Keeps the world from one transaction to the next, for as long as the file is unchanged.

    A file in an older format is backed up and migrated with its first change. Until then it is read
    through a migrated copy in memory, so that the version which made it can still open it.
    """

    def __init__(self, store: Store, dice: DieSource) -> None:
        self.store, self._dice = store, dice
        self._known: tuple[Version, World] | None = None
        self._migrated: sqlite3.Connection | None = None

    @contextmanager
    def reading(self) -> Iterator[tuple[sqlite3.Connection, World]]:
        """A read transaction and its world, which never changes and so may be kept afterwards."""
        with self.store.reading() as file:
            db = self._migrated_copy(file) if is_outdated(file) else file
            yield db, self._current(db)

    @property
    def world(self) -> World:
        with self.reading() as (_, world):
            return world

    @contextmanager
    def writing(self) -> Iterator[Change]:
        with self.store.writing() as db, self._converting(db) if is_outdated(db) else nullcontext():
            change = Change(db, self._current(db).copy(), self._dice)
            yield change
            change.world.save(db)
            written = raise_revision(db)
        self._known = written, change.world

    @contextmanager
    def _converting(self, db: sqlite3.Connection) -> Iterator[None]:
        """Back the file up and migrate it. A change that is refused leaves no backup behind."""
        kept = back_up(self.store, Occasion.CONVERSION)
        try:
            migrate(db)
            yield
        except BaseException:
            kept.unlink()
            raise

    def _migrated_copy(self, file: sqlite3.Connection) -> sqlite3.Connection:
        if self._migrated is None or version_of(self._migrated) != version_of(file):
            copy = copy_to_memory(file)
            migrate(copy)
            self._migrated = copy
        return self._migrated

    def _current(self, db: sqlite3.Connection) -> World:
        version, known = version_of(db), self._known
        if known and known[0] == version:
            return known[1]
        world = World.load(db)
        if known and world.setup.ruleset != known[1].setup.ruleset:
            raise FileTrouble(
                f"{self.store.path} has been replaced by a campaign of another game; "
                "start Latchwork again to open it."
            )
        self._known = version, world
        return world
