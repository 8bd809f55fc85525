"""What Pick a Lock and Disable a Device share: gathering successes on a device."""

from functools import cached_property
from typing import Annotated, ClassVar

from latchwork import game
from latchwork.game import degrees
from latchwork.rules.pathfinder2e.check import HERO_POINT_COST, PathfinderCheck
from latchwork.rules.pathfinder2e.ranks import RANKS, THIEVERY, TRAINED, UNTRAINED, qualifies
from latchwork.rules.pathfinder2e.state import PathfinderState

_CLEAN = game.Event("two-successes", "{}, and this check leaves no trace.", "Critical Success")
_ONE = (game.Event("one-success", "One success.", "Success"),)
_NONE = (game.Event("no-progress", "No progress.", "Failure"),)


class PathfinderTask(PathfinderCheck, frozen=True, kw_only=True):
    """Work that gathers successes. A subclass says what a critical failure does."""

    cost_weights: ClassVar = {game.MISHAPS: game.MISHAP_COST, "hero_points": HERO_POINT_COST}
    done: ClassVar[tuple[str, str]]
    """The id and text of the good ending."""

    dc: Annotated[
        int | None,
        game.Whole("The DC. By default it comes from the lock's quality.", 0, 100, ask=True),
    ] = None
    successes: Annotated[
        int | None,
        game.Whole(
            "The successes needed. By default it is 1, or what the lock's quality gives.",
            1,
            100,
            ask=True,
        ),
    ] = None
    parts: Annotated[int, game.like(game.CountedWay, "parts")] = 1
    more_stages: game.MoreStages = False
    improvised: Annotated[bool, game.Flag("The tools are improvised.")] = False
    no_tools: Annotated[bool, game.Flag("The character lacks the tools that it takes.")] = False
    rank: Annotated[
        str | None,
        game.OneOf(
            "The character's rank in the skill. By default it counts as high enough.", RANKS
        ),
    ] = None
    least_rank: Annotated[str, game.OneOf("The rank that the device asks for.", RANKS)] = TRAINED
    earned: game.SuccessesEarned = None
    traces: Annotated[bool, game.Flag("Earlier work has left traces on the device.")] = False

    @cached_property
    def count(self) -> game.Count:
        return game.Count(self.successes or 1, self.parts)

    @cached_property
    def target(self) -> int:
        return self.count.needed

    @cached_property
    def _uses_picks(self) -> bool:
        return self.skill == THIEVERY

    @property
    def finds_traps(self) -> bool:
        return False

    def worked_out(self) -> dict[str, int]:
        return {"dc": self.difficulty, "successes": self.count.each}

    def validate(self) -> None:
        if self.improvised and self.no_tools:
            raise game.BadInput("`improvised` and `no_tools` contradict each other; keep one.")

    def permit(self) -> None:
        if self.rank is None or qualifies(self.rank, self.least_rank, self.finds_traps):
            return
        if self.rank == UNTRAINED:
            raise game.Forbidden(
                f"This needs training in {self.skill}, and the character has none."
            )
        raise game.Forbidden(
            f"This needs the rank of {self.least_rank} in {self.skill}, and the character's is "
            f"{self.rank}."
        )

    def start(self) -> PathfinderState:
        return PathfinderState(self.earned or 0, 0, self.traces, self.hero_points)

    def step(self, state: PathfinderState) -> game.Step:
        # A roll that has been made is settled, even if a companion has finished since.
        if state.successes >= self.target and not (state.rolled or state.method == "hero-point"):
            if self.more_stages:
                return game.STAGE_DONE
            return game.End(
                *self.done, "Success", True, (game.Disabled(traceless=not state.traces),)
            )
        return super().step(state)

    def _modifiers(self, aid: int, stuck: bool) -> dict[str, int]:
        makeshift = self.improvised and self._uses_picks
        return {"improvised tools": -self.rules.improvised_penalty * makeshift, "Aid": aid}

    def _result(self, work: PathfinderState, seconds: int, degree: game.Result) -> game.Move:
        if degree == degrees.CRITICAL_SUCCESS:
            count = self.count.after(work.successes, self.rules.critical_successes)
            clean, work = self._clean_work(count - work.successes), work.but(successes=count)
            return game.Move(work, seconds, clean, self._earned(work.successes, False))
        if degree == degrees.SUCCESS:
            work = work.but(successes=work.successes + 1, traces=True)
            return game.Move(work, seconds, _ONE, self._earned(work.successes, True))
        if degree == degrees.FAILURE and not self._failure_is_costly:
            return game.Move(work, seconds, _NONE)
        return self._failed(work, seconds, degree)

    @cached_property
    def _failure_is_costly(self) -> bool:
        return False

    def _failed(self, work: PathfinderState, seconds: int, degree: game.Result) -> game.Move:
        """What a critical failure does, or a plain one where that is costly."""
        raise NotImplementedError

    def _is_harmless(self, degree: game.Result) -> bool:
        costly = self._failure_is_costly or self.rules.most_tries
        return degree == degrees.SUCCESS or (degree == degrees.FAILURE and not costly)

    def _finishes(self, work: PathfinderState) -> bool:
        return work.successes + 1 >= self.target

    @game.cached_method
    def _earned(self, successes: int, traces: bool) -> tuple[game.Consequence, ...]:
        """The successes belong to the device, so whoever works on it next has them too."""
        return (game.Earned(min(successes, self.target), traces),)

    @game.cached_method
    def _clean_work(self, gained: int) -> tuple[game.Event]:
        count = gained if self.parts > 1 else self.rules.critical_successes
        return (_CLEAN.of("One success" if count == 1 else f"{count} successes"),)

    # Between attempts

    def resumed(self, state: PathfinderState) -> PathfinderState:
        start = self.start()
        state = state.but(spare_picks=start.spare_picks, hero_points=start.hero_points)
        if self.earned is None:
            return state
        return state.but(successes=start.successes, traces=start.traces)

    def restarted(self, last: PathfinderState) -> PathfinderState:
        if last.successes >= self.target:
            return self.start()
        if self._is_out_of_tries(last):
            return self.resumed(last)
        tries = self.rules.after_try(last.tries)
        return self.start().but(successes=self._kept_after_mishap(last), traces=True, tries=tries)

    def _kept_after_mishap(self, last: PathfinderState) -> int:
        raise NotImplementedError

    def simplified(self, state: PathfinderState) -> PathfinderState:
        # Traces change no chance, time or cost.
        return state.but(traces=False) if state.traces else state

    def progress(self, state: PathfinderState) -> tuple[game.Gauge, ...]:
        return (*self.count.gauges(state.successes), *super().progress(state))
