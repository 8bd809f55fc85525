"""What a hazard rolls when it goes off, and how it is noticed."""

import pytest

from tests.imports.samples import STARFINDER_PDF

FIELDS = ("damage", "save", "save_dc", "basic", "attack")
TABLE = (
    "Each creature attempts a DC 20 Will save.\nCritical Success It is unaffected.\nSuccess {}\n"
    "Failure {}\nCritical Failure {}"
)
JAWS = "\nMelee jaws +13, Damage 2d6+3 piercing plus 1d4 fire and 1d6 persistent bleed"
CLEAR = {
    f"It makes a jaws Strike. A creature that is hit attempts a DC 20 Will save.{JAWS}": (
        "2d6+3 plus 1d4 13"
    ),
    "It uses Glare. Routine It waits. Glare [one-action] All attempt a DC 20 Will save.": "will 20",
    "It is netted (DC 20 Reflex save), and the net can be cut by 6 fire damage.": "reflex 20",
    "When the mist first appears, all take 1d6 cold damage.": "1d6",
    "It makes a claw Strike.\nMelee claw +9 (deadly 1d12), Damage 1d12+8 slashing": "1d12+8 9",
    "It makes a dart Strike.\nRanged [one-action] (agile) dart +9, Damage 1d4 piercing": "1d4 9",
    f"It bites.{JAWS} on a critical hit\nSqueeze [one-action] 2d6 cold": "2d6+3 plus 1d4 13",
    "It takes damage from the fall (typically 12 bludgeoning damage).": "12",
    "It casts slow (DC 20 Fortitude save).": "fortitude 20",
    TABLE.format("It stands.", "It slips. It takes 2 cold damage.", "It falls."): "2 will 20",
    "It deals 2d6 cold damage. "
    + TABLE.format("The damage is halved.", "It takes normal damage.", "Double damage."): (
        "2d6 will 20 True"
    ),
    "It deals 2d6 cold damage. "
    + TABLE.format("Half damage.", "Full damage.", "Full damage, and it slides twice as far."): (
        "2d6 will 20"
    ),
    "It flares. Checks to Disable it are harder. It deals 4d6 fire damage.": "4d6",
    "It deals 4d6 fire damage (basic Reflex save, DC 22).": "4d6 reflex 22 True",
    "It howls (DC 20 Will save).\nSpecial Whoever holds it takes 1d6 fire damage.": "will 20",
    "It makes a spear Strike.\nMelee +1 striking spear +17, Damage 2d8 piercing": "2d8 17",
    TABLE.format("It stands.", "It slips. Whoever falls in takes 25 damage.", "It falls."): (
        "will 20"
    ),
    "All attempt a DC 20 basic Will save against 2d6 mental damage.": "2d6 will 20 True",
    "All in the upper half of the hall take 2d6 fire damage.": "2d6",
    "It deals 2d6 fire damage and 5 cold damage (basic DC 20 Reflex).": (
        "2d6 plus 5 reflex 20 True"
    ),
    "It deals 2d6 fire and 1d6 persistent fire damage (Reflex DC 20 negates).": "2d6 reflex 20",
    "All must succeed at a DC 20 Will save or flee for 1d4 rounds.": "will 20",
    "It deals 2d6 damage (DC 20 basic Will save). On a failure, it also deals 1d4 fire damage.": (
        "2d6 will 20 True"
    ),
    "It deals 2d6 mental damage. "
    + TABLE.format("It takes half damage.", "It takes full damage.", "It takes double damage."): (
        "2d6 will 20 True"
    ),
    TABLE.format(
        "It takes 1d6 damage.", "It takes 2d6+4 damage.", "It takes 3d6 damage."
    ): "will 20",
    "It falls (taking 10 bludgeoning from the fall) and takes 3d6 piercing.": "10 plus 3d6",
    "It deals 1d8 cold damage. "
    + TABLE.format("It takes half damage.", "It takes full damage.", "The damage is doubled."): (
        "1d8 will 20 True"
    ),
    "It shoves (DC 20 Fortitude save). Whoever falls can Grab an Edge (DC 15 Reflex save).": (
        "fortitude 20"
    ),
    f"It bites.{JAWS}. The victim takes 1d4 acid damage at the end of each turn.": (
        "2d6+3 plus 1d4 13"
    ),
    f"It makes three jaws Strikes.{JAWS}": "2d6+3 plus 1d4 13",
    f"It makes a jaws Strike. On a hit, the victim attempts a DC 20 Will save.{JAWS}": (
        "2d6+3 plus 1d4 13"
    ),
    "All attempt a DC 20 Will save. Each round, those who failed take 2d6 damage.": "will 20",
    "It falls, taking 10 damage, then an additional 2d6 damage.": "10 plus 2d6",
    "It deals 1d8 cold damage. "
    + TABLE.format("It takes half damage.", "It takes full damage.", "It is also slowed."): (
        "1d8 will 20"
    ),
    f"The statue bites.{JAWS}": "2d6+3 plus 1d4 13",
    "All are exposed to rot.\nRot (poison) Saving Throw DC 20 Fortitude; Stage 1 1d6 poison": (
        "fortitude 20"
    ),
}
DOUBTFUL = {
    "It glows. One round later, it deals 2d6 fire damage.": "after a wait",
    "It hums, and deals 4d6 sonic damage after 1 minute.": "after a wait",
    f"It makes a jaws Strike, and then has a +2 status bonus on its Strikes.{JAWS}": "differ from",
    "It attempts a DC 8 flat check, then deals 2d6 damage (DC 16 basic Will save).": "may decide",
    "It deals 2d6 acid damage. On a critical failure, it also blinds.": "may decide",
    "It casts a random spell. The saving throw DC is 26.": "no save was read",
    "It deals 4d6 fire damage and 2d6 spirit damage to fiends.": "has a condition",
    "It deals 4d6 fire damage plus 1d6 fire damage on a critical failure.": "has a condition",
    "Flames rise. Any creature that passes through takes 4d6 fire damage.": "has a condition",
    "It fires three shards that each deal 1d4 force damage.": "is repeated",
    "It deals 4d6 fire damage from hot oil and 2d6 cold damage (a critical failure stuns).": (
        "more damage"
    ),
    "The victim falls 40 feet onto spikes, taking 2d6 piercing damage.": "amount was not found",
    "It casts fireball (DC 22 Reflex save).": "casts a spell",
    "It performs its routine.": "uses its routine",
    "It deals 4d6 fire damage (Reflex half).": "no save was read",
    "It deals 4d6 fire damage (DC 22 basic Fortitude or Reflex save).": "choice of saves",
    "It deals 4d6 fire damage (DC 22 Reflex save; half on a success, or else double).": "kind of",
    "It injects the victim with a venom.": "exposes creatures",
    f"It makes a jaws Strike. On a hit, it also deals 2d6 cold damage.{JAWS}": "more damage",
    f"It makes a jaws Strike that deals half damage.{JAWS}": "differ from its usual",
    "It deals 4d6 fire damage to the opener and 2d6 fire damage to all others.": "more damage",
    "Whenever the victim takes at least 10 fire damage, it screams.": "has a condition",
    "It is netted (DC 20 Reflex save), and the net is cut by 6 fire damage.": "read as its damage",
    "It is netted. A friend can deal 6 fire damage to free it.": "read as its damage",
    "It deals 2d6 acid damage each round.": "is repeated",
    "The victim falls, taking falling damage.": "amount was not found",
    "It casts a spell (DC 20 basic Reflex save).": "no damage was found",
    "Each creature must save against the spell.": "no save was read",
    "All attempt a DC 20 Will save and a DC 22 Reflex save.": "second save",
    "All attempt a DC 20 Will save each time they speak.": "not be rolled as it goes off",
    "It makes a jaws Strike.": "no attack was read",
    "It deals 2d6 cold damage.\nHowl [reaction] Trigger A shout; Effect It deals 3d6 damage.": (
        "another trigger"
    ),
    f"It makes a jaws Strike, but the damage is reduced by 4.{JAWS}": "differ from its usual",
    "All attempt a DC 20 Athletics check or take 1d6 damage.": "check may decide",
    "It deals 2d6 damage (DC 20 Will save for half).": "kind of save",
    f"It deals 1d6 fire damage, and makes a jaws Strike.{JAWS}": "also attacks",
}


def hazard(effect="It hums.", stealth="DC 20", trigger="A step", disable="DC 20 Thievery"):
    return (
        f"Statue Hazard 2\nStealth {stealth}\nDisable {disable}\n"
        f"Wake [reaction] Trigger {trigger}; Effect {effect}"
    )


def in_short(trap, fields=FIELDS):
    return " ".join(str(value) for field in fields if (value := getattr(trap, field)))


@pytest.mark.parametrize("effect", CLEAR)
def test_a_clear_effect_is_read(pathfinder, bring, effect):
    arrival = bring(pathfinder, hazard(effect))
    assert (in_short(arrival.record), arrival.to_check) == (CLEAR[effect], [])


@pytest.mark.parametrize("effect", DOUBTFUL)
def test_any_other_effect_is_marked_at_its_damage(pathfinder, bring, effect):
    [mark] = bring(pathfinder, hazard(effect)).marks
    assert (DOUBTFUL[effect] in mark.doubt, mark.fields) == (True, FIELDS)


def test_a_complex_hazards_attack_belongs_to_its_routine(pathfinder, bring):
    statue = bring(pathfinder, hazard(f"It rolls initiative.\nRoutine It bites.{JAWS}")).record
    assert (in_short(statue), statue.routine, statue.to_check) == ("", "It bites.", ())
    assert "jaws +13" in statue.effect


@pytest.mark.parametrize("effect", ["Its jaws close on all.", "It bites the triggering creature."])
def test_a_complex_hazard_that_seems_to_attack_as_it_goes_off_is_marked(pathfinder, bring, effect):
    [mark] = bring(pathfinder, hazard(f"{effect}\nRoutine It bites.{JAWS}")).marks
    assert ("may attack" in mark.doubt, mark.fields) == (True, FIELDS)


def test_a_reaction_with_the_attack_trait_is_marked_if_no_attack_was_read(pathfinder, bring):
    text = hazard(f"It wakes.\nRoutine It bites.{JAWS}").replace("Trigger", "(attack) Trigger")
    [mark] = bring(pathfinder, text).marks
    assert "may attack" in mark.doubt


@pytest.mark.parametrize(("traits", "is_marked"), [("Trap", True), ("Complex Trap", False)])
def test_only_a_complex_hazard_has_a_stealth_modifier(pathfinder, bring, traits, is_marked):
    arrival = bring(pathfinder, hazard(stealth="+28").replace("\n", f"\n{traits}\n", 1))
    assert (arrival.record.notice_dc, bool(arrival.marks)) == (38, is_marked)


@pytest.mark.parametrize(
    "text",
    [
        hazard("It hums, and can be triggered again."),
        hazard("It hums, and cannot use this reaction for 1d6 rounds.\nReset 1 day"),
        hazard("It sways.\nSag Each time the rope triggers, it frays."),
        hazard().replace("Trigger", "Frequency once per day; Trigger"),
        hazard().replace("Stealth", "Complexity Complex\nStealth"),
    ],
)
def test_a_hazard_that_may_go_off_again_is_marked_at_the_reset(pathfinder, bring, text):
    [mark] = bring(pathfinder, text).marks
    assert mark.fields == ("reset", "persistent")


def test_two_checks_with_no_or_between_them_may_both_be_needed(pathfinder, bring):
    disable = "DC 20 Thievery to stop the gears; DC 22 Religion to banish the ghost"
    [mark] = bring(pathfinder, hazard(disable=disable)).marks
    assert ("not as a step" in mark.doubt, mark.fields[0]) == (True, "way")


@pytest.mark.parametrize(
    ("description", "is_marked"),
    [
        ("A hidden switch (DC 25 Perception to find) stills it.", True),
        ("A switch behind its head (Stealth DC 25) stills it.", True),
        ("A switch stills it. A DC 25 Perception check finds a coin.", False),
        ("A lever (DC 25 Perception) opens the vault.", False),
    ],
)
def test_a_way_is_marked_if_its_control_must_be_noticed(pathfinder, bring, description, is_marked):
    text = hazard(
        stealth=f"DC 20\nDescription {description}", disable="DC 20 Thievery on the switch"
    )
    assert [mark.fields for mark in bring(pathfinder, text).marks] == [("way",)] * is_marked


@pytest.mark.parametrize(
    ("line", "read", "is_marked"),
    [
        ("DC 20 expert to hear it tick", "20 expert", False),
        ("DC 20 (trained) (or 0 if it is broken); DC 0 to see the statue", "20 trained", False),
        ("+8 or DC 22 Perception (master) to feel a draught", "22 master", False),
        ("+8 (trained) or DC 22 (expert) to notice the dust", "22 expert", False),
        ("+8 +8 (trained) or DC 18 (trained) to notice the dust", "18 trained", False),
        ("+8 (DC 22 to find the gem in the fog)", "18", True),
        ("+8 for initiative; noticing it has a DC of 0", "", False),
        ("DC +8 (expert)", "18 expert", False),
        ("DC 20 to notice the wire (expert)", "20 expert", False),
        ("+8 (expert) or DC 18 to notice the vents", "18 expert", False),
        ("+8 (expert) or DC 26 (master) to discover the levers", "18 expert", False),
        ("+8; DC 0 to notice the pillar", "18", False),
        ("+8 (expert) or DC 15 with darkvision", "18 expert", False),
        ("+0 (noticing it is automatic)", "10", True),
        ("DC 15 to notice the statue; DC 24 (expert) to notice that it is trapped", "15", True),
        ("DC 20, or DC 15 Arcana to sense it", "20", True),
        ("DC 20 to see it, by an expert", "20", True),
    ],
)
def test_a_stealth_line_is_read_whole_or_marked(pathfinder, bring, line, read, is_marked):
    arrival = bring(pathfinder, hazard(stealth=line))
    assert in_short(arrival.record, ("notice_dc", "notice_rank")) == read
    assert bool(arrival.marks) == is_marked


@pytest.mark.parametrize(
    ("trigger", "offers"), [("The lid is lifted", 1), ("A step on the trap door", 0), ("A step", 0)]
)
def test_a_lock_is_offered_where_the_trigger_suggests_one(pathfinder, bring, trigger, offers):
    arrival = bring(pathfinder, hazard(trigger=trigger))
    assert ([each.fields for each in arrival.offers], arrival.marks) == (
        [("fitted_to",)] * offers,
        (),
    )


def test_a_pointer_into_the_book_is_no_note_for_players(pathfinder, bring):
    trap = bring(pathfinder, hazard(disable="DC 20 Thievery (see The Ambush)")).record
    assert not trap.way[0].note and "The Ambush" in trap.notes


@pytest.mark.parametrize(("how", "needs_tools"), [("with", True), ("without", False)])
def test_tools_are_needed_where_the_text_says_so(pathfinder, bring, how, needs_tools):
    text = hazard(disable=f"DC 20 Thievery to jam it {how} thieves' tools")
    assert bring(pathfinder, text).record.needs_tools == needs_tools


@pytest.mark.parametrize(
    ("effect", "read", "is_marked"),
    [
        ("dart +12 ranged (2d4+1 P plus sleep); Will DC 14 negates sleep", "2d4+1 12", False),
        ("pit (2d6 falling damage); Reflex DC 11 avoids", "2d6 reflex 11 True", False),
        ("blast (2d6 F plus 1d6 B); Reflex DC 11 half", "2d6 plus 1d6 reflex 11", False),
        ("arc (2d6 E plus stun); Fortitude DC 11 negates stun", "2d6 fortitude 11 True", True),
    ],
)
def test_a_starfinder_trap_has_its_save_or_its_attack(starfinder, bring, effect, read, is_marked):
    arrival = bring(starfinder, f"{STARFINDER_PDF.partition('Effect')[0]}Effect {effect}")
    fields = ("damage", "save", "save_dc", "save_negates", "attack")
    assert (in_short(arrival.record, fields), bool(arrival.marks)) == (read, is_marked)


@pytest.mark.parametrize(
    ("line", "read"),
    [
        ("It resets after 2 hours if it isn't disabled.", (7200, False)),
        ("Once the statue is triggered, it needs an hour to recharge.", (3600, False)),
        ("The vines must rest for 2 hours before they can bite again.", (7200, False)),
        ("After biting, it can't bite again for 1 hour.", (3600, False)),
        ("If the keeper still lives, she winds it.", (None, False)),
        ("1 minute, while nothing stirs.", (None, False)),
        ("If the idol isn't destroyed, it returns after 1 month.", (30 * 86400, False)),
        ("It stops 1 minute after all leave but resets immediately.", (None, True)),
        ("It resets automatically over the next hour.", (3600, False)),
        ("Once it uses its reaction, it resets after 1 minute.", (60, False)),
        ("It resets automatically at the end of a turn.", (None, True)),
        ("A 10-minute Interact activity.", (None, False)),
        ("It resets automatically until it is disabled.", (None, True)),
        ("1 minute as the dust settles.", (60, False)),
        ("It resets after thirty minutes.", (1800, False)),
        ("It resets after 1 day unless the bones are buried.", (86400, False)),
        ("The guards can reset the trap in 10 minutes.", (None, False)),
        ("It must be reset by hand, but creatures can still fall in.", (None, True)),
        ("1 minute, as the dust settles.", (60, False)),
        ("It resets after 2 hours and is destroyed forever if the ghost rests.", (7200, False)),
        ("It resets automatically if triggered and doesn't reset if disabled.", (None, True)),
        ("It resets the instant after it's triggered.", (None, True)),
        ("It resets 1 minute after a victim climbs out.", (None, False)),
        ("Others can fall in. The net must be put back by hand.", (None, True)),
        ("The hole still swallows people, but its cover must be put back by hand.", (None, True)),
    ],
)
def test_a_reset_goes_on_the_clock_unless_it_waits_for_an_event(pathfinder, bring, line, read):
    arrival = bring(pathfinder, f"{hazard()}\nReset {line}")
    assert ((arrival.record.reset, arrival.record.persistent), arrival.marks) == (read, ())


@pytest.mark.parametrize(
    "line",
    [
        "It resets automatically. This takes 1 hour.",
        "Automatic (1 minute)",
        "It resets automatically overnight.",
        "It fades after 1 minute and resets the next day.",
        "It resets after 1 hour of sunlight.",
        "It resets after 1 hour. It must first be wound by hand.",
        "It can trigger any number of times.",
    ],
)
def test_a_reset_with_another_time_or_a_task_is_marked(pathfinder, bring, line):
    [mark] = bring(pathfinder, f"{hazard()}\nReset {line}").marks
    assert mark.fields == ("reset", "persistent")


@pytest.mark.parametrize(("traits", "read"), [("Trap", (21, False)), ("Complex Trap", (31, True))])
def test_a_bare_stealth_number_is_a_dc_or_a_doubtful_modifier(pathfinder, bring, traits, read):
    arrival = bring(pathfinder, hazard(stealth="21").replace("\n", f"\n{traits}\n", 1))
    assert (arrival.record.notice_dc, bool(arrival.marks)) == read


@pytest.mark.parametrize(("modifier", "fields"), [("+0", [("notice_dc",)]), ("+10", [])])
def test_a_stealth_far_below_the_hazards_level_is_marked(pathfinder, bring, modifier, fields):
    text = hazard("It wakes.\nRoutine It hums.", stealth=f"{modifier} (expert)")
    assert [mark.fields for mark in bring(pathfinder, text).marks] == fields
