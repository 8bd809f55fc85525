"""The whole table, as the GM or one player sees it."""

from typing import Any, NamedTuple

from msgspec import Struct

from latchwork.campaign.areas import Area
from latchwork.campaign.attempts.position import AttemptPosition
from latchwork.campaign.clock import SCENE
from latchwork.campaign.journal import JournalEntry
from latchwork.campaign.noticing import has_noticing
from latchwork.campaign.snapshot import Snapshot
from latchwork.campaign.views.attempt import AttemptView, attempt_view
from latchwork.campaign.views.in_view import InView
from latchwork.campaign.views.routes import RouteView, route_views
from latchwork.campaign.views.targets import GmTarget, TargetView, gm_target, target_view
from latchwork.campaign.views.traps import (
    GoingOff,
    Noticing,
    goings_off,
    notices_in,
)
from latchwork.campaign.world import World
from latchwork.core.task import Gauge
from latchwork.sheets.noticing import search_time
from latchwork.sheets.records import Character


class ActionView(Struct, frozen=True):
    """An action of the game's own that the GM can mark for a character."""

    id: str
    label: str
    help: str


class CharacterView(Struct, frozen=True, kw_only=True):
    """A character's sheet. `actions` are for the GM, and only those that matter now.

    `searching` is `None` in a game that has no checks to notice things.
    """

    id: str
    name: str
    values: dict[str, Any]
    resources: tuple[Gauge, ...]
    status: tuple[str, ...]
    searching: bool | None
    actions: tuple[ActionView, ...] = ()


class TableView(Struct, frozen=True, kw_only=True):
    """What the GM's view and a player's share. `attempts` and the `journal` are newest first.

    The party is in `area`, and the targets in view are one `page` of those in `looking_at`.
    """

    title: str
    ruleset: str
    clock: int
    deadline: int | None
    seconds_left: int | None
    area: str | None
    areas: tuple[Area, ...]
    looking_at: str | None
    page: int
    pages: int
    attempts: tuple[AttemptView, ...]
    goings_off: tuple[GoingOff, ...]
    journal: tuple[JournalEntry, ...]


class PlayerView(TableView, frozen=True, kw_only=True):
    """All that one player may know."""

    character: CharacterView
    companions: tuple[str, ...]
    targets: tuple[TargetView, ...]


class GmView(TableView, frozen=True, kw_only=True):
    """All that the GM knows. `last_advance` is the move of the clock that can be taken back.

    `notices` are of all the hidden things in the area that the party has made its checks for.
    `search_time` is `None` in a game that has no such checks.
    """

    revision: int
    last_advance: int | None
    search_time: int | None
    notices: tuple[Noticing, ...]
    characters: tuple[CharacterView, ...]
    targets: tuple[GmTarget, ...]
    routes: tuple[RouteView, ...]

    def heist_at(self, target_name: str) -> RouteView | None:
        """The current route, if the target belongs to the first step that is not passed."""
        return next((r for r in self.routes if r.current and target_name in r.in_hand), None)


class Sight(NamedTuple):
    """What one viewer has in view `at` the moment of a snapshot."""

    at: Snapshot
    in_view: InView

    def view(self) -> GmView | PlayerView:
        return (_gm_view if self.in_view.for_gm else _player_view)(self.in_view, self.at)

    def positions(self) -> dict[str, AttemptPosition]:
        return self.in_view.positions()


def _player_view(seen: InView, at: Snapshot) -> PlayerView:
    [character] = seen.party
    return PlayerView(
        **_table_fields(seen, at),
        character=_character_view(seen.world, character),
        companions=tuple(
            [each.name for each in seen.world.all(Character) if each is not character]
        ),
        targets=tuple(target_view(seen, target) for target in seen.targets),
    )


def _gm_view(seen: InView, at: Snapshot) -> GmView:
    world = seen.world
    actions = tuple(
        ActionView(action.id, action.label, action.help)
        for action in world.ruleset.gm_actions
        if action.matters(world)
    )
    return GmView(
        **_table_fields(seen, at),
        revision=at.version[0],
        last_advance=at.last_advance,
        search_time=search_time(world.rules) if has_noticing(world) else None,
        notices=notices_in(world, seen.page.area),
        characters=tuple(_character_view(world, character, actions) for character in seen.party),
        targets=tuple(gm_target(seen, target) for target in seen.targets),
        routes=route_views(world, seen.focus),
    )


def _table_fields(seen: InView, at: Snapshot) -> dict[str, Any]:
    setup, clock = seen.world.setup, seen.world.clock
    journal = at.gm_journal if seen.for_gm else at.party_journal
    return {
        "title": setup.title,
        "ruleset": setup.ruleset,
        "clock": clock.now,
        "deadline": clock.deadlines.get(SCENE),
        "seconds_left": clock.seconds_left(SCENE),
        "area": setup.area,
        "areas": seen.areas,
        "looking_at": seen.page.area,
        "page": seen.page.number,
        "pages": seen.page.pages,
        "attempts": tuple(attempt_view(attempt, seen.for_gm) for attempt in seen.attempts),
        "goings_off": goings_off(seen.world, seen.for_gm, journal),
        "journal": tuple(journal),
    }


def _character_view(
    world: World, character: Character, actions: tuple[ActionView, ...] = ()
) -> CharacterView:
    return CharacterView(
        id=character.id,
        name=character.name,
        values=character.values(),
        resources=character.resources(),
        status=character.status(),
        searching=getattr(character, "searching", None) if has_noticing(world) else None,
        actions=actions,
    )
