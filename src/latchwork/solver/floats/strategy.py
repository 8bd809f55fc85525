"""Best play on a network: one option for every choice, and where that leads."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from latchwork.solver.floats.arrays import Flags, Floats, Ints, nonzero_cells
from latchwork.solver.floats.loops import Loop
from latchwork.solver.floats.network import Network, Timeline
from latchwork.solver.floats.stages import Decision

_NEGLIGIBLE = 1e-18


class Aim(NamedTuple):
    """Something to make as great as possible.

    `exits` are by layer, exit and column, as for `Network.values`. `gains` has a number for each
    edge, which is never above zero. An edge that takes more time than is left is worth `late`, and
    its gain is earned in full.
    """

    exits: Floats
    gains: Floats | None = None
    late: float = 0.0


class LayerFlow(NamedTuple):
    """What happens with `layer` left.

    `edges` is how often each edge is taken on average, in all columns together, which includes
    those that then run out of time. `exits` is the chance of arriving at each exit, by column.
    `too_late` is the chance of stopping because only more time could give any chance, if that is
    asked for.
    """

    layer: int
    edges: Floats
    exits: Floats
    too_late: float = 0.0


class Strategy:
    """One option for every choice of a network, in every layer.

    It plays for the first aim, breaks ties by each later one, and then takes the first option.
    Every aim's values are kept for the `nodes` that are given.
    """

    decides_every_layer = False
    """Whether a layer can differ from the last although it is given the same values."""

    def __init__(
        self,
        network: Network,
        aims: Sequence[Aim],
        layers: int = 1,
        nodes: ArrayLike = (),
        poll: Callable[[], None] = lambda: None,
    ) -> None:
        self._network = network
        self._columns = aims[0].exits.shape[2]
        self._chances = network.edges.chances
        self._followed: list[np.ndarray] = []
        self._hopeful: list[np.ndarray] = []
        self._bits: dict[bytes, bytes] = {}
        rows = network.rows[np.asarray(nodes, np.intp)]
        kept: list[list[Floats]] = []
        timelines = [Timeline(network, aim.exits, layers, aim.late) for aim in aims]
        tables = [timeline.table for timeline in timelines]
        # Gains that are laid out in full are added far sooner than those that numpy must stretch.
        edges = network.edge_order[:, None].repeat(self._columns, axis=1)
        gains = [None if aim.gains is None else aim.gains[edges] for aim in aims]
        for layer in range(layers):
            poll()
            moved = [timeline.open(layer) for timeline in timelines]
            if decides := self.decides_every_layer or any(moved):
                self._decide(tables, gains)
                kept.append([table.take(rows, axis=0) for table in tables])
            else:
                self._followed.append(self._followed[-1])
                self._hopeful.append(self._hopeful[-1])
                kept.append(kept[-1])
            if sum(timeline.close(layer, decides) for timeline in timelines) == len(timelines):
                break
        self.values: Floats = np.array(kept).swapaxes(0, 1)
        """By aim, layer, kept node and column. The layers end where they have settled."""

    def _decide(self, tables: list[Floats], gains: list[Floats | None]) -> None:
        taken, allowed = np.ones((2, len(self._chances), self._columns), bool)
        for stage in self._network.stages:
            if isinstance(stage, Loop):
                stage.head_out(taken)
            for table, gain in zip(tables, gains, strict=True):
                stage.decide(table, Decision(gain, allowed, taken, table is tables[-1]))
        self._followed.append(self._packed(taken))
        self._hopeful.append(self._packed(tables[0] > 0))

    def _packed(self, flags: Flags) -> np.ndarray:
        """Flags as bits. Most layers repeat another, and then share its memory."""
        bits = np.packbits(flags).tobytes()
        return np.frombuffer(self._bits.setdefault(bits, bits), np.uint8)

    def _short_of_time(self, layer: int) -> Flags | None:
        """The nodes that are worth nothing in this layer, but something in the last, if any."""
        hopeful = self._hopeful[min(layer, len(self._hopeful) - 1)]
        if not (bits := self._hopeful[-1] & ~hopeful).any():
            return None
        short = self._unpacked(bits, self._network.height)
        short[: self._network.edges.sources.min(initial=len(short))] = False
        return short

    def _unpacked(self, bits: np.ndarray, rows: int) -> Flags:
        flags = np.unpackbits(bits, count=rows * self._columns).view(bool)
        return flags.reshape(rows, self._columns)

    def _followed_in(self, layer: int) -> Flags:
        followed = self._followed[min(layer, len(self._followed) - 1)]
        return self._unpacked(followed, len(self._chances))

    def takes(self, layer: int, column: int = 0) -> Floats:
        """Each edge's chance of being followed from its source, which for an option is 1 or 0."""
        taken = np.empty(len(self._chances))
        taken[self._network.edge_order] = self._followed_in(layer)[:, column] * self._chances
        return taken

    def follow(
        self, nodes: ArrayLike, arrivals: dict[int, Floats], stop_when_late: bool = False
    ) -> Iterator[LayerFlow]:
        """What happens in each layer, from the most time left to the least.

        `arrivals` holds, for some layers, the chance of starting at each of `nodes` in each column.
        """
        network, width = self._network, self._columns
        due: dict[int, list[tuple[Ints, Floats]]] = defaultdict(list)
        """For each layer to come, some cells of the table and the chances of arriving in them."""

        def send(chances: Floats, to_rows: Ints, layer: int) -> None:
            rows, columns = nonzero_cells(chances)
            if len(rows):
                due[layer].append((to_rows[rows] * width + columns, chances[rows, columns]))

        for layer, chances in arrivals.items():
            send(chances, network.rows[np.asarray(nodes, np.intp)], layer)
        delayed = [(delay, rows, network.awaited[places]) for delay, rows, places in network.slots]
        while due:
            cells, chances = map(np.concatenate, zip(*due.pop(layer := max(due)), strict=True))
            if chances.sum() < _NEGLIGIBLE:
                continue
            visits = np.zeros((network.height, width))
            np.add.at(visits.reshape(-1), cells, chances)
            followed, taken = self._followed_in(layer), np.zeros(len(self._chances))
            late = self._short_of_time(layer) if stop_when_late else None
            if late is not None:
                followed &= ~late.take(network.edges.sources, axis=0)
            for stage in reversed(network.stages):
                edges, times = stage.carry(visits, followed)
                np.add.at(taken, network.edge_order[edges], times)
            for delay, rows, awaited in delayed:
                if delay <= layer:
                    send(visits[rows], awaited, layer - delay)
            too_late = 0.0 if late is None else float(visits[late].sum())
            yield LayerFlow(layer, taken, visits[: len(network.exits)], too_late)
