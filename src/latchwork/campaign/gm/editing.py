"""The GM adds, changes, removes, imports and exports records."""

from collections.abc import Iterable, Mapping, Sequence

from latchwork.campaign import heists, imports, marks, records, scenes
from latchwork.campaign.clock import Tick
from latchwork.campaign.gm.changes import gm_change
from latchwork.campaign.heist_events import current_route
from latchwork.campaign.imports import FileReport, Importable
from latchwork.campaign.journal import Draft
from latchwork.campaign.ledger import Change, Ledger
from latchwork.core.options import Option
from latchwork.core.text import match_name
from latchwork.sheets.fields import Link, Links
from latchwork.sheets.records import KINDS, Record
from latchwork.sheets.ruleset import Ruleset


class Editor:
    """Adds, changes, removes, imports and exports records, each given by its name or its id."""

    def __init__(self, ledger: Ledger, game: Ruleset) -> None:
        self._ledger, self.game = ledger, game

    def record_type(self, kind: str) -> type[Record]:
        return self.game.record_type(scenes.match_kind(kind))

    def fields(self, kind: str) -> Mapping[str, Option]:
        return self.record_type(kind).options()

    def suggestions(self, kind: str) -> dict[str, tuple[str, ...]]:
        """The valid values of those fields for which they depend on this campaign."""
        world, found = self._ledger.world, {}
        for name, option in self.fields(kind).items():
            if isinstance(option.kind, Link | Links):
                others = world.all(self.record_type(option.kind.to))
                found[name] = tuple(other.name for other in others)
        return {**found, **self.record_type(kind).suggestions(world.rules)}

    def records(self, kind: str | None = None) -> list[Record]:
        return self._ledger.world.all(Record if kind is None else self.record_type(kind))

    def record(self, record: str) -> Record:
        return self._ledger.world.find_record(record)

    def add(self, kind: str, values: Mapping[str, object]) -> Record:
        """Add a record. Any timer in it counts from now, as in a scene file."""
        with gm_change(self._ledger) as (change, draft):
            new = self.record_type(kind).build(values).shifted(change.world.clock.now)
            return _edit(change, draft, None, new)

    def add_preset(self, preset: str, name: str | None = None, area: str | None = None) -> Record:
        """Add a ready-made device where the party is and show it, or hide it in another `area`."""
        presets = {each.label: each.values for each in self.game.presets}
        values = presets[match_name(preset, presets, "a ready device of this game")]
        with gm_change(self._ledger) as (change, draft):
            world = change.world
            # The preset's own label could tell the players how hard it is.
            name = name or records.free_name(world, str(values.get("kind", "lock")).capitalize())
            area = area or world.setup.area
            placed = {"area": area, "shown": area == world.setup.area, **values, "name": name}
            return _edit(change, draft, None, self.record_type("device").build(placed))

    def duplicate(self, record: str) -> Record:
        """Copy a record. The copy starts hidden, and as it was before any play."""
        with gm_change(self._ledger) as (change, draft):
            copy = records.fresh_copy(change.world, change.world.find_record(record))
            return _edit(change, draft, None, copy)

    def change(
        self, record: str, values: Mapping[str, object], was: Mapping[str, object] | None = None
    ) -> Record:
        """Set some fields. A blank value puts a field back to its default."""
        with gm_change(self._ledger) as (change, draft):
            old = change.world.find_record(record)
            records.require_unchanged(old, was or {})
            return _edit(change, draft, old, old.build(values, old))

    def clear_mark(
        self, record: str, mark: str, values: Mapping[str, object] | None = None
    ) -> Record:
        """Clear the mark with this id, and change any `values` that it showed to be wrong."""
        with gm_change(self._ledger) as (change, draft):
            old = change.world.find_record(record)
            cleared = [marks.find_mark(old, mark).id]
            return _edit(change, draft, old, marks.corrected(old, values or {}, cleared))

    def remove(self, record: str) -> None:
        """Remove a record, with the attempts on it or by it. The journal keeps its fields."""
        with gm_change(self._ledger) as (change, draft):
            old = change.world.find_record(record)
            if old.id in change.world.clock.deadlines:
                change.tick(Tick("deadline", targets=(old.id,)))
            if old is current_route(change.world):
                heists.end_heist(change.world, draft)
            records.remove_record(change.world, old)
            records.tell_removal(draft, old)

    def reveal(self, target: str, shown: bool = True) -> None:
        self.change(self._ledger.world.find_target(target).id, {"shown": shown})

    def reveal_dc(self, target: str, shown: bool = True) -> None:
        """Reveal or hide a target's DC. This does nothing where the game has no DC to hide."""
        found = self._ledger.world.find_target(target)
        if "dc_shown" in found.options():
            self.change(found.id, {"dc_shown": shown})

    def level_up(self, character: str, revision: int | None = None) -> None:
        with gm_change(self._ledger, revision) as (change, draft):
            old = change.world.find_character(character)
            _edit(change, draft, old, old.levelled_up())

    def import_toml(
        self, text: str, source: str = "The scene", *, replace: bool = False
    ) -> list[Record]:
        """Add a scene or party, whole or not at all. `replace` overwrites records by name."""
        with gm_change(self._ledger) as (change, draft):
            return scenes.import_scene(change, text, source, draft, replace)

    def import_files(
        self, files: Sequence[Importable], *, replace: bool = False, area: str | None = None
    ) -> list[FileReport]:
        """Import scenes, characters and hazards. A file that is refused does not stop the rest."""
        try:
            with gm_change(self._ledger) as (change, draft):
                return imports.import_files(change, draft, files, replace, area)
        except imports.NothingArrived as refused:
            return refused.reports

    def preview_import(
        self, files: Sequence[Importable], *, replace: bool = False, area: str | None = None
    ) -> list[FileReport]:
        """What `import_files` would do. Nothing is saved."""
        return imports.try_files(self._ledger.world, files, replace, area)[1]

    def export_toml(self, kinds: Iterable[str] = KINDS) -> str:
        return scenes.export_scene(self._ledger.world, kinds)


def _edit(change: Change, draft: Draft, old: Record | None, new: Record) -> Record:
    record = records.check_record(change.world, records.store_record(change.world, new))
    scenes.tell_edits(change, draft, [(old, record)])
    return record
