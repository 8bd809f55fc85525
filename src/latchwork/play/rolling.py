"""Making one check: with the engine's dice, the table's dice, or a tier that is just named."""

import re
from collections.abc import Sequence
from typing import Any, Protocol

from latchwork.core.checks import Check, Result
from latchwork.core.errors import BadInput
from latchwork.core.text import match_name, quoted
from latchwork.play.entries import Rolled, Source

Answer = int | str | Sequence[int] | None
"""Nothing, for the engine to roll; the faces, as numbers or text; or the name of a tier."""


class DieSource(Protocol):
    def randint(self, a: int, b: int) -> int: ...


def make_check(check: Check, answer: Answer, source: DieSource) -> tuple[Result, Rolled]:
    dice = check.dice
    answer = _read_answer(answer) if isinstance(answer, str) else answer
    if isinstance(answer, str):
        if not check.tiers:
            raise BadInput(f"{quoted(answer)} is not dice; give the faces of {dice}.")
        tier = match_name(answer, check.tiers, "dice, or a result that can be named here")
        return Result(tier), _record(check, "named", tier)

    how: Source = "given"
    if answer is None:
        how = "rolled" if dice.count else "taken"
        answer = [source.randint(1, dice.sides) for _ in range(dice.rolled)]
    faces: tuple[Any, ...] = tuple(answer) if isinstance(answer, Sequence) else (answer,)
    kept = dice.kept(faces) if dice.count else (dice.fixed,)
    result = check.grade(sum(kept))
    return result, _record(check, how, result.tier, faces, kept)


def _read_answer(text: str) -> str | list[int] | None:
    words = re.findall(r"[^\s,;+]+", text)
    if all(re.fullmatch(r"-?\d{1,18}", word) for word in words):
        return [int(word) for word in words] or None
    return text


def _record(
    check: Check, source: Source, tier: str, faces: tuple[int, ...] = (), kept: tuple[int, ...] = ()
) -> Rolled:
    return Rolled(
        label=check.label,
        secret=check.secret,
        source=source,
        dice=str(check.dice),
        faces=faces,
        kept=kept,
        modifiers=tuple(check.modifiers.items()),
        total=sum(kept) + check.bonus if kept else None,
        dc=check.dc,
        open_dc=check.open_dc,
        tier=tier,
    )
