"""The ways of answering beyond the budget for fractions, each held to the exact solver."""

import subprocess
import sys
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import latchwork
from latchwork.campaign import Campaign
from latchwork.core.durations import parse_duration
from latchwork.rules.registry import BUILT_IN
from latchwork.solver.advice import advise
from latchwork.solver.advisor import forecast
from latchwork.solver.approximate.plan import FloatPlan
from latchwork.solver.budget import TABLE_BUDGET, Meter
from latchwork.solver.model import TIME, Model
from latchwork.solver.question import Question
from latchwork.wording.odds_report import odds_report
from tests.solver.puzzles import mazes

NO_FRACTIONS = latchwork.Budget(exact_units=0)
REPAIR = {"bonus": 3, "dc": 20, "hp": 5, "max_hp": 40}
SABOTAGE = {"bonus": 6, "kind": "sabotage", "dc": 20, "checks": 3, "rounds": "1d4"}
LOCK = {"bonus": 12, "ranks": 6, "chart": "average-lock", "checks": 2}
FLAT = latchwork.HouseRules({"thievery": {"flat_dc_rise": 0}})
SOME_STOCK = {"strain": 7, "sup": 7, "upbs": 300, "spare_picks": 3}
MOST_STOCK = {"strain": 100, "sup": 100, "upbs": 10**9, "spare_picks": 50, "picks": 50}
THIEF = {"bonus": 8, "level": 7, "ranks": 2}


def in_floats(question):
    meter = Meter(question.budget)
    return FloatPlan(Model(question, meter), None if question.within is None else TIME, meter)


def near(figure):
    return pytest.approx(float(figure), rel=1e-9, abs=1e-9)


def by_kind(endings):
    return {(end.id, end.meets_goal): end.chance for end in endings if end.chance > 1e-10}


def assert_same_advice(found, exact):
    assert (found.chance, found.ending) == (near(exact.chance), exact.ending)
    for ours, theirs in zip(found.prospects, exact.prospects, strict=True):
        assert (ours.chance, ours.cost) == (near(theirs.chance), near(theirs.cost))
        assert ours.seconds == near(theirs.seconds)


@settings(max_examples=150)
@given(mazes(), st.none() | st.integers(0, 9), st.sampled_from(["success", "quiet"]))
def test_floats_play_any_maze_as_fractions_do(task, within, goal):
    question = Question(task, goal, within)
    exact = latchwork.odds(task, goal=goal, within=within)
    plan = in_floats(question)
    outlook = plan.outlook(question.start)
    assert plan.chance(question.start) == near(exact.success)
    assert outlook.seconds == near(exact.expected_seconds)
    assert outlook.costs.get("coins", 0) == near(exact.expected_costs["coins"])
    assert sum(ending.chance for ending in outlook.endings) == near(1)
    assert_same_advice(advise(plan, question.start), exact.advice)


@pytest.mark.parametrize(
    ("name", "options", "question"),
    [
        ("points disable", {"dex": 5, "aptitude": True}, {"within": "33s"}),
        ("points disable", {"dex": 7, "picks": 1}, {"within": "1 min", "goal": "quiet"}),
        ("points disable", {"dex": 7, "trap": True}, {"goal": "quiet", "never": ["break-pick"]}),
        ("points disable", {"dex": 5}, {"within": "40 min", "goal": "quiet"}),
        ("engineering disable", SABOTAGE, {"within": "50s"}),
        ("engineering disable", SABOTAGE, {}),
        ("engineering disable", LOCK, {"within": "15s"}),
        ("engineering repair", {**REPAIR, "upbs": 75}, {}),
        ("engineering repair", {**REPAIR, "upbs": 60}, {"within": "2 h"}),
        ("engineering repair", {**REPAIR, "upbs": 60}, {"within": "365 days"}),
        ("engineering repair", {**REPAIR, "upbs": 10**6}, {"within": "3 h"}),
        ("thievery pick-lock", {**THIEF, "strain": 1, "sup": 2, "rules": FLAT}, {"within": 1260}),
        ("thievery disable", {**THIEF, "strain": 2, "rules": FLAT}, {"within": "1 min"}),
        ("pathfinder2e pick-lock", {"bonus": 9, "lock": "good", "spare_picks": 2}, {"within": 90}),
    ],
)
def test_every_figure_in_floats_is_within_a_billionth(name, options, question):
    task = latchwork.task(name, **options)
    found = latchwork.odds(task, **question, budget=NO_FRACTIONS)
    if question.get("within") == "365 days":
        question = {}
    elif options.get("upbs") == 10**6:
        task = task.replace(upbs=None)
    exact = latchwork.odds(task, **question)
    assert (exact.exact, found.exact) == (True, False)
    assert found.success == near(exact.success)
    assert found.expected_seconds == near(exact.expected_seconds)
    assert found.expected_costs == {name: near(n) for name, n in exact.expected_costs.items()}
    assert by_kind(found.endings) == {key: near(n) for key, n in by_kind(exact.endings).items()}
    assert {use.action.id: (use.offered, use.taken) for use in found.usage} == {
        use.action.id: (near(use.offered), near(use.taken)) for use in exact.usage
    }
    assert found.opening == exact.opening
    assert found.time_curve[1:] == exact.time_curve[1:]
    assert dict(found.time_curve.points[:5]) == pytest.approx(dict(exact.time_curve.points[:5]))
    assert_same_advice(found.advice, exact.advice)


@pytest.mark.parametrize(
    ("name", "options", "within"),
    [
        ("points disable", {"dex": 5, "aptitude": True}, "8h"),
        ("thievery disable", {"bonus": 11, "ranks": 2, "level": 7, "strain": 5, "sup": 5}, "1h"),
        (
            "engineering repair",
            {
                "bonus": 18,
                "hp": 20,
                "max_hp": 100,
                "level": 10,
                "chart": "equipment",
                "upbs": 20000,
            },
            None,
        ),
        ("engineering repair", {"bonus": 6, "dc": 20, "hp": 1, "max_hp": 300, "upbs": 3000}, "3d"),
        ("engineering disable", {"bonus": 5, "chart": "average-lock", "ranks": 9}, "365 days"),
    ],
)
def test_a_long_deadline_or_a_full_purse_gets_every_figure(name, options, within):
    report = odds_report(latchwork.odds(latchwork.task(name, **options), within=within))
    assert report.incomplete is None
    assert sum(ending.chance.value for ending in report.endings) == near(1)


def test_the_time_curve_passes_by_work_that_runs_out_of_stock():
    task = latchwork.task("engineering repair", **REPAIR, upbs=20)
    odds = latchwork.odds(task, within="3 h")
    assert odds.time_curve.points[-1][1] == pytest.approx(float(odds.success), rel=1e-3)


def test_a_float_is_marked_and_never_claims_certainty():
    lock = latchwork.task("engineering disable", bonus=5, chart="average-lock")
    odds = latchwork.odds(lock, within="365 days")
    assert (odds.exact, odds_report(odds).success.exact) == (False, None)
    assert 1 - 1e-9 < odds.success < 1


def test_a_limit_that_cannot_run_out_leaves_the_fractions_exact():
    thief = latchwork.task("thievery disable", **THIEF, strain=100, sup=100)
    assert latchwork.odds(thief, within="365 days").forecast == latchwork.odds(thief).forecast
    sure = latchwork.task("engineering disable", bonus=15, chart="average-lock")
    odds = latchwork.odds(sure, within="365 days")
    assert (odds.exact, odds.success) == (True, Fraction(1))


def test_a_deadline_that_hardly_matters_does_not_load_numpy():
    script = (
        "import sys, latchwork;"
        "latchwork.odds(latchwork.task('points disable'), goal='quiet', within='8h').endings;"
        "sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_advice_follows_a_long_deadline_all_the_way_down():
    lock = latchwork.task("engineering disable", bonus=5, chart="average-lock")
    attempt = latchwork.Attempt(lock, within="70 min", budget=latchwork.Budget(exact_units=2000))
    while attempt.seconds_left > 12:
        assert attempt.advice().best.id == "roll"
        attempt.choose("roll"), attempt.roll(2)
    assert attempt.advice().chance == near(1 - Fraction(19, 20) ** 2)


@pytest.mark.parametrize("game", BUILT_IN)
def test_the_ready_examples_have_chances_and_advice_under_any_limits(game, tmp_path):
    with Campaign.create(tmp_path / "game.db", game, example=True) as campaign:
        positions = set(campaign.gm.positions().values())
    limits = [("12 min", {}), ("2 h", SOME_STOCK), ("365 days", MOST_STOCK)]
    for (task, _, _, goal), (within, stocks) in product(positions, limits):
        task = task.replace(**{name: stocks[name] for name in stocks.keys() & task.options()})
        assert forecast(task, task.start(), parse_duration(within), goal, TABLE_BUDGET)
        attempt = latchwork.Attempt(task, within=within, budget=TABLE_BUDGET)
        assert attempt.finished or attempt.advice()


@settings(max_examples=60)
@given(mazes(1, ("roll", "choose", "gm")), st.integers(0, 9))
def test_floats_let_the_gm_choose_against_the_player(task, within):
    question = Question(task, within=within)
    plan = in_floats(question)
    assert plan.chance(question.start) == near(latchwork.odds(task, within=within).success)


@pytest.mark.parametrize("budget", [latchwork.Budget(), NO_FRACTIONS])
@pytest.mark.parametrize(
    ("name", "options", "within"),
    [
        ("thievery pick-lock", {**THIEF, "bonus": 5, "strain": 2, "sup": 1}, 1300),
        ("engineering repair", {**REPAIR, "max_hp": 25, "upbs": 50}, None),
        ("engineering repair", {**REPAIR, "max_hp": 25, "upbs": 90}, 4000),
        ("engineering disable", SABOTAGE, 70),
    ],
)
def test_a_kept_plan_advises_as_a_new_one_would_however_play_strays(name, options, within, budget):
    task, random = latchwork.task(name, **options), Random(1)
    attempt = latchwork.Attempt(task, within=within, seed=1, budget=budget)
    for _ in range(40):
        while attempt.finished:
            for _ in range(random.randint(1, 3)):
                with suppress(latchwork.Forbidden):
                    attempt.undo()
        state = task.believed(attempt.state)
        fresh = latchwork.odds(task, state=state, within=attempt.seconds_left).advice
        assert_same_advice(attempt.advice(), fresh)
        attempt.choose(random.choice(attempt.actions)) if attempt.actions else attempt.roll()


def test_figures_that_are_read_as_decimals_are_floats_only_where_fractions_are_slow():
    task = latchwork.task("pathfinder2e pick-lock", bonus=12, dc=25, successes=4, spare_picks=6)
    reading = latchwork.Budget(decimals=True)
    assert latchwork.odds(task, within="1 min", budget=reading).exact
    quick = latchwork.task("engineering disable", bonus=17, ranks=9, chart="good-lock", checks=2)
    assert latchwork.odds(quick, within="10 min", budget=reading).exact
    exact, read = (
        latchwork.odds(task, within="1 h", budget=b) for b in (latchwork.Budget(), reading)
    )
    assert (read.success, exact.exact, read.exact) == (exact.success, True, False)
    assert read.expected_seconds == pytest.approx(float(exact.expected_seconds), rel=1e-9)
    assert read.expected_costs == pytest.approx(exact.expected_costs, rel=1e-9)
