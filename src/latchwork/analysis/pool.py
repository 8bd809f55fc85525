"""Sharing cells among worker processes.

The workers are loky's, which start afresh on every platform and never import the caller's script.
"""

import multiprocessing
import signal
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any

import loky

from latchwork.analysis.experiment import Cell, Experiment
from latchwork.solver.budget import Budget, Meter

_BATCHES_PER_WORKER = 50
_POLL_SECONDS = 0.1
# Workers whose parent has been killed leave after this long.
_IDLE_SECONDS = 30

_assignment: tuple[Experiment, Budget]
"""Set in each worker."""


def solve_in_pool(
    experiment: Experiment, points: Sequence[tuple[Any, ...]], budget: Budget, workers: int | None
) -> Generator[tuple[tuple[Any, ...], Cell], None, None]:
    """Cells as they are finished. Where workers cannot run, the rest are left for the caller."""
    workers = min(workers or loky.cpu_count(), len(points))
    if workers < 2 or multiprocessing.current_process().daemon:
        return
    count = min(workers * _BATCHES_PER_WORKER, len(points))
    batches = [points[first::count] for first in range(count)]
    running: dict[Future[list[Cell]], Sequence[tuple[Any, ...]]] = {}
    with (
        suppress(BrokenExecutor, NotImplementedError, OSError),
        _pool(experiment, budget.units, workers) as pool,
    ):
        while batches or running:
            while batches and len(running) < 2 * workers:
                batch = batches.pop()
                with _interrupts_held():
                    running[pool.submit(_solve, batch)] = batch
            for finished in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
                yield from zip(running.pop(finished), finished.result(), strict=True)
            Meter(budget).poll()


@contextmanager
def _pool(experiment: Experiment, units: int, workers: int) -> Iterator[Any]:
    """However it is left, the solves that are still running are cancelled."""
    stop = loky.backend.get_context().Event()
    with loky.ProcessPoolExecutor(
        workers, timeout=_IDLE_SECONDS, initializer=_begin, initargs=(experiment, units, stop)
    ) as pool:
        try:
            yield pool
        finally:
            stop.set()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker started in here cannot be caught by Ctrl-C before it has learnt to ignore it."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # Starting the first worker would start this helper, which lets Ctrl-C through again.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _begin(experiment: Experiment, units: int, stop: Any) -> None:
    global _assignment
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _assignment = experiment, Budget(units, stop.is_set)


def _solve(batch: Sequence[tuple[Any, ...]]) -> list[Cell]:
    experiment, budget = _assignment
    return [experiment.cell(point, budget) for point in batch]
