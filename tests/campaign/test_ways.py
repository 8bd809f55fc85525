"""Devices as they are published, and characters who have more than one skill."""

import pytest

import latchwork
from latchwork import BadInput, Forbidden, LatchworkError
from tests.campaign.table import actions, progress

PARTY = """
[[character]]
name = "Rogue"
level = 5
bonus = 13
rank = "expert"
skill = [{ name = "Religion", bonus = 8, rank = "trained" }]

[[character]]
name = "Witch"
level = 5
bonus = 2
rank = "untrained"

[[character.skill]]
name = "religion"
bonus = 11
rank = "expert"
assurance = true

[[character.skill]]
name = "Athletics"
bonus = 0
rank = "untrained"
"""
HAUNT = """
[[device]]
name = "Haunt"
kind = "trap"
shown = true
damage = "3d6 + 1"
effect = "It wails."
reset = "1 min"

[[device.way]]
skill = "thievery"
dc = 28
rank = "trained"
successes = 2

[[device.way]]
skill = "Religion"
dc = 18
successes = 2
note = "lay the spirit to rest"
"""
CREW = """
[[character]]
name = "Pike"
bonus = 14
ranks = 15
no_kit = true
skill = [{ name = "Mysticism", bonus = 9, ranks = 15 }]

[[device]]
name = "Spores"
kind = "trap"
shown = true
magical = true
attack_dc = 20
attack_damage = "3d6+1"
reset = "2 rounds"
way = [
    { dc = 24 },
    { skill = "mysticism", dc = 24, rank = "trained" },
    { skill = "Computers", dc = 9 },
]
"""


@pytest.fixture
def crypt(table):
    return table("pathfinder2e", PARTY + HAUNT)


def labels(crypt, character):
    return [offer.label for offer in crypt.seen(character, "Haunt").offers]


def task_ids(crypt):
    return [f"disable-way-{way.id}" for way in crypt.record("Haunt").way]


def test_two_characters_with_a_success_each_beat_a_trap_that_needs_two(crypt):
    first = crypt.play("Rogue", "Haunt", 10, task="religion")
    assert progress(crypt.play("Witch", "Haunt"))["Successes"] == 1
    assert crypt.play("Witch", "Haunt", "assurance").ending.succeeded
    assert not crypt.record("Haunt").traceless
    assert crypt.latest_attempt("Rogue").ending.id == "overtaken"

    with pytest.raises(Forbidden, match="Undo that step first"):
        crypt.undo(first.id, first.step)
    assert progress(crypt.take_back("Witch"))["Successes"] == 1
    assert crypt.latest_attempt("Rogue").open


def test_each_way_has_its_own_count(crypt):
    crypt.play("Rogue", "Haunt", 15, "give up", task="disable")
    assert not crypt.play("Rogue", "Haunt", 10, task="religion").ending
    assert crypt.record("Haunt").earned == (1, 1)


def test_traces_belong_to_the_device(table):
    heist = table("pathfinder2e")
    heist.play("Dorrin", "Garden door", 13)
    assert heist.play("Ilse", "Garden door", 20, task="pick-lock").ending.succeeded
    assert not heist.record("Garden door").traceless
    heist.change("Garden door", {"state": "locked"})
    assert heist.play("Ilse", "Garden door", 20, 20, task="pick-lock").elapsed == 12
    assert heist.record("Garden door").traceless


def test_successes_follow_their_way_through_an_edit(crypt):
    crypt.play("Witch", "Haunt", "assurance", "give up")
    thievery, religion = crypt.record("Haunt").values()["way"]
    crypt.change("Haunt", {"way": [{**religion, "dc": 19}, thievery]})
    assert crypt.record("Haunt").earned == (1,)
    crypt.change("Haunt", {"dc": 30, "way": crypt.record("Haunt").way})
    assert crypt.record("Haunt").earned == (0, 1)
    assert crypt.change("Haunt", {"earned": "1, 0, 1"}).earned == (1, 0, 1)
    assert crypt.duplicate("Haunt").earned == ()


def test_a_characters_own_progress_does_not_pass_to_another_way(table):
    ship = table("engineering", CREW)
    ways = [{"skill": "Mysticism", "dc": 10, "successes": 2}, {"dc": 40, "successes": 2}]
    ship.change("Spores", {"way": ways})
    attempt = ship.play("Pike", "Spores", "take-10", [1, 1], "give up", task="mysticism")
    assert progress(attempt) == {"Checks passed": 1}
    ship.change("Spores", {"way": ways[::-1]})
    assert progress(ship.play("Pike", "Spores", task="engineering")) == {"Checks passed": 0}


@pytest.mark.parametrize(
    ("edited", "passed"),
    [
        (["Computers, dc 5", "dc 30, successes 3"], {30: 0}),
        (["Computers, dc 5", "dc 31, successes 3"], {31: 0}),
        (["dc 10, successes 3", "dc 30, successes 3"], {10: 2, 30: 0}),
        (["dc 29, successes 3", "dc 11, successes 3"], {29: 0, 11: 2}),
    ],
)
def test_checks_that_were_passed_stay_with_their_way(table, edited, passed):
    ship = table("engineering", CREW)
    ways = ["Computers, dc 5", "dc 10, successes 3", "dc 30, successes 3"]
    ship.change("Spores", {"way": ways, "magical": False})
    check = ("2d4-rounds", "take-10", [1, 1])
    ship.play("Pike", "Spores", *check, *check, "give up", task="engineering")
    device = ship.change("Spores", {"way": edited})
    found = {
        way.dc: progress(ship.play("Pike", "Spores", task=f"disable-way-{way.id}"))["Checks passed"]
        for way in device.way
        if way.skill == "Engineering"
    }
    assert found == passed


def test_a_step_is_undone_on_its_own_way_after_the_list_is_edited(crypt):
    crypt.play("Witch", "Haunt", "assurance", "give up")
    crypt.play("Rogue", "Haunt", 15, task="thievery")
    crypt.change("Haunt", {"way": ["Arcana, dc 9", *crypt.record("Haunt").values()["way"][::-1]]})
    crypt.take_back("Rogue")
    assert crypt.record("Haunt").earned == (0, 1)


def test_neither_an_id_nor_a_label_counts_the_hidden_ways(crypt):
    hidden = ["dc 5, hidden", "dc 6, hidden"]
    crypt.change("Haunt", {"way": ["dc 28", "dc 20"]})
    before = crypt.seen("Rogue", "Haunt").offers
    assert [offer.label for offer in before] == ["Disable", "Use Thievery a second way on"]
    crypt.change("Haunt", {"way": [*hidden, "dc 28", "dc 20"]})
    assert crypt.seen("Rogue", "Haunt").offers == before
    with crypt.open() as campaign:
        names = ("disable", "thievery-2")
        found = [campaign.seat("Rogue").find_task(name, "Haunt") for name in names]
    assert found == [offer.task for offer in before]
    assert crypt.play("Rogue", "Haunt", task="thievery-2").label == "Use Thievery another way on"


def test_a_scene_that_is_imported_again_keeps_the_work_on_its_ways(table):
    ship = table("engineering", CREW.replace('rank = "trained"', "successes = 2"))
    ship.play("Pike", "Spores", "roll", [1, 1], 20, task="mysticism")
    ship.import_toml(ship.export_toml(), replace=True)
    assert progress(ship.play("Pike", "Spores", task="mysticism")) == {"Checks passed": 1}


def test_a_character_needs_the_skill_and_the_rank(crypt):
    with pytest.raises(Forbidden, match="needs training in Thievery"):
        crypt.play("Witch", "Haunt", task="disable")
    crypt.change("Haunt", {"way": ["Survival, dc 10", "Religion, dc 10, rank expert"]})
    with pytest.raises(Forbidden, match="needs training in Survival"):
        crypt.play("Rogue", "Haunt", task="survival")
    with pytest.raises(Forbidden, match="rank of expert in Religion"):
        crypt.play("Rogue", "Haunt", task="religion")


def test_ways_are_in_order_of_chance_only_for_someone_who_knows_the_dcs(crypt):
    [card] = crypt.view().targets
    assert [offer.skill for offer in card.offers] == ["Religion", "Thievery"] * 2
    assert labels(crypt, "Rogue") == ["Disable", "Use Religion on"]
    assert crypt.seen("Rogue", "Haunt").offers[1].note == ""
    with crypt.open() as campaign:
        assert campaign.seat("Rogue").find_task(None, "Haunt") == task_ids(crypt)[0]
        assert campaign.gm.find_task(None, "Haunt", "Rogue") == task_ids(crypt)[1]
    crypt.reveal_dc("Haunt")
    assert labels(crypt, "Rogue") == ["Use Religion on", "Disable"]
    assert crypt.seen("Rogue", "Haunt").offers[0].note == "lay the spirit to rest"


def test_only_the_gm_can_start_a_hidden_way(crypt):
    crypt.change("Haunt", {"way": ["dc 28", "Religion, dc 10, hidden"], "dc_shown": True})
    assert labels(crypt, "Rogue") == ["Disable"]
    gone = "That way to beat Haunt is no longer on offer"
    refusals = {task_ids(crypt)[1]: gone, "disable-way-0": gone, "religion": "or thievery.$"}
    for name, refusal in refusals.items():
        with crypt.open() as campaign, pytest.raises(LatchworkError, match=refusal):
            campaign.seat("Rogue").start(name, "Haunt")
    crypt.play("Rogue", "Haunt", task="religion")
    assert labels(crypt, "Rogue") == ["Use Religion on", "Disable"]


def test_a_device_that_only_the_gm_can_judge_offers_no_roll(crypt):
    crypt.change("Haunt", {"way": [], "other_ways": "Dispel magic."})
    assert crypt.view().targets[0].offers == ()


def test_the_gm_alone_is_told_what_it_does_and_it_resets_by_the_clock(crypt):
    crypt.play("Rogue", "Haunt", 15, 1, task="disable")
    told = "What Haunt does: It wails.\nIts damage is 3d6+1.\nIt resets after 1 min."
    assert told in [line.text for line in crypt.view().journal[1].lines]
    assert "wails" not in crypt.party_journal_markdown()
    assert crypt.view().targets[0].status == ("resets at 1 min 12 s",)
    assert crypt.seen("Rogue", "Haunt").status == ()
    crypt.advance("59s")
    assert crypt.record("Haunt").state == "spent"
    crypt.advance("1s")
    assert (crypt.record("Haunt").state, crypt.record("Haunt").earned) == ("working", ())
    crypt.undo_advance()
    assert crypt.record("Haunt").state == "spent"
    assert progress(crypt.take_back("Rogue"))["Successes"] == 1
    crypt.advance("1 h")
    assert crypt.record("Haunt").earned == (1,)


def test_a_scene_comes_back_from_its_export(crypt, tmp_path):
    crypt.play("Rogue", "Haunt", 1, task="disable")
    before = crypt.records()
    crypt.import_toml(crypt.export_toml(), replace=True)
    assert crypt.records() == before


def test_levelling_up_adds_one_to_each_trained_skill_and_to_assurance(crypt):
    for name in ("Rogue", "Witch"):
        crypt.level_up(name)
    rogue, witch = crypt.records("character")
    assert (rogue.level, rogue.bonus, rogue.skill[0].bonus) == (6, 14, 9)
    assert (witch.bonus, [skill.bonus for skill in witch.skill]) == (2, [12, 0])
    crypt.play("Witch", "Haunt", "assurance")
    assert crypt.view().journal[0].rolls[0].total == 20


def test_a_hero_point_comes_off_the_sheet_and_aid_is_rolled_in_the_same_tap(crypt):
    crypt.change("Rogue", {"hero_points": 1})
    with crypt.open(15, 1, 14) as campaign:
        rogue = campaign.seat("Rogue")
        work = rogue.start("disable", "Haunt", {"aid_bonus": 0})
        assert "“Aid bonus” is set to 0." in crypt.last_lines("Rogue")
        work = rogue.roll(work.id, work.step, whole_check=True).attempt
        assert actions(work) == ["hero-point", "keep"]
        work = rogue.choose(work.id, work.step, "hero-point", whole_check=True).attempt
        assert (progress(work)["Successes"], campaign.record("Rogue").hero_points) == (1, 0)


def test_a_roll_that_is_owed_cannot_be_dodged_by_taking_another_way(crypt):
    crypt.change("Rogue", {"hero_points": 1})
    crypt.play("Rogue", "Haunt", 1, task="disable")
    with pytest.raises(Forbidden, match="must first finish"):
        crypt.play("Rogue", "Haunt", task="religion")
    crypt.play("Rogue", "Haunt", "hero-point", 10)
    assert crypt.play("Rogue", "Haunt", task="religion").pending


def test_a_jammed_lock_is_closed_to_everyone(table):
    heist = table("pathfinder2e", house_rules={"critical_failure_jams": True})
    assert heist.play("Dorrin", "Garden door", 1).ending.id == "jammed"
    with pytest.raises(Forbidden, match="is jammed"):
        heist.play("Ilse", "Garden door")


def test_starting_again_brings_no_tries_back(table):
    heist = table("pathfinder2e", house_rules={"most_tries": 2})
    heist.play("Dorrin", "Scything blade", 1, task="disable")
    assert heist.play("Dorrin", "Scything blade", 1, task="disable").ending.id == "set-off"
    with pytest.raises(Forbidden, match="no tries left"):
        heist.play("Dorrin", "Scything blade", task="disable")
    assert heist.play("Ilse", "Scything blade").pending


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("Rogue", {"skill": "thievery, bonus 3"}, "Thievery belongs in `bonus`"),
        ("Rogue", {"skill": ["Arcana, bonus 3"] * 2}, "lists Arcana twice"),
        ("Rogue", {"rank": "", "assurance": True}, "worked out from `rank`"),
        ("Haunt", {"successes": 2, "way": "Arcana, dc 9"}, "goes with the device's own `dc`"),
        ("Haunt", {"persistent": True}, "never needs a `reset`"),
        ("Haunt", {"damage": "lots"}, "or dice such as 3d6"),
        ("Haunt", {"way": []}, "needs a value for `dc`"),
    ],
)
def test_a_sheet_that_contradicts_itself_is_refused(crypt, name, values, message):
    with pytest.raises(BadInput, match=message):
        crypt.change(name, values)


def test_the_kit_and_the_rank_unlocks_serve_engineering_alone(table):
    ship = table("engineering", CREW)
    assert "swift-action" in actions(ship.play("Pike", "Spores", task="engineering"))
    with pytest.raises(Forbidden, match="needs 1 rank in Computers"):
        ship.play("Pike", "Spores", task="computers")
    check = ship.play("Pike", "Spores", "roll", [1, 1], task="mysticism").pending
    assert check.prompt.startswith("Mysticism: 1d20 +9 against DC 24")


def test_a_traps_damage_is_rolled_after_the_reaction_and_the_trap_resets(table):
    ship = table("engineering", CREW)
    ship.play("Pike", "Spores", "roll", [1, 1], 1, task="mysticism")
    assert ship.play("Pike", "Spores", 10, task="react").pending.dice == "3d6+1"
    ship.play("Pike", "Spores", [6, 6, 2], task="react")
    assert "The character takes half damage: 7." in ship.last_lines()
    ship.advance("2 rounds")
    assert ship.record("Spores").state == "working"


def test_the_heist_planner_chooses_among_the_ways(tmp_path):
    scene = tmp_path / "scene.toml"
    route = '[[route]]\nname = "In"\nsteps = ["Haunt"]\n'

    def chance(party, within):
        scene.write_text(f'ruleset = "pathfinder2e"\n{party}{HAUNT}{route}within = "{within}"\n')
        return latchwork.heist(scene).success

    # The witch's Assurance is a sure success in each round.
    assert chance(PARTY, "12s") == pytest.approx(1)
    # In one round it takes a critical success, which is 17 or more for the witch's Religion.
    assert chance(PARTY, "6s") == pytest.approx(4 / 20)


def test_a_plan_names_its_way_and_the_players_plan_has_no_hidden_one(crypt):
    crypt.change("Haunt", {"way": ["dc 28", "Religion, dc 10, hidden"], "dc_shown": True})
    crypt.add("route", {"name": "In", "steps": ["Haunt"], "within": "6s"})
    crypt.start_heist("In")
    with crypt.open() as campaign:
        truth, known = campaign.gm.guidance(), campaign.seat("Rogue").guidance()
    assert [known.start.job, truth.start.job] == task_ids(crypt)
    assert (truth.chance, known.chance) == pytest.approx((1, 6 / 20))
    crypt.remove("Witch")
    with crypt.open() as campaign:
        assert campaign.gm.guidance().start.way == "Use Religion"
