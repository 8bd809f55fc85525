"""A device with stages as one task for the solver, so that odds and advice cover all of it.

Play never walks this task, because at the table each stage is an attempt of its own.
"""

from collections import Counter
from functools import cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from latchwork.core.adjustments import unfolded
from latchwork.core.consequences import Spent
from latchwork.core.durations import ROUND
from latchwork.core.steps import Action, Choice, End, Move, Roll, State, Step
from latchwork.core.task import AnyTask, Task, cached_method
from latchwork.sheets.counts import STAGE_DONE

_StocksSpent = tuple[tuple[tuple[str, str], int], ...]
"""How much has been spent, by the worker's name and the stock."""


class Work(NamedTuple):
    """One character's task on one way, and the state from which they would take it up."""

    worker: str
    task: AnyTask
    state: State


Stages = tuple[tuple[Work, ...], ...]
"""For each stage in order, the works of which any one will do."""


class StagedState(State, frozen=True):
    """The `state` of one of the works of a `stage`, or `None` while the party has yet to choose.

    What has been `spent`, and the seconds `into_round`, are kept only while a later stage needs
    them. That stage begins with a new round.
    """

    stage: int
    work: int = 0
    state: State | None = None
    spent: _StocksSpent = ()
    into_round: int = 0


class StagedTask(Task[StagedState], frozen=True, kw_only=True):
    """The work in hand, and then each later stage by whichever of its works the party chooses."""

    stages: Stages

    def __reduce__(self) -> tuple[Any, ...]:
        return _staged_task, (self.stages,)

    def start(self) -> StagedState:
        return StagedState(0)

    def step(self, at: StagedState) -> Step:
        if at.state is None:
            works = range(len(self.stages[at.stage]))
            offers = [(Action(str(work), ""), self._take_up(at, work)) for work in works]
            return Choice("Who takes the next stage?", offers, may_stop=True)
        step = self._task(at.stage, at.work).step(at.state)
        if isinstance(step, End):
            return self.step(self._next_stage(at)) if step == STAGE_DONE else step
        if isinstance(step, Roll):
            return replace(step, then=lambda result: self._onward(at, step.then(result)))
        return replace(step, offers=[(offer, self._onward(at, to)) for offer, to in step.offers])

    def believed(self, at: StagedState) -> StagedState:
        task = self._task(at.stage, at.work)
        return at if at.state is None else at.but(state=task.believed(at.state))

    def simplified(self, at: StagedState) -> StagedState:
        task = self._task(at.stage, at.work)
        return at if at.state is None else at.but(state=task.simplified(at.state))

    @cached_method
    def _task(self, stage: int, work: int) -> AnyTask:
        task = self.stages[stage][work].task
        return unfolded(task, task.start())[0]

    def _onward(self, at: StagedState, move: Move) -> Move:
        if at.stage < len(self.stages) - 1:
            worker, spent = self.stages[at.stage][at.work].worker, Counter(dict(at.spent))
            for each in move.consequences:
                if isinstance(each, Spent):
                    spent[worker, each.resource] += each.amount
            into_round = (at.into_round + move.seconds) % ROUND
            at = at.but(spent=tuple(sorted(spent.items())), into_round=into_round)
        if isinstance(move.to, End):
            return replace(move, to=self._next_stage(at)) if move.to == STAGE_DONE else move
        return replace(move, to=at.but(state=move.to))

    def _next_stage(self, at: StagedState) -> StagedState:
        return StagedState(at.stage + 1, 0, None, at.spent, at.into_round)

    def _take_up(self, at: StagedState, work: int) -> Move:
        worker, task, state = self.stages[at.stage][work]
        for (spender, stock), amount in at.spent:
            task = task.after_spending(stock, amount) if spender == worker else task
        _, state = unfolded(task, task.resumed(state))
        spent = at.spent if at.stage < len(self.stages) - 1 else ()
        return Move(StagedState(at.stage, work, state, spent), -at.into_round % ROUND)


def through_stages(first: Work, later: Stages, now: int) -> tuple[StagedTask, StagedState]:
    """The task and state for the `first` work at the game time `now`, and all `later` stages."""
    # The task leaves out where the first work stands, so that one plan serves its next steps too.
    task = _staged_task(((first._replace(state=first.task.start()),), *later))
    return task, StagedState(0, 0, unfolded(first.task, first.state)[1], (), now % ROUND)


def stops_at_its_stage(task: AnyTask) -> bool:
    """Whether the task's success only opens the next stage of a device."""
    return getattr(task, "more_stages", False)


def _staged_task(stages: Stages) -> StagedTask:
    return _staged_type(type(stages[0][0].task))(stages=stages)


@cache
def _staged_type(task_type: type[AnyTask]) -> type[StagedTask]:
    """A `StagedTask` with the goals and the costs of the task that its ways use."""

    class Staged(StagedTask, frozen=True, kw_only=True):
        name, goals, cost_weights = task_type.name, task_type.goals, task_type.cost_weights

    return Staged
