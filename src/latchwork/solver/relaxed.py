"""Best play where some limits hardly matter, which is the best play without them."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from latchwork.core.errors import OverBudget
from latchwork.core.steps import Action, End
from latchwork.solver.budget import TOO_LARGE
from latchwork.solver.curve import TimeCurve
from latchwork.solver.model import TIME, amount_left
from latchwork.solver.outlook import Outlook
from latchwork.solver.plan import Plan
from latchwork.solver.worth import Number, Point, Worth, roughly


class Unlimited(Plan, Protocol):
    """A plan that was made as if some limits were not there."""

    def needs(self, limit: str, point: Point) -> tuple[float, float]:
        """How much of a limit makes it all but certain, and certain, not to run out."""


class RelaxedPlan:
    """A plan that ignores some limits, and refuses a point where one of them might run out.

    Its figures stay exact where those limits are certain to last, and are floats elsewhere.
    """

    def __init__(self, plan: Unlimited, ignored: Sequence[str]) -> None:
        self.question = plan.question
        self.unlimited, self._ignored = plan, ignored

    def covers(self, point: Point) -> bool:
        return self.unlimited.covers(self._free(point))

    def chance(self, point: Point) -> Number:
        exact = self._is_certain(point)
        chance = self.unlimited.chance(self._free(point))
        return chance if exact else roughly(chance)

    def worth(self, point: Point) -> Worth:
        exact = self._is_certain(point)
        worth = self.unlimited.worth(self._free(point))
        if exact:
            return worth
        spent = {name: float(amount) for name, amount in worth.spent.items()}
        return Worth(roughly(worth.chance), roughly(worth.success), float(worth.seconds), spent)

    def decision(self, point: Point) -> Action | End | None:
        self._is_certain(point)
        return self.unlimited.decision(self._free(point))

    def outlook(self, point: Point) -> Outlook:
        exact = self._is_certain(point)
        outlook = self.unlimited.outlook(self._free(point))
        return outlook if exact else outlook.in_floats()

    def curve(self, point: Point) -> TimeCurve:
        self._is_certain(point)
        return self.unlimited.curve(self._free(point))

    def _free(self, point: Point) -> Point:
        return point._replace(seconds_left=None) if TIME in self._ignored else point

    def holds(self, point: Point) -> bool:
        """Whether best play from a point is all but certain not to run out of an ignored limit."""
        return all(left >= min(needs) for left, needs in self._margins(point))

    def _is_certain(self, point: Point) -> bool:
        """Whether no ignored limit can run out after a point. Refuses it if one is likely to."""
        if not self.holds(point):
            raise OverBudget(TOO_LARGE)
        return all(left >= certain for left, (_, certain) in self._margins(point))

    def _margins(self, point: Point) -> Iterator[tuple[int, tuple[float, float]]]:
        """What is left of each ignored limit, and what best play `needs` of it."""
        for limit in self._ignored:
            yield amount_left(point, limit), self.unlimited.needs(limit, self._free(point))
