"""A second process, which runs some of a heist's trials while this one gets on with the report.

It is a bare interpreter, since starting and stopping a pool would take a tenth of a short report.
Nothing depends on it: a trial that it has not begun, or fails to answer, is run here.
"""

import os
import pickle
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from subprocess import DEVNULL, PIPE, Popen
from threading import Thread
from typing import TYPE_CHECKING

from latchwork.solver.budget import Budget, collector_paused

if TYPE_CHECKING:
    from latchwork.heists.variations import HeistTrial, Readings, Variations


@contextmanager
def side_by_side() -> Iterator[Callable[["Variations"], None]]:
    """Start the process, and give a function that shares a heist's variations with it.

    It loads the planner while this process does so too. There is only one, since each would hold a
    solve of its own in memory.
    """
    same_modules = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = sys.executable, "-P", "-m", __name__
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=same_modules) as other:
        try:
            yield partial(_share, other)
        finally:
            other.kill()


def _share(other: Popen[bytes], variations: "Variations") -> None:
    """The other process takes the trials from the last, as the report takes them from the first."""
    assert other.stdin and other.stdout
    trials, replies = variations.trials[::-1], other.stdout
    answers: list[Future[Readings | None]] = [Future() for _ in trials]
    with suppress(OSError), other.stdin:
        pickle.dump(trials, other.stdin)

    def listen() -> None:
        for answer in answers:
            try:
                answer.set_result(pickle.load(replies))
            except Exception:
                replies.close()
                answer.set_result(None)

    def answer_to(trial: "HeistTrial") -> "Readings | None":
        place = trials.index(trial) if trial in trials else -1
        is_begun = place == 0 or (place > 0 and answers[place - 1].done())
        return answers[place].result() if is_begun else None

    Thread(target=listen, daemon=True).start()
    variations.elsewhere = answer_to


def _answer_trials() -> None:
    # Whatever a plug-in prints must stay out of the replies.
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    with collector_paused():
        import_module("latchwork.heists.variations")
    for trial in pickle.load(sys.stdin.buffer):
        pickle.dump(trial.run(Budget()), replies)
        replies.flush()


if __name__ == "__main__":
    _answer_trials()
