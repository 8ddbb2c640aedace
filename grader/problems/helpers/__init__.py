"""The functions that a spec may call. docs/helpers.md lists them all."""

from collections.abc import Callable
from typing import Any

import reference
from grader.problems.helpers import basics, chance, figures, formats, separation

Helpers = dict[str, Callable[..., Any]]


def _by_name(functions: list[Any]) -> Helpers:
    return {function.__name__.rstrip("_"): function for function in functions}


def _is_for_specs(member: object) -> bool:
    return callable(member) and not (isinstance(member, type) and issubclass(member, Exception))


# Two names are taken by helpers that specs need more often; two records are only ever results.
_RENAMED = {"joint_table": "network_joint", "sample": "network_sample"}
_REFERENCE = {
    _RENAMED.get(name, name): member
    for name in reference.__all__
    if _is_for_specs(member := getattr(reference, name)) and name not in ("Path", "Junction")
}

GROUPS: dict[str, Helpers] = {
    "Random": _by_name([*chance.HELPERS, separation.random_separation]),
    "Numbers and lists": _by_name(basics.HELPERS),
    "Text": _by_name(formats.HELPERS),
    "Tables and figures": _by_name(figures.HELPERS),
    "Wrong methods on graphs": _by_name(separation.HELPERS),
    "Probability": _REFERENCE,
}
HELPERS: Helpers = {name: helper for group in GROUPS.values() for name, helper in group.items()}
RANDOM = frozenset([*GROUPS["Random"], "network_sample"])
