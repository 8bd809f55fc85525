"""Finding the skill checks in a sentence, such as "DC 22 Occultism or Religion (trained)"."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from latchwork.game.published.figures import NUMBER, NUMBERS, RANK, number_of

_NO_TOPIC = "(?:or|an?|the|any|with|relevant|related|appropriate|applicable|similar) "
# In "once the trap has gone off", the word is no count.
_HOW_OFTEN = rf"once(?= (?:on|to|per|for|at|in|or)\b|\W*$|[,;.)])|twice|thrice|{NUMBER}(?= times)"


@dataclass
class PrintedCheck:
    """One skill with its DC. What the text does not give is `None`."""

    skill: str | None = None
    dc: int | None = None
    rank: str | None = None
    successes: int | None = None
    dc_first: bool = False
    rank_first: bool = False
    doubts: list[str] = field(default_factory=list)


class Run(NamedTuple):
    """Checks that stand together in the text as alternatives, from `start` to `end`."""

    start: int
    end: int
    checks: list[PrintedCheck]


@dataclass(frozen=True)
class Skills:
    """A game's skills. `family` is a word that makes a skill of the words before it.

    `seldom_disable` are those that more often get someone past a hazard. `actions` gives the skill
    that an action rolls, by a pattern for its name.
    """

    names: tuple[str, ...]
    family: str | None = None
    seldom_disable: tuple[str, ...] = ()
    actions: Mapping[str, str] = field(default_factory=dict)

    def named_in(self, words: str) -> bool:
        """Whether some words name a skill, with the capital letter that books give it."""
        names = (*self.names, self.family or "(?!)")
        return bool(re.search(rf"\b(?:{'|'.join(names).title()})\b", words))

    def spelt_right(self, word: str) -> str:
        """The skill that a word is a slip of the pen for, or else the word."""
        close = get_close_matches(word.lower(), self.names, n=2, cutoff=0.8)
        return close[0].title() if len(close) == 1 else word

    @cached_property
    def tokens(self) -> re.Pattern[str]:
        skill = "|".join(self.names)
        if self.family:
            topic = rf"(?-i:(?!DC\b|An? |{'|'.join(NUMBERS).title()})[A-Z][\w'’-]{{0,30}} ){{1,3}}"
            skill = rf"(?:{topic}|(?<!['’])(?!{_NO_TOPIC})[a-z]{{1,30}} ){self.family}|{skill}"
        kinds = {
            "dc": r"\(?\bDC:? ?(?P<number>\d{1,3})\b\)?",
            "rank": rf"\((?P<rank_name>{RANK})(?: or (?:better|higher))?\)",
            "skill": rf"\b(?:{skill})\b",
            "times": rf"\(?\b(?P<how_often>{_HOW_OFTEN})\b(?: times)?\)?",
            "needed": rf"\((?P<how_many>{NUMBER}) (?:success(?:es)?|(?:successful )?checks)"
            r"(?: required| needed)?\)",
            "count": rf"\b{NUMBER}\b(?= (?:total |successful |separate ){{0,2}}(?:DC|{skill}))",
            "joint": r"\bor\b|,|/",
            "filler": r"\b(?:an?|single|either|total|successful|separate|skill|checks?)\b",
            "prose": r"\([^()]{0,300}\)|\w+|\S",
        }
        return re.compile("|".join(f"(?P<{kind}>{each})" for kind, each in kinds.items()), re.I)


def find_runs(sentence: str, skills: Skills) -> Iterator[Run]:
    """Each run of checks that has a DC, or a skill with a rank. Brackets are passed over."""
    tokens: list[re.Match[str]] = []
    for token in (*skills.tokens.finditer(sentence), None):
        if token and token.lastgroup != "prose":
            tokens.append(token)
            continue
        while tokens and _is_part_of_the_prose(tokens):
            del tokens[0]
        while tokens and (tokens[-1].lastgroup == "joint" or tokens[-1][0].lower() in ("a", "an")):
            del tokens[-1]
        kinds = {each.lastgroup for each in tokens}
        if "dc" in kinds or {"skill", "rank"} <= kinds:
            checks = _checks(tokens)
            for check in checks:
                if check.skill and check.skill == skills.family:
                    check.doubts.append(f"The text does not name one {check.skill.title()} skill.")
            yield Run(tokens[0].start(), tokens[-1].end(), checks)
        tokens = []


def _is_part_of_the_prose(tokens: list[re.Match[str]]) -> bool:
    """Whether the first token ends the words before a run, as in "to calm nature, or DC 20"."""
    kinds = [token.lastgroup for token in tokens[:2]]
    shape = [token.lastgroup for token in tokens[:5] if token.lastgroup != "filler"]
    ends_a_phrase = re.search(r"(?:[a-z]|['’]s) $", tokens[0].string[: tokens[0].start()])
    if kinds[0] == "skill" and shape[:4] == ["skill", "joint", "dc", "skill"] and ends_a_phrase:
        return True
    if kinds == ["skill", "joint"] and tokens[0][0].islower():
        return any(token.lastgroup == "skill" and not token[0].islower() for token in tokens)
    return kinds[0] in ("joint", "times", "needed") or kinds == ["filler", "joint"]


def _checks(tokens: list[re.Match[str]]) -> list[PrintedCheck]:
    checks, counted_first, counted_up_to = [PrintedCheck()], False, None
    for token in tokens:
        kind, check = token.lastgroup, checks[-1]
        again = (kind == "dc" and check.dc is not None) or (kind == "skill" and check.skill)
        # A comma can also stand between a skill and its own DC.
        is_over = kind == "joint" and check.skill and (token[0] != "," or check.dc is not None)
        if again or is_over:
            checks.append(check := PrintedCheck())
        if kind == "dc":
            check.dc, check.dc_first = int(token["number"]), check.skill is None
        elif kind == "skill":
            check.skill = token["skill"].lower()
        elif kind == "rank":
            check.rank, check.rank_first = token["rank_name"].lower(), check.skill is None
        elif kind in ("times", "needed", "count"):
            check.successes = number_of(token["how_often"] or token["how_many"] or token[0])
            counted_first |= kind == "count"
        elif token[0].lower() == "checks" and counted_first:
            counted_up_to = counted_up_to or len(checks)
    checks = _without_stragglers(checks)
    _share_counts(checks[:counted_up_to], counted_first)
    _share_dcs(checks)
    _share_ranks(checks)
    return checks


def _without_stragglers(checks: list[PrintedCheck]) -> list[PrintedCheck]:
    """A rank or a count after a comma belongs to the check before it."""
    kept = checks[:1]
    for check in checks[1:]:
        if check.skill or check.dc is not None:
            kept.append(check)
        else:
            kept[-1].rank = kept[-1].rank or check.rank
            kept[-1].successes = kept[-1].successes or check.successes
    return kept


def _share_counts(checks: list[PrintedCheck], counted_first: bool) -> None:
    """Give every check of a run the count that stands alone at either end of it."""
    counted = [check for check in checks if check.successes]
    if len(counted) == 1 and counted[0] is checks[0 if counted_first else -1]:
        for check in checks:
            check.successes = counted[0].successes


def _share_dcs(checks: list[PrintedCheck]) -> None:
    """Skills that are listed under one DC share it."""
    groups: list[list[PrintedCheck]] = []
    for place, check in enumerate(checks):
        last = next((each for each in groups[-1] if each.dc is not None), None) if groups else None
        # Where DCs follow their skills, a skill without one shares the next.
        has_a_later_dc = any(each.dc is not None for each in checks[place:])
        if not groups or (
            last and (check.dc is not None or (has_a_later_dc and not last.dc_first))
        ):
            groups.append([])
        groups[-1].append(check)
    for group in groups:
        giver = next((check for check in group if check.dc is not None), group[0])
        for check in group:
            check.dc, check.dc_first = giver.dc, giver.dc_first


def _share_ranks(checks: list[PrintedCheck]) -> None:
    """A rank that is given once, after several skills with one DC, is for them all."""
    if checks[0].rank_first:
        for check in checks:
            check.rank = check.rank or (checks[0].rank if check.dc == checks[0].dc else None)
    is_given_once = sum(bool(check.rank) for check in checks) == 1
    for _, alike in groupby(checks, key=lambda check: check.dc):
        *others, last = alike
        if not any(check.rank for check in others):
            for check in others:
                check.rank = last.rank
    for check in checks if is_given_once else ():
        if not check.rank and (checks[-1].rank or (checks[0].rank and check.dc == checks[0].dc)):
            check.doubts.append("A rank is given for one of these skills, and may be for all.")
