"""One character's attempt at one task, walked step by step with dice."""

from collections import Counter
from collections.abc import Callable, Iterable
from random import Random, SystemRandom
from typing import NamedTuple

from msgspec.structs import replace

from latchwork.core.adjustments import adjusted_step, uses_next_modifier
from latchwork.core.consequences import Consequence
from latchwork.core.errors import BadInput, Forbidden
from latchwork.core.steps import (
    GAVE_UP,
    GIVE_UP,
    OUT_OF_TIME,
    Action,
    Choice,
    End,
    Event,
    Move,
    Roll,
    State,
    Step,
    cut_short,
)
from latchwork.core.task import SUCCESS, AnyTask, Gauge, Goal
from latchwork.core.text import match_name, quoted
from latchwork.play.entries import Entry, Rolled
from latchwork.play.habit import fails_at_once, habitual_choice
from latchwork.play.rolling import Answer, DieSource, make_check
from latchwork.solver.advice import Advice
from latchwork.solver.advisor import Advisor
from latchwork.solver.budget import DEFAULT_BUDGET, Budget
from latchwork.solver.question import Question

HABIT_PATIENCE = 20
"""Play by habit gives up on finding itself in the same place this many times."""
LONGEST_AUTO_PLAY = 100_000

_NO_ADVICE = Event(
    "no-advice",
    "This is too large to solve, so auto-play takes the first option that fits the time left.",
    "",
)


class _Moment(NamedTuple):
    """Where an attempt stands after a step. Undo goes back to an earlier one."""

    state: State
    ending: End | None
    elapsed: int
    spoiled: bool
    entries: int
    used_modifier: int = 0
    """The `next_modifier` that the step to here used up, which undo gives back."""
    unadvised: bool = False
    """The log already says that auto-play has no advice to follow."""


class Attempt:
    """One character's attempt at a task. It holds the whole truth, as the GM knows it.

    `roll`, `choose` and `give_up` each take one step and return the entries that it added. A step
    that is refused changes nothing. `dice` replaces the seeded generator, and `advise` replaces
    the attempt's own solver, for a caller that keeps its solves between attempts.
    """

    def __init__(
        self,
        task: AnyTask,
        *,
        seed: int | None = None,
        goal: str = "success",
        within: str | int | None = None,
        never: Iterable[str] = (),
        state: State | None = None,
        dice: DieSource | None = None,
        budget: Budget = DEFAULT_BUDGET,
        advise: "Callable[[Attempt], Advice | None] | None" = None,
    ) -> None:
        question = Question(task, goal, within, state, never, budget)
        if seed is not None and type(seed) is not int:
            raise BadInput(f"`seed` must be a whole number, not {quoted(seed)}.")
        self.task = task
        self.goal = question.goal
        self.within = question.within
        self.seed = SystemRandom().getrandbits(48) if seed is None else seed
        self.log: list[Entry] = []
        self.states: list[State] = []
        """The state after each entry of the log."""
        self._never = question.never
        self._dice = dice or Random(self.seed)
        self._advisor = Advisor(self.goal.id, self._never, budget)
        self._outside_advice = advise
        state = task.start() if state is None else state
        first = task.step(state)
        self._now = _Moment(state, first if isinstance(first, End) else None, 0, False, 0)
        self._past: list[_Moment] = []
        self._visits: Counter[State] = Counter()

    def __repr__(self) -> str:
        ending = self.ending.id if self.ending else "under way"
        return f"<Attempt at {self.task.name}: {ending}, {self.elapsed} s>"

    @property
    def state(self) -> State:
        """The true state. After an ending, it is the last state before it."""
        return self._now.state

    @property
    def step(self) -> Step:
        """What comes next: a `Roll`, a `Choice` or the `End`."""
        return self._now.ending or adjusted_step(self.task, self.state)

    @property
    def ending(self) -> End | None:
        return self._now.ending

    @property
    def finished(self) -> bool:
        return self.ending is not None

    @property
    def succeeded(self) -> bool:
        """Whether the task is really done, whatever the character believes."""
        return self.ending is not None and self.ending.succeeded

    @property
    def goal_met(self) -> bool:
        return bool(self.ending and not self.goal_missed and self.goal.is_met_by(self.ending))

    @property
    def goal_missed(self) -> bool:
        """Whether something that the goal forbids has happened."""
        return self._now.spoiled

    @property
    def aim(self) -> Goal:
        """What advice plays for: the goal, or plain success once the goal is missed."""
        return SUCCESS if self.goal_missed else self.goal

    @property
    def elapsed(self) -> int:
        return self._now.elapsed

    @property
    def seconds_left(self) -> int | None:
        return None if self.within is None else self.within - self.elapsed

    @property
    def actions(self) -> tuple[Action, ...]:
        """What can be chosen now."""
        step = self.step
        return tuple(action for action, _ in step.offers) if isinstance(step, Choice) else ()

    @property
    def may_give_up(self) -> bool:
        step = self.step
        return not isinstance(step, End) and step.may_stop

    @property
    def progress(self) -> tuple[Gauge, ...]:
        """The progress that the character believes they have made."""
        return self.task.progress(self.task.believed(self.state))

    @property
    def consequences(self) -> tuple[Consequence, ...]:
        done = (item for entry in self.log for item in entry.all_consequences)
        return tuple(item for item in done if not item.is_running_total)

    def advice(self) -> Advice | None:
        """What each action is worth. It is `None` after the end, or if too large to solve."""
        if self.finished:
            return None
        if self._outside_advice:
            return self._outside_advice(self)
        return self._advisor.advise(self.task, self.state, self.seconds_left, self._now.spoiled)

    def roll(self, dice: Answer = None) -> list[Entry]:
        """Roll, or give the table's own `dice`, as in `[7, 3]` or `"7 3"`, or name the tier."""
        step = self._open_step()
        if not isinstance(step, Roll):
            raise Forbidden(f"There is nothing to roll now; choose first ({step.prompt}).")
        result, rolled = make_check(step.check, dice, self._dice)
        return self._take(step.then(result), rolled, None)

    def choose(self, action: str | Action) -> list[Entry]:
        step = self._open_step()
        if not isinstance(step, Choice):
            raise Forbidden(f"There is nothing to choose now; roll first ({step.check.label}).")
        offers = {offered.id: (offered, move) for offered, move in step.offers}
        wanted = action.id if isinstance(action, Action) else action
        chosen, move = offers[match_name(wanted, offers, "on offer now")]
        return self._take(move, None, chosen)

    def give_up(self) -> list[Entry]:
        if not self._open_step().may_stop:
            raise Forbidden("You can give up only before a new check. Finish this one first.")
        return self._take(Move(GAVE_UP), None, GIVE_UP)

    def undo(self) -> None:
        """Take back the last `roll`, `choose` or `give_up`."""
        if not self._past:
            raise Forbidden("There is nothing to undo yet.")
        if self._now.used_modifier:
            self.task = self.task.replace(next_modifier=self._now.used_modifier)
        self._now = self._past.pop()
        del self.states[self._now.entries :]
        del self.log[self._now.entries :]

    def set_modifier(self, modifier: int | str, *, once: bool = False) -> None:
        """Change the GM's modifier for the checks from here on or, if `once`, for the next only."""
        self.task = self.task.replace(**{"next_modifier" if once else "modifier": modifier})

    def must_ask(self, *, by_habit: bool = False) -> bool:
        """Whether the next choice is one for a person: the GM's, or one among ways to fail."""
        step = self.step
        if not isinstance(step, Choice) or len(step.offers) < 2 or step.may_stop:
            return False
        if step.by == "gm" or all(fails_at_once(self.task, move) for _, move in step.offers):
            return True
        advice = None if by_habit else self.advice()
        return advice is not None and advice.hopeless

    def auto_step(self, *, by_habit: bool = False) -> list[Entry]:
        """Take the best step. With `by_habit`, or with no advice, take the habitual one."""
        step = self._open_step()
        advice = None if by_habit else self.advice()
        if advice and advice.ending == OUT_OF_TIME:
            # What is left of the time is of no use to this work, so it is not spent.
            return self._take(Move(OUT_OF_TIME), None, None)
        hopeless = step.may_stop and (advice.give_up if advice else self._out_of_patience(step))
        if hopeless or (step.may_stop and len(self.log) > LONGEST_AUTO_PLAY):
            return self.give_up()
        if isinstance(step, Roll):
            return self.roll()
        if advice and advice.best:
            return self.choose(advice.best)
        offers = [offer for offer in step.offers if offer[0].id not in self._never] or step.offers
        action = habitual_choice(self.task, offers, self.seconds_left)
        if advice or by_habit or len(offers) == 1 or self._now.unadvised:
            return self.choose(action)
        move = dict(offers)[action]
        entries = self._take(replace(move, events=(_NO_ADVICE, *move.events)), None, action)
        self._now = self._now._replace(unadvised=True)
        return entries

    def play_on(self, *, by_habit: bool = False) -> list[Entry]:
        """Play to the end, or to a choice that a person should make."""
        before = len(self.log)
        while not (self.finished or self.must_ask(by_habit=by_habit)):
            self.auto_step(by_habit=by_habit)
        return self.log[before:]

    def finish(self, *, by_habit: bool = False) -> list[Entry]:
        """Play to the end without asking. Among ways to fail, take the first that fits."""
        before = len(self.log)
        while not self.finished:
            self.auto_step(by_habit=by_habit)
        return self.log[before:]

    def _out_of_patience(self, step: Roll | Choice) -> bool:
        """Count this visit, and say whether play by habit gives up here."""
        place = self.task.believed(self.state)
        self._visits[place] += 1
        barred = isinstance(step, Choice) and all(a.id in self._never for a, _ in step.offers)
        return barred or self._visits[place] > HABIT_PATIENCE

    def _open_step(self) -> Roll | Choice:
        step = self.step
        if isinstance(step, End):
            raise Forbidden("The attempt is over; undo a step or start another.")
        return step

    def _take(self, move: Move, rolled: Rolled | None, action: Action | None) -> list[Entry]:
        before = self._now
        self._past.append(before)
        self._now = before._replace(used_modifier=0)
        self._apply(move, rolled, action)
        # A check with no dice, such as taking 10, leaves the table nothing to do.
        while isinstance(step := self.step, Roll) and not step.check.dice.rolled:
            result, rolled = make_check(step.check, None, self._dice)
            self._apply(step.then(result), rolled, None)
        return self.log[before.entries :]

    def _apply(self, move: Move, rolled: Rolled | None, action: Action | None) -> None:
        if (short := cut_short(move, self.seconds_left)) is not move:
            # Nobody learns how a check went that there was no time to finish.
            move, rolled = short, rolled if rolled and not rolled.tier else None
        used = self._now.used_modifier
        if move.to not in (GAVE_UP, OUT_OF_TIME) and uses_next_modifier(
            self.task, self.state, move.to
        ):
            used, self.task = self.task.next_modifier, self.task.replace(next_modifier=0)
        state = self.state if isinstance(move.to, End) else move.to
        self.states.append(state)
        after = move.to if isinstance(move.to, End) else self.task.step(move.to)
        ending = after if isinstance(after, End) else None
        self.log.append(Entry(rolled, action, move.seconds, move.events, move.consequences, ending))
        spoiled = self._now.spoiled or self.goal.spoiled_by(self.log[-1].all_consequences)
        elapsed = self.elapsed + move.seconds
        self._now = _Moment(
            state, ending, elapsed, spoiled, len(self.log), used, self._now.unadvised
        )
