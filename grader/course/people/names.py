"""Comparing people's names."""

import re

from grader.course.people.details import Details
from grader.folding import fold
from grader.spreadsheets.damage import has_lost_letters

_WORD = re.compile(r"[^\s,.()-]+")


def words(who: Details) -> list[str]:
    """The words of their name. None, if it is damaged or a login stands in for it."""
    name = fold(who.name)
    if has_lost_letters(name) or name in (fold(who.login), fold(who.email)):
        return []
    return _WORD.findall(name.replace("'", ""))


def agree(one: list[str], other: list[str]) -> bool:
    """Whether both can be one person's name: in any order, with initials or words left out.

    >>> agree(["ann", "b", "one"], ["one", "ann"]), agree(["a", "one"], ["ann", "one"])
    (True, True)
    >>> agree(["ann", "one"], ["ann", "two"])
    False
    """
    if "".join(one) in ("".join(other), "".join(reversed(other))):  # 王小明 and 小明 王
        return True
    shorter, longer = sorted((one, other), key=len)
    rest = [word for word in longer if word not in shorter]
    for word in (word for word in shorter if word not in longer):
        partner = next((each for each in rest if _shortens(word, each)), None)
        if partner is None:
            return False
        rest.remove(partner)
    return bool(set(one) & set(other))


def _shortens(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return long.isalpha() and long.startswith(short)


def key(name: list[str]) -> str:
    """Equal for namesakes, whatever the order of the words, and with or without initials."""
    whole = [word for word in name if not (len(word) == 1 and "a" <= word <= "z")]
    return " ".join(sorted(whole if len(whole) > 1 else name)) if len(name) > 1 else ""
