"""Telling whether a check disables a hazard, from the words that say what it is for."""

import re
from enum import Enum, auto

from latchwork.game.published.figures import TIME, pattern

_TO = r"(?:to )?(?:\w+ly )?"
_DELAY = pattern(
    rf"\bfor (?:up to |the next )?{TIME}|\buntil the (?:end|start|beginning)\b"
    r"|\b(?:momentarily|briefly|for a (?:moment|time|while)|(?:this|for the) (?:round|turn))\b"
)
# With one of these, a delay may be the time that the work takes, or lead to the hazard's end.
_MORE_THAN_A_DELAY = pattern(
    r"permanent|\b(?:critical|success|times|twice|or to|damage|(?:hour|day|week)s?\b)"
    r"|\b(?:pray|chant|perform|sing|recite|meditate|work|spend|play)\w* (?:\w+ ){0,3}for\b"
)
_LEAVES_IT_WORKING = pattern(
    r"\b(?:does ?n[o'’]t|won['’]t|will not) (?:\w+ly )?(?:disable|disarm|deactivate)\b"
    r"|\bonly (?:you|(?:your|them|it)sel(?:f|ves))\b|\b(?:you|\w*sel(?:f|ves)) only\b"
    r"|\bwithout (?:disabl|disarm)|\bout of (?:the|its|the \w+['’]s) way\b|\b(?:and|to) escape\b"
    r"(?! (?:the|from) )|\bhold \S+ breath\b|\bre(?:st|mainder) of (?:your|the|its|their) turn"
)
_MOVE = (
    "(?:step|jump|leap|hop|squeeze|shimmy|sneak|slip|move|run|crawl|creep|walk|tiptoe|duck|dive"
    "|dash|weave|balance|(?:Long|High) Jump|vault|tread)"
)
_MOVES_PAST = pattern(
    rf"{_TO}(?:dodge|evade|escape|outrun|{_MOVE} (?:\w+ly )?"
    r"(?:over|around|across|past|by|through|under|between|clear|away|aside|out)"
    r"|take (?:shelter|cover)"
    r"|hide from|push past|get off|turn away from|climb out"
    r"|(?:climb|swim|run|leap|pull)[\w ]{0,20} to safety$)\b"
)
# A verb of motion with no object, or any verb that takes its subject somewhere.
_MAY_MOVE = pattern(
    rf"{_TO}(?:{_MOVE} (?!(?:the|an?|it|its|them|some|one|each)\b)"
    r"|(?!to )\w+ (?:\w+ly )?(?:past|across|around|through|between|along|beneath|free|clear of)\b)"
    r"|.*\b(?:run away|flee|(?:your|their|its|one['’]s) way)\b"
)
_SAFETY = pattern(
    r"\b(?:avoid(?! (?:trigger|setting|activat|disturb))|alleviate|mitigate|minimi[sz]e|evacuat\w+"
    r"|shelter|safe (?:path|place|space|spot|route)|safety(?! switch)"
    r"|(?<!from )(?:a|the) path|get past|unharmed"
    r"|undetected|unseen|escape|(?:your|one)sel(?:f|ves))\b"
)
_FINDS = pattern(
    rf"{_TO}(?:predict and avoid|notice|note|spot|see|sense|find|locate"
    r"|recognize|determine|know|learn|realize|read"
    r"|predict|navigate|point out|avoid)\b(?! and)"
)
_OPENS_A_WAY_OUT = pattern(
    rf"{_TO}(?:open|unlock|pick|force|pry|lift)(?: open)? (?:(?!and )[\w'’-]+ ){{0,3}}"
    r"(?:(?:trap)?doors?|hatch|gate|exit|portcullis|wall|lock)\b"
)
_HELPS = pattern(
    rf"{_TO}(?:resist|withstand|endure|survive|protect|shield|hide|pass|cross|climb|swim|approach"
    r"|reach|reduce|slow|delay|lessen|hamper|retrieve|rescue|ward against being|breathe|guide|warn"
    r"|reveal|expose|uncover|access|break out|traverse|maneuver|wade|fly|ignore|stall|buy|leap"
    r"|vault|rouse|wake|weaken|Recall Knowledge|identify (?:it|them|the \w+)$"
    r"|(?:open|remove|pry|lift|unscrew) (?:\w+ ){1,3}(?:panel|cover|casing|housing)$)\b(?! and)"
)
_DOES_LESS = pattern(
    r"\b(?:until (?!it |they )|as long as|for the (?:rest|duration)|next (?:turn|round|action)"
    r"|from (?:using|reset\w+)|(?:from|\w+ing|\w+e) you(?:$|,)|long enough|while (?:others|allies)"
    r"|(?:less|half|reduced?) (?:its |the )?damage|easier|still (?:\w+s|fire|trigger)\b"
    r"|(?:different|another) target|part(?:ial)?ly|(?:lower|decrease) (?:its|the) (?:\w+ )?DC"
    r"|(?:let|allow)\w* (?:you|them|the (?:party|PCs?))\b|the (?:wearer|speaker)|spare"
    r"|(?:creature|victim|ally|target) (?:free|out)\b|from (?:moving|advancing|spreading))"
)
_ENDS_IT = pattern(
    r"\b(?:disabl|deactivat|disarm|dispers|dispel|disrupt|banish|exorci[sz]|destroy|neutraliz"
    r"|preven|bypass (?:switch|lever|button))\w*"
    r"|\b(?:shut|power|turn)\w* (?:\w+ ){0,2}(?:down|off)\b"
)


class Does(Enum):
    """What a success does, as far as its own words tell."""

    DISABLES = auto()
    SEEMS_TO_HELP = auto()
    """It is a way, which is in doubt unless its successes are counted."""
    MAY_DO_LESS = auto()
    """It is a way, which is in doubt unless a total says that it counts."""
    SEEMS_TO_DELAY = auto()
    """It is a way if its successes are counted, and otherwise doubtful text."""
    OPENS_A_WAY_OUT = auto()
    GETS_PAST = auto()
    """It is a way if its successes are counted, in doubt unless a total counts it, or else text."""
    DELAYS = auto()
    """It is text, which is in doubt if its successes are counted."""
    MAY_DELAY = auto()


def what_it_does(words: str, seldom_disables: bool) -> Does:
    """What a success does. With a skill that `seldom_disables`, the words must show it."""
    ends_it, finds, is_safety = _ENDS_IT.search(words), _FINDS.match(words), _SAFETY.search(words)
    moves = _MOVES_PAST.match(words)
    if _LEAVES_IT_WORKING.search(words) or _DELAY.search(words):
        return Does.MAY_DELAY if _MORE_THAN_A_DELAY.search(words) else Does.DELAYS
    if moves and re.search(r"\band\b", words.partition("(")[0]):
        return Does.DISABLES if ends_it else Does.SEEMS_TO_DELAY
    is_safe_ground = finds and (is_safety or "safe to" in words) and not ends_it
    if moves or is_safe_ground:
        return Does.GETS_PAST
    # A haunt that is banished "temporarily" may be as disabled as it ever gets.
    if "temporarily" in words and "until it resets" not in words:
        return Does.SEEMS_TO_DELAY
    if ends_it and not _DOES_LESS.search(words):
        return Does.DISABLES
    if _OPENS_A_WAY_OUT.match(words):
        return Does.OPENS_A_WAY_OUT
    if is_safety or _DOES_LESS.search(words):
        return Does.MAY_DO_LESS
    only_finds = finds and not re.search(r" and | to \w+ (?:the|it)\b", words[3:])
    helps = only_finds or _HELPS.match(words) or _MAY_MOVE.match(words)
    return Does.SEEMS_TO_HELP if seldom_disables or helps else Does.DISABLES
