"""Factors: tables of non-negative numbers over named variables."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from math import prod
from operator import mul
from typing import Any

from reference.arithmetic import (
    LISTS,
    Number,
    common_digits,
    items,
    non_negative,
    number,
    show,
    within_digits,
    within_limit,
)
from reference.dag import Names, names
from reference.discrete import normalize
from reference.errors import InvalidParameter, UnknownName
from reference.truth import as_truth

MAX_CELLS = 50_000
MAX_FACTOR_VARIABLES = 30
MAX_PRODUCT_DIGITS = 2_000_000
State = Hashable
Assignment = Mapping[str, State]


@dataclass(frozen=True, init=False)
class Factor:
    """A number for each combination of the variables' states.

    The values are nested lists, or one flat list in which the last variable changes fastest.

    >>> f = Factor({"X": [0, 1], "Y": [0, 1]}, [[0.5, 1.0], [1.5, 2.0]])
    >>> f.marginalize("Y").table
    {(0,): 1.5, (1,): 3.5}
    >>> (f * Factor({"Y": [0, 1]}, [3.0, 0.5])).condition({"X": 0}).normalize().values
    [0.75, 0.25]
    """

    states: Mapping[str, tuple[State, ...]]
    table: Mapping[tuple[State, ...], Number]

    def __init__(self, states: Mapping[str, Iterable[State]], values: Sequence[Any]) -> None:
        if not isinstance(states, Mapping):
            raise InvalidParameter("a factor needs a dict from its variables to their states")
        checked = {name: distinct_states(name, states[name]) for name in names(states)}
        rows = _rows(checked)
        flat = _flatten(values, [len(own) for own in checked.values()])
        self._fill(checked, zip(rows, (non_negative(v, "a value") for v in flat), strict=True))

    @property
    def variables(self) -> list[str]:
        return list(self.states)

    @property
    def values(self) -> list[Number]:
        return list(self.table.values())

    def nested(self) -> Any:
        """The values as lists within lists, one level for each variable."""
        cells: list[Any] = self.values
        for own in reversed(list(self.states.values())):
            cells = [cells[i : i + len(own)] for i in range(0, len(cells), len(own))]
        return cells[0]

    def value(self, assignment: Assignment) -> Number:
        """The number for an assignment of every variable. Other variables are ignored."""
        if missing := [name for name in self.states if name not in as_assignment(assignment)]:
            raise UnknownName(f"the assignment gives no state for {show(missing[0])}")
        return self.condition(assignment).table[()]

    def __mul__(self, other: "Factor") -> "Factor":
        """(φ · ψ)(x, y, z) = φ(x, y) ψ(y, z)."""
        for name in self.states.keys() & other.states.keys():
            if set(self.states[name]) != set(other.states[name]):
                raise InvalidParameter(f"the factors disagree on the states of {show(name)}")
        states = {
            **self.states,
            **{v: own for v, own in other.states.items() if v not in self.states},
        }
        own, others = len(self.states), _positions(other.states, states)
        cells = (
            (row, number(self.table[row[:own]] * other.table[tuple([row[i] for i in others])]))
            for row in _rows(states)
        )
        return _unchecked(states, cells)

    def marginal(self, variables: Names) -> "Factor":
        """Keep these variables, in this order, and sum over the others."""
        states = {name: self.states[name] for name in self._known(variables)}
        kept = _positions(states, self.states)
        sums: defaultdict[tuple[State, ...], Number] = defaultdict(int)
        for row, value in self.table.items():
            sums[tuple([row[i] for i in kept])] += value
        return _unchecked(states, ((row, sums[row]) for row in _rows(states)))

    def marginalize(self, variables: Names) -> "Factor":
        """Sum out these variables: Σ_y φ(x, y)."""
        gone = self._known(variables)
        return self.marginal([name for name in self.states if name not in gone])

    def condition(self, evidence: Assignment) -> "Factor":
        """Keep the rows that agree with the evidence, and drop its variables. No renormalizing."""
        seen = [name for name in self.states if name in as_assignment(evidence)]
        for name in seen:
            position(name, self.states[name], evidence[name])
        agreeing = product(*([evidence[v]] if v in seen else own for v, own in self.states.items()))
        states = {name: own for name, own in self.states.items() if name not in seen}
        return _unchecked(
            states, zip(_rows(states), map(self.table.__getitem__, agreeing), strict=True)
        )

    def normalize(self) -> "Factor":
        """Scale the values to sum to 1."""
        return _unchecked(self.states, normalize(self.table).items())

    def _known(self, variables: Names) -> list[str]:
        listed = names(variables)
        if unknown := [name for name in listed if name not in self.states]:
            raise UnknownName(f"the factor has no variable {show(unknown[0])}")
        return listed

    def _fill(self, states: Mapping[str, tuple[State, ...]], cells: Iterable[Any]) -> None:
        object.__setattr__(self, "states", states)
        object.__setattr__(self, "table", dict(cells))


def factor_product(factors: Iterable[Factor]) -> Factor:
    """The product of one or more factors, over all their variables."""
    checked = [_factor(factor) for factor in items(factors, "the factors")]
    if not checked:
        raise InvalidParameter("a product needs at least one factor")
    size = prod({name: len(own) for f in checked for name, own in f.states.items()}.values())
    within_limit(size * len(checked), 4 * MAX_CELLS, "multiplications")
    length = sum(common_digits(factor.values) for factor in checked)
    within_digits(length)
    within_limit(size * length, MAX_PRODUCT_DIGITS, "digits in the product")
    return reduce(mul, checked)


def factor_marginalize(factor: Factor, variables: Names) -> Factor:
    """The factor with these variables summed out."""
    return _factor(factor).marginalize(variables)


def factor_condition(factor: Factor, evidence: Assignment) -> Factor:
    """The rows that agree with the evidence, not renormalized."""
    return _factor(factor).condition(evidence)


def factor_normalize(factor: Factor) -> Factor:
    """The factor scaled to sum to 1."""
    return _factor(factor).normalize()


def factor_value(factor: Factor, assignment: Assignment) -> Number:
    """The factor's number for one assignment of its variables."""
    return _factor(factor).value(assignment)


def factor_values(factor: Factor) -> list[Number]:
    """The factor's numbers, with the last variable changing fastest."""
    return _factor(factor).values


def distinct_states(variable: str, states: Iterable[State]) -> tuple[State, ...]:
    own = tuple(items(states, "the states of a variable"))
    try:
        distinct = len(set(own))
    except TypeError:
        raise InvalidParameter(f"the states of {show(variable)} must be names or numbers") from None
    if not own or distinct < len(own):
        raise InvalidParameter(f"{show(variable)} needs at least one state, and none twice")
    return own


def position(variable: str, states: Sequence[State], state: State) -> int:
    try:
        return states.index(state)
    except ValueError:
        truths = list(map(as_truth, states))  # True and "yes" name the same state
        if as_truth(state) is not None and truths.count(as_truth(state)) == 1:
            return truths.index(as_truth(state))
        message = f"{show(variable)} has no state {show(state)}; it has {show(list(states))}"
        raise UnknownName(message) from None


def as_assignment(value: object) -> Assignment:
    if type(value) is not dict and not isinstance(value, Mapping):
        raise InvalidParameter(f"expected a dict from variables to states, not {show(value)}")
    return value


def _factor(value: object) -> Factor:
    if not isinstance(value, Factor):
        raise InvalidParameter(f"expected a factor, not {show(value)}")
    return value


def _unchecked(states: Mapping[str, tuple[State, ...]], cells: Iterable[Any]) -> Factor:
    factor = object.__new__(Factor)
    factor._fill(states, cells)
    return factor


def _rows(states: Mapping[str, tuple[State, ...]]) -> Iterable[tuple[State, ...]]:
    within_limit(len(states), MAX_FACTOR_VARIABLES, "variables in a factor")
    within_limit(prod(map(len, states.values())), MAX_CELLS, "cells in a factor")
    return product(*states.values())


def _positions(variables: Iterable[str], among: Iterable[str]) -> list[int]:
    return list(map(list(among).index, variables))


def _flatten(values: Sequence[Any], shape: list[int]) -> list[Any]:
    flat = items(values, "the values")
    if len(flat) == prod(shape) and not isinstance(flat[0], LISTS):
        return flat
    flat = [flat]
    for size in shape:
        if any(not isinstance(row, LISTS) or len(row) != size for row in flat):
            raise InvalidParameter(f"the table must be {' × '.join(map(str, shape))}")
        flat = [cell for row in flat for cell in row]
    return flat
