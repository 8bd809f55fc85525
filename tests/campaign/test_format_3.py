"""Games saved in format 3, which every later version must open. Never write these files again."""

import shutil
from pathlib import Path

import pytest

from latchwork.campaign import Campaign
from latchwork.rules.registry import BUILT_IN
from tests.campaign.table import actions, progress

SAVED = Path(__file__).parent / "format-3"


@pytest.fixture
def saved(tmp_path):
    return lambda ruleset: Campaign.open(shutil.copy(SAVED / f"{ruleset}.db", tmp_path))


def passed(campaign):
    return [step.passed for step in campaign.view().routes[0].steps]


def test_points(saved):
    with saved("points") as campaign:
        box = campaign.latest_attempt("Wren")
        assert progress(box) == {"Success points": 2, "Failure points": 1, "Picks": 3}
        assert (box.pending.prompt, campaign.view().clock) == ("Choose a Bad Thing", 78)
        assert campaign.gm.heist_position().tallies == {"attention": 1}
        assert "duke" in campaign.gm.journal_markdown()
        assert "duke" not in campaign.party_journal_markdown()
        assert passed(campaign) == [True, False, False, False]
        campaign.undo_entry()
        assert (any(passed(campaign)), campaign.view().clock) == (False, 18)


def test_thievery(saved):
    with saved("thievery") as campaign:
        assert campaign.gm.heist_outcome() == "The heist is lost: a device went off."
        gate = campaign.latest_attempt("Tam")
        campaign.undo(gate.id, gate.step)
        assert campaign.gm.heist_outcome() is None
        seal = campaign.record("Wax seal")
        assert (seal.state, seal.shown, seal.fitted_to) == ("working", False, "Cloister gate")
        casket = campaign.latest_attempt("Sable")
        assert campaign.gm.roll(casket.id, casket.step, 9).attempt.ending.id == "locked-out"


def test_engineering(saved):
    with saved("engineering") as campaign:
        dart, work = campaign.record("Dart"), campaign.latest_attempt("Pike")
        assert (work.task, progress(work)) == (
            f"disable-way-{dart.way[1].id}",
            {"Checks passed": 1},
        )
        assert (dart.way[0].hidden, dart.to_check[0].doubt) == (True, "Is it heavy?")
        campaign.roll_saves("Laser grid", {"Juno": 5})
        [victim] = campaign.view().goings_off[0].victims
        assert victim.line == "Juno is caught, blunts the blow, and takes 15 damage."


def test_pathfinder2e(saved):
    with saved("pathfinder2e") as campaign:
        save = campaign.latest_attempt("Ilse")
        campaign.gm.choose(save.id, save.step, "keep")
        assert [each.line for each in campaign.view().goings_off[0].victims] == [
            "Ilse fails, and takes 10 damage.",
            "Dorrin succeeds, and takes 5 damage.",
        ]
        work = campaign.latest_attempt("Ilse", "Spouts")
        assert progress(campaign.gm.choose(work.id, work.step, "keep").attempt)["Parts done"] == 1
        spouts = campaign.record("Spouts")
        assert (spouts.stage_reached, spouts.earned) == (2, (1, 1))
        campaign.advance("10 min")
        assert campaign.record("Watching portrait").state == "working"


def test_dnd5e(saved):
    with saved("dnd5e") as campaign:
        assert campaign.record("Yard gate").broken
        assert campaign.record("Hidden pit").noticed_by == ("Pip",)
        assert campaign.gm.heist_position().tallies == {"noise": 1}
        door = campaign.latest_attempt("Pip")
        assert actions(door) == ["keep", "bardic", "inspiration"]
        door = campaign.gm.choose(door.id, door.step, "bardic").attempt
        assert campaign.gm.roll(door.id, door.step, 3).attempt.ending.id == "opened"
        assert campaign.record("Pip").bardic == 0


@pytest.mark.parametrize("ruleset", BUILT_IN)
def test_every_step_and_act_can_be_undone_with_its_time(saved, ruleset):
    with saved(ruleset) as campaign:
        for number in [entry.number for entry in campaign.gm.journal(1000)]:
            [entry] = campaign.gm.journal(1, before=number + 1)
            if entry.may_undo:
                campaign.undo_entry(number)
            elif entry.attempt and not entry.undone:
                attempt = campaign.gm.attempt(entry.attempt)
                if not attempt.going_off:  # A save is undone with whatever set its trap off.
                    campaign.undo(attempt.id, attempt.step)
        assert (campaign.view().clock, campaign.view().attempts) == (0, ())
        assert {each.state for each in campaign.records("device")} <= {"working", "unarmed"}
