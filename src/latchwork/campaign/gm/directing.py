"""The GM runs the scene: the heist, the clock, where the party is, and notes."""

from msgspec.structs import replace

from latchwork.campaign import heists, journal, records
from latchwork.campaign.areas import find_area
from latchwork.campaign.attempts import undo
from latchwork.campaign.clock import SCENE, Tick
from latchwork.campaign.errors import NotFound
from latchwork.campaign.gm.changes import gm_change
from latchwork.campaign.ledger import Ledger
from latchwork.core.durations import format_duration, parse_duration
from latchwork.core.errors import BadInput
from latchwork.core.text import match_name
from latchwork.heists.position import HeistPosition
from latchwork.sheets.effects import apply_gm_action
from latchwork.sheets.fields import Text
from latchwork.sheets.records import Target
from latchwork.sheets.ruleset import Ruleset


class Director:
    """Runs the scene between the characters' steps."""

    def __init__(self, ledger: Ledger, game: Ruleset) -> None:
        self._ledger, self.game = ledger, game

    def start_heist(self, route: str | None = None) -> None:
        """Make a route the current one. Its deadline and its limits count from now."""
        with gm_change(self._ledger) as (change, draft):
            heists.start_heist(change, draft, heists.find_route(change.world, route))

    def end_heist(self) -> None:
        with gm_change(self._ledger) as (change, draft):
            heists.end_heist(change.world, draft)

    def route_position(self, route: str | None = None) -> HeistPosition:
        """What the heist planner needs for a route, from where things really stand."""
        world = self._ledger.world
        return heists.route_position(world, heists.find_route(world, route))

    def advance(self, time: str | int, revision: int | None = None) -> None:
        """Let time pass. Work that overlapped another's first catches up with the clock."""
        seconds = parse_duration(time)
        with gm_change(self._ledger, revision) as (change, draft):
            change.tick(Tick("advance", seconds=seconds))
            passing = f"Time passes: {format_duration(seconds)}."
            draft.tell(
                passing
                if seconds
                else "All work under way is brought up to the current game time.",
                "time",
            )

    def undo_advance(self) -> None:
        """Take back the latest `advance`."""
        with self._ledger.writing() as change:
            undo.undo_advance(change)

    def set_deadline(self, within: str | int | None, target: str | None = None) -> None:
        """Work on `target`, or on anything, must end `within` this time. `None` lifts it."""
        seconds = None if within is None else parse_duration(within)
        with gm_change(self._ledger) as (change, draft):
            what = None if target is None else change.world.find_target(target)
            hidden = what is not None and not what.shown
            # Everyone gets the same time from now, unless catching up would be a hint.
            if seconds is not None and not hidden:
                change.tick(Tick("advance"))
            change.tick(Tick("deadline", targets=(what.id if what else SCENE,), seconds=seconds))
            when = "lifted" if seconds is None else f"{format_duration(seconds)} from now"
            scope = f" for {what.name}" if what else ""
            draft.tell(f"The deadline{scope} is {when}.", "time", secret=hidden)

    def areas(self) -> list[str]:
        return self._ledger.world.areas

    def move_party(self, area: str | None) -> None:
        """Move the party to an area, or with `None` out of all of them."""
        with gm_change(self._ledger) as (change, draft):
            world = change.world
            area = find_area(world, area) if area else None
            if area != world.setup.area:
                world.put(replace(world.setup, area=area))
                change.tick(Tick("advance"))
                draft.tell(f"The party moves to {area}." if area else "The party moves on.", "note")

    def show_area(self, area: str) -> None:
        """Show the party everything in an area."""
        with gm_change(self._ledger) as (change, draft):
            world = change.world
            area = find_area(world, area)
            hidden = [each for each in world.all(Target) if each.area == area and not each.shown]
            shown = [records.store_record(world, each.replace(shown=True)) for each in hidden]
            records.tell_arrivals(draft, shown)
            change.note_edits(list(zip(hidden, shown, strict=True)), draft)

    def mark(self, character: str, action: str, revision: int | None = None) -> None:
        """Mark that a character takes one of the game's own actions, apart from any attempt."""
        actions = {each.id: each for each in self.game.gm_actions}
        if not actions:
            raise BadInput(f"{self.game.title} has no such action to mark. Write a note instead.")
        chosen = actions[match_name(action, actions, "an action in this game")]
        with gm_change(self._ledger, revision) as (change, draft):
            who = change.world.find_character(character)
            change.keep(apply_gm_action(change.world, chosen, who), draft)

    def forget(self, character: str, target: str) -> None:
        """Wipe a character's work on a target: its progress, any lockout and what is owed."""
        with gm_change(self._ledger) as (change, draft):
            world = change.world
            who, what = world.find_character(character), world.find_target(target)
            for old in world.attempts_of(who, what):
                records.wipe_work(world, old)
            news = f"{who.name} may start afresh on {what.name}."
            draft.tell(news, "note", secret=not what.shown)

    def note(self, text: str, secret: bool = False, revision: int | None = None) -> None:
        if not (text := Text("").read("note", text)):
            raise BadInput("The note is empty; write something.")
        with gm_change(self._ledger, revision) as (_, draft):
            draft.may_withdraw = True
            draft.tell(text, "note", secret=secret)

    def withdraw_note(self, number: int | None = None) -> str:
        """Take a note out of the players' journal, and return its text.

        `number` is from the GM's journal. Without it, the latest recent note is meant.
        """
        with self._ledger.writing() as change:
            if (note := journal.find(change.db, lambda each: each.may_withdraw, number)) is None:
                raise NotFound("There is no such note to withdraw.")
            journal.withdraw(change.db, [note.number])
        return note.lines[0].text
