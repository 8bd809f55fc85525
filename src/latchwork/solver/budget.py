"""The one limit on how much work a question may take."""

from collections.abc import Callable
from typing import NamedTuple

from latchwork.core.errors import Cancelled, OverBudget

DEFAULT_UNITS = 3_000_000


class Budget(NamedTuple):
    """`cancelled` is polled during a solve, which stops with `Cancelled` once it says yes."""

    units: int = DEFAULT_UNITS
    cancelled: Callable[[], bool] | None = None


DEFAULT_BUDGET = Budget()


class Meter:
    """What one question has left of its budget."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.left = budget.units

    def spend(self, units: int) -> None:
        self.left -= units
        if self.left < 0:
            raise OverBudget(
                "This question is too large to solve exactly within the work budget; "
                "shorten or drop the deadline, or lower the targets or resources."
            )
        self.poll()

    def poll(self) -> None:
        if self.budget.cancelled and self.budget.cancelled():
            raise Cancelled("The solve was cancelled.")
