"""Plain text from Markdown, from HTML, and from what is copied out of a web page or a PDF.

A pattern that can fail after a repeat has that repeat bounded or stopped by its own opening
character, so that no text takes long to read.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from string import capwords

from latchwork.game.published.pages import with_words_joined, without_footers
from latchwork.sheets.fields import Label

INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|"  # A terminal's colours.
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060-\u2069\ud800-\udfff\ufeff]"
)
# Ligatures, the hyphen that does not break, fractions and full-width letters.
_TYPESET = re.compile("[\ufb00-\ufb06\u2011¼½⅓\uff01-\uff5e]")
# A PDF's action symbols are letters of a private font, which show as boxes anywhere else.
_PRIVATE_GLYPHS = re.compile("[\ue000-\uf8ff]+")
_BLOCK_TAG = re.compile(r"</?(?:p|div|li|ul|ol|tr|h[1-6]|hr|br)(?:\s[^<>]{0,3000})?/?>", re.I)
_INLINE_TAG = re.compile(
    r"</?(?:b|i|u|a|em|strong|span|sup|sub|section|table|thead|tbody|tfoot|td|th)(?:\s[^<>]{0,3000})?>",
    re.I,
)
_FRONT_MATTER = re.compile(r"\A\s{0,9}---\n(.{0,5000}?)\n---\n", re.S)
_MARKDOWN = [
    (re.compile(pattern, re.M), plain)
    for pattern, plain in (
        # The Archives of Nethys keep a hazard's level, traits and actions in tags of their own.
        (
            r'<title\b[^<>]{0,200}?right="([^"<>]{1,40})"[^<>]{0,200}>([^<>]{0,600})</title>',
            r"\2 \1",
        ),
        (r'<trait label="([^"<>]{1,40})"[^<>]{0,200}>', r"\1"),
        (r'<actions string="([^"<>]{1,40})"[^<>]{0,200}>', r"[\1]"),
        (r"<!--[^<>]{0,500}-->|</?[A-Za-z][\w:-]{0,30}(?:\s[^<>]{0,300})?/?>", ""),
        (r"%%[^%]{0,500}%%|^\^\w+$|\[![\w-]{1,40}\]", ""),
        (r'\[[R>F?V]{1,3}\]\([^()"]{0,200}"([^"]{1,30})"\)', r"[\1]"),
        (r"!?\[([^\[\]]{0,200})\]\((?:[^()\n]|\([^()\n]{0,80}\)){0,400}\)", r"\1"),
        (r"\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]]{1,200})\]\]", r"\1"),
        (r"^(?:> ?){1,5}", ""),
        (r"^(?:```.*|(?:[-_*] ?){3,99})$", ""),
        (r"^(?:#{1,6} |[-*•] |title: |(?=\*\*))", "\n"),
        (r"\\(?=[-+*_.()\[\]])|[*`]+|(?<!\w)_{1,3}|_{1,3}(?!\w)", ""),
    )
]
_BRACKETS = re.compile(r"\([^()]{0,300}\)")
_SENTENCE_END = re.compile(r";|(?<!\bft)(?<!\bpg)(?<!\bp)\.+(?= |$)")
_MARKUP = re.compile(r"[<>{}\[\]|=\\]|^\w+: |://")
_SMALL_WORDS = re.compile(r"(?<= )(?:A|An|And|Of|The|In|On|To|From)(?= )")


def tidy(text: str) -> str:
    """Text with ordinary letters, single spaces, and at most one blank line in a row."""
    text = _TYPESET.sub(lambda sign: unicodedata.normalize("NFKC", sign[0]), text)
    text = "\n".join(text.splitlines()).replace("\u2010", "-")
    text = _PRIVATE_GLYPHS.sub(" ◆ ", INVISIBLE.sub("", text))
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def one_line(text: str) -> str:
    return " ".join(text.replace("-\n", "-").split())


def from_html(text: str) -> str:
    text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", text))
    return tidy(re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text))


def from_markdown(text: str) -> tuple[str, str]:
    """Any front matter, and the rest as plain text. Text that is plain already stays as it is."""
    text = from_html(text.replace("\xad\r\n", "-\n").replace("\xad\n", "-\n"))
    if _is_double_spaced(text):
        text = text.replace("\n\n", "\n")
    front = _FRONT_MATTER.match(text)
    text = text[front.end() :] if front else text
    for pattern, plain in _MARKDOWN:
        text = pattern.sub(plain, text)
    return front[1] if front else "", with_words_joined(without_footers(tidy(text)))


def _is_double_spaced(text: str) -> bool:
    """Whether each printed line was copied as its own paragraph, as some PDF readers do."""
    double = text.count("\n\n")
    single = text.count("\n") - 2 * double
    return 5 * single < double and bool(re.search("\n\n[a-z]", text))


def outside_brackets(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    brackets = [found.span() for found in _BRACKETS.finditer(text)]
    matches = pattern.finditer(text)
    return [each for each in matches if not any(a < each.start() < b for a, b in brackets)]


def sentences(text: str) -> Iterator[str]:
    """The parts of a line between its full stops and semicolons."""
    start = 0
    for end in outside_brackets(_SENTENCE_END, text):
        if sentence := text[start : end.start()].strip():
            yield sentence
        start = end.end()
    if rest := text[start:].strip():
        yield rest


def unless_markup(heading: str) -> str:
    """A heading, or nothing if markup that was not recognised is left in it."""
    return "" if _MARKUP.search(heading) else heading


def as_name(heading: str) -> str:
    """A name from a heading, which books print in capitals."""
    name = one_line(heading).strip(" -–—:|,(")
    return (
        _SMALL_WORDS.sub(lambda word: word[0].lower(), capwords(name)) if name.isupper() else name
    )


def fitted_name(name: str) -> str:
    """A name cut to the length that a record's can have."""
    return shortened(name, Label.LONGEST)


def shortened(text: str, longest: int, ending: str = "…") -> str:
    return text if len(text) <= longest else text[: longest - len(ending)].rstrip() + ending
