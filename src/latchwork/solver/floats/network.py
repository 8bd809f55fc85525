"""A graph of rolls and choices, compiled once and valued against many sets of exits."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import pairwise
from operator import is_

import numpy as np
from numpy.typing import ArrayLike

from latchwork.solver.floats.arrays import EXIT, ROLL, Floats, Ints, find_levels, runs
from latchwork.solver.floats.loops import Loop
from latchwork.solver.floats.stages import EdgeArrays, Stage, make_stage

_DRIFT = 1e-11
"""The most that stopping before the last layer of time may change a chance."""
_ROUNDING = 4e-16
_SMALL = 1e-3
_SAMPLE_EVERY = 31
_VALUES_IN_CACHE = 100_000
_FEWEST_COLUMNS = 16


class Network:
    """Nodes of the `kinds` EXIT, ROLL, CHOICE and GM_CHOICE, and the edges between them.

    An edge runs from its source to its target. It has a chance if its source is a roll, and takes
    `delays` layers of time. Every node but an exit has an edge, and a choice's edges are listed in
    order of preference. The party chooses the greatest value, and the GM the least.

    Layer 0 has no time left. A network without delays needs only that one layer.
    """

    def __init__(
        self,
        kinds: ArrayLike,
        sources: ArrayLike,
        targets: ArrayLike,
        chances: ArrayLike,
        delays: ArrayLike | None = None,
    ) -> None:
        kinds, sources, targets = (np.asarray(each, np.intp) for each in (kinds, sources, targets))
        self.delays: Ints = (
            np.zeros_like(sources) if delays is None else np.asarray(delays, np.intp)
        )
        self.exits: Ints = np.flatnonzero(kinds == EXIT)
        self.longest_delay = int(self.delays.max(initial=0))
        size, instant = len(kinds), self.delays == 0

        # The table has rows for the exits, then for what delayed edges lead to, then the others.
        slots, slot_of_edge = np.unique(
            self.delays[~instant] * size + targets[~instant], return_inverse=True
        )
        counts = np.bincount(sources, minlength=size)
        order, keys = _solving_order(kinds, counts, sources[instant], targets[instant])
        start = len(self.exits) + len(slots)
        self.height = start + len(order)
        self.rows: Ints = np.empty(size, np.intp)
        """Each node's row in a table of values."""
        self.rows[self.exits] = np.arange(len(self.exits))
        self.rows[order] = np.arange(start, self.height)
        self._lay_out_slots(slots // size, slots % size)

        reads = self.rows[targets]
        reads[~instant] = len(self.exits) + slot_of_edge
        self.edge_order = _edge_order(sources, counts, order, keys)
        """The edges as they were given, in the order of `edges`."""
        self.edges = EdgeArrays(
            np.concatenate([np.zeros(start + 1, np.intp), np.cumsum(counts[order])]),
            self.rows[sources[self.edge_order]],
            reads[self.edge_order],
            np.where(kinds[sources] == ROLL, chances, 1.0)[self.edge_order],
        )
        self.stages = list(_stages(self.edges, start, keys))

    def _lay_out_slots(self, delays: Ints, targets: Ints) -> None:
        awaited, places = np.unique(targets, return_inverse=True)
        self.awaited: Ints = self.rows[awaited]
        """The rows that later layers read."""
        lengths, starts = np.unique(delays, return_index=True)
        offset, bounds = len(self.exits), pairwise([*starts.tolist(), len(delays)])
        self.slots = [
            (delay, slice(offset + start, offset + stop), places[start:stop])
            for delay, (start, stop) in zip(lengths.tolist(), bounds, strict=True)
        ]
        """For each delay, the rows that its edges read, and their places among `awaited`."""

    def values(
        self,
        exits: Floats,
        layers: int = 1,
        nodes: ArrayLike | None = None,
        poll: Callable[[], None] = lambda: None,
    ) -> Floats:
        """The chances of some `nodes`, or of all, by layer, node and column.

        `exits` gives the exits' chances in the same way. An array of layers may end early, which
        means that all later layers equal its last. The result ends where its values have settled,
        so a long deadline costs little. An edge that takes more time than is left is worth 0.
        """
        rows = self.rows if nodes is None else self.rows[np.asarray(nodes, np.intp)]
        width = max(_FEWEST_COLUMNS, _VALUES_IN_CACHE // self.height)
        starts = range(0, exits.shape[2], width)
        parts = [self._values(exits[:, :, at : at + width], layers, rows, poll) for at in starts]
        if len(parts) == 1:
            return parts[0]
        values = np.empty((max(map(len, parts)), len(rows), exits.shape[2]))
        for at, part in zip(starts, parts, strict=True):
            values[: len(part), :, at : at + width] = part
            values[len(part) :, :, at : at + width] = part[-1]
        return values

    def _values(self, exits: Floats, layers: int, rows: Ints, poll: Callable[[], None]) -> Floats:
        timeline = Timeline(self, exits, layers)
        kept: list[Floats] = []
        for layer in range(layers):
            poll()
            if has_moved := timeline.open(layer):
                for stage in self.stages:
                    stage.value(timeline.table)
            kept.append(timeline.table.take(rows, axis=0) if has_moved else kept[-1])
            if timeline.close(layer, has_moved):
                break
        return np.array(kept)


class Timeline:
    """One table of values, filled for layer after layer, and the past that it still needs.

    Layers that are alike share one array. A layer that is given just the arrays that the last one
    was given needs no solving, as happens for most of a long delay.
    """

    def __init__(self, network: Network, exits: Floats, layers: int, late: float = 0.0) -> None:
        self._network, self._allowance = network, max(_DRIFT / layers, _ROUNDING)
        self.table: Floats = np.zeros((network.height, exits.shape[2]))
        changes = np.flatnonzero((exits[1:] != exits[:-1]).any(axis=(1, 2))) + 1
        self._new_exits = {layer: exits[layer] for layer in (0, *changes.tolist())}
        self._steady_from = max(max(self._new_exits), network.longest_delay) + 1
        self._reach, self._last_change = min(network.longest_delay, layers), 0
        self._awaited = self.table[:0]
        self._given: list[Floats] = []
        self._queues = [deque([np.array(late)] * min(n, layers)) for n, _, _ in network.slots]
        """For each delay, the values that its edges will read in the layers to come."""

    def open(self, layer: int) -> bool:
        """Put all that a layer depends on into the table, and say whether it needs solving."""
        exits, given = self._new_exits.get(layer), [queue[0] for queue in self._queues]
        if exits is not None:
            self.table[: len(exits)] = exits
        elif all(map(is_, given, self._given)):
            return False
        self._given = given
        for values, (_, rows, _) in zip(given, self._network.slots, strict=True):
            self.table[rows] = values
        return True

    def close(self, layer: int, was_solved: bool) -> bool:
        """Keep what later layers need, and say whether they would all be like this one.

        No change is ever greater than the greatest among the layers that it depends on. So those
        that are too small to be kept cannot add up to a change that matters.
        """
        new = self.table.take(self._network.awaited, axis=0) if was_solved else self._awaited
        if has_changed := was_solved and not self._is_like_the_last(new, layer):
            self._awaited, self._last_change = new, layer
        for queue, (_, _, places) in zip(self._queues, self._network.slots, strict=True):
            if has_changed:
                queue.append(new if len(places) == len(new) else new.take(places, axis=0))
            else:
                queue.append(queue[-1])
            queue.popleft()
        return layer - self._reach >= max(self._last_change, self._steady_from - 1)

    def _is_like_the_last(self, new: Floats, layer: int) -> bool:
        if not layer or layer + 1 in self._new_exits:
            return False
        # A value that dwindles for ever must count as settled, but one that has yet to grow not.
        least, old = _SMALL if layer >= self._steady_from else 0, self._awaited
        # Values that are still changing nearly always show it in a sample, which is much quicker.
        return not any(
            (abs(new[rows] - old[rows]) > self._allowance * np.maximum(abs(new[rows]), least)).any()
            for rows in (np.s_[::_SAMPLE_EVERY], np.s_[:])
        )


def _solving_order(kinds: Ints, counts: Ints, sources: Ints, targets: Ints) -> tuple[Ints, Ints]:
    """The nodes other than exits, each after all that it leads to at once, and their keys.

    A key is a node's level, whether it is in a loop, its turn within that loop, and its kind.
    """
    inner = kinds[targets] != EXIT
    sources, targets = sources[inner], targets[inner]
    levels, looping = find_levels(len(kinds), sources, targets)
    turns = np.zeros_like(levels)
    if looping.any():
        # A sweep then carries a value through a whole run of choices.
        chosen = looping[sources] & (levels[sources] == levels[targets]) & (kinds[sources] != ROLL)
        turns = find_levels(len(kinds), sources[chosen], targets[chosen])[0]
    keys = np.stack([levels, looping, turns, kinds])
    order = np.lexsort([-counts, *keys[::-1]])
    order = order[kinds[order] != EXIT]
    return order, keys[:, order].T


def _edge_order(sources: Ints, counts: Ints, order: Ints, keys: Ints) -> Ints:
    """The edges as `EdgeArrays` holds them, for nodes in their solving `order`."""
    firsts, counts = (np.cumsum(counts) - counts)[order], counts[order]
    row_by_row = runs(firsts, counts)
    ranks = (row_by_row - firsts.repeat(counts)) * (keys[:, 3] != ROLL).repeat(counts)
    stages = np.diff(keys, axis=0, prepend=keys[:1]).any(axis=1).cumsum().repeat(counts)
    return np.argsort(sources, kind="stable")[row_by_row[np.lexsort([ranks, stages])]]


def _stages(edges: EdgeArrays, offset: int, keys: Ints) -> Iterator[Stage]:
    for start, stop in _spans(keys[:, :2]):
        parts = [
            make_stage(edges, offset + start + a, offset + start + b, keys[start + a, 3])
            for a, b in _spans(keys[start:stop, 2:])
        ]
        yield from [Loop(edges, parts)] if keys[start, 1] else parts


def _spans(keys: Ints) -> Iterator[tuple[int, int]]:
    """The start and stop of each run of equal keys."""
    changes = np.flatnonzero((keys[1:] != keys[:-1]).any(axis=1)) + 1
    return pairwise([0, *changes.tolist(), len(keys)] if len(keys) else [])
