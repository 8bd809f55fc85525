"""D&D 5e: picking a lock, disarming a trap and forcing a door."""

from functools import cached_property
from typing import Annotated, ClassVar

from latchwork import game
from latchwork.rules.dnd5e.check import RULE, Danger, DndCheck, DndState
from latchwork.rules.dnd5e.skills import ATHLETICS, SKILLS, TOOLS

_JAMMED = game.End("jammed", "The lock jams.", "House rule", False, (game.Jammed(),))


class DndTinkering(DndCheck, frozen=True, kw_only=True):
    """Work by one of a device's ways. The successes belong to the device, whoever earns them."""

    parts: Annotated[int, game.like(game.CountedWay, "parts")] = 1
    earned: game.SuccessesEarned = None
    more_stages: game.MoreStages = False
    no_tools: Annotated[
        bool, game.Flag("The work takes thieves' tools, and the character has none.")
    ] = False

    @cached_property
    def count(self) -> game.Count:
        return game.Count(self.successes, self.parts)

    @property
    def ending(self) -> game.End:
        return game.STAGE_DONE if self.more_stages else self.done

    def permit(self) -> None:
        if self.no_tools:
            raise game.Forbidden("This needs thieves' tools, and the character has none.")

    def start(self) -> DndState:
        return self.resumed(super().start())

    def resumed(self, state: DndState) -> DndState:
        state = super().resumed(state)
        return state if self.earned is None else state.but(successes=self.earned)


class DndPickLock(DndTinkering, frozen=True, kw_only=True):
    name = "dnd5e pick-lock"
    summary = "Pick a lock with thieves' tools, one try a round."
    example: ClassVar = {"bonus": 5, "dc": 15}
    mishap_means = "jamming the lock under a house rule"
    done = game.End("opened", "The lock opens.", RULE, True, (game.Disabled(),))

    @cached_property
    def danger(self) -> Danger | None:
        can_jam = self.rules.jam_margin and self.skill == TOOLS
        return Danger(self.rules.jam_margin, "jams the lock", _JAMMED) if can_jam else None


class DndDisable(DndTinkering, frozen=True, kw_only=True):
    name = "dnd5e disable"
    summary = "Disarm a trap without setting it off."
    example: ClassVar = {"bonus": 5, "dc": 15, "inspiration": True}
    mishap_means = "setting the trap off"
    done = game.End("disabled", "The trap is disarmed.", RULE, True, (game.Disabled(),))

    trigger_margin: Annotated[
        int, game.Whole("A miss by this much or more sets the trap off.", 1, 50)
    ] = 1
    persistent: Annotated[bool, game.like(game.Hazard, "persistent")] = False

    @cached_property
    def danger(self) -> Danger:
        set_off = game.SetOff(spent=not self.persistent)
        ending = game.End("set-off", "The trap goes off.", "Traps", False, (set_off,))
        return Danger(self.trigger_margin, "sets it off", ending)


class DndForceOpen(DndCheck, frozen=True, kw_only=True):
    name = "dnd5e force-open"
    summary = "Force a door or a lid open with Athletics. Every try makes a noise."
    example: ClassVar = {"bonus": 5, "dc": 20, "crowbar": True}
    cost_weights: ClassVar = {**DndCheck.cost_weights, **game.Noise.cost_weights}
    done = game.End("broken-open", "It breaks open.", RULE, True, (game.Disabled(), game.Broken()))
    each_try = (game.Noise(),)

    skill: Annotated[str, game.SkillName("The skill that `bonus` is for.", SKILLS)] = ATHLETICS
    crowbar: Annotated[bool, game.Flag("A crowbar is at hand, which gives advantage.")] = False

    @property
    def has_advantage(self) -> bool:
        return super().has_advantage or self.crowbar
