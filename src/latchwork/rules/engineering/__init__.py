"""Engineering: eight tasks on one d20 skill."""

from latchwork import game
from latchwork.rules.engineering.arm import EngineeringArm
from latchwork.rules.engineering.craft import EngineeringCraft
from latchwork.rules.engineering.disable import EngineeringDisable
from latchwork.rules.engineering.jobs import JOBS
from latchwork.rules.engineering.labels import LABELS
from latchwork.rules.engineering.react import EngineeringReact
from latchwork.rules.engineering.repair import EngineeringRepair
from latchwork.rules.engineering.settings import EngineeringRules
from latchwork.rules.engineering.sheets import SHEETS
from latchwork.rules.engineering.strike import EngineeringStrike
from latchwork.rules.engineering.study import (
    EngineeringAssess,
    EngineeringIdentifyCreature,
    EngineeringIdentifyTechnology,
)

__all__ = [
    "RULESET",
    "EngineeringArm",
    "EngineeringAssess",
    "EngineeringCraft",
    "EngineeringDisable",
    "EngineeringIdentifyCreature",
    "EngineeringIdentifyTechnology",
    "EngineeringReact",
    "EngineeringRepair",
    "EngineeringRules",
]

RULESET = game.Ruleset(
    "engineering",
    "Starfinder",
    (
        EngineeringDisable,
        EngineeringArm,
        EngineeringRepair,
        EngineeringReact,
        EngineeringAssess,
        EngineeringIdentifyTechnology,
        EngineeringIdentifyCreature,
        EngineeringCraft,
    ),
    EngineeringRules(),
    SHEETS,
    JOBS,
    stocks=("hp",),
    strike=EngineeringStrike.job(),
    summary="The first edition's Engineering skill: locks, traps, explosives and repairs.",
    example=game.Example("The Relay Station", __name__),
    labels=LABELS,
    presets=(
        *(
            game.Preset(f"{quality.title()} lock", {"chart": f"{quality}-lock"})
            for quality in ("simple", "average", "good", "superior")
        ),
        game.Preset("Trap", {"kind": "trap"}),
        game.Preset("Explosive", {"kind": "explosive"}),
        game.Preset("Simple machine", {"kind": "sabotage", "chart": "simple"}),
        game.Preset("Tricky machine", {"kind": "sabotage", "chart": "tricky"}),
    ),
    importers=(
        game.Importer(
            "a Starfinder trap from Foundry (JSON)", f"{__name__}.importers.foundry:read"
        ),
        game.Importer(
            "a Starfinder trap's stat block (text or Markdown)",
            f"{__name__}.importers.stat_block:read",
        ),
    ),
)
