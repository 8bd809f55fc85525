"""Sheets for success and failure points."""

from typing import Annotated, Any, Self

from latchwork.campaign.bindings.base import GOAL, Binding, Job, Lookup, of_kind
from latchwork.campaign.fields import Link, Links, Names, Text, like
from latchwork.campaign.records import WORKING, Character, Device, Item, Npc
from latchwork.core.kinds import Flag
from latchwork.core.task import Gauge
from latchwork.rules.points import RULESET, PointsDisable


class PointsCharacter(Character, frozen=True, kw_only=True):
    dex: Annotated[int, like(PointsDisable, "dex")] = 0
    edu: Annotated[int, like(PointsDisable, "edu")] = 0
    aptitude: Annotated[bool, like(PointsDisable, "aptitude")] = False
    picks: Annotated[int | None, like(PointsDisable, "picks")] = None
    weapons: Annotated[tuple[str, ...], Names("Sound weapons; the first is used as a tool.")] = ()
    broken_weapons: Annotated[tuple[str, ...], Names("Weapons that are Broken.")] = ()

    def settled(self, rules: Any) -> Self:
        return self.replace(picks=rules.picks) if self.picks is None else self

    def task_options(self) -> dict[str, object]:
        return {**super().task_options(), "weapon": bool(self.weapons)}

    def resources(self) -> tuple[Gauge, ...]:
        return (Gauge("Picks", self.picks or 0),)

    def status(self) -> tuple[str, ...]:
        return (*self.weapons, *(f"{weapon} (Broken)" for weapon in self.broken_weapons))


class PointsNpc(Npc, frozen=True, kw_only=True):
    def settled(self, rules: Any) -> Self:
        return self.replace(affinity=rules.affinities[rules.affinity_rank(self.affinity)])


class PointsItem(Item, frozen=True, kw_only=True):
    damaged: Annotated[bool, Flag("It has been damaged.")] = False
    damage_note: Annotated[str, Text("What damage does to it; shown once it is damaged.")] = ""

    def status(self) -> tuple[str, ...]:
        if not self.damaged:
            return ()
        return (f"damaged: {self.damage_note or 'the GM has yet to say how badly'}",)


class PointsDevice(Device, frozen=True, kw_only=True):
    successes: Annotated[int | None, like(PointsDisable, "successes")] = None
    failures: Annotated[int | None, like(PointsDisable, "failures")] = None
    persistent: Annotated[bool, like(PointsDisable, "persistent")] = False
    protects: Annotated[str | None, Link("The valuable item that it protects.", "item")] = None
    witnesses: Annotated[tuple[str, ...], Links("The NPCs who watch the work.", "npc")] = ()
    sprung: Annotated[bool, Flag("The trap has gone off, and targets whoever acts.")] = False
    targets: Annotated[tuple[str, ...], Links("Whom the trap can attack.", "character")] = ()

    def validate(self) -> None:
        self.keep_for(("trap",), "persistent", "sprung", "targets")

    def status(self) -> tuple[str, ...]:
        if self.known_state != WORKING or not self.targets:
            return ()
        return (f"targets {', '.join(self.targets)}",)

    def settled(self, rules: Any) -> Self:
        live = WORKING in (self.state, self.believed)
        quiet = self if live else self.replace(sprung=False, targets=())
        return quiet.in_state(self.state, self.known_state)

    def fondest_witness(self, world: Lookup) -> Npc | None:
        """If any witness can be upset, this one can."""
        witnesses: list[Npc] = [world.named(name) for name in self.witnesses]
        return max(witnesses, key=lambda npc: world.rules.affinity_rank(npc.affinity), default=None)


def _bind(_: Character, device: PointsDevice, world: Lookup) -> dict[str, object]:
    live_trap = device.kind == "trap" and device.known_state == WORKING
    witness = device.fondest_witness(world)
    return {
        "successes": device.successes,
        "failures": device.failures,
        "trap": live_trap,
        "persistent": live_trap and device.persistent,
        "valuable": device.protects is not None and not world.named(device.protects).damaged,
        "witness": witness and witness.affinity,
    }


BINDING = Binding(
    RULESET,
    (PointsCharacter, PointsNpc, PointsDevice, PointsItem),
    (
        Job(
            "disable",
            "Disable",
            PointsDisable,
            of_kind("lock", "trap"),
            _bind,
            player=(GOAL,),
            gm=("modifier", "favour", "slight"),
        ),
    ),
    stocks=("picks",),
)
