"""Where Pathfinder work stands, and what it leaves behind."""

from typing import Literal

from latchwork import game

CheckMethod = Literal["roll", "fortune", "assurance", "blind", "hero-point"]


class PathfinderState(game.State, frozen=True):
    """Where the work on a device stands.

    `traces` are left by an ordinary success, and by any critical failure. `tries` are counted only
    under a house rule that caps them. Three fields belong to the check under way: its `method`,
    the degree of an ally's `aid`, and the degree that was `rolled` while a hero point can still
    replace it. Where an ally aids checks that take less than a round, `into_round` is the seconds
    of it that are gone, and `aid_used` says that they have had their reaction.
    """

    successes: int
    spare_picks: int
    traces: bool = False
    hero_points: int = 0
    tries: int = 0
    method: CheckMethod | None = None
    aid: str | None = None
    rolled: str | None = None
    into_round: int = 0
    aid_used: bool = False
    stuck: bool = False

    @property
    def is_mid_check(self) -> bool:
        return self.aid is not None or self.rolled is not None or self.method == "hero-point"


class ToolsBroken(game.Harm, frozen=True, tag="tools-broken"):
    text = "The tools are broken, and there is no spare set."


class Stuck(game.Consequence, frozen=True, tag="stuck"):
    text = "It jams, which makes it harder for anyone to force."
