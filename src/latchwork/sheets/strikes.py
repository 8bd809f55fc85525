"""A trap that goes off at one victim: their save or its attack, and their share of the damage.

Each victim has an attempt of their own at the game's `strike` job. The damage is rolled first,
once for all of them, and each attempt is given it as `damage_rolled`.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property, partial
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, TypeVar

from latchwork.core.checks import Check, Result, amount_roll
from latchwork.core.consequences import Consequence
from latchwork.core.dice import Dice
from latchwork.core.errors import Forbidden
from latchwork.core.kinds import Name, Whole
from latchwork.core.steps import End, Move, Roll, State, Step
from latchwork.core.task import Task
from latchwork.sheets.damage import Damage, damage_dice
from latchwork.sheets.fields import like
from latchwork.sheets.hazards import Hazard
from latchwork.sheets.jobs import GM_MODIFIERS, Job
from latchwork.sheets.records import Character, Lookup, Target
from latchwork.sheets.skills import SkilledCharacter

STRIKE = "strike"
"""The id of the job."""


class Hurt(Consequence, frozen=True, tag="hurt"):
    """How a victim fared, such as "fails", and the damage they take if the trap deals any.

    A victim who lessened the damage also has the amount `before` that. One who `shields` the
    others leaves each of them "half" or "no" damage.
    """

    goes_without_saying = True

    outcome: str
    amount: int | None = None
    before: int | None = None
    shields: Literal["half", "no"] | None = None

    def line(self, name: str) -> str:
        if self.amount is None:
            return f"{name} {self.outcome}."
        return f"{name} {self.outcome}, and takes {self.amount or 'no'} damage."

    @property
    def text(self) -> str:
        return self.line("The character")


def shared_out(hurts: Mapping[str, Hurt]) -> dict[str, Hurt]:
    """What each victim of one trap takes in the end, since one of them may shield the rest."""
    final = dict(hurts)
    for shield, their in hurts.items():
        for name, own in hurts.items() if their.shields else ():
            left = (own.before or own.amount or 0) // 2 if their.shields == "half" else 0
            if left < (final[name].amount or 0):
                final[name] = Hurt(f"{own.outcome}, is shielded by {shield}", left)
    return final


class Fate(NamedTuple):
    """What one result means: its `words`, and the `share` of the damage that the victim takes.

    A `share` of `None` leaves the damage to the GM. With `again`, the damage or only its dice are
    rolled a second time for this victim, and added.
    """

    words: str
    share: Fraction | int | None
    again: Literal["damage", "dice"] | None = None


class StrikeState(State, frozen=True):
    """The `tier` of the save or attack once it stands, and any damage that was rolled `again`."""

    tier: str | None = None
    again: int | None = None


S = TypeVar("S", bound=StrikeState)


class Strike(Task[S], frozen=True, kw_only=True):
    """A trap against one victim. A game gives `start`, its two checks and each result's `fate`."""

    summary = "Find out what a trap that goes off does to one character."
    cost_weights: ClassVar = {}
    hides_dc = True

    save: Annotated[str | None, Name("The saving throw.")] = None
    save_dc: Annotated[int | None, like(Hazard, "save_dc")] = None
    save_bonus: Annotated[int | None, Whole("The victim's bonus to that save.", -20, 100)] = None
    attack: Annotated[int | None, like(Hazard, "attack")] = None
    ac: Annotated[int | None, like(SkilledCharacter, "ac")] = None
    damage: Annotated[int | str | None, Damage("The trap's damage.")] = None
    damage_rolled: Annotated[
        int | None, Whole("What the trap's damage came to, for all of its victims.", 0, 20_000)
    ] = None

    def save_check(self, bonus: int, dc: int) -> Check:
        raise NotImplementedError

    def attack_check(self, bonus: int, ac: int) -> Check:
        raise NotImplementedError

    def fate(self, tier: str) -> Fate:
        """What a result of the save or the attack means."""
        raise NotImplementedError

    @classmethod
    def job(cls, bind: Callable[[Any, Any, Lookup], Mapping[str, object]] = lambda *_: {}) -> Job:
        """The game's `strike`. The trap's fields supply options of their names, before `bind`."""

        def bind_all(who: SkilledCharacter, trap: Hazard, scene: Lookup) -> dict[str, object]:
            shared = cls.options().keys() & trap.options().keys() - who.options().keys()
            options = {field: getattr(trap, field) for field in shared}
            if trap.save:
                options |= {"save": trap.save.title(), "save_bonus": who.save_bonus(trap.save)}
            return {**options, **bind(who, trap, scene)}

        gm = ("damage_rolled", *GM_MODIFIERS)
        return Job(
            STRIKE, "Caught by", cls, strikes, bind_all, lambda _: None, gm=gm, reaction=True
        )

    def permit(self) -> None:
        if self.attack is not None and self.ac is None:
            raise Forbidden("The trap attacks, so the character's sheet needs their `ac`.")
        if self.attack is None and self.save and self.save_bonus is None:
            raise Forbidden(f"The character's sheet needs their {self.save} save.")

    @cached_property
    def check(self) -> Check | None:
        """The attack if the trap makes one, and otherwise the save if it allows one."""
        if self.attack is not None:
            return self.attack_check(self.attack, self.ac or 0)
        return self.save_check(self.save_bonus or 0, self.save_dc or 0) if self.save else None

    def step(self, state: S) -> Step:
        if state.tier is None and self.check:
            return self.first_step(state, self.check)
        fate = self.fate(state.tier) if state.tier else Fate("is caught", 1)
        if state.again is None and fate.again and self.damage is not None:
            dice = damage_dice(self.damage)
            dice = dice if fate.again == "damage" else dice - Dice.of(fixed=dice.fixed)
            if dice.terms:
                return Roll(amount_roll("Extra damage", dice), partial(_rolled_again, state))
            state = state.but(again=dice.fixed)
        return self.last_step(state, Hurt(fate.words, self._amount(fate, state.again or 0)))

    def first_step(self, state: S, check: Check) -> Step:
        """The save or attack, up to a state with its `tier`. A game adds any rerolls here."""
        return Roll(check, lambda result: Move(state.but(tier=result.tier)))

    def last_step(self, state: S, hurt: Hurt) -> Step:
        """The ending. A game adds here whatever can still lessen the damage."""
        unharmed = hurt.amount == 0
        return End("unharmed" if unharmed else "struck", hurt.text, "Going off", unharmed, (hurt,))

    def _amount(self, fate: Fate, again: int) -> int | None:
        rolled = Damage.fixed(self.damage) if self.damage_rolled is None else self.damage_rolled
        if rolled is None or fate.share is None:
            return None
        return int((rolled + again) * fate.share)


def _rolled_again(state: StrikeState, result: Result) -> Move:
    return Move(state.but(again=result.amount))


def strikes(trap: Target) -> bool:
    """Whether going off takes more than the GM's words: a save, an attack or some damage."""
    return isinstance(trap, Hazard) and (trap.save, trap.attack, trap.damage) != (None,) * 3


def missing_numbers(trap: Target, who: Character) -> tuple[str, ...]:
    """The fields of a character's sheet that a trap needs, and that have yet to be filled in."""
    if not (isinstance(trap, Hazard) and isinstance(who, SkilledCharacter)):
        return ()
    if trap.attack is not None:
        return ("ac",) if who.ac is None else ()
    return (who.saves[trap.save],) if trap.save and who.save_bonus(trap.save) is None else ()
