"""How best play uses up a limit that its own layers do not count."""

from collections.abc import Iterator, Sequence

import numpy as np

from latchwork.solver.approximate.layout import Layout, layer_units
from latchwork.solver.budget import Meter
from latchwork.solver.floats import EXIT, ROLL, Aim, Network, Strategy

_FAR = 2**62


def use_of_limit(
    layout: Layout, play: Strategy, limit: str, layer: int, starts: Sequence[int], meter: Meter
) -> Iterator[tuple[int, float, float]]:
    """Follow one attempt from each of the `starts`, in a layer.

    For each amount of the limit in turn, it gives that amount, how many of the attempts meet the
    goal with just so much used, and how many go on to use more.
    """
    size = len(layout.network.rows)
    tick, tolls = layout.ticks(limit)
    ones = np.ones((len(starts), 1))

    # Best play makes no choices any more, so its layers can be laid side by side in one network.
    parts = []
    for moment in play.follow(starts, {layer: ones}):
        edges = np.flatnonzero(moment.edges > 0)
        meter.spend(layer_units(layout.network, 1) + len(edges) // 2)
        depth, delays = layer - moment.layer, layout.network.delays[edges]
        sources = layout.sources[edges] + depth * size
        targets = np.where(
            delays > moment.layer, 0, layout.targets[edges] + (depth + delays) * size
        )
        parts.append((sources, targets, play.takes(moment.layer)[edges], tolls[edges]))
    sources, targets, chances, delays = map(np.concatenate, zip(*parts, strict=True))
    nodes = np.unique(np.concatenate([starts, sources, targets]))
    sources, targets = np.searchsorted(nodes, sources), np.searchsorted(nodes, targets)
    kinds = np.full(len(nodes), EXIT)
    kinds[sources] = ROLL
    chain = Network(kinds, sources, targets, chances, delays)

    wins = np.zeros(size)
    wins[layout.network.exits] = layout.winners
    winners = wins[nodes[chain.exits] % size]
    unchosen = Strategy(chain, [Aim(np.zeros((1, len(chain.exits), 1)))])
    under_way: dict[int, float] = {}
    for moment in unchosen.follow(np.searchsorted(nodes, starts), {_FAR: ones}):
        meter.spend(layer_units(chain, 1) // 2)
        used, leaving = _FAR - moment.layer, np.bincount(chain.delays, moment.edges)
        under_way = {later: share for later, share in under_way.items() if later > used}
        for delay in np.flatnonzero(leaving[1:]).tolist():
            under_way[used + delay + 1] = under_way.get(used + delay + 1, 0) + leaving[delay + 1]
        yield used * tick, float(moment.exits[:, 0] @ winners), sum(under_way.values())
