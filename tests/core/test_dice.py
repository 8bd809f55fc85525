from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from latchwork import BadInput
from latchwork.core.dice import Dice


@given(st.integers(1, 3), st.integers(2, 6), st.integers(-2, 2))
def test_the_distribution_counts_every_throw(count, sides, edge):
    dice = Dice(count, sides, edge)
    throws = product(range(1, sides + 1), repeat=dice.rolled)
    assert dice.ways() == Counter(sum(dice.kept(faces)) for faces in throws)


def test_an_edge_keeps_the_highest_or_the_lowest():
    assert Dice(2, 10, 1).kept([3, 9, 5]) == (9, 5)
    assert Dice(2, 10, -1).kept([3, 9, 5]) == (3, 5)


@pytest.mark.parametrize(("text", "dice"), [("2d10", Dice(2, 10)), (" D20 ", Dice(1, 20))])
def test_notation(text, dice):
    assert Dice.parse(text) == dice


@pytest.mark.parametrize("text", ["", "2d", "0d6", "2d1", "11d6", "3d100", "2d6+1", 6, None])
def test_bad_notation_is_refused(text):
    with pytest.raises(BadInput):
        Dice.parse(text)


@pytest.mark.parametrize("faces", [[0, 1], [11, 1], [1], [1, 2, 3], [1.5, 2], [True, 2]])
def test_faces_that_the_dice_cannot_show_are_refused(faces):
    with pytest.raises(BadInput):
        Dice(2, 10).kept(faces)
