"""A point in an attempt, and what best play makes of it."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import nextafter
from typing import NamedTuple

from latchwork.core.steps import State

Number = Fraction | float
"""A figure: an exact fraction, or a float within 1e-9 where the fraction is too much work."""

_ALL_BUT_CERTAIN = nextafter(1, 0)


def roughly(chance: Number) -> float:
    """A chance as a float. It is never 1, since rounding cannot show that anything is certain."""
    return min(max(float(chance), 0.0), _ALL_BUT_CERTAIN)


class Point(NamedTuple):
    """A state with the time that is left. It is `spoiled` once the goal has been missed."""

    state: State
    seconds_left: int | None
    spoiled: bool = False


class Forecast(NamedTuple):
    """A chance, with its price: the average time to the end, and the average of each tally."""

    chance: Number
    seconds: Number
    spent: Mapping[str, Number]


class Worth(NamedTuple):
    """The chance of the goal and of plain success, and the average time and tallies to the end."""

    chance: Number
    success: Number
    seconds: Number
    spent: Mapping[str, Number]

    @property
    def forecast(self) -> Forecast:
        return Forecast(self.chance, self.seconds, self.spent)

    def plus(self, seconds: int, spent: Mapping[str, int]) -> "Worth":
        total = dict(self.spent)
        for name, amount in spent.items():
            total[name] = total.get(name, Fraction(0)) + amount
        return Worth(self.chance, self.success, self.seconds + seconds, total)

    def cost(self, weights: Mapping[str, int]) -> Number:
        costs = (weights.get(name, 0) * amount for name, amount in self.spent.items())
        return sum(costs, Fraction(0))


def average_worth(outcomes: Iterable[tuple[Fraction, Worth]]) -> Worth:
    """The average of some outcomes, each of which comes with its chance."""
    sums: list[Number] = [Fraction(0)] * 3
    spent: dict[str, Number] = {}
    for chance, worth in outcomes:
        sums = [total + chance * figure for total, figure in zip(sums, worth[:3], strict=True)]
        for name, amount in worth.spent.items():
            spent[name] = spent.get(name, 0) + chance * amount
    return Worth(sums[0], sums[1], sums[2], spent)
