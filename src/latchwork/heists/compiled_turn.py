"""A turn compiled for the float solver, with a copy of its graph for each count of the tallies."""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from latchwork.core.consequences import Consequence
from latchwork.core.steps import tallies
from latchwork.heists.turn_graph import Place, TurnExit, TurnMove
from latchwork.heists.walked_turn import WalkedTurn
from latchwork.heists.worlds import Forms, Leeway, Worlds, counted, lengthened
from latchwork.solver.floats import CHOICE, EXIT, Aim, Floats, Ints, LayerFlow, Network

# Among equal chances a character plays to pass the device, then for the least cost, then for the
# least time. One who cannot pass it works on until time runs out, and does not just walk away.
_NOT_PASSING = 1e6
_BREAKING_A_LIMIT = 1.01 * _NOT_PASSING
_OUT_OF_TIME = 0.99 * _NOT_PASSING
_COST_OF_A_SECOND = 1e-4


class Exits(NamedTuple):
    """Some of a network's exits: their `places` among all exits, and their `rows` of the grid."""

    places: Ints
    rows: Ints


class CompiledTurn:
    """A walked turn as a `network` that the float solver can value.

    A walked node has `copies` nodes here, one for each count of the `limited` tallies that it can
    add to. After them comes an exit for each of those, at which its limit is broken.
    """

    def __init__(self, walked: WalkedTurn, forms: Forms, worlds: Worlds, room: Leeway) -> None:
        self.walked, self.pairing, self.size = walked, walked.pairing, len(walked.graph.kinds)
        self.moves = moves = tuple(walked.graph.moves)
        self.sources, targets, self.move_of = np.array(walked.graph.edges).reshape(-1, 3).T.copy()
        self.delays = self._by_edge([move.delay for move in moves]).astype(np.intc)
        counts = [counted(room, move.consequences, self.pairing.character) for move in moves]
        self.limited = [tally for tally in room if any(tally in each for each in counts)]
        shape = [room[tally] + 1 for tally in self.limited]
        self.copies = copies = prod(shape)

        every_copy = np.arange(copies)
        reached = targets[:, None] * copies + every_copy
        broken = np.full(reached.shape, -1)
        for place, tally in enumerate(self.limited):
            stride = prod(shape[place + 1 :])
            added = np.array([each.get(tally, 0) for each in counts])[self.move_of, None]
            reached += added * stride
            broken[every_copy // stride % shape[place] + added > room[tally]] = place
        self.targets: Ints = np.where(broken < 0, reached, self.size * copies + broken).ravel()
        terms = self.size, *((tally, room[tally]) for tally in self.limited)
        self.network = walked.networks[terms] = walked.networks.get(terms) or Network(
            np.append(np.repeat(walked.graph.kinds, copies), [EXIT] * len(self.limited)),
            self._copies_of(self.sources),
            self.targets,
            np.repeat(self._by_edge([move.chance for move in moves]), copies),
            np.repeat(self.delays, copies),
        )

        self.grid = worlds.grid([*walked.scope.names, *self.limited])
        """The worlds, with a row for each form of what this turn can change."""
        nodes = map(walked.entries.get, product(*(forms[name] for name in walked.scope.names)))
        entries = self._copies_of([-1 if node is None else node for node in nodes])
        self.entry_rows = np.flatnonzero(entries >= 0)
        """The rows of `grid` in which the device can be taken up."""
        self.entries = entries[self.entry_rows]
        """For each of those, the node at which it is."""
        self.broken = slice(len(self.network.exits) - len(self.limited), None)
        """The places of the exits at which each limit is broken."""
        self.passed, self.left, self.deceived = (
            self._exits([each for each in walked.graph.exits if each.how == how], forms)
            for how in ("passed", "left", "deceived")
        )
        self.beaten = self._exits([each for each in walked.graph.exits if each.is_beaten], forms)
        self._timed = [
            (each.least_layer, self._exits([each], forms).places)
            for each in walked.graph.exits
            if each.least_layer
        ]

    @property
    def seconds(self) -> Floats:
        return self._by_edge([move.seconds for move in self.moves])

    def _by_edge(self, by_move: ArrayLike) -> Floats:
        return np.asarray(by_move, np.float64)[self.move_of]

    def _copies_of(self, numbers: ArrayLike) -> Ints:
        return np.add.outer(np.asarray(numbers, np.intp) * self.copies, range(self.copies)).ravel()

    def _exits(self, exits: list[TurnExit], forms: Forms) -> Exits:
        rows = [0] * len(exits)
        for at, way_out in enumerate(exits):
            for record in way_out.records:
                # A passed device that no later stop reads counts as its first form.
                rows[at] = rows[at] * len(forms[record.name]) + forms[record.name].get(record, 0)
        nodes = self._copies_of([self.walked.graph.exits[way_out] for way_out in exits])
        return Exits(np.searchsorted(self.network.exits, nodes), self._copies_of(rows))

    def too_late(self, layer: int) -> list[int]:
        """The places of the exits that come after the device's own deadline in a layer."""
        return [place for least, places in self._timed if layer < least for place in places]

    def exit_values(
        self, most_layers: int, passed: Floats, passed_at: Ints, left: Floats, left_at: Ints
    ) -> Floats:
        """What the exits are worth, by layer, exit and column.

        `passed` and `left` are the chances after the turn, by layer. Each is read at some columns
        that are laid out like `grid`.
        """
        layers = max(len(passed), len(left), *(min(n + 1, most_layers) for n, _ in self._timed))
        exits = np.zeros((layers, len(self.network.exits), passed_at.shape[1]))
        ways_out = (passed, passed_at, self.passed), (left, left_at, self.left)
        for values, at, (places, rows) in ways_out:
            exits[:, places] = lengthened(values.take(at[rows], axis=1), layers)
        for least, places in self._timed:
            exits[:least, places] = 0
        return exits

    def tie_break(self, columns: int) -> Aim:
        exits = np.full((1, len(self.network.exits), columns), -_NOT_PASSING)
        exits[:, self.beaten.places] = 0
        exits[:, self.broken] = -_BREAKING_A_LIMIT
        return Aim(exits, self._prices, -_OUT_OF_TIME)

    @cached_property
    def _prices(self) -> Floats:
        tasks = [job.task for job in self.walked.scope.jobs]
        costs = [max(task.cost_of(move.consequences) for task in tasks) for move in self.moves]
        prices = self._by_edge(costs) + self.seconds * _COST_OF_A_SECOND
        return -np.repeat(prices, self.copies)

    def may_keep(self, stock: str) -> bool:
        """Whether a stock is plain, and is spent only at choices that have a free option too."""
        if not all(stock in job.task.plain_stocks for job in self.walked.scope.jobs):
            return False
        spends = self._by_edge([stock in tallies(move.consequences) for move in self.moves])
        has_free_option = np.bincount(self.sources, 1 - spends, self.size) > 0
        is_choice = np.equal(self.walked.graph.kinds[: self.size], CHOICE)
        return bool((is_choice & has_free_option)[self.sources[spends > 0]].all())

    def place(self, node: int) -> Place | None:
        own = node // self.copies
        return self.walked.graph.place(own) if own < self.size else None

    def options(self, node: int) -> list[tuple[int, TurnMove]]:
        """The edges of a node: each one's number in the network, and its move."""
        own, copy = divmod(node, self.copies)
        places = np.flatnonzero(self.sources == own).tolist()
        return [(place * self.copies + copy, self.moves[self.move_of[place]]) for place in places]

    def taken(self, flow: LayerFlow) -> Floats:
        """How often each walked edge is taken in one layer, in all copies and columns."""
        return flow.edges.reshape(-1, self.copies) @ np.ones(self.copies)

    def consequences(self, taken: Floats) -> Iterator[tuple[Consequence, float]]:
        """How often each consequence comes about, from how often each edge is taken."""
        counts = np.bincount(self.move_of, taken, len(self.moves)).tolist()
        for move, count in zip(self.moves, counts, strict=True):
            yield from ((each, count) for each in move.consequences if count)
