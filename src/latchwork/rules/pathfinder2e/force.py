"""Pathfinder 2e: Force Open, which takes one success and makes a noise."""

from functools import cached_property
from typing import Annotated, ClassVar

from latchwork import game
from latchwork.game import degrees
from latchwork.rules.pathfinder2e.check import HERO_POINT_COST, PathfinderCheck
from latchwork.rules.pathfinder2e.ranks import ATHLETICS, SKILLS
from latchwork.rules.pathfinder2e.state import PathfinderState, Stuck

_PENALTY = 2
_NOISE = (game.Noise(),)
_OPENED = {
    degrees.CRITICAL_SUCCESS: game.End(
        "opened", "It is forced open, unharmed.", "Critical Success", True, (game.Disabled(),)
    ),
    degrees.SUCCESS: game.End(
        "broken-open", "It breaks open.", "Success", True, (game.Disabled(), game.Broken())
    ),
}
_HOLDS = (game.Event("holds", "It holds.", "Failure"),)


class PathfinderForceOpen(PathfinderCheck, frozen=True, kw_only=True):
    name = "pathfinder2e force-open"
    summary = "Force a door or a lid open: one success will do, but every try makes a noise."
    example: ClassVar = {"bonus": 9, "dc": 20, "crowbar": True}
    cost_weights: ClassVar = {**game.Noise.cost_weights, "hero_points": HERO_POINT_COST}

    bonus: Annotated[int, game.Whole("The whole Athletics modifier.", -20, 100, ask=True)]
    skill: Annotated[
        str, game.SkillName("The skill that `bonus` is for, if it is not Athletics.", SKILLS)
    ] = ATHLETICS
    dc: Annotated[int, game.Whole("The DC to force it open.", 0, 100, ask=True)]
    crowbar: Annotated[bool, game.Flag("A crowbar is at hand. Without one, forcing is at −2.")] = (
        False
    )
    stuck: Annotated[
        bool | None, game.Flag("A critical failure has jammed it, so forcing it is at −2.")
    ] = None

    @property
    def difficulty(self) -> int:
        return self.dc

    @cached_property
    def seconds(self) -> int:
        return self.rules.force_time

    def start(self) -> PathfinderState:
        return PathfinderState(0, 0, hero_points=self.hero_points, stuck=bool(self.stuck))

    def resumed(self, state: PathfinderState) -> PathfinderState:
        stuck = state.stuck if self.stuck is None else self.stuck
        return state.but(hero_points=self.hero_points, stuck=stuck)

    def restarted(self, last: PathfinderState) -> PathfinderState:
        return self.resumed(last) if self._is_out_of_tries(last) else self.start()

    def _modifiers(self, aid: int, stuck: bool) -> dict[str, int]:
        # The jam and a botched Aid are both circumstance penalties, so only the worse counts.
        return {
            "no crowbar": -_PENALTY * (not self.crowbar),
            "jammed": -_PENALTY * stuck,
            "Aid": max(aid, 0) if stuck else aid,
        }

    def _result(self, work: PathfinderState, seconds: int, degree: game.Result) -> game.Move:
        if degree in _OPENED:
            return game.Move(_OPENED[degree], seconds, (), _NOISE)
        if degree == degrees.CRITICAL_FAILURE and not work.stuck:
            return game.Move(work.but(stuck=True), seconds, (), (*_NOISE, Stuck()))
        return game.Move(work, seconds, _HOLDS, _NOISE)

    def _finishes(self, work: PathfinderState) -> bool:
        return True

    def _is_harmless(self, degree: game.Result) -> bool:
        return degree == degrees.FAILURE and not self.rules.most_tries

    def _danger(self, work: PathfinderState) -> str:
        return "leaves it jammed" if work.stuck else "jams it, for −2 on every later try"
