"""A field that holds a list of small records, such as the several ways to beat a device."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

from latchwork.core.errors import BadInput, blaming
from latchwork.core.kinds import Flag, Kind
from latchwork.core.labels import name_in_words
from latchwork.core.text import quoted
from latchwork.sheets.fields import Label, Sheet

_LONGEST_TYPED = 1000


class Row(Sheet, frozen=True, kw_only=True):
    """One row of a field."""


R = TypeVar("R", bound=Row)


class Remark(Label):
    """One line of free text. In a typed row it runs to the end, so it is declared last."""

    LONGEST = 500


class Rows(Kind):
    """Up to `most` rows of one type. In TOML and JSON each is a table.

    A person can also type a row on one line, as in the `example`: the value of its first field,
    and then each other field's name and value.
    """

    def __init__(self, help: str, row: type[Row], most: int, example: str) -> None:
        super().__init__(help)
        self.row = row
        self.most = most
        self.example = example

    def of(self, row: type[Row], example: str) -> "Rows":
        """This field with a game's own type of row."""
        return Rows(self.help, row, self.most, example)

    def read(self, name: str, given: object) -> tuple[Row, ...]:
        rows = given if isinstance(given, list | tuple) else [given]
        if len(rows) > self.most:
            raise BadInput(f"`{name}` can be given at most {self.most} times, not {len(rows)}.")
        found = (self._read_row(name, number, row) for number, row in enumerate(rows, 1))
        return tuple(row for row in found if row is not None)

    def write(self, value: tuple[Row, ...]) -> list[dict[str, Any]]:
        """Each row's changed fields. The first field names the row, so it is always written."""
        first = next(iter(self.row.options()))
        return [{first: row.values()[first], **row.changed_values()} for row in value]

    def schema(self) -> dict[str, Any]:
        return {"type": "array", "items": self.row.schema(), "maxItems": self.most}

    def _read_row(self, name: str, number: int, given: object) -> Row | None:
        """One row, or `None` for a blank one."""
        advice = ""
        if isinstance(given, Row):
            given = given.values()
        try:
            with blaming(f"In {name_in_words(name)} {number}"):
                if isinstance(given, str) and len(given) <= _LONGEST_TYPED:
                    advice = f' Write it like this: "{self.example}".'
                    given = self._split(given)
                if not isinstance(given, Mapping):
                    raise BadInput(f"it must be a table of names and values, not {quoted(given)}.")
                values = self.row.match_options(given, f"a field of a {name_in_words(name)}")
                is_blank = all(value in (None, "") for value in values.values())
                return None if is_blank else self.row.filled_in(values, "it")
        except BadInput as error:
            raise BadInput(f"{error}{advice}") from None

    def _split(self, text: str) -> dict[str, object]:
        """The fields of a typed row. A flag's name alone means yes."""
        options = self.row.options()
        names = "|".join(name.replace("_", "[ _-]") for name in options)
        starts = re.compile(rf"(?<!\w)({names})(?![a-z])[\s=:]*", re.I)
        values: dict[str, object] = {}
        field, rest = next(iter(options)), text
        while True:
            kind = options[field].kind
            found = None if isinstance(kind, Remark) else starts.search(rest)
            value = (rest[: found.start()] if found else rest).strip(" ,;")
            if values.get(field):
                raise BadInput(f"`{field}` is given twice; keep one.")
            values[field] = value or (True if isinstance(kind, Flag) else None)
            if not found:
                return values
            field, rest = re.sub("[ -]", "_", found[1].lower()), rest[found.end() :]


def row_type(sheet: Sheet, field: str, base: type[R]) -> type[R]:
    """The type of row that a game has declared for one of a sheet's fields."""
    kind = sheet.options()[field].kind
    assert isinstance(kind, Rows)
    assert issubclass(kind.row, base)
    return kind.row
