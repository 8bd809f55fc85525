"""What best play leads to: its endings, time, costs and choices."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple

from latchwork.core.consequences import Consequence
from latchwork.core.steps import GIVE_UP, Action, Choice, End, Move, Step, tallies
from latchwork.core.task import AnyTask
from latchwork.solver.components import Component, nodes_of
from latchwork.solver.exact import ExactValues
from latchwork.solver.graph import GIVE_UP_EDGE, Edges, Subgraph
from latchwork.solver.optimise import settle
from latchwork.solver.policy import Policy
from latchwork.solver.worth import Number, roughly


class EndingChance(NamedTuple):
    """One way in which an attempt can end, with its chance under best play."""

    id: str
    text: str
    succeeded: bool
    meets_goal: bool
    chance: Number


class ActionUse(NamedTuple):
    """How many times, in an average attempt, an action is on offer and is taken."""

    action: Action
    offered: Number
    taken: Number


class Outlook(NamedTuple):
    """The endings of best play, with its average time, costs and choices."""

    endings: tuple[EndingChance, ...]
    seconds: Number
    costs: dict[str, Number]
    usage: tuple[ActionUse, ...]

    def in_floats(self) -> "Outlook":
        return Outlook(
            tuple(ending._replace(chance=roughly(ending.chance)) for ending in self.endings),
            float(self.seconds),
            {name: float(amount) for name, amount in self.costs.items()},
            tuple(ActionUse(use.action, *map(float, use[1:])) for use in self.usage),
        )


class Sums:
    """The running totals of an outlook. A `share` is how often a thing happens."""

    def __init__(self) -> None:
        self._effects: dict[tuple[int, tuple[Consequence, ...]], Any] = defaultdict(int)
        """The share of each time and consequences that a step can have. These kinds are few."""
        self._endings: dict[tuple[str, str, bool, bool], Any] = defaultdict(int)
        self._offered: dict[str, Any] = defaultdict(int)
        self._taken: dict[str, Any] = defaultdict(int)
        self._actions: dict[str, Action] = {}

    def end(self, end: End, meets_goal: bool, share: float) -> None:
        self._endings[end.id, end.text, end.succeeded, meets_goal] += share
        self._effects[0, tuple(end.consequences)] += share

    def move(self, move: Move, share: float) -> None:
        self._effects[move.seconds, tuple(move.consequences)] += share

    def choice(self, step: Step, taken: Action, share: float) -> None:
        if type(step) is Choice and step.by == "player" and taken is not GIVE_UP:
            self._taken[taken.id] += share
            for action, _ in step.offers:
                self._actions.setdefault(action.id, action)
                self._offered[action.id] += share

    def outlook(self, task: AnyTask, figure: Callable[[Any], Number]) -> Outlook:
        """The finished outlook. `figure` turns a sum of shares into a chance or an average."""
        seconds, costs = 0, defaultdict[str, Any](int)
        for (takes, consequences), share in self._effects.items():
            seconds += share * takes
            for name, amount in tallies(consequences).items():
                costs[name] += share * amount
        order = {name: place for place, name in enumerate(task.action_ids)}
        by_rank = sorted(self._endings.items(), key=lambda item: (item[0][3], item[0][2], item[1]))
        return Outlook(
            tuple(EndingChance._make((*kind, figure(share))) for kind, share in reversed(by_rank)),
            figure(seconds),
            {name: figure(amount) for name, amount in costs.items()},
            tuple(
                ActionUse(
                    self._actions[name], figure(self._offered[name]), figure(self._taken[name])
                )
                for name in sorted(self._actions, key=lambda name: order.get(name, len(order)))
            ),
        )


def exact_outlook(policy: Policy, start: int, step_at: Callable[[int], Step]) -> Outlook:
    flow, sums = _flow(policy, start), Sums()
    for node, edges in enumerate(policy.edges):
        if not flow.numerators[node]:
            continue
        share, is_roll = flow.current(node), policy.totals[node]
        # Brought up to the last denominator, all the visits together could fill the memory.
        flow.numerators[node] = 0
        if not edges:
            sums.end(policy.ends[node], node in policy.winners, share)
        elif not is_roll:
            sums.choice(step_at(node), edges[0][0], share)
        for label, _, move in edges:
            if move.seconds or move.consequences:
                sums.move(move, share * label if is_roll else share)
    return sums.outlook(policy.task, lambda share: flow.ratio(share, flow.scale))


def _flow(policy: Policy, start: int) -> ExactValues:
    """For each node, its expected visits over its total weight.

    These obey the same equations as a chance does, with every edge turned round.
    """
    totals, edges, components = policy.totals, policy.edges, policy.components
    source, no_move = len(edges), GIVE_UP_EDGE[2]
    incoming: Edges = [[] for _ in range(source + 1)]
    incoming[start].append((1, source, no_move))
    reached, seen = [start], {start}
    for node in reached:
        for label, target, move in edges[node]:
            incoming[target].append((label if totals[node] else 1, node, move))
            if target not in seen:
                seen.add(target)
                reached.append(target)
    forwards: list[Component] = []
    for component in reversed(components):
        if visited := [node for node in nodes_of(component) if node in seen]:
            forwards.append(component if isinstance(component, int) else visited)
    ends = [node for node in policy.ends if node in seen]
    graph = Subgraph([total or 1 for total in totals] + [0], incoming, [*forwards, *ends])
    flow = ExactValues(source + 1, {source: 1})
    settle(graph, flow, None, policy.meter)
    return flow
