"""A D20 Test, as the rules call a check or a save: from the throw to the last die spent on it."""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial

from latchwork import game

SUCCESS, FAILURE, BAD_FAILURE = "success", "failure", "bad failure"
HEROIC, BARDIC = "Heroic Inspiration", "Bardic Inspiration"
HELD_DICE_COSTS = {"inspiration": 10, "bardic": 5}
ACTION_IDS = ("keep", *HELD_DICE_COSTS)

_GUIDANCE = game.Dice(1, game.Die(4, name="Guidance"))
_RELIABLE_FLOOR = 10


def d20(
    edge: int = 0, luck: bool = False, reliable_talent: bool = False, guidance: bool = False
) -> game.Dice:
    """The dice of a test. Luck comes first, then the choice of two d20s, and then the floor."""
    dice = game.D20.with_edge(edge)
    if luck:
        dice = dice.rerolling(1)
    if reliable_talent:
        dice = dice.at_least(_RELIABLE_FLOOR)
    return dice + _GUIDANCE if guidance else dice


class BardicDie(game.Whole):
    """The sides of a Bardic Inspiration die, which people also write as "d8"."""

    def read(self, name: str, given: object) -> int:
        sides = re.sub(r"(?i)^\s*1?d", "", given) if isinstance(given, str) else given
        if (number := super().read(name, sides)) not in (0, 6, 8, 10, 12):
            raise game.BadInput(
                f"`{name}` is the sides of the die, so it must be 6, 8, 10 or 12, not {number}."
            )
        return number


class Hand(game.State, frozen=True, cache_hash=True):
    """The dice that a player holds, and the `miss` that they may still be spent on.

    A die that has been spent, and is yet to be rolled, is `rerolling` or `adding`.
    """

    inspiration: bool = False
    bardic: int = 0
    miss: game.Miss | None = None
    rerolling: bool = False
    adding: int = 0


AfterThrow = Callable[[Hand, str | None], game.Move]
"""Takes the hand after a step, and the test's result if that now stands."""


class D20Test:
    """A roll against a DC, whose failure a held die can rescue.

    A miss by `harm_margin` or more does the harm that `risk` describes. With 0, no miss does.
    """

    def __init__(
        self,
        label: str,
        dice: game.Dice,
        modifiers: Mapping[str, int],
        dc: int,
        harm_margin: int,
        risk: str = "",
    ) -> None:
        self._dc, self._harm_margin, self._risk = dc, harm_margin, risk
        self._spent_roll = game.Action("roll", "Roll", "It takes no time.", risk)
        self._new_check = partial(
            game.AmendableCheck,
            label,
            dice,
            self._grade,
            modifiers=modifiers,
            dc=dc,
            tiers=(BAD_FAILURE, FAILURE, SUCCESS) if harm_margin > 1 else (FAILURE, SUCCESS),
            passing=(SUCCESS,),
        )
        self._checks = cache(lambda reroll, add: self._new_check(may_reroll=reroll, may_add=add))
        self._plain = self._checks(False, False)
        # The same misses come round for every count of successes, so each is worked out once.
        self._amendments = cache(self._amendment)
        self._moves = cache(lambda hand, onward: cache(partial(self.rolled, hand, onward)))
        self.simplified = cache(self._simplified)

    def does_harm(self, tier: str) -> bool:
        return tier == BAD_FAILURE or (tier == FAILURE and self._harm_margin == 1)

    def check(self, hand: Hand) -> game.Check:
        """The first throw."""
        return self._checks(hand.inspiration, hand.bardic > 0)

    def rolled(self, hand: Hand, onward: AfterThrow, result: game.Result) -> game.Move:
        """The move for the result of any throw. It stands unless a held die can change it."""
        after = Hand(hand.inspiration, hand.bardic, result.miss)
        return onward(after, None if result.miss else result.tier)

    def rescue(self, hand: Hand, miss: game.Miss, onward: AfterThrow) -> game.Roll | game.Choice:
        """The step after a miss: the roll of a die that has been spent, or else the choice."""
        if hand.rerolling or hand.adding:
            then = self._moves(Hand(hand.inspiration, hand.bardic), onward)
            return game.Roll(self._amendments(miss, hand.adding), then, False, self._spent_roll)

        def spending(action: game.Action, after: Hand) -> tuple[game.Action, game.Move]:
            return action, game.Move(onward(after, None).to, 0, (), (game.Spent(action.id),))

        spend = []
        if hand.bardic and miss.may_add:
            action = _spend("bardic", BARDIC, f"You add a d{hand.bardic}.")
            spend.append(spending(action, hand.but(bardic=0, adding=hand.bardic)))
        if hand.inspiration and miss.may_reroll:
            which = "d20" if miss.rival is None else "lower d20"
            action = _spend("inspiration", HEROIC, f"You roll the {which} again.")
            spend.append(spending(action, hand.but(inspiration=False, rerolling=True)))
        harms = self.does_harm(miss.tier)
        keep = [(_keep(miss.tier, self._risk * harms), onward(hand.but(miss=None), miss.tier))]
        # Play without advice takes the first offer, so it spends only to avert harm.
        offers = spend + keep if harms else keep + spend
        return game.Choice(f"That is a {miss.tier}. Do you spend a die on it?", offers)

    def _simplified(self, hand: Hand, miss: game.Miss) -> Hand:
        """A hand with the same future."""
        sides = hand.bardic or hand.adding
        return hand.but(miss=self._plain.simplified(miss, rerolling=hand.rerolling, sides=sides))

    def _grade(self, _: int, total: int) -> game.Result:
        if total >= self._dc:
            return game.Result(SUCCESS)
        return game.Result(BAD_FAILURE if 1 < self._harm_margin <= self._dc - total else FAILURE)

    def _amendment(self, miss: game.Miss, bardic: int) -> game.Check:
        if bardic:
            return self._plain.added_to(miss, BARDIC, bardic)
        return self._plain.rerolled(miss, HEROIC)


@cache
def _spend(die: str, name: str, detail: str) -> game.Action:
    return game.Action(die, f"Spend {name}", detail, rolls=True, told=f"spends {name} on a failure")


@cache
def _keep(tier: str, risk: str) -> game.Action:
    told = f"lets a {tier} stand"
    return game.Action("keep", f"Keep the {tier}", "You spend nothing.", risk, told=told)
