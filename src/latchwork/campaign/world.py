"""Everything in a campaign but its journal, in memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

import msgspec

from latchwork.campaign.clock import Clock, Schedule
from latchwork.campaign.errors import NotFound
from latchwork.campaign.saved import SavedAttempt, Setup
from latchwork.campaign.storage.facts import body_of, read_facts, write_fact
from latchwork.campaign.storage.store import Unreadable
from latchwork.core.errors import BadInput, blaming
from latchwork.core.options import Settings
from latchwork.core.text import match_name, quoted
from latchwork.rules.registry import GameUnavailable, game_mistake, ruleset_of_campaign
from latchwork.sheets.devices import Device
from latchwork.sheets.fields import name_key
from latchwork.sheets.jobs import Job
from latchwork.sheets.knowledge import as_known
from latchwork.sheets.records import Character, R, Record, Target
from latchwork.sheets.routes import Route

_ATTEMPT = "work"
"""The kind under which the file keeps a saved attempt."""


Fact = Setup | Record | SavedAttempt


class World:
    """The setup, the records and the saved attempts.

    A transaction changes a `copy`, which replaces the original only once it is on disk.
    """

    def __init__(self, setup: Setup) -> None:
        self.ruleset = ruleset_of_campaign(setup.ruleset)
        self.setup = setup
        self._rules: Settings | None = None
        self.records: dict[str, Record] = {}
        self.attempts: dict[str, SavedAttempt] = {}
        self._ids: dict[str, str] = {}
        self._character_ids: dict[str, None] = {}
        self._looks: dict[tuple[Target, str | None], Target] = {}
        self._by_kind: dict[type[Record], list[Any]] = {}
        self._fitted: dict[str | None, list[Device]] | None = None
        self.replaced: dict[str, Fact | None] = {}
        """What stood under each id before its first change since the last save."""

    @classmethod
    def load(cls, db: sqlite3.Connection) -> Self:
        """Read the world, checking checksums and types but never today's rules."""
        try:
            facts = read_facts(db)
            setups = [body for kind, body in facts if kind == "setup"]
            world = cls(msgspec.convert(setups[0], Setup))
            for kind, body in facts:
                if kind == _ATTEMPT:
                    world.put(msgspec.convert(body, SavedAttempt))
                elif kind != "setup":
                    world.put(world.ruleset.record_type(kind).from_saved(body))
            world._check_references()
        except (LookupError, StopIteration, TypeError, ValueError, msgspec.MsgspecError) as error:
            if mistake := game_mistake(error):
                raise GameUnavailable(str(mistake)) from error
            raise Unreadable from error
        world.replaced = {}
        return world

    def save(self, db: sqlite3.Connection) -> None:
        for fact_id in self.replaced:
            if (fact := self.fact(fact_id)) is None:
                db.execute("DELETE FROM facts WHERE id = ?", (fact_id,))
            else:
                write_fact(db, _kind_of(fact), body_of(fact))
        self.replaced = {}

    def changes(self) -> dict[str, dict[str, tuple[Any, Any]]]:
        """Each field of a record or attempt that has changed since the last save, by their id."""
        changes = {}
        for fact_id, old in self.replaced.items():
            if old and (new := self.fact(fact_id)) and not isinstance(new, Setup):
                before, after = body_of(old), body_of(new)
                if fields := {k: (before[k], after[k]) for k in after if before[k] != after[k]}:
                    changes[fact_id] = fields
        return changes

    def copy(self) -> "World":
        twin = object.__new__(World)
        for name, value in vars(self).items():
            setattr(twin, name, value.copy() if isinstance(value, dict) else value)
        return twin

    @property
    def rules(self) -> Settings:
        """The house rules. They are read late, so that a campaign opens even with invalid ones."""
        if self._rules is None:
            with blaming("This campaign's house rules must be replaced"):
                self._rules = self.ruleset.settings.updated(self.setup.house_rules)
        return self._rules

    def fact(self, fact_id: str) -> Fact | None:
        if fact_id == self.setup.id:
            return self.setup
        return self.records.get(fact_id) or self.attempts.get(fact_id)

    def put(self, fact: Fact) -> None:
        old = self.fact(fact.id)
        self.replaced.setdefault(fact.id, old)
        if isinstance(fact, SavedAttempt):
            self.attempts[fact.id] = fact
        elif isinstance(fact, Setup):
            if fact.house_rules is not self.setup.house_rules:
                self._rules = None
            self.setup = fact
        else:
            self._forget_derived()
            if isinstance(old, Record):
                del self._ids[name_key(old.name)]
            self.records[fact.id] = fact
            self._ids[name_key(fact.name)] = fact.id
            if isinstance(fact, Character):
                self._character_ids[fact.id] = None

    def drop(self, fact: Record | SavedAttempt) -> None:
        self.replaced.setdefault(fact.id, fact)
        if isinstance(fact, SavedAttempt):
            del self.attempts[fact.id]
        else:
            self._forget_derived()
            del self.records[fact.id], self._ids[name_key(fact.name)]
            self._character_ids.pop(fact.id, None)

    def all(self, kind: type[R]) -> list[R]:
        if (found := self._by_kind.get(kind)) is None:
            found = [record for record in self.records.values() if isinstance(record, kind)]
            self._by_kind[kind] = found
        return list(found)

    @property
    def characters(self) -> Iterator[Character]:
        return (self.get(character, Character) for character in self._character_ids)

    def get(self, record_id: str, kind: type[R]) -> R:
        record = self.records[record_id]
        assert isinstance(record, kind)
        return record

    def named(self, name: str) -> Record | None:
        return self.records.get(self._ids.get(name_key(name), ""))

    def linked(self, name: str, kind: type[R]) -> R:
        """The record that a link names, which is always there."""
        return self.get(self._ids[name_key(name)], kind)

    def find(self, given: object, kind: type[R], what: str, *, shown_only: bool = False) -> R:
        """Find a record by id or name. With `shown_only`, hidden ones seem not to exist."""

        def findable(record: object) -> bool:
            hidden = shown_only and isinstance(record, Target) and not record.shown
            return isinstance(record, kind) and not hidden

        if not isinstance(given, str):
            raise NotFound(f"Name {what}, not {quoted(given)}.")
        for record in (self.records.get(given), self.named(given)):
            if isinstance(record, kind) and findable(record):
                return record
        names = [record.name for record in self.records.values() if findable(record)]
        try:
            return self.linked(match_name(given, names, what), kind)
        except BadInput as error:
            raise NotFound(str(error)) from None

    def find_record(self, given: object) -> Record:
        return self.find(given, Record, "in this campaign")

    def find_character(self, given: object) -> Character:
        return self.find(given, Character, "a character")

    def find_target(self, given: object, *, shown_only: bool = False) -> Target:
        return self.find(given, Target, "a device, item or NPC", shown_only=shown_only)

    def saved_attempt(self, attempt_id: str) -> SavedAttempt | None:
        return self.attempts.get(attempt_id)

    def attempts_of(self, character: Character, target: Target | None) -> list[SavedAttempt]:
        """A character's saved attempts on a target, or on anything."""
        theirs = (each for each in self.attempts.values() if each.character == character.id)
        return [each for each in theirs if target is None or each.target == target.id]

    def find_job(self, task: object) -> Job:
        with suppress(KeyError):
            return self.ruleset.job(str(task))
        names = [job.id for job in self.ruleset.jobs]
        return self.ruleset.job(match_name(task, names, f"a task of {self.setup.ruleset}"))

    def as_known(self, target: Target, who: Character | None = None) -> Target:
        """A target as one character knows it, or as the whole party does."""
        key = target, who.id if who else None
        if (known := self._looks.get(key)) is None:
            known = self._looks[key] = as_known(target, self, who)
        return known

    def traps_on(self, lock: Record) -> list[Device]:
        """Every trap that is fitted to a lock. Each card asks, so they are all found at once."""
        if self._fitted is None:
            fitted: dict[str | None, list[Device]] = {}
            for device in self.all(Device):
                fitted.setdefault(device.fitted_to, []).append(device)
            self._fitted = fitted
        return self._fitted.get(lock.name, [])

    def area_of(self, device: Device) -> str | None:
        """A device's area. A fitted trap that has none is where its lock is."""
        if device.fitted_to and not device.area:
            return self.linked(device.fitted_to, Device).area
        return device.area

    @property
    def clock(self) -> Clock:
        return self.setup.clock

    def has_time_for(self, schedule: Schedule) -> bool:
        return schedule.seconds_left(self.clock) != 0

    @property
    def areas(self) -> list[str]:
        return list(dict.fromkeys(target.area for target in self.all(Target) if target.area))

    def _forget_derived(self) -> None:
        """Drop what has been worked out from the records, since one of them is changing."""
        self._looks, self._by_kind, self._fitted = {}, {}, None

    def _check_references(self) -> None:
        for saved in self.attempts.values():
            self.ruleset.job(saved.task)
            if {saved.character, saved.target} - self.records.keys():
                raise LookupError(saved.id)
        for record in self.records.values():
            if not all(self.named(name) for _, _, names in record.links() for name in names):
                raise LookupError(record.id)
        if self.setup.heist and not isinstance(self.records[self.setup.heist.route], Route):
            raise LookupError(self.setup.heist.route)


def _kind_of(fact: Fact) -> str:
    return (
        fact.noun if isinstance(fact, Record) else "setup" if isinstance(fact, Setup) else _ATTEMPT
    )
