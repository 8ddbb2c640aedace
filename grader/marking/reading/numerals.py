"""Tells decimal marks from thousands separators, by what else the student typed."""

import re
from collections.abc import Iterable

from grader.marking.marks import Unreadable
from grader.marking.reading.text import quote

_NUMERAL = re.compile(r"[.,]?\d(?:[\d.,]*\d)?")
_LEAD = r"[1-9]\d{0,2}"
# One mark with three digits behind it: 1,024 and 1.024 can each be read in two ways.
_EITHER = re.compile(rf"{_LEAD}[.,]\d{{3}}")
_WITH_POINT = re.compile(rf"\d*\.\d+|(?:{_LEAD}(?:,\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:\.\d+)?")
_WITH_COMMA = re.compile(rf"\d*,\d+|{_LEAD}(?:\.\d{{3}})+(?:,\d+)?")
# No one divides by 1 to three decimal places, or groups the digits before a power of ten.
_ROUND_DIVISOR = re.compile(rf"/ ?{_LEAD}[.,]000(?![\d.,])")
_EXPONENT = re.compile(r"e[-+]?\d| ?[*·] ?10\^")
_SPACED_WHOLE = re.compile(rf"(?<![\d.,^]){_LEAD}(?:[ '_]\d{{3}})+(?!\d)")
_SPACED_DECIMALS = re.compile(r"(?<=\d[.,])(?:\d{3} )+\d{1,3}(?![\d.,/])")
_MIXED = re.compile(r"(?<![\d.,^/e])(\d+) (?:and )?([1-9]\d*)/(\d+)(?![\d.,^!e]| \d)")


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that the unambiguous numerals in some texts show to be in use."""
    numerals = (numeral for text in texts for numeral in _NUMERAL.findall(_unspaced(text)))
    return {_decimal_mark(n) for n in numerals if not (n.isdecimal() or _EITHER.fullmatch(n))}


def spellings(text: str, marks: set[str], *, counting: bool) -> list[str]:
    """Each way to read a text's numerals, written with a decimal point and no groups.

    `counting` says that whole numbers are to be expected.

    >>> spellings("1,024", set(), counting=False)
    ['1024', '1.024']
    >>> spellings("0,5 * 1,024", {","}, counting=False), spellings("1 1/2", set(), counting=False)
    (['0.5 * 1.024'], ['(1+1/2)'])
    """
    counting = counting or bool(_ROUND_DIVISOR.search(text))
    spaced = [_MIXED.sub(_mixed, _unspaced(text)), _unspaced(_MIXED.sub(_mixed, text))]
    found = (_respelled(one, marks, counting, pick) for one in spaced for pick in (0, -1))
    return list(dict.fromkeys(found))


def _respelled(text: str, marks: set[str], counting: bool, pick: int) -> str:
    def respell(match: re.Match[str]) -> str:
        numeral = match[0]
        if not _EITHER.fullmatch(numeral):
            return _plain(numeral, _decimal_mark(numeral))
        if not marks and "," in numeral and _EXPONENT.match(text, match.end()):
            return _plain(numeral, ",")
        return _either(numeral, marks, counting)[pick]

    return _NUMERAL.sub(respell, text)


def _either(numeral: str, marks: set[str], counting: bool) -> list[str]:
    """The readings of a numeral such as 1,024 or 1.024."""
    whole, decimal = numeral[:-4] + numeral[-3:], numeral.replace(",", ".")
    if marks == {numeral[-4]}:
        return [decimal]
    if "," in numeral:
        return [whole] if marks == {"."} or (counting and not marks) else [whole, decimal]
    if counting:
        raise Unreadable(
            f"The point in {quote(numeral)} could mark decimals or thousands. "
            f"Type {whole} or {decimal}0."
        )
    return [whole, f"{decimal}0"] if "," in marks else [decimal]


def _decimal_mark(numeral: str) -> str:
    if numeral.isdecimal() or _WITH_POINT.fullmatch(numeral):
        return "."
    if _WITH_COMMA.fullmatch(numeral):
        return ","
    raise Unreadable(f"The points and commas in {quote(numeral)} do not make one number.")


def _plain(numeral: str, mark: str) -> str:
    return numeral.replace("," if mark == "." else ".", "").replace(",", ".")


def _unspaced(text: str) -> str:
    for groups in (_SPACED_DECIMALS, _SPACED_WHOLE):
        text = groups.sub(lambda match: re.sub("[ '_]", "", match[0]), text)
    return text


def _mixed(match: re.Match[str]) -> str:
    whole, top, bottom = match.groups()
    return f"({whole}+{top}/{bottom})" if int(top) < int(bottom) else match[0]
