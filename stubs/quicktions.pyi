# quicktions is Python's `fractions`, compiled. It ships no types.
# mypy: disable-error-code="assignment, override"

import fractions
from decimal import Decimal
from typing import Protocol, overload

class _Operator(Protocol):
    @overload
    def __call__(self, other: int | fractions.Fraction, /) -> Fraction: ...
    @overload
    def __call__(self, other: float, /) -> float: ...

# It can stand in for Python's own, but is no subclass of it when the program runs.
class Fraction(fractions.Fraction):
    # Text is left out on purpose: write `Fraction(Decimal(text))`. On one character, the parser of
    # quicktions 1.24 overwrites Python's shared b"\0", which breaks gzip and so every backup.
    def __new__(
        cls, numerator: float | Decimal | fractions.Fraction = 0, denominator: int = 1, /
    ) -> Fraction: ...
    def __neg__(self) -> Fraction: ...
    def __abs__(self) -> Fraction: ...
    def __pow__(self, exponent: int, /) -> Fraction: ...
    def limit_denominator(self, max_denominator: int = ...) -> Fraction: ...
    __add__: _Operator
    __radd__: _Operator
    __sub__: _Operator
    __rsub__: _Operator
    __mul__: _Operator
    __rmul__: _Operator
    __truediv__: _Operator
    __rtruediv__: _Operator
