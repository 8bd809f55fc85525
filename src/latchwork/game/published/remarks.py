"""Telling which words of a Disable line are only text for the GM, and bear on none of its ways.

Words can change a way only by speaking of checks, by counting, or by putting things in order.
Such words are text if they have one of a few shapes that are known to be safe.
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
    rf"\([^()]*(?:counteract|\d\w\w[ -](?:level|rank))[^()]*\)|\bcounteract DC \d+"
    rf"|\b(?:{PLACE}|{TIME}"
    rf"|(?:{DICE}|\d+) (?:[a-z]+ ){{0,4}}damage|\d+(?:st|nd|rd|th)\b"
    rf"|(?:as|with|using|takes?|an?) (?:an? )?(?:{NUMBER}|single)(?: \w+)?[ -]actions?\b"
    r"|each other|one another|one['’]s"
    r"|in(?:to)? a single|one \w+(?: \w+)? at a time|and then)"
)
_OF_CHECKS = pattern(
    rf"\b(?:DCs?|{RANK}|checks?|attempts?|success(?:es|ful\w*)?|succeed\w*|fail\w*|critical\w*)\b"
)
_COUNTS = pattern(
    rf"\d|\b(?:{NUMBER}|each|every|both|all|per|any of|twice|times|hal(?:f|v\w+)"
    r"|separately|simultaneous\w*|again|(?:los|reduc|remov)\w+ [^,.]{0,40}actions?)\b"
)
_ORDERS = pattern(r"\b(?:must|first|then|only|requir\w+|need\w*|instead|followed)\b")
_REFERS_BACK = pattern(r"(?:but |however,? )?(?:this|these|that|doing|either|neither|it|they)\b")
_SEVERAL_SUCCESSES = pattern(r"\b(?:successes|successful \w+s|times|twice|must)\b")

_ANOTHER_MEANS = pattern(r"\b(?:automatically|(?:can|might|may) also)\b(?!.*\b(?:must|each|all)\b)")
_A_MODIFIER = pattern(
    r"[-+–]\d+ (?:\w+ )?(?:bonus|penalty)\b"
    r"|(?<!flat check )\bDCs? (?:(?!flat )\w+ ){0,6}by \d|\b(?:reduces|lowers) the (?:check|DC) to"
    r"|^(?:this|the DC|this DC) (?:is )?(?:increas|decreas|reduc|lower)\w+ to (?:DC )?\d"
)
_A_FAILURE = pattern(r"(?!.*\bsucce)(?:\w+ ){0,5}(?:critical(?:ly)? )?fail(?:ure|ed|ing|s)\b")
_USUAL_RULE = pattern(
    r"(?:a |each |any )?critical success(?:es)? counts? as (?:two|2)(?: successes)?"
)
_ONE_PART_AT_ONCE = pattern(r"on a critical success, (?:an?|it|one|the) (?!.*\b(?:all|each)\b)")
_PROGRESS = pattern(
    rf"(?:(?:with|for|after|on) )?(?:each|every|(?P<after>{NUMBER})) (?:\w+ ){{0,3}}success\w*"
    r"(?!.*\b(?:DCs?|must|only|different|same)\b)"
)
_ALL_PARTS = pattern(r"(?:when|once|after|if) (?:all|both)\b|(?:each|all|both) [\w ]{1,40} must be")
_WHO_OR_WHEN = pattern(
    r"(?:once|after|while|if) the \w+ (?:is|has)(?: been)? (?:trigger|activ)\w+, only\b"
)

_TOTAL = pattern(
    rf"\b({NUMBER}) (?:total |such |cumulative )?"
    r"(?:successes|successful (?:skill |Disable )?(?:checks|attempts)|checks(?= are))\b"
)
_IS_NEEDED = pattern(
    r"\b(?:requir|need|necessary|takes|disabl|deactivat|destroy|disarm|ends?\b|total)"
)
_IS_DISABLED = pattern(r"\bis (?:\w+ly )?(?:disabled|deactivated)\b")
_QUALIFIES_A_TOTAL = pattern(
    rf"\b(?:{NUMBER}|{RANK}|DCs?|each|per|same|different|consecutive|row|before|within|but|only"
    r"|once|after|if|when|while|least|more|than|temporarily|prevents?|reduces?|for)\b"
)
_BESIDE_A_TOTAL = pattern(
    r"\([^()]*\b(?:counts? as|combination|or (?:one|a) critical)\b[^()]*\)| unless .*"
    r"|\bfor (?=the \w+ to\b)"
)


class Total(NamedTuple):
    """The successes that a clause asks of all the ways together."""

    needed: int
    is_plain: bool
    clause: str


def read_total(clause: str, offered: Sequence[str], skills: Skills) -> Total | None:
    """A clause such as "three successes are required". `offered` are the ways' skills."""
    if not (total := _TOTAL.search(clause)):
        return None
    before = clause[: total.start()]
    if (is_after := before.lower().endswith("after ")) and not _IS_DISABLED.search(clause):
        return None
    rest = _BESIDE_A_TOTAL.sub("", (before[:-6] if is_after else before) + clause[total.end() :])
    if all(skill in rest.lower() for skill in offered):
        rest = re.sub("|".join(map(re.escape, offered)), "", rest, flags=re.I)
    is_qualified = _QUALIFIES_A_TOTAL.search(rest) or skills.named_in(rest)
    return Total(number_of(total[1]), bool(_IS_NEEDED.search(clause)) and not is_qualified, clause)


def without_asides(words: str) -> str:
    """Some words without the places, times, spells and damage that no field of a way holds."""
    return _NO_FIELD_HOLDS.sub("", words)


def counts_something(words: str) -> bool:
    return bool(_COUNTS.search(words))


def speaks_of_checks(words: str, skills: Skills) -> bool:
    return bool(_OF_CHECKS.search(words)) or skills.named_in(words)


def puts_in_order(words: str) -> bool:
    return bool(_ORDERS.search(words))


def is_only_text(clause: str, ways: Sequence[PrintedWay], skills: Skills) -> bool:
    """Whether a clause that lists no check leaves the `ways` as they were read."""
    words = without_asides(clause).strip()
    if not speaks_of_checks(words, skills):
        if not ways or clause.startswith("Bypass"):
            return True
        if _ALL_PARTS.match(words):
            agree = [way.parts > 1 and numbers_in(words) <= {way.parts} for way in ways]
            return all(agree) if "must" in words else any(agree)
        if _ANOTHER_MEANS.search(words):
            return True
        takes_back = _REFERS_BACK.match(words) and _limits(clause)
        return not (counts_something(words) or puts_in_order(words) or takes_back)
    if progress := _PROGRESS.match(words):
        least = min((way.successes * way.parts for way in ways), default=0)
        so_far = number_of(progress["after"] or "1")
        return so_far < least and not (progress["after"] and "disabl" in words)
    if _ONE_PART_AT_ONCE.match(words):
        return bool(ways) and all(way.successes == 2 for way in ways)
    if _SEVERAL_SUCCESSES.search(words):
        return bool(_USUAL_RULE.fullmatch(words))
    names_a_check = "DC" in words or skills.named_in(words)
    return bool(
        _A_MODIFIER.search(words)
        or _USUAL_RULE.fullmatch(words)
        or (_WHO_OR_WHEN.match(words) and "DC" not in words)
        or (_A_FAILURE.match(words) and not names_a_check)
    )


def _limits(clause: str) -> bool:
    """Whether a clause about the checks before it may say that they do less than disable it."""
    return bool(re.search(rf"n['’]t\b|\b(?:not|never|temporar\w+|reduc\w+|until|{TIME})", clause))
