"""The steps of a route that are still to be passed, with every turn that can be taken at them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import product
from typing import NamedTuple

from latchwork.core.durations import MINUTE, ROUND
from latchwork.core.steps import Action, Choice, Roll
from latchwork.heists.approaches import Approach
from latchwork.heists.position import Pairing
from latchwork.heists.scene import PlannedScene, opens_at
from latchwork.heists.surroundings import OutOfScope, Scope
from latchwork.heists.walked_turn import WalkedTurn
from latchwork.heists.worlds import Forms
from latchwork.sheets.devices import Device
from latchwork.sheets.records import Record

_AMPLE, _AMPLE_CHECKS = 60 * MINUTE, 10
"""A heist with no deadline is taken to need at most this long, and so many more checks a step."""


class Stop(NamedTuple):
    """A step that needs work. `number` counts from 1 along the whole route.

    Work begins no earlier than `not_before`, which waits for an earlier device's delay to run out.
    No work after the `deadline` could save the heist, and a device can have an earlier one.
    `traps` are the live traps that are fitted to its devices, each with its lock. The party is
    `committed` to a device if it has made for it and missed a trap, which has yet to go off.
    """

    number: int
    devices: tuple[str, ...]
    not_before: int
    deadline: int | None
    traps: tuple[tuple[str, str], ...] = ()
    committed: str | None = None

    @property
    def worked(self) -> tuple[str, ...]:
        """Every device that may be worked on here."""
        return tuple(dict.fromkeys((*self.devices, *(trap for trap, _ in self.traps))))

    def traps_on(self, lock: str) -> tuple[str, ...]:
        return tuple(trap for trap, its_lock in self.traps if its_lock == lock)

    def layer_at(self, time: int) -> int:
        """The whole rounds that are left at a game time, which is below zero after the deadline."""
        return 0 if self.deadline is None else (self.deadline - time) // ROUND

    def first_layer(self, now: int) -> int:
        """The layer in which new work can begin."""
        return self.layer_at(_round_after(max(now, self.not_before)))

    def layer_after(self, earlier: "Stop", layer: int) -> int:
        """The layer in which work begins here, if the stop before is passed in its own `layer`."""
        if self.deadline is None:
            return 0
        return min(layer + self.layer_at(0) - earlier.layer_at(0), self.first_layer(0))


class Itinerary(NamedTuple):
    """The stops, and the time at which the last delay on a later device runs out."""

    stops: tuple[Stop, ...]
    not_before: int


def find_stops(scene: PlannedScene) -> Itinerary:
    position = scene.position
    stops: list[Stop] = []
    not_before = 0
    opening = {each.name: opens_at(each) for each in scene.records.all(Device)}
    """When each device is out of the way, if it is sure to be by the step in hand."""
    for number, devices in enumerate(() if position.outcome else position.route.steps, 1):
        if times := [time for name in devices if (time := opening[name]) is not None]:
            not_before = max(not_before, min(times))
            continue
        fitted = [(trap, lock) for trap, lock in scene.fitted.items() if lock in devices]
        not_before = max([not_before, *(opening[trap] or 0 for trap, _ in fitted)])
        traps = tuple(each for each in fitted if opening[each[0]] is None)
        stop = Stop(number, devices, not_before, None, traps)
        if len(devices) == len(traps) == 1 and devices[0] not in scene.hidden:
            # Two stops are far less work than one at which anyone might take up either device.
            stops += [stop._replace(devices=(name,), traps=()) for name in traps[0]]
        else:
            stops.append(stop if stops else stop._replace(committed=_committed(scene, stop)))
        if len(devices) == 1:
            opening |= dict.fromkeys(stop.worked, 0)
    deadline = position.deadline
    for place, stop in reversed(list(enumerate(stops))):
        deadline = _deadline_at(scene, stop, deadline)
        stops[place] = stop._replace(deadline=deadline)
    return Itinerary(tuple(stops), not_before)


def _committed(scene: PlannedScene, stop: Stop) -> str | None:
    device = scene.position.approached
    if device is None or device not in stop.devices:
        return None
    met = (device,) if device in scene.hidden else stop.traps_on(device)
    hidden = (scene.hidden[name] for name in met if name in scene.hidden)
    return device if any(each.made and each.is_trap for each in hidden) else None


def _deadline_at(scene: PlannedScene, stop: Stop, later: int | None) -> int | None:
    """A stop's deadline, given that of all that comes `later`."""
    position = scene.position
    own = {name: at for name, at in position.device_deadlines.items() if name in stop.worked}
    if own.keys() >= set(stop.devices):
        # Work that ends just in time may still wait for the next round.
        last = _round_after(max(own[name] for name in stop.devices))
        return last if later is None else min(last, later)
    if later is None and (last := max(own.values(), default=-1)) >= position.now:
        # Time is counted back from a deadline, so the devices that have none get a distant one.
        ample = _AMPLE + _AMPLE_CHECKS * stop.number * _longest_first_move(scene, stop)
        return _round_after(last + ample)
    return later


def _longest_first_move(scene: PlannedScene, stop: Stop) -> int:
    actions: list[Action | None] = []
    for task, _ in (job for pairing in scene.pairings(stop.worked) for job in scene.tries(pairing)):
        match task and task.step(task.start()):
            case Roll(about=about):
                actions.append(about)
            case Choice(offers=offers):
                actions += (action for action, _ in offers)
    return max([ROUND, *(action.seconds[1] for action in actions if action)])


def _round_after(time: int) -> int:
    return -(-time // ROUND) * ROUND


class WalkedStop(NamedTuple):
    """A stop, its turns, and the `forms` that the records can have while the party is there."""

    stop: Stop
    turns: list[WalkedTurn]
    forms: Forms
    approaches: list[Approach]


def walk_stops(
    scenes: Sequence[PlannedScene],
    stops: Sequence[Stop],
    only: Collection[Pairing],
    earlier: Iterable[WalkedTurn],
    spend: Callable[[int], None],
    report: Callable[[float], None],
) -> list[WalkedStop]:
    """Each stop, with a turn for each pairing in `only` that has something to try.

    The party may start from any of the `scenes`, which differ only in what characters have. A turn
    that was walked `earlier`, for a position that this one varies, is used where it fits.
    """
    scene = scenes[0]
    known = {turn.terms: turn for turn in earlier}
    watched: list[str] = []
    walked: list[WalkedStop] = []
    while len(walked) < len(stops):
        stop = stops[len(walked)]
        fresh = (
            WalkedTurn(_scope(scene, stop, pairing, watched), stop.deadline, stop is stops[-1])
            for pairing in scene.pairings(stop.worked)
            if pairing in only and pairing not in scene.position.left
        )
        try:
            turns = [known.get(turn.terms, turn) for turn in fresh]
            before, later = walked[-1] if walked else None, stops[len(walked) + 1 :]
            walked.append(_walk_stop(scenes, stop, turns, before, later, spend))
            report(len(walked) / len(stops))
        except OutOfScope as found:
            watched.append(found.name)
            walked.clear()
    return walked


def _scope(scene: PlannedScene, stop: Stop, pairing: Pairing, watched: list[str]) -> Scope:
    device = pairing.device
    return Scope(scene, pairing, stop.traps_on(device), watched, device in stop.devices)


def _walk_stop(
    scenes: Sequence[PlannedScene],
    stop: Stop,
    turns: list[WalkedTurn],
    before: WalkedStop | None,
    later: Sequence[Stop],
    spend: Callable[[int], None],
) -> WalkedStop:
    """Walk every turn from every form that a turn or an approach can leave, until none is new."""
    forms = {name: dict(known) for name, known in before.forms.items()} if before else {}
    in_scope = (name for turn in turns for name in turn.scope.names)
    for name in (*scenes[0].party, *stop.worked, *in_scope):
        starts = dict.fromkeys(scene.records.by_name[name] for scene in scenes)
        forms.setdefault(name, {record: number for number, record in enumerate(starts)})
    working = None if before else turn_of_worker(scenes[0], turns)
    if working:
        for scene in scenes:
            working.worker_options(scene)
    groups = ((device, *stop.traps_on(device)) for device in stop.devices)
    approaches = [Approach(scenes[0], names) for names in groups if scenes[0].hidden.keys() & names]
    read_later = {name for each in later for name in each.worked}

    def add(record: Record) -> None:
        forms[record.name].setdefault(record, len(forms[record.name]))

    count = -1
    while count != (count := sum(map(len, forms.values()))):
        for _, findings in [each for approach in approaches for each in approach.results(forms)]:
            for finding in findings:
                add(finding.form)
        for turn in turns:
            for records in product(*(forms[name] for name in turn.scope.names)):
                turn.add_entry(records)
            turn.walk(spend)
            for way_out in turn.graph.exits:
                for record in way_out.records:
                    is_behind = way_out.how == "passed" and record.name == turn.pairing.device
                    if not is_behind or record.name in read_later:
                        add(record)
    for turn in turns:
        turn.graph.compact()
    helpful = [turn for turn in turns if turn is working or turn.can_help]
    return WalkedStop(stop, helpful, forms, approaches)


def turn_of_worker(scene: PlannedScene, turns: list[WalkedTurn]) -> WalkedTurn | None:
    worker = scene.position.worker
    return next((turn for turn in turns if worker and turn.pairing == worker.pairing), None)
