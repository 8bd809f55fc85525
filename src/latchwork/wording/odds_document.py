"""The odds report as a document, with a column for each goal or for each set of house rules."""

from collections.abc import Iterable, Iterator, Mapping

from latchwork.core.task import AnyTask
from latchwork.wording.document import (
    Block,
    Curves,
    ExactChance,
    Paragraph,
    TableBlock,
    TableRow,
    Title,
)
from latchwork.wording.house import MOST_RULES_NAMED, change_rows, changes_text
from latchwork.wording.numbers import average, change_text, percent
from latchwork.wording.odds_report import OddsReport
from latchwork.wording.odds_rows import (
    NOTHING,
    PRICE_LABEL,
    chance_row,
    ending_rows,
    figure_rows,
    mishap_remark,
)
from latchwork.wording.options import conditions_text, options_text, task_title
from latchwork.wording.price import matter_of_time
from latchwork.wording.time_axes import CURVE_CAPTION

_SMALLEST_DRAWN = 1e-12

Columns = Mapping[str, OddsReport]
ByGoal = Mapping[str, OddsReport | None]
"""The goal that was asked comes first. A goal that is too large to solve has `None`."""


def odds_document(tasks: Mapping[str, AnyTask], reports: Mapping[str, ByGoal]) -> Iterator[Block]:
    """The odds as blocks. `tasks` and `reports` are keyed by house rules, and two are compared."""
    comparing = len(tasks) > 1
    *_, (name, task) = tasks.items()
    asked = {rules: next(filter(None, by_goal.values())) for rules, by_goal in reports.items()}
    conditions = conditions_text(asked[name].within, tuple(asked[name].never))
    changes = "" if comparing else changes_text(task)
    yield Title(task_title(task), [*filter(None, (options_text(task), conditions, changes))])

    if comparing:
        columns = asked
        yield from _comparison(task, tasks, reports, columns)
    else:
        columns = {goal.label: each for goal in task.goals if (each := reports[name].get(goal.id))}
        yield from _figures(task, asked[name], columns)
    if remark := mishap_remark(task, columns.values()):
        yield Paragraph(remark)
    yield from _notes(columns)
    for goal in reports[name]:
        if any(by_goal[goal] is None for by_goal in reports.values()):
            label = task.goal(goal).label.lower()
            yield Paragraph(f"The chance of {label} is too large to solve.", "warning")

    if any(report.success.share or _takes_time(report) for report in columns.values()):
        yield from _table("How it ends", columns, map(TableRow, ending_rows(columns.values())))
        yield from _usage(task, columns)
    curves = {rules: report.time.curve for rules, report in asked.items() if report.time}
    ends = [points[-1] for points in curves.values() if points]
    if any(seconds and chance > _SMALLEST_DRAWN for seconds, chance in ends):
        yield Curves(f"{CURVE_CAPTION} ({task.goal(asked[name].goal).label.lower()})", curves)


def _table(title: str, columns: Columns, rows: Iterable[TableRow], *extra: str) -> list[Block]:
    headings, rows = [title, *(columns if len(columns) > 1 else [""]), *extra], list(rows)
    return [TableBlock(headings, rows)] if rows else []


def _figures(task: AnyTask, asked: OddsReport, columns: Columns) -> Iterator[Block]:
    changed = change_rows(task.standard_rules(), task.rules)
    if len(changed) > MOST_RULES_NAMED:
        yield TableBlock(["House rule", "Standard", "House"], [*map(TableRow, changed)])
    if asked.sure_time:
        yield Paragraph(matter_of_time(asked.sure_time), "title", apart=True)
    label, *chances = chance_row(task, columns.values())
    first = TableRow(["Chance" if chances[1:] else label, *chances], "title")
    yield from _table("", columns, [first, *_figure_rows(task, columns)])


def _comparison(
    task: AnyTask, tasks: Mapping[str, AnyTask], reports: Mapping[str, ByGoal], columns: Columns
) -> Iterator[Block]:
    changed = change_rows(*(each.rules for each in tasks.values()))
    yield from _table("House rule", columns, map(TableRow, changed))
    if not changed:
        yield Paragraph(
            "Both sets of house rules are the same for this game.", "warning", apart=True
        )
    first, *further = _compared_chances(task, *reports.values())
    figures = (row._replace(cells=[*row.cells, ""]) for row in _figure_rows(task, columns))
    yield from _table("", columns, [first._replace(style="title"), *figures, *further], "Change")


def _compared_chances(task: AnyTask, old: ByGoal, new: ByGoal) -> Iterator[TableRow]:
    for before, after in zip(old.values(), new.values(), strict=True):
        if before and after:
            change = change_text(after.success.number - before.success.number, " points")
            yield TableRow([*chance_row(task, [before, after]), change])


def _takes_time(report: OddsReport) -> bool:
    return bool(report.expected_seconds and report.expected_seconds.value)


def _figure_rows(task: AnyTask, columns: Columns) -> Iterator[TableRow]:
    for cells in figure_rows(task, columns.values()):
        yield TableRow(cells, "warning" if cells[0] == PRICE_LABEL else "")


def _notes(columns: Columns) -> Iterator[Block]:
    for place, (name, report) in enumerate(columns.items()):
        where, apart = f"{name}: " if len(columns) > 1 else "", place == 0
        if report.verdict:
            yield Paragraph(where + report.verdict, "warning", apart=apart)
        elif report.success.exact == "1":
            but = f", but it takes {report.price}" if report.price else ""
            text = f"{where}With best play it cannot fail{but}."
            yield Paragraph(text, "" if but else "good", apart=apart)
        elif report.success.exact is None:
            text = f"{where}The figures are right to within one part in a billion."
            yield Paragraph(text, apart=apart)
        else:
            yield ExactChance(f"{where}exactly" if where else "Exactly", report.success)
        if report.success.exact and report.expected_seconds and not report.expected_seconds.exact:
            yield Paragraph(f"{where}The other figures are right to within one part in a billion.")
        if report.opening and report.opening.trade:
            yield Paragraph(where + report.opening.trade)
        if report.incomplete:
            yield Paragraph(where + report.incomplete, "warning")


def _usage(task: AnyTask, columns: Columns) -> Iterator[Block]:
    never = next(iter(columns.values())).never
    usages = [{each.action: each for each in report.usage or ()} for report in columns.values()]
    rows, idle = [], []
    for action in task.action_ids:
        offers = [usage.get(action) for usage in usages]
        if not (met := [offer for offer in offers if offer]):
            continue
        cells = [met[0].label]
        for offer in offers:
            if offer and offer.taken:
                cells.append(f"{percent(offer.taken / offer.offered, 0)} ({average(offer.taken)}×)")
            else:
                word = "avoided" if action in never else "never"
                cells.append(word if offer else NOTHING)
        rows.append(TableRow(cells, typed=action))
        if action not in never and not any(offer.taken for offer in met):
            idle.append(met[0].label)
    yield from _table("What best play takes", columns, rows)
    if rows:
        yield Paragraph(
            "The percentage is how often a choice is taken when it is on offer. In brackets is "
            "how many times it is taken in an average attempt.",
            "note",
        )
    if idle:
        yield Paragraph(f"Best play never takes: {'; '.join(idle)}.", "note")
