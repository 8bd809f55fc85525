"""What the planner promises, on positions made without a campaign."""

from itertools import pairwise
from random import Random

import pytest

import latchwork
from latchwork.cli.side_by_side import side_by_side
from latchwork.heists.answer import Heist
from latchwork.heists.guide import Guide
from latchwork.heists.position import HeistEnding, LastWork, Loss, Pairing, SavedWork
from latchwork.heists.walked_turn import WalkedTurn
from latchwork.rules.registry import find_ruleset
from latchwork.wording.heist_report import heist_report, whole_heist_report
from latchwork.wording.heist_what_if import boost_reports, boost_rows
from latchwork.wording.price import heavy_price
from tests.heist.support import heist_of, position_of


def scene(ruleset, party, devices):
    return {
        "ruleset": ruleset,
        "character": [
            {"name": name, **values} for name, values in zip("ABCDEFGHIJKL", party, strict=False)
        ],
        "device": [{"name": f"Lock {at}", **values} for at, values in enumerate(devices, 1)],
    }


def burglars(count, devices, successes=3):
    party = [{"dex": 3 + place % 5, "aptitude": True, "picks": 2} for place in range(count)]
    return scene("points", party, [{"successes": successes}] * devices)


def lone_question(seed):
    """A task, its character and its device, such that no ending allows a second attempt."""
    draw = Random(seed)
    pick, between = draw.choice, draw.randint
    return [
        (
            "points disable",
            {"dex": between(0, 9), "aptitude": True, "picks": between(1, 3)},
            {"successes": between(1, 5), "failures": between(1, 3)},
        ),
        (
            "thievery pick-lock",
            {"bonus": between(5, 15), "ranks": 2, "strain": between(0, 2), "sup": between(0, 2)},
            {"level": between(2, 9), "complex": pick([True, False])},
        ),
        (
            "thievery disable",
            {"bonus": between(5, 15), "strain": between(0, 1)},
            {"level": between(4, 9), "kind": "trap"},
        ),
        (
            "engineering disable",
            {"bonus": between(10, 30), "ranks": pick([1, 5, 20]), "in_combat": pick([True, False])},
            {
                "kind": pick(["lock", "trap", "sabotage"]),
                "dc": 25,
                "checks": between(1, 3),
                "rounds": pick(["1", "1d4", "2d4"]),
            },
        ),
        (
            "pathfinder2e pick-lock",
            {"bonus": between(5, 15), "spare_picks": between(0, 2)},
            {"dc": between(15, 28), "successes": between(1, 5)},
        ),
    ][seed % 5]


@pytest.mark.parametrize("within", [None, "4s", "22s", "1 min", "11 min"])
@pytest.mark.parametrize("seed", range(15))
def test_one_character_at_one_device_agrees_with_odds(seed, within):
    name, character, device = lone_question(seed)
    options = {**character, **device}
    if name == "thievery disable":
        del options["kind"]
    alone = latchwork.odds(latchwork.task(name, **options), within=within).success
    heist = heist_of(scene(name.split()[0], [character], [device]), within=within)
    assert heist.success == pytest.approx(float(alone), abs=1e-10)


def test_a_heist_has_the_heavy_price_of_its_one_device():
    options = {"bonus": 5, "ranks": 2, "level": 6}
    heist = heist_of(scene("thievery", [{"bonus": 5, "ranks": 2}], [{"level": 6, "kind": "lock"}]))
    alone = latchwork.odds(latchwork.task("thievery pick-lock", **options))
    assert heist.outlook.seconds == pytest.approx(float(alone.expected_seconds))
    assert heist_report(heist).price == heavy_price(alone.forecast) != ""


def test_sable_alone_has_less_chance_of_all_four_than_of_any_one():
    position = position_of(
        find_ruleset("thievery").example.scene(),
        steps=["Cloister gate", "Bell wire", "Censer trap", "Reliquary"],
        within="30 min",
    )
    alone = position.but(records=tuple(r for r in position.records if r.name != "Tam"))
    assert Heist(alone).success == pytest.approx(0.45, abs=0.01)


def test_with_little_time_the_first_gate_is_not_given_ten_minutes():
    party = [{"bonus": 11, "ranks": 3, "strain": 2, "sup": 2}]
    tables = scene("thievery", party, [{"level": 3}, {"level": 8, "complex": True}])
    hurried, leisurely = (heist_report(heist_of(tables, within=time)) for time in ("610s", "3h"))
    assert "A pushes it." in hurried.steps[0].plan
    assert "A takes their time." in leisurely.steps[0].plan


def test_a_choice_that_is_the_gms_goes_against_the_party():
    def chance(**told):
        trap = {"kind": "trap", "level": 9, **told}
        return heist_of(scene("thievery", [{"bonus": 8}], [trap]), limits={"set_off": 1}).success

    assert chance() == pytest.approx(chance(once_set_off="live"))
    assert chance() < chance(once_set_off="spent") - 0.01


def test_an_action_in_never_is_taken_only_where_there_is_no_other_way():
    tables = burglars(1, 2)
    careful = heist_of(tables, never=["attention", "break-pick"])
    assert careful.success < heist_of(tables).success
    forced = heist_of(tables, never=["shortcut", "recover", "no-good-thing"])
    assert forced.success == pytest.approx(heist_of(tables).success)


def test_a_year_costs_little_and_is_as_good_as_no_deadline():
    tables = burglars(2, 3)
    year = heist_of(tables, within="365 days", limits={"attention": 1})
    assert year.success == pytest.approx(
        heist_of(tables, limits={"attention": 1}).success, abs=1e-9
    )
    assert sum(step.lost for step in year.outlook.steps) == pytest.approx(1 - year.success)


def test_a_house_rule_with_odd_times_waits_for_the_next_round_between_devices():
    tables = scene("points", [{"dex": 50, "aptitude": True}], [{"successes": 1}] * 2)

    def chance(within):
        return Heist(position_of(tables, {"roll_time": "4s"}, within=within)).success

    assert (chance("9s"), chance("10s")) == (0, 1)


def test_a_deadline_of_one_device_holds_for_the_steps_up_to_it():
    tables = burglars(1, 2)
    first = heist_of({**tables, "device": tables["device"][:1]}, within="18s").success
    free = position_of(tables)
    rushed = Heist(free.but(device_deadlines={"Lock 1": 18}))
    assert Heist(free.but(scene_deadline=30)).success < rushed.success < first
    assert [Loss("time") in dict(step.losses) for step in rushed.outlook.steps] == [True, False]
    both = Heist(free.but(device_deadlines={"Lock 2": 36})).success
    assert both == pytest.approx(Heist(free.but(scene_deadline=36)).success)


def test_a_rigged_device_is_waited_for():
    sure = {"bonus": 40}
    rigged = {"kind": "sabotage", "dc": 10, "state": "rigged", "fails_at": 30}
    tables = scene("engineering", [sure], [{"dc": 10}, rigged, {"dc": 10}])
    assert [heist_of(tables, within=time).success for time in ("35s", "36s")] == [0, 1]
    last = {"steps": ["Lock 1", "Lock 2"]}
    assert [heist_of(tables, within=time, **last).success for time in ("29s", "30s")] == [0, 1]


def test_past_the_budget_the_best_characters_are_planned_for_and_the_chance_is_a_floor():
    position = position_of(burglars(4, 3), within="15 rounds", limits={"attention": 1})
    whole, part = Heist(position), Heist(position, latchwork.Budget(15_000))
    assert (whole.is_floor, part.is_floor) == (False, True)
    assert 0.8 * whole.success < part.success < whole.success
    assert "A" in {name for name, _ in part.left_out}
    assert "D" in {name for name, _ in part.crew}
    assert "at least this well" in heist_report(part).notes[0]


def thieves(stock):
    party = [{"name": name, "bonus": 9, "strain": stock, "sup": stock} for name in "ABCDE"]
    locks = [{"name": f"Lock {level}", "level": level} for level in (5, 6, 7)]
    return position_of({"ruleset": "thievery", "character": party, "device": locks}, within="2 min")


def test_large_stocks_do_not_crowd_the_others_out_of_the_plan():
    position, budget = thieves(3), latchwork.Budget(300_000)
    poor, rich = Heist(thieves(0), budget), Heist(position, budget)
    assert rich.is_floor and not rich.left_out and rich.success > poor.success
    assert "lets only A choose to spend" in heist_report(rich).notes[0]

    guide = Guide()
    assert guide.guide(position, budget).chance == rich.success
    pairing = Pairing("B", "Lock 5")
    owing = {"phase": "owes-strain", "failures": 1, "disadvantage": 0, "strain": 3, "sup": 3}
    works = {pairing: {"pick-lock": SavedWork(owing)}}
    at_work = position.but(worker=LastWork(pairing, "pick-lock", True), works=works)
    advice = guide.guide(at_work, budget).advice
    assert "pay-strain" in [each.action.id for each in advice.prospects]


def test_stocks_too_large_to_walk_for_everyone_still_get_an_answer():
    assert Heist(thieves(5), latchwork.Budget(100_000)).sole_spender == "A"


@pytest.mark.parametrize("party", [5, 12])
def test_a_large_party_on_ten_devices_gets_an_answer(party):
    position = position_of(burglars(party, 10, 2), within="30 rounds", limits={"attention": 2})
    heist = Heist(position, latchwork.Budget(200_000))
    assert heist.is_floor and heist.success > 0.5


def test_what_is_too_large_even_for_one_character_is_refused():
    with pytest.raises(latchwork.OverBudget, match="too large to plan"):
        Heist(position_of(burglars(1, 3)), latchwork.Budget(100))


def test_a_solve_reports_its_progress_and_can_be_cancelled():
    position, told = position_of(burglars(2, 3), within="1 min"), []
    Heist(position, progress=lambda task, share: told.append(share))
    assert told == sorted(told) and told[0] == 0 and told[-1] == pytest.approx(1)
    with pytest.raises(latchwork.Cancelled):
        Heist(position, latchwork.Budget(cancelled=lambda: True))


def test_the_curve_the_boosts_and_the_tuning_agree_with_solving_those_heists():
    tables, terms = burglars(2, 2), {"within": "40s", "limits": {"attention": 0}}
    heist = heist_of(tables, **terms)

    def changed(first=None, **route):
        party = [{**tables["character"][0], **(first or {})}, tables["character"][1]]
        return pytest.approx(heist_of({**tables, "character": party}, **{**terms, **route}).success)

    curve = dict(heist.time_curve)
    assert curve[40] == pytest.approx(heist.success) and curve[58] == changed(within="58s")
    assert all(earlier <= later + 1e-12 for earlier, later in pairwise(curve.values()))
    boosts = {(b.kind, b.character, b.tally): b.chance for b in heist.boosts}
    assert boosts["minute", None, None] == changed(within="100s")
    assert boosts["stock", "A", "picks"] == changed({"picks": 3})
    assert boosts["bonus", "A", None] == changed({"dex": 4})
    assert boosts["limit", None, "attention"] == changed(limits={"attention": 1})

    tuning = heist.tune(0.4)
    assert tuning.deadline.chance == changed(within=tuning.deadline.value)
    assert abs(tuning.deadline.chance - 0.4) == min(abs(p - 0.4) for p in curve.values())
    size = tuning.modifier.value
    party = [{**who, "dex": who["dex"] + size} for who in tables["character"]]
    shifted = heist_of({**tables, "character": party}, **terms).success
    assert size and tuning.modifier.chance == pytest.approx(shifted)
    sentences = whole_heist_report(heist, 0.99).tuning.sentences
    assert "More time alone cannot raise the chance to 99%." in sentences


def test_a_variation_walks_only_the_turns_that_it_changes(monkeypatch):
    heist = heist_of(burglars(2, 2), within="40s", limits={"attention": 0})
    walkers, edges_of = set(), WalkedTurn._edges_of

    def noted(turn, *node):
        walkers.add(turn.pairing.character)
        return edges_of(turn, *node)

    monkeypatch.setattr(WalkedTurn, "_edges_of", noted)
    assert heist.time_curve and not walkers
    for trial, boosts in heist.variations._boosting.items():
        walkers.clear()
        trial.run(latchwork.Budget(), heist._here.plan.turns)
        assert {boost.character for boost in boosts} - {None} == walkers


def test_a_shared_turn_grows_where_a_variation_leads_further():
    def heist(first, second):
        party = [{"bonus": first, "spare_picks": 1}, {"bonus": second}]
        locks = [{"dc": 31, "successes": 3}] * 2
        return heist_of(scene("pathfinder2e", party, locks), within="2 min")

    varied = heist(1, 11)
    chances = {boost.character: boost.chance for boost in varied.boosts if boost.kind == "bonus"}
    assert any(
        turn.walked.graph.edge_count > len(turn.sources) for turn in varied._here.solved.turns
    )
    assert chances == pytest.approx({"A": heist(2, 11).success, "B": heist(1, 12).success})
    assert varied.outlook == heist(1, 11).outlook


def test_the_averages_are_those_of_best_play():
    lock = {"dc": 22, "successes": 3}
    tables = scene("pathfinder2e", [{"bonus": 6, "spare_picks": 2}], [lock])
    alone = latchwork.odds(latchwork.task("pathfinder2e pick-lock", bonus=6, spare_picks=2, **lock))
    outlook, costs = heist_of(tables).outlook, alone.expected_costs
    assert outlook.spent == {"A": {"spare_picks": pytest.approx(float(costs["spare_picks"]))}}
    assert outlook.harms == {"Lock 1": {"tools-broken": pytest.approx(float(costs["mishaps"]))}}


def test_what_is_worth_under_a_point_has_no_row():
    party = [{"name": name, "bonus": bonus} for name, bonus in (("A", 9), ("B", -9), ("C", -9))]
    trap = {"name": "Saw", "kind": "trap", "dc": 20}
    heist = heist_of({"ruleset": "pathfinder2e", "character": party, "device": [trap]})
    rows = boost_rows(boost_reports(heist))
    assert len(heist.boosts) == 6
    assert [text for text, *_ in rows] == ["One more hero point for A"]


def test_a_plan_says_when_a_hero_point_is_spent_and_not_each_time_that_it_is_kept():
    rogue = {"name": "A", "bonus": 10, "hero_points": 1}
    traps = [{"name": name, "kind": "trap", "dc": 20, "successes": 2} for name in "XY"]
    heist = heist_of({"ruleset": "pathfinder2e", "character": [rogue], "device": traps})
    plan = heist_report(heist).steps[0].plan
    assert plan == ["A disables it.", "A rerolls a critical failure."]


def test_a_report_from_a_plan_that_the_table_keeps_is_that_of_a_fresh_solve():
    start, guide = position_of(burglars(2, 3), within="90s", limits={"attention": 1}), Guide()
    first = guide.heist(start)
    opened = [r.replace(state="disabled") if r.name == "Lock 1" else r for r in start.records]
    later = start.but(records=tuple(opened), now=27, tallies={"attention": 1})
    kept, fresh = guide.heist(later), Heist(later)
    assert kept._here.plan is first._here.plan and guide.heist(later.but()) is kept
    assert dict(kept.time_curve) == pytest.approx(dict(fresh.time_curve))
    assert boost_rows(boost_reports(kept)) == boost_rows(boost_reports(fresh))
    assert heist_report(kept).weakest == heist_report(fresh).weakest


@pytest.mark.parametrize("behind", [0, 6, 20, 42])
def test_work_that_lags_the_clock_gains_time_for_its_own_device_only(behind):
    tables = scene("pathfinder2e", [{"bonus": 19}], [{"dc": 21, "successes": 2}] * 2)
    work = LastWork(Pairing("A", "Lock 1"), "pick-lock", True, behind)
    position = position_of(tables, within="60s").but(now=48, worker=work)

    def done_within(seconds):
        lock = latchwork.task("pathfinder2e pick-lock", bonus=19, dc=21, successes=2)
        return float(latchwork.odds(lock, within=seconds).success)

    # The second lock has two rounds if the first is open by 48 s, and one if it is by 54 s.
    early, late = done_within(behind) if behind else 0, done_within(behind + 6)
    expected = early * done_within(12) + (late - early) * done_within(6)
    heist = Heist(position)
    assert heist.success == pytest.approx(expected)
    assert sum(step.lost for step in heist.outlook.steps) == pytest.approx(1 - expected)
    assert dict(heist.time_curve)[60] == pytest.approx(expected)


def test_an_outcome_at_the_table_is_final():
    position = position_of(burglars(1, 2), within="1 min")
    assert (
        Heist(
            position.but(outcome=HeistEnding(None, "Through."), now=600, tallies={"set_off": 1})
        ).success
        == 1
    )
    assert Guide().guide(position.but(outcome=HeistEnding(Loss("time"), ""))).loss == Loss("time")


def test_extras_that_share_a_solve_are_right_in_the_middle_of_an_attempt():
    def position(strain=1, sup=1, set_off=0):
        party = [{"bonus": 9, "strain": strain, "sup": sup}, {"bonus": 7}]
        tables = scene("thievery", party, [{"level": 6}, {"level": 5, "kind": "trap"}])
        work = LastWork(Pairing("A", "Lock 1"), "pick-lock", True)
        return position_of(tables, within="1 min", limits={"set_off": set_off}).but(worker=work)

    heist = Heist(position())
    assert any(
        trial.variant.covers[1:] and trial.variant.tallied for trial in heist.variations.trials
    )
    chances = {(boost.character, boost.tally): boost.chance for boost in heist.boosts}
    assert chances["A", "strain"] == pytest.approx(Heist(position(strain=2)).success)
    assert chances["A", "sup"] == pytest.approx(Heist(position(sup=2)).success)
    assert chances[None, "set_off"] == pytest.approx(Heist(position(set_off=1)).success)


@pytest.mark.parametrize("never", [[], ["spend-stretch"], ["take-time", "spend-stretch"]])
@pytest.mark.parametrize("price", [1, 2])
def test_stocks_that_are_counted_like_limits_give_the_chances_of_a_whole_solve(never, price):
    def heist(bonus=9, strain=3, sup=1):
        party = [{"bonus": bonus, "strain": strain, "sup": sup}, {"bonus": 7, "strain": 2}]
        tables = scene("thievery", party, [{"level": 6}, {"level": 5, "kind": "trap"}])
        return Heist(position_of(tables, {"retry_price": price}, within="11 min", never=never))

    chances = {boost.tally: boost.chance for boost in heist().boosts if boost.character == "A"}
    more = {None: heist(bonus=10), "strain": heist(strain=4), "sup": heist(sup=2)}
    assert chances == pytest.approx({name: each.success for name, each in more.items()}, abs=1e-9)


def test_a_second_process_gives_the_same_answers():
    helped, alone = (heist_of(burglars(2, 2), within="40s") for _ in range(2))
    with side_by_side() as share:
        share(helped.variations)
        assert all(map(helped.variations.elsewhere, reversed(helped.variations.trials)))
        assert boost_rows(boost_reports(helped)) == boost_rows(boost_reports(alone))
        assert dict(helped.time_curve) == pytest.approx(dict(alone.time_curve))


def test_the_report_is_whole_if_the_second_process_fails(monkeypatch):
    helped, alone = (heist_of(burglars(2, 2), within="40s") for _ in range(2))
    monkeypatch.setenv("PYTHONHASHSEED", "no number, so Python will not start")
    with side_by_side() as share:
        share(helped.variations)
        assert not any(map(helped.variations.elsewhere, reversed(helped.variations.trials)))
        assert helped.boosts == alone.boosts


def test_a_poor_choice_that_is_not_yet_acted_on_is_taken_back_by_starting_again():
    start = position_of(scene("thievery", [{"bonus": 9}], [{"level": 4}]), within="1 min")
    pairing, guide = Pairing("A", "Lock 1"), Guide()
    whole = guide.guide(start).chance
    chosen = {"phase": "careful", "failures": 0, "disadvantage": 0, "strain": 0, "sup": 0}
    works = {pairing: {"pick-lock": SavedWork(chosen)}}
    position = start.but(worker=LastWork(pairing, "pick-lock", True), works=works)
    guidance = guide.guide(position)
    assert guidance.chance == pytest.approx(whole) and whole > 0
    assert guidance.advice.give_up and guidance.start.character == "A"
    assert Heist(position).outlook.steps[0].lost == pytest.approx(1 - whole)


def test_one_more_is_tried_for_a_character_who_has_left_the_first_device():
    def heist(picks=2, others_picks=2):
        party = [{"bonus": 8, "spare_picks": picks}, {"bonus": 9, "spare_picks": others_picks}]
        tables = scene("pathfinder2e", party, [{"dc": 26, "successes": 2}] * 2)
        left = frozenset({Pairing("A", "Lock 1")})
        return Heist(position_of(tables, within="2 min").but(left=left))

    chances = {(boost.character, boost.tally): boost.chance for boost in heist().boosts}
    assert chances["A", "spare_picks"] == pytest.approx(heist(picks=3).success)
    assert chances["B", "spare_picks"] == pytest.approx(heist(others_picks=3).success)
