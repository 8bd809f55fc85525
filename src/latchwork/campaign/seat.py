"""A place at the table: the GM's, or that of one player, who knows only what the party knows."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from latchwork.campaign import journal, noticing
from latchwork.campaign.advice import CampaignAdvisor
from latchwork.campaign.areas import Focus
from latchwork.campaign.attempts import opening, undo
from latchwork.campaign.attempts.attempt import CampaignAttempt
from latchwork.campaign.attempts.position import AttemptPosition, position_of
from latchwork.campaign.attempts.taking_steps import StepTaker, TrapSprung
from latchwork.campaign.errors import NotFound
from latchwork.campaign.heist_events import outcome_in_words, outcome_of
from latchwork.campaign.heists import heist_position, is_next_turn
from latchwork.campaign.journal import JournalEntry
from latchwork.campaign.journal_text import export_journal
from latchwork.campaign.ledger import Change, Ledger
from latchwork.campaign.reach import Reach
from latchwork.campaign.snapshot import Snapshot, take_snapshot
from latchwork.campaign.views.attempt import AttemptView, Outcome, attempt_view
from latchwork.campaign.views.in_view import InView
from latchwork.campaign.views.offers import Offer, Offered
from latchwork.campaign.views.table import GmView, PlayerView, Sight
from latchwork.campaign.views.traps import trap_warning
from latchwork.campaign.world import World
from latchwork.core.errors import BadInput, Forbidden
from latchwork.core.kinds import Whole
from latchwork.core.options import Option
from latchwork.core.text import listed
from latchwork.heists.position import HeistPosition
from latchwork.heists.results import Guidance
from latchwork.play.rolling import Answer, is_blank
from latchwork.solver.advice import Advice

LONGEST_PAGE = 1000


class Seat:
    """A place at the table, from which one character or the GM looks and plays.

    Each action names the `step` at which the caller saw the attempt. If the attempt has moved on,
    the action raises `Stale`, so a request that is sent twice never rolls twice.
    """

    def __init__(self, ledger: Ledger, character: str | None, advisor: CampaignAdvisor) -> None:
        self.character = character
        self.is_gm = character is None
        self._reach = Reach(character)
        self._ledger = ledger
        self._advisor = advisor

    # Looking

    def view(self, focus: Focus | None = None) -> GmView | PlayerView:
        """All that this seat may see or, with a `focus`, one page of it."""
        return self.sight(focus).view()

    def positions(self, focus: Focus | None = None) -> dict[str, AttemptPosition]:
        """Where each offer in view stands, by attempt id, if this seat may know its odds."""
        return self._in_view(self._ledger.world, focus).positions()

    def sight(self, focus: Focus | None = None, at: Snapshot | None = None) -> Sight:
        """What this seat has in view, now or at the moment of a snapshot."""
        at = at or take_snapshot(self._ledger)
        return Sight(at, self._in_view(at.world, focus))

    def journal(
        self, limit: int = 50, before: int | None = None, after: int | None = None
    ) -> list[JournalEntry]:
        """Entries numbered under `before`, newest first, or those over `after`, oldest first."""
        numbers = Whole("", 0, journal.LARGEST_NUMBER)
        limit = Whole("", 1, LONGEST_PAGE).read("limit", limit)
        before = numbers.high if before is None else numbers.read("before", before)
        after = None if after is None else numbers.read("after", after)
        with self._ledger.reading() as (db, _):
            return journal.page(db, self.is_gm, limit, before, after)

    def journal_markdown(self) -> str:
        return export_journal(self._ledger, self.is_gm)

    def attempt(self, attempt: str) -> AttemptView:
        return attempt_view(self._reach.attempt(self._ledger.world, attempt), self.is_gm)

    def offer(self, attempt: str) -> tuple[str, Offer]:
        """The id of the target, and the offer, that an attempt's id stands for."""
        world = self._ledger.world
        character, target, task = [*attempt.split("-", 2), "", ""][:3]
        who, what, jobs = self._reach.jobs(world, character, target)
        if (job := world.find_job(task)) not in jobs:
            raise NotFound("That is no longer on offer.")
        seen = CampaignAttempt(world, who, what, job).seen_by(self.is_gm)
        return what.id, Offered.of(seen, self.is_gm).offer_in(world)

    def position(self, attempt: str) -> AttemptPosition | None:
        """Where an open attempt stands, if this seat may know its odds."""
        return self._open_position(self._reach.attempt(self._ledger.world, attempt))

    def advice(self, attempt: str) -> Advice | None:
        """What each action is worth, if this seat may know that and it can be solved."""
        found = self._reach.attempt(self._ledger.world, attempt)
        return self._advisor.advise(found, self.is_gm) if self._open_position(found) else None

    def heist_position(self, attempt: str | None = None) -> HeistPosition | None:
        """Where the current heist stands, if this seat may know. Any `attempt` must be in it."""
        return heist_position(self._ledger.world, self.is_gm, attempt)

    def heist_outcome(self) -> str | None:
        """The current heist's win or loss in words, once it has one. Only the GM is told."""
        world = self._ledger.world
        outcome = outcome_of(world) if self.is_gm else None
        return outcome_in_words(world, outcome) if outcome else None

    def guidance(self) -> Guidance | None:
        """The current heist's chance and who should work next, if this seat may know of it."""
        position = self.heist_position()
        return self._advisor.guidance(position) if position else None

    def _open_position(self, attempt: CampaignAttempt) -> AttemptPosition | None:
        seen = attempt.seen_by(self.is_gm)
        return position_of(seen) if seen.under_way and seen.has_odds else None

    def _in_view(self, world: World, focus: Focus | None) -> InView:
        return InView(world, None if self.is_gm else self._reach.own_character(world), focus)

    # Playing

    def set_searching(self, searching: bool, character: str | None = None) -> None:
        """Say whether a character searches as they go. That counts for checks still to come."""
        with self._ledger.writing() as change:
            who = self._reach.actor(change.world, character)
            if draft := noticing.set_searching(change.world, who, searching):
                change.record(draft)

    def find_task(self, task: str | None, target: str, character: str | None = None) -> str:
        """The id of a task on a target, which may be named by a way's skill.

        If none is named, it is the one under way, the only one open, or the character's best way.
        """
        return self._reach.task(self._ledger.world, task, target, character)

    def task_options(self, task: str) -> Mapping[str, Option]:
        """The options that this seat may set for a task."""
        world = self._ledger.world
        return self._reach.options(world, world.find_job(task))

    def start(
        self,
        task: str | None,
        target: str,
        options: Mapping[str, object] | None = None,
        character: str | None = None,
        *,
        meanwhile: bool = False,
    ) -> AttemptView:
        """Begin an attempt, or resume the open one. With no `task`, it is the usual one.

        New work begins with its first step, at the game time. If `meanwhile`, it begins alongside
        the latest attempt.
        """
        task = self.find_task(task, target, character)
        with self._ledger.writing() as change:
            world = change.world
            who, what, jobs = self._reach.jobs(world, character, target)
            if (job := world.find_job(task)) not in jobs:
                fitting = listed(job.id for job in jobs)
                raise BadInput(f"The task {job.id} does not apply to {what.name}; use {fitting}.")
            given = self._reach.read_options(world, job, options or {})
            wanted = CampaignAttempt(world, who, what, job, given, meanwhile)
            if self.is_gm or not CampaignAttempt(world, who, what, job).broken:
                _ = wanted.task  # A wrong value is reported as such, ahead of any refusal.
            if wanted.under_way:
                opening.adjust(change, wanted, self.is_gm)
                adjusted = CampaignAttempt.of(world, wanted.id)
                if not meanwhile and is_next_turn(adjusted, self.is_gm):
                    opening.take_up_again(change, adjusted)
            elif job.reaction and not self.is_gm:
                raise Forbidden("Only the GM can start that.")
            else:
                opening.begin(change, wanted, self.is_gm)
        return self._outcome(change, wanted.id).attempt

    def adjust(self, attempt: str, options: Mapping[str, object]) -> AttemptView:
        """Change options, such as the GM's `modifier`, for the rolls from here on."""
        with self._ledger.writing() as change:
            old = _still_open(self._reach.attempt(change.world, attempt))
            given = self._reach.read_options(change.world, old.job, options)
            wanted = CampaignAttempt.of(change.world, attempt, given)
            if not old.broken:
                _ = wanted.task
            opening.adjust(change, wanted, self.is_gm)
        return self._outcome(change, attempt).attempt

    def roll(
        self, attempt: str, step: int, dice: Answer = None, *, whole_check: bool = False
    ) -> Outcome:
        """Roll, or give the table's own `dice`, or name the result.

        With `whole_check`, a roll for the length of a check is followed by the check itself, and a
        choice after it that can rarely help is not asked, but left in `second_thoughts`.
        """
        answer = None if is_blank(dice) else dice
        return self._take_steps(attempt, step, lambda taker: taker.roll(answer, whole_check))

    def choose(self, attempt: str, step: int, action: str, *, whole_check: bool = False) -> Outcome:
        """Take a pending action, or one of the attempt's `second_thoughts`.

        With `whole_check`, the engine also rolls the check that it starts, as `roll` does.
        """
        return self._take_steps(attempt, step, lambda taker: taker.choose(action, whole_check))

    def give_up(self, attempt: str, step: int) -> Outcome:
        return self._take_steps(attempt, step, StepTaker.give_up)

    def auto_play(
        self, attempt: str, step: int, *, unattended: bool = False, use_secrets: bool = False
    ) -> Outcome:
        """Play to the end or, unless `unattended`, to a choice that a person should make.

        The journal shows the party every choice, so their knowledge guides even the GM, and play
        is by habit where the DC is hidden. With `use_secrets`, the GM's own advice is followed.
        """
        found = _still_open(self._reach.attempt_at(self._ledger.world, attempt, step))
        if use_secrets and not self.is_gm:
            raise Forbidden("Only the GM can play by the GM's secrets.")
        if not found.owes_step and (warning := trap_warning(found, use_secrets)):
            raise Forbidden(f"{warning} Auto-play never does that on purpose.")
        best_play = found.dc_known or use_secrets
        advise = partial(self._advisor.advise, for_gm=use_secrets) if best_play else None
        if advise and found.seen_by(use_secrets).has_odds:
            advise(found)  # Solve now, so that the file is not locked meanwhile.
        return self._take_steps(attempt, step, lambda taker: taker.auto_play(advise, unattended))

    def undo(self, attempt: str, step: int) -> AttemptView:
        """Take back the attempt's last step. Only the GM can."""
        with self._ledger.writing() as change:
            undo.undo_step(change, self._reach.attempt_to_correct(change.world, attempt, step))
        return self._outcome(change, attempt).attempt

    def override(self, attempt: str, step: int, result: Answer) -> Outcome:
        """Replace the attempt's last roll by a named result or other dice. Only the GM can."""
        with self._ledger.writing() as change:
            saved = self._reach.attempt_to_correct(change.world, attempt, step)
            found = CampaignAttempt.of(change.world, saved.id)
            seen = attempt_view(found, for_gm=False)
            StepTaker(change, found, self.is_gm, self._advisor).override(result)
            _hide_if_unseen(change, seen, saved.party_entry)
        return self._outcome(change, attempt)

    def _take_steps(
        self, attempt: str, step: int, act: Callable[[StepTaker], str | None]
    ) -> Outcome:
        with self._ledger.writing() as change:
            found = _still_open(self._reach.attempt_at(change.world, attempt, step))
            try:
                stopped = act(StepTaker(change, found, self.is_gm, self._advisor))
            except TrapSprung as reason:
                stopped = str(reason)
        return self._outcome(change, attempt, stopped)

    def _outcome(self, change: Change, attempt: str, stopped: str | None = None) -> Outcome:
        view = attempt_view(self._reach.attempt(change.world, attempt), self.is_gm)
        entries = (each.gm if self.is_gm else each.party for each in change.written)
        return Outcome(view, tuple(filter(None, entries)), stopped)


def _hide_if_unseen(change: Change, seen: AttemptView, party_entry: int) -> None:
    """Keep an attempt's `step` after an override that has changed nothing for its player."""
    now = CampaignAttempt.of(change.world, seen.id)
    in_place = now.saved.party_entry == party_entry
    if in_place and replace(attempt_view(now, for_gm=False), step=seen.step) == seen:
        change.world.put(replace(now.saved, step=seen.step))


def _still_open(attempt: CampaignAttempt) -> CampaignAttempt:
    if not attempt.under_way:
        over = "That attempt is over; start another."
        raise Forbidden(attempt.closed if attempt.overtaken else over)
    return attempt
