"""The three things that a rule can say next: roll, choose or end.

Play walks these steps with dice and the solver walks them with probabilities.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, Self, final

from msgspec import Struct

from latchwork.core.checks import Check, Result
from latchwork.core.consequences import Consequence


class State(Struct, frozen=True, gc=False):
    """Where an attempt stands. A ruleset's subclass holds plain values only, so it fits JSON."""

    if TYPE_CHECKING:

        def but(self, **changes: Any) -> Self:
            """This state with some fields changed, as in `state.but(tries=2)`."""

    else:
        but = Struct.__replace__  # It is written in C, and the solver calls it for every move.


class Event(Struct, frozen=True):
    """Something that happened, and the rule that says so. A `secret` one is for the GM alone."""

    id: str
    template: str
    rule: str
    secret: bool = False
    values: tuple[int | str, ...] = ()

    def of(self, *values: int | str) -> "Event":
        """This event with the blanks of its template filled in."""
        return Event(self.id, self.template, self.rule, self.secret, values)

    @property
    def text(self) -> str:
        return self.template.format(*self.values)


@final
class End(Struct, frozen=True, cache_hash=True):
    """How an attempt ends. A deceived character is shown the `believed` ending in its place."""

    id: str
    text: str
    rule: str
    succeeded: bool = False
    consequences: tuple[Consequence, ...] = ()
    believed: "End | None" = None


class Move(Struct, frozen=True, gc=False):
    """A change of state, and the time that it takes. Everyone sees its consequences."""

    to: State | End
    seconds: int = 0
    events: tuple[Event, ...] = ()
    consequences: tuple[Consequence, ...] = ()


class Action(Struct, frozen=True):
    """One of the things on offer in a choice.

    `detail` says what it does and what it costs, and `risk` the worst that can come of it. If it
    `rolls`, it leads straight to a roll, and a page makes the choice and the roll in one tap.
    `seconds` is the least and the most time that it can take, for all that the player knows.
    `told` is how a heist's plan says it after a name, such as "rerolls a critical failure".
    """

    id: str
    label: str
    detail: str = ""
    risk: str = ""
    rolls: bool = False
    seconds: tuple[int, int] = (0, 0)
    told: str = ""


@final
class Roll(Struct, frozen=True):
    """A step that dice decide. `may_stop` marks a new check, before which a player may give up.

    `about` says what making the roll takes and risks, in the way that a choice's offers do.
    """

    check: Check
    then: Callable[[Result], Move]
    may_stop: bool = False
    about: Action | None = None


@final
class Choice(Struct, frozen=True):
    """A step that someone decides, among `offers` in order of preference.

    A choice that follows a roll, and can rarely help, names the offer that is its `default`. A
    table is then not asked: the default is taken, and the others stay on offer beside the result.
    To the solver it is a choice like any other. A heist's plan names it by its `occasion`, such as
    "For a Bad Thing", unless the way that its offers are `told` makes that plain.
    """

    prompt: str
    offers: Sequence[tuple[Action, Move]]
    may_stop: bool = False
    by: Literal["player", "gm"] = "player"
    default: str | None = None
    occasion: str = ""


Step = Roll | Choice | End

GAVE_UP = End("gave-up", "The work is given up; progress so far is kept.", "Giving up")
OUT_OF_TIME = End("out-of-time", "Time runs out before the work is done.", "Deadline")
GIVE_UP = Action("give-up", "Give up", "Stop here. Your progress is kept.")


def cut_short(move: Move, seconds_left: int | None) -> Move:
    """The move itself if there is time for it. Otherwise it has no effect, and time runs out."""
    if seconds_left is None or move.seconds <= seconds_left:
        return move
    return Move(OUT_OF_TIME, seconds_left)


def tallies(consequences: Iterable[Consequence]) -> dict[str, int]:
    """The consequences that have a cost, added up by kind."""
    totals: dict[str, int] = {}
    for consequence in consequences:
        if tally := consequence.tally:
            totals[tally[0]] = totals.get(tally[0], 0) + tally[1]
    return totals
