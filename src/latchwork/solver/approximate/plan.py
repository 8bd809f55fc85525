"""Best play in floats, under at most one limit."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from math import inf

import numpy as np

from latchwork.core.errors import OverBudget
from latchwork.core.steps import (
    GAVE_UP,
    GIVE_UP,
    OUT_OF_TIME,
    Action,
    End,
    Move,
    State,
    cut_short,
    tallies,
)
from latchwork.solver.approximate.layout import Layout, layer_units
from latchwork.solver.approximate.limit_use import use_of_limit
from latchwork.solver.approximate.play import BestPlay
from latchwork.solver.budget import TOO_LARGE, Meter
from latchwork.solver.curve import TimeCurve, time_curve
from latchwork.solver.floats import Aim, Floats, LayerFlow
from latchwork.solver.model import TIME, Model, amount_left
from latchwork.solver.outlook import Outlook, Sums
from latchwork.solver.relaxed import RelaxedPlan
from latchwork.solver.search import success_search
from latchwork.solver.worth import Point, Worth, roughly

_NEGLIGIBLE = 1e-14


def counting_one_limit(model: Model, binding: Sequence[str], meter: Meter) -> RelaxedPlan:
    """A plan that counts the one limit that best play may reach, if there is such a limit.

    The `binding` limits are those that could run out under any play at all.
    """
    limits, start = model.limits, model.question.start._replace(seconds_left=None)
    with suppress(OverBudget):
        if model.is_whole:
            free = FloatPlan(model, None, meter.part(meter.left // 2))
            likely = [name for name in limits if limits[name] < free.needs(name, start)[0]]
            if not likely:
                return RelaxedPlan(free, tuple(limits))
            binding = [name for name in likely if name in binding] or binding
    if len(binding) > 1:
        raise OverBudget(TOO_LARGE)
    counted = next(iter(binding or limits), None)
    return RelaxedPlan(FloatPlan(model, counted, meter), [n for n in limits if n != counted])


class FloatPlan:
    """A plan in floats. It counts one limit, such as the deadline, and ignores the others."""

    def __init__(self, model: Model, limit: str | None, meter: Meter) -> None:
        self.question = question = model.question
        self._model, self._limit, self._meter = model, limit, meter
        self._layout = layout = Layout(model, limit)
        self._layers = model.limits[limit] // layout.tick + 1 if limit else 1
        self._spare = model.limits[limit] % layout.tick if limit else 0
        self._with_more_time = success_search(question, meter)
        self._needs = cache(self._find_needs)

        def aim(exits: Floats, gains: Floats | None = None) -> Aim:
            return Aim(exits[None, :, None], gains)

        def loss(amount: Callable[[Move | End], float]) -> Aim:
            return aim(-layout.per_exit(amount), -layout.per_edge(amount))

        def spending(name: str) -> Aim:
            return loss(lambda step: counts(step.consequences).get(name, 0))

        def overrun(aim: Aim, layer: int) -> float:
            return -self._left(layer) if aim is time and limit == TIME else 0

        counts, cost = cache(tallies), cache(question.task.cost_of)
        success = aim(layout.per_exit(lambda end: end.succeeded))
        time = loss(lambda step: step.seconds if isinstance(step, Move) else 0)
        # The tables that break ties are also the figures, unless a mistaken character strays.
        watched = [*map(spending, layout.tallies), *[time] * bool(model.graph.twins)]
        watched += [success] * bool(question.goal.forbids)
        units = layer_units(layout.network, len(watched) + 3)
        self._play = BestPlay(
            layout.network,
            aim(layout.winners),
            success if question.goal.forbids else None,
            [loss(lambda step: cost(step.consequences)), time],
            watched,
            layout.beliefs,
            overrun,
            self._layers,
            lambda: meter.spend(units),
        )
        last = {
            id(aim): values for aim, values in zip(self._play.aims, self._play.values, strict=True)
        }
        self._chances = self._play.values[0]
        self._successes = last.get(id(success), self._chances)
        self._losses = [last[id(aim)] for aim in (time, *watched[: len(layout.tallies)])]

    def covers(self, point: Point) -> bool:
        if self._model.node(point) is None:
            return False
        if self._limit is None:
            return True
        layer, spare = divmod(amount_left(point, self._limit), self._layout.tick)
        return layer < self._layers and (self._limit != TIME or spare == self._spare)

    def chance(self, point: Point) -> float:
        layer, node = self._find(point)
        return roughly(self._chances[min(layer, len(self._chances) - 1), node, 0])

    def worth(self, point: Point) -> Worth:
        layer, node = self._find(point)
        place = min(layer, len(self._chances) - 1), node, 0
        seconds, *amounts = (abs(float(losses[place])) for losses in self._losses)
        spent = dict(zip(self._layout.tallies, amounts, strict=True))
        return Worth(self.chance(point), roughly(self._successes[place]), seconds, spent)

    def decision(self, point: Point) -> Action | End | None:
        layer, node = self._find(point)
        for edge in np.flatnonzero((self._layout.sources == node) & (self._play.takes(layer) > 0)):
            label, _ = self._layout.steps[edge]
            if isinstance(label, Action):
                return self._stopping(point.state) if label is GIVE_UP else label
        return None

    def outlook(self, point: Point) -> Outlook:
        layout, sums = self._layout, Sums()
        delays = layout.network.delays
        flow, arrivals = np.zeros(len(delays)), np.zeros(len(layout.ends))
        for layer, edges, exits, _ in self._follow(point):
            arrivals += exits[:, 0]
            taken, late = edges, delays > layer
            if not late.any():
                flow += taken
            elif self._limit == TIME:
                flow += taken * ~late
                self._add_edges(sums, taken * late, layer, overrun=True)
            else:
                self._add_edges(sums, taken, layer)
        self._add_edges(sums, flow, None)
        for end, wins, share in zip(layout.ends, layout.winners, arrivals.tolist(), strict=True):
            if end and end is not GAVE_UP and share > 0:
                sums.end(end, bool(wins), share)
        return sums.outlook(self.question.task, float).in_floats()

    def _add_edges(
        self, sums: Sums, flow: Floats, layer: int | None, overrun: bool = False
    ) -> None:
        """Count what happens along the edges. In a `layer` the limit is short, so it may tell."""
        layout, task = self._layout, self.question.task
        for edge in np.flatnonzero(flow > 0).tolist():
            (label, move), share = layout.steps[edge], float(flow[edge])
            state = self._model.graph.places[layout.owners[edge]]
            assert isinstance(state, State)
            spoiled = layout.sources[edge] >= layout.size
            if layer is not None and self._limit and self._limit != TIME:
                state = state.but(**{self._limit: self._left(layer)})
                if layout.network.delays[edge] > layer:
                    raise OverBudget(TOO_LARGE)
            if label is GIVE_UP:
                end = self._stopping(state)
                sums.end(end, not spoiled and self.question.goal.is_met_by(end), share)
                continue
            if isinstance(label, Action):
                sums.choice(task.step(state), label, share)
            if overrun and layer is not None:
                move = cut_short(move, self._left(layer))
                sums.end(OUT_OF_TIME, False, share)
            sums.move(move, share)

    def curve(self, point: Point) -> TimeCurve:
        chance, winners = self.chance(point), self._layout.winners
        if not chance:
            return time_curve(0, ())
        if self._limit == TIME:
            top, tick = self._find(point)[0], self._layout.tick
            done = (
                ((top - m.layer) * tick, float(m.exits[:, 0] @ winners))
                for m in self._follow(point)
            )
        else:
            layer, node = self._find(point)
            use = use_of_limit(self._layout, self._play, TIME, layer, [node], self._meter)
            done = ((seconds, won) for seconds, won, _ in use)
        return time_curve(chance, ((seconds, won / chance) for seconds, won in done))

    def needs(self, limit: str, point: Point) -> tuple[float, float]:
        """How much of a limit makes it all but certain not to run out. Floats prove no more."""
        if self._limit == TIME and self._model.outlasts_the_time(limit, point):
            return 0, inf
        return self._needs(limit, self._find(point)[0]), inf

    def _find_needs(self, limit: str, layer: int) -> float:
        layout, most = self._layout, self._model.limits[limit]
        tick, delays = layout.ticks(limit)
        everywhere = list(range(len(layout.network.rows)))
        use = use_of_limit(layout, self._play, limit, layer, everywhere, self._meter)
        used = next((used for used, _, rest in use if rest < _NEGLIGIBLE or used > most), 0)
        return used + tick * int(delays.max(initial=0))

    def _stopping(self, state: State) -> End:
        """How the work ends where best play stops. A short stock may have ended it already."""
        step = self.question.task.step(state)
        if isinstance(step, End):
            return step
        state = self.question.task.believed(state)
        return OUT_OF_TIME if self._limit == TIME and self._with_more_time.finds(state) else GAVE_UP

    def _follow(self, point: Point) -> Iterator[LayerFlow]:
        layer, node = self._find(point)
        units = layer_units(self._layout.network, 1)
        for moment in self._play.follow([node], {layer: np.ones((1, 1))}):
            self._meter.spend(units)
            yield moment

    def _find(self, point: Point) -> tuple[int, int]:
        node = self._model.explorer.find(point.state) or 0
        spoiled = point.spoiled and self.question.goal.forbids
        layer = amount_left(point, self._limit) // self._layout.tick if self._limit else 0
        return layer, node + self._layout.size if spoiled else node

    def _left(self, layer: int) -> int:
        return layer * self._layout.tick + self._spare
