"""Making a task by name."""

import os

from latchwork.core.errors import BadInput
from latchwork.core.task import AnyTask
from latchwork.rules.house import HouseRules
from latchwork.rules.registry import build_task, find_task, ruleset_of


def task(
    name: str, /, *, rules: HouseRules | str | os.PathLike[str] | None = None, **options: object
) -> AnyTask:
    """The task `name`, such as `"thievery pick-lock"`, under house `rules` or a file of them.

    Raises `BadInput` for a wrong option, and `Forbidden` if the rules do not allow the task.
    """
    task_type = find_task(name)
    house = HouseRules.load(rules) if isinstance(rules, str | os.PathLike) else rules
    if not isinstance(house, HouseRules | None):
        raise BadInput("`rules` must be a HouseRules, or the path of a file of them.")
    made = build_task(task_type, options, house[ruleset_of(task_type)] if house else None)
    made.permit()
    return made
