"""Expressions as trees, which `calculator` and `derivations` evaluate."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from quicktions import Fraction


@dataclass(frozen=True, slots=True)
class Numeral:
    value: Fraction
    text: str


@dataclass(frozen=True, slots=True)
class Symbol:
    name: str


@dataclass(frozen=True, slots=True, init=False)
class Operation:
    """An operator or function, and what it applies to.

    + and *          any number of operands, so that a long sum or product is not a deep tree
    - and /          one operand, negated or inverted: a - b is a + (-b), and a / b is a * (/b)
    ^, choose        two operands
    !, %, ‰, sqrt, exp, ln     one operand
    pi, e            none
    """

    operator: str
    operands: tuple["Expression", ...]

    def __init__(self, operator: str, *operands: "Expression") -> None:
        object.__setattr__(self, "operator", operator)
        object.__setattr__(self, "operands", operands)


class Variable(NamedTuple):
    """A random variable. With primes, it is a second copy for a sum to run over."""

    name: str
    primes: int = 0


class Event(NamedTuple):
    """That a variable has its current value, the other one of two, or a fixed state."""

    variable: Variable
    negated: bool = False
    state: int | None = None


@dataclass(frozen=True, slots=True)
class Term:
    """P(events | given)."""

    events: tuple[Event, ...]
    given: tuple[Event, ...] = ()

    @property
    def variables(self) -> tuple[frozenset[str], frozenset[str]]:
        """The names on each side of the bar, whichever values they have."""
        left, right = (
            frozenset(event.variable.name for event in side) for side in (self.events, self.given)
        )
        return left, right


@dataclass(frozen=True, slots=True)
class Summation:
    """The sum of `body` over every value of some variables."""

    over: tuple[Variable, ...]
    body: "Expression"


Expression = Numeral | Symbol | Operation | Term | Summation


def walk(expression: Expression) -> Iterator[Expression]:
    """An expression and all that is inside it, from left to right."""
    yield expression
    if isinstance(expression, Operation):
        for operand in expression.operands:
            yield from walk(operand)
    elif isinstance(expression, Summation):
        yield from walk(expression.body)
