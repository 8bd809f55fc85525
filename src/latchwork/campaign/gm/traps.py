"""The GM runs the traps: searches, setting one off, and a device that is beaten without a roll."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from latchwork.campaign import heist_events, journal, noticing
from latchwork.campaign.advice import CampaignAdvisor
from latchwork.campaign.attempts import going_off, strikes
from latchwork.campaign.attempts.attempt import CampaignAttempt
from latchwork.campaign.attempts.taking_steps import StepTaker
from latchwork.campaign.clock import Tick
from latchwork.campaign.gm import corrections
from latchwork.campaign.gm.changes import gm_change
from latchwork.campaign.journal import Draft
from latchwork.campaign.ledger import Change, Ledger
from latchwork.campaign.world import World
from latchwork.core.durations import format_duration, parse_duration
from latchwork.core.errors import BadInput, Forbidden
from latchwork.core.steps import Roll
from latchwork.play.rolling import Answer, is_blank
from latchwork.sheets.devices import DISABLED, Device
from latchwork.sheets.effects import apply_beaten
from latchwork.sheets.fields import Text
from latchwork.sheets.noticing import awaits_notice, search_time
from latchwork.sheets.records import Character


class TrapRunner:
    """Runs what comes before and after the work on a device. `undo_entry` takes each act back."""

    def __init__(self, ledger: Ledger, advisor: CampaignAdvisor) -> None:
        self._ledger, self._advisor = ledger, advisor

    def search(self, revision: int | None = None) -> None:
        """The party searches where it is, which takes time and gives new checks to notice."""
        with gm_change(self._ledger, revision) as (change, draft):
            world = change.world
            noticing.require_noticing(world)
            draft.tell(f"The party searches{f' {area}' if (area := world.setup.area) else ''}.")
            _act(change, draft, seconds=search_time(world.rules))
            if not (hidden := noticing.hidden_here(world)):
                draft.tell("There is nothing here to notice.", "note", secret=True)
            noticing.make_checks(world, hidden, draft, change.dice)

    def approach(self, device: str) -> None:
        """The party comes upon a device, and makes its first checks to notice it and its traps.

        Entering an area does this by itself, so it is for a scene that has no areas.
        """
        with gm_change(self._ledger) as (change, draft):
            world = change.world
            what = _find_device(world, device)
            if unchecked := [each for each in (what, *world.traps_on(what)) if awaits_notice(each)]:
                draft.tell(f"The party comes upon {what.name}.", "note", secret=True)
                _act(change, draft, what)
                noticing.make_checks(world, unchecked, draft, change.dice)
                if heist := world.setup.heist:
                    world.put(replace(world.setup, heist=replace(heist, approached=what.id)))

    def override_notice(self, device: str, character: str, result: Answer) -> None:
        """Settle a character's check to notice: by dice, by a result's name, or True or False."""
        with gm_change(self._ledger) as (change, draft):
            world = change.world
            what, who = _find_device(world, device), world.find_character(character)
            _act(change, draft, what)
            noticing.override_check(world, draft, what, who, result, change.dice)

    def set_off(
        self,
        trap: str,
        characters: Sequence[str] | str = (),
        damage: Answer = None,
        roll: bool = False,
        revision: int | None = None,
    ) -> None:
        """Set a live trap off. Each of the `characters` owes a roll, unless the GM is to `roll`.

        `damage` is the table's own: the faces of its dice, or one number for all of it.
        """
        with gm_change(self._ledger, revision) as (change, _):
            world = change.world
            what, victims = _find_device(world, trap), _find_characters(world, characters)
            if not what.is_live_trap:
                is_now = what.in_words(what.state) if what.kind == "trap" else "not a trap"
                raise Forbidden(f"{what.name} is {is_now}, so it cannot go off.")
            if any(each.open for each in strikes.strikes_of(world, what.id)):
                raise Forbidden(f"{what.name} has just gone off. Settle those rolls first.")
            draft, cause = Draft(journal.GM_TITLE), journal.next_number(change.db)
            _act(change, draft, what)
            draft.tallies = heist_events.count_act(world, [what.going_off])
            going_off.go_off(change, draft, what, victims)
            change.record(draft)
            going_off.strike(change, what.id, victims, cause, damage)
            if roll:
                self._roll_owed(change, what)

    def catch(self, trap: str, characters: Sequence[str] | str) -> None:
        """Have a trap that has gone off reach more characters, with the same damage."""
        with gm_change(self._ledger) as (change, _):
            world = change.world
            what = _find_device(world, trap)
            if not (cause := going_off.last_cause(change, what)):
                raise Forbidden(f"{what.name} has not gone off.")
            if not strikes.can_strike(world, what):
                raise Forbidden(f"{what.name} has no save, attack or damage to reach anyone with.")
            struck = strikes.strikes_of(world, what.id)
            reached = {each.character for each in struck if each.open or each.cause == cause}
            more = [each for each in _find_characters(world, characters) if each.id not in reached]
            going_off.strike(change, what.id, more, cause)

    def roll_saves(
        self, trap: str, dice: Mapping[str, Answer] | None = None, revision: int | None = None
    ) -> None:
        """Make every roll that is owed to a trap, or only those that the table gives `dice` for.

        A choice, such as whether to roll again, is left open.
        """
        with gm_change(self._ledger, revision) as (change, _):
            world = change.world
            what = _find_device(world, trap)
            struck = strikes.strikes_of(world, what.id)
            owed = {each.character: each.id for each in struck if each.open}
            for name, answer in (dice or {}).items():
                if (who := world.find_character(name)).id not in owed:
                    raise Forbidden(f"{who.name} owes no roll to {what.name}.")
                self._taker(change, owed[who.id]).roll(answer or None, whole_check=False)
            if not (dice or self._roll_owed(change, what)):
                refusals = (CampaignAttempt.of(world, each).refusal for each in owed.values())
                raise Forbidden(
                    " ".join(filter(None, refusals)) or f"No roll is owed to {what.name}."
                )

    def set_damage(self, trap: str, damage: Answer) -> None:
        """Replace the damage that was rolled when a trap went off, for everyone that it reached."""
        if is_blank(damage):
            raise BadInput("Give the damage as one number, or as the faces of its dice.")
        with gm_change(self._ledger) as (change, _):
            what = _find_device(change.world, trap)
            cause = going_off.last_cause(change, what)
            if not (struck := strikes.strikes_of(change.world, what.id, cause)):
                raise Forbidden(f"{what.name} has not gone off at anyone.")
            amount, told = going_off.roll_damage(change, what, damage)
            if any(each.options.get(strikes.DAMAGE) != amount for each in struck):
                corrections.override_damage(change, struck, amount, told)

    def beat(
        self,
        device: str,
        note: str = "",
        time: str | int | None = None,
        revision: int | None = None,
    ) -> None:
        """Mark a device as beaten without a roll, as by a key or a spell. No trap goes off."""
        note = Text("").read("note", note or "")
        seconds = None if time in (None, "") else parse_duration(time)
        with gm_change(self._ledger, revision) as (change, draft):
            world = change.world
            old = _find_device(world, device)
            if old.state == old.known_state == DISABLED:
                raise Forbidden(f"{old.name} is already {old.in_words(DISABLED)}.")
            how = f": {note}" if note else "."
            draft.tell(f"{old.name} is beaten some other way{how}", "success", secret=not old.shown)
            _act(change, draft, old, seconds)
            change.keep(apply_beaten(world, old, world.clock.now), draft)
            change.tick_edits([(old, world.records[old.id])])

    def undo_entry(self, number: int | None = None) -> None:
        """Take back checks to notice, a setting off with its saves, or a device marked as beaten.

        An edit or import that passed a step of the heist, or decided it, is taken back likewise.
        `number` is that of its entry in the GM's journal. Without it, the latest is meant.
        """
        with self._ledger.writing() as change:
            corrections.undo_act(change, number)

    def _roll_owed(self, change: Change, trap: Device) -> bool:
        """Make the rolls that can be made now, and say whether there were any."""
        rolled = False
        for saved in strikes.strikes_of(change.world, trap.id):
            while _has_roll(CampaignAttempt.of(change.world, saved.id)):
                self._taker(change, saved.id).roll(None, whole_check=False)
                rolled = True
        return rolled

    def _taker(self, change: Change, attempt: str) -> StepTaker:
        return StepTaker(change, CampaignAttempt.of(change.world, attempt), True, self._advisor)


def _has_roll(attempt: CampaignAttempt) -> bool:
    return attempt.under_way and not attempt.refusal and isinstance(attempt.step, Roll)


def _act(
    change: Change, draft: Draft, device: Device | None = None, seconds: int | None = None
) -> None:
    """Make an entry one that the GM can take back, and let any time that it takes pass."""
    draft.allow_undo(device.id if device else None)
    if seconds:
        change.tick(Tick("spend", seconds=seconds))
        draft.tell(f"Time passes: {format_duration(seconds)}.", "time")


def _find_device(world: World, given: str) -> Device:
    return world.find(given, Device, "a device")


def _find_characters(world: World, given: Sequence[str] | str) -> list[Character]:
    names = [given] if isinstance(given, str) else given
    return list(dict.fromkeys(map(world.find_character, names)))
