"""The look that every chart shares."""

import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text

from latchwork.core.durations import DAY, HOUR, MINUTE

INK = "#1f2328"
FAINT_INK = "#57606a"
# Okabe and Ito's colours, which stay apart under every common form of colour blindness.
LINE_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
LINE_DASHES = ("solid", "dashed", "dashdot", "dotted")

_STYLE = {
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,
    "axes.labelcolor": INK,
    "axes.labelpad": 6,
    "axes.edgecolor": "#8c959f",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-7, 12),
    "grid.color": "#e3e6ea",
    "xtick.color": FAINT_INK,
    "ytick.color": FAINT_INK,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "latchwork",
}
_MARGIN = 0.2
_TIME_UNITS = (("days", DAY), ("hours", HOUR), ("minutes", MINUTE))


@contextmanager
def house_style() -> Iterator[None]:
    """Charts are drawn and saved in here, whatever the caller's own matplotlib settings."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # A letter that the font lacks is plain to see in a PNG, and an SVG's reader supplies it.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def titled_axes(
    title: str, subtitle: str, width: float = 7.5, height: float = 4.2
) -> tuple[Figure, Axes]:
    """A figure and its axes, of a size in inches. It grows by as much as its headings need."""
    figure = Figure((width, height))
    headings = []
    depth = _MARGIN
    for text, size, weight, colour in (
        (title, 13, "bold", INK),
        (subtitle, 9.5, "normal", FAINT_INK),
    ):
        heading = figure.text(
            _MARGIN / width, 0, "", size=size, weight=weight, color=colour, va="top"
        )
        headings.append((heading, depth))
        depth += _fit(heading, text, width - 2 * _MARGIN) + 0.08
    whole = height + depth
    figure.set_figheight(whole)
    for heading, top in headings:
        heading.set_y(1 - top / whole)
    inset = 0.1
    figure.set_layout_engine(
        "constrained", rect=(0, 0, 1, height / whole), w_pad=2 * inset, h_pad=inset
    )
    return figure, figure.add_subplot()


def _fit(heading: Text, text: str, inches: float) -> float:
    """Wraps `text` into `heading`, and gives the height that it takes."""
    for letters in range(160, 10, -4):
        heading.set_text(wrapped(text, letters, 4))
        extent = heading.get_window_extent()
        if extent.width <= inches * heading.figure.dpi:
            break
    return float(extent.height / heading.figure.dpi)


def wrapped(text: str, letters: int, lines: int) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return textwrap.fill(printable, letters, max_lines=lines, placeholder="…")


def show_percentages(axis: Axis) -> None:
    axis.set_major_formatter(lambda share, _: f"{share * 100:.3g}%")


def time_unit(longest: float) -> tuple[str, int]:
    """The unit, and its seconds, in which times up to `longest` read best."""
    return next((unit for unit in _TIME_UNITS if longest >= 3 * unit[1]), ("seconds", 1))


def say_in_middle(axes: Axes, text: str) -> None:
    axes.text(0.5, 0.5, text, transform=axes.transAxes, ha="center", va="center", color=FAINT_INK)
