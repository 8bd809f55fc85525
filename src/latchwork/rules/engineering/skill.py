"""What every Engineering check shares: training, the kit, aid, and taking 10 or 20."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Annotated, ClassVar, Literal

from latchwork.core.checks import Check, Grade, Result
from latchwork.core.dice import D20, Dice
from latchwork.core.errors import Forbidden
from latchwork.core.kinds import Flag, Whole
from latchwork.core.steps import Action, Choice, Move, State
from latchwork.core.task import S, Task
from latchwork.rules.engineering.settings import EngineeringRules

Method = Literal["roll", "take-10", "take-20"]

ROLL = Action("roll", "Roll", "A d20 decides.")
TAKE_10 = Action("take-10", "Take 10", "The die counts as a 10; no extra time.")
TAKE_20 = Action("take-20", "Take 20", "The die counts as a 20; takes twenty times as long.")

SUCCESS = Result("success")
NEAR_MISS = Result("near miss")
BAD_MISS = Result("bad miss")
MISS_TIERS = (BAD_MISS.tier, NEAR_MISS.tier, SUCCESS.tier)

_METHODS: dict[Method, tuple[Action, Dice]] = {
    "roll": (ROLL, D20),
    "take-10": (TAKE_10, Dice.taking(10)),
    "take-20": (TAKE_20, Dice.taking(20)),
}


class Ready(State, frozen=True):
    """The state of a task that has no progress to keep: only how the next check is made."""

    method: Method | None = None


class Engineering(Task[S], frozen=True, kw_only=True):
    action_ids: ClassVar[tuple[str, ...]] = (ROLL.id, TAKE_10.id)

    rules: EngineeringRules = EngineeringRules()
    bonus: Annotated[
        int, Whole("The whole Engineering modifier, before the kit's penalty.", -20, 100, ask=True)
    ]
    ranks: Annotated[int, Whole("Ranks in Engineering.", 0, 30, ask=True)] = 1
    no_kit: Annotated[bool, Flag("The character has no engineering kit.")] = False
    in_combat: Annotated[bool, Flag("In combat, or otherwise in danger.")] = False
    aid: Annotated[int, Whole("Allies who passed their check to help.", 0, 10)] = 0

    def permit(self) -> None:
        if not self.ranks:
            raise Forbidden("Engineering is trained only; it needs `ranks` of 1 or more.")

    @cached_property
    def methods(self) -> tuple[Method, ...]:
        """The ways in which a check can be made."""
        return ("roll",) if self.in_combat else ("roll", "take-10")

    def choose_method(self, state_for: Callable[[Method], State]) -> Choice:
        offers = [(_METHODS[method][0], Move(state_for(method))) for method in self.methods]
        return Choice("How do you make the check?", offers, True)

    def method_of(self, chosen: Method | None) -> Method | None:
        """How the next check is made, or `None` if that has yet to be chosen."""
        return chosen or (self.methods[0] if len(self.methods) == 1 else None)

    def check(
        self,
        method: Method,
        dc: int,
        grade: Grade,
        tiers: tuple[str, ...],
        *,
        extra: Mapping[str, int] | None = None,
        secret: bool = False,
    ) -> Check:
        action, dice = _METHODS[method]
        modifiers = {
            "Engineering": self.bonus,
            "no kit": -self.rules.kit_penalty * self.no_kit,
            "aid": self.rules.aid_bonus * self.aid,
            "situation": self.modifier,
            **(extra or {}),
        }
        label = "Engineering" if method == "roll" else f"Engineering ({action.label.lower()})"
        return Check(
            label,
            dice,
            grade,
            modifiers=modifiers,
            dc=dc,
            tiers=tiers,
            secret=secret,
            open_dc=not self.hides_dc,
        )


def by_miss(dc: int, bad_miss: int) -> Grade:
    """Success, a near miss, or a miss by `bad_miss` or more."""

    def grade(_: int, total: int) -> Result:
        return SUCCESS if total >= dc else BAD_MISS if dc - total >= bad_miss else NEAR_MISS

    return grade
