"""The heist report as a document. Each part adds to its end, so it can be shown as it comes."""

from collections.abc import Iterator

from latchwork.wording.document import (
    Block,
    Curves,
    Heading,
    Paragraph,
    ShareBar,
    TableBlock,
    TableRow,
    Title,
)
from latchwork.wording.heist_guidance import chance_text
from latchwork.wording.heist_report import CURVE_CAPTION, IN_FLOATS, HeistReport, average_tables
from latchwork.wording.heist_what_if import NO_BOOST, boost_rows
from latchwork.wording.numbers import percent
from latchwork.wording.price import matter_of_time

SECRETS_WARNING = (
    "This report holds the GM's secrets, such as hidden traps and how hard each device is. "
    "Keep it from your players."
)


def shared_heist_document(report: HeistReport) -> list[Block]:
    """The report for a file, which may reach anyone and so begins with a warning."""
    title, *rest = heist_document(report)
    return [title, Paragraph(SECRETS_WARNING, "warning"), *rest]


def heist_document(report: HeistReport) -> Iterator[Block]:
    yield from _headline(report)
    yield from _plan(report)
    if report.outcome:
        return
    if report.tuning:
        yield Heading(f"For about {percent(report.tuning.target, 0)}")
        yield from map(Paragraph, report.tuning.sentences)
    if report.time and report.time[-1][1]:
        yield Curves(CURVE_CAPTION, {"": report.time}, until=report.time[-1][0])
    if report.boosts:
        yield Heading("What one more would be worth")
        rows = [*map(TableRow, boost_rows(report.boosts))]
        yield TableBlock(("", "Chance", "Points"), rows) if rows else Paragraph(NO_BOOST)
    if report.boosts is not None:
        yield Paragraph(IN_FLOATS, "note", apart=True)


def _headline(report: HeistReport) -> Iterator[Block]:
    yield Title(report.route, report.terms)
    if report.sure_time:
        yield Paragraph(matter_of_time(report.sure_time), "title")
    chance = chance_text(report.success.value, report.floor)
    yield Paragraph(report.outcome or f"Chance of getting through: {chance}", "title")
    if report.price:
        yield Paragraph(f"It takes {report.price}.", "warning")
    yield from (Paragraph(note, "warning") for note in report.notes)


def _plan(report: HeistReport) -> Iterator[Block]:
    if report.steps:
        yield Heading("The plan")
    for step in report.steps:
        yield Paragraph(f"{step.number}. {step.title}", "key")
        yield from (Paragraph(sentence, indented=True) for sentence in step.plan)
    if report.weakest:
        yield Heading("Where it fails")
        yield Paragraph(report.weakest)
        for step in report.steps:
            past = step.reached - step.lost
            yield Paragraph(f"{step.number}. {step.title}", "key", apart=step is report.steps[0])
            yield ShareBar(past, step.lost, f"{percent(past)} get past")
            for loss in step.main_losses:
                yield Paragraph(f"× {percent(loss.chance):>6}  {loss.text}", indented=True)
    for heading, rows in average_tables(report.spent, report.harms, report.damage).items():
        yield Heading(f"{heading} in an average heist")
        yield TableBlock(("", ""), [*map(TableRow, rows)], left=2)
