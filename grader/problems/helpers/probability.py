"""The functions of `reference` that specs may call, under the names that specs know them by.

Issued problems depend on these names. If `reference` renames a function, keep its name here.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

import reference as r
from grader.problems.errors import WRONG_VALUES, InternalError

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    # Plausibility
    "ranking": r.ranking,
    "incomparable_pairs": r.incomparable_pairs,
    "transitivity_failure": r.transitivity_failure,
    # Axioms
    "broken_axioms": r.broken_axioms,
    "complement": r.complement,
    "disjoint_union": r.disjoint_union,
    "union": r.union,
    "intersection": r.intersection,
    "neither": r.neither,
    # Mass functions
    "is_distribution": r.is_distribution,
    "normalize": r.normalize,
    "loaded_die": r.loaded_die,
    "cumulative": r.cumulative,
    "discrete_cdf": r.discrete_cdf,
    "discrete_mean": r.discrete_mean,
    "discrete_variance": r.discrete_variance,
    "sum_distribution": r.sum_distribution,
    # Densities
    "Piece": r.Piece,
    "uniform_density": r.uniform_density,
    "triangular_density": r.triangular_density,
    "density_at": r.density_at,
    "area": r.area,
    "is_density": r.is_density,
    "normalizing_constant": r.normalizing_constant,
    "interval_probability": r.interval_probability,
    "density_cdf": r.density_cdf,
    "density_mean": r.density_mean,
    "cdf_curve": r.cdf_curve,
    "cdf_faults": r.cdf_faults,
    "marginal_density": r.marginal_density,
    # Gaussians
    "Gaussian": r.Gaussian,
    "standard_deviation": r.standard_deviation,
    "z_score": r.z_score,
    "gaussian_pdf": r.gaussian_pdf,
    "gaussian_cdf": r.gaussian_cdf,
    "gaussian_tail": r.gaussian_tail,
    "gaussian_interval": r.gaussian_interval,
    "independent_sum": r.independent_sum,
    "central_limit_sum": r.central_limit_sum,
    "central_limit_mean": r.central_limit_mean,
    "mixture_pdf": r.mixture_pdf,
    "mixture_cdf": r.mixture_cdf,
    "mixture_mean": r.mixture_mean,
    "mixture_variance": r.mixture_variance,
    # Joint tables
    "marginal": r.marginal,
    "table_slice": r.table_slice,
    "condition": r.condition,
    "independent_joint": r.independent_joint,
    "chain_joint": r.chain_joint,
    "is_independent": r.is_independent,
    # Bayes' theorem
    "conditional": r.conditional,
    "chain_rule": r.chain_rule,
    "bayes": r.bayes,
    "joint_probabilities": r.joint_probabilities,
    "total_probability": r.total_probability,
    "update": r.update,
    "update_sequence": r.update_sequence,
    "update_history": r.update_history,
    "coin_likelihoods": r.coin_likelihoods,
    "positive_rate": r.positive_rate,
    "after_tests": r.after_tests,
    "odds": r.odds,
    "from_odds": r.from_odds,
    # Beta and binomial
    "Beta": r.Beta,
    "beta_update": r.beta_update,
    "beta_mean": r.beta_mean,
    "beta_variance": r.beta_variance,
    "beta_mode": r.beta_mode,
    "beta_pdf": r.beta_pdf,
    "binomial": r.binomial,
    "next_heads": r.next_heads,
    # Factors
    "Factor": r.Factor,
    "factor_product": r.factor_product,
    "factor_marginalize": r.factor_marginalize,
    "factor_condition": r.factor_condition,
    "factor_normalize": r.factor_normalize,
    "factor_value": r.factor_value,
    "factor_values": r.factor_values,
    # Networks
    "chain_rule_terms": r.chain_rule_terms,
    "completions": r.completions,
    "posterior_by_enumeration": r.posterior_by_enumeration,
    "binary_network": r.binary_network,
    "satellite": r.satellite,
    "chain_network": r.chain_network,
    "fork_network": r.fork_network,
    "collider_network": r.collider_network,
    "Network": r.Network,
    "Node": r.Node,
    "posterior": r.posterior,
    "probability": r.probability,
    "free_parameters": r.free_parameters,
    "network_edges": r.network_edges,
    "network_factor": r.network_factor,
    "joint_posterior": r.joint_posterior,
    "network_joint": r.joint_table,
    "network_sample": r.sample,
    # Graphs
    "DAG": r.DAG,
    "is_acyclic": r.is_acyclic,
    "parents": r.parents,
    "children": r.children,
    "ancestors": r.ancestors,
    "descendants": r.descendants,
    "factorization": r.factorization,
    "markov_condition": r.markov_condition,
    "markov_blanket": r.markov_blanket,
    "v_structures": r.v_structures,
    "markov_equivalent": r.markov_equivalent,
    "causal_ordering": r.causal_ordering,
    "causal_orderings": r.causal_orderings,
    "is_causal_ordering": r.is_causal_ordering,
    "minimal_parents": r.minimal_parents,
    "minimal_edges": r.minimal_edges,
    "elimination_scopes": r.elimination_scopes,
    # d-separation
    "d_separated": r.d_separated,
    "paths": r.paths,
    "active_paths": r.active_paths,
    "d_connected_nodes": r.d_connected_nodes,
    "is_minimal_separator": r.is_minimal_separator,
    "minimal_separators": r.minimal_separators,
    # Counting parameters
    "mass_parameters": r.mass_parameters,
    "joint_entries": r.joint_entries,
    "joint_parameters": r.joint_parameters,
    "independent_parameters": r.independent_parameters,
    "cpt_rows": r.cpt_rows,
    "cpt_entries": r.cpt_entries,
    "cpt_parameters": r.cpt_parameters,
    "network_parameters": r.network_parameters,
    # Noisy-OR
    "noisy_or": r.noisy_or,
    "noisy_or_table": r.noisy_or_table,
    "noisy_or_parameters": r.noisy_or_parameters,
}


def _trusted(function: Callable[..., Any]) -> Callable[..., Any]:
    """`reference` refuses every bad argument with a `ModelError`, so any other error is a bug."""

    @wraps(function, updated=())
    def trusted(*arguments: Any, **keywords: Any) -> Any:
        try:
            return function(*arguments, **keywords)
        except r.ModelError:
            raise
        except WRONG_VALUES as error:
            inspect.signature(function).bind(*arguments, **keywords)  # or the call was at fault
            raise InternalError(f"{function.__name__} failed") from error

    return trusted


HELPERS = {name: _trusted(function) for name, function in _FUNCTIONS.items()}
