"""Pathfinder 2e's constants and its chart of locks, all open to house rules."""

from collections.abc import Mapping
from typing import Annotated

from latchwork import game
from latchwork.game import degrees


class Lock(game.Settings, frozen=True, kw_only=True):
    dc: Annotated[int, game.Whole("Its DC.", 0, 100)] = 20
    successes: Annotated[int, game.Whole("The successes that open it.", 1, 100)] = 3


class Locks(game.Settings, frozen=True, kw_only=True):
    poor: Annotated[Lock, game.Chart("A poor lock.")] = Lock(dc=15, successes=2)
    simple: Annotated[Lock, game.Chart("A simple lock.")] = Lock(dc=20, successes=3)
    average: Annotated[Lock, game.Chart("An average lock.")] = Lock(dc=25, successes=4)
    good: Annotated[Lock, game.Chart("A good lock.")] = Lock(dc=30, successes=5)
    superior: Annotated[Lock, game.Chart("A superior lock.")] = Lock(dc=40, successes=6)


class PathfinderRules(game.CountingRules, frozen=True, kw_only=True):
    critical_margin: Annotated[
        int, game.Whole("How far over or under the DC a check is critical.", 1, 100)
    ] = 10
    natural_rolls: Annotated[bool, game.Flag("A natural 20 or 1 moves the result one degree.")] = (
        True
    )
    critical_successes: Annotated[
        int, game.Whole("How many successes a critical success counts as.", 1, 10)
    ] = 2
    quick_unlock_time: Annotated[int, game.Duration("The time of a check with Quick Unlock.")] = 2
    aid_dc: Annotated[int, game.Whole("The DC of an ally's check to Aid.", 0, 100)] = 15
    improvised_penalty: Annotated[int, game.Whole("The penalty for improvised tools.", 0, 20)] = 2
    critical_failure_jams: Annotated[
        bool, game.Flag("A critical failure jams a lock for good, in place of breaking the picks.")
    ] = False
    failure_breaks_picks: Annotated[bool, game.Flag("Any failure on a lock breaks the picks.")] = (
        False
    )
    going_off_loses_successes: Annotated[
        bool, game.Flag("A device that goes off loses the successes earned on it.", assumed=True)
    ] = True
    force_time: Annotated[
        int, game.Duration("The time of each check to force something open.", assumed=True)
    ] = game.ROUND
    locks: Annotated[Locks, game.Chart("The locks, by quality.")] = Locks()

    def check(
        self, label: str, dice: game.Dice, modifiers: Mapping[str, int], dc: int
    ) -> game.Check:
        """A check with the four degrees of success."""
        margin, naturals = self.critical_margin, self.natural_rolls
        return degrees.degree_check(label, dice, modifiers, dc, margin, naturals)
