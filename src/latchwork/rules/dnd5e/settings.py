"""The house rules that D&D tables use to make a failed check on a lock cost something."""

from typing import Annotated

from latchwork import game


class DndRules(game.CountingRules, frozen=True, kw_only=True):
    most_tries: Annotated[
        int, game.Whole(game.like(game.CountingRules, "most_tries").help, 0, 100, assumed=True)
    ] = 0
    jam_margin: Annotated[
        int,
        game.Whole(
            "A miss by this much or more jams a lock that is being picked, or 0 for never.",
            0,
            50,
            assumed=True,
        ),
    ] = 0
