"""Laying text out in a terminal."""

import textwrap
import unicodedata
from collections.abc import Container, Sequence
from itertools import zip_longest

_EIGHTHS = " ▏▎▍▌▋▊▉"


def width(text: str) -> int:
    """In terminal cells: an accent takes none and a Chinese character two."""
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(letter) else 1 + (unicodedata.east_asian_width(letter) in "WF")
        for letter in text
    )


def columns(
    rows: Sequence[Sequence[str]], right: Container[int] = (), gap: str = "  ", rule: bool = False
) -> list[str]:
    """Lines of aligned cells, with a rule under the first row if asked for.

    >>> columns([["x", "P(x)"], ["rain", "0.2"]], right={1}, rule=True)
    ['x     P(x)', '────  ────', 'rain   0.2']
    """
    widths = [max(map(width, column)) for column in zip_longest(*rows, fillvalue="")]
    if rule:
        rows = [rows[0], ["─" * size for size in widths], *rows[1:]]

    def padded(index: int, cell: str) -> str:
        padding = " " * (widths[index] - width(cell))
        return padding + cell if index in right else cell + padding

    return [gap.join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows]


def wrapped(text: str, cells: int) -> str:
    r"""Long lines broken between words, each keeping its indentation.

    >>> wrapped("a  b\n\n  Of these, 19.5% are ill.", 14).splitlines()
    ['a  b', '', '  Of these,', '  19.5% are', '  ill.']
    """

    def broken(line: str) -> str:
        margin = line[: len(line) - len(line.lstrip())]
        return textwrap.fill(
            line, cells, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
        )

    return "\n".join(line if width(line) <= cells else broken(line) for line in text.split("\n"))


def bar(share: float, cells: int = 24) -> str:
    """
    >>> bar(0.5, cells=5)
    '██▌'
    """
    whole, eighths = divmod(round(share * cells * 8), 8)
    return ("█" * whole + _EIGHTHS[eighths]).rstrip()
