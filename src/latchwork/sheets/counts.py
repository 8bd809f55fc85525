"""What a task needs in order to count successes that belong to the device, and to cap tries."""

from typing import Annotated, ClassVar, NamedTuple

from latchwork.core.consequences import Consequence
from latchwork.core.durations import ROUND
from latchwork.core.kinds import Duration, Flag, Whole
from latchwork.core.steps import End
from latchwork.core.task import Gauge
from latchwork.sheets.noticing import HazardRules
from latchwork.sheets.ways import MOST_SUCCESSES

MOST_PARTS = 20
MOST_EARNED = MOST_SUCCESSES * MOST_PARTS

SuccessesEarned = Annotated[
    int | None, Whole("The successes already earned on the device.", 0, MOST_EARNED)
]
MoreStages = Annotated[bool, Flag("Success does not beat the device, but opens its next stage.")]


class Earned(Consequence, frozen=True, tag="earned"):
    """The way that is being worked now has this many `successes`. A check may leave `traces`."""

    is_running_total = goes_without_saying = True

    successes: int
    traces: bool = False

    @property
    def text(self) -> str:
        return f"Successes on the device so far: {self.successes}."


class StageDone(Consequence, frozen=True, tag="stage-done"):
    """The way that is being worked is complete, which opens the device's next stage."""

    text = "The next stage is open."
    goes_without_saying = True


STAGE_DONE = End(
    "stage-done", "That stage is done, and the next is open.", "Stages", True, (StageDone(),)
)


class Count(NamedTuple):
    """What a way needs: `each` successes on every one of its `parts`, one part after another.

    The successes on all of its parts are counted as one number.
    """

    each: int
    parts: int = 1

    @property
    def needed(self) -> int:
        return self.each * self.parts

    def after(self, earned: int, gained: int) -> int:
        """The count once a check has `gained` successes, which go to one part only."""
        return earned + min(gained, self.each - earned % self.each)

    def place(self, earned: int) -> tuple[int, int]:
        """The part that the work has reached, from 1, and the successes on that part."""
        part = min(max(earned // self.each, 0), self.parts - 1)
        return part + 1, min(earned - part * self.each, self.each)

    def gauges(self, earned: int) -> tuple[Gauge, ...]:
        successes = Gauge("Successes", self.place(earned)[1], self.each)
        done = Gauge("Parts done", min(earned // self.each, self.parts), self.parts)
        if self.parts == 1:
            return (successes,)
        return (successes, done) if self.each > 1 else (done,)


class CountingRules(HazardRules, frozen=True, kw_only=True):
    """The house rules of work that is done one check at a time, whose tries a table can cap."""

    out_of_tries: ClassVar = End("out-of-tries", "This character has no tries left.", "House rule")

    check_time: Annotated[int, Duration("The time of each check.")] = ROUND
    most_tries: Annotated[
        int, Whole("The checks that each character may make on a device, or 0 for no cap.", 0, 100)
    ] = 0

    def after_try(self, tries: int) -> int:
        """The count after one more try. With no cap it stays 0, which keeps the states few."""
        return tries + bool(self.most_tries)

    def allows_no_more(self, tries: int) -> bool:
        return 0 < self.most_tries <= tries

    def tries_left(self, tries: int) -> tuple[Gauge, ...]:
        return (Gauge("Tries left", max(0, self.most_tries - tries)),) if self.most_tries else ()
