"""Importing many files at once: scenes, and whatever the game's own importers read."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec import Struct

from latchwork.campaign.journal import Draft
from latchwork.campaign.ledger import Change
from latchwork.campaign.marks import Correction, corrected, marks_of
from latchwork.campaign.records import check_record, free_name, store_record
from latchwork.campaign.scenes import LARGEST_SCENE, read_scene, tell_edits
from latchwork.campaign.world import World
from latchwork.core.errors import BadInput, blaming
from latchwork.core.text import listed, quoted
from latchwork.core.toml import read_text
from latchwork.rules.registry import campaign_rulesets
from latchwork.sheets.importing import Document, Reading
from latchwork.sheets.marks import MOST_MARKS, Mark
from latchwork.sheets.records import KINDS, Record, Target
from latchwork.sheets.ruleset import Ruleset

MOST_FILES = 500

_JSON_START = re.compile(r'\s*+(?://.*+\s*+)?(?:\[\s*+)?\{\s*+["}]')
_SCENE_LINE = re.compile(
    rf"""^[ \t]*+(?:\[\[?[ "']*+(?:{"|".join(KINDS)})s?[ "']*+\]\]?[ \t\r]*+(?:#|$)"""
    rf"|(?:ruleset|(?:{'|'.join(KINDS)})s?) *+=)",
    re.I | re.M,
)
_MORE_TO_CHECK = "Other parts were not understood either. Compare it all with the original."


class Source(Struct, frozen=True, forbid_unknown_fields=True):
    """A file's name and text. The name is used in messages.

    `corrections` are made in turn to the records that are read from it.
    """

    name: str
    text: str
    corrections: tuple[Correction, ...] = ()


class Arrival(NamedTuple):
    """An imported record, the one that it updates or replaces, and how it was worked out."""

    record: Record
    old: Record | None
    remarks: tuple[str, ...] = ()
    offers: tuple[Mark, ...] = ()

    @property
    def marks(self) -> tuple[Mark, ...]:
        return marks_of(self.record)

    @property
    def to_check(self) -> list[str]:
        """Its marks, as sentences."""
        return [str(mark) for mark in self.marks]


class FileReport(NamedTuple):
    """What came from one file. A file with a `problem` has changed nothing."""

    name: str
    arrivals: tuple[Arrival, ...] = ()
    problem: str | None = None
    is_scene: bool = False


Importable = Source | str | os.PathLike[str]
"""A text with its name, or the path of a file."""


class NothingArrived(Exception):
    """Raised when every file is refused, to give up the transaction and write nothing."""

    def __init__(self, reports: list[FileReport]) -> None:
        self.reports = reports


def what_is_read(game: Ruleset) -> list[str]:
    return [*(importer.reads for importer in game.importers), "a Latchwork scene (TOML)"]


def import_files(
    change: Change, draft: Draft, files: Sequence[Importable], replace: bool, area: str | None
) -> list[FileReport]:
    change.world, reports = try_files(change.world, files, replace, area)
    arrivals = [arrival for report in reports for arrival in report.arrivals]
    if not arrivals:
        raise NothingArrived(reports)
    # Of two files for one record, the first knows what it was before the import.
    before = {arrival.record.id: arrival.old for arrival in reversed(arrivals)}
    edits = [(before[each], change.world.records[each]) for each in _ids(arrivals)]
    tell_edits(change, draft, edits)
    return reports


def try_files(
    world: World, files: Sequence[Importable], replace: bool, area: str | None
) -> tuple[World, list[FileReport]]:
    """The world as it would be with the files in it, and a report on each. `world` is unchanged."""
    if len(files) > MOST_FILES:
        raise BadInput(f"That is {len(files)} files; import at most {MOST_FILES} at a time.")
    batch = _Batch(world, replace, area)
    sources = [_opened(file) for file in files]
    reports = [batch.take(each) if isinstance(each, Source) else each for each in sources]
    # A scene may name what a later file brings, so a refused one gets a second try.
    for place, (source, report) in enumerate(zip(sources, reports, strict=True)):
        may_fit_now = report.problem and any(later.arrivals for later in reports[place:])
        if may_fit_now and isinstance(source, Source) and _SCENE_LINE.search(source.text):
            second = batch.take(source)
            reports[place] = second if second.arrivals else report
    # Corrections come last, since one may name a record from any of the files.
    for place, source in enumerate(sources):
        if isinstance(source, Source) and source.corrections and reports[place].arrivals:
            reports[place] = batch.correct(reports[place], source.corrections)
    return batch.world, reports


def _opened(file: Importable) -> Source | FileReport:
    if isinstance(file, Source):
        return Source(file.name, _unfenced(file.text.removeprefix("\ufeff")), file.corrections)
    try:
        return Source(os.fspath(file), _unfenced(read_text(file, LARGEST_SCENE)))
    except BadInput as error:
        return FileReport(os.fspath(file), problem=error.worded())


def _unfenced(text: str) -> str:
    """The text without the code fence that a chat program may have put around it."""
    fence, _, rest = text.strip().partition("\n")
    is_fenced = fence.startswith("```") and rest.endswith("```") and rest.count("```") == 1
    # Obsidian's own fence says what the text is, and so is part of it.
    is_fenced &= "statblock" not in fence
    # The blank line keeps the line numbers in messages true.
    return "\n" + rest.removesuffix("```") if is_fenced else text


def _ids(arrivals: Sequence[Arrival]) -> list[str]:
    return list(dict.fromkeys(arrival.record.id for arrival in arrivals))


class _Batch:
    """Files that are imported together, each of them whole or not at all."""

    def __init__(self, world: World, replace: bool, area: str | None) -> None:
        self.world = world
        self._replace = replace
        self._area = area
        self._arrived: set[str] = set()

    def take(self, source: Source) -> FileReport:
        world, arrived = self.world, self._arrived
        self.world, self._arrived = world.copy(), set(arrived)
        try:
            return self._read(source.name, source.text)
        except BadInput as error:
            self.world, self._arrived = world, arrived
            return FileReport(source.name, problem=error.worded())

    def correct(self, report: FileReport, corrections: Sequence[Correction]) -> FileReport:
        """A correction that cannot be made refuses the whole import."""
        arrivals = list(report.arrivals)
        for each in corrections:
            if not 0 <= each.record < len(arrivals):
                raise BadInput(f"{report.name} has no record number {each.record} to correct.")
            arrival = arrivals[each.record]
            record = corrected(self.world.records[arrival.record.id], each.values, each.cleared)
            with blaming(quoted(record.name)):
                record = check_record(self.world, store_record(self.world, record))
            arrivals[each.record] = arrival._replace(record=record)
        return report._replace(arrivals=tuple(arrivals))

    def _read(self, name: str, text: str) -> FileReport:
        if len(text) > LARGEST_SCENE:
            raise BadInput(f"{name} is over the limit of {LARGEST_SCENE:,} bytes; split it.")
        if _SCENE_LINE.search(text):
            return self._read_scene(name, text)
        with blaming(name):
            document = Document(text, _parse_json(text))
            if found := _read_with(self.world.ruleset, document):
                return FileReport(name, tuple(self._add(reading) for reading in found[1]))
        if name.lower().endswith(".toml"):
            return self._read_scene(name, text)
        raise BadInput(_why_unreadable(name, document, self.world.ruleset))

    def _read_scene(self, name: str, text: str) -> FileReport:
        edits = read_scene(self.world, text, name, self._replace)
        self._arrived.update(new.id for _, new in edits)
        return FileReport(name, tuple(Arrival(new, old) for old, new in edits), is_scene=True)

    def _add(self, reading: Reading) -> Arrival:
        world, name = self.world, str(reading.values.get("name", ""))
        sheet, old = world.ruleset.record_type(reading.noun), world.named(name)
        same_kind = old is not None and old.noun == reading.noun
        just_arrived = old is not None and old.id in self._arrived
        if old and same_kind and reading.updates:
            twice = f"Two of the files are for {old.name}, and the later one was used."
            doubts = [*marks_of(old), *reading.to_check, *[twice] * just_arrived]
            reading = reading._replace(to_check=doubts)
            record = sheet.build(_values(reading), old)
        elif old and same_kind and self._replace and not just_arrived:
            record = _replacing(old, _values(reading.as_new()))
        else:
            reading, record = self._new_record(sheet, reading.as_new(), name)
            old = None
        with blaming(quoted(record.name)):
            record = check_record(world, store_record(world, record))
        self._arrived.add(record.id)
        return Arrival(record, old, tuple(reading.remarks), tuple(reading.offers))

    def _new_record(
        self, sheet: type[Record], reading: Reading, name: str
    ) -> tuple[Reading, Record]:
        values = _values(reading)
        if issubclass(sheet, Target):
            values = {"area": self._area, **values, "shown": False}
        if self.world.named(name):
            values["name"] = free_name(self.world, name)
            renamed = f"The name {name} is taken, so this one is {values['name']}."
            reading = reading._replace(remarks=[renamed, *reading.remarks])
        return reading, sheet.build(values)


def _replacing(old: Record, values: dict[str, object]) -> Record:
    """A record made from `values` alone, but for its place in the scene and what play has done."""
    kept = {"name", "area", "description"}
    if values.get("kind") == getattr(old, "kind", None):
        kept |= {"shown", "dc_shown", "state", "fitted_to", *old.set_by_play}
    blank = {field: "" for field in old.options() if field not in kept}
    return old.build({**blank, **values}, old)


def _values(reading: Reading) -> dict[str, object]:
    """A reading's fields, with its doubts as the record's marks."""
    doubts = [*dict.fromkeys(reading.to_check)]
    if len(doubts) > MOST_MARKS:
        doubts[MOST_MARKS - 1 :] = [_MORE_TO_CHECK]
    return {**reading.values, "to_check": doubts} if doubts else dict(reading.values)


def _parse_json(text: str) -> object:
    if not _JSON_START.match(text):
        return None
    try:
        # Foundry's packs hold one JSON value on each line.
        values = msgspec.json.Decoder().decode_lines(text)
        return values if values[1:] else values[0]
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise BadInput(
            f"it begins like JSON but cannot be read ({error}); export or copy all of it again."
        ) from None


def _read_with(game: Ruleset, document: Document) -> tuple[str, Sequence[Reading]] | None:
    """What the document is, and its records, by the first of the game's importers to know it."""
    for importer in game.importers:
        if readings := importer.read(document):
            return importer.reads, readings
    return None


def _why_unreadable(name: str, document: Document, game: Ruleset) -> str:
    can_read = f"A campaign of {game.title} can import {listed(what_is_read(game))}."
    if not document.text.strip():
        return f"{name} is empty. {can_read}"
    for other in campaign_rulesets():
        try:
            found = None if other.name == game.name else _read_with(other, document)
        except BadInput:
            continue
        if found:
            return f"{name} is for {other.title}: it is {found[0]}. {can_read}"
    return f"{name} is not of a kind that Latchwork knows. {can_read}"
