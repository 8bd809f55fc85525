"""Filling in what a hazard rolls when it goes off, from all of its abilities."""

import re
from collections.abc import Sequence

from latchwork.game import published
from latchwork.rules.pathfinder2e.importers.abilities import Ability, first_reaction, flat
from latchwork.rules.pathfinder2e.importers.attacks import MAY_ATTACK, read_attack_or_effect
from latchwork.rules.pathfinder2e.importers.effects import DEGREE, READER

_HARM_FIELDS = ("damage", "save", "save_dc", "basic", "attack")
_AN_ATTACK_TRAIT = re.compile(r"[^()]{0,20}\([^()]*\battack\b[^()]*\);? Trigger")
_USES_ITS_ROUTINE = published.pattern(
    r"\b(?:uses|performs|takes|as (?:\w+ )?in) (?:its|the) routine\b"
)
_A_SPELL = published.pattern(
    r"\b(?:casts?|casting) (?!(?:a |its |their )?(?:shadow|light|glow|spells?)\b)"
    r"|\b\d+\w\w[- ](?:rank|level) (?!spell|counteract|effect|creature)"
    r"|\beffects? of (?:an?|the) [\w ]+ spell"
    r"|\bheightened to\b"
)
_EXPOSES = re.compile(r"\bexpos(?:ed|es|ing)\b(?! to the)|\b(?:injects|contracts)\b(?! and)")


def set_harm(trap: published.TrapReading, abilities: Sequence[Ability], is_complex: bool) -> None:
    """Fill in what is rolled when the hazard goes off."""
    reaction = first_reaction(abilities)
    effect = flat(reaction.effect) if reaction else ""
    if reaction and not reaction.trigger:
        effect = re.sub(r"^(?:If|When) [^,.]*, ", "", effect)
    others = [each for each in abilities if each is not reaction and not each.attack]
    used = [each for each in others if each.name and each.name in effect and not each.is_affliction]
    effect = " ".join((effect, *(flat(each.effect) for each in used)))
    attacks = [each for each in abilities if each.attack]
    harm = read_attack_or_effect(effect, attacks, is_complex, trap)
    if not (harm.rolls or "attack" in trap.values):
        _read_others(harm, effect, [each for each in others if each not in used], is_complex)
    elif not is_complex:
        for other in others:
            if other.trigger and other not in used and READER.read(flat(other.effect)).rolls:
                harm.doubts["It has another trigger, whose effect is left to you."] = other.text
    _doubt_rolls_elsewhere(harm, effect, trap)
    has_a_spare_attack = attacks and "attack" not in trap.values
    if has_a_spare_attack and reaction and _AN_ATTACK_TRAIT.match(reaction.text):
        harm.doubts.setdefault(MAY_ATTACK, effect)
    trap.set_harm(harm, _HARM_FIELDS)
    if harm.save:
        trap.values["basic"] = harm.save.has_adjective


def _doubt_rolls_elsewhere(
    harm: published.PrintedHarm, effect: str, trap: published.TrapReading
) -> None:
    """An effect may leave its figures to the routine, or to a spell's own description."""
    is_spelt_out = harm.damage or harm.doubts or DEGREE.search(effect)
    if _USES_ITS_ROUTINE.search(effect):
        harm.doubts["It uses its routine as it goes off, which is left to you."] = effect
    elif _A_SPELL.search(effect) and not is_spelt_out:
        # Nearly every spell with a Reflex save deals damage.
        if harm.save and harm.save.name == "reflex":
            harm.doubts["It casts a spell, whose damage the text does not give."] = effect
        else:
            trap.remarks.append("It casts a spell, whose effect you must look up.")


def _read_others(
    harm: published.PrintedHarm, effect: str, others: Sequence[Ability], is_complex: bool
) -> None:
    """A hazard whose effect has nothing to roll may expose its victims to a poison."""
    for other in others:
        if is_complex and not (other.name and other.name.lower() in effect.lower()):
            if other.trigger and READER.read(flat(other.effect)).rolls:
                harm.doubts["It has another trigger, whose effect is left to you."] = other.text
            continue
        text = flat(other.text)
        if other.is_affliction and not harm.save:
            saves = READER.saves_in(text[text.find("Saving Throw") :]) or READER.saves_in(text)
            harm.save = next(iter(saves), None)
            harm.doubts = {} if harm.save else harm.doubts
        elif not other.is_affliction and READER.read(text).rolls:
            harm.doubts["This may be what it does as it goes off."] = f"{other.name} {text}"
    if not harm.save and _EXPOSES.search(effect):
        harm.doubts["It exposes creatures to something, but no save was read."] = effect
