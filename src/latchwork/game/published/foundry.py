"""Hazards as Foundry VTT exports them, and its inline codes as the words that it shows."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import msgspec

from latchwork.game.published.figures import NUMBER, RANK
from latchwork.game.published.markup import from_html, one_line, shortened
from latchwork.sheets.importing import Document, Reading

_BRACKETED = r"((?:[^\[\]]|\[[^\[\]]{0,80}\]){0,400})"
_LABEL = r"(?:\{([^{}]{0,200})\})?"
_CODE = re.compile(rf"@(\w{{1,20}})\[{_BRACKETED}\]{_LABEL}")
_ROLL = re.compile(rf"\[\[/(\w{{1,10}}) {_BRACKETED}\]\]{_LABEL}")
_SPAN = re.compile(r"<span\b(?=[^<>]{0,600}data-pf2-check)([^<>]{0,600})>(.{0,300}?)</span>")
# Foundry's own font draws these characters as the signs for actions.
_GLYPH = re.compile(r"<span class=[\"'](?:action-glyph|pf2-icon)[\"']>([123adtrf])</span>", re.I)
_GLYPHS = {
    **dict.fromkeys("1a", "(1 action)"),
    **dict.fromkeys("2d", "(2 actions)"),
    **dict.fromkeys("3t", "(3 actions)"),
    "r": "(reaction)",
    "f": "(free action)",
}
_IN_A_LABEL = re.compile(rf"\([^()]*\)|\b(?:{RANK}|twice|{NUMBER} times|DC \d+|Lore)\b", re.I)


def read_hazards(
    document: Document, having: str, read: Callable[[dict[str, Any]], Reading]
) -> list[Reading]:
    """Read each hazard in an export of one actor or many, if all have the field `having`."""
    actors = document.json if isinstance(document.json, list) else [document.json]
    others = [actor for actor in actors if not _is_a_hazard(actor)]
    # Before version 10, Foundry kept under "data" what it now keeps under "system".
    hazards = [{**actor, "system": system_of(actor)} for actor in actors if _is_a_hazard(actor)]
    if not all(dig(each["system"], having) is not None for each in hazards):
        return []
    readings = [read(each) for each in hazards]
    if readings and others:
        names = shortened(", ".join(one_line(text_at(each, "name")) or "?" for each in others), 300)
        left_out = f"These entries of the file are not hazards, and are left out: {names}."
        readings[0] = readings[0]._replace(remarks=[*readings[0].remarks, left_out])
    return readings


def _is_a_hazard(actor: object) -> bool:
    return text_at(actor, "type").lower().startswith("hazard")


def system_of(actor_or_item: object) -> Any:
    return dig(actor_or_item, "system") or dig(actor_or_item, "data")


def text_at(data: object, path: str, skills: Mapping[str, str] | None = None) -> str:
    """A field as plain text, whether it stands by itself or under "value".

    `skills` gives the skill that each action rolls, for a code that names only the action.
    """
    value = dig(data, path)
    value = value.get("value") if isinstance(value, dict) else value
    if isinstance(value, list):
        value = ", ".join(each for each in value if isinstance(each, str))
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    value = f"{value:g}" if isinstance(value, float) else value
    text = _GLYPH.sub(lambda glyph: _GLYPHS[glyph[1].lower()], str(value))
    text = _CODE.sub(_code_in_words, _SPAN.sub(_span_in_words, text))
    return from_html(_ROLL.sub(partial(_roll_in_words, skills or {}), text))


def _code_in_words(code: re.Match[str]) -> str:
    kind, body, label = code.groups()
    first, *others = body.split("|")
    settings = dict(part.partition(":")[::2] for part in (first, *others))
    if kind == "Check":
        is_basic = settings.get("basic", "false") != "false"
        return _check_in_words(settings.get("type", first), settings.get("dc", ""), label, is_basic)
    if label and (kind != "Damage" or re.search(r"\d", label)):
        return label
    if kind == "Damage":
        return _damage_in_words(first)
    if kind == "Template":
        return f"{settings.get('distance', '')}-foot {settings.get('type', first)}"
    return first.rpartition(".")[2]


def _roll_in_words(skills: Mapping[str, str], roll: re.Match[str]) -> str:
    kind, body, label = roll.groups()
    if kind != "act":
        return label or _damage_in_words(body.partition("#")[0])
    action, *others = body.split() or [""]
    settings = dict(part.partition("=")[::2] for part in others)
    usual = skills.get(action, action)
    skill = settings.get("statistic") or settings.get("stat") or settings.get("skill") or usual
    return _check_in_words(skill, settings.get("dc", ""), label)


def _span_in_words(span: re.Match[str]) -> str:
    """A check as Foundry wrote it before it had codes."""
    settings = dict(re.findall(r"data-pf2-(\w+)=[\"']([^\"']*)", span[1]))
    return _check_in_words(settings.get("check", ""), settings.get("dc", ""), span[2])


def _check_in_words(skills: str, dc: str, label: str | None, is_basic: bool = False) -> str:
    """A check with its DC, and whatever its label adds to that, such as a rank."""
    names, label = skills.replace("-", " ").title().replace(",", " or "), from_html(label or "")
    if not dc.isdecimal():
        return label or names
    is_basic = is_basic or "basic" in label.lower()
    check = f"DC {dc} {'basic ' * is_basic}{names}"
    label = re.sub(rf"\bDC:? ?{dc}\b|\bbasic\b", "", label, flags=re.I)
    words, found = re.subn(rf"\b{re.escape(names)}\b", lambda _: check, label, count=1, flags=re.I)
    return words if found else " ".join((check, *_IN_A_LABEL.findall(label)))


def _damage_in_words(formula: str) -> str:
    """`(2d6+4)[fire],1d6[persistent,bleed]` becomes `2d6+4 fire plus 1d6 persistent bleed`."""
    return " ".join(
        re.sub(r"[\[\],]", " ", re.sub(r"[(){}]", "", formula).replace("],", " plus ")).split()
    )


def whole_number(value: object) -> int | None:
    """A JSON value as a whole number, whether it is written as 12, 12.0 or "12"."""
    try:
        return msgspec.convert(value, int, strict=False)
    except msgspec.ValidationError:
        return None


def dig(data: object, path: str) -> Any:
    """The value at a path such as `details.level.value` in parsed JSON, or `None`."""
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data
