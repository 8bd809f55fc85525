"""How one set of house rules differs from another."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from latchwork.core.options import Settings
from latchwork.core.task import AnyTask
from latchwork.rules.registry import find_ruleset, ruleset_of

_MOST_NAMED = 4


class Difference(NamedTuple):
    """`key` is dotted within a chart, as in `locks.good.dc`. Values are as TOML holds them."""

    key: str
    before: Any
    after: Any


def differences(before: Settings, after: Settings) -> Iterator[Difference]:
    for name, option in before.options().items():
        old, new = getattr(before, name), getattr(after, name)
        if isinstance(old, Settings):
            for inner in differences(old, new):
                yield inner._replace(key=f"{name}.{inner.key}")
        elif old != new:
            yield Difference(name, option.write(old), option.write(new))


def value_text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(value_text, value))}]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def changes_text(task: AnyTask) -> str:
    """Such as `house rules: dice 2d6`; empty under the default rules."""
    changes = list(differences(find_ruleset(ruleset_of(task)).settings, task.rules))
    if len(changes) > _MOST_NAMED:
        return f"{len(changes)} house rules"
    named = ", ".join(f"{change.key} {value_text(change.after)}" for change in changes)
    return named and f"house rules: {named}"
