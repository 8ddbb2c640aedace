"""Bayesian networks: a DAG with a conditional probability table at each node."""

import random
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, cached_property
from itertools import accumulate
from math import prod
from os import PathLike

from reference.arithmetic import Number, items, show, whole, within_limit
from reference.dag import DAG, Names, names
from reference.errors import (
    ImpossibleEvidence,
    InvalidBIF,
    InvalidParameter,
    ModelError,
    OverlappingSets,
    TooLarge,
)
from reference.exact import ExactInference
from reference.factors import MAX_CELLS, Assignment, Factor, State, as_assignment, position
from reference.inference import Inference
from reference.node import Node, as_factor, checked_nodes, is_exact, states_of
from reference.pruning import PrunedInference, prune

MAX_SAMPLED_VALUES = 500_000


class Network(DAG):
    """Results are exact fractions if every probability given is one, and floats otherwise.

    >>> net = Network([
    ...     Node("rain", ["yes", "no"], [], [[0.25, 0.75]]),
    ...     Node("wet", ["yes", "no"], ["rain"], {"yes": [0.75, 0.25], "no": [0.25, 0.75]}),
    ... ])
    >>> net.posterior("rain", {"wet": "yes"})
    {'yes': 0.5, 'no': 0.5}
    >>> net.probability({"wet": "yes"}), net.free_parameters
    (0.375, 3)
    """

    def __init__(self, nodes: Iterable[Node]) -> None:
        given = items(nodes, "the nodes")
        self.states = states_of(given)
        self.tables = checked_nodes(given, self.states)
        self._connect(tuple([(p, node.name) for node in given for p in node.parents]), self.states)
        self.exact = all(map(is_exact, self.tables.values()))

    def __repr__(self) -> str:
        return f"Network({list(self.tables.values())})"

    @classmethod
    def from_bif(cls, path: str | PathLike[str]) -> "Network":
        """Read a .bif or .bif.gz file."""
        from reference.bif import read_text

        try:
            return cls.from_bif_text(read_text(path))
        except ModelError as error:
            raise type(error)(f"{path}: {error}") from error.__cause__

    @classmethod
    def from_bif_text(cls, text: str) -> "Network":
        from reference.bif import parse

        try:
            return cls(parse(text))
        except TooLarge:
            raise
        except ModelError as error:
            raise InvalidBIF(str(error)) from None

    @property
    def free_parameters(self) -> int:
        """How many numbers it takes to fill the tables, given that each row sums to 1."""
        return sum(len(node.rows) * (len(node.states) - 1) for node in self.tables.values())

    def factor(self, name: str) -> Factor:
        """P(name | parents) as a factor over the parents and the node."""
        self.encode([name])
        return as_factor(self.tables[name], self.states)

    def posterior(self, query: str, evidence: Assignment | None = None) -> dict[State, Number]:
        """P(query | evidence) for each state of the query, by variable elimination."""
        if not isinstance(query, str):
            raise InvalidParameter(f"the query is the name of one node, not {show(query)}")
        shares = self._shares(self.encode(query), evidence)
        return dict(zip(self.states[query], shares, strict=True))

    def joint(self, variables: Names, evidence: Assignment | None = None) -> Factor:
        """P(variables | evidence) as a factor over the variables, in the order given."""
        listed = names(variables)
        if not listed:
            raise InvalidParameter("name at least one variable")
        query = self.encode(listed)
        states = {name: self.states[name] for name in self.decode(query)}
        within_limit(prod(map(len, states.values())), MAX_CELLS, "cells in a factor")
        return Factor(states, self._shares(query, evidence)).marginal(listed)

    def probability(self, event: Assignment, given: Assignment | None = None) -> Number:
        """P(event | given), where each assigns states to some of the variables."""
        (asked, happens), (known, seen) = self.observe(event), self.observe(given)
        [evidence] = self._inference.weights(self, 0, known, seen) if known else [1]
        if not evidence:
            raise impossible(given)
        [both] = (
            self._inference.weights(self, 0, asked | known, seen | happens) if asked else [evidence]
        )
        agrees = all(seen.get(v, state) == state for v, state in happens.items())
        ratio = agrees * Fraction(both) / Fraction(evidence)
        return ratio if self.exact else min(float(ratio), 1.0)

    def sample(self, n: int, seed: int) -> list[dict[str, State]]:
        """n assignments of every variable, each drawn from the roots down."""
        n, rng = whole(n, "the number of samples"), random.Random(whole(seed, "the seed"))
        within_limit(n * max(len(self.nodes), 1), MAX_SAMPLED_VALUES, "values to sample")
        drawn: dict[str, list[int]] = {}  # for each node, its state's position in every sample
        for name, states, parents, rows in (self.tables[self.nodes[v]] for v in self.order):
            which = [0] * n
            for parent in parents:
                size = len(self.states[parent])
                which = [row * size + k for row, k in zip(which, drawn[parent], strict=True)]
            totals = {row: list(accumulate(map(float, rows[row]))) for row in set(which)}
            drawn[name] = [rng.choices(range(len(states)), cum_weights=totals[r])[0] for r in which]
        return [{v: self.states[v][drawn[v][i]] for v in self.nodes} for i in range(n)]

    def observe(self, evidence: Assignment | None, query: int = 0) -> tuple[int, dict[int, int]]:
        """The set of observed nodes, and the position of each one's state."""
        if evidence is None:
            return 0, {}
        given = self.encode(as_assignment(evidence))
        if query & given:
            shared = ", ".join(self.decode(query & given))
            raise OverlappingSets(f"{shared} is both asked about and given")
        index, states = self.index, self.states
        return given, {index[v]: position(v, states[v], state) for v, state in evidence.items()}

    def _shares(self, query: int, evidence: Assignment | None) -> list[Number]:
        weights = self._inference.weights(self, query, *self.observe(evidence, query))
        if not (total := sum(weights)):
            raise impossible(evidence)
        return [w / total if self.exact else float(w / total) for w in weights]

    @cached_property
    def _inference(self) -> Inference | PrunedInference:
        kind, nodes = ExactInference if self.exact else _float_inference(), [*self.tables.values()]
        pruned = prune([nodes[v] for v in self.order], self.states)
        return PrunedInference(kind, nodes, pruned) if pruned else kind(self, nodes)


def as_network(value: object) -> Network:
    if not isinstance(value, Network):
        raise InvalidParameter(f"expected a network, not {show(value)}")
    return value


def impossible(evidence: Assignment | None) -> ImpossibleEvidence:
    return ImpossibleEvidence(f"the evidence {show(evidence)} has probability 0")


@cache
def _float_inference() -> type[Inference]:
    """Imported late: numpy takes longer to load than all the rest of this package."""
    from reference.arrays import FloatInference

    return FloatInference
