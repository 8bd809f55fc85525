"""The dialogue of `latchwork campaign play`, which saves each step as it is taken."""

from collections.abc import Callable
from typing import Any

from latchwork.campaign import AttemptView, Campaign, Focus, GmView, Outcome, Stale
from latchwork.campaign.seat import LONGEST_PAGE
from latchwork.campaign.views.routes import RouteView
from latchwork.cli.prompts.dialogue import HIDDEN_DC, Dialogue
from latchwork.cli.prompts.missing_numbers import ask_for_numbers
from latchwork.cli.render.console import Screen
from latchwork.cli.render.story import show_steps, show_summary
from latchwork.core.errors import Forbidden
from latchwork.play.rolling import names_a_result
from latchwork.solver.advice import Advice
from latchwork.wording.advice import overlap_note

_PARTY_DOES_NOT_KNOW = (
    "The party does not know all that lies ahead, so their advice and auto-play leave that "
    "out, and their chance differs from yours."
)


class CampaignDialogue(Dialogue):
    """A campaign's dialogue. A `player` sees only their own view, and the GM can step in."""

    def __init__(
        self, campaign: Campaign, attempt: AttemptView, player: bool, screen: Screen, advising: bool
    ) -> None:
        super().__init__(screen, campaign.game.job(attempt.task).task, advising)
        self._gm, self._player = campaign.gm, campaign.seat(attempt.character)
        self._seat = self._player if player else self._gm
        self._id, self._step = attempt.id, attempt.step
        self._gm_begun_at = self._gm.journal(1)[0].number
        self._begun_at = self._told = self._seat.journal(1)[0].number
        self._campaign = campaign
        self._commands["auto-heist"] = self.play_for_heist

    def view(self, *, as_gm: bool = False) -> AttemptView:
        return (self._gm if as_gm else self._seat).attempt(self._id)

    def advice(self) -> Advice | None:
        return self._seat.advice(self._id)

    def roll(self, dice: str | None) -> None:
        self._act((self._gm if dice and names_a_result(dice) else self._seat).roll, dice)

    def choose(self, action: str) -> None:
        pending = self.view().pending
        self._act((self._gm if pending and pending.by == "gm" else self._seat).choose, action)

    def reconsider(self, action: str) -> None:
        self._act(self._seat.choose, action)

    def give_up(self) -> None:
        self._act(self._seat.give_up)

    def auto_play(self, *, unattended: bool = False) -> None:
        seen = self._player.attempt(self._id)
        if seen.pending and not (seen.has_odds or seen.going_off):
            self.explain(HIDDEN_DC)
        if unattended and self._in_secret_heist():
            self.explain(f"{_PARTY_DOES_NOT_KNOW} With --auto-heist it follows your own advice.")
        self._act((self._gm if unattended else self._seat).auto_play, unattended=unattended)

    def play_for_heist(self, *, unattended: bool = False) -> None:
        """Auto-play on the GM's own advice, which serves the heist even while it has secrets."""
        route = require_heist(self._campaign, self.view().target_name, not self._seat.is_gm)
        self._act(self._gm.auto_play, unattended=unattended, use_secrets=bool(route.secret))

    def undo(self) -> None:
        written = self._gm.journal(LONGEST_PAGE, after=self._gm_begun_at)
        standing = (each for each in written if each.attempt == self._id and not each.undone)
        if not any(line.kind in ("roll", "choice") for each in standing for line in each.lines):
            raise Forbidden("There is nothing to undo here. The undo command reaches older steps.")
        self._act(self._gm.undo)

    def set_modifier(self, modifier: str, once: bool) -> None:
        option = "next_modifier" if once else "modifier"
        self._act(lambda attempt, _: self._gm.adjust(attempt, {option: modifier}))
        if not self._seat.is_gm:
            self.screen.say("The modifier is set.", indent=2)

    def sum_up(self) -> None:
        if (view := self.view()).open or not view.going_off:
            show_summary(self.screen, view)

    def document(self) -> dict[str, Any]:
        """The attempt for JSON, whose `log` has the journal's entries from this dialogue."""
        written = self._seat.journal(LONGEST_PAGE, after=self._begun_at)
        log = [each for each in written if each.attempt == self._id and not each.undone]
        consequences = [item for each in log for item in each.consequences]
        return self._document(log, consequences)

    def settle_traps(self, *, auto: bool = False) -> bool:
        """Play what the character owes to the traps on this lock, and say if all is settled."""
        for owed in self._owed_to_traps():
            self.screen.heading(f"{owed.label} {owed.target_name}")
            if self._seat.is_gm and not auto:
                ask_for_numbers(self._campaign, owed.target, self.screen)
            rolls = CampaignDialogue(self._campaign, owed, not self._seat.is_gm, self.screen, False)
            if blocked := rolls.view().blocked:
                self.screen.say(blocked, "warning", indent=2)
                return False
            rolls.run(auto=auto)
            self._told = rolls._told
            if rolls.view().open:
                return False
            self.screen.heading(f"Back to {self.view().target_name}")
        return True

    def _owed_to_traps(self) -> list[AttemptView]:
        lock, devices = self.view(), self._campaign.records("device")
        traps = {each.id for each in devices if getattr(each, "fitted_to", "") == lock.target_name}
        attempts = self._gm.view(Focus()).attempts if traps and lock.open else ()
        theirs = (each for each in attempts if each.open and each.character == lock.character)
        return [each for each in theirs if each.going_off and each.target in traps]

    def _show(self) -> str:
        if not self.settle_traps():
            raise EOFError
        if self._in_secret_heist():
            self.explain(f"{_PARTY_DOES_NOT_KNOW} Type auto heist to follow your own advice.")
        if (view := self.view()).behind:
            note = overlap_note(view.behind, view.seconds_left is not None)
            self.screen.say(note, "note", indent=2)
        return super()._show()

    def _help(self) -> None:
        super()._help()
        if self._in_secret_heist():
            self.screen.say("Type auto heist to play on for the whole heist.", indent=2)

    def _in_secret_heist(self) -> bool:
        """Whether the GM's advice serves a heist that plain auto-play must know nothing of."""
        if not self._seat.is_gm or not (view := self.view()).open or view.reaction:
            return False
        route = _heist_at(self._campaign, view.target_name)
        return bool(route and route.secret)

    def _act(self, action: Callable[..., object], *given: object, **named: object) -> None:
        outcome = None
        try:
            outcome = action(self._id, self._step, *given, **named)
        except Stale as refusal:
            # Someone else has taken a step, so it is shown before the dialogue asks again.
            self.screen.warn(refusal)
        view = self.view()
        self._step = view.step
        news = self._seat.journal(LONGEST_PAGE, after=self._told)
        self._told = news[-1].number if news else self._told
        show_steps(self.screen, [each.lines for each in news], view)
        if reason := view.blocked or (outcome.stopped if isinstance(outcome, Outcome) else None):
            self.screen.say(reason, "warning", indent=2)


def require_heist(campaign: Campaign, target_name: str, player: bool) -> RouteView:
    """The current route, if the GM may play for it at this target. A player learns of no route."""
    if player:
        raise Forbidden("Playing for the heist uses the GM's secrets, so leave out --player.")
    if (route := _heist_at(campaign, target_name)) is None:
        raise Forbidden(
            f"{target_name} is not the next step of a heist that has begun. Use plain auto-play "
            "here, or begin a heist with the start-heist command."
        )
    return route


def _heist_at(campaign: Campaign, target_name: str) -> RouteView | None:
    view = campaign.gm.view(Focus())
    return view.heist_at(target_name) if isinstance(view, GmView) else None
