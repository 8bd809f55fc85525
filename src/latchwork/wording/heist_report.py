"""The heist report. The terminal, the JSON output, the web API and the page all show this shape."""

from collections import ChainMap, defaultdict
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from msgspec import Meta, Struct, structs

from latchwork.core.consequences import MISHAPS
from latchwork.core.labels import label_of
from latchwork.core.text import listed
from latchwork.heists.results import HeistOutlook
from latchwork.solver.worth import Forecast
from latchwork.wording.heist_guidance import route_terms
from latchwork.wording.heist_outcome import outcome_text
from latchwork.wording.heist_steps import StepReport, step_report, weakest_step
from latchwork.wording.heist_what_if import BoostReport, TuningReport, boost_reports, tuning_report
from latchwork.wording.numbers import Figure, average
from latchwork.wording.price import further_price, sure_time

if TYPE_CHECKING:
    from latchwork.heists.answer import Heist

IN_FLOATS = "These figures are right to within one part in a billion."
CURVE_CAPTION = "Chance of getting through, by the time allowed"
_AVERAGE_HEADINGS = "Spent or caused", "Mishaps", "Damage taken"
_LEAST_AVERAGE_SHOWN = 0.005


class AverageReport(Struct):
    """The average of one tally for a character, or of one kind of mishap for a device."""

    name: str
    kind: str
    average: float
    text: str


class BriefHeistReport(Struct, kw_only=True, omit_defaults=True):
    success: Annotated[Figure, Meta(description="The chance of getting through. It is a float.")]
    floor: Annotated[bool, Meta(description="Someone is left out, so it may really be higher.")]
    outcome: Annotated[str | None, Meta(description="The win or loss, once it is decided.")] = None


class HeistReport(BriefHeistReport, kw_only=True):
    """Every figure is a float, right to within 1e-9. The last three parts take further solves."""

    price: Annotated[str, Meta(description="What the chance costs on average, if that is heavy.")]
    route: str
    terms: Annotated[list[str], Meta(description="The deadline and limits, in words.")]
    seconds_left: int | None
    notes: list[str]
    weakest: Annotated[str | None, Meta(description="Where and why it is most often lost.")]
    steps: list[StepReport]
    spent: list[AverageReport]
    harms: list[AverageReport]
    damage: Annotated[list[AverageReport], Meta(description="What each takes from traps.")]
    sure_time: Annotated[str, Meta(description="The time, if it is only a matter of time.")]
    time: Annotated[
        list[tuple[int, float]] | None, Meta(description="Seconds allowed, and the chance.")
    ] = None
    boosts: list[BoostReport] | None = None
    tuning: TuningReport | None = None


def brief_heist_report(heist: "Heist") -> BriefHeistReport:
    success, outcome = Figure.of(heist.success), _outcome(heist)
    return BriefHeistReport(success=success, floor=heist.is_floor, outcome=outcome)


def _outcome(heist: "Heist") -> str | None:
    position = heist.position
    if position.outcome:
        return position.outcome.text
    if heist.loss:
        return outcome_text(
            heist.loss, position.now if heist.is_through else None, position.deadline
        )
    return outcome_text(None, None, None) if heist.is_through and heist.success else None


def heist_forecast(heist: "Heist") -> Forecast | None:
    """The time that the whole party takes on average, and what it spends and suffers."""
    if not heist.success:
        return None
    outlook = heist.outlook
    spent: defaultdict[str, float] = defaultdict(float)
    for tally, amount in sorted(each for own in outlook.spent.values() for each in own.items()):
        spent[tally] += amount
    spent[MISHAPS] = sum(sum(amounts.values()) for amounts in outlook.harms.values())
    return Forecast(heist.success, outlook.seconds, spent)


def heist_report(heist: "Heist") -> HeistReport:
    """The parts that one solve gives."""
    outlook, position = heist.outlook, heist.position
    steps = [step_report(step, outlook.steps[at:]) for at, step in enumerate(outlook.steps, 1)]
    forecast, (spent, harms) = heist_forecast(heist), _averages(outlook)
    return HeistReport(
        **structs.asdict(brief_heist_report(heist)),
        price=further_price(forecast),
        route=heist.route.name,
        terms=route_terms(heist.route, position.seconds_left, position.tallies),
        seconds_left=position.seconds_left,
        notes=[] if heist.loss else _notes(heist),
        weakest=weakest_step(steps),
        steps=steps,
        spent=spent,
        harms=harms,
        damage=[
            AverageReport(name, "damage", amount, average(amount))
            for name, amount in outlook.damage.items()
        ],
        sure_time=sure_time(forecast),
    )


class ReportPart(NamedTuple):
    """Some `fields` of a `HeistReport`, for a heist and a target. No part needs another first."""

    doing: str
    fields: Callable[["Heist", Fraction | None], dict[str, Any]]


def _chance_part(heist: "Heist", _target: Fraction | None) -> dict[str, Any]:
    return structs.asdict(brief_heist_report(heist))


def _plan_part(heist: "Heist", _target: Fraction | None) -> dict[str, Any]:
    fields = structs.asdict(heist_report(heist))
    return {name: fields[name] for name in fields if name not in ("tuning", "time", "boosts")}


def _tuning_part(heist: "Heist", target: Fraction | None) -> dict[str, Any]:
    return {
        "tuning": None if target is None or _outcome(heist) else tuning_report(heist.tune(target))
    }


def _time_part(heist: "Heist", _target: Fraction | None) -> dict[str, Any]:
    return {"time": list(heist.time_curve)}


def _boosts_part(heist: "Heist", _target: Fraction | None) -> dict[str, Any]:
    return {"boosts": boost_reports(heist)}


PARTS = (
    ReportPart("Planning the heist", _chance_part),
    ReportPart("Following the plan", _plan_part),
    ReportPart("Looking for the chance that you want", _tuning_part),
    ReportPart("Trying other deadlines", _time_part),
    ReportPart("Trying one more of each thing", _boosts_part),
)
"""The parts of a report, in the order in which a reader wants them."""


def whole_heist_report(heist: "Heist", target: Fraction | None = None) -> HeistReport:
    return HeistReport(**ChainMap(*(part.fields(heist, target) for part in PARTS)))


def _notes(heist: "Heist") -> list[str]:
    notes = [f"Nobody can try {name}. {reason}" for name, reason in heist.untried.items()]
    position = heist.position
    scene = position.scene_deadline
    if heist.outlook.steps and scene is not None and position.deadline == scene:
        notes.append("The scene's deadline ends this heist, however long the route allows.")
    if heist.taken_as_found:
        traps = listed(heist.taken_as_found, "and")
        notes.append(f"The plan takes {traps} as found, since noticing is left to the GM.")
    for name, fields in heist.outlook.unrated.items():
        lacks = listed(map(label_of, fields), "and")
        notes.append(f"The sheet for {name} lacks {lacks}, so some damage is not counted.")
    if heist.is_floor:
        crew = {pairing.character for pairing in heist.crew}
        absent = dict.fromkeys(name for name, _ in heist.left_out if name not in crew)
        missing = listed(absent, "and") if absent else "some choices of who takes which device"
        cuts = [f"leaves out {missing}"] if heist.left_out else []
        if heist.sole_spender:
            cuts.append(f"lets only {heist.sole_spender} choose to spend anything")
        notes.append(
            f"The whole heist is too large to plan, so this plan {', and '.join(cuts)}. "
            "The party can do at least this well, and perhaps better."
        )
    return notes


def _averages(outlook: HeistOutlook) -> tuple[list[AverageReport], list[AverageReport]]:
    spent, harms = (
        [
            AverageReport(name, kind, amount, f"{label_of(kind)} {average(amount)}")
            for name, amounts in table.items()
            for kind, amount in sorted(amounts.items())
        ]
        for table in (outlook.spent, outlook.harms)
    )
    return spent, harms


def average_tables(*kinds: list[AverageReport]) -> dict[str, list[tuple[str, str]]]:
    """A report's `spent`, `harms` and `damage` by heading, with what is large enough to show."""
    tables: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for heading, averages in zip(_AVERAGE_HEADINGS, kinds, strict=True):
        for each in averages:
            if each.average >= _LEAST_AVERAGE_SHOWN:
                tables[heading][each.name].append(each.text)
    return {
        heading: [(name, ", ".join(texts)) for name, texts in rows.items()]
        for heading, rows in tables.items()
    }
