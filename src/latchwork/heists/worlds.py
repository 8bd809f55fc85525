"""Arrays with a value for every world: every combination of the forms of records and tallies.

Such an array has the layers of time first and then the worlds, flattened. It may end early, which
means that all later layers equal its last.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from latchwork.core.consequences import Consequence
from latchwork.sheets.records import Record
from latchwork.sheets.routes import heist_tallies
from latchwork.solver.floats import Floats, Ints

Forms = dict[str, dict[Record, int]]
"""For each record's name, the forms that it can take, numbered from the one that it has now."""


class Tally(NamedTuple):
    """A tally that has a limit: one of the route's, or else the stock of one `character`."""

    name: str
    character: str | None = None


Leeway = Mapping[Tally, int]
"""How much more of each limited tally the heist can bear."""


def counted(room: Leeway, consequences: Iterable[Consequence], by: str | None) -> dict[Tally, int]:
    """What some consequences add to the limited tallies, if they come `by` a character's work."""
    added = heist_tallies(consequences)
    return {t: added[t.name] for t in room if t.name in added and t.character in (None, by)}


WorldAxis = str | Tally
"""A record's name, or a tally."""


class Worlds:
    """The axes that matter at one stop, and how many forms each has there."""

    def __init__(self, sizes: Mapping[WorldAxis, int]) -> None:
        self.sizes = {axis: sizes[axis] for axis in sorted(sizes, key=repr) if sizes[axis] > 1}
        self.count = prod(self.sizes.values())

    def index(self, forms: Mapping[WorldAxis, int]) -> int:
        """The world with these forms, and with the first form of every other axis."""
        index = 0
        for axis, size in self.sizes.items():
            index = index * size + forms.get(axis, 0)
        return index

    def forms_of(self, axis: WorldAxis) -> Ints:
        """The number of the form that one axis has in each world."""
        stride, size = self.index({axis: 1}) or 1, self.sizes.get(axis, 1)
        return np.arange(self.count) // stride % size

    def grid(self, axes: Iterable[WorldAxis]) -> Ints:
        """Every world's index, with a row for each form of `axes` and a column for all else."""
        order = list(self.sizes)
        own = [order.index(axis) for axis in axes if axis in self.sizes]
        indices = np.arange(self.count).reshape(list(self.sizes.values()))
        rows = prod(indices.shape[place] for place in own)
        return np.moveaxis(indices, own, range(len(own))).reshape(rows, -1)

    def become(self, later: "Worlds") -> Ints:
        """The index that each world has at a later stop, where some axes no longer matter."""
        indices = np.zeros(1, np.intp)
        for axis, size in self.sizes.items():
            indices = np.add.outer(indices, np.arange(size) * later.index({axis: 1})).ravel()
        return indices


def at_layer(values: Floats, layer: int) -> Floats:
    row: Floats = values[min(layer, len(values) - 1)] if layer >= 0 else np.zeros_like(values[0])
    return row


def at_layers(values: np.ndarray, layers: Sequence[int]) -> np.ndarray:
    return values.take(layers, axis=0, mode="clip")


def lengthened(values: Floats, layers: int) -> Floats:
    return values if len(values) == layers else at_layers(values, range(layers))
