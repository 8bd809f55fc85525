"""An attempt in a campaign: where it stands, whether it can go on, and what a viewer knows."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Self

from latchwork.campaign.attempts.strikes import is_traps_own_roll, owes_to, owes_to_live_trap
from latchwork.campaign.attempts.terms import Knowledge, Terms
from latchwork.campaign.clock import Schedule
from latchwork.campaign.saved import SavedAttempt, attempt_id
from latchwork.campaign.world import World
from latchwork.core.adjustments import adjusted_step
from latchwork.core.errors import BadInput, Forbidden
from latchwork.core.labels import label_of
from latchwork.core.steps import Action, Choice, End, State, Step
from latchwork.core.task import SUCCESS, AnyTask, Goal
from latchwork.core.text import listed
from latchwork.play.attempt import Attempt
from latchwork.play.rolling import DieSource
from latchwork.sheets.effects import Lockout
from latchwork.sheets.jobs import GOAL, Job
from latchwork.sheets.records import Character, Target
from latchwork.sheets.strikes import STRIKE, missing_numbers
from latchwork.solver.advice import Advice
from latchwork.views.knowledge import whole_check

NO_TIME = "There is no time to begin before the deadline. The GM can move or lift it."


class CampaignAttempt:
    """One character's attempt at a target: the open one, or the one that would begin now.

    With `given` options, or `meanwhile`, it is the attempt that asking for those would bring.
    """

    def __init__(
        self,
        world: World,
        character: Character,
        target: Target,
        job: Job,
        given: Mapping[str, Any] | None = None,
        meanwhile: bool = False,
        knowledge: Knowledge = "everything",
    ) -> None:
        self.world, self.character, self.target, self.job = world, character, target, job
        self.meanwhile = meanwhile
        self.id = attempt_id(character.id, target.id, job.id)
        self.saved = saved = world.saved_attempt(self.id) or SavedAttempt(
            self.id, character.id, target.id, job.id
        )
        self.terms = Terms(world, saved, (character, target), job, given, knowledge)
        self.options = self.terms.options

    @classmethod
    def of(cls, world: World, attempt: str, given: Mapping[str, Any] | None = None) -> Self:
        saved = world.attempts[attempt]
        character, target = world.get(saved.character, Character), world.get(saved.target, Target)
        return cls(world, character, target, world.find_job(saved.task), given)

    @property
    def title(self) -> str:
        return f"{self.character.name}: {self.job.label_on(self.target)} {self.target.name}"

    @property
    def dc_known(self) -> bool:
        return self.terms.dc_known

    @property
    def needs(self) -> tuple[str, ...]:
        return self.terms.needs

    @property
    def task(self) -> AnyTask:
        return self.terms.task

    @property
    def is_strike(self) -> bool:
        """Whether it is the character's save against a trap, or the trap's attack on them."""
        return self.job.id == STRIKE

    @property
    def missing(self) -> tuple[str, ...]:
        """The fields that a strike needs, and that the character's sheet lacks."""
        return missing_numbers(self.target, self.character) if self.is_strike else ()

    # Where it stands

    @cached_property
    def state(self) -> State:
        task, saved = self.task, self.saved
        kept = None if not self.terms.unchanged else saved.state if saved.open else saved.carried
        state: State = task.start() if kept is None else task.resumed(task.load_state(kept))
        return state

    @cached_property
    def step(self) -> Step:
        return adjusted_step(self.task, self.state)

    @property
    def goal(self) -> Goal:
        return self.job.task.goal(self.options.get(GOAL, SUCCESS.id))

    @property
    def missed(self) -> tuple[str, ...]:
        """The goals that can no longer be met. Giving up and going on brings none back."""
        return self.saved.missed if self.saved.open or self.saved.paused else ()

    @property
    def aim(self) -> str:
        """The goal to play for from here."""
        return SUCCESS.id if self.goal.id in self.missed else self.goal.id

    def walk(
        self,
        dice: DieSource,
        advise: Callable[[Attempt], Advice | None] | None = None,
        state: State | None = None,
    ) -> Attempt:
        """A plain attempt that goes on from here, or from `state`. Its steps are not yet saved."""
        state, within = state or self.state, self.seconds_left
        return Attempt(
            self.task, seed=0, goal=self.aim, within=within, state=state, dice=dice, advise=advise
        )

    @property
    def schedule(self) -> Schedule:
        saved, reaction = self.saved, self.job.reaction
        return Schedule(
            saved.character, saved.target, reaction, saved.open, saved.waiting, self.meanwhile
        )

    @property
    def begins(self) -> int:
        return self.schedule.begins(self.world.clock)

    @property
    def seconds_left(self) -> int | None:
        return self.schedule.seconds_left(self.world.clock)

    # Whether it can go on

    @cached_property
    def closed(self) -> str | None:
        """Why nobody can do this job on this target. It rests on what the party believes."""
        if not self.job.fits(self.target):
            return f"{self.target.name} has been changed, and this task no longer applies to it."
        return self.job.closed(self.target)

    @cached_property
    def broken(self) -> str | None:
        """Why the rules cannot run this attempt, after an edit or an upgrade."""
        if not self.job.fits(self.target):
            return self.closed
        if self.missing:
            numbers = listed(map(label_of, self.missing), "and")
            return f"The GM must first put {self.character.name}'s {numbers} on their sheet."
        try:
            _ = self.task
        except BadInput:
            # The cause could be a secret, such as the DC, so only the GM is told it.
            return (
                "One of the numbers for this task is not allowed. The GM can start it to see which."
            )
        try:
            _ = self.step
        except BadInput:
            return "This attempt was saved under other rules. The GM can reset it under Edit."
        return None

    @property
    def overtaken(self) -> bool:
        """Whether the attempt is open, but someone else or the GM has left nothing to do.

        This is never saved, so undoing the other's step brings the attempt back.
        """
        if not (self.saved.open and self.closed) or self.job.reaction:
            return False
        return not (self.broken or self.owes_step)

    @property
    def under_way(self) -> bool:
        return self.saved.open and not self.overtaken

    @property
    def owes_step(self) -> bool:
        return self.saved.open and not isinstance(self.step, End) and not self.step.may_stop

    @property
    def _owed(self) -> list[Action]:
        """The actions of a choice that must be made before the work can stop."""
        return self._actions if self.owes_step else []

    @property
    def _actions(self) -> list[Action]:
        return [action for action, _ in self.step.offers] if isinstance(self.step, Choice) else []

    @property
    def is_deceived(self) -> bool:
        """Whether the character takes a failed check for a success."""
        ending = self.saved.ending
        return bool(ending and ending.believed) or self.task.believed(self.state) != self.state

    @property
    def locked_out(self) -> bool:
        return self.saved.locked_out and Lockout(self.saved.locked_level).holds(self.character)

    @cached_property
    def refusal(self) -> str | None:
        """Why the next step cannot be taken."""
        if self.broken or self.overtaken:
            return self.broken or self.closed
        by_player = self.terms.knowledge != "everything"
        if by_player and self.is_strike and is_traps_own_roll(self.target, self.state, self.step):
            return "The GM rolls the trap's attack."
        # A step that is already owed can still be taken when a new check cannot.
        if self.owes_step:
            return None
        if reason := self.closed or self._closed_to_character() or self._forbidden():
            return reason
        if isinstance(self.step, End):
            seen = self.step.believed or self.step
            return seen.text if self.saved.open or not seen.succeeded else None
        return None if self.saved.open or self.world.has_time_for(self.schedule) else NO_TIME

    @property
    def could_be_tried(self) -> bool:
        """Whether the viewer knows of the way, and its character may try it once it is open."""
        is_told = self.is_told_to(self.terms.knowledge == "everything")
        return is_told and not (self.broken or self.locked_out or self._forbidden())

    @property
    def has_odds(self) -> bool:
        if self.is_strike:
            return False  # It has degrees of harm, so one chance of success would mislead.
        knows = self.terms.knowledge == "everything" or self.dc_known
        return knows and not (self.refusal or self.needs or (self.closed and not self.job.reaction))

    def _closed_to_character(self) -> str | None:
        who, what = self.character.name, self.target.name
        if self.locked_out and self.saved.locked_level is None:
            return f"{who} has no more tries at {what}; someone else may try."
        if self.locked_out:
            return f"{what} is beyond {who} until they gain a level; someone else may try."
        if self.saved.checked:
            return f"{who} has already made their one check on this; someone else may try."
        if self.job.way and self._owes_by_another_way():
            return f"{who} must first finish the check that they have begun on {what}."
        if not self.job.reaction and owes_to_live_trap(self.world, self.character, self.target):
            return f"{who} cannot go on until the trap's effect on them is settled."
        return None

    def _owes_by_another_way(self) -> bool:
        jobs = self.world.ruleset.jobs_on(self.target)
        ways = (job for job in jobs if job.way and job.id != self.job.id)
        others = (CampaignAttempt(self.world, self.character, self.target, job) for job in ways)
        return any(each.saved.open and not each.broken and each.owes_step for each in others)

    def _forbidden(self) -> str | None:
        try:
            self.task.permit()
        except Forbidden as error:
            return error.worded()
        return None

    # What a viewer knows of it

    def seen_by(self, gm: bool) -> "CampaignAttempt":
        """The attempt from which all that a viewer is shown must be drawn."""
        return self if gm else self._as_it_looks

    def played_by(self, gm: bool) -> "CampaignAttempt":
        """The attempt whose steps a viewer's actions take."""
        return self if gm or self.dc_known else self._knowing("no-dc")

    @cached_property
    def _as_it_looks(self) -> "CampaignAttempt":
        if self.is_strike:
            return self.played_by(gm=False)  # A trap that has gone off is no more than it looks.
        looks = self._knowing("a-look")
        if not self.saved.open:
            return looks
        played = self.played_by(gm=False)
        if self.broken or looks.broken:
            return played
        # An owed choice comes after real work, so it is drawn from the true task.
        return played if played._owed and played._actions != looks._actions else looks

    def _knowing(self, knowledge: Knowledge) -> "CampaignAttempt":
        records = self.world, self.character, self.target, self.job
        return CampaignAttempt(*records, self.terms.given, self.meanwhile, knowledge)

    def is_told_to(self, gm: bool) -> bool:
        """Whether a viewer may know that there is such a job."""
        if gm or self.saved.open or not self.job.way:
            return True
        way = self.job.way_on(self.world.as_known(self.target, self.character))
        return way is not None and not way.hidden

    def is_offered_to(self, gm: bool) -> bool:
        """Whether a viewer is offered it. A roll that is owed to a trap has its own reaction."""
        if self.job.reaction and owes_to(self.world, self.character, self.target):
            return self.under_way
        return self.under_way or (self.is_told_to(gm) and not self.closed)

    def next_step(self, gm: bool) -> Step:
        """The step that a viewer is asked to take."""
        return self.step if gm or self.dc_known else whole_check(self.task, self.step)
