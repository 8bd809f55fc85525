"""Many files at once, from Python and from the terminal."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import force_setattr

from latchwork import game
from latchwork.campaign import LARGEST_SCENE, Campaign, Source
from latchwork.core.errors import BadInput
from tests.imports import samples
from tests.imports.samples import PDF, doubts, foundry_hazard, pathbuilder

ROUTE = '[[route]]\nname = "Up the stair"\nsteps = ["Tolling Bell"]'


def sources(*texts):
    return [Source(f"file {number}", text) for number, text in enumerate(texts, 1)]


def names(campaign):
    return [record.name for record in campaign.records()]


def test_a_bad_file_is_named_and_loses_nothing(pathfinder):
    half_good = '[[device]]\nname = "Hatch"\n[[device]]\nname = "Grate"\ndc = "hard"'
    reports = pathfinder.import_files([*sources(PDF, half_good, pathbuilder()), "missing.md"])
    assert [bool(report.problem) for report in reports] == [False, True, False, True]
    assert reports[1].problem.startswith("file 2, device 2 ('Grate')")
    assert names(pathfinder) == ["Tolling Bell", "Vesna"]


def test_a_scene_can_name_what_a_later_file_brings(pathfinder):
    pathfinder.import_files(sources(ROUTE, PDF))
    assert names(pathfinder) == ["Tolling Bell", "Up the stair"]


def test_two_hazards_of_one_name_both_arrive(pathfinder):
    pathfinder.import_files(sources(PDF, foundry_hazard()), area="Belfry", replace=True)
    assert [(each.name, each.area) for each in pathfinder.records()] == [
        *(("Tolling Bell", "Belfry"), ("Tolling Bell 2", "Belfry"))
    ]
    pathfinder.import_files(sources(PDF.replace("DC 19", "DC 9")), replace=True)
    bell = pathfinder.record("Tolling Bell")
    assert (len(names(pathfinder)), bell.ways[0].dc, bell.area) == (2, 9, "Belfry")


def test_a_replaced_hazard_keeps_what_play_has_done(pathfinder):
    pathfinder.import_files(sources(PDF))
    played = {"shown": True, "state": "disabled", "earned": [2]}
    pathfinder.change("Tolling Bell", {**played, "damage": 99, "rolls": "secret"})
    pathfinder.import_files(sources(PDF.replace("DC 19", "DC 9")), replace=True)
    bell = pathfinder.record("Tolling Bell")
    assert (bell.ways[0].dc, bell.damage, bell.rolls) == (9, "2d8+4", None)
    assert played.items() <= bell.values().items()


def test_two_files_for_one_character_are_marked(pathfinder):
    pathfinder.import_files(sources(pathbuilder(level=6), pathbuilder()))
    [vesna] = pathfinder.records()
    assert vesna.level == 5
    assert "the later one was used" in doubts(vesna)


def test_a_preview_and_a_refusal_save_nothing(pathfinder):
    revision = pathfinder.revision()
    [report] = pathfinder.preview_import(sources(PDF))
    pathfinder.import_files(sources("A shopping list"))
    assert report.arrivals[0].record.name == "Tolling Bell"
    assert (names(pathfinder), pathfinder.revision()) == ([], revision)


def test_an_import_survives_export(pathfinder, tmp_path):
    pathfinder.import_files(
        sources(foundry_hazard(disable="At dusk, with Arcana."), pathbuilder(), ROUTE)
    )
    with Campaign.create(tmp_path / "copy.db", "pathfinder2e") as copy:
        copy.import_files(sources(pathfinder.export_toml()))
        assert copy.export_toml() == pathfinder.export_toml()
        assert "At dusk" in doubts(copy.record("Tolling Bell"))


@pytest.mark.parametrize(
    ("text", "what"),
    [
        (PDF, "is for Pathfinder 2e"),
        (pathbuilder(), "is for Pathfinder 2e"),
        (foundry_hazard(), "is for Pathfinder 2e"),
        (" \n", "is empty"),
        ('{"type": "npc", "name": "Ogre"}', "is not of a kind"),
        ("Ogre CR 3\nInit +1; Senses darkvision; Perception +5", "is not of a kind"),
    ],
)
def test_a_file_of_another_kind_is_told_what_can_be_read(starfinder, text, what):
    [report] = starfinder.import_files(sources(text))
    assert report.problem.startswith(f"file 1 {what}")
    assert "Starfinder trap from Foundry (JSON)" in report.problem


@pytest.mark.parametrize("text", [samples.STARFINDER_PDF, samples.starfinder_foundry()])
def test_a_starfinder_trap_is_no_pathfinder_hazard(pathfinder, text):
    assert "is for Starfinder" in pathfinder.import_files(sources(text))[0].problem


def test_input_past_a_limit_is_refused(pathfinder):
    texts = ("x" * (LARGEST_SCENE + 1), PDF * 501, '{"a":' * 100_000)
    problems = [report.problem for report in pathfinder.import_files(sources(*texts))]
    for problem, limit in zip(problems, ("1,000,000", "500 stat blocks", "JSON"), strict=True):
        assert limit in problem
    with pytest.raises(BadInput, match="at most 500"):
        pathfinder.import_files(sources(*[PDF] * 501))


def places(data, path=()):
    yield path
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(len(data)):
            yield from places(data[key], (*path, key))


ODD_VALUES = (None, True, -1, 10**30, 2.5, "", "\x1b[2J\u202e<b>`x`", [], [[]], {}, {"value": [1]})


@pytest.mark.parametrize(
    "text",
    [foundry_hazard(), pathbuilder(feats=[["Assurance", "x"]]), samples.starfinder_foundry()],
)
def test_no_odd_value_in_json_causes_a_crash(pathfinder, starfinder, text):
    campaign = starfinder if "dcs" in text else pathfinder
    for *outer, last in list(places(json.loads(text)))[1:]:
        for odd in ODD_VALUES:
            holder = data = json.loads(text)
            for key in outer:
                holder = holder[key]
            holder[last] = odd
            [report] = campaign.preview_import(sources(json.dumps(data)))
            assert bool(report.problem) != bool(report.arrivals)


def test_any_disable_line_arrives(pathfinder):
    words = (
        *("DC 20", "DC", "Thievery", "Sea Lore", "lore", "(expert)", "or", ",", ";", ".", "(", ")"),
        *("twice", "0 times", "three", "successes", "to cut it", "then", "each of the 99", "\n"),
    )

    @given(st.lists(st.sampled_from(words), max_size=14))
    @settings(max_examples=150, deadline=None, derandomize=True)
    def arrives(line):
        text = f"Bell Hazard 1\nStealth DC 20\nDisable {' '.join(line)}\nAC 10"
        [arrival] = pathfinder.preview_import(sources(text))[0].arrivals
        assert arrival.record.ways or arrival.marks

    arrives()


def read_cargo(document):
    if not document.text.startswith("Cargo: "):
        return []
    return [game.Reading("item", {"name": document.text[7:]}, to_check=["Is it heavy?"])]


def test_any_game_can_have_an_importer(tmp_path, monkeypatch, bring):
    monkeypatch.setitem(sys.modules, "cargo", sys.modules[__name__])
    with Campaign.create(tmp_path / "points.db") as campaign:
        force_setattr(campaign.game, "importers", (game.Importer("cargo", "cargo:read_cargo"),))
        try:
            crate = bring(campaign, "Cargo: Crate").record
        finally:
            force_setattr(campaign.game, "importers", ())
    assert (crate.name, crate.shown, doubts(crate)) == ("Crate", False, "Is it heavy?")


def test_importers_are_loaded_only_when_used():
    script = "import sys, latchwork.campaign, latchwork.rules.pathfinder2e; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "latchwork.rules.pathfinder2e.sheets" in loaded
    assert "importers" not in loaded


def test_the_terminal_lists_and_marks_what_is_to_check(cli, pathfinder, tmp_path):
    def run(command, *words, typed=""):
        return cli("campaign", command, pathfinder.path, *words, typed=typed)

    (tmp_path / "bell.json").write_text(foundry_hazard(disable="At dusk, with Arcana."))
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\xff")
    files = (tmp_path / "photo.png", tmp_path / "bell.json")
    assert "Nothing was saved" in run("import", files[1], "--preview").stdout
    done = run("import", *files)
    assert (done.returncode, names(pathfinder)) == (2, ["Tolling Bell"])
    assert "photo.png is not UTF-8" in done.stderr
    assert "To check: This was not understood" in done.stdout
    assert "to check (" in run("show").stdout
    run("checked", "Tolling Bell")
    assert "to check (" not in run("show").stdout
