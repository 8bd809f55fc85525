"""The chance of the heist at one stop, in every world and with any time left.

Nobody returns to a device that they have left, so the chance also depends on which turns are
finished. Each such set is a case, and a cell is one world in one case. The cases with the same
count of finished turns lie side by side in one array, and a turn is solved for all of them at once.
"""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from latchwork.heists.approaches import CompiledApproach
from latchwork.heists.compiled_turn import CompiledTurn
from latchwork.heists.stops import WalkedStop
from latchwork.heists.worlds import Worlds, at_layers, lengthened
from latchwork.sheets.devices import Device
from latchwork.sheets.routes import is_passed
from latchwork.solver.floats import Aim, Floats, Ints, Strategy
from latchwork.solver.floats.arrays import Flags
from latchwork.solver.ties import TIE

Finished = frozenset[CompiledTurn]
"""The turns that are over at a stop."""

_SAME = 1e-14
_STRATEGIES_KEPT = 3


class Opening(NamedTuple):
    """Some cells in which a turn can come next, after `finished` others, laid out like its grid.

    `after` has the same worlds in the cases where this turn is finished too.
    """

    turn: CompiledTurn
    finished: int
    cells: Ints
    after: Ints

    @property
    def entry_cells(self) -> Ints:
        """The cells in which the device can be taken up, with a row for each of its `entries`."""
        return self.cells[self.turn.entry_rows]

    def only(self, columns: Ints) -> "Opening":
        return self._replace(cells=self.cells[:, columns], after=self.after[:, columns])


class SolvedStop:
    """The chances at one stop. `passed` has them by layer and world once it is behind the party."""

    def __init__(
        self,
        walked: WalkedStop,
        turns: list[CompiledTurn],
        approaches: list[CompiledApproach],
        worlds: Worlds,
        passed: Floats,
        poll: Callable[[], None],
    ) -> None:
        self.stop, self.forms, self.turns, self.worlds = walked.stop, walked.forms, turns, worlds
        self.approaches, self._layers, self._passed, self._poll = approaches, 1, passed, poll
        self.is_passed = self.devices_are(is_passed).any(axis=0)
        """The worlds in which the step needs no more work, as when a missed trap is spent."""
        self.cases: list[list[Finished]] = [
            list(map(frozenset, combinations(turns, count))) for count in range(len(turns) + 1)
        ]
        """For each count of finished turns, the sets of that size."""
        self._numbers = {case: at for cases in self.cases for at, case in enumerate(cases)}
        self.by_cell: dict[int, Floats] = {}
        """For each count of finished turns, the chance by layer and cell when nobody is at work."""
        self.is_best: dict[tuple[CompiledTurn, int], Flags] = {}
        """For a turn and such a count, the layers and `entry_cells` in which it is best."""
        self._strategies: dict[tuple[CompiledTurn, Finished, int], Strategy] = {}

    def devices_are(self, so: Callable[[Device], bool]) -> Flags:
        """Whether something is so, for each of the step's devices and each world."""
        rows = []
        for name in self.stop.devices:
            by_form = np.array([isinstance(each, Device) and so(each) for each in self.forms[name]])
            rows.append(by_form[self.worlds.forms_of(name)])
        return np.array(rows)

    def solve(self, layers: int, chance_only: bool) -> Iterator[None]:
        """Solve the turns from the last that can be taken to the first, yielding after each."""
        self._layers, self._passed = layers, self._passed[:layers]
        for count in reversed(range(len(self.turns) + 1)):
            best = np.zeros((1, len(self.cases[count]) * self.worlds.count))
            found = []
            for opening in self.openings(count):
                turn = opening.turn
                own = _until_settled(self._values(opening, turn.entries), len(best))
                best = lengthened(best, max(len(best), len(own)))
                cells = np.add.outer(np.arange(0, best.size, best.shape[1]), opening.entry_cells)
                np.maximum.at(best.reshape(-1), cells.ravel(), lengthened(own, len(best)).ravel())
                found += [] if chance_only else [(opening, own)]
                yield
            self.by_cell[count] = best = self._without_work(best)
            for opening, own in found:
                enough = best.take(opening.entry_cells, axis=1) * (1 - TIE)
                self.is_best[opening.turn, count] = lengthened(own, len(best)) >= enough

    def _without_work(self, best: Floats) -> Floats:
        """The best turns' chances, raised wherever an approach is better or the step is passed."""
        if self.is_passed.any():
            best = lengthened(best, max(len(best), len(self._passed)))
            passed = lengthened(self._passed, len(best))[:, None]
            np.copyto(self.by_case(best), passed, where=self.is_passed)
        by_case = self.by_case(best)
        # One approach can follow another, and a secret door is approached again for its traps.
        for _ in range(len(self.approaches) + bool(self.stop.traps) * len(self.approaches)):
            for approach in sorted(self.approaches, key=lambda a: a.device == self.stop.committed):
                values = approach.values(by_case)
                np.maximum(by_case, values, out=by_case)
                if approach.device == self.stop.committed:
                    np.copyto(by_case, values, where=approach.is_open)
        return best

    def by_case(self, by_cell: np.ndarray) -> np.ndarray:
        """A view of an array by layer and cell, as one by layer, case and world."""
        return by_cell.reshape(len(by_cell), -1, self.worlds.count)

    def best_approaches(self, count: int, layers: list[int]) -> Ints:
        """By layer and cell, the number of the approach to make, or -1 if a turn is as good."""
        best = at_layers(self.by_cell[count], layers)
        chosen = np.full(best.shape, -1)
        for number, approach in reversed(list(enumerate(self.approaches))):
            is_best = approach.values(self.by_case(best)) >= self.by_case(best) * (1 - TIE)
            self.by_case(chosen)[is_best & approach.is_open] = number
        for opening in self.openings(count):
            is_best, cells = self.is_best[opening.turn, count], opening.entry_cells
            chosen[:, cells] = np.where(at_layers(is_best, layers), -1, chosen[:, cells])
        for number, approach in enumerate(self.approaches):
            if approach.device == self.stop.committed:
                self.by_case(chosen)[..., approach.is_open] = number
        return chosen

    def forget(self) -> None:
        """Free the turns and their arrays, where only the chance at an earlier stop is wanted."""
        self.turns, self.cases, self._numbers, self.by_cell = [], [], {}, {}
        self._passed, self.approaches = np.empty(0), []

    def cell(self, finished: Finished, world: int = 0) -> int:
        return self._numbers[finished] * self.worlds.count + world

    def opening(self, turn: CompiledTurn, cases: list[Finished]) -> Opening:
        """Where a turn can come next among some cases of one size."""
        cases = [case for case in cases if turn not in case]
        cells = np.hstack([self.cell(case) + turn.grid for case in cases])
        after = np.hstack([self.cell(case | {turn}) + turn.grid for case in cases])
        return Opening(turn, len(cases[0]), cells, after)

    def openings(self, count: int) -> list[Opening]:
        """Where each turn can come next, after so many others."""
        turns = self.turns if count < len(self.turns) else ()
        return [self.opening(turn, self.cases[count]) for turn in turns]

    def chances(self, finished: Finished) -> Floats:
        """The chance when nobody is at work, by layer and world."""
        first = self.cell(finished)
        return self.by_cell[len(finished)][:, first : first + self.worlds.count]

    def best_turns(
        self, finished: Finished, layer: int, world: int
    ) -> Iterator[tuple[CompiledTurn, int, int]]:
        """Each turn that gives the best chance next, with the node and column where it begins."""
        for turn in (turn for turn in self.turns if turn not in finished and layer >= 0):
            cells = self.opening(turn, self.cases[len(finished)]).entry_cells
            is_best = at_layers(self.is_best[turn, len(finished)], [layer])[0]
            for row, column in np.argwhere(is_best & (cells == self.cell(finished, world))):
                yield turn, int(turn.entries[row]), int(column) % turn.grid.shape[1]

    def strategy(self, opening: Opening, nodes: Ints) -> Strategy:
        """Best play in one turn, with the values of some nodes kept."""
        turn, exits = opening.turn, self._exit_values(opening)
        aims = [Aim(exits), turn.tie_break(exits.shape[2])]
        return Strategy(turn.network, aims, self._layers, nodes, self._poll)

    def whole_strategy(self, turn: CompiledTurn, finished: Finished, column: int) -> Strategy:
        """Best play from every node of a turn in one column, kept from one roll to the next."""
        key, nodes = (turn, finished, column), np.arange(len(turn.network.rows))
        strategy = self._strategies.pop(key, None) or self.strategy(
            self.opening(turn, [finished]).only(np.array([column])), nodes
        )
        self._strategies = dict([*self._strategies.items(), (key, strategy)][-_STRATEGIES_KEPT:])
        return strategy

    def node_chances(
        self, turn: CompiledTurn, finished: Finished, column: int, nodes: Ints
    ) -> Floats:
        """The chances of some nodes of a turn in one column, by layer."""
        return self._values(self.opening(turn, [finished]).only(np.array([column])), nodes)[:, :, 0]

    def _values(self, opening: Opening, nodes: Ints) -> Floats:
        exits = self._exit_values(opening)
        return opening.turn.network.values(exits, self._layers, nodes, self._poll)

    def _exit_values(self, opening: Opening) -> Floats:
        turn, finished, cells, after = opening
        passed, left = self._passed, self.by_cell[finished + 1]
        return turn.exit_values(self._layers, passed, cells % self.worlds.count, left, after)


def _until_settled(values: Floats, fewest: int) -> Floats:
    """Without the last layers, if they no longer differ. They would slow every earlier solve."""
    depth = len(values)
    while depth > fewest and np.abs(values[depth - 2] - values[-1]).max(initial=0) <= _SAME:
        depth -= 1
    return values[:depth]
