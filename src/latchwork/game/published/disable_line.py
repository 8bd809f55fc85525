"""Reading a stat block's Disable line as ways to beat the hazard.

Each word ends up in a way, in the GM's text, or in a mark.
"""

import re

from latchwork.game.published import remarks
from latchwork.game.published.checks import PrintedCheck, Skills
from latchwork.game.published.figures import NUMBER, TIME, UNIT, pattern
from latchwork.game.published.markup import one_line, shortened
from latchwork.game.published.offers import PrintedOffer, find_offers
from latchwork.game.published.parts import PrintedParts, read_parts
from latchwork.game.published.printed_ways import DisableLine, PrintedWay
from latchwork.game.published.purposes import Does, what_it_does
from latchwork.game.published.rest_of_block import doubt_by_the_rest
from latchwork.sheets.fields import Notes

LONGEST_LINE = 3000

_CUT_OFF = pattern(r"(?:[,;]|\b(?:or|and|to|the|DC))$")
_NO_SKILL_CHECK = re.compile(r"(?:\w+ )?[A-Z]\w+ sav(?:e|ing throw)\b|.*\bcounteract\b")
_BRACKETS = re.compile(r" ?\(([^()]*)\)")
_QUALIFIES_THE_SKILL = re.compile(r"\((?:with|using|if|only|[A-Z])")
_OPENING = pattern(
    r"$|(?:to|on|at|in|inside|within|near|by|from|against|while|before|using|with|can|per|for"
    r"|disables|deactivates|disarms|once (?:it|the \w+ is (?:trigger|activat)\w+))\b"
)
_TAKES_TIME = pattern(
    rf"\b(?:(?:over(?: the course of)?|takes?|taking|requires?|spend(?:ing)?) {TIME}"
    rf"|{NUMBER}[ -]{UNIT} (?:[\w-]+ )?(?:activity|ritual|of (?!the)\w+))"
)
_A_CAVEAT = pattern(
    r"\b(?:once|after|if|when) [^,]{0,60}(?:disabled|removed|opened)\b|\bsuccess"
    r"|\b(?:followed by|must|requir(?:es?|ing)|(?:is|are) required|needs?"
    r"|provided|again|to then|(?<!as )if"
    r"|while (?:holding|wearing|being able)"
    r"|(?:once|after) (?:\w+ ){1,3}(?:is|are|been) (?!trigger|activ)\w+e[dn]|^for an?)\b"
    r"|\b(?:but|however|although|though)\b.*(?:\b(?:not|only|still)|n['’]t)\b"
)
_ALL_AT_ONCE = pattern(r"\b(?:disable|deactivate|disarm) the (?:entire|whole)\b")
_A_SHORT_CUT = pattern(rf"{_ALL_AT_ONCE.pattern}|\b(?:instantly|immediately|outright|at once)\b")

_MAY_NEED_MORE = "It may need more successes or parts than were read."
_ONLY_DELAYS = "This was read as only delaying or dodging it, and so is not a way."
_MAY_NOT_DISABLE = (
    "A success here disables it. Remove the way if it should only hinder it or get someone past."
)
_A_CONDITION = "This check has a condition or a remark that Latchwork does not play."
_NOT_UNDERSTOOD = "This was not understood, and is kept as text for you."


def read_disable_line(text: str, skills: Skills, block: str = "") -> DisableLine:
    """Read a Disable line. Its whole stat `block` may say how many parts the hazard has."""
    line, text, block = DisableLine(), one_line(text), one_line(block[: Notes.LONGEST])
    if len(text) > LONGEST_LINE:
        line.set_aside(shortened(text, LONGEST_LINE), "The Disable line is too long to read.")
    elif remarks.cannot_be_disabled(text):
        line.set_aside(text, None)
    elif text:
        _Reader(line, text, skills, block).read()
    elif re.search("disabl|disarm", block, re.I):
        line.doubt("No check that disables it was found. Add a way if it has one.", "")
    return line


class _Reader:
    def __init__(self, line: DisableLine, text: str, skills: Skills, block: str) -> None:
        self.line, self.text, self.skills = line, text, skills
        self.found = find_offers(text, skills)
        # The block's own copy of the line may differ in its paragraphs.
        self.elsewhere = block
        for piece in text.split("; "):
            self.elsewhere = self.elsewhere.replace(piece, " ", 1)
        self.block = ". ".join((self.elsewhere, *self.found.remarks))
        self.total = self._total()
        self.part_names: set[str] = set()
        self.has_a_delay = False

    def read(self) -> None:
        line = self.line
        if _CUT_OFF.search(self.text):
            line.doubt("The Disable line seems to be cut off; see the notes.", self.text)
        for offer in self.found.offers:
            self._read_offer(offer)
        for words in self.found.other_means:
            plain = re.sub(rf"\b(?:twice|{NUMBER} times)\b", "", remarks.without_asides(words))
            is_a_check = remarks.names_a_check(plain, self.skills) or "one each" in plain
            line.set_aside(words, _NOT_UNDERSTOOD if is_a_check else None)
        for words in self.found.remarks:
            if not self.total or words != self.total.clause:
                is_text = remarks.is_only_text(words, line.ways, self.skills)
                line.set_aside(words, None if is_text else _NOT_UNDERSTOOD)
            elif re.search(r"[(,]|unless", words):
                line.set_aside(words, None)
        # Books do list as a way what seems only to delay, if it is the only one.
        if self.has_a_delay and not line.ways:
            line.doubt(_ONLY_DELAYS, self.text)
        if len(self.part_names) > 1:
            line.doubt("These ways work on different parts, which may not add up.", self.text)
        if not line.marks:
            doubt_by_the_rest(line, self.text, self.elsewhere, self.skills)
        line.drop_unfinished_steps(self.found.stage)
        line.doubt_ways_without_parts()
        line.pooled = bool(self.total) and len(line.ways) > 1
        line.pool(self.text)

    def _total(self) -> remarks.PrintedTotal | None:
        """The successes that a clause such as "three are required" asks of all the ways."""
        checks = [check for offer in self.found.offers for check in offer.checks]
        offered = [check.skill for check in checks if check.skill]
        totals = (remarks.read_total(each, offered, self.skills) for each in self.found.remarks)
        if not (total := next(filter(None, totals), None) if offered else None):
            return None
        is_counted_twice = {check.successes for check in checks} - {None, total.needed}
        has_a_short_cut = any(_A_SHORT_CUT.search(offer.purpose) for offer in self.found.offers)
        if not total.is_plain or is_counted_twice or has_a_short_cut or self.found.stage > 1:
            why = f"This was read as {total.needed} successes, by any of the ways."
            self.line.doubt(why, total.clause)
        return total

    def _read_offer(self, offer: PrintedOffer) -> None:
        line, whole, doubts = self.line, str(offer), list(offer.doubts)
        if offer.checks[0].skill is None and _NO_SKILL_CHECK.match(offer.purpose):
            line.set_aside(whole, None)
            return
        ways = [way for check in offer.checks if (way := self._way(offer, check, doubts))]
        # Checks with no "or" between them may both be needed.
        is_apart = offer.stands_apart and line.ways and ways and not self.total
        if is_apart and not _ALL_AT_ONCE.search(offer.purpose):
            doubts.append("This was read as one more way, and not as a step.")
        asides = _BRACKETS.findall(offer.words)
        is_text = all(remarks.is_only_text(each, ways, self.skills) for each in asides)
        if ways and (not is_text or _QUALIFIES_THE_SKILL.match(offer.purpose)):
            doubts.append(_A_CONDITION)
        # A way's note stops short of an aside, since players read it.
        if len(ways) < len(offer.checks) or offer.for_some or asides:
            line.other_ways.append(whole)
        for why in doubts:
            line.doubt(why, whole)
        line.ways += ways

    def _way(
        self, offer: PrintedOffer, check: PrintedCheck, doubts: list[str]
    ) -> PrintedWay | None:
        """The way that a check is, unless it is for the GM's text. Adds to the `doubts`."""
        if check.skill is None or check.dc is None:
            lacking = "skill that this game has" if check.skill is None else "DC"
            doubts.append(f"A check here has no {lacking}.")
            return None
        times, own_doubts = self.total.needed if self.total else check.successes, [*check.doubts]
        parts = self._read_purpose(offer, check.successes, own_doubts)
        is_counted = (times or 1) * parts.number > 1
        if not offer.is_step and not self._disables(offer, check.skill, is_counted, doubts):
            return None
        doubts += own_doubts
        if not is_counted and len(offer.checks) == 1 and "checks" in offer.printed:
            doubts.append(_MAY_NEED_MORE)
        # In "four times to erase each of the four runes", the two numbers are one fact.
        successes = 1 if times == parts.number else times or 1
        way = (check.skill, check.dc, check.rank, successes, offer.words, parts.number)
        return PrintedWay(*way, offer.stage, offer.for_some)

    def _disables(
        self, offer: PrintedOffer, skill: str, is_counted: bool, doubts: list[str]
    ) -> bool:
        """Whether a check is a way. Where the text counts its successes, it most likely is."""
        adds_up = bool(self.total or offer.is_counted)
        match what_it_does(offer.words, skill in self.skills.seldom_disable):
            case Does.OPENS_A_WAY_OUT if not adds_up:
                is_way = self.line.one_success_ends_it
                is_doubtful = is_way and len(self.found.offers) > 1
            case Does.MAY_DO_LESS:
                is_way, is_doubtful = True, not self.total
            case Does.SEEMS_TO_HELP:
                is_way, is_doubtful = True, not is_counted
            case Does.DELAYS:
                self.has_a_delay = True
                is_way, is_doubtful = False, adds_up
            case Does.MAY_DELAY:
                is_way, is_doubtful = False, True
            case Does.GETS_PAST:
                is_way, is_doubtful = adds_up, adds_up and not self.total
            case Does.SEEMS_TO_DELAY:
                is_way, is_doubtful = adds_up, not adds_up
            case _:
                is_way, is_doubtful = True, False
        if is_doubtful:
            doubts.append(_MAY_NOT_DISABLE if is_way else _ONLY_DELAYS)
        return is_way

    def _read_purpose(
        self, offer: PrintedOffer, times: int | None, doubts: list[str]
    ) -> PrintedParts:
        """The parts that a purpose names. Any other word that could change the way is a doubt."""
        if _TAKES_TIME.search(offer.words):
            doubts.append("This check takes longer than usual, so move the clock on yourself.")
            return PrintedParts("")
        words = _BRACKETS.sub("", offer.words).strip()
        parts = PrintedParts(remarks.without_asides(words))
        # A total already says how many of the parts must be beaten.
        if not offer.is_step and not (self.total and not re.search(r"\beach\b", words)):
            parts = read_parts(words, times, self.block, self.text)
            is_whole = (times or "at once" in words) and not re.search(
                r"\b(?:each|per)\b", parts.rest
            )
            rest = re.sub(rf"\b(?:all|every) (?!(?:of )?(?:the |its )?{NUMBER}\b)", "", parts.rest)
            if parts.doubt or (remarks.counts_something(rest) and not is_whole):
                doubts.append(parts.doubt or _MAY_NEED_MORE)
        if self.total and parts.number > 1:
            doubts.append(_MAY_NEED_MORE)
        self.part_names |= {parts.name} - {""}
        opens_oddly = offer.words == offer.purpose and not _OPENING.match(words)
        if (
            opens_oddly
            or _A_CAVEAT.search(parts.rest)
            or remarks.names_a_check(parts.rest, self.skills)
        ):
            doubts.append(_A_CONDITION)
        return parts
