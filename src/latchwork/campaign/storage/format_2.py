"""Migrating from format 2.

There a record's marks were one text, a way was known only by its place in a device's list, and a
heist's passed steps were worked out from the devices.
"""

from hashlib import sha256
from typing import Any

import msgspec

from latchwork.campaign.storage.facts import Body
from latchwork.campaign.storage.old_campaign import OldCampaign
from latchwork.rules.registry import ruleset_of_campaign
from latchwork.sheets.hazards import Hazard
from latchwork.sheets.jobs import WAY_JOINT
from latchwork.sheets.ruleset import Ruleset

_OUT_OF_THE_WAY = ("disabled", "spent")


def split_marks(old: OldCampaign) -> None:
    """Make a mark of each line, so that the GM can clear them one by one."""
    for _, body in old.facts:
        if "to_check" in body:
            lines = dict.fromkeys(line.strip() for line in body["to_check"].splitlines())
            body["to_check"] = [{"doubt": line} for line in lines if line]


def give_ways_ids(old: OldCampaign) -> None:
    """Give each way an id, and make the attempts and the counts of successes refer to it."""
    game = ruleset_of_campaign(old.setup["ruleset"])
    sheet = game.record_type("device")
    if not issubclass(sheet, Hazard):
        return
    # The file may be read many times before its first change, and must give the same ids each
    # time. They are drawn from all of the GM's secrets, so that no player can work them out.
    seed = sha256(msgspec.json.encode([old.facts, old.entries[-1:]])).hexdigest()
    ways: dict[str, list[str]] = {}
    for body in old.all("device"):
        for place, row in enumerate(body.get("way", ())):
            row["id"] = sha256(f"{seed} {body['id']} {place}".encode()).hexdigest()[:12]
        ways[body["id"]] = [way.id for way in sheet.from_saved({**body, "earned": {}}).ways]
        if "earned" in body:
            body["earned"] = _by_way(body["earned"], ways[body["id"]])
    renamed = _move_attempts(old, game, ways)
    for entry in old.entries:
        for wording in filter(None, (entry.written["gm"], entry.written["party"])):
            wording["attempt"] = renamed.get(wording["attempt"], wording["attempt"])
        changes = {renamed.get(key, key): fields for key, fields in entry.changes.items()}
        for key in changes.keys() & ways.keys():
            if counts := changes[key].get("earned"):
                changes[key]["earned"] = [_by_way(each, ways[key]) for each in counts]
        if changes:
            entry.written["way_back"]["changes"] = changes


def _by_way(earned: list[int], ways: list[str]) -> Body:
    return {way: count for way, count in zip(ways, earned, strict=False) if count}


def _move_attempts(old: OldCampaign, game: Ruleset, ways: dict[str, list[str]]) -> dict[str, str]:
    """Give each attempt the job of its way, and return the attempts' new ids by their old ones."""
    jobs, renamed = {job.id: job for job in game.jobs if job.by_way}, {}
    for work in old.all("work"):
        plain, _, number = work["task"].partition(WAY_JOINT)
        place, known = int(number or 1) - 1, ways.get(work["target"], [])
        # An attempt by a way that has been removed keeps its id, which no way will ever have.
        if plain in jobs and place < len(known):
            work["task"] = jobs[plain].for_way(known[place]).id
            renamed[work["id"]] = f"{work['character']}-{work['target']}-{work['task']}"
            work["id"] = renamed[work["id"]]
    return renamed


def record_passed_steps(old: OldCampaign) -> None:
    """Give each device that the party is past an event, at the step that got past it."""
    ticks = [
        msgspec.json.decode(body)
        for (body,) in old.db.execute("SELECT body FROM timeline ORDER BY place")
    ]
    # These said when the route was last worked on, which the new events now tell.
    ticks = [
        each for each in ticks if not (each[1]["kind"] == "heist" and each[1].get("character"))
    ]
    if heist := old.setup.get("heist"):
        ids = {device["name"]: device["id"] for device in old.all("device")}
        route = next(body for body in old.all("route") if body["id"] == heist["route"])
        steps = [
            [ids[name] for name in ([step] if isinstance(step, str) else step)]
            for step in route["steps"]
        ]
        entries = _entries_that_passed(
            old, heist["number"], {key for step in steps for key in step}
        )
        ticks = _with_passes(old, ticks, entries)
        ends = [
            min((entries["passed", key] for key in step if ("passed", key) in entries), default=0)
            for step in steps
        ]
        if all(ends):
            _stop_counting(old, after=max(ends))
    for attempt in old.all("work"):
        attempt.pop("got_past", None)
    old.db.execute("DELETE FROM timeline")
    rows = ((each[0], msgspec.json.encode(each).decode()) for each in ticks)
    old.db.executemany("INSERT INTO timeline (entry, body) VALUES (?, ?)", rows)


def _entries_that_passed(
    old: OldCampaign, began: int, on_route: set[str]
) -> dict[tuple[str, str], int]:
    """The entry of each pass, by kind of tick and device. If no step made it, that is `began`."""
    behind = {
        each["target"]
        for each in old.all("work")
        if each.get("got_past") and each["heist"] == began
    }
    since = [each for each in old.entries if each.number > began and not each.undone]
    found = {}
    for device in old.all("device"):
        key = device["id"]
        if key not in on_route:
            continue
        believed = device["shown"] and (device.get("believed") or device["state"])
        for kind, state in (("passed", device["state"]), ("seems-passed", believed)):
            if state in _OUT_OF_THE_WAY or key in behind:
                fields = ("state",) if kind == "passed" else ("state", "believed")
                steps = (
                    each.number
                    for each in since
                    for field in fields
                    if each.changes.get(key, {}).get(field, (None, None))[1] in _OUT_OF_THE_WAY
                )
                found[kind, key] = next(steps, began)
    return found


def _with_passes(
    old: OldCampaign, ticks: list[list[Any]], entries: dict[tuple[str, str], int]
) -> list[list[Any]]:
    """The timeline with a tick for each pass. Every clock after that tick holds the pass too."""
    times = {each.number: each.written["gm"]["clock"] for each in old.entries}
    for (kind, key), entry in entries.items():
        place = max(place for place, each in enumerate(ticks) if each[0] == entry) + 1
        clocks = [*(each[2] for each in ticks[place:]), old.setup["clock"]]
        tick = {"kind": kind, "targets": [key], "seconds": clocks[0].get("now", 0) - times[entry]}
        ticks.insert(place, [entry, tick, dict(clocks[0])])
        field = kind.replace("-", "_")
        for clock in clocks:
            clock[field] = {**clock.get(field, {}), key: times[entry]}
    return ticks


def _stop_counting(old: OldCampaign, after: int) -> None:
    """Take back what was counted against the heist's limits once the party was through."""
    attempts = {body["id"]: body for body in old.all("work")}
    for entry in reversed(old.entries):
        if entry.number > after and not entry.undone:
            for key in entry.changes.keys() & attempts.keys():
                for field in entry.changes[key].keys() & {"heist", "tallies"}:
                    attempts[key][field] = entry.changes[key].pop(field)[0]
