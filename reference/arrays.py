"""Variable elimination on floats, with the tables as numpy arrays."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from math import floor, inf
from typing import Any

import numpy as np

from reference.arithmetic import Number
from reference.dag import DAG, members
from reference.elimination import Step, eliminate
from reference.inference import Inference, Seen
from reference.node import Node

# An array, and the variable of each of its axes.
Table = tuple[Any, Sequence[int]]

MAX_ARRAY_CELLS = 2**24
MAX_MULTIPLICATIONS = 200_000_000
# Every table holds probabilities, so a total above this lost nothing that matters to underflow.
SAFE_TOTAL = 1e-100
# einsum takes fewer than 64 arrays, and numbers their axes below 52.
_MAX_OPERANDS, _LABELS = 32, 52
_WHOLE_AXIS = slice(None)


class FloatInference(Inference):
    small = 128
    max_cells = MAX_ARRAY_CELLS

    def __init__(self, dag: DAG, nodes: Sequence[Node]) -> None:
        super().__init__(dag, nodes)
        self.arrays: list[Table] = []
        for v, (_, states, parents, rows) in enumerate(nodes):
            axes = [*map(dag.index.__getitem__, parents), v]
            array = np.fromiter(chain(*rows), float, len(rows) * len(states))
            if parents:
                array = array.reshape([len(nodes[u].states) for u in axes])
            self.arrays.append((array, axes))

    def max_multiplications(self, tables: Sequence[int]) -> int:
        return MAX_MULTIPLICATIONS

    def carry_out(
        self, steps: list[Step], tables: Sequence[int], given: int, seen: Seen
    ) -> list[Number]:
        """Weights too small for a float come back as fractions."""
        arrays, families = self.arrays, self.families
        sliced = [_condition(arrays[v], seen) if families[v] & given else arrays[v] for v in tables]
        weights: list[Number] = eliminate(sliced, steps, _sum_product)[0].ravel().tolist()
        if sum(weights) > SAFE_TOTAL:
            return weights
        # Either the evidence is impossible or the product underflowed. Logarithms tell which.
        with np.errstate(divide="ignore"):
            logs = [(np.log2(array), axes) for array, axes in sliced]
        return list(map(_exp2, eliminate(logs, steps, _log_sum_product)[0].ravel().tolist()))


def _condition(table: Table, seen: Seen) -> Table:
    array, axes = table
    index: list[int | slice] = []
    hidden = []
    for v in axes:
        if v in seen:
            index.append(seen[v])
        else:
            index.append(_WHOLE_AXIS)
            hidden.append(v)
    return array[tuple(index)], hidden


def _sum_product(tables: list[Table], scope: int, keep: int) -> Table:
    if len(tables) > _MAX_OPERANDS:
        halves = tables[::2], tables[1::2]
        own = [sum({1 << v for _, axes in half for v in axes}) for half in halves]
        tables = list(map(_sum_product, halves, own, own))
    kept = labelled = members(keep)
    if scope >> _LABELS:
        label = {v: k for k, v in enumerate(members(scope))}.__getitem__
        tables = [(array, list(map(label, axes))) for array, axes in tables]
        labelled = list(map(label, kept))
    return np.einsum(*sum(tables, ()), labelled), kept


def _log_sum_product(tables: list[Table], scope: int, keep: int) -> Table:
    sizes = {v: size for array, axes in tables for v, size in zip(axes, array.shape, strict=True)}
    kept = members(keep)
    order = [*members(scope ^ keep), *kept]
    total = np.zeros([sizes[v] for v in order])
    for array, axes in tables:
        in_order = array.transpose([axes.index(v) for v in order if v in axes])
        total += in_order.reshape([sizes[v] if v in axes else 1 for v in order])
    return np.logaddexp2.reduce(total.reshape([-1, *(sizes[v] for v in kept)])), kept


def _exp2(log: float) -> Fraction:
    return Fraction(0) if log == -inf else Fraction(2 ** (log % 1)) * Fraction(2) ** floor(log)
