"""`latchwork heist`: the party's chance of getting through a route, and its plan."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from fractions import Fraction
from typing import TYPE_CHECKING

import click
from msgspec import structs

from latchwork.cli.commands.flags import TIME, PlainCommand, example, json_option, option
from latchwork.cli.commands.tuning import progress_bar
from latchwork.cli.render.output import print_json, printable
from latchwork.cli.saving import check_report_paths, save_option, save_report
from latchwork.core.chances import read_chance
from latchwork.core.errors import BadInput
from latchwork.core.text import listed
from latchwork.wording import heist_report as words
from latchwork.wording.heist_document import SECRETS_WARNING, heist_document, shared_heist_document
from latchwork.wording.heist_guidance import chance_text

if TYPE_CHECKING:
    from latchwork.heists.answer import Heist


class _Waiting:
    """Shows the planner's progress on a bar, which goes away before the next part is printed."""

    def __init__(self) -> None:
        self._advance: Callable[[int, int | None], None] | None = None

    def tell(self, _task: str, share: float) -> None:
        if self._advance:
            self._advance(round(share * 100), 100)

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with progress_bar() as self._advance:
            yield
        self._advance = None


@click.command("heist", cls=PlainCommand, epilog=example("heist scene.toml --target 65%"))
@click.argument("file")
@click.argument("route", required=False)
@option("--within", metavar=TIME, help="A time to allow in place of the route's own.")
@option(
    "--target", metavar="CHANCE", help="Find the deadline or difficulty that gives this chance."
)
@option("--rules", metavar="FILE", help="A house-rules file, for a scene.")
@option("--plot", metavar="FILE", help="Draw the route to a .png or .svg file.")
@save_option
@click.option("--brief", is_flag=True, help="Give the chance and nothing else.")
@json_option
def command(
    file: str,
    route: str | None,
    within: str | None,
    target: str | None,
    rules: str | None,
    plot: str | None,
    save: tuple[str, ...],
    brief: bool,
    as_json: bool,
) -> None:
    """Plan a whole heist.

    It gives the chance, who does what, and where it fails. FILE is a campaign or a scene.
    Name the ROUTE if there are several and none is current.
    """
    from latchwork.charts.files import check_chart_path, save_chart

    wanted = None if target is None else read_chance(target)
    if brief and wanted is not None:
        raise BadInput("`brief` gives the chance alone. Leave out `brief` or `target`.")
    if plot is not None:
        check_chart_path(plot)
    check_report_paths(save)
    waiting, share = _Waiting(), None
    with ExitStack() as helper:
        if (save or not brief) and os.cpu_count() != 1:
            from latchwork.cli.side_by_side import side_by_side

            # Where no process can be started, this one does all the work.
            with suppress(OSError):
                share = helper.enter_context(side_by_side())
        from latchwork.campaign.heist_files import heist

        with waiting():
            answer = heist(file, route, within=within, rules=rules, progress=waiting.tell)
        if share:
            share(answer.variations)
        if plot is not None:
            from latchwork.charts.heist import route_chart

            with waiting():
                save_chart(route_chart(words.heist_report(answer)), plot)
        if as_json:
            with waiting():
                whole = None if brief else words.whole_heist_report(answer, wanted)
            print_json(whole or words.brief_heist_report(answer))
        elif brief:
            chance = chance_text(answer.success, answer.is_floor)
            outcome = words.brief_heist_report(answer).outcome
            click.echo(outcome or f"{chance} (about {answer.success:.9g})")
        else:
            _show(answer, wanted, waiting)
            if plot is not None:
                click.echo(f"The chart is saved as {printable(plot)}.")
        if save:
            with waiting():
                save_report(shared_heist_document(words.whole_heist_report(answer, wanted)), save)
            saved = f"The report is saved as {printable(listed(save, 'and'))}. {SECRETS_WARNING}"
            click.echo(saved, err=as_json or brief)


def _show(answer: "Heist", target: Fraction | None, waiting: _Waiting) -> None:
    """Print the report a part at a time, since the later parts take longer."""
    from latchwork.cli.render.console import Screen
    from latchwork.cli.render.document import show_blocks

    screen, shown = Screen(), 0
    with waiting():
        report = words.heist_report(answer)
    for part in words.PARTS:
        with waiting():
            report = structs.replace(report, **part.fields(answer, target))
        blocks = list(heist_document(report))
        show_blocks(screen, blocks[shown:])
        shown = len(blocks)
        if report.outcome:
            return
