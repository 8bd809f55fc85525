"""Reading what a hazard does when it goes off: its save or its attack, and its damage."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from latchwork.game import published
from latchwork.rules.pathfinder2e import ranks

HARM_FIELDS = ("damage", "save", "save_dc", "basic", "attack")

_LONGEST_READ = 5000
_SKILL = rf"(?-i:{'|'.join(ranks.SKILLS)}|Lore)"
# The checks with which a victim gets free or opens a way out are for the GM to ask for.
_GETS_FREE = (
    r"(?:Escapes?|Force\w* (?:\w+ )?Open|Climb|flat|Grab \w+ (?:Edge|Ledge)|locks?|counteract)"
)
_A_CHECK = rf"\bDC \d+ (?:\w+ )?{_SKILL}|{_SKILL}[\w ]{{0,12}} \(?DC \d+"
_TO_GET_FREE = (
    rf"\b{_GETS_FREE}\b[^.]{{0,60}}?DC \d+(?: \w+ save)?|\bDC \d+ (?:\w+ ){{0,5}}{_GETS_FREE}\b"
)
_READER = published.HarmReader(
    tuple(ranks.SAVES),
    "acid|bleed|bludgeoning|cold|electricity|fire|force|mental|piercing|poison|precision|slashing"
    "|sonic|spirit|vitality|void|positive|negative|chaotic|evil|good|lawful|untyped|nonlethal"
    "|falling|physical|energy",
    adjective="basic",
    asides=rf"{_TO_GET_FREE}|{_A_CHECK}|\bDC \d+ (?:Grapple|Trip|Shove)",
)
_EFFECT = re.compile(r"\b(?:Effect|EFFECT)\b:? ?|(?m:^)effect: ?")
_TRIGGER = re.compile(r"\b(?:Trigger|TRIGGER)\b:? ?(.*)", re.S)
_ATTACK = re.compile(
    r"(?:Melee|Ranged)\b(?: ?\[[^\[\]]*\]| ◆| pf2:\w)? ?(?:\([a-z][^()]*\) )?"
    r"(?:\+[1-4] (?=[a-z][^+,]*\+\d))?"
    r"(?P<name>[^+(]*)(?:\([^\d()]*\) |\(\d\) (?=\+))?[+(](?P<bonus>\d+)"
)
_DEGREES = ("Critical Success", "Success", "Failure", "Critical Failure")
_DEGREE = re.compile(rf"\b({'|'.join(_DEGREES)})\b:? (?=[A-Z\d])")
_AFFLICTION = re.compile(r"\b(?:Saving Throws?|Stage 1)\b")
_STRIKES = re.compile(
    r"\bStrik(?:es?|ing)\b|\b(?:makes?|making|attempts?) (?:an?|one) (?:\w+ ){0,3}attack\b"
    r"|\+\d+ (?:\w+ )?(?:attack|to hit)|\battack (?:bonus|modifier|roll) of"
)
_ALTERS_A_STRIKE = published.pattern(
    r"\bdamage (?:is|are) (?:reduced|increased|halved|doubled)|\b(?:with"
    r"|gain\w*|tak\w*) an? [-+–]\d"
    r"|\bdeal\w* (?:half|double)|\bcan(?:not|['’]t) Strike"
)
_ON_A_HIT = re.compile(r"\b(?:On an? (?:\w+ )?(?:hit|Strike)|If (?:\w+ ){1,4}hits?)\b")
_AN_ATTACK_TRAIT = re.compile(r"[^()]{0,20}\([^()]*\battack\b[^()]*\);? Trigger")
_MAY_ATTACK = "It may attack as it goes off, but no attack was read."
_VICTIMS = r"(?:creature|target|intruder|character|PC|all|anyone|them)s?\b"
_LASHES_OUT = published.pattern(
    r"\b(?:fires?|shoots?|launch(?:es)?|hurls?|spews?|spits?|swings?|lash(?:es)?|punch(?:es)?"
    r"|bites?|stabs?|slash(?:es)?)\b[^.]{0,60}\btriggering\b"
)
_USES_ITS_ROUTINE = published.pattern(
    r"\b(?:uses|performs|takes|as (?:\w+ )?in) (?:its|the) routine\b"
)
_A_SPELL = published.pattern(
    r"\b(?:casts?|casting) (?!(?:a |its |their )?(?:shadow|light|glow|spells?)\b)"
    r"|\b\d+\w\w[- ](?:rank|level) (?!spell|counteract|effect|creature)"
    r"|\beffects? of (?:an?|the) [\w ]+ spell"
    r"|\bheightened to\b"
)
_EXPOSES = re.compile(r"\bexpos(?:ed|es|ing)\b(?! to the)|\b(?:injects|contracts)\b(?! and)")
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


class Ability(NamedTuple):
    """An action, a poison or an attack. An attack's text begins with Melee or Ranged."""

    name: str
    text: str
    is_reaction: bool = False

    @property
    def trigger(self) -> str:
        found = _TRIGGER.search(_EFFECT.split(self.text, maxsplit=1)[0])
        return found[1].strip(" ;\n") if found else ""

    @property
    def effect(self) -> str:
        return _EFFECT.split(self.text, maxsplit=1)[-1] if not self.attack else self.text

    @property
    def attack(self) -> re.Match[str] | None:
        return _ATTACK.match(_flat(self.text))

    @property
    def is_affliction(self) -> bool:
        return not (self.trigger or self.is_reaction) and bool(_AFFLICTION.search(self.text))


def first_reaction(abilities: Sequence[Ability]) -> Ability | None:
    """The ability with which a hazard goes off. A complex one rolls initiative with it."""
    reactions = [each for each in abilities if each.trigger or each.is_reaction]
    starters = [
        each
        for each in (*reactions, *abilities)
        if re.search(r"\broll\w*\s[^.]{0,40}initiative", each.effect, re.I)
    ]
    return next(iter(starters or reactions), None)


def set_harm(trap: published.TrapReading, abilities: Sequence[Ability], is_complex: bool) -> None:
    """Fill in what is rolled when the hazard goes off."""
    reaction = first_reaction(abilities)
    effect = _flat(reaction.effect) if reaction else ""
    if reaction and not reaction.trigger:
        effect = re.sub(r"^(?:If|When) [^,.]*, ", "", effect)
    others = [each for each in abilities if each is not reaction and not each.attack]
    used = [each for each in others if each.name and each.name in effect and not each.is_affliction]
    effect = " ".join((effect, *(_flat(each.effect) for each in used)))
    attacks = [each for each in abilities if each.attack]
    harm = _read_effect(effect, attacks, is_complex, trap)
    if not (harm.rolls or "attack" in trap.values):
        _read_others(harm, effect, [each for each in others if each not in used], is_complex)
    elif not is_complex:
        for other in others:
            if other.trigger and other not in used and _READER.read(_flat(other.effect)).rolls:
                harm.doubts["It has another trigger, whose effect is left to you."] = other.text
    if _USES_ITS_ROUTINE.search(effect):
        harm.doubts["It uses its routine as it goes off, which is left to you."] = effect
    elif (
        not (harm.damage or harm.doubts) and _A_SPELL.search(effect) and not _DEGREE.search(effect)
    ):
        if harm.save and harm.save.name == "reflex":
            harm.doubts["It casts a spell, whose damage the text does not give."] = effect
        else:
            trap.remarks.append("It casts a spell, whose effect you must look up.")
    has_a_spare_attack = attacks and "attack" not in trap.values
    if has_a_spare_attack and reaction and _AN_ATTACK_TRAIT.match(reaction.text):
        harm.doubts.setdefault(_MAY_ATTACK, effect)
    trap.set_harm(harm, HARM_FIELDS)
    if harm.save:
        trap.values["basic"] = harm.save.has_adjective


def _flat(text: str) -> str:
    return published.one_line(text[:_LONGEST_READ])


def _read_effect(
    effect: str, attacks: Sequence[Ability], is_complex: bool, trap: published.TrapReading
) -> published.PrintedHarm:
    lead = _DEGREE.split(effect)[0]
    named = [each for each in attacks if _attack_name(each) in lead.lower()]
    aimed = [each for each in attacks if _is_aimed(each, lead)]
    # A complex hazard's attacks belong to its routine, unless it makes one as it goes off.
    strikes = _STRIKES.search(lead) or aimed or (attacks and not is_complex)
    # What follows a hit is for the GM to ask for.
    at_once, *on_a_hit = _ON_A_HIT.split(effect, maxsplit=1) if strikes else [effect]
    harm = _read_table(at_once, trap)
    if strikes and harm.rolls:
        harm.doubts["It also attacks, but only this was read."] = effect
    elif strikes and attacks:
        harm = _read_attack(named or aimed or attacks, effect, trap)
        if on_a_hit and _READER.read(on_a_hit[0].partition(". ")[0]).damage:
            harm.doubts["It deals more damage, which is left to you."] = effect
    elif strikes or (not harm.rolls and any(_is_hinted_at(each, lead) for each in attacks)):
        harm.doubts[_MAY_ATTACK] = effect
    return harm


def _read_others(
    harm: published.PrintedHarm, effect: str, others: Sequence[Ability], is_complex: bool
) -> None:
    """A hazard whose effect has nothing to roll may expose its victims to a poison."""
    for other in others:
        if is_complex and not (other.name and other.name.lower() in effect.lower()):
            if other.trigger and _READER.read(_flat(other.effect)).rolls:
                harm.doubts["It has another trigger, whose effect is left to you."] = other.text
            continue
        text = _flat(other.text)
        if other.is_affliction and not harm.save:
            saves = _READER.saves_in(text[text.find("Saving Throw") :]) or _READER.saves_in(text)
            harm.save = next(iter(saves), None)
            harm.doubts = {} if harm.save else harm.doubts
        elif not other.is_affliction and _READER.read(text).rolls:
            harm.doubts["This may be what it does as it goes off."] = f"{other.name} {text}"
    if not harm.save and _EXPOSES.search(effect):
        harm.doubts["It exposes creatures to something, but no save was read."] = effect


def _attack_name(attack: Ability) -> str:
    assert attack.attack
    return attack.attack["name"].strip().lower() or "strike"


def _weapon(attack: Ability) -> str:
    """A pattern for the last word of an attack's name, such as "dart"."""
    return re.escape(_attack_name(attack).split()[-1].removesuffix("s"))


def _is_aimed(attack: Ability, effect: str) -> bool:
    aimed = rf"\b{_weapon(attack)}s?(?: attacks?)? (?:at|against|attacks?) (?!the (?:end|start))"
    return bool(re.search(aimed, effect, re.I))


def _is_hinted_at(attack: Ability, effect: str) -> bool:
    hint = (
        rf"\b(?:attack|strik|{_weapon(attack)}[^.]*\b{_VICTIMS}|{_VICTIMS}[^.]*\b{_weapon(attack)})"
    )
    return bool(re.search(hint, effect, re.I) or _LASHES_OUT.search(effect))


def _read_attack(
    attacks: Sequence[Ability], effect: str, trap: published.TrapReading
) -> published.PrintedHarm:
    """The first attack. Only its first sentence gives damage, and the others are its riders."""
    read = []
    for attack in attacks:
        assert attack.attack
        line, _, riders = _AFFLICTION.split(_flat(attack.text))[0].partition(". ")
        # Traits such as "deadly 1d12" stand before the damage.
        line = line[max(0, line.find("Damage")) :]
        read.append((attack.attack["bonus"], _READER.read(line), riders))
    bonus, hit, riders = read[0]
    trap.set("attack", bonus, "attack bonus")
    doubts = {why: words for why, words in hit.doubts.items() if hit.damage and "damage" in why}
    rider = _READER.read(riders.partition(". ")[0])
    if len({(each, harm.damage) for each, harm, _ in read}) > 1:
        doubts["It has several attacks, and the first was read."] = effect
    elif _ALTERS_A_STRIKE.search(effect):
        doubts["This attack may differ from its usual one."] = effect
    elif hit.save and " plus " in (hit.damage or ""):
        doubts["A save may avoid a part of its damage."] = attacks[0].text
    elif rider.damage and not (rider.save or rider.doubts or "critical" in riders):
        doubts["It deals more damage, which is left to you."] = riders
    return published.PrintedHarm(None, hit.damage, doubts)


def _read_table(effect: str, trap: published.TrapReading) -> published.PrintedHarm:
    """Read an effect that may end in a table of degrees."""
    lead, *cells = _DEGREE.split(re.split(r"\bStage 1\b", effect)[0])
    table: dict[str, str] = {}
    for degree, row in zip(cells[::2], cells[1::2], strict=True):
        table.setdefault(degree, row)
    harm = _READER.read(lead)
    rows = {degree: each for degree, row in table.items() if (each := _READER.read(row)).damage}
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
    return any(_READER.read(each).damage for each in sentences)


def _may_be_basic(lead: str, table: Mapping[str, str]) -> bool:
    worst = table.get("Critical Failure", lead)
    has_own_dice = table and "full" not in worst and _READER.read(worst).damage
    is_worse = (
        re.search(r"\bdouble\b(?! the)", worst, re.I) or _DOUBLE.search(worst) or has_own_dice
    )
    return "for half" in lead or bool("half" in table.get("Success", lead) and is_worse)


def _is_basic(table: Mapping[str, str]) -> bool:
    """Whether a table spells out none, half, full and double damage."""
    best, good, bad, worst = (table.get(degree, "") for degree in _DEGREES)
    is_unharmed = best and not (_HALF.search(best) or re.search(r"\dd\d|\bAs success", best))
    return bool(is_unharmed and _HALF.search(good) and _FULL.search(bad) and _DOUBLE.search(worst))
