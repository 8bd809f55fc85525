"""Which of a question's limits can run out, and how much of them is left, as a single number."""

from collections.abc import Callable, Collection, Iterable, Set
from math import inf

from latchwork.core.consequences import Spent
from latchwork.core.steps import Move
from latchwork.solver.components import Component, find_components, nodes_of
from latchwork.solver.graph import GIVE_UP_EDGE, Edges
from latchwork.solver.model import TIME, Model, amount_left, toll_of
from latchwork.solver.worth import Point

NO_WAY = -inf

Left = int
"""What is left of every limit. Each limit has a field of bits, so one subtraction pays them all.

Above each amount is a guard bit, which an overdraft clears. Above that is a bit that says whether
the limit still matters; where it does not, the amount is 0. So every move lowers the number.
"""


def most_used(
    edges: Edges,
    components: Iterable[Component],
    goals: Set[int] | None,
    toll: Callable[[Move], int],
) -> list[float]:
    """For each node, the most that any path to one of the `goals` uses of a limit.

    It is infinite past a loop that uses some, and `NO_WAY` where there is no such path.
    Without `goals`, every path counts.
    """
    least = 0 if goals is None else NO_WAY
    most: list[float] = [least] * len(edges)
    for node in goals or ():
        most[node] = 0
    for component in components:
        loop, greatest, uses_some = {*nodes_of(component)}, least, False
        for node in loop:
            for _, target, move in edges[node]:
                if target in loop:
                    uses_some = uses_some or toll(move) > 0
                elif (used := most[target] + toll(move)) > greatest:
                    greatest = used
        for node in loop:
            most[node] = inf if uses_some and greatest >= 0 else greatest
    return most


class ModelLimits:
    """Some of a model's limits, sorted into the `binding` ones that can run out and the ample rest.

    Its `totals` and `edges` are the model's, with one change. A mistaken character cannot win,
    but plays as their twin does. So their node also leads to the twin, and no edge of it counts.
    Its `components` leave out those that are known to have no hope, since their chance is zero.
    """

    def __init__(self, model: Model, names: Collection[str]) -> None:
        self._model, graph = model, model.graph
        self.totals, self.edges = list(graph.totals), list(graph.edges)
        self.hostile = graph.hostile - graph.twins.keys()
        for node, twin in graph.twins.items() if names else ():
            onward = [(0, target, move) for _, target, move in self.edges[node]]
            self.totals[node], self.edges[node] = 1, [*onward, (0, twin, GIVE_UP_EDGE[2])]
        self.components = find_components(self.edges)

        self.hopeful: list[bool] = []
        """Whether each node can lead to success at all. It is empty if there are no limits."""
        self._most = self._find_most_used(names) if names else {}
        if names:
            self.components = [part for part in self.components if self.hopeful[nodes_of(part)[0]]]
        start = model.question.start
        self.binding = tuple(name for name in names if not self._lasts(name, model.start, start))
        self.short_stocks = tuple(name for name in self.binding if name != TIME)
        self.repeats = not self.binding or any(
            self._most[name][model.start] == inf for name in self.binding
        )
        """False if the layers are few, since no state comes round again with less left."""
        self._lay_out_bits()

    def _find_most_used(self, names: Collection[str]) -> dict[str, list[float]]:
        wins = {node for node, end in self._model.graph.ends.items() if end.succeeded}
        to_win = most_used(self.edges, self.components, wins, toll_of(TIME))
        self.hopeful = [most >= 0 for most in to_win]
        if set(names) == {TIME}:
            return {TIME: to_win}
        # An ample stock is left out of the plan too, so it must last on paths that fail as well.
        spent = most_used(self.edges, self.components, None, self._model.spending)
        return {name: to_win if name == TIME else spent for name in names}

    def _lay_out_bits(self) -> None:
        amounts = self._model.limits
        self._fields: dict[str, tuple[int, int]] = {}
        """Where each amount starts among the bits, and how great it can be. Time is lowest."""
        self._too_long = amounts[TIME] + 1 if TIME in self.binding else 0
        self.guards = self._flags = shift = 0
        self.masks = [0] * self._model.size
        """For each node, the bits of a `Left` that matter there."""
        for name in self.binding:
            self._fields[name] = shift, amounts[name]
            guard = 1 << (shift + (amounts[name] + 1).bit_length())
            matters = guard << 1
            whole_field = (matters << 1) - (1 << shift)
            self.guards |= guard
            self._flags |= guard | matters
            pairs = zip(self.masks, self._most[name], strict=True)
            self.masks = [mask | (whole_field if most > 0 else guard) for mask, most in pairs]
            shift = matters.bit_length()

    def _lasts(self, limit: str, node: int, point: Point) -> bool:
        """Whether there is enough of a limit for anything that can happen after a point."""
        if amount_left(point, limit) >= self._most[limit][node]:
            return True
        timed = limit != TIME and TIME in self._most
        return timed and self._model.outlasts_the_time(limit, point)

    def toll(self, move: Move) -> int:
        """What a move takes from a `Left`. More than there ever was counts as one too many."""
        packed = move.seconds if move.seconds < self._too_long else self._too_long
        for spent in move.consequences:
            if type(spent) is Spent and (field := self._fields.get(spent.resource)):
                packed += min(spent.amount, field[1] + 1) << field[0]
        return packed

    def left(self, node: int, point: Point) -> Left:
        """What is left at a point, as far as it matters at that point's node."""
        packed = self._flags
        for name, (shift, _) in self._fields.items():
            packed |= amount_left(point, name) << shift
        return packed & self.masks[node]

    def allow(self, node: int, point: Point) -> bool:
        """Whether the limits that were ample are still so at this point, and no other has grown."""
        ample = (name for name in self._most if name not in self.binding)
        return all(self._lasts(name, node, point) for name in ample) and all(
            amount_left(point, name) <= amount for name, (_, amount) in self._fields.items()
        )
