"""An attempt as the solver is asked about it, with any stages of its device that are to come."""

from functools import lru_cache
from typing import NamedTuple

from latchwork.campaign.attempts.attempt import CampaignAttempt
from latchwork.campaign.attempts.terms import Knowledge
from latchwork.campaign.clock import Schedule
from latchwork.campaign.world import World
from latchwork.core.steps import State
from latchwork.core.task import AnyTask
from latchwork.sheets.counting import CountingHazard
from latchwork.sheets.records import Character, Target
from latchwork.sheets.stages import Stages, Work, stops_at_its_stage, through_stages


class AttemptPosition(NamedTuple):
    """What the solver needs to know of an attempt. It can be hashed, and sent to another process.

    `goal` is the one to play for from here, which is plain success once another is missed. On a
    device with stages to come, `task` and `state` cover those too.
    """

    task: AnyTask
    state: State
    seconds_left: int | None
    goal: str


class WorkInHand(NamedTuple):
    """An attempt's own part of its position, which leaves out the clock and the other stages."""

    work: Work
    goal: str
    schedule: Schedule
    knowledge: Knowledge

    @classmethod
    def of(cls, attempt: CampaignAttempt) -> "WorkInHand":
        return cls(work_of(attempt), attempt.aim, attempt.schedule, attempt.terms.knowledge)

    def position_in(self, world: World) -> AttemptPosition:
        _, task, state = self.work
        if stops_at_its_stage(task):
            party, target = tuple(world.characters), world.get(self.schedule.target, Target)
            if later := _later_stages(world, party, target, type(task), self.knowledge):
                task, state = through_stages(self.work, later, self.schedule.begins(world.clock))
        return AttemptPosition(task, state, self.schedule.seconds_left(world.clock), self.goal)


def position_of(attempt: CampaignAttempt) -> AttemptPosition:
    return WorkInHand.of(attempt).position_in(attempt.world)


def work_of(attempt: CampaignAttempt) -> Work:
    """The attempt alone, in the state that the viewer knows or believes."""
    task, state = attempt.task, attempt.state
    is_true = attempt.terms.knowledge == "everything"
    return Work(attempt.character.name, task, state if is_true else task.believed(state))


@lru_cache(maxsize=64)
def _later_stages(
    world: World,
    party: tuple[Character, ...],
    target: Target,
    task: type[AnyTask],
    knowledge: Knowledge,
) -> Stages:
    """The party's works for each stage to come, or nothing if some stage has none.

    The `party` is given apart, because its stocks change within one world during a transaction.
    """
    jobs = [job for job in world.ruleset.jobs_on(target) if job.task is task]
    stages = []
    for ways in target.later_stages if isinstance(target, CountingHazard) else ():
        attempts = (
            CampaignAttempt(world, who, target, job, knowledge=knowledge)
            for job in jobs
            if job.way_on(target) in ways
            for who in party
        )
        stages.append(tuple(work_of(each) for each in attempts if each.could_be_tried))
    return tuple(stages) if all(stages) else ()
