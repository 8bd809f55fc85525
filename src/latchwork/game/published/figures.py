"""The numbers, ranks, dice and lengths of time that every line of a stat block spells alike."""

import re

_WORDS = "one two three four five six seven eight nine ten eleven twelve"
_LARGER = {"fifteen": 15, "twenty-four": 24, "twenty": 20, "thirty": 30}
NUMBERS = {word: number for number, word in enumerate(_WORDS.split(), 1)} | _LARGER
NUMBER = rf"(?:{'|'.join(NUMBERS)}|\d{{1,2}})"
RANK = "untrained|trained|expert|master|legendary"
DICE = r"\d{1,3}d\d{1,3}(?: ?[-+–−] ?\d{1,3}(?![\dd]))?+"
UNIT = r"(?:second|round|turn|minute|hour|day|week|month|year)s?\b"
TIME = rf"(?:{DICE}|\d+|{NUMBER}|an?|a few|several)[ -](?:more )?{UNIT}"
PLACE = (
    rf"(?:\d+|{NUMBER})(?:[- ]by[- ]\d+)?[- ](?:feet|foot|ft)\b|(?-i:[A-Z]\d{{1,2}}[a-z]?\b)"
    r"|pages? \d+"
)

_TIMES = {"once": 1, "twice": 2, "thrice": 3}


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.I)


def number_of(word: str) -> int:
    word = word.lower()
    return _TIMES.get(word) or NUMBERS.get(word) or int(word)


def numbers_in(words: str) -> set[int]:
    return {number_of(each) for each in re.findall(rf"\b{NUMBER}\b", words, re.I)}
