"""The commands that run a scene: what the party is shown, the clock, notes and the heist."""

from typing import TYPE_CHECKING

import click

from latchwork.cli.commands.campaign.common import campaign_command, open_campaign, reporting
from latchwork.cli.commands.flags import option
from latchwork.cli.render.output import printable
from latchwork.rules.registry import all_rulesets

if TYPE_CHECKING:
    from latchwork.sheets.jobs import GmAction

_time = click.argument("time", nargs=-1, required=True)


@campaign_command("reveal")
@click.argument("target")
@click.option(
    "--dc", is_flag=True, help="Reveal its DC too, which gives the players odds and advice."
)
def reveal(file: str, target: str, dc: bool) -> None:
    """Show the party a device, item or NPC."""
    with reporting(file) as campaign:
        campaign.reveal(target)
        if dc:
            campaign.reveal_dc(target)


@campaign_command("move")
@click.argument("area", nargs=-1, required=True)
@click.option("--reveal", is_flag=True, help="Also show the party everything that is there.")
def move(file: str, area: tuple[str, ...], reveal: bool) -> None:
    """Move the party to an area."""
    with reporting(file) as campaign:
        campaign.move_party(" ".join(area))
        if reveal:
            campaign.show_area(" ".join(area))


@campaign_command("advance")
@_time
def advance(file: str, time: tuple[str, ...]) -> None:
    """Let time pass, such as 30s or 5 rounds."""
    with reporting(file) as campaign:
        campaign.advance(" ".join(time))


@campaign_command("undo-advance")
def undo_advance(file: str) -> None:
    """Take back the time that the last advance let pass."""
    with reporting(file) as campaign:
        campaign.undo_advance()


@campaign_command("deadline")
@_time
@option("--for", "target", metavar="TARGET", help="Set it only for work on this target.")
def deadline(file: str, time: tuple[str, ...], target: str | None) -> None:
    """Set a deadline, counted from now. Give none to lift it."""
    within = " ".join(time)
    with reporting(file) as campaign:
        campaign.set_deadline(None if within.casefold() in ("none", "off") else within, target)


def game_commands() -> list[click.Command]:
    """A command for each action that some game lets its GM mark."""

    def command(action: "GmAction") -> click.Command:
        @campaign_command(action.command)
        @click.argument("character")
        def mark(file: str, character: str) -> None:
            with reporting(file) as campaign:
                campaign.mark(character, action.id)

        mark.help = action.help
        return mark

    return [command(action) for game in all_rulesets() for action in game.gm_actions]


@campaign_command("level-up")
@click.argument("character")
def level_up(file: str, character: str) -> None:
    """Raise a character's level, which can end a lockout."""
    with reporting(file) as campaign:
        campaign.level_up(character)


@campaign_command("note")
@click.argument("text", nargs=-1, required=True)
@click.option("--secret", is_flag=True, help="Keep it out of the players' journal.")
def note(file: str, text: tuple[str, ...], secret: bool) -> None:
    """Write a note in the journal."""
    with reporting(file) as campaign:
        campaign.note(" ".join(text), secret)


@campaign_command("withdraw-note")
def withdraw_note(file: str) -> None:
    """Take the latest note out of the players' journal."""
    with open_campaign(file) as campaign:
        click.echo(printable(f"This note is withdrawn: {campaign.withdraw_note()}"))


@campaign_command("forget")
@click.argument("character")
@click.argument("target")
def forget(file: str, character: str, target: str) -> None:
    """Reset a character's progress and lockout on a target."""
    with reporting(file) as campaign:
        campaign.forget(character, target)


@campaign_command("start-heist")
@click.argument("route", required=False)
def start_heist(file: str, route: str | None) -> None:
    """Begin the heist on a route.

    Advice then serves the whole heist, and the route's deadline and limits count from now.
    """
    with reporting(file) as campaign:
        campaign.start_heist(route)


@campaign_command("end-heist")
def end_heist(file: str) -> None:
    """End the current heist. Advice is then for one device at a time again."""
    with reporting(file) as campaign:
        campaign.end_heist()
