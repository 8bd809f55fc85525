"""Every state that an attempt can reach, found by walking the task's own steps."""

from collections.abc import Collection, Hashable
from functools import cached_property
from typing import Any

from latchwork.core.steps import GAVE_UP, GIVE_UP, OUT_OF_TIME, Choice, End, Move, Roll, State, Step
from latchwork.core.task import AnyTask, Task
from latchwork.solver.budget import Meter
from latchwork.solver.components import Component, find_components

Edge = tuple[Any, int, Move]
"""A roll's weight or a choice's action, the node that it leads to, and the move."""
Edges = list[list[Edge]]

GAVE_UP_NODE, OUT_OF_TIME_NODE = 0, 1
GIVE_UP_EDGE: Edge = (GIVE_UP, GAVE_UP_NODE, Move(GAVE_UP))

_UNITS_PER_RULE_EDGE = 8
METER_EVERY = 512


class Graph:
    """Nodes are numbered. A roll has a total weight, a choice has none, an end has no edges.

    `twins` takes each node where the character is mistaken to the node they think they are in.
    `spoiled` holds the nodes that lie beyond something that the goal forbids.
    """

    def __init__(self, index: dict[Hashable, int]) -> None:
        self.index = index
        self.steps: list[Step] = [GAVE_UP, OUT_OF_TIME]
        self.totals = [0, 0]
        self.edges: Edges = [[], []]
        self.twins: dict[int, int] = {}
        self.spoiled: set[int] = set()
        self.start = 2

    @cached_property
    def components(self) -> list[Component]:
        return find_components(self.edges)

    @cached_property
    def ends(self) -> dict[int, End]:
        return {node: step for node, step in enumerate(self.steps) if type(step) is End}


def explore(task: AnyTask, start: State, never: Collection[str], meter: Meter) -> Graph:
    """The graph from `start`, for a player who takes no action in `never` if there is a way out."""
    simplifies = type(task).simplified is not Task.simplified
    deceives = type(task).believed is not Task.believed
    start = task.simplified(start)
    places: list[State | End] = [start]
    graph = Graph({GAVE_UP: GAVE_UP_NODE, OUT_OF_TIME: OUT_OF_TIME_NODE, start: 2})
    index, steps, totals, all_edges = graph.index, graph.steps, graph.totals, graph.edges
    known = index.get

    def add(place: State | End) -> int:
        if simplifies and not isinstance(place, End):
            simple = task.simplified(place)
            if simple != place:
                node = index[place] = known(simple) or add(simple)
                return node
        node = index[place] = len(places) + 2
        places.append(place)
        return node

    # Nodes 0 and 1 are never the target of a rule's move, so `or` tells new from known.
    unpaid = 0
    for node, place in enumerate(places, 2):
        step = place if isinstance(place, End) else task.step(place)
        edges: list[Edge] = []
        total = 0
        if type(step) is Roll:
            then, check = step.then, step.check
            total = check.total_weight
            for result, weight in check.weights.items():
                move = then(result)
                edges.append((weight, known(move.to) or add(move.to), move))
        elif type(step) is Choice:
            for action, move in _allowed(step, never) if never else step.offers:
                edges.append((action, known(move.to) or add(move.to), move))
            edges = edges or [GIVE_UP_EDGE]
        steps.append(step)
        totals.append(total)
        all_edges.append(edges)
        if deceives and edges and (believed := task.believed(place)) != place:
            graph.twins[node] = known(believed) or add(believed)
        unpaid += len(edges) + 1
        if unpaid > METER_EVERY:
            meter.spend(unpaid * _UNITS_PER_RULE_EDGE)
            unpaid = 0
    meter.spend(unpaid * _UNITS_PER_RULE_EDGE)
    return graph


def _allowed(choice: Choice, never: Collection[str]) -> Collection[Any]:
    allowed = [offer for offer in choice.offers if offer[0].id not in never]
    return allowed if allowed or choice.may_stop else choice.offers
