"""Arrows between the names, in any order."""

import re
from collections.abc import Collection, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import Any

from quicktions import Fraction

from grader.marking.kind import NO_CREDIT
from grader.marking.marks import BadPart, Unreadable
from grader.marking.named import Arrangement, Named, items
from grader.marking.reading.names import Token, says_nothing, unexpected, without_brackets
from grader.marking.spelling import TeX

Edges = frozenset[tuple[str, str]]

# Each token becomes one character, "n" for a name, so that patterns can describe a graph.
_SHAPES = {
    **dict.fromkeys(["→", ">", "to", "causes"], ">"),
    **dict.fromkeys(["←", "<"], "<"),
    **dict.fromkeys([",", "and", "&"], ","),
    **dict.fromkeys("([{", "("),
    **dict.fromkeys(")]}", ")"),
    ";": ";",
}
_GROUP = r"(?:n|\(n(?:,?n)*\))"
_PATH = rf"{_GROUP}(?:[<>]{_GROUP})+"
_ARROWS = re.compile(rf"\(({_PATH})\)(?![<>])|({_PATH})")
_PAIRS = re.compile(r"\(n,n\)(?:[,;]?\(n,n\))*")


class Graph(Arrangement[Edges]):
    name = "graph"

    @property
    def rule(self) -> str:
        return "Arrows such as X -> Y, X -> Z, or none."

    @property
    def details(self) -> str:
        return "Give each arrow as parent -> child, with commas between arrows, in any order."

    def from_items(self, value: Any) -> Edges:
        return edges_of(self, value)

    def from_tokens(self, tokens: list[Token]) -> Edges:
        if says_nothing(tokens):
            return frozenset()
        if not _are_pairs(tokens):
            tokens = without_brackets(tokens)
        shape, names = _shape(tokens), [token.name for token in tokens]
        if _are_pairs(tokens):
            ends = list(filter(None, names))
            return frozenset(zip(ends[::2], ends[1::2], strict=True))
        _check(shape)
        paths = (match.span(match.lastindex or 0) for match in _ARROWS.finditer(shape))
        return frozenset(edge for a, b in paths for edge in _along(shape[a:b], names[a:b]))

    def spell(self, value: Edges) -> str:
        return ", ".join(f"{parent} -> {child}" for parent, child in sorted(value)) or "none"

    def preview_tex(self, value: Edges, read_as: str) -> str:
        name = TeX().name
        return r",\quad ".join(rf"{name(a)} \to {name(b)}" for a, b in sorted(value))

    def shortfall(self, value: Edges, key: Edges) -> tuple[Fraction, str]:
        sorter = TopologicalSorter[str]()
        for parent, child in value:
            sorter.add(child, parent)
        try:
            sorter.prepare()
        except CycleError:
            return NO_CREDIT, "These arrows form a cycle."
        return NO_CREDIT, ""

    def is_effortless(self, value: Edges, key: Edges, printed: Collection[Fraction]) -> bool:
        return not value


def edges_of(kind: Named[Any], value: Any) -> Edges:
    """The arrows of a spec's (parent, child) pairs, or of its map from each name to its parents."""
    if isinstance(value, Mapping):
        value = [(parent, child) for child in value for parent in items(value[child], "parents")]
    pairs = [items(pair, "a parent and a child") for pair in items(value, "(parent, child) pairs")]
    if any(len(pair) != 2 for pair in pairs):
        raise BadPart("each arrow is a (parent, child) pair")
    return frozenset((kind.option(parent), kind.option(child)) for parent, child in pairs)


def _shape(tokens: list[Token]) -> str:
    for token in tokens:
        if token.sign in ("-", "↔"):
            raise Unreadable("Each arrow must point one way.")
        if token.sign and token.sign not in _SHAPES:
            raise unexpected(token)
    return "".join(_SHAPES.get(token.sign, "n") for token in tokens)


def _are_pairs(tokens: list[Token]) -> bool:
    """Whether the arrows are given as (parent, child). In braces, a pair has no order."""
    return bool(_PAIRS.fullmatch(_shape(tokens))) and all(token.sign != "{" for token in tokens)


def _check(shape: str) -> None:
    """Besides paths, there may only be names that have no arrows, set apart by semicolons."""
    rest = _ARROWS.sub("p", shape)
    if "<" in rest or ">" in rest:
        raise Unreadable("An arrow needs a name at each end.")
    if "p" not in rest:
        raise Unreadable("There are no arrows here.")
    if "(" in rest or ")" in rest:
        raise Unreadable("Brackets can hold the names at one end of an arrow, and must pair up.")
    if any("p" in statement and "n" in statement for statement in rest.split(";")):
        raise Unreadable(
            "A name with no arrow of its own could share its neighbour's or have none. "
            "Type each arrow in full, and leave out names that have none."
        )


def _along(shape: str, names: list[str]) -> Iterator[tuple[str, str]]:
    """The arrows of one path, such as {A, B} -> C <- D."""
    groups = [list(filter(None, names[slice(*m.span())])) for m in re.finditer("[^<>]+", shape)]
    for arrow, left, right in zip(re.findall("[<>]", shape), groups, groups[1:], strict=False):
        yield from product(left, right) if arrow == ">" else product(right, left)
