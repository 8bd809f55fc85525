"""Advice at any point of an attempt, from one solve."""

from collections.abc import Iterable

from latchwork.core.errors import OverBudget
from latchwork.core.steps import State
from latchwork.core.task import SUCCESS, AnyTask, Goal
from latchwork.solver.budget import DEFAULT_BUDGET, Budget
from latchwork.solver.plan import Advice, Plan
from latchwork.solver.question import Question


class Advisor:
    """Keeps its last plan, and solves again only for a task or a state that it does not cover."""

    def __init__(
        self, goal: str = "success", never: Iterable[str] = (), budget: Budget = DEFAULT_BUDGET
    ) -> None:
        self._goal = goal
        self._never = tuple(never)
        self._budget = budget
        self._plan: Plan | None = None
        self._too_large: AnyTask | None = None

    def advise(
        self, task: AnyTask, state: State, seconds_left: int | None = None, spoiled: bool = False
    ) -> Advice | None:
        """Advice for the state that the character believes, or `None` beyond the budget.

        `spoiled` says that something which the goal forbids has already happened.
        """
        if task == self._too_large:
            return None
        state = task.believed(state)
        goal = task.goal(SUCCESS.id if spoiled else self._goal)
        plan, node = self._plan, None
        if plan and _serves(plan.question, task, goal, seconds_left):
            node = plan.find(state, seconds_left, spoiled)
        if plan is None or node is None:
            try:
                plan = Plan(Question(task, goal.id, seconds_left, state, self._never, self._budget))
            except OverBudget:
                # Asking again at every step would stall the table each time.
                self._too_large = task
                return None
            self._plan, node = plan, plan.graph.start
        return plan.advice(node, spoiled)


def _serves(question: Question, task: AnyTask, goal: Goal, seconds_left: int | None) -> bool:
    """A plan for any goal also covers plain success, for after that goal is spoiled."""
    same_clock = (question.within is None) == (seconds_left is None)
    return question.task == task and same_clock and goal in (question.goal, SUCCESS)
