"""A deadline, which no ruleset knows about: the nodes that can be reached with each time left."""

from heapq import heappop, heappush
from typing import NamedTuple

from latchwork.solver.budget import Meter
from latchwork.solver.components import Component, find_components, nodes_of
from latchwork.solver.estimate import longest_denominator, units_for_values
from latchwork.solver.graph import Graph

_UNITS_PER_LAYER = 10


class Layer(NamedTuple):
    """The nodes that share one time left.

    Earlier work arrives at `entries`. `components` is the order in which to solve the layer, and
    `onward` holds the nodes that its moves lead to, by the seconds that those take.
    """

    seconds_left: int
    entries: set[int]
    components: list[Component]
    onward: dict[int, set[int]]


def find_layers(graph: Graph, within: int, tables: int, meter: Meter) -> list[Layer]:
    """From the least time left to the most, which is the order in which they can be solved.

    The question is refused here unless the budget has room for so many `tables` of values.
    """
    edges, twins = graph.edges, graph.twins
    instant = [[edge for edge in node_edges if not edge[2].seconds] for node_edges in edges]
    order = find_components(instant)
    bits_a_layer = longest_denominator(graph.totals, instant, order)
    order[:0] = [node for node, at_once in enumerate(instant) if edges[node] and not at_once]
    rank = _ranks(order, len(edges))

    layers: list[Layer] = []
    pending, times, copies = {within: {graph.start}}, [-within], 0
    while times:
        left = -heappop(times)
        entries = pending.pop(left)
        members, waiting, size = set(entries), list(entries), 0
        onward: dict[int, set[int]] = {}
        for node in waiting:
            size += len(edges[node])
            for _, target, move in edges[node]:
                if move.seconds in onward:
                    onward[move.seconds].add(target)
                elif move.seconds:
                    onward[move.seconds] = {target}
                elif target not in members:
                    members.add(target)
                    waiting.append(target)
            if twins and (twin := twins.get(node, node)) not in members:
                members.add(twin)
                waiting.append(twin)
        for seconds, targets in onward.items():
            if seconds <= left:
                if left - seconds not in pending:
                    heappush(times, seconds - left)
                pending.setdefault(left - seconds, set()).update(targets)

        places = sorted(set(map(rank.__getitem__, members.difference(graph.ends))))
        layers.append(Layer(left, entries, list(map(order.__getitem__, places)), onward))
        copies += len(members)
        meter.spend(_UNITS_PER_LAYER + len(members) + size // 2)
        meter.require(units_for_values(copies, bits_a_layer * len(layers), tables))
    return layers[::-1]


def _ranks(order: list[Component], size: int) -> list[int]:
    rank = [0] * size
    for place, component in enumerate(order):
        for node in nodes_of(component):
            rank[node] = place
    return rank
