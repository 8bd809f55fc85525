"""Which targets and attempts one viewer has in view."""

from collections import Counter
from functools import lru_cache
from itertools import chain

from latchwork.campaign.areas import Area, Focus, Page, in_view, list_areas
from latchwork.campaign.attempts.attempt import CampaignAttempt
from latchwork.campaign.attempts.position import AttemptPosition
from latchwork.campaign.views.offers import Offer, on_offer
from latchwork.campaign.world import World
from latchwork.sheets.devices import Device
from latchwork.sheets.records import Character, Target

_OPEN_ELSEWHERE = 3
"""How many of a character's open attempts a page shows from outside its area."""
_FINISHED_KEPT = 3
"""How many finished attempts stay within the GM's reach, besides each character's latest."""


class InView:
    """The targets and attempts that one viewer has in view. With no `focus`, that is all of them.

    `character` is the player's, or `None` for the GM.
    """

    def __init__(self, world: World, character: Character | None, focus: Focus | None) -> None:
        self.world, self.focus = world, focus or Focus()
        self.for_gm = for_gm = character is None
        self.party = [character] if character else list(world.characters)
        self.page, self.areas = _scene(world, for_gm, focus)
        self.here = {target.id for target in self.page.targets}
        self.attempts = self._current_attempts()
        worked_on = {each.target.id: each.target for each in self.attempts if each.under_way}
        elsewhere = (target for key, target in worked_on.items() if key not in self.here)
        self.targets = [*self.page.targets, *elsewhere]
        self._offered = {
            target.id: [
                each for who in self.party for each in on_offer(world, who.id, target.id, for_gm)
            ]
            for target in self.targets
        }

    def offers(self, target: Target) -> tuple[Offer, ...]:
        return tuple([each.offer_in(self.world) for each in self._offered[target.id]])

    def positions(self) -> dict[str, AttemptPosition]:
        return {
            offer.attempt: in_hand.position_in(self.world)
            for offer, _, in_hand in chain(*self._offered.values())
            if in_hand
        }

    def _current_attempts(self) -> list[CampaignAttempt]:
        """The attempts under way and each character's latest, newest first."""
        world, party = self.world, {character.id for character in self.party}
        theirs = (each for each in world.attempts.values() if each.character in party)
        seen: set[str] = set()
        elsewhere: Counter[str] = Counter()
        current: list[CampaignAttempt] = []
        finished = 0 if self.for_gm else _FINISHED_KEPT
        for saved in sorted(theirs, key=lambda each: (-each.party_entry, -each.last_entry)):
            who = saved.character
            far = saved.target not in self.here and elsewhere[who] >= _OPEN_ELSEWHERE
            far = far and not saved.cause
            enough = who in seen and finished >= _FINISHED_KEPT
            if not saved.last_entry or (enough and (far or not saved.open)):
                continue
            attempt = CampaignAttempt.of(world, saved.id)
            if not (self.for_gm or attempt.target.shown):
                continue
            seen.add(who)
            if attempt.under_way and not far:
                elsewhere[who] += saved.target not in self.here
                current.append(attempt)
            elif not (attempt.under_way or enough):
                finished += 1
                lifted = saved.locked_out and not attempt.locked_out
                current += [attempt] if self.for_gm or not lifted else []
        return current


@lru_cache(maxsize=16)
def _scene(world: World, for_gm: bool, focus: Focus | None) -> tuple[Page, tuple[Area, ...]]:
    """The page in view and the areas. It is cached, since every player asks for the same."""
    known = {each.name: each for each in world.all(Target) if for_gm or each.shown}
    locks = {each.id: known[name] for each in known.values() if (name := lock_of(each)) in known}
    placed = [
        each.replace(area=locks[each.id].area) if each.id in locks and not each.area else each
        for each in known.values()
    ]
    page = in_view(placed, world.setup.area, focus, for_gm) if focus else Page(placed)
    # A lock and its traps are always shown together, with the lock first.
    firsts = dict.fromkeys(locks.get(each.id, each) for each in page.targets)
    traps = {each.id: each for each in placed if each.id in locks}
    paired = (
        (first, *(traps[each.id] for each in world.traps_on(first) if each.id in traps))
        for first in firsts
    )
    return page._replace(targets=list(chain(*paired))), list_areas(placed, for_gm)


def lock_of(target: Target) -> str:
    return (target.fitted_to or "") if isinstance(target, Device) else ""
