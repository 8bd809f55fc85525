"""Dice: their notation, their exact distribution, and which of them count."""

import re
from collections import defaultdict
from collections.abc import Sequence
from math import comb
from typing import Self

from msgspec import Struct

from latchwork.core.errors import BadInput
from latchwork.core.text import quoted

MOST_DICE = 10
HIGHEST_SUM = 200


class Dice(Struct, frozen=True):
    """`count` dice that are added up.

    An `edge` rolls that many more: above zero the highest count, below zero the lowest.
    With a `count` of zero nothing is rolled and the result is `fixed`, as when taking 10.
    """

    count: int
    sides: int
    edge: int = 0
    fixed: int = 0

    @classmethod
    def parse(cls, notation: object) -> Self:
        """Read `2d10` or `d20`."""
        text = notation.strip().casefold() if isinstance(notation, str) else ""
        found = re.fullmatch(r"(\d{0,3})\s*d\s*(\d{1,3})", text)
        if not found:
            raise BadInput(f"{quoted(notation)} is not dice; write them like 2d10 or d20.")
        count, sides = int(found[1] or 1), int(found[2])
        if not (1 <= count <= MOST_DICE and sides >= 2 and count * sides <= HIGHEST_SUM):
            raise BadInput(
                f"{quoted(notation)} is out of range; use 1 to {MOST_DICE} dice of 2 or more "
                f"sides that add up to at most {HIGHEST_SUM}."
            )
        return cls(count, sides)

    @classmethod
    def taking(cls, result: int) -> Self:
        return cls(0, 0, fixed=result)

    def with_edge(self, edge: int) -> "Dice":
        return Dice(self.count, self.sides, edge)

    @property
    def rolled(self) -> int:
        """How many dice hit the table."""
        return self.count + abs(self.edge)

    def __str__(self) -> str:
        if not self.count:
            return str(self.fixed)
        plain = f"{self.rolled}d{self.sides}"
        if not self.edge:
            return plain
        return f"{plain} keep {'highest' if self.edge > 0 else 'lowest'} {self.count}"

    def kept(self, faces: Sequence[int]) -> tuple[int, ...]:
        """The faces that count. Refuses faces that these dice cannot show."""
        if len(faces) != self.rolled:
            wanted = "1 die" if self.rolled == 1 else f"{self.rolled} dice"
            raise BadInput(f"This roll is {self}, so give {wanted}, not {len(faces)}.")
        for face in faces:
            if type(face) is not int or not 1 <= face <= self.sides:
                raise BadInput(
                    f"A d{self.sides} has no face {quoted(face)}; give 1 to {self.sides}."
                )
        if not self.edge:
            return tuple(faces)
        return tuple(sorted(faces, reverse=self.edge > 0)[: self.count])

    def ways(self) -> dict[int, int]:
        """For each sum of the kept dice, in how many ways it can be rolled."""
        if not self.count:
            return {self.fixed: 1}
        # Deal the dice out face by face, from the end that is kept. Once `count` are dealt the
        # sum is settled, and the rest may show any face that is still to come.
        faces = range(self.sides, 0, -1) if self.edge > 0 else range(1, self.sides + 1)
        settled: dict[int, int] = defaultdict(int)
        unsettled = {(0, 0): 1}
        for seen, face in enumerate(faces, 1):
            to_come = self.sides - seen
            dealt_further: dict[tuple[int, int], int] = defaultdict(int)
            for (dealt, total), ways in unsettled.items():
                loose, needed = self.rolled - dealt, self.count - dealt
                enough = (to_come + 1) ** loose
                for showing in range(needed):
                    picks = comb(loose, showing)
                    dealt_further[dealt + showing, total + showing * face] += ways * picks
                    enough -= picks * to_come ** (loose - showing)
                settled[total + needed * face] += ways * enough
            unsettled = dealt_further
        return dict(sorted(settled.items()))


D20 = Dice(1, 20)
