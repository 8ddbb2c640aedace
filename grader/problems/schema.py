"""The fields of a spec. Every scalar arrives as text.

They are validated by pydantic's core, since importing all of pydantic takes a quarter of a short
command's time.
"""
# ruff: noqa: RUF009 (`_required` and `_optional` give a dataclass's `field`)

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, cast

from pydantic_core import CoreSchema, ErrorDetails, SchemaValidator, ValidationError
from pydantic_core import core_schema as core

from grader.marking import KINDS
from grader.problems.document import Document, Path
from grader.problems.errors import SpecError
from grader.problems.language.budget import MAX_TEXT
from grader.problems.language.syntax import without_strings
from grader.problems.slips import SPLIT
from grader.quoting import did_you_mean

FORMAT = 1  # of a spec; one that has no number is of format 1
MAX_PARAMS = 60
MAX_PARTS = 20
MAX_LISTED = 26  # requirements, and the hints, mistakes or options of one part
MAX_STORIES = 100

TOPICS: Mapping[str, str] = {
    "foundations": "Plausibility and the axioms",
    "distributions": "Distributions",
    "joint": "Joint distributions and conditioning",
    "bayes": "Bayes' theorem",
    "updating": "Updating on data",
    "networks": "Bayesian networks",
    "inference": "Factors and inference",
    "independence": "Conditional independence",
    "building": "Building a network",
    "programming": "Programming",
    "other": "Other exercises",
}

NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,39}")

_ANY = core.any_schema()
_PROSE = core.str_schema(pattern=r"\S", max_length=MAX_TEXT)
_LABEL = core.str_schema(strip_whitespace=True, min_length=1, max_length=200)


def _required(schema: CoreSchema, help: str) -> Any:
    return field(metadata={"schema": schema, "help": help})


def _optional(schema: CoreSchema, help: str, default: Any = None) -> Any:
    return _required(core.with_default_schema(schema, default=default), help)


def _schema_of(model: type[Any]) -> CoreSchema:
    known = {each.name: core.typed_dict_field(each.metadata["schema"]) for each in fields(model)}
    given = core.typed_dict_schema(known, extra_behavior="forbid")
    return core.no_info_after_validator_function(lambda values: model(**values), given)


def _named(value: CoreSchema, most: int, least: int = 0) -> CoreSchema:
    return core.dict_schema(core.str_schema(), value, min_length=least, max_length=most)


@dataclass(frozen=True)
class MistakeFields:
    answer: Any = _optional(_ANY, "What the wrong method gives.")
    say: str | None = _optional(_PROSE, "What the student is told: the likely cause.")
    when: Any = _optional(_ANY, "A condition for the problems to which it applies.")


@dataclass(frozen=True)
class PartFields:
    ask: str = _required(_PROSE, "The question.")
    kind: str = _required(
        core.str_schema(), "What sort of answer it takes, such as probability or choice."
    )
    answer: Any = _required(_ANY, "The key, from the params and earlier parts.")
    accept: Any = _optional(_ANY, "A condition on `answer`, where several are right.")
    options: Any = _optional(_ANY, "The options to choose from.")
    outcomes: Any = _optional(_ANY, "The outcomes of a distribution.")
    names: Any = _optional(_ANY, "The names that the answer is made of.")
    shuffle: bool = _optional(core.bool_schema(), "`no` keeps the options in their order.", True)
    tolerance: Any = _optional(_ANY, "How close is close enough: 5%, exact, {digits: 4}.")
    weight: int = _optional(core.int_schema(ge=1, le=100), "Its share of the problem's score.", 1)
    hints: Sequence[str] = _optional(
        core.list_schema(_PROSE, max_length=MAX_LISTED), "Opened one at a time.", []
    )
    diagnose: Any = _optional(_ANY, "`yes` adds the usual mistakes for the answer's helper.")
    mistakes: Mapping[str, MistakeFields] = _optional(
        core.dict_schema(_LABEL, _schema_of(MistakeFields), max_length=MAX_LISTED),
        "A line each: `id: answer => explanation`.",
        {},
    )


@dataclass(frozen=True)
class SpecFields:
    format: int = _optional(core.int_schema(ge=1), "The version of the spec format.", FORMAT)
    title: str = _required(_LABEL, "The exercise's name, in plain text.")
    topic: str | None = _optional(_LABEL, "Its heading in lists; by default its folder.")
    difficulty: str = _optional(
        core.literal_schema(["easy", "medium", "hard"]), "easy, medium or hard.", "medium"
    )
    order: int = _optional(
        core.int_schema(ge=0, le=10_000), "Its place in the topic, lowest first.", 100
    )
    stories: Sequence[dict[str, Any]] = _optional(
        core.list_schema(core.dict_schema(), max_length=MAX_STORIES),
        "Cover stories. One is drawn, as `story`.",
        [],
    )
    params: Mapping[str, Any] = _optional(
        _named(_ANY, MAX_PARAMS), "A name and an expression each, perhaps random.", {}
    )
    require: Sequence[Any] = _optional(
        core.list_schema(max_length=MAX_LISTED), "Conditions. Numbers are drawn until all hold.", []
    )
    statement: str = _required(_PROSE, "The problem: Markdown with $TeX$ and {{ holes }}.")
    parts: Mapping[str, PartFields] = _required(
        _named(_schema_of(PartFields), MAX_PARTS, least=1), "The questions, each under an id."
    )
    solution: str | None = _optional(_PROSE, "The worked solution.")
    explore: Any = _optional(_ANY, "The explorer that the solution links to.")


_VALIDATOR = SchemaValidator(_schema_of(SpecFields))
_FIELDS_AT_DEPTH: dict[int, type[Any]] = {1: SpecFields, 3: PartFields, 5: MistakeFields}
_MAPPING = "expected fields of the form `name: value`, each on its own indented line"
_MESSAGES = {
    "missing": "this field is required",
    "dict_type": _MAPPING,
    "list_type": "expected a list, each item on its own line after `- `",
    "string_type": "expected text; if it has brackets or ': ', put it on its own line after >",
    "string_pattern_mismatch": "this must not be empty",
    "string_too_short": "this must not be empty",
    "too_short": "this must not be empty",
    "int_parsing": "expected a whole number",
    "bool_parsing": "expected yes or no",
}


def read_fields(document: Document) -> SpecFields:
    _check_format(document)
    try:
        return cast(SpecFields, _VALIDATOR.validate_python(_tidied(document, (), document.data)))
    except ValidationError as invalid:
        # A misspelt field is also a missing one, and the misspelling is the cause.
        error = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise _explain(error, document) from invalid


def _check_format(document: Document) -> None:
    """This comes first, since a later format may have fields that are unknown here."""
    written = document.data.get("format") if isinstance(document.data, dict) else None
    if re.fullmatch(r"[0-9]{1,9}", str(written)) and int(str(written)) > FORMAT:
        message = f"this grader reads specs up to format {FORMAT}; upgrade it to read this one"
        raise document.place(("format",)).error(message)


def _tidied(document: Document, path: Path, data: Any) -> Any:
    """An optional field with nothing after its colon is the same as one left out."""
    model = _FIELDS_AT_DEPTH[len(path) + 1]
    if model is MistakeFields and not isinstance(data, dict) and path in document.passages:
        data = _one_line_mistake(document, path)
    if not isinstance(data, dict):
        return data
    known = {each.name: each.metadata["schema"] for each in fields(model)}
    optional = {name for name, schema in known.items() if "default" in schema}
    kept = {name: value for name, value in data.items() if value != "" or name not in optional}
    if isinstance(kept.get("hints"), str):  # a lone hint needs no list
        document.passages[(*path, "hints", 0)] = document.passages[(*path, "hints")]
        kept["hints"] = [kept["hints"]]
    for name in _kind_fields(data) if "kind" in known else ():  # the loader reads these
        kept.pop(name, None)
    for group in {"parts", "mistakes"} & known.keys():
        if isinstance(members := kept.get(group), dict):
            kept[group] = {
                id: _tidied(document, (*path, group, id), one) for id, one in members.items()
            }
    return kept


def _one_line_mistake(document: Document, path: Path) -> dict[str, str]:
    """`answer when condition => say`, as the fields that it stands for."""
    passage = document.passages[path]
    head, arrow, _ = passage.text.partition("=>")
    when = re.search(r"(?<!\S)when\s", without_strings(head))
    pieces = {"answer": passage.slice(0, when.start() if when else len(head))}
    if when:
        pieces["when"] = passage.slice(when.end(), len(head))
    if arrow:
        pieces["say"] = passage.slice(len(head) + len(arrow))
    for name, piece in pieces.items():
        document.passages[(*path, name)] = replace(piece, text=piece.text.strip())
    return {name: piece.text.strip() for name, piece in pieces.items()}


def written_part(document: Document, id: str) -> dict[str, Any]:
    """A part's fields as they were written, with those of its kind."""
    return cast(dict[str, Any], cast(Any, document.data)["parts"][id])


def _kind_fields(part: dict[str, Any]) -> list[str]:
    """The fields that a part's kind adds. For an unknown kind, any that some kind adds."""
    kind = KINDS.get(str(part.get("kind")))
    return [name for each in ([kind] if kind else KINDS.values()) for name in each.fields]


def _explain(error: ErrorDetails, document: Document) -> SpecError:
    path = error["loc"]
    if path in document.without_colon:
        return document.place(path).error(SPLIT)
    if error["type"] == "extra_forbidden":
        known = [each.name for each in fields(_FIELDS_AT_DEPTH[len(path)])]
        if "kind" in known:
            known += _kind_fields(written_part(document, str(path[1])))
        advice = did_you_mean(path[-1], known) or f"; the fields here are {', '.join(known)}"
        return document.place(path).error(f"unknown field{advice}")
    fallback = error["msg"].replace("Input should be", "expected")
    place = document.place(path)
    if _MESSAGES.get(error["type"]) == _MAPPING and path in document.passages:
        place = document.passages[path].at()  # such as the only field, without its colon
    return place.error(_MESSAGES.get(error["type"], fallback))
