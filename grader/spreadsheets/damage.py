"""Signs that a spreadsheet has replaced what was typed into a cell."""

import re

from grader.spreadsheets.workbooks import NOT_CALCULATED

# How month names start in English, German, French, Spanish, Italian, Portuguese, Dutch, Russian.
_MONTH = (
    "(?:jan|jän|ene|gen|feb|f[eé]v|m[aä]r|mrz|mrt|a[pbv]r|ma[yig]|mei|ju[nli]|giu|lug|aug|ao[uû]"
    "|ago|se[pt]|o[ckut]t|nov|d[eé][cz]|dic|янв|фев|мар|апр|ма[йя]|ию[нл]|авг|сен|окт|ноя|дек)"
    r"[^\W\d]{0,6}\.?"
)
_DAY, _YEAR, _GAP = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:19|20)\d\d", r"[-./, ]{1,2}"
_DATE = re.compile(
    rf"""(?: \d\d? {_GAP} {_MONTH} (?:{_GAP} \d{{2,4}})?
           | {_MONTH} {_GAP} \d{{1,4}} (?:{_GAP} \d{{2,4}})?
           | {_DAY} ([-./]) {_DAY} \1 {_YEAR}
           | (?=.{{8}}) {_DAY} ([./]) {_DAY} \2 \d\d
           | {_YEAR} ([-./]) {_DAY} \3 {_DAY}
           | (?:\d+年)? \d\d? 月 (?:\d\d? 日)?
        ) (?:[ T] \d\d?:\d\d (?::\d\d)?)?""",
    re.IGNORECASE | re.VERBOSE,
)
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+(?:1[1-9]|[2-9]\d|\d{3})")
_ERROR = re.compile(r"#[^\W\d][\w/¡¿]{1,12}[!?]|#[¡¿][\w/]+[!?]|#N/?[AVD]|#{3,}|Err:\d{3}")


def is_date(text: str) -> bool:
    """Typed into a cell that is not formatted as text, 2/13 becomes a day in February.

    >>> is_date("13-Feb"), is_date("2/13/2027"), is_date("2/13")
    (True, True, False)
    """
    return bool(_DATE.fullmatch(text))


def is_rounded(text: str) -> bool:
    """A whole number of twelve digits or more is saved with only its first few.

    >>> is_rounded("1.23457E+11"), is_rounded("1.5E+03")
    (True, False)
    """
    return bool(_ROUNDED.fullmatch(text))


def is_error(text: str) -> bool:
    """
    >>> is_error("#NAME?"), is_error("#DIV/0!"), is_error("#00123")
    (True, True, False)
    """
    return text == NOT_CALCULATED or bool(_ERROR.fullmatch(text))
