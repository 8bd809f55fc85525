"""The greatest expected gain from every node. Chances, costs and times are all found this way."""

from latchwork.solver.budget import Meter
from latchwork.solver.exact import ExactValues
from latchwork.solver.graph import Edge, Gain, Subgraph
from latchwork.solver.loops import SolvedLoop, solve_loop
from latchwork.solver.ties import is_tie


def settle(
    graph: Subgraph,
    values: ExactValues,
    gain: Gain | None,
    meter: Meter,
    loops: dict[int, SolvedLoop] | None = None,
) -> None:
    """Fill in the values of the graph's components, from those of all that they lead to.

    A caller who will solve the same components again gives a place to keep their `loops`.
    """
    totals, edges, components, hostile = graph
    numerators, over, current, scale = values.numerators, values.over, values.current, values.scale
    for count, node in enumerate(components):
        if not count & 1023:
            meter.poll()
        if not isinstance(node, int):
            kept, first = {} if loops is None else loops, node[0]
            kept[first] = solve_loop(node, graph, values, gain, meter, kept.get(first))
            scale = values.scale
            continue
        total = totals[node]
        if total:
            value = 0
            for weight, target, _ in edges[node]:
                if target == node:
                    total -= weight
                elif over[target] is scale:
                    value += weight * numerators[target]
                elif numerators[target]:
                    value += weight * current(target)
            if gain:
                earned = 0
                for weight, _, move in edges[node]:
                    if move.seconds or move.consequences:
                        earned += weight * gain(move)
                value += scale * earned
            if not total:
                value = 0
            elif total > 1:
                quotient, remainder = divmod(value, total)
                if remainder:
                    common = values.gcd(remainder, total)
                    scale = values.grow(total // common)
                    quotient = value // common
                value = quotient
        elif node in hostile:
            value = min(
                0 if to == node else current(to) + (scale * gain(move) if gain else 0)
                for _, to, move in edges[node]
            )
        else:
            best = None
            for _, target, move in edges[node]:
                option = numerators[target] if over[target] is scale else current(target)
                if gain and (move.seconds or move.consequences):
                    option += scale * gain(move)
                if (best is None or option > best) and target != node:
                    best = option
            value = best or 0
        numerators[node] = value
        over[node] = scale


def best_edges(node: int, edges: list[Edge], values: ExactValues, gain: Gain | None) -> list[Edge]:
    """The options of a choice that tie for its value."""
    best, scale = values.current(node), values.scale
    return [
        edge
        for edge in edges
        if is_tie(values.current(edge[1]) + (scale * gain(edge[2]) if gain else 0), best)
    ]
