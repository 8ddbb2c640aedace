"""Exact inference: which tables a query needs, whether it is affordable, and its sum on fractions.

Variables are positions in the network, and `seen` maps each observed one to its state's position.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import reduce
from operator import mul

from reference.arithmetic import Number, common_digits, within_digits, within_limit
from reference.dag import DAG, members
from reference.elimination import Rank, Step, eliminate, new_links, plan
from reference.errors import TooLarge
from reference.factors import MAX_CELLS, Factor
from reference.node import Node, as_factor

MAX_EXACT_MULTIPLICATIONS = 200_000
Seen = Mapping[int, int]


class Inference(ABC):
    """What is the same for fractions and for floats."""

    small: int  # a product of at most this many cells is not worth a step of its own
    max_cells: int

    def __init__(self, dag: DAG, nodes: Sequence[Node]) -> None:
        self.nodes = nodes
        self.families = [parents | 1 << v for v, parents in enumerate(dag.parent_sets)]
        self.with_zeros = 0
        self.by_size: dict[int, int] = {}  # the variables that have each number of states above 2
        for v, (_, states, _, rows) in enumerate(nodes):
            if not all(map(all, rows)):
                self.with_zeros |= 1 << v
            if len(states) > 2:
                self.by_size[len(states)] = self.by_size.get(len(states), 0) | 1 << v

    def weights(self, dag: DAG, query: int, given: int, seen: Seen) -> list[Number]:
        """P(query, evidence) times a constant above 0, with the highest variable changing fastest.

        Evidence that is d-separated from the query only scales the result, so it is left out,
        unless its table has a 0 and it may be impossible. With no query, the constant is 1.
        """
        start = query | given & self.with_zeros if query else given
        tables = members(dag.bayes_ball(start, given, dag.with_ancestors(query | given)))
        scopes = [self.families[v] & ~given for v in tables]
        most = self.max_multiplications(tables)
        try:
            steps = self._plan(scopes, query, most, self._smallest_product)
        except TooLarge:
            steps = self._plan_harder(dag, scopes, query, most)
        return self.carry_out(steps, tables, given, seen)

    def cells(self, scope: int) -> int:
        """The size of a table. One state counts as two, which bounds the number of axes too."""
        count = 1
        for size, variables in self.by_size.items():
            if found := scope & variables:
                count *= size ** found.bit_count()
                scope ^= found
        return count << scope.bit_count()

    @abstractmethod
    def max_multiplications(self, tables: Sequence[int]) -> int:
        """The most work to accept on the tables of these variables."""

    @abstractmethod
    def carry_out(
        self, steps: list[Step], tables: Sequence[int], given: int, seen: Seen
    ) -> list[Number]:
        """Condition the tables of these variables on the evidence, and follow the plan."""

    def _plan(self, scopes: list[int], query: int, most: int, rank: Rank) -> list[Step]:
        steps, work = [], 0
        for step in plan(scopes, query, self.cells, self.small, rank):
            cells = self.cells(step[1])
            work += cells * len(step[0])
            within_limit(cells, self.max_cells, "cells in a table that this query needs")
            within_limit(work, most, "multiplications for this query")
            steps.append(step)
        return steps

    def _smallest_product(self, v: int, around: Mapping[int, int]) -> int:
        return self.cells(around[v])

    def _plan_harder(self, dag: DAG, scopes: list[int], query: int, most: int) -> list[Step]:
        """No order is best everywhere: min-fill suits pedigrees, and roots first suits grids."""
        with suppress(TooLarge):
            return self._plan(scopes, query, most, new_links)
        place = {v: k for k, v in enumerate(dag.order)}
        return self._plan(scopes, query, most, lambda v, _: place[v])


class ExactInference(Inference):
    """On factors of fractions."""

    small = 0
    max_cells = MAX_CELLS

    def __init__(self, dag: DAG, nodes: Sequence[Node]) -> None:
        super().__init__(dag, nodes)
        self.states = {node.name: node.states for node in nodes}
        self.factors: dict[int, Factor] = {}  # built when a query first needs them

    def max_multiplications(self, tables: Sequence[int]) -> int:
        return affordable([self.nodes[v] for v in tables])

    def carry_out(
        self, steps: list[Step], tables: Sequence[int], given: int, seen: Seen
    ) -> list[Number]:
        evidence = {self.nodes[v].name: self.nodes[v].states[k] for v, k in seen.items()}
        for v in set(tables) - self.factors.keys():
            self.factors[v] = as_factor(self.nodes[v], self.states)
        factors = [self.factors[v].condition(evidence) for v in tables]
        return eliminate(factors, steps, self._sum_product).values

    def _sum_product(self, factors: list[Factor], scope: int, keep: int) -> Factor:
        return reduce(mul, factors).marginal([self.nodes[v].name for v in members(keep)])


def affordable(nodes: Sequence[Node]) -> int:
    """How many multiplications Python may make on these tables: fewer as the fractions grow."""
    size = sum(common_digits(p for row in node.rows for p in row) for node in nodes)
    within_digits(size)
    return int(MAX_EXACT_MULTIPLICATIONS / (1 + size // 100))
