"""A Starfinder trap's stat block, as a trap."""

import re
from typing import NamedTuple

from latchwork import game
from latchwork.game import published
from latchwork.rules.engineering.sheets import EngineeringDevice
from latchwork.rules.engineering.skill import SKILLS

_OPEN_TO_ALL = (
    *("acrobatics", "athletics", "bluff", "diplomacy", "disguise", "intimidate", "perception"),
    *("piloting", "sense motive", "stealth", "survival"),
)
_SKILLS = published.Skills(
    tuple(name.lower() for name in SKILLS), seldom_disable=("perception", "stealth")
)

_HARM_FIELDS = ("damage", "save", "save_dc", "save_negates", "attack")
_READER = published.HarmReader(
    ("fortitude", "reflex", "will"),
    "[ABCEFPS]|So|acid|bludgeoning|cold|electricity|fire|piercing|slashing|sonic|force|falling",
)
_ATTACK = re.compile(r"\+(\d{1,3}) (?:melee|ranged)\b")
_SAVE_DOES = published.pattern(r" ?\(?(?:for |to )?(?:(?P<half>hal[fv])|negates?|avoids?)")


class PrintedTrap(NamedTuple):
    """The parts of a stat block, each as plain text. `original` is all of it."""

    name: str
    cr: str
    type: str
    perception: str
    disable: str
    trigger: str
    bypass: str
    effect: str
    reset: str
    original: str


def read_trap(printed: PrintedTrap) -> game.Reading:
    trap = published.TrapReading(EngineeringDevice, printed.name, printed.original)
    is_fraction = re.fullmatch(r"1[/⁄]\d|0\.\d+", printed.cr)
    trap.set("level", 0 if is_fraction else printed.cr or None, "CR")
    perception = published.one_line(printed.perception)
    notice = re.search(r"(?:^|DC ?)(\d{1,3})\b", perception)
    trap.set("notice_dc", notice and notice[1], "Perception DC", perception)
    if notice and re.search(r"\d", perception[notice.end() :]):
        trap.doubt("A part of this line was not understood.", perception, "notice_dc")
    _set_ways(trap, printed)
    effect = published.one_line(printed.effect)
    if not effect:
        trap.doubt("What it does when it goes off was not found; see the notes.", "", "effect")
    _set_harm(trap, effect)
    trap.set_effect(effect, printed.reset)
    trap.offer_a_lock(printed.trigger)
    if "hybrid" in printed.type.lower():
        trap.remarks.append("It is a hybrid trap. It was imported as not magical.")
    elif "magic" in printed.type.lower():
        trap.values["magical"] = True
    return trap.done()


def _set_ways(trap: published.TrapReading, printed: PrintedTrap) -> None:
    line = published.read_disable_line(printed.disable, _SKILLS, printed.original)
    if printed.bypass.lower() not in ("", "none"):
        line.other_ways.append(f"Bypass: {published.one_line(printed.bypass)}")
    # This game's sheets have neither stages nor pooled successes.
    last_stage = max((way.stage for way in line.ways), default=1)
    for way in line.ways:
        if way.stage < last_stage:
            line.set_aside(str(way), "This check must come before another, and is left to you.")
    line.ways = [way for way in line.ways if way.stage == last_stage]
    if line.pooled:
        line.pooled = False
        line.doubt("Each way counts its own successes, so add up mixed ones.", printed.disable)
    trap.set_ways(line, _way_values)


def _way_values(way: published.PrintedWay) -> dict[str, object]:
    rank = "untrained" if way.skill in _OPEN_TO_ALL else "trained"
    # No check counts twice in this game, so parts are just more successes.
    successes = way.successes * way.parts
    return {
        "skill": way.skill,
        "dc": way.dc,
        "rank": rank,
        "successes": successes,
        "hidden": way.hidden,
    }


def _set_harm(trap: published.TrapReading, effect: str) -> None:
    harm, attacks = _READER.read(effect), _ATTACK.findall(effect)
    save = harm.save
    does = _SAVE_DOES.match(save.after) if save else None
    # A save that halves, or that negates something named, leaves no doubt about the damage.
    is_for_a_rider = (
        save and does and not does["half"] and re.match(r" \w", save.after[does.end() :])
    )
    is_plain = not save or (is_for_a_rider if attacks else does and not is_for_a_rider)
    if (harm.damage and not is_plain) or len({*attacks}) > 1:
        harm.doubts["Check which roll decides its damage."] = effect
    if attacks:
        # A save that follows a hit is for the GM to ask for.
        harm.save = None
        trap.set("attack", attacks[0], "attack bonus")
    elif save:
        trap.values["save_negates"] = bool(does and not does["half"])
    trap.set_harm(harm, _HARM_FIELDS)
