"""The functions that a spec may call. docs/helpers.md lists them all."""

from collections.abc import Callable
from typing import Any

from grader.problems.files import Files
from grader.problems.helpers import basics, chance, figures, formats, probability, separation
from grader.problems.language.guarding import guarded

Helpers = dict[str, Callable[..., Any]]


def _by_name(functions: list[Any]) -> Helpers:
    return {f.__name__.rstrip("_"): f if f in basics.PYTHONS else guarded(f) for f in functions}


GROUPS: dict[str, Helpers] = {
    "Random": _by_name([*chance.HELPERS, separation.random_separation]),
    "Numbers and lists": _by_name(basics.HELPERS),
    "Text": _by_name(formats.HELPERS),
    "Tables and figures": _by_name(figures.HELPERS),
    "Wrong methods on graphs": _by_name(separation.HELPERS),
    "Probability": probability.HELPERS,
    "Files": {"read_network": Files().read_network},  # each spec gets its own files
}
HELPERS: Helpers = {name: helper for group in GROUPS.values() for name, helper in group.items()}
RANDOM = frozenset([*GROUPS["Random"], "network_sample"])
