"""Asking the GM for the numbers that a trap needs of its victims."""

from contextlib import suppress
from functools import partial

from latchwork.campaign import Campaign, Focus, Victim
from latchwork.cli.render.console import Screen


def victims_of(campaign: Campaign, trap: str) -> list[Victim]:
    wanted, view = campaign.record(trap).id, campaign.gm.view(Focus())
    return [victim for each in view.goings_off if each.trap == wanted for victim in each.victims]


def ask_for_numbers(campaign: Campaign, trap: str, screen: Screen | None = None) -> None:
    """Ask for each number that a victim's sheet lacks, and keep it there. A blank skips one."""
    with suppress(EOFError):
        for victim in victims_of(campaign, trap):
            for field, label in victim.missing.items():
                keep = partial(_keep, campaign, victim.character, field)
                (screen or Screen()).ask(f"What is {victim.name}'s {label}?", keep)


def _keep(campaign: Campaign, character: str, field: str, answer: str) -> None:
    if answer:
        campaign.change(character, {field: answer})
