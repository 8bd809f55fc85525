"""What a heist's chance would be with more time, more stock or other difficulties."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from latchwork.core.durations import DAY, MINUTE, ROUND
from latchwork.core.errors import OverBudget
from latchwork.core.steps import tallies
from latchwork.heists.boosts import boosted_positions
from latchwork.heists.crew import TOO_LARGE
from latchwork.heists.hidden import skills_that_notice
from latchwork.heists.place_in_plan import PlaceInPlan
from latchwork.heists.plan import HeistPlan, OnProgress, Variant
from latchwork.heists.position import HeistPosition
from latchwork.heists.results import Boost, TunedValue, Tuning
from latchwork.heists.stops import find_stops
from latchwork.heists.walked_turn import WalkedTurn
from latchwork.heists.worlds import Tally
from latchwork.solver.budget import Budget, collector_paused

_LENIENCE = 8
"""A variation may take this many budgets, so that it can be planned for the same characters."""
_GREATEST_SHIFT = 32
_NEAR_THE_TOP = 0.995
_MOST_ROUNDS = DAY // ROUND
_ROUNDS_TO_TRY = 100
"""Where there is no deadline, the search for one starts here."""

Curve = tuple[tuple[int, float], ...]
"""Pairs of a route's `within` and the chance with it, which holds until the next pair."""
Readings = list[list[float]]
"""For each of some positions, its chance with no whole round left, with one, and so on."""


class HeistTrial(NamedTuple):
    """One solve of a `position`, which is read at each position that its `variant` covers.

    It is made of plain values, so another process can run it. Past its `units` it gives nothing.
    """

    position: HeistPosition
    variant: Variant
    units: int

    @collector_paused()
    def run(self, budget: Budget, earlier: Iterable[WalkedTurn] = ()) -> Readings:
        budget = budget._replace(units=self.units)
        try:
            plan = HeistPlan(self.position, budget, earlier, self.variant)
        except OverBudget:
            return []
        return [PlaceInPlan(plan, each).chances_by_rounds for each in self.variant.covers]


class Variations:
    """A solved heist under other terms, each planned for the same characters."""

    def __init__(self, here: PlaceInPlan) -> None:
        self._here = here
        self._position = here.position.but(sole_spender=here.plan.position.sole_spender)
        self._turns = [turn for each in here.ahead for turn in each.turns if not here.is_over]
        self.elsewhere: Callable[[HeistTrial], Readings | None] = lambda _trial: None
        """Set by a caller who runs some of the `trials` in another process, to give the answers."""
        self._tried: dict[HeistTrial, Readings] = {}
        self._most_rounds = 0

    @cached_property
    def _tallied(self) -> frozenset[Tally]:
        """The plain stocks that are spent only by choice, which need no walk for each amount."""
        spent = {
            Tally(name, turn.pairing.character)
            for turn in self._turns
            for move in turn.moves
            for name in tallies(move.consequences)
        }
        return frozenset(
            stock
            for stock in spent
            if all(t.may_keep(stock.name) for t in self._turns if t.pairing[0] == stock.character)
        )

    def _trial(
        self, position: HeistPosition, *covers: HeistPosition, tally: bool = True
    ) -> HeistTrial:
        plan, tallied = self._here.plan, self._tallied if tally else frozenset()
        variant = Variant(plan.crew if plan.left_out else None, covers or (position,), tallied)
        return HeistTrial(position, variant, plan.polling.budget.units * _LENIENCE)

    def _read(self, trial: HeistTrial, report: OnProgress | None = None) -> Readings:
        if trial not in self._tried:
            plan, found = self._here.plan, self.elsewhere(trial)
            if found is None:
                found = trial.run(plan.polling.budget._replace(on_progress=report), plan.turns)
            self._tried[trial] = found
        if not self._tried[trial]:
            raise OverBudget(TOO_LARGE)
        return self._tried[trial]

    def _chance_at(self, position: HeistPosition) -> float:
        return self._read(self._trial(position))[0][-1]

    @cached_property
    def _has_one_clock(self) -> bool:
        """Whether the heist's deadline is its only timer, with no device's deadline or delay."""
        position = self._position
        waits = find_stops(self._here.scene).not_before > position.now
        own = position.device_deadlines.keys() & set(position.route.devices)
        return not (waits or own or self._here.is_over)

    def _time_for(self, rounds: int) -> int:
        """The route's `within` that leaves so many whole rounds, in step with the deadline."""
        now, began, deadline = self._position.now, self._position.began, self._position.deadline
        return now - began + ((deadline or began) - now) % ROUND + rounds * ROUND

    def _allowing(self, seconds: int | None) -> HeistPosition:
        """The position with another time for the route, and no scene's deadline to cut it short."""
        route = self._position.route.replace(within=seconds)
        return self._position.but(route=route, scene_deadline=None)

    @property
    def _ample_rounds(self) -> int:
        """Twice the rounds that are left, and at least a minute more."""
        left = self._position.seconds_left
        return _ROUNDS_TO_TRY if left is None else max(left * 2, left + MINUTE) // ROUND

    def _trial_with(self, rounds: int) -> HeistTrial:
        """The solve for so many rounds left. With one clock, one solve serves for all fewer."""
        if self._has_one_clock:
            rounds = self._most_rounds = max(rounds, self._most_rounds, self._ample_rounds)
        # Another deadline changes no graph, so the plan's own are used and nothing is walked.
        return self._trial(self._allowing(self._time_for(rounds)), tally=False)

    def _chance_with(self, rounds: int, report: OnProgress | None = None) -> float:
        (chances,) = self._read(self._trial_with(rounds), report)
        return chances[min(rounds, len(chances) - 1) if self._has_one_clock else -1]

    def _rounds_for(self, chance: float, report: OnProgress) -> int:
        """The fewest rounds that give at least this chance."""
        return _least(
            lambda rounds: self._chance_with(rounds, report) >= chance - 1e-9,
            self._ample_rounds,
            _MOST_ROUNDS,
        )

    def curve(self, report: OnProgress) -> Curve:
        """Up to twice the time that is left, or without a deadline, until more hardly helps."""
        if not self._has_one_clock:
            return ()
        last = self._ample_rounds
        if self._position.deadline is None:
            last = self._rounds_for(self._here.chance * _NEAR_THE_TOP, report)
        end = self._time_for(last), self._chance_with(last, report)
        chances = enumerate(self._read(self._trial_with(last))[0][:last])
        points = ((self._time_for(rounds), chance) for rounds, chance in chances)
        return (*(point for point in points if point[0] >= 0), end)

    def tune(self, target: float, report: OnProgress) -> Tuning:
        position, modifier = self._position, self._modifier_for(target, report)
        try:
            deadline = self._deadline_for(target, report)
        except OverBudget:
            return Tuning(target, None, modifier, too_large=True)
        scene, elapsed = position.scene_deadline, max(0, position.now - position.began)
        if deadline and scene is not None and position.began + deadline.value > scene:
            return Tuning(target, None, modifier, elapsed, past_the_scene=deadline)
        return Tuning(target, deadline, modifier, elapsed)

    def _deadline_for(self, target: float, report: OnProgress) -> TunedValue | None:
        """The shortest time that gives the chance nearest to `target`, if any time reaches it."""
        top = self._here.chance
        if top < target and self._position.deadline is not None:
            top = self._chance_at(self._allowing(None))
        if top < target or not self._here.ahead:
            return None
        rounds = self._rounds_for(target, report)
        above, below = self._chance_with(rounds), self._chance_with(rounds - 1)
        if below and round(target - below, 9) <= round(above - target, 9):
            rounds = self._rounds_for(below, report)
        seconds = self._time_for(rounds)
        return TunedValue(seconds, self._chance_with(rounds)) if seconds > 0 else None

    def _modifier_for(self, target: float, report: OnProgress) -> TunedValue:
        """The smallest modifier to every check that gives the chance nearest to `target`."""
        chances = {0: self._here.chance}
        sign = 1 if chances[0] < target else -1

        def reaches(size: int) -> bool:
            modifiers = dict.fromkeys(self._here.scene.party, sign * size)
            chances[sign * size] = self._chance_at(self._position.but(modifiers=modifiers))
            report(len(chances) / (len(chances) + 2))
            return (chances[sign * size] - target) * sign >= 0

        _least(reaches, 1, _GREATEST_SHIFT)
        best = min(chances, key=lambda size: (round(abs(chances[size] - target), 9), abs(size)))
        return TunedValue(best, chances[best])

    @cached_property
    def _boosting(self) -> dict[HeistTrial, list[Boost]]:
        scene, turns = self._here.scene, [turn.walked for turn in self._turns]
        ahead = () if self._here.is_over else self._here.ahead
        hidden = (scene.hidden.get(name) for each in ahead for name in each.stop.worked)
        boosted = boosted_positions(self._position, turns, skills_that_notice(scene.whole, hidden))
        return {self._trial(richest, *each.values()): list(each) for richest, each in boosted}

    @property
    def trials(self) -> list[HeistTrial]:
        """The solves that a whole report is sure to need, in the order in which it reads them."""
        has_curve = self._has_one_clock and self._position.deadline is not None
        return [*([self._trial_with(0)] if has_curve else []), *self._boosting]

    def boosts(self, report: OnProgress) -> list[Boost]:
        """The chance with one more of each thing. A cancelled call keeps what it has found."""
        found, left = [], self._position.seconds_left
        if left is not None and not self._here.is_over:
            with suppress(OverBudget):
                found.append(Boost("minute", self._chance_with((left + MINUTE) // ROUND)))
        for count, (trial, boosts) in enumerate(self._boosting.items(), 1):
            with suppress(OverBudget):
                readings = zip(boosts, self._read(trial), strict=True)
                found += [replace(boost, chance=chances[-1]) for boost, chances in readings]
            report(count / len(self._boosting))
        return found


def _least(is_enough: Callable[[int], bool], guess: int, most: int) -> int:
    """The least number above zero that is enough, or else `most`. All larger ones must be too."""
    short, enough = 0, guess
    while not is_enough(enough):
        if enough >= most:
            return enough
        short, enough = enough, min(2 * enough, most)
    return short + 1 + bisect_left(range(short + 1, enough), True, key=is_enough)
