"""Signs that a cell was changed by a spreadsheet, or only fills a gap."""

import re

from grader.spreadsheets.rows import NOT_CALCULATED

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
_PLACEHOLDER = re.compile(
    r"[\W_0]*|x+|9{6,}|n\W?/?[ad]\.?|k\.? ?a\.?|none|null|nil|nan|tb[acd]|unknown|pending|missing"
    r"|blank|empty|guest|no ?(id|e-?mail)|not (available|applicable|set|given)|keine|unbekannt",
    re.IGNORECASE,
)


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


def rounds_to(number: str) -> set[float]:
    """What a spreadsheet may have made of a long whole number.

    >>> 2.027e11 in rounds_to("202700001234")
    True
    """
    if not (number.isascii() and number.isdigit() and len(number) > 11):
        return set()
    return {float(f"{float(number):.{decimals}E}") for decimals in range(15)}


def has_lost_letters(name: str) -> bool:
    """Saved in an encoding that lacks them, letters become question marks."""
    return "?" in name or "\N{REPLACEMENT CHARACTER}" in name


def is_placeholder(text: str) -> bool:
    """What people write for an id or address that they do not have.

    >>> is_placeholder("N/A"), is_placeholder("000000"), is_placeholder("N0042")
    (True, True, False)
    """
    return bool(_PLACEHOLDER.fullmatch(text))


def is_error(text: str) -> bool:
    """
    >>> is_error("#NAME?"), is_error("#DIV/0!"), is_error("#00123")
    (True, True, False)
    """
    return text == NOT_CALCULATED or bool(_ERROR.fullmatch(text))
