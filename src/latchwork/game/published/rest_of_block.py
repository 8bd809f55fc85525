"""Checking the ways of a Disable line against what the rest of the stat block says."""

import re

from latchwork.game.published.checks import Skills, find_runs
from latchwork.game.published.figures import NUMBER, pattern
from latchwork.game.published.markup import sentences
from latchwork.game.published.printed_ways import DisableLine

_BEATS_IT = re.compile(
    r"\b(?:disabl|to Disabl|Disabling|deactivat|disarm|exorcis|jammed|to rest\b)"
)
_COUNTS_ITS_ENDING = pattern(
    r"\b(?:each|every|per) (?!round|turn|time|creature)(?:[\w'’-]+ ){0,6}(?:disabl|deactivat|disarm"
    r"|exorcis)|\b(?:all|both) (?!hazards)(?:[\w'’-]+ ){0,5}(?:are|be|been) \w+ed\b"
    rf"|\b(?:(?:each|every|per) success(?:ful)?|successes"
    rf"|{NUMBER} (?:successful|or more times)|twice)\b"
)
_WEAKENS = pattern(
    r"\b(?:los|reduc)\w+ [^.]{0,40}\bactions?\b[^.]{0,30}"
    r"\b(?:for (?:each|every)|each time|per(?! turn| round))\b"
    r"|\b(?:each|every|per) (?!round|turn)[^.]{0,80}\b(?:loses|fewer|reduces) [^.]{0,20}actions?"
    r"|\b(?:each|every|per) (?:un\w+ed|working|functioning|remaining|active|intact)\b"
)
_ONE_BY_SPELL = pattern(r"\b(?:counteract|dispel) (?:each|one of|a single)\b.{0,80}")


def doubt_by_the_rest(line: DisableLine, text: str, rest: str, skills: Skills) -> None:
    """Mark the ways that were read from `text`, if the `rest` counts their work or adds one."""
    clauses = list(sentences(rest))
    counted = [*_ONE_BY_SPELL.findall(text), *filter(_counts_the_work, clauses)]
    if counted and line.ways and line.one_success_ends_it:
        line.doubt(
            "One success disables it, but the text speaks of doing so bit by bit.", counted[0]
        )
    elif other := next((each for each in clauses if _adds_a_way(each, line, skills)), None):
        line.doubt("This may be one more way, outside the Disable line.", other)


def _counts_the_work(clause: str) -> bool:
    counts_its_ending = _BEATS_IT.search(clause) and _COUNTS_ITS_ENDING.search(clause)
    return bool(counts_its_ending or _WEAKENS.search(clause))


def _adds_a_way(clause: str, line: DisableLine, skills: Skills) -> bool:
    if not _BEATS_IT.search(clause):
        return False
    named = {(check.skill, check.dc) for run in find_runs(clause, skills) for check in run.checks}
    others = named - {(way.skill, way.dc) for way in line.ways}
    return any(skill and skill not in skills.seldom_disable for skill, _ in others)
