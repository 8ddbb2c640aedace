"""Families of mistakes: for a helper that gives a right answer, the ways students get it wrong.

A family takes its helper's arguments and gives a wrong method for each mistake in `mistakes.KNOWN`.
It computes nothing until a method is called. A method gives None where it does not apply.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import partial, wraps
from itertools import product
from math import prod
from typing import Any

import reference as r
from grader.marking import AnyOf
from grader.problems.helpers.separation import METHODS, d_connected_wrongly, d_separated_wrongly
from reference.arithmetic import cells, shaped_like
from reference.dag import as_dag

Methods = dict[str, Callable[[], Any]]


def _any(answers: Iterable[Any]) -> AnyOf:
    return AnyOf(tuple(answers))


# Bayes' theorem


def _bayes(prior: Any, likelihood: Any, evidence: Any) -> Methods:
    def otherwise() -> Any:
        return (evidence - prior * likelihood) / (1 - prior)

    return {
        "inverse": lambda: likelihood,
        "forgot_to_normalise": lambda: prior * likelihood,
        "evidence_ignored": lambda: prior,
        "base_rate_ignored": lambda: r.conditional(likelihood / 2, (likelihood + otherwise()) / 2),
        "evidence": lambda: evidence,
        "complement": lambda: 1 - r.bayes(prior, likelihood, evidence),
    }


def _after_tests(
    prevalence: Any, sensitivity: Any, false_alarm: Any, results: Any = "+"
) -> Methods:
    def likelihood(rate: Any) -> Any:
        return prod(rate if result == "+" else 1 - rate for result in results)

    def by_bayes(id: str) -> Any:
        hit, other = likelihood(sensitivity), likelihood(false_alarm)
        return _bayes(prevalence, hit, r.positive_rate(prevalence, hit, other))[id]()

    def if_positive(value: Any) -> Any:
        return value if list(results) == ["+"] else None

    return {id: partial(by_bayes, id) for id in _bayes(None, None, None)} | {
        "specificity": lambda: r.after_tests(prevalence, sensitivity, 1 - false_alarm, results),
        "difference": lambda: if_positive(sensitivity - false_alarm),
        "one_minus_false_alarm": lambda: if_positive(1 - false_alarm),
        "evidence_left_out": lambda: _any(
            r.after_tests(prevalence, sensitivity, false_alarm, result)
            for result in results
            if len(results) > 1
        ),
    }


def _update(priors: Any, likelihoods: Any) -> Methods:
    def in_order() -> Any:
        return shaped_like(priors, r.arithmetic.aligned(priors, likelihoods, "the likelihoods"))

    return {
        "inverse": in_order,
        "forgot_to_normalise": lambda: r.joint_probabilities(priors, likelihoods),
        "evidence_ignored": lambda: priors,
        "base_rate_ignored": lambda: r.normalize(in_order()),
    }


def _conditional(both: Any, given: Any) -> Methods:
    return {
        "forgot_to_normalise": lambda: both,
        "evidence": lambda: given,
        "complement": lambda: 1 - r.conditional(both, given),
    }


def _total_probability(priors: Any, likelihoods: Any) -> Methods:
    def rates() -> list[Any]:
        return r.arithmetic.aligned(priors, likelihoods, "the likelihoods")

    return {
        "one_case_only": lambda: _any(cells(r.joint_probabilities(priors, likelihoods), "")),
        "likelihoods_added": lambda: sum(rates()),
        "weights_ignored": lambda: r.arithmetic.number(sum(rates())) / len(priors),
        "weights_swapped": lambda: (
            r.total_probability(priors, rates()[::-1]) if len(priors) == 2 else None
        ),
    }


def _positive_rate(prevalence: Any, sensitivity: Any, false_alarm: Any) -> Methods:
    return {
        "true_positives_only": lambda: prevalence * sensitivity,
        "unweighted_false_alarms": lambda: prevalence * sensitivity + false_alarm,
        "specificity": lambda: r.positive_rate(prevalence, sensitivity, 1 - false_alarm),
        "sensitivity": lambda: sensitivity,
    }


def _posterior(network: Any, query: Any, evidence: Any = None) -> Methods:
    def by_state(chance: Callable[[dict[str, Any]], Any]) -> Any:
        states = network.states[query]
        return {state: chance({query: state}) for state in states} if evidence else None

    def inverse() -> Any:
        return by_state(lambda event: network.probability(evidence, event))

    def without(left_out: str) -> Any:
        return network.posterior(query, {v: s for v, s in evidence.items() if v != left_out})

    def opposite() -> Any:
        right = network.posterior(query, evidence)
        return {state: 1 - p for state, p in right.items()} if len(right) == 2 else None

    return {
        "inverse": inverse,
        "forgot_to_normalise": lambda: by_state(lambda e: network.probability(e | evidence)),
        "evidence_ignored": lambda: network.posterior(query) if evidence else None,
        "base_rate_ignored": lambda: r.normalize(inverse()) if evidence else None,
        "evidence_left_out": lambda: _any(
            map(without, evidence if len(evidence or ()) > 1 else ())
        ),
        "complement": opposite,
    }


# Joint tables


def _axes(table: Any) -> list[int]:
    """How many values each variable has."""
    return [len(table), *_axes(table[0])] if isinstance(table, list | tuple) else []


def _marginal(joint: Any, keep: Any) -> Methods:
    def slices() -> list[Any]:
        kept = [keep] if isinstance(keep, int) else keep
        others = {axis: range(n) for axis, n in enumerate(_axes(joint)) if axis not in kept}
        chosen = (dict(zip(others, at, strict=True)) for at in product(*others.values()))
        return [r.table_slice(joint, evidence) for evidence in chosen]

    def other_axes() -> AnyOf:
        sizes = _axes(joint) if isinstance(keep, int) else []
        alike = (axis for axis, size in enumerate(sizes) if axis != keep and size == sizes[keep])
        return _any(r.marginal(joint, axis) for axis in alike)

    return {
        "other_axis": other_axes,
        "slice": lambda: _any(slices()),
        "conditional": lambda: _any(r.normalize(each) for each in slices() if any(each)),
    }


def _condition(joint: Any, evidence: Any) -> Methods:
    def asked() -> list[int]:
        return [axis for axis in range(len(_axes(joint))) if axis not in evidence]

    def inverse() -> Any:
        if len(asked()) != 1:
            return None
        both, own = r.table_slice(joint, evidence), r.marginal(joint, asked()[0])
        return list(map(r.conditional, both, own))

    def without(left_out: int) -> Any:
        rest = {axis: index for axis, index in evidence.items() if axis != left_out}
        free = sorted([*asked(), left_out])
        return r.marginal(r.condition(joint, rest), [free.index(axis) for axis in asked()])

    return {
        "forgot_to_normalise": lambda: r.table_slice(joint, evidence),
        "evidence_ignored": lambda: r.marginal(joint, asked()),
        "inverse": inverse,
        "evidence_left_out": lambda: _any(map(without, evidence if len(evidence) > 1 else ())),
    }


# d-separation


def _d_separated(edges: Any, x: Any, y: Any, given: Any = (), nodes: Any = ()) -> Methods:
    def wrongly(method: str) -> bool:
        return d_separated_wrongly(method, as_dag(edges, nodes), x, y, given)

    return {method: partial(wrongly, method) for method in METHODS}


def _d_connected_nodes(edges: Any, x: Any, given: Any = (), nodes: Any = ()) -> Methods:
    def wrongly(method: str) -> list[str] | None:
        return d_connected_wrongly(method, as_dag(edges, nodes), x, given)

    return {method: partial(wrongly, method) for method in METHODS}


# Counting parameters


def _sizes(sizes: Any) -> list[int]:
    return [2] * min(sizes, 1_000) if isinstance(sizes, int) else list(sizes)


def _cpt_rows(parent_states: Any) -> Methods:
    return {
        "sizes_added": lambda: sum(_sizes(parent_states)),
        "binary_parents": lambda: 2 ** len(_sizes(parent_states)),
    }


def _cpt_entries(states: Any, parent_states: Any) -> Methods:
    return {
        "sizes_added": lambda: states * sum(_sizes(parent_states)),
        "rows_only": lambda: r.cpt_rows(parent_states),
        "free_only": lambda: r.cpt_parameters(states, parent_states),
    }


def _cpt_parameters(states: Any, parent_states: Any) -> Methods:
    return {
        "every_cell": lambda: r.cpt_entries(states, parent_states),
        "one_subtracted": lambda: r.cpt_entries(states, parent_states) - 1,
        "sizes_added": lambda: (states - 1) * sum(_sizes(parent_states)),
        "rows_only": lambda: r.cpt_rows(parent_states) if states > 2 else None,
    }


def _joint_parameters(sizes: Any) -> Methods:
    return {
        "every_cell": lambda: r.joint_entries(sizes),
        "one_subtracted_from_each": lambda: prod(size - 1 for size in _sizes(sizes)),
        "sizes_added": lambda: _any([sum(_sizes(sizes)), sum(_sizes(sizes)) - 1]),
    }


def _network_parameters(edges: Any, states: Any = 2, nodes: Any = ()) -> Methods:
    def tables() -> list[tuple[int, list[int]]]:
        """Each node's number of states, with those of its parents."""
        dag = as_dag(edges, nodes)
        size = states if isinstance(states, Mapping) else dict.fromkeys(dag.nodes, states)
        return [(size[node], [size[parent] for parent in dag.parents(node)]) for node in dag.nodes]

    return {
        "every_cell": lambda: sum(r.cpt_entries(*table) for table in tables()),
        "one_subtracted": lambda: sum(r.cpt_entries(*table) - 1 for table in tables()),
        "priors_left_out": lambda: sum(r.cpt_parameters(n, up) for n, up in tables() if up),
        "full_table": lambda: r.joint_parameters([size for size, _ in tables()]),
    }


def _free_parameters(network: Any) -> Methods:
    def by_graph(id: str) -> Any:
        sizes = {node: len(states) for node, states in network.states.items()}
        return _network_parameters(network, sizes)[id]()

    return {id: partial(by_graph, id) for id in _network_parameters(None)}


FAMILIES: dict[str, Callable[..., Methods]] = {
    "bayes": _bayes,
    "after_tests": _after_tests,
    "update": _update,
    "conditional": _conditional,
    "total_probability": _total_probability,
    "positive_rate": _positive_rate,
    "posterior": _posterior,
    "marginal": _marginal,
    "condition": _condition,
    "d_separated": _d_separated,
    "d_connected_nodes": _d_connected_nodes,
    "cpt_rows": _cpt_rows,
    "cpt_entries": _cpt_entries,
    "cpt_parameters": _cpt_parameters,
    "joint_parameters": _joint_parameters,
    "network_parameters": _network_parameters,
    "free_parameters": _free_parameters,
}


def wrong_helpers(helper: str) -> dict[str, Callable[..., Any]]:
    """For each mistake of a family, what stands in for the helper when a student makes it."""
    family = FAMILIES[helper]

    def wrong_helper(id: str) -> Callable[..., Any]:
        @wraps(family)
        def wrong(*arguments: Any, **keywords: Any) -> Any:
            result = family(*arguments, **keywords)[id]()
            return AnyOf(()) if result is None else result

        return wrong

    ids = family(*[None] * len(inspect.signature(family).parameters))
    return {id: wrong_helper(id) for id in ids}
