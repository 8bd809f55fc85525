"""What one character does at one device, summed up from how often each edge is taken."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from latchwork.core.consequences import Spent
from latchwork.core.durations import ROUND
from latchwork.core.steps import GIVE_UP, Action, Choice
from latchwork.heists.compiled_turn import CompiledTurn
from latchwork.heists.position import Pairing
from latchwork.heists.results import ChangeOfHabit, Habit, Handover, Spending, TurnOutlook
from latchwork.heists.turn_graph import TurnMove
from latchwork.sheets.jobs import Job
from latchwork.solver.floats import Floats, Ints

_CLEAR_RULE = 0.95
"""The share of choices that a rule by the time left must get right to be stated."""


class _UsedEdge(NamedTuple):
    """An edge that is taken so many `times`. If it answers a player's real `choice`, that too."""

    number: int
    source: int
    move: TurnMove
    times: float
    choice: Choice | None


class TurnCounts:
    """How often each thing happens in one turn, over every case in which it is played."""

    def __init__(self, turn: CompiledTurn) -> None:
        self.turn = turn
        self.first = self.works = self.passes = 0.0
        self.successors: dict[Pairing, float] = defaultdict(float)
        self.completed = np.zeros(len(turn.sources))
        """How often each edge is taken and does not run out of time."""
        self._taken = np.zeros(len(turn.sources))
        self._in_layers: list[tuple[int, Ints, Floats]] = []
        """A layer, the edges that are taken in it, and how often."""

    def add(self, layer: int, taken: Floats) -> float:
        """Count the edges that are taken in one layer, and return the chance that time runs out."""
        edges = np.flatnonzero(taken != 0)
        times, in_time = taken[edges], self.turn.delays[edges] <= layer
        self._taken[edges] += times
        self.completed[edges] += times * in_time
        self._in_layers.append((layer, edges, times))
        return float(times[~in_time].sum())

    def _used_edges(self) -> list[_UsedEdge]:
        turn, edges = self.turn, np.flatnonzero(self._taken)
        columns = edges, turn.sources[edges], turn.move_of[edges], self._taken[edges]
        choice_at = cache(self._choice_at)
        answers = list(map(_is_an_answer, turn.moves))
        return [
            _UsedEdge(edge, node, turn.moves[at], times, choice_at(node) if answers[at] else None)
            for edge, node, at, times in zip(*(each.tolist() for each in columns), strict=True)
        ]

    def _choice_at(self, node: int) -> Choice | None:
        """A node's step, if it is a choice of the player's with more than one answer."""
        place = self.turn.walked.graph.place(node)
        if place and isinstance(step := place.step, Choice) and step.by == "player":
            return step if step.offers[1:] else None
        return None

    def outlook(self) -> TurnOutlook:
        used = self._used_edges()
        jobs: dict[str, float] = defaultdict(float)
        for edge in used:
            if isinstance(edge.move.label, Job):
                jobs[edge.move.label.label] += edge.times
        return TurnOutlook(
            self.turn.pairing,
            self.first,
            self.works,
            self.passes,
            max(self.successors, key=self.successors.__getitem__, default=None),
            self._handover(used),
            _shares(jobs),
            self._habits(used),
            _spending(used),
        )

    def _handover(self, used: list[_UsedEdge]) -> Handover | None:
        graph = self.turn.walked.graph
        leaving = (edge for edge in used if edge.move.label is GIVE_UP)
        stops = {place: edge.times for edge in leaving if (place := graph.place(edge.source))}
        if not stops:
            return None
        usual = max(stops, key=stops.__getitem__)
        first = next(filter(None, map(graph.place, range(self.turn.size)))).stance.task
        untouched = first.progress(first.start())
        gauges = usual.stance.task.progress(usual.state)
        changed = (gauge for gauge in gauges if gauge not in untouched)
        return Handover(sum(stops.values()), tuple(changed))

    def _by_layer(self, groups: list[list[int]]) -> tuple[list[int], Floats]:
        """The layers from the top down, and how often each group of edges is taken in each."""
        group_of = np.full(len(self._taken), len(groups))
        for number, edges in enumerate(groups):
            group_of[edges] = number
        counts: dict[int, Floats] = defaultdict(lambda: np.zeros(len(groups) + 1))
        for layer, taken, times in self._in_layers:
            counts[layer] += np.bincount(group_of[taken], times, len(groups) + 1)
        layers = sorted(counts, reverse=True)
        return layers, np.array([counts[layer] for layer in layers]).T

    def _habits(self, used: list[_UsedEdge]) -> tuple[Habit, ...]:
        answers: dict[tuple[str, str], list[int]] = defaultdict(list)
        choices: dict[str, dict[int, Choice]] = defaultdict(dict)
        for number, node, move, _, asking in used:
            if asking and isinstance(move.label, Action):
                answers[asking.prompt, _told(move.label)].append(number)
                choices[asking.prompt][node] = asking
        layers, counts = self._by_layer(list(answers.values()))
        prompts: dict[str, dict[str, Floats]] = defaultdict(dict)
        for (prompt, label), by_layer in zip(answers, counts, strict=False):
            prompts[prompt][label] = by_layer
        paying = {
            _told(move.label)
            for move in self.turn.moves
            if isinstance(move.label, Action)
            and any(isinstance(each, Spent) for each in move.consequences)
        }
        habits = []
        for prompt, by_label in prompts.items():
            *_, choice = choices[prompt].values()
            totals = {label: float(taken.sum()) for label, taken in by_label.items()}
            switch = _find_switch(by_label, layers)
            asked = sum(totals.values())
            paid = sum(totals[label] for label in paying & totals.keys()) / asked
            offered = self._answers_at(list(choices[prompt]))
            # Declining to pay, where that is the only other answer, is told as saving the stock.
            may_decline = not choice.may_stop and len(offered - paying) == 1 and offered & paying
            if not may_decline or paid > 1 - _CLEAR_RULE:
                pays = paid >= _CLEAR_RULE
                habits.append(Habit(_occasion(choice), asked, _shares(totals), switch, pays))
        return tuple(sorted(habits, key=lambda habit: -habit.asked))

    def _answers_at(self, nodes: list[int]) -> set[str]:
        """The actions that the plan could take at some nodes, as they are told."""
        numbers = np.unique(self.turn.move_of[np.isin(self.turn.sources, nodes)])
        labels = (self.turn.moves[number].label for number in numbers)
        return {_told(each) for each in labels if isinstance(each, Action) and each is not GIVE_UP}


def _spending(used: list[_UsedEdge]) -> tuple[Spending, ...]:
    offered: dict[str, float] = defaultdict(float)
    taken: dict[str, float] = defaultdict(float)
    for edge in used:
        for action, move in edge.choice.offers if edge.choice else ():
            for spent in move.consequences:
                if isinstance(spent, Spent):
                    offered[spent.resource] += edge.times
                    taken[spent.resource] += edge.times * (action == edge.move.label)
    return tuple(Spending(stock, offered[stock], taken[stock]) for stock in offered)


def _told(action: Action) -> str:
    return action.told or f"chooses “{action.label}”"


def _occasion(choice: Choice) -> str:
    speaks_for_itself = choice.may_stop or all(action.told for action, _ in choice.offers)
    return choice.occasion or ("" if speaks_for_itself else f"Faced with “{choice.prompt}”")


def _is_an_answer(move: TurnMove) -> bool:
    return isinstance(move.label, Action) and move.label is not GIVE_UP


def _shares(counts: dict[str, float]) -> dict[str, float]:
    total = sum(counts.values())
    return {name: counts[name] / total for name in sorted(counts, key=lambda name: -counts[name])}


def _find_switch(by_label: dict[str, Floats], layers: list[int]) -> ChangeOfHabit | None:
    """The time left at which one action gives way to another, if that explains the choices."""
    total = sum(float(taken.sum()) for taken in by_label.values())
    habit = max(float(taken.sum()) for taken in by_label.values())
    best, switch = max(_CLEAR_RULE * total, (habit + total) / 2, habit + total / 50), None
    for early, before in by_label.items():
        for late, after in by_label.items():
            explained = np.cumsum(before) + after.sum() - np.cumsum(after)
            if explained.max() > best:
                best, last = explained.max(), layers[int(explained.argmax())]
                switch = ChangeOfHabit(early, late, last * ROUND)
    return switch
