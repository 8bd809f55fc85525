"""Advice that reuses its solve from one step, and one attempt, to the next."""

from collections.abc import Iterable
from functools import lru_cache, partial
from threading import Lock

from latchwork.campaign.situation import Position
from latchwork.solver.advisor import Advisor
from latchwork.solver.budget import Budget
from latchwork.solver.plan import Advice

TABLE_BUDGET = Budget(300_000)
"""A table waits for its advice, so it settles for less than a question about odds does."""
_PLANS_KEPT = 32


class _KeptPlan:
    """Advice on one task. What was too large is tried again once half of its time is gone."""

    def __init__(self, goal: str, budget: Budget) -> None:
        self._new_advisor = partial(Advisor, goal, budget=budget)
        self._advisor = self._new_advisor()
        self._lock = Lock()
        self._too_long: int | None = None

    def advise(self, position: Position) -> Advice | None:
        left = position.seconds_left
        with self._lock:
            if left is not None and self._too_long and 2 * left <= self._too_long:
                self._advisor, self._too_long = self._new_advisor(), None
            advice = self._advisor.advise(position.task, position.state, left)
            if advice is None:
                self._too_long = self._too_long or left
            return advice


class Advisors:
    def __init__(self, stocks: Iterable[str], budget: Budget) -> None:
        self._stocks = frozenset(stocks)
        self._kept = lru_cache(_PLANS_KEPT)(lambda _task, _timed, goal: _KeptPlan(goal, budget))

    def advise(self, position: Position) -> Advice | None:
        # The state holds the stocks, so a task that differs only in them has the same plan.
        task = position.task
        task = task.replace(**dict.fromkeys(self._stocks & task.options().keys(), 1))
        plan: _KeptPlan = self._kept(task, position.seconds_left is not None, position.goal)
        return plan.advise(position._replace(task=task))
