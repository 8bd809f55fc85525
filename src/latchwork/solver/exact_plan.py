"""Best play in exact fractions.

The chances come first, for every point. All other figures are worked out only for the points that
best play can reach from those that are asked about, which is a small part of them.
"""

from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from typing import Any

from latchwork.core.steps import GIVE_UP, Action, End, Move, Step, cut_short
from latchwork.core.task import SUCCESS
from latchwork.solver.budget import METER_EVERY, Meter
from latchwork.solver.chances import Chances
from latchwork.solver.components import find_components
from latchwork.solver.curve import TimeCurve, exact_curve
from latchwork.solver.exact import Quotient, are_tied
from latchwork.solver.explore import Explorer
from latchwork.solver.graph import (
    GAVE_UP_NODE,
    GIVE_UP_EDGE,
    OUT_OF_TIME_NODE,
    TOO_LATE_EDGE,
    Edge,
    Graph,
)
from latchwork.solver.limits import most_used
from latchwork.solver.model import TIME, Model, toll_of
from latchwork.solver.outlook import Outlook, exact_outlook
from latchwork.solver.policy import Policy
from latchwork.solver.relaxed import RelaxedPlan
from latchwork.solver.search import success_search
from latchwork.solver.worth import Point, Worth

Key = tuple[int, int | None, bool]
"""The node of a state as it is in play, the seconds left, and whether the goal is spoiled."""
KeyedEdge = tuple[Any, Key, Move]
"""An edge that leads to a key."""

_STEPS_KEPT = 20_000
_MEANS_TO_SPARE = 40
"""Take the greatest average use from any point, plus the longest move. By the Chernoff bound, an
attempt uses this many times as much less than once in 10**14 times."""


class ExactPlan:
    """A plan in fractions, which grows to hold each point that it is asked about.

    It keeps a graph of the states as they are in play, and a policy that adds the time left. Its
    fractions are paid from the same meter as the chances, and the rest of its work from `meter`.

    Far from the limits nearly all options tie on chance, and to weigh each of them at every moment
    takes long. So if a `guide` without the limits holds, ties go as they do there.
    """

    def __init__(self, chances: Chances, meter: Meter, guide: RelaxedPlan | None = None) -> None:
        self._model = model = chances.model
        self.question = question = model.question
        self._chances, self._meter, self._guide = chances, meter, guide
        self._explorer = model.explorer
        if stocks := chances.limits.short_stocks:
            merge = model.merger(stocks)
            self._explorer = Explorer(question.task, question.never, merge, meter)
        self._graph = self._explorer.graph
        self._in_model = cache(partial(_find_in_model, model, self._graph)) if stocks else None
        self._spoils = cache(question.goal.spoiled_by)
        self._step_from = lru_cache(_STEPS_KEPT)(question.task.step)
        self._with_more_time = success_search(question, meter)
        self.policy = Policy(question.task, question.goal, chances.meter)
        self._needs: dict[tuple[str, int], tuple[float, list[float]]] = {}
        self._keys: list[Key] = []
        self._nodes: dict[Key, int] = {}

    def covers(self, point: Point) -> bool:
        node = self._model.node(point)
        chances = self._successes if point.spoiled else self._chances
        known = node is not None and chances.knows(node, point)
        return known and (not self._guide or self._guide.holds(point))

    def chance(self, point: Point) -> Fraction:
        node = self._model.explorer.find(point.state)
        return Fraction(0) if point.spoiled or not node else self._chances.fraction(node, point)

    def worth(self, point: Point) -> Worth:
        node, chance = self.node(point), self.chance(point)
        success = self.policy.success(node) if self.question.goal.forbids else chance
        return Worth(chance, success, self.policy.seconds(node), self.policy.spent(node))

    def decision(self, point: Point) -> Action | End | None:
        node = self.node(point)
        if self.policy.totals[node] or not self.policy.edges[node]:
            return None
        action, _, move = self.policy.edges[node][0]
        return move.to if action is GIVE_UP and isinstance(move.to, End) else action

    def outlook(self, point: Point) -> Outlook:
        return exact_outlook(self.policy, self.node(point), self._step)

    def curve(self, point: Point) -> TimeCurve:
        def chance(node: int) -> Quotient:
            return self._chance(self._chances, self._keys[node])

        return exact_curve(self.policy, self.node(point), chance, self._meter)

    def needs(self, limit: str, point: Point) -> tuple[float, float]:
        """How much of a limit makes it all but certain, and certain, not to run out."""
        node, policy = self.node(point), self.policy
        key = limit, len(policy.edges)
        if key not in self._needs:
            toll = toll_of(limit)
            longest = max((toll(edge[2]) for edges in policy.edges for edge in edges), default=0)
            most = most_used(policy.edges, find_components(policy.edges), None, toll)
            if limit != TIME:
                # Even an option that best play passes over is offered only if it can be paid for.
                spare = self._model.greatest_toll(limit)
                most = [used + spare for used in most]
            self._needs[key] = _MEANS_TO_SPARE * (policy.greatest_mean(limit) + longest), most
        likely, certain = self._needs[key]
        return likely, certain[node]

    def node(self, point: Point) -> int:
        """The policy's node for a point. The policy grows to hold it if it must."""
        place = self._explorer.add(point.state)
        key = place, point.seconds_left, point.spoiled and bool(self.question.goal.forbids)
        if key not in self._nodes:
            self._grow(key)
        return self._nodes[key]

    def _grow(self, root: Key) -> None:
        graph, policy, keys, nodes = self._graph, self.policy, self._keys, self._nodes

        def node_for(key: Key) -> int:
            node = nodes.setdefault(key, len(keys))
            if node == len(keys):
                keys.append(key)
            return node

        node, unpaid = len(keys), 0
        node_for(root)
        while node < len(keys):
            place, left, spoiled = key = keys[node]
            if not graph.is_walked(place):
                self._explorer.walk((place,))
            total, options = self._options(key)
            policy.totals.append(total)
            policy.edges.append([(label, node_for(to), move) for label, to, move in options])
            if not options:
                policy.add_end(node, graph.ends[place], spoiled)
            elif place in graph.twins:
                policy.twins[node] = node_for((graph.twins[place], left, spoiled))
            if place in graph.hostile:
                policy.hostile.add(node)
            node, unpaid = node + 1, unpaid + 2 + len(options)
            if unpaid > METER_EVERY or node == len(keys):
                policy.meter.spend(unpaid // 2)
                unpaid = 0
        policy.break_ties()

    def _options(self, key: Key) -> tuple[int, list[KeyedEdge]]:
        """A roll's outcomes, or a choice's options that have the best chance.

        Out of reach of the goal, best play is for plain success. Out of reach of that, it stops.
        """
        graph, (place, left, _) = self._graph, key
        total, edges = graph.totals[place], graph.edges[place]
        is_choice = not total and len(edges) > 1
        if not is_choice and place not in graph.stops:
            return total, self._follow(edges, key)
        chances, best = self._chances, self._chance(self._chances, key)
        options = None
        if not best[0] and self.question.goal.forbids:
            if place in graph.hostile:
                options = self._best(self._follow(edges, key), chances, best)
            chances, best = self._successes, self._chance(self._successes, key)
        if not best[0] and place in graph.stops and place not in graph.twins:
            late = left is not None and self._with_more_time.finds(graph.places[place])
            return 0, self._follow([TOO_LATE_EDGE if late else GIVE_UP_EDGE], key)
        options = options or self._follow(edges, key)
        if not is_choice:
            return total, options
        options = self._best(options, chances, best)
        # Within a loop that uses up nothing, the guide's option might close a circle.
        if self._guide and options[1:] and best[0] and not chances.has_loops:
            wanted = self._guide.unlimited.decision(self._point(key)._replace(seconds_left=None))
            options = [each for each in options if wanted and each[0].id == wanted.id] or options
        return total, options

    def _follow(self, edges: list[Edge], key: Key) -> list[KeyedEdge]:
        _, left, spoiled = key
        forbids, ends = not spoiled and self.question.goal.forbids, self._graph.ends
        options: list[KeyedEdge] = []
        for label, target, move in edges:
            if move.seconds and (short := cut_short(move, left)) is not move:
                target, move = OUT_OF_TIME_NODE, short
            then = None if left is None or target in ends else left - move.seconds
            spoils = forbids and move.consequences and self._spoils(move.consequences)
            options.append((label, (target, then, spoiled or bool(spoils)), move))
        return options

    def _best(self, options: list[KeyedEdge], chances: Chances, best: Quotient) -> list[KeyedEdge]:
        tied = [each for each in options if are_tied(self._chance(chances, each[1]), best)]
        return tied or options

    def _chance(self, chances: Chances, key: Key) -> Quotient:
        place, _, spoiled = key
        if spoiled and chances is self._chances:
            return 0, 1
        if end := self._graph.ends.get(place):
            return int(chances.goal.is_met_by(end)), 1
        node = self._in_model(place) if self._in_model else place
        return chances.at(node, self._point(key))

    def _point(self, key: Key) -> Point:
        state: Any = self._graph.places[key[0]]
        return Point(state, key[1], key[2])

    def _step(self, node: int) -> Step:
        place = self._graph.places[self._keys[node][0]]
        return place if isinstance(place, End) else self._step_from(place)

    @cached_property
    def _successes(self) -> Chances:
        if not self.question.goal.forbids:
            return self._chances
        return Chances(self._model, self._chances.limits, SUCCESS, self._chances.meter)


def _find_in_model(model: Model, graph: Graph, place: int) -> int:
    # Only the end to which a short stock leads can be missing, and it is as bad as giving up.
    return model.explorer.find(graph.places[place]) or GAVE_UP_NODE
