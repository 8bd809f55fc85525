"""What a heist's chance would be on other terms: with one more of something, or tuned."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta, Struct

from latchwork.core.durations import format_duration
from latchwork.core.labels import amount_of
from latchwork.core.text import listed
from latchwork.heists.results import Boost, Tuning
from latchwork.sheets.routes import SET_OFF
from latchwork.wording.numbers import change_text, percent, signed

if TYPE_CHECKING:
    from latchwork.heists.answer import Heist

NO_BOOST = "Nothing that was tried would add as much as one point."
_ONE_POINT = 0.01
_NEAR_ENOUGH = 0.1


class BoostReport(Struct):
    kind: Annotated[str, Meta(description="minute, bonus, notice, stock or limit.")]
    character: str | None
    tally: str | None
    text: str
    chance: float
    gain: float


class TuningReport(Struct):
    """The deadline, and apart from that the modifier to every check, nearest to a `target`."""

    target: float
    within: Annotated[int | None, Meta(description="Seconds, or null if that is not enough.")]
    within_chance: float | None
    modifier: int
    modifier_chance: float
    sentences: list[str]


def boost_reports(heist: "Heist") -> list[BoostReport]:
    return [
        BoostReport(
            b.kind, b.character, b.tally, _boost_text(b), b.chance, b.chance - heist.success
        )
        for b in heist.boosts
    ]


def _boost_text(boost: Boost) -> str:
    if boost.kind == "minute":
        return "One more minute"
    if boost.skills:
        return f"+1 on {boost.character}'s {listed(boost.skills, 'and')}"
    if boost.tally is None:
        return f"+1 on {boost.character}'s checks"
    if boost.tally == SET_OFF:
        return "One more device may go off"
    thing = amount_of(1, boost.tally).removeprefix("1 ")
    return (
        f"One more {thing} for {boost.character}"
        if boost.character
        else f"One more {thing} allowed"
    )


def boost_rows(boosts: Sequence[BoostReport]) -> list[tuple[str, str, str]]:
    """The name, chance and gain of each one that is worth a point or more."""
    worthwhile = (boost for boost in boosts if round(boost.gain, 3) >= _ONE_POINT)
    return [(boost.text, percent(boost.chance), change_text(boost.gain)) for boost in worthwhile]


def _deadline_sentence(tuning: Tuning) -> str:
    target, deadline = percent(tuning.target, 0), tuning.deadline or tuning.past_the_scene
    if tuning.too_large:
        return "This heist is too large to try other deadlines for."
    if deadline is None:
        return f"More time alone cannot raise the chance to {target}."
    time, gives = format_duration(deadline.value), percent(deadline.chance)
    if tuning.elapsed:
        time += f" in all ({format_duration(deadline.value - tuning.elapsed)} from now)"
    if abs(deadline.chance - tuning.target) <= _NEAR_ENOUGH:
        advice = f"If the checks stay as they are, allow {time}, which gives {gives}."
    else:
        advice = f"Time alone cannot bring it near {target}. The nearest is {gives}, with {time}."
    lift = " The scene's deadline comes before that, so you must also lift it or move it."
    return advice + lift if tuning.past_the_scene else advice


def tuning_report(tuning: Tuning) -> TuningReport:
    target, deadline, modifier = percent(tuning.target, 0), tuning.deadline, tuning.modifier
    chance, size = percent(modifier.chance), modifier.value
    way = "easier" if size > 0 else "harder"
    shift = f"every check {abs(size)} {way} (a modifier of {signed(size)})"
    if abs(modifier.chance - tuning.target) > _NEAR_ENOUGH:
        nearest = f"to make {shift}" if size else "to leave them as they are"
        checks = (
            f"No easier or harder checks give about {target}. "
            f"The nearest is {nearest}, at {chance}."
        )
    elif size:
        checks = f"If the time stays as it is, make {shift}, which gives {chance}."
    else:
        checks = f"If the time stays as it is, leave the checks alone, which gives {chance}."
    return TuningReport(
        tuning.target,
        deadline.value if deadline else None,
        deadline.chance if deadline else None,
        size,
        modifier.chance,
        [_deadline_sentence(tuning), checks],
    )
