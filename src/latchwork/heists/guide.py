"""Advice at the table that serves the whole heist, from as few solves as possible."""

from collections import defaultdict, deque
from contextlib import suppress
from fractions import Fraction
from threading import Lock

import numpy as np
from msgspec import structs

from latchwork.core.durations import ROUND
from latchwork.core.steps import GAVE_UP, GIVE_UP, Action, End, Roll
from latchwork.heists.answer import Heist
from latchwork.heists.compiled_turn import CompiledTurn
from latchwork.heists.place_in_plan import NotCovered, PlaceInPlan, solve, with_a_return_if_needed
from latchwork.heists.plan import HeistPlan
from latchwork.heists.position import HeistPosition, Loss
from latchwork.heists.results import Guidance, NextApproach, NextStart
from latchwork.heists.scene import PlannedScene
from latchwork.heists.solved_stop import Finished
from latchwork.heists.turn_graph import EdgeLabel, TurnMove
from latchwork.heists.worlds import at_layer
from latchwork.sheets.devices import Device
from latchwork.sheets.jobs import Job
from latchwork.sheets.routes import SET_OFF, is_passed
from latchwork.solver.advice import advice_from
from latchwork.solver.budget import DEFAULT_BUDGET, Budget
from latchwork.solver.floats import ROLL
from latchwork.solver.standpoint import Leg
from latchwork.solver.ties import TIE
from latchwork.solver.worth import Worth

_PLANS_KEPT = 3
_HEISTS_KEPT = 2


class Guide:
    """The planner at a table. It solves again only where none of its latest plans applies."""

    def __init__(self) -> None:
        self._plans: deque[HeistPlan] = deque(maxlen=_PLANS_KEPT)
        self._heists: deque[Heist] = deque(maxlen=_HEISTS_KEPT)
        self._lock = Lock()

    def guide(self, position: HeistPosition, budget: Budget = DEFAULT_BUDGET) -> Guidance:
        with self._lock:
            here = with_a_return_if_needed(self._find, position, budget)
            guidance = _guidance(here)
            if guidance.chance and (trap := _waiting_to_be_shown(here.scene, guidance.step)):
                return structs.replace(guidance, start=None, approach=None, show=trap)
            return guidance

    def heist(self, position: HeistPosition, budget: Budget = DEFAULT_BUDGET) -> Heist:
        """The whole answer for a position, which shares its solve with the advice."""
        with self._lock:
            heist = next((each for each in self._heists if each.position == position), None)
            if heist is None:
                report = budget.on_progress or (lambda _: None)
                heist = Heist(position, budget, lambda _, share: report(share), find=self._find)
                self._heists.appendleft(heist)
            return heist.if_possible()

    def _find(self, position: HeistPosition, budget: Budget) -> PlaceInPlan:
        for plan in self._plans:
            with suppress(NotCovered):
                plan.polling.budget = budget
                here = PlaceInPlan(plan, position)
                self._plans.remove(plan)
                self._plans.appendleft(plan)
                return here
        here = solve(position, budget)
        self._plans.appendleft(here.plan)
        return here


def _guidance(here: PlaceInPlan) -> Guidance:
    chance, is_floor = here.chance, here.is_floor
    if here.is_over:
        return Guidance(chance, False, None, here.loss)
    number, turn = here.solved.stop.number, here.turn
    advice, start, approach, finished = None, None, None, here.finished
    if turn:
        best, (label, node, layer) = here.best_onward.label, here.onward[0]
        start = _start(turn, best) if isinstance(best, Job) else None
        if label is None and layer >= 0 and (place := turn.place(node)):
            standpoint = _InTurn(here, node, layer)
            advice = advice_from(standpoint, place.stance.task.cost_weights)._replace(chance=chance)
            if start:
                prospects = tuple(each._replace(best=False) for each in advice.prospects)
                advice = advice._replace(prospects=prospects, ending=GAVE_UP)
            elif isinstance(job := standpoint.best(), Job):
                start = _start(turn, job)
        finished |= {turn}
    if not (start or (advice and not advice.give_up)):
        approach = _next_approach(here, finished)
        start = None if approach else _next_start(here, finished)
    if chance:
        worker = turn.pairing.character if turn and advice else None
        return Guidance(chance, is_floor, number, None, start, advice, worker, approach=approach)
    untried = here.untried
    for solved in here.ahead:
        if set(solved.stop.devices) <= untried.keys():
            reasons = tuple((device, untried[device]) for device in solved.stop.devices)
            return Guidance(0.0, is_floor, number, Loss("nobody-left"), untried=reasons)
    if loss := _sure_to_be_missed(here):
        return Guidance(0.0, is_floor, number, loss)
    stuck = here.solved.stop.deadline is None or not (start or approach or advice or here.layer < 0)
    return Guidance(0.0, is_floor, number, Loss("nobody-left" if stuck else "time"))


def _waiting_to_be_shown(scene: PlannedScene, in_hand: int | None) -> str | None:
    """A trap, up to the step in hand, that the plan has passed but play has yet to."""
    for step in () if scene.position.outcome else scene.position.route.steps[:in_hand]:
        if any(is_passed(scene.whole.linked(name, Device)) for name in step):
            continue
        for name in (*step, *(trap for trap, lock in scene.fitted.items() if lock in step)):
            if is_passed(scene.device(name)) and not is_passed(scene.whole.linked(name, Device)):
                return name
    return None


def _start(turn: CompiledTurn, job: Job) -> NextStart:
    return NextStart(*turn.pairing, job.id, job.label)


def _next_start(here: PlaceInPlan, finished: Finished) -> NextStart | None:
    """The best turn to take next, with ties broken as the outlook breaks them."""
    solved, layer = here.solved, here.layer
    best, start = -np.inf, None
    for turn, node, column in solved.best_turns(finished, layer, here.world):
        strategy = solved.whole_strategy(turn, finished, column)
        merit = at_layer(strategy.values[1], layer)[node, 0]
        if merit - TIE * abs(merit) > best:
            takes = strategy.takes(layer)
            job = next(move.label for place, move in turn.options(node) if takes[place])
            assert isinstance(job, Job)
            best, start = merit, _start(turn, job)
    return start


def _next_approach(here: PlaceInPlan, finished: Finished) -> NextApproach | None:
    solved, hidden = here.solved, here.scene.hidden
    if here.layer < 0 or not solved.approaches:
        return None
    (by_cell,) = solved.best_approaches(len(finished), [here.layer])
    number = by_cell[solved.cell(finished, here.world)]
    if number < 0:
        return None
    device = solved.approaches[number].device
    names = (device,) if device in hidden else solved.stop.traps_on(device)
    found = tuple(hidden[name] for name in names if name in hidden)
    return NextApproach(here.scene.fitted.get(device, device), found)


def _sure_to_be_missed(here: PlaceInPlan) -> Loss | None:
    """The loss at a step ahead where something is sure to go unnoticed, if that loses it."""
    for solved in here.ahead:
        hidden = [here.scene.hidden.get(name) for name in solved.stop.devices]
        is_missed = all(each and not each.chance for each in hidden)
        if solved.stop.committed or (is_missed and any(each and each.is_trap for each in hidden)):
            if here.position.tallies.get(SET_OFF, 0) >= here.position.route.caps[SET_OFF]:
                return Loss("unnoticed", SET_OFF)
        elif is_missed:
            return Loss("unnoticed")
    return None


class _InTurn:
    """The adviser's standpoint at a node of the worker's turn.

    Chances are of the whole heist. Time and spending are counted to the end of this turn.
    """

    def __init__(self, here: PlaceInPlan, node: int, layer: int) -> None:
        assert here.turn is not None
        self._here, self._turn, self._node, self._layer = here, here.turn, node, layer
        place = here.turn.place(node)
        self.step = place.step if place else None
        self._kind = place.kind if place else None
        self.seconds_left = max(layer, 0) * ROUND

    def best(self) -> EdgeLabel:
        takes = self._here.strategy.takes(self._layer)
        return next((move.label for at, move in self._turn.options(self._node) if takes[at]), None)

    def decision(self) -> Action | End | None:
        best = self.best() if self.step else None
        return GAVE_UP if best is GIVE_UP or isinstance(best, Job) else best

    def worth(self) -> Worth:
        turn, node, layer = self._turn, self._node, self._layer
        taken = np.zeros(len(turn.sources))
        for flow in self._here.strategy.follow([node], {layer: np.ones((1, 1))}):
            taken += turn.taken(flow) * (turn.delays <= flow.layer)
        spent: dict[str, float] = defaultdict(float)
        for consequence, times in turn.consequences(taken):
            if tally := consequence.tally:
                spent[tally[0]] += times * tally[1]
        chance = self._here.worth(node, layer)[0]
        return Worth(chance, chance, float(taken @ turn.seconds), spent)

    def offers(self) -> list[tuple[Action, Leg]]:
        return [
            (move.label, self._leg(at, move))
            for at, move in self._turn.options(self._node)
            if isinstance(move.label, Action) and move.label is not GIVE_UP
        ]

    def outcomes(self) -> list[tuple[Fraction, Leg]]:
        assert isinstance(self.step, Roll)
        turn, check = self._turn, self.step.check
        options = turn.options(self._node)
        if self._kind != ROLL:
            # Where the worker may stop, making the roll is the first option of a choice.
            options = turn.options(int(turn.targets[options[0][0]]))
        return [
            (Fraction(weight, check.total_weight), self._leg(*option))
            for weight, option in zip(check.weights.values(), options, strict=True)
        ]

    def _leg(self, at: int, move: TurnMove) -> Leg:
        layer = self._layer - move.delay
        to = _InTurn(self._here, int(self._turn.targets[at]), layer)
        return Leg(move.seconds, move.consequences, to, layer < 0)
