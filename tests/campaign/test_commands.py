"""`latchwork campaign`, as it is typed."""

import json
import re
from functools import partial

import pytest

from latchwork.campaign import Campaign
from latchwork.cli.prompts.campaign_dialogue import CampaignDialogue
from latchwork.cli.render.console import Screen
from latchwork.rules.registry import BUILT_IN
from tests.campaign.test_traps import CRYPT


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    """Runs a campaign command on heist.db, and returns what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "200")

    def run(command, *arguments, typed="", code=0):
        done = cli("campaign", command, "heist.db", *arguments, typed=typed)
        assert done.returncode == code, done.stderr
        return done.stderr if code else done.stdout

    return run


@pytest.fixture
def heist(run):
    run("new", "--example")
    return run


def sheet(run, name):
    listed = json.loads(run("list", "--json"))
    return next(each["values"] for each in listed if each["values"]["name"] == name)


@pytest.mark.parametrize("ruleset", BUILT_IN)
def test_each_example_can_be_shown_and_played_as_its_hint_says(run, ruleset):
    hints = run("new", "--example", "--ruleset", ruleset)
    view = json.loads(run("show", "--json"))
    who = view["characters"][0]["name"]
    lock = next(target["name"] for target in view["targets"] if target["kind"] == "lock")
    assert view["ruleset"] == ruleset
    assert who in hints
    assert lock in hints
    assert "%" in run("odds")
    assert json.loads(run("play", who, lock, "--auto", "--seed", 1, "--json"))["finished"]
    assert f"{who}: " in run("show")


def test_play_stops_and_resumes_where_it_was(heist):
    said = heist("play", "wren", "alley", "door", typed="complete failure\nstop\n")
    assert "latchwork campaign play heist.db Wren disable 'Alley door'" in said
    assert "Choose a Bad Thing" in heist("show")
    said = heist("play", "Wren", "disable", "Alley door", typed="break\nfailure\nupset\n\n")
    assert "Mirelle is now Friendly." in said
    assert sheet(heist, "Wren")["picks"] == 2


def test_undo_in_the_dialogue_and_afterwards(heist):
    heist("play", "Wren", "Strongbox", typed="partial success\nbreak\nundo\nattention\nsuccess\n")
    assert sheet(heist, "Wren")["picks"] == 3
    assert "overrides" in heist("override", "Wren", "complete", "failure")
    assert "Complete Failure" in heist("undo", "Wren", "--on", "Strongbox")
    assert "has taken no step" in heist("undo", "Osric", code=2)


def test_the_dialogue_shows_a_step_taken_elsewhere_and_takes_no_stale_one(heist, capsys):
    with Campaign.open("heist.db") as campaign:
        attempt = campaign.gm.start(None, "Strongbox", {}, "Wren")
        dialogue = CampaignDialogue(campaign, attempt, False, Screen(), advising=False)
        heist("play", "Wren", "Strongbox", typed="success\n")
        dialogue.roll("failure")
        assert "moved on" in (said := capsys.readouterr().out)
        assert "the table says Success" in said
        assert [gauge.value for gauge in dialogue.view().progress[:2]] == [1, 0]


def test_undo_in_the_dialogue_stops_at_where_it_began(heist):
    typed = "success\nmodifier 2\nundo\nundo\nundo\nundo\nsuccess\n"
    said = heist("play", "Wren", "Strongbox", typed=typed)
    assert said.count("nothing to undo here") == 3
    assert "Stopped after 6 s." in said


def test_a_blocked_attempt_says_how_to_end_it(heist):
    heist("play", "Osric", "Alley door")
    heist("change", "Osric", "--picks", 0, "--weapons", "")
    assert "give-up command" in heist("play", "Osric", "Alley door", code=2)
    assert "given up" in heist("give-up", "Osric")


@pytest.mark.parametrize(("flags", "clock"), [((), 12), (("--meanwhile",), 6)])
def test_work_follows_other_work_unless_it_is_done_meanwhile(heist, flags, clock):
    heist("play", "Wren", "Strongbox", typed="success\ngive up\n")
    heist("play", "Osric", "Alley door", *flags, typed="success\n")
    assert json.loads(heist("show", "--json"))["clock"] == clock


def test_the_players_terminal_keeps_the_secret(run):
    run("new", "--example", "--ruleset", "engineering")
    run("change", "Alarm relay", "--dc", 90)
    play = partial(run, "play", "Pike", "Alarm relay", "--rig", 2, "--no-trace", "--player")
    said = play("--auto") + run("show", "--as", "Pike") + run("odds", "--as", "Pike")
    said += run("journal", "--players")
    assert "rigged" in said
    assert not any(secret in said for secret in ("DC 103", "truth", "believe", "Floor charge"))
    assert "believed rigged" in run("show")


def test_records_are_added_changed_and_removed_by_flags(heist):
    heist("add", "character", "[bold]Zoë", "--dex", "-1", "--aptitude", "--weapons=axe, pin")
    heist("change", "[bold]zoë", "--aptitude", "no", "--weapons", "")
    zoe = sheet(heist, "[bold]Zoë")
    assert (zoe["dex"], zoe["aptitude"], zoe["weapons"]) == (-1, False, [])
    assert "[bold]Zoë" in heist("show")
    assert "--witnesses" in heist("fields", "device")
    heist("remove", "[bold]Zoë")
    assert "Zoë" not in heist("list", "characters")


def test_the_scene_is_run_by_command(heist):
    heist("reveal", "Needle catch", "--dc")
    heist("advance", 5, "rounds")
    heist("deadline", "1", "min")
    heist("level-up", "Wren")
    heist("activity", "Wren")
    heist("note", "The", "bell", "tolls.")
    seen = heist("show", "--as", "Wren")
    for text in ("Needle catch", "clock 30 s", "deadline in 1 min", "level 4", "The bell tolls."):
        assert text in seen
    assert "lifted" in heist("deadline", "none")


def test_a_scene_saved_by_a_windows_editor_imports(heist, tmp_path):
    heist("export", "--only", "npcs", "--out", "npcs.toml")
    text = (tmp_path / "npcs.toml").read_text().replace("Mirelle", "金庫番")
    (tmp_path / "npcs.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert "金庫番" in heist("import", "npcs.toml")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (("new",), "already exists"),
        (("journal", "--out", "heist.db"), "another path"),
        (("change", "Wren", "--pics", 2), "did you mean --picks"),
        (("change", "Wren", "--dex"), "'--dex' requires an argument"),
        (("change", "Wren", "--dex", 1, "--dex", 2), "given twice"),
        (("add", "device", "Back", "door"), "was not expected"),
        (("add", "device", "--shown"), "name before"),
        (("add", "wizard", "Bo"), "not a kind of record"),
        (("play", "Wren"), "Name a character"),
        (("play", "Wren", "Alley", "dor"), "did you mean Alley door"),
        (("play", "Wren", "Mirelle"), "no task for Mirelle"),
        (("play", "Wren", "Strongbox", "--rig", 1), "not an option"),
        (("change", "Strongbox", "--attempts", 3), "not an option here; use --name, "),
        (("advance", "soon"), "not a length of time"),
        (("reveal", "Wren"), "not a device, item or NPC"),
        (("import", "missing.toml"), "cannot be read"),
    ],
)
def test_bad_input_is_one_sentence_and_changes_nothing(heist, tmp_path, words, complaint):
    before = (tmp_path / "heist.db").read_bytes()
    assert complaint in heist(*words, code=2)
    assert (tmp_path / "heist.db").read_bytes() == before


def test_the_goal_is_a_flag_and_the_odds_follow_it(heist):
    said = heist("play", "Wren", "Strongbox", "--goal", "quiet", typed="stop\n")
    assert "chance of success with no attention" in said
    assert "Pick Strongbox (quiet)" in heist("odds")
    heist("play", "Wren", "Strongbox", typed="partial success\nattention\nstop\n")
    assert "The goal is missed" in heist("play", "Wren", "Strongbox", typed="stop\n")


def test_the_journal_keeps_a_stretch_of_work_under_one_heading(heist):
    heist("play", "Wren", "Strongbox", typed="partial success\nbreak\nsuccess\nstop\n")
    heist("play", "Osric", "Alley door", typed="stop\n")
    journal = heist("journal", "--players").splitlines()
    assert [line for line in journal if line.startswith("## ")][1:] == [
        "## Wren: Pick Strongbox (0 s to 12 s)",
        "## Osric: Pick Alley door (12 s)",
    ]
    assert "- → Break a pick" in journal


def test_show_says_whom_a_refusal_stops(run):
    run("new", "--example", "--ruleset", "engineering")
    assert "Pike: Crafting this costs" in run("show")


def test_the_odds_show_a_heavy_price(run):
    run("new", "--example", "--ruleset", "engineering")
    airlock = [each for each in json.loads(run("odds", "--json")) if each["target"] == "Airlock"]
    assert (airlock[1]["chance"]["exact"], airlock[1]["price"]) == ("1", "0.6 mishaps on average")
    assert "at 0.6 mishaps on average" in run("odds")


def test_json_has_the_keys_of_plain_play_and_leaves_out_what_was_undone(heist, cli):
    typed = "partial success\nattention\nundo\nbreak\n"
    saved = json.loads(heist("play", "Wren", "Strongbox", "--json", typed=typed))
    plain = json.loads(cli("play", "points", "disable", "--json", typed=typed).stdout)
    assert saved.keys() == plain.keys() - {"options", "seed"}
    assert saved["costs"] == {"picks": 1}
    for key in ("task", "finished", "seconds", "costs", "consequences"):
        assert saved[key] == plain[key]


@pytest.mark.parametrize("secret", ["--unnoticed", "--checks 3", "--dc 40", "--rounds 1"])
def test_the_players_terminal_depends_on_no_fact_that_they_were_not_shown(run, tmp_path, secret):
    def seen(*change):
        (tmp_path / "heist.db").unlink(missing_ok=True)
        run("new", "--example", "--ruleset", "engineering")
        run("change", "Alarm relay", *change)
        play = partial(run, "play", "Pike", "Alarm relay", "--player")
        return play(typed="roll\n"), play("--json")

    assert seen(*secret.split()) == seen()


@pytest.fixture
def secret_heist(run):
    """Ten minutes at the first gate is its surest way, and would lose the heist."""
    run("new", "--example", "--ruleset", "thievery")
    with Campaign.open("heist.db") as campaign:
        steps = ["Cloister gate", "Reliquary"]
        campaign.change("The reliquary job", {"steps": steps, "within": "610s"})
        campaign.start_heist()
    return partial(run, "play", "Sable", "Cloister gate", "--seed", "1")


@pytest.mark.parametrize(
    ("flags", "typed", "choice"),
    [
        (["--auto"], "", "Take your time"),
        ([], "auto\n", "Take your time"),
        (["--auto-heist"], "", "Push it"),
        ([], "auto heist\n", "Push it"),
    ],
)
def test_the_gm_plays_for_a_heist_that_the_party_does_not_know(secret_heist, flags, typed, choice):
    told = secret_heist(*flags, typed=typed)
    assert re.search("→ (Take your time|Push it)", told)[1] == choice
    assert ("does not know all that lies ahead" in told) == (flags != ["--auto-heist"])


def test_a_players_dialogue_neither_plays_for_the_secrets_nor_tells_of_them(secret_heist, run):
    assert "leave out --player" in secret_heist("--player", "--auto-heist", code=2)
    told = secret_heist("--player", typed="help\n")
    assert "auto heist" not in told and "lies ahead" not in told
    secret_heist("--player", typed="auto heist\n")
    assert json.loads(run("show", "--json"))["clock"] == 0


def test_playing_for_no_heist_is_refused_and_starts_nothing(heist):
    refusal = heist("play", "Wren", "Alley door", "--auto-heist", code=2)
    assert "Alley door is not the next step of a heist" in refusal
    assert json.loads(heist("show", "--json"))["attempts"] == []


@pytest.fixture
def crypt(run, tmp_path):
    (tmp_path / "crypt.toml").write_text(CRYPT)
    run("new", "--ruleset", "pathfinder2e")
    run("import", "crypt.toml")
    return run


def test_the_gm_is_told_who_noticed_what(crypt):
    assert "68.5% to be noticed" in crypt("show")
    assert "GM only: Ilse, Perception: 1d20" in crypt("move", "Hall")
    crypt("notices", "Ilse", "Rune", "no")
    crypt("notices", "Bram", "Rune", "20")
    assert "noticed by Bram" in crypt("show")
    assert "Rune" not in crypt("show", "--as", "Bram")
    assert crypt("searching", "Bram", "no") == "Bram stops searching.\n"
    assert "Time passes: 1 min." in crypt("search")
    assert "The party comes upon Chest." in crypt("approach", "Chest")


def test_a_trap_is_set_off_and_its_saves_are_settled(crypt):
    assert "campaign saves heist.db Rune" in crypt("set-off", "Rune", "Ilse", "--damage", "4 3")
    crypt("catch", "Rune", "Bram")
    assert "as in Ilse=14" in crypt("saves", "Rune", "12", code=2)
    printed = crypt("saves", "Rune", "Bram=12", "Ilse=12")
    assert "Bram fails, and takes 10 damage." in printed and "Ilse has a choice" in printed
    assert "Ilse succeeds, and takes 5 damage." in crypt("play", "Ilse", "Rune", typed="keep\n\n")
    assert "Bram fails, and takes 6 damage." in crypt("damage", "Rune", "6")
    crypt("take-back")
    assert sheet(crypt, "Rune")["state"] == "working"


def test_a_missing_number_is_asked_for_until_it_makes_sense_and_is_kept(crypt):
    printed = crypt("set-off", "Needle", "Bram", "--roll", typed="plate\n17\n")
    assert printed.count("What is Bram's AC?") == 2 and "Attack: 1d20" in printed
    assert sheet(crypt, "Bram")["ac"] == 17


def test_a_sprung_trap_is_settled_before_the_lock_goes_on(crypt):
    printed = crypt("play", "Ilse", "Chest", typed="\n19\n\n20\n\n")
    marks = ("Needle goes off at Ilse.", "Caught by Needle", "Ilse is critically hit", "lock opens")
    places = [printed.index(mark) for mark in marks]
    assert places == sorted(places) and printed.count(marks[2]) == 1
    assert "owed" not in printed


def test_play_leaves_a_lock_alone_while_its_traps_roll_is_owed(crypt):
    printed = crypt("play", "Bram", "Chest", typed="\n\n20\n")
    assert "What is Bram's AC?" in printed and "campaign saves heist.db Needle" in printed
    assert "Bram's AC" in crypt("play", "Bram", "Chest", "--auto")
    assert "Thievery" not in crypt("journal")
    crypt("change", "Bram", "--ac", 17)
    printed = crypt("play", "Bram", "Chest", "--auto", "--seed", 1)
    assert printed.index("Attack: 1d20") < printed.index("Thievery: 1d20")


def test_work_on_a_lock_warns_only_those_who_know_of_its_trap(crypt):
    play = partial(crypt, "play", "Ilse", "Chest", typed="stop\n")
    assert "sets off Needle" in play() and "Needle" not in play("--player")
    assert "with its key" in crypt("beaten", "Chest", "with", "its", "key", "--time", "1 min")
