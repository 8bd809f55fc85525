"""Nothing outside `rules/` names a game's things: not the source, the templates or the scripts."""

import re
from pathlib import Path

import latchwork
from latchwork.core.consequences import Consequence
from latchwork.game import CountingHazard, CountingRules, HalvingStrike, Npc, SkilledCharacter
from latchwork.rules.registry import BUILT_IN, find_ruleset
from latchwork.sheets.routes import Route

SOURCE = Path(latchwork.__file__).parent

SHARED_SHEETS = (SkilledCharacter, Npc, CountingHazard, Route, HalvingStrike, CountingRules)
# What any game can have: the shared sheets' fields, and the parts of a task, check and ending.
SHARED = {
    *(name for sheet in SHARED_SHEETS for name in sheet.options()),
    *("dc", "dc_shown", "modifier", "bonus", "dice", "roll", "tier", "checks", "success"),
    *("successes", "failures", "mishap", "mishaps", "lock", "locks", "trap", "traceless"),
    *("next_modifier", "more_stages", "noise"),
}
# What a help text would call the things of a game, in place of their declared names.
IN_PROSE = {"thieves", "hero_point"}
# Names in some game that the engine also uses as plain English.
PLAIN_ENGLISH = {
    *("question", "size", "targets", "points", "made", "chart", "price", "quiet", "rounds"),
    *("1_round", "minutes", "stretch", "tools", "damage", "damaged", "out_of_reach", "no_trace"),
    *("recover", "disable", "push", "react", "ranks"),
    *("guidance", "will", "keep", "rank", "stuck", "unnoticed", "sprung", "damage_taken"),
}
# The same, in the patterns that read other people's files: their tags, keys and words.
IN_PATTERNS = {
    f"game/published/{file}.py: {word}"
    for file, words in {
        "foundry": ("basic",),
        "markup": ("sup",),
        "pages": ("HP", "Complex"),
        "parts": ("creature",),
        "purposes": ("creature", "allies"),
        "resets": ("repair",),
        "rest_of_block": ("creature",),
        "statblocks": ("hp", "complex"),
    }.items()
    for word in words
}
# In a plan, "picks" is the verb.
IN_PATTERNS.add("wording/heist_plan.py: picks")


def subclasses(cls):
    for subclass in cls.__subclasses__():
        yield subclass
        yield from subclasses(subclass)


def names_of(game):
    """Every name that a game declares."""
    yield from (game.name, *game.labels, *game.settings.options())
    yield from (job.id for job in game.jobs)
    yield from (action.id for action in game.gm_actions)
    for declared in (*game.tasks, *game.sheets):
        yield from declared.options()
    for task in game.tasks:
        yield from (*task.action_ids, *task.cost_weights, *(goal.id for goal in task.goals))
    for consequence in subclasses(Consequence):
        if consequence.__module__.startswith(f"latchwork.rules.{game.name}"):
            yield consequence.__struct_config__.tag


def pattern_for(names):
    spellings = (name.replace("_", "[-_ ]") for name in sorted(names))
    return re.compile(rf"(?<![a-z0-9])({'|'.join(spellings)})(?![a-z0-9_])", re.IGNORECASE)


def lines_that_name_a_game(folder):
    names = {name.replace("-", "_") for game in BUILT_IN for name in names_of(find_ruleset(game))}
    pattern = pattern_for((names | IN_PROSE) - SHARED - PLAIN_ENGLISH)
    for path in sorted(folder.rglob("*")):
        place = path.relative_to(folder)
        if path.suffix in (".py", ".html", ".js", ".css") and place.parts[0] != "rules":
            for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
                found = pattern.search(line)
                if found and f"{place.as_posix()}: {found[0]}" not in IN_PATTERNS:
                    yield f"{place.as_posix()}:{number}: {found[0]}"


def test_nothing_outside_the_rules_names_a_games_things():
    assert list(lines_that_name_a_game(SOURCE)) == []


def test_no_game_is_named_in_quotes_even_if_its_name_is_plain_english():
    named = re.compile(f"[\"']({'|'.join(BUILT_IN)})[\"']")
    outside = (path for path in SOURCE.rglob("*.py") if SOURCE / "rules" not in path.parents)
    assert [path for path in outside if named.search(path.read_text("utf-8"))] == []


def test_the_search_finds_a_name_however_it_is_spelt(tmp_path):
    (tmp_path / "page.html").write_text("Main Activity\n{{ person.spare_picks }}\nA lock\n10 UPBs")
    assert [line.split(": ")[1] for line in lines_that_name_a_game(tmp_path)] == [
        *("Main Activity", "spare_picks", "UPBs")
    ]


def test_every_plain_word_that_is_let_through_is_still_in_use():
    outside = (path for path in SOURCE.rglob("*") if SOURCE / "rules" not in path.parents)
    kinds = (".py", ".html", ".js", ".css")
    text = "\n".join(path.read_text("utf-8") for path in outside if path.suffix in kinds)
    assert [word for word in sorted(PLAIN_ENGLISH) if not pattern_for([word]).search(text)] == []
