"""The answer about a heist. The chance comes at once, and the rest when it is asked for."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial
from typing import Self

from latchwork.core.chances import read_chance
from latchwork.core.errors import BadInput, OverBudget
from latchwork.core.text import listed
from latchwork.heists.outlook import find_outlook
from latchwork.heists.place_in_plan import PlaceInPlan, solve, with_a_return_if_needed
from latchwork.heists.position import HeistPosition
from latchwork.heists.results import Boost, HeistOutlook, Tuning
from latchwork.heists.variations import Curve, Variations
from latchwork.solver.budget import DEFAULT_BUDGET, Budget

HeistProgress = Callable[[str, float], None]
"""Is told what is being worked out, and the share of that which is done."""


class Heist:
    """A party's chance of getting through a route with best play. Figures are floats, within 1e-9.

    Past the work budget, the plan is for the characters who matter most. The others are then
    `left_out`, and the chance `is_floor`. A caller who keeps plans can `find` the position in one.
    """

    def __init__(
        self,
        position: HeistPosition,
        budget: Budget = DEFAULT_BUDGET,
        progress: HeistProgress = lambda _task, _share: None,
        *,
        find: Callable[[HeistPosition, Budget], PlaceInPlan] = solve,
    ) -> None:
        self.position, self.route = position, position.route
        self._progress = progress
        budget = budget._replace(on_progress=self._begin("Planning the heist"))
        self._here = here = with_a_return_if_needed(find, position, budget)
        self.variations = Variations(here)
        self.success: float = here.chance
        """The chance of getting through."""
        self.loss = here.loss
        """Why the heist is already lost, if it is."""
        self.is_through = not here.ahead
        """Whether no step is left to work on."""
        self.crew, self.left_out = here.plan.crew, here.left_out
        self.sole_spender = here.plan.position.sole_spender
        """Past the budget, the one character whom the plan lets choose to spend stocks."""
        self.is_floor = here.is_floor
        self.untried: dict[str, str] = here.untried
        """For each device that nobody can try, the reason."""
        self.taken_as_found = here.taken_as_found
        """The traps ahead that are not shown, and whose noticing is left to the GM."""

    def __repr__(self) -> str:
        return f"<Heist {self.route.name}: {'at least ' * self.is_floor}{self.success:.2%}>"

    def if_possible(self) -> Self:
        """This answer, unless the route has a step that nobody could try even at the outset."""
        is_hopeless = not (self.position.works or self.loss or self.success)
        for step in self.route.steps if is_hopeless else ():
            if set(step) <= self.untried.keys():
                raise BadInput(f"Nobody can try {listed(step)}. {self.untried[step[0]]}")
        return self

    @cached_property
    def outlook(self) -> HeistOutlook:
        """Who does what, where the heist is lost, and what is spent and damaged."""
        return find_outlook(self._here, self._begin("Following the plan"))

    @cached_property
    def time_curve(self) -> Curve:
        """Pairs of the seconds that the route allows and the chance with them.

        It is empty if a device has a clock of its own, or if it is beyond the work budget.
        """
        try:
            return self.variations.curve(self._begin("Trying other deadlines"))
        except OverBudget:
            return ()

    @cached_property
    def boosts(self) -> tuple[Boost, ...]:
        """The chance with one more minute, point, or unit of a stock or limit, best first."""
        boosts = self.variations.boosts(self._begin("Trying one more of each thing"))
        return tuple(sorted(boosts, key=lambda boost: -round(boost.chance, 9)))

    def tune(self, target: str | float | Fraction) -> Tuning:
        """The deadline, and apart from that the modifier, that give about a `target` chance."""
        wanted = float(read_chance(target))
        return self.variations.tune(wanted, self._begin("Looking for the chance that you want"))

    def _begin(self, task: str) -> Callable[[float], None]:
        self._progress(task, 0)
        return partial(self._progress, task)
