"""Reading the words of a Disable line that offer no check.

They can change a way only by naming a check or a rank, by counting successes or parts, or by
saying what a success does. Any others are text for the GM.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from latchwork.game.published.checks import Skills
from latchwork.game.published.figures import (
    DICE,
    NUMBER,
    PLACE,
    RANK,
    TIME,
    number_of,
    numbers_in,
    pattern,
)
from latchwork.game.published.printed_ways import PrintedWay

_NO_FIELD_HOLDS = pattern(
    r"\([^()]*(?:counteract|\d\w\w[ -](?:level|rank))[^()]*\)|\bcounteract DC \d+"
    rf"|\b(?:{PLACE}|{TIME}|(?:{DICE}|\d+) (?:[a-z]+ ){{0,4}}damage|\d+\w\w[ -](?:level|rank)"
    r"|DC \d+ (?:\w+ ){1,2}sav(?:e|ing)|each (?:other|attempt|check)|one another|one['’]s"
    r"|in(?:to)? a single|one \w+(?: \w+)? at a time|at once"
    rf"|(?:^|(?<=\()|(?:as|with|using|takes?|requires?|an?) )(?:{NUMBER}|single)"
    r"(?: \w+)?[ -]action)"
)
_COUNTS = pattern(
    rf"\d|\b(?:{NUMBER}|each|every|both|all|per|any of|twice|times|hal(?:f|v\w+)|separately"
    r"|simultaneous\w*|(?:los|reduc|remov)\w+ [^,.]{0,40}actions?)\b"
)
_COUNTS_CHECKS = pattern(
    rf"\b(?:successes|twice|{NUMBER} (?:times|such)|(?:{NUMBER}|both|all|several) (?:\w+ ){{0,2}}"
    rf"(?:checks|attempts)|(?:second|another|{NUMBER}|per) (?:\w+ )?(?:check|success))|\bx\d"
)
_A_SUCCESS = pattern(r"\b(?:success(?:ful)?|succeed\w*)\b")
_AN_ENDING = pattern(r"\b(?:disabl|deactivat|disarm|destroy|end(?:s|ed)?\b|stop|must|requir|need)")
_TAKES_BACK = pattern(
    r"(?:but |however,? )?(?:this|these|that|doing|either|neither)\b"
    rf".*(?:n['’]t\b|\b(?:not|never|only|temporar\w+|reduc\w+|until|for {TIME}))"
)
_ASKS_FOR_MORE = pattern(r"\b(?:must|first|then|only|requir\w+|need\w*|instead|followed)\b")
_WHERE_TO_STAND = pattern(
    r"\bmust (?:be )?(?:attempted from )?(?:adjacent|within|inside)\b"
    r"|\b(?:only be \w+|be \w+ only) (?:from|while (?:behind|within|adjacent|inside))\b"
)
_CANNOT = pattern(r"\b(?:can['’]t|cannot) be (?:\w+ or )?disabled(?:,|\.|$)")

# The GM gives modifiers and makes exceptions, and no field depends on them.
_A_MODIFIER = pattern(
    r"[-+–]\d+ (?:\w+ )?(?:bonus|penalty)\b|\bas if\b|\bmerely\b|\bautomatically succe"
    r"|(?<!flat check )\bDCs? (?:(?!flat )\w+ ){0,6}by \d|\b(?:reduces|lowers) the (?:check|DC) to"
    r"|^(?:this|the DC|this DC) (?:is )?(?:increas|decreas|reduc|lower)\w+ to (?:DC )?\d"
)
_ANOTHER_MEANS = pattern(
    r"^Bypass|\b(?:automatically|(?:can|might|may) also)\b(?!.*\b(?:must|each|all)\b)"
)
_USUAL_RULE = pattern(
    r"(?:a |each |any )?critical success(?:es)? (?:counts?|counting) as (?:two|2)"
    r"|an? \w+ (?:that|who) critically succeeds (?:earns|gains|gets) (?:two|2) success"
)
# What follows its end, what force or a spell does, and a critical success's bonus change no way.
_BESIDE_THE_WAYS = pattern(
    r"(?!.*\b(?:DC \d|checks?\b|must|only|first|requir|need))"
    r"(?:once (?:it is )?disabled\b|(?:breaking|destroying) "
    r"|casting .* counts as|if all \w+ \w+ are (?:destroyed|broken),"
    rf"|(?:on )?a critical success\b(?!.*\b(?:{NUMBER}|all|disabl\w+|permanent\w*|is|instead)\b))"
)
_PROGRESS = pattern(
    rf"(?:(?:with|for|after|on) )?(?:an?|each|every|(?P<after>{NUMBER})) (?:[\w'’]+ ){{0,3}}success"
    r"(?!.*\b(?:DC \d|must|only|different|same|all|permanently)\b)"
)

_ORDINALS = ("second", "third", "fourth", "fifth", "sixth")
_TOTAL = pattern(
    rf"(?P<after>\bafter )?\b(?P<number>{NUMBER}) (?:total |such |cumulative )?"
    r"(?:success(?:es| are)|successful (?:\w+ )?(?:checks|attempts)|checks(?= are)"
    r"|of the (?:following|above)(?: checks)?)\b"
    rf"|\b(?:on|after|with) the (?P<place>{'|'.join(_ORDINALS)}) success(?:ful \w+)?\b"
)
_IS_NEEDED = pattern(
    r"\b(?:requir|need|necessary|takes|disabl|deactivat|destroy|disarm|ends?\b"
    r"|go(?:es)? out|total|following)"
)
_IS_DISABLED = pattern(
    r"\bis (?:\w+ly )?(?:disabled|deactivated|destroyed)\b|\bends\b|\bgo(?:es)? out\b"
)
_QUALIFIES_A_TOTAL = pattern(
    rf"\b(?:{NUMBER}|{RANK}|DCs?|each|per|same|different|consecutive|row|before|within|only"
    r"|once|if|when(?! after)|more|than|ability|action|reaction|check\b)\b"
)
_BESIDE_A_TOTAL = pattern(
    r"\([^()]*\b(?:counts? as|as if|combination|or (?:one|a) critical)\b[^()]*\)| unless .*"
    r"|, causing .*"
    r"|(?:,? (?:and|with|but) |\()(?:each|every|an?) (?:\w+ )?(?:attempt|check|success)\b.*"
)


class PrintedTotal(NamedTuple):
    """The successes that a clause asks of all the ways together."""

    needed: int
    is_plain: bool
    clause: str


def read_total(clause: str, offered: Sequence[str], skills: Skills) -> PrintedTotal | None:
    """A clause such as "three successes are required". `offered` are the ways' skills."""
    total = _TOTAL.search(clause)
    if not total or ((total["after"] or total["place"]) and not _IS_DISABLED.search(clause)):
        return None
    before = re.sub(
        "^.*, and $|^[Ee]ach (?:check|attempt|success) [^,]*, and ", "", clause[: total.start()]
    )
    rest = _BESIDE_A_TOTAL.sub("", before + clause[total.end() :])
    if all(skill in rest.lower() for skill in offered):
        rest = re.sub("|".join(map(re.escape, offered)), "", rest, flags=re.I)
    is_qualified = _QUALIFIES_A_TOTAL.search(rest) or skills.named_in(rest + total[0])
    place = total["place"] and 2 + _ORDINALS.index(total["place"].lower())
    is_plain = bool(_IS_NEEDED.search(clause)) and not is_qualified
    return PrintedTotal(place or number_of(total["number"]), is_plain, clause)


def without_asides(words: str) -> str:
    """Some words without the places, times, spells and damage that no field of a way holds."""
    return _NO_FIELD_HOLDS.sub("", words)


def counts_something(words: str) -> bool:
    return bool(_COUNTS.search(words))


def names_a_check(words: str, skills: Skills) -> bool:
    """Whether some words have a DC, a skill or a rank, or count checks."""
    has_a_figure = re.search(rf"\bDC \d|\b(?:{RANK})\b", words, re.I)
    return bool(has_a_figure or _COUNTS_CHECKS.search(words)) or skills.named_in(words)


def cannot_be_disabled(line: str) -> bool:
    return bool(_CANNOT.search(line.partition(". ")[0]))


def is_only_text(clause: str, ways: Sequence[PrintedWay], skills: Skills) -> bool:
    """Whether a clause that lists no check leaves the `ways` as they were read."""
    words = without_asides(clause).strip()
    if _USUAL_RULE.match(words) or _BESIDE_THE_WAYS.match(words):
        return True
    if _A_MODIFIER.search(words):
        return not _COUNTS_CHECKS.search(words)
    least = min((way.successes * way.parts for way in ways), default=0)
    if progress := _PROGRESS.match(words):
        so_far = progress["after"]
        return number_of(so_far or "1") < least and not (so_far and "disabl" in words)
    for way in ways:
        words = words.replace(way.skill.title(), "")
    if clause.startswith("Bypass") and "DC" not in words:
        return True
    if names_a_check(words, skills) or _A_SUCCESS.search(words):
        return False
    if not ways or _ANOTHER_MEANS.search(words):
        return True
    if counts_something(words) and (_AN_ENDING.search(words) or "action" in words):
        agree = [way.parts > 1 and numbers_in(words) - {0, 1} <= {way.parts} for way in ways]
        return all(agree) if "must" in words else any(agree)
    return not (_TAKES_BACK.match(clause) or _ASKS_FOR_MORE.search(_WHERE_TO_STAND.sub("", words)))
