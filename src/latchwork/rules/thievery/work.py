"""Where one character's work on one lock or device stands."""

from typing import Literal

from latchwork.core.steps import State

Phase = Literal[
    "approach",  # Free to take the time or push it.
    "push",  # About to roll, in a round...
    "careful",  # ...in a stretch that was chosen...
    "fallback",  # ...or in a stretch that is the price of a failure.
    "flat-check",
    "owes-strain",
    "owes-sup",
    "stretch-only",
    "critical-flat-check",
    "went-off",
]


class Work(State, frozen=True):
    """`shaken` is the Misfortune that a critical failure on a lock leaves for a while."""

    phase: Phase
    failures: int
    disadvantage: int
    strain: int
    sup: int
    shaken: bool = False

    def at(self, phase: Phase, shaken: bool = False) -> "Work":
        return Work(phase, self.failures, self.disadvantage, self.strain, self.sup, shaken)

    def failed(self, shaken: bool = False) -> "Work":
        failures = self.failures + 1
        return Work("flat-check", failures, self.disadvantage, self.strain, self.sup, shaken)
