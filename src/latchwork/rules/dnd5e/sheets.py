"""The devices of a D&D campaign, and what can be tried on each."""

from functools import partial
from typing import Annotated, ClassVar

from latchwork import game
from latchwork.rules.dnd5e.character import DndCharacter
from latchwork.rules.dnd5e.skills import ABILITIES, ATHLETICS, SKILLS, TOOLS
from latchwork.rules.dnd5e.strike import DndStrike as Strike
from latchwork.rules.dnd5e.tasks import DndDisable as Disable
from latchwork.rules.dnd5e.tasks import DndForceOpen as ForceOpen
from latchwork.rules.dnd5e.tasks import DndPickLock as PickLock

_USUAL_DC = 15
_PASSIVE_DIE = 10


class DndWay(game.CountedWay, frozen=True, kw_only=True):
    skill: Annotated[str, game.SkillName("The skill or tool that is rolled.", SKILLS)] = TOOLS

    def task_options(self) -> dict[str, object]:
        return {**super().task_options(), "dc": _USUAL_DC if self.dc is None else self.dc}


class DndDevice(game.CountingHazard, frozen=True, kw_only=True):
    main_skill = TOOLS
    save_fields = ("save_negates",)
    unseen = (*game.CountingHazard.unseen, "trigger_margin", "notice_skill", "save_negates")
    only_for: ClassVar = {
        **game.CountingHazard.only_for,
        **dict.fromkeys(("trigger_margin", "save_negates"), ("trap",)),
    }
    listed_last = game.placed(
        ("dc", *game.CountingHazard.listed_last),
        no_check="trigger_margin",
        notice_dc="notice_skill",
        save_dc="save_negates",
    )

    dc: Annotated[
        int | None, game.Whole("The DC of the check with thieves' tools. It is usually 15.", 0, 100)
    ] = None
    way: Annotated[
        tuple[DndWay, ...],
        game.like(game.Hazard, "way").of(DndWay, "Arcana, dc 15, note unpick the glyph"),
    ] = ()
    trigger_margin: Annotated[int, game.like(Disable, "trigger_margin")] = 1
    notice_skill: Annotated[str, game.SkillName("The skill that notices it.", SKILLS)] = (
        game.PERCEPTION
    )
    save: Annotated[str | None, game.OneOf(game.like(game.Hazard, "save").help, ABILITIES)] = None
    save_negates: Annotated[bool, game.like(Strike, "save_negates")] = False

    def task_options(self, way: game.Way, who: game.SkilledCharacter) -> dict[str, object]:
        assert isinstance(who, DndCharacter)
        with_tools = way.skill == TOOLS or self.needs_tools
        return {**super().task_options(way, who), **who.check_options(way.skill, with_tools)}

    @property
    def noticed_with(self) -> str:
        return self.notice_skill

    def notice_check(self, who: DndCharacter, rules: game.Settings) -> game.Check | None:
        """A passive score that meets the DC is enough. Otherwise only those who search roll."""
        skill, dc = who.skill_named(self.notice_skill), self.notice_dc or 0
        modifiers = {skill.name: skill.bonus}
        if _PASSIVE_DIE + skill.bonus >= dc:
            passive = game.Dice.taking(_PASSIVE_DIE)
            return game.plain_check(f"Passive {skill.name}", passive, modifiers, dc)
        return game.plain_check(skill.name, game.D20, modifiers, dc) if who.searching else None


def _bind_held_dice(_: DndCharacter, device: DndDevice, __: object) -> dict[str, object]:
    """A die is spent only on a roll that the player has seen fail."""
    return {"inspiration": False, "bardic": 0} if device.rolls == "secret" else {}


def _bind_trap(who: DndCharacter, trap: DndDevice, scene: object) -> dict[str, object]:
    options = {"persistent": trap.persistent, "trigger_margin": trap.trigger_margin}
    return {**options, **_bind_held_dice(who, trap, scene)}


def _bind_force(who: DndCharacter, lock: DndDevice, scene: object) -> dict[str, object]:
    athletics = who.check_options(ATHLETICS, with_tools=False)
    options = {name: athletics[name] for name in ("bonus", "reliable_talent")}
    return {**options, "dc": lock.force_dc, **_bind_held_dice(who, lock, scene)}


_job = partial(
    game.Job, player=("helped", "guidance"), gm=(*game.GM_MODIFIERS, "advantage", "disadvantage")
)
SHEETS = (DndCharacter, DndDevice)
JOBS = (
    _job("pick-lock", "Pick", PickLock, game.of_kind("lock"), _bind_held_dice, by_way=True),
    _job("disable", "Disarm", Disable, game.of_kind("trap"), _bind_trap, by_way=True),
    _job(
        "force-open",
        "Force",
        ForceOpen,
        DndDevice.can_be_forced,
        _bind_force,
        DndDevice.unless_forceable,
    ),
)
STRIKE = Strike.job(_bind_held_dice)
