"""Following best play forwards, to see who does what, what is spent, and where the heist is lost.

A heist ends as soon as too little time is left for it. One that is beyond saving for any other
reason is played on, so that its loss is counted where the table would meet it.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np
from msgspec.structs import replace

from latchwork.core.consequences import MISHAPS, Harm, SetOff
from latchwork.core.steps import GIVE_UP
from latchwork.heists.approaches import CompiledApproach, is_missed
from latchwork.heists.damage import average_damage_taken
from latchwork.heists.place_in_plan import PlaceInPlan
from latchwork.heists.plan import OnProgress
from latchwork.heists.position import Loss, Pairing
from latchwork.heists.results import HeistOutlook, StepOutlook
from latchwork.heists.scene import PlannedScene
from latchwork.heists.solved_stop import Finished, Opening, SolvedStop
from latchwork.heists.turn_outlook import TurnCounts
from latchwork.heists.worlds import at_layers
from latchwork.sheets.routes import SET_OFF
from latchwork.solver.budget import collector_paused
from latchwork.solver.floats import Floats, LayerFlow, Strategy
from latchwork.solver.ties import TIE

_NEGLIGIBLE = 1e-16

Whereabouts = dict[int, Floats]
"""For some layers, the chance of being in each world, or in each cell of some cases."""


@collector_paused()
def find_outlook(here: PlaceInPlan, report: OnProgress) -> HeistOutlook:
    steps: list[StepOutlook] = []
    spent: dict[str, dict[str, float]] = {}
    harms: dict[str, dict[str, float]] = {}
    gone_off: dict[Pairing, float] = defaultdict(float)
    missed: dict[str, float] = defaultdict(float)
    seconds, earlier = 0.0, None
    for solved in () if here.is_over else here.ahead:
        visit = _Visit(solved, here.scene)
        if earlier:
            visit.arrive_from(earlier)
        else:
            visit.begin(here)
        visit.play()
        for turn, counts in visit.counts.items():
            seconds += float(counts.completed @ turn.seconds)
            for consequence, times in turn.consequences(counts.completed):
                if (tally := consequence.tally) and tally[0] != MISHAPS:
                    _add(spent.setdefault(turn.pairing.character, {}), tally[0], times * tally[1])
                if isinstance(consequence, Harm):
                    _add(harms.setdefault(turn.pairing.device, {}), _kind(type(consequence)), times)
                if isinstance(consequence, SetOff):
                    gone_off[turn.pairing] += times
        for trap, times in visit.missed.items():
            _add(harms.setdefault(trap, {}), _kind(SetOff), times)
            missed[trap] += times
        steps.append(visit.outlook())
        report(len(steps) / len(here.ahead))
        earlier = visit
    damage = average_damage_taken(here.scene, steps, gone_off, missed)
    return HeistOutlook(tuple(steps), spent, harms, seconds, *damage)


def _kind(harm: type[Harm]) -> str:
    return str(harm.__struct_config__.tag)


def _add(totals: dict[str, float], name: str, amount: float) -> None:
    totals[name] = totals.get(name, 0) + amount


class _Visit:
    """What happens while the party is at one stop."""

    def __init__(self, solved: SolvedStop, scene: PlannedScene) -> None:
        self.solved, self._scene = solved, scene
        self.missed: dict[str, float] = defaultdict(float)
        """How often each trap goes off because nobody notices it."""
        self._met: dict[str, float] = defaultdict(float)
        self.counts = {turn: TurnCounts(turn) for turn in solved.turns}
        self.passed = self._nowhere(1)
        self._reached = 1.0
        self._finished_before: Finished = frozenset()
        self._losses: dict[Loss, float] = defaultdict(float)
        self._between_turns = [self._nowhere(len(cases)) for cases in solved.cases]
        """Where the party is when nobody is at work, for each count of finished turns."""

    def _nowhere(self, cases: int) -> Whereabouts:
        return defaultdict(partial(np.zeros, cases * self.solved.worlds.count))

    def begin(self, here: PlaceInPlan) -> None:
        solved, turn, finished = self.solved, here.turn, here.finished
        label, node, layer = here.best_onward if turn else (None, 0, here.layer)
        if layer < 0:
            self._losses[Loss("time")] += 1
        elif turn is None or label is GIVE_UP:
            finished |= {turn} if turn else set()
            self._between_turns[len(finished)][layer][solved.cell(finished, here.world)] = 1
        else:
            self.counts[turn].first = self.counts[turn].works = 1
            flows = here.strategy.follow([node], {layer: np.ones((1, 1))}, stop_when_late=True)
            self._count(solved.opening(turn, [finished]).only(np.array([here.column])), flows)
        self._finished_before = finished

    def arrive_from(self, earlier: "_Visit") -> None:
        worlds, waiting = self.solved.worlds, self._between_turns[0]
        becomes = earlier.solved.worlds.become(worlds)
        self._reached = float(sum(chances.sum() for chances in earlier.passed.values()))
        while earlier.passed:
            layer, chances = earlier.passed.popitem()
            if (arrival := self.solved.stop.layer_after(earlier.solved.stop, layer)) < 0:
                self._losses[Loss("time")] += chances.sum()
            else:
                waiting[arrival] += np.bincount(becomes, chances, worlds.count)

    def play(self) -> None:
        for count, waiting in enumerate(self._between_turns):
            if layers := sorted(layer for layer in waiting if waiting[layer].sum() > _NEGLIGIBLE):
                chances = np.array([waiting[layer] for layer in layers])
                self._before_any_turn(count, layers, chances)
                self._take_turns(count, layers, chances)
            waiting.clear()

    def _before_any_turn(self, count: int, layers: list[int], chances: Floats) -> None:
        """Make the approaches that are due, and take out the heists that are past or too late."""
        solved, best = self.solved, self.solved.by_cell[count]
        too_late = (at_layers(best, layers) == 0) & (best[-1] > 0)
        by_case = solved.by_case(chances)
        chosen = solved.by_case(solved.best_approaches(count, layers)) if solved.approaches else -1
        while True:
            if solved.is_passed.any():
                for layer, own in zip(layers, by_case, strict=True):
                    self.passed[layer] += own.sum(axis=0) * solved.is_passed
                by_case[..., solved.is_passed] = 0
            self._losses[Loss("time")] += chances[too_late].sum()
            chances[too_late] = 0
            if not solved.approaches or not by_case[chosen >= 0].any():
                return
            for number, approach in enumerate(solved.approaches):
                arrivals = by_case * (chosen == number)
                by_case -= arrivals
                self._approach(approach, arrivals, by_case)

    def _approach(self, approach: CompiledApproach, arrivals: Floats, after: Floats) -> None:
        for branch in approach.branches:
            chances = arrivals[..., branch.sources] * branch.chance
            after[..., branch.targets] += chances[..., branch.goes_on]
            for tally, broken in branch.broken.items():
                loss = Loss("unnoticed" if tally == SET_OFF else "limit", tally)
                self._losses[loss] += chances[..., broken].sum()
            for finding in branch.findings if (times := float(chances.sum())) else ():
                self._met[finding.device.name] += times
                if finding.goes_off:
                    self.missed[finding.device.name] += times

    def _take_turns(self, count: int, layers: list[int], chances: Floats) -> None:
        """In each layer and cell, play the turn with the best chance, as the table would."""
        solved = self.solved
        merit, chosen = np.full(chances.shape, -np.inf), np.full(chances.shape, -1)
        plays: list[tuple[Opening, Strategy]] = []
        is_reached = chances > _NEGLIGIBLE
        for opening in solved.openings(count):
            turn = opening.turn
            tied = at_layers(solved.is_best[turn, count], layers)
            tied &= is_reached.take(opening.entry_cells, axis=1)
            if not len(columns := np.flatnonzero(tied.any(axis=(0, 1)))):
                continue
            opening = opening.only(columns)
            strategy = solved.strategy(opening, turn.entries)
            cells, worth = opening.entry_cells, at_layers(strategy.values[1], layers)
            better = tied[:, :, columns] & (worth - TIE * np.abs(worth) > merit[:, cells])
            merit[:, cells] = np.where(better, worth, merit[:, cells])
            chosen[:, cells] = np.where(better, len(plays), chosen[:, cells])
            plays.append((opening, strategy))
        stuck = solved.by_case(chances * (chosen < 0)).sum(axis=(0, 1))
        is_unfound = solved.devices_are(is_missed).all(axis=0)
        self._losses[Loss("unnoticed")] += stuck[is_unfound].sum()
        self._losses[Loss("nobody-left")] += stuck[~is_unfound].sum()
        for place, (opening, strategy) in enumerate(plays):
            arrivals = chances[:, opening.entry_cells] * (chosen[:, opening.entry_cells] == place)
            self._count_starts(opening, arrivals.sum(axis=(0, 1)))
            by_layer = dict(zip(layers, arrivals, strict=True))
            flows = strategy.follow(opening.turn.entries, by_layer, stop_when_late=True)
            self._count(opening, flows)

    def _count_starts(self, opening: Opening, by_column: Floats) -> None:
        """Count how often a turn is taken up, and whose turn it follows."""
        solved, counts = self.solved, self.counts[opening.turn]
        shares = np.bincount(opening.cells[0] // solved.worlds.count, by_column).tolist()
        for finished, share in zip(solved.cases[opening.finished], shares, strict=False):
            counts.works += share
            if not (went_before := finished - self._finished_before):
                counts.first += share
            elif share and len(went_before) == 1:
                self.counts[next(iter(went_before))].successors[opening.turn.pairing] += share

    def _count(self, opening: Opening, flows: Iterator[LayerFlow]) -> None:
        turn, finished, cells, after = opening
        counts, worlds = self.counts[turn], self.solved.worlds.count
        onward = (
            (self.passed, turn.passed.places, cells[turn.passed.rows].ravel() % worlds),
            (self._between_turns[finished + 1], turn.left.places, after[turn.left.rows].ravel()),
        )
        ends = np.zeros((len(turn.network.exits), cells.shape[1]))
        for flow in flows:
            layer, exits = flow.layer, flow.exits
            if late := turn.too_late(layer):
                self._losses[Loss("time")] += exits[late].sum()
                exits[late] = 0
            self._losses[Loss("time")] += flow.too_late + counts.add(layer, turn.taken(flow))
            ends += exits
            for whereabouts, places, reached in onward:
                np.add.at(whereabouts[layer], reached, exits.take(places, axis=0).ravel())
        self._losses[Loss("deceived")] += ends[turn.deceived.places].sum()
        for tally, broken in zip(turn.limited, ends[turn.broken], strict=True):
            self._losses[Loss("limit", tally.name)] += broken.sum()
        counts.passes += float(ends[turn.beaten.places].sum())

    def outlook(self) -> StepOutlook:
        losses = [(loss, float(chance)) for loss, chance in self._losses.items() if chance > 1e-12]
        turns = [counts.outlook() for counts in self.counts.values() if counts.works > 1e-12]
        hidden, fitted = self._scene.hidden, self._scene.fitted
        return StepOutlook(
            self.solved.stop.number,
            self.solved.stop.devices,
            self._reached,
            tuple(sorted(losses, key=lambda entry: -entry[1])),
            tuple(sorted(turns, key=lambda turn: (-turn.first, -turn.works))),
            tuple(replace(hidden[name], met=met) for name, met in self._met.items()),
            {name: fitted[name] for name in self.solved.stop.worked if name in fitted},
        )
