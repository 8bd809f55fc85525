"""A device that keeps the successes earned on it, so that a party can share the work."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

import msgspec

from latchwork.core.consequences import Consequence, SetOff
from latchwork.core.kinds import Flag, ListOf, Whole
from latchwork.core.options import Settings
from latchwork.sheets.counts import MOST_EARNED, MOST_PARTS, Count, Earned, StageDone
from latchwork.sheets.devices import DISABLED, WORKING
from latchwork.sheets.fields import like, placed
from latchwork.sheets.forcing import Broken
from latchwork.sheets.hazards import JAMMED, Hazard
from latchwork.sheets.records import Moment, Record, Target
from latchwork.sheets.skills import SkilledCharacter
from latchwork.sheets.ways import MOST_WAYS, Way

_MARKS = ("traces", "broken")


class CountedWay(Way, frozen=True, kw_only=True):
    """A way that may have to be done on several parts, or only after other ways."""

    listed_last = placed(Way.listed_last, successes="parts stage")

    parts: Annotated[
        int, Whole("How many parts each need those successes, one after another.", 1, MOST_PARTS)
    ] = 1
    stage: Annotated[
        int, Whole("It opens once a way of each earlier stage is complete.", 1, MOST_WAYS)
    ] = 1

    def task_options(self) -> dict[str, object]:
        return {**super().task_options(), "parts": self.parts}


class CountingHazard(Hazard, frozen=True, kw_only=True):
    """A hazard that counts the successes on each of its ways, whoever earned them.

    Its tasks take the options `parts`, `earned: SuccessesEarned` and `traces`, and tell of each new
    count with `Earned`. Where their option `more_stages: MoreStages` is set, they end in
    `STAGE_DONE`.
    """

    successes: Annotated[int | None, like(Way, "successes")] = None
    parts: Annotated[int, like(CountedWay, "parts")] = 1
    way: Annotated[
        tuple[CountedWay, ...],
        like(Hazard, "way").of(CountedWay, "Athletics, dc 20, successes 2, parts 4, stage 2"),
    ] = ()
    pooled: Annotated[bool, Flag("All the ways of a stage add to one count of successes.")] = False
    needs_tools: Annotated[bool, Flag("Disabling it takes the tools that a lock does.")] = False
    no_check: Annotated[
        bool, Flag("The party passes it with no check once they know of it, like a trip wire.")
    ] = False
    force_dc: Annotated[
        int | None, Whole("The DC to force it open. Without one it cannot be forced.", 0, 100)
    ] = None
    broken: Annotated[bool, Flag("It has been broken open.")] = False
    stage_reached: Annotated[
        int, Whole("The stage that the party has reached.", 1, MOST_WAYS + 1)
    ] = 1
    earned: Annotated[
        tuple[int, ...],
        ListOf(
            "The successes earned on it so far, for each way in order.",
            Whole("", 0, MOST_EARNED),
            0,
            MOST_WAYS + 1,
        ),
    ] = ()
    traces: Annotated[bool, Flag("The work on it so far has left traces.")] = False

    own_way_fields: ClassVar[Mapping[str, str]] = {"successes": "successes", "parts": "parts"}
    set_by_play = (*Hazard.set_by_play, "earned", "traces", "stage_reached", "broken")
    only_for: ClassVar[Mapping[str, tuple[str, ...]]] = {
        **Hazard.only_for,
        **dict.fromkeys(("needs_tools", "no_check"), ("trap",)),
        **dict.fromkeys(("force_dc", "broken"), ("lock",)),
    }
    listed_last = (
        *("successes", "parts", "force_dc", "needs_tools", "no_check"),
        *placed(Hazard.listed_last, way="pooled"),
        *("earned", "stage_reached", "traces", "broken"),
    )

    @property
    def has_own_way(self) -> bool:
        if self.no_check or self.force_dc is not None:
            return any(getattr(self, field) is not None for field in self.dc_fields)
        return super().has_own_way

    @property
    def is_avoided(self) -> bool:
        return self.no_check and self.shown

    @staticmethod
    def can_be_forced(target: Target) -> bool:
        """The `fits` of a game's job for forcing. Its `closed` is `unless_forceable`."""
        return isinstance(target, CountingHazard) and target.force_dc is not None

    def unless_forceable(self) -> str | None:
        """Why it cannot be forced now. A lock that cannot be picked can still be forced."""
        return self.unless_in(WORKING, JAMMED)

    # Stages

    @property
    def stages(self) -> list[int]:
        return sorted({_stage_of(way) for way in self.ways})

    @property
    def open_stage(self) -> int:
        """The stage whose ways can be tried."""
        stages = self.stages or [1]
        return next((stage for stage in stages if stage >= self.stage_reached), stages[-1])

    @property
    def later_stages(self) -> list[list[Way]]:
        later = (stage for stage in self.stages if stage > self.open_stage)
        return [[way for way in self.ways if _stage_of(way) == stage] for stage in later]

    def way_closed(self, way: Way) -> str | None:
        if not self.way or _stage_of(way) == self.open_stage:
            return None
        if _stage_of(way) < self.open_stage:
            return f"That stage of {self.name} is already done."
        return f"An earlier stage of {self.name} must be done first."

    def status(self) -> tuple[str, ...]:
        stages, phrases = self.stages, ["broken"] * self.broken
        if len(stages) > 1 and self.known_state == WORKING:
            phrases.append(f"stage {stages.index(self.open_stage) + 1} of {len(stages)}")
        return (*super().status(), *phrases)

    def true_status(self) -> tuple[str, ...]:
        return (*self.status(), *super().true_status())

    # Successes

    def successes_needed(self, way: Way, rules: Settings) -> int:
        """The successes that each part of a way needs."""
        return way.successes or 1

    def count_for(self, way: Way, rules: Settings) -> Count:
        return Count(self.successes_needed(way, rules), _parts_of(way))

    def earned_on(self, way: Way) -> int:
        """The successes that count for a way, which in a pool are those of its whole stage."""
        counts = self.counts
        if not self.pooled:
            return counts.get(way.id, 0)
        alike = (each for each in self.ways if _stage_of(each) == _stage_of(way))
        return max(counts.get(each.id, 0) for each in alike)

    def part_reached(self, rules: Settings) -> tuple[int, int] | None:
        """The part that the work has reached, and their number, if an open way has several."""
        if self.state != WORKING or all(_parts_of(way) == 1 for way in self.ways):
            return None
        if not (ways := [way for way in self.ways if not self.way_closed(way)]):
            return None
        # In a pool, a way that nobody has worked must not lend its parts: it may be hidden.
        furthest = max(ways, key=lambda way: (self.counts.get(way.id, 0), _parts_of(way)))
        count = self.count_for(furthest, rules)
        return (count.place(self.earned_on(furthest))[0], count.parts) if count.parts > 1 else None

    def loses_successes(self, rules: Settings) -> bool:
        """Whether going off undoes the work that has been done on it."""
        return True

    @property
    def counts(self) -> dict[str, int]:
        """The successes earned, by the id of each way that has any."""
        return {way.id: count for way, count in zip(self.ways, self.earned, strict=False) if count}

    def with_counts(self, counts: Mapping[str, int]) -> Self:
        earned = [counts.get(way.id, 0) for way in self.ways]
        while earned and not earned[-1]:
            earned.pop()
        return self.replace(earned=tuple(earned))

    def task_options(self, way: Way, who: SkilledCharacter) -> dict[str, object]:
        more_stages = _stage_of(way) < self.stages[-1]
        return {**super().task_options(way, who), "traces": self.traces, "more_stages": more_stages}

    def progress_on(self, way: Way, rules: Settings) -> dict[str, object]:
        # A way that needs no more than the others have pooled still takes a success of its own.
        pooled = min(self.earned_on(way), self.count_for(way, rules).needed - 1)
        return {"earned": max(self.counts.get(way.id, 0), pooled)}

    def after(self, consequence: Consequence, moment: Moment) -> Self:
        match consequence:
            case Earned(successes, traces) if moment.way and (self.state == WORKING or self.due):
                counted = self.with_counts({**self.counts, moment.way: successes})
                return counted.replace(traces=self.traces or traces)
            case StageDone() if way := self.way_with(moment.way):
                # A companion may have finished the same stage a moment before.
                return self.replace(stage_reached=max(self.stage_reached, _stage_of(way) + 1))
            case Broken():
                return self.replace(broken=True)
            case SetOff():
                fired = super().after(consequence, moment).replace(traces=True)
                loses = self.loses_successes(moment.world.rules)
                return fired.replace(earned=(), stage_reached=1) if loses else fired
        return super().after(consequence, moment)

    @classmethod
    def build(cls, given: Mapping[str, object], base: Record | None = None) -> Self:
        """A device that keeps the work done on it, unless an edit makes it work again."""
        device = super().build(given, base)
        if not isinstance(base, CountingHazard) or device.earned != base.earned:
            return device
        if device.state == WORKING and base.state == DISABLED:
            marks = {name: getattr(device, name) > getattr(base, name) for name in _MARKS}
            return device.replace(earned=(), stage_reached=1, **marks)
        if device.stage_reached == base.stage_reached:
            device = device.replace(stage_reached=device._stage_after_edit(base))
        return device.with_counts(device._counts_after_edit(base))

    def _stage_after_edit(self, base: "CountingHazard") -> int:
        """The stage reached. It follows the ways, since the stages may have new numbers."""
        was_done = {way.id: _stage_of(way) < base.stage_reached for way in base.ways}
        kept = [way for way in self.ways if way.id in was_done]
        done = {_stage_of(way) for way in kept if was_done[way.id]}
        to_do = {_stage_of(way) for way in kept} - done
        return min((*to_do, max(base.stage_reached, max(done, default=0) + 1)))

    def _counts_after_edit(self, base: "CountingHazard") -> dict[str, int]:
        """The counts, with no finished part and none of a pool's successes lost or made up."""
        counts = base.counts
        kept = [(way, old) for way in self.ways if (old := base.way_with(way.id))]
        for gone in (old for old in base.ways if base.pooled and not self.way_with(old.id)):
            if pool := [way for way, old in kept if _stage_of(old) == _stage_of(gone)]:
                heir = max(pool, key=lambda way: (way.successes or 1) * _parts_of(way))
                counts[heir.id] = max(counts.get(heir.id, 0), counts.get(gone.id, 0))
        for way, old in kept:
            if _parts_of(way) == _parts_of(old) > 1:
                parts, rest = divmod(counts.get(way.id, 0), old.successes or 1)
                each = way.successes or 1
                counts[way.id] = parts * each + min(rest, each)
        return counts

    def saved(self) -> dict[str, Any]:
        # Counts are saved by way, so that a step can be undone after the list has been edited.
        return {**super().saved(), "earned": self.counts}

    @classmethod
    def from_saved(cls, body: Mapping[str, Any]) -> Self:
        counts = msgspec.convert(body.get("earned", {}), dict[str, int])
        return super().from_saved({**body, "earned": ()}).with_counts(counts)


def _parts_of(way: Way) -> int:
    return way.parts if isinstance(way, CountedWay) else 1


def _stage_of(way: Way) -> int:
    return way.stage if isinstance(way, CountedWay) else 1
