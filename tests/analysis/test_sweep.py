from fractions import Fraction

import pytest

from latchwork import BadInput, Budget, Cancelled, HouseRules, odds, sweep, task

LOCK = {"ranks": 2, "level": 8}


def marks(result):
    return [cell.mark for cell in result.cells.values()]


def test_each_cell_is_the_odds_at_its_values():
    result = sweep("thievery pick-lock", {"bonus": "3..5", "dc": [20, 15]}, options=LOCK)
    assert [[cell.value for cell in row] for row in result.rows] == [
        [odds(task("thievery pick-lock", bonus=bonus, dc=dc, **LOCK)).success for dc in (20, 15)]
        for bonus in (3, 4, 5)
    ]
    assert result[4, 15] == result.rows[1][1]


def test_a_published_formula_through_house_rules():
    """Four successes before two failures is 5p⁴ − 4p⁵."""
    options = {"aptitude": True, "dice": "d20", "thresholds.0": -100, "thresholds.3": 100}
    axes = {"thresholds.1": "2..20:4", "thresholds.2": "2..20:4"}
    result = sweep("points disable", axes, options=options)
    for least in range(2, 21, 4):
        p = Fraction(21 - least, 20)
        assert result[least, least].value == 5 * p**4 - 4 * p**5
    assert result[6, 2].mark == "invalid"


def test_measures_follow_the_goal_deadline_and_avoided_actions():
    question = {"goal": "quiet", "within": "24s", "never": ["break-pick"]}
    trap = task("points disable", dex=6)
    answer = odds(trap, **question)
    costs = answer.expected_costs
    expected = {
        "chance": answer.success,
        "time": answer.expected_seconds,
        "attention": costs["attention"],
        "cost": 1000 * costs["mishaps"] + 10 * costs["attention"] + costs["picks"],
    }
    for measure, value in expected.items():
        assert sweep(trap, {"dex": [6]}, measure=measure, **question)[6].value == value


def test_a_chart_entry_varies_and_the_other_house_rules_stay():
    rules = HouseRules({"pathfinder2e": {"locks": {"good": {"successes": 2}}}})
    lock = task("pathfinder2e pick-lock", bonus=12, lock="good", rules=rules)
    result = sweep(lock, {"locks.good.dc": [22], "within": "2,3 rounds"})
    same = task("pathfinder2e pick-lock", bonus=12, dc=22, successes=2)
    assert result[22, "18s"].value == odds(same, within=18).success
    assert result.experiment.house_rules == {"rules.locks.good.successes": 2}


def test_cells_without_a_figure_are_marked_and_the_run_goes_on():
    item = {"bonus": 8, "dc": 20, "max_hp": 10}
    result = sweep("engineering repair", {"hp": [0, 5, 11]}, options=item)
    assert marks(result) == ["forbidden", None, "invalid"]
    assert "destroyed" in result[0].reason
    result = sweep("points disable", {"successes": [100, 1]}, budget=Budget(20_000))
    assert marks(result) == ["over-budget", None]


def test_the_total_budget_bounds_the_whole_run():
    spent = []
    odds(task("points disable", dex=5), budget=Budget(on_spend=spent.append))
    result = sweep(
        task("points disable", dex=5), {"edu": "-9..0"}, total_units=int(sum(spent) * 3.5)
    )
    assert marks(result)[:2] == [None, None]
    assert marks(result)[5:] == ["over-budget"] * 5


@pytest.mark.parametrize("total_units", [None, 10**9])
def test_cancelling_stops_the_run(total_units):
    done = []
    with pytest.raises(Cancelled):
        sweep(
            "thievery pick-lock",
            {"bonus": "0..20"},
            options={"ranks": 0, "level": 1},
            budget=Budget(cancelled=lambda: len(done) == 3),
            total_units=total_units,
            progress=lambda *counts: done.append(counts),
        )
    assert done == [(1, 21), (2, 21), (3, 21)]


@pytest.mark.parametrize(
    ("axes", "extra", "message"),
    [
        ({}, {}, "one or two axes"),
        ({"bonus": "0..100", "dc": "0..100"}, {}, "10,201 cells"),
        ({"dc": "1..2"}, {}, "needs a value for `bonus`"),
        ({"bonus": "1,2", "Bonus": "3,4"}, {}, "given twice"),
        ({"bonsu": "1,2"}, {}, "did you mean bonus"),
        ({"bonus": "1,2"}, {"measure": "picks"}, "not a measure"),
        ({"bonus": "1,2"}, {"goal": "quiet"}, "not a goal"),
        ({"bonus": "1,2"}, {"within": "soon"}, "not a length of time"),
        ({"bonus": "1,2"}, {"options": {**LOCK, "improvised": 1, "no_tools": 1}}, "contradict"),
    ],
)
def test_what_is_wrong_in_every_cell_is_refused(axes, extra, message):
    with pytest.raises(BadInput, match=message):
        sweep("thievery pick-lock", axes, **{"options": LOCK, **extra})


def test_rules_of_the_wrong_sort_are_refused_in_words():
    with pytest.raises(BadInput, match="must be a HouseRules, or the path"):
        sweep("points disable", {"dex": "0..2"}, rules={"points": {"picks": 2}})
    with pytest.raises(BadInput, match=r"read a file with HouseRules\.load"):
        HouseRules("house.toml")
