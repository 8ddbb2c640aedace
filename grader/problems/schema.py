"""The fields of a spec. Every scalar arrives as text."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Literal, cast

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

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

Prose = Annotated[str, StringConstraints(pattern=r"\S", max_length=MAX_TEXT)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Fields(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class MistakeFields(Fields):
    answer: Any = Field(None, description="What the wrong method gives.")
    say: Prose | None = Field(None, description="What the student is told: the likely cause.")
    when: Any = Field(None, description="A condition for the problems to which it applies.")


class PartFields(Fields):
    ask: Prose = Field(description="The question.")
    kind: str = Field(description="What sort of answer it takes, such as probability or choice.")
    answer: Any = Field(description="The key, from the params and earlier parts.")
    accept: Any = Field(None, description="A condition on `answer`, where several are right.")
    options: Any = Field(None, description="The options to choose from.")
    outcomes: Any = Field(None, description="The outcomes of a distribution.")
    names: Any = Field(None, description="The names that the answer is made of.")
    shuffle: bool = Field(True, description="`no` keeps the options in their order.")
    tolerance: Any = Field(None, description="How close is close enough: 5%, exact, {digits: 4}.")
    weight: int = Field(1, ge=1, le=100, description="Its share of the problem's score.")
    hints: list[Prose] = Field([], max_length=MAX_LISTED, description="Opened one at a time.")
    diagnose: Any = Field(
        None, description="`yes` adds the usual mistakes for the answer's helper."
    )
    mistakes: dict[Label, MistakeFields] = Field(
        {}, max_length=MAX_LISTED, description="A line each: `id: answer => explanation`."
    )


class SpecFields(Fields):
    format: int = Field(FORMAT, ge=1, description="The version of the spec format.")
    title: Label = Field(description="The exercise's name, in plain text.")
    topic: Label | None = Field(None, description="Its heading in lists; by default its folder.")
    difficulty: Literal["easy", "medium", "hard"] = Field(
        "medium", description="easy, medium or hard."
    )
    order: int = Field(100, ge=0, le=10_000, description="Its place in the topic, lowest first.")
    stories: list[dict[str, Any]] = Field(
        [], max_length=MAX_STORIES, description="Cover stories. One is drawn, as `story`."
    )
    params: dict[str, Any] = Field(
        {}, max_length=MAX_PARAMS, description="A name and an expression each, perhaps random."
    )
    require: list[Any] = Field(
        [], max_length=MAX_LISTED, description="Conditions. Numbers are drawn until all hold."
    )
    statement: Prose = Field(description="The problem: Markdown with $TeX$ and {{ holes }}.")
    parts: dict[str, PartFields] = Field(
        min_length=1, max_length=MAX_PARTS, description="The questions, each under an id."
    )
    solution: Prose | None = Field(None, description="The worked solution.")
    explore: Any = Field(None, description="The explorer that the solution links to.")


_FIELDS_AT_DEPTH: dict[int, type[Fields]] = {1: SpecFields, 3: PartFields, 5: MistakeFields}
_MAPPING = "expected fields of the form `name: value`, each on its own indented line"
_MESSAGES = {
    "missing": "this field is required",
    "model_type": _MAPPING,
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
        return SpecFields.model_validate(_tidied(document, (), document.data))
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
    fields = model.model_fields
    optional = {name for name, field in fields.items() if not field.is_required()}
    kept = {name: value for name, value in data.items() if value != "" or name not in optional}
    if isinstance(kept.get("hints"), str):  # a lone hint needs no list
        document.passages[(*path, "hints", 0)] = document.passages[(*path, "hints")]
        kept["hints"] = [kept["hints"]]
    for name in _kind_fields(data) if "kind" in fields else ():  # the loader reads these
        kept.pop(name, None)
    for group in {"parts", "mistakes"} & fields.keys():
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
        known = list(_FIELDS_AT_DEPTH[len(path)].model_fields)
        if "kind" in known:
            known += _kind_fields(written_part(document, str(path[1])))
        advice = did_you_mean(path[-1], known) or f"; the fields here are {', '.join(known)}"
        return document.place(path).error(f"unknown field{advice}")
    fallback = error["msg"].replace("Input should be", "expected")
    place = document.place(path)
    if _MESSAGES.get(error["type"]) == _MAPPING and path in document.passages:
        place = document.passages[path].at()  # such as the only field, without its colon
    return place.error(_MESSAGES.get(error["type"], fallback))
