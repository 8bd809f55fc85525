"""Arming an explosive, perhaps so that it is harder to disarm."""

from functools import cached_property
from typing import Annotated, ClassVar

from latchwork.core.checks import Result
from latchwork.core.consequences import Armed, SetOff
from latchwork.core.errors import BadInput, Forbidden
from latchwork.core.kinds import Flag, Whole
from latchwork.core.steps import End, Event, Move, Roll, Step
from latchwork.rules.engineering.skill import (
    MISS_TIERS,
    NEAR_MISS,
    SUCCESS,
    Engineering,
    Method,
    Ready,
    by_miss,
)

_RULE = "Arm Explosives"
_LEAST_CHOSEN_DC = 15
_DC_INCREMENT = 5

_AGAIN = (Event("not-armed", "It is not armed, and you can try again.", _RULE),)
_TOO_SOON = End("set-off", "The explosive goes off too soon.", _RULE, False, (SetOff(True),))


class EngineeringArm(Engineering[Ready], frozen=True, kw_only=True):
    name = "engineering arm"
    summary = "Arm an explosive, at the DC that will be needed to disarm it."
    example: ClassVar = {"bonus": 7, "ranks": 3, "dc": 20}
    hides_dc = False

    dc: Annotated[
        int | None, Whole("A chosen DC of 15, 20, 25 and so on (10 if absent).", 0, 100, ask=True)
    ] = None
    no_detonator: Annotated[bool, Flag("There is no detonator.")] = False

    def validate(self) -> None:
        usual = self.rules.arm_dc
        if self._dc != usual and (self._dc < _LEAST_CHOSEN_DC or self._dc % _DC_INCREMENT):
            raise BadInput(
                f"`dc` for arming is {usual}, or a chosen 15, 20, 25 and so on, not {self._dc}."
            )

    def permit(self) -> None:
        super().permit()
        if self.no_detonator:
            raise Forbidden("Arming an explosive needs a detonator.")

    @cached_property
    def methods(self) -> tuple[Method, ...]:
        return ("roll", "take-10")

    def start(self) -> Ready:
        return Ready()

    def step(self, state: Ready) -> Step:
        if state.method is None:
            return self.choose_method(Ready)
        grade = by_miss(self._dc, self.rules.bad_miss)
        return Roll(self.check(state.method, self._dc, grade, MISS_TIERS), self._settle, True)

    def _settle(self, result: Result) -> Move:
        seconds = self.rules.arm_time
        if result == SUCCESS:
            armed = End("armed", "The explosive is armed.", _RULE, True, (Armed(self._dc),))
            return Move(armed, seconds)
        return Move(Ready(), seconds, _AGAIN) if result == NEAR_MISS else Move(_TOO_SOON, seconds)

    @property
    def _dc(self) -> int:
        return self.rules.arm_dc if self.dc is None else self.dc
