"""People's text, made safe for a terminal or a file name."""

import re
from collections.abc import Iterable

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def harmless(text: str) -> str:
    r"""One line, with control characters spelled out.

    >>> print(harmless("\x1b[2J0.5\n"))
    \x1b[2J0.5\n
    """
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def file_stems(students: Iterable[str]) -> dict[str, str]:
    """A file name for each, distinct even where letter case is ignored.

    >>> list(file_stems(["../s1", "S1", "nul"]).values())
    ['s1', 'S1~2', '_nul']
    """
    stems: dict[str, str] = {}
    uses: dict[str, int] = {}
    for student in students:
        stem = re.sub(r"[^\w@.-]+", "_", student)[:60].strip("._-") or "student"
        stem = "_" * bool(_WINDOWS_DEVICE.match(stem)) + stem
        copy = uses[stem.casefold()] = uses.get(stem.casefold(), 0) + 1
        stems[student] = stem if copy == 1 else f"{stem}~{copy}"
    return stems
