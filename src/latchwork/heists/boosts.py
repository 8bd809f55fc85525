"""What one more point of bonus, or one more of a stock or limit, makes of a heist's position."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from latchwork.core.errors import BadInput
from latchwork.heists.position import HeistPosition
from latchwork.heists.results import Boost
from latchwork.heists.walked_turn import WalkedTurn
from latchwork.heists.worlds import Leeway, Tally

_GREATEST_GROWTH = 4
"""A solve for several extras has at most about this many times the worlds of the heist itself."""

Boosted = tuple[HeistPosition, dict[Boost, HeistPosition]]
"""A position to solve, and for each of some boosts, a position that this solve covers."""


def boosted_positions(
    position: HeistPosition, turns: Sequence[WalkedTurn], noticers: Mapping[str, tuple[str, ...]]
) -> Iterator[Boosted]:
    """One for each of the `noticers`, each bonus that is used, and each group of extras.

    The noticers are the characters who get a check to notice something, each with its skills.
    """
    for name, skills in noticers.items():
        keener = position.but(keener=name)
        yield keener, {Boost("notice", 0, name, skills=skills): keener}
    working = dict.fromkeys(turn.pairing.character for turn in turns)
    for name in working:
        abler = position.but(modifiers={name: 1})
        yield abler, {Boost("bonus", 0, name): abler}
    tasks = [job.task for turn in turns for job in turn.scope.jobs]
    stocks = {name for task in tasks for name in task.cost_weights if name in task.options()}
    for group in _in_groups(dict(_extras(position, working, stocks))) if turns else ():
        alone = {_boost(extra): _one_more(position, [extra]) for extra in group}
        yield _one_more(position, group), alone


def _boost(extra: Tally) -> Boost:
    return Boost("stock" if extra.character else "limit", 0, extra.character, extra.name)


def _extras(
    position: HeistPosition, characters: Collection[str], stocks: Collection[str]
) -> Iterator[tuple[Tally, int]]:
    """Each stock that these characters could have more of, and each limit, with its amount."""
    for who in position.records:
        if who.name in characters and position.may_spend(who.name):
            for stock in (name for name in who.options() if name in stocks):
                with suppress(BadInput):
                    who.build({stock: getattr(who, stock) + 1}, who)
                    yield Tally(stock, who.name), getattr(who, stock)
    for name, most in position.route.limits:
        yield Tally(name), most


def _in_groups(amounts: Leeway) -> list[list[Tally]]:
    """The extras in groups, each of which is less work as one solve than as several."""
    groups: list[list[Tally]] = []
    growth = 1.0
    for extra in sorted(amounts, key=lambda extra: -amounts[extra]):
        own = (amounts[extra] + 2) / (amounts[extra] + 1)
        if not groups or growth * own > min(growth + own, _GREATEST_GROWTH):
            groups.append([])
            growth = 1.0
        groups[-1].append(extra)
        growth *= own
    return groups


def _one_more(position: HeistPosition, extras: Iterable[Tally]) -> HeistPosition:
    records = {record.name: record for record in position.records}
    limits = dict(position.route.limits)
    for name, who in extras:
        if who is None:
            limits[name] += 1
        else:
            records[who] = records[who].build({name: position.held(name, who) + 1}, records[who])
    route = position.route.replace(limits=tuple(limits.items()))
    return position.but(records=tuple(records.values()), route=route)
