"""What an engineer can try on each kind of record, and where each task gets its options."""

from functools import partial

from latchwork import game
from latchwork.rules.engineering.arm import EngineeringArm as Arm
from latchwork.rules.engineering.craft import EngineeringCraft as Craft
from latchwork.rules.engineering.disable import KINDS
from latchwork.rules.engineering.disable import EngineeringDisable as Disable
from latchwork.rules.engineering.items import EngineeringItem
from latchwork.rules.engineering.react import EngineeringReact as React
from latchwork.rules.engineering.repair import EngineeringRepair as Repair
from latchwork.rules.engineering.sheets import (
    ACCESS,
    MACHINE,
    MECHANISM,
    STRUCTURE,
    UNARMED,
    EngineeringDevice,
    EngineeringNpc,
)
from latchwork.rules.engineering.study import EngineeringAssess as Assess
from latchwork.rules.engineering.study import EngineeringIdentifyCreature as IdentifyCreature
from latchwork.rules.engineering.study import EngineeringIdentifyTechnology as IdentifyTechnology

_aided = partial(game.Job, player=("aid",), helpers="aid")


def _is_item(target: game.Target) -> bool:
    return isinstance(target, EngineeringItem)


def _is_repairable(target: game.Target) -> bool:
    return _is_item(target) or game.of_kind(MACHINE)(target)


def _unless_unarmed(device: EngineeringDevice) -> str | None:
    return device.unless_in(UNARMED, game.DISABLED)


def _unless_able_to_attack(trap: EngineeringDevice) -> str | None:
    # Only the GM starts a reaction, and only the GM knows whether the trap is really live.
    return None if trap.is_live_trap or trap.targets else f"{trap.name} cannot attack."


def _unless_damaged(thing: EngineeringItem | EngineeringDevice) -> str | None:
    if isinstance(thing, EngineeringItem) and not thing.made:
        return f"{thing.name} has yet to be made."
    return f"{thing.name} needs no repair." if thing.hp in (None, thing.max_hp) else None


def _bind_react(_: game.Character, trap: EngineeringDevice, __: game.Lookup) -> dict[str, object]:
    return {"dc": trap.attack_dc if trap.save_dc is None else trap.save_dc, "damage": trap.damage}


def _bind_repair(
    who: game.Character, thing: EngineeringItem | EngineeringDevice, world: game.Lookup
) -> dict[str, object]:
    options = game.own_fields("max_hp", "level", "out_of_reach")(who, thing, world)
    options["hp"] = thing.max_hp if thing.hp is None else thing.hp
    chart = ("chart", "dc", "minutes")
    if isinstance(thing, EngineeringDevice):
        return options | {name: getattr(thing, f"repair_{name}") for name in chart}
    options |= game.own_fields(*chart, "unidentified")(who, thing, world)
    return options | {"crafted": thing.maker == who.name}


def _bind_craft(_: game.Character, item: EngineeringItem, __: game.Lookup) -> dict[str, object]:
    level = item.level if item.tier is None else None
    return {"level": level, "tier": item.tier, "price": item.price, "size": item.size}


def _assessing(job_id: str, label: str, question: str) -> game.Job:
    def bind(who: game.Character, it: EngineeringDevice, world: game.Lookup) -> dict[str, object]:
        dc = it.assess_dc if it.kind == MACHINE else it.dc
        options = game.own_fields(*STRUCTURE)(who, it, world)
        return options | {"damage": it.damage_suffered, "dc": dc, "question": question}

    def closed(it: EngineeringDevice) -> str | None:
        return None if it.kind == MACHINE else it.unless_in(game.WORKING)

    fits = game.of_kind("structure", MACHINE)
    return _aided(job_id, label, Assess, fits, bind, closed, one_check=True, aside=True)


JOBS = (
    game.Job(
        "disable",
        "Disable",
        Disable,
        game.of_kind(*KINDS),
        game.own_fields("kind", "magical", "persistent", *MECHANISM, *ACCESS),
        player=("rig", "no_trace", "aid"),
        helpers="aid",
        terms=("rig", "no_trace"),
        by_way=True,
    ),
    game.Job(
        "arm",
        "Arm",
        Arm,
        game.of_kind("explosive"),
        game.own_fields("no_detonator"),
        _unless_unarmed,
        player=("dc", "aid"),
        helpers="aid",
        terms=("dc",),
    ),
    game.Job(
        "react",
        "React to",
        React,
        game.of_kind("trap"),
        _bind_react,
        _unless_able_to_attack,
        player=("allies",),
        gm=("dc", "damage", *game.GM_MODIFIERS),
        terms=("dc", "damage"),
        reaction=True,
    ),
    _assessing("assess", "Assess", "stability"),
    _assessing("usability", "Judge the usability of", "usability"),
    _assessing("weak-point", "Find a weak point in", "weak-point"),
    _aided("repair", "Repair", Repair, _is_repairable, _bind_repair, _unless_damaged, aside=True),
    _aided(
        "identify-technology",
        "Identify",
        IdentifyTechnology,
        _is_item,
        game.own_fields("rarity", "level"),
        lambda item: None if item.unidentified else f"{item.name} has already been identified.",
        one_check=True,
    ),
    game.Job(
        "craft",
        "Craft",
        Craft,
        _is_item,
        _bind_craft,
        lambda item: f"{item.name} has already been made." if item.made else None,
        gm=(),
    ),
    _aided(
        "identify-creature",
        "Identify",
        IdentifyCreature,
        lambda target: isinstance(target, EngineeringNpc) and target.construct,
        game.own_fields("rarity", "cr", "dc"),
        lambda _: None,
        one_check=True,
    ),
)
