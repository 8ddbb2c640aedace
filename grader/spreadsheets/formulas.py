"""The apostrophe that keeps a spreadsheet from running a CSV cell as a formula."""

import re

_SIGN = "[-=+@－＝＋＠]"
# Where the decimal mark is a comma, Excel also starts a cell after each semicolon.
# Apostrophes that are already there get one more, so that `unguard` is an exact inverse.
_AT_START = rf"(?='*(?:[\t\r\n]|\s*{_SIGN}))"
_INSIDE = rf"(?='*\"?{_SIGN})"
_NEEDS_GUARD = re.compile(rf"\A{_AT_START}|(?<=;){_INSIDE}")
_GUARD = re.compile(rf"\A'{_AT_START}|(?<=;)'{_INSIDE}")


def guard(text: str) -> str:
    """
    >>> guard("=1+1"), guard("O'Sample"), guard("-")
    ("'=1+1", "O'Sample", '-')
    """
    return text if text == "-" else _NEEDS_GUARD.sub("'", text)


def unguard(text: str) -> str:
    """
    >>> unguard("'-1.5")
    '-1.5'
    """
    return _GUARD.sub("", text) if "'" in text else text
