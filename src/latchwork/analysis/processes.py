"""Worker processes that solve, for a long sweep and for the server alike.

They are loky's, which start afresh on every platform and never import the caller's script.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from math import inf
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.synchronize import Event
from typing import TypeVar

import loky

from latchwork.rules.registry import game_mistake
from latchwork.solver.budget import Budget

T = TypeVar("T")

SolverJob = Callable[[Budget], T]
"""Work for a process. The budget that it is given says when it has been cancelled."""


class Processes:
    """Some processes, which start with the first job and never outlive their parent.

    Set `stop` to cancel the jobs that are running, and clear it before the next one.
    """

    def __init__(self, count: int, niceness: int = 0) -> None:
        self.stop: Event = loky.backend.get_context().Event()
        self._wants_progress: Event = loky.backend.get_context().Event()
        self._lifeline = multiprocessing.Pipe()
        shared = self.stop, self._wants_progress, self._lifeline[0], niceness
        self._pool = loky.ProcessPoolExecutor(count, initializer=_settle_in, initargs=shared)

    def submit(self, job: SolverJob[T], seconds: float = inf) -> Future[T]:
        """Run the job, and cancel it if it takes more than `seconds`."""
        # Pickled here, so that a job that cannot be sent raises its own error in the caller.
        sent = pickle.dumps(job)
        with _interrupts_held():
            running: Future[T] = self._pool.submit(_work, sent, seconds)
        return running

    def progress(self) -> float | None:
        """The share done, if a job has told its budget that since this was last asked."""
        share = None
        while self._lifeline[1].poll():
            share = self._lifeline[1].recv()
        self._wants_progress.set()
        return share

    def close(self) -> None:
        self.stop.set()
        self._pool.shutdown()
        for end in self._lifeline:
            end.close()


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Keep Ctrl+C from a new process until it has had time to ignore it."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    # Starting the first process would start this helper, which lets Ctrl+C through again.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


# All that follows runs in the worker processes.

_stop: Event
_wants_progress: Event
_parent: Connection
_deadline = inf


def _report(share: float) -> None:
    """Send the progress, but only if asked to, since a pipe that nobody reads would block."""
    if _wants_progress.is_set():
        _wants_progress.clear()
        _parent.send(share)


_BUDGET = Budget(
    cancelled=lambda: time.monotonic() > _deadline or _stop.is_set(), on_progress=_report
)
"""Every job is given this same object, so that a job may keep it in a cache."""


def _settle_in(stop: Event, wants_progress: Event, lifeline: Connection, niceness: int) -> None:
    global _stop, _wants_progress, _parent
    _stop, _wants_progress, _parent = stop, wants_progress, lifeline
    # Ctrl+C reaches every process in the terminal, and the parent decides when this one ends.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _lower_priority(niceness)
    threading.Thread(target=_leave_with_parent, args=(lifeline,), daemon=True).start()


def _lower_priority(niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    elif niceness:
        from ctypes import c_void_p, windll
        from subprocess import BELOW_NORMAL_PRIORITY_CLASS

        this_process = c_void_p(-1)
        windll.kernel32.SetPriorityClass(this_process, BELOW_NORMAL_PRIORITY_CLASS)


def _leave_with_parent(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(0)


def _work(job: bytes, seconds: float) -> object:
    global _deadline
    _deadline = time.monotonic() + seconds
    try:
        return pickle.loads(job)(_BUDGET)
    except Exception as error:
        # The line at which a plug-in failed can be found only in this process.
        if mistake := game_mistake(error):
            raise mistake from None
        raise
