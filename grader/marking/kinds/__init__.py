"""The kinds of answer, one to a module."""

from collections.abc import Mapping
from typing import Any

from grader.marking.kind import Kind
from grader.marking.kinds.boolean import Boolean
from grader.marking.kinds.choice import Choice
from grader.marking.kinds.count import Count
from grader.marking.kinds.distribution import Distribution
from grader.marking.kinds.factorization import Factorization
from grader.marking.kinds.graph import Graph
from grader.marking.kinds.number import Number
from grader.marking.kinds.ordering import Ordering
from grader.marking.kinds.probability import Probability
from grader.marking.kinds.subset import Subset

KINDS: Mapping[str, type[Kind[Any]]] = {
    kind.name: kind
    for kind in (
        Probability,
        Number,
        Count,
        Boolean,
        Choice,
        Subset,
        Distribution,
        Ordering,
        Graph,
        Factorization,
    )
}
