"""Arithmetic, comparison and indexing, exact where they can be and refused before they swell."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

from quicktions import Fraction

from grader.marking import AnyOf
from grader.problems.errors import Fault
from grader.problems.language.budget import allow_bits, allow_items, allow_text, spend
from grader.problems.language.values import SCALARS, Number, Set, admit, admit_number, describe
from grader.quoting import did_you_mean, shorten
from reference.truth import as_truth

Binary = Callable[[Any, Any], Any]

FLOAT_NOISE = 1e-14  # what is left of floats that should cancel, as a share of either
_SEQUENCES = (list, tuple, str)


def _cancelling(combine: Binary) -> Binary:
    def apply(a: Any, b: Any) -> Any:
        result = combine(a, b)
        return 0 if isinstance(result, float) and abs(result) < FLOAT_NOISE * abs(a) else result

    return apply


def _divide(a: Number, b: Number) -> Number:
    return Fraction(a, b) if isinstance(a, int) and isinstance(b, int) else a / b


def _power(base: Number, exponent: Number) -> Number:
    spend(10)
    if isinstance(base, float) or not isinstance(exponent, int):
        if base < 0 and exponent % 1:
            raise Fault("a negative number has only whole powers")
        return math.pow(base, exponent)
    allow_bits((max(abs(base.numerator), base.denominator) - 1).bit_length() * abs(exponent) // 2)
    return Fraction(base) ** exponent


def _repeat(a: Any, b: Any) -> Any:
    sequence, times = (b, a) if isinstance(a, int) else (a, b)
    if not isinstance(times, int) or not isinstance(sequence, _SEQUENCES):
        raise TypeError
    (allow_text if isinstance(sequence, str) else allow_items)(len(sequence) * times)
    return sequence * times


def _operator(sign: str, on_numbers: Binary | None, otherwise: Binary | None = None) -> Binary:
    def apply(a: Any, b: Any) -> Any:
        if type(a) in SCALARS and type(b) in SCALARS:
            if on_numbers:
                return admit_number(on_numbers(a, b))
        elif otherwise:
            try:
                return admit(otherwise(a, b))
            except TypeError:
                pass
        raise Fault(f"{sign} does not work on {describe(a)} and {describe(b)}")

    return apply


ARITHMETIC: dict[type[ast.AST], Binary] = {
    ast.Add: _operator("+", _cancelling(operator.add), operator.add),
    ast.Sub: _operator("-", _cancelling(operator.sub), operator.sub),
    ast.Mult: _operator("*", operator.mul, _repeat),
    ast.Div: _operator("/", _divide),
    ast.FloorDiv: _operator("//", operator.floordiv),
    ast.Mod: _operator("%", operator.mod),
    ast.Pow: _operator("**", _power),
    ast.BitOr: _operator("|", None, operator.or_),
    ast.BitAnd: _operator("&", None, operator.and_),
}

add, multiply = ARITHMETIC[ast.Add], ARITHMETIC[ast.Mult]


def is_true(value: Any) -> bool:
    """As in Python, except that the words "no" and "false" are false."""
    return bool(value) and (type(value) is not str or as_truth(value) is not False)


def _equal(a: Any, b: Any) -> bool:
    """A condition equals the word for it, as a story or an option spells it."""
    if (type(a) is bool and type(b) is str) or (type(a) is str and type(b) is bool):
        return as_truth(a) is as_truth(b)
    return bool(a == b)


def _contains(item: Any, collection: Any) -> bool:
    if item in collection:
        return True
    return as_truth(item) is not None and any(_equal(item, each) for each in collection)


COMPARISONS: dict[type[ast.AST], Binary] = {
    ast.Eq: _equal,
    ast.NotEq: lambda a, b: not _equal(a, b),
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: _contains,
    ast.NotIn: lambda item, collection: not _contains(item, collection),
    # Whether two equal values are one object is an accident that no problem should depend on.
    ast.Is: lambda a, b: type(a) is type(b) and a == b,
    ast.IsNot: lambda a, b: type(a) is not type(b) or a != b,
}

UNARY: dict[type[ast.AST], Callable[[Any], Any]] = {
    ast.Not: lambda value: not is_true(value),
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def entry(mapping: dict[Any, Any], key: Any) -> Any:
    if key in mapping:
        return mapping[key]
    if (truth := as_truth(key)) is not None:
        for other in mapping:
            if as_truth(other) is truth:
                return mapping[other]
    raise Fault(f"there is no entry {shorten(repr(key))}{did_you_mean(key, mapping)}")


def index(value: Any, key: Any) -> Any:
    if isinstance(value, dict):
        return entry(value, key)
    if isinstance(value, AnyOf):
        return AnyOf(tuple(index(answer, key) for answer in value.answers))
    if not isinstance(value, _SEQUENCES):
        advice = "; use sorted(...) first" if isinstance(value, Set) else ""
        raise Fault(f"[...] does not work on {describe(value)}{advice}")
    if isinstance(key, slice):
        return admit(value[key])
    if not isinstance(key, int):
        raise Fault(f"a position must be a whole number, not {describe(key)}")
    if not -len(value) <= key < len(value):
        raise Fault(f"there is no position {key} among {len(value)} items; the first is 0")
    return value[key]
