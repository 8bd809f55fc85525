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
_BIT_BY_BIT = "One success disables it, but the text speaks of doing so bit by bit."


def doubt_by_the_rest(line: DisableLine, text: str, rest: str, skills: Skills) -> None:
    """Mark the ways that were read from `text`, if the `rest` counts their work or adds one."""
    is_single = bool(line.ways) and line.one_success_ends_it
    if is_single and (spell := _ONE_BY_SPELL.search(text)):
        return line.doubt(_BIT_BY_BIT, spell[0])
    known = {(way.skill, way.dc) for way in line.ways}
    for clause in sentences(rest):
        beats_it = _BEATS_IT.search(clause)
        if is_single and (
            _WEAKENS.search(clause) or (beats_it and _COUNTS_ITS_ENDING.search(clause))
        ):
            return line.doubt(_BIT_BY_BIT, clause)
        checks = (
            [each for run in find_runs(clause, skills) for each in run.checks] if beats_it else []
        )
        others = {each.skill for each in checks if (each.skill, each.dc) not in known}
        if others - {None, *skills.seldom_disable}:
            return line.doubt("This may be one more way, outside the Disable line.", clause)
    return None
