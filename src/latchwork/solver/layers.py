"""Layers: the nodes that can be reached with the same amount left of every limit."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import count
from operator import itemgetter
from typing import NamedTuple

from latchwork.solver.budget import METER_EVERY, Meter
from latchwork.solver.components import Component, find_components, nodes_of
from latchwork.solver.estimate import longest_denominator, loop_units, units_for_values
from latchwork.solver.explore import UNITS_PER_EDGE
from latchwork.solver.graph import Edges
from latchwork.solver.limits import Left, ModelLimits

_UNITS_PER_LAYER = 6


class Exit(NamedTuple):
    """A kind of move that leaves its layer: what it uses, and which limits matter after it.

    The value that such a move arrives at is copied to a spare slot, at its target plus `offset`.
    """

    toll: int
    mask: int
    offset: int


class Shape(NamedTuple):
    """The nodes of a layer, the order in which to solve them, and where its exits lead.

    Under a long deadline the same few shapes come round again and again.
    """

    places: dict[int, int]
    """The place of each node's value among those that `pick` gives."""
    pick: Callable[[list[int]], Sequence[int]]
    components: list[Component]
    exits: list[tuple[Exit, frozenset[int]]]
    units: int


class Layer(NamedTuple):
    """The nodes that can be reached with so much `left`.

    `arrivals` has the layer that each of the shape's exits leads to, or 0 if it overruns.
    """

    left: Left
    shape: Shape
    arrivals: list[Left]


class Layering:
    """A graph that is made ready to be solved layer by layer.

    Its `edges` leave out those that cannot lead to success, and lead to a spare slot where they
    leave the layer. The nodes and all those slots together number `slots`.
    """

    def __init__(self, limits: ModelLimits, edges: Edges) -> None:
        self._limits, self._size = limits, len(edges)
        self._exits: dict[tuple[int, int], Exit] = {}
        self.edges: Edges = [[]] * self._size
        self._divert(edges)
        self.slots = self._size * (len(self._exits) + 1)

        order = limits.components
        if not all(isinstance(part, int) for part in order):
            # A loop that uses some of a limit is no loop within a layer.
            inner = self._inner_edges
            first = [node for part in order for node in nodes_of(part) if not inner[node]]
            order = [*first, *find_components(inner)]
        self._order = order
        self._ranks = {node: rank for rank, part in enumerate(order) for node in nodes_of(part)}
        self._loops = {
            rank: loop_units(limits.totals, self.edges, part)
            for rank, part in enumerate(order)
            if not isinstance(part, int)
        }
        self._shapes: dict[frozenset[int], Shape] = {}
        self._copies = self._depth = 0

    def units_for_tables(self, tables: int) -> int:
        """What so many tables of values cost, for all the layers."""
        return units_for_values(self._copies, self._depth * self._bits_a_layer, tables)

    @cached_property
    def _bits_a_layer(self) -> int:
        return longest_denominator(self._limits.totals, self._inner_edges, self._order)

    @cached_property
    def _inner_edges(self) -> Edges:
        size = self._size
        return [
            [edge for edge in edges if edge[1] < size] if edges else edges for edges in self.edges
        ]

    def _divert(self, edges: Edges) -> None:
        limits, size = self._limits, self._size
        hopeful, masks = limits.hopeful, limits.masks
        for node, node_edges in enumerate(edges):
            if not hopeful[node]:
                continue
            diverted, mask = [], masks[node]
            for edge in node_edges:
                label, target, move = edge
                if not hopeful[target]:
                    if node in limits.hostile:
                        diverted.append(edge)
                    continue
                toll = limits.toll(move) if move.seconds or move.consequences else 0
                if toll or masks[target] != mask:
                    kind = toll, masks[target]
                    if kind not in self._exits:
                        self._exits[kind] = Exit(*kind, size * (len(self._exits) + 1))
                    diverted.append((label, target + self._exits[kind].offset, move))
                else:
                    diverted.append(edge)
            self.edges[node] = diverted

    def layers(self, start: int, left: Left, meter: Meter) -> list[Layer]:
        """The layers, from the least left to the most, which is the order to solve them in.

        A question that is too large is refused here, before any arithmetic is done.
        """
        guards, layers = self._limits.guards, []
        # The first and the last layer are free, since they are seldom full.
        units = -2 * self._units(len(self._ranks), sum(map(len, self.edges)), self._loops)
        unchecked = paid = 0
        entries, depths, waiting = {left: [frozenset({start})]}, {left: 0}, [-left]
        while waiting:
            left = -heappop(waiting)
            first, *others = entries.pop(left)
            shape, depth = self._shape(first.union(*others) if others else first), depths.pop(left)
            arrivals = []
            for (toll, mask, _), targets in shape.exits:
                arrival = (left - toll) & mask
                if arrival & guards != guards:
                    arrival = 0
                elif arrival in entries:
                    entries[arrival].append(targets)
                    if depths[arrival] <= depth:
                        depths[arrival] = depth + 1
                else:
                    entries[arrival], depths[arrival] = [targets], depth + 1
                    heappush(waiting, -arrival)
                arrivals.append(arrival)
            layers.append(Layer(left, shape, arrivals))
            self._copies += len(shape.places)
            self._depth = max(self._depth, depth, 1)
            units, unchecked = units + shape.units, unchecked + shape.units
            if unchecked > METER_EVERY or not waiting:
                unchecked = 0
                meter.spend(_UNITS_PER_LAYER * (len(layers) - paid))
                paid = len(layers)
                meter.require(max(units, 0) + self.units_for_tables(1))
        meter.spend(max(units, 0))
        return layers[::-1]

    def _shape(self, entries: frozenset[int]) -> Shape:
        if entries not in self._shapes:
            self._shapes[entries] = self._find_shape(entries)
        return self._shapes[entries]

    def _find_shape(self, entries: Iterable[int]) -> Shape:
        size, edges_of = self._size, self.edges
        nodes, seen, edges = list(entries), set(entries), 0
        leaving: dict[int, list[int]] = {}
        for node in nodes:
            edges += len(edges_of[node])
            for _, target, _ in edges_of[node]:
                if target not in seen:
                    seen.add(target)
                    if target < size:
                        nodes.append(target)
                    else:
                        leaving.setdefault(target // size, []).append(target % size)
        kinds = list(self._exits.values())
        ranks = {self._ranks[node] for node in nodes if node in self._ranks}
        return Shape(
            dict(zip(nodes, count())),
            itemgetter(*nodes, 0),  # With a single node it would not give a sequence.
            [self._order[rank] for rank in sorted(ranks)],
            [(kinds[slot - 1], frozenset(targets)) for slot, targets in leaving.items()],
            self._units(len(nodes), edges, ranks & self._loops.keys()),
        )

    def _units(self, nodes: int, edges: int, loops: Collection[int]) -> int:
        """What one layer costs. Setting up equations for loops takes as long as walking rules."""
        if loops:
            return UNITS_PER_EDGE * (nodes + edges) + sum(self._loops[rank] for rank in loops)
        return 1 + (2 * nodes + edges) // 3
