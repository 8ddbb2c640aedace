"""What may follow a dot. Anything that is not listed here is out of a spec's reach."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from grader.problems.errors import Fault
from grader.problems.language.guarding import guarded
from grader.problems.language.operators import entry
from grader.problems.language.values import admit, describe
from grader.problems.language.writing import join
from grader.quoting import did_you_mean
from reference import DAG, Beta, Factor, Gaussian, Junction, Network, Node, Path, Piece

FIELDS: dict[type, tuple[str, ...]] = {
    Beta: ("alpha", "beta"),
    Gaussian: ("mean", "variance"),
    Piece: ("low", "high", "coefficients"),
    Path: ("nodes", "edges", "junctions", "active", "text", "reason"),
    Junction: ("node", "kind", "observed", "observed_descendants", "active", "reason"),
    DAG: ("nodes", "edges"),
    Node: ("name", "states", "parents", "rows"),
    Network: ("nodes", "edges", "states", "tables", "free_parameters"),
    Factor: ("variables", "states", "values", "table"),
}

_RELATIVES = ("parents", "children", "ancestors", "descendants", "d_separated")
METHODS: dict[type, tuple[str, ...]] = {
    str: ("join", "lower", "upper", "split", "startswith", "endswith"),
    list: ("index", "count"),
    tuple: ("index", "count"),
    dict: ("keys", "values", "items", "get"),
    DAG: _RELATIVES,
    Network: (*_RELATIVES, "posterior", "probability", "factor"),
    Factor: ("value", "marginal", "marginalize", "condition", "normalize"),
}


def public(name: str) -> str:
    if name.startswith("_"):
        raise Fault(f"the attribute {name!r} is not allowed in a spec")
    return name


def field(value: Any, name: str) -> Any:
    if type(value) is dict:
        return entry(value, name)
    return admit(getattr(value, _listed(FIELDS, value, name, "field")))


def method(value: Any, name: str) -> Callable[..., Any]:
    bound: Callable[..., Any] = getattr(value, _listed(METHODS, value, name, "method"))
    if name == "join":
        return partial(join, value)
    if type(value) is dict and name != "get":
        return lambda: list(bound())
    if type(value) in (str, list, tuple, dict):
        return bound
    return partial(_guarded(getattr(type(value), name)), value)


@cache
def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    return guarded(method, checks_types=True)


def _listed(table: dict[type, tuple[str, ...]], value: Any, name: str, what: str) -> str:
    allowed = table.get(type(value), ())
    if name not in allowed:
        advice = did_you_mean(name, allowed) or f"; it has {', '.join(allowed)}" * bool(allowed)
        raise Fault(f"{describe(value)} has no {what} {name!r}{advice}")
    return name
