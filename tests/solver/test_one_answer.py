"""A question has one answer, whichever engine gives it and whatever is read first."""

from fractions import Fraction
from itertools import permutations

import pytest

import latchwork
from latchwork.solver.advisor import Advisor, forecast
from latchwork.solver.budget import TABLE_BUDGET
from tests.solver.puzzles import maze, way

LOCK = {"bonus": 12, "dc": 25, "successes": 4, "spare_picks": 1, "hero_points": 2}
WRECK = {"bonus": 2, "dc": 22, "hp": 1, "max_hp": 300, "upbs": 3000}
BUDGETS = [
    latchwork.Budget(),
    latchwork.Budget(decimals=True),
    latchwork.Budget(exact_units=0),
    TABLE_BUDGET.hurried(),
]


@pytest.mark.parametrize("budget", BUDGETS)
def test_every_engine_spends_the_same_hero_points(budget):
    lock = latchwork.task("pathfinder2e pick-lock", **LOCK)
    odds = latchwork.odds(lock, within="10min", budget=budget)
    for found in (odds.forecast, forecast(lock, lock.start(), 600, budget=budget)):
        assert found.spent["hero_points"] == pytest.approx(0.8635468945, rel=1e-9)
        assert found.seconds == pytest.approx(47.53528996, rel=1e-9)


@pytest.mark.parametrize("budget", BUDGETS)
@pytest.mark.parametrize(("coins_tossed", "best"), [(39, "a"), (40, "b")])
def test_nobody_pays_for_a_gain_of_less_than_one_part_in_a_trillion(coins_tossed, best, budget):
    tosses = [("roll", way("win"), way(room + 1)) for room in range(1, coins_tossed)]
    task = maze(("choose", way("win", cost=1), way(1)), *tosses, ("roll", way("win"), way("lose")))
    odds = latchwork.odds(task, budget=budget)
    assert [action.id for action in odds.opening] == [best]
    assert odds.success == pytest.approx(1)


def test_a_nearly_hopeless_repair_keeps_within_the_budget():
    spent, task = [], latchwork.task("engineering repair", **WRECK)
    budget = latchwork.Budget(on_spend=spent.append)
    figures = read(latchwork.odds(task, budget=budget), ["time_curve", "expected_seconds"])
    assert figures["expected_seconds"][0] is float
    assert 0 < sum(spent) <= budget.units


@pytest.mark.parametrize("units", [3000, 6000, 20_000, 100_000])
def test_the_figures_do_not_depend_on_what_is_read_first(units):
    task = latchwork.task("engineering repair", bonus=0, dc=20, hp=1, max_hp=12, upbs=400)
    answers = []
    for order in permutations(["expected_seconds", "advice", "time_curve"]):
        spent = []
        odds = latchwork.odds(task, budget=latchwork.Budget(units, on_spend=spent.append))
        answers.append(read(odds, order))
        assert sum(spent) <= units
    assert all(answer == answers[0] for answer in answers)
    assert units < 100_000 or answers[0]["expected_seconds"][0] is Fraction


def test_a_far_deadline_does_not_have_every_tied_option_weighed_at_every_moment():
    lock = latchwork.task("engineering disable", bonus=15, ranks=20, chart="good-lock", checks=3)
    spent = []
    odds = latchwork.odds(lock, within="2 h", budget=latchwork.Budget(on_spend=spent.append))
    for_the_chance = sum(spent)
    assert odds.exact
    assert sum(spent) - for_the_chance < for_the_chance / 4
    in_floats = latchwork.odds(lock, within="2 h", budget=latchwork.Budget(exact_units=0))
    assert odds.opening == in_floats.opening
    assert odds.expected_seconds == pytest.approx(in_floats.expected_seconds, rel=1e-9)
    assert odds.expected_costs == pytest.approx(in_floats.expected_costs, rel=1e-9)


def test_advice_weighs_ties_afresh_once_a_far_deadline_has_come_near():
    lock = latchwork.task("pathfinder2e pick-lock", **LOCK)
    advisor = Advisor()
    for seconds_left in (3600, 600, 60):
        kept = advisor.advise(lock, lock.start(), seconds_left)
        assert kept.spent == latchwork.odds(lock, within=seconds_left).advice.spent


def test_fractions_leave_enough_for_floats_to_give_what_the_terminal_gives():
    task = latchwork.task("engineering repair", bonus=2, dc=20, hp=25, max_hp=150, upbs=300)
    odds = latchwork.odds(task, within="12 h")
    assert type(odds.success) is Fraction
    assert odds.expected_seconds == pytest.approx(23876.0771407143, rel=1e-9)


def read(odds, figures):
    """Each figure with its type, or None if it is refused."""
    found = dict.fromkeys(figures)
    for name in figures:
        try:
            found[name] = type(getattr(odds, name)), getattr(odds, name)
        except latchwork.OverBudget:
            found[name] = None
    return found
