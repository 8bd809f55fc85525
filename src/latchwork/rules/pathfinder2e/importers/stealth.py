"""Reading a hazard's Stealth line: the DC and rank to notice it, and any hidden controls."""

import re
from typing import NamedTuple

from latchwork.game import published

_RANKS = published.RANK
_NUMBER = r"(?:DC:? ?(?P<dc>\d{1,3})|(?P<modifier>[-+] ?\d{1,3}))\b"
_CHECK = r"(?: (?:Perception|Stealth))?(?: check)?"
_FIRST = published.pattern(_NUMBER + _CHECK)
_REPEATED = published.pattern(
    rf"(?: \((?:{_RANKS})\)(?= or DC))?[ ;,(]*(?:or |either |but )?"
    r"(?:(?!DC)[a-z]+ (?=[-+])|Stealth |Perception )?"
    rf"(?P<number>{_NUMBER}){_CHECK}\)?"
)
_RANK = published.pattern(rf"[ ,]*\(?({_RANKS})\b(?: or (?:better|higher))?\)?")
_ANOTHER_THING = published.pattern(
    rf"\bDC (?!0)\d+{_CHECK}(?: \((?:{_RANKS})\))?{_CHECK} "
    r"to (?:notice|spot|find|locate|detect|see) ((?:the|an?) [a-z'’ -]+)"
)
_CONTROL = published.pattern(
    r"\b(?:panel|switch|lever|button|mechanism|glyph|controls|keyhole|valve|dial|console)\b"
)
_IN_PLAIN_SIGHT = published.pattern(r"\bDC (?:is |of )?0\b")
_IN_SOME_CASE = published.pattern(r"(?: \(\w+\))? (?:if|after|once|when|while)\b")
# A further number is for another thing, or for some case, if the words go on to say which.
_ONLY_TEXT = published.pattern(
    r"[-+]?\d+[\w ]{0,17}(?: \(\w+\))?[\w ]{0,17} (?:to|if|after|once|when|while|in|for) [^();]*"
    r"|\b(?:noticing|to notice) [^;()\d]{1,60} 0\b"
    r"|\b\d+[- ](?:feet|foot)|\b[A-Z]\d+"
)


class Stealth(NamedTuple):
    """What a Stealth line says.

    `controls`, such as a panel, and `others` are the things that have a DC of their own. It
    `is_unclear` if any other number, rank or skill is left over.
    """

    dc: int | None = None
    rank: str | None = None
    controls: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    is_unclear: bool = False


def read_stealth(line: str, skills: published.Skills) -> Stealth:
    line = re.sub(r"^([-+]\d+) \1\b", r"\1", with_plain_minus(published.one_line(line)))
    if not (first := _FIRST.match(line)):
        return Stealth()
    dc, rest = _dc(first), line[first.end() :]
    again = _REPEATED.match(rest)
    # In "+8 or DC 22 to notice it", the modifier is for its initiative alone.
    is_for_a_case = again and _IN_SOME_CASE.match(rest, again.end())
    is_apart = first["modifier"] and again and again["dc"] and not is_for_a_case
    is_in_brackets = is_apart and again and _dc(again) != dc and rest.startswith(" (DC")
    is_its_own = again and (_dc(again) == dc or is_apart)
    if again and is_its_own and not _is_for_a_control(rest[again.start("number") :]):
        dc, rest = _dc(again), rest[again.end() :]
    if rank := _RANK.match(rest):
        rest = rest[rank.end() :]
    things = _ANOTHER_THING.findall(rest)
    controls = tuple(found[0].lower() for thing in things if (found := _CONTROL.search(thing)))
    others = tuple(thing for thing in things if not _CONTROL.search(thing))
    if first["modifier"] and "initiative" in rest.lower() and _IN_PLAIN_SIGHT.search(rest):
        dc = 0
    has_a_skill = skills.named_in(re.sub("Perception|Stealth", "", rest))
    rest = re.sub(rf"\bDC {dc}\b", "", _ONLY_TEXT.sub("", rest))
    is_unclear = bool(re.search(rf"\d|\b(?:{_RANKS})\b", rest, re.I) or is_in_brackets)
    return Stealth(dc, rank and rank[1].lower(), controls, others, is_unclear or has_a_skill)


def _is_for_a_control(words: str) -> bool:
    thing = _ANOTHER_THING.match(words)
    return bool(thing and _CONTROL.search(thing[1]))


def with_plain_minus(text: str) -> str:
    return re.sub("[–−—]", "-", text)


def _dc(found: re.Match[str]) -> int:
    """A complex hazard has a modifier for its initiative, and its DC is 10 more."""
    return int(found["dc"]) if found["dc"] else 10 + int(found["modifier"].replace(" ", ""))
