"""What every Engineering check shares: training, the kit, aid, and taking 10 or 20."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, ClassVar, Literal, TypeVar

from latchwork import game
from latchwork.rules.engineering.settings import EngineeringRules

ENGINEERING = "Engineering"
SKILLS = (
    *("Acrobatics", "Athletics", "Bluff", "Computers", "Culture", "Diplomacy", "Disguise"),
    *(ENGINEERING, "Intimidate", "Life Science", "Medicine", "Mysticism", "Perception"),
    *("Physical Science", "Piloting", "Profession", "Sense Motive", "Sleight of Hand", "Stealth"),
    "Survival",
)

S = TypeVar("S", bound=game.State)
Method = Literal["roll", "take-10", "take-20"]

SUCCESS = game.Result("success")
FAILURE = game.Result("failure")
GREAT_SUCCESS = game.Result("great success")
NEAR_MISS = game.Result("near miss")
BAD_MISS = game.Result("bad miss")
MISS_TIERS = (BAD_MISS.tier, NEAR_MISS.tier, SUCCESS.tier)

_METHODS: dict[Method, tuple[str, str, game.Dice]] = {
    "roll": ("Roll", "You roll a d20.", game.D20),
    "take-10": ("Take 10", "The die counts as a 10.", game.Dice.taking(10)),
    "take-20": ("Take 20", "The die counts as a 20.", game.Dice.taking(20)),
}


class MethodState(game.State, frozen=True):
    """The state of a task that keeps no progress. It holds only how the next check is made."""

    method: Method | None = None


class Engineering(game.Task[S], frozen=True, kw_only=True):
    """A task of the Engineering skill. A subclass gives its steps."""

    usual_axes = ("bonus", "dc")
    action_ids: ClassVar[tuple[str, ...]] = ("roll", "take-10")

    rules: EngineeringRules = EngineeringRules()
    bonus: Annotated[
        int,
        game.Whole("The whole Engineering modifier, before the kit's penalty.", -20, 100, ask=True),
    ]
    ranks: Annotated[int, game.Whole("Ranks in Engineering.", 0, 30, ask=True)] = 1
    no_kit: Annotated[bool, game.Flag("The character has no engineering kit.")] = False
    in_combat: Annotated[bool, game.Flag("The character is in combat, or otherwise in danger.")] = (
        False
    )
    aid: Annotated[int, game.Whole("How many allies have passed their check to help.", 0, 10)] = 0

    @property
    def skill_used(self) -> str:
        """The skill that is rolled. The kit and the rank unlocks apply only to Engineering."""
        return ENGINEERING

    def permit(self) -> None:
        if not self.ranks:
            raise game.Forbidden("Engineering is trained only; it needs `ranks` of 1 or more.")

    @cached_property
    def methods(self) -> tuple[Method, ...]:
        """The ways in which a check can be made."""
        return ("roll",) if self.in_combat else ("roll", "take-10")

    def method_action(
        self, method: Method, cost: str, risk: str, seconds: tuple[int, int]
    ) -> game.Action:
        """The offer to make a check by `method`. `cost` is a sentence that says what it takes."""
        label, effect, _ = _METHODS[method]
        rolls, told = method == "roll", label.replace("Roll", "rolls").replace("Take", "takes")
        return game.Action(method, label, f"{cost} {effect}", risk, rolls, seconds, told)

    def method_of(self, chosen: Method | None) -> Method | None:
        """How the next check is made, or `None` if that has yet to be chosen."""
        # A fight that has broken out since can take away the method that was chosen.
        methods = self.methods
        return chosen if chosen in methods else methods[0] if len(methods) == 1 else None

    def check(
        self,
        method: Method,
        dc: int,
        grade: game.Grade,
        tiers: tuple[str, ...],
        *,
        extra: Mapping[str, int] | None = None,
        secret: bool = False,
    ) -> game.Check:
        name, _, dice = _METHODS[method]
        skill = self.skill_used
        modifiers = {
            skill: self.bonus,
            "no kit": -self.rules.kit_penalty * (self.no_kit and skill == ENGINEERING),
            "aid": self.rules.aid_bonus * self.aid,
            "situation": self.modifier,
            **(extra or {}),
        }
        label = skill if method == "roll" else f"{skill} ({name.lower()})"
        return game.Check(
            label,
            dice,
            grade,
            modifiers=modifiers,
            dc=dc,
            tiers=tiers,
            passing=(SUCCESS.tier, GREAT_SUCCESS.tier),
            secret=secret,
            open_dc=not self.hides_dc,
        )


class Memoryless(Engineering[MethodState], frozen=True, kw_only=True):
    """A task in which each try starts afresh."""

    def start(self) -> MethodState:
        return MethodState()

    def paused(self, state: MethodState) -> MethodState:
        return MethodState()


def choose_method(actions: Sequence[game.Action], state: game.State) -> game.Choice:
    """The choice of how to make the check, for a state that has a `method` field."""
    offers = [(action, game.Move(state.but(method=action.id))) for action in actions]
    return game.Choice("How do you make the check?", offers, True)


def by_miss(dc: int, bad_miss: int) -> game.Grade:
    """Success, a near miss, or a miss by `bad_miss` or more."""

    def grade(_: int, total: int) -> game.Result:
        return SUCCESS if total >= dc else BAD_MISS if dc - total >= bad_miss else NEAR_MISS

    return grade
