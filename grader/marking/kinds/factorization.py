"""A product such as P(B) P(S) P(E | B, S), with factors and parents in any order."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from quicktions import Fraction

from grader.marking.kind import NO_CREDIT
from grader.marking.kinds.graph import edges_of
from grader.marking.labels import Labels
from grader.marking.marks import Unreadable
from grader.marking.named import Arrangement, items
from grader.marking.reading.names import (
    JOINERS,
    Token,
    listed,
    says_nothing,
    unexpected,
    without_brackets,
)
from grader.marking.reading.text import BRACKETS
from grader.marking.spelling import TeX

_TIMES = {"*", "·", ".", ",", ";", "x", "times"}
_PROBABILITY = {"p", "pr", "prob", "xp", "xpr"}
_BARS = {"|", "/", "given"}

Factor = tuple[str, frozenset[str]]  # a name and its parents


class Factorization(Arrangement[tuple[Factor, ...]]):
    name = "factorization"

    @property
    def rule(self) -> str:
        return "A product such as P(X) P(Y | X)."

    @property
    def details(self) -> str:
        return "Give the factors in any order, each as P(name) or P(name | parent, parent)."

    def key_to_spec(self, key: tuple[Factor, ...], computed: Any, labels: Labels) -> Any:
        """As the spec gave it, which may be a graph."""
        return computed

    def from_items(self, value: Any) -> tuple[Factor, ...]:
        if not isinstance(value, Mapping):
            value = [
                items(pair, "a name and its parents") for pair in items(value, "factors or arrows")
            ]
            if value and all(len(pair) == 2 and _is_collection(pair[1]) for pair in value):
                return _sorted(
                    (self.option(name), frozenset(map(self.option, parents)))
                    for name, parents in value
                )
        edges = edges_of(self, value)
        return _sorted(
            (name, frozenset(parent for parent, child in edges if child == name))
            for name in self.options
        )

    def from_tokens(self, tokens: list[Token]) -> tuple[Factor, ...]:
        factors = _sorted(map(_factor, _bracketed(without_brackets(tokens))))
        if not factors:
            raise Unreadable("There are no factors here.")
        return factors

    def spell(self, value: tuple[Factor, ...]) -> str:
        return " ".join(
            f"P({name} | {', '.join(self.in_order(parents))})" if parents else f"P({name})"
            for name, parents in _parents_first(value)
        )

    def preview_tex(self, value: tuple[Factor, ...], read_as: str) -> str:
        def written(names: Iterable[str]) -> str:
            return ", ".join(map(TeX().name, self.in_order(names)))

        return r"\,".join(
            rf"P({written([name])} \mid {written(parents)})" if parents else f"P({written([name])})"
            for name, parents in _parents_first(value)
        )

    def shortfall(self, value: tuple[Factor, ...], key: tuple[Factor, ...]) -> tuple[Fraction, str]:
        """Speaks up only where the key has one factor for each name, as a whole network does."""
        typed, wanted = ([name for name, _ in factors] for factors in (value, key))
        if typed != wanted == sorted(self.options):
            return NO_CREDIT, "Each variable needs exactly one factor of its own."
        return NO_CREDIT, ""


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _sorted(factors: Iterable[Factor]) -> tuple[Factor, ...]:
    return tuple(sorted(factors, key=lambda factor: (factor[0], sorted(factor[1]))))


def _parents_first(factors: Iterable[Factor]) -> Iterator[Factor]:
    left = list(factors)
    while left:
        waiting = {name for name, _ in left}
        ready = [(name, parents) for name, parents in left if not parents & waiting] or left
        yield from ready
        left = [factor for factor in left if factor not in ready]


def _bracketed(tokens: list[Token]) -> Iterator[list[Token]]:
    """What is inside each P(…). Out here, a P or an x is never a name."""
    signs = [token.sign for token in tokens]
    start = 0
    while start < len(tokens):
        word, opening = tokens[start].typed.casefold(), "".join(signs[start + 1 : start + 2])
        if word in _PROBABILITY and opening in BRACKETS:
            if BRACKETS[opening] not in signs[start:]:
                raise Unreadable(f"The bracket {opening} is not closed.")
            end = signs.index(BRACKETS[opening], start)
            yield tokens[start + 2 : end]
            start = end
        elif tokens[start].name and word != "x":
            raise Unreadable(f"{tokens[start].name} is not inside P(…).")
        elif word not in _TIMES:
            raise unexpected(tokens[start])
        start += 1


def _factor(tokens: list[Token]) -> Factor:
    bar = next((i for i, token in enumerate(tokens) if token.sign in _BARS), len(tokens))
    separators = JOINERS | {";", "∩", "∧"}
    names, given = listed(tokens[:bar], separators), tokens[bar + 1 :]
    if len(names) != 1:
        raise Unreadable("Each factor has one name before the bar.")
    parents = [] if says_nothing(given) else listed(without_brackets(given), separators)
    return names[0], frozenset(parents)
