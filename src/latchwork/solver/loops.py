"""The exact values of nodes that can lead back to one another."""

from collections.abc import Iterable, Set
from typing import NamedTuple

from latchwork.solver.budget import Meter
from latchwork.solver.exact import ExactValues
from latchwork.solver.graph import Edges, Gain, Subgraph
from latchwork.solver.linear import Equation, Equations, OneEquation

_GMP_FROM_NODES = 150


def ways_out(
    loop: list[int], edges: Edges, leaving: Iterable[int], hostile: Set[int] = frozenset()
) -> dict[int, int]:
    """For each node that can get to one in `leaving`, the next node on a shortest way there.

    A `hostile` choice has a way out only if every one of its options has.
    """
    comes_from: dict[int, list[int]] = {node: [] for node in loop}
    doubts = dict.fromkeys(comes_from.keys() & hostile, 0)
    for node in loop:
        for _, target, _ in edges[node]:
            if target in comes_from:
                comes_from[target].append(node)
                if node in doubts:
                    doubts[node] += 1
    toward = {node: node for node in leaving if not doubts.get(node)}
    reached = list(toward)
    for target in reached:
        for node in comes_from[target]:
            if node in doubts:
                doubts[node] -= 1
            if node not in toward and not doubts.get(node):
                toward[node] = target
                reached.append(node)
    return toward


LoopOption = tuple[int | None, int]
"""The next node if it is within the loop, and what is earned for certain on the way or beyond."""
LoopRolls = dict[int, tuple[list[tuple[int, int]], int]]
"""For each roll, its weights and targets within the loop, and its weighted earnings."""


class SolvedLoop(NamedTuple):
    """A loop's best policy and its equations. In the next layer that policy is often best again."""

    policy: dict[int, LoopOption]
    equations: Equations | OneEquation


def solve_loop(
    loop: list[int],
    graph: Subgraph,
    values: ExactValues,
    gain: Gain | None,
    meter: Meter,
    before: SolvedLoop | None,
) -> SolvedLoop:
    """Fill in the values of a loop's nodes, by policy iteration.

    It starts with a policy that leaves the loop and switches only for a strict gain, so it never
    takes up an option that merely goes round in a circle.
    """
    totals, edges, _, hostile = graph
    inside, scale, current = set(loop), values.scale, values.current
    if len(loop) > _GMP_FROM_NODES:
        values.use_gmp()

    rolls: LoopRolls = {}
    choices: dict[int, list[LoopOption]] = {}
    policy: dict[int, LoopOption] = {}
    leaving = []
    for node in loop:
        if totals[node]:
            inner, earned = [], 0
            for weight, target, move in edges[node]:
                if target in inside:
                    inner.append((weight, target))
                else:
                    earned += weight * current(target)
                if gain:
                    earned += weight * gain(move) * scale
            rolls[node] = (inner, earned)
            if len(inner) < len(edges[node]):
                leaving.append(node)
        else:
            options: list[LoopOption] = []
            exits = []
            for _, target, move in edges[node]:
                earned = gain(move) * scale if gain else 0
                if target in inside:
                    options.append((target, earned))
                else:
                    exits.append(earned + current(target))
            if exits:
                policy[node] = (None, min(exits) if node in hostile else max(exits))
                options.append(policy[node])
                leaving.append(node)
            choices[node] = options
    if len(policy) < len(choices) or not hostile.isdisjoint(choices):
        toward = ways_out(loop, edges, leaving, hostile)
        for node, options in choices.items():
            if node not in toward:
                options[:] = [(None, 0)]
                policy[node] = options[0]
            elif node not in policy:
                policy[node] = next(option for option in options if option[0] == toward[node])

    equations = before.equations if before else None
    for node, (onward, _) in before.policy.items() if before else ():
        policy[node] = next(option for option in choices[node] if option[0] == onward)

    theirs = {node: choices.pop(node) for node in hostile & choices.keys()}
    while True:
        meter.poll()
        leads_to = _follow(policy)
        if equations is None:
            rows, gcd = _rows(rolls, leads_to, totals), values.gcd
            equations = (
                OneEquation(rows, gcd) if len(rows) == 1 else Equations(rows, gcd, meter.poll)
            )
        solution, factor = _evaluate(rolls, leads_to, equations)
        # The player switches only once the GM has no better answer to the present policy.
        gm_switched = theirs and _improve(policy, theirs, solution, factor, -1)
        if not (gm_switched or _improve(policy, choices, solution, factor, 1)):
            break
        equations = None

    if factor > 1:
        scale = values.grow(factor)
    for node in loop:
        values.numerators[node] = solution[node]
        values.over[node] = scale
    return SolvedLoop(policy, equations)


def _improve(
    policy: dict[int, LoopOption],
    choices: dict[int, list[LoopOption]],
    solution: dict[int, int],
    factor: int,
    sign: int,
) -> bool:
    """Switch to each option that is strictly better: higher if `sign` is 1, and lower if -1."""
    improved = False
    for node, options in choices.items():
        best = solution[node]
        for option in options:
            if option is not policy[node]:
                onward, earned = option
                value = earned * factor if onward is None else earned * factor + solution[onward]
                if value > best if sign > 0 else value < best:
                    best, policy[node], improved = value, option, True
    return improved


def _follow(policy: dict[int, LoopOption]) -> dict[int, LoopOption]:
    """Where each choice leads in the end, which is to a roll or out of the loop."""
    leads_to: dict[int, LoopOption] = {}
    for node, (onward, earned) in policy.items():
        while onward in policy:
            onward, more = policy[onward]
            earned += more
        leads_to[node] = (onward, earned)
    return leads_to


def _rows(
    rolls: LoopRolls, leads_to: dict[int, LoopOption], totals: list[int]
) -> dict[int, Equation]:
    """A policy's equations. Only rolls are unknowns."""
    rows: dict[int, Equation] = {}
    for node, (inner, _) in rolls.items():
        terms: dict[int, int] = {}
        for weight, target in inner:
            onward = leads_to[target][0] if target in leads_to else target
            if onward is not None:
                terms[onward] = terms.get(onward, 0) + weight
        rows[node] = (totals[node], terms)
    return rows


def _evaluate(
    rolls: LoopRolls, leads_to: dict[int, LoopOption], equations: Equations | OneEquation
) -> tuple[dict[int, int], int]:
    """A policy's values, over the scale times the factor returned."""
    constants = {}
    for node, (inner, constant) in rolls.items():
        for weight, target in inner:
            if target in leads_to:
                constant += weight * leads_to[target][1]
        constants[node] = constant
    solution, factor = equations.solve(constants)
    for node, (onward, earned) in leads_to.items():
        solution[node] = earned * factor if onward is None else earned * factor + solution[onward]
    return solution, factor
