"""The graph of a turn: what its nodes stand for, and the edges and exits that join them."""

from array import array
from collections import deque
from functools import cached_property
from typing import Literal, NamedTuple

from msgspec import Struct

from latchwork.core.consequences import Consequence
from latchwork.core.steps import Action, Choice, End, Roll, State
from latchwork.core.task import AnyTask
from latchwork.heists.surroundings import JobStates, Surroundings
from latchwork.heists.turn_clock import Timing
from latchwork.sheets.jobs import Job
from latchwork.sheets.records import Record
from latchwork.solver.floats import CHOICE, EXIT

Consequences = tuple[Consequence, ...]
EdgeLabel = Action | Job | None
"""What an option is: an action, a job to start, or `None` for making the roll that is due."""


class Destination(Struct, frozen=True, gc=False):
    """A node, with the layers that it takes to get there and the consequences of any ending."""

    node: int
    delay: int = 0
    consequences: Consequences = ()


TurnOption = tuple[EdgeLabel, Destination]


class TurnMove(Struct, frozen=True, gc=False):
    """What happens along an edge, which is a result of a roll or an option of a choice.

    Its `delay` is in layers, and includes any wait for the next round.
    """

    chance: float
    delay: int
    seconds: int
    consequences: Consequences
    label: EdgeLabel


TurnEdge = tuple[int, TurnMove]
"""The node that an edge leads to, and what happens on the way."""


class TurnExit(NamedTuple):
    """A way in which a turn ends, and the `records` as it leaves them.

    The device `is_beaten` where the step is passed, and where a fitted trap is left disarmed.
    Below the `least_layer`, that comes after the device's own deadline, and is worth nothing.
    """

    how: Literal["passed", "left", "deceived"]
    records: tuple[Record, ...] = ()
    is_beaten: bool = False
    least_layer: int = 0


class Stance:
    """A character's situation in a turn, apart from the task's state. Many nodes share one.

    The character works by one `way`, and keeps their progress by the `others`. Someone who has
    `just_begun` makes a check before they think of stopping, so no plan goes round in a circle.
    """

    def __init__(
        self,
        around: Surroundings,
        way: int,
        others: JobStates,
        locked_out: bool,
        timing: Timing,
        just_begun: bool,
    ) -> None:
        self.around, self.way, self.others, self.locked_out = around, way, others, locked_out
        self.timing, self.just_begun = timing, just_begun
        task, refusal = around.ways[way]
        assert task is not None
        self.task: AnyTask = task
        self.refused = locked_out or refusal is not None
        self.destinations: dict[State | End, Destination] = {}
        """Where some states and endings have been found to lead."""
        self.stopping: list[TurnEdge] = []
        """The edges of stopping work, where they are the same in every state."""
        self.onward: dict[tuple[int, Consequences, bool], tuple[Stance, int]] = {}

    def progress(self, own: State | None) -> JobStates:
        return with_state(self.others, self.way, None if self.locked_out else own)


class Place(Struct, frozen=True, gc=False):
    """What a node stands for. Its step is made again when it is needed, since steps are large."""

    kind: int
    stance: Stance
    state: State

    @property
    def step(self) -> Roll | Choice:
        step = self.stance.task.step(self.state)
        assert not isinstance(step, End)
        return step


class TurnGraph:
    """The nodes and edges of a turn. A node is `unwalked` until it has been given its edges."""

    def __init__(self) -> None:
        self.kinds = array("b")
        self.moves: dict[TurnMove, int] = {}
        """A number for each different move. A large heist has millions of edges, but few moves."""
        self.edges = array("i")
        """The source, the target and the number of the move, for one edge after another."""
        self.exits: dict[TurnExit, int] = {}
        self._stances: list[Stance | None] = []
        self._states: list[State | None] = []
        self.unwalked: deque[tuple[int, Place, Roll | Choice]] = deque()

    @property
    def edge_count(self) -> int:
        return len(self.edges) // 3

    def place(self, node: int) -> Place | None:
        """What a node stands for, unless it is an exit or the choice of a job."""
        stance, state = self._stances[node], self._states[node]
        return None if stance is None or state is None else Place(self.kinds[node], stance, state)

    @cached_property
    def _nodes(self) -> dict[Place, int]:
        return {place: node for node in range(len(self.kinds)) if (place := self.place(node))}

    def compact(self) -> None:
        """Free what serves only to find a node, which is most of a graph, until it is needed."""
        for stance in {place.stance for place in vars(self).pop("_nodes", ())}:
            stance.destinations.clear()

    def add_edges(self, source: int, edges: list[TurnEdge]) -> None:
        moves = self.moves
        for target, move in edges:
            self.edges.fromlist([source, target, moves.setdefault(move, len(moves))])

    def add_choice(self, options: list[TurnOption]) -> int:
        node = self._node(CHOICE)
        self.add_edges(node, [option_edge(*option) for option in options])
        return node

    def exit(self, way_out: TurnExit) -> int:
        if way_out not in self.exits:
            self.exits[way_out] = self._node(EXIT)
        return self.exits[way_out]

    def _node(self, kind: int, stance: Stance | None = None, state: State | None = None) -> int:
        self.kinds.append(kind)
        self._stances.append(stance)
        self._states.append(state)
        return len(self.kinds) - 1

    def node_at(self, place: Place, step: Roll | Choice) -> int:
        node = self._nodes.setdefault(place, len(self.kinds))
        if node == len(self.kinds):
            self.unwalked.append((self._node(place.kind, place.stance, place.state), place, step))
        return node


def option_edge(label: EdgeLabel, destination: Destination) -> TurnEdge:
    return destination.node, TurnMove(1.0, destination.delay, 0, destination.consequences, label)


def with_state(progress: JobStates, way: int, state: State | None) -> JobStates:
    return (*progress[:way], state, *progress[way + 1 :])
