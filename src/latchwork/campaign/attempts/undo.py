"""Taking back a step or a move of the clock. It restores saved values, and runs no rule again."""

import sqlite3
from collections.abc import Set

import msgspec
from msgspec.structs import replace

from latchwork.campaign import journal, timeline
from latchwork.campaign.attempts.attempt import CampaignAttempt
from latchwork.campaign.attempts.going_off import follow_step, last_cause
from latchwork.campaign.attempts.rewinding import restored, rewound
from latchwork.campaign.attempts.saving_steps import before_roll, draft_for, save_step
from latchwork.campaign.attempts.strikes import can_strike
from latchwork.campaign.clock import Clock, Tick
from latchwork.campaign.journal import GM_TITLE, Draft, Fields, JournalEntry, Written
from latchwork.campaign.ledger import Change
from latchwork.campaign.saved import SavedAttempt
from latchwork.campaign.storage.facts import body_of
from latchwork.campaign.world import World
from latchwork.core.durations import format_duration
from latchwork.core.errors import BadInput, Forbidden
from latchwork.core.steps import Action
from latchwork.play.rolling import Answer, is_blank
from latchwork.sheets.records import Target
from latchwork.wording.entries import Line

ADVANCES_WITHIN = 100
"""A move of the clock can be taken back while it is among this many of the latest entries."""


def undo_step(change: Change, saved: SavedAttempt) -> None:
    """Take back an attempt's last step, with its consequences and its time."""
    was = change.world.clock
    unwind_strikes(change, saved.last_entry)
    saved = reopen_choice(change, saved)
    with rewound(change, saved.last_entry):
        written = _take_back(change, saved)
    _keep_its_cost(change, saved, was)
    _keep_later_options(change.world, saved)
    attempt = CampaignAttempt.of(change.world, saved.id)
    record_undo(change, draft_for(attempt, saved.number), written, attempt.target.shown)


def record_undo(change: Change, draft: Draft, undone: Written, is_seen: bool = True) -> None:
    """Say that an entry is `undone`. The party is told if they had it, and it `is_seen`."""
    draft.public = False
    draft.gm.lines.append(_undoing(undone.gm))
    if not _withdraw_hidden(change, undone) and is_seen and undone.party:
        draft.party.lines.append(_undoing(undone.party))
    change.record(draft)


def _withdraw_hidden(change: Change, undone: Written) -> bool:
    """Take what an undo has hidden again out of the party's journal, and say if there was any."""
    world, changes = change.world, journal.way_back_of(undone).changes
    found = (world.records.get(key) for key in changes if "shown" in changes[key])
    if not (hidden := {each.id for each in found if isinstance(each, Target) and not each.shown}):
        return False
    attempts = {each.id for each in world.attempts.values() if each.target in hidden}
    since = journal.page(change.db, True, -1, after=undone.gm.number)
    numbers = (each.number for each in since if each.attempt in attempts)
    journal.withdraw(change.db, (undone.gm.number, *numbers))
    return True


def override_step(change: Change, saved: SavedAttempt, result: Answer) -> None:
    """Put `result` in place of the last roll, with the game time and options that it had."""
    if saved.last_rolled is None:
        raise Forbidden("The last step was not a roll. Undo back to the roll, and override it.")
    if is_blank(result):
        raise BadInput("Give the new result for the roll, by its name or as dice.")
    unwind_strikes(change, saved.last_entry)
    saved = reopen_choice(change, saved)
    with rewound(change, saved.last_entry):
        old = _take_back(change, saved)
        change.world.save(change.db)
        attempt = CampaignAttempt.of(change.world, saved.id)
        if attempt.refusal:
            raise Forbidden(f"That roll can no longer be replaced. {attempt.refusal}")
        chosen, state = before_roll(attempt, journal.way_back_of(old).action)
        walk, draft = attempt.walk(change.dice, state=state), draft_for(attempt)
        secret = _is_hidden_from_party(old)
        draft.party_number = old.party.number if old.party and secret else None
        draft.tell("The GM overrides the last roll.", "note", secret=secret)
        rolled = walk.roll(result)
        save_step(change, attempt, walk.state, chosen + rolled, draft, not walk.task.next_modifier)
    _keep_later_options(change.world, saved)
    follow_step(change, saved.id, rolled)
    change.settle()


def second_thoughts(attempt: CampaignAttempt) -> tuple[Action, ...]:
    """What can still be chosen in place of the default that the attempt's last step took.

    They lapse with the character's next step anywhere, or with anyone's on the same target.
    """
    saved = attempt.saved
    if not (saved.passed_over and attempt.under_way):
        return ()
    later = (each for each in attempt.world.attempts.values() if each.last_entry > saved.last_entry)
    lapsed = any(saved.character == each.character or saved.target == each.target for each in later)
    return () if lapsed else saved.passed_over


def reopen_choice(change: Change, saved: SavedAttempt) -> SavedAttempt:
    """The attempt just after its roll, if its last step only let that roll stand."""
    if not saved.passed_over:
        return saved
    erase_step(change, saved)
    journal.erase(change.db, saved.last_entry)
    _keep_later_options(change.world, saved)
    change.world.save(change.db)
    return change.world.attempts[saved.id]


def unwind_strikes(change: Change, cause: int) -> None:
    """Take back every step of the strikes that an entry caused, latest first."""
    world = change.world
    for trap in map(world.records.get, journal.read(change.db, cause).gm.gone_off):
        # Each character's latest strike takes the place of their last, so the order matters.
        if (
            isinstance(trap, Target)
            and can_strike(world, trap)
            and last_cause(change, trap) > cause
        ):
            raise Forbidden(f"{trap.name} has gone off again since then. Undo that first.")
    while caused := [each for each in world.attempts.values() if each.cause == cause]:
        erase_step(change, max(caused, key=lambda each: each.last_entry))


def erase_step(change: Change, saved: SavedAttempt) -> Written:
    """Take back an attempt's last step as part of a larger correction, and say nothing of it."""
    with rewound(change, saved.last_entry):
        written = _take_back(change, saved)
    change.world.save(change.db)
    return written


def latest_advance(db: sqlite3.Connection) -> timeline.SavedTick | None:
    return timeline.latest_advance(db, journal.next_number(db) - ADVANCES_WITHIN)


def undo_advance(change: Change) -> None:
    """Take back the GM's latest move of the clock."""
    if (advance := latest_advance(change.db)) is None:
        raise Forbidden("The GM has not moved the clock lately, so there is nothing to take back.")
    with rewound(change, advance.entry):
        journal.strike_out(change.db, advance.entry)
    draft = Draft(GM_TITLE)
    draft.tell(f"The GM takes back {format_duration(advance.tick.seconds or 0)}.", "time")
    change.record(draft)


def _keep_its_cost(change: Change, undone: SavedAttempt, was: Clock) -> None:
    """Place the attempt so that its `undone` step, if it is taken again, costs what it did.

    Work that followed the step has moved up, so the step now comes after that work. One that only
    overlapped other work cost the party no time, and goes back to where it was.
    """
    world, who = change.world, undone.character
    attempt = CampaignAttempt.of(world, undone.id)
    if undone.waiting or attempt.job.reaction or not attempt.saved.open:
        return
    overlapped = world.clock.now == was.now
    own = who if overlapped else None
    start = was.time_of(own) - (undone.elapsed - attempt.saved.elapsed)
    if start != attempt.begins:
        seconds = start - world.clock.time_of(own)
        change.tick(Tick("resume", who, seconds=seconds, meanwhile=overlapped))
        world.put(replace(attempt.saved, waiting=False))


def _is_hidden_from_party(written: Written) -> bool:
    """Whether the party was not told the result of an entry's roll."""
    told = written.party.rolls if written.party else ()
    pairs = zip(written.gm.rolls, told, strict=False)
    return any(seen.secret or seen.tier != true.tier for true, seen in pairs)


def _keep_later_options(world: World, saved: SavedAttempt) -> None:
    """Set again the options that were changed after the step that has just been taken back."""
    if (left := saved.last_options) is None:
        return
    now, attempt = saved.options, world.attempts[saved.id]
    later = {name: now.get(name) for name in left | now if now.get(name) != left.get(name)}
    kept = {name: value for name, value in (attempt.options | later).items() if value is not None}
    world.put(replace(attempt, options=kept))


def _take_back(change: Change, saved: SavedAttempt) -> Written:
    """Restore what the attempt's last step changed, or refuse if something rests on it."""
    world, written = change.world, journal.read(change.db, saved.last_entry)
    journal.strike_out(change.db, saved.last_entry)
    changes = dict(journal.way_back_of(written).changes)
    own = {field: before for field, (before, _) in changes.pop(saved.id).items()}
    own.setdefault("options", saved.options if saved.last_options is None else saved.last_options)
    name = world.records[saved.character].name
    # No other step can rely on this character having joined a list, such as a trap's targets.
    joined = {key for key, fields in changes.items() if _only_joined(fields, name)}
    if changes.get(saved.target, {}).keys() == {"shown"} and (
        later_reliance(world, saved.last_entry, {saved.target})
        or not world.get(saved.target, Target).shown
    ):
        del changes[saved.target]  # A companion has found it too, or the GM has hidden it again.
    if refusal := later_reliance(world, saved.last_entry, changes.keys() - joined):
        raise Forbidden(refusal)
    for record_id, fields in changes.items():
        if record_id not in joined:
            world.put(restored(world, record_id, fields))
        elif record := world.records.get(record_id):
            [field] = fields
            world.put(
                record.replace(**{field: tuple(n for n in getattr(record, field) if n != name)})
            )
    world.put(msgspec.convert({**body_of(saved), **own, "step": saved.step + 1}, SavedAttempt))
    return written


def _undoing(entry: JournalEntry) -> Line:
    name = journal.step_name(entry.lines)
    secret = any(line.secret for line in entry.lines if line.text == name)
    return Line("note", f"The GM undoes a step: {name}", secret=secret)


def _only_joined(fields: Fields, name: str) -> bool:
    (before, after), *others = fields.values()
    return not others and isinstance(before, list) and after == [*before, name]


def later_reliance(world: World, entry: int, changed: Set[str]) -> str | None:
    """The refusal to undo an entry, if a later step has relied on a record that it `changed`."""
    for later in sorted(world.attempts.values(), key=lambda other: -other.last_entry):
        if later.last_entry <= entry:
            break
        if shared := [key for key in later.reads if key in changed and key in world.records]:
            return (
                f"A later step ({CampaignAttempt.of(world, later.id).title}) depends on what this "
                f"one did to {world.records[shared[0]].name}. Undo that step first."
            )
    return None
