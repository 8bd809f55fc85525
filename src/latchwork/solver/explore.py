"""Finding every state that an attempt can reach, by walking the task's own steps."""

from collections.abc import Collection, Iterator
from heapq import heappop, heappush
from itertools import count

from latchwork.core.steps import Action, Choice, End, Move, Roll, State
from latchwork.core.task import AnyTask, Task
from latchwork.solver.budget import Meter
from latchwork.solver.graph import GIVE_UP_EDGE, Edge, Graph

_UNITS_PER_EDGE = 4
_METER_EVERY = 512


def explore(
    task: AnyTask, start: State, never: Collection[str], within: int | None, meter: Meter
) -> tuple[Graph, dict[State | End, int]]:
    """The graph from `start`, and each state's node. States that come too late are left as stubs.

    The player takes no action in `never` where there is any other way.
    """
    simplified = type(task).simplified is not Task.simplified and task.simplified
    believed = type(task).believed is not Task.believed and task.believed
    graph = Graph()
    places, totals, all_edges = graph.places, graph.totals, graph.edges
    index: dict[State | End, int] = {}
    known, step_from = index.get, task.step

    def add(place: State | End) -> int:
        simple = simplified(place) if simplified and type(place) is not End else place
        if simple is not place and (node := known(simple)):
            index[place] = node
            return node
        node = index[simple] = len(places)
        places.append(simple)
        return node

    def make_room() -> None:
        missing = len(places) - len(totals)
        totals.extend([0] * missing)
        all_edges.extend([[]] * missing)

    # No state's node is 0, so `known(...) or add(...)` tells new from known.
    add(start)
    unpaid = 0
    for node in count(graph.start) if within is None else _in_time(graph, within):
        if node >= len(totals):
            make_room()
            if node == len(totals):
                break
        place = places[node]
        step = place if type(place) is End else step_from(place)
        edges: list[Edge] = []
        if type(step) is Roll:
            then, check = step.then, step.check
            totals[node] = check.total_weight
            for result, weight in check.weights.items():
                move = then(result)
                edges.append((weight, known(move.to) or add(move.to), move))
        elif type(step) is Choice:
            for action, move in _allowed(step, never) if never else step.offers:
                edges.append((action, known(move.to) or add(move.to), move))
            edges = edges or [GIVE_UP_EDGE]
        else:
            graph.ends[node] = step
            continue
        all_edges[node] = edges
        if believed and (belief := believed(place)) != place:
            graph.twins[node] = known(belief) or add(belief)
        unpaid += len(edges) + 1
        if unpaid > _METER_EVERY:
            meter.spend(unpaid * _UNITS_PER_EDGE)
            unpaid = 0
    make_room()
    meter.spend(unpaid * _UNITS_PER_EDGE)
    return graph, index


def _in_time(graph: Graph, within: int) -> Iterator[int]:
    """The nodes that can be reached by the deadline, earliest first. Each is filled in by the
    caller before the next is asked for."""
    earliest = {graph.start: 0, **dict.fromkeys(graph.ends, 0)}
    due, times = {0: [graph.start]}, [0]
    while times:
        now = heappop(times)
        for node in due[now]:
            if earliest[node] < now:
                continue
            yield node
            arrivals = graph.edges[node]
            if node in graph.twins:
                arrivals = [*arrivals, (None, graph.twins[node], GIVE_UP_EDGE[2])]
            for _, target, move in arrivals:
                then = now + move.seconds
                if then < earliest.get(target, within + 1):
                    earliest[target] = then
                    if then not in due:
                        due[then] = []
                        heappush(times, then)
                    due[then].append(target)


def _allowed(choice: Choice, never: Collection[str]) -> Collection[tuple[Action, Move]]:
    allowed = [offer for offer in choice.offers if offer[0].id not in never]
    return allowed if allowed or choice.may_stop else choice.offers


def can_end(task: AnyTask, start: State, meter: Meter) -> bool:
    """Whether any run of dice and choices comes to an end by itself."""
    waiting, seen = [task.simplified(start)], set()
    while waiting:
        step = task.step(waiting.pop())
        if isinstance(step, End):
            return True
        if isinstance(step, Roll):
            moves = [step.then(result) for result in step.check.weights]
        else:
            moves = [move for _, move in step.offers]
        meter.spend(len(moves) * _UNITS_PER_EDGE)
        for move in moves:
            if isinstance(move.to, End):
                return True
            if (state := task.simplified(move.to)) not in seen:
                seen.add(state)
                waiting.append(state)
    return False
