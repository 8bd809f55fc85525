"""Where a position lies within a plan, and what each way on from it is worth."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from latchwork.core.errors import OverBudget
from latchwork.heists.compiled_turn import CompiledTurn
from latchwork.heists.crew import by_first_checks
from latchwork.heists.hidden import is_unknown
from latchwork.heists.plan import HeistPlan
from latchwork.heists.position import HeistPosition, Loss, Pairing
from latchwork.heists.scene import PlannedScene
from latchwork.heists.stops import find_stops
from latchwork.heists.surroundings import OutOfScope
from latchwork.heists.turn_graph import EdgeLabel
from latchwork.heists.walked_turn import WalkedTurn
from latchwork.heists.worlds import WorldAxis, at_layer
from latchwork.sheets.devices import Device
from latchwork.solver.budget import Budget
from latchwork.solver.floats import Strategy
from latchwork.solver.ties import TIE


class NotCovered(Exception):
    """The plan was made for another position, from which play could not have led to this one."""


class Onward(NamedTuple):
    """A node from which the worker can go on, and the layer in which they would."""

    label: EdgeLabel
    node: int
    layer: int


class PlaceInPlan:
    """A position in a plan, with the stops that are still `ahead`.

    Unless the heist is over, the party is at the `solved` stop, in one `world` and `layer`. Some
    turns there are `finished`, and someone may be in the middle of their `turn`.
    """

    def __init__(self, plan: HeistPlan, position: HeistPosition | None = None) -> None:
        self.plan = plan
        self.position = position = position or plan.position
        is_start = position is plan.position
        self.scene = plan.scene if is_start else PlannedScene(position, plan.scene.tallied)
        stops, not_before = find_stops(self.scene)
        self.ahead = plan.stops[len(plan.stops) - len(stops) :]
        if stops != tuple(solved.stop for solved in self.ahead):
            raise NotCovered
        self._devices_ahead = {device for stop in stops for device in stop.worked}
        self.loss = _loss(position, not_before if stops else max(not_before, position.now))
        self.is_over = self.loss is not None or not stops
        self.turn: CompiledTurn | None = None
        self.onward: list[Onward] = []
        if not self.is_over:
            self.solved = solved = self.ahead[0]
            self._check_terms()
            self.world = solved.worlds.index(self._forms())
            self.layer = solved.stop.first_layer(position.now)
            self.finished = frozenset(t for t in solved.turns if t.pairing in position.left)
            self._find_worker()

    def _check_terms(self) -> None:
        """Refuse a position that differs from the plan's start in work at a later stop."""
        old, new, ahead = self.plan.position, self.position, self._devices_ahead
        working = new.worker.pairing if new.worker else None
        for pairing in (old.works.keys() | new.works.keys()) - new.left:
            before, now = old.works.get(pairing, {}), new.works.get(pairing, {})
            if pairing == working:
                options = [{j: w.options for j, w in x.items() if w.options} for x in (before, now)]
                same = options[0] == options[1]
            else:
                same = before == now
            if pairing.device in ahead and not same:
                raise NotCovered
        # Whoever is at work is always advised with their own stocks in mind.
        if new.worker and new.worker.under_way and not old.may_spend(new.worker.pairing.character):
            raise NotCovered
        returned = any(pairing.device in ahead for pairing in old.left - new.left)
        learnt = any(pairing.device in ahead for pairing, _ in old.secret_jobs ^ new.secret_jobs)
        terms = [
            (at.rules, at.route.replace(limits=()), *map(at.device_deadlines.get, ahead))
            for at in (old, new)
        ]
        is_other = terms[0] != terms[1] or old.modifiers != new.modifiers
        if returned or learnt or new.now < old.now or is_other:
            raise NotCovered

    def _forms(self) -> dict[WorldAxis, int]:
        old, new = self.plan.scene.records.by_name, self.scene.records.by_name
        planned = {name for each in self.plan.stops for name in each.stop.worked}
        had, has = self.plan.scene.room, self.scene.room
        if old.keys() != new.keys() or had.keys() != has.keys():
            raise NotCovered
        forms: dict[WorldAxis, int] = {tally: had[tally] - has[tally] for tally in had}
        if any(used < 0 for used in forms.values()):
            raise NotCovered
        for name in new.keys() - (planned - self._devices_ahead):
            known = self.solved.forms.get(name, {old[name]: 0})
            if new[name] not in known:
                raise NotCovered
            forms[name] = known[new[name]]
        return forms

    def _find_worker(self) -> None:
        worker, stop = self.position.worker, self.solved.stop
        if worker is None or worker.pairing.device not in stop.worked:
            return
        self.turn = next((t for t in self.solved.turns if t.pairing == worker.pairing), None)
        if self.turn is None:
            if self.position is not self.plan.position:
                raise NotCovered
            return
        try:
            options = self.turn.walked.worker_options(self.scene)
        except OutOfScope:
            raise NotCovered from None
        if any(destination.node >= self.turn.size for _, destination in options):
            raise NotCovered
        (row,), (self.column,) = np.nonzero(self.turn.grid == self.world)
        copies, layer = self.turn.copies, stop.layer_at(self.position.work_time)
        self.onward = [
            Onward(label, destination.node * copies + int(row) % copies, layer - destination.delay)
            for label, destination in options
        ]

    @cached_property
    def strategy(self) -> Strategy:
        """Best play in the worker's turn."""
        assert self.turn is not None
        return self.solved.whole_strategy(self.turn, self.finished, int(self.column))

    def worth(self, node: int, layer: int) -> tuple[float, float]:
        """A node's chance in the worker's turn, and what breaks a tie with it."""
        chance, merit = (at_layer(aim, layer)[node, 0] for aim in self.strategy.values)
        return float(chance), float(merit) if layer >= 0 else -np.inf

    @property
    def best_onward(self) -> Onward:
        worths = [self.worth(onward.node, onward.layer) for onward in self.onward]
        enough = max(chance for chance, _ in worths) * (1 - TIE)
        # An attempt under way goes on, unless starting it again gives a better chance.
        ranks = [
            (chance >= enough, onward.label is None, merit)
            for onward, (chance, merit) in zip(self.onward, worths, strict=True)
        ]
        return self.onward[ranks.index(max(ranks))]

    @cached_property
    def chance(self) -> float:
        if self.turn and self.position is not self.plan.position:
            return _tidy(max(self.worth(node, layer)[0] for _, node, layer in self.onward))
        return self.chances_by_rounds[-1]

    @cached_property
    def chances_by_rounds(self) -> list[float]:
        """The chance with no whole round left, with one, and so on until it stops changing."""
        if self.is_over:
            return [float(self.loss is None)]
        solved, top = self.solved, self.solved.stop.layer_at(self.position.now)
        if self.turn:
            nodes = np.array([onward.node for onward in self.onward])
            found = solved.node_chances(self.turn, self.finished, int(self.column), nodes)
            ways = [(found[:, at], top - onward.layer) for at, onward in enumerate(self.onward)]
        else:
            ways = [(solved.chances(self.finished)[:, self.world], top - self.layer)]
        count = min(top + 1, max(len(chances) + max(wait, 0) for chances, wait in ways))
        return [
            _tidy(max(float(at_layer(chances, rounds - wait)) for chances, wait in ways))
            for rounds in range(count)
        ] or [0.0]

    @property
    def left_out(self) -> tuple[Pairing, ...]:
        """The turns ahead that the plan leaves out."""
        return tuple(each for each in self.plan.left_out if each.device in self._devices_ahead)

    @property
    def untried(self) -> dict[str, str]:
        """For each device ahead that nobody can try, the reason."""
        return {name: why for name, why in self.plan.untried.items() if name in self._devices_ahead}

    @property
    def taken_as_found(self) -> tuple[str, ...]:
        names = dict.fromkeys(name for solved in self.ahead for name in solved.stop.worked)
        devices = (self.scene.whole.linked(name, Device) for name in names)
        return tuple(
            each.name
            for each in devices
            if each.is_live_trap and is_unknown(self.position, each)
            if each.name not in self.scene.hidden
        )

    @property
    def is_floor(self) -> bool:
        """Whether the plan leaves out someone who could help, or something that they could do."""
        thrifty = bool(self.ahead and self.plan.position.sole_spender)
        return self.chance < 1 and (bool(self.left_out) or thrifty)


def solve(position: HeistPosition, budget: Budget) -> PlaceInPlan:
    """Plan a heist. Past the budget, the better of two floors is taken.

    One has fewer characters, who all spend their stocks. The other has more, and only one spends.
    """
    try:
        fewer = PlaceInPlan(HeistPlan(position, budget))
    except OverBudget:
        return _with_one_spender(position, budget, ())
    if fewer.is_floor and len(fewer.plan.spenders) > 1:
        with suppress(OverBudget):
            thrifty = _with_one_spender(position, budget, fewer.plan.turns)
            return max(fewer, thrifty, key=lambda here: here.chance)
    return fewer


def _with_one_spender(
    position: HeistPosition, budget: Budget, earlier: Iterable[WalkedTurn]
) -> PlaceInPlan:
    scene, worker = PlannedScene(position.but(worker=None)), position.worker
    best = next(iter(by_first_checks(scene, find_stops(scene).stops)), None)
    lead = worker.pairing.character if worker and worker.under_way else best
    return PlaceInPlan(HeistPlan(position.but(sole_spender=lead), budget, earlier))


def with_a_return_if_needed(
    find: Callable[[HeistPosition, Budget], PlaceInPlan], position: HeistPosition, budget: Budget
) -> PlaceInPlan:
    """The position in a plan. The party returns to a device only if it has no other hope."""
    here = find(position, budget)
    is_stuck = position.left and not here.is_over and not here.chance
    return find(position.but(left=frozenset()), budget) if is_stuck else here


def _loss(position: HeistPosition, earliest_end: int) -> Loss | None:
    """Why the heist is already lost, if it is."""
    if position.outcome:
        return position.outcome.loss
    if position.deceived:
        return Loss("deceived")
    for name, most in position.route.caps.items():
        if position.tallies.get(name, 0) > most:
            return Loss("limit", name)
    too_late = position.deadline is not None and earliest_end > position.deadline
    return Loss("time") if too_late else None


def _tidy(chance: float) -> float:
    """The chance without rounding errors near 0 and 1, so that a certainty stays one."""
    return 1.0 if chance > 1 - 1e-13 else max(chance, 0.0)
