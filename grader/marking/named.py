"""What the kinds with options share."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any

from grader.lazy import lazy
from grader.marking.decimals import describe
from grader.marking.kind import Kind, Value
from grader.marking.labels import Labels
from grader.marking.marks import BadPart, Unreadable
from grader.marking.reading.names import Names, Token, without_label
from grader.marking.tolerance import Tolerance


class Named(Kind[Value]):
    """A kind whose answers mention its options."""

    has_options = True

    @lazy
    def names(self) -> Names:
        return Names(self.options)

    def from_spec(self, value: Any, labels: Labels) -> Any:
        return labels.for_ids(value)

    def to_spec(self, value: Value, computed: Any, labels: Labels) -> Any:
        return labels.to_ids(value)

    def option(self, value: object) -> str:
        """The option that a spec's value stands for."""
        if str(value) not in self.options:
            raise BadPart(f"{describe(value)} is not one of the options: {', '.join(self.options)}")
        return str(value)


class Structure(Named[Value]):
    """A kind whose answers are built from names. A spec may give a key as it would be typed."""

    def parse(self, text: str) -> tuple[Value, str]:
        value = self.from_tokens(without_label(self.names.scan(text)))
        return value, self.spell(value)

    def convert(self, value: Any) -> Value:
        if not isinstance(value, str):
            return self.from_items(value)
        try:
            return self.parse(value)[0]
        except Unreadable as error:
            raise BadPart(f"{describe(value)} is not a {self.name}. {error}") from None

    @abstractmethod
    def from_tokens(self, tokens: list[Token]) -> Value:
        """The value of typed text. Raises `Unreadable`."""

    @abstractmethod
    def from_items(self, value: Any) -> Value:
        """The value of a collection that a spec computed. Raises `BadPart`."""

    def in_order(self, names: Iterable[str]) -> list[str]:
        return sorted(names, key=self.options.index)


class Arrangement(Structure[Value]):
    """A structure over all of the names. They are shown sorted: a spec tends to list them in an
    order that would give the key away."""

    def __init__(self, options: Iterable[object] = (), tolerance: Tolerance | None = None) -> None:
        super().__init__(options, tolerance)
        self.options.sort(key=_alphabetical)

    @property
    def advice(self) -> str:
        return f"{self.details} The names are {', '.join(self.options)}."

    def widget(self) -> dict[str, Any]:
        return {"names": self.options}


def items(value: Any, what: str) -> list[Any]:
    """The members of a collection that a spec computed."""
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        raise BadPart(f"expected a list of {what}, not {describe(value)}")
    return list(value)


def _alphabetical(name: str) -> tuple[str, str]:
    """Puts X2 before X10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold()), name
