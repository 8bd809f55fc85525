"""Scenes and parties as TOML."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from latchwork.campaign.journal import Draft
from latchwork.campaign.ledger import Change
from latchwork.campaign.records import check_record, store_record, tell_arrivals, tell_changes
from latchwork.campaign.saved import Setup
from latchwork.campaign.world import World
from latchwork.core.errors import BadInput, blaming
from latchwork.core.text import match_name, quoted, slug
from latchwork.core.toml import parse_toml
from latchwork.rules.house import HouseRules
from latchwork.rules.registry import BUILT_IN, find_ruleset, ruleset_names
from latchwork.sheets.fields import name_key
from latchwork.sheets.records import KINDS, Record

LARGEST_SCENE = 1_000_000

Edit = tuple[Record | None, Record]
"""A record that has been put in, after the one that it replaces."""

_PLURALS = {f"{kind}s": kind for kind in KINDS}


def match_kind(given: object) -> str:
    """A kind of record, in the singular or the plural."""
    plural = _PLURALS.get(slug(given)) if isinstance(given, str) else None
    return plural or match_name(given, KINDS, "a kind of record")


def import_scene(
    change: Change, text: str, source: str, draft: Draft, replace: bool
) -> list[Record]:
    """Add a scene's records. With `replace`, each takes the place of the one with its name."""
    edits = read_scene(change.world, text, source, replace)
    tell_edits(change, draft, edits)
    return [new for _, new in edits]


def scene_world(text: str, source: str, house_rules: HouseRules) -> World:
    """A scene that is part of no campaign, in the game that it names."""
    with blaming(source):
        tables = parse_toml(text, "it")
        named = [value for key, value in tables.items() if slug(key) == "ruleset"]
        if not named:
            raise BadInput(f'it must name its game at the top, as in ruleset = "{BUILT_IN[0]}".')
        game = find_ruleset(named[0])
        if not game.sheets:
            raise BadInput(f"{game.title} has no character sheets, so it has no scenes.")
    world = World(Setup(source, game.name, house_rules[game.name].changed_values()))
    read_scene(world, text, source, replace=False)
    return world


def read_scene(world: World, text: str, source: str, replace: bool) -> list[Edit]:
    """Put a scene's records in, and give each with the record that it replaces."""
    if len(text) > LARGEST_SCENE:
        raise BadInput(f"{source} is over the limit of {LARGEST_SCENE:,} bytes; split it.")
    with blaming(source):
        entries = list(_entries(parse_toml(text.removeprefix("\ufeff"), "it"), world))
        if not entries:
            raise BadInput(
                "it holds no [[character]], [[npc]], [[device]], [[item]] or [[route]]; add one."
            )
    stored: dict[str, tuple[str, Record | None, Record]] = {}
    for kind, number, values in entries:
        name = next((value for key, value in values.items() if slug(key) == "name"), None)
        place = f"{source}, {kind} {number}" + (f" ({quoted(name)})" if name else "")
        with blaming(place):
            record = world.ruleset.record_type(kind).build(values).shifted(world.clock.now)
            if name_key(record.name) in stored:
                raise BadInput("an earlier entry has that name; choose another.")
            old = world.named(record.name)
            if old and old.noun == kind:
                if not replace:
                    raise BadInput("the campaign has it already; rename it, or ask to replace it.")
                record = record.replacing(old)
            stored[name_key(record.name)] = place, old, store_record(world, record)
    for place, _, record in stored.values():
        with blaming(place):
            check_record(world, world.records[record.id])
    return [(old, world.records[new.id]) for _, old, new in stored.values()]


def tell_edits(change: Change, draft: Draft, edits: Sequence[Edit]) -> None:
    """Tell the journal and the clock of the records that have been put in."""
    for old, new in edits:
        if old:
            tell_changes(draft, old, new)
    tell_arrivals(draft, [new for old, new in edits if not old])
    change.note_edits(edits, draft)


def export_scene(world: World, kinds: Iterable[str]) -> str:
    # Tomlkit, which writes the commented house rules, takes ten times as long over a large scene.
    import tomli_w

    wanted = {match_kind(kind) for kind in kinds}
    blocks = [tomli_w.dumps({"ruleset": world.setup.ruleset})]
    for record in sorted(world.records.values(), key=lambda record: KINDS.index(record.noun)):
        if record.noun in wanted:
            values = record.shifted(-world.clock.now).changed_values()
            table = tomli_w.dumps({record.noun: values}, multiline_strings=True)
            blocks.append(table.replace(f"[{record.noun}]", f"[[{record.noun}]]", 1))
    return "\n".join(blocks)


def _entries(tables: Mapping[str, Any], world: World) -> Iterator[tuple[str, int, dict[str, Any]]]:
    for key, value in tables.items():
        if slug(key) == "ruleset":
            if match_name(value, ruleset_names(), "a ruleset") != world.setup.ruleset:
                raise BadInput(
                    f"it is for the ruleset {quoted(value)}, and this campaign plays "
                    f"{world.setup.ruleset}; import it into another."
                )
            continue
        kind = match_kind(key)
        for number, entry in enumerate(value if isinstance(value, list) else [value], 1):
            if not isinstance(entry, dict):
                raise BadInput(f"each {kind} must stand under its own heading [[{kind}]].")
            yield kind, number, entry
