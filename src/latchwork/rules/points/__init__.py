"""Disabling a device by earning success points before failure points."""

from latchwork.core.task import Ruleset
from latchwork.rules.points.disable import PointsDisable
from latchwork.rules.points.settings import PointsRules

__all__ = ["RULESET", "PointsDisable", "PointsRules"]

RULESET = Ruleset("points", "Success and failure points", (PointsDisable,), PointsRules())
