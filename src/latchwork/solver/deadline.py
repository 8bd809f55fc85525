"""A deadline, which no ruleset knows about: a copy of each node for each time it can have left."""

from heapq import heappop, heappush
from itertools import count

from latchwork.core.steps import OUT_OF_TIME, Move
from latchwork.solver.budget import Meter
from latchwork.solver.components import find_components
from latchwork.solver.estimate import longest_denominator, units_for_values
from latchwork.solver.graph import OUT_OF_TIME_NODE, Edges, Graph

Layers = dict[int, dict[int, int]]
"""For each number of seconds left, the copy of each node."""

_UNITS_PER_LAYER = 10


def unroll(base: Graph, within: int, tables: int, meter: Meter) -> tuple[Graph, Layers]:
    """The graph under a deadline. It is refused, before it is built, unless the budget also has
    room for so many `tables` of values."""
    instant: Edges = [[edge for edge in edges if not edge[2].seconds] for edges in base.edges]
    order = find_components(instant)
    bits_a_layer = longest_denominator(base.totals, instant, order)
    reached = _reach(base, within, bits_a_layer, tables, meter)

    graph = Graph()
    ends = dict(zip(base.ends, count()))
    graph.steps = list(base.ends.values())
    graph.ends = dict(enumerate(base.ends.values()))
    graph.totals, graph.edges = [0] * len(ends), [[] for _ in ends]
    graph.spoiled = {ends[node] for node in base.spoiled}

    rank = [0] * len(base.edges)
    for place, component in enumerate(order, 1):
        if isinstance(component, int):
            rank[component] = place
    durations = {edge[2].seconds for edges in base.edges for edge in edges}
    layers: Layers = {}
    for left, members in reversed(reached.items()):
        meter.poll()
        nodes = sorted(members.difference(ends), key=rank.__getitem__)
        copies = layers[left] = ends | dict(zip(nodes, count(len(graph.steps))))
        after = {seconds: layers.get(left - seconds, ends) for seconds in durations}
        overrun = Move(OUT_OF_TIME, left)
        graph.steps += map(base.steps.__getitem__, nodes)
        graph.totals += map(base.totals.__getitem__, nodes)
        for node in nodes:
            edges = []
            for label, target, move in base.edges[node]:
                if move.seconds <= left:
                    edges.append((label, after[move.seconds][target], move))
                else:
                    edges.append((label, OUT_OF_TIME_NODE, overrun))
            graph.edges.append(edges)
        for node in members.intersection(base.twins):
            graph.twins[copies[node]] = copies[base.twins[node]]
    graph.start = layers[within][base.start]

    if all(isinstance(component, int) for component in order):
        # Every loop takes time, so each node was numbered after all that it leads to.
        graph.components = list(range(len(ends), len(graph.steps)))
        graph.most_bits = bits_a_layer * len(layers)
    return graph, layers


def _reach(
    base: Graph, within: int, bits_a_layer: int, tables: int, meter: Meter
) -> dict[int, set[int]]:
    """The nodes that can be reached with each time left, from the most time to the least."""
    layers: dict[int, set[int]] = {}
    pending, times = {within: {base.start}}, [-within]
    edges, twins = base.edges, base.twins
    nodes = 0
    while times:
        left = -heappop(times)
        members = layers[left] = pending.pop(left)
        waiting, size = list(members), 0
        later: dict[int, set[int]] = {}
        for node in waiting:
            size += len(edges[node])
            for _, target, move in edges[node]:
                if move.seconds in later:
                    later[move.seconds].add(target)
                elif move.seconds:
                    later[move.seconds] = {target}
                elif target not in members:
                    members.add(target)
                    waiting.append(target)
            if twins and (twin := twins.get(node, node)) not in members:
                members.add(twin)
                waiting.append(twin)
        for seconds, targets in later.items():
            if seconds <= left:
                if left - seconds not in pending:
                    heappush(times, seconds - left)
                pending.setdefault(left - seconds, set()).update(targets)
        nodes += len(members)
        meter.spend(_UNITS_PER_LAYER + len(members) + size // 2)
        meter.require(units_for_values(nodes, bits_a_layer * len(layers), tables))
    return layers
