"""Foreseeing what the arithmetic will cost, from how long its numbers can get."""

from latchwork.solver.budget import Meter
from latchwork.solver.components import Component
from latchwork.solver.graph import Edges, Graph

_BITS_PER_UNIT = 5000
_UNITS_PER_SHORT_VALUE = 0.25
_LOOP_WORK_PER_UNIT = 2_500_000


def require_room(graph: Graph, tables: int, meter: Meter) -> None:
    """Refuse unless the budget can pay for so many `tables` of a value for every node."""
    nodes, loops = len(graph.places), 0
    for component in graph.components:
        if not isinstance(component, int):
            # The equations' own coefficients grow long here, and are multiplied by one another.
            own = _bits(graph.totals, component)
            loops += sum(map(len, map(graph.edges.__getitem__, component))) * own * own
    loops = loops * tables // _LOOP_WORK_PER_UNIT
    every_roll = sum(map(int.bit_length, graph.totals))
    if not meter.affords(loops + units_for_values(nodes, every_roll, tables)):
        bits = longest_denominator(graph.totals, graph.edges, graph.components)
        meter.require(loops + units_for_values(nodes, bits, tables))


def units_for_values(nodes: int, bits: int, tables: int) -> int:
    return int(tables * nodes * (_UNITS_PER_SHORT_VALUE + bits / _BITS_PER_UNIT))


def longest_denominator(totals: list[int], edges: Edges, components: list[Component]) -> int:
    """In bits. A denominator gains at most the total weight of each roll on the way to an end."""
    bits = list(map(int.bit_length, totals))
    for component in components:
        if isinstance(component, int):
            beyond = 0
            for _, target, _ in edges[component]:
                if bits[target] > beyond and target != component:
                    beyond = bits[target]
            bits[component] += beyond
        else:
            beyond = max(bits[target] for node in component for _, target, _ in edges[node])
            longest = beyond + _bits(totals, component)
            for node in component:
                bits[node] = longest
    return max(bits)


def _bits(totals: list[int], nodes: list[int]) -> int:
    return sum(map(int.bit_length, map(totals.__getitem__, nodes)))
