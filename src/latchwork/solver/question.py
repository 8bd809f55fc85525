"""A question for the solver, and its chance worked out alone."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from latchwork.core.durations import parse_duration
from latchwork.core.errors import BadInput
from latchwork.core.steps import End, State
from latchwork.core.task import AnyTask, Task
from latchwork.core.text import quoted
from latchwork.solver.budget import DEFAULT_BUDGET, Budget, Meter, collector_paused
from latchwork.solver.deadline import Layers, unroll
from latchwork.solver.estimate import require_room
from latchwork.solver.exact import Values
from latchwork.solver.explore import explore
from latchwork.solver.goals import cut_at_spoiling, goal_prizes
from latchwork.solver.graph import Graph
from latchwork.solver.optimise import Game, maximise


class Solved(NamedTuple):
    """The chance of the goal from every node of a graph that has the deadline in it."""

    graph: Graph
    layers: Layers | None
    chances: Values


class Question:
    """A task, a goal and perhaps a deadline, from its start or from any `state`."""

    def __init__(
        self,
        task: AnyTask,
        goal: str = "success",
        within: str | int | None = None,
        state: State | None = None,
        never: Iterable[str] = (),
        budget: Budget = DEFAULT_BUDGET,
    ) -> None:
        if not isinstance(task, Task):
            raise BadInput(f"{quoted(task)} is not a task; make one with latchwork.task().")
        self.task = task
        self.goal = task.goal(goal)
        self.within = None if within is None else parse_duration(within)
        if state is None:
            task.permit()
        self.state: State = task.start() if state is None else state
        self.never = task.match_actions(never)
        self.budget = budget

    def explore(self, meter: Meter) -> tuple[Graph, dict[State | End, int]]:
        return explore(self.task, self.state, self.never, self.within, meter)

    def solve(self, graph: Graph, tables: int, meter: Meter) -> Solved:
        """Solve `graph` for the goal, if the budget has room for so many `tables` of values."""
        layers = None
        if self.within is not None:
            graph, layers = unroll(graph, self.within, tables, meter)
        require_room(graph, tables, meter)
        game = Game(graph.totals, graph.edges, graph.components)
        return Solved(graph, layers, maximise(game, goal_prizes(graph, self.goal), None, meter))

    @collector_paused()
    def chance(self) -> Fraction:
        meter = Meter(self.budget)
        graph, _ = self.explore(meter)
        if self.goal.forbids:
            cut_at_spoiling(graph, self.goal)
        graph, _, chances = self.solve(graph, 1, meter)
        return chances.fraction(graph.start)
