"""The fields of a spec. Every scalar arrives as text."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, cast

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError
from pydantic_core import ErrorDetails

from grader.marking import KINDS
from grader.problems.document import Document
from grader.problems.errors import SpecError
from grader.problems.language.budget import MAX_TEXT
from grader.quoting import did_you_mean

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

Prose = Annotated[str, StringConstraints(pattern=r"\S", max_length=MAX_TEXT)]
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Fields(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class MistakeFields(Fields):
    answer: Any
    say: Prose | None = None
    when: Any = None


class PartFields(Fields):
    ask: Prose
    kind: str
    answer: Any
    accept: Any = None
    options: Any = None
    outcomes: Any = None
    names: Any = None
    shuffle: bool = True
    tolerance: Any = None
    weight: int = Field(1, ge=1, le=100)
    hints: list[Prose] = Field([], max_length=MAX_LISTED)
    mistakes: dict[Label, MistakeFields] = Field({}, max_length=MAX_LISTED)


class SpecFields(Fields):
    title: Label
    topic: Label = "other"
    difficulty: Literal["easy", "medium", "hard"] = "medium"
    order: int = Field(100, ge=0, le=10_000)
    stories: list[dict[str, Any]] = Field([], max_length=MAX_STORIES)
    params: dict[str, Any] = Field({}, max_length=MAX_PARAMS)
    require: list[Any] = Field([], max_length=MAX_LISTED)
    statement: Prose
    parts: dict[str, PartFields] = Field(min_length=1, max_length=MAX_PARTS)
    solution: Prose | None = None
    explore: dict[str, Any] = Field({}, max_length=MAX_LISTED)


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
    try:
        return SpecFields.model_validate(_without_blanks(document.data, 1))
    except ValidationError as invalid:
        # A misspelt field is also a missing one, and the misspelling is the cause.
        error = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise _explain(error, document) from invalid


def _without_blanks(data: Any, depth: int) -> Any:
    """An optional field with nothing after its colon is the same as one left out."""
    if not isinstance(data, dict):
        return data
    fields = _FIELDS_AT_DEPTH[depth].model_fields
    optional = {name for name, field in fields.items() if not field.is_required()}
    kept = {name: value for name, value in data.items() if value != "" or name not in optional}
    for name in _kind_fields(data) if "kind" in fields else ():  # the loader reads these
        kept.pop(name, None)
    for group in {"parts", "mistakes"} & fields.keys():
        if isinstance(members := kept.get(group), dict):
            kept[group] = {id: _without_blanks(one, depth + 2) for id, one in members.items()}
    return kept


def written_part(document: Document, id: str) -> dict[str, Any]:
    """A part's fields as they were written, with those of its kind."""
    return cast(dict[str, Any], cast(Any, document.data)["parts"][id])


def _kind_fields(part: dict[str, Any]) -> list[str]:
    """The fields that a part's kind adds. For an unknown kind, any that some kind adds."""
    kind = KINDS.get(str(part.get("kind")))
    return [name for each in ([kind] if kind else KINDS.values()) for name in each.fields]


def _explain(error: ErrorDetails, document: Document) -> SpecError:
    path = error["loc"]
    if error["type"] == "extra_forbidden":
        known = list(_FIELDS_AT_DEPTH[len(path)].model_fields)
        if "kind" in known:
            known += _kind_fields(written_part(document, str(path[1])))
        advice = did_you_mean(path[-1], known) or f"; the fields here are {', '.join(known)}"
        return document.place(path).error(f"unknown field{advice}")
    fallback = error["msg"].replace("Input should be", "expected")
    return document.place(path).error(_MESSAGES.get(error["type"], fallback))
