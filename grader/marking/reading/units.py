"""Drops the unit from "20 kg" and the noun from "88 images", but no word that changes a value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from grader.lazy import lazy
from grader.marking.marks import Unreadable
from grader.marking.reading.notation import without_words
from grader.marking.reading.text import quote, tidy, unwrap

# Each unit of measure under its symbol, with its other spellings.
_MEASURES = {
    "s": "secs?|seconds?",
    "ms": "msecs?|millisecs?|milliseconds?",
    "μs": "microseconds?",
    "ns": "nanoseconds?",
    "min": "mins|minutes?",
    "h": "hrs?|hours?",
    "day": "days",
    "week": "weeks|wks?",
    "month": "months",
    "year": "years|yrs?",
    **{
        symbol + base: rf"{prefix}(?:{word})s?"
        for symbol, prefix in {
            "": "",
            "k": "kilo",
            "c": "centi",
            "m": "milli",
            "μ": "micro",
        }.items()
        for base, word in {"m": "metre|meter", "g": "gram|gramme", "l": "litre|liter"}.items()
    },
    "kg": "kgs|kilos?|kilogram(?:me)?s?",
    "tonne": "tonnes",
    "ton": "tons",
    "lb": "lbs|pounds?",
    "oz": "ounces?",
    "inch": "inches",
    "ft": "foot|feet",
    "yd": "yards?",
    "mile": "miles",
    "gallon": "gallons",
    "°": "deg|degrees?",
    "rad": "radians?",
    "bit": "bits",
    "nat": "nats",
    "byte": "bytes",
    "kb": "kilobytes?",
    "mb": "megabytes?",
    "gb": "gigabytes?",
    "volt": "volts",
    "watt": "watts",
    "σ": "sigmas?",
    "cent": "cents",
    "usd": "dollars?",
    "€": "eur|euros?",
    "£": "gbp",
}
# Words that are arithmetic, a size or a doubt, however much they look like nouns or adjectives.
_CHANGES_VALUE = (
    r"plus|minus|less|more|fewer|most|least|over|under|above|below|or|and|not|no|per|by|to|than"
    r"|times|twice|double\w*|triple\w*|half|halves|pairs|points|odds|tops|max\w*|min\w*mum|\w+ish"
    r"|squared?s?|cubed?s?|roots?|factorials?|powers?|percents?|exp|sqrt|ln|log|pi"
    r"|thirds?|quarters?|(?:four|fif|six|eigh|nin|twelf|\w+(?:en|ie|d|ion))ths?"
    r"|twos|threes|fours|fives|sixes|sevens|eights|nines|tens|dozens?|gross|grand|\w+teens?"
    r"|hundreds?|thous\w*|lakhs?|crores?|mil|mill?(?:es?|ones|iers)|\w+ill?i?(?:on|ard)\w*"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)t(?:y|ies)|[b-z]|bn|mn|mln|mio"
)
_PLURAL = (
    r"\w{2,}[^s]s|\w+(?:men|people|children|fish|craft|ae|ia)|men|people|children|mice|dice|geese"
    r"|teeth|oxen|sheep|fish|deer|cattle|staff|police|offspring|data|phenomena|strata|spam|e?mail"
    r"|alumni|cacti|fungi|loci|nuclei|radii|stimuli|parameter|entry|row|cell|arrow|edge|path|order"
)
_WORDS_BEHIND = re.compile(r"(?<=[\d)])(?:[^\W\d_]|[-°€£ ])+$")
_STARTS_NOUN = re.compile(r" (?!(?:in|of|out|from|for|at|on|with|a|an|the)\b)\w")
_MEASURE_BEHIND = re.compile(r"(?<=[\d)]) ?(?:per |/|square )?([^\W\d]+|[°€£])(?:\^\(?-?\d\)?)?$")
_AFTER_NUMBER = re.compile(r"(?<=[\d)])(?![\d)])")


@dataclass(frozen=True)
class Wording:
    """What a question lets a student write around a number."""

    units: Sequence[str] = ()  # the spellings of one unit
    ask: str = ""
    nouns: bool = False  # whether any counted noun may follow

    @lazy
    def _symbols(self) -> set[str]:
        counted = re.findall(r"(?i)\b(?:how many|number of) ([^\W\d]+)", self.ask) * self.nouns
        return {_as_symbols(without_words(tidy(unit))) for unit in self.units or counted}

    @lazy
    def wants_odds(self) -> bool:
        """Whether 3:1 is an answer. It is none to a question about log odds."""
        text = " ".join(self.units) if self.units else self.ask * self.nouns
        return bool(re.search(r"(?i)\bodds\b", text)) and not re.search(r"(?i)\blog|\bln\b", text)

    def without_unit(self, text: str) -> str:
        """Lower-case text without the question's own unit, in any of its spellings.

        >>> [Wording(["kg"]).without_unit(text) for text in ("20 kilos", "20kg", "20 g")]
        ['20', '20', '20 g']
        """
        if not self._symbols:
            return text
        if (sign := re.match(r"(-?)([€£¥₹]) ?", text)) and sign[2] in self._symbols:
            return sign[1] + text[sign.end() :]
        ends = (end.start() for end in _AFTER_NUMBER.finditer(text) if len(text) - end.start() < 60)
        return next((text[:n] for n in ends if _as_symbols(text[n:]) in self._symbols), text)

    def without_noun(self, text: str) -> str:
        """Lower-case text without the words that say what was counted. Raises `Unreadable`.

        >>> Wording().without_noun("6 causal orders"), Wording().without_noun("2 thirds")
        ('6', '2 thirds')
        """
        measure, behind = _MEASURE_BEHIND.search(text), _WORDS_BEHIND.search(text)
        words = behind[0].split() if behind else []
        for word in [measure[1]] if measure else words:
            if _symbol(word):  # the answer may be right, but in another unit
                own = f" ({self.units[0]})" if self.units else ""
                raise Unreadable(f"Leave out {quote(word)}, and use the question's own unit{own}.")
        if not behind or not _STARTS_NOUN.match(behind[0]):
            return text
        number = text[: behind.start()]
        has_noun = number == "1" or any(re.fullmatch(_PLURAL, w.split("-")[-1]) for w in words)
        is_safe = not any(re.fullmatch(_CHANGES_VALUE, word) for word in _significant(words))
        return number if has_noun and is_safe else text


def _significant(words: list[str]) -> list[str]:
    """The words that could change a value: "data points" are things, unlike "points"."""
    return re.sub(r"\b(?:data|sample) points\b", "", " ".join(words)).split()


def _symbol(word: str) -> str | None:
    """The symbol of a unit of measure."""
    if word in _MEASURES:
        return word
    return next((symbol for symbol, names in _MEASURES.items() if re.fullmatch(names, word)), None)


def _as_symbols(unit: str) -> str:
    """One spelling of a unit.

    >>> {_as_symbols(unit) for unit in ("square minutes", "minutes squared", "min^(2)")}
    {'min^2'}
    """
    unit = re.sub(r"\^\((-?\d)\)", r"^\1", unwrap(unit.strip()))
    unit = re.sub(r"\b(?:squared?|sq\.?) (\w+)|(\w+) squared\b", r"\1\2^2", unit)
    unit = re.sub(r"(\w+)\^-1\b|\bper (\w+)", r"/\1\2", unit)
    unit = re.sub(r"[^\W\d]+", lambda word: _symbol(word[0]) or word[0].removesuffix("s"), unit)
    return unit.replace(" ", "")
