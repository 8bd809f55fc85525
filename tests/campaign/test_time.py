"""The clock, deadlines and the GM's modifiers."""

import pytest

from latchwork import Budget, Forbidden
from latchwork.campaign import Campaign
from tests.campaign.table import progress


def clocks(heist):
    view = heist.view()
    return view.clock, [character.clock for character in view.characters]


def test_attempts_by_different_characters_overlap(table):
    heist = table("points")
    heist.play("Wren", "Strongbox", "success", "success", "success")
    heist.play("Osric", "Alley door", "success", "success")
    assert clocks(heist) == (18, [18, 12])
    heist.advance("1 min")
    heist.play("Osric", "Alley door", "success")
    assert clocks(heist) == (84, [78, 84])


def test_one_characters_attempts_follow_each_other(table):
    heist = table("points")
    heist.play("Wren", "Strongbox", "success")
    heist.play("Wren", "Alley door", "success")
    assert clocks(heist) == (12, [12, 0])


def test_nobody_disarms_an_explosive_before_it_is_armed(table):
    heist = table("engineering")
    heist.play("Juno", "Breaching charge", "take-10")
    heist.play("Pike", "Breaching charge", "roll", "1 1", 20)
    assert clocks(heist) == (72, [60, 72])


def test_the_clock_does_not_run_back_when_a_character_leaves(table):
    heist = table("points")
    heist.play("Wren", "Strongbox", "success")
    heist.remove("Wren")
    assert heist.view().clock == 6


def test_a_check_that_would_overrun_has_no_effect_and_time_stops_there(table):
    heist = table("points")
    heist.set_deadline("15s")
    box = heist.play("Wren", "Strongbox", "success", "success", "success")
    assert (box.ending.id, progress(box)["Success points"]) == ("out-of-time", 2)
    assert heist.view().clock == 15
    with pytest.raises(Forbidden, match="deadline"):
        heist.play("Wren", "Strongbox")
    assert heist.play("Osric", "Alley door").seconds_left == 15
    heist.set_deadline(None)
    assert progress(heist.play("Wren", "Strongbox"))["Success points"] == 2


def test_an_approach_that_ran_out_of_time_can_be_chosen_afresh(table):
    heist = table("thievery")
    heist.set_deadline("1 min")
    assert heist.play("Tam", "Reliquary", "take-time", "20 20").ending.id == "out-of-time"
    heist.set_deadline("1 min")
    assert heist.play("Tam", "Reliquary", "push", 20).ending.succeeded


def test_the_earlier_of_a_targets_deadline_and_the_scenes_counts(table):
    heist = table("points")
    heist.set_deadline("1 min")
    heist.set_deadline("2 rounds", "Strongbox")
    heist.set_deadline("1 hour", "Alley door")
    assert heist.play("Wren", "Strongbox").seconds_left == 12
    assert heist.play("Wren", "Alley door").seconds_left == 60


def test_advice_comes_back_when_a_deadline_too_long_to_solve_is_lifted_or_draws_near(table):
    with Campaign.open(table("points").path, budget=Budget(100_000)) as campaign:
        box = campaign.gm.start("disable", "Alley door", {}, "Wren")
        advised = []
        for deadline in ("1 day", None, "1 day", "30s"):
            campaign.set_deadline(deadline)
            advised.append(campaign.gm.advice(box.id) is not None)
    assert advised == [False, True, False, True]


def test_a_modifier_changes_between_rolls_and_is_not_shed_by_giving_up(table):
    heist = table("points")
    box = heist.play("Wren", "Strongbox", "4 4", "attention")
    with heist.open() as campaign:
        campaign.gm.adjust(box.id, {"modifier": "-1"})
    assert progress(heist.play("Wren", "Strongbox", "4 4", "give up"))["Failure points"] == 1
    with heist.open() as campaign:
        assert campaign.seat("Wren").start("disable", "Strongbox").pending.prompt.endswith("+4")
        assert campaign.gm.adjust(box.id, {"modifier": ""}).pending.prompt.endswith("+5")


def test_work_behind_the_clock_says_so(table):
    heist = table("engineering")
    heist.play("Juno", "Scout drone", "take-10")
    heist.play("Pike", "Alarm relay", rig=2)
    assert "This starts 30 min behind the clock" in heist.last_lines("Pike")[1]
    heist.play("Pike", "Alarm relay", "roll", "1 1", 20)
    assert heist.last_lines("Pike")[-1] == "The delay on Alarm relay runs out at 24 s."


@pytest.mark.parametrize(
    ("target", "change"),
    [("Needle catch", {"shown": True}), ("Alley door", {"state": "locked"})],
)
def test_nobody_works_on_a_thing_before_the_gm_has_made_it_so(table, target, change):
    heist = table("points")
    heist.change("Alley door", {"state": "open"})
    heist.play("Wren", "Strongbox", "success", "success")
    heist.change(target, change)
    heist.play("Osric", target, "success")
    assert clocks(heist) == (18, [12, 18])


def test_a_secret_edit_moves_nobodys_time_and_a_newcomer_joins_at_the_clock(table):
    heist = table("points")
    heist.play("Wren", "Strongbox", "success", "success")
    heist.change("Alley door", {"state": "open", "believed": "locked", "notes": "Ajar."})
    heist.play("Osric", "Alley door", "success")
    heist.add("character", {"name": "Bram"})
    assert clocks(heist) == (12, [12, 6, 12])


def test_a_hidden_deadline_gives_no_more_time_to_whoever_is_behind(table):
    heist = table("engineering")
    heist.play("Juno", "Scout drone", "take-10")
    heist.set_deadline("1 min", "Floor charge")
    assert heist.play("Pike", "Floor charge").seconds_left == 60
