"""Reading a hazard's Stealth line: the DC and rank to notice it, and any hidden controls.

The line is cut into its figures, each with its rank and words. The first is the hazard's own, and
every other must plainly be for another thing or for some case.
"""

import re
from typing import NamedTuple

from latchwork.game import published
from latchwork.rules.pathfinder2e.importers.abilities import flat

_RANK = rf"\b({published.RANK})\b(?: or (?:better|higher))?"
_FIGURE = published.pattern(
    r"(?:\bDC:? ?(?:is |of )?)?(?:(?<![\w-])(?P<modifier>[-+] ?\d{1,3})|(?<![\w+-])(?P<dc>\d{1,3}))"
    r"\b(?![- ](?:feet|foot|ft)\b)"
)
_ITS_RANK = published.pattern(rf"(?:[ ,]*(?:Perception|Stealth|check)\b)*[ ,]*\(?{_RANK}\)?")
_LATE_RANK = published.pattern(rf"^ to [^(;]*\({_RANK}\)")
_THING = published.pattern(
    r"(?: \w+)?(?: check)? (?:to (?:notice|spot|find|locate|detect|see|discover|identify)|for)"
    r" ((?:the|an?) [a-z'’ -]+)"
)
_CONTROL = published.pattern(
    r"\b(panel|switch|lever|button|mechanism|glyph|control(?! panel)|keyhole|valve|dial|console"
    r"|winch|cord|bypass(?=$| (?:in|on)\b))(?:e?s)?\b"
)
_A_DC_TO_NOTICE = re.compile(r"\bDC \d+ Perception|\b(?:Perception|Stealth)(?: check)? \(?DC \d")
_SENSES = published.pattern(r"(?: \w+)?(?: check)? to (?!recall)")
_IN_SOME_CASE = published.pattern(r"[\w ]{0,24}? (?:if|after|once|when|while|in|with|for)\b")
_THE_DANGER = published.pattern(r"\b(?:realize|recognize|trap(?:ped)?|hazard\w*|danger\w*|haunt)\b")
_NEEDS_NO_CHECK = published.pattern(r"\b(?:automatic\w*|obvious|no check|without a check)\b")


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


class _Figure(NamedTuple):
    """A DC, or a modifier for initiative whose DC is 10 more, and the `words` up to the next."""

    dc: int
    is_modifier: bool
    rank: str | None
    words: str

    @property
    def thing(self) -> str:
        """What it is the DC to find."""
        return found[1] if (found := _THING.match(self.words)) else ""

    @property
    def control(self) -> str:
        return found[1].lower() if (found := _CONTROL.search(self.thing)) else ""

    @property
    def is_for_a_case(self) -> bool:
        return not _SENSES.match(self.words) and bool(_IN_SOME_CASE.match(self.words))


def read_stealth(line: str, skills: published.Skills) -> Stealth:
    line = re.sub(r"DC(?=\d)", "DC ", with_plain_minus(published.one_line(line)))
    if not _FIGURE.match(line):
        return Stealth()
    first, *others = figures = _figures(line)
    own, is_unclear = first, skills.named_in(re.sub(r"Perception|Stealth|\w+ (?=[-+]\d)", "", line))
    controls, things, has_initiative = [], [], "initiative" in line.lower()
    for each in others:
        if each.control:
            controls.append(each.control)
        elif each.dc == own.dc:
            is_unclear |= bool(own.rank and each.rank and own.rank != each.rank)
            own = own._replace(rank=own.rank or each.rank)
        elif each.dc == 0 or each.is_for_a_case:
            own = each if own.is_modifier and has_initiative and each.dc == 0 else own
        elif own.is_modifier and _is_an_alternative(own, each):
            is_unclear |= bool(re.search(r"\b(?:door|exit|passage)", each.thing))
            own = each._replace(rank=each.rank or own.rank)
        elif each.is_modifier:
            is_unclear |= not has_initiative
        else:
            is_its_own = _THE_DANGER.search(each.thing or each.words) and not _is_sensed(own)
            is_unclear |= bool(is_its_own or not (own.rank and _SENSES.match(each.words)))
            # What shows only once the hazard has gone off is in plain sight by then.
            things += [] if " once " in each.thing else [each.thing]
    has_a_stray_rank = any(
        re.search(_RANK, each.words, re.I)
        for each in figures
        if each is first or not (each.is_for_a_case and own.rank)
    )
    may_be_plain = own.dc > 0 and not own.rank and _NEEDS_NO_CHECK.search(line)
    is_unclear |= bool(has_a_stray_rank or may_be_plain or (first.control and things))
    return Stealth(own.dc, own.rank, tuple(controls), tuple(things), is_unclear)


def controls_to_notice(text: str) -> dict[str, str]:
    """The controls that some other text gives a DC to notice, each with its sentence."""
    return {
        control.lower(): sentence
        for sentence in published.sentences(flat(text))
        if _A_DC_TO_NOTICE.search(sentence)
        for control in _CONTROL.findall(sentence)
    }


def _figures(line: str) -> list[_Figure]:
    found, figures = list(_FIGURE.finditer(line)), []
    for each, end in zip(found, [*(each.start() for each in found[1:]), None], strict=True):
        words, modifier = line[each.end() : end], each["modifier"]
        if rank := _ITS_RANK.match(words):
            words = words[rank.end() :]
        elif rank := _LATE_RANK.match(words):
            words = words.replace(f"({rank[1]})", "")
        dc = 10 + int(modifier.replace(" ", "")) if modifier else int(each["dc"])
        figures.append(_Figure(dc, bool(modifier), rank and rank[1].lower(), words))
    return figures


def _is_an_alternative(modifier: _Figure, dc: _Figure) -> bool:
    """In "+8 or DC 22 to notice it", the modifier is for the hazard's initiative alone."""
    joint = modifier.words.replace("Perception", "").strip()
    is_joined = joint in ("or", ", or", ", but") or (joint in ("", ";", ",") and not modifier.rank)
    is_sensed = _SENSES.match(dc.words) or not dc.words.strip(" .")
    return bool(is_joined and is_sensed and not dc.is_modifier)


def _is_sensed(figure: _Figure) -> bool:
    return bool(_THE_DANGER.search(figure.words)) or not _SENSES.match(figure.words)


def with_plain_minus(text: str) -> str:
    return re.sub("[–−—]", "-", text)
