"""One module for each ruleset: its sheets, and the options that they give its tasks."""

from importlib import import_module

from latchwork.campaign.bindings.base import Binding
from latchwork.core.text import match_name
from latchwork.rules.registry import BUILT_IN

RULESETS = BUILT_IN


def find_binding(ruleset: str) -> Binding:
    name = match_name(ruleset, RULESETS, "a ruleset that a campaign can use")
    binding: Binding = import_module(f"{__name__}.{name}").BINDING
    return binding
