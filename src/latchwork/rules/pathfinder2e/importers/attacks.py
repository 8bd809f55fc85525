"""Telling whether a hazard attacks as it goes off, and reading that attack."""

import re
from collections.abc import Sequence

from latchwork.game import published
from latchwork.rules.pathfinder2e.importers.abilities import AFFLICTION, Ability, flat
from latchwork.rules.pathfinder2e.importers.effects import DEGREE, READER, read_effect

_STRIKES = re.compile(
    r"\bStrik(?:es?|ing)\b|\b(?:makes?|making|attempts?) (?:an?|one) (?:\w+ ){0,3}attack\b"
    r"|\+\d+ (?:\w+ )?(?:attack|to hit)|\battack (?:bonus|modifier|roll) of"
)
_ALTERS_A_STRIKE = published.pattern(
    r"\bdamage (?:is|are) (?:reduced|increased|halved|doubled)"
    r"|\b(?:with|gain\w*|tak\w*) an? [-+–]\d"
    r"|\bdeal\w* (?:half|double)|\bcan(?:not|['’]t) Strike|\+\d \w+ bonus (?:on"
    r"|to) [\w ]{0,30}Strikes"
)
_ON_A_HIT = re.compile(
    r"\b(?:On an? (?:\w+ )?(?:hit|Strike)|If (?:\w+ ){1,4}hits?"
    r"|(?:Creatures|An?y? creature) (?:who|that) (?:takes? damage from|(?:is|are) hit))\b"
)
MAY_ATTACK = "It may attack as it goes off, but no attack was read."
_VICTIMS = r"(?:creature|target|intruder|character|PC|all|anyone|them)s?\b"
_LASHES_OUT = published.pattern(
    r"\b(?:fires?|shoots?|launch(?:es)?|hurls?|spews?|spits?|swings?|lash(?:es)?|punch(?:es)?"
    r"|bites?|stabs?|slash(?:es)?)\b[^.]{0,60}\btriggering\b"
)


def read_attack_or_effect(
    effect: str, attacks: Sequence[Ability], is_complex: bool, trap: published.TrapReading
) -> published.PrintedHarm:
    """What the attack in an effect deals, or else the effect's own save and damage."""
    lead = DEGREE.split(effect)[0]
    named = [each for each in attacks if _attack_name(each) in lead.lower()]
    aimed = [each for each in attacks if _is_aimed(each, lead)]
    # A complex hazard's attacks belong to its routine, unless it makes one as it goes off.
    strikes = _STRIKES.search(lead) or aimed or (attacks and not is_complex)
    # What follows a hit is for the GM to ask for.
    at_once, *on_a_hit = _ON_A_HIT.split(effect, maxsplit=1) if strikes else [effect]
    harm = read_effect(at_once, trap)
    if strikes and harm.rolls:
        harm.doubts["It also attacks, but only this was read."] = effect
    elif strikes and attacks:
        harm = _read_attack(named or aimed or attacks, effect, trap)
        if on_a_hit and READER.read(on_a_hit[0].partition(". ")[0]).damage:
            harm.doubts["It deals more damage, which is left to you."] = effect
    elif strikes or (not harm.rolls and any(_is_hinted_at(each, lead) for each in attacks)):
        harm.doubts[MAY_ATTACK] = effect
    return harm


def _attack_name(attack: Ability) -> str:
    assert attack.attack
    return attack.attack["name"].strip().lower() or "strike"


def _weapon(attack: Ability) -> str:
    """A pattern for the last word of an attack's name, such as "dart"."""
    return re.escape(_attack_name(attack).split()[-1].removesuffix("s"))


def _is_aimed(attack: Ability, effect: str) -> bool:
    aimed = rf"\b{_weapon(attack)}s?(?: attacks?)? (?:at|against|attacks?) (?!the (?:end|start))"
    return bool(re.search(aimed, effect, re.I))


def _is_hinted_at(attack: Ability, effect: str) -> bool:
    hint = (
        rf"\b(?:attack|strik|{_weapon(attack)}[^.]*\b{_VICTIMS}|{_VICTIMS}[^.]*\b{_weapon(attack)})"
    )
    return bool(re.search(hint, effect, re.I) or _LASHES_OUT.search(effect))


def _read_attack(
    attacks: Sequence[Ability], effect: str, trap: published.TrapReading
) -> published.PrintedHarm:
    """The first attack. Only its first sentence gives damage, and the others are its riders."""
    read = []
    for attack in attacks:
        assert attack.attack
        line, _, riders = AFFLICTION.split(flat(attack.text))[0].partition(". ")
        # Traits such as "deadly 1d12" stand before the damage.
        line = line[max(0, line.find("Damage")) :]
        read.append((attack.attack["bonus"], READER.read(line), riders))
    bonus, hit, riders = read[0]
    trap.set("attack", bonus, "attack bonus")
    doubts = {why: words for why, words in hit.doubts.items() if hit.damage and "damage" in why}
    rider = READER.read(riders.partition(". ")[0])
    if len({(each, harm.damage) for each, harm, _ in read}) > 1:
        doubts["It has several attacks, and the first was read."] = effect
    elif _ALTERS_A_STRIKE.search(effect):
        doubts["This attack may differ from its usual one."] = effect
    elif hit.save and " plus " in (hit.damage or ""):
        doubts["A save may avoid a part of its damage."] = attacks[0].text
    elif rider.damage and not (rider.save or rider.doubts or "critical" in riders):
        doubts["It deals more damage, which is left to you."] = riders
    return published.PrintedHarm(None, hit.damage, doubts)
