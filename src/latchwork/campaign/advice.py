"""Advice that reuses its solve from one step, and one attempt, to the next."""

from collections.abc import Iterable
from functools import lru_cache
from threading import Lock

from latchwork.campaign.situation import Position
from latchwork.core.task import AnyTask
from latchwork.solver.advisor import Advisor
from latchwork.solver.budget import Budget
from latchwork.solver.plan import Advice

TABLE_BUDGET = Budget(300_000)
"""A table waits for its advice, so it settles for less than a question about odds does."""
_PLANS_KEPT = 32


class Advisors:
    def __init__(self, stocks: Iterable[str], budget: Budget) -> None:
        self._stocks = frozenset(stocks)
        self._budget = budget
        self._advisor_for = lru_cache(_PLANS_KEPT)(self._new_advisor)

    def advise(self, position: Position) -> Advice | None:
        # The state holds the stocks, so a task that differs only in them has the same plan.
        task = position.task
        task = task.replace(**dict.fromkeys(self._stocks & task.options().keys(), 1))
        advisor, lock = self._advisor_for(task)
        with lock:
            return advisor.advise(task, position.state, position.seconds_left)

    def _new_advisor(self, _: AnyTask) -> "tuple[Advisor, Lock]":
        return Advisor(budget=self._budget), Lock()
