"""Hazards from stat blocks in Markdown, or copied from a web page or a PDF."""

import re

from latchwork import game
from latchwork.game import published
from latchwork.rules.pathfinder2e.importers.abilities import Ability
from latchwork.rules.pathfinder2e.importers.hazard import SKILLS, PrintedHazard, read_hazard

_TITLE = re.compile(
    r"^(?P<name>[^\n]{0,100}?)\s{0,2}\(?(?:Hazard|HAZARD|(?<=[ (])hazard(?= \S+$))"
    r":? ?(?P<level>[-–−—]?\d{1,2})(?![\d.,])",
    re.M,
)
_STEALTH = re.compile(published.heading("Stealth"))
_DISABLE = re.compile(published.heading("Disable", unless=r"(?:an?|the)\s[Dd]evice|Device"))
_RESET = re.compile(published.heading("Reset", unless=r"below|above") + r"(?![).,])")
_ROUTINE = re.compile(published.heading("Routine", unless=r"below|above") + r"(?![).,])")
_NAMELESS = re.compile(rf"\bTrigger\b|{published.heading('Effect')}")
_COMPLEX = re.compile(r"(?i:\bcomplex\b)|Complex(?!ity)")
_PROSE = published.pattern(r"\b(?:the|an?|of|is|are|with|this|source)\b")
_REACTION = re.compile(r"\[reaction\]|Reaction|pf2:r|[⬲↺↻⤾⟳]", re.I)

_ACTION = r"(?:\[[\w -]{1,20}\]|[◆◇⬲⬻⬺⬽⭓↺↻⤾⟳➤]{1,3}|Reaction|Free\sAction|pf2:\w|[RFrf]\b)"
_SIGN = r"\[(?:reaction|free-action|(?:one|two|three)-actions?)\]"
_NOT_A_NAME = rf"(?!(?i:{'|'.join(SKILLS.names)})\b(?!\s[A-Z][a-z])|Lore\b|DC\b)"
_WORD = r"[A-Z][\w'’!-]{0,30}+"
_LINK = "(?:of|the|and|to|in|a|from|or|for|with|on|into|by)"
_NAME = rf"\b(?=[A-Z]){_NOT_A_NAME}{_WORD}(?: (?:{_LINK} ){{0,2}}{_WORD}){{0,5}}"
_TRAITS = r"\([^()]{0,150}\);?"
_OPENER = r"\s?(?:Trigger|Frequency|Requirements?|Saving Throws?|Stage 1)\b"
_ABILITY = rf"{_NAME}\s(?:{_ACTION}\s){{0,2}}(?:{_TRAITS}\s)?(?:Trigger|Frequency)\b"
_PART = r"\b(?:[A-Z][a-z]{1,20} ){0,2}"
_ENDS = re.compile(
    "|".join(
        (
            *(each.pattern for each in (_DISABLE, _ROUTINE, _RESET)),
            r"\b(?:Description|Immunities|Weaknesses|Resistances|Trigger|Effect|Melee|Ranged)\b",
            r"\bSource:",
            r"\bAC:?\s\d|\bFort:?\s[-+–]|(?m:^)(?:Source|Special|Speed|Stealth\s(?:DC\s|\+)\d)\b",
            rf"{_PART}(?:Hardness|HP):?\s\d",
            _ABILITY,
            rf"(?m:^)(?:Perception \+\d|{_NAME} {_SIGN})",
        )
    )
)
_BODY_END = re.compile(r"\nSource\b|\bSource:")
_NO_NAME = r"(?!(?:The|An?|Each|All|Any|If|Critical|Success|Failure|Effect|Stage|Maximum|Damage)\b)"
_PIECE_START = re.compile(
    "|".join(
        (
            *(each.pattern for each in (_ROUTINE, _RESET, _DISABLE)),
            rf"{_NO_NAME}(?P<name>{_NAME})(?=\s(?:{_ACTION}\s){{0,2}}(?:{_TRAITS}\s)?{_OPENER})",
            r"\b(?:Melee|Ranged)\b(?=[^.]{0,100}(?:\+\d|\(\d))",
            rf"(?:(?m:^)|(?<=\. ))(?P<extra>(?:Special|Bypass)\b|{_NO_NAME}{_NAME}(?=\s{_SIGN}))",
            rf"(?:(?<=\.\n)|(?<=\n\n)){_NO_NAME}(?P<lone>{_NAME})(?=\s(?:{_ACTION}|\([a-z]|\n))",
        )
    )
)


def read(document: game.Document) -> list[game.Reading]:
    if document.json is not None:
        return []
    _, text = published.from_markdown(published.with_statblocks_printed(document.text))
    found = [
        (title["name"], title["level"], block) for title, block in published.blocks(text, _TITLE)
    ]
    if not found and _STEALTH.search(text) and _DISABLE.search(text):
        first_line = text.partition("\n")[0]
        found = [("" if _ENDS.search(first_line) else first_line, "", text)]
    if not any(_has_statistics(block) for *_, block in found):
        return []
    # A note may name a hazard in a heading of its own, above the stat block.
    names = {name.lower() for name, _, block in found if _has_statistics(block)}
    return [
        _read_block(name, level, block)
        for name, level, block in found
        if _has_statistics(block) or name.lower() not in names
    ]


def _has_statistics(block: str) -> bool:
    return bool(_STEALTH.search(block) or _DISABLE.search(block))


def _read_block(name: str, level: str, text: str) -> game.Reading:
    sections = published.Sections(text, _ENDS)
    first = sections.find(_STEALTH) or sections.find(_DISABLE)
    head, body = (text[: first.start()], text[first.end() :]) if first else (text, text)
    abilities, routine = _abilities_and_routine(body)
    hazard = PrintedHazard(
        published.unless_markup(name),
        level,
        complex=bool(routine) or _is_called_complex(head.replace(name, "", 1)),
        stealth=sections.under(_STEALTH),
        disable=sections.under(_DISABLE),
        abilities=abilities,
        routine=routine,
        reset=sections.under(_RESET),
        original=text,
    )
    reading, stray = read_hazard(hazard), sections.after(_DISABLE)
    if re.search(r"\bDC \d|\bsuccess", stray):
        why = "This follows the Disable line, and may be a part of it."
        return reading._replace(to_check=[*reading.to_check, published.doubt(why, stray, "way")])
    return reading


def _is_called_complex(head: str) -> bool:
    """Whether the traits say so. A description or a book's title may stand among them."""
    traits = (line for line in head.split("\n") if not _PROSE.search(line))
    return bool(re.search(r"Complexity:?\sComplex", head)) or any(map(_COMPLEX.search, traits))


def _abilities_and_routine(body: str) -> tuple[list[Ability], str]:
    """The pieces of a block that say what the hazard does."""
    body = _BODY_END.split(body, maxsplit=1)[0]
    starts = list(_PIECE_START.finditer(body))
    abilities, routine = [], ""
    for start, end in zip([None, *starts], [*starts, None], strict=True):
        words = body[start.end() if start else 0 : end.start() if end else None].strip(" :\n")
        if start and (name := start["name"] or start["lone"] or start["extra"]):
            abilities.append(Ability(name, words, bool(_REACTION.match(words))))
        elif start and start[0] in ("Melee", "Ranged"):
            abilities.append(Ability("", f"{start[0]} {words}"))
        elif start and start[0].lower() == "routine":
            routine = f"{routine}\n\n{words}".strip()
        elif nameless := _NAMELESS.search(words):
            abilities.append(Ability("", words[nameless.start() :], is_reaction=True))
    return abilities, routine
