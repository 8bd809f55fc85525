"""Bringing a campaign that was saved in an older format up to the present one.

A step edits the file's contents as plain JSON, and runs no rule.
"""

import sqlite3
from collections.abc import Callable

import msgspec

from latchwork.campaign.storage import format_1, format_2
from latchwork.campaign.storage.old_campaign import OldCampaign
from latchwork.campaign.storage.store import FORMAT, Unreadable

STEPS: dict[int, tuple[Callable[[OldCampaign], None], ...]] = {
    2: (format_1.share_one_clock,),
    3: (format_2.split_marks, format_2.give_ways_ids, format_2.record_passed_steps),
}
"""For each format, the steps that bring a campaign to it from the format before."""


def migrate(db: sqlite3.Connection) -> None:
    [(saved_in,)] = db.execute("PRAGMA user_version")
    try:
        old = OldCampaign(db)
        for number in range(saved_in + 1, FORMAT + 1):
            for step in STEPS[number]:
                step(old)
        old.save()
    except (LookupError, StopIteration, TypeError, ValueError, msgspec.MsgspecError) as error:
        raise Unreadable from error
    db.execute(f"PRAGMA user_version = {FORMAT}")
