"""Drops the noun from "88 images". A word that could change the value is never dropped."""

import re

from grader.marking.marks import Unreadable
from grader.marking.reading.text import quote

_NOUN_BEHIND = re.compile(
    r"(?<=[\d)]) (?:(?:free|independent|causal|different|distinct|possible) )?"
    r"((?:[a-z]-)?[a-z]{3,}s|people|parameter|entry|row|cell|arrow|edge|path|order)"
    r"(?: in (?:all|total))?$"
)
_ARITHMETIC = re.compile(
    r"plus|minus|less|times|squares|cubes|roots|factorials|percents|odds|points|pairs|tops"
    r"|halves|thirds|quarters|(?:four|fif|six|eigh|nin|twelf|\w+(?:en|ie|d|ion))ths"
    r"|twos|threes|fours|fives|sixes|sevens|eights|nines|tens|dozens|hundreds|thousands"
    r"|lakhs|crores|mill(?:es|ones|iers)|\w+ill(?:ion|iard)s"
)
# 0.5 minutes may be a right answer in the wrong unit.
_MEASURE = re.compile(
    r"\w*(?:sec(?:ond)?|gram(?:me)?|met(?:re|er)|lit(?:re|er)|byte|volt|watt)s"
    r"|(?:min(?:ute)?|hour|day|week|month|year|mile|yard|pound|ounce|kilo|ton(?:ne)?|gallon"
    r"|dollar|euro|cent|degree|radian|bit|nat|sigma)s|inches|[kmc]?[gml]|m?s|min|h"
)
_WORD_BEHIND = re.compile(r"(?<=[\d)]) ?(?:per )?([a-z]+)(?:\^\(?-?\d\)?)?$")


def without_noun(text: str) -> str:
    """Lower-case text without the noun that says what was counted. Raises `Unreadable`.

    >>> without_noun("6 causal orders"), without_noun("2 thirds")
    ('6', '2 thirds')
    """
    if (word := _WORD_BEHIND.search(text)) and _MEASURE.fullmatch(word[1]):
        raise Unreadable(f"Leave out {quote(word[0].strip())}, and use the question's own unit.")
    noun = _NOUN_BEHIND.search(text)
    return text[: noun.start()] if noun and not _ARITHMETIC.fullmatch(noun[1]) else text
