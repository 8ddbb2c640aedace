"""The words of the spec language, each with a line of help, for an editor to complete."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import cache
from typing import Any, NamedTuple

from grader.explorers import PAGES, explorer_of
from grader.marking import KINDS
from grader.problems.helpers import HELPERS
from grader.problems.language.compiler import CONSTANTS
from grader.problems.language.values import NUMBERS
from grader.problems.language.writing import write
from grader.problems.mistakes import KNOWN
from grader.problems.schema import TOPICS, MistakeFields, PartFields, SpecFields

# The docstrings of these records are missing, or are about something else.
_RECORDS = {
    "Piece": "One piece of a curve.",
    "Gaussian": "The record of N(mean, variance).",
    "Beta": "The record of Beta(α, β).",
    "Network": "A network from a list of nodes.",
}


class Word(NamedTuple):
    """`group` says where it goes. It is a field of a "spec", "part" or "mistake", or of a part of
    one kind ("part:code"); or a "kind", "helper", "constant", "topic", "explorer" or "mistake id".
    """

    name: str
    group: str
    usage: str
    help: str


@cache
def vocabulary() -> list[Word]:
    return list(_words())


def _words() -> Iterator[Word]:
    for group, model in (("spec", SpecFields), ("part", PartFields), ("mistake", MistakeFields)):
        for field in fields(model):
            yield Word(field.name, group, f"{field.name}:", field.metadata["help"])
    for name, kind in KINDS.items():
        yield Word(name, "kind", f"kind: {name}", _summary(inspect.getmodule(kind)))
        for own, declared in kind.fields.items():
            yield Word(own, f"part:{name}", f"{own}:", declared.help)
    for name, helper in HELPERS.items():
        yield Word(name, "helper", _usage(name, helper), _RECORDS.get(name) or _summary(helper))
    for name, value in CONSTANTS.items():
        meaning = f"The condition {str(value).lower()}." if type(value) is bool else f"{value:.6g}"
        yield Word(name, "constant", name, meaning)
    yield from (Word(id, "topic", f"topic: {id}", title) for id, title in TOPICS.items())
    yield from (Word(id, "explorer", f"explore: {id}", explorer_of(id).summary) for id in PAGES)
    yield from (Word(id, "mistake id", f"{id}:", named.title) for id, named in KNOWN.items())


def _summary(documented: object) -> str:
    return " ".join((inspect.getdoc(documented) or "").partition("\n\n")[0].split())


def _usage(name: str, helper: Callable[..., Any]) -> str:
    """
    >>> _usage("flip", HELPERS["flip"])
    'flip(p=0.5)'
    """

    def argument(parameter: inspect.Parameter) -> str:
        default, stars = parameter.default, str(parameter).partition(parameter.name)[0]
        if default is parameter.empty:
            return stars + parameter.name
        is_number = isinstance(default, NUMBERS)
        return f"{parameter.name}={write(default) if is_number else repr(default)}"

    return f"{name}({', '.join(map(argument, inspect.signature(helper).parameters.values()))})"
