"""The tasks that learn something from one check: assessing and identifying."""

from fractions import Fraction
from functools import cached_property, partial
from typing import Annotated, ClassVar

from latchwork import game
from latchwork.rules.engineering.consequences import Learned
from latchwork.rules.engineering.skill import FAILURE, SUCCESS, Engineering, Method, choose_method

_RECOGNISE = game.Action("recognise", "Look it over", "A simple, common item needs no check.")
_FINDINGS = {
    "stability": "Its stability is known.",
    "usability": "It is known whether it can be used.",
    "weak-point": "A weak point is found.",
}


class StudyState(game.State, frozen=True):
    """Where a study stands.

    `missed` says that the character has had their one roll, or taken 10, and failed.
    """

    method: Method | None = None
    missed: bool = False


class Study(Engineering[StudyState], frozen=True, kw_only=True):
    """One check to learn something. A subclass gives its DC, its time and what is found."""

    action_ids: ClassVar[tuple[str, ...]] = ("roll", "take-10", "take-20")
    cost_weights: ClassVar = {}
    rule: ClassVar[str]
    tiers: ClassVar[tuple[str, ...]] = (FAILURE.tier, SUCCESS.tier)

    dc: Annotated[int | None, game.Whole("A DC in place of the chart's.", 0, 100)] = None

    def _dc(self) -> int:
        raise NotImplementedError

    def _seconds(self) -> int:
        raise NotImplementedError

    def _may_take_20(self) -> bool:
        raise NotImplementedError

    def _finding(self) -> str:
        raise NotImplementedError

    def _extra_facts(self, margin: int) -> int:
        return 0

    @cached_property
    def methods(self) -> tuple[Method, ...]:
        if self.in_combat:
            return ("roll",)
        return ("roll", "take-10", "take-20") if self._may_take_20() else ("roll", "take-10")

    def start(self) -> StudyState:
        return StudyState()

    def step(self, state: StudyState) -> game.Step:
        if state.missed and not self.rules.retry_study:
            if "take-20" not in self.methods:
                text = "This character has had their one check on this; someone else may try."
                return game.End("nothing-learned", text, self.rule)
            if state.method != "take-20":
                return choose_method([self._action("take-20")], state)
        method = self.method_of(state.method)
        if method is None:
            return choose_method([self._action(method) for method in self.methods], state)
        check = self.check(method, self._dc(), self._grade, self.tiers)
        return game.Roll(check, partial(self._settle, method), True, self._action(method))

    def _grade(self, _: int, total: int) -> game.Result:
        margin = total - self._dc()
        return FAILURE if margin < 0 else game.Result(SUCCESS.tier, self._extra_facts(margin))

    def _settle(self, method: Method, result: game.Result) -> game.Move:
        seconds = self._time(method)
        if result != FAILURE:
            learned = (Learned(1 + result.amount),)
            return game.Move(
                game.End("learned", self._finding(), self.rule, True, learned), seconds
            )
        if method == "take-20" or not (self.rules.retry_study or "take-20" in self.methods):
            return game.Move(game.End("nothing-learned", "Nothing is learned.", self.rule), seconds)
        missed = game.Event("missed", "Nothing is learned yet.", self.rule)
        return game.Move(StudyState(missed=True), seconds, (missed,))

    def _time(self, method: Method) -> int:
        return self._seconds() * (self.rules.take_20_factor if method == "take-20" else 1)

    def _takes(self, method: Method) -> tuple[str, int]:
        """A sentence about the time, and the least that it can be."""
        return f"Takes {game.format_duration(self._time(method))}.", self._time(method)

    def _action(self, method: Method) -> game.Action:
        if method == "take-20":
            risk = "If even that misses, the time is wasted."
        elif self.rules.retry_study:
            risk = "A miss only wastes the time."
        elif "take-20" in self.methods:
            risk = "After a miss, you can only take 20."
        else:
            risk = "After a miss, you cannot roll or take 10 again."
        takes, least = self._takes(method)
        return self.method_action(method, takes, risk, (least, least))

    def paused(self, state: StudyState) -> StudyState:
        return state.but(method=None)

    def restarted(self, last: StudyState) -> StudyState:
        """A new attempt has no roll left, but may be able to take 20."""
        return StudyState(missed=True)


class EngineeringAssess(Study, frozen=True, kw_only=True):
    name = "engineering assess"
    summary = "Judge a structure's stability or usability, or find its weak point."
    example: ClassVar = {"bonus": 6, "ranks": 2, "question": "weak-point", "in_combat": True}
    stands_for: ClassVar = {"question": ("dc",)}
    rule = "Assess Stability"

    question: Annotated[str, game.OneOf("What to find out.", tuple(_FINDINGS), ask=True)] = (
        "stability"
    )
    structure: Annotated[
        str | None, game.OneOf("Whether it is unusually simple or complex.", ("simple", "complex"))
    ] = None
    damage: Annotated[
        str | None,
        game.OneOf("Any damage to it, obvious or slight but consequential.", ("obvious", "slight")),
    ] = None
    sabotaged: Annotated[bool, game.Flag("The structure has been sabotaged.")] = False
    minutes: Annotated[int, game.Whole("The minutes that assessing it takes.", 1, 10_000)] = 1

    def worked_out(self) -> dict[str, int]:
        return {"dc": self.rules.assess.entry(self.question) if self.dc is None else self.dc}

    def _dc(self) -> int:
        chart = self.rules.assess
        base = self.worked_out()["dc"]
        shifts: list[int] = [chart.entry(name) for name in (self.structure, self.damage) if name]
        return base + sum(shifts) + chart.sabotaged * self.sabotaged

    def _seconds(self) -> int:
        return self.minutes * game.MINUTE

    def _may_take_20(self) -> bool:
        return True

    def _finding(self) -> str:
        return _FINDINGS[self.question]

    def _takes(self, method: Method) -> tuple[str, int]:
        if not self.dc_hidden:
            return super()._takes(method)
        least = game.MINUTE * (self.rules.take_20_factor if method == "take-20" else 1)
        return f"Takes {game.format_duration(least)} or more.", least


class Identify(Study, frozen=True, kw_only=True):
    """Recalling what something is, for which taking 20 needs a means of research."""

    research: Annotated[
        bool, game.Flag("The character has a means of research, and so can take 20.")
    ] = False

    def worked_out(self) -> dict[str, int]:
        return {"dc": self._dc()}

    def _seconds(self) -> int:
        return self.rules.identify_time

    def _may_take_20(self) -> bool:
        return self.research


class EngineeringIdentifyTechnology(Identify, frozen=True, kw_only=True):
    name = "engineering identify-technology"
    summary = "Work out what a piece of technology is and does."
    example: ClassVar = {"bonus": 8, "ranks": 3, "rarity": "rare", "level": 4}
    stands_for: ClassVar = {"rarity": ("dc",), "level": ("dc",)}
    action_ids = (*Study.action_ids, _RECOGNISE.id)
    rule = "Identify Technology"

    rarity: Annotated[
        str,
        game.OneOf(
            "How rare it is. A simple item needs no check.",
            ("simple", "common", "less-common", "rare", "alien"),
            ask=True,
        ),
    ] = "common"
    level: Annotated[int, game.Whole("The item level.", 0, 30, ask=True)] = 1

    def validate(self) -> None:
        if self.rarity == "simple" and self.dc is not None:
            raise game.BadInput("A simple item needs no check. Leave out `dc`, or change `rarity`.")

    def step(self, state: StudyState) -> game.Step:
        # A player who cannot tell that it is simple makes a check, which always succeeds.
        if self.rarity == "simple" and not self.dc_hidden:
            return game.Choice(
                "No check is needed", [(_RECOGNISE, self._settle("roll", SUCCESS))], True
            )
        return super().step(state)

    def _grade(self, natural: int, total: int) -> game.Result:
        return SUCCESS if self.rarity == "simple" else super()._grade(natural, total)

    def _dc(self) -> int:
        if self.rarity == "simple":
            return 0
        chart = self.rules.technology
        charted: int = chart.entry(self.rarity) + int(chart.dc_per_level * self.level)
        return charted if self.dc is None else self.dc

    def _finding(self) -> str:
        return "Its properties and uses are known."


class EngineeringIdentifyCreature(Identify, frozen=True, kw_only=True):
    name = "engineering identify-creature"
    summary = "Recall facts about a robot or other technological construct."
    example: ClassVar = {"bonus": 8, "ranks": 3, "rarity": "rare", "cr": 4}
    stands_for: ClassVar = {"rarity": ("dc",), "cr": ("dc",)}
    rule = "Identify Creature"
    # A success cannot just be named: its margin decides the number of facts.
    tiers = (FAILURE.tier,)

    rarity: Annotated[
        str, game.OneOf("How rare it is.", ("very-common", "average", "rare"), ask=True)
    ] = "average"
    cr: Annotated[Fraction, game.Ratio("Its Challenge Rating, such as 3 or 1/2.", 30, ask=True)] = (
        Fraction(1)
    )
    not_technological: Annotated[bool, game.Flag("It is not a technological construct.")] = False

    def permit(self) -> None:
        super().permit()
        if self.not_technological:
            raise game.Forbidden(
                "Engineering identifies only constructs of the technological subtype."
            )

    def _dc(self) -> int:
        chart = self.rules.creature
        charted: int = chart.entry(self.rarity) + int(chart.dc_per_cr * self.cr)
        return charted if self.dc is None else self.dc

    def _extra_facts(self, margin: int) -> int:
        return margin // self.rules.creature.margin_per_fact

    def _finding(self) -> str:
        return "The construct is identified."
