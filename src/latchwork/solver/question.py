"""A question for the solver, and its chance worked out alone."""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property

from latchwork.core.durations import parse_duration
from latchwork.core.errors import BadInput
from latchwork.core.steps import End, State
from latchwork.core.task import AnyTask, Goal, Task
from latchwork.core.text import match_name, quoted
from latchwork.solver.budget import DEFAULT_BUDGET, Budget, Meter
from latchwork.solver.estimate import charge_for_arithmetic
from latchwork.solver.exact import Values
from latchwork.solver.graph import GAVE_UP_NODE, Graph, explore
from latchwork.solver.optimise import Game, maximise
from latchwork.solver.unroll import unroll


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
        names = (never,) if isinstance(never, str) else never
        self.never = tuple(
            match_name(name, task.action_ids, f"an action in {task.name}") for name in names
        )
        self.budget = budget

    def meter(self) -> Meter:
        """A meter that has already paid for walking the rules."""
        meter = Meter(self.budget)
        meter.left = self._explored[1]
        return meter

    @property
    def base(self) -> Graph:
        """The task's own states, with no deadline or goal."""
        return self._explored[0]

    @cached_property
    def _explored(self) -> tuple[Graph, int]:
        meter = Meter(self.budget)
        return explore(self.task, self.state, self.never, meter), meter.left

    @cached_property
    def solved(self) -> tuple[Graph, Values, int]:
        """The graph for the chance alone, each node's chance in it, and the budget left over."""
        base, goal, meter = self.base, self.goal, self.meter()
        edges = base.edges
        if goal.forbids:
            # What follows a spoiled goal cannot matter here, so it is never unrolled.
            edges = [
                [
                    (edge[0], GAVE_UP_NODE, edge[2])
                    if edge[2].consequences and goal.spoiled_by(edge[2].consequences)
                    else edge
                    for edge in node_edges
                ]
                for node_edges in edges
            ]
        graph = base
        if self.within is not None:
            graph = unroll(base, edges, self.within, None, meter)
            edges = graph.edges
        game = Game(graph.totals, edges, graph.components)
        left = meter.left
        charge_for_arithmetic(game, meter)
        return graph, maximise(game, goal_prizes(graph, goal), None, meter), left

    def chance(self) -> Fraction:
        graph, values, _ = self.solved
        return values.fraction(graph.start)


def meets(goal: Goal, end: End) -> bool:
    return end.succeeded and not goal.spoiled_by(end.consequences)


def goal_prizes(graph: Graph, goal: Goal) -> dict[int, int]:
    ends = graph.ends.items()
    return {node: 1 for node, end in ends if meets(goal, end) and node not in graph.spoiled}
