"""Finding the save and the damage with which a trap goes off, in the text of its effect.

The first of each is read. Any other must plainly come later or befall only some, or it is a doubt.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from latchwork.game.published.figures import DICE, TIME, UNIT, pattern
from latchwork.game.published.markup import one_line, sentences

_LONGEST_READ = 5000
_JOINT = pattern(
    r"(?: damage)?(?: from (?:the|its) \w+(?: \w+)?)?\)?"
    r"(?:,? (?:and(?: takes?)?|plus|then|as well as|\+)|,)(?: and| an additional)? "
)
_NOT_DAMAGE = pattern(
    rf" (?:more )?(?:{UNIT}|feet|temporary|healing|to determine|(?:\w+ )?[a-z]+[^s]s\b(?<!points))"
)
_LATER = pattern(
    rf"\b(?:(?:each|every|per) (?:\w+ )?(?:{UNIT}|time)|at the (?:start|beginning|end) of|whenever"
    r"|(?:start|begin|end)s? (?:its|their|a) turns?|thereafter|subsequent\w*|continues? to)"
)
_ONLY_SOME = pattern(
    r"^\W*(?:(?:additionally|in addition|however|but),? )?(?:if|when|while|once|until|against"
    r"|on an?|(?:[\w-]+ ){1,4}(?<! in )(?<! of )(?<! at )(?:that|who|struck|hit|damaged))\b"
    r"|\b(?:any|an?|all|each|those) (?:[\w-]+ ){0,2}(?<! in )(?<! of )(?:that|who) (?!deal)"
    r"|\bcritical|\bon a (?:fail|succe|hit)|\bcan (?:\w+ )?attempt"
)
# The first damage is not dealt as it goes off, if it waits for its victim to do something.
_AWAITS_A_DEED = pattern(
    r"\b(?:that|who|which) (?:\w+ly |later |then )?(?:enter|pass|touch|move|cross|walk|step|attempt"
    r"|tries|try|leave|open|attack|strike|read|drink|eat|remain|stay|succeed)(?:e?s)?\b"
    r"|\b(?:next time|(?:on|during) its (?:\w+ )?turn|attempts? to|on a success)\b|^While\b"
    r"|\bor (?:the|its) \w+ takes?\b"
)
_AFTER_A_WAIT = pattern(rf"\b(?:after {TIME}|{TIME} (?:later|after))\b")
_FOR_SOME = pattern(
    r"(?: damage)?\)? (?:on an? (?:critical|fail)|against|(?:to|for) (?:(?:any|all|an?|each) )?"
    r"(?:fiends?|undead|adjacent|those|others|(?:un)?holy|evil|good|\w+ "
    r"(?:that|who|wearing)(?! fall| is| are)))"
)
_SEVERAL_HITS = pattern(r"\b(?:that each|, each|each of which) (?:\w+ )?(?:deal|inflict)")
_NO_RIDER = pattern(r"(?:\w+ ){1,2}(?:that|who) (?:(?:is|are) (?:with)?in|succeeds?(?= take))\b")
_CONDITION = pattern(
    r"\b(?:(?<!as )if(?! (?:\w+ ){1,2}fails?\b)|unless(?! \w+ succeeds?)"
    r"|^when(?! [\w ]{1,30} first )"
    r"|at least|per|additional|extra|instead"
    r"|for (?:each|every)|up to \d+d\d+)\b|\bor \(?\d"
)
_IS_DEALT = pattern(
    r"(?:^|[(:,] ?|\b(?:Damage|for|save against|typically|usually) "
    r"|\b(?:tak|deal|inflict|suffer|caus)\w* (?:\S+ ){0,4})$"
)
_DONE_TO_THE_TRAP = pattern(r"\bcan be (?:cut|broken|destroyed|severed) (?:\w+ )?by (?:\w+ing )?$")
_IS_OPTIONAL = pattern(r"\b(?:can|may|might|would)\b(?! (?:see|hear))")
_GOES_ON = re.compile(r";|, and |\band (?:must|is|are|becomes?)\b|\bDC |\bplus\b|\([^()]*critical")
_UNNUMBERED = re.compile(r"\b(?:tak|deal|inflict)\w* (?!no )(?![^.]*persistent)[^.]{0,40}damage")
_A_FALL = pattern(r"\b(?:fall(?:s|ing)?|drops?|plummets?) \d\d+ feet|(?<!\d )\bfalling damage\b")
_HURT_BY_A_FALL = pattern(
    r"\d (?:\w+ ){0,2}(?:bludgeoning|falling)|\bno (?:falling )?damage|\d damage"
)
_OR_ANOTHER = r"(?: sav\w+(?: throw)?)?,? or (?:an? )?"
_A_ROLL = pattern(
    r"\bDC \d|\bsav\w+ (?:throw )?DC\b"
    r"|\b(?:attempts?|makes?|rolls?|succeeds?|must)\b[\w ]{0,24}\bsav[ei]"
)


class PrintedSave(NamedTuple):
    """A save with its DC, and the words `after` it in its clause."""

    name: str
    dc: int
    has_adjective: bool
    after: str


@dataclass
class PrintedHarm:
    """A save, the damage dealt at once, as in "20 plus 3d6", and doubts with their words."""

    save: PrintedSave | None = None
    damage: str | None = None
    doubts: dict[str, str] = field(default_factory=dict)

    @property
    def rolls(self) -> bool:
        return bool(self.save or self.damage)


class HarmReader:
    """Reads effects in a game's own words.

    `adjective` marks one kind of its `saves`. `types` is a pattern for its types of damage, and
    `asides` one for rolls that are only ever text for the GM.
    """

    def __init__(
        self, saves: Sequence[str], types: str, adjective: str = "(?!)", asides: str = "(?!)"
    ) -> None:
        self._names = {name[:3]: name for name in saves}
        self._adjective, self._asides = pattern(rf"\b{adjective}\b"), pattern(asides)
        # Books also shorten a name to three or four letters. Only a capital tells it from a verb.
        spellings = (name[:length].title() for name in saves for length in (None, 4, 3))
        name = rf"\b(?:(?-i:{'|'.join(spellings)})\b|(?:{'|'.join(saves)})(?= sav))"
        self._saves = pattern(
            rf"(?:{adjective} )?(?:DC:? ?(?P<dc>\d{{1,3}}) (?:{adjective} )?(?P<name>{name})"
            rf"|(?P<name_first>{name})(?: saves?| saving throws?)?(?:[:,]| against(?: a)?)?"
            r" \(?DC:? ?(?P<dc_last>\d+))"
            rf"(?:,? \(?{adjective}\b| sav\w+(?: throws?)?(?: \({adjective}\)|, {adjective}))?"
        )
        self._bare_save = pattern(rf"\((?:{adjective} )?{name}")
        self._choice = pattern(rf"{name}{_OR_ANOTHER}(?:{adjective} )?{name}")
        kinds = rf"(?: points? of)?(?:(?:,| or|, or| &)? (?:persistent|splash|{types})\b){{1,9}}"
        flat = rf"\d{{1,3}}(?=(?: points? of)? damage|{kinds})"
        self._amounts = re.compile(
            rf"(?<![\w+–-])(?P<amount>{DICE}|(?<!DC )(?<!Stage ){flat}|(?<=Damage )\d{{1,3}}\b)"
            rf"(?P<kinds>{kinds}|(?= (?:[a-z]+ ){{0,2}}damage))?"
        )

    def saves_in(self, text: str) -> list[PrintedSave]:
        return [
            PrintedSave(
                self._names[(found["name"] or found["name_first"])[:3].lower()],
                int(found["dc"] or found["dc_last"][:9]),
                bool(self._adjective.search(found[0])),
                text[found.end() :],
            )
            for found in self._saves.finditer(text)
        ]

    def read(self, text: str) -> PrintedHarm:
        harm, clauses = PrintedHarm(), list(sentences(one_line(text[:_LONGEST_READ])))
        for clause in clauses:
            had_damage = bool(harm.damage)
            if self._read_damage(harm, clause):
                self._read_saves(harm, clause, had_damage)
        for clause in clauses:
            words = self._asides.sub("", clause)
            if not harm.save and (_A_ROLL.search(words) or self._bare_save.search(words)):
                harm.doubts.setdefault("It asks for a roll, but no save was read.", clause)
            has_an_amount = harm.damage or self._amounts.search(clause)
            is_unnumbered = _UNNUMBERED.search(words) and not has_an_amount
            is_a_bare_fall = _A_FALL.search(words) and not _HURT_BY_A_FALL.search(text)
            if (is_unnumbered or is_a_bare_fall) and not _is_rider(clause):
                harm.doubts.setdefault("It deals damage, but the amount was not found.", clause)
            is_said = harm.save and harm.save.has_adjective
            if not is_said and self._adjective.search(self._saves.sub("", words)):
                harm.doubts.setdefault("Check what kind of save it allows.", clause)
        return harm

    def _read_saves(self, harm: PrintedHarm, clause: str, had_damage: bool) -> None:
        for save in self.saves_in(clause):
            if harm.save is None:
                harm.save = save
                before = clause.removesuffix(save.after)
                after = save.after.removeprefix(" save").strip()
                if self._choice.search(clause):
                    harm.doubts["It allows a choice of saves, and the first was read."] = clause
                elif _LATER.search(before) or _LATER.match(after):
                    harm.doubts["This save may not be rolled as it goes off."] = clause
                elif had_damage and save.has_adjective and self._amounts.search(clause):
                    harm.doubts["This save may be for other damage than was read."] = clause
            elif save[:3] != harm.save[:3]:
                decides_damage = harm.damage and not had_damage
                is_aside = not self.saves_in(self._asides.sub("", clause))
                if decides_damage or not (is_aside or _is_rider(clause)):
                    harm.doubts["It has a second save, which is left to you."] = clause

    def _read_damage(self, harm: PrintedHarm, clause: str) -> bool:
        """Read the first damage. Gives false if the clause is text, with any save that it has."""
        found = [each for each in self._amounts.finditer(clause) if not _is_other_roll(each)]
        pieces = [each for each in found if not re.search("persistent|bleed", each["kinds"] or "")]
        if not pieces:
            return True
        before = clause[: pieces[0].start()]
        if _DONE_TO_THE_TRAP.search(before):
            return True
        if harm.damage:
            is_for_all = not (harm.save or self.saves_in(clause) or _LATER.search(clause))
            if is_for_all or not _is_rider(clause) or _NO_RIDER.match(clause):
                harm.doubts["It deals more damage, which is left to you."] = clause
            return True
        has_own_save = any(save[:2] != (harm.save or save)[:2] for save in self.saves_in(clause))
        is_apart = _LATER.search(before) or "critical" in before.lower()
        if harm.save and (is_apart or (has_own_save and before.startswith("If"))):
            return False
        joined = [pieces[0]]
        for each in found[found.index(pieces[0]) + 1 :]:
            if not _JOINT.fullmatch(clause[joined[-1].end() : each.start()]):
                break
            joined.append(each)
        amounts = (each["amount"].replace(" ", "") for each in joined if each in pieces)
        harm.damage = re.sub("[–−]", "-", " plus ".join(amounts))
        after = clause[joined[-1].end() :]
        # If it has only the one save and damage, it matters little what they depend on.
        is_whole = not harm.save and any(save.has_adjective for save in self.saves_in(clause))
        about = re.sub("^If ", "", before) if is_whole else before
        # The same dice of another type, for some victims, are the same damage.
        if len(joined) == 1 and re.search(rf"\bor \(?{re.escape(joined[0]['amount'])}\b", after):
            pieces, after = joined, ""
        about += _GOES_ON.split(after)[0]
        is_dealt = _IS_DEALT.search(clause[: found[0].start()]) and not _IS_OPTIONAL.search(before)
        if not (is_dealt and all(map(_is_named_as_damage, pieces))):
            harm.doubts["This roll was read as its damage."] = clause
        elif is_apart or _is_qualified(before, about, after if joined[-1] in pieces else ""):
            harm.doubts["Its damage has a condition or is repeated."] = clause
        elif pieces[-1] not in joined and not _is_for_a_bad_save(after, pieces[-1]):
            harm.doubts["It deals more damage, which is left to you."] = clause
        elif _AFTER_A_WAIT.search(about):
            harm.doubts["Its damage comes after a wait, but is rolled as it goes off."] = clause
        return True


def _is_qualified(before: str, about: str, after: str) -> bool:
    """Whether damage is only for some victims, waits for something or is dealt several times."""
    if _CONDITION.search(about) or _LATER.search(about) or _FOR_SOME.match(after):
        return True
    return bool(_AWAITS_A_DEED.search(before) or _SEVERAL_HITS.search(before))


def _is_for_a_bad_save(after: str, piece: re.Match[str]) -> bool:
    """Whether a further piece of damage, among the words `after` the first, needs a bad roll."""
    up_to_its_end = after.removesuffix(piece.string[piece.end() :])
    own_words = re.split("[();]", piece.string[piece.end() :])[0]
    return bool(re.search("critical|on a fail", up_to_its_end + own_words))


def _is_rider(clause: str) -> bool:
    return bool(_ONLY_SOME.search(clause) or _LATER.search(clause))


def _is_other_roll(amount: re.Match[str]) -> bool:
    before = amount.string[: amount.start()].lower()
    is_unnamed = amount["kinds"] is None and not before.endswith("damage ")
    return is_unnamed and bool(
        _NOT_DAMAGE.match(amount.string, amount.end()) or re.search(r"\broll\w* (?:a )?$", before)
    )


def _is_named_as_damage(amount: re.Match[str]) -> bool:
    return amount["kinds"] is not None or amount.string.endswith("Damage ", 0, amount.start())
