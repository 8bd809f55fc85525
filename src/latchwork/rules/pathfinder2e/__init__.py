"""Pathfinder 2e: four degrees of success, and picks that break."""

from latchwork import game
from latchwork.rules.pathfinder2e.disable import PathfinderDisable
from latchwork.rules.pathfinder2e.force import PathfinderForceOpen
from latchwork.rules.pathfinder2e.pick_lock import PathfinderPickLock
from latchwork.rules.pathfinder2e.settings import Locks, PathfinderRules
from latchwork.rules.pathfinder2e.sheets import JOBS, SHEETS, STRIKE

__all__ = [
    "RULESET",
    "PathfinderDisable",
    "PathfinderForceOpen",
    "PathfinderPickLock",
    "PathfinderRules",
]


def _locked_door(lock: str) -> game.Preset:
    """A door with such a lock. It is very hard to force, which means 5 more than the lock's DC."""
    force_dc = Locks().entry(lock).dc + 5
    return game.Preset(f"{lock.title()} lock", {"lock": lock, "force_dc": force_dc})


RULESET = game.Ruleset(
    "pathfinder2e",
    "Pathfinder 2e",
    (PathfinderPickLock, PathfinderDisable, PathfinderForceOpen),
    PathfinderRules(),
    SHEETS,
    JOBS,
    strike=STRIKE,
    stocks=("earned", "traces", "stuck"),
    summary="Pick a Lock and Disable a Device, with four degrees of success.",
    example=game.Example("The Magistrate's Vault", __name__),
    labels={
        "spare_picks": ("spare set of picks", "spare sets of picks"),
        "less_noise": "quieter",
        **{f"locks.{lock}.dc": f"DC of {lock} locks" for lock in Locks.entry_names()},
        **{
            f"locks.{lock}.successes": f"number of successes for {lock} locks"
            for lock in Locks.entry_names()
        },
        "natural_rolls": "a natural 20 or 1 moves the result",
        "critical_successes": "worth of a critical success",
        "critical_failure_jams": "a critical failure jams a lock",
        "failure_breaks_picks": "any failure breaks the picks",
        "going_off_loses_successes": "a device that goes off loses its successes",
        "force_time": "time to force something open",
        "most_tries": "limit on tries",
    },
    presets=(
        *map(_locked_door, Locks.entry_names()),
        game.Preset("Stuck door", {"force_dc": 15}),
        *(game.Preset(f"DC {dc} trap", {"kind": "trap", "dc": dc}) for dc in (15, 20, 25, 30)),
    ),
    importers=(
        game.Importer(
            "a character from Pathbuilder (JSON)", f"{__name__}.importers.pathbuilder:read"
        ),
        game.Importer(
            "a Pathfinder hazard from Foundry (JSON)", f"{__name__}.importers.foundry:read"
        ),
        game.Importer(
            "a Pathfinder hazard's stat block (text or Markdown)",
            f"{__name__}.importers.stat_block:read",
        ),
    ),
)
