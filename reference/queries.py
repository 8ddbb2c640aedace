"""A network's methods as functions, for callers that can only call functions."""

from reference.arithmetic import Number, show
from reference.errors import InvalidParameter
from reference.factors import Assignment, Factor, State
from reference.network import Network


def posterior(
    network: Network, query: str, evidence: Assignment | None = None
) -> dict[State, Number]:
    """P(query | evidence) for each state of the query."""
    return _network(network).posterior(query, evidence)


def probability(network: Network, event: Assignment, given: Assignment | None = None) -> Number:
    """P(event | given), where both assign states to some of the variables."""
    return _network(network).probability(event, given)


def free_parameters(network: Network) -> int:
    """How many numbers it takes to fill the network's tables."""
    return _network(network).free_parameters


def network_edges(network: Network) -> list[tuple[str, str]]:
    """The network's arrows, as (parent, child) pairs."""
    return list(_network(network).edges)


def network_factor(network: Network, node: str) -> Factor:
    """A node's conditional probability table as a factor."""
    return _network(network).factor(node)


def _network(value: object) -> Network:
    if not isinstance(value, Network):
        raise InvalidParameter(f"expected a network, not {show(value)}")
    return value
