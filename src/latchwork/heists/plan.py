"""A heist solved from one position, which also covers the positions that play leads to."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from latchwork.core.errors import OverBudget
from latchwork.heists.approaches import CompiledApproach
from latchwork.heists.compiled_turn import CompiledTurn
from latchwork.heists.crew import TOO_LARGE, choose_crew, weakest_pairings
from latchwork.heists.position import HeistPosition, Pairing
from latchwork.heists.scene import PlannedScene
from latchwork.heists.solved_stop import SolvedStop
from latchwork.heists.stops import Stop, find_stops, turn_of_worker, walk_stops
from latchwork.heists.walked_turn import WalkedTurn
from latchwork.heists.workload import Workload
from latchwork.heists.worlds import Tally
from latchwork.solver.budget import Budget, Meter, collector_paused
from latchwork.solver.floats import Floats

OnProgress = Callable[[float], None]
"""Is told the share of the work that is done."""

_WALKING = 0.4
"""About this share of the work goes to walking the rules, and the rest to finding the values."""


class Variant(NamedTuple):
    """What makes a plan a variation of another, of which only the chance is wanted.

    It is for `only` some pairings, or else for all. It `covers` some positions, in which characters
    may have less and limits may be lower. The `tallied` stocks are counted like limits.
    """

    only: frozenset[Pairing] | None = None
    covers: tuple[HeistPosition, ...] = ()
    tallied: frozenset[Tally] = frozenset()


class _Polling:
    """Checks for cancellation. The stops hold this and not their plan, so it is freed at once."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def __call__(self) -> None:
        self.budget.poll()


class HeistPlan:
    """Best play for the whole party, or for as many of them as the budget allows.

    Turns that were walked `earlier`, for a position like this one, are used again where they fit.
    """

    left_out: list[Pairing]
    """The turns that could help, but are not planned for."""
    untried: dict[str, str]
    """For each device that nobody can try, the reason."""
    spenders: set[str]
    """The characters who could choose to spend a stock, whether or not they are planned for."""

    @collector_paused()
    def __init__(
        self,
        position: HeistPosition,
        budget: Budget,
        earlier: Iterable[WalkedTurn] = (),
        variant: Variant | None = None,
    ) -> None:
        self.position, self._meter = position, Meter(budget)
        self.polling = _Polling(budget)
        """Whoever uses a kept plan first gives this their own budget."""
        tallied = {stock: position.held(*stock) for stock in variant.tallied} if variant else {}
        self.scene = scene = PlannedScene(position, tallied)
        self._report = budget.on_progress or (lambda _: None)
        stops = find_stops(scene).stops
        layers = [max(0, stop.layer_at(position.work_time)) + 1 for stop in stops]
        load = self._walk_and_fit(stops, layers, earlier, variant)
        self.turns = [turn for stop in load.stops for turn in stop.turns]
        self.crew = frozenset(turn.pairing for turn in self.turns)
        self.stops = self._solve(load, layers, chance_only=variant is not None)

    def _walk_and_fit(
        self,
        stops: Sequence[Stop],
        layers: list[int],
        earlier: Iterable[WalkedTurn],
        variant: Variant | None,
    ) -> Workload:
        """The walked stops, with only the turns that fit the budget."""
        scene, devices = self.scene, [device for stop in stops for device in stop.worked]
        weakest = weakest_pairings(scene, stops)
        only, covers, _ = variant or Variant()
        only = frozenset(scene.pairings(devices)).difference(weakest) if only is None else only
        scenes = [scene, *(PlannedScene(each, scene.tallied) for each in covers)]
        walked = walk_stops(scenes, stops, only, earlier, self._spend, self._report_walked)
        turns = [turn for stop in walked for turn in stop.turns]
        tried = {device for _, device in (*(turn.pairing for turn in turns), *self.position.left)}
        reasons = ((name, scene.why_nobody_can_try(name)) for name in devices if name not in tried)
        self.untried = {name: reason for name, reason in reasons if reason}
        self.spenders = {turn.pairing.character for turn in turns if turn.could_spend}

        load = Workload(walked, scene.room)
        working = turn_of_worker(scene, walked[0].turns) if walked else None
        load.keep(choose_crew(load, layers, working, self._meter.budget.units, self.polling))
        self.left_out = [t.pairing for t in turns if t not in load.axes] + weakest
        return load

    def _solve(self, load: Workload, layers: list[int], chance_only: bool) -> list[SolvedStop]:
        crew = [stop.turns for stop in load.stops]
        costs, done = [cost + 1 for cost in load.costs(crew, layers)], 0.0
        stops: list[SolvedStop] = []
        for at, worlds in reversed(list(enumerate(load.worlds(crew)))):
            walked, forms = load.stops[at], load.stops[at].forms
            turns = [CompiledTurn(turn, forms, worlds, load.room) for turn in crew[at]]
            approaches = [CompiledApproach(each, forms, worlds) for each in walked.approaches]
            passed = np.ones((1, worlds.count))
            if stops:
                passed = _arriving(stops[0], walked.stop)[:, worlds.become(stops[0].worlds)]
                if chance_only:
                    stops[0].forget()
            stops.insert(0, SolvedStop(walked, turns, approaches, worlds, passed, self.polling))
            for _ in stops[0].solve(layers[at], chance_only):
                done += costs[at] / len(turns) ** 2
                self._report(_WALKING + (1 - _WALKING) * done / sum(costs))
        return stops

    def _report_walked(self, share: float) -> None:
        self._report(_WALKING * share)

    def _spend(self, edges: int) -> None:
        if not self._meter.affords(edges):
            raise OverBudget(TOO_LARGE)
        self._meter.spend(edges)


def _arriving(later: SolvedStop, earlier: Stop) -> Floats:
    """The chances at the start of a stop, by the layers of the stop before it."""
    chances = later.chances(frozenset())
    layers = range(len(chances) if earlier.deadline is not None else 1)
    moved = np.array([later.stop.layer_after(earlier, layer) for layer in layers])
    arriving: Floats = chances[moved.clip(0, len(chances) - 1)] * (moved >= 0)[:, None]
    return arriving
