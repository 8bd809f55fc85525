"""The points that best play reaches, with one option left for each choice."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from latchwork.core.errors import BadInput
from latchwork.core.steps import GIVE_UP, End, Move, tallies
from latchwork.core.task import AnyTask, Goal
from latchwork.solver.budget import Meter
from latchwork.solver.components import Component, find_components, nodes_of
from latchwork.solver.estimate import require_room
from latchwork.solver.exact import ExactValues
from latchwork.solver.graph import Edge, Edges, Gain, Subgraph
from latchwork.solver.loops import ways_out
from latchwork.solver.model import TIME
from latchwork.solver.optimise import best_edges, settle

_TABLES = 3
"""The tables of values that a report needs beside the chances: costs, times and visits."""


class Policy:
    """The graph of best play, which grows as new points are asked about.

    New nodes come with all the options that tie on chance, and `break_ties` leaves one. No older
    node leads to a new one, so what has been solved stays true.
    """

    def __init__(self, task: AnyTask, goal: Goal, meter: Meter) -> None:
        self.task, self.goal, self.meter = task, goal, meter
        self.totals: list[int] = []
        self.edges: Edges = []
        self.components: list[Component] = []
        self.hostile: set[int] = set()
        self.twins: dict[int, int] = {}
        self.ends: dict[int, End] = {}
        self.winners: set[int] = set()
        """The ends that meet the goal."""
        self._settled = 0
        self._tallies = cache(tallies)
        self._tally_names: dict[str, None] = {}
        self._named = 0
        self._spending: dict[str, _Table] = {}
        cost = cache(task.cost_of)

        def cost_gain(step: Move | End) -> int:
            return -cost(step.consequences) if step.consequences else 0

        self._costs = _Table(cost_gain, cost_gain)
        self._times = _Table(_time_gain, lambda _: 0)
        self._successes = _Table(None, lambda end: end.succeeded)

    def add_end(self, node: int, end: End, spoiled: bool) -> None:
        self.ends[node] = end
        if not spoiled and self.goal.is_met_by(end):
            self.winners.add(node)

    def success(self, node: int) -> Fraction:
        return self._successes.values(self).fraction(node)

    def seconds(self, node: int) -> Fraction:
        return -self._times.values(self).fraction(node)

    def spent(self, node: int) -> dict[str, Fraction]:
        for new in range(self._named, len(self.edges)):
            for step in [self.ends[new]] if new in self.ends else [e[2] for e in self.edges[new]]:
                if step.consequences:
                    self._tally_names |= dict.fromkeys(self._tallies(step.consequences))
        self._named = len(self.edges)
        names = sorted(self._tally_names)
        return {name: -self._losses(name).values(self).fraction(node) for name in names}

    def greatest_mean(self, limit: str) -> float:
        """The most of a limit that best play uses on average, from any node."""
        values = (self._times if limit == TIME else self._losses(limit)).values(self)
        return max(
            float(-n // over + 1) for n, over in zip(values.numerators, values.over, strict=True)
        )

    def _losses(self, tally: str) -> "_Table":
        count = self._tallies

        def gain(step: Move | End) -> int:
            return -count(step.consequences).get(tally, 0) if step.consequences else 0

        if tally not in self._spending:
            self._spending[tally] = _Table(gain, gain)
        return self._spending[tally]

    def break_ties(self) -> None:
        """Leave each new choice one option: the least cost, the least time, and then the first."""
        totals, edges, new = self.totals, self.edges, range(self._settled, len(self.edges))
        components = find_components(edges, new.start)
        require_room(Subgraph(totals, edges, components), _TABLES, self.meter)
        self.components += components
        self._settled = new.stop
        tied = [node for node in new if not totals[node] and len(edges[node]) > 1]
        mistaken = {node: edges[node] for node in new if node in self.twins}
        for table in (self._costs, self._times):
            if tied:
                values = table.values(self)
                for node in tied:
                    edges[node] = best_edges(node, edges[node], values, table.gain) or edges[node]
                tied = [node for node in tied if len(edges[node]) > 1]
        self._keep_first_that_ends({node: edges[node] for node in tied}, components)
        self._follow_beliefs(mistaken)
        if mistaken or tied:
            # The tables hold the best of the tied options, which may not be the one that is kept.
            for table in (self._costs, self._times):
                table.forget(new.start, len(self.components) - len(components))

    def _keep_first_that_ends(self, tied: dict[int, list[Edge]], parts: list[Component]) -> None:
        """Of the options that are still tied take the first, unless that closes a circle."""
        edges = self.edges
        for node, options in tied.items():
            edges[node] = options[:1]
        for component in parts:
            if isinstance(component, int) and edges[component][0][1] != component:
                continue
            loop = nodes_of(component)
            ending = ways_out(loop, edges, self._leaving(loop))
            if stuck := [node for node in loop if node not in ending]:
                self._break_circle(stuck, tied)

    def _break_circle(self, stuck: list[int], tied: dict[int, list[Edge]]) -> None:
        edges, inside = self.edges, set(stuck)
        for node in inside & tied.keys():
            edges[node] = tied[node]
        toward = ways_out(stuck, edges, self._leaving(stuck))
        for node in stuck:
            if node not in toward and node not in self.twins:
                raise BadInput(
                    f"{self.task.name} can go on for ever with no chance to give up; "
                    "its rules must mark the start of each check with may_stop."
                )
            if node in tied and node in toward:
                onward = (
                    e for e in tied[node] if e[1] not in inside or e[1] == toward[node] != node
                )
                edges[node] = [next(onward)]

    def _leaving(self, nodes: list[int]) -> list[int]:
        inside, edges = set(nodes), self.edges
        return [node for node in nodes if any(edge[1] not in inside for edge in edges[node])]

    def _follow_beliefs(self, mistaken: dict[int, list[Edge]]) -> None:
        """A mistaken character does what would be best if they were right."""
        for node, options in mistaken.items():
            believed = self.edges[self.twins[node]]
            if believed[0][0] is GIVE_UP:
                self.totals[node], self.edges[node] = 0, believed
            elif not self.totals[node]:
                self.edges[node] = [edge for edge in options if edge[0].id == believed[0][0].id]


class _Table:
    """A value for each node of a policy, which is worked out only when it is asked for.

    It does not refer back to the policy, which can therefore be freed without the collector.
    """

    def __init__(self, gain: Gain | None, prize: Callable[[End], int]) -> None:
        self.gain, self._prize = gain, prize
        self._values = ExactValues(0, {})
        self._components = 0

    def values(self, policy: Policy) -> ExactValues:
        values, ends = self._values, policy.ends
        if new := range(len(values.numerators), len(policy.edges)):
            values.extend(int(self._prize(ends[node])) if node in ends else 0 for node in new)
            parts = policy.components[self._components :]
            graph = Subgraph(policy.totals, policy.edges, parts, policy.hostile)
            settle(graph, values, self.gain, policy.meter)
            self._components = len(policy.components)
        return values

    def forget(self, first_node: int, first_component: int) -> None:
        del self._values.numerators[first_node:], self._values.over[first_node:]
        self._components = min(self._components, first_component)


def _time_gain(move: Move) -> int:
    return -move.seconds
