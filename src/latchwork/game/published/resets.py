"""Reading a stat block's Reset line.

A reset is on the clock, is at once, or plainly waits for someone or something. Any other is a
doubt.
"""

import re
from typing import NamedTuple

from latchwork.game.published.figures import DICE, NUMBER, TIME, UNIT, number_of, pattern
from latchwork.game.published.markup import one_line, sentences
from latchwork.sheets.fields import Notes

_WORDS_OF_A_PLAIN_RESET = 10
_DAYS = {"week": 7, "month": 30, "year": 365}
_TIME = pattern(
    rf"(?<![\w–-])(?<!half )(an?|(?:each|every|per)(?! round)|the next(?= hour| minute)|{NUMBER})"
    r"(?: full)? (second|round|minute|hour|day|week|month|year)s?\b(?! and a half)"
)
_ANY_TIME = pattern(rf"\b(?:(?<!['’]s ){UNIT}|overnight|tide)")
_RESETS = pattern(
    r"\b(?:reset\w*|re-?forms?|re(?:activate|arms|charge|juvenate|grow|turn|generate|plenish|appear"
    r"|manifest)(?:e?[sd])?|grows? back|(?:can|ready to) (?:\w+ ){1,3}(?:again|another)"
    rf"|always active|again (?:for|after|in))\b|^{TIME}(?:,|$| as (?!long|soon))"
)
_AT_ONCE = pattern(
    r"\b(?:automatic(?:ally)?|immediate(?:ly)?|instant(?:ly|aneous\w*)?|at once|continuous\w*"
    r"|always|(?:each|every|next|following|of the) round|end of an? turn)\b"
)
# An open pit has no need to reset.
_GOES_ON = pattern(
    r"(?:(?:once|after|though|although) [^,]*, )?(?!if|unless|while|when)(?:though )?(?:\w+ ){1,3}"
    r"(?:(?:still (?!function|must|need|require|has)|continues? to )\w+|can fall\b)"
    rf"(?![^,]*\bfor {TIME})"
)
_NEEDS_NO_RESET = pattern(
    r"\b(?:can|will) still fall|n(?:o|['’])t need to (?:be )?reset"
    r"|\bresets as soon as it(?:['’]s| is) triggered"
)
_MAY_GO_ON = pattern(
    r"\b(?:repeatedly|any number of|(?:each|every) time|(?:remains|stays) (?:active|dangerous)"
    r"|continu\w+)\b"
)
_NEVER = pattern(r"none|no|never|manual(?:ly)?|repair|[-–—]|")
# The clock starts when it goes off, and a disabled trap never resets, so these change nothing.
_HARMLESS = pattern(
    r"\b(?:after|once|if|when) (?!which)(?:it(?:'s| is)? )?(?:[\w'’]+ ){0,4}?(?<!not )"
    r"(?:trigger|activat|fire[sd]|sprung|use\b|use[sd]|falls in|manifest|goes off)\w*"
    r"|\b(?:unless|(?:if|as long as) [\w '’]{0,30}?(?:not|n['’]t)) (?:\w+ ){0,5}?"
    r"(?:disabled|destroyed|eradicated)\b[^,]*"
    r"| until (?:it is |it['’]s )?disabled$"
    rf"|,? unless (?!.*{UNIT}).*"
    r"|\bafter \w+ing(?=,|$)|\b(?:cannot|\w+n['’]t) (?=(?:\w+ ){1,4}again for)"
    r"|\bafter which\b|\bmust (?:rest|wait|recharge)\b|\([^()]*\)"
)
_AN_EVENT = pattern(
    r"\b(?:if|unless|while|when(?:ever)?|(?<!at )once|provided|as (?:long|soon) as|without|upon"
    rf"|after(?! (?:about |just |half )?{TIME}|\W*$))\b"
)
# Even with a time or an "immediately", these are for the GM to watch for.
_WAITS = pattern(
    r"\b(?:if(?! not)|leav\w+|left|exits?|out|gone|empty|closed|shut|no|nothing|without"
    r"|remains?|still|(?:is|are|been) (?:re\w+ed|\w+ed back))\b"
)
_BY_SOMEONE = pattern(
    r"\b(?:manual\w*|by hand|labou?r|work|rebuil\w+|repair\w*|re(?:load|plac|fill|cast|stock)ed"
    r"|(?:must|can|to) be (?!triggered|activated)\w+|some(?:one|body)|(?:re)?winds it"
    r"|reset\w* the (?!instant|moment|next)|(?:can|to) reset it|requires?|by \w+ing"
    r"|with an? \w+ of|Interact|^turn the)\b"
)
_NOT_BY_THE_CLOCK = pattern(
    rf"{DICE}|\b(?:never|not|\w+n['’]t|cannot) (?:be )?(?:reset|re-?form|return)"
    r"|\b(?:dawn|dusk|sunset|sunrise|midnight|noon|night(?:fall)?|morning|evening|moon\w*)\b"
)
_SPEAKS_OF_A_RESET = pattern(rf"{_RESETS.pattern}|\b(?:again|ready|stops)\b")
_AND_ALSO = pattern(r" but | and (?=(?:is|can be) (?:\w+ly )?d\w+ed\b|(?:does|will) ?n|won['’]t)")
_BRACKETS = pattern(r"(?<=\()[^()]*(?=\))")
_ADDS_TO_A_RESET = pattern(
    rf"\b(?:(?:takes?|again for) {TIME}|must|requires?|only(?! once per round))\b"
    rf"|^(?:{TIME}$|manual|by hand|once (?!.*reset))"
)
_NEGATION = pattern(r"\b(?:not|never|until)\b|n['’]t\b")
_DOUBT = "Check when it is live again after it goes off."


class Reset(NamedTuple):
    """When a trap is live again: `after` a time as people type it, or `at_once`.

    `text` is what is left for the GM to decide.
    """

    after: str | None = None
    at_once: bool = False
    text: str = ""
    doubt: str | None = None


def read_reset(text: str) -> Reset:
    text = one_line(text[: Notes.LONGEST])
    if _NEVER.fullmatch(text.rstrip(".")):
        return Reset()
    first, *others = [*sentences(text)] or [text]
    if _GOES_ON.match(first) or _NEEDS_NO_RESET.search(text):
        return Reset(at_once=True, text=text)
    plain = _HARMLESS.sub("", first).replace("daily", "each day").replace("hourly", "each hour")
    words = next((each for each in _AND_ALSO.split(plain) if _RESETS.search(each)), plain)
    # A later sentence that resets it with no condition may be the one that counts.
    is_alone = not any(map(_sets_a_time, others))
    is_plain_text = is_alone and not _MAY_GO_ON.search(plain)
    if _is_for_the_gm(words):
        return Reset(text=text, doubt=None if is_plain_text and _plainly_waits(words) else _DOUBT)
    times, at_once = {*map(_as_typed, _TIME.findall(words))}, bool(_AT_ONCE.search(words))
    is_known = (len(words.split()) <= 3 or _RESETS.search(words)) and not _NEGATION.search(words)
    is_sure = is_known and is_alone and _has_one_time(words) and not _is_qualified(text, words)
    is_short = not others and "(" not in first and len(first.split()) <= _WORDS_OF_A_PLAIN_RESET
    if not (_TIME.search(first) or at_once or _SPEAKS_OF_A_RESET.search(words)):
        is_timeless = is_plain_text and not _ANY_TIME.search(first)
        return Reset(text=text, doubt=None if is_timeless else _DOUBT)
    left, doubt = "" if is_sure and is_short else text, None if is_sure else _DOUBT
    return Reset(min(times, default=None), at_once and not times, left, doubt)


def _has_one_time(words: str) -> bool:
    """Whether these words give one time, or "at once", and speak of no other."""
    times, rest = _TIME.findall(words), _TIME.sub("", words)
    if _ANY_TIME.search(_AT_ONCE.sub("", rest)) or re.search(rf"{UNIT} (?:of|in)\b", words):
        return False
    is_immediate = re.search(r"\b(?:immediate|instant)", words, re.I)
    return len(times) == 1 and not is_immediate if times else bool(_AT_ONCE.search(words))


def _is_qualified(text: str, words: str) -> bool:
    """Whether the line's other clauses or its brackets add a time or a task to these `words`."""
    clauses = [*_BRACKETS.findall(text), *(p for s in sentences(text) for p in _AND_ALSO.split(s))]
    others = [each for each in clauses if words not in _HARMLESS.sub("", each)]
    return any(_ADDS_TO_A_RESET.search(each) for each in others)


def _is_for_the_gm(words: str) -> bool:
    return any(each.search(words) for each in (_AN_EVENT, _BY_SOMEONE, _NOT_BY_THE_CLOCK))


def _plainly_waits(words: str) -> bool:
    """Whether any time in these words is one that the clock could not keep."""
    if not (time := _TIME.search(words) or _AT_ONCE.search(words)):
        return True
    if _BY_SOMEONE.search(words[: time.start()]) or words.startswith(" of ", time.end()):
        return " or " not in words
    event = _AN_EVENT.search(words)
    is_one_case = " or " not in words[time.end() : event.start() if event else None]
    waits = _NOT_BY_THE_CLOCK.search(words) or (event and _WAITS.search(words, event.start()))
    return bool(waits) and is_one_case and ", after" not in words and ", or" not in words


def _sets_a_time(clause: str) -> bool:
    words = _HARMLESS.sub("", clause)
    is_timed = _TIME.search(words) or _AT_ONCE.search(words)
    return bool(is_timed and _RESETS.search(words)) and not _is_for_the_gm(words)


def _as_typed(time: tuple[str, str]) -> str:
    count, unit = (each.lower() for each in time)
    amount = 1 if count in ("a", "an", "each", "every", "per", "the next") else number_of(count)
    amount, unit = (_DAYS[unit] * amount, "day") if unit in _DAYS else (amount, unit)
    return f"{amount} {unit}{'s' * (amount != 1)}"
