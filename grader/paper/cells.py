"""Seeds and answers, out of cells that a spreadsheet may have changed."""

import re
from collections.abc import Iterable
from typing import Any

from grader.errors import InputError
from grader.marking import Kind
from grader.quoting import shorten
from grader.spreadsheets.damage import is_date, is_error, is_rounded

RETYPE = "Format the column as text and enter it again."
# Digits, perhaps in groups of three or with empty decimals. 7.000 could be either.
_SEED = re.compile(r"'?(?!\d+\.\d{3}$)(\d{1,30}|\d{1,3}(?:[,.'’\s]\d{3}){1,9})(?:[.,]00?)?")
_SCIENTIFIC = re.compile(r"(\d)[.,]?(\d{0,30})E\+(\d\d?)", re.IGNORECASE)
_DECIMAL = re.compile(r"[-−]?(\d*)([.,])(\d+) ?%?")


def read_seed(text: str) -> int:
    """
    >>> read_seed("7"), read_seed("7.0"), read_seed("48,151,623,420")
    (7, 7, 48151623420)
    """
    if found := _SEED.fullmatch(text):
        return int(re.sub(r"\D", "", found[1]))
    if found := _SCIENTIFIC.fullmatch(text):
        if len(found[2]) == int(found[3]):
            return int(found[1] + found[2])
        raise InputError(f"A spreadsheet has rounded the seed to “{text}”. {RETYPE}")
    if not text:
        raise InputError("The seed is missing.")
    raise InputError(f"The seed “{shorten(text)}” is not a whole number in plain digits.")


def are_cut_short(seeds: Iterable[str]) -> bool:
    """Whether long seeds all end in the zeros that Excel puts after a number's 15th digit."""
    long = {seed for seed in seeds if len(seed) > 15 and seed.isdigit() and seed[8:15].strip("0")}
    zeros = sum(len(seed) - 15 for seed in long)
    return zeros >= 3 and not any(seed[15:].strip("0") for seed in long)


def uses_decimal_commas(cells: Iterable[str]) -> bool:
    """Whether some decimal in a table can only have a comma as its mark, and none has a point."""
    decimals = [found for cell in cells if (found := _DECIMAL.fullmatch(cell))]
    return all(found[2] == "," for found in decimals) and any(
        found[1] == "0" or len(found[3]) != 3 for found in decimals
    )


def read_answer(text: str, kind: type[Kind[Any]], decimal_commas: bool) -> str:
    """The text to mark. A cell that no longer holds the student's answer is not a wrong answer."""
    if is_error(text):
        raise InputError(f"The answer is a spreadsheet's error, “{text}”. {RETYPE}")
    if kind.is_numeric and is_date(text):
        raise InputError(f"A spreadsheet has turned the answer into a date, “{text}”. {RETYPE}")
    if kind.needs_every_digit and is_rounded(text):
        raise InputError(f"A spreadsheet has rounded the answer to “{text}”. {RETYPE}")
    if re.match(r"'[\d.(]", text):  # typed to keep 2/13 from becoming a date
        text = text[1:]
    if decimal_commas and kind.takes_decimals and re.fullmatch(r"[-−]?[1-9]\d{0,2},\d{3}", text):
        return text.replace(",", ".")  # on its own, 1,024 could be a thousand and more
    return text
