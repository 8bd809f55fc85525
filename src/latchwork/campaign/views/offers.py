"""What each character can try on a target."""

from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from latchwork.campaign.attempts.attempt import NO_TIME, CampaignAttempt
from latchwork.campaign.attempts.position import WorkInHand
from latchwork.campaign.clock import Schedule
from latchwork.campaign.views.notes import Note, NotingWorld, still_hold
from latchwork.campaign.views.traps import trap_warning
from latchwork.campaign.views.ways import best_way_first
from latchwork.campaign.world import World
from latchwork.core.durations import format_duration
from latchwork.core.first_checks import first_check
from latchwork.sheets.records import Character, Target
from latchwork.sheets.ruleset import Ruleset


class Offer(Struct, frozen=True, kw_only=True):
    """A task that a character can try on a target, or has `open` there.

    This viewer may set its `options`, and must give those in `needs`. `values` are the options
    that are in force unless changed. Where the work could overlap a companion's, `meanwhile` says
    how. One of a device's several ways has its `skill` and, if the DC is known, the GM's `note`.
    A viewer who knows that the work would set a trap off is given a `warning`.
    """

    attempt: str
    character: str
    task: str
    label: str
    reaction: bool
    refusal: str | None
    open: bool
    dc: int | None
    has_odds: bool
    options: tuple[str, ...]
    values: dict[str, Any]
    needs: tuple[str, ...]
    meanwhile: str | None = None
    skill: str | None = None
    note: str = ""
    warning: str | None = None


class Offered(NamedTuple):
    """An offer with nothing in it that the clock changes, and the work `in_hand` if it has odds."""

    offer: Offer
    schedule: Schedule
    in_hand: WorkInHand | None

    @classmethod
    def of(cls, attempt: CampaignAttempt, for_gm: bool) -> "Offered":
        in_hand = WorkInHand.of(attempt) if attempt.has_odds else None
        return cls(_offer_of(attempt, for_gm), attempt.schedule, in_hand)

    def offer_in(self, world: World) -> Offer:
        """The offer at the world's game time. It shares nothing that its caller could change."""
        return replace(self.offer, values={**self.offer.values}, meanwhile=self._meanwhile(world))

    def _meanwhile(self, world: World) -> str | None:
        offer, schedule, clock = self.offer, self.schedule, world.clock
        if schedule.open or schedule.reaction or offer.refusal not in (None, NO_TIME):
            return None
        start = clock.start_of(schedule.character, schedule.target, meanwhile=True)
        if start >= clock.next_round:
            return None
        if offer.refusal and not world.has_time_for(schedule._replace(meanwhile=True)):
            return None
        leader = world.records.get(clock.leader or "")
        return _alongside(start, leader.name if leader and leader.id != offer.character else None)


@lru_cache(maxsize=64)
def _alongside(start: int, leader: str | None) -> str:
    whose = f"{leader}'s" if leader else "the others'"
    return f"Start at {format_duration(start)}, alongside {whose} work."


def on_offer(world: World, character: str, target: str, for_gm: bool) -> tuple[Offered, ...]:
    """What a character could try on a target or has under way there, as this viewer knows.

    A step changes few of a table's offers, so each is kept until what it was made from changes.
    """
    kept = _kept(world.ruleset, character, target, for_gm)
    notes, offered = kept.latest
    if not (notes and still_hold(notes, world)):
        noting = NotingWorld(world)
        offered = _offered(
            noting, noting.get(character, Character), noting.get(target, Target), for_gm
        )
        kept.latest = noting.notes, offered
    return offered


class _Kept:
    latest: tuple[tuple[Note, ...], tuple[Offered, ...]] = (), ()


@lru_cache(maxsize=4096)
def _kept(ruleset: Ruleset, character: str, target: str, for_gm: bool) -> _Kept:
    return _Kept()


def _offered(
    world: World, character: Character, target: Target, for_gm: bool
) -> tuple[Offered, ...]:
    jobs = (job for job in world.ruleset.jobs_on(target) if for_gm or not job.reaction)
    attempts = (CampaignAttempt(world, character, target, job) for job in jobs)
    seen = [each.seen_by(for_gm) for each in attempts if each.is_offered_to(for_gm)]
    return tuple(Offered.of(attempt, for_gm) for attempt in best_way_first(seen))


def _offer_of(attempt: CampaignAttempt, for_gm: bool) -> Offer:
    job = attempt.job
    options = job.player + (job.gm if for_gm else ())
    knows_dc = (for_gm or attempt.dc_known) and not (attempt.broken or attempt.needs)
    check = first_check(attempt.task) if knows_dc else None
    way = job.way_on(attempt.target)
    return Offer(
        attempt=attempt.id,
        character=attempt.character.id,
        task=job.id,
        label=job.label_on(attempt.target),
        reaction=job.reaction,
        refusal=attempt.refusal,
        open=attempt.under_way,
        dc=check.dc if check else None,
        has_odds=attempt.has_odds,
        options=options,
        values={name: value for name, value in attempt.options.items() if name in options},
        needs=attempt.needs,
        skill=way.skill if way else None,
        note=way.note if way and knows_dc else "",
        warning=trap_warning(attempt, for_gm),
    )
