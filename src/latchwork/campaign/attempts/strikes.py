"""Whom a trap has struck, and what has become of each of them.

Each victim's save, or the attack on them, is an attempt at the game's `strike` job. Its `cause` is
the journal entry in which the trap went off.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from latchwork.campaign.saved import SavedAttempt, attempt_id
from latchwork.campaign.world import World
from latchwork.core.steps import Roll, State, Step
from latchwork.play.entries import Entry
from latchwork.sheets.devices import WORKING, Device
from latchwork.sheets.hazards import Hazard
from latchwork.sheets.records import Character, Target
from latchwork.sheets.strikes import STRIKE, Hurt, StrikeState, shared_out

DAMAGE = "damage_rolled"
"""The option of a strike that holds the damage, which is rolled once for all the victims."""


def can_strike(world: World, trap: Target) -> bool:
    """Whether the trap has a save, an attack or some damage that the game can settle."""
    return world.ruleset.strike is not None and world.ruleset.strike.fits(trap)


def is_traps_own_roll(trap: Target, state: State, step: Step) -> bool:
    """Whether the next step of a strike is the trap's attack or its damage, which the GM rolls."""
    if not isinstance(state, StrikeState):
        return False
    attacks = isinstance(trap, Hazard) and trap.attack is not None
    is_damage = isinstance(step, Roll) and not step.check.is_graded
    return is_damage or (attacks and state.tier is None)


def owes_to_live_trap(world: World, who: Character, target: Target) -> bool:
    """Whether work on a target could set off a trap whose last strike at the worker is open."""
    traps = (target, *world.traps_on(target)) if isinstance(target, Device) else ()
    return any(each.known_state == WORKING and owes_to(world, who, each) for each in traps)


def owes_to(world: World, who: Character, trap: Target) -> bool:
    """Whether a trap's last strike at a character is still open."""
    strike = world.saved_attempt(attempt_id(who.id, trap.id, STRIKE))
    return bool(strike and strike.open)


def strikes_of(world: World, trap: str, cause: int | None = None) -> list[SavedAttempt]:
    """A trap's strikes that have this `cause`, or else its latest and any that are still open."""
    saved = (world.attempts.get(attempt_id(each.id, trap, STRIKE)) for each in world.characters)
    strikes = [each for each in saved if each and each.cause]
    if cause is not None:
        return [each for each in strikes if each.cause == cause]
    latest = max((each.cause for each in strikes), default=0)
    return [each for each in strikes if each.open or each.cause == latest]


def outcome_lines(world: World, strikes: Sequence[SavedAttempt]) -> dict[str, str]:
    """The one line for each victim who is done, by name. One of them may shield the rest."""
    hurts = {world.records[each.character].name: each.hurt for each in strikes if each.hurt}
    return {name: hurt.line(name) for name, hurt in shared_out(hurts).items()}


def hurt_in(entry: Entry) -> Hurt | None:
    return next((each for each in entry.all_consequences if isinstance(each, Hurt)), None)


def in_victims_name(entry: Entry, name: str) -> Entry:
    """An entry whose ending, if it is that of a strike, is the one line about the victim."""
    if entry.ending and (hurt := hurt_in(entry)):
        return replace(entry, ending=replace(entry.ending, text=hurt.line(name)))
    return entry


def shielded(world: World, done: SavedAttempt) -> Iterator[str]:
    """The lines that a strike which is now `done` changes, where one victim shields another."""
    others = [each for each in strikes_of(world, done.target) if each.id != done.id]
    told = outcome_lines(world, others) | outcome_lines(world, [done])
    lines = outcome_lines(world, [*others, done])
    return (line for name, line in lines.items() if line != told[name])
