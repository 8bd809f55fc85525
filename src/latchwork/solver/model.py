"""A question's graph, with its limits taken out.

A limit is the deadline or one of the task's plain stocks. Neither changes what the rules say until
it runs out, so the rules are walked once, and not once for each amount that might be left.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import attrgetter

from latchwork.core.consequences import Spent
from latchwork.core.steps import Move, State
from latchwork.core.task import Task
from latchwork.solver.budget import Meter
from latchwork.solver.explore import Explorer, Merge
from latchwork.solver.graph import GIVE_UP_EDGE
from latchwork.solver.question import Question
from latchwork.solver.worth import Point

TIME = "game time"
"""The name of the deadline among the limits. No stock can have this name."""


class Model:
    """The graph of a question, in which every stock stays at its starting amount.

    If it is `bounded`, states that lie beyond the limits are not walked. Without `lift_stocks`,
    the stocks are part of the states as they are in play, and the deadline is the only limit.
    """

    def __init__(
        self, question: Question, meter: Meter, bounded: bool = True, lift_stocks: bool = True
    ) -> None:
        self.question = question
        task, state, within = question.task, question.state, question.within
        names = task.plain_stocks if lift_stocks else ()
        self.stocks: dict[str, int] = {n: getattr(state, n) for n in names if getattr(state, n)}
        self.limits = ({} if within is None else {TIME: within}) | self.stocks
        """How much there is of each limit at the start."""
        self.spending = toll_of(*self.stocks)
        """How much a move takes from all the stocks together."""
        self.explorer = Explorer(task, question.never, self.merger(), meter)
        self.graph = graph = self.explorer.graph
        self.start = self.explorer.add(state)
        self._least_used = {self.start: (0, 0)}
        # The list of places grows while it is gone through, until no new state turns up.
        every_node = (node for node, _ in enumerate(graph.places))
        self.explorer.walk(self._within_limits() if bounded and self.limits else every_node)
        self.size = len(graph.places)
        self.is_whole = sum(map(bool, graph.edges)) + len(graph.ends) == self.size
        """Whether every state has been walked, however far beyond the limits it lies."""

    def _within_limits(self) -> Iterator[int]:
        """The nodes that neither the least time nor the least spending on the way rules out.

        The caller walks each node before it asks for the next.
        """
        graph, least, spending = self.graph, self._least_used, self.spending
        deadline, purse = self.limits.get(TIME), sum(self.stocks.values())
        waiting, unwalked = deque([self.start]), graph.edges[self.start]
        while waiting:
            node = waiting.popleft()
            if graph.edges[node] is unwalked and node not in graph.ends:
                yield node
            now, spent = least[node]
            edges = graph.edges[node]
            if node in graph.twins:
                edges = [*edges, (None, graph.twins[node], GIVE_UP_EDGE[2])]
            for _, target, move in edges:
                then = now + move.seconds if deadline is not None else 0
                paid = spent + spending(move) if purse and move.consequences else spent
                if paid > purse or (deadline is not None and then > deadline):
                    continue
                known = least.get(target)
                if known is None:
                    least[target] = then, paid
                    waiting.append(target)
                elif then < known[0] or paid < known[1]:
                    least[target] = min(then, known[0]), min(paid, known[1])
                    waiting.append(target)

    def greatest_toll(self, limit: str) -> int:
        toll = toll_of(limit)
        return max((toll(edge[2]) for edges in self.graph.edges for edge in edges), default=0)

    def outlasts_the_time(self, stock: str, point: Point) -> bool:
        """Whether the time must run out while the stock could still pay for any move."""
        left, seconds = amount_left(point, stock), amount_left(point, TIME)
        spare = left - max((paid for paid, _ in self._payments), default=0)
        return all(takes and spare * takes >= paid * seconds for paid, takes in self._payments)

    @cached_property
    def _payments(self) -> set[tuple[int, int]]:
        """What each move that spends anything spends, and how long it takes."""
        moves = (move for edges in self.graph.edges for _, _, move in edges if move.consequences)
        return {(paid, move.seconds) for move in moves if (paid := self.spending(move))}

    def merger(self, kept: tuple[str, ...] = ()) -> Merge | None:
        """How states are merged. Their amounts of the stocks in `kept` stay as they are."""
        task, stocks = self.question.task, self.stocks
        simplified = task.simplified
        if not stocks:
            return None if type(task).simplified is Task.simplified else simplified

        amounts = attrgetter(*stocks)
        full = amounts(self.question.state)

        def merge(state: State) -> State:
            merged: State = simplified(state if amounts(state) == full else state.but(**stocks))
            return merged.but(**{name: getattr(state, name) for name in kept}) if kept else merged

        return merge

    def node(self, point: Point) -> int | None:
        """The node for a point, provided that all that can follow the point has been walked."""
        node = self.explorer.find(point.state)
        if node is None:
            return None
        for name, amount in self.stocks.items():
            left = getattr(point.state, name)
            if left is None or left > amount:
                return None
        if self.is_whole:
            return node
        if node not in self._least_used:
            return None
        seconds, spent = self._least_used[node]
        if TIME in self.limits and amount_left(point, TIME) > self.limits[TIME] - seconds:
            return None
        purse = sum(amount_left(point, name) for name in self.stocks)
        return node if purse <= sum(self.stocks.values()) - spent else None


def amount_left(point: Point, limit: str) -> int:
    return int((point.seconds_left if limit == TIME else getattr(point.state, limit)) or 0)


def toll_of(*limits: str) -> Callable[[Move], int]:
    """How much each move uses of the time, or of some stocks together."""
    if limits == (TIME,):
        return attrgetter("seconds")

    def toll(move: Move) -> int:
        used = 0
        for consequence in move.consequences:
            if type(consequence) is Spent and consequence.resource in limits:
                used += consequence.amount
        return used

    return toll
