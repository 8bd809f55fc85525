"""A hazard that is changed at random is read rightly or marked, and is never wrong in silence."""

import random

from latchwork.game import Document
from latchwork.rules.pathfinder2e.importers import stat_block
from tests.imports.samples import WEB_PAGE

BELL = {
    "way": [("thievery", 19, "expert", 2), ("religion", 22, "trained", 1)],
    "notice_dc": 21,
    "notice_rank": "trained",
    "damage": "2d8+4",
    "save": "fortitude",
    "save_dc": 20,
    "basic": True,
    "attack": None,
    "reset": "10 minutes",
    "persistent": None,
}
MORE_WAYS = (
    ", or DC {dc} {skill} ({rank}) to crack the rim",
    ", or {skill} DC {dc} ({rank}) to crack the rim",
    "; DC {dc} {skill} ({rank}) cracks the rim",
    ". Anyone can also crack the rim with a DC {dc} {skill} check ({rank})",
    " (or DC {dc} {skill}, {rank}, from above)",
    ". A {rank} in {skill} automatically learns how to crack it (DC {dc})",
    ", or damage to the rim and a DC {dc} {skill} check by a {rank}",
    ". The ghost takes 2 damage and flees from a {rank} who beats {dc} with {skill}",
)
COUNTS = (
    "{n} times to muffle the clapper",
    "to muffle the clapper ({n} successes)",
    "to muffle the clapper, {n} times over",
    "to muffle the clapper without fail {n} times",
    "to muffle the clapper before it swings on {n} occasions",
)
RESETS = (
    "The bell resets after {time}.",
    "After it has been set off, the bell is ready in {time}.",
    "When it has fired, it needs {time}.",
    "It is silent until {time} have passed.",
    "It winds down, and is not ready for {time}.",
    "If it was only triggered, it resets in {time}.",
    "The bell swings back (this takes {time}).",
)
RESETS_AT_ONCE = ("It is ready again straight away.", "It never stops listening.", "Immediate")
MORE_DAMAGE = (
    " and {dice} mental damage",
    ", then {dice} mental damage",
    " along with {dice} psychic damage",
    ", with echoes for {dice} more",
)


def add_a_way(rng, text, right):
    skill, rank = rng.choice(("Athletics", "Arcana", "Crafting")), rng.choice(("trained", "master"))
    dc = rng.choice((19, 22, 25))
    words = rng.choice(MORE_WAYS).format(dc=dc, skill=skill, rank=rank)
    right["way"] = [*right["way"], (skill.lower(), dc, rank, 1)]
    return text.replace("ringer’s ghost", f"ringer’s ghost{words}")


def change_a_count(rng, text, right):
    word, count = rng.choice((("three", 3), ("4", 4), ("five", 5)))
    right["way"] = [("thievery", 19, "expert", count), *right["way"][1:]]
    return text.replace("twice to muffle the clapper", rng.choice(COUNTS).format(n=word))


def reword_the_reset(rng, text, right):
    right["reset"] = time = rng.choice(("3 rounds", "20 minutes", "2 days"))
    words = rng.choice((*RESETS, *RESETS_AT_ONCE))
    if words in RESETS_AT_ONCE:
        right.update(reset=None, persistent=True)
    return text.replace("Reset 10 minutes", f"Reset {words.format(time=time)}")


def add_damage(rng, text, right):
    dice = rng.choice(("1d6", "2d8+4"))
    right["damage"] += f" plus {dice}"
    return text.replace("sonic damage", "sonic damage" + rng.choice(MORE_DAMAGE).format(dice=dice))


def reword_the_save(rng, text, right):
    forms = ("basic Will save, DC 24", "DC 24 Will save for half", "Will DC 24; it is a basic save")
    right.update(save="will", save_dc=24)
    return text.replace("DC 20 basic Fortitude save", rng.choice(forms))


def reword_the_stealth(rng, text, right):
    right["notice_rank"] = "master"
    forms = ("DC 21 (master)", "DC 21 for a master", "DC 21 to hear it (master)")
    return text.replace("DC 21 (trained)", rng.choice(forms))


MUTATIONS = (
    *(add_a_way, change_a_count, reword_the_reset),
    *(add_damage, reword_the_save, reword_the_stealth),
)


def silent_errors(text, right):
    [reading] = stat_block.read(Document(text))
    marked = {field for mark in reading.to_check for field in mark.fields}
    ways = [(w["skill"], w["dc"], w["rank"], w["successes"]) for w in reading.values["way"]]
    read = {**reading.values, "way": ways}
    return {field for field in right if read.get(field) != right[field]} - marked


def test_the_hazard_that_is_changed_is_right_and_needs_no_mark():
    assert stat_block.read(Document(WEB_PAGE))[0].to_check == []
    assert silent_errors(WEB_PAGE, BELL) == set()


def test_a_changed_hazard_is_right_or_marked_at_the_field():
    rng = random.Random(1)
    for _ in range(300):
        text, right = WEB_PAGE, dict(BELL)
        for mutate in rng.sample(MUTATIONS, 2):
            before, text = text, mutate(rng, text, right)
            assert text != before
        assert silent_errors(text, right) == set(), text
