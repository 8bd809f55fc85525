"""Characters from Pathbuilder."""

import pytest

from latchwork.campaign import Source
from latchwork.wording.imports import what_was_read
from tests.imports.samples import doubts, pathbuilder


def totals(character, *skills):
    return [character.skill_named(skill).bonus for skill in skills]


def worn(name, kind="medium", **more):
    return [{"name": name, "prof": kind, "worn": True, **more}]


def test_every_skill_has_its_total_and_rank(pathfinder, bring):
    feats = [["Assurance", "Thievery"], ["Assurance (Harbour Lore)", None], ["Quick Unlock", None]]
    vesna = bring(pathfinder, pathbuilder(feats=feats, specials=["Trap Finder"])).record
    assert (vesna.level, vesna.bonus, vesna.rank, vesna.assurance) == (5, 13, "expert", True)
    assert totals(vesna, "Stealth", "Harbour Lore", "Arcana", "Religion") == [11, 9, 2, -1]
    assert len(vesna.skill) == 17
    assert [skill.name for skill in vesna.skill if skill.assurance] == ["Harbour Lore"]
    assert (vesna.quick_unlock, vesna.trap_finder, doubts(vesna)) == (True, True, "")
    assert (vesna.spare_picks, vesna.hero_points) == (2, 1)


@pytest.mark.parametrize(
    ("armour", "strength", "penalties"),
    [
        (worn("Studded Leather Armor", "light"), 10, [1, 1, 1]),
        (worn("Studded Leather", "light"), 12, [0, 0, 0]),
        (worn("Chain Mail"), 10, [2, 2, 0]),
        (worn("Chain Mail"), 16, [0, 2, 0]),
        (worn("Full Plate", "heavy", mat="Mithral (Standard-Grade)"), 16, [0, 0, 0]),
        (worn("Full Plate", "heavy", worn=False), 10, [0, 0, 0]),
        (worn("Steel Shield", "shield") + worn("Hide"), 10, [2, 2, 2]),
    ],
)
def test_armour_takes_its_check_penalty(pathfinder, bring, armour, strength, penalties):
    vesna = bring(pathfinder, pathbuilder(armor=armour, scores={"str": strength})).record
    found = totals(vesna, "Thievery", "Stealth", "Acrobatics")
    assert [free - total for free, total in zip((13, 11, 4), found, strict=True)] == penalties


@pytest.mark.parametrize(("level", "bonus"), [(3, 1), (4, 2), (5, 4), (6, 5), (7, 7)])
def test_untrained_improvisation(pathfinder, bring, level, bonus):
    text = pathbuilder(level=level, feats=[["Untrained Improvisation", None]])
    arcana = bring(pathfinder, text).record.skill_named("Arcana")
    assert (arcana.bonus, arcana.rank) == (2 + bonus, "untrained")


@pytest.mark.parametrize(("item_bonus", "total"), [(0, 14), (1, 14), (2, 15)])
def test_item_bonuses_do_not_stack(pathfinder, bring, item_bonus, total):
    mods = {"Thievery": {"Item Bonus": item_bonus}}
    text = pathbuilder(mods=mods, equipment=[["Thieves' Tools (Infiltrator)", 1]])
    assert bring(pathfinder, text).record.bonus == total


@pytest.mark.parametrize(
    ("more", "doubt"),
    [
        ({"armor": worn("Coral Coat")}, "Stealth and Thievery: “Coral Coat”"),
        ({"mods": {"Thievery": {"Status Bonus": 2}}}, "may not last: “Status Bonus 2”"),
        ({"feats": [["Assurance", None]]}, "which skill has Assurance"),
        ({"feats": [["Halfling Luck"]]}, "Halfling Luck is not counted"),
        ({"feats": [["Ageless Patience"]]}, "Ageless Patience is not counted"),
        ({"feats": [["Clever Improviser"]]}, "Clever Improviser lets them try trained actions"),
        ({"equipment": []}, "no thieves' tools"),
        ({"lores": [["Harbour", 3]]}, "no rank for Harbour Lore"),
    ],
)
def test_what_cannot_be_counted_is_said(pathfinder, bring, more, doubt):
    vesna = bring(pathfinder, pathbuilder(**more)).record
    assert vesna.bonus == 13
    assert doubt in doubts(vesna)


@pytest.mark.parametrize("item", ["Crowbar", "Crowbar (Levered)", "Rope"])
def test_a_crowbar_is_found_among_the_equipment(pathfinder, bring, item):
    assert bring(pathfinder, pathbuilder(equipment=[[item, 1]])).record.crowbar == (item != "Rope")


def test_spaces_from_a_wrapped_page_change_nothing(pathfinder, bring):
    text = pathbuilder().replace('"thievery"', '" thiev ery"').replace('"level"', '"le vel"')
    assert bring(pathfinder, text).record.bonus == 13


def test_importing_again_updates_and_keeps_what_play_has_spent(pathfinder, bring):
    first = bring(pathfinder, pathbuilder(feats=[["Quick Unlock", None]])).record
    token = pathfinder.token("Vesna")
    pathfinder.change("Vesna", {"spare_picks": 0, "hero_points": 0, "tools": "broken"})
    bring(pathfinder, pathbuilder(level=7, ranks={"thievery": 6}, equipment=[]), replace=True)
    bring(pathfinder, pathbuilder(level=7, ranks={"thievery": 6}))
    [vesna] = pathfinder.records()
    assert (vesna.id, vesna.level, vesna.bonus, vesna.rank) == (first.id, 7, 17, "master")
    assert (vesna.spare_picks, vesna.hero_points, vesna.tools) == (0, 0, "broken")
    assert (vesna.quick_unlock, doubts(vesna), pathfinder.token("Vesna")) == (False, "", token)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"success": false}', "export failed"),
        (pathbuilder(level="high"), "$.level"),
        (pathbuilder(scores={"dex": None}), "no score for DEX"),
        (pathbuilder()[:-40], "copy all of it again"),
    ],
)
def test_a_damaged_export_is_refused(pathfinder, text, complaint):
    [report] = pathfinder.import_files([Source("vesna.json", text)])
    assert report.problem.startswith("vesna.json: ")
    assert complaint in report.problem


def test_an_update_shows_what_changes_and_keeps_an_unchecked_doubt(pathfinder, bring):
    bring(pathfinder, pathbuilder(equipment=[]))
    text = pathbuilder(level=6, lores=[], feats=[["Halfling Luck"]], scores={"dex": "19"})
    update = bring(pathfinder, text)
    assert [field[:2] for field in what_was_read(update.record, update.old)] == [
        ("Level", "5 → 6"),
        ("Bonus", "13 → 14"),
        ("Skill", "Stealth +12, trained\nHarbour Lore is removed"),
    ]
    assert ["tools" in update.to_check[0], "Luck" in update.to_check[1]] == [True, True]


def test_ac_and_saves_are_read_with_a_resilient_rune(pathfinder, bring):
    armour = worn("Explorer's Clothing", "unarmored", res="greater resilient")
    text = pathbuilder(ranks={"fortitude": 2, "reflex": 4}, acTotal={"acTotal": 22}, armor=armour)
    vesna = bring(pathfinder, text).record
    assert (vesna.ac, vesna.fortitude, vesna.reflex, vesna.will) == (22, 10, 15, None)


def test_concealable_tools_count_as_an_infiltrators(pathfinder, bring):
    text = pathbuilder(equipment=[["Concealable Thieves' Tools", 1]])
    assert bring(pathfinder, text).record.bonus == 14
