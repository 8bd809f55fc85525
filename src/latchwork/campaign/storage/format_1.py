"""Migrating from format 1, which kept a clock and all progress with each character."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import msgspec

from latchwork.campaign.storage.facts import Body
from latchwork.campaign.storage.old_campaign import Changes, OldCampaign
from latchwork.campaign.storage.store import TIMELINE_SCHEMA
from latchwork.core.errors import BadInput
from latchwork.rules.registry import ruleset_of_campaign
from latchwork.sheets.counting import CountingHazard
from latchwork.sheets.devices import DISABLED, WORKING


def share_one_clock(old: OldCampaign) -> None:
    """The latest of the characters' clocks becomes the game time."""
    for statement in TIMELINE_SCHEMA:
        old.db.execute(statement)
    start, deadlines = old.setup.pop("start"), old.setup.pop("deadlines")
    _move_work(old.facts, ((e.number, e.changes) for e in reversed(old.entries) if not e.undone))
    clock = {"now": start, "caught_up": start, "began": start, "deadlines": deadlines}
    _time_the_journal(old, clock)
    busy = {body["id"]: max(start, body["at"]) for body in old.all("character")}
    now = max([start, *busy.values()])
    old.setup["clock"] = clock | {"now": now, "began": now, "busy_until": busy}
    for _, body in old.facts:
        body.pop("at", None)


def _time_the_journal(old: OldCampaign, clock: Body) -> None:
    """Give each step its tick, its attempt's number and its name, and each note its mark."""
    attempts = {body["id"]: body for body in old.all("work")}
    numbers: Counter[str] = Counter()
    for step in old.entries:
        entry, changes = step.written["gm"], step.changes
        attempt = attempts.get(entry["attempt"])
        for fields in changes.values():
            fields.pop("at", None)
        if attempt and not step.undone and (own := changes.get(attempt["id"])):
            numbers[attempt["id"]] += own.get("open") == [False, True]
            name = _step_name(entry["lines"])
            for field, value in (("last_step", name), ("number", numbers[attempt["id"]])):
                own[field] = attempt.get(field, type(value)()), value
                attempt[field] = value
            clock = _tick(old, step.number, clock, attempt["character"], entry["clock"])
        for key in [key for key, fields in changes.items() if not fields]:
            del changes[key]
        notes_only = all(line["kind"] == "note" for line in entry["lines"])
        entry["may_withdraw"] = entry["title"] == "The GM" and notes_only
        for wording in filter(None, (entry, step.written["party"])):
            wording["attempt_number"] = numbers[entry["attempt"]]


def _step_name(lines: list[Body]) -> str:
    named = [line for kind in ("roll", "choice") for line in lines if line["kind"] == kind]
    return str((named or lines)[0]["text"])


def _tick(old: OldCampaign, entry: int, clock: Body, character: str, ends: int) -> Body:
    """Save the tick of a step that `ends` at some game time, and give the clock after it."""
    tick = {"kind": "work", "character": character, "ends": ends}
    body = msgspec.json.encode([entry, tick, clock]).decode()
    old.db.execute("INSERT INTO timeline (entry, body) VALUES (?, ?)", (entry, body))
    busy = clock.get("busy_until", {}) | {character: max(ends, clock["caught_up"])}
    return clock | {"now": max(clock["now"], ends), "busy_until": busy}


def _move_work(facts: list[tuple[str, Body]], steps: Iterable[tuple[int, Changes]]) -> None:
    """Move saved progress onto each device that keeps it, and make each step undo its share.

    `steps` are the changes of those that can be undone, by their journal numbers, newest first.
    """
    past = _Past(facts)
    now = {key: past.taken_by(key) for key in past.work_on}
    for number, changes in steps:
        attempt = next((past.bodies[key] for key in changes if key in past.attempts), None)
        if attempt is None or attempt["last_entry"] != number or attempt["target"] not in now:
            continue
        device = attempt["target"]
        after = past.taken_by(device)
        past.take_back(changes)
        before = past.taken_by(device)
        moved = {key: (before[key], after[key]) for key in after if before[key] != after[key]}
        if moved or device in changes:
            changes[device] = moved
    for _, body in facts:
        body.update(now.get(body["id"], {}))


class _Past:
    """The devices and attempts as format 1 had them, as one step after another is taken back."""

    def __init__(self, facts: list[tuple[str, Body]]) -> None:
        setup = next(body for kind, body in facts if kind == "setup")
        game = ruleset_of_campaign(setup["ruleset"])
        self._sheet, self._rules = game.record_type("device"), game.settings
        # A campaign must open even if its house rules are no longer valid.
        with suppress(BadInput):
            self._rules = game.settings.updated(setup["house_rules"])
        takes_work = issubclass(self._sheet, CountingHazard)
        self.bodies = {body["id"]: dict(body) for kind, body in facts if kind in ("device", "work")}
        self.attempts = {body["id"] for kind, body in facts if kind == "work"}
        self.work_on: dict[str, list[Body]] = {}
        for key in self.attempts:
            if takes_work and (target := self.bodies[key]["target"]) in self.bodies:
                self.work_on.setdefault(target, []).append(self.bodies[key])

    def taken_by(self, key: str) -> Body:
        """A device with its workers' successes added up. It is beaten if they are enough."""
        body = self.bodies[key]
        device = self._sheet.from_saved(body)
        assert isinstance(device, CountingHazard)
        states = list(filter(None, (_progress(work, body) for work in self.work_on[key])))
        needed = device.successes_needed(device.ways[0], self._rules)
        earned = min(needed, sum(state["successes"] for state in states))
        traces = any(state["traces"] for state in states)
        taken = {**body, "earned": [earned] if earned else [], "traces": traces}
        if earned == needed and device.state == WORKING:
            taken |= {"state": DISABLED, "believed": None, "traceless": not traces}
        return taken

    def take_back(self, changes: Changes) -> None:
        for key in changes.keys() & self.bodies.keys():
            self.bodies[key].update({field: old for field, (old, _) in changes[key].items()})


def _progress(work: Mapping[str, Any], device: Body) -> Body | None:
    """What a character would carry on with, or else what they finished the device with."""
    finished = device["state"] == DISABLED and work["ending"] and work["ending"]["succeeded"]
    state: Body | None = work["state" if finished else "carried"]
    return state
