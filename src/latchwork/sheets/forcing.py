"""What forcing a lock leaves behind, in any game that allows it."""

from typing import ClassVar

from latchwork.core.consequences import Consequence


class Noise(Consequence, frozen=True, tag="noise"):
    """One check's worth of noise, which a route can limit."""

    text = "It makes a noise."
    tally = "noise", 1
    cost_weights: ClassVar = {"noise": 30}
    """For a task. A noise is worse than a spent supply, and far less than a mishap."""


class Broken(Consequence, frozen=True, tag="broken"):
    """The lock or its door is broken."""

    text = "It is broken, and will not lock again until it is mended."
