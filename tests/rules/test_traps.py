"""A trap from noticing to harm, and devices with parts and stages, without a campaign."""

from fractions import Fraction

import pytest

from latchwork import BadInput, Forbidden
from latchwork.core.steps import tallies
from latchwork.rules import dnd5e, engineering, pathfinder2e, points, thievery
from latchwork.sheets.average_damage import average_damage
from latchwork.sheets.damage import damage_dice
from latchwork.sheets.devices import Device
from latchwork.sheets.effects import apply_beaten, apply_clock, apply_set_off, apply_step
from latchwork.sheets.noticing import awaits_notice, notice_chance, notice_checks
from latchwork.sheets.strikes import Hurt, missing_numbers, shared_out
from latchwork.sheets.traps import known_traps_on, live_traps_on
from latchwork.wording.entries import roll_text
from tests.rules.table import Scene, gauges, last_roll, make, maker, offered, play

PATHFINDER, ENGINEERING = pathfinder2e.RULESET, engineering.RULESET
REFLEX = {"save": "reflex", "save_dc": 20}


def trap(game=PATHFINDER, **values):
    return make(game, "device", "Trap", **{"kind": "trap", "dc": 20, **values})


def watcher(name, bonus, eyes="trained", **values):
    skill = [{"name": "perception", "bonus": bonus, "rank": eyes}]
    return make(PATHFINDER, "character", name, skill=skill, **values)


def strike(game, device, *script, rolled=None, **sheet):
    who = make(game, "character", "Ilse", **sheet)
    options = game.strike.bound(who, device, Scene(game, who, device))
    task = game.strike.task(**options, damage_rolled=rolled)
    task.permit()
    return play(task, *script)


def line(attempt):
    return attempt.ending.consequences[-1].line("Ilse")


@pytest.mark.parametrize(
    ("typed", "kept", "least", "most"),
    [
        (" 14 ", 14, 14, 14),
        ("14 damage", 14, 14, 14),
        ("20 + 3d6", "3d6+20", 23, 38),
        ("2d6 (Fire)", "2d6 (Fire)", 2, 12),
        ("3d6 reroll one 1, kh2", "3d6 reroll one 1, keep highest 2", 2, 12),
        ("2D6 Fire damage plus 1d4 poison", "2d6 fire plus 1d4 poison", 3, 16),
        ("2d6+3 piercing + 4 acid", "2d6+3 piercing plus 4 acid", 9, 19),
        ("1d8 cold iron, 1d4 and 2 fire", "1d8 cold iron plus 1d4 plus 2 fire", 4, 14),
    ],
)
def test_damage_can_come_in_pieces(typed, kept, least, most):
    assert trap(damage=typed).damage == trap(damage=kept).damage == kept
    assert (damage_dice(kept).lowest, damage_dice(kept).highest) == (least, most)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"damage": "lots"}, "must be a number"),
        ({"damage": "2d6 or 3d6"}, "must be a number"),
        ({"damage": "2d6 plus"}, "must be a number"),
        ({"damage": "-3"}, "must be a number"),
        ({"damage": "2d6 plus 1d6 persistent bleed"}, "belongs in `effect`"),
        ({"damage": "2d6 per round"}, "belongs in `effect`"),
        ({"save": "reflex"}, "A Reflex save needs a DC"),
        ({"save_dc": 20}, "give `save` too"),
        ({"basic": True}, "give `save` too"),
        ({"save": "reflx", "save_dc": 20}, "did you mean reflex"),
        ({**REFLEX, "attack": 9}, "either makes an `attack` or allows a `save`"),
        ({"notice_rank": "expert"}, "Give `notice_dc` too"),
        ({"force_dc": 20}, "only where `kind` is lock"),
        ({"kind": "lock", "fitted_to": "Door"}, "only where `kind` is trap"),
    ],
)
def test_a_trap_that_makes_no_sense_is_refused_with_the_cause(values, message):
    with pytest.raises(BadInput, match=message):
        trap(**values)


def test_an_engineering_device_from_an_older_file_keeps_both_kinds_of_damage():
    sheet = ENGINEERING.record_type("device")
    gantry = {"name": "Gantry", "kind": "structure", "damage": "slight", "attack_damage": None}
    grid = {"name": "Grid", "kind": "trap", "damage": None, "attack_damage": "3d6"}
    for read in (sheet.build, sheet.from_saved):
        assert (read(gantry).damage_suffered, read(gantry).damage) == ("slight", None)
        assert (read(grid).damage_suffered, read(grid).damage) == (None, "3d6")


# Noticing


def test_who_gets_a_check_depends_on_the_rank_to_notice():
    party = (
        watcher("Searcher", 9, "expert"),
        watcher("Idler", 9, "expert", searching=False),
        watcher("Finder", 9, "expert", searching=False, trap_finder=True, rank="master"),
        watcher("Novice", 9, trap_finder=True),
        make(PATHFINDER, "character", "Blank"),
    )

    def bonuses(**values):
        checks = notice_checks(trap(notice_dc=20, **values), Scene(PATHFINDER, *party))
        assert all(check.secret for check in checks.values())
        return {name: check.bonus for name, check in checks.items()}

    assert bonuses() == {"Searcher": 9, "Idler": 9, "Finder": 11, "Novice": 10}
    assert bonuses(notice_rank="expert") == {"Searcher": 9, "Finder": 11}
    assert bonuses(notice_rank="expert", kind="lock") == {"Searcher": 9, "Finder": 11}


def test_the_partys_chance_to_notice_is_exact_or_left_to_the_gm():
    pit, blank = trap(notice_dc=20), make(PATHFINDER, "character", "Blank")
    scene = Scene(PATHFINDER, watcher("A", 9), watcher("B", 4), blank)
    assert notice_chance(pit, scene) == 1 - Fraction(1, 2) * Fraction(3, 4)
    assert notice_chance(pit.replace(notice_rank="master"), scene) == 0
    assert notice_chance(pit, Scene(PATHFINDER, blank)) is notice_chance(trap(), scene) is None
    assert awaits_notice(pit)
    assert not awaits_notice(pit.after_search([]))
    assert pit.after_search(["A"]).after_search(["B", "A"]).noticed_by == ("A", "B")


def test_only_an_engineer_who_searches_can_notice():
    juno = make(ENGINEERING, "character", "Juno", skill="Perception, bonus 0")
    grid = trap(ENGINEERING, notice_dc=20)
    assert notice_chance(grid, Scene(ENGINEERING, juno)) == Fraction(1, 20)
    assert notice_chance(grid, Scene(ENGINEERING, juno.replace(searching=False))) == 0


# Trapped locks, and going off


@pytest.mark.parametrize("game", [PATHFINDER, ENGINEERING, points.RULESET, thievery.RULESET])
def test_a_fitted_trap_guards_its_lock_until_it_is_spent_or_beaten(game):
    box = make(game, "device", "Box")
    needle = make(game, "device", "Needle", kind="trap", fitted_to="Box")
    scene = Scene(game, box, needle)
    needle.validate_among(scene)
    assert (live_traps_on(box, scene), known_traps_on(box, scene)) == ([needle], [])
    assert known_traps_on(box, Scene(game, box, needle.replace(shown=True)))
    assert live_traps_on(box, Scene(game, *apply_set_off(scene, needle, []).all(Device))) == []
    assert live_traps_on(box, Scene(game, *apply_beaten(scene, needle).all(Device))) == []
    with pytest.raises(BadInput, match="cannot be fitted to itself"):
        needle.replace(fitted_to="Needle").validate_among(scene)
    with pytest.raises(BadInput, match="only to a lock, and the `kind` of Box is trap"):
        needle.validate_among(Scene(game, box.replace(kind="trap")))


def test_a_trap_that_needs_no_check_guards_its_lock_only_until_it_is_known():
    box, wire = make(PATHFINDER, "device", "Box"), trap(dc=None, no_check=True, fitted_to="Box")
    assert (PATHFINDER.jobs_on(wire), live_traps_on(box, Scene(PATHFINDER, wire))) == ([], [wire])
    known = Scene(PATHFINDER, wire.replace(shown=True))
    assert live_traps_on(box, known) == known_traps_on(box, known) == []


def test_a_trap_that_is_set_off_or_marked_spent_resets_on_the_clock():
    rune = trap(reset="1 min", effect="It burns.", routine="It burns again.")
    fired = apply_set_off(Scene(PATHFINDER, rune), rune, ["Ilse", "Dorrin"], now=30)
    [told] = fired.news
    assert told.secret
    assert "Its routine: It burns again." in told.text
    assert apply_clock(fired, 89).changed == {}
    assert apply_clock(fired, 90).changed["Trap"].is_live_trap
    marked = rune.replace(state="spent")
    assert marked.edited_at(rune, 30).resets_at == 90
    assert marked.edited_at(marked, 30).resets_at is None


@pytest.mark.parametrize(
    ("face", "told"),
    [
        (2, "Ilse critically fails, and takes 30 damage."),
        (11, "Ilse fails, and takes 15 damage."),
        (12, "Ilse succeeds, and takes 7 damage."),
        (20, "Ilse critically succeeds, and takes no damage."),
    ],
)
def test_a_basic_save_takes_its_share(face, told):
    rune = trap(**REFLEX, basic=True, damage="4d6")
    assert line(strike(PATHFINDER, rune, face, rolled=15, reflex=8)) == told


def test_any_other_pathfinder_save_gives_only_its_degree():
    assert line(strike(PATHFINDER, trap(**REFLEX, damage=9), 11, reflex=8)) == "Ilse fails."


def test_a_hero_point_rolls_a_save_again_once_but_never_an_attack():
    rune, sheet = trap(**REFLEX, basic=True, damage=10), {"reflex": 8, "ac": 20, "hero_points": 2}
    saved = strike(PATHFINDER, rune, 11, "hero-point", 2, **sheet)
    assert (line(saved), tallies(saved.consequences)) == (
        "Ilse critically fails, and takes 20 damage.",
        {"hero_points": 1},
    )
    hit = strike(PATHFINDER, trap(attack=12, damage=10), 18, **sheet)
    assert line(hit) == "Ilse is critically hit, and takes 20 damage."


def test_trap_finder_helps_against_attacks_and_on_saves():
    sheet = {"reflex": 8, "ac": 20, "trap_finder": True}
    assert line(strike(PATHFINDER, trap(attack=10), 10, **sheet)) == "Ilse is missed."
    assert line(strike(PATHFINDER, trap(**REFLEX), 11, **sheet)) == "Ilse succeeds."


@pytest.mark.parametrize("game", [PATHFINDER, ENGINEERING, dnd5e.RULESET], ids=lambda it: it.name)
def test_an_attack_is_against_ac(game):
    attempt = strike(game, trap(game, attack=10), 5, ac=20)
    assert "= 15 against AC 20" in roll_text(last_roll(attempt))


def test_a_missing_number_is_named_and_nothing_is_rolled_without_it():
    blank = make(PATHFINDER, "character", "Ilse")
    listed = make(PATHFINDER, "character", "Ilse", skill="Reflex, bonus 3")
    assert missing_numbers(trap(**REFLEX), blank) == ("reflex",)
    assert missing_numbers(trap(attack=5), blank) == ("ac",)
    assert missing_numbers(trap(damage=5), blank) == missing_numbers(trap(**REFLEX), listed) == ()
    with pytest.raises(Forbidden, match="needs their Reflex save"):
        strike(PATHFINDER, trap(**REFLEX))


@pytest.mark.parametrize(
    ("values", "script", "told"),
    [
        (REFLEX, [15], "Ilse succeeds, and takes 4 damage."),
        ({**REFLEX, "save_negates": True}, [15], "Ilse succeeds, and takes no damage."),
        ({"attack": 50}, [1], "Ilse is missed, and takes no damage."),
        ({"attack": 0}, [20], "Ilse is hit, and takes 9 damage."),
        ({"attack": 5}, [20, (1, 2)], "Ilse is critically hit, and takes 15 damage."),
        ({}, [], "Ilse is caught, and takes 9 damage."),
    ],
)
def test_an_engineering_trap_strikes_by_its_own_rules(values, script, told):
    grid = trap(ENGINEERING, damage="2d6+3", **values)
    assert line(strike(ENGINEERING, grid, *script, rolled=9, reflex=5, ac=25)) == told


def test_an_engineer_reacts_against_the_attacks_total_and_can_shield_the_rest():
    grid, sheet = trap(ENGINEERING, attack=10, damage=21), {"ac": 15, "bonus": 30}
    blunted = strike(ENGINEERING, grid, 15, 1, ranks=15, **sheet)
    assert last_roll(blunted).dc == 25
    assert line(blunted) == "Ilse is hit, blunts the blow, and takes 10 damage."
    shield = strike(ENGINEERING, grid, 15, "shield", 15, ranks=20, trapfinding=True, **sheet)
    hurts = {
        "Ilse": shield.consequences[-1],
        "Bo": Hurt("is hit", 21),
        "Cy": blunted.consequences[-1],
    }
    assert [hurt.amount for hurt in shared_out(hurts).values()] == [10, 10, 10]


@pytest.mark.parametrize(
    ("game", "values", "sheet", "average"),
    [
        # Of 20 faces, 2 double the damage, 9 take it all, 8 halve it and 1 avoids it.
        (PATHFINDER, {**REFLEX, "basic": True}, {"reflex": 8}, Fraction(13 * 7 + 8 * 3, 40)),
        (PATHFINDER, REFLEX, {"reflex": 8}, None),
        (PATHFINDER, {"attack": 5}, {}, None),
        (ENGINEERING, {"attack": 5}, {"ac": 16}, Fraction((9 + 2) * 7, 40)),
        # She fails the save; then 9 faces take it all, 10 halve it and 1 avoids it.
        (ENGINEERING, REFLEX, {"reflex": -5, "ranks": 15, "bonus": 10}, Fraction(9 * 7 + 30, 40)),
    ],
)
def test_the_average_damage_rounds_each_half_down_and_spends_nothing(game, values, sheet, average):
    luck = {"hero_points": 1} if game is PATHFINDER else {}
    who, device = (
        make(game, "character", "Ilse", **sheet, **luck),
        trap(game, damage="1d6", **values),
    )
    assert average_damage(game, Scene(game, who, device), device, who) == average


# Pathfinder's work on a device


def work(device, skill, /, *script, rules=PATHFINDER.settings, **sheet):
    """An attempt by the way that uses `skill`, and the device as it leaves it."""
    who = make(PATHFINDER, "character", "Ilse", **sheet)
    scene = Scene(PATHFINDER, who, device)
    scene.rules = rules
    job = job_for(device, skill)
    assert job.closed(device) is None
    task = job.task(**job.bound(who, device, scene), rules=rules)
    task.permit()
    attempt = play(task, *script)
    done = [each for entry in attempt.log for each in entry.all_consequences]
    return attempt, apply_step(PATHFINDER, scene, who, device, done, way=job.way).current(device)


def job_for(device, skill):
    jobs = PATHFINDER.jobs_on(device)
    return next(job for job in jobs if getattr(job.way_on(device), "skill", "Athletics") == skill)


def test_parts_that_need_one_success_each_show_only_the_parts_done():
    attempt, _ = work(trap(successes=1, parts=4), "Thievery", "success")
    assert gauges(attempt) == {"Parts done": 1}


def test_a_critical_success_counts_for_one_part_only():
    attempt, pit = work(trap(successes=2, parts=2), "Thievery", "success", "critical success")
    assert (gauges(attempt), pit.earned) == ({"Successes": 0, "Parts done": 1}, (2,))
    assert work(pit, "Thievery", "critical success")[1].state == "disabled"


def test_a_stage_opens_only_when_the_one_before_is_done():
    ways = ["Acrobatics, dc 15, rank untrained", "Thievery, dc 20, stage 3"]
    rune = trap(dc=None, way=ways, persistent=True)
    assert "earlier stage" in job_for(rune, "Thievery").closed(rune)
    attempt, near = work(rune, "Acrobatics", "success")
    assert (attempt.ending.id, near.state, near.status()) == (
        "stage-done",
        "working",
        ("stage 2 of 2",),
    )
    assert "already done" in job_for(near, "Acrobatics").closed(near)
    assert work(near, "Thievery", "success")[1].state == "disabled"
    assert work(near, "Thievery", "critical failure")[1].open_stage == 1
    forgiving = PATHFINDER.settings.replace(going_off_loses_successes=False)
    assert work(near, "Thievery", "critical failure", rules=forgiving)[1].open_stage == 3


def test_pooled_ways_share_a_count_and_each_says_how_many_it_needs():
    ways = ["Thievery, dc 20, successes 4", "Arcana, dc 20, successes 3, rank untrained"]
    haunt = trap(dc=None, way=ways, pooled=True)
    _, begun = work(haunt, "Thievery", "critical success")
    assert work(begun, "Arcana", "success")[1].state == "disabled"
    assert work(begun.replace(pooled=False), "Arcana", "success")[1].state == "working"
    _, nearly = work(begun, "Thievery", "success")
    assert work(nearly, "Arcana")[0].ending is None


def test_a_trap_that_waits_to_reset_can_be_disabled_and_cannot_go_off():
    _, spent = work(trap(reset="1 min", successes=2), "Thievery", "critical failure")
    attempt, begun = work(spent, "Thievery", "critical failure", "success")
    assert (attempt.ending, begun.earned, begun.resets_at) == (None, (1,), 60)
    assert work(begun, "Thievery", "success")[1].due is None
    assert job_for(spent, "Thievery").closed(spent.replace(resets_at=None)) == "Trap is spent."


def test_tools_matter_only_on_a_trap_that_needs_them():
    assert work(trap(), "Thievery", tools="improvised")[0].step.check.bonus == 0
    assert work(trap(needs_tools=True), "Thievery", tools="improvised")[0].step.check.bonus == -2
    with pytest.raises(Forbidden, match="takes thieves' tools"):
        work(trap(needs_tools=True), "Thievery", tools="broken")


def test_on_a_secret_roll_a_hero_point_is_spent_blind():
    hidden = trap(rolls="secret")
    assert offered(work(hidden, "Thievery", hero_points=1)[0])[:2] == ["roll", "hero-point"]
    assert work(hidden, "Thievery", "roll", 1, hero_points=1)[0].ending.id == "set-off"
    blind, _ = work(hidden, "Thievery", "hero-point", 1, 20, hero_points=1)
    assert (blind.ending.id, tallies(blind.consequences)) == ("disabled", {"hero_points": 1})


def test_forcing_makes_a_noise_can_jam_the_door_and_breaks_it():
    door = make(PATHFINDER, "device", "Door", force_dc=15, key_only=True)
    assert [job.id for job in PATHFINDER.jobs_on(door)] == ["force-open"]
    attempt, jammed = work(door, "Athletics", 2, 2, skill="Athletics, bonus 3")
    assert (tallies(attempt.consequences), jammed.stuck) == ({"noise": 2}, True)
    assert work(jammed, "Athletics", crowbar=True)[0].step.check.modifiers == {"jammed": -2}
    assert work(jammed, "Athletics", "success")[1].status() == ("broken",)
    assert work(jammed, "Athletics", "critical success")[1].status() == ()


def test_the_jam_does_not_stack_with_a_botched_aid():
    force = maker("pathfinder2e force-open", bonus=0, dc=15, crowbar=True, aid_bonus=0)
    assert play(force(), 1).step.check.bonus == -1
    assert play(force(stuck=True), 1).step.check.bonus == -2
    assert play(force(stuck=True), 15).step.check.bonus == -1
