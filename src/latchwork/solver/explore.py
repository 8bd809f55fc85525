"""Finding the states that an attempt can reach, by walking the task's own steps."""

from collections.abc import Callable, Collection, Iterable, Sequence

from latchwork.core.steps import Action, Choice, End, Move, Roll, State
from latchwork.core.task import AnyTask, Task
from latchwork.solver.budget import Meter
from latchwork.solver.endless import refuse_if_endless
from latchwork.solver.graph import GIVE_UP_EDGE, Edge, Graph

UNITS_PER_EDGE = 4
_METER_EVERY = 512
_NOT_WALKED: list[Edge] = []

Merge = Callable[[State], State]
"""Gives the state that stands for a whole group of states in the graph."""


class Explorer:
    """A builder of a task's graph, as far as it is asked to go, without the actions in `never`."""

    def __init__(
        self, task: AnyTask, never: Collection[str], merge: Merge | None, meter: Meter
    ) -> None:
        self.graph = Graph()
        self._task, self._never, self._merge, self._meter = task, never, merge, meter
        self._believed = None if type(task).believed is Task.believed else task.believed
        self._nodes: dict[State | End, int] = {}

    def find(self, place: State | End) -> int | None:
        """The node that stands for a state, if it has been found."""
        if self._merge and type(place) is not End:
            place = self._merge(place)
        return self._nodes.get(place)

    def add(self, place: State | End) -> int:
        """The node that stands for a state, which is made if it is new."""
        nodes, graph = self._nodes, self.graph
        merged = self._merge(place) if self._merge and type(place) is not End else place
        node = nodes.setdefault(merged, len(graph.places))
        if merged is not place:
            nodes[place] = node
        if node == len(graph.places):
            graph.places.append(merged)
            graph.totals.append(0)
            graph.edges.append(_NOT_WALKED)
        return node

    def walk(self, nodes: Iterable[int]) -> None:
        """Fill in the edges of these nodes. All that they lead to becomes a node too."""
        graph, never, believed = self.graph, self._never, self._believed
        places, totals, all_edges, stops = graph.places, graph.totals, graph.edges, graph.stops
        # No state's node is 0, so `known(...) or add(...)` tells new from known.
        known, add, step_from = self._nodes.get, self.add, self._task.step
        unpaid = 0
        for node in nodes:
            place = places[node]
            step = place if type(place) is End else step_from(place)
            edges: list[Edge] = []
            if type(step) is Roll:
                then, check = step.then, step.check
                totals[node] = check.total_weight
                for result, weight in check.weights.items():
                    move = then(result)
                    edges.append((weight, known(move.to) or add(move.to), move))
            elif type(step) is Choice:
                for action, move in allowed_offers(step, never) if never else step.offers:
                    edges.append((action, known(move.to) or add(move.to), move))
                edges = edges or [GIVE_UP_EDGE]
                if step.by == "gm":
                    graph.hostile.add(node)
            else:
                graph.ends[node] = step
                continue
            all_edges[node] = edges
            if step.may_stop:
                stops.add(node)
            if believed and (belief := believed(place)) != place:
                graph.twins[node] = known(belief) or add(belief)
            unpaid += len(edges) + 1
            if unpaid > _METER_EVERY:
                self._pay(unpaid)
                unpaid = 0
        self._pay(unpaid)

    def _pay(self, edges: int) -> None:
        if not self._meter.affords(edges * UNITS_PER_EDGE):
            refuse_if_endless(self._task, self.graph.places)
        self._meter.spend(edges * UNITS_PER_EDGE)


def allowed_offers(choice: Choice, never: Collection[str]) -> Sequence[tuple[Action, Move]]:
    """The offers that are left to a player who avoids the actions in `never` where they can."""
    allowed = [offer for offer in choice.offers if offer[0].id not in never]
    return allowed if allowed or choice.may_stop else choice.offers
