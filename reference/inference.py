"""What a query needs, on fractions and floats alike: which tables, in what order, at what cost.

Variables are positions in the network, and `seen` maps each observed one to its state's position.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress

from reference.arithmetic import Number, within_limit
from reference.dag import DAG, members
from reference.elimination import Scope, Step, Table, eliminate
from reference.errors import TooLarge
from reference.node import Node
from reference.ordering import VAST, Neighbourhoods, Rank, choose_steps, new_links

Seen = Mapping[int, int]


class Inference(ABC):
    """What is the same for fractions and for floats."""

    small: int  # a product of at most this many cells is not worth a step of its own
    max_cells: int

    def __init__(self, dag: DAG, nodes: Sequence[Node]) -> None:
        self.nodes = nodes
        self.families = [frozenset([*members(up), v]) for v, up in enumerate(dag.parent_sets)]
        # One state counts as two, so that a limit on cells bounds the number of axes too.
        self.sizes = [max(len(node.states), 2) for node in nodes]
        self.with_zeros = sum(
            1 << v for v, node in enumerate(nodes) if not all(map(all, node.rows))
        )

    def weights(self, dag: DAG, query: int, given: int, seen: Seen) -> list[Number]:
        """P(query, evidence) times a constant above 0, with the highest variable changing fastest.

        Evidence that is d-separated from the query only scales the result, so it is left out,
        unless its table has a 0 and it may be impossible. With no query, the constant is 1.
        """
        start = query | given & self.with_zeros if query else given
        tables = members(dag.bayes_ball(start, given, dag.with_ancestors(query | given)))
        observed, asked = {*seen}, {*members(query)}
        scopes = [self.families[v] - observed for v in tables]
        most = self.max_multiplications(tables)
        try:
            steps = self._plan(scopes, asked, most, self._smallest_product)
        except TooLarge:
            steps = self._plan_harder(dag, scopes, asked, most)
        return self.carry_out(steps, tables, seen)

    def cells(self, scope: Scope) -> int:
        count, sizes = 1, self.sizes
        for variable in scope:
            count *= sizes[variable]
        return count

    @abstractmethod
    def max_multiplications(self, tables: Sequence[int]) -> int:
        """The most work to accept on the tables of these variables."""

    @abstractmethod
    def carry_out(self, steps: list[Step], tables: Sequence[int], seen: Seen) -> list[Number]:
        """Condition the tables of these variables on the evidence, and follow the steps."""

    def _plan(self, scopes: Sequence[Scope], query: Scope, most: int, rank: Rank) -> list[Step]:
        """Refuses a query that is too large before any table is built."""
        steps, total = [], 0
        for step in choose_steps(scopes, query, rank, self.cells, self.small):
            total += step.cells
            within_limit(step.cells, self.max_cells, "cells in a table that this query needs")
            steps.append(step)
        if total * len(scopes) > most:  # no step multiplies more factors than there were at first
            within_limit(
                self._multiplications(scopes, steps), most, "multiplications for this query"
            )
        return steps

    def _multiplications(self, scopes: Sequence[Scope], steps: list[Step]) -> int:
        """Eliminates on factors that hold only the work that went into them."""

        def count(bucket: list[Table[int]], step: Step) -> Table[int]:
            return step.cells * len(bucket) + sum(work for work, _ in bucket), step.kept

        return eliminate([(0, list(scope)) for scope in scopes], steps, count)[0]

    def _smallest_product(self, variable: int, neighbourhoods: Neighbourhoods) -> int:
        scope = neighbourhoods[variable]
        return self.cells(scope) if len(scope) <= VAST else self.max_cells * len(scope)

    def _plan_harder(
        self, dag: DAG, scopes: Sequence[Scope], query: Scope, most: int
    ) -> list[Step]:
        """No order is best everywhere: min-fill suits pedigrees, and roots first suits grids."""
        with suppress(TooLarge):
            return self._plan(scopes, query, most, new_links)
        place = {v: k for k, v in enumerate(dag.order)}
        return self._plan(scopes, query, most, lambda v, _: place[v])
