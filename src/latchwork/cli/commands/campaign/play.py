"""Playing an attempt from the file, and correcting one."""

from collections.abc import Mapping
from itertools import takewhile
from random import Random
from typing import TYPE_CHECKING

import click

from latchwork.cli.commands.campaign.common import (
    campaign_command,
    open_campaign,
    reporting,
)
from latchwork.cli.commands.campaign.traps import say_what_is_owed
from latchwork.cli.commands.flags import option, read_flags
from latchwork.cli.commands.play import play_options, read_seed
from latchwork.cli.render.output import print_json
from latchwork.core.durations import format_duration
from latchwork.core.errors import BadInput, Forbidden
from latchwork.core.text import command_line, slug
from latchwork.sheets.fields import name_key

if TYPE_CHECKING:
    from latchwork.campaign import Campaign


@campaign_command("play", open_flags=True)
@click.argument(
    "words", nargs=-1, type=click.UNPROCESSED, metavar="CHARACTER [TASK] TARGET [--OPTION VALUE]..."
)
@click.option("--meanwhile", is_flag=True, help="Start alongside the latest attempt, not after it.")
@click.option(
    "--auto-heist",
    is_flag=True,
    help="Like --auto, but for the whole heist, even while the party does not know all of it.",
)
@play_options
def play(
    file: str,
    words: tuple[str, ...],
    meanwhile: bool,
    auto_heist: bool,
    auto: bool,
    player: bool,
    no_advice: bool,
    seed: str | None,
    as_json: bool,
) -> None:
    """Play or resume an attempt. Each step is saved as it is taken.

    The task can be left out where only one fits, and one of a device's several ways can be named
    by its skill. You can add the options of the attempt, such as the GM's --modifier.
    """
    from latchwork.cli.prompts.campaign_dialogue import CampaignDialogue, require_heist
    from latchwork.cli.prompts.missing_numbers import ask_for_numbers
    from latchwork.cli.render.console import Screen
    from latchwork.solver.budget import DEFAULT_BUDGET

    dice = None if seed is None else Random(read_seed(seed))
    with open_campaign(file, dice=dice, budget=DEFAULT_BUDGET) as campaign:
        character, task, target, options = _read_words(campaign, words)
        if auto_heist:
            require_heist(campaign, campaign.record(target).name, player)
        attempt = campaign.gm.start(task, target, options, character, meanwhile=meanwhile)
        if attempt.going_off and attempt.blocked and not as_json:
            ask_for_numbers(campaign, target)
            attempt = campaign.gm.attempt(attempt.id)
        if attempt.blocked:
            raise Forbidden(f"{attempt.blocked} The give-up command ends this attempt.")
        screen = Screen(stderr=as_json)
        if player:
            screen.console.clear()
        earlier = f"resumed after {format_duration(attempt.elapsed)}" if attempt.elapsed else ""
        screen.title(attempt.character_name, [f"{attempt.label} {attempt.target_name}", earlier])
        dialogue = CampaignDialogue(campaign, attempt, player, screen, advising=not no_advice)
        if warning := dialogue.view().warning:
            screen.say(warning, "warning", indent=2)
        if (auto or auto_heist) and not dialogue.settle_traps(auto=True):
            dialogue.sum_up()
        elif auto_heist and attempt.open:
            dialogue.play_for_heist(unattended=True)
            dialogue.sum_up()
        else:
            dialogue.run(auto=auto)
        if (view := dialogue.view()).open:
            names = view.character_name, view.task, view.target_name
            again = command_line("campaign", "play", file, *names, *["--player"] * player)
            screen.say_unbroken(f"Saved. To go on: {again}", "note")
        if as_json:
            print_json(dialogue.document())
    if not (as_json or attempt.going_off):
        say_what_is_owed(file)


def _read_words(
    campaign: "Campaign", words: tuple[str, ...]
) -> tuple[str, str, str, Mapping[str, object]]:
    """The character, the task, the target and the options that a command line names."""
    names = list(takewhile(lambda word: not word.startswith("--"), words))
    if len(names) < 2:
        raise BadInput("Name a character, perhaps a task, and a target, as in: Wren Strongbox")
    character, *rest = names
    known = {name_key(record.name) for record in campaign.records()}
    after_a_skill = name_key(" ".join(rest[1:])) in known and name_key(" ".join(rest)) not in known
    names_task = len(rest) > 1 and (slug(rest[0]) in campaign.tasks or after_a_skill)
    named = rest.pop(0) if names_task else None
    target = " ".join(rest)
    task = campaign.gm.find_task(named, target, character)
    options = read_flags(words[len(names) :], campaign.gm.task_options(task))
    return character, task, target, options


_on = option("--on", metavar="TARGET", help="Use their attempt on this target, not their latest.")


@campaign_command("give-up")
@click.argument("character")
@_on
def give_up(file: str, character: str, on: str | None) -> None:
    """End a character's open attempt. Its progress is kept."""
    with reporting(file) as campaign:
        attempt = campaign.latest_attempt(character, on)
        campaign.gm.give_up(attempt.id, attempt.step)


@campaign_command("undo")
@click.argument("character")
@_on
def undo(file: str, character: str, on: str | None) -> None:
    """Take back a character's last step. Its consequences go with it."""
    with reporting(file) as campaign:
        attempt = campaign.latest_attempt(character, on)
        campaign.undo(attempt.id, attempt.step)


@campaign_command("override")
@click.argument("character")
@click.argument("result", nargs=-1, required=True)
@_on
def override(file: str, character: str, result: tuple[str, ...], on: str | None) -> None:
    """Replace a character's last roll. Give a result's name, or other dice."""
    with reporting(file) as campaign:
        attempt = campaign.latest_attempt(character, on)
        campaign.override(attempt.id, attempt.step, " ".join(result))
