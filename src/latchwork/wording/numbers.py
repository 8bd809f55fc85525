"""Chances and amounts, in words that never overstate them."""

from fractions import Fraction
from typing import Any

_TALLY_NAMES = {"sup": "SUP", "upbs": "UPBs", "strain": "Strain"}


def percent(chance: Fraction | float, decimals: int = 1) -> str:
    """Only a certainty is `100%`, and only an impossibility is `0%`."""
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    step = 10**-decimals
    shown = round(float(chance) * 100, decimals)
    if shown <= 0:
        return f"<{step:.{decimals}f}%"
    return f">{100 - step:.{decimals}f}%" if shown >= 100 else f"{shown:.{decimals}f}%"


def average(amount: Fraction | float) -> str:
    """An expected count, to two decimals."""
    return "<0.01" if 0 < amount < 0.005 else f"{float(amount):.2f}".rstrip("0").rstrip(".")


def signed(number: int) -> str:
    return f"+{number}" if number >= 0 else f"−{-number}"


def tally_name(tally: str) -> str:
    return _TALLY_NAMES.get(tally, tally.replace("_", " "))


def exact_json(number: Fraction) -> dict[str, Any]:
    return {"exact": str(number), "value": float(number)}
