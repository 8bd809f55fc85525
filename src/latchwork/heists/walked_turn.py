"""A turn: one character's work on one device, from taking it up until they pass it or leave.

Its graph is found by walking the game's own steps and applying the campaign's own consequences.
"""

from collections.abc import Callable
from functools import cache
from weakref import WeakValueDictionary

from msgspec.structs import replace

from latchwork.core.adjustments import BeforeCheck
from latchwork.core.consequences import Spent
from latchwork.core.steps import GIVE_UP, Action, Choice, End, Move, Roll, State
from latchwork.core.task import AnyTask
from latchwork.heists.scene import PlannedScene
from latchwork.heists.surroundings import JobStates, Scope, Surroundings, simplest
from latchwork.heists.turn_clock import Timing, TurnClock
from latchwork.heists.turn_graph import (
    Consequences,
    Destination,
    EdgeLabel,
    Place,
    Stance,
    TurnEdge,
    TurnExit,
    TurnGraph,
    TurnMove,
    TurnOption,
    option_edge,
    with_state,
)
from latchwork.sheets.records import Record
from latchwork.solver.floats import CHOICE, GM_CHOICE, ROLL, Network

_METER_EVERY = 1000


class WalkedTurn:
    """One turn, and the walk that finds its `graph`.

    That only ever grows, so plans can share it. After the `last` stop nobody waits for a new round.
    """

    def __init__(self, scope: Scope, deadline: int | None, last: bool) -> None:
        self.scope, self.pairing = scope, scope.pairing
        position, (who, device) = scope.scene.position, scope.pairing
        self._clock, self._last = TurnClock(deadline, position.device_deadlines.get(device)), last
        self._never, self._may_spend = position.route.never, position.may_spend(who)
        records, modifier = scope.records_in(scope.scene), position.modifiers.get(who)
        self._tallied = frozenset(each for each in scope.scene.tallied if each.character == who)
        spending = self._may_spend, self._tallied
        self.terms = records, modifier, spending, self._clock.terms, scope.passes, last
        """Where a position is varied in anything but these, the turn has the same graph."""
        self.graph = TurnGraph()
        self.networks: WeakValueDictionary[object, Network] = WeakValueDictionary()
        """What the plans that are still in use have compiled it into."""
        self.entries: dict[tuple[Record, ...], int | None] = {}
        """For each form of the records, the node at which the device is taken up, if it can be."""
        self.could_spend = self._succeeds_in_vain = False
        self._stance = cache(Stance)
        self._pauses: dict[tuple[Surroundings, JobStates], int] = {}

    @property
    def can_help(self) -> bool:
        """Whether it can be taken up, and is not a job whose success leaves the way barred."""
        passes = any(way_out.is_beaten for way_out in self.graph.exits)
        entered = any(node is not None for node in self.entries.values())
        return entered and (passes or not self._succeeds_in_vain)

    def add_entry(self, records: tuple[Record, ...]) -> None:
        if records not in self.entries:
            around = self.scope.surroundings(records)
            starts = self._starts(around, around.saved_progress(self.scope.scene))
            self.entries[records] = self.graph.add_choice(starts) if starts else None

    def worker_options(self, scene: PlannedScene) -> list[TurnOption]:
        """Where the attempt of a scene's worker stands, or what can follow it once it is over."""
        position = scene.position
        worker, timing = position.worker, self._clock.timing_at(position.work_time, position.now)
        around = self.scope.surroundings(self.scope.records_in(scene))
        progress = around.saved_progress(scene)
        for way, (job, state) in enumerate(zip(self.scope.jobs, progress, strict=True)):
            if worker and worker.under_way and worker.job == job.id and state is not None:
                others = with_state(progress, way, None)
                stance = self._stance(around, way, others, False, timing, False)
                return [(None, self._arrive(stance, state)), *self._second_thoughts(stance, state)]
        return self._next_round([*self._starts(around, progress), self._leaving(around)], timing)

    def _second_thoughts(self, at: Stance, state: State) -> list[TurnOption]:
        """Giving up and starting again, where that reopens a choice that has not been acted on."""
        step, paused = at.task.step(state), at.task.paused(state)
        if isinstance(step, End) or not step.may_stop or at.refused or paused == state:
            return []
        afresh = self._stance(at.around, at.way, at.others, False, self._clock.round_start, False)
        again: TurnOption = self.scope.jobs[at.way], self._arrive(afresh, paused)
        return self._next_round([again], at.timing)

    def walk(self, spend: Callable[[int], None]) -> None:
        """Give every node its edges. A walk that is cut short leaves no node half done."""
        graph = self.graph
        while graph.unwalked:
            paid = graph.edge_count
            for _ in range(min(len(graph.unwalked), _METER_EVERY)):
                node, place, step = graph.unwalked[0]
                graph.add_edges(node, self._edges_of(place, step))
                graph.unwalked.popleft()
            spend(graph.edge_count - paid)

    def _edges_of(self, place: Place, step: Roll | Choice) -> list[TurnEdge]:
        stance, state, follow = place.stance, place.state, self._follow
        stops = step.may_stop and not stance.just_begun
        if isinstance(step, Choice):
            offers = [offer for offer in step.offers if self._would_take(*offer)]
            forced = step.by == "gm" or not (offers or step.may_stop)
            taken = step.offers if forced else offers
            edges = [follow(stance, state, move, 1.0, action) for action, move in taken]
            stops |= not edges
        elif place.kind == CHOICE:
            edges = [option_edge(None, Destination(self._roll(stance, state, step)))]
        else:
            total, results = step.check.total_weight, step.check.weights.items()
            return [follow(stance, state, step.then(r), ways / total, None) for r, ways in results]
        return edges + (stance.stopping or self._stopping(stance, state)) if stops else edges

    def _stopping(self, stance: Stance, state: State) -> list[TurnEdge]:
        """The edges of turning to another way, and of leaving."""
        options = [self._leaving(stance.around)]
        if may_turn := len(stance.others) > 1 and not stance.just_begun:
            progress = stance.around.resumed(stance.progress(stance.task.paused(state)))
            options[:0] = self._starts(stance.around, progress, but=stance.way)
        edges = [option_edge(*option) for option in self._next_round(options, stance.timing)]
        stance.stopping = [] if may_turn else edges
        return edges

    def _would_take(self, action: Action, move: Move) -> bool:
        spends = Spent in map(type, move.consequences)
        self.could_spend |= spends
        return action.id not in self._never and (self._may_spend or not spends)

    def _follow(
        self, stance: Stance, state: State, move: Move, chance: float, label: EdgeLabel
    ) -> TurnEdge:
        to, rolled = move.to, label is None
        key = (move.seconds, move.consequences, rolled)
        after, delay = stance.onward.get(key) or self._move_on(stance, *key)
        if isinstance(to, End):
            # A roll that ends the attempt has used up the GM's modifier to the next check.
            last = state.state if rolled and isinstance(state, BeforeCheck) else state
            destination = after.destinations.get(to) or self._finish(after, stance.task, last, to)
        elif after.around is stance.around and not (self._tallied and move.consequences):
            destination = after.destinations.get(to) or self._arrive(after, to)
        elif isinstance(end := stance.task.step(to), End):
            destination = self._finish(after, stance.task, to, end)
        else:
            destination = self._arrive(after, after.task.resumed(to))
        delay += destination.delay
        consequences = move.consequences + destination.consequences
        return destination.node, TurnMove(chance, delay, move.seconds, consequences, label)

    def _move_on(
        self, stance: Stance, seconds: int, consequences: Consequences, rolled: bool
    ) -> tuple[Stance, int]:
        """The stance after a move, and the layers that the move takes."""
        around, locks_out = stance.around.after(consequences, rolled, stance.way)
        delay, timing = self._clock.passing(stance.timing, seconds)
        just_begun = stance.just_begun and not (seconds or consequences or rolled)
        locked_out, others = stance.locked_out or locks_out, around.resumed(stance.others)
        after = self._stance(around, stance.way, others, locked_out, timing, just_begun)
        stance.onward[seconds, consequences, rolled] = after, delay
        return after, delay

    def _arrive(self, stance: Stance, state: State) -> Destination:
        known, simple = stance.destinations, simplest(stance.task, state)
        if not (destination := known.get(simple)):
            destination = known[simple] = self._destination_of(stance, simple)
            if stance.just_begun:
                # A table can stand here and ask for advice, and may then stop after all.
                self._arrive(self._under_way(stance), simple)
        if simple is not state:
            known[state] = destination
        return destination

    def _destination_of(self, stance: Stance, state: State) -> Destination:
        state = self.scope.scene.states.setdefault(state, state)
        task, step = stance.task, stance.task.step(state)
        if task.believed(state) != state:
            return Destination(self.graph.exit(TurnExit("deceived")))
        if isinstance(step, End):
            return self._finish(stance, task, state, step)
        if step.may_stop and stance.refused:
            return self._pause(stance.around, stance.progress(task.paused(state)), stance.timing)
        if isinstance(step, Roll) and (stance.just_begun or not step.may_stop):
            return Destination(self._roll(stance, state, step))
        kind = GM_CHOICE if isinstance(step, Choice) and step.by == "gm" else CHOICE
        return Destination(self.graph.node_at(Place(kind, stance, state), step))

    def _roll(self, stance: Stance, state: State, step: Roll) -> int:
        stance = self._under_way(stance) if stance.just_begun else stance
        return self.graph.node_at(Place(ROLL, stance, state), step)

    def _finish(self, stance: Stance, task: AnyTask, last: State, end: End) -> Destination:
        """Where an ending leads, which the `task` has reached from its `last` state."""
        if end.believed:
            return Destination(self.graph.exit(TurnExit("deceived")))
        around, locked_out = stance.around.after(end.consequences, False, stance.way)
        # The end of a stage is a success that shuts its own way, and opens others.
        is_a_stage = end.succeeded and around.opens_in is None and around.ways[stance.way].refusal
        is_done = end.succeeded and not is_a_stage
        self._succeeds_in_vain |= is_done and around.opens_in is None
        may_go_on = around.opens_in is None and not (is_done or locked_out or stance.locked_out)
        progress = stance.progress(task.restarted(last) if may_go_on else None)
        pause = self._pause(around, progress, stance.timing)
        destination = Destination(pause.node, pause.delay, end.consequences)
        if not may_go_on:
            stance.destinations[end] = destination
        return destination

    def _pause(self, around: Surroundings, progress: JobStates, timing: Timing) -> Destination:
        """After an attempt, the device is passed, or the character starts again or leaves."""
        if around.opens_in is not None:
            least = self._clock.least_layer(timing)
            delay, timing = self._clock.passing(timing, around.opens_in)
            passes = self.scope.passes
            delay += 0 if self._last and passes else self._clock.wait(timing)
            way_out = TurnExit(
                "passed" if passes else "left", around.cleared, True, max(0, least - delay)
            )
            return Destination(self.graph.exit(way_out), delay)
        progress = around.resumed(progress)
        if (around, progress) not in self._pauses:
            starts, leaving = self._starts(around, progress), self._leaving(around)
            node = self.graph.add_choice([*starts, leaving]) if starts else leaving[1].node
            self._pauses[around, progress] = node
        return Destination(self._pauses[around, progress], self._clock.wait(timing))

    def _starts(self, around: Surroundings, progress: JobStates, but: int = -1) -> list[TurnOption]:
        starts: list[TurnOption] = []
        for way, (state, (task, refusal)) in enumerate(zip(progress, around.ways, strict=True)):
            if way == but or state is None or task is None or refusal:
                continue
            step = task.step(state)
            if not isinstance(step, End) or (step.believed or step).succeeded:
                others = with_state(progress, way, None)
                stance = self._stance(around, way, others, False, self._clock.round_start, True)
                starts.append((self.scope.jobs[way], self._arrive(stance, state)))
        return starts

    def _leaving(self, around: Surroundings) -> TurnOption:
        return GIVE_UP, Destination(self.graph.exit(TurnExit("left", around.records)))

    def _under_way(self, at: Stance) -> Stance:
        return self._stance(at.around, at.way, at.others, at.locked_out, at.timing, False)

    def _next_round(self, options: list[TurnOption], timing: Timing) -> list[TurnOption]:
        wait = self._clock.wait(timing)
        return [(label, replace(to, delay=to.delay + wait)) for label, to in options]
