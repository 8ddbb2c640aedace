"""People's logins, made safe as file names."""

import re
from collections.abc import Iterable

_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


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
