"""Looking through values in order for the one whose chance is nearest a target."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from latchwork.analysis.experiment import Cell, Experiment
from latchwork.analysis.running import Allowance, Progress
from latchwork.solver.budget import DEFAULT_UNITS, Budget, Meter

MOST_TRIED_IN_TURN = 1001
NEIGHBOURS = 2
"""On each side."""

_UNITS_PER_STAGE = DEFAULT_UNITS // 2
_LEVELLED_OFF = Fraction(1, 10**6)


class Search:
    """`cells` holds what has been solved, by each value's place among `values`."""

    def __init__(self, experiment: Experiment, values: Sequence[Any], target: Fraction) -> None:
        self.experiment = experiment
        self.values = values
        self.target = target
        self.cells: dict[int, Cell] = {}

    @property
    def chances(self) -> dict[int, Fraction]:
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

    def in_reach(self) -> bool:
        chances = self.chances.values()
        return bool(chances) and min(chances) <= self.target <= max(chances)

    def nearest(self, among: Sequence[int] = ()) -> int:
        """Ties go to a chance that meets the target, then to the end of a run of equal chances."""
        chances = self.chances
        crossing = {place for pair in self.crossings() for place in pair}
        changes = (pair for pair in pairwise(chances) if chances[pair[0]] != chances[pair[1]])
        changing = {place for pair in changes for place in pair}

        def rank(place: int) -> tuple[Fraction, bool, bool, bool]:
            excess = chances[place] - self.target
            return abs(excess), excess < 0, place not in crossing, place not in changing

        return min(among or chances, key=rank)

    def run(self, budget: Budget, progress: Progress | None) -> None:
        """Try every value if that is quick; otherwise the lowest, and a sample of the rest."""
        for stage in (self._in_turn, self._in_strides, self._closing_in):
            allowance = Allowance(_UNITS_PER_STAGE, budget)
            while (place := stage(allowance.left > 0)) is not None:
                Meter(budget).poll()
                self.cells[place] = self.experiment.cell((self.values[place],), allowance.each)
                if self.cells[place].mark == "over-budget":
                    allowance.left = 0
                if progress:
                    progress(len(self.cells), None)

    # Each stage names the next place to solve, or `None` when it is over. Once it has no work
    # `to_spare`, it goes on only as far as it must.

    def _in_turn(self, to_spare: bool) -> int | None:
        place = len(self.cells)
        return place if to_spare and place < min(len(self.values), MOST_TRIED_IN_TURN) else None

    def _in_strides(self, to_spare: bool) -> int | None:
        last, end = max(self.cells), len(self.values) - 1
        if last == end or self.cells[last].mark == "over-budget":
            return None
        if not to_spare and (self.in_reach() or self._getting_nowhere()):
            return None
        return min(last + last // 2 + 1, end)

    def _getting_nowhere(self) -> bool:
        """Whether the chance is moving away from the target, or levelling off short of it."""
        misses = [abs(chance - self.target) for chance in list(self.chances.values())[-3:]]
        if len(misses) < 3:
            return False
        earlier_gain, gain = misses[0] - misses[1], misses[1] - misses[2]
        return gain < 0 or 0 < gain < min(earlier_gain, _LEVELLED_OFF)

    def _closing_in(self, to_spare: bool) -> int | None:
        tried = list(pairwise(sorted(self.cells)))
        gaps = [(before, after) for before, after in tried if after - before > 1]
        for low, high in self.crossings():
            for before, after in gaps:
                if before == low or after == high:
                    return (before + after) // 2
        if not (gaps and to_spare and self.chances):
            return None
        best = self.nearest()
        for before, after in gaps:
            ends = self.cells[before], self.cells[after]
            if best in (before, after) and ends[0] != ends[1] and ends[1].mark != "over-budget":
                return (before + after) // 2
        around = range(max(best - NEIGHBOURS, 0), min(best + NEIGHBOURS, max(self.cells)) + 1)
        return next((place for place in around if place not in self.cells), None)
