"""Reacting to a trap's attack, for oneself or for everyone nearby."""

from functools import partial
from typing import Annotated, ClassVar

from latchwork import game
from latchwork.rules.engineering.consequences import DamageTaken, Share
from latchwork.rules.engineering.skill import FAILURE, GREAT_SUCCESS, SUCCESS, Engineering


class ReactState(game.State, frozen=True):
    """Where a reaction stands.

    `tier` is the result of the reaction, while the dice of the trap's damage are still owed.
    """

    tier: str | None = None


class EngineeringReact(Engineering[ReactState], frozen=True, kw_only=True):
    name = "engineering react"
    summary = "Blunt a trap's attack as an immediate action (15 ranks)."
    example: ClassVar = {"bonus": 24, "ranks": 15, "dc": 32, "damage": 30}
    action_ids = ()
    cost_weights: ClassVar = {}

    dc: Annotated[int, game.Whole("The trap's attack total or save DC.", 0, 100, ask=True)]
    trap_sense: Annotated[int, game.Whole("The trap sense bonus.", 0, 20)] = 0
    trapfinding: Annotated[bool, game.Flag("The character has trapfinding.")] = False
    allies: Annotated[bool, game.Flag("Shield nearby allies too, normally at −20 on the roll.")] = (
        False
    )
    damage: Annotated[
        int | str | None,
        game.Damage("The damage that the trap would deal, as a number or as dice."),
    ] = None

    def permit(self) -> None:
        rules = self.rules
        if self.ranks < rules.react_ranks:
            raise game.Forbidden(
                f"Reacting to a trap needs `ranks` of {rules.react_ranks} or more."
            )
        if self.allies and not (self.trapfinding and self.ranks >= rules.master_ranks):
            raise game.Forbidden(
                f"Shielding `allies` needs `trapfinding` and `ranks` of {rules.master_ranks}."
            )

    def start(self) -> ReactState:
        return ReactState()

    def step(self, state: ReactState) -> game.Step:
        if state.tier and (damage := game.Damage.roll(self.damage)):
            return game.Roll(damage, partial(self._dealt, game.Result(state.tier)))
        if state.tier:
            return self._ending(game.Result(state.tier), game.Damage.fixed(self.damage))
        extra = {
            "aid": 0,  # Nobody can help with an immediate action.
            "trap sense": self.trap_sense,
            "shielding allies": -self.rules.allies_penalty * self.allies,
        }
        tiers = (FAILURE.tier, SUCCESS.tier, GREAT_SUCCESS.tier)
        check = self.check("roll", self.dc, self._grade, tiers, extra=extra)
        # The trap strikes whatever the character does, so there is no walking away from this roll.
        return game.Roll(check, self._reacted)

    def _reacted(self, result: game.Result) -> game.Move:
        if game.Damage.roll(self.damage) and result != GREAT_SUCCESS:
            return game.Move(ReactState(result.tier))
        return game.Move(self._ending(result, game.Damage.fixed(self.damage)))

    def _dealt(self, result: game.Result, damage: game.Result) -> game.Move:
        return game.Move(self._ending(result, damage.amount))

    def _grade(self, _: int, total: int) -> game.Result:
        if total < self.dc:
            return FAILURE
        return GREAT_SUCCESS if total >= self.dc + self.rules.react_margin else SUCCESS

    def _ending(self, result: game.Result, damage: int | None) -> game.End:
        taken = partial(self._taken, damage)
        rule = "20 Ranks" if self.allies else "15 Ranks"
        if result == FAILURE:
            return game.End("full-damage", "The trap strikes in full.", rule, False, taken("full"))
        if result == SUCCESS:
            return game.End("half-damage", "The blow is blunted.", rule, True, taken("half"))
        if self.allies:
            text = "The trap is disabled before it can go off."
            return game.End("disabled", text, rule, True, (game.Disabled(), *taken("no")))
        return game.End("no-damage", "The blow is avoided.", rule, True, taken("no"))

    def _taken(self, damage: int | None, share: Share) -> tuple[DamageTaken]:
        if damage is None:
            return (DamageTaken(share, self.allies),)
        amount = {"full": damage, "half": damage // 2, "no": 0}[share]
        return (DamageTaken(share, self.allies, amount),)
