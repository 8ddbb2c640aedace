"""How many numbers a table or a model takes.

Entries count every cell. Free parameters leave out the cells that summing to 1 determines.
"""

import math
from collections.abc import Iterable, Mapping

from reference.arithmetic import items, show, whole, within_limit
from reference.dag import Graph, as_dag, names
from reference.errors import UnknownName

MAX_VARIABLES = 10_000
MAX_COUNT_DIGITS = 4_000
Sizes = int | Iterable[int]


def mass_parameters(states: int) -> int:
    """The free parameters of one distribution: n − 1.

    >>> mass_parameters(6)
    5
    """
    return whole(states, "the number of states", 1) - 1


def joint_entries(sizes: Sizes) -> int:
    """The cells of a joint table over variables of these sizes, or over n binary variables.

    >>> joint_entries([2, 3, 4]), joint_entries(5)
    (24, 32)
    """
    checked = _sizes(sizes)
    within_limit(sum(map(math.log10, checked)), MAX_COUNT_DIGITS, "digits in a count")
    return math.prod(checked)


def joint_parameters(sizes: Sizes) -> int:
    """The free parameters of a joint table: 2ⁿ − 1 for n binary variables.

    >>> joint_parameters(20)
    1048575
    """
    return joint_entries(sizes) - 1


def independent_parameters(sizes: Sizes) -> int:
    """The free parameters if the variables are independent: n for n binary variables.

    >>> independent_parameters(20), independent_parameters([2, 3, 4])
    (20, 6)
    """
    return sum(map(mass_parameters, _sizes(sizes)))


def cpt_rows(parent_states: Sizes) -> int:
    """One row for each combination of the parents' states; a number n means n binary parents.

    >>> cpt_rows([2, 4]), cpt_rows([])
    (8, 1)
    """
    return joint_entries(parent_states)


def cpt_entries(states: int, parent_states: Sizes) -> int:
    """The cells of a conditional probability table.

    >>> cpt_entries(3, [2, 4])
    24
    """
    return whole(states, "the number of states", 1) * cpt_rows(parent_states)


def cpt_parameters(states: int, parent_states: Sizes) -> int:
    """The free parameters of a conditional probability table: each row sums to 1.

    >>> cpt_parameters(3, [2, 4])
    16
    """
    return mass_parameters(states) * cpt_rows(parent_states)


def network_parameters(
    edges: Graph, states: int | Mapping[str, int] = 2, nodes: Iterable[str] = ()
) -> int:
    """The free parameters of a network whose nodes have so many states, all alike or each its own.

    >>> network_parameters([("B", "E"), ("S", "E"), ("E", "D"), ("E", "C")])
    10
    """
    dag = as_dag(edges, [*names(nodes), *states] if isinstance(states, Mapping) else nodes)
    size = states if isinstance(states, Mapping) else dict.fromkeys(dag.nodes, states)
    if missing := [node for node in dag.nodes if node not in size]:
        raise UnknownName(f"the number of states of {show(missing[0])} is not given")
    return sum(cpt_parameters(size[v], [size[p] for p in dag.parents(v)]) for v in dag.nodes)


def _sizes(sizes: Sizes) -> list[int]:
    if isinstance(sizes, Iterable):
        return [whole(size, "the number of states", 1) for size in items(sizes, "the sizes")]
    n = whole(sizes, "the number of variables")
    within_limit(n, MAX_VARIABLES, "variables")
    return [2] * n
