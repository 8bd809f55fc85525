"""The one task of the points rules: its rolls, Good and Bad Things, and failure states."""

from bisect import bisect_right
from functools import cached_property, partial
from typing import Annotated, ClassVar, Literal

from latchwork import game
from latchwork.rules.points import choices
from latchwork.rules.points.consequences import ATTENTION, Attention
from latchwork.rules.points.settings import MOST_PICKS, MOST_POINTS, PointsRules

Owed = Literal["", "good-thing", "bad-thing"]


class PointsState(game.State, frozen=True):
    """One character's work on one device.

    `used_weapon` says that the roll which reached the failure limit was made with the weapon.
    """

    successes: int
    failures: int
    picks: int
    precarious: bool = False
    owed: Owed = ""
    used_weapon: bool = False


# Each tier of a roll, from worst to best: the point that it earns, and what is then owed.
_TABLE: tuple[tuple[str, str, Owed, str], ...] = (
    ("complete failure", "failure", "bad-thing", "One failure point, and a Bad Thing as well."),
    ("failure", "failure", "", "One failure point."),
    ("partial success", "success", "bad-thing", "One success point, at the price of a Bad Thing."),
    ("success", "success", "", "One success point."),
    (
        "complete success",
        "success",
        "good-thing",
        "One success point, and the choice of a Good Thing.",
    ),
)
_EFFECTS: dict[game.Result, tuple[bool, Owed, tuple[game.Event, ...]]] = {
    game.Result(tier): (
        point == "success",
        owed,
        (game.Event(f"{point}-point", text, tier.title()),),
    )
    for tier, point, owed, text in _TABLE
}
_RESULTS = tuple(_EFFECTS)

_SLIPPED = (
    game.Event(
        "slipped", "The device was precarious, so the failure costs extra points.", "Bad Thing"
    ),
)
_SHORTCUT = (game.Event("shortcut", "One more success point.", "Good Thing"),)
_RECOVERED = (game.Event("recovered", "One failure point is discarded.", "Good Thing"),)
_LEFT_PRECARIOUS = (game.Event("precarious", "The device is left precarious.", "Bad Thing"),)
_LOST_POINT = (game.Event("lost-point", "One success point is lost.", "Bad Thing"),)
_TO_WEAPON = (
    game.Event("to-weapon", "That was the last pick, so work goes on with the weapon.", "Tools"),
)
_PICK_SPENT = (game.Spent("picks"),)
_ATTENTION = (Attention(),)

_OPENED = game.End("disabled", "The lock opens.", "Success points", True, (game.Disabled(),))
_DISARMED = game.End(
    "disabled", "The trap is disarmed.", "Success points", True, (game.Disabled(),)
)
_NO_TOOLS = game.End(
    "out-of-picks", "No pick is left, and there is no weapon to go on with.", "Tools"
)


class PointsDisable(game.Task[PointsState], frozen=True, kw_only=True):
    name = "points disable"
    summary = "Pick a lock or disarm a trap: earn success points before failure points."
    example: ClassVar = {"dex": 5, "aptitude": True}
    usual_axes = ("dex", "successes")
    goals = (game.SUCCESS, game.Goal("quiet", "Success with no attention", (ATTENTION,)))
    action_ids = choices.ACTION_IDS
    cost_weights: ClassVar = {game.MISHAPS: game.MISHAP_COST, ATTENTION: 10, "picks": 1}
    mishap_means = "reaching the limit of failure points, and so a failure state"
    hides_dc = False

    rules: PointsRules = PointsRules()
    dex: Annotated[int, game.Whole("The DEX modifier.", -20, 50, ask=True)] = 0
    edu: Annotated[
        int, game.Whole("The EDU modifier, used if it beats DEX.", -20, 50, ask=True)
    ] = 0
    aptitude: Annotated[bool, game.Flag("The character has Mechanical Aptitude.", ask=True)] = False
    picks: Annotated[
        int | None,
        game.Whole("The picks left, or 0 for no kit. By default the kit is full.", 0, MOST_PICKS),
    ] = None
    weapon: Annotated[bool, game.Flag("A weapon is at hand, to use if there are no picks.")] = False
    successes: Annotated[
        int | None, game.Whole("The success points needed, usually 4.", 1, MOST_POINTS)
    ] = None
    failures: Annotated[
        int | None, game.Whole("The failure points that end the work, usually 2.", 1, MOST_POINTS)
    ] = None
    favour: Annotated[int, game.Whole("Extra levels of favour.", 0, 10)] = 0
    slight: Annotated[int, game.Whole("Extra levels of slight.", 0, 10)] = 0
    trap: Annotated[bool, game.Flag("The device is a trap.")] = False
    persistent: Annotated[bool, game.Flag("The trap stays live after it goes off.")] = False
    valuable: Annotated[bool, game.Flag("It protects something valuable and undamaged.")] = False
    witness: Annotated[
        str | None, game.Name("The affinity of a watching NPC, such as Helpful.")
    ] = None

    def validate(self) -> None:
        if self.persistent and not self.trap:
            raise game.BadInput(
                "Only a trap can be persistent. Set `trap`, or leave out `persistent`."
            )
        if self.witness is not None:
            self.rules.affinity_rank(self.witness, "witness")

    def permit(self) -> None:
        if self.picks == 0 and not self.weapon:
            raise game.Forbidden(
                "This work needs a lock pick kit or a weapon, and the character has no `picks` "
                "and no `weapon`."
            )

    @cached_property
    def target(self) -> int:
        return self.successes or self.rules.successes

    @cached_property
    def limit(self) -> int:
        return self.failures or self.rules.failures

    def start(self) -> PointsState:
        return PointsState(0, 0, self.rules.picks if self.picks is None else self.picks)

    def step(self, state: PointsState) -> game.Step:
        if state.owed == "bad-thing":
            return self._bad_thing(state.but(owed=""))
        if state.owed == "good-thing":
            return self._good_thing(state.but(owed="", used_weapon=False))
        if state.successes >= self.target:
            return _DISARMED if self.trap else _OPENED
        if state.failures >= self.limit:
            return self._failure_state(state.used_weapon)
        if not state.picks and not self.weapon:
            return _NO_TOOLS
        return game.Roll(
            self._check(not state.picks), partial(self._score, state), True, self._about
        )

    @cached_property
    def _about(self) -> game.Action:
        seconds = self.rules.roll_time
        return game.Action(
            "roll", "Roll", f"Takes {game.format_duration(seconds)}.", seconds=(seconds, seconds)
        )

    @game.cached_method
    def _check(self, with_weapon: bool) -> game.Check:
        rules = self.rules
        slight = self.slight + rules.weapon_slight * with_weapon
        slight += 0 if self.aptitude else rules.no_aptitude_slight
        plain = self.favour and slight and not rules.cancel_one_for_one
        edge = 0 if plain else self.favour - slight
        ability = {"EDU": self.edu} if self.edu > self.dex else {"DEX": self.dex}
        return game.Check(
            "Roll with the weapon" if with_weapon else "Roll with picks",
            rules.dice.with_edge(max(-rules.most_extra_dice, min(edge, rules.most_extra_dice))),
            lambda _, total: _RESULTS[bisect_right(rules.thresholds, total)],
            modifiers={**ability, "situation": self.modifier},
            tiers=tuple(tier for tier, *_ in _TABLE),
            passing=tuple(tier for tier, point, *_ in _TABLE if point == "success"),
        )

    def _score(self, work: PointsState, result: game.Result) -> game.Move:
        success, owed, events = _EFFECTS[result]
        if success:
            after = work.but(successes=work.successes + 1, owed=owed, used_weapon=False)
            return game.Move(after, self.rules.roll_time, events)
        failures = work.failures + 1
        if work.precarious:
            failures += self.rules.precarious_failures
            events += _SLIPPED
        used_weapon = not work.picks and failures >= self.limit
        after = work.but(failures=failures, precarious=False, owed=owed, used_weapon=used_weapon)
        return game.Move(after, self.rules.roll_time, events)

    def _good_thing(self, work: PointsState) -> game.Choice:
        offers = [
            (choices.SHORTCUT, game.Move(work.but(successes=work.successes + 1), 0, _SHORTCUT))
        ]
        if work.failures:
            recovered = work.but(failures=work.failures - 1)
            offers.append((choices.RECOVER, game.Move(recovered, 0, _RECOVERED)))
        offers.append((choices.NO_GOOD_THING, game.Move(work)))
        return game.Choice("Choose a Good Thing", offers, occasion="For a Good Thing")

    def _bad_thing(self, work: PointsState) -> game.Choice:
        offers = []
        if work.picks:
            last = work.picks == 1
            action = choices.BREAK_LAST_PICK[self.weapon] if last else choices.BREAK_PICK
            events = _TO_WEAPON if last and self.weapon else ()
            offers.append(
                (action, game.Move(work.but(picks=work.picks - 1), 0, events, _PICK_SPENT))
            )
        offers.append((choices.ATTRACT, game.Move(work, 0, (), _ATTENTION)))
        if not work.precarious:
            action = choices.leave_precarious(self.rules.precarious_failures)
            offers.append((action, game.Move(work.but(precarious=True), 0, _LEFT_PRECARIOUS)))
        if work.successes:
            set_back = work.but(successes=work.successes - 1)
            offers.append((choices.LOSE_POINT, game.Move(set_back, 0, _LOST_POINT)))
        return game.Choice("Choose a Bad Thing", offers, occasion="For a Bad Thing")

    @game.cached_method
    def _failure_state(self, used_weapon: bool) -> game.Choice:
        ally_watches = self.witness is not None and self.rules.can_be_upset(self.witness)
        states = (
            (self.trap and not self.persistent, choices.TRIGGER_ONE_TIME_TRAP),
            (self.trap and self.persistent, choices.TRIGGER_PERSISTENT_TRAP),
            (used_weapon, choices.BREAK_WEAPON),
            (self.valuable, choices.DAMAGE_VALUABLE),
            (ally_watches, choices.UPSET_ALLY),
            (True, choices.BEYOND_YOU),
        )
        offers = [(action, game.Move(end)) for fits, (action, end) in states if fits]
        prompt = "Too many failure points: choose what goes wrong"
        return game.Choice(prompt, offers, occasion="After too many failures")

    def progress(self, state: PointsState) -> tuple[game.Gauge, ...]:
        gauges = (
            game.Gauge("Success points", min(state.successes, self.target), self.target),
            game.Gauge("Failure points", min(state.failures, self.limit), self.limit, bad=True),
            game.Gauge("Picks", state.picks),
        )
        return (*gauges, game.Gauge("Precarious", 1, 1, bad=True)) if state.precarious else gauges

    def resumed(self, state: PointsState) -> PointsState:
        return state.but(picks=self.start().picks)

    def restarted(self, last: PointsState) -> PointsState:
        # A failure state wipes only the points. Work that ran out of picks keeps them.
        if last.successes >= self.target:
            return self.start()
        if last.failures >= self.limit:
            return self.start().but(precarious=last.precarious)
        return self.resumed(last)

    def worked_out(self) -> dict[str, int]:
        return {"successes": self.target, "failures": self.limit, "picks": self.start().picks}
