"""The ways of a Disable line, and how they bear on each other."""

from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from latchwork.game.published.doubts import doubt
from latchwork.game.published.figures import pattern
from latchwork.sheets.marks import Mark

_THE_WHOLE = pattern(
    r"\b(?:trap|hazard|haunt|whole|entire\w*|panel|controls?|switch|mechanism|all)\b"
)
_ONE_THING = pattern(r"^(?:\w+ ){1,7}the \w")


class PrintedWay(NamedTuple):
    """A way as the text gives it. `rank` is `None` where the text asks for none."""

    skill: str
    dc: int
    rank: str | None
    successes: int
    note: str
    parts: int = 1
    stage: int = 1
    hidden: bool = False

    def __str__(self) -> str:
        return f"DC {self.dc} {self.skill.title()} {self.note}".strip()


@dataclass
class DisableLine:
    """What a Disable line says: its ways, what cannot be rolled, and what is doubtful."""

    ways: list[PrintedWay] = field(default_factory=list)
    pooled: bool = False
    other_ways: list[str] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)

    @property
    def one_success_ends_it(self) -> bool:
        return all(way.successes * way.parts == 1 for way in self.ways)

    def doubt(self, sentence: str, words: str) -> None:
        self.marks.append(doubt(sentence, words, "way", "pooled"))

    def set_aside(self, text: str, why: str | None) -> None:
        """Leave some words to the GM, with a mark if there is a reason to doubt that."""
        self.other_ways.append(text)
        if why:
            self.doubt(why, text)

    def drop_unfinished_steps(self, last_stage: int) -> None:
        """A step whose sequel is no way must not disable the hazard by itself."""
        stages = sorted({way.stage for way in self.ways})
        if last_stage not in stages:
            for way in self.ways:
                self.set_aside(str(way), "This check only leads to another.")
            self.ways = []
        self.ways = [way._replace(stage=1 + stages.index(way.stage)) for way in self.ways]

    def doubt_ways_without_parts(self) -> None:
        """Beside a way with parts, one with none must plainly be for the whole hazard."""
        for way in self.ways:
            dcs = [each.dc for each in self.ways if each.parts > 1 and each.stage == way.stage]
            is_harder = dcs and way.dc > max(dcs) and _ONE_THING.search(way.note)
            is_plain = is_harder or _THE_WHOLE.search(way.note)
            is_marked = way.note and any(way.note in mark.words for mark in self.marks)
            if way.parts == 1 and dcs and not (is_plain or is_marked):
                self.doubt("This was read as disabling all of its parts at once.", str(way))

    def pool(self, text: str) -> None:
        """Ways that work at one task add up their successes, if all the ways of a stage do."""
        shared, mixed = False, False
        for _, ways in groupby(self.ways, key=lambda way: way.stage):
            # A way that needs only one success ends the work, so it adds nothing to a count.
            tasks = [task for way in ways if (task := _task_of(way))]
            shared |= len(set(tasks)) < len(tasks)
            mixed |= len(set(tasks)) > 1
        if shared and mixed and not self.pooled:
            self.doubt("Each way counts its own successes, but some may be meant to add up.", text)
        self.pooled |= shared and not mixed


def _task_of(way: PrintedWay) -> tuple[object, ...]:
    """What ways have in common if their successes add up. It is empty if one success is enough."""
    if way.parts > 1:
        return way.parts, way.successes
    return (way.note, way.successes) if way.successes > 1 else ()
