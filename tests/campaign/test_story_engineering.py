"""The example heist for Engineering, through all eight tasks, with a restart between steps."""

import pytest

from latchwork import BadInput, Forbidden
from latchwork.core.durations import format_duration
from latchwork.rules.engineering import RULESET
from tests.campaign.table import progress

HOUR = 3600


def test_every_task_of_the_ruleset_is_on_offer_in_the_example(table):
    with table("engineering").open() as campaign:
        offered = {type(position.task) for position in campaign.gm.positions().values()}
    assert offered == set(RULESET.tasks)


def test_the_relay_station(table):
    heist = table("engineering")

    # Crafting costs UPBs, and the item keeps its maker, who repairs it in half the time.
    with pytest.raises(Forbidden, match="costs 250 UPBs"):
        heist.play("Pike", "Signal jammer")
    assert heist.play("Juno", "Signal jammer", "craft").elapsed == HOUR
    assert (heist.record("Juno").upbs, heist.record("Signal jammer").maker) == (150, "Juno")
    heist.change("Signal jammer", {"hp": 15})
    assert heist.play("Juno", "Signal jammer", "take-10").elapsed == HOUR / 2
    heist.change("Signal jammer", {"hp": 15})
    assert heist.play("Pike", "Signal jammer", "take-10").elapsed == HOUR

    # An item keeps its Hit Points from one pair of hands to the next; a broken one costs UPBs.
    heist.change("Pike", {"bonus": 5})
    heist.play("Pike", "Scout drone", "roll", 1, 3, "roll", 15, "give up")
    assert (heist.record("Scout drone").hp, heist.record("Pike").upbs) == (25, 20)
    assert progress(heist.play("Juno", "Scout drone"))["Hit Points"] == 25
    assert heist.play("Juno", "Scout drone", "take-10").ending.id == "repaired"
    assert heist.record("Juno").upbs == 150
    heist.change("Pike", {"bonus": 14})

    # Each question gets one check from each character.
    assert heist.play("Pike", "Humming prism", "take-10").ending.id == "nothing-learned"
    with pytest.raises(Forbidden, match="one check"):
        heist.play("Pike", "Humming prism")
    assert heist.play("Juno", "Humming prism", "take-20").ending.id == "learned"
    assert not heist.record("Humming prism").unidentified
    heist.play("Juno", "Sentry robot", "take-10")
    assert "The GM owes the player 3 facts." in heist.last_lines("Juno")
    assert heist.play("Pike", "Docking gantry", "take-10", task="assess").ending.succeeded
    assert heist.play("Pike", "Docking gantry", "take-20", task="weak-point").ending.succeeded

    assert heist.play("Pike", "Airlock", "1-round", "roll", 11).ending.succeeded
    with pytest.raises(Forbidden, match="Airlock is open"):
        heist.play("Juno", "Airlock")

    # A persistent trap goes off and stays live; the GM has its victim react.
    grid = heist.play("Juno", "Laser grid", "1-round", "roll", 1)
    assert (grid.ending.id, heist.record("Laser grid").targets) == ("set-off", ("Juno",))
    with heist.open() as campaign, pytest.raises(Forbidden, match="Only the GM"):
        campaign.seat("Juno").start("react", "Laser grid")
    heist.play("Juno", "Laser grid", 5, task="react")
    assert "The character takes half damage: 15." in heist.last_lines("Pike")
    assert (heist.record("Laser grid").state, heist.record("Laser grid").targets) == ("working", ())

    heist.play("Pike", "Floor charge", "roll", "1 1", 1)
    with pytest.raises(Forbidden, match="is spent"):
        heist.play("Juno", "Floor charge")

    # An armed explosive keeps its DC.
    assert heist.play("Juno", "Breaching charge", "take-10", dc=30).ending.id == "armed"
    charge = heist.seen("Pike", "Breaching charge")
    assert (charge.state, [(o.task, o.dc) for o in charge.offers]) == ("armed", [("disable", 30)])

    # A rigged device fails when the clock reaches its round, and not before.
    heist.advance("0")
    heist.play("Juno", "Alarm relay", "roll", "1 1", 18, rig=3, no_trace=True)
    due = format_duration(heist.view().clock + 18)
    heist.advance("17s")
    assert heist.record("Alarm relay").state == "rigged"
    heist.advance("1s")
    relay = heist.record("Alarm relay")
    assert (relay.state, relay.believed, relay.traceless) == ("disabled", None, True)
    assert f"The delay on Alarm relay runs out at {due}." in heist.last_lines("Pike")


def test_a_jammed_lock_is_closed_to_everyone(table):
    heist = table("engineering", house_rules={"bad_miss_jams_lock": True})
    assert heist.play("Pike", "Airlock", "1-round", "roll", 1).ending.id == "jammed"
    with pytest.raises(Forbidden, match="Airlock is jammed"):
        heist.play("Juno", "Airlock")


def test_a_one_time_trap_can_be_reacted_to_only_as_it_goes_off(table):
    heist = table("engineering")
    heist.add("device", {"name": "Snare", "kind": "trap", "dc": 40})
    heist.play("Juno", "Snare", "1-round", "roll", 1)
    with pytest.raises(BadInput, match="needs a value for `dc`"):
        heist.play("Juno", "Snare", task="react")
    assert heist.play("Juno", "Snare", 20, task="react", dc=25).ending.id == "no-damage"
    with pytest.raises(Forbidden, match="cannot attack"):
        heist.play("Juno", "Snare", task="react", dc=25)


def test_checks_passed_at_a_lower_dc_do_not_count_towards_a_harder_job(table):
    heist = table("engineering")
    heist.change("Alarm relay", {"checks": 2, "rounds": "1"})
    heist.play("Juno", "Alarm relay", "take-10")
    assert progress(heist.play("Juno", "Alarm relay", no_trace=True)) == {"Checks passed": 0}
    assert progress(heist.take_back("Juno")) == {"Checks passed": 1}
    heist.play("Juno", "Alarm relay", "give up")
    assert progress(heist.play("Juno", "Alarm relay", "give up")) == {"Checks passed": 1}
    assert progress(heist.play("Juno", "Alarm relay", no_trace=True)) == {"Checks passed": 0}


def test_a_forbidden_or_wrong_option_starts_nothing(table):
    heist = table("engineering")
    before = heist.view()
    with pytest.raises(Forbidden, match="lower rig to 6"):
        heist.play("Pike", "Floor charge", rig=7)
    with pytest.raises(BadInput, match="for arming is 10"):
        heist.play("Pike", "Breaching charge", dc=17)
    assert heist.view() == before


def test_nobody_has_more_helpers_than_the_party_holds(table):
    with table("engineering").open() as campaign:
        with pytest.raises(BadInput, match="from 0 to 1, not 10"):
            campaign.seat("Pike").start("disable", "Airlock", {"aid": 10})
        campaign.seat("Pike").start("disable", "Airlock", {"aid": 1})


MACHINE = """
[[character]]
name = "Juno"
bonus = 12
upbs = 50

[[device]]
name = "Pump"
kind = "sabotage"
shown = true
dc = 20
level = 2
max_hp = 30
damage = "obvious"

[[item]]
name = "Hinge"
shown = true
chart = "simple"
level = 0
hp = 1
"""


def test_a_machine_is_assessed_sabotaged_and_repaired_as_one_record(table):
    yard = table("engineering", MACHINE)
    dcs = {offer.task: offer.dc for offer in yard.view().targets[0].offers}
    assert dcs == {"disable": 20, "assess": 10, "usability": 10, "weak-point": 15}
    assert yard.play("Juno", "Pump", "take-10", task="assess").ending.succeeded
    assert yard.play("Juno", "Pump", "take-10").task == "disable"
    assert yard.change("Pump", {"hp": 8}).state == "disabled"
    assert yard.seen("Juno", "Pump").status == ("8 of 30 Hit Points",)
    assert yard.play("Juno", "Pump", "take-10", task="repair").elapsed == HOUR / 2
    pump = yard.record("Pump")
    assert (pump.state, pump.status(), yard.record("Juno").upbs) == ("working", (), 30)
    yard.take_back("Juno")
    assert (yard.record("Pump").state, yard.record("Pump").hp) == ("disabled", 8)


@pytest.mark.parametrize("values", [{}, {"level": 7}, {"chart": "equipment"}])
def test_a_simple_item_costs_one_levels_upbs_and_its_player_is_told_so(table, values):
    yard = table("engineering", MACHINE)
    yard.change("Hinge", values)
    with yard.open() as campaign:
        offered = campaign.seat("Juno").start("repair", "Hinge").pending.actions
    assert "This try costs 10 UPBs." in offered[0].detail
    assert yard.play("Juno", "Hinge", "take-10").ending.succeeded
    assert yard.record("Juno").upbs == 40


def test_assessing_a_machine_is_no_part_of_a_heists_plan(table):
    yard = table("engineering", MACHINE + '[[route]]\nname = "In"\nsteps = ["Pump"]\n')
    yard.start_heist("In")
    yard.play("Juno", "Pump", task="assess")
    with yard.open() as campaign:
        start = campaign.gm.guidance().start
    assert (start.job, start.way) == ("disable", "Disable")


@pytest.mark.parametrize("persistent", [False, True])
def test_no_separate_reaction_is_offered_while_the_traps_own_is_owed(table, persistent):
    def reacting():
        [dart] = ship.view().targets
        return [ship.record(each.character).name for each in dart.offers if each.task == "react"]

    ship = table("engineering", '[[character]]\nname = "Pike"\nranks = 15\nreflex = 3')
    ship.add("character", {"name": "Juno", "ranks": 15})
    trap = {"kind": "trap", "dc": 30, "rounds": 1, "save": "reflex", "save_dc": 20, "damage": 9}
    ship.add("device", {"name": "Dart", "persistent": persistent, **trap})
    ship.play("Pike", "Dart", "1-round", "roll", 2, task="disable")
    assert reacting() == ["Juno"]
    assert "blunts the blow, and takes 4" in ship.play("Pike", "Dart", 2, 20).ending.text
    assert reacting() == ["Pike", "Juno"] * persistent
