"""The table's figures, as the pages, the API and a bot are given them."""

from typing import Annotated

from msgspec import Meta, Struct

from latchwork.campaign import AttemptPosition
from latchwork.heists.results import Guidance
from latchwork.solver.advice import Advice, Prospect
from latchwork.solver.worth import Forecast
from latchwork.wording.advice import AdviceWords, word_advice
from latchwork.wording.price import further_price, heavy_price, sure_time


class Chance(Struct, frozen=True):
    """The chance of an offer's goal under best play, from where the character stands."""

    value: Annotated[float | None, Meta(description="Null if beyond the table's work budget.")]
    text: Annotated[str, Meta(description="A percentage, or the time if it cannot fail.")]
    goal: str
    lab: Annotated[str | None, Meta(description="For the GM, the odds lab's address.")] = None
    price: Annotated[str, Meta(description="What it takes on average, if that is a lot.")] = ""
    seconds: Annotated[float, Meta(description="The average time to the end.")] = 0.0
    caveat: Annotated[str, Meta(description="Given if a device's later stages are left out.")] = ""


class ProspectAnswer(Struct):
    """What an action is worth if best play follows it. Time and cost are averages to the end."""

    action: str
    label: str
    chance: float
    seconds: float
    cost: float
    roll_chance: Annotated[float | None, Meta(description="Of the check that follows, if any.")]
    spent: Annotated[dict[str, float], Meta(description="The average of each thing that is lost.")]
    best: bool

    @classmethod
    def of(cls, prospect: Prospect) -> "ProspectAnswer":
        """A prospect in floats, since advice is read at every step and fractions can be long."""
        return cls(
            prospect.action.id,
            prospect.action.label,
            float(prospect.chance),
            float(prospect.seconds),
            float(prospect.cost),
            None if prospect.roll_chance is None else float(prospect.roll_chance),
            {name: float(amount) for name, amount in prospect.spent.items()},
            prospect.best,
        )


class AdviceAnswer(Struct):
    chance: Annotated[float, Meta(description="Of the attempt's goal from here, under best play.")]
    give_up: bool
    prospects: Annotated[list[ProspectAnswer], Meta(description="Empty at a roll.")]
    cost_weights: Annotated[dict[str, int], Meta(description="What each loss adds to `cost`.")]
    price: Annotated[str, Meta(description="What the chance takes on average, if that is a lot.")]
    sure_time: Annotated[str, Meta(description="The average time, if it is only a matter of time.")]
    words: Annotated[AdviceWords, Meta(description="The advice as the pages word it.")]
    for_heist: Annotated[bool, Meta(description="The chances are of the whole heist.")]

    @classmethod
    def of(cls, advice: Advice, position: AttemptPosition) -> "AdviceAnswer":
        return cls(
            float(advice.chance),
            advice.give_up,
            list(map(ProspectAnswer.of, advice.prospects)),
            dict(position.task.cost_weights),
            further_price(advice),
            sure_time(advice),
            word_advice([prospect.action for prospect in advice.prospects], advice),
            bool(advice.note),
        )


class HeistFigure(Struct, frozen=True):
    """The current heist's chance and next move, or the sentence that says why there are none.

    While it has neither, `share_done` says how far the solve has got. The `forecast` of its time
    and spending comes after the chance.
    """

    guidance: Guidance | None = None
    refusal: str = ""
    share_done: float = 0.0
    forecast: Forecast | None = None

    @property
    def price(self) -> str:
        return heavy_price(self.forecast)
