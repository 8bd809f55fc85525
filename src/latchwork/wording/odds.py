"""Odds, in words and as JSON."""

from typing import TYPE_CHECKING, Any

from latchwork.core.durations import format_duration
from latchwork.core.errors import OverBudget
from latchwork.core.steps import GIVE_UP, End
from latchwork.core.task import AnyTask
from latchwork.core.text import listed
from latchwork.solver.odds import Odds
from latchwork.wording.numbers import exact_json, tally_name

if TYPE_CHECKING:
    from latchwork.solver.outlook import Ending
    from latchwork.solver.plan import Advice

CURVE_CAPTION = "Chance that best play has met the goal by each time"


def conditions_text(within: int | None, never: tuple[str, ...] = ()) -> str:
    """Such as `within 30 s, never taking push`; empty if there are no conditions."""
    parts = [] if within is None else [f"within {format_duration(within)}"]
    return ", ".join([*parts, f"never taking {listed(never)}"] if never else parts)


def verdict(odds: Odds) -> str | None:
    """A sentence for a question whose answer is more than a number."""
    if odds.success:
        return None
    if not odds.can_end:
        return "This can never succeed, and it never ends unless the character gives up."
    what = "succeed" if not odds.goal.forbids else "meet this goal"
    return f"This can never {what}" + ("." if odds.within is None else " in the time allowed.")


def opening_text(odds: Odds) -> str:
    if odds.opening == (GIVE_UP,):
        return "Give up"
    if not odds.opening:
        if not isinstance(odds.task.step(odds.task.start()), End):
            return "Roll"
        return "Nothing needs doing" if odds.success else "Nothing can be done"
    first, *rest = (action.label for action in odds.opening)
    return ", then ".join([first, *(label[0].lower() + label[1:] for label in rest)])


def expected_tally_name(task: AnyTask | type[AnyTask], tally: str) -> str:
    # A tally of something spent has the name of the option that holds the stock.
    return f"Expected {tally_name(tally)}{' used' if tally in task.options() else ''}"


def ending_text(ending: "Ending") -> str:
    missed = ending.succeeded and not ending.meets_goal
    return ending.text.removesuffix(".") + (", but the goal is missed" if missed else "")


def advice_json(advice: "Advice") -> dict[str, Any]:
    """In floats: advice is read at every step, and its fractions can run to pages."""
    return {
        "chance": float(advice.chance),
        "give_up": advice.give_up,
        "prospects": [
            {
                "action": prospect.action.id,
                "label": prospect.action.label,
                "chance": float(prospect.chance),
                "seconds": float(prospect.seconds),
                "cost": float(prospect.cost),
                "best": prospect.best,
            }
            for prospect in advice.prospects
        ],
    }


def odds_json(odds: Odds, *, brief: bool = False) -> dict[str, Any]:
    """Figures that are beyond the work budget are left out, and `incomplete` says so."""
    answer: dict[str, Any] = {"success": exact_json(odds.success)}
    if brief:
        return answer
    answer |= {
        "task": odds.task.name,
        "options": odds.task.changed_values(),
        "goal": odds.goal.id,
        "within": odds.within,
        "never": odds.never,
        "verdict": verdict(odds),
        "can_end": odds.can_end,
    }
    try:
        answer |= _best_play_json(odds)
        curve = odds.time_curve
        answer["time"] = {"median": curve.median, "p90": curve.p90, "curve": curve.points}
    except OverBudget:
        answer["incomplete"] = "The chance is exact; further figures are beyond the work budget."
    return answer


def _best_play_json(odds: Odds) -> dict[str, Any]:
    return {
        "opening": {"actions": [action.id for action in odds.opening], "text": opening_text(odds)},
        "endings": [
            {
                "id": ending.id,
                "text": ending_text(ending),
                "succeeded": ending.succeeded,
                "meets_goal": ending.meets_goal,
                "chance": exact_json(ending.chance),
            }
            for ending in odds.endings
        ],
        "expected_seconds": exact_json(odds.expected_seconds),
        "expected_costs": {name: exact_json(cost) for name, cost in odds.expected_costs.items()},
        "usage": [
            {
                "action": usage.action.id,
                "label": usage.action.label,
                "offered": float(usage.offered),
                "taken": float(usage.taken),
            }
            for usage in odds.usage
        ],
    }
