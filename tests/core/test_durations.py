import pytest
from hypothesis import given
from hypothesis import strategies as st

from latchwork import BadInput
from latchwork.core.durations import LONGEST, format_duration, parse_duration


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        *[("30s", 30), ("5 rounds", 30), ("1 Round", 6), ("10 MIN", 600), ("2 stretches", 1200)],
        *[("1h30m", 5400), ("1.5 hours", 5400), ("+7s", 7), ("0", 0), (45, 45)],
    ],
)
def test_ordinary_ways_to_write_a_time(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("text", ["", "30", "soon", "-5s", "5 parsecs", "400 days", -1, True, 1.5])
def test_what_is_not_a_time_is_refused(text):
    with pytest.raises(BadInput):
        parse_duration(text)


@given(st.integers(0, LONGEST))
def test_a_printed_time_reads_back(seconds):
    assert parse_duration(format_duration(seconds)) == seconds
