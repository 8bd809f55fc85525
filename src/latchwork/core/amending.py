"""A check that a player can amend after seeing it fail, by rerolling a die or by adding one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from latchwork.core.checks import Check, Grade, Miss, Result, only_result
from latchwork.core.dice import Dice
from latchwork.core.die import Die
from latchwork.core.distributions import term_throws, throws
from latchwork.core.errors import BadInput

_Standing = tuple[tuple[str, int], ...]


class AmendableCheck(Check):
    """A `Check` whose failure can be amended: once by a reroll, and once by adding a die.

    `may_reroll` and `may_add` say what the player holds. A result that is not `passing` then has
    a `miss`. Keep it in the state, offer what it allows, and roll `rerolled` or `added_to`. Their
    results have a `miss` too, for as long as the other amendment is left.

    The reroll is of the first die, or of the lowest of its kind if several are thrown and one is
    kept. The other dice stand. A higher sum must never have a worse result.
    """

    def __init__(
        self,
        label: str,
        dice: Dice,
        grade: Grade,
        *,
        may_reroll: bool = False,
        may_add: bool = False,
        **details: Any,
    ) -> None:
        super().__init__(label, dice, grade, **details)
        if not self.passing or dice.explodes:
            raise BadInput(f"{label} needs `passing` tiers, and dice that do not explode.")
        # A number that is taken has no die to reroll.
        self._may_reroll, self._may_add = may_reroll and bool(dice.each), may_add
        # Thousands of misses share a few results, sums and rivals.
        self._result, self._least_sum = cache(self._new_result), cache(self._find_least_sum)
        self._least_rival = cache(self._find_least_rival)
        if self._may_reroll or may_add:
            self.final_tiers = self.passing
        if dice.each:
            self._first, self._rest = dice.first_and_rest()
            die = dice.each[0]
            ordinary = set(self._first.each) == {Die(die.sides, name=die.name)}
            if may_reroll and not (ordinary and self._first.count == self._first.sign == 1):
                raise BadInput(f"{label} must keep one ordinary die of its first dice, not {dice}.")

    def rerolled(self, miss: Miss, label: str) -> Check:
        """The roll of the die that is rolled again. Its new face is never rerolled."""
        first = self._first
        die, stand = first.each[0], miss.stand or ()
        least, most = first.least, first.most
        if miss.rival is not None:
            label += f", with {miss.rival} on the other {die.shape}"
            # Keeping the higher of two dice is the same as making one at least the other.
            rival = first.adds(miss.rival)
            least, most = (rival, most) if miss.keeps_higher else (least, rival)
        dice = Dice(1, die) if least is None else Dice(1, die).at_least(least)
        rest = sum(amount for _, amount in stand)
        return self._amendment(
            label,
            dice if most is None else dice.at_most(most),
            lambda natural, _: self._result(natural + rest, miss.may_add, None, None),
            stand,
            is_last=not miss.may_add,
        )

    def added_to(self, miss: Miss, label: str, die: int | Die) -> Check:
        """The roll of a die that is added to the sum."""
        before = miss.natural or 0

        def grade(face: int, _: int) -> Result:
            result = self._result(before + face, False, None, None)
            if miss.stand is None or result.tier in self.passing:
                return result
            stand = (*miss.stand, (label, face))
            left = Miss(result.tier, None, stand, miss.rival, miss.keeps_higher)
            return Result(result.tier, result.amount, left)

        stand = (("already rolled", before),)
        return self._amendment(label, Dice(1, die), grade, stand, is_last=not miss.may_reroll)

    def simplified(self, miss: Miss, *, rerolling: bool = False, sides: int = 0) -> Miss:
        """A miss with the same future. Use it in `Task.simplified`, for far fewer states.

        Once the player has chosen `rerolling`, what the die showed no longer matters. Given the
        `sides` of the die that may be added, sums that it cannot tell apart become one.
        """
        tier, natural, stand, rival = miss.tier, miss.natural, miss.stand, miss.rival
        if natural is not None:
            natural = 0 if rerolling else self._least_sum(natural, sides)
        if stand is not None:
            rest = sum(amount for _, amount in stand)
            stand = (("other dice", rest),)
            rival = rival and self._least_rival(rival, rest, sides if miss.may_add else None)
        return Miss("" if rerolling else tier, natural, stand, rival, miss.keeps_higher)

    def _find_least_sum(self, natural: int, sides: int) -> int:
        """The least sum that has the same results as `natural` when a die of `sides` is added."""
        best = super().grade(natural + sides)
        while sides and natural > self.dice.lowest and super().grade(natural) == best:
            natural -= 1
        return natural

    def _find_least_rival(self, rival: int, rest: int, sides: int | None) -> int:
        """The lowest face of the other die that leaves a reroll the same results as `rival`."""

        def outcome(face: int) -> tuple[Result, int | None]:
            natural = self._first.adds(face) + rest
            result = self._result(natural, False, None, None)
            is_final = sides is None or result.tier in self.passing
            return result, None if is_final else self._least_sum(natural, sides)

        return next(face for face in range(1, rival + 1) if outcome(face) == outcome(rival))

    def grade(self, natural: int) -> Result:
        return self._result(natural, self._may_add, None, None)

    def grade_throw(self, dice: Dice, faces: Sequence[int]) -> Result:
        if not self._may_reroll:
            return super().grade_throw(dice, faces)
        split = len(self._first.each)
        stand = self._standing(faces[split:])
        return self._result(dice.natural(faces), self._may_add, stand, self._rival(faces[:split]))

    def grade_total(self, dice: Dice, total: int) -> Result:
        result = super().grade_total(dice, total)
        if not self._may_reroll or result.tier in self.passing:
            return result
        alike = (faces for faces in throws(dice) if self.total(dice, faces) == total)
        return only_result({self.grade_throw(dice, faces) for faces in alike}, total)

    def _graded_rolls(self) -> Iterable[tuple[Result, int]]:
        if not self._may_reroll:
            yield from super()._graded_rolls()
            return
        term, firsts = self._first, defaultdict[tuple[int, int | None], int](int)
        for faces, ways in term_throws(term).items():
            firsts[term.worth(faces), self._rival(faces)] += ways
        for faces, times in throws(self._rest).items():
            stand, rest = self._standing(faces), self._rest.natural(faces)
            for (worth, rival), ways in firsts.items():
                yield self._result(worth + rest, self._may_add, stand, rival), ways * times

    def _rival(self, faces: Sequence[int]) -> int | None:
        """The face that a reroll of the lowest of these dice would have to beat, or stay under."""
        others = sorted(faces)[1:]
        return (others[-1] if self._first.edge > 0 else others[0]) if others else None

    def _standing(self, faces: Sequence[int]) -> _Standing:
        """What the dice after the first add, by name."""
        stand = [("fixed", self._rest.fixed)] if self._rest.fixed else []
        for term, span in self._rest.spans():
            if term.rules:
                stand.append((f"from {term}", term.worth(faces[span])))
                continue
            for die, face in zip(term.each, faces[span], strict=True):
                stand.append((die.name or f"on the {die.shape}", term.sign * die.worth(face)))
        return tuple(stand)

    def _new_result(
        self, natural: int, may_add: bool, stand: _Standing | None, rival: int | None
    ) -> Result:
        result = super().grade(natural)
        if result.tier in self.passing or (stand is None and not may_add):
            return result
        keeps_higher = rival is not None and self._first.edge > 0
        miss = Miss(result.tier, natural if may_add else None, stand, rival, keeps_higher)
        return Result(result.tier, result.amount, miss)

    def _amendment(
        self, label: str, dice: Dice, grade: Grade, stand: _Standing, *, is_last: bool
    ) -> Check:
        modifiers: dict[str, int] = defaultdict(int)
        for name, amount in (*stand, *self.modifiers.items()):
            modifiers[name] += amount
        check = Check(
            label,
            dice,
            grade,
            modifiers=modifiers,
            dc=self.dc,
            tiers=self.tiers,
            passing=self.passing,
            secret=self.secret,
            open_dc=self.open_dc,
        )
        check.final_tiers = self.tiers if is_last else self.passing
        return check
