"""Variable elimination on floats, with the tables as numpy arrays."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from math import floor, inf, prod
from typing import Any

import numpy as np

from reference.arithmetic import Number
from reference.dag import DAG
from reference.elimination import Scope, Step, Table, eliminate
from reference.inference import Inference, Seen
from reference.node import Node

Array = Table[Any]

MAX_ARRAY_CELLS = 2**24
MAX_MULTIPLICATIONS = 200_000_000
# Every table holds probabilities, so a total above this lost nothing that matters to underflow.
SAFE_TOTAL = 1e-100
# einsum takes fewer than 64 arrays, and numbers their axes below 52.
_MAX_OPERANDS, _LABELS = 32, 52
# Each of these takes time to set up, and repays it only from so many cells.
_REORDER_CELLS = 100  # storing a table with its longest axis last
_PAIRWISE_CELLS = 10_000  # multiplying factors two at a time
_MATRIX_CELLS = 50_000  # copying two factors into matrices
_WHOLE_AXIS = slice(None)


class FloatInference(Inference):
    small = 512
    cheap = 20_000
    max_cells = MAX_ARRAY_CELLS

    def __init__(self, dag: DAG, nodes: Sequence[Node]) -> None:
        super().__init__(dag, nodes)
        self.arrays: list[Array] = []
        for v, (_, states, parents, rows) in enumerate(nodes):
            axes = [*map(dag.index.__getitem__, parents), v]
            array = np.fromiter(chain(*rows), float, len(rows) * len(states))
            if parents:
                array = array.reshape([len(nodes[u].states) for u in axes])
                if array.size >= _REORDER_CELLS:
                    array, axes = _longest_axis_last(array, axes)
            self.arrays.append((array, axes))

    def max_multiplications(self, tables: Sequence[int]) -> int:
        return MAX_MULTIPLICATIONS

    def carry_out(self, steps: list[Step], tables: Sequence[int], seen: Seen) -> list[Number]:
        """Weights too small for a float come back as fractions."""
        arrays, families = self.arrays, self.families
        factors = [
            arrays[v] if families[v].isdisjoint(seen) else _condition(arrays[v], seen)
            for v in tables
        ]
        weights: list[Number] = eliminate(factors, steps, _sum_product)[0].ravel().tolist()
        if sum(weights) > SAFE_TOTAL:
            return weights
        # Either the evidence is impossible or the product underflowed. Logarithms tell which.
        with np.errstate(divide="ignore"):
            logs = [(np.log2(array), axes) for array, axes in factors]
        return list(map(_exp2, eliminate(logs, steps, _log_sum_product)[0].ravel().tolist()))


def _longest_axis_last(array: Any, axes: list[int]) -> tuple[Any, list[int]]:
    """numpy's inner loop runs along the last axis, and is quickest when that is long."""
    order = sorted(range(len(axes)), key=lambda k: (array.shape[k], axes[k]))
    return array.transpose(order).copy(), [axes[k] for k in order]


def _condition(factor: Array, seen: Seen) -> Array:
    array, axes = factor
    index: list[int | slice] = []
    unseen = []
    for v in axes:
        if v in seen:
            index.append(seen[v])
        else:
            index.append(_WHOLE_AXIS)
            unseen.append(v)
    return array[tuple(index)], unseen


def _sum_product(bucket: list[Array], step: Step) -> Array:
    """einsum visits every cell of the whole product for each factor, so large ones go in pairs.

    The smallest come first, and a hidden variable is summed out once no later factor has it.
    """
    if len(bucket) == 1 or (step.cells < _PAIRWISE_CELLS and len(bucket) <= _MAX_OPERANDS):
        return _einsum(bucket, step.scope, step.kept)
    product, *others = sorted(bucket, key=lambda factor: factor[0].size)
    last_use = {v: k for k, (_, axes) in enumerate(others) for v in axes}
    last_use |= dict.fromkeys(step.kept, len(others))
    for k, factor in enumerate(others):
        scope = {*product[1], *factor[1]}
        kept = sorted([v for v in scope if last_use.get(v, k) > k])
        pair = _einsum if step.cells < _MATRIX_CELLS else _matrix_product
        product = pair([factor, product], scope, kept)
    return product


def _einsum(factors: list[Array], scope: Scope, kept: Sequence[int]) -> Array:
    if not scope or max(scope) < _LABELS:
        return np.einsum(*sum(factors, ()), kept), kept
    label = list(scope).index
    operands: list[Any] = []
    for array, axes in factors:
        operands += array, [*map(label, axes)]
    return np.einsum(*operands, [*map(label, kept)]), kept


def _matrix_product(pair: list[Array], scope: Scope, kept: Sequence[int]) -> Array:
    """A stack of matrix products: they sum over the hidden variables that both factors have."""
    (one, other), sizes = pair, _sizes(pair)
    shared = [v for v in _in_memory(one) if v in other[1]]
    inner = [v for v in shared if v not in kept]
    stack = [v for v in shared if v in kept]
    rows, columns = ([v for v in _in_memory(f) if v not in shared] for f in pair)

    def matrices(factor: Array, across: list[int]) -> Any:
        shape = [prod(sizes[v] for v in group) for group in (stack, inner, across)]
        return _spread(factor, stack + inner + across).reshape(shape)

    axes = stack + columns + rows
    # Not by `@`, whose threads keep other cores busy for no gain at these sizes.
    product = np.einsum("sic,sir->scr", matrices(other, columns), matrices(one, rows))
    return _einsum([(product.reshape([sizes[v] for v in axes]), axes)], scope, kept)


def _log_sum_product(bucket: list[Array], step: Step) -> Array:
    total = sum(_spread(factor, [*step.hidden, *step.kept]) for factor in bucket)
    shape = np.shape(total)[len(step.hidden) :]
    return np.logaddexp2.reduce(np.reshape(total, [-1, *shape])), step.kept


def _spread(factor: Array, order: Sequence[int]) -> Any:
    """A view of a factor's array with these axes, of length 1 for those that it lacks."""
    array, axes = factor
    in_order = array.transpose([axes.index(v) for v in order if v in axes])
    return in_order[tuple([_WHOLE_AXIS if v in axes else None for v in order])]


def _in_memory(factor: Array) -> list[int]:
    """The axes in the order in which they are stored, which is the quickest to copy."""
    array, axes = factor
    return [v for _, v in sorted(zip(array.strides, axes, strict=True), reverse=True)]


def _sizes(factors: list[Array]) -> dict[int, int]:
    return {v: size for array, axes in factors for v, size in zip(axes, array.shape, strict=True)}


def _exp2(log: float) -> Fraction:
    return Fraction(0) if log == -inf else Fraction(2 ** (log % 1)) * Fraction(2) ** floor(log)
