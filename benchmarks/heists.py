"""The heist planner beside Storm, on heists that nothing was tuned on, and at the table."""

import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import median

import tomli_w

import latchwork
from benchmarks.heist_model import points_heist
from benchmarks.timing import LATCHWORK, ms, output_of, print_table, race, timed
from latchwork.campaign import Campaign
from latchwork.rules.registry import BUILT_IN
from latchwork.wording.heist_report import whole_heist_report
from tests.heist.support import play_on_the_advice

ATTENTION = 2
ROWS = [((3, 3), 4, 30), ((3, 3, 2), 5, 35), ((3, 3, 3, 3), 6, 50)]
"""Each character's picks, the number of devices, and the rounds."""
COLUMNS = ("heist", "Latchwork", "Storm", "as fast")
DRAWS = 3
SIZES = ((3, 5, DRAWS), (5, 10, 1))
"""The characters, the devices and the number of heists that are drawn."""


def save(folder, ruleset, party, devices, **route):
    devices = [{"name": f"Device {at}", **values} for at, values in enumerate(devices, 1)]
    terms = {name: value for name, value in route.items() if value}
    steps = [device["name"] for device in devices if "fitted_to" not in device]
    scene = {
        "ruleset": ruleset,
        "character": [{"name": f"Thief {at}", **values} for at, values in enumerate(party, 1)],
        "device": devices,
        "route": [{"name": "Heist", "steps": steps, **terms}],
    }
    path = Path(folder) / "scene.toml"
    path.write_text(tomli_w.dumps(scene), "utf-8")
    return path


def points_row(folder, picks, count, rounds):
    """A row's label, its scene and its PRISM model."""
    party = [(6 - at, stock) for at, stock in enumerate(picks)]
    devices = [(4 + at % 3, 2 + at % 2) for at in range(count)]
    model = Path(folder) / "heist.prism"
    model.write_text(points_heist(party, devices, rounds, ATTENTION), "utf-8")
    scene = save(
        folder,
        "points",
        [{"dex": dex, "aptitude": True, "picks": stock} for dex, stock in party],
        [{"successes": successes, "failures": failures} for successes, failures in devices],
        within=f"{rounds} rounds",
        limits={"attention": ATTENTION},
    )
    return f"{len(party)} characters, {count} devices, {rounds} rounds", scene, model


def ask_storm(model):
    """The chance in floats, and the number of states."""
    import stormpy

    program = stormpy.parse_prism_program(str(model))
    properties = stormpy.parse_properties('Pmax=? [F "goal"]', program)
    built = stormpy.build_model(program, properties)
    result = stormpy.model_checking(built, properties[0], only_initial_states=True)
    return result.get_value(built.initial_states[0]), built.nr_states


def whole_party(scene):
    heist = latchwork.heist(scene)
    if heist.is_floor:
        raise AssertionError(f"{scene}: the plan leaves someone out")
    return heist.success


def beside_storm(folder, row):
    """Storm runs once, since it takes seconds or minutes."""
    label, scene, model = points_row(folder, *row)
    [(ours, chance)] = race(lambda: whole_party(scene), fewest=5)
    [(theirs, (their_chance, states))] = race(lambda: ask_storm(model), seconds=0, fewest=1)
    if abs(chance - their_chance) > 1e-9:
        raise AssertionError(f"{label}: Latchwork gives {chance} and Storm {their_chance}")
    storm, ratio = f"{theirs:.1f} s, {states / 1e6:.1f} million states", theirs / ours
    return label, ms(ours), storm, f"{ratio:.0f}×"


def megabytes(whose):
    peak = resource.getrusage(whose).ru_maxrss
    return f"{peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB"


def alone(folder, row):
    label, scene, _ = points_row(folder, *row)
    seconds = timed(lambda: whole_party(scene), fewest=2)
    return label, f"{ms(seconds)}, {megabytes(resource.RUSAGE_SELF)}", "–", "–"


def drawn_heist(folder, ruleset, draw, characters, devices, has_deadline):
    between, pick = draw.randint, draw.choice
    sheets = {
        "points": lambda: (
            {"dex": between(4, 8), "aptitude": True, "picks": between(2, 3), "weapons": ["knife"]},
            {"successes": between(3, 6), "failures": between(2, 3)},
        ),
        "thievery": lambda: (
            {"bonus": between(9, 15), "ranks": between(1, 3)}
            | {"strain": between(0, 2), "sup": between(0, 2)},
            {"level": between(2, 8), "complex": between(0, 3) == 0},
        ),
        "engineering": lambda: (
            {"bonus": between(14, 22), "ranks": between(3, 12), "in_combat": True},
            {"dc": between(18, 28), "checks": between(1, 3), "rounds": pick(["1", "1d4"])},
        ),
        "pathfinder2e": lambda: (
            {"bonus": between(9, 14), "spare_picks": between(0, 2)},
            {"dc": between(16, 24), "successes": between(1, 4)},
        ),
        "dnd5e": lambda: (
            {"bonus": between(4, 9), "inspiration": pick([True, False]), "bardic": pick([0, 8])}
            | {"luck": pick([True, False]), "guidance": pick([True, False])},
            {"dc": between(12, 20)},
        ),
    }[ruleset]
    seconds_each = {"points": 36, "thievery": 330, "engineering": 18, "dnd5e": 9}.get(ruleset, 24)
    return save(
        folder,
        ruleset,
        [sheets()[0] for _ in range(characters)],
        [{"kind": pick(["lock", "trap"]), **sheets()[1]} for _ in range(devices)],
        within=f"{devices * seconds_each}s" if has_deadline else None,
        limits={"set_off": 1, **({"attention": 3} if ruleset == "points" else {})},
    )


def untuned(folder, ruleset, characters, devices, draws):
    """The slowest of a few, with and without a deadline, and the fewest characters planned for."""
    cells = []
    for has_deadline in (True, False):
        draw, times, crews = Random(f"{ruleset} {characters}"), [], []
        for _ in range(draws):
            scene = drawn_heist(folder, ruleset, draw, characters, devices, has_deadline)
            [(seconds, heist)] = race(lambda s=scene: latchwork.heist(s), seconds=0, fewest=1)
            times.append(seconds)
            crews.append(len({name for name, _ in heist.crew}) if heist.is_floor else characters)
        floor = f", a floor from {min(crews)}" if min(crews) < characters else ""
        cells.append(ms(max(times)) + floor)
    return f"`{ruleset}`, {characters} characters, {devices} devices", *cells


def hidden_traps(folder, characters, pairs):
    """A Pathfinder route of locks and traps: every trap known, and then every trap hidden.

    Every other hidden trap is fitted to the lock that follows it, and is left off the route.
    """
    draw = Random(f"hidden {characters}")
    between = draw.randint
    party = [
        {"bonus": between(10, 15), "spare_picks": between(0, 1), "hero_points": between(0, 1)}
        | {"reflex": between(6, 12), "skill": [{"name": "perception", "bonus": between(7, 13)}]}
        for _ in range(characters)
    ]
    harm = {"damage": "3d6", "save": "reflex", "save_dc": 20, "basic": True}
    devices = [
        {"dc": between(16, 22), "successes": between(1, 3), **kind}
        for _ in range(pairs)
        for kind in ({"kind": "trap", **harm}, {})
    ]
    hidden = [dict(device) for device in devices]
    for at in range(0, len(hidden), 2):
        hidden[at]["notice_dc"] = between(18, 26)
        hidden[at] |= {"fitted_to": f"Device {at + 2}"} if at % 4 else {}
    times = []
    for scene_devices in (devices, hidden):
        terms = {"within": f"{pairs * 42}s", "limits": {"set_off": 1}}
        scene = save(folder, "pathfinder2e", party, scene_devices, **terms)
        times += [
            timed(lambda scene=scene: whole_party(scene), fewest=2),
            timed(lambda scene=scene: whole_heist_report(latchwork.heist(scene)), fewest=1),
        ]
    cells = (
        f"{ms(known)}, {ms(unknown)}, {unknown / known:.1f}×"
        for known, unknown in zip(times[:2], times[2:], strict=True)
    )
    return f"{characters} characters, {2 * pairs} devices", *cells


def at_the_table(folder, ruleset):
    """A ready example: its command, its first solve, and the advice after each step of play."""
    times = []

    def timed_guidance(gm):
        began = time.perf_counter()
        guidance = gm.guidance()
        times.append(time.perf_counter() - began)
        return guidance

    with Campaign.create(Path(folder) / ruleset, ruleset, example=True, dice=Random(1)) as campaign:
        brief, whole = (
            timed(
                lambda flags=flags: output_of(LATCHWORK, "heist", campaign.path, *flags), fewest=1
            )
            for flags in (["--brief"], [])
        )
        campaign.start_heist()
        play_on_the_advice(campaign, timed_guidance)
    first, *later = times
    return f"`{ruleset}`", *map(ms, (brief, whole, first, median(later), max(later)))


def peak_memory(*command):
    """Run a command, and give the most megabytes that all its processes have held at once."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True) as running:
        while running.poll() is None:
            asking = "ps", "-o", "rss=", "-g", str(running.pid)
            sizes = subprocess.run(asking, check=False, capture_output=True).stdout.split()
            peak = max(peak, sum(map(int, sizes)))
            with suppress(subprocess.TimeoutExpired):
                running.wait(0.2)
    if running.returncode:
        raise subprocess.CalledProcessError(running.returncode, command)
    return peak * 1024 / 1e6


def long_report(folder, ruleset, devices):
    """Six characters and an hour, run once as a command."""
    scene = drawn_heist(folder, ruleset, Random(devices), 6, devices, has_deadline=True)
    command = LATCHWORK, "heist", scene, "--within", "1h"
    (brief, _), (whole, peak) = race(
        lambda: output_of(*command, "--brief"), lambda: peak_memory(*command), seconds=0, fewest=1
    )
    cells = ms(brief), ms(whole), f"{whole / brief:.1f}×", f"{peak:.0f} MB"
    return f"`{ruleset}`, {devices} devices", *cells


def run():
    with tempfile.TemporaryDirectory() as folder:
        # Ours come first, so that the peak memory is not Storm's.
        larger = [alone(folder, row) for row in ROWS[1:]]
        print_table("Heists beside Storm", COLUMNS, [beside_storm(folder, ROWS[0]), *larger])
        print_table(
            "Heists that nothing was tuned on",
            ("heist", "with a deadline", "without"),
            (
                *(untuned(folder, game, *size) for size in SIZES for game in BUILT_IN),
                untuned(folder, "dnd5e", 4, 8, DRAWS),
            ),
        )
        print_table(
            "Hidden traps",
            ("Pathfinder heist", "the chance: known, hidden", "the whole report: known, hidden"),
            (hidden_traps(folder, *size) for size in ((3, 3), (4, 6))),
        )
        print_table(
            "The ready examples' heists",
            ("game", "`--brief`", "whole report", "first solve", "after a step", "slowest step"),
            (at_the_table(folder, ruleset) for ruleset in BUILT_IN),
        )
        print_table(
            "The whole report on a long heist",
            ("heist", "`--brief`", "whole report", "ratio", "memory, all processes"),
            (long_report(folder, game, devices) for game in BUILT_IN for devices in (24, 30)),
        )
