"""Approaching a device that is hidden, or that has hidden traps fitted to it.

An approach takes no time. It makes the checks to notice, and so only moves the party from one
world to another: one in which the thing is known, has gone off, or can never be found.
"""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from latchwork.heists.scene import PlannedScene, opens_at
from latchwork.heists.worlds import Forms, Tally, WorldAxis, Worlds, counted
from latchwork.sheets.devices import Device
from latchwork.solver.floats import Floats, Ints
from latchwork.solver.floats.arrays import Flags


class Finding(NamedTuple):
    """One result of the checks to notice a `device`, which leaves it in a new `form`."""

    device: Device
    chance: float
    noticed: bool
    form: Device

    @property
    def goes_off(self) -> bool:
        return self.device.is_live_trap and not self.noticed


class Approach:
    """The party's approach to one of a step's devices. `names` has it first, and then its traps."""

    def __init__(self, scene: PlannedScene, names: tuple[str, ...]) -> None:
        self.scene, self.names, self.device = scene, names, names[0]

    def results(self, forms: Forms) -> Iterator[tuple[int, tuple[Finding, ...]]]:
        """For each row of forms in which there is something to notice, all that can come of it."""
        for row, records in enumerate(product(*(forms[name] for name in self.names))):
            device, *traps = (each for each in records if isinstance(each, Device))
            if device.shown:
                hidden = [trap for trap in traps if not trap.shown and opens_at(device) is None]
            else:
                hidden = [device] if device.is_live_trap or not is_missed(device) else []
            for findings in product(*map(self._findings, hidden)) if hidden else ():
                yield row, findings

    def tallies_of(self, findings: tuple[Finding, ...]) -> dict[Tally, int]:
        gone_off = (each.device.going_off for each in findings if each.goes_off)
        return counted(self.scene.room, gone_off, None)

    def _findings(self, device: Device) -> list[Finding]:
        scene, chance = self.scene, self.scene.hidden[device.name].chance
        known = scene.known(device)
        missed = scene.gone_off(known) if device.is_live_trap else device.replace(searched=True)
        both = Finding(device, chance, True, known), Finding(device, 1 - chance, False, missed)
        return [finding for finding in both if finding.chance]


def is_missed(device: Device) -> bool:
    """Whether the checks to notice a device have been made, and all have failed."""
    return not device.shown and getattr(device, "searched", False)


class Branch(NamedTuple):
    """One result of an approach, which leads from some worlds to others.

    `broken` marks the `sources` in which it breaks each limit. In the rest the heist `goes_on`, and
    those have `targets`.
    """

    findings: tuple[Finding, ...]
    chance: float
    sources: Ints
    targets: Ints
    broken: dict[str, Flags]
    goes_on: Flags


class CompiledApproach:
    """An approach as arrays of worlds. It can be made in the worlds where it `is_open`."""

    def __init__(self, approach: Approach, forms: Forms, worlds: Worlds) -> None:
        self.device = approach.device
        self.is_open = np.zeros(worlds.count, bool)
        self.branches: list[Branch] = []
        grid = worlds.grid(approach.names)
        for row, findings in approach.results(forms):
            sources, broken = grid[row], {}
            goes_on = np.ones(len(sources), bool)
            shift: dict[WorldAxis, int] = {}
            for old, _, _, new in findings:
                shift[new.name] = forms[new.name][new] - forms[new.name][old]
            for tally, added in approach.tallies_of(findings).items():
                over = worlds.forms_of(tally)[sources] + added > approach.scene.room[tally]
                broken[tally.name], goes_on = over & goes_on, goes_on & ~over
                shift[tally] = added
            chance = prod(each.chance for each in findings)
            targets = sources[goes_on] + worlds.index(shift)
            self.branches.append(Branch(findings, chance, sources, targets, broken, goes_on))
            self.is_open[sources] = True

    def values(self, chances: Floats) -> Floats:
        """What it is worth, from the `chances` after it. The last axis of both is the worlds."""
        values = np.zeros_like(chances)
        for branch in self.branches:
            sources = branch.sources[branch.goes_on]
            values[..., sources] += branch.chance * chances.take(branch.targets, axis=-1)
        return values
