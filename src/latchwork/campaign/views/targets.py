"""The view of a device, an item or an NPC."""

from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from latchwork.campaign.areas import is_finished
from latchwork.campaign.views.in_view import InView, lock_of
from latchwork.campaign.views.offers import Offer
from latchwork.campaign.views.traps import Noticing, noticing_view
from latchwork.campaign.world import World
from latchwork.sheets.counting import CountingHazard
from latchwork.sheets.devices import Device
from latchwork.sheets.records import Target


class TargetView(Struct, frozen=True, kw_only=True):
    """A device, item or NPC. Only a device has a `kind` and a `state`, which is in words.

    `deadline` and `seconds_left` are of its own deadline. A target that is `elsewhere` is in view
    only because it is being worked on. `fitted_to` is the id of a trap's lock, and `traps` are the
    ids of a lock's traps.
    """

    id: str
    noun: str
    kind: str
    name: str
    area: str | None
    description: str
    state: str
    status: tuple[str, ...]
    finished: bool
    elsewhere: bool
    deadline: int | None
    seconds_left: int | None
    offers: tuple[Offer, ...]
    fitted_to: str | None
    traps: tuple[str, ...]


class GmTarget(TargetView, frozen=True, kw_only=True):
    """A target with its secrets. `believed` is the state that a mistaken party thinks it is in."""

    shown: bool
    dc_shown: bool
    believed: str | None
    values: dict[str, Any]
    noticing: Noticing | None
    may_set_off: bool
    may_beat: bool


def target_view(seen: InView, target: Target) -> TargetView:
    drawn = _drawn(seen.world, seen.for_gm)
    if (common := drawn.get(target)) is None:
        common = drawn[target] = _common_view(seen.world, target, seen.for_gm)
    return replace(common, elsewhere=target.id not in seen.here, offers=seen.offers(target))


def gm_target(seen: InView, target: Target) -> GmTarget:
    return GmTarget(
        **asdict(target_view(seen, target)),
        shown=target.shown,
        dc_shown=target.dc_revealed,
        believed=_mistaken_belief(target),
        values=target.values(),
        noticing=noticing_view(seen.world, target),
        may_set_off=isinstance(target, Device) and target.is_live_trap,
        may_beat=isinstance(target, Device) and not is_finished(target, for_gm=True),
    )


@lru_cache(maxsize=2)
def _drawn(world: World, for_gm: bool) -> dict[Target, TargetView]:
    """The common views that have been made of a world, which all of its players share."""
    return {}


def _common_view(world: World, target: Target, for_gm: bool) -> TargetView:
    """All of a target's view that is the same for every player, which leaves out the offers."""
    clock, kind, state = world.clock, "", ""
    status = target.true_status() if for_gm else target.status()
    if isinstance(target, Device):
        kind, state = target.kind, target.in_words(target.state if for_gm else target.known_state)
        status += _part_reached(world, target, for_gm)
        status += ("opens only with its key",) if target.key_only else ()
        status += ("passed with no check",) if target.is_live_trap and target.is_avoided else ()
    lock = world.named(lock_of(target)) if lock_of(target) else None
    return TargetView(
        id=target.id,
        noun=target.noun,
        kind=kind,
        name=target.name,
        area=target.area,
        description=target.description,
        state=state,
        status=status,
        finished=is_finished(target, for_gm),
        elsewhere=False,
        deadline=clock.deadlines.get(target.id),
        seconds_left=clock.seconds_left(target.id),
        offers=(),
        fitted_to=lock.id if isinstance(lock, Target) and (for_gm or lock.shown) else None,
        traps=tuple(each.id for each in world.traps_on(target) if for_gm or each.shown),
    )


def _part_reached(world: World, device: Device, for_gm: bool) -> tuple[str, ...]:
    """A party learns of parts by finishing one in open rolls, and their number with the DC."""
    if not (isinstance(device, CountingHazard) and (reached := device.part_reached(world.rules))):
        return ()
    part, parts = reached
    if not for_gm and (part == 1 or device.rolls == "secret"):
        return ()
    return (f"part {part} of {parts}" if for_gm or device.dc_shown else f"part {part}",)


def _mistaken_belief(target: Target) -> str | None:
    if isinstance(target, Device) and target.believed:
        return target.in_words(target.believed)
    return None
