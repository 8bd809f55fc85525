"""Hazards from stat blocks and from Foundry."""

import json
import textwrap

import msgspec
import pytest

from latchwork.campaign import Source
from latchwork.sheets.fields import Notes
from tests.imports import samples
from tests.imports.samples import WEB_PAGE, doubts, foundry_hazard

BELLS = {
    "markdown": samples.MARKDOWN,
    "windows": "\ufeff" + samples.MARKDOWN.replace("\n", "\r\n"),
    "pdf": samples.PDF,
    "web page": WEB_PAGE,
    "headings in prose": WEB_PAGE.replace(
        "Stealth", "A complex web of ropes hangs here. Try to Disable it with Stealth.\nStealth"
    ),
    "split words": WEB_PAGE.replace("damage", "dam-\nage").replace("Fortitude", "For\xad\ntitude"),
    "page break": WEB_PAGE.replace("DC 22 ", "\nOUR OWN TESTS\n\n12\n\nDC 22 "),
    "statblock": samples.STATBLOCK,
    "statblock with unbreakable spaces": samples.STATBLOCK.replace(" ", "\xa0"),
    "statblock in front matter": samples.STATBLOCK.replace("```statblock", "```").replace(
        "```", "---"
    ),
    "double spaced": samples.PDF.replace("\n", "\n\n"),
    "one line": " ".join(WEB_PAGE.split()),
    "narrow column": "\n".join(textwrap.fill(line, 24) for line in WEB_PAGE.splitlines()),
    "foundry": foundry_hazard(),
    "pasted styles": foundry_hazard(reset=f'10 minutes<br style="{"top: 0; " * 60}">'),
    "from a chat": f"```json\n{foundry_hazard()}\n```\n",
    "other numbers": foundry_hazard(level={"value": 3.0}).replace(": 11", ': "11"'),
    "old foundry": foundry_hazard().replace('"system"', '"data"'),
}


@pytest.mark.parametrize("shape", BELLS)
def test_a_pathfinder_hazard_is_the_same_in_every_shape(pathfinder, bring, shape):
    bell = bring(pathfinder, BELLS[shape]).record
    assert (bell.name, bell.kind, bell.level, bell.notice_dc) == ("Tolling Bell", "trap", 3, 21)
    assert [(way.skill, way.dc, way.rank, way.successes, way.note) for way in bell.ways] == [
        ("Thievery", 19, "expert", 2, "to muffle the clapper"),
        ("Religion", 22, "trained", 1, "to quiet the ringer’s ghost"),
    ]
    assert bell.other_ways.lower() == "dispel magic (2nd rank; counteract dc 18) to still the bell"
    assert bell.effect.startswith("The bell tolls for 2d8+4 sonic damage (DC 20")
    assert (bell.damage, bell.reset, bell.persistent, doubts(bell)) == ("2d8+4", 600, False, "")
    assert (bell.notice_rank, bell.save, bell.save_dc) == ("trained", "fortitude", 20)
    assert bell.basic
    assert "cracked" in bell.notes
    assert (bell.shown, bell.description) == (False, "")


@pytest.mark.parametrize(
    "text", [samples.STARFINDER_PDF, samples.STARFINDER_MARKDOWN, samples.starfinder_foundry()]
)
def test_a_starfinder_trap_is_the_same_in_every_shape(starfinder, bring, text):
    trap = bring(starfinder, text).record
    assert (trap.name, trap.level, trap.notice_dc) == ("Coolant Burst Trap", 4, 26)
    assert [(way.skill, way.dc, way.note) for way in trap.ways] == [
        ("Engineering", 21, "clamp the pipe"),
        ("Computers", 23, "close the valve"),
    ]
    assert (trap.damage, trap.reset) == ("4d6+2", 60)
    assert (trap.save, trap.save_dc, trap.save_negates) == ("reflex", 15, False)
    assert (trap.other_ways, doubts(trap), trap.magical) == ("Bypass: crew badge", "", False)
    assert "A split pipe" in trap.notes


def test_a_small_magical_trap_with_two_dcs_for_one_skill(starfinder, bring):
    text = samples.starfinder_foundry(
        "Mysticism DC 12 (dim it) or DC 18 (end it)", "1/2", "Magical"
    )
    trap = bring(starfinder, text).record
    assert [(way.skill, way.dc) for way in trap.ways] == [("Mysticism", 12), ("Mysticism", 18)]
    assert (trap.level, trap.magical) == (0, True)


def test_a_complex_hazard_stays_live_and_hides_its_panel(pathfinder, bring):
    saw = bring(
        pathfinder,
        "Saw Hall Hazard –1\nComplex, Trap\nStealth +8 (trained) or DC 24 to notice the lever\n"
        "Disable DC 18 Athletics to wedge the saw or DC 15 Thievery on the lever\n"
        "Routine (1 action) It deals 1d6 slashing damage and 1d4 fire damage.\nReset 1 hour",
    ).record
    assert (saw.level, saw.notice_dc, saw.persistent, saw.damage) == (-1, 18, True, None)
    assert saw.routine.startswith("(1 action) It deals")
    assert [(way.rank, way.hidden) for way in saw.ways] == [("untrained", False), ("trained", True)]


@pytest.mark.parametrize(
    ("text", "reset", "persistent", "is_marked"),
    [
        ("", None, False, False),
        ("It resets after two hours.", 7200, False, False),
        ("The trap resets immediately.", None, True, False),
        ("The trap resets automatically.", None, True, False),
        ("It resets automatically if it rings, or at dusk.", None, False, True),
        ("The bell rests for 1 week.", 7 * 86400, False, True),
        ("It resets after 1 hour. After 1 day, it returns.", 3600, False, True),
        ("It resets 1 minute after all creatures leave.", None, False, False),
        ("The trap resets after 1d4 rounds.", None, False, False),
        ("A servant winds it at dusk.", None, False, False),
    ],
)
def test_a_reset_is_played_or_marked_or_told_to_the_gm(
    pathfinder, bring, text, reset, persistent, is_marked
):
    bell = bring(pathfinder, foundry_hazard(reset=text)).record
    assert (bell.reset, bell.persistent, bool(bell.to_check)) == (reset, persistent, is_marked)
    assert reset or persistent or text in bell.effect


def test_a_hazard_with_no_check_offers_none(pathfinder, bring):
    tide = bring(pathfinder, foundry_hazard(disable="<p>Wait for the ebb.</p>")).record
    assert (tide.ways, tide.other_ways) == ((), "Wait for the ebb")
    assert doubts(tide) == ""


def test_a_starfinder_trap_with_no_check_is_given_no_dc(starfinder, bring):
    text = "Fog Trap CR 2\nType analog; Perception DC 20; Disable wait for it to lift"
    assert bring(starfinder, text).record.ways == ()
    assert not starfinder.game.jobs_on(starfinder.record("Fog Trap"))[0].way


def test_foundrys_newer_action_codes_are_checks(pathfinder, bring):
    codes = "[[/act disable-device dc=19]]{Disable} or [[/act force-open statistic=athletics dc=9]]"
    ways = bring(pathfinder, foundry_hazard(disable=codes)).record.ways
    assert [(way.skill, way.dc) for way in ways] == [("Thievery", 19), ("Athletics", 9)]


def test_foundrys_sign_for_two_actions_is_no_count_of_checks(pathfinder, bring):
    two = '<span class="action-glyph">2</span>'
    text = foundry_hazard(disable=f"{two} @Check[crafting|dc:19] to brace it", routine=f"{two} Hum")
    bell = bring(pathfinder, text).record
    assert ([way.successes for way in bell.ways], bell.routine) == ([1], "(2 actions) Hum")


def test_a_reaction_in_foundrys_box_for_a_routine_is_its_effect(pathfinder, bring):
    actor = json.loads(foundry_hazard(routine="Trigger A step; Effect It deals 3d6 fire damage."))
    bell = bring(pathfinder, json.dumps(actor | {"items": []})).record
    assert (str(bell.damage), bell.routine, bell.persistent, bell.reset) == ("3d6", "", False, 600)


def test_what_does_not_fit_the_sheet_is_marked_and_kept(pathfinder, bring):
    checks = " or ".join(f"DC {dc} Arcana to bind it" for dc in (500, *range(10, 21)))
    text = foundry_hazard(disable=checks, level={"value": 99}, description="word " * 3000)
    bell = bring(pathfinder, text).record
    assert [way.dc for way in bell.ways] == list(range(10, 20))
    assert bell.other_ways == "DC 500 Arcana to bind it\nDC 20 Arcana to bind it"
    assert len(bell.notes) <= Notes.LONGEST
    for doubt in (
        "only the first 10,000",
        "level does not fit on the sheet: “99”",
        "does not fit on the sheet",
    ):
        assert doubt in doubts(bell)


def test_several_hazards_in_one_text_all_arrive(pathfinder):
    listed = json.dumps([json.loads(foundry_hazard(name)) for name in ("Gong", "Chime")])
    pasted = samples.PDF + WEB_PAGE.replace("Tolling Bell", "Low Bell").replace("DC 19", "DC 9")
    pathfinder.import_files([Source("list", listed), Source("paste", pasted)])
    assert [(each.name, each.ways[0].dc) for each in pathfinder.records()] == [
        *(("Gong", 19), ("Chime", 19), ("Tolling Bell", 19), ("Low Bell", 9))
    ]


def test_players_read_nothing_of_a_stat_block(pathfinder, bring):
    bring(pathfinder, samples.pathbuilder())
    bring(pathfinder, foundry_hazard(reset="A servant winds it.", routine="It clangs."))

    def seen():
        return msgspec.json.encode(pathfinder.player_view("Vesna")).decode()

    assert "Tolling" not in seen()
    pathfinder.reveal("Tolling Bell")
    assert "Tolling" in seen()
    secrets = ("cracked", "clapper", "ghost", "dispel", "2d8+4", "servant", "clangs", "Religion on")
    assert [secret for secret in secrets if secret in seen()] == []
