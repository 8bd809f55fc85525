"""A position's records as the planner reads them, and the tasks that they make."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from latchwork.core.adjustments import unfolded
from latchwork.core.errors import BadInput, Forbidden
from latchwork.core.options import Settings
from latchwork.core.steps import State
from latchwork.core.task import AnyTask
from latchwork.heists.hidden import find_hidden
from latchwork.heists.position import HeistPosition, Pairing, SavedWork
from latchwork.heists.worlds import Leeway, Tally
from latchwork.rules.registry import build_task, find_ruleset
from latchwork.sheets.devices import SPENT, Device
from latchwork.sheets.jobs import Job
from latchwork.sheets.records import Character, Moment, R, Record, Target
from latchwork.sheets.routes import is_passed

_UNREAD = ("area", "description", "notes", "dc_shown", "fitted_to", "noticed_by")
_GREATEST_MODIFIER = 50

T = TypeVar("T", bound=Target)


class Records(NamedTuple):
    """A `Lookup` of some records, by name."""

    rules: Settings
    by_name: Mapping[str, Record]

    def linked(self, name: str, kind: type[R]) -> R:
        record = self.by_name[name]
        assert isinstance(record, kind)
        return record

    def all(self, kind: type[R]) -> list[R]:
        return [record for record in self.by_name.values() if isinstance(record, kind)]

    def having(self, records: Iterable[Record]) -> "Records":
        return Records(self.rules, {**self.by_name, **{record.name: record for record in records}})


class BoundJob(NamedTuple):
    """A job as one character finds it: its task if one can be made, and why it is refused."""

    task: AnyTask | None
    refusal: str | None


class PlannedScene:
    """A position's records, without what no task reads, and the tasks that its jobs make.

    Here a device is `shown` unless it is `hidden`, which means that it has yet to be noticed.
    A stock that is `tallied` stays at the amount given there, so that the rules are walked only
    once for all amounts. What is spent of it counts against the `room`, like a limit.
    """

    def __init__(self, position: HeistPosition, tallied: Leeway | None = None) -> None:
        self.position, self.tallied = position, tallied or {}
        self.ruleset = find_ruleset(position.ruleset)
        self._plain: dict[Record, Record] = {}
        self._bound: dict[tuple[object, ...], BoundJob] = {}
        self.states: dict[State, State] = {}
        """One object for each state that is walked, which all the graphs share."""
        self.whole = Records(position.rules, {each.name: each for each in position.records})
        """The records as they are."""
        self.room = {
            Tally(name): max(0, most - position.tallies.get(name, 0))
            for name, most in position.route.caps.items()
        } | {stock: position.held(*stock) for stock in self.tallied}
        self.hidden = find_hidden(position, self.whole)
        self.fitted = {
            each.name: each.fitted_to for each in self.whole.all(Device) if each.fitted_to
        }
        """The lock that each trap is fitted to."""
        self.records = self.whole
        self.records = self.whole.having(map(self._as_planned, position.records))
        self.party = [character.name for character in self.records.all(Character)]

    def pairings(self, devices: Sequence[str]) -> list[Pairing]:
        return [Pairing(name, device) for name in self.party for device in devices]

    def device(self, name: str) -> Device:
        return self.records.linked(name, Device)

    def jobs_on(self, device: Device) -> list[Job]:
        jobs = (job for job in self.ruleset.jobs_on(device) if job.gets_past)
        return [job._replace(label=_label(job, device)) for job in jobs]

    def saved(self, pairing: Pairing, job: Job) -> SavedWork:
        return self.position.works.get(pairing, {}).get(job.id, SavedWork())

    def _as_planned(self, record: Record) -> Record:
        if isinstance(record, Target) and record.name not in self.hidden:
            record = _showing(record)
        return self.plain(record)

    def known(self, device: Device) -> Device:
        """A hidden device once the party knows of it, which is enough to pass some traps."""
        known = _showing(device)
        return self.cleared(device.name) if is_passed(known) else known

    def gone_off(self, trap: Device) -> Device:
        after = trap.after(trap.going_off, Moment("", 0, self.records))
        return self.cleared(trap.name) if is_passed(after) else after

    def cleared(self, name: str) -> Device:
        """The one form that stands for a device that is out of the way, however that came about."""
        return _showing(self.device(name)).in_state(SPENT, SPENT)

    def plain(self, record: Record) -> Record:
        """The record without what no task reads, so that it takes as few forms as possible."""
        if record not in self._plain:
            declared = record.options()
            blank = {name: declared[name].default for name in _UNREAD if name in declared}
            blank |= {name: n for (name, who), n in self.tallied.items() if who == record.name}
            plain = record.replace(id="", **blank)
            self._plain[record] = self._untargeted(plain) if isinstance(plain, Device) else plain
        return self._plain[record]

    def _untargeted(self, device: Device) -> Device:
        """The device without its list of targets, if no task depends on that list.

        The list could be any part of the party in any order, which would multiply the device's
        forms.
        """
        named = [name for _, noun, names in device.links() if noun == "character" for name in names]
        if not named:
            return device
        bare = device.relinked(dict.fromkeys(named))
        same = all(
            job.closed(bare) == job.closed(device)
            and job.bound(who, bare, self.records) == job.bound(who, device, self.records)
            for job in self.jobs_on(device)
            for who in self.records.all(Character)
        )
        return bare if same else device

    def bind(self, pairing: Pairing, job: Job, records: Records) -> BoundJob:
        character = records.linked(pairing.character, Character)
        device = records.linked(pairing.device, Device)
        if not job.fits(device):
            return BoundJob(None, f"{device.name} has changed.")
        if (pairing, job.id) in self.position.secret_jobs:
            return BoundJob(None, f"{character.name} knows of nothing to try on it.")
        options = {
            **job.bound(character, device, records),
            **dict(self.saved(pairing, job).options),
        }
        if extra := self.position.modifiers.get(character.name):
            own = options.get("modifier")
            modifier = extra + (own if isinstance(own, int) else 0)
            options["modifier"] = max(-_GREATEST_MODIFIER, min(modifier, _GREATEST_MODIFIER))
        key = (job.task, *options.items())
        if key not in self._bound:
            self._bound[key] = self._build(job, options)
        task, refusal = self._bound[key]
        return BoundJob(task, job.closed(device) or refusal)

    def tries(self, pairing: Pairing) -> Iterator[BoundJob]:
        """Each job on a device, as a character finds it now."""
        for job in self.jobs_on(self.device(pairing.device)):
            barred = BoundJob(None, f"{pairing.character} has no more tries at it.")
            locked_out = self.saved(pairing, job).locked_out
            yield barred if locked_out else self.bind(pairing, job, self.records)

    def why_nobody_can_try(self, device: str) -> str | None:
        """Why a device has no turn, unless it is only unnoticed, trapped or in need of no work."""
        refusals = [job.refusal for each in self.pairings([device]) for job in self.tries(each)]
        if not self.party:
            return "There are no characters."
        is_barred = device in self.hidden or device in self.fitted.values()
        if (is_barred and None in refusals) or is_passed(self.known(self.device(device))):
            return None
        return next(filter(None, refusals), "No task of this game gets past it.")

    def _build(self, job: Job, options: Mapping[str, object]) -> BoundJob:
        task = None
        try:
            task = build_task(job.task, options, self.position.rules)
            task, _ = unfolded(task, task.start())
            task.permit()
        except (BadInput, Forbidden) as error:
            return BoundJob(task, error.worded())
        return BoundJob(task, None)


def _showing(target: T) -> T:
    checks = {"searched": False} if "searched" in target.options() else {}
    return target.replace(shown=True, **checks)


def _label(job: Job, device: Device) -> str:
    """A way's note tells it from the others better than its place in the list does."""
    verb, way = job.label_on(device).removesuffix(" on"), job.way_on(device)
    return f"{verb}: {way.note}" if way and way.note else verb


def opens_at(device: Device) -> int | None:
    """The game time from which a device is passed with no more work, if there is one."""
    if is_passed(device):
        return 0
    return device.due if device.due is not None and is_passed(device.when_due()[0]) else None
