"""Joint tables as nested lists. Axis 0 runs over the rows, axis 1 over the columns, and so on."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from reference.arithmetic import LISTS, Distribution, close, distribution, items, show, whole
from reference.errors import (
    ImpossibleEvidence,
    InvalidParameter,
    InvalidProbability,
    OverlappingSets,
)
from reference.factors import MAX_FACTOR_VARIABLES, Factor, factor_product

Table = Sequence[Any]
Axes = int | Iterable[int]


def marginal(joint: Table, keep: Axes) -> Any:
    """The distribution of one axis, or the joint table of several, summed over the others.

    >>> joint = [[0.125, 0.125], [0.5, 0.25]]
    >>> marginal(joint, 0), marginal(joint, 1)
    ([0.25, 0.75], [0.625, 0.375])
    """
    factor = _joint(joint)
    return factor.marginal(_axes(factor, keep)).nested()


def table_slice(joint: Table, evidence: Mapping[int, int]) -> Any:
    """The cells that agree with the evidence, {axis: index}, before renormalizing.

    >>> table_slice([[0.125, 0.125], [0.5, 0.25]], {1: 0})
    [0.125, 0.5]
    """
    return _slice(joint, evidence).nested()


def condition(joint: Table, evidence: Mapping[int, int]) -> Any:
    """The distribution of the other axes given the evidence, {axis: index}: slice, renormalize.

    >>> condition([[0.125, 0.125], [0.5, 0.25]], {1: 0})
    [0.2, 0.8]
    """
    agreeing = _slice(joint, evidence)
    if not any(agreeing.values):
        raise ImpossibleEvidence("the evidence has probability 0")
    return agreeing.normalize().nested()


def independent_joint(marginals: Iterable[Distribution]) -> Any:
    """The joint table of independent variables: P(x, y) = P(x) P(y).

    >>> independent_joint([[0.25, 0.75], [0.5, 0.5]])
    [[0.125, 0.125], [0.375, 0.375]]
    """
    rows = [distribution(row, "a marginal") for row in items(marginals, "the marginals")]
    factors = [Factor({str(axis): range(len(row))}, row) for axis, row in enumerate(rows)]
    return factor_product(factors).nested()


def chain_joint(first: Distribution, conditionals: Iterable[Distribution]) -> Any:
    """The joint table P(x, y) = P(x) P(y | x), from one conditional distribution per row.

    >>> chain_joint([0.25, 0.75], [[0.5, 0.5], [1.0, 0.0]])
    [[0.125, 0.125], [0.75, 0.0]]
    """
    x = distribution(first)
    rows = [distribution(row, "a row") for row in items(conditionals, "the conditionals")]
    axes = {"0": range(len(x)), "1": range(len(rows[0]) if rows else 1)}
    return (Factor({"0": axes["0"]}, x) * Factor(axes, rows)).nested()


def is_independent(joint: Table, x: Axes = 0, y: Axes = 1, given: Axes = ()) -> bool:
    """Whether P(x, y | z) = P(x | z) P(y | z) in every cell where P(z) > 0.

    >>> is_independent([[0.125, 0.125], [0.375, 0.375]]), is_independent([[0.5, 0], [0, 0.5]])
    (True, False)
    """
    p = _joint(joint)
    xs, ys, zs = _axes(p, x), _axes(p, y), _axes(p, given)
    if len({*xs, *ys, *zs}) < len(xs + ys + zs):
        raise OverlappingSets("the two sides and the evidence must be different axes")
    # Multiplied through by P(z)², so that nothing is divided by 0.
    left = p.marginal(zs + xs + ys) * p.marginal(zs)
    right = p.marginal(zs + xs) * p.marginal(zs + ys)
    return all(map(close, left.values, right.values))


def _joint(table: Table) -> Factor:
    axes: dict[str, range] = {}
    level = table
    while isinstance(level, LISTS) and level and len(axes) <= MAX_FACTOR_VARIABLES:
        axes[str(len(axes))] = range(len(level))
        level = level[0]
    if not axes:
        raise InvalidParameter(f"a joint table is a list of lists, not {show(table)}")
    factor = Factor(axes, table)
    if not close(mass := sum(factor.values), 1):
        raise InvalidProbability(f"a joint table must sum to 1, not {show(mass)}")
    return factor


def _axes(factor: Factor, axes: Axes) -> list[str]:
    listed = [whole(axis, "an axis") for axis in (axes if isinstance(axes, Iterable) else [axes])]
    if max(listed, default=0) >= len(factor.states) or len(set(listed)) < len(listed):
        raise InvalidParameter(f"name each axis once, from 0 to {len(factor.states) - 1}")
    return [str(axis) for axis in listed]


def _slice(joint: Table, evidence: Mapping[int, int]) -> Factor:
    if not isinstance(evidence, Mapping):
        raise InvalidParameter(f"the evidence is a dict {{axis: index}}, not {show(evidence)}")
    factor = _joint(joint)
    return factor.condition(dict(zip(_axes(factor, evidence), evidence.values(), strict=True)))
