"""Making consequences last. The rules say what happens; this writes it on the records."""

from typing import Any

from msgspec.structs import replace

from latchwork.campaign.journal import Draft
from latchwork.campaign.records import DISABLED, JAMMED, RIGGED, SPENT, WORKING, Character, Device
from latchwork.campaign.world import Work, World
from latchwork.core import consequences as kinds
from latchwork.core.durations import ROUND
from latchwork.play.entries import Entry


class Effects:
    """Applies what one character's step did, at the game time `now`."""

    def __init__(self, world: World, work: Work, draft: Draft, now: int) -> None:
        self.world = world
        self.work = work
        self.draft = draft
        self.now = now

    @property
    def character(self) -> Any:
        return self.world.get(self.work.character)

    @property
    def target(self) -> Any:
        return self.world.get(self.work.target)

    def apply(self, entry: Entry) -> None:
        for consequence in entry.all_consequences:
            self._apply(consequence)
        if entry.ending and entry.ending.believed:
            for consequence in entry.ending.believed.consequences:
                self._seem(consequence)

    def _apply(self, consequence: kinds.Consequence) -> None:
        character, target = self.character, self.target
        match consequence:
            case kinds.Spent(resource=resource, amount=amount):
                self._change(character, **{resource: getattr(character, resource) - amount})
            case kinds.LockedOut(until_next_level=until_next_level):
                level = character.level if until_next_level else None
                self.work = replace(self.work, locked_out=True, locked_level=level)
            case kinds.WeaponBroken() if character.weapons:
                weapon, *sound = character.weapons
                broken = (*character.broken_weapons, weapon)
                self._change(character, weapons=sound, broken_weapons=broken)
                self.draft.tell(f"{character.name}'s {weapon} is no tool until it is mended.")
            case kinds.ToolsBroken():
                self._change(character, tools="broken")
            case kinds.ValuableDamaged():
                item = self._change(self.world.named(target.protects), damaged=True)
                self.draft.tell(f"{item.name} is {item.status()[0]}", secret=not item.shown)
            case kinds.AffinityLost():
                self._upset_witness()
            case kinds.SetOff(spent=spent):
                self._set_off(spent)
            case kinds.PartyExposed():
                self._change(target, sprung=True)
            case kinds.DamageTaken():
                others = [name for name in target.targets if name != character.name]
                self._change(target, targets=others)
            case kinds.Jammed():
                self._change(target, state=JAMMED, believed=None)
            case kinds.Disabled(traceless=traceless) | kinds.Rigged(traceless=traceless):
                self._seem(consequence)
                traces = {"traceless": traceless} if "traceless" in target.options() else {}
                self._change(self.target, state=self.target.known_state, believed=None, **traces)
            case kinds.Armed(dc=dc):
                armed = {"dc": dc, "redundancy": 0, "dc_shown": True}
                self._change(target, state=WORKING, believed=None, **armed)
            case kinds.HitPoints(hp=hp):
                self._change(target, hp=hp)
            case kinds.Crafted():
                self._change(target, made=True, hp=target.max_hp, maker=character.name)
            case kinds.Learned() if getattr(target, "unidentified", False):
                self._change(target, unidentified=False)

    def _seem(self, consequence: kinds.Consequence) -> None:
        """What the party sees of a success. A real one comes here too, so both look alike."""
        match consequence:
            case kinds.Disabled():
                self._change(self.target, believed=DISABLED)
            case kinds.Rigged(rounds=rounds):
                self._change(self.target, believed=RIGGED, fails_at=self.now + rounds * ROUND)

    def _set_off(self, spent: bool) -> None:
        device = self.target
        if spent:
            device = self._change(device, state=SPENT, believed=None)
        if device.kind == "trap" and "targets" in device.options():
            self._change(
                device, targets=tuple(dict.fromkeys((*device.targets, self.character.name)))
            )

    def _upset_witness(self) -> None:
        rules, witness = self.world.rules, self.target.fondest_witness(self.world)
        if witness:
            affinity = rules.affinities[rules.affinity_rank(witness.affinity) - 1]
            self._change(witness, affinity=affinity)
            self.draft.tell(f"{witness.name} is now {affinity}.", secret=not witness.shown)

    def _change(self, record: Any, **changes: object) -> Any:
        changed = record.replace(at=max(record.at, self.now), **changes).settled(self.world.rules)
        self.world.put(changed)
        return changed


def take_main_activity(world: World, character: Character, draft: Draft) -> None:
    """Each sprung trap gains the character as a target."""
    if "sprung" not in world.binding.record_type("device").options():
        return
    trap: Any
    for trap in world.all(Device):
        if trap.sprung and character.name not in trap.targets:
            world.put(trap.replace(targets=(*trap.targets, character.name)))
            known = trap.shown and trap.known_state == WORKING
            draft.tell(f"{character.name} is now a target of {trap.name}.", secret=not known)


def run_out_delays(world: World, draft: Draft) -> None:
    """Rigged devices whose round has come fail, in truth or only in the party's belief."""
    if "fails_at" not in world.binding.record_type("device").options():
        return
    clock = world.clock
    device: Any
    for device in world.all(Device):
        if device.fails_at is not None and device.fails_at <= clock:
            states = (device.state, device.known_state)
            true, believed = (DISABLED if state == RIGGED else state for state in states)
            world.put(device.in_state(true, believed, fails_at=None))
            expected = device.shown and device.known_state == RIGGED
            draft.tell(f"The delay on {device.name} has run out.", secret=not expected)
            if true != believed:
                draft.tell(f"In truth it is {device.in_words(true)}.", secret=True)
