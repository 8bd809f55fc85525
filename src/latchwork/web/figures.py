"""The table's jobs for a worker, which opens the campaign's file for itself.

Each goes through the asker's own seat, so the campaign alone decides who may see a figure.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from latchwork.campaign import TABLE_BUDGET, Campaign, NotFound, Outcome, Position, Seat
from latchwork.core.errors import Cancelled, OverBudget
from latchwork.solver.budget import Budget
from latchwork.solver.question import Question
from latchwork.web.lab import lab_address
from latchwork.wording.numbers import percent
from latchwork.wording.odds import advice_json

Sitter = str | None
"""A character's id, or `None` for the GM."""


class Chance(Struct, frozen=True):
    value: float
    text: str
    lab: Annotated[str | None, Meta(description="For the GM, the odds lab's address.")] = None


class ProspectAnswer(Struct):
    action: str
    label: str
    chance: float
    seconds: float
    cost: float
    best: bool


class AdviceAnswer(Struct):
    chance: Annotated[float, Meta(description="Of success from here, under best play.")]
    give_up: bool
    prospects: Annotated[list[ProspectAnswer], Meta(description="Empty at a roll.")]


Chances = dict[str, Chance]
"""By the id of the attempt that each offer would start or resume."""
Advices = dict[tuple[str, int], AdviceAnswer]
"""By an attempt's id and step."""


def survey(path: Path, sitters: Sequence[Sitter], budget: Budget) -> dict[Sitter, Chances]:
    """A survey that runs out of time gives what it has; the next starts from there."""
    found: dict[Sitter, Chances] = {sitter: {} for sitter in sitters}
    for sitter, chances in found.items():
        try:
            for attempt, position in _seat(path, sitter, budget).positions().items():
                if chance := _chance(position, sitter is None, _table_budget(budget)):
                    chances[attempt] = chance
        except NotFound:
            continue
        except Cancelled:
            break
    return found


def advise(path: Path, sitter: Sitter, attempt: str, budget: Budget) -> AdviceAnswer | None:
    advice = _seat(path, sitter, budget).advice(attempt)
    return advice and msgspec.convert(advice_json(advice), AdviceAnswer)


def play_out(path: Path, sitter: Sitter, attempt: str, step: int, budget: Budget) -> Outcome:
    return _seat(path, sitter, budget).auto_play(attempt, step)


def _seat(path: Path, sitter: Sitter, budget: Budget) -> Seat:
    return _campaign(path, _table_budget(budget)).seat(sitter)


def _table_budget(budget: Budget) -> Budget:
    return budget._replace(units=TABLE_BUDGET.units)


@cache
def _campaign(path: Path, budget: Budget) -> Campaign:
    return Campaign.open(path, budget=budget)


@lru_cache(maxsize=10_000)
def _chance(position: Position, for_gm: bool, budget: Budget) -> Chance | None:
    task, within = position.task, position.seconds_left
    try:
        chance = Question(task, "success", within, position.state, budget=budget).chance()
    except OverBudget:
        return None
    lab = lab_address(task, within) if for_gm and task.rolls_dice else None
    return Chance(float(chance), percent(chance), lab)
