"""A point of play as a plan sees it. This is all that the adviser needs to know of any plan."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol

from latchwork.core.consequences import Consequence
from latchwork.core.steps import Action, Choice, End, Move, Roll, Step, tallies
from latchwork.solver.explore import allowed_offers
from latchwork.solver.worth import Point, Worth

if TYPE_CHECKING:
    from latchwork.solver.plan import Plan


class Leg(NamedTuple):
    """One move from a standpoint. It `overruns` if there is too little time left for it."""

    seconds: int
    consequences: tuple[Consequence, ...]
    to: "Standpoint"
    overruns: bool


class Standpoint(Protocol):
    """A point of play, with what best play does there and where each move leads."""

    @property
    def step(self) -> Step | None:
        """What the rules ask for here, or `None` if the attempt is already over."""

    @property
    def seconds_left(self) -> int | None: ...

    def decision(self) -> Action | End | None:
        """The action that best play takes, or the ending if it stops, or `None` if it rolls."""

    def worth(self) -> Worth: ...

    def offers(self) -> Sequence[tuple[Action, Leg]]:
        """The actions that the player would consider, if the step is a choice."""

    def outcomes(self) -> Sequence[tuple[Fraction, Leg]]:
        """Each result with its chance, if the step is a roll."""


class InAttempt:
    """The standpoint of a single attempt, at a point that its plan covers or at an `end`."""

    def __init__(self, plan: "Plan", point: Point, end: End | None = None) -> None:
        self._plan, self._point, self._end = plan, point, end
        self.seconds_left = point.seconds_left

    @cached_property
    def step(self) -> Step:
        return self._end or self._plan.question.task.step(self._point.state)

    def decision(self) -> Action | End | None:
        return None if isinstance(self.step, End) else self._plan.decision(self._point)

    def worth(self) -> Worth:
        if not isinstance(end := self.step, End):
            return self._plan.worth(self._point)
        met = self._plan.question.goal.is_met_by(end) and not self._point.spoiled
        worth = Worth(Fraction(met), Fraction(end.succeeded), Fraction(0), {})
        return worth.plus(0, tallies(end.consequences))

    def offers(self) -> Sequence[tuple[Action, Leg]]:
        assert isinstance(self.step, Choice)
        offers = allowed_offers(self.step, self._plan.question.never)
        return [(action, self._leg(move)) for action, move in offers]

    def outcomes(self) -> Sequence[tuple[Fraction, Leg]]:
        assert isinstance(self.step, Roll)
        check, then = self.step.check, self.step.then
        return [
            (Fraction(weight, check.total_weight), self._leg(then(result)))
            for result, weight in check.weights.items()
        ]

    def _leg(self, move: Move) -> Leg:
        state, left, spoiled = self._point
        left = None if left is None else left - move.seconds
        spoiled = spoiled or self._plan.question.goal.spoiled_by(move.consequences)
        if isinstance(move.to, End):
            to = InAttempt(self._plan, Point(state, left, spoiled), move.to)
        else:
            to = InAttempt(self._plan, Point(move.to, left, spoiled))
        return Leg(move.seconds, move.consequences, to, left is not None and left < 0)
