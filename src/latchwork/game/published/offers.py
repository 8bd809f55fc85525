"""Cutting a Disable line into the checks that it offers, and its other words.

This goes by grammar alone. What the words mean for the ways is decided afterwards.
"""

import re
from dataclasses import dataclass, field

from latchwork.game.published.checks import PrintedCheck, Run, Skills, find_runs
from latchwork.game.published.figures import NUMBER, RANK, number_of, pattern
from latchwork.game.published.markup import outside_brackets, sentences

_AFTER_A_DC = re.compile(r"(?<=DC \d\d )[A-Z][a-z]{4,20}\b(?! [A-Z])")
# Foundry repeats a check's DC before the name of its action.
_DC_OF_AN_ACTION = re.compile(r"(\bDC (\d+) [^.;]{1,40} to )DC \2 ")
_DC_WITH_RANK = pattern(rf"\((DC \d+)[,;] ({RANK})\)")
_RANK_WITH_MORE = pattern(rf"\(({RANK})[,;] ")
_BARE_RANK = rf"(?<![(\w])({RANK})(?= to |,| or (?!better|higher)|$)"
_TOTAL_IN_BRACKETS = pattern(
    r" \(([^()]{0,99}success[^()]{0,99}\b(?:either|any|skills|combination|total)\b[^()]{0,99}"
    r"|[^()]{0,99}\b(?:any|total)\b[^()]{0,99}success[^()]{0,99})\)\.?$"
)

_ALTERNATIVE = pattern(r"(?:or|alternatively|alternately)\b,? ?")
_LEADS_A_LIST = pattern(r"(.*\b(?:following|successes)\b.*): ")
_JOINT_AT_END = pattern(r"(?:(?:^|,? )(?:or(?: else)?(?: with| by| via)?)|,)$")
_SEQUENCE_AT_END = pattern(r"(?:^|,? )(?:followed by|(?:and )?then|(?P<loose>and|plus))(?: by)?$")
_A_CONDITION = pattern(r"(?:if|once|when|while|after|before|first|with|without|to|for|on|in)\b")
_SPELL_OR_DAMAGE = pattern(
    r"(?:,? or |^or |, )(?=(?:(?:an?|cast(?:ing)?|use|using|successful(?:ly)?) ){0,3}dispel magic"
    r"|(?:(?!or |to )[\w'’]+ ){1,4}\((?:\d+\w\w[ -](?:level|rank)|counteract)"
    r"|(?:deal |dealing )?(?:\d+|any) [\w ]{0,30}damage)"
)
_ANOTHER_MEANS = pattern(r", or (?!to )")
_PLAIN_LEAD = pattern(
    r"|(?:it )?(?:requires|takes)|with|succeed(?:ing)? (?:at|on)|(?:a )?total of"
    r"|disable|an? \w+ (?:must|can) (?:succeed (?:at|on)|attempt|make)"
)
# Only the GM can say who may try a check that is open to some, such as those who can fly.
_FOR_SOME_ONLY = pattern(
    r"(?:an?|any) (?:\w+ (?:who|whose|that|with|able)|\w+ing \w+)\b.{0,120}?"
    r" can (?:also |instead )?attempt(?: to disable \w+(?: \w+)? with)?"
)
_COUNT_IN_PURPOSE = pattern(
    rf",? (?P<times>twice|{NUMBER}(?= times))(?: times)?(?=$| (?:to|by)\b)"
    rf"| \((?:requires )?(?P<total>{NUMBER}) (?:success(?:es)?|(?:successful )?checks)(?: are)?"
    r"(?: required| needed)?(?: to \w+ (?:it|the \w+))?\)(?=$|,)"
)


@dataclass
class PrintedOffer:
    """Checks that are alternatives for one `purpose`, as in "Arcana or Nature to calm it".

    One that `is_step` leads to the next `stage`. One that `stands_apart` follows another with no
    word to say that either will do.
    """

    checks: list[PrintedCheck]
    printed: str
    purpose: str
    stage: int
    is_step: bool = False
    for_some: bool = False
    stands_apart: bool = False
    doubts: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.printed} {self.purpose}".strip()

    @property
    def words(self) -> str:
        """The purpose, without the brackets that some books put round the whole of it."""
        return re.sub(r"^\(([^()]*)\)$", r"\1", self.purpose)

    @property
    def is_counted(self) -> bool:
        return any(check.successes for check in self.checks)


@dataclass
class PrintedOffers:
    """A line's `offers`, its `other_means` that need no check, and its other clauses."""

    offers: list[PrintedOffer] = field(default_factory=list)
    other_means: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    stage: int = 1


def find_offers(text: str, skills: Skills) -> PrintedOffers:
    found, clauses = PrintedOffers(), list(sentences(_regular(text, skills)))
    for place, clause in enumerate(clauses):
        alternative = _ALTERNATIVE.match(clause)
        clause = clause[alternative.end() :] if alternative else clause
        runs = list(find_runs(clause, skills))
        if runs and (lead := _LEADS_A_LIST.match(clause[: runs[0].start])):
            found.remarks.append(lead[1])
            clause = clause[lead.end() :]
            runs = list(find_runs(clause, skills))
        if runs and (place == 0 or alternative or _lists_a_way(clause, runs[0], clauses[place:])):
            first_new = len(found.offers)
            _read_clause(found, clause, runs)
            is_offered = runs[0].start or any(map(_ALTERNATIVE.match, clauses[place:]))
            found.offers[first_new].stands_apart = bool(first_new and not is_offered)
        elif alternative or _SPELL_OR_DAMAGE.search(f"or {clause}"):
            found.other_means.append(clause)
        else:
            found.remarks.append(clause)
    return found


def _regular(text: str, skills: Skills) -> str:
    """The line with ranks in brackets of their own, and split or misspelt words put right."""
    names = "|".join(skills.names)
    for word in (*skills.names, *RANK.split("|"), "successes", "counteract", "dispel"):
        split = "(?:- ?)?".join(word)
        text = re.sub(split, lambda found: re.sub("- ?", "", found[0]), text, flags=re.I)
    if skills.family:
        text = _with_topics_in_full(text, skills)
    text = re.sub(rf", (?={NUMBER} (?:total )?successes(?: total)?(?:$|[;.]))", "; ", text)
    text = re.sub(r"(\bsuccesses (?:are )?(?:required|needed)), (?=or )", r"\1; ", text)
    text = re.sub(rf"\((?:all|both|requires) ({RANK})(?: proficiency)?\)", r"(\1)", text)
    text = re.sub(r"\(no minimum(?: proficiency)?\)", "(untrained)", text)
    for action, skill in skills.actions.items():
        text = re.sub(
            rf"(?:(?<=DC \d\d )|(?<= or )(?=\w+ (?:check|DC|\()))(?:{action})\b",
            skill.title(),
            text,
        )
    text = re.sub(rf"\b({names})(?=checks?\b|to\b)", r"\1 ", text, flags=re.I)
    text = re.sub(r"; ?(?=\()", " ", re.sub(r"\(once (per [\w ]{1,30})\)", r"\1", text))
    text = re.sub(r"(?:\bsuccesses (?:at|on|with)|\(\d actions?\)) (?=DC)", "", text)
    text = re.sub(rf"(?<!DC \d\d )\b({names}) (\d\d) (?=\(|to )", r"DC \2 \1 ", text, flags=re.I)
    text = _DC_OF_AN_ACTION.sub(r"\1", re.sub(r"\b([A-Z]\w+) \1\b", r"\1", text))
    text = re.sub(rf"(?<=[a-z]): (?:{names.title()})(?= the )", "", text)
    text = _AFTER_A_DC.sub(lambda word: skills.spelt_right(word[0]), text)
    text = _RANK_WITH_MORE.sub(r"(\1) (", _DC_WITH_RANK.sub(r"\1 (\2)", text))
    after_a_check = rf"(\bDC \d{{1,3}}|\b(?:{names})),? {_BARE_RANK}"
    return _TOTAL_IN_BRACKETS.sub(r"; \1", re.sub(after_a_check, r"\1 (\2)", text, flags=re.I))


def _with_topics_in_full(text: str, skills: Skills) -> str:
    """The line with "Mining or Labor Lore" written out as "Mining Lore or Labor Lore"."""
    family, names = str(skills.family).title(), "|".join(skills.names).title()
    topic = rf"(?!{names}|{family}|DC\b)[A-Z][a-z]+"
    shortened = (
        rf"(?:^|(?<=, )|(?<=\d )|(?<=or )){topic}(?=(?:, {topic}){{0,4}},? or {topic} {family})"
    )
    return re.sub(shortened, rf"\g<0> {family}", text)


def _lists_a_way(clause: str, first: Run, rest: list[str]) -> bool:
    """Whether a later clause lists another way, and does not just speak of a check."""
    after = re.sub(r"\([^()]*\)", "", clause[first.end :])
    lead = clause[: first.start].strip()
    opens = not lead or bool(_FOR_SOME_ONLY.fullmatch(lead))
    is_in_a_list = not lead and any(map(_ALTERNATIVE.match, rest))
    return is_in_a_list or (opens and after.strip().partition(" ")[0] in ("", "to", "on", "or"))


def _read_clause(found: PrintedOffers, clause: str, runs: list[Run]) -> None:
    before = clause[: runs[0].start].strip()
    lead, doubts = _JOINT_AT_END.sub("", before), []
    for_some = bool(_FOR_SOME_ONLY.fullmatch(lead))
    if not (for_some or _PLAIN_LEAD.fullmatch(lead)):
        found.other_means.append(lead)
        if lead == before or _A_CONDITION.match(lead):
            doubts.append("The words before this check were not understood.")
    ends = [run.start for run in runs[1:]] + [len(clause)]
    for run, end in zip(runs, ends, strict=True):
        words, is_last = clause[run.end : end].strip(), run is runs[-1]
        sequence = None if is_last else _SEQUENCE_AT_END.search(words)
        has_rivals = any(offer.stage == found.stage for offer in found.offers)
        if (sequence and sequence["loose"]) or (has_rivals and (sequence or found.stage > 1)):
            doubts.append("It is not clear which of these checks must come first.")
        elif not (is_last or sequence or not words or _JOINT_AT_END.search(words)):
            doubts.append("The next check was read as an alternative to this one.")
        words = words[: sequence.start()] if sequence else _JOINT_AT_END.sub("", words)
        purpose, *others = _split_off_other_means(words.rstrip(" ,"))
        printed = clause[0 if for_some and run is runs[0] else run.start : run.end]
        offer = PrintedOffer(run.checks, printed, purpose, found.stage, bool(sequence), for_some)
        offer.doubts, doubts = doubts, []
        _read_counts(offer, found.offers, is_last)
        _read_late_rank(offer)
        _fill_in(offer, found.offers)
        found.offers.append(offer)
        found.other_means += others
        found.stage += bool(sequence)


def _split_off_other_means(words: str) -> list[str]:
    """What a check is for, and then any alternatives that are no checks, such as a spell."""
    spells = outside_brackets(_SPELL_OR_DAMAGE, words)
    if not (joints := spells or outside_brackets(_ANOTHER_MEANS, words)):
        return [words.lstrip(", ")]
    purpose, other = words[: joints[0].start()], words[joints[0].end() :]
    if not spells and "," in purpose:
        return [words.lstrip(", ")]
    # In "DC 20 Arcana or a spell (3rd rank) to erase it", the purpose is that of both.
    return [purpose.lstrip(", ") or "".join(other.partition(" to ")[1:]).strip(), other]


def _read_counts(offer: PrintedOffer, earlier: list[PrintedOffer], is_last: bool) -> None:
    """Take a count out of the purpose, and doubt one that may be for other offers too."""
    if not offer.is_counted and (count := _COUNT_IN_PURPOSE.search(offer.purpose)):
        ends_the_list = is_last and count.end() == len(offer.purpose)
        offer.purpose = offer.purpose[: count.start()] + offer.purpose[count.end() :]
        for check in offer.checks:
            check.successes = number_of(count["times"] or count["total"])
        if ends_the_list and earlier and not any(each.is_counted for each in earlier):
            offer.doubts.append("This number of successes may be for the other ways too.")
    elif earlier and not offer.is_counted and re.match(rf"{NUMBER} ", earlier[-1].printed, re.I):
        is_closed = "checks" in earlier[-1].printed and "checks" not in offer.printed
        offer.doubts += ["The successes before it may be for this way too."] * (not is_closed)


def _read_late_rank(offer: PrintedOffer) -> None:
    late = re.search(rf" \(({RANK})\)$", offer.purpose, re.I)
    if late and not any(check.rank for check in offer.checks):
        offer.purpose = offer.purpose[: late.start()]
        for check in offer.checks:
            check.rank = late[1].lower()


def _fill_in(offer: PrintedOffer, earlier: list[PrintedOffer]) -> None:
    """Give a check the skill or DC of the one before, where the book has left it out."""
    if not (earlier and offer.purpose):
        return
    previous, says_why = earlier[-1].checks[-1], offer.purpose.startswith(("(", "to ", "on "))
    for check in offer.checks:
        if check.skill is None and not previous.dc_first and says_why:
            check.skill = previous.skill
        elif check.skill and check.dc is None:
            check.dc = previous.dc
            check.doubts.append("A skill has no DC of its own, so it was given the DC before it.")
