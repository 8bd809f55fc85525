"""The characters, NPCs and devices of an Engineering campaign."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Self

from latchwork import game
from latchwork.rules.engineering.arm import EngineeringArm as Arm
from latchwork.rules.engineering.consequences import (
    Armed,
    DamageTaken,
    HitPoints,
    Rigged,
)
from latchwork.rules.engineering.disable import KINDS
from latchwork.rules.engineering.disable import EngineeringDisable as Disable
from latchwork.rules.engineering.items import EngineeringItem, health_in_words
from latchwork.rules.engineering.react import EngineeringReact as React
from latchwork.rules.engineering.repair import MOST_UPBS, require_hp_within
from latchwork.rules.engineering.repair import EngineeringRepair as Repair
from latchwork.rules.engineering.skill import ENGINEERING, SKILLS
from latchwork.rules.engineering.study import EngineeringAssess as Assess
from latchwork.rules.engineering.study import EngineeringIdentifyCreature as IdentifyCreature
from latchwork.rules.engineering.study import EngineeringIdentifyTechnology as IdentifyTechnology

RIGGED, UNARMED = "rigged", "unarmed"
_MORE_STATES = (
    (RIGGED, UNARMED),
    {
        "explosive": {game.WORKING: "armed", game.DISABLED: "disarmed"},
        "structure": {game.WORKING: "standing"},
    },
)
MECHANISM = ("chart", "rounds", "level", "checks", "redundancy", "unnoticed")
ACCESS = ("attended", "out_of_reach")
STRUCTURE = ("structure", "sabotaged", "minutes")
SAVES = ("fortitude", "reflex", "will")
MACHINE = "sabotage"
"""The kind of any other machine. It can also be assessed and repaired."""
_UPKEEP = ("assess_dc", "hp", "max_hp", "repair_chart", "repair_dc", "repair_minutes")


class Ranks(game.Whole):
    """A number of ranks, which can also be given as trained or untrained."""

    def read(self, name: str, given: object) -> int:
        word = given.strip().lower() if isinstance(given, str) else ""
        return super().read(name, {"untrained": 0, "trained": 1}.get(word, given))


class EngineeringSkill(game.Skill, frozen=True, kw_only=True):
    untrained: ClassVar = {"ranks": 0}

    name: Annotated[str, game.SkillName("The skill.", SKILLS)]
    ranks: Annotated[int, Ranks("Their ranks in it.", 0, 30)] = 1


class EngineeringWay(game.Way, frozen=True, kw_only=True):
    skill: Annotated[str, game.SkillName("The skill that is rolled.", SKILLS)] = ENGINEERING
    rank: Annotated[int, Ranks("The fewest ranks that may try.", 0, 30)] = 1
    successes: Annotated[int, game.like(Disable, "checks")] = 1

    def task_options(self) -> dict[str, object]:
        return {"dc": self.dc, "checks": self.successes, "least_ranks": self.rank}

    def as_it_looks(self) -> Self:
        """The way as the party knows it, for which any training seems enough."""
        return self.replace(rank=min(self.rank, 1))


class Engineer(game.SkilledCharacter, frozen=True, kw_only=True):
    main_skill = ENGINEERING
    stocks = ("upbs",)
    saves: ClassVar = {save: save for save in SAVES}
    listed_last = ("ac", *SAVES, *game.SkilledCharacter.listed_last)

    bonus: Annotated[int, game.like(Disable, "bonus")] = 0
    ranks: Annotated[int, game.like(Disable, "ranks")] = 1
    upbs: Annotated[int, game.Whole("UPBs to spend.", 0, MOST_UPBS)] = 0
    trapfinding: Annotated[bool, game.like(Disable, "trapfinding")] = False
    trap_sense: Annotated[int, game.like(React, "trap_sense")] = 0
    no_kit: Annotated[bool, game.like(Disable, "no_kit")] = False
    in_combat: Annotated[bool, game.like(Disable, "in_combat")] = False
    research: Annotated[bool, game.like(IdentifyTechnology, "research")] = False
    fortitude: Annotated[int | None, game.save_field("Fortitude")] = None
    reflex: Annotated[int | None, game.save_field("Reflex")] = None
    will: Annotated[int | None, game.save_field("Will")] = None
    skill: Annotated[
        tuple[EngineeringSkill, ...],
        game.like(game.SkilledCharacter, "skill").of(
            EngineeringSkill, "Computers, bonus 12, ranks 5"
        ),
    ] = ()

    def status(self) -> tuple[str, ...]:
        return ("no kit",) * self.no_kit + ("in combat",) * self.in_combat


class EngineeringNpc(game.Npc, frozen=True, kw_only=True):
    construct: Annotated[bool, game.Flag("It is a technological construct, such as a robot.")] = (
        False
    )
    rarity: Annotated[str, game.like(IdentifyCreature, "rarity")] = "average"
    cr: Annotated[Fraction, game.like(IdentifyCreature, "cr")] = Fraction(1)
    dc: Annotated[int | None, game.like(IdentifyCreature, "dc")] = None
    dc_shown: game.DcShown = False


class EngineeringDevice(game.Hazard, frozen=True, kw_only=True):
    main_skill = ENGINEERING
    save_fields = ("save_negates",)
    dc_fields = ("dc", "chart")
    own_way_fields: ClassVar = {"checks": "successes"}

    kind: Annotated[
        str, game.OneOf("What it is. Any other machine counts as sabotage.", (*KINDS, "structure"))
    ] = "lock"
    state: Annotated[str, game.like(game.Hazard, "state").with_more(*_MORE_STATES)] = game.WORKING
    believed: Annotated[str | None, game.like(game.Hazard, "believed").with_more(*_MORE_STATES)] = (
        None
    )
    chart: Annotated[str | None, game.like(Disable, "chart")] = None
    dc: Annotated[int | None, game.like(Disable, "dc")] = None
    rounds: Annotated[str | None, game.like(Disable, "rounds")] = None
    level: Annotated[
        int, game.Whole("Its level or CR. This sets the DC only if it is equipment.", 0, 30)
    ] = 1
    checks: Annotated[int, game.like(Disable, "checks")] = 1
    way: Annotated[
        tuple[EngineeringWay, ...],
        game.like(game.Hazard, "way").of(
            EngineeringWay, "Computers, dc 24, note hack the card reader"
        ),
    ] = ()
    redundancy: Annotated[int, game.like(Disable, "redundancy")] = 0
    unnoticed: Annotated[bool, game.like(Disable, "unnoticed")] = False
    attended: Annotated[bool, game.like(Disable, "attended")] = False
    out_of_reach: Annotated[bool, game.like(Disable, "out_of_reach")] = False
    magical: Annotated[bool, game.like(Disable, "magical")] = False
    save: Annotated[str | None, game.OneOf(game.like(game.Hazard, "save").help, SAVES)] = None
    save_negates: Annotated[bool, game.like(game.HalvingStrike, "save_negates")] = False
    attack_dc: Annotated[
        int | None, game.Whole("The DC to react to it, if it has no `save` or `attack`.", 0, 100)
    ] = None
    targets: Annotated[
        tuple[str, ...], game.Links("The characters whom the trap has just attacked.", "character")
    ] = ()
    no_detonator: Annotated[bool, game.like(Arm, "no_detonator")] = False
    structure: Annotated[str | None, game.like(Assess, "structure")] = None
    damage_suffered: Annotated[str | None, game.like(Assess, "damage")] = None
    sabotaged: Annotated[bool, game.like(Assess, "sabotaged")] = False
    minutes: Annotated[int, game.like(Assess, "minutes")] = 1
    assess_dc: Annotated[
        int | None, game.Whole("The DC to assess it. By default it comes from the chart.", 0, 100)
    ] = None
    max_hp: Annotated[int, game.like(Repair, "max_hp")] = 10
    hp: Annotated[int | None, game.like(EngineeringItem, "hp")] = None
    repair_chart: Annotated[str, game.like(Repair, "chart")] = "complex"
    repair_dc: Annotated[int | None, game.like(EngineeringItem, "dc")] = None
    repair_minutes: Annotated[int | None, game.like(Repair, "minutes")] = None
    fails_at: Annotated[
        int | None,
        game.Whole(
            "The game time, in seconds, at which a rigged device fails. "
            "For a new device, count from now.",
            0,
            10**12,
        ),
    ] = None

    unseen = (*game.Hazard.unseen, "magical", "unnoticed", "no_detonator", "save_negates", *ACCESS)
    timers = ("fails_at", *game.Hazard.timers)
    former_names: ClassVar = {"attack_damage": "damage"}
    set_by_play = (*game.Hazard.set_by_play, "targets", "fails_at")
    only_for: ClassVar = {
        **game.Hazard.only_for,
        **dict.fromkeys((*MECHANISM, *ACCESS, "way"), KINDS),
        **dict.fromkeys(("magical", "attack_dc", "save_negates", "targets"), ("trap",)),
        **dict.fromkeys((*STRUCTURE, "damage_suffered"), ("structure", MACHINE)),
        **dict.fromkeys(_UPKEEP, (MACHINE,)),
        "no_detonator": ("explosive",),
        "effect": ("trap", "explosive"),
    }
    listed_last = (
        *("chart", "dc", "rounds", "level", "checks"),
        *game.placed(game.Hazard.listed_last, save_dc="save_negates"),
        *("attack_dc", "redundancy", "unnoticed", *ACCESS, "magical"),
        *("structure", "damage_suffered", "sabotaged", "minutes", *_UPKEEP, "targets", "fails_at"),
    )

    @classmethod
    def renamed(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """The values by their present names. An older file's `damage` may be a structure's."""
        values = dict(given)
        if game.slug(str(values.get("damage"))) in game.like(Assess, "damage").names:
            values["damage_suffered"] = values.pop("damage")
        return super().renamed(values)

    def notice_check(self, who: Engineer, rules: game.Settings) -> game.Check | None:
        modifiers = {game.PERCEPTION: who.skill_named(game.PERCEPTION).bonus}
        check = game.plain_check(game.PERCEPTION, game.D20, modifiers, self.notice_dc or 0)
        return check if who.searching else None

    @property
    def is_live_trap(self) -> bool:
        """A rigged trap works until its delay runs out."""
        return self.kind == "trap" and self.state in (game.WORKING, RIGGED)

    @property
    def is_damaged(self) -> bool:
        return self.hp not in (None, self.max_hp)

    def validate(self) -> None:
        super().validate()
        require_hp_within(self.hp or 0, self.max_hp)
        states = (self.state, self.believed)
        if RIGGED in states and self.fails_at is None:
            raise game.BadInput("A rigged device needs a value for `fails_at`.")
        if UNARMED in states and self.kind != "explosive":
            raise game.BadInput("Only an explosive can be unarmed; change `state` or `kind`.")

    def settled(self, rules: game.Settings) -> Self:
        rigged = RIGGED in (self.state, self.believed)
        return super().settled(rules).replace(fails_at=self.fails_at if rigged else None)

    def when_due(self) -> tuple[Self, tuple[game.News, ...]]:
        """The rigged device fails, in truth or only in the party's belief."""
        if self.fails_at is None:
            return super().when_due()
        true, believed = (
            game.DISABLED if state == RIGGED else state for state in (self.state, self.known_state)
        )
        expected = self.shown and self.known_state == RIGGED
        when = game.format_duration(self.fails_at or 0)
        news = [game.News(f"The delay on {self.name} runs out at {when}.", secret=not expected)]
        if true != believed:
            news.append(game.News(f"In truth it is {self.in_words(true)}.", secret=True))
        return self.in_state(true, believed, fails_at=None), tuple(news)

    def status(self) -> tuple[str, ...]:
        return self._condition(self.known_state)

    def true_status(self) -> tuple[str, ...]:
        return (*self._condition(self.state), *super().true_status())

    def _condition(self, state: str) -> tuple[str, ...]:
        delay = (f"fails at {game.format_duration(self.fails_at or 0)}",) * (state == RIGGED)
        return delay + (health_in_words(self.hp or 0, self.max_hp),) * self.is_damaged

    def after(self, consequence: game.Consequence, moment: game.Moment) -> Self:
        others = tuple(name for name in self.targets if name != moment.actor)
        match consequence:
            case game.SetOff() if self.kind == "trap" and moment.actor:
                return super().after(consequence, moment).replace(targets=(*others, moment.actor))
            case DamageTaken() | game.Hurt():
                return self.replace(targets=others)
            case Rigged(rounds=rounds, traceless=traceless):
                fails_at = moment.now + rounds * game.ROUND
                return self.in_state(RIGGED, RIGGED, fails_at=fails_at, traceless=traceless)
            case HitPoints(hp=hp) if hp < self.max_hp:
                return self.replace(hp=hp)
            case HitPoints():
                # A machine that is fully repaired works again.
                states = (self.state, self.known_state)
                true, believed = (game.WORKING if s == game.DISABLED else s for s in states)
                return self.in_state(true, believed, hp=None)
            case Armed(dc=dc):
                return self.in_state(game.WORKING, game.WORKING, dc=dc, redundancy=0, dc_shown=True)
        return super().after(consequence, moment)


SHEETS = (Engineer, EngineeringNpc, EngineeringDevice, EngineeringItem)
