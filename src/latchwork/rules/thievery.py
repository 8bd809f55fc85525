"""Thievery: take your time or push it, with a flat check after every failure."""

from functools import cached_property, partial
from typing import Annotated, ClassVar, Literal

from msgspec.structs import replace

from latchwork.core.checks import Check, Result
from latchwork.core.consequences import MISHAPS, Disabled, LockedOut, SaveMisfortune, SetOff, Spent
from latchwork.core.dice import D20
from latchwork.core.durations import MINUTE, ROUND, format_duration
from latchwork.core.errors import BadInput, Forbidden
from latchwork.core.kinds import Duration, Flag, ListOf, OneOf, Whole
from latchwork.core.options import Settings
from latchwork.core.steps import Action, Choice, End, Event, Move, Roll, State, Step
from latchwork.core.task import MISHAP_COST, Gauge, Ruleset, Task
from latchwork.rules.degrees import (
    CRITICAL_FAILURE,
    CRITICAL_SUCCESS,
    FAILURE,
    SUCCESS,
    degree_check,
)

HIGHEST_LEVEL = 25
_CERTAIN_FAILURE = 21


class ThieveryRules(Settings, frozen=True, kw_only=True):
    critical_margin: Annotated[
        int, Whole("How far over or under the DC a check is critical.", 1, 100, assumed=True)
    ] = 10
    natural_rolls: Annotated[
        bool, Flag("A natural 20 or 1 moves the result one degree.", assumed=True)
    ] = True
    disadvantage_penalty: Annotated[
        int, Whole("What each level of Disadvantage takes off the check.", 0, 20, assumed=True)
    ] = 2
    improvised_on_devices: Annotated[
        bool, Flag("Improvised tools hinder on a device as on a lock.", assumed=True)
    ] = True
    improvised_disadvantage: Annotated[
        int, Whole("Levels of Disadvantage for improvised tools.", 0, 10)
    ] = 1
    dc_by_level: Annotated[
        tuple[int, ...],
        ListOf("The DC for each level from 0 to 25.", Whole("", 0, 100), 26, 26, assumed=True),
    ] = (
        *(14, 15, 16, 18, 19, 20, 22, 23, 24, 26, 27, 28, 30),
        *(31, 32, 34, 35, 36, 38, 39, 40, 42, 44, 46, 48, 50),
    )
    stretch_after_failed_flat_check: Annotated[
        bool,
        Flag("A failed flat check still allows a stretch, and is no lockout.", assumed=True),
    ] = False
    flat_dc: Annotated[int, Whole("The DC of the first flat check.", 1, _CERTAIN_FAILURE)] = 10
    flat_dc_rise: Annotated[int, Whole("What each later failure adds to that DC.", 0, 20)] = 1
    stretch: Annotated[int, Duration("The length of a stretch.")] = 10 * MINUTE
    complex_factor: Annotated[int, Whole("How many times as long a Complex one takes.", 1, 10)] = 2


Phase = Literal[
    "approach",
    "push",
    "careful",
    "fallback",
    "flat-check",
    "owes-strain",
    "owes-sup",
    "stretch-only",
    "critical-flat-check",
    "went-off",
]


class Work(State, frozen=True):
    """`shaken` is the Misfortune that a critical failure on a lock leaves for a while."""

    phase: Phase
    failures: int
    disadvantage: int
    strain: int
    sup: int
    shaken: bool = False


PAY_STRAIN = Action("pay-strain", "Spend 1 Strain", "A fresh attempt, by either approach.")
PAY_SUP = Action("pay-sup", "Spend 1 SUP", "A fresh attempt, by either approach.")
IS_SPENT = Action("spent", "It is spent", "It cannot go off again.")
IS_LIVE = Action("live", "It is still live", "It can be tried again.")

_EVEN, _ODD = Result("even"), Result("odd")
_STRAIN_SPENT, _SUP_SPENT = (Spent("strain"),), (Spent("sup"),)

_NO_ROLL = (Event("no-roll", "The Ranks are enough: no roll is needed.", "Take your time"),)
_SWIFT = (Event("normal-time", "It takes only the normal time.", "Critical Success"),)
_FAILED = (Event("failed", "No luck; a flat check decides what now.", "Failure"),)
_FUMBLED = (Event("fumbled", "A flat check follows, with Misfortune.", "Critical Failure"),)
_NEARLY_OFF = (Event("nearly-off", "A flat check decides if it goes off.", "Critical Failure"),)
_HELD = (Event("held", "It holds, but adds a level of Disadvantage.", "Critical Failure"),)
_OWES_STRAIN = (Event("even", "Even: another try costs 1 Strain, or a stretch.", "Failure"),)
_OWES_SUP = (Event("odd", "Odd: the tools fall short; it costs 1 SUP, or a stretch.", "Failure"),)
_STRETCH_ONLY = (Event("stretch-only", "Only a full stretch can do it now.", "House rule"),)
_LOCKED_OUT = End(
    "locked-out", "The flat check fails: no more tries.", "Failure", False, (LockedOut(False),)
)


class Thievery(Task[Work], frozen=True, kw_only=True):
    """What the two actions share. They differ in their critical failure."""

    done: ClassVar[End]
    example: ClassVar = {"bonus": 10, "ranks": 2, "level": 6, "strain": 2, "sup": 2}
    action_ids = ("take-time", "push", PAY_STRAIN.id, PAY_SUP.id, "spend-stretch")
    cost_weights: ClassVar = {MISHAPS: MISHAP_COST, "strain": 1, "sup": 1}

    rules: ThieveryRules = ThieveryRules()
    bonus: Annotated[int, Whole("The whole Thievery modifier.", -20, 100, ask=True)]
    ranks: Annotated[int, Whole("Ranks in Thievery.", 0, 30, ask=True)] = 1
    level: Annotated[int, Whole("The device's level.", 0, HIGHEST_LEVEL, ask=True)]
    dc: Annotated[int | None, Whole("The DC (from the level if absent).", 0, 100)] = None
    complex: Annotated[bool, Flag("It has the Complex trait.")] = False
    strain: Annotated[int, Whole("Strain that can be spent.", 0, 100, ask=True)] = 0
    sup: Annotated[int, Whole("SUP that can be spent.", 0, 100, ask=True)] = 0
    improvised: Annotated[bool, Flag("The tools are improvised.")] = False
    no_tools: Annotated[bool, Flag("The character has no tools at all.")] = False
    needs_no_tools: Annotated[bool, Flag("The GM says that it needs no tools.")] = False
    fortune: Annotated[bool, Flag("Fortune from some other source.")] = False
    misfortune: Annotated[bool, Flag("Misfortune from some other source.")] = False
    disadvantage: Annotated[int, Whole("Levels of Disadvantage from other sources.", 0, 50)] = 0

    def validate(self) -> None:
        if self.improvised and self.no_tools:
            raise BadInput("`improvised` and `no_tools` contradict each other; keep one.")

    def permit(self) -> None:
        if not self.ranks:
            raise Forbidden("This is a Trained action; it needs `ranks` of 1 or more.")
        if self.no_tools and not self.needs_no_tools:
            raise Forbidden(
                "This action requires thieves' tools, unless the GM allows `improvised` ones "
                "or says that it `needs_no_tools`."
            )

    def start(self) -> Work:
        return Work("approach", 0, 0, self.strain, self.sup)

    def resumed(self, state: Work) -> Work:
        return replace(state, strain=self.strain, sup=self.sup)

    def restarted(self, last: Work) -> Work:
        return Work("approach", last.failures, last.disadvantage, self.strain, self.sup)

    def progress(self, state: Work) -> tuple[Gauge, ...]:
        owed = state.phase == "flat-check"
        return (
            Gauge("Failures", state.failures, bad=True),
            Gauge("Next flat check DC", self._flat_dc(state.failures + (not owed)), bad=True),
            Gauge("Disadvantage", self._base_disadvantage + state.disadvantage, bad=True),
            Gauge("Strain", state.strain),
            Gauge("SUP", state.sup),
        )

    def simplified(self, state: Work) -> Work:
        failures, disadvantage = state.failures, state.disadvantage
        strain, sup = state.strain, state.sup
        if self.rules.flat_dc_rise:
            # Each payment follows a failure, so stock beyond the failures left is never used.
            failures = min(failures, self._last_failure)
            payments = max(1, self._last_failure - failures)
            strain, sup = min(strain, payments), min(sup, payments)
        else:
            failures = 0
        disadvantage = min(disadvantage, self._worst_disadvantage)
        return Work(state.phase, failures, disadvantage, strain, sup, state.shaken)

    def step(self, state: Work) -> Step:
        match state.phase:
            case "approach":
                return self._choose_approach(state)
            case "push" | "careful" | "fallback":
                return Roll(self._check(state), partial(self._settle, state))
            case "flat-check":
                check = self._flat_check(self._flat_dc(state.failures), state.shaken)
                return Roll(check, partial(self._settle_flat_check, state))
            case _:
                return self._choose_price(state)

    def _critical_failure(self, work: Work, seconds: int) -> Move:
        raise NotImplementedError

    def _choose_approach(self, work: Work) -> Choice:
        take_time, push, _ = self._actions
        offers = (
            (take_time, self._spend_stretch(work, "careful")),
            (push, Move(_at("push", work))),
        )
        return Choice("How do you go about it?", offers, True)

    def _spend_stretch(self, work: Work, phase: Phase) -> Move:
        if self._needs_no_roll:
            return Move(self.done, self.rules.stretch * self._slowness, _NO_ROLL)
        return Move(_at(phase, work, work.shaken))

    def _settle(self, work: Work, degree: Result) -> Move:
        normal = ROUND if work.phase == "push" else self.rules.stretch
        if degree == CRITICAL_SUCCESS:
            return Move(self.done, normal, _SWIFT if self.complex else ())
        seconds = normal * self._slowness
        if degree == SUCCESS:
            return Move(self.done, seconds)
        if degree == CRITICAL_FAILURE:
            return self._critical_failure(work, seconds)
        return Move(_failed(work, shaken=False), seconds, _FAILED)

    def _settle_flat_check(self, work: Work, result: Result) -> Move:
        if result == _EVEN:
            return Move(_at("owes-strain", work, work.shaken), 0, _OWES_STRAIN)
        if result == _ODD:
            return Move(_at("owes-sup", work, work.shaken), 0, _OWES_SUP)
        if self.rules.stretch_after_failed_flat_check:
            return Move(_at("stretch-only", work, work.shaken), 0, _STRETCH_ONLY)
        return Move(_LOCKED_OUT)

    def _choose_price(self, work: Work) -> Choice:
        offers = []
        if work.phase == "owes-strain" and work.strain:
            paid = Work("approach", work.failures, work.disadvantage, work.strain - 1, work.sup)
            offers.append((PAY_STRAIN, Move(paid, 0, (), _STRAIN_SPENT)))
        if work.phase == "owes-sup" and work.sup:
            paid = Work("approach", work.failures, work.disadvantage, work.strain, work.sup - 1)
            offers.append((PAY_SUP, Move(paid, 0, (), _SUP_SPENT)))
        offers.append((self._actions[2], self._spend_stretch(work, "fallback")))
        return Choice("What do you pay to go on?", offers, True)

    def _check(self, work: Work) -> Check:
        edge = (self.fortune or work.phase == "careful") - (self.misfortune or work.shaken)
        key = ("thievery", work.disadvantage, edge)
        if key not in self._checks:
            rules = self.rules
            levels = self._base_disadvantage + work.disadvantage
            self._checks[key] = degree_check(
                "Thievery" + _LUCK[edge],
                D20.with_edge(edge),
                {
                    "Thievery": self.bonus,
                    "Disadvantage": -rules.disadvantage_penalty * levels,
                    "situation": self.modifier,
                },
                self._dc,
                rules.critical_margin,
                rules.natural_rolls,
            )
        return self._checks[key]

    def _flat_check(self, dc: int, misfortune: bool) -> Check:
        key = ("flat", dc, -misfortune)
        if key not in self._checks:
            self._checks[key] = Check(
                "Flat check" + _LUCK[-misfortune],
                D20.with_edge(-misfortune),
                lambda die, _: FAILURE if die < dc else _ODD if die % 2 else _EVEN,
                dc=dc,
                tiers=(FAILURE.tier, _ODD.tier, _EVEN.tier),
                open_dc=True,
            )
        return self._checks[key]

    def _flat_dc(self, failures: int) -> int:
        return self.rules.flat_dc + self.rules.flat_dc_rise * (failures - 1)

    @cached_property
    def _checks(self) -> dict[tuple[str, int, int], Check]:
        return {}

    @cached_property
    def _actions(self) -> tuple[Action, Action, Action]:
        stretch = format_duration(self.rules.stretch * self._slowness)
        push = format_duration(ROUND * self._slowness)
        if self._needs_no_roll:
            careful = fallback = "no roll is needed"
        else:
            careful, fallback = "a roll with Fortune", "a roll without Fortune"
        return (
            Action("take-time", "Take your time", f"Takes {stretch}; {careful}."),
            Action("push", "Push it", f"Takes {push}; a roll, with consequences if it fails."),
            Action("spend-stretch", "Spend a stretch", f"Takes {stretch}; {fallback}."),
        )

    @cached_property
    def _dc(self) -> int:
        return self.rules.dc_by_level[self.level] if self.dc is None else self.dc

    @cached_property
    def _needs_no_roll(self) -> bool:
        return self.ranks >= self.level // 2

    @cached_property
    def _slowness(self) -> int:
        return self.rules.complex_factor if self.complex else 1

    @cached_property
    def _base_disadvantage(self) -> int:
        shoddy = self.improvised and self._improvising_hinders()
        return self.disadvantage + shoddy * self.rules.improvised_disadvantage

    def _improvising_hinders(self) -> bool:
        return True

    @cached_property
    def _last_failure(self) -> int:
        """The first failure whose flat check cannot be passed."""
        return 1 - (self.rules.flat_dc - _CERTAIN_FAILURE) // self.rules.flat_dc_rise

    @cached_property
    def _worst_disadvantage(self) -> int:
        """The level from which even a 20 misses the DC critically, so that more changes nothing."""
        penalty = self.rules.disadvantage_penalty
        room = 20 + self.bonus + self.modifier - self._dc + self.rules.critical_margin
        return max(0, -(-room // penalty) - self._base_disadvantage) if penalty else 0


_LUCK = {1: " with Fortune", 0: "", -1: " with Misfortune"}


def _at(phase: Phase, work: Work, shaken: bool = False) -> Work:
    return Work(phase, work.failures, work.disadvantage, work.strain, work.sup, shaken)


def _failed(work: Work, shaken: bool) -> Work:
    return Work("flat-check", work.failures + 1, work.disadvantage, work.strain, work.sup, shaken)


class ThieveryPickLock(Thievery, frozen=True, kw_only=True):
    name = "thievery pick-lock"
    summary = "Open a lock without its key: take your time, or push it."
    done = End("opened", "The lock opens.", "Success", True, (Disabled(),))

    def _critical_failure(self, work: Work, seconds: int) -> Move:
        return Move(_failed(work, shaken=True), seconds, _FUMBLED)


_WENT_OFF = {
    action.id: Move(
        End(
            "set-off",
            "The device goes off in your face.",
            "Critical Failure",
            consequences=(SetOff(spent=action is IS_SPENT), SaveMisfortune()),
        )
    )
    for action in (IS_SPENT, IS_LIVE)
}
_GM_SAYS = Choice(
    "It goes off. The GM says what becomes of it",
    [(action, _WENT_OFF[action.id]) for action in (IS_SPENT, IS_LIVE)],
    by="gm",
)


class ThieveryDisable(Thievery, frozen=True, kw_only=True):
    name = "thievery disable"
    summary = "Disarm a trap or other device: take your time, or push it."
    done = End("disabled", "The device is disabled.", "Success", True, (Disabled(),))

    once_set_off: Annotated[
        str | None,
        OneOf("What it is after going off (the GM is asked if absent).", ("spent", "live")),
    ] = None

    def step(self, state: Work) -> Step:
        if state.phase == "critical-flat-check":
            return Roll(self._critical_flat_check, partial(self._hold_or_go_off, state))
        if state.phase == "went-off":
            return _GM_SAYS
        return super().step(state)

    def _improvising_hinders(self) -> bool:
        return self.rules.improvised_on_devices

    def _critical_failure(self, work: Work, seconds: int) -> Move:
        return Move(_at("critical-flat-check", work), seconds, _NEARLY_OFF)

    @cached_property
    def _critical_flat_check(self) -> Check:
        dc = self.rules.flat_dc
        return Check(
            "Flat check",
            D20,
            lambda die, _: SUCCESS if die >= dc else FAILURE,
            dc=dc,
            tiers=(FAILURE.tier, SUCCESS.tier),
            open_dc=True,
        )

    def _hold_or_go_off(self, work: Work, result: Result) -> Move:
        if result == SUCCESS:
            worse = Work("approach", work.failures, work.disadvantage + 1, work.strain, work.sup)
            return Move(worse, 0, _HELD)
        return _WENT_OFF[self.once_set_off] if self.once_set_off else Move(_at("went-off", work))


RULESET = Ruleset("thievery", "Thievery", (ThieveryDisable, ThieveryPickLock), ThieveryRules())
