"""The numbers that a reader finds in a text."""

import re
from decimal import Decimal
from functools import lru_cache

from quicktions import Fraction

_DECIMAL = r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]{1,60})(?:\.[0-9]{1,60})?|\.[0-9]{1,60}"
_NUMBER = re.compile(
    rf"(?<![0-9.])({_DECIMAL})(e-?[0-9]{{1,3}}|/[1-9][0-9]{{0,59}}(?!\.?[0-9]))?(?: ?\\?(%))?"
)
_TEX_FRACTION = re.compile(r"\\[dt]?frac\{([0-9]+)\}\{([0-9]+)\}")


def numerals_in(text: str) -> list[str]:
    r"""
    >>> numerals_in(r"Of 10,000, 1.5% or $\frac{1}{3}$ are ill; $P = 2\%$.")
    ['10000', '1.5%', '1/3', '2%']
    """
    found = _NUMBER.findall(_TEX_FRACTION.sub(r"\1/\2", text))
    return list(dict.fromkeys("".join(pieces).replace(",", "") for pieces in found))


@lru_cache(maxsize=4096)
def value_of(numeral: str) -> Fraction:
    top, _, bottom = numeral.rstrip("%").partition("/")
    return Fraction(Decimal(top)) / int(bottom or 1) / (100 if numeral.endswith("%") else 1)
