"""Correcting what the GM has done: taking an act back, or replacing a trap's damage."""

from collections.abc import Sequence
from contextlib import nullcontext

from msgspec.structs import replace

from latchwork.campaign import heist_events, journal, noticing, timeline
from latchwork.campaign.attempts import undo
from latchwork.campaign.attempts.attempt import CampaignAttempt
from latchwork.campaign.attempts.going_off import owe_strike
from latchwork.campaign.attempts.rewinding import restored, rewound
from latchwork.campaign.attempts.saving_steps import save_step
from latchwork.campaign.attempts.strikes import DAMAGE
from latchwork.campaign.errors import NotFound
from latchwork.campaign.journal import GM_TITLE, Draft, JournalEntry, Written
from latchwork.campaign.ledger import Change
from latchwork.campaign.saved import SavedAttempt
from latchwork.core.errors import Forbidden
from latchwork.play.entries import Rolled
from latchwork.play.rolling import Answer, Total


def undo_act(change: Change, number: int | None) -> None:
    """Take back the act in an entry, or the latest one, with its time and all that it caused."""
    world, written = change.world, _find_act(change, number)
    number = written.gm.number
    way_back = journal.way_back_of(written)
    undo.unwind_strikes(change, number)
    if refusal := undo.later_reliance(world, number, way_back.changes.keys()):
        raise Forbidden(refusal)
    with rewound(change, number) if timeline.has_ticks(change.db, number) else nullcontext():
        journal.strike_out(change.db, number)
        for record_id, fields in way_back.changes.items():
            world.put(restored(world, record_id, fields, or_already=True))
    change.review_from = number
    if world.setup.heist and world.setup.heist.number < number:
        heist_events.add_tallies(world, {name: -n for name, n in way_back.tallies.items()})
    undo.record_undo(change, Draft(GM_TITLE), written)


def override_damage(
    change: Change, strikes: Sequence[SavedAttempt], amount: int | None, told: str
) -> None:
    """Give strikes another damage. Those that were done take their last step again, as it fell."""
    world = change.world
    done = sorted((each for each in strikes if each.hurt), key=lambda each: each.last_entry)
    steps = {each.id: undo.erase_step(change, each) for each in reversed(done)}
    for saved in (world.attempts[each.id] for each in strikes):
        if saved.open:
            world.put(replace(saved, options=saved.options | {DAMAGE: amount}, step=saved.step + 1))
    draft = Draft(GM_TITLE)
    draft.tell("The GM overrides the damage.", "note")
    draft.tell(told, "note", secret=True)
    change.record(draft)
    for saved in done:
        attempt, step = CampaignAttempt.of(world, saved.id), steps[saved.id]
        if not attempt.saved.open:  # There was nothing to roll, so it ended as it began.
            owe_strike(change, attempt.character, attempt.target, saved.cause, amount)
            continue
        walk, action = attempt.walk(change.dice), journal.way_back_of(step).action
        entries = walk.choose(action) if action else walk.roll(_as_it_fell(step.gm.rolls[-1]))
        save_step(change, attempt, walk.state, entries)


def _as_it_fell(roll: Rolled) -> Answer:
    return roll.faces or (roll.tier if roll.total is None else Total(roll.total))


def _is_gms_act(entry: JournalEntry) -> bool:
    return entry.may_undo and entry.title == GM_TITLE


def _find_act(change: Change, number: int | None) -> Written:
    """The act with this number, or the latest. Checks that an act brought on are not the latest."""
    if (act := journal.find(change.db, lambda each: each.may_undo, number)) is None:
        raise NotFound("There is nothing like that to take back.")
    if number is None and act.title == noticing.TITLE:
        act = journal.find(change.db, _is_gms_act, act.number - 1) or act
    return journal.read(change.db, act.number)
