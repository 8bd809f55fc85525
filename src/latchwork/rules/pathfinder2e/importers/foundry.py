"""Hazards from the JSON of Foundry VTT's Pathfinder system."""

from functools import partial
from typing import Any

from latchwork import game
from latchwork.game import published
from latchwork.rules.pathfinder2e.importers.abilities import Ability
from latchwork.rules.pathfinder2e.importers.hazard import PrintedHazard, read_hazard

_ACTION_SKILLS = dict.fromkeys(("disable-device", "disable-a-device", "pick-a-lock"), "thievery")
_text_at = partial(published.text_at, skills=_ACTION_SKILLS)
_DEFENCES = {
    "AC": "attributes.ac",
    "Fort": "saves.fortitude",
    "Ref": "saves.reflex",
    "Will": "saves.will",
    "Hardness": "attributes.hardness",
    "HP": "attributes.hp.max",
}


def read(document: game.Document) -> list[game.Reading]:
    return published.read_hazards(
        document, "attributes.stealth", lambda actor: read_hazard(_hazard(actor))
    )


def _hazard(actor: dict[str, Any]) -> PrintedHazard:
    system = actor["system"]
    name, level = _text_at(actor, "name"), _text_at(system, "details.level")
    routine = _text_at(system, "details.routine")
    items = actor["items"] if isinstance(actor.get("items"), list) else []
    abilities = [_ability(item) for item in items]
    # A simple hazard's reaction is sometimes typed into the box for a routine.
    if routine.startswith("Trigger"):
        abilities, routine = [Ability("Reaction", routine), *abilities], ""
    is_complex = published.dig(system, "details.isComplex") is True or bool(routine)
    stealth = _stealth(system, is_complex)
    disable, reset = (
        _text_at(system, "details.disable"),
        _text_at(system, "details.reset"),
    )
    defences = ((label, _text_at(system, path)) for label, path in _DEFENCES.items())
    sections = [
        (
            "Traits",
            _text_at(system, "traits.traits") or _text_at(system, "traits"),
        ),
        ("Stealth", stealth),
        ("Description", _text_at(system, "details.description")),
        ("Disable", disable),
        ("Defences", ", ".join(f"{k} {v}" for k, v in defences if v not in ("", "0"))),
        ("Parts", _text_at(system, "attributes.hp.details")),
        ("Immunities", _types(system, "immunities")),
        ("Weaknesses", _types(system, "weaknesses")),
        ("Resistances", _types(system, "resistances")),
        *((each.name or "Attack", each.text) for each in abilities),
        ("Routine", routine),
        ("Reset", reset),
        (
            "Source",
            _text_at(system, "details.publication.title") or _text_at(system, "details.source"),
        ),
    ]
    original = [
        f"{name}, Hazard {level}",
        *(f"{label}: {text}" for label, text in sections if text),
    ]
    # Paragraphs are sentences of one line, whether or not they end in a full stop.
    disable = disable.replace("\n\n", "; ")
    return PrintedHazard(
        name, level, is_complex, stealth, disable, abilities, routine, reset, "\n\n".join(original)
    )


def _stealth(system: object, is_complex: bool) -> str:
    """The Stealth line as the book prints it. Foundry keeps a modifier in place of a DC."""
    modifier = published.whole_number(published.dig(system, "attributes.stealth.value"))
    details = _text_at(system, "attributes.stealth.details")
    if modifier is None:
        return details
    return f"{modifier:+} {details}" if is_complex else f"DC {10 + modifier} {details}"


def _ability(item: object) -> Ability:
    name, system = _text_at(item, "name"), published.system_of(item)
    description = _text_at(system, "description")
    if published.dig(item, "type") != "melee":
        return Ability(name, description, _text_at(system, "actionType") == "reaction")
    rolls = published.dig(system, "damageRolls")
    rolls = list(rolls.values()) if isinstance(rolls, dict) else []
    parts = ("damage", "category", "damageType")
    damage = " plus ".join(
        " ".join(filter(None, (_text_at(roll, part) for part in parts))) for roll in rolls
    )
    # These are the tags of other abilities. One of them only tells Foundry to give no penalty.
    tags = _text_at(system, "attackEffects").split(", ")
    riders = ", ".join(tag.replace("-", " ") for tag in tags if tag != "no-map")
    damage = " plus ".join(filter(None, (damage, riders)))
    is_ranged = "range" in f"{_text_at(system, 'weaponType')} {_text_at(system, 'traits')}"
    attack = f"{'Ranged' if is_ranged else 'Melee'} {name} +{_text_at(system, 'bonus')}"
    return Ability("", f"{attack}{f', Damage {damage}' * bool(damage)}. {description}".strip())


def _types(system: object, field: str) -> str:
    entries = published.dig(system, f"attributes.{field}")
    entries = entries if isinstance(entries, list) else []
    return ", ".join(
        f"{_text_at(each, 'type')} {_text_at(each, 'value')}".strip() for each in entries
    )
