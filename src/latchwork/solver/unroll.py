"""Adding what the rules leave out of their states: the time left, and whether the goal is lost."""

from latchwork.core.steps import OUT_OF_TIME, Move
from latchwork.core.task import Goal
from latchwork.solver.budget import Meter
from latchwork.solver.graph import GAVE_UP_NODE, METER_EVERY, OUT_OF_TIME_NODE, Edge, Edges, Graph


def position(base: Graph, node: int, seconds_left: int | None, spoiled: bool) -> int:
    """The key of an unrolled node. One number hashes far faster than a tuple of three."""
    left = seconds_left if seconds_left and base.edges[node] else 0
    return (2 * left + spoiled) * len(base.steps) + node


def unroll(base: Graph, edges: Edges, within: int | None, goal: Goal | None, meter: Meter) -> Graph:
    """A copy of each node for every time left, and one more for after `goal` has been spoiled."""
    size = len(base.steps)
    second = 2 * size if within is not None else 0
    # For each edge: its seconds, and what it adds to a key before and after the goal is spoiled.
    routes = [
        [
            (
                label,
                move,
                move.seconds if second else 0,
                target + size * bool(goal and goal.spoiled_by(move.consequences)),
                second if base.edges[target] else 0,
            )
            for label, target, move in node_edges
        ]
        for node_edges in edges
    ]
    keys = [position(base, base.start, within, False)]
    graph = Graph({GAVE_UP_NODE: GAVE_UP_NODE, keys[0]: 2})
    index, steps, totals, all_edges = graph.index, graph.steps, graph.totals, graph.edges
    known = index.get

    def add(key: int) -> int:
        node = index[key] = len(keys) + 2
        keys.append(key)
        return node

    unpaid = 0
    for node, key in enumerate(keys, 2):
        left, place = divmod(key, 2 * size)
        spoiled = place >= size
        if spoiled:
            place -= size
            graph.spoiled.add(node)
        node_edges: list[Edge] = []
        for label, move, seconds, to, per_second in routes[place]:
            if seconds > left:
                node_edges.append((label, OUT_OF_TIME_NODE, Move(OUT_OF_TIME, left)))
                continue
            if spoiled and to < size:
                to += size
            to += (left - seconds) * per_second
            target = known(to)
            node_edges.append((label, add(to) if target is None else target, move))
        steps.append(base.steps[place])
        totals.append(base.totals[place])
        all_edges.append(node_edges)
        if place in base.twins:
            twin = key - place + base.twins[place]
            graph.twins[node] = known(twin) or add(twin)
        unpaid += len(node_edges) + 2
        if unpaid > METER_EVERY:
            meter.spend(unpaid)
            unpaid = 0
    meter.spend(unpaid)
    return graph
