"""Exact answers reached without the solver: on file, in closed form, or by brute force."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

import pytest

import latchwork
from tests.rules.table import maker
from tests.support import CASES

D20 = range(1, 21)


def chance(task, **question):
    return latchwork.odds(task, **question).success


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["task"])
def test_every_case_on_file_matches_exactly(case):
    task = latchwork.task(case["task"], **case["options"])
    assert chance(task, goal=case["goal"], within=case["within"]) == Fraction(case["success"])


def race(p, successes, failures):
    """So many successes before so many failures is the same as that many in a fixed run."""
    run = successes + failures - 1
    return sum(comb(run, k) * p**k * (1 - p) ** (run - k) for k in range(successes, run + 1))


def plain_d20(least, **options):
    """Points with a d20 that gives only Success, from `least` up, and Failure."""
    house = {"dice": "d20", "thresholds": [0, least, least, 100]}
    return maker("points disable", aptitude=True)(house, **options)


def test_four_successes_before_two_failures_is_5p4_minus_4p5():
    assert chance(plain_d20(6)) == Fraction(81, 128)
    for least in D20:
        p = Fraction(21 - least, 20)
        assert chance(plain_d20(least)) == 5 * p**4 - 4 * p**5


@pytest.mark.parametrize(("successes", "failures"), [(1, 1), (6, 3), (12, 3), (40, 20)])
def test_a_race_of_points_is_a_binomial_tail(successes, failures):
    task = plain_d20(8, successes=successes, failures=failures)
    assert chance(task) == race(Fraction(13, 20), successes, failures)


@pytest.mark.parametrize(("dex", "aptitude", "rolls"), [(5, True, 5), (8, False, 7), (2, True, 9)])
def test_quiet_points_against_the_clock_by_brute_force(dex, aptitude, rolls):
    throws = list(product(range(1, 11), repeat=2 if aptitude else 3))
    totals = [sum(sorted(throw)[:2]) + dex for throw in throws]
    tiers = Counter(sum(total >= least for least in (9, 13, 20, 24)) for total in totals)

    def bad_thing(won, lost, picks, shaky, left):
        outcomes = [before_roll(won, lost, picks - 1, shaky, left)]
        if not shaky:
            outcomes.append(before_roll(won, lost, picks, True, left))
        if won:
            outcomes.append(before_roll(won - 1, lost, picks, shaky, left))
        return max(outcomes)

    @cache
    def before_roll(won, lost, picks, shaky, left):
        if won >= 4 or lost >= 2 or not picks or not left:
            return Fraction(won >= 4)
        left -= 1
        by_tier = (
            bad_thing(won, lost + 1 + shaky, picks, False, left),
            before_roll(won, lost + 1 + shaky, picks, False, left),
            bad_thing(won + 1, lost, picks, shaky, left),
            before_roll(won + 1, lost, picks, shaky, left),
            max(
                before_roll(won + 2, lost, picks, shaky, left),
                before_roll(won + 1, max(0, lost - 1), picks, shaky, left),
            ),
        )
        return sum(by_tier[tier] * ways for tier, ways in tiers.items()) / len(throws)

    task = latchwork.task("points disable", dex=dex, aptitude=aptitude)
    assert chance(task, goal="quiet", within=6 * rolls) == before_roll(0, 0, 3, False, rolls)


def degree(face, bonus, dc):
    """0 for a critical failure, up to 3 for a critical success."""
    over = face + bonus - dc
    plain = 3 if over >= 10 else 2 if over >= 0 else 1 if over > -10 else 0
    return max(0, min(3, plain + (face == 20) - (face == 1)))


@pytest.mark.parametrize(("bonus", "strain", "sup"), [(7, 0, 0), (4, 2, 1), (10, 14, 14)])
def test_picking_a_lock_by_brute_force(bonus, strain, sup):
    dice = {
        "plain": Counter(D20),
        "fortune": Counter(map(max, product(D20, D20))),
        "misfortune": Counter(map(min, product(D20, D20))),
    }

    def mean(luck, value):
        return Fraction(sum(value(face) * n for face, n in dice[luck].items()), dice[luck].total())

    @cache
    def check(luck, failures, strain, sup):
        def value(face):
            result = degree(face, bonus, 22)
            after = "misfortune" if result == 0 else "plain"
            return 1 if result >= 2 else flat_check(after, failures + 1, strain, sup)

        return mean(luck, value)

    @cache
    def flat_check(luck, failures, strain, sup):
        def value(face):
            if face < 9 + failures:
                return 0
            left = (strain, sup - 1) if face % 2 else (strain - 1, sup)
            paid = fresh(failures, *left) if min(left) >= 0 else 0
            return max(paid, check(luck, failures, strain, sup))

        return mean(luck, value)

    def fresh(*standing):
        return max(check("plain", *standing), check("fortune", *standing))

    task = latchwork.task("thievery pick-lock", bonus=bonus, level=6, strain=strain, sup=sup)
    assert chance(task) == fresh(0, strain, sup)


@pytest.mark.parametrize(("bonus", "needed", "spares"), [(5, 1, 0), (9, 4, 2), (14, 6, 1)])
def test_a_pathfinder_lock_by_ignoring_the_checks_that_change_nothing(bonus, needed, spares):
    faces = Counter(degree(face, bonus, 20) for face in D20)

    def opens(needed, spares):
        if needed <= 0 or spares < 0:
            return Fraction(spares >= 0)
        onward = faces[3] * opens(needed - 2, spares) + faces[2] * opens(needed - 1, spares)
        return (onward + faces[0] * opens(needed, spares - 1)) / (20 - faces[1])

    options = {"bonus": bonus, "dc": 20, "successes": needed, "spare_picks": spares}
    assert chance(latchwork.task("pathfinder2e pick-lock", **options)) == opens(needed, spares)


@pytest.mark.parametrize("checks", [1, 3])
@pytest.mark.parametrize("hits", [1, 9, 15])
def test_a_trap_is_disarmed_when_a_success_comes_before_a_bad_miss(hits, checks):
    trap = maker("engineering disable", bonus=hits - 1, kind="trap", in_combat=True, checks=checks)
    assert chance(trap()) == Fraction(hits, 16) ** checks
    assert chance(trap(unnoticed=True)) == Fraction(hits, 20) ** checks


@pytest.mark.parametrize("tries", [1, 2, 10])
def test_arming_against_the_clock_is_a_geometric_series(tries):
    hit, near = Fraction(8, 20), Fraction(4, 20)
    task = latchwork.task("engineering arm", bonus=7, dc=20)
    assert chance(task, within=60 * tries + 59) == hit * (1 - near**tries) / (1 - near)


def test_a_lock_takes_its_mean_rounds_over_the_chance_of_a_check():
    task = latchwork.task("engineering disable", bonus=4, kind="lock", dc=20, rounds="2d4")
    odds = latchwork.odds(task)
    assert (odds.success, odds.expected_seconds) == (1, 30 / Fraction(5, 20))
    assert odds.expected_costs == {"mishaps": Fraction(11, 5)}


@pytest.mark.parametrize(("hp", "upbs", "tries"), [(8, 30, 4), (21, 0, 3), (2, 20, 6)])
def test_a_repair_against_the_clock_by_brute_force(hp, upbs, tries):
    @cache
    def repaired(hp, upbs, tries):
        if hp >= 40:
            return Fraction(1)
        upbs -= 10 * (hp <= 20)
        if upbs < 0 or not tries:
            return Fraction(0)

        def after(total):
            if total > 5:
                return repaired(hp + total * (total >= 15), upbs, tries - 1)
            return sum(repaired(max(1, hp - harm), upbs, tries - 1) for harm in (1, 2, 3, 4)) / 4

        return max(after(12), sum(after(face + 2) for face in D20) / 20)

    task = latchwork.task("engineering repair", bonus=2, dc=15, hp=hp, max_hp=40, upbs=upbs)
    assert chance(task, within=600 * tries) == repaired(hp, upbs, tries)
