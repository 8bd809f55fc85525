"""Where a heist stands: all that the planner needs, as plain values that can be pickled."""

from typing import Any, Literal, NamedTuple, Self

from msgspec import Struct, structs

from latchwork.core.kinds import Duration
from latchwork.core.options import Settings
from latchwork.sheets.records import Record
from latchwork.sheets.routes import Route


class Pairing(NamedTuple):
    """The names of a character and of a device."""

    character: str
    device: str


class SavedWork(NamedTuple):
    """What one character has done by one job on one device.

    `state` is as `Task.dump_state` gives it, and `options` are those set for the attempt.
    """

    state: dict[str, Any] | None = None
    options: tuple[tuple[str, Any], ...] = ()
    locked_out: bool = False


class LastWork(NamedTuple):
    """The work that was done last.

    Unless the attempt is `under_way`, its character may start again or hand over. An attempt
    that overlaps another can be some seconds `behind` the clock. It goes on from its own time, but
    whatever follows it waits for the clock.
    """

    pairing: Pairing
    job: str
    under_way: bool
    behind: int = 0


class Loss(Struct, frozen=True):
    """One way in which the heist is lost. `tally` names the limit, if one is broken.

    What goes `unnoticed` is a trap if it breaks a limit, and otherwise a secret door.
    """

    cause: Literal["time", "limit", "deceived", "nobody-left", "unnoticed"]
    tally: str | None = None


class HeistEnding(Struct, frozen=True):
    """A heist's win or `loss` at the table, and the `text` that the GM is told of it."""

    loss: Loss | None
    text: str


class HeistPosition(Struct, frozen=True, kw_only=True):
    """A heist at the game time `now`. All deadlines are game times too.

    The route's own time counts from when the heist `began`.
    Once every step is passed, `now` stays at the time when the work ended.

    `tallies` have been counted since the heist began. `works` are by pairing and job. `left` are
    the pairings whose character has left the device. `modifiers` are added to a character's checks.
    A party that is `deceived` about a check has lost. A plan for the players leaves out the
    `secret_jobs`, which are by pairing and job. If there is a `sole_spender`, nobody else chooses
    to spend a stock.
    """

    ruleset: str
    rules: Settings
    records: tuple[Record, ...]
    route: Route
    now: int = 0
    began: int = 0
    scene_deadline: int | None = None
    device_deadlines: dict[str, int] = {}
    tallies: dict[str, int] = {}
    works: dict[Pairing, dict[str, SavedWork]] = {}
    left: frozenset[Pairing] = frozenset()
    worker: LastWork | None = None
    modifiers: dict[str, int] = {}
    deceived: bool = False
    outcome: HeistEnding | None = None
    """How the heist has ended at the table, if it has. That holds whatever the devices are now."""
    secret_jobs: frozenset[tuple[Pairing, str]] = frozenset()
    sole_spender: str | None = None
    approached: str | None = None
    """The device that the party last made for. Any trap that they missed there goes off next."""
    keener: str | None = None
    """A character who is taken to have 1 more in the skills that notice hidden things."""

    def __hash__(self) -> int:
        return hash((self.ruleset, self.route.name, self.now, self.deadline))

    def but(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)

    def held(self, stock: str, character: str | None) -> int:
        return next(int(getattr(each, stock)) for each in self.records if each.name == character)

    def may_spend(self, character: str) -> bool:
        return self.sole_spender in (None, character)

    def allowing(self, within: str | int | None) -> Self:
        """This position as it would be if the route's `within` were changed, if one is given."""
        if within is None:
            return self
        return self.but(route=self.route.replace(within=Duration("").read("within", within)))

    @property
    def deadline(self) -> int | None:
        """The route's deadline or the scene's, whichever is earlier."""
        own = None if self.route.within is None else self.began + self.route.within
        return min((time for time in (own, self.scene_deadline) if time is not None), default=None)

    @property
    def work_time(self) -> int:
        """The game time from which the attempt under way goes on, or else the clock's."""
        return self.now - (self.worker.behind if self.worker and self.worker.under_way else 0)

    @property
    def seconds_left(self) -> int | None:
        return None if self.deadline is None else max(0, self.deadline - self.now)
