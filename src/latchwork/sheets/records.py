"""The records that a campaign holds in any game. Each game adds its own fields.

Devices and routes have files of their own.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, ClassVar, NamedTuple, Protocol, Self, TypeVar

import msgspec

from latchwork.core.consequences import Consequence, Spent
from latchwork.core.durations import parse_duration
from latchwork.core.kinds import Duration, Flag, Name, Whole
from latchwork.core.labels import label_of
from latchwork.core.options import Settings
from latchwork.core.task import Gauge
from latchwork.core.text import slug
from latchwork.sheets.fields import (
    Label,
    Link,
    Links,
    Notes,
    Sheet,
    Text,
    in_words,
    rejoin,
)
from latchwork.sheets.marks import Mark, Marks
from latchwork.sheets.rows import Rows

KINDS = ("character", "npc", "device", "item", "route")

ToCheck = Annotated[tuple[Mark, ...], Marks("What an import was not sure of.")]

R = TypeVar("R", bound="Record")


class Lookup(Protocol):
    """A scene's house rules and records, for a record that names or affects others."""

    @property
    def rules(self) -> Settings: ...

    def linked(self, name: str, kind: type[R]) -> R: ...

    def all(self, kind: type[R]) -> list[R]: ...


class News(NamedTuple):
    """A sentence for the journal. A `secret` one is for the GM alone."""

    text: str
    secret: bool = False


class Moment(NamedTuple):
    """Whose step has a consequence, when, and by which of a device's ways if it has several.

    `actor` is blank where the consequence concerns no character.
    """

    actor: str
    now: int
    world: Lookup
    way: str | None = None


class Record(Sheet, frozen=True, kw_only=True):
    """A character, NPC, device, item or route."""

    noun: ClassVar[str]
    only_for: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """The fields that apply only to some kinds of device, each with those kinds."""
    set_by_play: ClassVar[tuple[str, ...]] = ()
    """The fields that play fills in, which a GM seldom needs to edit."""
    timers: ClassVar[tuple[str, ...]] = ()
    """The fields that can hold a game time at which the record changes by itself."""
    former_names: ClassVar[Mapping[str, str]] = {}
    """The names that an earlier release gave to fields, each with the present name."""

    id: str = ""
    name: Annotated[str, Label("Its name, which must be unique in the campaign.")]

    @classmethod
    def build(cls, given: Mapping[str, object], base: "Record | None" = None) -> Self:
        """A record from values as people type them, laid over `base`. Blank means the default."""
        values = {**(base.values() if base else {}), **cls.match_fields(given)}
        record = cls.filled_in(values, f"Each {cls.noun}")
        return record.replacing(base) if base else record

    @classmethod
    def match_fields(cls, given: Mapping[str, object]) -> Mapping[str, object]:
        """The values under their fields' own names, however those were spelled."""
        return cls.match_options(cls.renamed(given), f"a field of this ruleset's {cls.noun}s")

    @classmethod
    def renamed(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """The values, with any that are under `former_names` moved to the present ones."""
        former = {slug(old): new for old, new in cls.former_names.items()}
        moved = {key: former.get(slug(str(key))) for key in given} if former else {}
        values = {key: value for key, value in given.items() if not moved.get(key)}
        return values | {new: given[k] for k, new in moved.items() if new and given[k] is not None}

    def replacing(self, old: "Record") -> Self:
        """This record as the new version of `old`, whose identity it takes."""
        return self.replace(id=old.id)

    def saved(self) -> dict[str, Any]:
        """The record as a campaign's file keeps it. Defaults are included, as they may change."""
        return {"id": self.id, **self.values()}

    @classmethod
    def from_saved(cls, body: Mapping[str, Any]) -> Self:
        body = cls.renamed(body)
        times = (name for name, field in cls.options().items() if isinstance(field.kind, Duration))
        body = {**body, **{name: parse_duration(body[name]) for name in times if body.get(name)}}
        return msgspec.convert(body, cls, dec_hook=lambda _, ratio: Fraction(ratio))

    @classmethod
    def kinds_by_field(cls) -> Mapping[str, tuple[str, ...]]:
        """The fields that are only for some kinds of device, and those kinds."""
        return cls.only_for

    @classmethod
    def suggestions(cls, rules: Settings) -> Mapping[str, tuple[str, ...]]:
        """The valid values of each field whose values depend on the house rules."""
        return {}

    def unused_fields(self) -> tuple[str, ...]:
        """The fields that say nothing about this record, which its form leaves out."""
        return ()

    def after(self, consequence: Consequence, moment: Moment) -> Self:
        """This record as a consequence leaves it."""
        return self

    def news(self, consequence: Consequence) -> str | None:
        """A sentence for the journal, once a consequence has left this record as it is."""
        return None

    def settled(self, rules: Settings) -> Self:
        """This record, with whatever depends on the house rules checked and filled in."""
        return self

    def validate_among(self, scene: Lookup) -> None:
        """Raise `BadInput` if a record that this one names is not of the right sort."""

    def edited_at(self, old: "Record | None", now: int) -> Self:
        """This record, which the GM puts in the place of `old` at the game time `now`."""
        return self

    def links(self) -> Iterator[tuple[str, str, tuple[str, ...]]]:
        """Each field that names other records, with their kind and their names."""
        for field, noun in _link_fields(type(self)):
            if value := getattr(self, field):
                yield field, noun, (value,) if isinstance(value, str) else value

    def rejoined(self, is_name: Callable[[str], object]) -> Self:
        """This record with names such as "Perrin, the Elder" whole again in its lists of links.

        A typed list is split at every comma, and only the campaign knows which were in a name.
        """
        lists = (
            field for field, option in self.options().items() if isinstance(option.kind, Links)
        )
        return self.replace(**{field: rejoin(getattr(self, field), is_name) for field in lists})

    def relinked(self, names: Mapping[str, str | None]) -> Self:
        """A copy whose links follow `names`, from old to new. `None` drops a link."""
        changes: dict[str, Any] = {}
        for field, _, old in self.links():
            new = tuple(dict.fromkeys(filter(None, (names.get(name, name) for name in old))))
            if new != old:
                several = isinstance(getattr(self, field), tuple)
                changes[field] = new if several else next(iter(new), None)
        return self.replace(**changes) if changes else self

    def field_in_words(self, field: str) -> str:
        """A field's value, for a person to read."""
        option, value = self.options()[field], getattr(self, field)
        if isinstance(option.kind, Marks):
            return in_words("; ".join(map(str, value)))
        return in_words(option.write(value))

    def status(self) -> tuple[str, ...]:
        """Short phrases that anyone who has been shown this record may read."""
        return ()

    def true_status(self) -> tuple[str, ...]:
        """The phrases that the GM reads, which differ where the party is mistaken."""
        return self.status()

    @property
    def due(self) -> int | None:
        """The game time at which this record will change by itself, if it ever will."""
        for field in self.timers:
            if (time := getattr(self, field)) is not None:
                return int(time)
        return None

    def when_due(self) -> tuple[Self, tuple[News, ...]]:
        """This record once the clock reaches `due`, and what is said about that."""
        return self, ()

    def shifted(self, seconds: int) -> Self:
        """This record with `due` moved by `seconds`, as a scene file's clock starts at zero."""
        running = (field for field in self.timers if getattr(self, field) is not None)
        return self.replace(**{field: getattr(self, field) + seconds for field in running})


@cache
def _link_fields(sheet: type[Record]) -> tuple[tuple[str, str], ...]:
    """The fields of a sheet that name other records, each with the kind that it names."""
    kinds = ((field, option.kind) for field, option in sheet.options().items())
    return tuple((field, kind.to) for field, kind in kinds if isinstance(kind, Link | Links))


class Character(Record, frozen=True, kw_only=True):
    """A member of the party."""

    noun = "character"
    stocks: ClassVar[tuple[str, ...]] = ()
    """The fields that work uses up. They are shown beside the character's name."""

    level: Annotated[int, Whole("The character's level.", 0, 100)] = 1
    to_check: ToCheck = ()

    def task_options(self) -> dict[str, object]:
        """The options that this sheet supplies. Each task takes those that it declares."""
        return {
            name: option.write(getattr(self, name))
            for name, option in self.options().items()
            if not isinstance(option.kind, Rows)
        }

    def levelled_up(self) -> Self:
        """This character one level higher, with whatever else a level raises."""
        return self.build({"level": self.level + 1}, self)

    def after(self, consequence: Consequence, moment: Moment) -> Self:
        if isinstance(consequence, Spent):
            stock = consequence.resource
            return self.build({stock: getattr(self, stock) - consequence.amount}, self)
        return self

    def resources(self) -> tuple[Gauge, ...]:
        return tuple(Gauge(label_of(name), getattr(self, name) or 0) for name in self.stocks)


class Target(Record, frozen=True, kw_only=True):
    """Something that a character can be shown, and perhaps work on."""

    unseen: ClassVar[tuple[str, ...]] = ()
    """The fields that nobody can tell by looking. Players' offers assume their defaults."""

    area: Annotated[str | None, Label("The room or place that it is in.")] = None
    description: Annotated[str, Text("What the players read about it.")] = ""
    notes: Annotated[str, Notes("Notes that only the GM reads.")] = ""
    shown: Annotated[bool, Flag("The players have been shown it.")] = False
    to_check: ToCheck = ()

    def as_it_looks(self, who: Character | None) -> Self:
        """This record with its `unseen` fields at their defaults. It is for `as_known` to call."""
        return self.replace(**{name: self.options()[name].default for name in self.unseen})

    @property
    def dc_revealed(self) -> bool:
        return getattr(self, "dc_shown", False)

    def reminder(self, consequence: Consequence) -> str | None:
        """What the GM alone is told at the moment of a consequence of work on this target."""
        return None

    def bystander(self, consequence: Consequence, world: Lookup) -> "Target | None":
        """Any other record that a consequence of work on this one affects."""
        return None


class Npc(Target, frozen=True, kw_only=True):
    """Someone whom the GM plays."""

    noun = "npc"

    affinity: Annotated[str | None, Name("How they feel about the party.")] = "Neutral"

    def status(self) -> tuple[str, ...]:
        return (self.affinity,) if self.affinity else ()


class Item(Target, frozen=True, kw_only=True):
    """An object, such as the prize behind a lock."""

    noun = "item"
