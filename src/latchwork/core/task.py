"""A task: one thing that a ruleset lets a character try, with the numbers filled in."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Annotated, Any, ClassVar, Generic, NamedTuple, Self, TypeVar, cast

import msgspec

from latchwork.core.checked_rules import checked_start, checked_step
from latchwork.core.consequences import MISHAPS, Consequence
from latchwork.core.errors import BadInput
from latchwork.core.kinds import Whole
from latchwork.core.options import Declared, Settings, declared_fields
from latchwork.core.steps import End, State, Step, tallies
from latchwork.core.text import match_name

S = TypeVar("S", bound=State)
AnyMethod = TypeVar("AnyMethod", bound=Callable[..., Any])

MISHAP_COST = 1000


def cached_method(method: AnyMethod) -> AnyMethod:
    """Make a task's method work out its answer once for each set of arguments.

    Use it for checks and actions, which are the same in many states.
    """
    return cast(AnyMethod, cached_property(lambda task: lru_cache(8192)(method.__get__(task))))


class Goal(NamedTuple):
    """What a player aims for: success, without adding to any tally in `forbids`."""

    id: str
    label: str
    forbids: tuple[str, ...] = ()

    def spoiled_by(self, consequences: Iterable[Consequence]) -> bool:
        for consequence in consequences:
            tally = consequence.tally
            if tally and tally[0] in self.forbids:
                return True
        return False

    def is_met_by(self, end: End) -> bool:
        """Whether an ending meets the goal, provided that nothing on the way has spoiled it."""
        return end.succeeded and not self.spoiled_by(end.consequences)


SUCCESS = Goal("success", "Success")


class Gauge(msgspec.Struct, frozen=True):
    """One measure of progress or stock. With a `limit` it can be drawn as pips."""

    label: str
    value: int
    limit: int | None = None
    bad: bool = False


class Task(Declared, Generic[S], frozen=True, kw_only=True, dict=True):
    """One thing that a character can try. Its fields are its options, and `step` is its rule."""

    name: ClassVar[str]
    """`ruleset task`, as typed on the command line."""
    summary: ClassVar[str]
    example: ClassVar[Mapping[str, object]] = {}
    """Options that make a typical question, for forms to start from."""
    usual_axes: ClassVar[tuple[str, ...]] = ()
    """The numbers that are most worth varying: the character's skill, then the difficulty."""
    stands_for: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """Each option, such as a chart's entry, that fills in other options when they are left out."""
    goals: ClassVar[tuple[Goal, ...]] = (SUCCESS,)
    action_ids: ClassVar[tuple[str, ...]] = ()
    """Every action that a player can be offered."""
    cost_weights: ClassVar[Mapping[str, int]] = {MISHAPS: MISHAP_COST}
    """What one of each tally adds to the cost, which breaks ties between equal chances."""
    mishap_means: ClassVar[str] = ""
    """What counts as a mishap in this task, as the end of the sentence "A mishap here is ..."."""
    plain_stocks: ClassVar[tuple[str, ...]] = ()
    """The stocks whose amount makes no difference until it is too small to pay.

    Each is a field of the state, and every move that lowers it is marked with `Spent`. A move that
    it cannot pay for is not offered, or ends the work without success. The solver then walks the
    rules once, and not once for every amount."""
    hides_dc: ClassVar[bool] = True
    """Whether odds and advice would tell a player something that only the GM knows."""
    rolls_dice: ClassVar[bool] = True

    rules: Settings = Settings()
    modifier: Annotated[int, Whole("The GM's situational modifier to each check.", -50, 50)] = 0
    next_modifier: Annotated[int, Whole("The GM's modifier to the next check only.", -50, 50)] = 0
    secret_rolls: bool | None = None
    """Set where the GM has made the rolls secret, or open, whatever the rules say."""
    dc_hidden: bool = False
    """Set for a player who does not know the DC. The states and moves stay the same, but no
    action or gauge may then be worded in a way that tells how hard the task is."""

    def __init_subclass__(cls, **settings: Any) -> None:
        super().__init_subclass__(**settings)
        # The built-in games are held by tests, and are spared the cost.
        if not cls.__module__.startswith("latchwork."):
            for name, checked in (("start", checked_start), ("step", checked_step)):
                if name in vars(cls):
                    setattr(cls, name, checked(vars(cls)[name]))

    def __post_init__(self) -> None:
        wanted = type(self.standard_rules())
        if not isinstance(self.rules, wanted):
            raise BadInput(f"`rules` for {self.name} must be a {wanted.__name__}.")
        super().__post_init__()
        if abs(self.modifier + self.next_modifier) > 50:
            raise BadInput("`modifier` and `next_modifier` must add up to between −50 and 50.")

    def start(self) -> S:
        raise NotImplementedError

    def step(self, state: S) -> Step:
        """What comes next. It must not draw a random number, print or store anything."""
        raise NotImplementedError

    def permit(self) -> None:
        """Raise `Forbidden`, naming the rule, if this character may not begin a check."""

    def worked_out(self) -> dict[str, int]:
        """The value in force of each number that may be left out, such as a DC from a chart."""
        return {}

    def progress(self, state: S) -> tuple[Gauge, ...]:
        return ()

    def believed(self, state: S) -> S:
        """The state as the character believes it to be. If they are wrong, they must not win."""
        return state

    def simplified(self, state: S) -> S:
        """A state with the same future, which lets the solver treat many states as one."""
        return state

    def margin(self) -> dict[str, int]:
        """Options that change the odds only through their sum, each with its sign.

        With `{"bonus": 1, "dc": -1}`, a sweep solves +5 against DC 20 and +6 against DC 21 once.
        """
        return {}

    def paused(self, state: S) -> S:
        """The state once work stops. A choice that has not been acted on is open again."""
        return state

    def resumed(self, state: S) -> S:
        """A state saved earlier, with its resources taken afresh from this task's options."""
        return state

    def restarted(self, last: S) -> S:
        """Where a new attempt begins, after one that ended in the step from `last`."""
        return self.start()

    def after_spending(self, stock: str, amount: int) -> Self:
        """This task for a character who has since spent so much of a stock."""
        held = getattr(self, stock, None)
        return self.replace(**{stock: held - amount}) if held else self

    @classmethod
    def standard_rules(cls) -> Settings:
        """The task's house rules with nothing changed."""
        settings: Settings = declared_fields(cls)["rules"].default
        return settings

    @classmethod
    def goal(cls, name: str) -> Goal:
        goals = {goal.id: goal for goal in cls.goals}
        return goals.get(name) or goals[match_name(name, goals, f"a goal of {cls.name}")]

    @classmethod
    def match_actions(cls, names: str | Iterable[str]) -> tuple[str, ...]:
        given = (names,) if isinstance(names, str) else names or ()
        return tuple(match_name(name, cls.action_ids, f"an action in {cls.name}") for name in given)

    @classmethod
    def cost_of(cls, consequences: Iterable[Consequence]) -> int:
        weights = cls.cost_weights
        return sum(weights.get(name, 0) * count for name, count in tallies(consequences).items())

    def dump_state(self, state: S) -> dict[str, Any]:
        """A state as plain values for JSON."""
        return dict(msgspec.to_builtins(state))

    def load_state(self, saved: Mapping[str, Any]) -> S:
        try:
            return msgspec.convert(saved, type(self.start()))
        except msgspec.ValidationError as error:
            raise BadInput(f"That is not a state of {self.name}: {error}.") from None


AnyTask = Task[Any]
