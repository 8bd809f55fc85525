"""What Engineering leaves behind, besides the consequences of every game."""

from typing import Literal

from latchwork import game

Share = Literal["full", "half", "no"]


class Mishap(game.Harm, frozen=True, tag="mishap"):
    text = "A mishap, for the GM to narrate."


class Rigged(game.Consequence, frozen=True, tag="rigged"):
    rounds: int
    traceless: bool = False

    @property
    def text(self) -> str:
        delay = game.counted(self.rounds, "round")
        trace = ", with no trace of tampering" if self.traceless else ""
        return f"The device works for {delay} more and then fails{trace}."


class Armed(game.Consequence, frozen=True, tag="armed"):
    dc: int

    @property
    def text(self) -> str:
        return f"The explosive is live, and disarming it is DC {self.dc}."


class HitPoints(game.Consequence, frozen=True, tag="hit-points"):
    """The item's Hit Points are now `hp`."""

    hp: int

    @property
    def text(self) -> str:
        return f"The item has {game.counted(self.hp, 'Hit Point')}."


class Crafted(game.Consequence, frozen=True, tag="crafted"):
    text = "The item exists, and its maker repairs it faster than anyone else."


class Learned(game.Consequence, frozen=True, tag="learned"):
    facts: int = 1

    @property
    def text(self) -> str:
        return f"The GM owes the player {game.counted(self.facts, 'fact')}."


class DamageTaken(game.Consequence, frozen=True, tag="damage-taken"):
    """A share of a trap's damage. `amount` is known if the trap's damage was given."""

    share: Share
    allies_too: bool
    amount: int | None = None

    @property
    def text(self) -> str:
        who = (
            "The character and each nearby ally take" if self.allies_too else "The character takes"
        )
        amount = f": {self.amount}" if self.amount is not None and self.share != "no" else ""
        return f"{who} {self.share} damage{amount}."
