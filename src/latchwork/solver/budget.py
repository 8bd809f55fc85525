"""The one limit on how much work a question may take.

A unit is about 200 bytes held, or up to a microsecond of work. Costs are charged before they are
incurred wherever they can be foreseen, so that a refusal comes quickly.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from latchwork.core.errors import Cancelled, OverBudget

DEFAULT_UNITS = 3_000_000
METER_EVERY = 2000
"""Small costs are added up to about this much before they are paid."""
QUICK_UNITS = 50_000
"""So much work on fractions takes less time than loading numpy for floats."""
CURE = "try smaller numbers, or leave out the deadline."
TOO_LARGE = f"This question is too large to solve; {CURE}"


class Budget(NamedTuple):
    """How much work a question may take, and how a caller follows or stops that work.

    `cancelled` is polled during a solve, which stops with `Cancelled` once it says yes. `on_spend`
    is told of each payment, and `on_progress` of the share of a heist's plan that is done.
    `exact_units` is the most that is spent on fractions, for a caller who would rather have a float
    soon. With `decimals`, the chance stays exact, and the other figures are floats where their
    fractions would be slow.
    """

    units: int = DEFAULT_UNITS
    cancelled: Callable[[], bool] | None = None
    on_spend: Callable[[int], None] | None = None
    exact_units: int | None = None
    on_progress: Callable[[float], None] | None = None
    decimals: bool = False

    def poll(self) -> None:
        """Stop the solve if the caller has cancelled it."""
        if self.cancelled and self.cancelled():
            raise Cancelled("The solve was cancelled.")

    def hurried(self) -> "Budget":
        """This budget, for figures that are shown only as percentages."""
        most = QUICK_UNITS if self.exact_units is None else self.exact_units
        return self._replace(exact_units=min(most, QUICK_UNITS))


DEFAULT_BUDGET = Budget()
TABLE_BUDGET = Budget(300_000)
"""A table waits for its advice, so it allows less work than a question about odds does."""


class Meter:
    """What one question has left of its budget."""

    def __init__(self, budget: Budget, whole: "Meter | None" = None, reserve: int = 0) -> None:
        self.budget, self._whole, self._reserve = budget, whole, reserve
        self.spent, self.poll = 0, budget.poll

    def part(self, units: int, reserve: int = 0) -> "Meter":
        """A meter for some of the work, which this one pays for.

        It has room for at most `units`, and never spends the last `reserve` of the whole.
        """
        return Meter(self.budget._replace(units=units, on_spend=None), self, reserve)

    @property
    def left(self) -> int:
        left = self.budget.units - self.spent
        return min(left, self._whole.left) if self._whole else left

    def affords(self, units: int) -> bool:
        return units <= self.left

    def require(self, units: int) -> None:
        if not self.affords(units):
            raise OverBudget(TOO_LARGE)
        self.poll()

    def spend(self, units: int) -> None:
        self.require(units)
        if self._whole:
            self._whole.require(units + self._reserve)
            self._whole.spend(units)
        self.spent += units
        if self.budget.on_spend:
            self.budget.on_spend(units)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the cycle collector, which would take a third of a solve's time and find nothing."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
