"""Where names get their values, and the loops that bind new ones."""

import ast
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from grader.problems.errors import Fault
from grader.problems.language.budget import spend
from grader.problems.language.operators import is_true
from grader.problems.language.values import Set, describe, items_of

Names = Mapping[str, Any]
Code = Callable[[Names], Any]


class Overlay(dict[str, Any]):
    """Some names, such as a student's answers, in front of the rest."""

    def __init__(self, outer: Names, /, **inner: Any) -> None:
        super().__init__(inner)
        self.outer = outer

    def __missing__(self, name: str) -> Any:
        return self.outer[name]


class Turn(Overlay):
    """The names in a comprehension. It caches the outer ones, which cannot change while it runs."""

    def __init__(self, outer: Names) -> None:
        self.outer = outer

    def __missing__(self, name: str) -> Any:
        value = self[name] = self.outer[name]
        return value


class Loop(NamedTuple):
    """`for target in source if test`."""

    source: Code
    target: ast.expr
    tests: list[Code]


def comprehend(element: Code, loops: list[Loop], turn: Turn, cost: int) -> Iterator[Any]:
    (source, target, tests), *inner = loops
    for value in items_of(source(turn)):
        spend(cost)
        _bind(target, value, turn)
        for test in tests:
            if not is_true(test(turn)):
                break
        else:
            if inner:
                yield from comprehend(element, inner, turn, cost)
            else:
                yield element(turn)


def _bind(target: ast.expr, value: Any, turn: Turn) -> None:
    if isinstance(target, ast.Name):
        turn[target.id] = value
    elif isinstance(target, (ast.Tuple, ast.List)):
        if not isinstance(value, (tuple, list, str, Set)) or len(value) != len(target.elts):
            raise Fault(f"`for {ast.unparse(target)}` cannot unpack {describe(value)}")
        for inner, item in zip(target.elts, value, strict=True):
            _bind(inner, item, turn)
