"""Keys of parts that have several right answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from grader.marking.marks import BadPart


@dataclass(frozen=True, slots=True)
class AnyOf:
    """Each of these answers is right. The first is the model answer."""

    answers: tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Satisfying:
    """Any answer that passes `test` is right, and `example` is the model answer.

    The test gets the value that `Kind.read` gives. If it raises a `ValueError`, as `reference`
    does for a separator that holds one of the two ends, the answer is not right.
    """

    test: Callable[[Any], object]
    example: Any

    def accepts(self, value: object) -> bool:
        try:
            return bool(self.test(value))
        except ValueError:
            return False


def alternatives(key: Any) -> tuple[Any, ...]:
    """The right answers that a key lists."""
    if isinstance(key, AnyOf):
        return key.answers
    return (key.example if isinstance(key, Satisfying) else key,)


def example(key: Any) -> Any:
    """One right answer, which is the value that later parts use."""
    return alternatives(key)[0]


def converted(key: Any, convert: Callable[[Any], Any]) -> Any:
    """The same key, with each answer that it lists converted."""
    if isinstance(key, AnyOf):
        if not key.answers:
            raise BadPart("the list of right answers is empty")
        return AnyOf(tuple(map(convert, key.answers)))
    if isinstance(key, Satisfying):
        return Satisfying(key.test, convert(key.example))
    return convert(key)
