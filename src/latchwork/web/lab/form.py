"""The lab's form: a control for each option, showing the value that is in force."""

from typing import NamedTuple

from latchwork.core.kinds import Flag, OneOf
from latchwork.core.options import Option
from latchwork.web.lab.question import Lab
from latchwork.web.pages.forms import Field, field_for

_SLIDER_FLOOR = -10
_SLIDER_REACH = 40
_MOST_SLIDER_STEPS = 100


class LabControl(NamedTuple):
    """One option in the lab's form.

    The `field` holds a value only if one was given, and a blank number shows `in_force` faintly.
    Changing it clears the options that it `stands_for`. While it has a value of its own, it
    `overrides` the options that would fill it in.
    """

    field: Field
    is_main: bool
    is_changed: bool
    in_force: int | None
    steps: list[int]
    stands_for: tuple[str, ...]
    overrides: list[str]


def controls(lab: Lab) -> list[LabControl]:
    """The controls in the task's order, with a chart's entry before the options that it fills."""
    task, options = lab.task, lab.task.options()
    names = [
        each
        for name in options
        for each in (*(n for n, filled in task.stands_for.items() if name in filled), name)
    ]
    return [_control(lab, options[name]) for name in dict.fromkeys(names)]


def _control(lab: Lab, option: Option) -> LabControl:
    task, name, given = lab.task, option.name, lab.question.options
    value = given.get(name)
    if value is not None and isinstance(option.kind, Flag | OneOf):
        # A tick box or a list cannot show a value as it was typed.
        value = option.read(value)
    field = field_for(option, value, "")
    is_number = name in lab.numbers
    telling = (*task.example, *list(lab.numbers)[:2], *task.stands_for)
    return LabControl(
        field._replace(value=value) if is_number else field,
        is_main=option.kind.ask or option.required or name in telling,
        is_changed=value is not None and str(value) != str(field.default),
        in_force=lab.in_force.get(name),
        steps=_slider_steps(lab, name) if is_number else [],
        stands_for=task.stands_for.get(name, ()),
        overrides=[
            other
            for other, filled in task.stands_for.items()
            if name in filled and name in given and other in given
        ],
    )


def _slider_steps(lab: Lab, name: str) -> list[int]:
    """The legal values that are seen in play, stretched to reach past the value in force."""
    kind, value = lab.numbers[name], lab.in_force.get(name)
    near = value or 0
    low = max(kind.low, min(_SLIDER_FLOOR, (near - 1) // 10 * 10))
    high = max(low + _SLIDER_REACH, 0)
    while high <= near:
        high = max(2 * high, 10)
    high = min(kind.high, high)
    stride = 1
    while (high - low) // stride > _MOST_SLIDER_STEPS:
        stride *= 10
    steps = lab.legal(name, [low, *range(low // stride * stride, high + 1, stride)])
    return sorted({*steps} if value is None else {*steps, value})
