"""The cases on which a function is marked, and the groups that earn credit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from grader.errors import InputError
from grader.lazy import lazy
from grader.marking.marks import BadPart
from grader.marking.programs.values import plain

Inputs = dict[str, Any]  # by name, as a spec's values
Draw = Callable[[Random], Inputs]
Method = Callable[[Inputs], Any]  # the key, or a mistake

LEAST_CASES = 100  # in all groups together
# Each setting of a group as (usual, least, most).
_SETTINGS = {"cases": (100, 1, 1_000), "seconds": (2, 0.1, 20), "weight": (1, 1, 100)}
MAX_GROUPS = 8


class Case:
    def __init__(self, inputs: Inputs, names: Sequence[str], key: Method) -> None:
        self.inputs, self._key = inputs, key
        self.arguments = tuple(plain(inputs[name]) for name in names)

    @lazy
    def expected(self) -> Any:
        return self._key(self.inputs)

    @lazy
    def size(self) -> int:
        return len(repr(self.arguments))

    def result_of(self, mistake: Method) -> Any:
        """None where the wrong method does not apply, or breaks down, as by dividing by zero."""
        try:
            return mistake(self.inputs)
        except InputError:
            return None


@dataclass(frozen=True, slots=True)
class Group:
    """Cases that are run together, and earn their credit only if all of them pass."""

    name: str
    draw: Draw
    edge_cases: Sequence[Draw]
    cases: int
    seconds: float  # of processor time, for all its cases
    weight: int


def read_groups(fields: Mapping[str, Any]) -> list[Group]:
    """A part's own `cases` and `seconds` hold for each group that does not give its own."""
    written = fields.get("groups") or {"": {}}
    if len(written) > MAX_GROUPS:
        raise BadPart(f"a part may have {MAX_GROUPS} groups")
    groups, edge_cases = [], fields.get("edge_cases", [])
    for name, own in written.items():
        given = {**fields, **own}
        count, seconds, weight = (_setting(setting, given) for setting in _SETTINGS)
        edge_cases = [*edge_cases, *own.get("edge_cases", [])]
        groups.append(Group(name, given["inputs"], edge_cases, count, float(seconds), weight))
        edge_cases = []  # the part's own go with the first group
    if sum(group.cases for group in groups) < LEAST_CASES:
        raise BadPart(f"a function is marked on at least {LEAST_CASES} cases in all")
    return groups


def _setting(name: str, given: Mapping[str, Any]) -> Any:
    usual, least, most = _SETTINGS[name]
    value = plain(given.get(name, usual))
    is_whole = name != "seconds"
    if type(value) not in (int, int if is_whole else float) or not least <= value <= most:
        raise BadPart(f"`{name}` is a {'whole ' * is_whole}number from {least} to {most:,}")
    return value
