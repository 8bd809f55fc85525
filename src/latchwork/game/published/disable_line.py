"""Reading a stat block's Disable line as ways to beat the hazard.

Each word ends up in a way, in the GM's text, or in a mark.
"""

import re

from latchwork.game.published.checks import PrintedCheck, Skills
from latchwork.game.published.figures import NUMBER, TIME, UNIT, pattern
from latchwork.game.published.markup import one_line, shortened
from latchwork.game.published.offers import Offer, find_offers
from latchwork.game.published.parts import Parts, read_parts
from latchwork.game.published.printed_ways import DisableLine, PrintedWay
from latchwork.game.published.purposes import FOR_A_WHILE, Does, what_it_does
from latchwork.game.published.remarks import (
    Total,
    counts_something,
    is_only_text,
    puts_in_order,
    read_total,
    speaks_of_checks,
    without_asides,
)
from latchwork.sheets.fields import Notes

LONGEST_LINE = 3000

_CUT_OFF = pattern(r"(?:[,;]|\b(?:or|and|to|the|DC))$")
_NO_SKILL_CHECK = re.compile(r"(?:\w+ )?[A-Z]\w+ sav(?:e|ing throw)\b|.*\bcounteract\b")
_A_CHECK = pattern(r"\b(?:DC|checks?|successes)\b")
_BRACKETS = re.compile(r" ?\(([^()]*)\)")
_OPENING = pattern(
    r"$|(?:to|on|at|in|inside|within|near|by|from|against|while|before|after|once|using|with|can"
    r"|per|for|disables|deactivates|disarms)\b"
)
_TAKES_TIME = pattern(
    rf"\b(?:(?:over(?: the course of)?|takes?|taking|requires?|spend(?:ing)?|after) {TIME}"
    rf"|{NUMBER}[ -]{UNIT} (?:[\w-]+ )?(?:activity|ritual|of \w+))"
)
_AFTER_A_STEP = pattern(
    r"\b(?:once|after|if|when) [^,]{0,60}(?:disabled|removed|open\w*|found|done|complete\w*)\b"
    r"|\b(?:but(?! \w+ly\b| (?:prevent|keep|stop))|however|although|though)\b"
)
_ALL_AT_ONCE = pattern(r"\b(?:disable|deactivate|disarm) the (?:entire|whole)\b")
_BIT_BY_BIT = pattern(
    r"[^.]{0,80}(?:\b(?:each|every|per) (?!round|turn|time)(?:[\w'’-]+ ){0,6}"
    r"(?:disabled|deactivated|disarmed|exorcised)\b|\ball [\w ]{1,40} (?:are|be) disabled\b"
    r"|\b(?:each|every|per) success(?:ful)?\b[^.]{0,40}\bdisabl|\bsuccesses\b[^.]{0,40}\bdisabl"
    r"|\bdisabl[^.]{0,40}\bsuccesses\b)[^.]{0,80}"
)

_MAY_NEED_MORE = "It may need more successes or parts than were read."
_ONLY_DELAYS = "This was read as only delaying or dodging it, and so is not a way."
_MAY_NOT_DISABLE = "A success here disables it. Remove the way if it should only get someone past."
_A_CONDITION = "This check has a condition or a remark that Latchwork does not play."
_NOT_UNDERSTOOD = "This was not understood, and is kept as text for you."


def read_disable_line(text: str, skills: Skills, block: str = "") -> DisableLine:
    """Read a Disable line. Its whole stat `block` may say how many parts the hazard has."""
    line, text = DisableLine(), one_line(text)
    block = one_line(block[: Notes.LONGEST])
    if len(text) > LONGEST_LINE:
        line.set_aside(shortened(text, LONGEST_LINE), "The Disable line is too long to read.")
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

    def read(self) -> None:
        line = self.line
        if _CUT_OFF.search(self.text):
            line.doubt("The Disable line seems to be cut off; see the notes.", self.text)
        for offer in self.found.offers:
            self._read_offer(offer)
        for words in self.found.other_means:
            is_plain = not (self.skills.named_in(words) or _A_CHECK.search(without_asides(words)))
            line.set_aside(words, None if is_plain else _NOT_UNDERSTOOD)
        for words in self.found.remarks:
            if self.total and words == self.total.clause:
                line.other_ways += [words] * bool(re.search(r"\(|unless", words))
            else:
                is_text = is_only_text(words, line.ways, self.skills)
                line.set_aside(words, None if is_text else _NOT_UNDERSTOOD)
        # Books do list as a way what seems only to delay, if it is the only one.
        if self.found.offers and not line.ways and FOR_A_WHILE.search(self.text):
            line.doubt(_ONLY_DELAYS, self.text)
        if len(self.part_names) > 1:
            line.doubt("These ways work on different parts, which may not add up.", self.text)
        is_quick = line.ways and all(way.successes * way.parts == 1 for way in line.ways)
        if is_quick and not line.marks and (said := _BIT_BY_BIT.search(self.elsewhere)):
            why = "One success disables it, but the text speaks of doing so bit by bit."
            line.doubt(why, said[0])
        line.drop_unfinished_steps(self.found.stage)
        line.doubt_ways_without_parts()
        line.pooled = bool(self.total) and len(line.ways) > 1
        line.pool(self.text)

    def _total(self) -> Total | None:
        """The successes that a clause such as "three are required" asks of all the ways."""
        offers = self.found.offers
        offered = [check.skill for offer in offers for check in offer.checks if check.skill]
        totals = (read_total(each, offered, self.skills) for each in self.found.remarks)
        if not (total := next(filter(None, totals), None) if offered else None):
            return None
        counts = {check.successes for offer in offers for check in offer.checks} - {None}
        if not total.is_plain or counts - {total.needed} or self.found.stage > 1:
            why = f"This was read as {total.needed} successes, by any of the ways."
            self.line.doubt(why, total.clause)
        return total

    def _read_offer(self, offer: Offer) -> None:
        line, whole = self.line, str(offer)
        if offer.checks[0].skill is None and _NO_SKILL_CHECK.match(offer.purpose):
            line.set_aside(whole, None)
            return
        doubts = list(offer.doubts)
        # Checks with no "or" between them may both be needed.
        is_apart = offer.stands_apart and line.ways and not self.total
        is_apart = is_apart and not _ALL_AT_ONCE.search(offer.purpose)
        ways = [way for check in offer.checks if (way := self._way(offer, check, doubts))]
        if ways and is_apart:
            doubts.append("This was read as one more way, and not as a step.")
        asides = _BRACKETS.findall(_unwrapped(offer.purpose)) if ways else ()
        if not all(is_only_text(each, ways, self.skills) for each in asides):
            doubts.append(_A_CONDITION)
        # A way's note stops short of an aside, since players read it.
        if len(ways) < len(offer.checks) or offer.for_some or offer.purpose.find("(") > 0:
            line.other_ways.append(whole)
        for why in dict.fromkeys(doubts):
            line.doubt(why, whole)
        line.ways += ways

    def _way(self, offer: Offer, check: PrintedCheck, doubts: list[str]) -> PrintedWay | None:
        """The way that a check is, unless it is for the GM's text. Adds to the `doubts`."""
        if check.skill is None or check.dc is None:
            lacking = "skill that this game has" if check.skill is None else "DC"
            doubts.append(f"A check here has no {lacking}.")
            return None
        times = self.total.needed if self.total else check.successes
        if not offer.is_step and not self._disables(offer, check.skill, times, doubts):
            return None
        parts = self._read_purpose(offer, check.successes, doubts)
        doubts += check.doubts
        if not times and len(offer.checks) == 1 and "checks" in offer.printed:
            doubts += [_MAY_NEED_MORE] * (parts.number == 1)
        # In "four times to erase each of the four runes", the two numbers are one fact.
        successes = 1 if times == parts.number else times or 1
        way = (check.skill, check.dc, check.rank, successes, offer.purpose, parts.number)
        return PrintedWay(*way, offer.stage, offer.for_some)

    def _disables(self, offer: Offer, skill: str, times: int | None, doubts: list[str]) -> bool:
        does = what_it_does(_unwrapped(offer.purpose), skill in self.skills.seldom_disable)
        is_counted = (times or 1) > 1
        if is_counted and does in (Does.SEEMS_TO_HELP, Does.SEEMS_TO_DELAY):
            return True
        if does in (Does.SEEMS_TO_HELP, Does.MAY_ONLY_HELP):
            doubts += [_MAY_NOT_DISABLE] * (not self.total)
            return True
        if does in (Does.SEEMS_TO_DELAY, Does.MAY_ONLY_DELAY) or (
            does is Does.GETS_PAST and is_counted
        ):
            doubts.append(_ONLY_DELAYS)
        return does is Does.DISABLES

    def _read_purpose(self, offer: Offer, times: int | None, doubts: list[str]) -> Parts:
        """The parts that a purpose names. Any other word that could change the way is a doubt."""
        words = _unwrapped(offer.purpose)
        is_bracketed = words != offer.purpose
        if _TAKES_TIME.search(words):
            doubts.append("This check takes longer than usual, so move the clock on yourself.")
            return Parts("")
        words = _BRACKETS.sub("", words).strip()
        parts = Parts(without_asides(words))
        # A total already says how many of the parts must be beaten.
        if not offer.is_step and not (self.total and not re.search(r"\beach\b", words)):
            parts = read_parts(words, times, self.block)
            is_whole = times and not re.search(r"\b(?:each|every|per|both)\b", parts.rest)
            rest = re.sub(rf"\ball (?=(?:of )?(?:the|its) (?!{NUMBER}))", "", parts.rest)
            if parts.doubt or (counts_something(rest) and not is_whole):
                doubts.append(parts.doubt or _MAY_NEED_MORE)
        if self.total and parts.number > 1:
            doubts.append(_MAY_NEED_MORE)
        self.part_names |= {parts.name} - {""}
        rest = re.sub(r"\b(?:without|before|only) \w+ing\b", "", parts.rest)
        is_odd = not (is_bracketed or _OPENING.match(words)) or _AFTER_A_STEP.search(rest)
        if is_odd or speaks_of_checks(rest, self.skills) or puts_in_order(rest):
            doubts.append(_A_CONDITION)
        return parts


def _unwrapped(purpose: str) -> str:
    """A purpose without the brackets that some books put round the whole of it."""
    return re.sub(r"^\(([^()]*)\)$", r"\1", purpose)
