"""A campaign's one game time, and how work and the GM move it.

The clock is the sum of its ticks. Undo and override change one tick and apply the later ones
again, so that time always adds up as if the step had gone that way from the start.
"""

from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from latchwork.core.durations import ROUND

SCENE = ""
"""The key of the deadline that holds for every target."""

TickKind = Literal[
    "begin",
    "work",
    "resume",
    "advance",
    "spend",
    "deadline",
    "change",
    "timer",
    "due",
    "heist",
    "passed",
    "seems-passed",
]


class Tick(Struct, frozen=True, omit_defaults=True):
    """One thing that happens to the clock.

    | kind | meaning |
    |---|---|
    | `begin` | `character` starts on a target, perhaps `meanwhile` |
    | `work` | `character` works for `seconds`, or until `ends` in a step saved in format 1 |
    | `advance` | everyone catches up with the clock, which then moves on by `seconds` |
    | `spend` | the same, for an act such as a search, whose time is taken back only with it |
    | `deadline` | the target's deadline is `seconds` from now, or is lifted if that is `None` |
    | `change` | `targets` changed `seconds` ago, and `workers` cannot go on from before that |
    | `timer` | the target is set to change by itself, counting from now |
    | `due` | a timer runs out |
    | `resume` | `character` goes on `seconds` after the clock's time or, `meanwhile`, their own |
    | `heist` | a heist begins, and all work goes on from its start |
    | `passed` | the heist got past `targets`, `seconds` ago |
    | `seems-passed` | the party believes that it did |

    A tick that `character` causes happens at their time, and any other at the clock's.
    """

    kind: TickKind
    character: str | None = None
    targets: tuple[str, ...] = ()
    seconds: int | None = None
    meanwhile: bool = False
    workers: tuple[str, ...] = ()
    ends: int | None = None


class Clock(Struct, frozen=True, omit_defaults=True):
    """The game time, which is `now` in seconds, and all that is placed in it.

    The latest attempt that was not begun meanwhile is `leader`'s, and began at `began`. A
    character's work has reached `busy_until`, or else `caught_up`. `changed` holds when each
    target changed since that attempt began. `deadlines` are by target, or under `SCENE`.
    `passed` holds when the latest heist got past each device, and `seems_passed` when the party
    believes that it did.
    """

    now: int = 0
    caught_up: int = 0
    began: int = 0
    leader: str | None = None
    busy_until: dict[str, int] = {}
    changed: dict[str, int] = {}
    deadlines: dict[str, int] = {}
    heist_began: int = 0
    passed: dict[str, int] = {}
    seems_passed: dict[str, int] = {}

    @property
    def next_round(self) -> int:
        """The game time, or in mid-round the start of the next round."""
        return self.now + -self.now % ROUND

    def time_of(self, character: str | None) -> int:
        """The time at which a character's open attempt takes its next step."""
        return self.now if character is None else self.busy_until.get(character, self.caught_up)

    def start_of(self, character: str, target: str, meanwhile: bool = False) -> int:
        """The time at which new work would begin, which is always the start of a round."""
        if not meanwhile:
            return self.next_round
        earliest = max(self.began, self.time_of(character), self.changed.get(target, 0))
        return earliest + -earliest % ROUND

    def seconds_left(self, *keys: str, at: int | None = None) -> int | None:
        """The time from now, or from `at`, to the earliest of these deadlines, if any is set."""
        deadlines = [self.deadlines[key] for key in keys if key in self.deadlines]
        return max(0, min(deadlines) - (self.now if at is None else at)) if deadlines else None

    def after(self, tick: Tick) -> "Clock":
        who, seconds = tick.character, tick.seconds or 0
        match tick.kind:
            case "begin" if who:
                start = self.start_of(who, tick.targets[0], tick.meanwhile)
                clock = self._busy({who: start})
                if tick.meanwhile:
                    return clock
                return replace(clock, began=start, leader=who, changed={})
            case "work" if who:
                ends = self.time_of(who) + seconds if tick.ends is None else tick.ends
                return self._busy({who: max(ends, self.caught_up)})
            case "resume" if who:
                own = min(self.time_of(who) + seconds, self.now)
                start = max(own if tick.meanwhile else self.now + seconds, self.heist_began)
                return replace(self, busy_until=self.busy_until | {who: start})
            case "advance" | "spend":
                now = self.now + seconds
                afresh = replace(self, leader=None, busy_until={}, changed={})
                return replace(afresh, now=now, caught_up=now, began=now)
            case "deadline":
                kept = {key: at for key, at in self.deadlines.items() if key not in tick.targets}
                if tick.seconds is not None:
                    kept |= dict.fromkeys(tick.targets, self.now + seconds)
                return replace(self, deadlines=kept)
            case "change":
                at = self.time_of(who) - seconds
                clock = self._busy({each: max(at, self.time_of(each)) for each in tick.workers})
                return replace(clock, changed=self.changed | dict.fromkeys(tick.targets, at))
            case "heist":
                start = self.next_round
                return Clock(self.now, start, start, deadlines=self.deadlines, heist_began=start)
            case "passed":
                return replace(self, passed=self._dated(tick) | self.passed)
            case "seems-passed":
                return replace(self, seems_passed=self._dated(tick) | self.seems_passed)
        return self

    def _dated(self, tick: Tick) -> dict[str, int]:
        return dict.fromkeys(tick.targets, self.time_of(tick.character) - (tick.seconds or 0))

    def _busy(self, until: dict[str, int]) -> "Clock":
        now = max([self.now, *until.values()])
        return replace(self, now=now, busy_until=self.busy_until | until)


class Schedule(NamedTuple):
    """What places a character's attempt at a target in game time, whatever the clock says.

    A `reaction` takes no account of deadlines. An `open` attempt is `waiting` until its first step.
    """

    character: str
    target: str
    reaction: bool
    open: bool
    waiting: bool
    meanwhile: bool

    def begins(self, clock: Clock) -> int:
        """The game time at which the next step starts."""
        if self.reaction:
            return clock.now
        if self.open:
            return clock.next_round if self.waiting else clock.time_of(self.character)
        return clock.start_of(self.character, self.target, self.meanwhile)

    def seconds_left(self, clock: Clock) -> int | None:
        if self.reaction or not clock.deadlines:
            return None
        return clock.seconds_left(SCENE, self.target, at=self.begins(clock))
