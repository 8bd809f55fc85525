"""Adding, changing and removing records, and telling the GM and the party of that."""

import re
import secrets
from collections.abc import Mapping, Sequence
from itertools import chain, count

from latchwork.campaign.areas import is_finished
from latchwork.campaign.attempts.attempt import CampaignAttempt
from latchwork.campaign.errors import Stale
from latchwork.campaign.heists import keep_tallies
from latchwork.campaign.journal import Draft
from latchwork.campaign.marks import marks_of
from latchwork.campaign.saved import SavedAttempt
from latchwork.campaign.world import World
from latchwork.core.errors import BadInput, blaming
from latchwork.core.labels import label_of, name_in_words
from latchwork.core.text import listed, quoted
from latchwork.sheets.devices import Device
from latchwork.sheets.fields import Label, name_key
from latchwork.sheets.records import KINDS, Character, Record, Target
from latchwork.sheets.routes import Route

MOST_RECORDS = 2000
MOST_CHARACTERS = 100

_HIDDEN = "Added, and hidden from the party"
_ROUTES = "Added to the routes"


def store_record(world: World, record: Record) -> Record:
    """Put in a new or edited record. Call `check_record` once all that it names is in too."""
    old = world.records.get(record.id)
    if (namesake := world.named(record.name)) and namesake.id != record.id:
        raise BadInput(
            f"The {name_in_words(namesake.noun)} {quoted(namesake.name)} already exists. "
            "Choose another `name`."
        )
    if old is None:
        full_party = isinstance(record, Character) and len([*world.characters]) >= MOST_CHARACTERS
        if full_party or len(world.records) >= MOST_RECORDS:
            raise BadInput(
                f"A campaign holds at most {MOST_RECORDS} records, {MOST_CHARACTERS} of them "
                "characters; remove some first."
            )
        # A random id says nothing of how many hidden things were made before it.
        record = record.replace(id=secrets.token_hex(6))
    record = record.settled(world.rules).edited_at(old, world.clock.now)
    if isinstance(record, Target) and record.area and record.area != getattr(old, "area", None):
        spellings = {name_key(area): area for area in world.areas}
        record = record.replace(area=spellings.get(name_key(record.area), record.area))
    world.put(record)
    if old and old.name != record.name:
        _relink(world, {old.name: record.name})
    if isinstance(old, Device) and old.kind != getattr(record, "kind", None):
        for trap in world.traps_on(record):
            trap.validate_among(world)
    return record


def wipe_work(world: World, old: SavedAttempt) -> None:
    """Put a blank attempt in the place of a saved one, with no progress and no lockout."""
    keep_tallies(world, old)
    world.put(SavedAttempt(old.id, old.character, old.target, old.task, old.step + 1, old.number))


def free_name(world: World, wanted: str) -> str:
    """`wanted` if no record has that name, and otherwise the same with the next free number."""
    stem = re.sub(r" \d+$", "", wanted)[: Label.LONGEST - len(f" {MOST_RECORDS}")]
    names = chain([wanted], (f"{stem} {number}" for number in count(2)))
    return next(name for name in names if not world.named(name))


def fresh_copy(world: World, record: Record) -> Record:
    """A new record like this one, as it would be before any play. It starts hidden."""
    played = {"name", "shown", *record.set_by_play}
    values = {key: value for key, value in record.values().items() if key not in played}
    if isinstance(record, Device):
        stuck = all(job.closed(record) for job in world.ruleset.jobs_on(record) if job.gets_past)
        if stuck or record.due is not None or is_finished(record, False):
            del values["state"]
    return record.build({**values, "name": free_name(world, record.name)})


def require_unchanged(record: Record, was: Mapping[str, object]) -> None:
    now = record.values()
    for field, seen in record.match_options(was, f"a field of {record.name}").items():
        if seen != now[field]:
            raise Stale(
                f"Since you last saw {record.name}, `{field}` has become "
                f"{record.field_in_words(field)}. Check that you still want the change."
            )


def check_record(world: World, record: Record) -> Record:
    """Refuse a record that names what is not there, or that no task could be made from."""
    record, spellings = record.rejoined(world.named), {}
    for field, noun, names in record.links():
        for name in names:
            kind = world.ruleset.record_type(noun)
            spellings[name] = world.find(name, kind, f"a known {noun} for `{field}`").name
    record = record.relinked(spellings)
    if isinstance(record, Route):
        record = record.checked(world.ruleset.name, world.ruleset.tasks)
    world.put(record)
    record.validate_among(world)
    if isinstance(record, Target):
        anyone = world.ruleset.record_type("character")(name="Anyone").settled(world.rules)
        assert isinstance(anyone, Character)
        for job in world.ruleset.jobs_on(record):
            _ = CampaignAttempt(world, anyone, record, job).task
    return record


def recheck_all(world: World) -> None:
    """Refuse house rules that a record does not fit."""
    for record in sorted(world.records.values(), key=lambda record: KINDS.index(record.noun)):
        with blaming(f"{record.name} does not fit those house rules"):
            check_record(world, record.settled(world.rules))


def remove_record(world: World, record: Record) -> None:
    for saved in list(world.attempts.values()):
        if record.id in (saved.character, saved.target):
            keep_tallies(world, saved)
            world.drop(saved)
    for trap in world.traps_on(record):
        # It stays where its lock was. With no area, it would be wherever the party is.
        world.put(trap.replace(area=world.area_of(trap)))
    world.drop(record)
    _relink(world, {record.name: None})


def tell_arrivals(draft: Draft, records: Sequence[Record]) -> None:
    groups: dict[str, list[Record]] = {
        "Joining the party": [new for new in records if isinstance(new, Character)],
        "The party is shown": [new for new in records if isinstance(new, Target) and new.shown],
        _HIDDEN: [new for new in records if isinstance(new, Target) and not new.shown],
        _ROUTES: [new for new in records if isinstance(new, Route)],
    }
    for heading, group in groups.items():
        if group:
            names = listed((record.name for record in group), "and")
            draft.tell(f"{heading}: {names}.", "note", secret=heading in (_HIDDEN, _ROUTES))


def tell_removal(draft: Draft, record: Record) -> None:
    """Tell of a removal. The GM's journal keeps the fields, in case it was a mistake."""
    known = record.shown if isinstance(record, Target) else isinstance(record, Character)
    draft.tell(f"{record.name} is no longer in play.", "note", secret=not known)
    fields = (f"{label_of(key)}: {record.field_in_words(key)}" for key in record.changed_values())
    draft.tell(f"This is what was removed. {'; '.join(fields)}", "note", secret=True)


def tell_changes(draft: Draft, old: Record, new: Record) -> None:
    """Each changed field for the GM, and for the party only what they can see of it."""
    for (field, before), after in zip(old.values().items(), new.values().values(), strict=True):
        # That a thing is shown is news, which says it better.
        if before == after or (field, after) == ("shown", True):
            continue
        if field == "to_check":
            _tell_marks(draft, old, new)
        else:
            change = f"{old.field_in_words(field)} → {new.field_in_words(field)}"
            draft.tell(f"{new.name}, {name_in_words(field)}: {change}", "note", secret=True)
    for news in _news(old, new):
        draft.tell(news, "note")


def _tell_marks(draft: Draft, old: Record, new: Record) -> None:
    before, after = marks_of(old), marks_of(new)
    lines = [f"{new.name} needs checking. {mark}" for mark in after if mark not in before]
    if any(mark not in after for mark in before):
        lines.append(
            f"A doubt about {new.name} is settled." if after else f"{new.name} is checked."
        )
    for line in lines:
        draft.tell(line, "note", secret=True)


def _news(old: Record, new: Record) -> list[str]:
    if isinstance(old, Character) and isinstance(new, Character):
        return [f"{new.name} reaches level {new.level}."] if new.level > old.level else []
    if not (isinstance(old, Target) and isinstance(new, Target) and new.shown):
        return []
    if not old.shown:
        return [f"The party is shown: {new.name}."]
    news = []
    if isinstance(old, Device) and isinstance(new, Device) and old.known_state != new.known_state:
        news.append(f"{new.name} is now {new.in_words(new.known_state)}.")
    if new.status() and new.status() != old.status():
        news.append(f"{new.name}: {'; '.join(new.status())}")
    if new.dc_revealed and not old.dc_revealed:
        news.append(f"The party learns how hard {new.name} is.")
    return news


def _relink(world: World, names: Mapping[str, str | None]) -> None:
    for record in list(world.records.values()):
        if (relinked := record.relinked(names)) is not record:
            world.put(relinked)
