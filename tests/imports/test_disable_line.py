"""Disable lines, in every wording that we know of."""

import pytest

from latchwork.game.published.disable_line import read_disable_line
from latchwork.rules.pathfinder2e.importers.hazard import SKILLS

PLAIN = {
    "DC 20 Religion twice to weaken the spirit": "religion 20 None 2",
    "DC 20 Arcana to bind it; two successes required, or dispel magic": "arcana 20 None 2",
    "DC 20 Arcana to bind it, three successes total": "arcana 20 None 3",
    "DC 20 Thievery to flip the safety switch": "thievery 20 None 1",
    "DC 20 Arcana to bind it. Checks must be attempted from adjacent squares.": "arcana 20 None 1",
    "DC 20 (master) Diplomacy or Deception to calm it": (
        "diplomacy 20 master 1; deception 20 master 1"
    ),
    "DC 20 Arcana or Occult (expert) to bind it": "arcana 20 expert 1; occultism 20 expert 1",
    "DC 20 Religion to free the souls with the required rite": "religion 20 None 1",
    "DC 20 Religion to put it temporarily to rest until it resets": "religion 20 None 1",
    "DC 20 Thievery to jam it (can only be done from the ledge)": "thievery 20 None 1",
    "DC 20 Thievery to jam it. Once disabled, it hums for 2 rounds.": "thievery 20 None 1",
    "DC 20 Nature to douse it; on the sixth success, the flames go out": "nature 20 None 6",
    "DC 20 Thievery to cut it, Mining or Labor Lore DC 18 to prop it": (
        "thievery 20 None 1; mining lore 18 None 1; labor lore 18 None 1"
    ),
    "DC 20 Arcana or DC 20 Nature (both expert) to bind it": (
        "arcana 20 expert 1; nature 20 expert 1"
    ),
    "DC 20 Thievery (no minimum proficiency) to cut it": "thievery 20 untrained 1",
    "Any three of the following: DC 20 Arcana to bind it or DC 21 Nature to calm it": (
        "arcana 20 None 3; nature 21 None 3; pooled"
    ),
    "DC 20 Thievery to move the lever. The thief must be adjacent to it.": "thievery 20 None 1",
    "DC 20 Arcana to bind it. Each check takes a while, and ending it requires three successes.": (
        "arcana 20 None 3"
    ),
    "DC 20 Thievery to cut the cord": "thievery 20 None 1",
    "Thievery DC 20 (expert) on the hinge.": "thievery 20 expert 1",
    "dc 20 thievery, expert": "thievery 20 expert 1",
    "Thievery (DC 20, master) to cut it": "thievery 20 master 1",
    "Thievery (DC 20) to cut it": "thievery 20 None 1",
    "Thievery (trained) DC20 twice": "thievery 20 trained 2",
    "DC 20 Thievery(expert) (3 successes)": "thievery 20 expert 3",
    "A successful DC 20 Thievery check (expert or better) to cut it": "thievery 20 expert 1",
    "DC 20 Old Harbour Lore (trained) to recall it": "old harbour lore 20 trained 1",
    "three DC 20 Arcana or Nature checks to soothe it": (
        "arcana 20 None 3; nature 20 None 3; pooled"
    ),
    "two Thievery DC 18 (trained) checks to plug it": "thievery 18 trained 2",
    "DC 22 Arcana, Nature, or Religion (expert) to bind it": (
        "arcana 22 expert 1; nature 22 expert 1; religion 22 expert 1"
    ),
    "DC 22 Arcana (expert) or Nature (master) to bind it": "arcana 22 expert 1; nature 22 master 1",
    "Nature (trained) or Thievery (expert) DC 20 to prune it": (
        "nature 20 trained 1; thievery 20 expert 1"
    ),
    "DC 20 Arcana (expert) or DC 22 Nature to bind it": "arcana 20 expert 1; nature 22 None 1",
    "DC 20 Arcana twice to calm its nature, DC 25 Society 3 times to shame it": (
        "arcana 20 None 2; society 25 None 3"
    ),
    "DC 20 Arcana to bind or banish it; or DC 25 Nature to calm it": (
        "arcana 20 None 1; nature 25 None 1"
    ),
    "DC 20 Arcana to bind it. Alternatively, DC 25 Nature to calm it": (
        "arcana 20 None 1; nature 25 None 1"
    ),
    "Thievery DC 20 to cut it, or DC 25 (expert) to save it": (
        "thievery 20 None 1; thievery 25 expert 1"
    ),
    "Thievery DC 20 once on the rope and once on the pulley": "thievery 20 None 1 ×2",
    "DC 20 Nature to calm each of the three hives": "nature 20 None 1 ×3",
    "DC 20 Thievery twice to shut a vent": "thievery 20 None 2 ×4",
    "DC 20 Thievery to shut each vent, or DC 25 Arcana to end the trap": (
        "thievery 20 None 1 ×4; arcana 25 None 1"
    ),
    "DC 20 Thievery to shut one of the vents. When all four are shut, it stops.": (
        "thievery 20 None 1 ×4"
    ),
    "DC 15 Stealth to creep past, followed by DC 20 Arcana or Nature to erase it": (
        "stealth 15 None 1; then arcana 20 None 1; then nature 20 None 1"
    ),
    "DC 20 Arcana to bind it or DC 21 Nature to calm it; two total successes are needed": (
        "arcana 20 None 2; nature 21 None 2; pooled"
    ),
    "DC 20 Arcana or DC 21 Nature to bind it (two successes with either skill disable it)": (
        "arcana 20 None 2; nature 21 None 2; pooled"
    ),
    "DC 20 Arcana twice to bind it, or DC 20 Nature twice to calm it": (
        "arcana 20 None 2; nature 20 None 2"
    ),
    "DC 20 Arcana or DC 20 Nature (master) to bind it": "arcana 20 master 1; nature 20 master 1",
    "DC 20 Arcana twice once it has woken to bind it": "arcana 20 None 2",
    "A hero must succeed at a DC 20 Arcana check to bind it": "arcana 20 None 1",
    "DC 20 Arcana to bind it. The lever in area B2 can also stop it.": "arcana 20 None 1",
    "DC 20 Arcana to bind it. Two successes are needed to mend the veil and end it.": (
        "arcana 20 None 2"
    ),
    "DC 20 Arcana to trace the sign three times": "arcana 20 None 3",
    "DC 20 Arcana to bind it while within 10 feet of it": "arcana 20 None 1",
    "DC 20 Religion to bless it; four success are required.": "religion 20 None 4",
    "DC 20 Thievery to pull out its critical parts": "thievery 20 None 1",
    "DC 20 Religion to bless it; three successes are required.": "religion 20 None 3",
    "Four DC 20 Thievery checks to block the brass vents": "thievery 20 None 1 ×4",
    "Three DC 20 Thievery checks to block the brass vents": "thievery 20 None 3",
    "DC 20 Arcana or Nature to bind it. Three successes are needed, with Arcana and Nature.": (
        "arcana 20 None 3; nature 20 None 3; pooled"
    ),
    "DC 20 Arcana four times to bind it; after two successes, it stops biting": "arcana 20 None 4",
    "DC 20 Nature twice to pull up all the roots": "nature 20 None 2",
    "DC 20 Arcana to bind it, or say the word in room B2 to still it for 1 hour": (
        "arcana 20 None 1"
    ),
    "Nothing stops the tide.": "",
    "DC 20 Crafting to make it safe to cross": "crafting 20 None 1",
    "DC 20 Disable Device to cut it": "thievery 20 None 1",
    "DC 20 Thievery at three different joints": "thievery 20 None 1 ×3",
    "DC 20 Athletics to jump through and disrupt it": "athletics 20 None 1",
    "Two DC 20 Thievery checks or a DC 25 Arcana check to stop it": (
        "thievery 20 None 2; arcana 25 None 1"
    ),
    "DC 20 Thievery to shut a vent or DC 25 Crafting to drain the boiler": (
        "thievery 20 None 1 ×4; crafting 25 None 1"
    ),
    "DC 20 Arcana to temporarily bind it or DC 21 Nature to shut a vent; two successes end it": (
        "arcana 20 None 2; nature 21 None 2; pooled"
    ),
    "Say the password, or DC 20 Arcana to bind it": "arcana 20 None 1",
    "DC 20 Thievry to cut it": "thievery 20 None 1",
    "DC 20 Arcana to bind it (two successes), or DC 25 Nature to calm it": (
        "arcana 20 None 2; nature 25 None 1"
    ),
    "Three DC 20 Arcana or Nature checks to bind it, or DC 25 Religion to bless it": (
        "arcana 20 None 3; nature 20 None 3; religion 25 None 1; pooled"
    ),
    "DC 20 Thievery four times to shut each of the four vents": "thievery 20 None 1 ×4",
    "DC 20 Arcana three times to crack three seals": "arcana 20 None 3",
    "DC 20 Arcana twice to bind it. Each success removes one of its actions.": "arcana 20 None 2",
    "DC 20 Arcana to bind it; a critical failure triggers the trap": "arcana 20 None 1",
    "DC 20 Arcana to bind it. Tiny creatures don't trigger it.": "arcana 20 None 1",
    "DC 20 Thievery to shut each vent. DC 25 Thievery to disable the whole trap": (
        "thievery 20 None 1 ×4; thievery 25 None 1"
    ),
}
DOUBTFUL = {
    **{
        f"DC 20 Arcana to {purpose}, DC 22 Thievery to stop the gears": (
            "arcana 20 None 1; thievery 22 None 1",
            "should only hinder it",
        )
        for purpose in (
            *("pry open the casing", "remove the brass cover", "identify the rune", "weaken it"),
            *("partially disable it", "lower the DC of its save"),
        )
    },
    "DC 20 Arcana to bind it. Breaking the lid comes first.": (
        "arcana 20 None 1",
        "not understood",
    ),
    "DC 20 Nature to prune it or DC 18 Arcana to make it sleep for one day": (
        "nature 20 None 1",
        "only delaying",
    ),
    "DC 20 Nature to clear a 5-foot-patch": ("nature 20 None 1", "number was not found"),
    "DC 20 Thievery twice to stop the pillar from moving": ("thievery 20 None 2", "only hinder"),
    "DC 20 Crafting to make it deal less damage": ("crafting 20 None 1", "get someone past"),
    "DC 20 Athletics to pull a victim free": ("athletics 20 None 1", "get someone past"),
    "DC 20 Religion to calm it if the ring is back": ("religion 20 None 1", "a condition"),
    "DC 20 Religion to bless it, and again to end it": ("religion 20 None 1", "a condition"),
    "DC 20 Thievery to shut any one of the vents": ("thievery 20 None 1 ×4", "read as 4 parts"),
    "DC 20 Thievery to use a vent": ("thievery 20 None 1 ×4", "read as 4 parts"),
    "DC 20 Arcana (expert) or Nature to bind it": (
        "arcana 20 expert 1; nature 20 None 1",
        "may be for all",
    ),
    "DC 20 Arcana to bind it or DC 28 Nature to end it instantly; two successes are needed": (
        "arcana 20 None 2; nature 28 None 2; pooled",
        "read as 2 successes",
    ),
    "DC 20 Thievery to blunt each spike": ("thievery 20 None 1", "number was not found"),
    "DC 20 Thievery to cut one of the two ropes so that it falls": (
        "thievery 20 None 1 ×2",
        "read as 2 parts",
    ),
    "DC 20 Thievery to shut each vent or DC 22 Arcana to clog them": (
        "thievery 20 None 1 ×4; arcana 22 None 1",
        "all of its parts at once",
    ),
    "DC 20 Athletics to reach the far side": ("athletics 20 None 1", "get someone past"),
    "DC 20 Athletics to jump through and scatter it": ("", "only delaying or dodging"),
    "DC 20 Arcana to bind it. Two successes are needed in a row to end it.": (
        "arcana 20 None 2",
        "read as 2 successes",
    ),
    "DC 20 Crafting to build a shelter": ("crafting 20 None 1", "get someone past"),
    "DC 20 Religion to calm it for an hour": ("", "only delaying"),
    "DC 20 Crafting to prop it up and allow the miners to escape": ("", "only delaying"),
    "DC 20 Survival twice to navigate a safe path": ("survival 20 None 2", "get someone past"),
    "DC 20 Religion to briefly calm it": ("", "only delaying"),
    "DC 20 Arcana to bind it or DC 20 Religion to temporarily banish it": (
        "arcana 20 None 1",
        "only delaying",
    ),
    "DC 20 Crafting to shore it up (this takes 10 minutes)": ("crafting 20 None 1", "the clock"),
    "DC 20 Arcana to bind it. Each success removes one of its actions.": (
        "arcana 20 None 1",
        "not understood",
    ),
    "DC 20 Thievery to shut each vent or DC 20 Crafting to bend each of the four pipes": (
        "thievery 20 None 1 ×4; crafting 20 None 1 ×4; pooled",
        "different parts",
    ),
    "DC 20 Arcana to bind it or DC 20 Nature to briefly calm it; two successes are needed": (
        "arcana 20 None 2",
        "only delaying",
    ),
    "DC 20 Arcana to bind it. Three checks end it, and a priest has a +2 bonus.": (
        "arcana 20 None 1",
        "not understood",
    ),
    "DC 20 Arcana to bind it. The lid must be lifted first.": (
        "arcana 20 None 1",
        "not understood",
    ),
    "DC 20 Arcana only binds its claws": ("arcana 20 None 1", "a condition"),
    "DC 20 Religion to chant for 1 minute": ("", "only delaying"),
    "DC 15 Arcana and DC 20 Nature to bind it": (
        "arcana 15 None 1; then nature 20 None 1",
        "must come first",
    ),
    "DC 15 Stealth to creep up, followed by DC 20": ("", "only leads to another"),
    "DC 20 Arcana or DC 22 Nature (expert) to bind it": (
        "arcana 20 None 1; nature 22 expert 1",
        "may be for all",
    ),
    "DC 20 Arcana to bind it (a critical success is needed)": ("arcana 20 None 1", "a condition"),
    "DC 20 Thievery to free the pin; DC 22 Thievery to lift the bar": (
        "thievery 20 None 1; thievery 22 None 1",
        "not as a step",
    ),
    "DC 20 Arcana to bind it, or DC 23 (master) to banish it": ("arcana 20 None 1", "no skill"),
    "DC 20 Piloting to steer it": ("", "no skill"),
    "DC 20 Arcana to bind it or Nature (expert) to calm it": (
        "arcana 20 None 1; nature 20 expert 1",
        "no DC of its own",
    ),
    "DC 20 Arcana to bind it. A DC 30 Crafting check slows it.": ("arcana 20 None 1", "Crafting"),
    "DC 20 Arcana to bind it, or": ("arcana 20 None 1", "cut off"),
    "Only a master of Nature stops the tide.": ("", "not understood"),
    "DC 20 Nature to clear a 5-foot square": ("nature 20 None 1", "number was not found"),
    "DC 20 Arcana to slow it, making it lose 1 action": ("arcana 20 None 1", "more successes"),
    "DC 20 Arcana to bind it. This doesn't last.": ("arcana 20 None 1", "not understood"),
    "DC 20 Arcana to bind it or DC 22 Nature to calm it (two successes)": (
        "arcana 20 None 1; nature 22 None 2",
        "for the other ways too",
    ),
    "Three DC 20 Arcana checks to bind it or DC 22 Nature checks to calm it": (
        "arcana 20 None 3; nature 22 None 1",
        "for this way too",
    ),
    "DC 20 Athletics to barge past or run away": ("athletics 20 None 1", "get someone past"),
    "DC 20 Survival to walk amid the thorns": ("survival 20 None 1", "get someone past"),
    "DC 20 Thievery to free the gem followed by smashing it": ("thievery 20 None 1", "a condition"),
    "DC 20 Crafting (Snare Crafting) to unpick it": ("crafting 20 None 1", "a condition"),
    "three DC 20 Arcana checks or castings of dispel magic (3rd rank), one each on its eyes": (
        "arcana 20 None 3",
        "not understood",
    ),
    "DC 20 Acrobatics to dance on the wire": ("acrobatics 20 None 1", "get someone past"),
}


def read(text):
    return read_disable_line(text, SKILLS, "Steam pours from four brass vents.")


def in_short(line):
    ways = [
        "then " * (way.stage - 1) + " ".join(map(str, way[:4])) + f" ×{way.parts}" * (way.parts > 1)
        for way in line.ways
    ]
    return "; ".join(ways + ["pooled"] * line.pooled)


@pytest.mark.parametrize("text", PLAIN)
def test_a_plain_line_is_read_without_doubt(text):
    line = read(text)
    assert (in_short(line), line.marks) == (PLAIN[text], [])


@pytest.mark.parametrize("text", DOUBTFUL)
def test_any_other_line_says_what_was_not_understood(text):
    line, (ways, doubt) = read(text), DOUBTFUL[text]
    assert in_short(line) == ways
    assert doubt in " ".join(map(str, line.marks))


@pytest.mark.parametrize(
    "other",
    [
        "dispel magic (3rd rank; counteract DC 22) to erase it",
        "cleanse affliction (2nd level, counteract DC 18) to erase it",
        "10 cold damage to freeze it",
        "DC 20 Athletics to hold the gate for 1 round",
        "DC 20 Deception to momentarily distract it",
        "DC 20 Religion to quiet it for the round",
        "DC 20 Athletics to Long Jump over the pit",
        "DC 20 Athletics to swim to safety",
        "DC 20 Survival to take shelter",
        "DC 20 Religion to hide from its gaze",
        "DC 12 Acrobatics to step over the wire",
        "DC 20 Nature to read the signs and avoid the bog",
        "DC 12 Survival to find a dry path (this doesn't disable it)",
    ],
)
@pytest.mark.parametrize(
    "shape", ["DC 20 Arcana to erase it, or {}", "{}, or DC 20 Arcana to erase it"]
)
def test_what_cannot_be_rolled_or_does_not_disable_it_is_kept_as_text(other, shape):
    line = read(shape.format(other))
    assert line.ways == [("arcana", 20, None, 1, "to erase it", 1, 1, False)]
    assert (line.other_ways, line.marks) == ([other], [])


@pytest.mark.parametrize(
    ("block", "parts"),
    [
        ("Routine (3 actions) It loses 1 action for each disabled jet.", 3),
        ("A pair of jets hiss. Routine (3 actions) It loses 1 action per jet.", 2),
        ("Four old 'jet' heads hiss. Routine (3 actions) It loses 1 action per jet.", None),
        ("It has five panels with a jet on each.", 5),
        ("Routine (3 actions) It loses 1 action per jet. Its last action turns it.", None),
    ],
)
def test_the_rest_of_the_block_may_count_the_parts(block, parts):
    line = read_disable_line("DC 20 Thievery to plug each jet", SKILLS, block)
    assert (line.ways[0].parts, bool(line.marks)) == (parts or 1, parts is None)


def test_a_singular_that_ends_in_s_is_no_count_of_parts():
    block = "Routine (3 actions) It loses 1 action for each glass lens removed."
    [way] = read_disable_line("DC 20 Thievery to remove one glass lens", SKILLS, block).ways
    assert way.parts == 3


@pytest.mark.parametrize(
    ("block", "doubt"),
    [
        ("Routine (3 actions) It loses 1 action for every crystal that is cracked.", "bit by bit"),
        ("Routine Each successful check reduces its actions by 1.", "bit by bit"),
        ("Routine It fires once with each unblocked jet.", "bit by bit"),
        ("Special It takes two successful checks to disable it.", "bit by bit"),
        ("Routine Once all four are erased, it is disabled.", "bit by bit"),
        ("Routine A DC 24 Performance check also disables it.", "one more way"),
    ],
)
def test_the_rest_of_the_block_may_put_the_ways_in_doubt(block, doubt):
    [mark] = read_disable_line("DC 20 Thievery to jam it", SKILLS, block).marks
    assert doubt in mark.doubt


def test_a_way_whose_parts_were_not_counted_has_one_mark():
    [mark] = read("DC 20 Thievery to shut each vent, or DC 18 Crafting to bend each pipe").marks
    assert "number was not found" in mark.doubt


def test_a_way_that_is_open_only_to_some_is_for_the_gm_to_start():
    some = "A hero who speaks Sylvan can also attempt a DC 15 Diplomacy check to calm it"
    line = read(f"DC 20 Arcana to bind it. {some}.")
    assert [(way.skill, way.hidden) for way in line.ways] == [
        ("arcana", False),
        ("diplomacy", True),
    ]
    assert (line.other_ways, line.marks) == ([some], [])
