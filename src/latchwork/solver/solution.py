"""The rule that chooses between fractions and floats.

A question is solved in fractions if they fit the budget. If they do not, it may be that best play
never comes near its deadline or the end of its stocks, and then the question without those limits
is solved in their place. Otherwise it is solved in floats. Each engine first counts the stocks
beside the states, and puts them into the states if that fails. Both follow one tie rule, so this
choice decides how precise the figures are, and never what they are.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from latchwork.core.errors import OverBudget
from latchwork.solver.budget import QUICK_UNITS, TOO_LARGE, Meter, collector_paused
from latchwork.solver.chances import Chances
from latchwork.solver.limits import ModelLimits
from latchwork.solver.model import Model
from latchwork.solver.question import Question
from latchwork.solver.worth import Forecast, Number, Point

if TYPE_CHECKING:
    from latchwork.solver.plan import Plan
    from latchwork.solver.relaxed import RelaxedPlan

T = TypeVar("T")

_SHARE_FOR_FLOATS = 1 / 4
"""So much of the budget is kept back, in case fractions turn out to be too much work."""


class Solution:
    """The chance and the plan for one question. All of its work is paid from one `meter`."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.meter = Meter(question.budget)
        self._model = Model(question, self.meter)
        self._limits = limits = ModelLimits(self._model, self._model.limits)
        self._chances = self._chances_if_they_fit()
        if not self._chances and limits.short_stocks and not limits.repeats:
            # The rules may know that the last of a stock is never used, and merge those states.
            self._model = Model(question, self.meter, lift_stocks=False)
            self._limits = ModelLimits(self._model, self._model.limits)
            self._chances = self._chances_if_they_fit()
        self._untried = self._planners()
        self._plan: Plan | None = None

    def chance(self) -> Number:
        start = self.question.start
        if self._chances:
            return self._chances.fraction(self._model.start, start)
        return self.ask(lambda plan: plan.chance(start))

    def forecast(self) -> Forecast | None:
        """The chance together with its price, or `None` beyond the budget."""
        try:
            return self.ask(lambda plan: plan.worth(self.question.start)).forecast
        except OverBudget:
            return None

    @collector_paused()
    def ask(self, figure: "Callable[[Plan], T]") -> T:
        """A figure for the start of the question, from the first plan that can give it."""
        while self._plan or self._untried:
            # A plan that is stopped while it grows is of no use, so it is kept only afterwards.
            plan, self._plan = self._plan, None
            with suppress(OverBudget):
                plan = plan or self._untried[0](self)
                found, self._plan = figure(plan), plan
                return found
            self._untried.pop(0)
        raise OverBudget(TOO_LARGE)

    @collector_paused()
    def ask_at(self, point: Point, figure: "Callable[[Plan, Point], T]") -> T | None:
        """A figure for a later point, or `None` if the plan that is in use cannot give it."""
        plan, self._plan = self._plan, None
        try:
            found = figure(plan, point) if plan and plan.covers(point) else None
        except OverBudget:
            return None
        self._plan = plan
        return found

    def _planners(self) -> "list[Callable[[Solution], Plan]]":
        """The ways to make a plan, in the order in which they are tried."""
        planners: list[Callable[[Solution], Plan]]
        planners = [Solution._in_fractions, Solution._without_limits, Solution._in_floats]
        if self._model.stocks:
            planners.append(Solution._in_floats_with_stocks_walked)
        # Fractions go last if they are not worth a wait, or might leave too little for floats.
        if self._plan_needs_over(QUICK_UNITS if self.question.budget.decimals else self.meter.left):
            planners.append(planners.pop(0))
        return planners

    def _plan_needs_over(self, units: int) -> bool:
        """Whether a plan in fractions may cost more than `units`, if it has to try everything."""
        chances = self._chances
        if not (chances and self._limits.repeats):
            return False
        return chances.meter.spent + chances.units_for_plan > units

    def _chances_if_they_fit(self) -> Chances | None:
        """The chance from every point in fractions, or `None` if those are too much work."""
        meter, budget = self.meter, self.question.budget
        # Where no state comes round again, fractions stay short and floats would do no better.
        if self._limits.repeats:
            units = budget.units if budget.exact_units is None else budget.exact_units
            meter = meter.part(units, reserve=int(meter.left * _SHARE_FOR_FLOATS))
        with suppress(OverBudget):
            return Chances(self._model, self._limits, self.question.goal, meter)
        return None

    def _in_fractions(self) -> "Plan":
        from latchwork.solver.exact_plan import ExactPlan

        if not self._chances:
            raise OverBudget(TOO_LARGE)
        self._chances.meter.require(self._chances.units_for_plan)
        guide = None
        if self._plan_needs_over(QUICK_UNITS):
            with suppress(OverBudget):
                relaxed = self._without_limits()
                guide = relaxed if relaxed.holds(self.question.start) else None
        return ExactPlan(self._chances, self.meter, guide)

    def _without_limits(self) -> "RelaxedPlan":
        from latchwork.solver.exact_plan import ExactPlan
        from latchwork.solver.relaxed import RelaxedPlan

        if not (self._model.limits and (model := self._whole_model)):
            raise OverBudget(TOO_LARGE)
        meter = self.meter.part(QUICK_UNITS)
        chances = Chances(model, ModelLimits(model, ()), self.question.goal, meter)
        return RelaxedPlan(ExactPlan(chances, self.meter), tuple(model.limits))

    def _in_floats(self) -> "Plan":
        from latchwork.solver.approximate.plan import counting_one_limit

        model = self._whole_model or self._model
        return counting_one_limit(model, self._limits.binding, self.meter)

    def _in_floats_with_stocks_walked(self) -> "Plan":
        """Floats count only one limit. Where two matter, the stocks become part of the states."""
        from latchwork.solver.approximate.plan import FloatPlan

        model = Model(self.question, self.meter, lift_stocks=False)
        return FloatPlan(model, next(iter(model.limits), None), self.meter)

    @cached_property
    def _whole_model(self) -> Model | None:
        """The model with even those states that lie beyond the limits, unless it is too large."""
        if self._model.is_whole:
            return self._model
        with suppress(OverBudget):
            return Model(self.question, self.meter.part(self.meter.left // 3), bounded=False)
        return None
