"""A hazard's actions, poisons and attacks, as its stat block prints them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from latchwork.game import published

_LONGEST_READ = 5000
_EFFECT = re.compile(r"\b(?:Effect|EFFECT)\b:? ?|(?m:^)effect: ?")
_TRIGGER = re.compile(r"\b(?:Trigger|TRIGGER)\b:? ?(.*)", re.S)
_ATTACK = re.compile(
    r"(?:Melee|Ranged)\b(?: ?\[[^\[\]]*\]| ◆| pf2:\w)? ?(?:\([a-z][^()]*\) )?"
    r"(?:\+[1-4] (?=[a-z][^+,]*\+\d))?"
    r"(?P<name>[^+(]*)(?:\([^\d()]*\) |\(\d\) (?=\+))?[+(](?P<bonus>\d+)"
)
AFFLICTION = re.compile(r"\b(?:Saving Throws?|Stage 1)\b")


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
        return _ATTACK.match(flat(self.text))

    @property
    def is_affliction(self) -> bool:
        return not (self.trigger or self.is_reaction) and bool(AFFLICTION.search(self.text))


def first_reaction(abilities: Sequence[Ability]) -> Ability | None:
    """The ability with which a hazard goes off. A complex one rolls initiative with it."""
    reactions = [each for each in abilities if each.trigger or each.is_reaction]
    starters = [
        each
        for each in (*reactions, *abilities)
        if re.search(r"\broll\w*\s[^.]{0,40}initiative", each.effect, re.I)
    ]
    return next(iter(starters or reactions), None)


def flat(text: str) -> str:
    """As much of a text as is read, on one line."""
    return published.one_line(text[:_LONGEST_READ])
