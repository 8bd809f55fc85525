"""Thievery: take your time or push it, with a flat check after every failure."""

from latchwork.core.task import Ruleset
from latchwork.rules.thievery.disable import ThieveryDisable
from latchwork.rules.thievery.pick_lock import ThieveryPickLock
from latchwork.rules.thievery.settings import ThieveryRules

__all__ = ["RULESET", "ThieveryDisable", "ThieveryPickLock", "ThieveryRules"]

RULESET = Ruleset("thievery", "Thievery", (ThieveryDisable, ThieveryPickLock), ThieveryRules())
