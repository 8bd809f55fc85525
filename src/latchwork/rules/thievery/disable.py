"""Disabling a device, where a critical failure may set it off."""

from functools import cached_property, partial
from typing import Annotated

from latchwork import game
from latchwork.game import degrees
from latchwork.rules.thievery.skill import Thievery
from latchwork.rules.thievery.state import ThieveryState


class SaveMisfortune(game.Consequence, frozen=True, tag="save-misfortune"):
    text = "The character has Misfortune on any save against its effect."


_RULE = "Critical Failure"
_NEARLY_OFF = (game.Event("nearly-off", "A flat check decides if it goes off.", _RULE),)
_HELD = (
    game.Event("held", "It does not go off, but later attempts have more Disadvantage.", _RULE),
)
_WENT_OFF = {
    becomes: game.Move(
        game.End("set-off", "The device goes off in the character's face.", _RULE, False, effects)
    )
    for becomes, effects in (
        ("spent", (game.SetOff(spent=True), SaveMisfortune())),
        ("live", (game.SetOff(spent=False), SaveMisfortune())),
    )
}
_ABOUT_FLAT_CHECK = game.Action(
    "roll",
    "Roll",
    "If it passes, you can try again with more Disadvantage.",
    "If it fails, the device goes off in your face.",
)
_SPENT = game.Action(
    "spent", "It is spent", "It cannot go off again, so it no longer needs disabling."
)
_LIVE = game.Action("live", "It is still live", "It can be tried again.", "It can go off again.")
_GM_SAYS = game.Choice(
    "It goes off. The GM says what becomes of it",
    ((_SPENT, _WENT_OFF["spent"]), (_LIVE, _WENT_OFF["live"])),
    by="gm",
)


class ThieveryDisable(Thievery, frozen=True, kw_only=True):
    name = "thievery disable"
    summary = "Disarm a trap or other device: take your time, or push it."
    mishap_means = "setting the device off, or being locked out of it"
    done = game.End("disabled", "The device is disabled.", "Success", True, (game.Disabled(),))

    once_set_off: Annotated[
        str | None,
        game.OneOf(
            "What it becomes once it goes off. By default the GM is asked.", tuple(_WENT_OFF)
        ),
    ] = None

    def step(self, state: ThieveryState) -> game.Step:
        if state.phase == "critical-flat-check":
            then = partial(self._hold_or_go_off, state)
            return game.Roll(self._critical_flat_check, then, False, _ABOUT_FLAT_CHECK)
        if state.phase == "went-off":
            return _GM_SAYS
        return super().step(state)

    def _improvising_hinders(self) -> bool:
        return self.rules.improvised_on_devices

    def _critical_failure(self, work: ThieveryState, seconds: int) -> game.Move:
        return game.Move(work.but(phase="critical-flat-check", shaken=False), seconds, _NEARLY_OFF)

    @cached_property
    def _critical_flat_check(self) -> game.Check:
        dc = self.rules.flat_dc
        return game.Check(
            "Flat check",
            game.D20,
            lambda die, _: degrees.SUCCESS if die >= dc else degrees.FAILURE,
            dc=dc,
            tiers=(degrees.FAILURE.tier, degrees.SUCCESS.tier),
            passing=(degrees.SUCCESS.tier,),
            open_dc=True,
        )

    def _hold_or_go_off(self, work: ThieveryState, result: game.Result) -> game.Move:
        if result == degrees.SUCCESS:
            worse = work.disadvantage + self.rules.critical_disadvantage
            return game.Move(work.but(phase="approach", disadvantage=worse), 0, _HELD)
        if self.once_set_off:
            return _WENT_OFF[self.once_set_off]
        return game.Move(work.but(phase="went-off"))

    @property
    def _risk(self) -> str:
        return f"{super()._risk} A critical failure can set it off in your face."
