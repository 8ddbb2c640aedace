"""Variable elimination on fractions.

Each table is put over a common denominator, which moves in front of every sum. What is left to
multiply and add is whole numbers, and those need no reducing along the way.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain
from math import lcm, prod

from reference.arithmetic import Number, common_digits, within_digits
from reference.dag import DAG
from reference.elimination import Step, Table, eliminate
from reference.factors import MAX_CELLS
from reference.inference import Inference, Seen
from reference.node import Node

MAX_MULTIPLICATIONS = 200_000
Numerators = Table[list[int]]  # a flat list, in which the last variable changes fastest


@dataclass(slots=True)
class _WholeTable:
    numerators: Numerators
    denominator: int
    digits: float


class ExactInference(Inference):
    small = 0
    cheap = 100
    max_cells = MAX_CELLS

    def __init__(self, dag: DAG, nodes: Sequence[Node]) -> None:
        super().__init__(dag, nodes)
        self.index = dag.index
        self.tables: dict[int, _WholeTable] = {}  # built when a query first needs them

    def max_multiplications(self, tables: Sequence[int]) -> int:
        return affordable(sum([self._table(v).digits for v in tables]))

    def carry_out(self, steps: list[Step], tables: Sequence[int], seen: Seen) -> list[Number]:
        needed = list(map(self._table, tables))
        factors = [table.numerators for table in needed]
        numerators, _ = eliminate(factors, steps, partial(self._sum_product, seen))
        denominator = prod([table.denominator for table in needed])
        return [Fraction(numerator, denominator) for numerator in numerators]

    def _table(self, variable: int) -> _WholeTable:
        if variable not in self.tables:
            node = self.nodes[variable]
            values = list(chain(*node.rows))
            digits = common_digits(values)  # first, as it refuses a denominator that is too long
            numerators, common = _over_common_denominator(values)
            axes = [*map(self.index.__getitem__, node.parents), variable]
            self.tables[variable] = _WholeTable((numerators, axes), common, digits)
        return self.tables[variable]

    def _sum_product(self, seen: Seen, bucket: list[Numerators], step: Step) -> Numerators:
        """The hidden variables change fastest, so the terms of each sum are next to each other."""
        order = [*step.kept, *step.hidden]
        columns = [self._spread(factor, order, seen) for factor in bucket]
        terms = list(map(prod, zip(*columns, strict=True)))
        run = prod([len(self.nodes[v].states) for v in step.hidden])
        return [sum(terms[i : i + run]) for i in range(0, len(terms), run)], step.kept

    def _spread(self, factor: Numerators, order: list[int], seen: Seen) -> list[int]:
        """A factor's value, given the evidence, in each cell of a table over these variables."""
        values, axes = factor
        strides, stride, start = {}, 1, 0
        for v in reversed(axes):
            strides[v] = stride
            start += stride * seen.get(v, 0)
            stride *= len(self.nodes[v].states)
        cells = [start]
        for v in order:
            stride, states = strides.get(v, 0), range(len(self.nodes[v].states))
            cells = [cell + stride * k for cell in cells for k in states]
        return [values[cell] for cell in cells]


def _over_common_denominator(values: Iterable[Number]) -> tuple[list[int], int]:
    """The numerators of some fractions, and the least denominator that they share.

    >>> _over_common_denominator([Fraction(1, 4), Fraction(1, 6), 2])
    ([3, 2, 24], 12)
    """
    ratios = [value.as_integer_ratio() for value in values]
    common = lcm(*[bottom for _, bottom in ratios])
    return [top * (common // bottom) for top, bottom in ratios], common


def affordable(digits: float) -> int:
    """How many multiplications Python may make on tables of so many digits: fewer as they grow."""
    within_digits(digits)
    return int(MAX_MULTIPLICATIONS / (1 + digits // 100))
