"""The traps that are fitted to a lock."""

from typing import Protocol

from latchwork.sheets.devices import WORKING, Device
from latchwork.sheets.records import Target


class Fittings(Protocol):
    def traps_on(self, lock: Target) -> list[Device]:
        """Every trap that is fitted to a lock, whatever its state."""


def live_traps_on(lock: Target, scene: Fittings) -> list[Device]:
    """The traps that the first step of any work on a lock would set off."""
    return [trap for trap in scene.traps_on(lock) if trap.is_live_trap and not trap.is_avoided]


def known_traps_on(lock: Target, scene: Fittings) -> list[Device]:
    """The traps that the party has been shown and believes to be live, and so is warned of."""
    known = (trap for trap in scene.traps_on(lock) if trap.shown and not trap.is_avoided)
    return [trap for trap in known if trap.known_state == WORKING]
