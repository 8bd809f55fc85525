"""Pathfinder 2e: Pick a Lock, where a critical failure breaks the picks."""

from functools import cached_property
from typing import Annotated, ClassVar

from latchwork import game
from latchwork.game import degrees
from latchwork.rules.pathfinder2e.gathering import PathfinderTask
from latchwork.rules.pathfinder2e.settings import Lock, Locks
from latchwork.rules.pathfinder2e.state import PathfinderState, ToolsBroken

_MARKED = (
    game.Event(
        "marked",
        "There is no progress, and the attempt leaves marks on the lock.",
        "Critical Failure",
    ),
)
_BREAKING_RULES = {degrees.CRITICAL_FAILURE: "Critical Failure", degrees.FAILURE: "House rule"}
_SPARE = {
    degree: (
        game.Event("spare-picks", "The picks break, and work goes on with a spare set.", rule),
    )
    for degree, rule in _BREAKING_RULES.items()
}
_PICKS_BROKEN = {
    degree: game.End("picks-broken", "The picks break.", rule, False, (ToolsBroken(),))
    for degree, rule in _BREAKING_RULES.items()
}
_SPARE_SPENT = (game.Spent("spare_picks"),)
_JAMMED = game.End("jammed", "The lock jams.", "House rule", False, (game.Jammed(),))


class PathfinderPickLock(PathfinderTask, frozen=True, kw_only=True):
    name = "pathfinder2e pick-lock"
    summary = "Pick a lock: gather successes before the picks break."
    example: ClassVar = {"bonus": 12, "dc": 25, "successes": 4, "spare_picks": 1}
    cost_weights: ClassVar = {**PathfinderTask.cost_weights, "spare_picks": 1}
    stands_for: ClassVar = {"lock": ("dc", "successes")}
    mishap_means = "breaking the last set of picks, or jamming the lock under a house rule"
    done = ("opened", "The lock opens.")

    lock: Annotated[
        str | None,
        game.OneOf("The lock's quality, which sets its DC and successes.", Locks.entry_names()),
    ] = None
    spare_picks: Annotated[int, game.Whole("Spare sets of picks.", 0, 50, ask=True)] = 0
    quick_unlock: Annotated[
        bool, game.Flag("The character has Quick Unlock, so a check on a lock takes one action.")
    ] = False

    @property
    def difficulty(self) -> int:
        return self._lock.dc if self.dc is None else self.dc

    @cached_property
    def count(self) -> game.Count:
        return game.Count(self.successes or self._lock.successes, self.parts)

    @cached_property
    def seconds(self) -> int:
        rules, quick = self.rules, self.quick_unlock and self._uses_picks
        return min(rules.quick_unlock_time, rules.check_time) if quick else rules.check_time

    @property
    def _lock(self) -> Lock:
        return self.rules.locks.entry(self.lock) if self.lock else Lock(successes=1)

    @cached_property
    def _failure_is_costly(self) -> bool:
        return self.rules.failure_breaks_picks and self._uses_picks

    def validate(self) -> None:
        if self.dc is None and self.lock is None:
            raise game.BadInput("A lock needs a value for `dc` or `lock`.")
        super().validate()

    def permit(self) -> None:
        super().permit()
        if self.no_tools and self._uses_picks:
            raise game.Forbidden("Picking a lock requires thieves' tools, or `improvised` ones.")

    def start(self) -> PathfinderState:
        return super().start().but(spare_picks=self.spare_picks)

    def progress(self, state: PathfinderState) -> tuple[game.Gauge, ...]:
        picks = (game.Gauge("Spare picks", state.spare_picks),) if self._uses_picks else ()
        return (*super().progress(state), *picks)

    def _kept_after_mishap(self, last: PathfinderState) -> int:
        # When the last picks have broken, the successes wait for new ones.
        return last.successes

    def _failed(self, work: PathfinderState, seconds: int, degree: game.Result) -> game.Move:
        jams = self.rules.critical_failure_jams and degree == degrees.CRITICAL_FAILURE
        breaks = self._failure_is_costly if jams else self._uses_picks
        effects = self._earned(work.successes, True)
        if breaks and not work.spare_picks:
            if jams:
                return game.Move(_JAMMED, seconds, (), (*effects, ToolsBroken()))
            return game.Move(_PICKS_BROKEN[degree], seconds, (), effects)
        effects += _SPARE_SPENT * breaks
        if jams:
            return game.Move(_JAMMED, seconds, (), effects)
        after = work.but(spare_picks=work.spare_picks - breaks, traces=True)
        return game.Move(after, seconds, _SPARE[degree] if breaks else _MARKED, effects)

    def _danger(self, work: PathfinderState) -> str:
        if self.rules.critical_failure_jams:
            return "jams the lock for good"
        if not self._uses_picks:
            return "leaves traces"
        return "costs a set of picks" if work.spare_picks else "breaks your last picks"
