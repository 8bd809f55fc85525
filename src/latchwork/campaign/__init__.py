"""A campaign: the party, its devices and every consequence, in one SQLite file."""

from latchwork.campaign.advice import TABLE_BUDGET
from latchwork.campaign.bindings import RULESETS
from latchwork.campaign.campaign import Campaign
from latchwork.campaign.errors import FileTrouble, NotFound, Stale
from latchwork.campaign.records import KINDS, Record
from latchwork.campaign.scenes import LARGEST_SCENE
from latchwork.campaign.seat import Seat
from latchwork.campaign.situation import Position
from latchwork.campaign.views import (
    AttemptView,
    CharacterView,
    Ending,
    GmTarget,
    GmView,
    JournalEntry,
    Line,
    Meter,
    Offer,
    Outcome,
    Pending,
    PlayerView,
    TargetView,
)

__all__ = [
    "KINDS",
    "LARGEST_SCENE",
    "RULESETS",
    "TABLE_BUDGET",
    "AttemptView",
    "Campaign",
    "CharacterView",
    "Ending",
    "FileTrouble",
    "GmTarget",
    "GmView",
    "JournalEntry",
    "Line",
    "Meter",
    "NotFound",
    "Offer",
    "Outcome",
    "Pending",
    "PlayerView",
    "Position",
    "Record",
    "Seat",
    "Stale",
    "TargetView",
]
