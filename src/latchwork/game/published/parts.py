"""Finding how many parts a check must be made on, as in "to seal each of the four spouts"."""

import re
from typing import NamedTuple

from latchwork.game.published.figures import NUMBER, NUMBERS, number_of, pattern
from latchwork.game.published.remarks import without_asides

_NOT_A_NOUN = (
    "to|of|on|in|into|at|by|for|from|with|without|and|or|that|which|so|as|the|an?|its|their|is|are"
    "|away|off|out|up|down|shut|open|feet|foot|rounds?|minutes?|hours?|actions?|each|per|every|one"
    "|after|before|while|using|until|it|them|than"
)
_WORD = rf"(?!(?:{_NOT_A_NOUN})\b)[a-z][a-z'’-]{{1,24}}"
_PART = pattern(
    r"\b(?:(?P<each>each|every|per)(?: one)?|(?P<all>all|both)|(?:any )?one|a single|(?P<an>an?)"
    rf"|(?:at|in|on) (?P<places>{NUMBER}) (?:different|separate))"
    rf"(?P<of> of)?(?: the| its| these| those)?(?: (?P<count>{NUMBER}))?"
    rf"(?P<words>(?: {_WORD}){{1,4}})"
)
_ALL_OF_THEM = pattern(rf"to \w+ the(?: {_WORD}){{0,2}} (?P<noun>{_WORD}s)")
_AND_AGAIN = pattern(rf"\band (once|twice|{NUMBER} times) (?=on\b)")
_NEVER_A_PART = pattern(r"creature|character|target|ritual|prayer|hazard|trap|haunt|way|spell")
_SOME_GROUND = pattern(
    rf"\b(?:an?|one|each|per|{NUMBER}) (?:[\w-]+[ -]){{0,2}}"
    r"(?:squares?|(?<=foot[ -])(?:area|radius|patch)"
    r"|(?:section|patch|portion|part|segment)e?s?(?= of))\b"
)
# "One of the two ropes" may be enough, if the words go on to say what that does.
_AND_SO = pattern(r",|\b(?:to|so|that|which|thereby|thus|causing|and(?! \w+ it\b))\b")
_UNSETTLES_A_COUNT = pattern(
    rf"\b(?:any|half|most|{NUMBER}(?: or more)?) of them\b|\bon (?:each|either) side\b|\bdozen\b"
)
_USES = pattern(r"\b(?:wedge|light|place|put|insert|throw|sing|say|offer|recite|draw|use) $")
_SAFE_GROUND = pattern(r"\b(?:from|while in) an?y? adjacent")
_UNCOUNTED = "It seems to have several parts, but their number was not found."
_SEVERAL = "|".join(word for word, number in NUMBERS.items() if number > 1)
_ROUTINE = re.compile(r"\bRoutine\b")
_FOR_ALL = pattern(r"\b(?:all|entire|whole|thereby|trap|hazard|haunt)\b")
_ACTIONS = pattern(r"\bRoutine:? \((\d+) actions\b")
_OTHER_ACTIONS = pattern(r"\b(?:first|second|last|final|remaining|other) actions?\b")


class PrintedParts(NamedTuple):
    """How many parts there are, what one is called, and the words that say nothing of them."""

    rest: str
    number: int = 1
    name: str = ""
    doubt: str | None = None


def read_parts(words: str, times: int | None, block: str, line: str) -> PrintedParts:
    """The parts in a purpose, given its successes, its Disable `line` and the stat `block`."""
    if _SOME_GROUND.search(words) and not _SAFE_GROUND.search(words):
        return PrintedParts("", doubt=_UNCOUNTED)
    words = without_asides(words)
    if times and (again := _AND_AGAIN.findall(words)):
        is_even = all(number_of(each.split()[0]) == times for each in again)
        doubt = None if is_even else "Its parts need different numbers of successes."
        return PrintedParts(
            re.sub(r"\bboth\b", "", _AND_AGAIN.sub("", words)), 1 + len(again), "", doubt
        )
    for part in _PART.finditer(words):
        nouns = [re.sub(r"['’]s?$", "", word).lower() for word in part["words"].split()]
        is_object = bool(_ROUTINE.search(block)) and len(words[: part.start()].split()) < 4
        is_several = any(_is_one_of_several(noun, block, is_object) for noun in nouns)
        if not part["all"] and (is_several or not part["an"]):
            return _read_part(part, nouns, times, block, line)
    # "Four checks to block the vents" are one for each vent.
    if times and (all_of_them := _ALL_OF_THEM.fullmatch(words)):
        noun, counts = _counted([all_of_them["noun"]], block)
        if counts == {times} or (not counts and _goes_one_by_one(noun, block)):
            return PrintedParts("", times, noun.rstrip("s"))
    return PrintedParts(words)


def _read_part(
    part: re.Match[str], nouns: list[str], times: int | None, block: str, line: str
) -> PrintedParts:
    before, after = part.string[: part.start()], part.string[part.end() :]
    stated = part["count"] or part["places"]
    noun, counts = _counted(nouns, f"{block} {line}")
    counts = {number_of(stated)} if stated else counts
    if not counts and part["each"] and times and times > 2:
        counts = {times}
    if len(counts) != 1 or 0 in counts:
        return PrintedParts("", doubt=_UNCOUNTED)
    [count] = counts
    is_object = len(before.split()) < 5 and not _AND_SO.search(after)
    acts_in_turn = part["of"] and _ROUTINE.search(block) and not _FOR_ALL.search(after)
    is_sure = part["each"] or part["places"] or is_object or acts_in_turn
    is_sure = is_sure or _goes_one_by_one(noun, block)
    # "Twice for each of the two" may be two successes or four, and one open door may be enough.
    is_sure = is_sure and not times == count == 2 and not {"door", "doors"} & {*nouns}
    # "A candle" may be a tool, and "any one" may be enough.
    is_unsettled = part[0].lower().startswith("any") or _UNSETTLES_A_COUNT.search(f"{block} {line}")
    is_a_tool = part["an"] and _USES.search(before)
    is_sure = is_sure and not (is_unsettled or is_a_tool)
    doubt = None if is_sure else f"This was read as {count} parts, each to be beaten in turn."
    return PrintedParts(before + after, count, noun.rstrip("s"), doubt)


def _any_number(noun: str) -> str:
    """A pattern for a noun in the singular or the plural."""
    return rf"{re.escape(re.sub('(?:ies|ves|es|[sefy])$', '', noun))}(?:ies|ves|es|[sefy])?\b"


def _plural(noun: str) -> str:
    return rf"{_any_number(noun)}(?<=s)"


def _is_one_of_several(noun: str, block: str, is_object: bool) -> bool:
    """Whether "a rune" is one of the runes. A mere plural shows that only of a routine's object."""
    is_plural = bool(is_object and re.search(rf"\b{_plural(noun)}", block, re.I))
    is_plural = is_plural or bool(_counted([noun], block)[1])
    return not _NEVER_A_PART.fullmatch(noun) and bool(is_plural or _goes_one_by_one(noun, block))


def _each(noun: str) -> str:
    return rf"\b(?:each|every|per)(?: of (?:the|its))?(?: [\w-]+){{0,4}}? {_any_number(noun)}"


def _goes_one_by_one(noun: str, block: str) -> bool:
    return bool(re.search(_each(noun), block, re.I))


def _counted(nouns: list[str], block: str) -> tuple[str, set[int]]:
    """The last of these nouns that the stat block counts, and each number that it gives."""
    number = rf"(?<![\w+-])(?<!DC )(?<!up to )(?<!least )(?!one |1 )({NUMBER}|pair of|trio of)"
    for noun in reversed(nouns):
        counted = rf"{number}(?: {_WORD},?){{0,3}} {_plural(noun)}"
        # "Six panels with a rune on each" counts the runes too.
        one_on_each = rf"{number} \w+s with (?:\w+ ){{0,2}}{_any_number(noun)}(?: \w+)? on each\b"
        if found := re.findall(counted, block, re.I) or re.findall(one_on_each, block, re.I):
            words = {"pair of": "two", "trio of": "three"}
            return noun, {number_of(words.get(each.lower(), each)) for each in found}
    # A routine that loses an action with each part has as many actions as there are parts.
    actions = _ACTIONS.search(block)
    for noun in reversed(nouns) if actions and not _OTHER_ACTIONS.search(block) else ():
        loses, each = r"\bloses (?:1|one|an) action\b", _each(noun)
        one_for_each = rf"{loses}[^.]{{0,99}}{each}|{each}[^.]{{0,99}}{loses}"
        if actions and re.search(one_for_each, block, re.I):
            nearby = re.findall(rf"\b({_SEVERAL})\b[^.]{{0,40}}\b{_any_number(noun)}", block, re.I)
            return noun, {int(actions[1]), *map(number_of, nearby)}
    return nouns[-1], set()
