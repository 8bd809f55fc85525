"""A question's model as the float solver's lists of nodes and edges."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from latchwork.core.steps import GIVE_UP, End, Move, tallies
from latchwork.solver.floats import CHOICE, EXIT, GM_CHOICE, ROLL, Floats, Ints, Network
from latchwork.solver.graph import GIVE_UP_EDGE
from latchwork.solver.model import Model, toll_of


class Layout:
    """A model as a network, with a layer for each `tick` of one limit, or a single layer.

    Wherever the player may give up, that is the first option, and before a roll it is a choice of
    its own. Under a goal that forbids something, a second copy of all nodes comes after the first,
    for play once the goal is spoiled.
    """

    def __init__(self, model: Model, limit: str | None) -> None:
        graph, goal = model.graph, model.question.goal
        self._kinds = [EXIT] * model.size
        self._edges: list[tuple[int, int, float, int]] = []
        self._steps: list[tuple[Any, Move]] = []
        for node in range(model.size):
            self._add(model, node)
        self.size = len(self._kinds)
        """The number of nodes in one copy."""
        self._copies = copies = 2 if goal.forbids else 1

        sources, targets, chances, owners = np.array(self._edges).reshape(-1, 4).T
        spoils = cache(goal.spoiled_by)
        spoiled = np.repeat(np.arange(copies), len(self._edges))
        after = spoiled | self.per_edge(lambda move: spoils(move.consequences)).astype(np.intp)
        self.sources: Ints = np.tile(sources.astype(np.intp), copies) + self.size * spoiled
        self.targets: Ints = np.tile(targets.astype(np.intp), copies) + self.size * after
        self.owners: Ints = np.tile(owners.astype(np.intp), copies)
        """For each edge, its node in the model."""
        self.steps = self._steps * copies
        """For each edge, its action or weight, and its move."""
        self.tick, delays = self.ticks(limit) if limit else (1, None)
        self.network = Network(
            self._kinds * copies, self.sources, self.targets, np.tile(chances, copies), delays
        )
        exits = self.network.exits.tolist()
        self.ends: list[End | None] = [graph.ends.get(node % self.size) for node in exits]
        """For each exit. A state that comes too late to be walked is an exit without an end."""
        unspoiled = self.network.exits < self.size
        self.winners: Floats = unspoiled * self.per_exit(lambda end: goal.is_met_by(end))
        effects = {move.consequences for _, move in self._steps}
        effects.update(end.consequences for end in graph.ends.values())
        self.tallies = sorted({name for each in effects for name in tallies(each)})
        self.beliefs = self._find_beliefs(model)

    def _add(self, model: Model, node: int) -> None:
        graph = model.graph
        total, edges, source = graph.totals[node], graph.edges[node], node
        if not edges:
            return
        self._kinds[node] = GM_CHOICE if node in graph.hostile else CHOICE
        if node in graph.stops and node not in graph.hostile and edges[0] is not GIVE_UP_EDGE:
            self._edges.append((node, GIVE_UP_EDGE[1], 1, node))
            self._steps.append((GIVE_UP, GIVE_UP_EDGE[2]))
            if total:
                source = len(self._kinds)
                self._kinds.append(ROLL)
                self._edges.append((node, source, 1, node))
                self._steps.append((None, Move(graph.places[node])))
        if total:
            self._kinds[source] = ROLL
        for label, target, move in edges:
            self._edges.append((source, target, label / total if total else 1, node))
            self._steps.append((label, move))

    def _find_beliefs(self, model: Model) -> tuple[Ints, Ints]:
        """The options of a mistaken character, and the same options as they believe them to be."""
        twins, options = model.graph.twins, dict[tuple[int, str | None], int]()
        for edge, (label, _) in enumerate(self.steps if twins else ()):
            if not isinstance(label, int):
                options[int(self.sources[edge]), label and label.id] = edge
        pairs = [
            (edge, options[source - node + twins[node], action])
            for (source, action), edge in options.items()
            if (node := source % self.size) in twins
        ]
        mistaken, believed = np.array(pairs, np.intp).reshape(-1, 2).T
        return mistaken, believed

    def per_edge(self, amount: Callable[[Move], float]) -> Floats:
        return np.tile(np.array([amount(move) for _, move in self._steps], float), self._copies)

    def per_exit(self, amount: Callable[[End], float]) -> Floats:
        return np.array([amount(end) if end else 0 for end in self.ends], float)

    def ticks(self, limit: str) -> tuple[int, Ints]:
        """The step in which a limit is used up, and how many such steps each edge takes."""
        tolls = self.per_edge(toll_of(limit)).astype(np.intp)
        tick = int(np.gcd.reduce(tolls)) or 1
        return tick, tolls // tick


def layer_units(network: Network, tables: int) -> int:
    """What it costs to fill so many tables of values for one layer, and to keep them."""
    return tables * (5 * len(network.stages) + len(network.delays) // 200 + network.height // 25)
