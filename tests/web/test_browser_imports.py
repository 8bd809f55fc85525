"""Importing on the GM's screen, in a real browser, and through the API."""

import re

import pytest
from playwright.sync_api import expect

from tests.imports.samples import PDF, foundry_hazard, pathbuilder
from tests.web.accessibility import assert_accessible
from tests.web.support import card, press

DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
PASTE = """text => {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


@pytest.fixture
def table(party):
    return party("pathfinder2e")


def open_screen(table, visit):
    gm = visit(table.gm)
    expect(gm.locator("body")).to_have_attribute("data-connection", "live")
    return gm, gm.get_by_role("dialog")


def test_an_imported_rogue_and_a_friend_beat_an_imported_hazard(table, visit, client):
    gm, dialog = open_screen(table, visit)
    gm.evaluate(DROP, {"vesna.json": pathbuilder()})
    expect(dialog).to_contain_text("1 record read")
    gm.evaluate(PASTE, PDF)
    expect(dialog).to_contain_text("2 records read")
    expect(dialog).to_contain_text("Thievery, DC 19, rank expert, successes 2")
    assert_accessible(gm)
    assert "Vesna" not in [record.name for record in table.campaign.records()]
    press(gm, "Import")
    expect(card(gm, "Tolling Bell")).to_contain_text("Hidden,")

    table.campaign.change("Ilse", {"bonus": 8, "rank": "expert", "hero_points": 0})
    vesna = visit(client(table.campaign.token("Vesna")), phone=True)
    ilse = visit(table.one, phone=True)
    expect(vesna.get_by_role("main")).not_to_contain_text("Tolling Bell")
    press(card(gm, "Tolling Bell"), "Show")
    table.will_roll(6, 11)
    for page, name, news in ((vesna, "Vesna", "One success"), (ilse, "Ilse", "is disabled")):
        press(card(page, "Tolling Bell"), "Disable")
        press(card(page, f"{name} at Tolling Bell"), "Roll", exact=False)
        expect(card(page, f"{name} at Tolling Bell")).to_contain_text(news)
    assert table.campaign.record("Tolling Bell").state == "disabled"


def test_a_bad_file_stays_behind_and_a_doubt_stays_on_the_card(table, visit):
    gm, dialog = open_screen(table, visit)
    name = "<img src=x onerror=alert(1)>"
    bell = foundry_hazard(name, disable="&lt;i&gt;At dusk, with Arcana")
    gm.evaluate(DROP, {"list.txt": "Milk", "spare.md": PDF, "bell.json": bell})
    expect(dialog).to_contain_text("2 records read, 1 to check; 1 file cannot be imported")
    press(gm, "Leave out spare.md")
    expect(dialog).to_contain_text("1 record read")
    press(gm, "Import")
    expect(dialog).to_contain_text("What is left below was not imported")
    expect(dialog).to_contain_text("list.txt is not of a kind")
    press(gm, "Close")

    expect(card(gm, name)).to_contain_text("kept as text for you. <i>At dusk")
    press(card(gm, name), "Accept")
    expect(card(gm, name)).not_to_contain_text("To check")
    assert "Tolling Bell" not in [record.name for record in table.campaign.records()]


def choose(gm, text):
    file = {"name": "bell.txt", "mimeType": "text/plain", "buffer": text.encode()}
    gm.locator("#import-files").set_input_files(file)


def test_a_corrected_file_replaces_the_first_and_outlasts_esc_and_a_lost_network(table, visit):
    gm, dialog = open_screen(table, visit)
    press(gm, "Campaign")
    press(gm, "Import or paste")
    choose(gm, PDF)
    expect(dialog).to_contain_text("DC 19")
    gm.keyboard.press("Escape")
    expect(dialog).to_contain_text("changes that are not saved")

    gm.route("**/dialogs/import", lambda route: route.abort())
    choose(gm, PDF.replace("DC 19", "DC 23"))
    expect(dialog).to_contain_text("What you chose is kept")
    gm.unroute("**/dialogs/import")
    expect(dialog).to_contain_text("DC 23")
    expect(dialog).to_contain_text("1 record read")
    expect(dialog).not_to_contain_text("not answering")

    gm.route("**/api/imports", lambda route: route.abort())
    press(gm, "Import")
    # The words change once the table is heard from again, but both ask the same of the GM.
    expect(dialog.get_by_role("alert")).to_contain_text(re.compile("[Ll]ook whether"))
    gm.unroute("**/api/imports")
    press(gm, "Import")
    expect(card(gm, "Tolling Bell")).to_be_visible()
    assert table.campaign.record("Tolling Bell").ways[0].dc == 23


def test_files_that_are_refused_together_can_be_left_out(table, visit):
    gm, dialog = open_screen(table, visit)
    gm.evaluate(DROP, {f"{number}.txt": "Milk" for number in range(501)})
    expect(dialog).to_contain_text("at most 500")
    press(gm, "Leave out all files")
    choose(gm, PDF)
    expect(dialog).to_contain_text("1 record read")


def test_edit_shows_an_imported_hazards_dcs_in_its_ways_alone(table, visit):
    table.gm.ok("POST", "imports", files=[{"name": "bell", "text": PDF}])
    gm, dialog = open_screen(table, visit)
    press(card(gm, "Tolling Bell"), "Edit", exact=False)
    expect(dialog.locator("[name='values.dc'], [name='values.successes']")).to_have_count(0)
    dc = dialog.locator("[data-column=dc]").first
    expect(dc).to_have_value("19")
    dc.fill("23")
    press(gm, "Save")
    expect(dialog).to_be_hidden()
    assert [way.dc for way in table.campaign.record("Tolling Bell").ways] == [23, 22]


def test_a_characters_mark_is_taken_off_in_their_form(table, visit):
    table.gm.ok("POST", "imports", files=[{"name": "v", "text": pathbuilder(equipment=[])}])
    gm, dialog = open_screen(table, visit)
    press(gm, "To check for Vesna")
    expect(dialog).to_contain_text("no thieves' tools")
    press(dialog, "Accept")
    expect(dialog).not_to_contain_text("no thieves' tools")
    expect(card(gm, "Vesna")).not_to_contain_text("To check")


def test_the_api_previews_and_is_for_the_gm_alone(table):
    files = [{"name": "bell", "text": PDF}, {"name": "list", "text": "Milk"}]
    bell, other = table.gm.ok("POST", "imports/preview", files=files)
    assert (bell["records"][0]["id"], bell["records"][0]["values"]["notice_dc"]) == (None, 21)
    assert other["problem"].startswith("list is not of a kind")
    for path in ("/api/imports", "/api/imports/preview", "/dialogs/import"):
        assert table.one.post(path, json={"files": files}).status_code == 403
    [saved] = table.gm.ok("POST", "imports", files=files)[0]["records"]
    assert table.campaign.record("Tolling Bell").id == saved["id"]


RUNE = """CALLING RUNE HAZARD 1
Stealth DC 17
Disable DC 15 Acrobatics to tiptoe up to it followed by DC 17 Thievery to erase the rune
Call [reaction] Trigger A creature comes near; Effect A wolf appears.
"""
SPOUTS = """FLOODING CELL HAZARD 3
Stealth DC 20
Description Water pours from four lead spouts.
Disable DC 18 Thievery to seal each spout
Flood [reaction] Trigger The door is opened; Effect The cell fills.
"""


def test_a_hazard_of_two_stages_and_one_of_four_parts_are_imported_and_beaten(table, visit):
    skills = ["Acrobatics, bonus 10"]
    table.campaign.change("Ilse", {"bonus": 10, "hero_points": 0, "skill": skills})
    gm, dialog = open_screen(table, visit)
    gm.evaluate(PASTE, RUNE + SPOUTS)
    expect(dialog).to_contain_text("2 records read.")
    press(gm, "Import")
    ilse = visit(table.one, phone=True)

    def roll(hazard, face, state):
        attempt = card(ilse, f"Ilse at {hazard}").filter(has_text="Roll")
        id, step = attempt.get_attribute("id"), attempt.get_attribute("data-step")
        table.will_roll(face)
        press(attempt, "Roll", exact=False)
        # Advice can redraw the card before the roll is made, so only a new step shows that it was.
        expect(ilse.locator(f"#{id}")).not_to_have_attribute("data-step", step)
        assert table.campaign.record(hazard).state == state

    press(card(gm, "Calling Rune"), "Show")
    expect(card(ilse, "Calling Rune")).to_contain_text("Use Acrobatics")
    expect(card(ilse, "Calling Rune").get_by_role("button", name="Disable")).to_have_count(0)
    press(card(ilse, "Calling Rune"), "Use Acrobatics")
    roll("Calling Rune", 10, "working")
    press(card(ilse, "Calling Rune"), "Disable")
    roll("Calling Rune", 10, "disabled")

    press(card(gm, "Flooding Cell"), "Show")
    press(card(ilse, "Flooding Cell"), "Disable")
    # Even a critical success seals only one spout.
    for state in ("working", "working", "working", "disabled"):
        roll("Flooding Cell", 20, state)


def test_marks_are_corrected_in_the_preview_and_on_the_card(table, visit):
    table.campaign.add("device", {"name": "Cell door", "dc": 20})
    text = SPOUTS.replace("four ", "").replace("DC 20", "varies").replace("HAZARD 3", "HAZARD 99")
    gm, dialog = open_screen(table, visit)
    gm.evaluate(PASTE, text)
    stealth = dialog.get_by_role("group", name="No Stealth DC was found")
    expect(stealth).to_contain_text("varies")
    press(stealth, "Correct")
    assert_accessible(gm)
    stealth.get_by_label("Notice DC").fill("500")
    press(stealth, "Save the correction")
    expect(dialog.get_by_role("alert")).to_contain_text("500")
    stealth.get_by_label("Notice DC").fill("22")
    gm.keyboard.press("Enter")
    expect(stealth).to_have_count(0)
    press(dialog.get_by_role("group", name="The level does not fit"), "Accept")
    expect(dialog).not_to_contain_text("The level does not fit")
    dialog.get_by_label("Fitted to").select_option("Cell door")
    expect(dialog.get_by_role("definition").filter(has_text="Cell door")).to_have_count(2)
    press(gm, "Import")

    expect(card(gm, "Flooding Cell")).to_contain_text("to seal each spout")
    press(card(gm, "Flooding Cell"), "Correct")
    dialog.locator("[data-column=parts]").fill("3")
    press(gm, "Save the correction")
    expect(card(gm, "Flooding Cell")).not_to_contain_text("To check")
    cell = table.campaign.record("Flooding Cell")
    assert (cell.notice_dc, cell.fitted_to, cell.ways[0].parts) == (22, "Cell door", 3)


def test_answering_one_mark_keeps_what_is_typed_into_the_others(table, visit):
    text = SPOUTS.replace("four ", "").replace("DC 20", "varies").replace("HAZARD 3", "HAZARD 99")
    text = text.replace("each spout", "each spout, or DC 25 Athletics to reach the drain")
    gm, dialog = open_screen(table, visit)
    gm.evaluate(PASTE, text)
    stealth, parts, drain, level = (
        dialog.get_by_role("group", name=words)
        for words in ("No Stealth DC", "several parts", "get someone past", "level does not fit")
    )
    for mark in (stealth, parts, drain):
        press(mark, "Correct")
    stealth.get_by_label("Notice DC").fill("22")
    parts.locator("[data-column=parts]").first.fill("3")
    drain.locator("[data-column=dc]").last.fill("27")
    press(level, "Accept")
    expect(level).to_have_count(0)
    expect(stealth.get_by_label("Notice DC")).to_have_value("22")
    with gm.expect_response("**/dialogs/import"):
        dialog.locator("[name=area]").fill("Cellar")
    press(gm, "Import")

    expect(dialog).to_be_hidden()
    cell = table.campaign.record("Flooding Cell")
    assert (cell.notice_dc, cell.to_check) == (22, ())
    assert [(way.dc, way.parts) for way in cell.ways] == [(18, 3), (27, 1)]


def test_typed_corrections_outlast_a_preview_that_is_refused(table, visit):
    gm, dialog = open_screen(table, visit)
    gm.evaluate(PASTE, SPOUTS.replace("DC 20", "varies"))
    stealth = dialog.get_by_role("group", name="No Stealth DC")
    press(stealth, "Correct")
    stealth.get_by_label("Notice DC").fill("22")
    refusal = {"error": "too_large", "message": "That is too large."}
    gm.route("**/dialogs/import", lambda route: route.fulfill(status=413, json=refusal))
    dialog.locator("[name=area]").fill("Cellar")
    expect(stealth).to_be_hidden()
    with gm.expect_response("**/dialogs/import"):
        press(dialog, "Try again")
    gm.unroute("**/dialogs/import")
    press(dialog, "Try again")

    expect(stealth.get_by_label("Notice DC")).to_have_value("22")
    press(gm, "Import")
    expect(dialog).to_be_hidden()
    assert table.campaign.record("Flooding Cell").notice_dc == 22


def test_typed_corrections_outlast_the_refusal_of_their_own_file(table, visit):
    gm, dialog = open_screen(table, visit)
    text = SPOUTS.replace("DC 20", "varies")
    gm.evaluate(PASTE, text)
    stealth = dialog.get_by_role("group", name="No Stealth DC")
    press(stealth, "Correct")
    stealth.get_by_label("Notice DC").fill("22")
    dialog.locator("[name=text]").fill(f'{text}\n```statblock\nname: "A hazard\n```')
    expect(dialog).to_contain_text("1 file cannot be imported")
    dialog.locator("[name=text]").fill(text)
    expect(stealth.get_by_label("Notice DC")).to_have_value("22")
