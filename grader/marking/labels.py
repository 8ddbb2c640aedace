"""A spec refers to an option by its id, and a student by its label."""

from collections.abc import Callable, Mapping
from typing import Any

from grader.marking.marks import BadPart
from grader.quoting import did_you_mean, shorten
from reference.truth import as_truth


class Labels:
    """The labels of one part's options, in the order shown. `write` prints a spec's value."""

    def __init__(self, by_id: Mapping[Any, str], write: Callable[[Any], str] = str) -> None:
        self.by_id, self._write = by_id, write
        self._by_truth = {as_truth(id): by_id[id] for id in by_id if as_truth(id) is not None}

    def of(self, id: Any) -> str:
        """The label of one option. Raises `BadPart`."""
        for spelling in (id, self._write(id)):
            if not isinstance(spelling, list | dict) and spelling in self.by_id:
                return self.by_id[spelling]
        if id in self.by_id.values():
            return str(id)
        if as_truth(id) in self._by_truth:
            return self._by_truth[as_truth(id)]
        advice = did_you_mean(id, self.by_id) or f": {shorten(self._write(list(self.by_id)))}"
        raise BadPart(f"{shorten(self._write(id))!r} is not among the options{advice}")

    def for_ids(self, value: Any) -> Any:
        """The value with each id in it replaced by its label."""
        return _renamed(value, lambda id: self.by_id.get(id, self._by_truth.get(as_truth(id), id)))

    def to_ids(self, value: Any) -> Any:
        """The value with each label in it replaced by its id."""
        ids = {label: id for id, label in self.by_id.items()}
        return _renamed(value, lambda label: ids.get(label, label))


def _renamed(value: Any, rename: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {rename(name): _renamed(inner, rename) for name, inner in value.items()}
    if isinstance(value, frozenset) or type(value) in (list, tuple):
        return type(value)(_renamed(inner, rename) for inner in value)
    return rename(value)
