"""Reading the save and the damage of an effect, which may end in a table of degrees."""

import re
from collections.abc import Mapping

from latchwork.game import published
from latchwork.rules.pathfinder2e import ranks

_SKILL = rf"(?-i:{'|'.join(ranks.SKILLS)}|Lore)"
# The checks with which a victim gets free or opens a way out are for the GM to ask for.
_GETS_FREE = (
    r"(?:Escapes?|Force\w* (?:\w+ )?Open|Climb|flat|Grab \w+ (?:Edge|Ledge)|locks?|counteract)"
)
_A_CHECK = rf"\bDC \d+ (?:\w+ )?{_SKILL}|{_SKILL}[\w ]{{0,12}} \(?DC \d+"
_TO_GET_FREE = (
    rf"\b{_GETS_FREE}\b[^.]{{0,60}}?DC \d+(?: \w+ save)?|\bDC \d+ (?:\w+ ){{0,5}}{_GETS_FREE}\b"
)
READER = published.HarmReader(
    tuple(ranks.SAVES),
    "acid|bleed|bludgeoning|cold|electricity|fire|force|mental|piercing|poison|precision|slashing"
    "|sonic|spirit|vitality|void|positive|negative|chaotic|evil|good|lawful|untyped|nonlethal"
    "|falling|physical|energy",
    adjective="basic",
    asides=rf"{_TO_GET_FREE}|{_A_CHECK}|\bDC \d+ (?:Grapple|Trip|Shove)",
)
_DEGREES = ("Critical Success", "Success", "Failure", "Critical Failure")
DEGREE = re.compile(rf"\b({'|'.join(_DEGREES)})\b:? (?=[A-Z\d])")
_DECIDES = published.pattern(
    rf"{_A_CHECK}|\+\d+ (?:\w+ )?modifier|\bon a (?:critical )?(?:success|hit|fail)"
)
_COMES_FIRST = published.pattern(r"\b(?:flat|counteract) check\b.*\dd\d")
_THE_VICTIM = re.compile(r"(?:It|They|The (?:creature|target|character)) (?:\w+ )?takes?\b")
_HALF = published.pattern(
    r"\b(?:half(?: the| as much)?(?: \w+)? damage|for half|halve[sd]? the"
    r"|damage is halved)\b|^half\b"
)
_DOUBLE = published.pattern(r"\b(?:double|twice)(?: \w+){0,3} damage|damage is doubled|^double\b")
_FULL = published.pattern(r"\b(?:full|normal damage)\b|\bthe (?:listed )?damage\b|\btakes? \d")


def read_effect(effect: str, trap: published.TrapReading) -> published.PrintedHarm:
    """An effect's save and damage. Damage that differs by degree gives the `trap` a remark."""
    lead, *cells = DEGREE.split(re.split(r"\bStage 1\b", effect)[0])
    table: dict[str, str] = {}
    for degree, row in zip(cells[::2], cells[1::2], strict=True):
        table.setdefault(degree, row)
    harm = READER.read(lead)
    rows = {degree: each for degree, row in table.items() if (each := READER.read(row)).damage}
    if harm.damage and rows.keys() - {"Critical Failure"}:
        harm.doubts["The damage that depends on the save is left to you."] = table[min(rows)]
    elif list(rows) == ["Failure"] and _is_for_its_victim(table["Failure"]):
        harm.damage = rows["Failure"].damage
        harm.doubts |= {why: row for why, row in rows["Failure"].doubts.items() if "damage" in why}
    elif rows:
        trap.remarks.append("Its damage differs with the degree of the save, so see its effect.")
    if harm.save and harm.damage and _is_basic(table):
        harm.save = harm.save._replace(has_adjective=True)
    is_basic = harm.save and harm.save.has_adjective
    if is_basic and not (harm.damage or harm.doubts):
        harm.doubts["It has a basic save, but no damage was found."] = effect
    if harm.damage and not is_basic and _may_be_basic(lead, table):
        harm.doubts["Check what kind of save it allows."] = effect
    if table and not harm.save and (harm.damage or not re.search(_A_CHECK, lead)):
        harm.doubts["It has degrees of success, but no save was read."] = lead
    deciding = _DECIDES.search(re.sub(_TO_GET_FREE, "", lead, flags=re.I))
    is_decided = (deciding and not harm.save) or _COMES_FIRST.search(lead)
    if harm.damage and is_decided and not harm.doubts:
        harm.doubts["A check may decide its damage, which is left to you."] = lead
    return harm


def _is_for_its_victim(row: str) -> bool:
    """Whether a row's damage befalls whoever rolled that degree, and needs nothing more."""
    first, *others = row.split(". ")
    sentences = (first, *(each for each in others if _THE_VICTIM.match(each)))
    return any(READER.read(each).damage for each in sentences)


def _may_be_basic(lead: str, table: Mapping[str, str]) -> bool:
    worst = table.get("Critical Failure", lead)
    has_own_dice = table and "full" not in worst and READER.read(worst).damage
    is_worse = (
        re.search(r"\bdouble\b(?! the)", worst, re.I) or _DOUBLE.search(worst) or has_own_dice
    )
    return "for half" in lead or bool("half" in table.get("Success", lead) and is_worse)


def _is_basic(table: Mapping[str, str]) -> bool:
    """Whether a table spells out none, half, full and double damage."""
    best, good, bad, worst = (table.get(degree, "") for degree in _DEGREES)
    is_unharmed = best and not (_HALF.search(best) or re.search(r"\dd\d|\bAs success", best))
    return bool(is_unharmed and _HALF.search(good) and _FULL.search(bad) and _DOUBLE.search(worst))
