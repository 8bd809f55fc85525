"""The rules that both Thievery actions share, which is all but the critical failure."""

from functools import cached_property, partial
from typing import Annotated, ClassVar

from latchwork import game
from latchwork.game import degrees
from latchwork.rules.thievery.settings import HIGHEST_LEVEL, ThieveryRules
from latchwork.rules.thievery.state import Ceilings, Phase, ThieveryState

_EVEN, _ODD = game.Result("even"), game.Result("odd")
_LUCK = {1: " with Fortune", 0: "", -1: " with Misfortune"}

# What each result of the flat check after a failure leaves the character owing.
_OWED: dict[game.Result, tuple[Phase, game.Event]] = {
    _EVEN: (
        "owes-strain",
        game.Event("even", "Even: going on costs Strain or a stretch.", "Failure"),
    ),
    _ODD: ("owes-sup", game.Event("odd", "Odd: going on costs SUP or a stretch.", "Failure")),
    degrees.FAILURE: (
        "stretch-only",
        game.Event("stretch-only", "The only way to go on is to spend a stretch.", "House rule"),
    ),
}

_NO_ROLL = (game.Event("no-roll", "The Ranks are enough, so no roll is needed.", "Take your time"),)
_SWIFT = (game.Event("normal-time", "It takes only the normal time.", "Critical Success"),)
_FAILED = (
    game.Event("failed", "It has not worked. A flat check decides what comes next.", "Failure"),
)
_LOCKED_OUT = game.End(
    "locked-out", "The flat check fails: no more tries.", "Failure", False, (game.LockedOut(False),)
)


class Thievery(game.Task[ThieveryState], frozen=True, kw_only=True):
    """Work by taking time or by pushing it. A subclass says what a critical failure does."""

    done: ClassVar[game.End]
    example: ClassVar = {"bonus": 10, "ranks": 2, "level": 6, "strain": 2, "sup": 2}
    usual_axes = ("bonus", "dc")
    stands_for: ClassVar = {"level": ("dc",)}
    plain_stocks = ("strain", "sup")
    action_ids = ("take-time", "push", "pay-strain", "pay-sup", "spend-stretch")
    cost_weights: ClassVar = {game.MISHAPS: game.MISHAP_COST, "strain": 1, "sup": 1}

    rules: ThieveryRules = ThieveryRules()
    bonus: Annotated[int, game.Whole("The whole Thievery modifier.", -20, 100, ask=True)]
    ranks: Annotated[int, game.Whole("Ranks in Thievery.", 0, 30, ask=True)] = 1
    level: Annotated[int, game.Whole("The device's level.", 0, HIGHEST_LEVEL, ask=True)]
    dc: Annotated[int | None, game.Whole("The DC. By default it comes from the level.", 0, 100)] = (
        None
    )
    complex: Annotated[bool, game.Flag("It has the Complex trait.")] = False
    strain: Annotated[int, game.Whole("Strain that can be spent.", 0, 100, ask=True)] = 0
    sup: Annotated[int, game.Whole("SUP that can be spent.", 0, 100, ask=True)] = 0
    improvised: Annotated[bool, game.Flag("The tools are improvised.")] = False
    no_tools: Annotated[bool, game.Flag("The character has no tools at all.")] = False
    needs_no_tools: Annotated[bool, game.Flag("The GM says that it needs no tools.")] = False
    fortune: Annotated[bool, game.Flag("Fortune from some other source.")] = False
    misfortune: Annotated[bool, game.Flag("Misfortune from some other source.")] = False
    disadvantage: Annotated[
        int, game.Whole("Levels of Disadvantage from other sources.", 0, 50)
    ] = 0

    def validate(self) -> None:
        if self.improvised and self.no_tools:
            raise game.BadInput("`improvised` and `no_tools` contradict each other; keep one.")

    def permit(self) -> None:
        if not self.ranks:
            raise game.Forbidden("This is a Trained action; it needs `ranks` of 1 or more.")
        if self.no_tools and not self.needs_no_tools:
            raise game.Forbidden(
                "This action requires thieves' tools, unless the GM allows `improvised` ones "
                "or says that it `needs_no_tools`."
            )

    def start(self) -> ThieveryState:
        return ThieveryState("approach", 0, 0, self.strain, self.sup)

    def step(self, state: ThieveryState) -> game.Step:
        # Ranks gained since a stretch was chosen can make its roll needless.
        match state.phase:
            case "approach":
                return self._choose_approach(state)
            case "careful" if self._ranks_suffice:
                return self._choose_approach(state)
            case "fallback" if self._ranks_suffice:
                return self._choose_price(state)
            case "push" | "careful" | "fallback":
                check = self._check(state.disadvantage, state.phase == "careful", state.shaken)
                about = self._roll_action(state.phase == "push")
                return game.Roll(check, partial(self._settle, state), True, about)
            case "flat-check":
                check = self._flat_check(state.failures, state.shaken)
                return game.Roll(
                    check, partial(self._settle_flat_check, state), False, self._about_flat
                )
            case _:
                return self._choose_price(state)

    def _choose_approach(self, work: ThieveryState) -> game.Choice:
        offers = (
            (self._stretch_action(True, False), self._spend_stretch(work, "careful")),
            (self._push_action, game.Move(work.but(phase="push", shaken=False))),
        )
        return game.Choice("How do you go about it?", offers, True)

    def _spend_stretch(self, work: ThieveryState, phase: Phase) -> game.Move:
        if self._ranks_suffice:
            return game.Move(self.done, self.rules.stretch * self._slowness, _NO_ROLL)
        return game.Move(work.but(phase=phase))

    def _settle(self, work: ThieveryState, degree: game.Result) -> game.Move:
        normal = self.rules.push_time if work.phase == "push" else self.rules.stretch
        seconds = normal * self._slowness
        match degree.tier:
            case "critical success":
                return game.Move(self.done, normal, _SWIFT if self.complex else ())
            case "success":
                return game.Move(self.done, seconds)
            case "failure":
                failed = work.but(phase="flat-check", failures=work.failures + 1, shaken=False)
                return game.Move(failed, seconds, _FAILED)
            case _:
                return self._critical_failure(work, seconds)

    def _critical_failure(self, work: ThieveryState, seconds: int) -> game.Move:
        raise NotImplementedError

    def _settle_flat_check(self, work: ThieveryState, result: game.Result) -> game.Move:
        if result == degrees.FAILURE and not self.rules.stretch_after_failed_flat_check:
            return game.Move(_LOCKED_OUT)
        phase, event = _OWED[result]
        return game.Move(work.but(phase=phase), 0, (event,))

    def _choose_price(self, work: ThieveryState) -> game.Choice:
        price, offers = self.rules.retry_price, []
        if work.phase == "owes-strain" and work.strain >= price:
            action, spent = self._payment("strain")
            paid = work.but(phase="approach", strain=work.strain - price, shaken=False)
            offers.append((action, game.Move(paid, 0, (), spent)))
        if work.phase == "owes-sup" and work.sup >= price:
            action, spent = self._payment("sup")
            paid = work.but(phase="approach", sup=work.sup - price, shaken=False)
            offers.append((action, game.Move(paid, 0, (), spent)))
        stretch = self._stretch_action(False, work.shaken), self._spend_stretch(work, "fallback")
        return game.Choice(
            "What do you pay to go on?", [*offers, stretch], True, occasion="After a failure"
        )

    # The numbers

    @game.cached_method
    def _check(self, disadvantage: int, careful: bool, shaken: bool) -> game.Check:
        rules, edge = self.rules, self._edge(careful, shaken)
        modifiers = {
            "Thievery": self.bonus,
            "Disadvantage": -rules.disadvantage_penalty * (self._base_disadvantage + disadvantage),
            "situation": self.modifier,
        }
        label, dice = "Thievery" + _LUCK[edge], game.D20.with_edge(edge)
        return degrees.degree_check(
            label, dice, modifiers, self._dc, rules.critical_margin, rules.natural_rolls
        )

    @game.cached_method
    def _flat_check(self, failures: int, misfortune: bool) -> game.Check:
        dc = self._flat_dc(failures)
        return game.Check(
            "Flat check" + _LUCK[-misfortune],
            game.D20.with_edge(-misfortune),
            lambda die, _: degrees.FAILURE if die < dc else _ODD if die % 2 else _EVEN,
            dc=dc,
            tiers=(degrees.FAILURE.tier, _ODD.tier, _EVEN.tier),
            passing=(_ODD.tier, _EVEN.tier),
            open_dc=True,
        )

    def _flat_dc(self, failures: int) -> int:
        return self.rules.flat_dc + self.rules.flat_dc_rise * (failures - 1)

    def _edge(self, careful: bool, shaken: bool) -> int:
        return (self.fortune or careful) - (self.misfortune or shaken)

    @property
    def _dc(self) -> int:
        return self.rules.dc_by_level[self.level] if self.dc is None else self.dc

    @cached_property
    def _ranks_suffice(self) -> bool:
        return self.ranks >= int(self.level * self.rules.ranks_per_level)

    @cached_property
    def _slowness(self) -> int:
        return self.rules.complex_factor if self.complex else 1

    @cached_property
    def _base_disadvantage(self) -> int:
        # Where no tools are needed, poor ones are simply put aside.
        shoddy = self.improvised and not self.needs_no_tools and self._improvising_hinders()
        return self.disadvantage + shoddy * self.rules.improvised_disadvantage

    def _improvising_hinders(self) -> bool:
        return True

    # The words of each choice

    @cached_property
    def _push_action(self) -> game.Action:
        roll = f"You roll Thievery{_LUCK[self._edge(False, False)]}."
        takes, seconds = self._takes(self.rules.push_time)
        return game.Action(
            "push", "Push it", f"{takes} {roll}", self._risk, seconds=seconds, told="pushes it"
        )

    @game.cached_method
    def _stretch_action(self, careful: bool, shaken: bool) -> game.Action:
        roll = "you roll" + (_LUCK[self._edge(careful, shaken)] or " without Fortune")
        if self.dc_hidden:
            how, risk = f"It works if your Ranks are enough; if not, {roll}.", self._risk
        elif self._ranks_suffice:
            how, risk = "Your Ranks are enough, so it works without a roll.", ""
        else:
            how, risk = f"Your Ranks are not enough, so {roll}.", self._risk
        takes, seconds = self._takes(self.rules.stretch)
        name = ("take-time", "Take your time") if careful else ("spend-stretch", "Spend a stretch")
        told = "takes their time" if careful else "spends a stretch"
        return game.Action(*name, f"{takes} {how}", risk, seconds=seconds, told=told)

    @game.cached_method
    def _roll_action(self, pushed: bool) -> game.Action:
        takes, seconds = self._takes(self.rules.push_time if pushed else self.rules.stretch)
        how = "You are pushing it." if pushed else "You are spending a stretch."
        return game.Action("roll", "Roll", f"{how} {takes}", self._risk, seconds=seconds)

    @cached_property
    def _about_flat(self) -> game.Action:
        detail = "If it passes, you can go on at a price."
        if self.rules.stretch_after_failed_flat_check:
            return game.Action(
                "roll", "Roll", detail, "If it fails, only a stretch lets you go on."
            )
        return game.Action("roll", "Roll", detail, "If it fails, you can never try this again.")

    @game.cached_method
    def _payment(self, stock: str) -> tuple[game.Action, tuple[game.Spent]]:
        price = self.rules.retry_price
        detail = "Buys a fresh attempt, in which you may take your time or push it."
        risk = "It stays spent even if that attempt fails."
        amount = game.amount_of(price, stock)
        action = game.Action(f"pay-{stock}", f"Spend {amount}", detail, risk, told=f"pays {amount}")
        return action, (game.Spent(stock, price),)

    def _takes(self, normal: int) -> tuple[str, tuple[int, int]]:
        """A sentence about the time, and the least and the most that it can be."""
        slow = normal * (self.rules.complex_factor if self.dc_hidden else self._slowness)
        if self.dc_hidden:
            usual, longer = map(game.format_duration, (normal, slow))
            return f"Takes {usual}, or {longer} if it is Complex.", (normal, slow)
        return f"Takes {game.format_duration(slow)}.", (normal, slow)

    @property
    def _risk(self) -> str:
        if self.rules.stretch_after_failed_flat_check:
            return "After a failed roll, you may have to spend a stretch to go on."
        return "A failed roll can lock you out of it for good."

    # Between attempts, and for the solver

    def progress(self, state: ThieveryState) -> tuple[game.Gauge, ...]:
        if state.phase == "critical-flat-check":
            flat_dc = self.rules.flat_dc
        else:
            flat_dc = self._flat_dc(state.failures + (state.phase != "flat-check"))
        return (
            game.Gauge("Failures", state.failures, bad=True),
            game.Gauge("Next flat check DC", flat_dc, bad=True),
            game.Gauge("Disadvantage", self._base_disadvantage + state.disadvantage, bad=True),
            game.Gauge("Strain", state.strain),
            game.Gauge("SUP", state.sup),
        )

    def paused(self, state: ThieveryState) -> ThieveryState:
        return state.but(phase="approach") if state.phase in ("push", "careful") else state

    def resumed(self, state: ThieveryState) -> ThieveryState:
        return state.but(strain=self.strain, sup=self.sup)

    def restarted(self, last: ThieveryState) -> ThieveryState:
        return self.start().but(failures=last.failures, disadvantage=last.disadvantage)

    def worked_out(self) -> dict[str, int]:
        return {"dc": self._dc}

    def margin(self) -> dict[str, int]:
        return {"bonus": 1, "modifier": 1, "dc": -1}

    def simplified(self, state: ThieveryState) -> ThieveryState:
        return self._ceilings.cut(state)

    @cached_property
    def _ceilings(self) -> Ceilings:
        return Ceilings(self.rules, 20 + self._check(0, False, False).bonus - self._dc)
