"""How a ruleset's tasks take their options from a campaign's records."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from types import MappingProxyType
from typing import Any, NamedTuple

from msgspec import Struct

from latchwork.core.errors import BadInput
from latchwork.core.kinds import OneOf, Whole
from latchwork.core.labels import label_of
from latchwork.core.options import Option, Settings
from latchwork.core.task import SUCCESS, AnyTask
from latchwork.sheets.devices import WORKING, Device
from latchwork.sheets.hazards import Hazard
from latchwork.sheets.records import Character, Lookup, News, Record, Target
from latchwork.sheets.skills import SkilledCharacter
from latchwork.sheets.ways import OWN_WAY, Way, way_label

GOAL = "goal"
"""The option that names an attempt's goal. Every other option belongs to the task."""
GM_MODIFIERS = ("modifier", "next_modifier")
"""The options that the GM can set on any check."""
WAY_JOINT = "-way-"
"""What stands between a job's id and a way's, in the id of the job for that way."""


def unless_working(device: Device) -> str | None:
    state = device.known_state
    if state != WORKING:
        return f"{device.name} is {device.in_words(state)}."
    return f"{device.name} opens only with its key." if device.key_only else None


def of_kind(*kinds: str) -> Callable[[Target], bool]:
    """A `fits` for the devices of these kinds."""
    return lambda target: isinstance(target, Device) and target.kind in kinds


def own_fields(*fields: str) -> Callable[[Character, Target, Lookup], dict[str, object]]:
    """A `bind` that gives the target's `fields`, as the options of the same names."""
    return lambda _, target, __: {field: getattr(target, field) for field in fields}


class Job(NamedTuple):
    """One thing that a character can try on a target.

    - `fits` says which targets it is for. `bind` and `closed` are given only those.
    - `bind` gives the task's options that come from the target.
    - `closed` gives the reason why nobody can try now. It may use only what the party knows.
    - `player` and `gm` are the options that each may set for an attempt.
    - `terms` are those that say what is being attempted. A change in them wipes the progress.
    - With `one_check`, a character who has succeeded cannot try again for a better result.
    - A `reaction` is started by the GM, and ignores deadlines.
    - An `aside`, such as studying a device, is no way past it. Heists leave it out.
    - `helpers` is the option that counts helpers, who cannot outnumber the rest of the party.
    - `labels` replace the `label` on some kinds of device.
    - With `by_way`, a `Hazard` has the job once for each of its ways. Latchwork then sets `way`
      to that way's id, and adds the options of the way and of the character's skill for it.
    """

    id: str
    label: str
    task: type[AnyTask]
    fits: Callable[[Target], bool]
    bind: Callable[[Any, Any, Lookup], Mapping[str, object]]
    closed: Callable[[Any], str | None] = unless_working
    player: tuple[str, ...] = ()
    gm: tuple[str, ...] = GM_MODIFIERS
    terms: tuple[str, ...] = ()
    one_check: bool = False
    reaction: bool = False
    aside: bool = False
    helpers: str | None = None
    labels: Mapping[str, str] = MappingProxyType({})
    by_way: bool = False
    way: str | None = None

    def __hash__(self) -> int:
        """A hash of the `id` alone, since `labels` has none."""
        return hash(self.id)

    @classmethod
    def usual(cls, task: type[AnyTask], device: type[Record]) -> "Job":
        """A task as a job on any device, whose fields supply the options of the same names."""
        name = task.name.split()[1]
        fields = own_fields(*(field for field in task.options() if field in device.options()))
        goal = (GOAL,) if len(task.goals) > 1 else ()
        job = cls(name, label_of(name), task, lambda t: isinstance(t, Device), fields, player=goal)
        return job._replace(by_way=issubclass(device, Hazard))

    @property
    def gets_past(self) -> bool:
        """Whether it is work that a party would choose in order to get past a device."""
        return not (self.reaction or self.aside)

    def for_way(self, way: str) -> "Job":
        """This job done by the way with the given id. A device's own way keeps the job's id."""
        job_id = self.id if way == OWN_WAY else f"{self.id}{WAY_JOINT}{way}"
        fits, closed = _HasWay(self.fits, way), _WayClosed(self.closed, way)
        return self._replace(id=job_id, way=way, fits=fits, closed=closed)

    def way_on(self, target: Target) -> Way | None:
        return target.way_with(self.way) if self.way and isinstance(target, Hazard) else None

    def label_on(self, target: Target) -> str:
        """The verb for doing this job on `target`, such as "Pick"."""
        if not isinstance(target, Device):
            return self.label
        verb = self.labels.get(target.kind, self.label)
        if isinstance(target, Hazard) and (way := self.way_on(target)):
            return way_label(way, target.ways, verb if way.skill == target.main_skill else None)
        return verb

    def options(self, for_gm: bool, party: int | None = None) -> dict[str, Option]:
        """What can be set for an attempt, by a character who is one of `party` characters."""
        declared = _attempt_options(self.task)
        found = {name: declared[name] for name in self.player + (self.gm if for_gm else ())}
        if party is not None and self.helpers in found:
            option = found[self.helpers]
            assert isinstance(option.kind, Whole)
            kind = Whole(option.kind.help, 0, min(option.kind.high, party - 1))
            found[option.name] = option._replace(kind=kind)
        return found

    def bound(self, character: Character, target: Target, lookup: Lookup) -> dict[str, object]:
        """The task's options, as the records give them. The target's replace the character's."""
        options = {**_own_options(self.task, character), **self.bind(character, target, lookup)}
        if self.way and isinstance(target, Hazard):
            options |= _way_options(self.task, self.way, character, target, lookup.rules)
        return options


@lru_cache(maxsize=512)
def _own_options(task: type[AnyTask], character: Character) -> Mapping[str, object]:
    """The options from a character's sheet, which are the same for every target on offer."""
    return _declared(task, character.task_options())


def _way_options(
    task: type[AnyTask], way_id: str, character: Character, device: Hazard, rules: Settings
) -> Mapping[str, object]:
    if not (way := device.way_with(way_id)):
        return {}
    if not isinstance(character, SkilledCharacter):
        raise BadInput("A game with ways needs a SkilledCharacter among its sheets.")
    return _declared(task, device.task_options(way, character) | device.progress_on(way, rules))


def _declared(task: type[AnyTask], options: Mapping[str, object]) -> Mapping[str, object]:
    declared = task.options()
    return {name: value for name, value in options.items() if name in declared}


class _HasWay(Struct, frozen=True):
    """The `fits` of a job for one way. Unlike two closures, two of these can be equal."""

    fits: Callable[[Target], bool]
    way: str

    def __call__(self, target: Target) -> bool:
        return isinstance(target, Hazard) and self.fits(target) and bool(target.way_with(self.way))


class _WayClosed(Struct, frozen=True):
    """The `closed` of a job for one way."""

    closed: Callable[[Any], str | None]
    way: str

    def __call__(self, device: Hazard) -> str | None:
        way = device.way_with(self.way)
        return self.closed(device) or (device.way_closed(way) if way else None)


class GmAction(NamedTuple):
    """Something that the GM marks a character as doing, apart from any attempt.

    - `id` names it in the web API, and `command` in the terminal.
    - `announcement` is its line in the journal, with `{}` for the character's name.
    - `changes` gives each record that it changes, with the news of that change.
    - `matters` says whether it could change anything now, and so deserves a button.
    - With `with_every_roll`, each roll of an attempt also counts as this action.
    """

    id: str
    command: str
    label: str
    help: str
    announcement: str
    changes: Callable[[Character, Lookup], Iterable[tuple[Record, News]]]
    matters: Callable[[Lookup], bool] = lambda _: True
    with_every_roll: bool = False


@cache
def _attempt_options(task: type[AnyTask]) -> dict[str, Option]:
    meanings = "".join(f" Choose {goal.id} for {goal.label.lower()}." for goal in task.goals[1:])
    ids = tuple(goal.id for goal in task.goals)
    goals = OneOf(f"What advice, odds and auto-play aim for.{meanings}", ids)
    return {**task.options(), GOAL: Option(GOAL, goals, required=False, default=SUCCESS.id)}
