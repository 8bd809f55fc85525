"""A Pathfinder hazard's stat block, as a trap."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from latchwork import game
from latchwork.game import published
from latchwork.rules.pathfinder2e import ranks
from latchwork.rules.pathfinder2e.importers.abilities import Ability, first_reaction
from latchwork.rules.pathfinder2e.importers.going_off import set_harm
from latchwork.rules.pathfinder2e.importers.stealth import (
    controls_to_notice,
    read_stealth,
    with_plain_minus,
)
from latchwork.rules.pathfinder2e.sheets import PathfinderDevice

SKILLS = published.Skills(
    tuple(name.lower() for name in ranks.SKILLS),
    family="lore",
    seldom_disable=("perception", "stealth", "acrobatics"),
    actions={
        "Disable (?:a )?Device": "thievery",
        "Intimidate": "intimidation",
        "Occult": "occultism",
    },
)

_FREQUENCY = re.compile(r"\bFrequency:? (?!once per (?:round|turn))[^;.\n]*")
_TOOLS = published.pattern(r"(\b(?:without|no|not|\w+n['’]t) [\w ]{0,20})?thieves['’]? tool")
_MAY_BE_HIDDEN = "A way that works on this may have to be hidden at first."


class PrintedHazard(NamedTuple):
    """The parts of a stat block, each as plain text. `original` is all of it."""

    name: str
    level: str
    complex: bool
    stealth: str
    disable: str
    abilities: Sequence[Ability]
    routine: str
    reset: str
    original: str


def read_hazard(hazard: PrintedHazard) -> game.Reading:
    trap = published.TrapReading(PathfinderDevice, hazard.name, hazard.original)
    trap.set("level", with_plain_minus(hazard.level) or None, "level")
    _set_ways(trap, hazard, controls=_set_stealth(trap, hazard))
    set_harm(trap, hazard.abilities, hazard.complex)
    reaction = first_reaction(hazard.abilities)
    effect = _effect(reaction, hazard.abilities)
    if not effect and not hazard.routine:
        trap.doubt("What it does when it goes off was not found; see the notes.", "", "effect")
    # A complex hazard goes on acting once it has gone off, and still has to be disabled.
    trap.set_effect(effect, hazard.reset, stays_live=hazard.complex)
    if reaction and not hazard.complex and (limit := _FREQUENCY.search(reaction.text)):
        trap.doubt("Check how soon it can go off again.", limit[0], "reset", "persistent")
    elif hazard.complex and not hazard.routine and hazard.stealth.startswith("DC"):
        why = "It is called complex, and so stays live, but it reads like a simple hazard."
        trap.doubt(why, hazard.reset, "reset", "persistent")
    trap.set_text("routine", _in_lines(hazard.routine))
    trap.offer_a_lock(reaction.trigger if reaction else "")
    return trap.done()


def _set_stealth(trap: published.TrapReading, hazard: PrintedHazard) -> tuple[str, ...]:
    """Fill in how it is noticed, and give the controls that are noticed apart from it."""
    # A complex hazard has a modifier, and a simple one a DC. Anything else may be a misprint.
    line = hazard.stealth
    is_odd = re.match("[1-9]" if hazard.complex else "[-+–−](?!.*DC)", line)
    stealth = read_stealth(f"+{line}" if is_odd and hazard.complex else line, SKILLS)
    # A disaster has no Stealth line, since it is foreseen in other ways.
    if line or not hazard.routine:
        trap.set("notice_dc", stealth.dc, "Stealth DC", line)
    if stealth.is_unclear or is_odd:
        trap.doubt("A part of this line was not understood.", line, "notice_dc", "notice_rank")
    if stealth.rank not in (None, ranks.UNTRAINED):
        trap.values["notice_rank"] = stealth.rank
        if hazard.complex and _is_too_low(stealth.dc, hazard.level):
            trap.doubt("This is low for its level. Compare it with the book.", line, "notice_dc")
    for thing in stealth.others:
        # The words after "where" or "in" say where the thing is, and not what it is.
        named = re.split(r" (?:where|while|that|in|on|at|under|\w+ing) ", thing)[0]
        if any(word in hazard.disable for word in re.findall(r"\w{5,}", named)):
            trap.doubt(_MAY_BE_HIDDEN, line, "way")
    rest = hazard.original.replace(line, "", 1).replace(hazard.disable, "", 1)
    for control, sentence in controls_to_notice(rest).items():
        if control not in stealth.controls and re.search(rf"\b{control}", hazard.disable):
            trap.doubt(_MAY_BE_HIDDEN, sentence, "way")
    return stealth.controls


def _is_too_low(dc: int | None, level: str) -> bool:
    """Whether a DC is below all that the rules advise. Some of Foundry's files are 10 short."""
    return dc is not None and dc < 10 + 1.3 * (published.whole_number(level) or 0)


def _set_ways(trap: published.TrapReading, hazard: PrintedHazard, controls: Sequence[str]) -> None:
    line = published.read_disable_line(hazard.disable, SKILLS, hazard.original)

    def control_of(way: published.PrintedWay) -> str | None:
        return next(
            (each for each in controls if re.search(rf"\b{each}(?:e?s)?\b", way.note)), None
        )

    trap.set_ways(line, lambda way: _way_values(way, hidden=control_of(way) is not None))
    for control in dict.fromkeys(filter(None, map(control_of, line.ways))):
        trap.remarks.append(
            f"The {control} must be noticed first, so only you can start work on it."
        )
    if tools := _TOOLS.search(hazard.disable):
        trap.values["needs_tools"] = not tools[1]


def _way_values(way: published.PrintedWay, hidden: bool) -> dict[str, object]:
    # Disabling a device needs training. Any other skill needs it only where the text says so.
    rank = way.rank or (ranks.TRAINED if way.skill == "thievery" else ranks.UNTRAINED)
    return {**way._asdict(), "rank": rank, "hidden": way.hidden or hidden}


def _effect(reaction: Ability | None, abilities: Sequence[Ability]) -> str:
    """The effect of going off, and then the hazard's other abilities under their names."""
    others = (
        f"{each.name}: {each.text}" if each.name else each.text
        for each in abilities
        if each is not reaction and each.text
    )
    return _in_lines("\n\n".join((reaction.effect if reaction else "", *others)))


def _in_lines(text: str) -> str:
    return "\n".join(filter(None, map(published.one_line, text.split("\n\n"))))
