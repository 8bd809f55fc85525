"""Finding the characters, targets, tasks and attempts that a seat may reach."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from latchwork.campaign.attempts.attempt import CampaignAttempt
from latchwork.campaign.errors import NotFound, Stale
from latchwork.campaign.saved import SavedAttempt
from latchwork.campaign.views.ways import best_way_first
from latchwork.campaign.world import World
from latchwork.core.errors import BadInput, Forbidden
from latchwork.core.options import Option
from latchwork.core.text import listed, match_name, slug
from latchwork.sheets.devices import Device
from latchwork.sheets.jobs import WAY_JOINT, Job
from latchwork.sheets.records import Character, Target


class Reach:
    """What one character may reach, or the GM if `character` is `None`. All else is refused."""

    def __init__(self, character: str | None) -> None:
        self.character = character
        self.is_gm = character is None

    def task(self, world: World, task: str | None, target: str, character: str | None) -> str:
        who, what, jobs = self.jobs(world, character, target)
        if any(job.id == task for job in jobs):
            return str(task)
        if WAY_JOINT in str(task):
            raise NotFound(f"That way to beat {what.name} is no longer on offer.")
        if task:
            names = {job.id: job.id for job in (*world.ruleset.jobs, *jobs) if not job.way}
            names |= _way_names(jobs, what)
            return names[match_name(task, names, f"a task of {world.setup.ruleset}")]
        attempts = [CampaignAttempt(world, who, what, job) for job in jobs]
        attempts = best_way_first([each.seen_by(self.is_gm) for each in attempts])
        lesser_ways = [each for each in attempts if each.job.way][1:]
        attempts = [each for each in attempts if each not in lesser_ways]
        if owed := [each.job for each in attempts if each.saved.open and each.saved.cause]:
            return owed[0].id
        likely = [each.job for each in attempts if each.under_way] or [
            each.job for each in attempts if not (each.job.reaction or each.closed)
        ]
        if isinstance(what, Device):
            likely = [job for job in likely if job.gets_past] or likely
            # Nobody who can pick a lock means to force it, unless they say so.
            able = [each.job for each in attempts if each.job.way and not each.refusal]
            likely = [job for job in likely if job in able] or likely
        if len(likely) > 1:
            raise BadInput(f"Name the task too: {listed(job.id for job in likely)}.")
        return (likely or jobs)[0].id

    def attempt(self, world: World, attempt: str) -> CampaignAttempt:
        saved = world.attempts.get(attempt)
        own = saved and saved.character == self.character and world.get(saved.target, Target).shown
        if saved is None or not (self.is_gm or own):
            raise NotFound("There is no such attempt; start one.")
        return CampaignAttempt.of(world, attempt)

    def jobs(
        self, world: World, character: str | None, target: str
    ) -> tuple[Character, Target, list[Job]]:
        who = self.actor(world, character)
        what = world.find_target(target, shown_only=not self.is_gm)
        unknown = f"{who.name} knows of nothing to try on {what.name}."
        jobs, strike = world.ruleset.jobs_on(what), world.ruleset.strike
        if strike and CampaignAttempt(world, who, what, strike).saved.open:
            jobs.append(strike)
        if not jobs:
            raise Forbidden(f"This game has no task for {what.name}." if self.is_gm else unknown)
        attempts = (CampaignAttempt(world, who, what, job) for job in jobs)
        if not (jobs := [each.job for each in attempts if each.is_told_to(self.is_gm)]):
            raise Forbidden(unknown)
        return who, what, jobs

    def actor(self, world: World, character: str | None) -> Character:
        if self.is_gm and not character:
            raise BadInput("Say which `character` the GM acts for.")
        who = world.find_character(character) if self.is_gm else self.own_character(world)
        if character and world.find_character(character) != who:
            raise Forbidden(f"You can act only for {who.name}.")
        return who

    def own_character(self, world: World) -> Character:
        character = world.records.get(self.character or "")
        if not isinstance(character, Character):
            raise NotFound("This character has left the campaign.")
        return character

    def options(self, world: World, job: Job) -> dict[str, Option]:
        return job.options(self.is_gm, party=len([*world.characters]))

    def attempt_at(self, world: World, attempt: str, step: int) -> CampaignAttempt:
        if (found := self.attempt(world, attempt)).saved.step != step:
            raise Stale("The attempt has moved on since you last saw it; look again.")
        return found

    def attempt_to_correct(self, world: World, attempt: str, step: int) -> SavedAttempt:
        if not self.is_gm:
            raise Forbidden("Only the GM can undo or override a step.")
        return self.attempt_at(world, attempt, step).saved

    def read_options(self, world: World, job: Job, given: Mapping[str, object]) -> dict[str, Any]:
        """Options as people give them, where a blank one means the default."""
        allowed, options = self.options(world, job), {}
        for key, value in given.items():
            option = allowed[match_name(key, allowed, "an option that you can set here")]
            options[option.name] = option.default if value in (None, "") else option.read(value)
        return options


def _way_names(jobs: list[Job], target: Target) -> dict[str, str]:
    """The ids of the ways among `jobs`, by each name that a person may use for them.

    A plain task, such as `disable`, is the first open way. `religion-2` is the second of its skill.
    """
    names: dict[str, str] = {}
    seen: Counter[str] = Counter()
    ways = [(job, way) for job in jobs if (way := job.way_on(target))]
    for job, _ in sorted(ways, key=lambda each: bool(each[0].closed(target))):
        names.setdefault(job.id.partition(WAY_JOINT)[0], job.id)
    for job, way in ways:
        skill = slug(way.skill)
        seen[skill] += 1
        names[f"{skill}-{seen[skill]}" if seen[skill] > 1 else skill] = job.id
    return names
