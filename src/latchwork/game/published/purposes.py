"""Telling whether a check disables a hazard, from the words that say what it is for."""

import re
from enum import Enum, auto

from latchwork.game.published.figures import TIME, pattern

_DELAY = pattern(rf"\bfor (?:up to |the next )?{TIME}|\buntil the (?:end|start|beginning)\b")
FOR_A_WHILE = pattern(r"\b(?:momentarily|briefly|for a (?:moment|time|while))\b")
_ONLY_FOR_SOME = pattern(
    r"\b(?:does ?n[o'’]t|won['’]t|will not) (?:\w+ly )?(?:disable|disarm|deactivate)\b"
    r"|\bonly (?:you|(?:your|them|it)sel(?:f|ves))\b|\b(?:you|\w*sel(?:f|ves)) only\b"
    r"|\bwithout (?:disabl|disarm)|\bout of (?:the|its|the \w+['’]s) way\b"
)
_MOVES_PAST = pattern(
    r"(?:to )?(?:\w+ly )?(?:dodge|evade|escape|outrun|(?:step|jump|leap|hop|squeeze|shimmy|sneak"
    r"|slip|move|crawl|creep|walk|tiptoe|duck) (?:over|around|across|past|by|through|under))\b"
)
_SAFETY = pattern(
    r"\b(?:avoid(?! (?:trigger|setting|activat|disturb))|alleviate|mitigate|minimi[sz]e|evacuat\w+"
    r"|shelter|safe (?:path|place|space|spot|route)|safety|(?:a|the) path|get past|unharmed"
    r"|undetected|unseen|escape|(?:your|one)sel(?:f|ves)|themselves)\b"
)
_FINDS = pattern(
    r"(?:to )?(?:\w+ly )?(?:notice|note|spot|see|sense|find|locate|recognize|determine|know|learn"
    r"|realize|read|predict|navigate|point out|avoid)\b(?! and)"
)
_HELPS = pattern(
    r"(?:to )?(?:\w+ly )?(?:resist|withstand|endure|survive|protect|shield|hide|pass|cross|climb"
    r"|swim|approach|reach|reduce|slow|delay|lessen|hamper|catch|retrieve|rescue|free|ward against"
    r" being|breathe|guide|warn|reveal|expose|uncover|access|gain|grant|give|lower|force \w+ way"
    r"|break (?:free|out)"
    r"|(?:open|unlock|pick|force)(?: open)? (?:an?|the|one|it|(?:\w+ )?doors?))\b(?! and)"
)
_ENDS_IT = pattern(
    r"\b(?:disabl|deactivat|disarm|dispers|dispel|disrupt|banish|exorci[sz]|destroy|neutraliz"
    r"|preven|bypass (?:switch|lever|button))\w*"
    r"|\b(?:shut|power|turn)\w* (?:\w+ ){0,2}(?:down|off)\b"
)
_DOES_LESS = pattern(
    r"\b(?:until (?!it |they )|as long as|for the (?:rest|duration)|next (?:turn|round|action)"
    r"|from using|you\b)"
)
# With one of these, a delay may be the time that the work takes, or lead to the hazard's end.
_MORE_THAN_A_DELAY = pattern(
    r"permanent|\b(?:critical|success|times|twice|or to|causing)"
    r"|\b(?:pray|chant|perform|sing|recite|meditate|work|spend|play)"
)


class Does(Enum):
    """What a success seems to do. A number of successes settles the two that only seem to."""

    DISABLES = auto()
    SEEMS_TO_HELP = auto()
    SEEMS_TO_DELAY = auto()
    MAY_ONLY_HELP = auto()
    MAY_ONLY_DELAY = auto()
    GETS_PAST = auto()


def what_it_does(words: str, seldom_disables: bool) -> Does:
    """What a success does. With a skill that `seldom_disables`, the words must show it."""
    ends_it, finds, is_safety = _ENDS_IT.search(words), _FINDS.match(words), _SAFETY.search(words)
    moves = _MOVES_PAST.match(words)
    goes_on = moves and re.search(r"\band\b", words.partition("(")[0])
    if _ONLY_FOR_SOME.search(words) or _DELAY.search(words) or FOR_A_WHILE.search(words):
        return Does.MAY_ONLY_DELAY if _MORE_THAN_A_DELAY.search(words) else Does.GETS_PAST
    if goes_on:
        return Does.DISABLES if ends_it else Does.MAY_ONLY_DELAY
    if moves or (finds and (is_safety or "safe to" in words) and not ends_it):
        return Does.GETS_PAST
    # A haunt that is banished "temporarily" may be as disabled as it ever gets.
    if "temporarily" in words:
        return Does.SEEMS_TO_DELAY
    if _DOES_LESS.search(words):
        return Does.SEEMS_TO_HELP
    if ends_it:
        return Does.DISABLES
    if is_safety:
        return Does.MAY_ONLY_HELP
    only_helps = seldom_disables or (finds and " and " not in words) or _HELPS.match(words)
    return Does.SEEMS_TO_HELP if only_helps else Does.DISABLES
