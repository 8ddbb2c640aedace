"""What people wrote, quoted in a message or a terminal."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_INVISIBLE = re.compile(
    r"(?:\x1b\[|\x9b)[0-9;?]{0,20}[A-Za-z]"  # a terminal's colour or cursor code, whole
    r"|[\x00-\x08\x0e-\x1b\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)


def harmless(text: str) -> str:
    r"""One line, with control characters spelled out.

    >>> print(harmless("\x1b[2J0.5\n"))
    \x1b[2J0.5\n
    """
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def shorten(text: str, length: int = 60) -> str:
    r"""One printable line of at most this length.

    >>> shorten("one\n  two three", 9)
    'one two …'
    """
    line = "".join(c if c.isprintable() else "?" for c in " ".join(text[: 2 * length].split()))
    return line if len(line) <= length else line[: length - 1] + "…"


def did_you_mean(word: object, known: Iterable[object]) -> str:
    """
    >>> did_you_mean("anwser", ["ask", "answer"])
    "; did you mean 'answer'?"
    """
    spellings = {str(name)[:80].casefold(): str(name) for name in known}
    close = get_close_matches(str(word)[:80].casefold(), spellings, n=1)
    return f"; did you mean {spellings[close[0]]!r}?" if close else ""


def one_line(text: str) -> str:
    r"""A name or the like as it is stored: no invisible characters, and single spaces.

    >>> one_line(" Sample\x1b[0m\n Zoe\u0308 ")
    'Sample Zoë'
    """
    visible = text if text.isascii() and text.isprintable() else _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(visible.split()))
