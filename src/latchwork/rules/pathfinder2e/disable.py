"""Pathfinder 2e: Disable a Device, where a critical failure sets it off."""

from typing import Annotated, ClassVar

from latchwork import game
from latchwork.rules.pathfinder2e.gathering import PathfinderTask
from latchwork.rules.pathfinder2e.ranks import THIEVERY
from latchwork.rules.pathfinder2e.state import PathfinderState

_NOT_LIVE = (
    game.Event("not-live", "It has yet to reset, so it does not go off.", "Critical Failure"),
)
_SET_OFF = {
    live: game.End(
        "set-off", "The device goes off.", "Critical Failure", False, (game.SetOff(not live),)
    )
    for live in (False, True)
}


class PathfinderDisable(PathfinderTask, frozen=True, kw_only=True):
    name = "pathfinder2e disable"
    summary = "Disable a device: gather successes before it goes off."
    example: ClassVar = {"bonus": 12, "dc": 22, "successes": 2}
    mishap_means = "setting the device off"
    done = ("disabled", "The device is disabled.")

    dc: Annotated[int, game.Whole("The DC.", 0, 100, ask=True)]
    persistent: Annotated[bool, game.Flag("The device stays live after it goes off.")] = False
    resetting: Annotated[bool, game.Flag("It is waiting to reset, so it cannot go off.")] = False
    trap_finder: Annotated[
        bool, game.Flag("The character has Trap Finder, and may try traps above their rank.")
    ] = False

    @property
    def difficulty(self) -> int:
        return self.dc

    @property
    def finds_traps(self) -> bool:
        return self.trap_finder and self.skill == THIEVERY

    def permit(self) -> None:
        super().permit()
        if self.no_tools and self._uses_picks:
            raise game.Forbidden("This trap takes thieves' tools, or `improvised` ones.")

    def _kept_after_mishap(self, last: PathfinderState) -> int:
        return 0 if self.rules.going_off_loses_successes else last.successes

    def _failed(self, work: PathfinderState, seconds: int, degree: game.Result) -> game.Move:
        if self.resetting:
            marked = self._earned(work.successes, True)
            return game.Move(work.but(traces=True), seconds, _NOT_LIVE, marked)
        return game.Move(_SET_OFF[self.persistent], seconds)

    def _danger(self, work: PathfinderState) -> str:
        return "leaves traces" if self.resetting else "sets it off"
