"""The kinds of node, and the work on arrays of edges that the other modules share."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]

EXIT, ROLL, CHOICE, GM_CHOICE = range(4)


def runs(starts: Ints, lengths: Ints) -> Ints:
    """The numbers in several ranges, one range after another."""
    numbers: Ints = (starts + lengths - lengths.cumsum()).repeat(lengths)
    numbers += np.arange(len(numbers))
    return numbers


def nonzero_cells(values: Floats) -> tuple[Ints, Ints]:
    """The rows and columns of the values that are not zero, far sooner than `np.nonzero`."""
    return np.divmod((values.ravel() != 0).nonzero()[0], values.shape[1])


def adjacency(size: int, sources: Ints, targets: Ints) -> csr_array:
    return csr_array((np.ones(len(sources)), (sources, targets)), shape=(size, size))


def find_levels(size: int, sources: Ints, targets: Ints) -> tuple[Ints, Flags]:
    """Each node's level, and whether it lies in a loop.

    The nodes of one loop share a level. Every other edge leads to a lower level.
    """
    count, group = connected_components(adjacency(size, sources, targets), connection="strong")
    above, below = group[sources], group[targets]
    within = above == below
    looping = np.zeros(count, bool)
    looping[above[within]] = True

    users = adjacency(count, below[~within], above[~within])
    starts, lengths = users.indptr[:-1], np.diff(users.indptr)
    waiting = np.bincount(users.indices, minlength=count)
    levels = np.zeros(count, np.intp)
    ready, level = np.flatnonzero(waiting == 0), 0
    while len(ready):
        levels[ready] = level
        reached = users.indices[runs(starts[ready], lengths[ready])]
        np.subtract.at(waiting, reached, 1)
        ready, level = np.unique(reached[waiting[reached] == 0]), level + 1
    return levels[group], looping[group]
