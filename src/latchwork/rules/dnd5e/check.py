"""Work that is done with ability checks, one try at a time, until it has enough successes."""

from functools import cached_property, partial
from typing import Annotated, ClassVar, NamedTuple, Self

from latchwork import game
from latchwork.rules.dnd5e import d20_test
from latchwork.rules.dnd5e.d20_test import AfterThrow, BardicDie, D20Test, Hand, d20
from latchwork.rules.dnd5e.settings import DndRules
from latchwork.rules.dnd5e.skills import SKILLS, TOOLS

RULE = "Ability checks"

_ONE = (game.Event("one-success", "One success.", RULE),)
_NONE = (game.Event("no-progress", "No progress.", RULE),)


class DndState(game.State, frozen=True):
    """Where the work stands. `tries` are counted only under a house rule that caps them."""

    successes: int
    hand: Hand
    tries: int = 0


class Danger(NamedTuple):
    """A final miss by `margin` or more `does` something, and so has this `ending`."""

    margin: int
    does: str
    ending: game.End

    @property
    def risk(self) -> str:
        miss = "A failure" if self.margin == 1 else f"A miss by {self.margin} or more"
        return f"{miss} {self.does}."


class DndCheck(game.Task[DndState], frozen=True, kw_only=True):
    """A task made of ability checks. A subclass says how it ends, and what a failure can do."""

    usual_axes = ("bonus", "dc")
    action_ids = d20_test.ACTION_IDS
    cost_weights: ClassVar = {game.MISHAPS: game.MISHAP_COST, **d20_test.HELD_DICE_COSTS}
    done: ClassVar[game.End]
    each_try: ClassVar[tuple[game.Consequence, ...]] = ()

    rules: DndRules = DndRules()
    bonus: Annotated[int, game.Whole("The whole modifier of the check.", -20, 100, ask=True)]
    dc: Annotated[int, game.Whole("The DC.", 0, 100, ask=True)]
    skill: Annotated[str, game.SkillName("The skill or tool that `bonus` is for.", SKILLS)] = TOOLS
    advantage: Annotated[bool, game.Flag("The better of two d20s counts.")] = False
    disadvantage: Annotated[bool, game.Flag("The worse of two d20s counts.")] = False
    helped: Annotated[bool, game.Flag("An ally Helps, which gives advantage.")] = False
    guidance: Annotated[bool, game.Flag("Guidance adds 1d4 to each check.")] = False
    reliable_talent: Annotated[bool, game.Flag("A d20 that shows less than 10 counts as 10.")] = (
        False
    )
    luck: Annotated[bool, game.Flag("A halfling rolls a 1 again, once.")] = False
    inspiration: Annotated[
        bool, game.Flag("Heroic Inspiration is held. It rolls a failed d20 again.")
    ] = False
    bardic: Annotated[
        int, BardicDie("The sides of the Bardic Inspiration die that is held, or 0.", 0, 12)
    ] = 0
    successes: Annotated[int, game.Whole("The successes needed.", 1, 100)] = 1

    @property
    def has_advantage(self) -> bool:
        return self.advantage or self.helped

    @cached_property
    def count(self) -> game.Count:
        return game.Count(self.successes)

    @property
    def ending(self) -> game.End:
        return self.done

    @cached_property
    def danger(self) -> Danger | None:
        return None

    def margin(self) -> dict[str, int]:
        return {"bonus": 1, "modifier": 1, "dc": -1}

    def start(self) -> DndState:
        return DndState(0, Hand(self.inspiration, self.bardic))

    def step(self, state: DndState) -> game.Step:
        hand = state.hand
        # A check that has been rolled is settled, even if a companion has finished since.
        if hand.miss:
            return self._test.rescue(
                hand, hand.miss, self._onward_from(state.successes, state.tries)
            )
        if state.successes >= self.count.needed:
            return self.ending
        if self._is_out_of_tries(state):
            return self.rules.out_of_tries
        return game.Roll(self._test.check(hand), partial(self._tried, state), True, self._try)

    def _tried(self, work: DndState, result: game.Result) -> game.Move:
        """The first throw takes the try's time. Any dice that are then spent take none."""
        move = self._test.rolled(work.hand, self._onward_from(work.successes, work.tries), result)
        consequences = (*self.each_try, *move.consequences)
        return game.Move(move.to, self.rules.check_time, move.events, consequences)

    @game.cached_method
    def _onward_from(self, successes: int, tries: int) -> AfterThrow:
        """It is one object for all the misses of a try, so that they can share their moves."""
        return partial(self._onward, DndState(successes, Hand(), tries))

    def _onward(self, work: DndState, hand: Hand, tier: str | None) -> game.Move:
        if tier is None:
            return game.Move(work.but(hand=hand))
        work = work.but(hand=hand, tries=self.rules.after_try(work.tries))
        if tier == d20_test.SUCCESS:
            earned = min(work.successes + 1, self.count.needed)
            events = _ONE if self.count.needed > 1 else ()
            return game.Move(work.but(successes=earned), 0, events, (game.Earned(earned),))
        if self._test.does_harm(tier) and self.danger:
            return game.Move(self.danger.ending)
        return game.Move(work, 0, _NONE)

    def _is_out_of_tries(self, state: DndState) -> bool:
        return self.rules.allows_no_more(state.tries) and not state.hand.miss

    @cached_property
    def _test(self) -> D20Test:
        edge = self.has_advantage - self.disadvantage
        dice = d20(edge, self.luck, self.reliable_talent, self.guidance)
        modifiers = {"bonus": self.bonus, "situation": self.modifier}
        harm_margin = self.danger.margin if self.danger else 0
        gifts = ["Luck"] * self.luck + ["Reliable Talent"] * self.reliable_talent
        label = f"{self.skill}, with {game.listed(gifts, 'and')}" if gifts else self.skill
        return D20Test(label, dice, modifiers, self.dc, harm_margin, self._try.risk)

    @cached_property
    def _try(self) -> game.Action:
        seconds, risk = self.rules.check_time, self.danger.risk if self.danger else ""
        noise = ", and makes a noise" if self.each_try else ""
        detail = f"Takes {game.format_duration(seconds)}{noise}."
        return game.Action("roll", "Roll", detail, risk, seconds=(seconds, seconds))

    # Between rolls and between attempts

    def simplified(self, state: DndState) -> DndState:
        hand = state.hand
        return state.but(hand=self._test.simplified(hand, hand.miss)) if hand.miss else state

    def resumed(self, state: DndState) -> DndState:
        return state.but(hand=state.hand.but(inspiration=self.inspiration, bardic=self.bardic))

    def after_spending(self, stock: str, amount: int) -> Self:
        return self.replace(**{stock: 0})  # Only one die of each kind is ever held.

    def restarted(self, last: DndState) -> DndState:
        if last.successes >= self.count.needed and not last.hand.miss:
            return self.start()
        if self._is_out_of_tries(last):
            return self.resumed(last)
        return self.start().but(successes=0, tries=self.rules.after_try(last.tries))

    def progress(self, state: DndState) -> tuple[game.Gauge, ...]:
        # Until a success has been earned, a gauge would tell that one is not enough.
        is_known = state.successes or not self.dc_hidden
        gauges = self.count.gauges(state.successes) if self.count.needed > 1 and is_known else ()
        return (*gauges, *self.rules.tries_left(state.tries))
