"""The characters and devices of a Pathfinder 2e campaign, and what can be tried on each."""

from functools import partial
from typing import Annotated, ClassVar, Self

from latchwork import game
from latchwork.rules.pathfinder2e.disable import PathfinderDisable as Disable
from latchwork.rules.pathfinder2e.force import PathfinderForceOpen as ForceOpen
from latchwork.rules.pathfinder2e.pick_lock import PathfinderPickLock as PickLock
from latchwork.rules.pathfinder2e.ranks import (
    ASSURED_DIE,
    ATHLETICS,
    RANKS,
    SAVES,
    SKILLS,
    THIEVERY,
    TRAINED,
    UNTRAINED,
    proficiency_bonus,
    qualifies,
    trap_finder_bonus,
)
from latchwork.rules.pathfinder2e.settings import PathfinderRules
from latchwork.rules.pathfinder2e.state import Stuck, ToolsBroken
from latchwork.rules.pathfinder2e.strike import PathfinderStrike as Strike

_TOOLS = {
    "proper": (),
    "improvised": ("improvised tools",),
    "broken": ("broken tools",),
    "none": ("no tools",),
}


class PathfinderSkill(game.Skill, frozen=True, kw_only=True):
    untrained: ClassVar = {"rank": UNTRAINED}

    name: Annotated[str, game.SkillName("The skill.", SKILLS)]
    rank: Annotated[
        str | None, game.OneOf("Their rank in it. By default it counts as high enough.", RANKS)
    ] = None
    assurance: Annotated[bool, game.Flag("They have Assurance in it.")] = False

    def validate(self) -> None:
        if self.assurance and self.rank in (None, UNTRAINED):
            raise game.BadInput(
                "`assurance` is worked out from `rank`, so give one of trained or more."
            )

    def task_options(self, level: int) -> dict[str, object]:
        assured = ASSURED_DIE + proficiency_bonus(self.rank or UNTRAINED, level)
        return {**super().task_options(level), "assurance": assured if self.assurance else None}

    def levelled_up(self) -> Self:
        """A level adds one to every skill that is trained."""
        return self.replace(bonus=self.bonus + self.is_trained)


class PathfinderCharacter(game.SkilledCharacter, frozen=True, kw_only=True):
    main_skill = THIEVERY
    stocks = ("spare_picks", "hero_points")
    saves: ClassVar = {save: save for save in SAVES}
    listed_last = ("ac", *SAVES, *game.SkilledCharacter.listed_last)

    bonus: Annotated[int, game.like(PickLock, "bonus")] = 0
    rank: Annotated[
        str | None, game.OneOf("Their Thievery rank. By default it counts as high enough.", RANKS)
    ] = None
    tools: Annotated[str, game.OneOf("Their thieves' tools.", tuple(_TOOLS))] = "proper"
    spare_picks: Annotated[int, game.like(PickLock, "spare_picks")] = 0
    hero_points: Annotated[int, game.like(PickLock, "hero_points")] = 0
    assurance: Annotated[bool, game.Flag("They have Assurance in Thievery.")] = False
    quick_unlock: Annotated[bool, game.like(PickLock, "quick_unlock")] = False
    trap_finder: Annotated[bool, game.like(Disable, "trap_finder")] = False
    crowbar: Annotated[bool, game.like(ForceOpen, "crowbar")] = False
    fortitude: Annotated[int | None, game.save_field("Fortitude")] = None
    reflex: Annotated[int | None, game.save_field("Reflex")] = None
    will: Annotated[int | None, game.save_field("Will")] = None
    skill: Annotated[
        tuple[PathfinderSkill, ...],
        game.like(game.SkilledCharacter, "skill").of(
            PathfinderSkill, "Religion, bonus 12, rank expert, assurance"
        ),
    ] = ()

    @property
    def against_traps(self) -> int:
        return trap_finder_bonus(self.trap_finder, self.rank)

    def levelled_up(self) -> Self:
        """A level adds one to AC and to every save too."""
        known = (field for field in ("ac", *SAVES) if getattr(self, field) is not None)
        return self.build({name: getattr(self, name) + 1 for name in known}, super().levelled_up())

    def after(self, consequence: game.Consequence, moment: game.Moment) -> Self:
        if isinstance(consequence, ToolsBroken):
            return self.replace(tools="broken")
        return super().after(consequence, moment)

    def status(self) -> tuple[str, ...]:
        return _TOOLS[self.tools]


class PathfinderWay(game.CountedWay, frozen=True, kw_only=True):
    skill: Annotated[str, game.SkillName("The skill that is rolled.", SKILLS)] = THIEVERY
    rank: Annotated[str, game.OneOf("The lowest rank that may try.", RANKS)] = TRAINED

    def task_options(self) -> dict[str, object]:
        return {**super().task_options(), "least_rank": self.rank}

    def as_it_looks(self) -> Self:
        """The way as the party knows it, for which any training seems enough."""
        return self if self.rank == UNTRAINED else self.replace(rank=TRAINED)


class PathfinderDevice(game.CountingHazard, frozen=True, kw_only=True):
    main_skill = THIEVERY
    save_fields = ("basic",)
    dc_fields = ("dc", "lock")
    own_way_fields: ClassVar = {**game.CountingHazard.own_way_fields, "rank": "rank"}
    only_for: ClassVar = {
        **dict.fromkeys(("lock", "stuck"), ("lock",)),
        "basic": ("trap",),
        **game.CountingHazard.only_for,
    }
    set_by_play = (*game.CountingHazard.set_by_play, "stuck")
    unseen = (*game.CountingHazard.unseen, "notice_rank", "basic")
    listed_last = game.placed(
        ("dc", *game.CountingHazard.listed_last, "level"),
        successes="rank",
        notice_dc="notice_rank",
        save_dc="basic",
        broken="stuck",
    )

    lock: Annotated[str | None, game.like(PickLock, "lock")] = None
    dc: Annotated[
        int | None,
        game.Whole("The Thievery DC. By default it comes from the lock's quality.", 0, 100),
    ] = None
    successes: Annotated[int | None, game.like(PickLock, "successes")] = None
    rank: Annotated[str, game.OneOf("The lowest rank in Thievery that may try.", RANKS)] = TRAINED
    way: Annotated[
        tuple[PathfinderWay, ...],
        game.like(game.Hazard, "way").of(
            PathfinderWay, "Religion, dc 20, rank expert, successes 2, note exorcise the spirit"
        ),
    ] = ()
    notice_rank: Annotated[
        str | None,
        game.OneOf(
            "The Perception rank needed to notice it. Only those who search then get a check.",
            RANKS[1:],
        ),
    ] = None
    save: Annotated[str | None, game.OneOf(game.like(game.Hazard, "save").help, SAVES)] = None
    basic: Annotated[bool, game.like(Strike, "basic")] = False
    stuck: Annotated[bool, game.like(ForceOpen, "stuck")] = False
    level: Annotated[
        int | None, game.Whole("Its level. This is only for the GM to read.", -1, 30)
    ] = None

    def validate(self) -> None:
        super().validate()
        if "jammed" in (self.state, self.believed) and self.kind != "lock":
            raise game.BadInput("Only a lock can be jammed; change `state` or `kind`.")
        if self.notice_rank and self.notice_dc is None:
            raise game.BadInput("`notice_rank` goes with a DC to notice it. Give `notice_dc` too.")

    def notice_check(self, who: PathfinderCharacter, rules: PathfinderRules) -> game.Check | None:
        skill = who.skill_named(game.PERCEPTION)
        assert isinstance(skill, PathfinderSkill)
        if self.notice_rank:
            has_rank = skill.rank is None or qualifies(skill.rank, self.notice_rank, False)
            if not (has_rank and (who.searching or who.trap_finder)):
                return None
        modifiers = {skill.name: skill.bonus, "Trap Finder": who.against_traps}
        return rules.check(skill.name, game.D20, modifiers, self.notice_dc or 0)

    @property
    def strike_name(self) -> str:
        return "basic " * self.basic + super().strike_name

    @property
    def is_resetting(self) -> bool:
        return self.known_state == game.SPENT and self.resets_at is not None

    def after(self, consequence: game.Consequence, moment: game.Moment) -> Self:
        if isinstance(consequence, Stuck | game.Disabled) and self.kind == "lock":
            return super().after(consequence, moment).replace(stuck=consequence == Stuck())
        return super().after(consequence, moment)

    def status(self) -> tuple[str, ...]:
        return (*super().status(), *("harder to force",) * self.stuck)

    def loses_successes(self, rules: game.Settings) -> bool:
        assert isinstance(rules, PathfinderRules)
        return rules.going_off_loses_successes

    def successes_needed(self, way: game.Way, rules: game.Settings) -> int:
        assert isinstance(rules, PathfinderRules)
        by_quality = self.lock and way.is_own and rules.locks.entry(self.lock).successes
        return way.successes or by_quality or 1

    def task_options(self, way: game.Way, who: game.SkilledCharacter) -> dict[str, object]:
        lock = self.lock if way.is_own else None
        return {**super().task_options(way, who), "lock": lock, "blind": self.rolls == "secret"}


def _bind_tools(who: PathfinderCharacter, *_: object) -> dict[str, object]:
    return {"improvised": who.tools == "improvised", "no_tools": who.tools in ("broken", "none")}


def _bind_trap(who: PathfinderCharacter, trap: PathfinderDevice, _: object) -> dict[str, object]:
    tools = _bind_tools(who) if trap.needs_tools else {}
    return {"persistent": trap.persistent, "resetting": trap.state == game.SPENT, **tools}


def _unless_disarmable(trap: PathfinderDevice) -> str | None:
    return None if trap.is_resetting else game.unless_working(trap)


def _bind_force(who: PathfinderCharacter, lock: PathfinderDevice, _: object) -> dict[str, object]:
    athletics = who.skill_named(ATHLETICS).task_options(who.level)
    return {
        **{name: athletics[name] for name in ("bonus", "assurance")},
        "dc": lock.force_dc,
        "stuck": lock.stuck,
        "blind": lock.rolls == "secret",
    }


_job = partial(
    game.Job,
    player=("aid_bonus", "aid_rank"),
    gm=(*game.GM_MODIFIERS, "fortune", "misfortune"),
    by_way=True,
)
SHEETS = (PathfinderCharacter, PathfinderDevice)
STRIKE = Strike.job(lambda who, *_: {"against_traps": who.against_traps})
JOBS = (
    _job("pick-lock", "Pick", PickLock, game.of_kind("lock"), _bind_tools),
    _job("disable", "Disable", Disable, game.of_kind("trap"), _bind_trap, _unless_disarmable),
    _job(
        "force-open",
        "Force",
        ForceOpen,
        PathfinderDevice.can_be_forced,
        _bind_force,
        PathfinderDevice.unless_forceable,
        by_way=False,
    ),
)
