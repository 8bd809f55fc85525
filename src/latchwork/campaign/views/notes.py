"""Notes of what a view has asked of a world, which say whether the view still holds in another."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

from latchwork.campaign.clock import Schedule
from latchwork.campaign.saved import SavedAttempt
from latchwork.campaign.world import World
from latchwork.core.options import Settings
from latchwork.sheets.devices import Device
from latchwork.sheets.records import R, Record

T = TypeVar("T")


class Note(NamedTuple):
    """A question that was put to a world, and its answer."""

    question: Callable[..., object]
    arguments: tuple[Any, ...]
    answer: object


def still_hold(notes: tuple[Note, ...], world: World) -> bool:
    """Whether a world gives the same answers, and so would lead to the same view."""
    for question, arguments, answer in notes:
        if (now := question(world, *arguments)) is not answer and now != answer:
            return False
    return True


class NotingWorld(World):
    """A stand-in for a world, which passes questions on to it and keeps `notes` of them.

    It holds no facts of its own, so a view that goes round these methods raises an error, and can
    never be kept after something that it has read has changed.
    """

    def __init__(self, world: World) -> None:
        self.ruleset, self._world, self._looks = world.ruleset, world, {}
        self._notes: dict[object, Note] = {}

    @property
    def notes(self) -> tuple[Note, ...]:
        return tuple(self._notes.values())

    @property
    def rules(self) -> Settings:
        return self._ask(_rules_of)

    def get(self, record_id: str, kind: type[R]) -> R:
        return cast(R, self._ask(World.get, record_id, kind))

    def linked(self, name: str, kind: type[R]) -> R:
        return cast(R, self._ask(World.linked, name, kind))

    def all(self, kind: type[R]) -> list[R]:
        return list(self._ask(World.all, kind))

    def traps_on(self, lock: Record) -> list[Device]:
        return self._ask(World.traps_on, lock)

    def saved_attempt(self, attempt_id: str) -> SavedAttempt | None:
        return self._ask(World.saved_attempt, attempt_id)

    def has_time_for(self, schedule: Schedule) -> bool:
        return self._ask(World.has_time_for, schedule)

    def _ask(self, question: Callable[..., T], *arguments: object) -> T:
        answer = question(self._world, *arguments)
        self._notes[question, arguments] = Note(question, arguments, answer)
        return answer


def _rules_of(world: World) -> Settings:
    return world.rules
