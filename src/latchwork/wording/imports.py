"""An imported record in words, for the GM to hold against the original."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from latchwork.core.labels import label_of
from latchwork.sheets.fields import in_words, row_in_words
from latchwork.sheets.marks import Mark
from latchwork.sheets.records import Record
from latchwork.wording.numbers import signed

_TOLD_ELSEWHERE = ("name", "notes", "to_check")


class FieldRead(NamedTuple):
    """A field's label and value, and the marks that concern it first of all."""

    label: str
    text: str
    marks: Sequence[Mark]


def what_was_read(
    record: Record, old: Record | None, marks: Sequence[Mark] = ()
) -> list[FieldRead]:
    """All that is set in a new record, or else what has changed, and whatever has a mark.

    Marks that concern no field come first, with no label.
    """
    before = old.values() if old else {}
    changed = record.changed_values()
    marked: dict[str, list[Mark]] = defaultdict(list)
    for mark in marks:
        marked[next((name for name in mark.fields if name in record.options()), "")].append(mark)
    fields = [FieldRead("", "", marked[""])] if marked[""] else []
    for name, value in record.values().items():
        is_news = name not in _TOLD_ELSEWHERE and (
            value != before[name] if old else name in changed
        )
        if is_news or marked[name]:
            text = _change_in_words(before[name], value) if is_news and old else _as_read(value)
            fields.append(FieldRead(label_of(name), text, marked[name]))
    return fields


def marked_fields(mark: Mark, values: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The label and value of a mark's first field, and of any others that are set."""
    names = [name for name in mark.fields if name in values]
    shown = names[:1] + [name for name in names[1:] if values[name]]
    return [(label_of(name), _as_read(values[name])) for name in shown]


def _as_read(value: Any) -> str:
    return _rows_in_words(value, []) if _are_rows(value) else in_words(value)


def _change_in_words(before: Any, value: Any) -> str:
    if _are_rows(before) or _are_rows(value):
        return _rows_in_words(value, before)
    return f"{in_words(before)} → {in_words(value)}"


def _are_rows(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(row, dict) for row in value)


def _row_as_read(row: dict[str, Any]) -> str:
    """A skill as players write it, such as "Stealth +4, expert", or another row as typed."""
    if not {"name", "bonus"} <= row.keys():
        return row_in_words(row)
    rest = dict(row)
    skill, rank = f"{rest.pop('name')} {signed(rest.pop('bonus'))}", rest.pop("rank", "untrained")
    return row_in_words({"skill": skill, **({} if rank == "untrained" else {rank: True}), **rest})


def _rows_in_words(rows: list[dict[str, Any]], before: list[dict[str, Any]]) -> str:
    """A line for each row that is new or changed, and for each that has gone."""
    names = [next(iter(row.values())) for row in rows]
    gone = (name for row in before if (name := next(iter(row.values()))) not in names)
    lines = [_row_as_read(row) for row in rows if row not in before]
    return "\n".join((*lines, *(f"{name} is removed" for name in gone))) or in_words(rows)
