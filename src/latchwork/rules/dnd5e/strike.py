"""A trap's save or attack against one victim."""

from functools import cached_property, partial
from typing import Annotated, ClassVar

from latchwork import game
from latchwork.rules.dnd5e import d20_test
from latchwork.rules.dnd5e.check import DndCheck
from latchwork.rules.dnd5e.d20_test import D20Test, Hand, d20
from latchwork.rules.dnd5e.settings import DndRules


class DndSaveState(game.StrikeState, frozen=True):
    hand: Hand = Hand()


class DndStrike(game.HalvingStrike[DndSaveState], frozen=True, kw_only=True):
    """A trap against one victim. A save is a D20 Test, so Luck and the held dice serve it too."""

    name = "dnd5e strike"
    action_ids = d20_test.ACTION_IDS
    cost_weights: ClassVar = d20_test.HELD_DICE_COSTS
    rolled_again = "dice"

    rules: DndRules = DndRules()
    luck: Annotated[bool, game.like(DndCheck, "luck")] = False
    inspiration: Annotated[bool, game.like(DndCheck, "inspiration")] = False
    bardic: Annotated[int, game.like(DndCheck, "bardic")] = 0

    def start(self) -> DndSaveState:
        return self.resumed(DndSaveState())

    def resumed(self, state: DndSaveState) -> DndSaveState:
        return state.but(hand=state.hand.but(inspiration=self.inspiration, bardic=self.bardic))

    def first_step(self, state: DndSaveState, check: game.Check) -> game.Step:
        if self.attack is not None:
            return super().first_step(state, check)
        hand, save = state.hand, self._save
        if hand.miss:
            return save.rescue(hand, hand.miss, _onward)
        return game.Roll(save.check(hand), partial(save.rolled, hand, _onward))

    @cached_property
    def _save(self) -> D20Test:
        modifiers = {self.save or "": self.save_bonus or 0, "situation": self.modifier}
        return D20Test(f"{self.save} save", d20(luck=self.luck), modifiers, self.save_dc or 0, 1)


def _onward(hand: Hand, tier: str | None) -> game.Move:
    return game.Move(DndSaveState(tier, hand=hand))
