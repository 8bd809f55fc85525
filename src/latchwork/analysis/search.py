"""Looking through values in order for the one whose chance is nearest a target."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from latchwork.analysis.experiment import Cell, Experiment
from latchwork.analysis.running import Allowance, Progress
from latchwork.analysis.variables import DEADLINE
from latchwork.solver.budget import DEFAULT_UNITS, Budget
from latchwork.solver.worth import Number

NEIGHBOURS = 2
"""How many values are shown on each side of the best."""

_UNITS_PER_STAGE = DEFAULT_UNITS // 2
# What it costs to make a task at all, even one that is then refused.
_UNITS_PER_VALUE = 300
_NEGLIGIBLE = Fraction(1, 10**6)


class Search:
    """A search among `values` for the one whose chance is nearest the `target`.

    `cells` holds what has been solved, by each value's place among `values`.
    """

    def __init__(self, experiment: Experiment, values: Sequence[Any], target: Fraction) -> None:
        self.experiment = experiment
        self.values = values
        self.target = target
        self.cells: dict[int, Cell] = {}

    @property
    def chances(self) -> dict[int, Number]:
        """The places that have a chance, in order."""
        cells = sorted(self.cells.items())
        return {place: cell.value for place, cell in cells if cell.value is not None}

    def crossings(self) -> list[tuple[int, int]]:
        """The pairs of places between which the chance passes the target."""
        return [
            (before, after)
            for (before, one), (after, other) in pairwise(self.chances.items())
            if (one >= self.target) != (other >= self.target)
        ]

    def is_exhaustive(self) -> bool:
        return len(self.cells) == len(self.values)

    def in_reach(self) -> bool:
        chances = self.chances.values()
        return bool(chances) and min(chances) <= self.target <= max(chances)

    def _has_passed_for_good(self) -> bool:
        """Whether a deadline's search has passed the target. More time cannot then come nearer."""
        if self.experiment.variables != (DEADLINE,):
            return False
        return sum(chance >= self.target for chance in self.chances.values()) > NEIGHBOURS

    def best(self) -> int:
        """The nearest place or, where a sample levels off, the first that is as good."""
        nearest, chances = self.nearest(), self.chances
        if self.is_exhaustive() or not self._levels_off():
            return nearest
        return next(at for at in chances if _gap(chances[at], chances[nearest]) < _NEGLIGIBLE)

    def nearest(self, among: Sequence[int] = ()) -> int:
        """The place whose chance is nearest the target.

        Ties go to a chance that meets the target, then to the end of a run of equal chances.
        """
        chances = self.chances
        crossing = {place for pair in self.crossings() for place in pair}
        known = {at: cell.value for at, cell in self.cells.items() if cell.mark != "over-budget"}
        changes = (pair for pair in pairwise(sorted(known)) if known[pair[0]] != known[pair[1]])
        changing = {place for pair in changes for place in pair}

        def rank(place: int) -> tuple[Number, bool, bool, bool]:
            chance = chances[place]
            return (
                _gap(chance, self.target),
                chance < self.target,
                place not in crossing,
                place not in changing,
            )

        return min(among or chances, key=rank)

    def run(self, budget: Budget, progress: Progress | None) -> None:
        """Try every value if that is quick; otherwise the lowest, and a sample of the rest."""
        for stage in (self._in_turn, self._in_strides, self._closing_in):
            allowance = Allowance(
                min(_UNITS_PER_STAGE, 3 * (budget.exact_units or DEFAULT_UNITS)), budget
            )
            while (place := stage(allowance.left > 0)) is not None:
                budget.poll()
                self.cells[place] = self.experiment.cell((self.values[place],), allowance.each)
                allowance.left -= _UNITS_PER_VALUE
                if self.cells[place].mark == "over-budget":
                    allowance.left = 0
                if progress:
                    progress(len(self.cells), None)

    # Each stage names the next place to solve, or `None` when it is over. Once it has no work
    # `to_spare`, it goes on only as far as it must.

    def _in_turn(self, to_spare: bool) -> int | None:
        place = len(self.cells)
        more = to_spare and place < len(self.values) and not self._has_passed_for_good()
        return place if more else None

    def _in_strides(self, to_spare: bool) -> int | None:
        last, end = max(self.cells), len(self.values) - 1
        if last == end or self.cells[last].mark == "over-budget":
            return None
        if self._levels_off() or self._has_passed_for_good():
            return None
        if not to_spare and (self.in_reach() or self._last_gains()[-1] < 0):
            return None
        return min(last + last // 2 + 1, end)

    def _closing_in(self, to_spare: bool) -> int | None:
        cells = self.cells
        gaps = [(low, high) for low, high in pairwise(sorted(cells)) if high - low > 1]
        if not (gaps and self.chances):
            return None
        for before, after in self.crossings():
            for low, high in gaps:
                if low == before or high == after:
                    return (low + high) // 2
        # An answer may lie just short of where the values stop being allowed.
        for low, high in gaps if to_spare or not self.in_reach() else ():
            marks = {cells[low].mark, cells[high].mark}
            if None in marks and marks & {"forbidden", "invalid"}:
                return (low + high) // 2
        if not to_spare:
            return None
        best = self.best()
        for low, high in gaps:
            if best in (low, high) and cells[low] != cells[high] and not cells[high].mark:
                return (low + high) // 2
        around = range(max(best - NEIGHBOURS, 0), min(best + NEIGHBOURS, max(cells)) + 1)
        return next((place for place in around if place not in cells), None)

    def _last_gains(self) -> tuple[Number, Number]:
        """How much nearer to the target each of the last two values brought the chance."""
        misses = [_gap(chance, self.target) for chance in list(self.chances.values())[-3:]]
        if len(misses) < 3:
            return Fraction(), Fraction()
        return misses[0] - misses[1], misses[1] - misses[2]

    def _levels_off(self) -> bool:
        """Whether the chance only creeps towards the target, as it does with a longer deadline."""
        earlier, last = self._last_gains()
        return 0 < last < min(earlier, _NEGLIGIBLE) and not self.in_reach()


def _gap(one: Number, other: Number) -> Number:
    return one - other if one > other else other - one
