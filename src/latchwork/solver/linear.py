"""Solving the equations of one loop exactly, in whole numbers."""

from collections.abc import Callable
from heapq import heapify, heappop, heappush

Equation = tuple[int, dict[int, int], int]
"""`(d, {j: a}, b)` for the unknown `x` stands for `d·x = Σ a·x[j] + b`."""


def solve_equations(
    equations: dict[int, Equation], gcd: Callable[..., int], poll: Callable[[], None]
) -> tuple[dict[int, int], int]:
    """Each unknown's numerator, and their least shared denominator. Uses up `equations`.

    The equations are a Markov chain's, so no pivoting is needed. Unknowns that only ever lead to
    one another come out as zero.
    """
    solution: dict[int, int] = {}
    denominator = 1
    for unknown, (diagonal, terms, constant) in reversed(_eliminate(equations, gcd, poll)):
        numerator = constant * denominator
        for other, weight in terms.items():
            numerator += weight * solution[other]
        if not diagonal:
            solution[unknown] = 0
            continue
        quotient, remainder = divmod(numerator, diagonal)
        if remainder:
            growth = diagonal // gcd(remainder, diagonal)
            denominator *= growth
            solution = {other: value * growth for other, value in solution.items()}
            quotient = numerator * growth // diagonal
        solution[unknown] = quotient
    return solution, denominator


def _eliminate(
    equations: dict[int, Equation], gcd: Callable[..., int], poll: Callable[[], None]
) -> list[tuple[int, Equation]]:
    """The equations in an order where each names only later unknowns.

    The next unknown is always the one whose removal adds the fewest terms (Markowitz's rule).
    """
    users: dict[int, set[int]] = {unknown: set() for unknown in equations}
    for unknown, (diagonal, terms, constant) in equations.items():
        if unknown in terms:
            equations[unknown] = (diagonal - terms.pop(unknown), terms, constant)
        for other in terms:
            users[other].add(unknown)
    queue = [(len(users[unknown]) * len(row[1]), unknown) for unknown, row in equations.items()]
    heapify(queue)
    eliminated = []
    while queue:
        fill, pivot = heappop(queue)
        pivot_diagonal, pivot_terms, pivot_constant = equations[pivot]
        if (fill_now := len(users[pivot]) * len(pivot_terms)) > fill:
            heappush(queue, (fill_now, pivot))
            continue
        if fill > 16:
            poll()
        eliminated.append((pivot, equations.pop(pivot)))
        for other in pivot_terms:
            users[other].discard(pivot)
        for user in users[pivot]:
            diagonal, terms, constant = equations[user]
            share = terms.pop(pivot)
            if not pivot_diagonal:
                continue
            terms = {other: weight * pivot_diagonal for other, weight in terms.items()}
            diagonal *= pivot_diagonal
            constant = constant * pivot_diagonal + share * pivot_constant
            for other, weight in pivot_terms.items():
                if other == user:
                    diagonal -= share * weight
                elif other in terms:
                    terms[other] += share * weight
                else:
                    terms[other] = share * weight
                    users[other].add(user)
            common = gcd(diagonal, *terms.values(), constant)
            if common > 1:
                diagonal //= common
                constant //= common
                terms = {other: weight // common for other, weight in terms.items()}
            equations[user] = (diagonal, terms, constant)
    return eliminated
