"""Bayesian networks."""

from collections.abc import Iterable
from functools import reduce
from operator import mul

from reference.arithmetic import Number, items
from reference.dag import DAG
from reference.elimination import eliminate, plan
from reference.errors import ImpossibleEvidence
from reference.factors import Assignment, Factor, State
from reference.node import Node, checked_nodes


class Network(DAG):
    def __init__(self, nodes: Iterable[Node]) -> None:
        self.tables = checked_nodes(items(nodes, "the nodes"))
        super().__init__(
            [(p, n.name) for n in self.tables.values() for p in n.parents], self.tables
        )
        self.states = {name: node.states for name, node in self.tables.items()}

    @property
    def free_parameters(self) -> int:
        return sum(len(n.rows) * (len(n.states) - 1) for n in self.tables.values())

    def factor(self, name: str) -> Factor:
        node = self.tables[name]
        return Factor(
            {v: self.states[v] for v in (*node.parents, name)}, [p for r in node.rows for p in r]
        )

    def _joint(self, keep: list[str], evidence: Assignment) -> Factor:
        factors = [
            self.factor(v).condition(evidence)
            for v in self.decode(self.with_ancestors(self.encode([*keep, *evidence])))
        ]
        steps = plan(
            [self.encode(f.states) for f in factors],
            self.encode(keep),
            lambda s: 2 ** s.bit_count(),
        )
        return eliminate(factors, steps, lambda fs, k: reduce(mul, fs).marginal(self.decode(k)))

    def posterior(self, query: str, evidence: Assignment | None = None) -> dict[State, Number]:
        return dict(
            zip(self.states[query], self._joint([query], evidence or {}).normalize().values)
        )

    def probability(self, event: Assignment, given: Assignment | None = None) -> Number:
        evidence = self._joint([], given).values[0] if given else 1
        if not evidence:
            raise ImpossibleEvidence("the evidence has probability 0")
        return self._joint([], {**event, **(given or {})}).values[0] / evidence
