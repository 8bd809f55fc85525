"""The commands for traps: noticing them, setting them off, and beating them without a roll."""

from typing import TYPE_CHECKING

import click

from latchwork.cli.commands.campaign.common import campaign_command, open_campaign, reporting
from latchwork.cli.commands.flags import option
from latchwork.cli.render.output import printable
from latchwork.core.errors import BadInput
from latchwork.core.kinds import Flag
from latchwork.core.text import command_line, quoted

if TYPE_CHECKING:
    from latchwork.campaign import Campaign

_YES_OR_NO = {"yes": True, "no": False}

_characters = click.argument("characters", nargs=-1, metavar="[CHARACTER]...")


@campaign_command("search")
def search(file: str) -> None:
    """Have the party search where it is, with new checks to notice."""
    with reporting(file) as campaign:
        campaign.search()


@campaign_command("approach")
@click.argument("device", nargs=-1, required=True)
def approach(file: str, device: tuple[str, ...]) -> None:
    """Make the first checks to notice a device, in a scene with no areas."""
    with reporting(file) as campaign:
        campaign.approach(" ".join(device))


@campaign_command("searching")
@click.argument("character")
@click.argument("answer", metavar="yes|no")
def searching(file: str, character: str, answer: str) -> None:
    """Say whether a character is searching as they go."""
    with reporting(file) as campaign:
        campaign.gm.set_searching(Flag("").read("searching", answer), character)


@campaign_command("notices")
@click.argument("character")
@click.argument("device")
@click.argument("result", nargs=-1, required=True)
def notices(file: str, character: str, device: str, result: tuple[str, ...]) -> None:
    """Settle a check to notice. Give yes, no, or the table's dice."""
    words = " ".join(result)
    with reporting(file) as campaign:
        campaign.override_notice(device, character, _YES_OR_NO.get(words.casefold(), words))


@campaign_command("set-off")
@click.argument("trap")
@_characters
@option("--damage", metavar="DICE", help="Use the table's damage: its dice, or one number.")
@click.option("--roll", is_flag=True, help="Roll for all of the characters at once.")
def set_off(
    file: str, trap: str, characters: tuple[str, ...], damage: str | None, roll: bool
) -> None:
    """Set a live trap off at some characters."""
    from latchwork.cli.prompts.missing_numbers import ask_for_numbers, victims_of

    with reporting(file) as campaign:
        campaign.set_off(trap, characters, damage)
        if roll:
            ask_for_numbers(campaign, trap)
            if any(each.state == "roll" for each in victims_of(campaign, trap)):
                campaign.roll_saves(trap)
    say_what_is_owed(file, trap)


@campaign_command("catch")
@click.argument("trap")
@click.argument("characters", nargs=-1, required=True, metavar="CHARACTER...")
def catch(file: str, trap: str, characters: tuple[str, ...]) -> None:
    """Have a trap that has gone off reach more characters."""
    with reporting(file) as campaign:
        campaign.catch(trap, characters)
    say_what_is_owed(file, trap)


@campaign_command("saves")
@click.argument("trap")
@click.argument("dice", nargs=-1, metavar="[CHARACTER=DICE]...")
def saves(file: str, trap: str, dice: tuple[str, ...]) -> None:
    """Make every roll that is owed to a trap.

    With the table's own dice, as in Ilse=14, only those characters' rolls are made.
    """
    from latchwork.cli.prompts.missing_numbers import ask_for_numbers

    if odd := [each for each in dice if "=" not in each]:
        raise BadInput(f"Give {quoted(odd[0])} as a character and their dice, as in Ilse=14.")
    given = {name: faces for name, _, faces in (each.rpartition("=") for each in dice)}
    with reporting(file) as campaign:
        ask_for_numbers(campaign, trap)
        campaign.roll_saves(trap, given)
    say_what_is_owed(file, trap)


@campaign_command("damage")
@click.argument("trap")
@click.argument("dice", nargs=-1, required=True)
def damage(file: str, trap: str, dice: tuple[str, ...]) -> None:
    """Replace a trap's damage by the table's dice, or by one number."""
    with reporting(file) as campaign:
        campaign.set_damage(trap, " ".join(dice))


@campaign_command("beaten")
@click.argument("device")
@click.argument("note", nargs=-1)
@option("--time", metavar="TIME", help="How long it takes, such as 1 min.")
def beaten(file: str, device: str, note: tuple[str, ...], time: str | None) -> None:
    """Mark a device as beaten some other way, such as with its key."""
    with reporting(file) as campaign:
        campaign.beat(device, " ".join(note), time)


@campaign_command("take-back")
@click.argument("device", required=False)
def take_back(file: str, device: str | None) -> None:
    """Take back the latest checks to notice, set-off or beaten.

    It also takes back an edit or import that passed a step of the heist, or decided it. With a
    DEVICE, it is the latest of these that was done to that device.
    """
    with reporting(file) as campaign:
        campaign.undo_entry(_latest_act(campaign, device) if device else None)


def _latest_act(campaign: "Campaign", device: str) -> int:
    record = campaign.record(device)
    for entry in campaign.gm.journal(1000):
        if entry.may_undo and entry.device == record.id:
            return entry.number
    raise BadInput(f"Nothing that was done to {record.name} can be taken back.")


def say_what_is_owed(file: str, trap: str | None = None) -> None:
    """Tell the GM how to settle each roll or choice that is owed to a trap, or to any trap."""
    from latchwork.campaign import Focus

    with open_campaign(file) as campaign:
        wanted = trap and campaign.record(trap).id
        goings_off = campaign.gm.view(Focus()).goings_off
    for going_off in (each for each in goings_off if wanted in (None, each.trap)):
        name, victims = going_off.trap_name, going_off.victims
        if any(each.state in ("roll", "number") for each in victims):
            command = command_line("campaign", "saves", file, name)
            click.echo(printable(f"To make the rolls that are owed: {command}"))
        for victim in (each for each in victims if each.state == "choice"):
            command = command_line("campaign", "play", file, victim.name, name)
            click.echo(printable(f"{victim.name} has a choice to make: {command}"))
