"""The YAML of Obsidian's Fantasy Statblocks, as the text that a book would print."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from latchwork.core.errors import BadInput
from latchwork.game.published.markup import INVISIBLE

LONGEST_BLOCK = 30_000

_FENCED = re.compile(
    r"^(?:`{3,9}|~{3,9}) ?(statblock|encounter)[\w-]* *\n(.*?)(?:^[`~]{3,9} *$|\Z)", re.M | re.S
)
_UNFENCED = re.compile(
    r"\A\s*+(?:---\n)?(?=(?:layout|statblock|name): )(.*?)(?:^---$|\Z)", re.M | re.S
)
_FRONT_MATTER = re.compile(r"\A\s*+---\n(.*?)^---$", re.M | re.S)
_HEADINGS = ("stealth", "description", "disable", "trigger", "effect", "routine", "reset")
_LABELS = {"ac": "AC", "hp": "HP", **{key: key.title() for key in ("hardness", "immunities")}}
_SETTINGS = re.compile(r"layout|statblock|columns|forcecolumns|name|level|modifier|source|tags")


class _Loader(yaml.BaseLoader):
    """Reads every value as text. An alias could make a short file huge, so it is refused."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.YAMLError("a value that begins with * needs quotation marks")
        return super().compose_node(parent, index)


def with_statblocks_printed(text: str) -> str:
    """A note with each of its hazards' YAML blocks replaced by that hazard's text."""
    text = "\n".join(text.replace("\xa0", " ").splitlines())
    if _FENCED.search(text):
        return _FENCED.sub(lambda block: _printed(block[2]) * (block[1] == "statblock"), text)
    whole = _FRONT_MATTER.match(text) or _UNFENCED.match(text)
    if whole and re.search(r"^(?:layout: |statblock: true)", whole[1], re.M):
        return _printed(whole[1]) + text[whole.end() :]
    return text


def _printed(source: str) -> str:
    if not re.search("hazard", source, re.I):
        return ""
    block = _parsed(source)
    level = re.search(r"[-–−]?\d+", str(block.get("level", "")))
    lines = [f"{block.get('name', '')} {f'Hazard {level[0]}' if level else ''}"]
    traits = [key for key in block if re.match("trait|rar|complex", key)]
    lines.append(" ".join(line for key in traits for line in _lines(block[key])))
    for key, value in block.items():
        if key in traits or _SETTINGS.fullmatch(key) or not (text := "\n\n".join(_lines(value))):
            continue
        heading = key.title() if key in _HEADINGS else _LABELS.get(key, "")
        is_own = isinstance(value, list) and re.search(rf"\b{heading}\b", text)
        lines.append(text if is_own or text.startswith(heading) else f"{heading} {text}")
    return "\n\n" + "\n\n".join(lines) + "\n\n"


def _parsed(source: str) -> dict[str, Any]:
    if len(source) > LONGEST_BLOCK:
        raise BadInput(f"a statblock in it is over the limit of {LONGEST_BLOCK:,} characters.")
    try:
        block = yaml.load(INVISIBLE.sub("", source), _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        place = getattr(error, "problem_mark", None)
        where = f"line {place.line + 1} of a statblock" if place else "a statblock"
        why = getattr(error, "problem", None) or error
        raise BadInput(f"{where} in it is not valid YAML ({why}); mend it there.") from None
    return {key.lower(): value for key, value in block.items()} if isinstance(block, dict) else {}


def _lines(value: object) -> Iterator[str]:
    """A line for each text or entry. An entry's parts, such as `name` and `desc`, make one line."""
    if isinstance(value, list):
        for each in value:
            yield from _lines(each)
    elif isinstance(value, dict):
        yield from _lines(" ".join(line for part in value.values() for line in _lines(part)))
    elif text := str(value).strip():
        yield text
