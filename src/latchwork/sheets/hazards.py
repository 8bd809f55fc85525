"""Devices as adventures print them: with several ways to be beaten, an effect and a reset."""

import os
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Self

from latchwork.core.checks import Check
from latchwork.core.consequences import Consequence, Harm, SetOff
from latchwork.core.durations import format_duration
from latchwork.core.errors import BadInput
from latchwork.core.kinds import Duration, Flag, Name, Whole
from latchwork.core.options import Settings
from latchwork.core.text import listed
from latchwork.sheets.damage import Damage
from latchwork.sheets.devices import BELIEVED_STATE, SPENT, TRUE_STATE, WORKING, DcShown, Device
from latchwork.sheets.fields import Links, Text
from latchwork.sheets.records import Character, Moment, News, Record
from latchwork.sheets.rows import Rows, row_type
from latchwork.sheets.skills import PERCEPTION, SkilledCharacter
from latchwork.sheets.ways import MOST_WAYS, OWN_WAY, Way, with_ids_of

JAMMED = "jammed"
_GOING_OFF = ("attack", "damage", "effect", "routine", "persistent", "reset")


class Jammed(Harm, frozen=True, tag="jammed"):
    """The lock can no longer be picked."""

    text = "The lock is jammed; nobody can pick it now."


class Hazard(Device, frozen=True, kw_only=True):
    """A device with several ways to be beaten, an effect when it goes off, and perhaps a reset.

    Its own `dc` is the short form of one more way, which comes first and uses the `main_skill`.
    """

    main_skill: ClassVar[str]
    dc_fields: ClassVar[tuple[str, ...]] = ("dc",)
    """The fields that give it a DC of its own, such as an entry in a chart."""
    own_way_fields: ClassVar[Mapping[str, str]] = {}
    """The sheet's other fields that belong to its own way, each with its name in a `Way`."""
    save_fields: ClassVar[tuple[str, ...]] = ()
    """The game's own fields that describe a trap's save."""

    state: Annotated[str, TRUE_STATE.with_more((JAMMED,))] = WORKING
    believed: Annotated[str | None, BELIEVED_STATE.with_more((JAMMED,))] = None
    dc: Annotated[int | None, Whole("The DC to beat it.", 0, 100)] = None
    dc_shown: DcShown = False
    way: Annotated[
        tuple[Way, ...],
        Rows(
            "The ways to beat it. If the device has its own DC, that is the first way.",
            Way,
            MOST_WAYS,
            "Athletics, dc 20, successes 2, note hold the wheel still",
        ),
    ] = ()
    other_ways: Annotated[
        str, Text("The GM's note of ways that Latchwork cannot roll, such as a spell.")
    ] = ""
    notice_dc: Annotated[int | None, Whole("The DC to notice it while it is hidden.", 0, 100)] = (
        None
    )
    searched: Annotated[bool, Flag("The party has made its checks to notice it.")] = False
    noticed_by: Annotated[
        tuple[str, ...], Links("The characters who have noticed it.", "character")
    ] = ()
    save: Annotated[str | None, Name("The saving throw that its victims make.")] = None
    save_dc: Annotated[int | None, Whole("The DC of that save.", 0, 100)] = None
    attack: Annotated[
        int | None, Whole("The bonus of its attack, if it attacks in place of a save.", -20, 100)
    ] = None
    persistent: Annotated[bool, Flag("The trap stays live after it goes off.")] = False
    reset: Annotated[
        int | None, Duration("How long after going off it is live again, as in 10 min.")
    ] = None
    damage: Annotated[
        int | str | None, Damage("The damage that it deals, as in 3d6+1 or 2d6 fire plus 4 acid.")
    ] = None
    effect: Annotated[
        str, Text("What it does when it goes off. The GM is told at that moment.")
    ] = ""
    routine: Annotated[
        str, Text("What it does each round once it has gone off. The GM is told at that moment.")
    ] = ""
    resets_at: Annotated[
        int | None, Whole("The game time, in seconds, at which it resets.", 0, 10**12)
    ] = None
    traceless: Annotated[bool, Flag("It was tampered with, and shows no trace of that.")] = False

    timers: ClassVar[tuple[str, ...]] = ("resets_at",)
    unseen: ClassVar[tuple[str, ...]] = (
        *("persistent", "notice_dc", "searched", "noticed_by"),
        *("save", "save_dc", "attack", "damage", "effect", "routine"),
    )
    set_by_play: ClassVar[tuple[str, ...]] = (
        *("believed", "traceless", "resets_at", "searched", "noticed_by"),
    )
    only_for: ClassVar[Mapping[str, tuple[str, ...]]] = dict.fromkeys(
        ("save", "save_dc", *_GOING_OFF, "resets_at"), ("trap",)
    )
    listed_last: ClassVar[tuple[str, ...]] = (
        *("dc_shown", "way", "other_ways", "fitted_to", "notice_dc", "save", "save_dc"),
        *(*_GOING_OFF, "resets_at", "traceless", "searched", "noticed_by"),
    )

    # Its ways

    @property
    def has_own_way(self) -> bool:
        has_dc = any(getattr(self, field) is not None for field in self.dc_fields)
        return has_dc or not (self.way or self.other_ways)

    @property
    def ways(self) -> tuple[Way, ...]:
        """Every way that can be rolled, with the device's own first."""
        return (_own_way(self), *self.way) if self.has_own_way else self.way

    def way_with(self, way_id: str | None) -> Way | None:
        if way_id == OWN_WAY:
            return _own_way(self) if self.has_own_way else None
        return next((way for way in self.way if way.id == way_id), None)

    def way_closed(self, way: Way) -> str | None:
        """Why one of its ways cannot be tried now, although others can."""
        return None

    def task_options(self, way: Way, who: SkilledCharacter) -> dict[str, object]:
        """The options that come from one of its ways, and from the character's skill for it."""
        return {**who.skill_named(way.skill).task_options(who.level), **way.task_options()}

    def progress_on(self, way: Way, rules: Settings) -> dict[str, object]:
        """The options that say how far the work on one of its ways has come."""
        return {}

    def as_it_looks(self, who: Character | None) -> Self:
        """The device as it looks. Until its DC is known, ways need training to be seen."""
        look = super().as_it_looks(who)
        if self.dc_shown:
            return look
        ways = [way.as_it_looks() for way in self.way]
        if isinstance(who, SkilledCharacter):
            for place, way in enumerate(ways):
                if way.skill != self.main_skill and not who.skill_named(way.skill).is_trained:
                    ways[place] = way.replace(hidden=True)
        own = _own_way(self).as_it_looks()
        fields = {field: getattr(own, name) for field, name in self.own_way_fields.items()}
        return look.replace(way=tuple(ways), **fields)

    # Edits and the file

    def unused_fields(self) -> tuple[str, ...]:
        """The fields of its own way, if all of its ways are listed, as after an import."""
        return (*self.dc_fields, *self.own_way_fields) if self.way and not self.has_own_way else ()

    @classmethod
    def build(cls, given: Mapping[str, object], base: Record | None = None) -> Self:
        if isinstance(base, Hazard) and base.unused_fields():
            given = base._as_correction(cls.match_fields(given))
        return super().build(given, base)

    def _as_correction(self, edit: Mapping[str, object]) -> Mapping[str, object]:
        """An edit in which a bare DC corrects the listed way, and does not add a second one."""
        meant = [field for field in self.unused_fields() if edit.get(field) not in (None, "")]
        if not meant or "way" in edit:
            return edit
        in_a_way = {"dc": "dc", **self.own_way_fields}
        ways = [way for way in self.way if way.skill == self.main_skill] or self.way
        if len(ways) > 1 or not in_a_way.keys() >= set(meant):
            raise BadInput(
                f"{self.name} has a DC for each of its ways, so it is not clear what `{meant[0]}` "
                "should change. Give `way` again, with the right values."
            )
        corrections = {in_a_way[field]: edit[field] for field in meant}
        rows = [way.values() | corrections if way is ways[0] else way for way in self.way]
        return {**{field: edit[field] for field in edit if field not in meant}, "way": rows}

    def replacing(self, old: Record) -> Self:
        ways = with_ids_of(self.way, old.way if isinstance(old, Hazard) else ())
        return super().replacing(old).replace(way=ways)

    def validate(self) -> None:
        super().validate()
        if self.persistent and self.reset:
            raise BadInput("A `persistent` device never needs a `reset`. Keep one of the two.")
        if self.save and self.save_dc is None:
            raise BadInput(f"A {self.save.title()} save needs a DC. Give `save_dc` too.")
        if self.save_dc is not None and not self.save:
            raise BadInput("`save_dc` is the DC of a save, so give `save` too.")
        for field in () if self.save else self.save_fields:
            if getattr(self, field):
                raise BadInput(f"`{field}` describes a save, so give `save` too.")
        if self.save and self.attack is not None:
            raise BadInput(
                "A trap either makes an `attack` or allows a `save`. Keep the one that comes "
                "first, and describe the other in `effect`."
            )
        if not self.has_own_way and self.own_way_fields.keys() & self.changed_values().keys():
            given = [field for field in self.own_way_fields if field in self.changed_values()]
            names = listed((f"`{field}`" for field in given), "and")
            verb = "go" if len(given) > 1 else "goes"
            raise BadInput(
                f"{names} {verb} with the device's own `dc`. Give that too, or put the same in "
                "each `way`."
            )

    def settled(self, rules: Settings) -> Self:
        ways = tuple(way if way.id else way.replace(id=os.urandom(6).hex()) for way in self.way)
        resets_at = self.resets_at if self.state == SPENT else None
        return super().settled(rules).replace(way=ways, resets_at=resets_at)

    def edited_at(self, old: Record | None, now: int) -> Self:
        """A trap that has just been marked spent resets like one that has just gone off."""
        waited = isinstance(old, Hazard) and old.state == SPENT and old.reset == self.reset
        if self.state == SPENT and self.reset and self.resets_at is None and not waited:
            return self.replace(resets_at=now + self.reset)
        return self

    def saved(self) -> dict[str, Any]:
        body = super().saved()
        rows = [{"id": way.id, **row} for way, row in zip(self.way, body["way"], strict=True)]
        return {**body, "way": rows}

    # Being noticed

    @property
    def noticed_with(self) -> str:
        """The skill that notices it."""
        return PERCEPTION

    def notice_check(self, who: Any, rules: Any) -> Check | None:
        """The check of a character who has that skill, if they get one. It is rolled in secret."""
        return None

    def after_search(self, noticers: Iterable[str]) -> Self:
        """This device once the party has made its checks, and the `noticers` have passed."""
        names = dict.fromkeys((*self.noticed_by, *noticers))
        return self.replace(searched=True, noticed_by=tuple(names))

    # Going off

    @property
    def strike_name(self) -> str:
        """What is rolled when it goes off, its save or its attack, if anything is."""
        return f"{self.save.title()} save" if self.save else "attack" * (self.attack is not None)

    @property
    def damage_roll(self) -> Check | None:
        """The one roll of its damage for all victims, unless that needs no dice."""
        return Damage.roll(self.damage)

    def after(self, consequence: Consequence, moment: Moment) -> Self:
        match consequence:
            case Jammed():
                return self.in_state(JAMMED, JAMMED)
            case SetOff(spent=True) if self.reset:
                return super().after(consequence, moment).replace(resets_at=moment.now + self.reset)
        return super().after(consequence, moment)

    def reminder(self, consequence: Consequence) -> str | None:
        if not isinstance(consequence, SetOff):
            return None
        parts = [f"What {self.name} does: {self.effect}"] if self.effect else []
        if self.routine:
            parts.append(f"Its routine: {self.routine}")
        if self.damage is not None:
            parts.append(f"Its damage is {self.damage}.")
        if self.reset:
            parts.append(f"It resets after {format_duration(self.reset)}.")
        return "\n".join(parts) or None

    def when_due(self) -> tuple[Self, tuple[News, ...]]:
        news = f"{self.name} resets at {format_duration(self.resets_at or 0)}."
        return self.in_state(WORKING, WORKING, resets_at=None), (News(news, not self.shown),)

    def true_status(self) -> tuple[str, ...]:
        return () if self.resets_at is None else (f"resets at {format_duration(self.resets_at)}",)


@lru_cache(maxsize=1024)
def _own_way(device: Hazard) -> Way:
    """The way that a device's own fields describe. Each offer asks for it a dozen times."""
    values = {name: getattr(device, field) for field, name in device.own_way_fields.items()}
    return row_type(device, "way", Way)(id=OWN_WAY, skill=device.main_skill, dc=device.dc, **values)
