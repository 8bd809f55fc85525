"""A stage is a run of nodes of one kind that can all be valued at once.

Values stand in a table with a row for each node and a column for each case. A stage reads the rows
that its edges lead to, and writes its own.
"""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from latchwork.solver.floats.arrays import GM_CHOICE, ROLL, Flags, Floats, Ints, nonzero_cells, runs
from latchwork.solver.ties import TIE


class EdgeArrays(NamedTuple):
    """A network's edges between rows, stage by stage. `first` counts those of all earlier rows.

    A stage of rolls has them row by row. One of choices has every row's first option, then the
    second of those that have one, and so on, so that options are compared in whole slices.
    """

    first: Ints
    sources: Ints
    targets: Ints
    chances: Floats


class Decision(NamedTuple):
    """One layer of time while its choices are made, for one aim after another.

    Each array has a row for each edge. `gains` are those of the present aim, `allowed` are the
    options that are still tied for best, and `taken` are the edges that play can follow.
    """

    gains: Floats | None
    allowed: Flags
    taken: Flags
    is_last: bool = True
    """Whether no later aim will break the ties that this one leaves."""


class Stage:
    def __init__(self, edges: EdgeArrays, start: int, stop: int) -> None:
        self.rows = slice(start, stop)
        self.span = slice(int(edges.first[start]), int(edges.first[stop]))
        self._height = len(edges.first) - 1
        self._starts = edges.first[start : stop + 1] - self.span.start
        self._counts = np.diff(self._starts)
        self._sources = edges.sources[self.span]
        self._targets = edges.targets[self.span]
        self._chances = edges.chances[self.span]

    def value(self, table: Floats) -> None:
        """Write the values of these nodes under best play."""
        raise NotImplementedError

    def decide(self, table: Floats, decision: Decision) -> None:
        """Write their values for one aim, and keep only the options that reach those values."""
        raise NotImplementedError

    def evaluate(self, table: Floats, decision: Decision) -> None:
        """Write their values for one aim, with the choices as they have been taken."""
        table[self.rows] = self._earned(table, decision)

    def carry(self, visits: Floats, followed: Flags) -> tuple[Ints, Floats]:
        """Pass the visits to these nodes on, and list the edges that are taken, and how often.

        Best play reaches few of a large network's nodes, so only those are worked on.
        """
        own = visits[self.rows]
        rows, columns = nonzero_cells(own)
        if not len(rows):
            return rows, np.zeros(0)
        counts, width = self._counts[rows], visits.shape[1]
        edges = self._row_by_row[runs(self._starts[rows], counts)]
        times = own[rows, columns].repeat(counts) * self._chances[edges]
        columns = columns.repeat(counts)
        times *= followed[self.span].take(edges * width + columns)
        np.add.at(visits.reshape(-1), self._targets[edges] * width + columns, times)
        return edges + self.span.start, times

    def _outcomes(self, table: Floats, gains: Floats | None) -> Floats:
        outcomes = table.take(self._targets, axis=0)
        if gains is not None:
            outcomes += gains[self.span]
        return outcomes

    def _earned(self, table: Floats, decision: Decision) -> Floats:
        """What each node's edges are worth together, with the choices as they have been taken."""
        chances = decision.taken[self.span] * self._chances[:, None]
        return self._by_node(self._outcomes(table, decision.gains) * chances)

    def _by_node(self, by_edge: np.ndarray) -> np.ndarray:
        """The sum over each node's edges."""
        return np.add.reduceat(by_edge.take(self._row_by_row, axis=0), self._starts[:-1])

    @cached_property
    def _row_by_row(self) -> Ints:
        return np.argsort(self._sources, kind="stable")

    @cached_property
    def _owners(self) -> Ints:
        """Each edge's source, counted from the first node of the stage."""
        return self._sources - int(self.rows.start)


class Rolls(Stage):
    def __init__(self, edges: EdgeArrays, start: int, stop: int) -> None:
        super().__init__(edges, start, stop)
        shape = (stop - start, self._height)
        self._matrix = csr_array((self._chances, self._targets, self._starts), shape=shape)

    def value(self, table: Floats) -> None:
        table[self.rows] = self._matrix @ table

    def decide(self, table: Floats, decision: Decision) -> None:
        self.value(table)
        if decision.gains is not None:
            gains = decision.gains[self.span, 0] * self._chances
            table[self.rows] += np.add.reduceat(gains, self._starts[:-1])[:, None]


class Choices(Stage):
    """A stage of choices, in order of their number of options, the greatest first."""

    def __init__(self, edges: EdgeArrays, start: int, stop: int, by_gm: bool) -> None:
        super().__init__(edges, start, stop)
        self.by_gm = by_gm
        self._better = np.minimum if by_gm else np.maximum
        sizes = [int((self._counts > rank).sum()) for rank in range(self._counts[0])]
        self._ranks = [slice(*ends) for ends in pairwise(np.cumsum([0, *sizes]).tolist())]
        """The nodes' first options, their second options, and so on."""
        self._targets_by_rank = [self._targets[options] for options in self._ranks]

    def value(self, table: Floats) -> None:
        first, *others = self._targets_by_rank
        best = table.take(first, axis=0)
        for targets in others:
            some = best[: len(targets)]
            self._better(some, table.take(targets, axis=0), out=some)
        table[self.rows] = best

    def decide(self, table: Floats, decision: Decision) -> None:
        tied, best = self.rank(table, decision, 0.0)
        table[self.rows] = best
        decision.allowed[self.span] = tied
        if decision.is_last:
            decision.taken[self.span] = self.first_of(tied)

    def rank(
        self, table: Floats, decision: Decision, noise: Floats | float
    ) -> tuple[Flags, Floats]:
        """Which of the allowed options are the best, and what those are worth."""
        outcomes = self._outcomes(table, decision.gains)
        if self.by_gm:
            np.negative(outcomes, out=outcomes)
        if not (allowed := decision.allowed[self.span]).all():
            np.putmask(outcomes, ~allowed, -np.inf)
        best = outcomes[self._ranks[0]].copy()
        for options in self._ranks[1:]:
            some = best[: options.stop - options.start]
            np.maximum(some, outcomes[options], out=some)
        tied = outcomes >= (best - TIE * (np.abs(best) + noise)).take(self._owners, axis=0)
        return tied, -best if self.by_gm else best

    def first_of(self, options: Flags) -> Flags:
        """Of each node's `options`, only the one that is listed first."""
        first, found = options.copy(), options[self._ranks[0]].copy()
        for edges in self._ranks[1:]:
            earlier = found[: edges.stop - edges.start]
            first[edges] &= ~earlier
            earlier |= options[edges]
        return first

    def improve(self, table: Floats, decision: Decision, noise: Floats) -> bool:
        """Change each choice that is clearly not the best, and say whether there was one."""
        tied, _ = self.rank(table, decision, noise)
        taken = decision.taken[self.span]
        if not (is_wrong := taken & ~tied).any():
            return False
        np.copyto(taken, self.first_of(tied), where=self._by_node(is_wrong)[self._owners] > 0)
        return True


def make_stage(edges: EdgeArrays, start: int, stop: int, kind: int) -> Stage:
    if kind == ROLL:
        return Rolls(edges, start, stop)
    return Choices(edges, start, stop, by_gm=kind == GM_CHOICE)
