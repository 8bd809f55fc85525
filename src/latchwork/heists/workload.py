"""How many worlds a plan has at each stop, and how much of the work budget it takes."""

from math import prod

from latchwork.heists.stops import WalkedStop
from latchwork.heists.walked_turn import WalkedTurn
from latchwork.heists.worlds import Leeway, WorldAxis, Worlds, counted

# What one unit of the work budget buys: values worked out, or values kept.
_VALUES_WORKED = 2000
_VALUES_KEPT = 12
_VALUES_FOR_A_LAYER = 60_000
"""The cost of starting a layer, counted in values worked out."""
_SWEEPS = 40
"""Without a deadline, loops take about this many passes."""

Crew = list[list[WalkedTurn]]
"""The turns that are planned for at each stop."""


class Workload:
    """The size of a walked heist, for any crew that might be planned for."""

    def __init__(self, stops: list[WalkedStop], room: Leeway) -> None:
        self.stops, self.room = stops, room
        self.axes = {turn: self._axes_of(turn) for stop in stops for turn in stop.turns}
        """The records and the limited tallies that each turn can change."""

    def _axes_of(self, turn: WalkedTurn) -> set[WorldAxis]:
        kinds, who = {move.consequences for move in turn.graph.moves}, turn.pairing.character
        return {*turn.scope.names, *(t for each in kinds for t in counted(self.room, each, who))}

    def keep(self, crew: Crew) -> None:
        """Drop every turn but these."""
        self.stops = [stop._replace(turns=own) for stop, own in zip(self.stops, crew, strict=True)]
        self.axes = {turn: self.axes[turn] for turns in crew for turn in turns}

    def worlds(self, crew: Crew) -> list[Worlds]:
        """The worlds at each stop, with each axis kept from its first change to its last use."""
        axes: set[WorldAxis] = set()
        worlds = []
        for stop, turns in zip(reversed(self.stops), reversed(crew), strict=True):
            axes.update(stop.stop.worked, *(self.axes[turn] for turn in turns))
            for approach in stop.approaches:
                for _, findings in approach.results(stop.forms):
                    axes.update(approach.tallies_of(findings))
            worlds.append(self.worlds_at(stop, axes))
        return worlds[::-1]

    def worlds_at(self, stop: WalkedStop, axes: set[WorldAxis]) -> Worlds:
        sizes: dict[WorldAxis, int] = {name: len(forms) for name, forms in stop.forms.items()}
        sizes |= {tally: room + 1 for tally, room in self.room.items()}
        return Worlds({axis: sizes.get(axis, 1) for axis in axes})

    def costs(self, crew: Crew, layers: list[int]) -> list[int]:
        """The units of the work budget that each stop takes."""
        costs = []
        for (stop, _, forms, _), turns, worlds, depth in zip(
            self.stops, crew, self.worlds(crew), layers, strict=True
        ):
            # A turn is solved once for each set of the others who may have had theirs.
            cases = worlds.count * 2 ** len(turns) // 2
            sizes = (
                (turn.graph.edge_count + len(turn.graph.kinds))
                // prod(len(forms[name]) for name in turn.scope.names)
                for turn in turns
            )
            worked = cases * sum(sizes) + len(turns) ** 2 * _VALUES_FOR_A_LAYER
            worked *= _SWEEPS if stop.deadline is None else depth
            costs.append(max(worked // _VALUES_WORKED, cases * len(turns) * depth // _VALUES_KEPT))
        return costs
