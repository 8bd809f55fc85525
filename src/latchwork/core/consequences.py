"""What outlasts an attempt. Rules report these; a campaign applies them.

Each has a stable `type` in JSON, a sentence, and perhaps a tally that counts towards its cost.
"""

from typing import Literal

from msgspec import Struct

from latchwork.core.text import counted

MISHAPS = "mishaps"
ATTENTION = "attention"

_RESOURCE_NAMES = {
    "picks": ("pick", "picks"),
    "spare_picks": ("spare set of picks", "spare sets of picks"),
    "strain": ("Strain", "Strain"),
    "sup": ("SUP", "SUP"),
    "upbs": ("UPB", "UPBs"),
}


class Consequence(Struct, frozen=True, tag_field="type"):
    @property
    def text(self) -> str:
        raise NotImplementedError

    @property
    def tally(self) -> tuple[str, int] | None:
        """What this counts as, and how many of it."""
        return None

    @property
    def goes_without_saying(self) -> bool:
        """Whether its sentence would only repeat the ending's."""
        return False


class Harm(Consequence, frozen=True):
    """A consequence that counts as one mishap."""

    @property
    def tally(self) -> tuple[str, int]:
        return MISHAPS, 1


class Spent(Consequence, frozen=True, tag="spent"):
    """`resource` is the name of the option that holds the stock."""

    resource: str
    amount: int = 1

    @property
    def text(self) -> str:
        one, many = _RESOURCE_NAMES.get(self.resource, (self.resource, self.resource))
        return f"{self.amount} {one if self.amount == 1 else many} used up."

    @property
    def tally(self) -> tuple[str, int]:
        return self.resource, self.amount


class Attention(Consequence, frozen=True, tag="attention"):
    @property
    def text(self) -> str:
        return "Someone's attention is attracted."

    @property
    def tally(self) -> tuple[str, int]:
        return ATTENTION, 1


class LockedOut(Harm, frozen=True, tag="locked-out"):
    until_next_level: bool

    @property
    def text(self) -> str:
        until = " until they gain a level" if self.until_next_level else ""
        return f"This character cannot try this device again{until}; someone else may."


class WeaponBroken(Harm, frozen=True, tag="weapon-broken"):
    @property
    def text(self) -> str:
        return "The weapon is Broken."


class ToolsBroken(Harm, frozen=True, tag="tools-broken"):
    @property
    def text(self) -> str:
        return "The tools are broken, and there is no spare set."


class ValuableDamaged(Harm, frozen=True, tag="valuable-damaged"):
    @property
    def text(self) -> str:
        return "What the device protects is damaged; the GM says how badly."


class AffinityLost(Harm, frozen=True, tag="affinity-lost"):
    @property
    def text(self) -> str:
        return "The watching ally's affinity drops one level."


class SetOff(Harm, frozen=True, tag="set-off"):
    """The device went off at the character who worked on it, and is now `spent` or still live."""

    spent: bool

    @property
    def text(self) -> str:
        return "The device has gone off and " + ("is spent." if self.spent else "is still live.")


class PartyExposed(Consequence, frozen=True, tag="party-exposed"):
    @property
    def text(self) -> str:
        return "Each other party member becomes its target after taking one Main Activity."


class SaveMisfortune(Consequence, frozen=True, tag="save-misfortune"):
    @property
    def text(self) -> str:
        return "The character has Misfortune on any save against its effect."


class Mishap(Harm, frozen=True, tag="mishap"):
    @property
    def text(self) -> str:
        return "A mishap, for the GM to narrate."


class Jammed(Harm, frozen=True, tag="jammed"):
    @property
    def text(self) -> str:
        return "The lock is jammed; nobody can pick it now."


class Disabled(Consequence, frozen=True, tag="disabled"):
    """The lock is open, or the device no longer works."""

    traceless: bool = False

    @property
    def text(self) -> str:
        return "The device is out of action" + _trace(self.traceless)

    @property
    def goes_without_saying(self) -> bool:
        return not self.traceless


class Rigged(Consequence, frozen=True, tag="rigged"):
    rounds: int
    traceless: bool = False

    @property
    def text(self) -> str:
        delay = counted(self.rounds, "round")
        return f"The device works for {delay} more and then fails" + _trace(self.traceless)


class Armed(Consequence, frozen=True, tag="armed"):
    dc: int

    @property
    def text(self) -> str:
        return f"The explosive is live, and disarming it is DC {self.dc}."


class HitPoints(Consequence, frozen=True, tag="hit-points"):
    """The item's Hit Points are now `hp`."""

    hp: int

    @property
    def text(self) -> str:
        return f"The item has {counted(self.hp, 'Hit Point')}."


class Crafted(Consequence, frozen=True, tag="crafted"):
    @property
    def text(self) -> str:
        return "The item exists, and its maker repairs it faster than anyone else."


class Learned(Consequence, frozen=True, tag="learned"):
    facts: int = 1

    @property
    def text(self) -> str:
        return f"The GM owes the player {counted(self.facts, 'fact')}."


class DamageTaken(Consequence, frozen=True, tag="damage-taken"):
    """A share of a trap's damage. `amount` is known if the trap's damage was given."""

    share: Literal["full", "half", "no"]
    allies_too: bool
    amount: int | None = None

    @property
    def text(self) -> str:
        who = (
            "The character and each nearby ally take" if self.allies_too else "The character takes"
        )
        amount = f": {self.amount}" if self.amount is not None and self.share != "no" else ""
        return f"{who} {self.share} damage{amount}."


def _trace(traceless: bool) -> str:
    return ", with no trace of tampering." if traceless else "."
