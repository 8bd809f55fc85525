"""A campaign: the party, its devices and every consequence, in one SQLite file."""

from latchwork.campaign.areas import Area, Focus
from latchwork.campaign.attempts.position import AttemptPosition
from latchwork.campaign.campaign import Campaign
from latchwork.campaign.errors import NotFound, Stale
from latchwork.campaign.imports import Arrival, FileReport, Source
from latchwork.campaign.journal import JournalEntry
from latchwork.campaign.marks import Correction
from latchwork.campaign.scenes import LARGEST_SCENE
from latchwork.campaign.seat import Seat
from latchwork.campaign.storage.errors import FileTrouble
from latchwork.campaign.views.attempt import AttemptView, Outcome
from latchwork.campaign.views.offers import Offer
from latchwork.campaign.views.table import CharacterView, GmView, PlayerView
from latchwork.campaign.views.targets import GmTarget, TargetView
from latchwork.campaign.views.traps import GoingOff, Noticing, Victim
from latchwork.sheets.records import KINDS, Record

__all__ = [
    "KINDS",
    "LARGEST_SCENE",
    "Area",
    "Arrival",
    "AttemptPosition",
    "AttemptView",
    "Campaign",
    "CharacterView",
    "Correction",
    "FileReport",
    "FileTrouble",
    "Focus",
    "GmTarget",
    "GmView",
    "GoingOff",
    "JournalEntry",
    "NotFound",
    "Noticing",
    "Offer",
    "Outcome",
    "PlayerView",
    "Record",
    "Seat",
    "Source",
    "Stale",
    "TargetView",
    "Victim",
]
