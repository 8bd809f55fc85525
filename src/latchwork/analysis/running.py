"""Solving many cells: in this process while that is quick, and on every core once it is not.

Cells that must have the same figure are solved once.
"""

import sys
from collections.abc import Callable, Generator, Hashable, Sequence
from contextlib import closing
from random import Random
from time import perf_counter
from typing import Any

from latchwork.analysis.experiment import Cell, Experiment
from latchwork.solver.budget import Budget

AxisValues = tuple[Any, ...]
"""One value from each axis, which names a cell."""
SolvedCells = Generator[tuple[AxisValues, Cell], None, None]
Progress = Callable[[int, int | None], None]
"""A function that is told how many cells are done, and of how many if that is known."""

# Starting workers takes about a quarter of a second, which two cores win back in this time.
SECONDS_WORTH_SHARING = 1.0
SECONDS_TO_JUDGE_PACE = 0.1

_CELLS_REMEMBERED = 5000
_NOTHING_LEFT = Cell(
    None, "over-budget", "This sweep is too much work. Use fewer cells or smaller numbers."
)


class Allowance:
    """One total of work that many questions share."""

    def __init__(self, units: int, each: Budget) -> None:
        self.left = units
        self.each = each._replace(on_spend=self._spend)

    def _spend(self, units: int) -> None:
        self.left -= units


class Memory:
    """The cells of the latest sweeps, for a caller whose next sweep will overlap them."""

    def __init__(self) -> None:
        self._cells: dict[Hashable, Cell] = {}

    def recall(self, likeness: Hashable) -> Cell | None:
        return self._cells.get(likeness)

    def keep(self, likeness: Hashable, cell: Cell) -> None:
        if likeness is not None and not cell.mark:
            self._cells[likeness] = cell
            if len(self._cells) > _CELLS_REMEMBERED:
                del self._cells[next(iter(self._cells))]


def solve_cells(
    experiment: Experiment,
    points: Sequence[AxisValues],
    budget: Budget,
    total_units: int | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
    memory: Memory | None = None,
) -> list[Cell]:
    memory = memory or Memory()
    cells: dict[AxisValues, Cell] = {}
    groups: dict[Hashable, list[AxisValues]] = {}
    likenesses: dict[AxisValues, Hashable] = {}
    for point in points:
        budget.poll()
        likeness = likenesses[point] = experiment.likeness(point)
        if cell := memory.recall(likeness):
            cells[point] = cell
        else:
            groups.setdefault(likeness or point, []).append(point)

    firsts = [group[0] for group in groups.values()]
    if total_units is None:
        solving = _share_if_slow(experiment, firsts, budget, workers)
    else:
        solving = _within_total(experiment, firsts, Allowance(total_units, budget))
    with closing(solving):
        for first, cell in solving:
            memory.keep(likenesses[first], cell)
            for point in groups[likenesses[first] or first]:
                cells[point] = cell
                if progress:
                    progress(len(cells), len(points))
    return [cells[point] for point in points]


def _within_total(
    experiment: Experiment, points: Sequence[AxisValues], total: Allowance
) -> SolvedCells:
    for point in points:
        total.each.poll()
        budget = total.each._replace(units=min(total.each.units, total.left))
        yield point, experiment.cell(point, budget) if total.left > 0 else _NOTHING_LEFT


def _share_if_slow(
    experiment: Experiment, points: Sequence[AxisValues], budget: Budget, workers: int | None
) -> SolvedCells:
    # Shuffled, so that the pace of the first few cells foretells that of the rest.
    points = Random(0).sample(points, len(points))
    waiting = dict.fromkeys(points)
    may_share = workers != 1 and _is_importable(experiment.task_type)
    began = perf_counter()
    for done, point in enumerate(points, 1):
        if point not in waiting:
            continue
        budget.poll()
        del waiting[point]
        yield point, experiment.cell(point, budget)

        taken = perf_counter() - began
        slow = taken > SECONDS_TO_JUDGE_PACE and taken / done * len(waiting) > SECONDS_WORTH_SHARING
        if may_share and slow and len(waiting) > 1:
            from latchwork.analysis.pool import solve_in_pool

            may_share = False
            with closing(solve_in_pool(experiment, list(waiting), budget, workers)) as shared:
                for solved, cell in shared:
                    del waiting[solved]
                    yield solved, cell


def _is_importable(task_type: type) -> bool:
    """Whether a worker can import the task. One defined in a script or function cannot be."""
    module = sys.modules.get(task_type.__module__)
    return task_type.__module__ != "__main__" and hasattr(module, task_type.__qualname__)
