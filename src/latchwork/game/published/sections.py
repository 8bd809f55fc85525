"""Cutting a stat block's plain text into the sections under its run-in headings."""

import re
from collections.abc import Iterator

from latchwork.core.errors import BadInput

MOST_BLOCKS = 500

# A blank line ends a section, unless the text after it plainly carries on.
_PARAGRAPH_END = re.compile(r"(?<![,;(-])(?<! or)(?<! DC)(?<! to)(?<! the)\n\n(?![a-z(\d]|DC )")
# After one of these, a heading's word is a part of a sentence, as in "checks to Disable it".
_NOT_IN_PROSE = '(?<!["“(])' + "".join(
    rf"(?<!\b{word}\s)" for word in ("to", "the", "its", "a", "see", "can", "or", "and", "of")
)


class Sections:
    """A block's text. `ends` matches the beginning of every section."""

    def __init__(self, text: str, ends: re.Pattern[str]) -> None:
        self.text = text
        self._ends = ends

    def under(self, heading: re.Pattern[str]) -> str:
        """The text after such a heading, up to the next section or paragraph."""
        return _PARAGRAPH_END.split(self._up_to_the_next(heading), maxsplit=1)[0].strip()

    def after(self, heading: re.Pattern[str]) -> str:
        """Any further paragraphs that follow such a section, under no heading of their own."""
        return "".join(_PARAGRAPH_END.split(self._up_to_the_next(heading), maxsplit=1)[1:]).strip()

    def find(self, heading: re.Pattern[str]) -> re.Match[str] | None:
        """The first such heading that begins a line, or else the first of all."""
        found = list(heading.finditer(self.text))
        first = (each for each in found if self.text[each.start() - 1 : each.start()] in "\n")
        return next(first, found[0] if found else None)

    def _up_to_the_next(self, heading: re.Pattern[str]) -> str:
        found = self.find(heading)
        rest = self.text[found.end() :].lstrip(" :\n") if found else ""
        rest = rest.removeprefix(f"{found[0]} ") if found else rest
        end = self._ends.search(rest)
        return rest[: end.start()] if end else rest


def heading(word: str, unless: str = "$^") -> str:
    """A pattern for a heading: capitalised anywhere, or in small letters at the start of a line."""
    capitalised = rf"\b(?={word[0]}){_NOT_IN_PROSE}(?:{word}|{word.upper()})\b(?!\s(?:{unless}))"
    return rf"(?:{capitalised}|(?m:^){word.lower()}(?=:| DC))"


def blocks(text: str, titles: re.Pattern[str]) -> Iterator[tuple[re.Match[str], str]]:
    """Each title with its block. What stands before the first title belongs to the first."""
    found = list(titles.finditer(text))
    if len(found) > MOST_BLOCKS:
        raise BadInput(f"it holds more than {MOST_BLOCKS} stat blocks; split it.")
    starts = [0, *(title.start() for title in found[1:]), len(text)]
    for number, title in enumerate(found):
        yield title, text[starts[number] : starts[number + 1]].strip()
