"""Degrees of belief before any numbers: comparisons such as A ≻ B and A ~ B.

A comparison is `(A, B)` for "A is more plausible than B", or `(A, sign, B)` with one of the
signs `>`, `<` and `=` (or `≻`, `≺` and `~`).
"""

from collections.abc import Iterable, Sequence
from itertools import combinations, permutations

from reference.arithmetic import items, show, within_limit
from reference.dag import names
from reference.errors import InvalidParameter, NoRanking

MAX_PROPOSITIONS = 50
Comparisons = Iterable[Sequence[str]]

_SIGNS = {">": 1, "≻": 1, "=": 0, "~": 0, "<": -1, "≺": -1}


def ranking(comparisons: Comparisons) -> list[str]:
    """The propositions from most to least plausible. Equally plausible ones keep their order.

    >>> ranking([("B", "C"), ("A", "B")])
    ['A', 'B', 'C']
    >>> ranking([("A", "B"), ("B", "C"), ("C", "A")])
    Traceback (most recent call last):
    reference.errors.NoRanking: the comparisons of A, B, C are not transitive
    """
    comparisons = items(comparisons, "the comparisons")
    if failure := transitivity_failure(comparisons):
        raise NoRanking(f"the comparisons of {', '.join(map(str, failure))} are not transitive")
    if pairs := incomparable_pairs(comparisons):
        raise NoRanking("nothing compares {} with {}".format(*pairs[0]))
    at_least = _at_least(_read(comparisons))
    return sorted(at_least, key=lambda a: -len(at_least[a]))


def incomparable_pairs(
    comparisons: Comparisons, propositions: Iterable[str] = ()
) -> list[tuple[str, str]]:
    """The failures of comparability: pairs that no chain of comparisons relates.

    >>> incomparable_pairs([("A", "B"), ("A", "C")])
    [('B', 'C')]
    """
    at_least = _at_least(_read(comparisons), propositions)
    pairs = combinations(at_least, 2)
    return [(a, b) for a, b in pairs if b not in at_least[a] and a not in at_least[b]]


def transitivity_failure(comparisons: Comparisons) -> list[str]:
    """The propositions caught in a circle of comparisons; empty if there is none.

    >>> transitivity_failure([("A", "~", "B"), ("B", ">", "C"), ("C", ">", "A"), ("A", ">", "D")])
    ['A', 'B', 'C']
    """
    stated = _read(comparisons)
    at_least = _at_least(stated)
    for a, b, strictly in stated:
        if strictly and a in at_least[b]:
            return [c for c in at_least if c in at_least[a] and a in at_least[c]]
    return []


def _read(comparisons: Comparisons) -> list[tuple[str, str, bool]]:
    """Triples (a, b, strictly), each saying that a is at least as plausible as b."""
    stated = []
    for comparison in items(comparisons, "the comparisons"):
        match items(comparison, "a comparison"):
            case [str(a), str(b)]:
                stated.append((a, b, True))
            case [str(a), str(sign), str(b)] if sign in _SIGNS:
                stated += [(a, b, _SIGNS[sign] > 0)] if _SIGNS[sign] >= 0 else []
                stated += [(b, a, _SIGNS[sign] < 0)] if _SIGNS[sign] <= 0 else []
            case _:
                raise InvalidParameter(f"{show(comparison)} is neither (A, B) nor (A, '>', B)")
    return stated


def _at_least(
    stated: list[tuple[str, str, bool]], propositions: Iterable[str] = ()
) -> dict[str, set[str]]:
    """For each proposition, those that it is at least as plausible as, by transitivity."""
    at_least = {a: {a} for a in names(propositions)}
    for a, b, _ in stated:
        at_least.setdefault(a, {a}).add(b)
        at_least.setdefault(b, {b})
    within_limit(len(at_least), MAX_PROPOSITIONS, "propositions")
    for middle, a in permutations(at_least, 2):
        if middle in at_least[a]:
            at_least[a] |= at_least[middle]
    return at_least
