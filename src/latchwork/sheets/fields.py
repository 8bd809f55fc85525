"""The kinds of value that only a campaign's records hold."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Self

from msgspec import structs

from latchwork.core.errors import BadInput
from latchwork.core.kinds import Kind, ListOf
from latchwork.core.labels import name_in_words
from latchwork.core.options import Declared, Option
from latchwork.core.text import quoted, slug

_MOST_PARTS_OF_A_NAME = 6
_UNSAFE_CATEGORIES = frozenset({"Cc", "Cs", "Zl", "Zp"})
_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


class Sheet(Declared, frozen=True, kw_only=True, cache_hash=True):
    """Fields that a person fills in: a record, or one row of a record.

    Values are checked when they are given and not when they are loaded, so what is saved stays
    readable whatever limits come later.
    """

    listed_last: ClassVar[tuple[str, ...]] = ()
    """The fields that forms and lists put after all others, even those that a game adds."""

    def __post_init__(self) -> None:
        pass

    @classmethod
    @cache
    def options(cls) -> Mapping[str, Option]:
        declared = super().options()
        first = (name for name in declared if name not in cls.listed_last)
        return {name: declared[name] for name in (*first, *cls.listed_last)}

    @classmethod
    def filled_in(cls, given: Mapping[str, object], who: str) -> Self:
        """A sheet from its fields' values as people type them. Blank means the default."""
        values = {name: value for name, value in given.items() if value not in (None, "")}
        cls.require_options(values, who)
        sheet = cls(**{name: cls.options()[name].read(value) for name, value in values.items()})
        sheet.validate()
        return sheet

    def replace(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)


def like(declared: type[Declared], option: str) -> Any:
    """The kind of a task's option or a sheet's field, for another with the same limits and help."""
    return declared.options()[option].kind


def placed(order: Sequence[str], **following: str) -> tuple[str, ...]:
    """A sheet's `listed_last` with more fields. `dc="rank"` puts `rank` just after `dc`."""
    return tuple(each for name in order for each in (name, *following.get(name, "").split()))


def name_key(name: str) -> str:
    """The form in which names are compared, whatever keyboard typed them."""
    return slug(unicodedata.normalize("NFKC", name))


def in_words(value: object) -> str:
    """A field's value, as `Declared.values` gives it, for a person to read."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        value = [f"{name_in_words(name)} {amount}" for name, amount in value.items()]
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "; ".join(map(row_in_words, value))
    if isinstance(value, list):
        value = ", ".join(" | ".join(v) if isinstance(v, list) else str(v) for v in value)
    text = "" if value is None else str(value)
    return text or "none"


def row_in_words(row: Mapping[str, object]) -> str:
    """One row of a field, as it would be typed."""
    (_, first), *others = row.items()
    parts = [in_words(first)]
    for key, value in others:
        colon = ":" if " " in str(value) else ""
        parts.append(name_in_words(key) + ("" if value is True else f"{colon} {in_words(value)}"))
    return ", ".join(parts)


def rejoin(parts: Sequence[str], is_name: Callable[[str], object]) -> tuple[str, ...]:
    """Join up each run of parts that makes a name with commas in it, if a part alone is no name."""
    names, start = [], 0
    while start < len(parts):
        ends = range(min(len(parts), start + _MOST_PARTS_OF_A_NAME), start + 1, -1)
        runs = (parts[start:end] for end in ends)
        joined = (run for run in runs if is_name(", ".join(run)) and not all(map(is_name, run)))
        run = next(joined, parts[start : start + 1])
        names.append(", ".join(run))
        start += len(run)
    return tuple(names)


def _is_plain(text: str) -> bool:
    # `isprintable` alone would refuse the joiners that Persian, Hindi and emoji need.
    return text.isprintable() or not any(
        unicodedata.category(char) in _UNSAFE_CATEGORIES or char in _DIRECTION_OVERRIDES
        for char in text
    )


class Label(Kind):
    """A name on one line, in any script."""

    LONGEST = 80

    def read(self, name: str, given: object) -> str:
        text = given.strip() if isinstance(given, str) else ""
        if not (0 < len(text) <= self.LONGEST and _is_plain(text)):
            raise BadInput(
                f"`{name}` must be one line of text, 1 to {self.LONGEST} characters with no "
                f"control characters, not {quoted(given)}."
            )
        return text


class Text(Kind):
    """Free text of several lines."""

    LONGEST = 4000

    def read(self, name: str, given: object) -> str:
        if not isinstance(given, str) or len(given) > self.LONGEST:
            raise BadInput(
                f"`{name}` must be text of at most {self.LONGEST} characters, not {quoted(given)}."
            )
        lines = given.strip().replace("\t", "    ").splitlines()
        if not all(map(_is_plain, lines)):
            raise BadInput(f"`{name}` contains an invisible control character. Please remove it.")
        return "\n".join(lines)


class Notes(Text):
    """Text that is long enough for a whole stat block."""

    LONGEST = 10_000


class Names(ListOf):
    """A list of names, which a person may type as one line with commas."""

    def __init__(self, help: str) -> None:
        super().__init__(help, Label(""), 0, 100)

    def read(self, name: str, given: object) -> tuple[str, ...]:
        if isinstance(given, str):
            given = [part for part in given.split(",") if part.strip()]
        return super().read(name, given)


class Link(Label):
    """The name of another record, of the kind `to`."""

    def __init__(self, help: str, to: str) -> None:
        super().__init__(help)
        self.to = to


class Links(Names):
    """The names of other records, of the kind `to`."""

    def __init__(self, help: str, to: str) -> None:
        super().__init__(help)
        self.to = to
