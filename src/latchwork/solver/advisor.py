"""Advice at any point of an attempt, from as few solves as possible."""

from collections.abc import Iterable
from functools import lru_cache
from math import inf
from threading import Lock

from latchwork.core.errors import OverBudget
from latchwork.core.steps import State
from latchwork.core.task import SUCCESS, AnyTask, Goal
from latchwork.solver.advice import Advice, advise
from latchwork.solver.budget import DEFAULT_BUDGET, Budget, collector_paused
from latchwork.solver.question import Question
from latchwork.solver.solution import Solution
from latchwork.solver.worth import Forecast, Point

_PLANS_KEPT = 32
_QUICK_TRY_SHARE = 20
_UNITS_KEPT = 80_000
"""The work in the plans that `Forecasts` keeps, which comes to about 10 MB."""


class Advisor:
    """The source of advice for one attempt. It solves again only where its last plan ends.

    A question that was too large may shrink as play goes on, so it is tried again at each new
    point. Most of those tries get a small share of the budget, so that they do not stall play.
    """

    def __init__(
        self, goal: str = "success", never: Iterable[str] = (), budget: Budget = DEFAULT_BUDGET
    ) -> None:
        self._goal = goal
        self._never = tuple(never)
        self._budget = budget
        self._solution: Solution | None = None
        self._too_large: set[tuple[AnyTask, Point]] = set()
        self._time_refused = inf
        self._lock = Lock()

    def advise(
        self, task: AnyTask, state: State, seconds_left: int | None = None, spoiled: bool = False
    ) -> Advice | None:
        """Advice for the state that the character believes, or `None` beyond the budget.

        `spoiled` says that something which the goal forbids has already happened.
        """
        point = Point(task.believed(state), seconds_left, spoiled)
        goal = task.goal(SUCCESS.id if spoiled else self._goal)
        with self._lock:
            kept = self._solution
            serves = kept and _serves(kept.question, task, goal, point)
            if kept and serves and (advice := kept.ask_at(point, advise)):
                return advice
            return self._solve(task, goal, point)

    @collector_paused()
    def _solve(self, task: AnyTask, goal: Goal, point: Point) -> Advice | None:
        if (task, point) in self._too_large:
            return None
        # The whole budget is tried after 2, 4, 8 and so on refusals, and once the time has halved.
        refusals, budget, left = len(self._too_large), self._budget, point.seconds_left
        halved = left is not None and 2 * left <= self._time_refused
        if (refusals != 1 and refusals.bit_count() <= 1) or halved:
            self._time_refused = inf if left is None else left
        else:
            budget = budget._replace(units=budget.units // _QUICK_TRY_SHARE)
        question = Question(task, goal.id, point.seconds_left, point.state, self._never, budget)
        try:
            solution = Solution(question)
            advice = solution.ask(lambda plan: advise(plan, question.start))
        except OverBudget:
            self._too_large.add((task, point))
            return None
        self._solution = solution
        self._too_large.clear()
        return advice


def _serves(question: Question, task: AnyTask, goal: Goal, point: Point) -> bool:
    """A plan for any goal also covers plain success, for after that goal is spoiled."""
    same_clock = (question.within is None) == (point.seconds_left is None)
    return question.task == task and same_clock and goal in (question.goal, SUCCESS)


class Advisors:
    """Advice on many tasks, which keeps the latest plans from one attempt to the next.

    `stocks` are the options that a task copies into its state when it starts.
    """

    def __init__(self, stocks: Iterable[str], budget: Budget) -> None:
        self._stocks = frozenset(stocks)
        self._kept = lru_cache(_PLANS_KEPT)(lambda _task, _timed, goal: Advisor(goal, (), budget))

    def advise(
        self, task: AnyTask, state: State, seconds_left: int | None, goal: str
    ) -> Advice | None:
        # The state holds the stocks, so a task that differs only in them has the same plan.
        task = task.replace(**dict.fromkeys(self._stocks & task.options().keys(), 1))
        advisor: Advisor = self._kept(task, seconds_left is not None, goal)
        return advisor.advise(task, state, seconds_left)


@collector_paused()
def forecast(
    task: AnyTask,
    state: State,
    seconds_left: int | None = None,
    goal: str = "success",
    budget: Budget = DEFAULT_BUDGET,
    never: Iterable[str] = (),
) -> Forecast | None:
    """The chance from a true state together with its price, or `None` beyond the budget."""
    try:
        question = Question(task, goal, seconds_left, state, never, budget.hurried())
        return Solution(question).forecast()
    except OverBudget:
        return None


class Forecasts:
    """Forecasts for many tasks. A plan for a deadline is kept, and serves as time runs down."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget.hurried()
        self._kept: dict[tuple[AnyTask, State, str], Solution] = {}

    @collector_paused()
    def of(
        self, task: AnyTask, state: State, seconds_left: int | None, goal: str
    ) -> Forecast | None:
        """The same as `forecast`."""
        if seconds_left is None:
            return forecast(task, state, None, goal, self._budget)
        key, point = (task, state, goal), Point(state, seconds_left)
        solution = self._kept.pop(key, None)
        if solution and (worth := solution.ask_at(point, lambda plan, at: plan.worth(at))):
            self._kept[key] = solution
            return worth.forecast
        try:
            solution = Solution(Question(task, goal, seconds_left, state, (), self._budget))
        except OverBudget:
            return None
        if (found := solution.forecast()) and solution.meter.spent <= _UNITS_KEPT // 10:
            self._kept[key] = solution
            while sum(each.meter.spent for each in self._kept.values()) > _UNITS_KEPT:
                del self._kept[next(iter(self._kept))]
        return found
