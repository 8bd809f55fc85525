"""Corrections that reach back past other things that have happened."""

import pytest

from latchwork import BadInput, Forbidden
from latchwork.campaign import Source
from tests.campaign.test_traps import CRYPT


@pytest.fixture
def crypt(table, no_sync):
    return table("pathfinder2e", CRYPT)


def victims(view):
    return [[victim.name for victim in each.victims] for each in view.goings_off]


@pytest.mark.parametrize("let_off", [False, True])
@pytest.mark.parametrize("earlier", [False, True])
def test_a_trap_that_has_reached_nobody_can_still_catch_someone(crypt, earlier, let_off):
    if earlier:
        crypt.set_off("Rune", "Bram", damage=100, roll=True)
        crypt.advance("1 min")
    crypt.set_off("Rune", ["Bram"] * let_off)
    if let_off:
        crypt.take_back("Bram")
    assert (victims(crypt.view()), victims(crypt.player_view("Ilse"))) == ([[]], [])
    with pytest.raises(Forbidden, match="not gone off at anyone"):
        crypt.set_damage("Rune", 5)
    crypt.catch("Rune", ["Ilse", "Bram"])
    [going_off] = crypt.view().goings_off
    assert [each.state for each in going_off.victims] == ["roll", "roll"]
    assert going_off.damage <= 15
    crypt.undo_entry(going_off.undo)
    assert crypt.record("Rune").is_live_trap
    assert not any(each.open for each in crypt.view().attempts)


def test_damage_for_nobody_is_refused_and_not_dropped(crypt):
    with pytest.raises(BadInput, match="harms nobody"):
        crypt.set_off("Rune", damage=9)
    with pytest.raises(Forbidden, match="Rune has not gone off"):
        crypt.catch("Rune", "Ilse")


def test_a_step_that_set_a_trap_off_waits_for_the_undoing_of_its_next_going_off(crypt):
    crypt.change("Rune", {"persistent": True, "reset": ""})
    crypt.change("Ilse", {"hero_points": 0})
    step = crypt.play("Ilse", "Rune", 1)
    crypt.roll_saves("Rune")
    crypt.set_off("Rune", "Ilse", roll=True)
    with pytest.raises(Forbidden, match="Rune has gone off again"):
        crypt.undo(step.id, step.step)
    crypt.undo_entry()
    crypt.undo(step.id, step.step)
    assert crypt.view().goings_off == ()


def test_a_secret_undo_leaves_a_later_reset_in_the_players_journal_as_it_was(crypt):
    crypt.change("In", {"steps": "Needle, Gate"})
    crypt.start_heist()
    crypt.beat("Needle")
    beaten = next(each.number for each in crypt.view().journal if each.may_undo and each.device)
    crypt.set_off("Rune")
    crypt.advance("1 min")
    crypt.note("All is quiet.")
    seen = crypt.player_view("Ilse")
    crypt.undo_entry(beaten)
    assert crypt.record("Needle").is_live_trap
    assert crypt.player_view("Ilse") == seen
    crypt.undo_advance()
    assert not crypt.record("Rune").is_live_trap


@pytest.mark.parametrize("put_back", [False, True])
@pytest.mark.parametrize(
    ("name", "mistake", "right"),
    [
        ("Gate", {"state": "disabled"}, {"state": "working"}),
        ("In", {"within": "6 s"}, {"within": ""}),
    ],
)
def test_an_edit_that_passes_a_step_or_loses_the_heist_can_be_undone(
    crypt, name, mistake, right, put_back
):
    crypt.start_heist()
    crypt.advance("1 min")
    crypt.change("Gate", {"notes": "It creaks."})
    assert not crypt.view().journal[0].may_undo
    before = crypt.view().routes, crypt.record(name)
    crypt.change(name, mistake)
    if put_back:
        crypt.change(name, right)
    assert crypt.view().routes != before[0]
    crypt.undo_entry()
    assert (crypt.view().routes, crypt.record(name)) == before


@pytest.mark.parametrize("as_file", [False, True])
def test_an_import_that_passes_a_step_can_be_undone(crypt, as_file):
    scene = '[[device]]\nname = "Gate"\ndc = 15\nstate = "open"\n[[item]]\nname = "Rope"'
    crypt.start_heist()
    before = crypt.view().routes, crypt.record("Gate")
    if as_file:
        crypt.import_files([Source("scene.toml", scene)], replace=True)
    else:
        crypt.import_toml(scene, replace=True)
    assert crypt.view().routes[0].steps[0].passed
    assert before[1].id in [each.device for each in crypt.view().journal if each.may_undo]
    crypt.undo_entry()
    assert (crypt.view().routes, crypt.record("Gate")) == before
    assert crypt.record("Rope")


def test_showing_an_area_whose_trap_needs_no_check_can_be_undone(crypt):
    crypt.change("Rune", {"no_check": True})
    crypt.start_heist()
    before = crypt.view().routes, crypt.record("Rune")
    crypt.show_area("Hall")
    assert crypt.view().routes[0].steps[1].passed
    crypt.undo_entry()
    assert (crypt.view().routes, crypt.record("Rune")) == before


def test_entries_after_an_overridden_roll_move_when_the_override_is_undone(crypt):
    gate = crypt.play("Bram", "Gate", 5, task="force-open")
    crypt.note("A dog barks.")
    crypt.override(gate.id, gate.step, 6)
    crypt.take_back("Bram")
    assert {each.clock for each in crypt.view().journal if not each.undone} == {0}


def test_a_trap_stays_in_its_area_when_its_lock_is_removed(crypt):
    crypt.remove("In")
    crypt.move_party("Yard")
    crypt.remove("Chest")
    assert (crypt.record("Needle").area, crypt.record("Needle").searched) == ("Vault", False)


def test_the_journal_says_that_an_owed_failure_leaves_a_disabled_trap_disabled(crypt):
    crypt.change("Bram", {"bonus": 10, "rank": "trained"})
    crypt.play("Ilse", "Rune", 1)
    crypt.play("Bram", "Rune", 20)
    crypt.play("Ilse", "Rune", "keep")
    assert "Rune is disabled by now, and stays so." in crypt.party_journal_markdown()


def test_a_player_is_given_no_chance_once_they_know_of_no_step_ahead(crypt):
    crypt.change("In", {"steps": "Chest", "limits": ""})
    crypt.start_heist()
    crypt.set_off("Needle")
    with crypt.open() as campaign:
        assert campaign.seat("Ilse").guidance().chance == 0
        campaign.beat("Chest")
        assert campaign.seat("Ilse").guidance() is None


def test_a_hand_over_is_the_same_with_a_hidden_step_before_it(table):
    def after_a_hand_over(steps):
        crypt = table("pathfinder2e", CRYPT)
        crypt.change("In", {"steps": steps})
        crypt.start_heist()
        crypt.play("Ilse", "Gate", "failure", task="pick-lock")
        crypt.play("Bram", "Gate", "failure", "failure", "give up", task="force-open")
        crypt.play("Ilse", "Gate", task="pick-lock")
        return crypt.party_journal_markdown().partition("\n")[2]

    assert "taken up again" in after_a_hand_over("Gate")
    assert after_a_hand_over("Rune, Gate") == after_a_hand_over("Gate")
