"""Charging for the arithmetic before it is done, so that a refusal comes quickly."""

from latchwork.solver.budget import Meter
from latchwork.solver.optimise import Game

_BITS_PER_UNIT = 2500
_LOOP_BITS_PER_UNIT = 250_000
_TOO_SMALL_TO_MATTER = 1000


def charge_for_arithmetic(game: Game, meter: Meter, solves: int = 1) -> None:
    """The work grows with the number of edges times the length of the numbers on them.

    A denominator gains at most a roll's total weight at each roll on the way to an end. Within a
    loop the equations' own coefficients grow as well, and are multiplied by one another.
    """
    totals, edges, components = game
    if len(edges) < _TOO_SMALL_TO_MATTER:
        return
    bits = [0] * len(edges)
    units = 0.0
    for component in components:
        if isinstance(component, int):
            beyond = max([bits[target] for _, target, _ in edges[component]])
            bits[component] = beyond + totals[component].bit_length()
            continue
        own = sum(totals[node].bit_length() for node in component)
        beyond = max(bits[target] for node in component for _, target, _ in edges[node])
        for node in component:
            bits[node] = beyond + own
        units += sum(len(edges[node]) for node in component) * own * own / _LOOP_BITS_PER_UNIT
    units += sum(map(len, edges)) * max(bits) / _BITS_PER_UNIT
    meter.spend(int(units * solves))
