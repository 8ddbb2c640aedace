"""What a query needs, on fractions and floats alike: which tables, in what order, at what cost.

Variables are positions in the network, and `seen` maps each observed one to its state's position.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from math import inf

from reference.arithmetic import Number, within_limit
from reference.dag import DAG, members
from reference.elimination import Scope, Step, Table, eliminate
from reference.errors import TooLarge
from reference.node import Node
from reference.ordering import Rank, choose_steps, heuristics, small_step

Seen = Mapping[int, int]


class Inference(ABC):
    """What is the same for fractions and for floats."""

    small: int  # a product of at most this many cells is not worth a step of its own
    cheap: int  # a plan with at most this many cells for each table is not worth improving
    max_cells: int

    def __init__(self, dag: DAG, nodes: Sequence[Node]) -> None:
        self.nodes = nodes
        self.families = [frozenset([*members(up), v]) for v, up in enumerate(dag.parent_sets)]
        # One state counts as two, so that a limit on cells bounds the number of axes too.
        self.sizes = [max(len(node.states), 2) for node in nodes]
        self.most_states = max(self.sizes, default=0)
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
        step = small_step(set().union(*scopes), asked, self.cells, self.small)
        steps = [step] if step else self._cheapest_plan(dag, scopes, asked, most)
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

    def _cheapest_plan(
        self, dag: DAG, scopes: Sequence[Scope], query: Scope, most: int
    ) -> list[Step]:
        """No heuristic is best everywhere, so each is tried in turn until a plan is cheap."""
        best: list[Step] = []
        least = inf
        for rank in heuristics(self.cells, self.most_states, dag.order):
            try:
                steps, cells = self._plan(scopes, query, most, rank)
            except TooLarge as error:
                refusal = str(error)
                continue
            if cells < least:
                best, least = steps, cells
            if least <= self.cheap * len(scopes):
                break
        if not best:
            raise TooLarge(refusal)
        return best

    def _plan(
        self, scopes: Sequence[Scope], query: Scope, most: int, rank: Rank
    ) -> tuple[list[Step], int]:
        """The steps and their cells in all. Refuses what is too large before any table is built."""
        steps, total = [], 0
        for step in choose_steps(scopes, query, rank, self.cells, self.small):
            total += step.cells
            within_limit(step.cells, self.max_cells, "cells in a table that this query needs")
            steps.append(step)
        if total * len(scopes) > most:  # no step multiplies more factors than there were at first
            within_limit(
                self._multiplications(scopes, steps), most, "multiplications for this query"
            )
        return steps, total

    def _multiplications(self, scopes: Sequence[Scope], steps: list[Step]) -> int:
        """Eliminates on factors that hold only the work that went into them."""

        def count(bucket: list[Table[int]], step: Step) -> Table[int]:
            return step.cells * len(bucket) + sum(work for work, _ in bucket), step.kept

        return eliminate([(0, list(scope)) for scope in scopes], steps, count)[0]
