"""Best play: the greatest chance, then the least cost, then the least time, then listed order."""

from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from latchwork.core.errors import BadInput
from latchwork.core.steps import Action, Choice, End, Move, State, Step
from latchwork.solver.budget import Meter, collector_paused
from latchwork.solver.components import nodes_of
from latchwork.solver.deadline import Copies, unroll
from latchwork.solver.estimate import require_room
from latchwork.solver.exact import Values
from latchwork.solver.goals import double_at_spoiling, goal_prizes
from latchwork.solver.graph import GIVE_UP_EDGE, Edge
from latchwork.solver.optimise import Gain, Game, best_edges, maximise, ways_out
from latchwork.solver.question import Question
from latchwork.solver.timeline import find_layers

# Chances, costs, times and expected visits.
_TABLES = 4
# Under a deadline, the same states come round in layer after layer.
_STEPS_KEPT = 20_000


class Prospect(NamedTuple):
    """What an action is worth, if best play follows it."""

    action: Action
    chance: Fraction
    seconds: Fraction
    cost: Fraction
    best: bool


class Advice(NamedTuple):
    """Chances are of the goal, or of plain success once that is spoiled."""

    chance: Fraction
    prospects: tuple[Prospect, ...]
    give_up: bool

    @property
    def best(self) -> Action | None:
        return next((prospect.action for prospect in self.prospects if prospect.best), None)


class Plan:
    """One option for every choice. `game` is the graph with only those options left."""

    @collector_paused()
    def __init__(self, question: Question) -> None:
        self.question = question
        self.meter = meter = Meter(question.budget)
        self._step_from = lru_cache(_STEPS_KEPT)(question.task.step)
        goal = question.goal
        graph, self._nodes = question.explore(meter)
        self._spoiled_offset = len(graph.places)
        if goal.forbids:
            graph = double_at_spoiling(graph, goal, meter)
        self._copies: Copies | None = None
        if question.within is None:
            require_room(graph, _TABLES, meter)
        else:
            layers = find_layers(graph, question.within, _TABLES, meter)
            graph, self._copies = unroll(graph, layers, meter)
        self.graph = graph
        self.game = Game(list(graph.totals), list(graph.edges), graph.components)

        self.chances = maximise(self.game, goal_prizes(graph, goal), None, meter)
        self._successes = self.chances
        if goal.forbids:
            wins = {node: 1 for node, end in graph.ends.items() if end.succeeded}
            self._successes = maximise(self.game, wins, None, meter)
        self._keep_best_chances()

        cost_of = cache(question.task.cost_of)
        end_costs = {node: -cost_of(end.consequences) for node, end in graph.ends.items()}
        self._cost_gain: Gain = lambda move: -cost_of(move.consequences) if move.consequences else 0
        self._costs = self._keep_best(end_costs, self._cost_gain)
        self._times = self._keep_best({}, _time_gain)
        self._keep_first_that_ends()
        if graph.twins:
            self._follow_beliefs()
            self._costs = maximise(self.game, end_costs, self._cost_gain, meter)
            self._times = maximise(self.game, {}, _time_gain, meter)

    def step(self, node: int) -> Step:
        place = self.graph.places[node]
        return place if isinstance(place, End) else self._step_from(place)

    def find(self, state: State, seconds_left: int | None, spoiled: bool) -> int | None:
        """The node for a point in an attempt, if this plan covers it."""
        node = self._nodes.get(self.question.task.simplified(state))
        if node is None:
            return None
        if spoiled and self.question.goal.forbids:
            node += self._spoiled_offset
        if self._copies is None or seconds_left is None:
            return node
        return self._copies.get(seconds_left, {}).get(node)

    def advice(self, node: int, spoiled: bool = False) -> Advice:
        chances = self._successes if spoiled else self.chances
        chosen = self.game.edges[node][:1]
        options = self.graph.edges[node] if isinstance(self.step(node), Choice) else []
        prospects = tuple(
            self._prospect(edge, chances, edge is chosen[0])
            for edge in options
            if edge is not GIVE_UP_EDGE
        )
        return Advice(chances.fraction(node), prospects, self.gives_up(node))

    def gives_up(self, node: int) -> bool:
        return any(edge[0] is GIVE_UP_EDGE[0] for edge in self.game.edges[node])

    def _prospect(self, edge: Edge, chances: Values, best: bool) -> Prospect:
        action, target, move = edge
        seconds = _expense(self._times, target, _time_gain(move))
        cost = _expense(self._costs, target, self._cost_gain(move))
        return Prospect(action, chances.fraction(target), seconds, cost, best)

    def _keep_best_chances(self) -> None:
        """Out of reach of the goal, play for plain success; out of reach of that, give up."""
        totals, edges, _ = self.game
        for node, options in enumerate(edges):
            if not options:
                continue
            if not self._successes.numerators[node]:
                step = self.step(node)
                if not isinstance(step, End) and step.may_stop and node not in self.graph.twins:
                    totals[node], edges[node] = 0, [GIVE_UP_EDGE]
            elif not totals[node] and len(options) > 1:
                values = self.chances if self.chances.numerators[node] else self._successes
                edges[node] = best_edges(node, options, values, None)

    def _keep_best(self, prizes: dict[int, int], gain: Gain) -> Values:
        values = maximise(self.game, prizes, gain, self.meter)
        totals, edges, _ = self.game
        for node, options in enumerate(edges):
            if len(options) > 1 and not totals[node]:
                edges[node] = best_edges(node, options, values, gain) or options
        return values

    def _keep_first_that_ends(self) -> None:
        """Of the options still tied take the first, unless that closes a circle."""
        totals, edges, components = self.game
        tied = {n: options for n, options in enumerate(edges) if len(options) > 1 and not totals[n]}
        for node, options in tied.items():
            edges[node] = options[:1]
        for component in components:
            if isinstance(component, int) and edges[component][0][1] != component:
                continue
            loop = nodes_of(component)
            ending = ways_out(loop, edges, self._leaving(loop))
            stuck = [node for node in loop if node not in ending]
            if stuck:
                self._break_circle(stuck, tied)

    def _break_circle(self, stuck: list[int], tied: dict[int, list[Edge]]) -> None:
        edges, inside = self.game.edges, set(stuck)
        for node in inside & tied.keys():
            edges[node] = tied[node]
        toward = ways_out(stuck, edges, self._leaving(stuck))
        for node in stuck:
            if node not in toward and node not in self.graph.twins:
                raise BadInput(
                    f"{self.question.task.name} can go on for ever with no chance to give up; "
                    "its rules must mark the start of each check with may_stop."
                )
            if node in tied and node in toward:
                onward = (
                    e for e in tied[node] if e[1] not in inside or e[1] == toward[node] != node
                )
                edges[node] = [next(onward)]

    def _leaving(self, nodes: list[int]) -> list[int]:
        inside, edges = set(nodes), self.game.edges
        return [node for node in nodes if any(edge[1] not in inside for edge in edges[node])]

    def _follow_beliefs(self) -> None:
        """A mistaken character does what would be best if they were right."""
        totals, edges, _ = self.game
        for node, twin in self.graph.twins.items():
            if self.gives_up(twin):
                totals[node], edges[node] = 0, [GIVE_UP_EDGE]
            elif not totals[node]:
                wanted = edges[twin][0][0].id
                edges[node] = [edge for edge in self.graph.edges[node] if edge[0].id == wanted]


def _time_gain(move: Move) -> int:
    return -move.seconds


def _expense(values: Values, target: int, gain: int) -> Fraction:
    over = values.over[target]
    return values.ratio(-values.numerators[target] - gain * over, over)
