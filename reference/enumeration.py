"""Inference by enumeration: sum the chain-rule product over every state of the hidden variables.

It is exponential, and short enough to trust, so it serves as a check on variable elimination.
"""

from itertools import chain, product
from math import prod

from reference.arithmetic import Number, common_digits, show, within_limit, without_underflow
from reference.errors import InvalidParameter
from reference.exact import affordable
from reference.factors import Assignment, State, as_assignment, position
from reference.network import Network, as_network, impossible


def chain_rule_terms(network: Network, assignment: Assignment) -> dict[str, Number]:
    """P(state | parents' states) for each node: the factors of an assignment's probability.

    The parents of every node assigned must be assigned too.

    >>> from reference import satellite
    >>> terms = chain_rule_terms(satellite(), {"B": True, "S": False, "E": True})
    >>> {node: float(p) for node, p in terms.items()}
    {'B': 0.01, 'S': 0.98, 'E': 0.95}
    """
    assigned, _ = as_network(network).observe(as_assignment(assignment))
    if missing := network.decode(network.with_ancestors(assigned) ^ assigned):
        raise InvalidParameter(f"the assignment gives no state for {show(missing)}")
    world = _own_states(network, assignment)
    return {name: _term(network, name, world) for name in network.decode(assigned)}


def completions(network: Network, assignment: Assignment) -> list[dict[str, State]]:
    """Every way to extend an assignment to its nodes' ancestors. Any other node sums to 1.

    >>> from reference import satellite
    >>> completions(satellite(), {"E": True, "S": False})
    [{'B': False, 'S': False, 'E': True}, {'B': True, 'S': False, 'E': True}]
    """
    as_network(network).observe(as_assignment(assignment))
    return _worlds(network, assignment)


def posterior_by_enumeration(
    network: Network, query: str, evidence: Assignment | None = None
) -> dict[State, Number]:
    """P(query | evidence) = Σ_hidden P(query, evidence, hidden), normalized.

    >>> from reference import satellite
    >>> round(float(posterior_by_enumeration(satellite(), "B", {"D": True, "C": True})[True]), 7)
    0.0753055
    """
    as_network(network).observe(evidence, network.encode([query]))
    with without_underflow(network.exact) as (widen, narrow):
        weights = dict.fromkeys(network.states[query], widen(0))
        for world in _worlds(network, evidence or {}, query):
            weights[world[query]] += prod(widen(_term(network, name, world)) for name in world)
        if not (total := sum(weights.values())):
            raise impossible(evidence)
        return {state: narrow(weight / total) for state, weight in weights.items()}


def _worlds(network: Network, assignment: Assignment, *free: str) -> list[dict[str, State]]:
    nodes = network.decode(network.with_ancestors(network.encode([*assignment, *free])))
    fixed = _own_states(network, assignment)
    choices = [[fixed[v]] if v in fixed else network.states[v] for v in nodes]
    most = affordable(sum(common_digits(chain(*network.tables[v].rows)) for v in nodes))
    within_limit(prod(map(len, choices)) * len(nodes), most, "multiplications for enumeration")
    return [dict(zip(nodes, states, strict=True)) for states in product(*choices)]


def _own_states(network: Network, assignment: Assignment) -> Assignment:
    """The states as the network spells them, such as True for "yes"."""
    states = network.states
    return {v: states[v][position(v, states[v], state)] for v, state in assignment.items()}


def _term(network: Network, name: str, world: Assignment) -> Number:
    node, row = network.tables[name], 0
    for parent in node.parents:
        row = row * len(network.states[parent]) + network.states[parent].index(world[parent])
    p: Number = node.rows[row][node.states.index(world[name])]
    return p
