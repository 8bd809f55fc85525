"""The exact chance of a goal under best play, from every point that an attempt can reach."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from latchwork.core.task import Goal
from latchwork.solver.budget import Meter
from latchwork.solver.estimate import require_room
from latchwork.solver.exact import ExactValues, Quotient
from latchwork.solver.graph import GAVE_UP_NODE, Edges, Subgraph
from latchwork.solver.limits import Left, ModelLimits
from latchwork.solver.loops import SolvedLoop
from latchwork.solver.model import Model
from latchwork.solver.optimise import settle
from latchwork.solver.worth import Point

_NO_CHANCE: Quotient = (0, 1)
_SolvedLayer = tuple[dict[int, int], Sequence[int], Sequence[int]]
"""Each node's place, and the numerators and denominators in those places."""


class Chances:
    """The chance of one goal from each node of a model.

    Where a limit can run out, the graph is solved once for each amount that can be left.
    """

    def __init__(self, model: Model, limits: ModelLimits, goal: Goal, meter: Meter) -> None:
        self.model, self.limits, self.goal, self.meter = model, limits, goal, meter
        self._prizes = {node: 1 for node, end in model.graph.ends.items() if goal.is_met_by(end)}
        self._layers: dict[Left, _SolvedLayer] = {}
        self.units_for_plan = 0
        """What the tables for all the other figures would cost, at most."""
        self.has_loops = False
        """Whether play under limits can go round in a circle without using any of them."""
        edges = _cut_at_spoiling(limits.edges, goal) if goal.forbids else limits.edges
        graph = Subgraph(limits.totals, edges, limits.components, limits.hostile)
        if limits.binding:
            self._solve_layers(edges, meter)
        else:
            require_room(graph, 1, meter)
            self._values = ExactValues(model.size, self._prizes)
            settle(graph, self._values, None, meter)

    def _solve_layers(self, edges: Edges, meter: Meter) -> None:
        from latchwork.solver.layers import Layering

        limits, start, solved = self.limits, self.model.start, self._layers
        layering = Layering(limits, edges)
        layers = layering.layers(start, limits.left(start, self.model.question.start), meter)
        if limits.repeats:
            self.units_for_plan = layering.units_for_tables(4)
        self._values = values = ExactValues(layering.slots, self._prizes)
        numerators, over = values.numerators, values.over
        totals, edges, hostile = limits.totals, layering.edges, limits.hostile
        loops: dict[int, SolvedLoop] = {}
        for left, shape, arrivals in layers:
            for ((_, _, offset), targets), arrival in zip(shape.exits, arrivals, strict=True):
                if arrival:
                    places, its_numerators, its_over = solved[arrival]
                    for node in targets:
                        place = places[node]
                        numerators[offset + node] = its_numerators[place]
                        over[offset + node] = its_over[place]
                else:
                    for node in targets:
                        numerators[offset + node] = 0
            settle(Subgraph(totals, edges, shape.components, hostile), values, None, meter, loops)
            solved[left] = shape.places, shape.pick(numerators), shape.pick(over)
        self.has_loops = bool(loops)

    def knows(self, node: int, point: Point) -> bool:
        if not self.limits.allow(node, point):
            return False
        if not self.limits.binding or not self.limits.hopeful[node]:
            return True
        layer = self._layers.get(self.limits.left(node, point))
        return layer is not None and node in layer[0]

    def at(self, node: int, point: Point) -> Quotient:
        """The chance at a point, whose node in the model is given."""
        limits = self.limits
        if node in self._prizes:
            return 1, 1
        if not limits.binding:
            return self._values.numerators[node], self._values.over[node]
        if not limits.hopeful[node] or not limits.edges[node]:
            return _NO_CHANCE
        places, numerators, over = self._layers[limits.left(node, point)]
        return numerators[places[node]], over[places[node]]

    def fraction(self, node: int, point: Point) -> Fraction:
        return self._values.ratio(*self.at(node, point))


def _cut_at_spoiling(edges: Edges, goal: Goal) -> Edges:
    """The edges, with work ending at any that spoils the goal, since nothing later can meet it."""
    spoils, cut = cache(goal.spoiled_by), list(edges)
    for node, node_edges in enumerate(edges):
        for edge in node_edges:
            if edge[2].consequences and spoils(edge[2].consequences):
                cut[node] = changed = cut[node].copy()
                changed[changed.index(edge)] = edge[0], GAVE_UP_NODE, edge[2]
    return cut
