"""docs/authoring.md is enough to write a spec from, and its examples work."""

import re
from pathlib import Path

import pytest

from grader.marking import KINDS
from grader.problems import TOPICS, check, parse_exercise
from grader.problems.families import FAMILIES, wrong_helpers
from grader.problems.helpers import HELPERS
from grader.problems.language.members import FIELDS, METHODS
from grader.problems.language.writing import write
from grader.problems.library import FilesBeside
from grader.problems.schema import MistakeFields, PartFields, SpecFields
from tests.problems.specs import evaluate

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "authoring.md").read_text(encoding="utf-8")
SPECS = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
EXAMPLES = re.findall(
    r"^\| `(.*)` \| `(.*)` \|$", PAGE.partition("## Expressions")[2], re.MULTILINE
)


def test_the_helper_reference_is_complete():
    listed = re.findall(r"^\| `(\w+)\(", (DOCS / "helpers.md").read_text(encoding="utf-8"), re.M)
    assert sorted(listed) == sorted(HELPERS)


def test_every_field_kind_topic_and_member_is_named():
    groups = [model.__annotations__ for model in (SpecFields, PartFields, MistakeFields)]
    groups += [KINDS, TOPICS, *FIELDS.values(), *METHODS.values()]
    assert [name for group in groups for name in group if f"`{name}`" not in PAGE] == []


@pytest.mark.parametrize("source", SPECS, ids=lambda source: source.splitlines()[0])
def test_the_example_specs_pass(source):
    files = FilesBeside(Path(__file__).with_name("textbook") / "asia.yaml")
    assert check(parse_exercise(source, "example", files=files), seeds=100).findings == []


def test_the_families_of_mistakes_are_listed():
    for helper in FAMILIES:
        mistakes = ", ".join(f"`{id}`" for id in wrong_helpers(helper))
        assert f"| `{helper}` | {mistakes} |" in PAGE


@pytest.mark.parametrize(("source", "shown"), EXAMPLES)
def test_the_example_expressions(source, shown):
    assert write(evaluate(source)) == shown
