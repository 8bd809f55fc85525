"""Odds and advice for a device with stages, which cover the whole device."""

import pickle
from fractions import Fraction

import pytest

from latchwork.solver.advisor import forecast
from latchwork.wording.price import stage_caveat

BEATEN = Fraction(10, 11)
"""With +10 against DC 21, ten faces of the die succeed and one fails critically."""
ILSE = '[[character]]\nname = "Ilse"\nbonus = 10\n'
BRAM = """[[character]]
name = "Bram"
rank = "untrained"
skill = [{ name = "Arcana", bonus = 10 }]
"""


def rune(*ways, kind="trap", game="pathfinder2e"):
    if game == "dnd5e":
        ways = [way.replace("Thievery", "Thieves Tools") for way in ways]
    return f"""[[device]]
name = "Rune"
kind = "{kind}"
shown = true
dc_shown = true
way = {list(ways)}
[[route]]
name = "Way in"
steps = ["Rune"]
"""


def card(game, who=None):
    """The chance and the caveat of the first offer that has odds."""
    with game.open() as campaign:
        position = next(iter(campaign.seat(who).positions().values()))
    found = forecast(*pickle.loads(pickle.dumps(position)))
    return found.chance, stage_caveat(position.task)


def test_a_card_gives_the_chance_of_every_stage_by_whoever_can_do_it(table):
    ways = ("Thievery, dc 21", "Arcana, dc 21, stage 2, parts 2")
    game = table("pathfinder2e", ILSE + BRAM + rune(*ways))
    assert card(game) == card(game, "Ilse") == (BEATEN**3, "")
    game.play("Ilse", "Rune", "success", task="disable")
    assert card(game) == card(game, "Bram") == (BEATEN**2, "")


def test_a_card_says_so_where_it_can_count_only_the_open_stage(table):
    nobody_can = table("pathfinder2e", ILSE + rune("Thievery, dc 21", "Arcana, dc 21, stage 2"))
    assert card(nobody_can) == (BEATEN, "for this stage only")
    secret = table(
        "pathfinder2e", ILSE + rune("Thievery, dc 21", "Thievery, dc 21, stage 2, hidden")
    )
    assert card(secret) == (BEATEN**2, "")
    assert card(secret, "Ilse") == (BEATEN, "for this stage only")


@pytest.mark.parametrize(
    ("ruleset", "sheet", "kind", "within"),
    [
        ("pathfinder2e", "hero_points = 2\n", "trap", None),
        ("pathfinder2e", "quick_unlock = true\nspare_picks = 1\nhero_points = 1\n", "lock", 18),
        ("dnd5e", "inspiration = true\nbardic = 8\n", "trap", None),
    ],
)
def test_a_card_agrees_with_the_heist_planner(table, ruleset, sheet, kind, within):
    ways = ("Thievery, dc 18, successes 2", "Thievery, dc 23, stage 2", "Thievery, dc 20, stage 3")
    game = table(ruleset, ILSE + sheet + rune(*ways, kind=kind, game=ruleset))
    if within:
        game.set_deadline(within)
    with game.open() as campaign:
        planned = campaign.advisor.heist(campaign.route_position("Way in")).success
    assert 0 < planned < 1
    assert float(card(game)[0]) == pytest.approx(planned)


@pytest.mark.parametrize(("next_dc", "best"), [(11, "bardic"), (22, "keep")])
def test_a_held_die_is_kept_for_a_harder_stage(table, next_dc, best):
    trap = rune("Thievery, dc 15", f"Thievery, dc {next_dc}, stage 2", game="dnd5e")
    trap = trap.replace("way =", "trigger_margin = 3\nway =")
    game = table("dnd5e", ILSE + "bardic = 12\n" + trap)
    attempt = game.play("Ilse", "Rune", [4], task="disable")
    with game.open() as campaign:
        assert campaign.seat("Ilse").advice(attempt.id).best.id == best


def test_a_modifier_to_the_next_check_does_not_reach_a_later_stage(table):
    game = table("dnd5e", ILSE + rune("Thievery, dc 21", "Thievery, dc 21, stage 2", game="dnd5e"))
    game.play("Ilse", "Rune", task="disable", next_modifier=5)
    assert card(game)[0] == Fraction(3, 4) * Fraction(1, 2)


def test_two_who_finish_one_stage_do_not_skip_the_next(table):
    party = ILSE + "hero_points = 1\n" + BRAM
    ways = (
        "Thievery, dc 21",
        "Arcana, dc 21",
        "Thievery, dc 21, stage 2",
        "Thievery, dc 21, stage 3",
    )
    game = table("pathfinder2e", party + rune(*ways))
    owed = game.play("Ilse", "Rune", "critical failure", task="disable")
    game.play("Bram", "Rune", "success", task="arcana")
    with game.open() as campaign:
        owed = campaign.gm.choose(owed.id, owed.step, "hero-point").attempt
        assert campaign.gm.roll(owed.id, owed.step, "success").attempt.ending.id == "stage-done"
        assert campaign.records("device")[0].open_stage == 2


def test_auto_play_stops_at_the_end_of_its_stage(table):
    ways = ("Thievery, dc 21", "Thievery, dc 21, stage 2")
    game = table("pathfinder2e", ILSE + "hero_points = 1\n" + rune(*ways))
    attempt = game.play("Ilse", "Rune", task="disable")
    with game.open(1, 15) as campaign:
        played = campaign.seat("Ilse").auto_play(attempt.id, attempt.step).attempt
    assert played.ending.id == "stage-done"


def test_a_stage_cannot_be_worked_meanwhile_before_it_opened(table):
    ways = ("Thievery, dc 21", "Arcana, dc 21, stage 2")
    game = table("pathfinder2e", ILSE + BRAM + rune(*ways))
    game.play("Ilse", "Rune", "failure", "success")
    with game.open() as campaign:
        attempt = campaign.seat("Bram").start(None, "Rune", meanwhile=True)
        campaign.gm.roll(attempt.id, attempt.step, "success")
        assert campaign.view().clock == 18


def test_a_plain_task_is_a_way_of_the_open_stage(table):
    game = table("pathfinder2e", ILSE + rune("Thievery, dc 21", "Thievery, dc 25, stage 2"))
    game.play("Ilse", "Rune", "success", task="disable")
    assert game.play("Ilse", "Rune", "success", task="disable").ending.id == "disabled"


@pytest.mark.parametrize(
    ("edited", "open_skill"),
    [
        (["Arcana, dc 21", "Nature, dc 21, stage 2"], "Arcana"),
        (["Society, dc 9", "dc 21, stage 2", "Arcana, dc 21, stage 3"], "Arcana"),
        (["Crafting, dc 21", "Arcana, dc 21, stage 2", "Nature, dc 21, stage 3"], "Arcana"),
        (["Nature, dc 21", "dc 21, stage 2", "Arcana, dc 21, stage 3"], "Nature"),
    ],
)
def test_new_numbers_for_the_stages_skip_no_work_and_repeat_none(table, edited, open_skill):
    ways = ("Thievery, dc 21", "Arcana, dc 21, stage 2", "Nature, dc 21, stage 3")
    game = table("pathfinder2e", ILSE + rune(*ways))
    game.play("Ilse", "Rune", "success")
    game.change("Rune", {"way": edited})
    assert [offer.skill for offer in game.view().targets[0].offers] == [open_skill]


def test_a_pool_keeps_its_successes_when_the_way_that_earned_them_is_deleted(table):
    ways = ("Thievery, dc 21, successes 4", "Arcana, dc 21, successes 4", "Nature, dc 21")
    game = table("pathfinder2e", ILSE + BRAM + rune(*ways))
    game.change("Rune", {"pooled": True})
    game.play("Ilse", "Rune", "success")
    game.play("Bram", "Rune", "critical success")
    assert game.change("Rune", {"way": [ways[2], ways[0]]}).earned == (0, 3)


@pytest.mark.parametrize("successes", [1, 3])
def test_finished_parts_stay_finished_when_the_successes_are_corrected(table, successes):
    game = table("pathfinder2e", ILSE + rune("dc 21, successes 2, parts 4"))
    game.play("Ilse", "Rune", "critical success", "critical success")
    game.change("Rune", {"way": [f"dc 21, successes {successes}, parts 4"]})
    assert game.view().targets[0].status == ("part 3 of 4",)


def test_a_pool_does_not_tell_of_the_parts_of_a_hidden_way(table):
    game = table("pathfinder2e", ILSE + rune("dc 21, successes 3", "dc 15, parts 4, hidden"))
    game.change("Rune", {"pooled": True})
    game.play("Ilse", "Rune", "success", task="thievery")
    assert game.seen("Ilse", "Rune").status == ()
