"""Sharing a sweep's cells among worker processes."""

import multiprocessing
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import closing, suppress
from functools import partial
from typing import Any

import loky

from latchwork.analysis.experiment import Cell, Experiment
from latchwork.analysis.processes import Processes
from latchwork.solver.budget import Budget

_BATCHES_PER_WORKER = 50
_POLL_SECONDS = 0.1


def solve_in_pool(
    experiment: Experiment, points: Sequence[tuple[Any, ...]], budget: Budget, workers: int | None
) -> Generator[tuple[tuple[Any, ...], Cell], None, None]:
    """Yield cells as workers finish them. If workers cannot run, the caller solves the rest."""
    workers = min(workers or loky.cpu_count(), len(points))
    if workers < 2 or multiprocessing.current_process().daemon:
        return
    count = min(workers * _BATCHES_PER_WORKER, len(points))
    batches = [points[first::count] for first in range(count)]
    running: dict[Future[list[Cell]], Sequence[tuple[Any, ...]]] = {}
    with (
        suppress(BrokenExecutor, NotImplementedError, OSError),
        closing(Processes(workers)) as processes,
    ):
        while batches or running:
            while batches and len(running) < 2 * workers:
                batch = batches.pop()
                job = partial(_solve, experiment, batch, budget.units, budget.exact_units)
                running[processes.submit(job)] = batch
            for finished in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                yield from zip(running.pop(finished), finished.result(), strict=True)
            budget.poll()


def _solve(
    experiment: Experiment,
    batch: Sequence[tuple[Any, ...]],
    units: int,
    exact_units: int | None,
    budget: Budget,
) -> list[Cell]:
    budget = budget._replace(units=units, exact_units=exact_units)
    return [experiment.cell(point, budget) for point in batch]
