"""Filling in a trap's sheet from the parts of a stat block that mean the same in every game."""

import re
from collections.abc import Callable, Mapping, Sequence

from latchwork.core.errors import BadInput
from latchwork.game.published.doubts import doubt
from latchwork.game.published.figures import pattern
from latchwork.game.published.harm import PrintedHarm
from latchwork.game.published.markup import as_name, fitted_name, shortened
from latchwork.game.published.printed_ways import DisableLine, PrintedWay
from latchwork.game.published.resets import read_reset
from latchwork.sheets.devices import Device
from latchwork.sheets.fields import Notes, Text
from latchwork.sheets.importing import Reading
from latchwork.sheets.marks import Mark
from latchwork.sheets.ways import MOST_WAYS

_LONGEST_NOTE = 200
_LONGEST_EFFECT = 2000
_SEE_NOTES = "… (The rest is in the notes.)"
_USUAL = (("parts", 1), ("stage", 1))
_GOES_OFF_AGAIN = pattern(
    r"[^.]{0,99}\b(?:(?:trigger|activat|fir|go)\w* (?:off )?again"
    r"|(?:trap|hazard|haunt|it) (?:then )?resets"
    r"|re-?arms|each time (?:\w+ ){1,4}(?:triggers|activates)|recharges|remains active)\b[^.]{0,99}"
)
_MUST_REST = pattern(r"[^.]{0,99}\bcan(?:not|['’]t) use this (?:reaction|ability)\b[^.]{0,99}")
_OPENS = pattern(r"\b(?:(?:un)?lock(?:s|ed)?|(?<!trap )doors?|lids?|chests?|trunks?)\b")


class TrapReading:
    """A trap's values, with a mark for each thing that was not understood."""

    def __init__(self, sheet: type[Device], name: str, original: str) -> None:
        self._sheet = sheet
        self.values: dict[str, object] = {"kind": "trap"}
        self.marks: list[Mark] = []
        self.remarks: list[str] = []
        self._offers: list[Mark] = []
        if not (name := as_name(name)):
            self.doubt("No name was found.", "", "name")
        self.values["name"] = fitted_name(name or "Hazard")
        # A stat block's description gives the trap away, so it is no text for the players.
        self.values["notes"] = shortened(original, Notes.LONGEST)
        if len(original) > Notes.LONGEST:
            self.doubt(
                f"The notes hold only the first {Notes.LONGEST:,} of the text's "
                f"{len(original):,} characters. Keep the original.",
                "",
            )

    def done(self) -> Reading:
        return Reading("device", self.values, self.marks, self.remarks, offers=self._offers)

    def doubt(self, sentence: str, words: str, *fields: str) -> None:
        self.marks.append(doubt(sentence, words, *fields))

    def set(self, field: str, value: object, what: str, words: str = "") -> None:
        """Fill in a field, or mark it if the `words` have no value that fits it."""
        if value is None:
            self.doubt(f"No {what} was found.", words, field)
        elif self._fits(field, value):
            self.values[field] = value
        else:
            self.doubt(f"The {what} does not fit on the sheet.", str(value), field)

    def set_text(self, field: str, text: str) -> None:
        self.values[field] = shortened(text, _LONGEST_EFFECT, _SEE_NOTES)

    def set_ways(
        self, line: DisableLine, as_values: Callable[[PrintedWay], Mapping[str, object]]
    ) -> None:
        ways: list[Mapping[str, object]] = []
        for way in dict.fromkeys(line.ways):
            values = {**as_values(way), "note": _note(way.note)}
            values = {key: value for key, value in values.items() if (key, value) not in _USUAL}
            if len(ways) < MOST_WAYS and self._fits("way", [values]):
                ways.append(values)
            else:
                line.set_aside(str(way), "This way does not fit on the sheet.")
        self.marks += dict.fromkeys(line.marks)
        others = "\n".join(dict.fromkeys(line.other_ways)) or ("" if ways else "See the notes.")
        self.values |= {"way": ways, "other_ways": shortened(others, Text.LONGEST, _SEE_NOTES)}
        if line.pooled:
            self.values["pooled"] = True

    def set_harm(self, harm: PrintedHarm, fields: Sequence[str]) -> None:
        """Fill in its save and damage. The GM corrects what it rolls in the `fields`."""
        if harm.damage:
            self.set("damage", harm.damage, "damage")
        if harm.save:
            self.values["save"] = harm.save.name
            self.set("save_dc", harm.save.dc, "DC of the save")
        for why, words in harm.doubts.items():
            self.doubt(why, words, *fields)

    def set_effect(self, effect: str, reset_line: str, stays_live: bool = False) -> None:
        """Fill in what it does, and what follows. A reset that the GM decides joins the effect."""
        reset = read_reset(reset_line)
        again = _MUST_REST.search(effect) or (not reset_line and _GOES_OFF_AGAIN.search(effect))
        if stays_live or reset.at_once:
            self.values["persistent"] = True
        elif reset.after:
            self.set("reset", reset.after, "time to reset")
        if reset.doubt and not stays_live:
            self.doubt(reset.doubt, reset_line, "reset", "persistent")
        elif not stays_live and again:
            self.doubt("Check how soon it can go off again.", again[0], "reset", "persistent")
        self.set_text("effect", effect)
        if left := shortened(reset_line if stays_live else reset.text, _LONGEST_EFFECT // 2):
            self.values["effect"] = f"{self.values['effect']}\nReset: {left}".strip()

    def offer_a_lock(self, trigger: str) -> None:
        if _OPENS.search(trigger):
            offer = "You can fit it to a lock, so that work on the lock sets it off."
            self._offers.append(doubt(offer, trigger, "fitted_to"))

    def _fits(self, field: str, value: object) -> bool:
        try:
            self._sheet.options()[field].read(value)
        except BadInput:
            return False
        return True


def _note(purpose: str) -> str:
    """What a way is for. Players who know its DC read it, so it stops short of any aside."""
    words = re.sub(r"^\([^()]*\) (?=to )|^\(", "", purpose)
    return shortened(re.split(r"[(;\[]|\bDCs?\b|^see ", words)[0].strip(" ),"), _LONGEST_NOTE)
