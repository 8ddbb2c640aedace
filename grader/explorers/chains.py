"""Names joined by signs, as in "A -> B <- C" and "A > B ~ C"."""

import re
from collections.abc import Mapping

from grader.errors import InputError

Link = tuple[str, str, str]

_NAME = re.compile(r"[^\W_][\w'’]*(?:[ -][^\W_][\w'’]*)*")
MAX_NAME = 30


def name(text: str) -> str:
    tidy = " ".join(text.split())
    if len(tidy) > MAX_NAME or not _NAME.fullmatch(tidy):
        fault = f"“{tidy:.40}” is not a name" if tidy else "A name is missing"
        raise InputError(f"{fault}. Use up to {MAX_NAME} letters, digits and spaces.")
    return tidy


def read_chains(text: str, signs: Mapping[str, str], most: int) -> tuple[list[str], list[Link]]:
    """Every name, and every (name, sign, name). `signs` maps each spelling to its sign.

    Rows with no sign, "A, B; B, C", are how a spec writes pairs, and take the first sign.

    >>> read_chains("A -> B <- C, D", {"->": "→", "<-": "←"}, most=9)
    (['A', 'B', 'C', 'D'], [('A', '→', 'B'), ('B', '←', 'C')])
    """
    sign = "|".join(map(re.escape, sorted(signs, key=len, reverse=True)))
    if not re.search(sign, text):
        text = text.replace(",", next(iter(signs)))
    text = re.sub(rf",? ?({sign}),?", r"\1", text)
    names: dict[str, str] = {}  # the first spelling of each stands for all
    links: list[Link] = []
    for chain in filter(str.strip, re.split(r"[,;\n]", text)):
        pieces = re.split(f"({sign})", chain)
        nodes = [names.setdefault(each.casefold(), each) for each in map(name, pieces[::2])]
        links += zip(nodes, (signs[each] for each in pieces[1::2]), nodes[1:], strict=False)
    if len(names) > most:
        raise InputError(f"Use at most {most} names.")
    return list(names.values()), list(dict.fromkeys(links))
