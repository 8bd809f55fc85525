"""The order and the sections of a record's form, which keep it short however many fields it has."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from latchwork.sheets.fields import in_words
from latchwork.sheets.records import Character, Record
from latchwork.sheets.skills import SkilledCharacter
from latchwork.web.pages.forms import Field

_FIELDS_UP_FRONT = 5
_LONGEST_VALUE_IN_GIST = 30
_FIRST = ("name", "kind", "area")
_LAST = ("shown", "dc_shown", "description", "notes")
_SELDOM_USED = ("pooled", "other_ways", "rolls")


class Section(NamedTuple):
    """Some fields of a form. Those of `numbers` are so plain that they need no help."""

    fields: list[Field]
    title: str = ""
    style: Literal["plain", "folded", "numbers"] = "plain"

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of device that it is for, or none if it is for all."""
        if not all(field.kinds for field in self.fields):
            return ()
        return tuple(dict.fromkeys(kind for field in self.fields for kind in field.kinds))

    @property
    def gist(self) -> str:
        """What has been filled in, to be read while it is folded."""
        return ", ".join(_gist(field) for field in self.fields if field.value != field.default)


class FormLayout(NamedTuple):
    """A form's sections in order, and the fields that play fills in."""

    sections: list[Section]
    set_by_play: list[Field]


def lay_out(record_type: type[Record], form: Mapping[str, Field], rows_first: bool) -> FormLayout:
    """A form's fields in sections. With `rows_first`, rows take the place of the record's own."""
    left = dict(form)

    def take(names: Iterable[str]) -> list[Field]:
        return [left.pop(name) for name in list(names) if name in left]

    first, last, set_by_play = take(_FIRST), take(_LAST), take(record_type.set_by_play)
    rows = take(name for name in left if left[name].control == "rows")
    if issubclass(record_type, Character):
        main_skill, defences = Section([]), take(["ac"])
        if issubclass(record_type, SkilledCharacter):
            # The main skill has the fields of any other skill's row, under the same names.
            columns = (column.name for column in form["skill"].fields)
            main_skill = Section(take(columns), record_type.main_skill)
            defences += take(record_type.saves.values())
        ticks = take(name for name in left if left[name].control == "flag")
        sections = [
            Section([*first, *left.values()]),
            main_skill,
            Section(defences, "Armor Class and saves", "numbers"),
            Section([*rows, *ticks, *last]),
        ]
    else:
        noticing = take(name for name in left if name.startswith("notice_"))
        going_off = take(_from_save_to_reset(list(left)))
        seldom = take(_SELDOM_USED)
        shown, more = _up_front(left.values())
        sections = [
            Section([*first, *(rows + shown if rows_first else shown + rows)]),
            Section(noticing, "Noticing it", "folded"),
            Section(going_off, "When it goes off", "folded"),
            Section(more + seldom, "More", "folded"),
            Section(last),
        ]
    return FormLayout([each for each in sections if each.fields], set_by_play)


def _from_save_to_reset(names: list[str]) -> list[str]:
    """The fields about going off. A game lists its own among those that every hazard has."""
    if not {"save", "reset"} <= {*names}:
        return []
    return names[names.index("save") : names.index("reset") + 1]


def _up_front(fields: Iterable[Field]) -> tuple[list[Field], list[Field]]:
    """The fields that stay unfolded, and the others."""
    ordered = sorted(fields, key=lambda f: (f.control == "several", f.control == "flag"))
    # Fields of only a kind or two are the reason for choosing that kind, so they stay unfolded.
    more = [field for field in ordered if len(field.kinds) not in (1, 2)][_FIELDS_UP_FRONT:]
    return [field for field in ordered if field not in more], more


def _gist(field: Field) -> str:
    value = dict(field.choices).get(str(field.value)) or in_words(field.value)
    is_short = field.value is not True and len(value) <= _LONGEST_VALUE_IN_GIST
    return f"{field.label} {value}" if is_short else field.label
