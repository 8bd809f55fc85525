"""A task's steps as a graph of numbered nodes."""

from collections.abc import Callable, Set
from typing import Any, NamedTuple

from latchwork.core.steps import GAVE_UP, GIVE_UP, OUT_OF_TIME, End, Move, State
from latchwork.solver.components import Component

Edge = tuple[Any, int, Move]
"""A roll's weight or a choice's action, the node that it leads to, and the move."""
Edges = list[list[Edge]]
Gain = Callable[[Move], int]
"""What a move earns by its time or its consequences.

It is never above zero, so going round a loop for ever earns nothing.
"""

GAVE_UP_NODE, OUT_OF_TIME_NODE = 0, 1
GIVE_UP_EDGE: Edge = (GIVE_UP, GAVE_UP_NODE, Move(GAVE_UP))
TOO_LATE_EDGE: Edge = (GIVE_UP, OUT_OF_TIME_NODE, Move(OUT_OF_TIME))


class Graph:
    """The states and endings of a task, as numbered nodes with edges between them.

    A roll has a total weight, and a choice has none. An end has no edges, and neither has a state
    that has been found but not yet walked.
    """

    def __init__(self) -> None:
        self.places: list[State | End] = [GAVE_UP, OUT_OF_TIME]
        """Each node's state. Its step is seldom needed again, and would double the memory."""
        self.totals = [0, 0]
        self.edges: Edges = [[], []]
        self.ends: dict[int, End] = {GAVE_UP_NODE: GAVE_UP, OUT_OF_TIME_NODE: OUT_OF_TIME}
        self.stops: set[int] = set()
        """Where the player may give up."""
        self.hostile: set[int] = set()
        """The choices that are the GM's, which go against the player."""
        self.twins: dict[int, int] = {}
        """For each node where the character is mistaken, the node they think they are in."""

    def is_walked(self, node: int) -> bool:
        return bool(self.edges[node]) or node in self.ends


class Subgraph(NamedTuple):
    """The part of a graph that the optimiser solves, perhaps with some options taken away."""

    totals: list[int]
    edges: Edges
    components: list[Component]
    hostile: Set[int] = frozenset()
