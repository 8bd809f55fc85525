"""One Pathfinder check, from the choice of how to make it to the degree that stands."""

from functools import cache, cached_property, partial
from typing import Annotated, ClassVar

from latchwork import game
from latchwork.game import degrees
from latchwork.rules.pathfinder2e.ranks import (
    ASSURED_DIE,
    LEGENDARY,
    MASTER,
    RANKS,
    SKILLS,
    THIEVERY,
)
from latchwork.rules.pathfinder2e.settings import PathfinderRules
from latchwork.rules.pathfinder2e.state import CheckMethod, PathfinderState

_AID = {
    degrees.CRITICAL_SUCCESS: 2,
    degrees.SUCCESS: 1,
    degrees.FAILURE: 0,
    degrees.CRITICAL_FAILURE: -1,
}
_CRITICAL_AID = {MASTER: 3, LEGENDARY: 4}
_METHODS = {
    "roll": ("roll", "Roll", "rolls"),
    "fortune": ("fortune", "Roll with fortune", "rolls with fortune"),
    "assurance": ("assurance", "Use Assurance", "uses Assurance"),
    "blind": ("hero-point", "Roll, and spend a hero point blind", "spends a hero point blind"),
}
_AIDED = game.Event("aided", "Against DC {}, that gives {} to the check.", "Aid")
_NO_HERO_POINT = "You cannot then spend a hero point."
HERO_POINT_COST = 10
HERO_POINT_SPENT = (game.Spent("hero_points"),)


class PathfinderCheck(game.Task[PathfinderState], frozen=True, kw_only=True):
    """A task made of checks. A subclass gives their DC and time, and what each degree does."""

    usual_axes = ("bonus", "dc")
    action_ids: ClassVar = ("roll", "fortune", "assurance", "keep", "hero-point")

    rules: PathfinderRules = PathfinderRules()
    bonus: Annotated[int, game.Whole("The whole Thievery modifier.", -20, 100, ask=True)]
    skill: Annotated[
        str, game.SkillName("The skill that `bonus` is for, if it is not Thievery.", SKILLS)
    ] = THIEVERY
    hero_points: Annotated[int, game.Whole("Hero points. Each rolls one check again.", 0, 10)] = 0
    blind: Annotated[
        bool, game.Flag("The rolls are secret, so a hero point is spent without seeing one.")
    ] = False
    assurance: Annotated[
        int | None,
        game.Whole("The result that Assurance gives: 10 + the proficiency bonus.", 0, 120),
    ] = None
    fortune: Annotated[bool, game.Flag("A check can be rolled twice, keeping the better.")] = False
    misfortune: Annotated[bool, game.Flag("Each check is rolled twice, keeping the worse.")] = False
    aid_bonus: Annotated[
        int | None, game.Whole("The skill bonus of an ally who aids one check a round.", -20, 100)
    ] = None
    aid_rank: Annotated[
        str | None, game.OneOf("That ally's rank, which matters from master up.", RANKS)
    ] = None

    @property
    def difficulty(self) -> int:
        raise NotImplementedError

    @cached_property
    def seconds(self) -> int:
        return self.rules.check_time

    def _result(self, work: PathfinderState, seconds: int, degree: game.Result) -> game.Move:
        """What a degree does once it stands. `work` holds nothing more of the check."""
        raise NotImplementedError

    def _modifiers(self, aid: int, stuck: bool) -> dict[str, int]:
        """What is added to the skill's bonus, when an ally has given this much `aid`."""
        raise NotImplementedError

    def _finishes(self, work: PathfinderState) -> bool:
        """Whether one more success is all that the work needs."""
        raise NotImplementedError

    def _is_harmless(self, degree: game.Result) -> bool:
        """Whether a degree costs nothing but its time, so that a hero point can gain little."""
        raise NotImplementedError

    def _danger(self, work: PathfinderState) -> str:
        """What a critical failure does, as the end of a sentence."""
        raise NotImplementedError

    def margin(self) -> dict[str, int]:
        # Assurance takes no modifier, so with it the DC matters by itself.
        return {"bonus": 1, "modifier": 1, "dc": -1} if self.assurance is None else {}

    def paused(self, state: PathfinderState) -> PathfinderState:
        """Work that is taken up again begins with a new round."""
        return state if state.is_mid_check else state.but(method=None, into_round=0, aid_used=False)

    def progress(self, state: PathfinderState) -> tuple[game.Gauge, ...]:
        gauges = [game.Gauge("Hero points", state.hero_points)] if self.hero_points else []
        return (*gauges, *self.rules.tries_left(state.tries))

    # The steps of a check

    def step(self, state: PathfinderState) -> game.Step:
        if state.tries and self._is_out_of_tries(state):
            return self.rules.out_of_tries
        if self._is_plain and not (state.hero_points or state.method):
            check = self._check("roll", None, state.stuck)
            then = partial(self._settle, state, self.seconds)
            return game.Roll(check, then, True, self._first_roll(self._danger(state)))
        return self._check_step(state)

    def _is_out_of_tries(self, state: PathfinderState) -> bool:
        return self.rules.allows_no_more(state.tries) and not state.is_mid_check

    def _settle(self, work: PathfinderState, seconds: int, degree: game.Result) -> game.Move:
        if self.rules.most_tries:
            work = work.but(tries=work.tries + 1)
        if self.aid_bonus is not None:
            rounds, into_round = divmod(work.into_round + self.seconds, game.ROUND)
            work = work.but(into_round=into_round, aid_used=work.aid_used and not rounds)
        return self._result(work, seconds, degree)

    def _check_step(self, state: PathfinderState) -> game.Roll | game.Choice:
        if state.rolled:
            return self._keep_or_roll_again(state, game.Result(state.rolled))
        if state.method == "hero-point":
            check = self._check("hero-point", state.aid, state.stuck)
            then = partial(self._settle, _between_checks(state), 0)
            return game.Roll(check, then, False, self._second_roll(self._danger(state)))
        methods, danger = self._methods(state.hero_points > 0), self._danger(state)
        # The GM may have taken a method away since it was chosen.
        method = state.method if state.method in methods else methods[0]
        if method != state.method and len(methods) > 1 and state.aid is None:
            offers = [
                (self._action(each, danger), game.Move(state.but(method=each))) for each in methods
            ]
            return game.Choice("How do you make the check?", offers, True)
        may_aid = self.aid_bonus is not None and not state.aid_used and state.aid is None
        if may_aid and not self._is_assured(method):
            then = partial(self._aided, state.but(method=method))
            return game.Roll(self._aid_check, then, True, self._first_roll(danger, aided=True))
        check, then = (
            self._check(method, state.aid, state.stuck),
            partial(self._rolled, state, method),
        )
        return game.Roll(check, then, state.aid is None, self._first_roll(danger))

    def _aided(self, work: PathfinderState, degree: game.Result) -> game.Move:
        aid = self._aid_given(degree)
        event = _AIDED.of(self.rules.aid_dc, f"{aid:+}".replace("-", "−") if aid else "nothing")
        return game.Move(work.but(aid=degree.tier, aid_used=True), 0, (event,))

    def _rolled(self, work: PathfinderState, method: CheckMethod, degree: game.Result) -> game.Move:
        if method == "blind":
            return game.Move(_rolling_again(work), self.seconds, (), HERO_POINT_SPENT)
        is_enough = degree == degrees.CRITICAL_SUCCESS or (
            degree == degrees.SUCCESS and self._finishes(work)
        )
        if method == "roll" and work.hero_points and not (is_enough or self.blind):
            return game.Move(work.but(method=method, rolled=degree.tier), self.seconds)
        return self._settle(_between_checks(work), self.seconds, degree)

    def _keep_or_roll_again(self, work: PathfinderState, degree: game.Result) -> game.Choice:
        keep, again = second_thoughts(degree, _risk(self._danger(work)))
        offers = [(keep, self._settle(_between_checks(work), 0, degree))]
        if work.hero_points:
            # Play without advice takes the first offer, so it spends only to avert the worst.
            place = 0 if degree == degrees.CRITICAL_FAILURE else 1
            offers.insert(place, (again, game.Move(_rolling_again(work), 0, (), HERO_POINT_SPENT)))
        prompt = f"That is a {degree.tier}. Do you spend a hero point?"
        return game.Choice(prompt, offers, default=keep.id if self._is_harmless(degree) else None)

    # The dice

    @cached_property
    def _is_plain(self) -> bool:
        """Whether a check is one roll with no choice before it."""
        return self.assurance is None and self.aid_bonus is None and not self.fortune

    @game.cached_method
    def _methods(self, has_hero_points: bool) -> tuple[CheckMethod, ...]:
        """The ways to make a check. With fortune, a plain roll is offered only for a hero point."""
        methods: list[CheckMethod] = ["fortune"] if self.fortune else []
        if (has_hero_points and not self.blind) or not self.fortune:
            methods.append("roll")
        if has_hero_points and self.blind:
            methods.append("blind")
        return (*methods, "assurance") if self.assurance is not None else tuple(methods)

    def _is_assured(self, method: CheckMethod) -> bool:
        """Whether Assurance gives the result. Under misfortune it only cancels the misfortune."""
        return method == "assurance" and not self.misfortune

    @game.cached_method
    def _check(self, method: CheckMethod, aid: str | None, stuck: bool) -> game.Check:
        rules, label = self.rules, self.skill
        if self._is_assured(method):
            dice, label = game.Dice.taking(ASSURED_DIE), f"{label} (Assurance)"
            modifiers = {"proficiency": (self.assurance or 0) - ASSURED_DIE}
        else:
            if method in ("roll", "blind"):
                dice = game.D20.with_edge(-self.misfortune)
            else:
                dice = game.D20.with_edge(int(method == "fortune" and not self.misfortune))
            label += " (hero point)" * (method == "hero-point")
            modifiers = {
                self.skill: self.bonus,
                **self._modifiers(self._aid_given(game.Result(aid)) if aid else 0, stuck),
                "situation": self.modifier,
            }
        return rules.check(label, dice, modifiers, self.difficulty)

    @cached_property
    def _aid_check(self) -> game.Check:
        """The ally's check. It neither passes nor fails, so one tap rolls it with the main one."""
        rules, modifiers = self.rules, {"ally": self.aid_bonus or 0}
        graded = rules.check("Aid", game.D20, modifiers, rules.aid_dc)
        return game.Check(
            "Aid", game.D20, lambda natural, _: graded.grade(natural), modifiers=modifiers
        )

    def _aid_given(self, degree: game.Result) -> int:
        by_rank = _CRITICAL_AID if degree == degrees.CRITICAL_SUCCESS else {}
        return by_rank.get(self.aid_rank or "", _AID[degree])

    # The words of each choice

    @game.cached_method
    def _action(self, method: CheckMethod, danger: str) -> game.Action:
        action_id, label, told = _METHODS[method]
        rolls = not self._is_assured(method)
        if method == "roll":
            detail = f"You roll {'two d20s and keep the worse' if self.misfortune else 'a d20'}."
        elif method == "blind":
            detail = "The first roll is set aside unseen, and the second stands."
        elif not rolls:
            detail = f"Your result is {self.assurance}, with no roll and no modifier."
        elif self.misfortune:
            detail = f"It cancels the misfortune, so you roll one d20. {_NO_HERO_POINT}"
        else:
            detail = f"You roll two d20s and keep the better. {_NO_HERO_POINT}"
        seconds = self.seconds, self.seconds
        return game.Action(action_id, label, detail, _risk(danger), rolls, seconds, told)

    @game.cached_method
    def _first_roll(self, danger: str, aided: bool = False) -> game.Action:
        detail = f"Takes {game.format_duration(self.seconds)}."
        if aided:
            detail = f"An ally rolls to aid, and then you roll. {detail}"
        return game.Action(
            "roll", "Roll", detail, _risk(danger), seconds=(self.seconds, self.seconds)
        )

    @game.cached_method
    def _second_roll(self, danger: str) -> game.Action:
        return game.Action(
            "roll", "Roll", "It takes no time, and its result stands.", _risk(danger)
        )


@cache
def second_thoughts(degree: game.Result, risk: str) -> tuple[game.Action, game.Action]:
    """The offers to keep a degree and to roll it again. `risk` is that of a critical failure."""
    return (
        game.Action(
            "keep",
            f"Keep the {degree.tier}",
            "The result stands, and you spend nothing.",
            risk if degree == degrees.CRITICAL_FAILURE else "",
            told=f"keeps a {degree.tier}",
        ),
        game.Action(
            "hero-point",
            "Spend a hero point",
            "You roll again, which takes no time, and the second result stands.",
            risk,
            rolls=True,
            told=f"rerolls a {degree.tier}",
        ),
    )


def _risk(danger: str) -> str:
    return f"A critical failure {danger}."


def _rolling_again(work: PathfinderState) -> PathfinderState:
    return work.but(hero_points=work.hero_points - 1, method="hero-point", rolled=None)


def _between_checks(work: PathfinderState) -> PathfinderState:
    return work.but(method=None, aid=None, rolled=None)
