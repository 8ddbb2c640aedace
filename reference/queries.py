"""A network's methods as functions, for callers that can only call functions."""

from typing import Any

from reference.arithmetic import Number
from reference.dag import Names
from reference.factors import Assignment, Factor, State
from reference.network import Network, as_network


def posterior(
    network: Network, query: str, evidence: Assignment | None = None
) -> dict[State, Number]:
    """P(query | evidence) for each state of the query."""
    return as_network(network).posterior(query, evidence)


def probability(network: Network, event: Assignment, given: Assignment | None = None) -> Number:
    """P(event | given), where both assign states to some of the variables."""
    return as_network(network).probability(event, given)


def free_parameters(network: Network) -> int:
    """How many numbers it takes to fill the network's tables."""
    return as_network(network).free_parameters


def network_edges(network: Network) -> list[tuple[str, str]]:
    """The network's arrows, as (parent, child) pairs."""
    return list(as_network(network).edges)


def network_factor(network: Network, node: str) -> Factor:
    """A node's conditional probability table as a factor."""
    return as_network(network).factor(node)


def joint_posterior(
    network: Network, variables: Names, evidence: Assignment | None = None
) -> Factor:
    """P(variables | evidence) as a factor."""
    return as_network(network).joint(variables, evidence)


def joint_table(network: Network, variables: Names, evidence: Assignment | None = None) -> Any:
    """P(variables | evidence) as nested lists, with one axis for each variable."""
    return joint_posterior(network, variables, evidence).nested()


def sample(network: Network, n: int, seed: int) -> list[dict[str, State]]:
    """n assignments of every variable, drawn from the network."""
    return as_network(network).sample(n, seed)
