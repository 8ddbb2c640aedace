"""What an explorer is: some fields, and a function from their values to a result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import urlencode

from grader.errors import InputError
from grader.explorers.fields import Field
from grader.rendering import Output, Template, Text, Value, rounded
from reference import ModelError
from reference.arithmetic import Number


@dataclass
class State:
    """The fields in use, each with its text and then either its value or what is wrong with it."""

    fields: list[Field] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Any:
        return self.values[name]

    def link(self, **changes: str) -> str:
        """The address of this state with some changes. Defaults are left out."""
        defaults = {each.name: each.default for each in self.fields}
        texts = self.texts | changes
        return "?" + urlencode({name: t for name, t in texts.items() if t != defaults.get(name)})


@dataclass(frozen=True)
class Result:
    headline: Text  # a screen reader announces it whenever it changes
    sections: Mapping[str, Sequence[Output]] = field(default_factory=dict)
    actions: Mapping[str, str] = field(default_factory=dict)  # label -> address
    failed: bool = False


@dataclass(frozen=True)
class Explorer:
    title: str
    summary: str
    topics: Sequence[str]
    fields: Sequence[Field]
    show: Callable[[State], Result]
    examples: Mapping[str, Mapping[str, str]]  # something to try -> its fields

    def run(self, query: Mapping[str, Sequence[str]]) -> tuple[State, Result]:
        state = self.read(query)
        if state.errors:
            labels = {each.name: each.label for each in state.fields}
            return state, _failure(" ".join(f"{labels[n]}: {e}" for n, e in state.errors.items()))
        try:
            result = self.show(state)
            for block in (block for blocks in result.sections.values() for block in blocks):
                _ = block.html  # a figure that cannot be drawn fails here, not in the template
        except (InputError, ModelError) as error:
            message = str(error).rstrip(".")
            return state, _failure(f"{message[:1].upper()}{message[1:]}.")
        return state, result

    def read(self, query: Mapping[str, Sequence[str]]) -> State:
        state, query = State(), {"kind": [self._likely_tab(query)], **query}
        for each in self.fields:
            if each.tabs and state.values.get("kind") not in each.tabs:
                continue
            state.fields.append(each)
            text = state.texts[each.name] = each.text(query.get(each.name, [each.default]))
            try:
                state.values[each.name] = each.read(text, state.values)
            except InputError as error:
                state.errors[each.name] = str(error)
        return state

    def _likely_tab(self, query: Mapping[str, Sequence[str]]) -> str:
        """The default tab, unless more of the fields sent belong to another."""
        votes = [tab for each in self.fields if each.name in query for tab in each.tabs]
        return max([self.fields[0].default, *votes], key=votes.count)


def _failure(message: str) -> Result:
    return Result(Text.literal(message), failed=True)


def say(source: str, *values: Value) -> Text:
    """Markdown, with a value in place of each `@`."""
    return _template(source).fill(values)


def approximately(p: Number) -> str:
    """For the result of a calculation in floats, in which even 0 and 1 may not be exact."""
    return f"≈ {rounded(p)}"


@cache
def _template(source: str) -> Template:
    return Template(source.split("@"))
