"""Foreseeing what the arithmetic will cost, from how long its numbers can get."""

from latchwork.solver.budget import Meter
from latchwork.solver.components import Component, nodes_of
from latchwork.solver.graph import Edges, Subgraph

_BITS_PER_UNIT = 5000
_FREE_LOOP = 10
_UNITS_PER_SHORT_VALUE = 0.25
_LOOP_WORK_PER_UNIT = 2_500_000


def require_room(graph: Subgraph, tables: int, meter: Meter) -> None:
    """Refuse unless the budget can pay for so many `tables` of a value for every node."""
    totals, edges, components, _ = graph
    loops = tables * sum(
        loop_units(totals, edges, part)
        for part in components
        if type(part) is list and len(part) > _FREE_LOOP
    )
    every_roll = sum(map(int.bit_length, totals))
    if not meter.affords(loops + units_for_values(len(totals), every_roll, tables)):
        bits = longest_denominator(totals, edges, components)
        meter.require(loops + units_for_values(len(totals), bits, tables))


def loop_units(totals: list[int], edges: Edges, loop: list[int]) -> int:
    """What a loop's equations cost. Their coefficients grow long, and multiply one another."""
    return (
        sum(map(len, map(edges.__getitem__, loop)))
        * _bits(totals, loop) ** 2
        // _LOOP_WORK_PER_UNIT
    )


def units_for_values(nodes: int, bits: int, tables: int) -> int:
    return int(tables * nodes * (_UNITS_PER_SHORT_VALUE + bits / _BITS_PER_UNIT))


def longest_denominator(totals: list[int], edges: Edges, components: list[Component]) -> int:
    """The most bits that a denominator can have: those of every roll on the way to an end."""
    bits = [0] * len(totals)
    for component in components:
        nodes, beyond = nodes_of(component), 0
        for node in nodes:
            for _, target, _ in edges[node]:
                if bits[target] > beyond:
                    beyond = bits[target]
        longest = beyond + _bits(totals, nodes)
        for node in nodes:
            bits[node] = longest
    return max(bits)


def _bits(totals: list[int], nodes: list[int]) -> int:
    return sum(map(int.bit_length, map(totals.__getitem__, nodes)))
