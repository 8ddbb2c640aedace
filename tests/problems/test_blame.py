"""An exception in our own code is ours. It is never reported as a fault of the spec."""

import pytest

from grader.errors import InputError
from grader.marking import KINDS
from grader.problems import InternalError, check
from grader.problems import problem as problems
from grader.rendering import template
from reference import bayes_theorem
from tests.problems.specs import exercise, fault_in, spec

FIELDS = {"part": "kind: probability\nanswer: bayes(p, 0.5, 0.9)", "more": "require: [a > 0]"}


@pytest.mark.parametrize("bug", [KeyError, TypeError, ValueError, ZeroDivisionError, NameError])
@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (KINDS["probability"], "convert"),  # which the requirement reaches, within its expression
        (problems, "mark_parts"),
        (problems, "encode"),
        (bayes_theorem, "chance"),
        (template.Template, "fill"),
    ],
)
def test_a_bug_is_ours_wherever_it_is(monkeypatch, owner, name, bug):
    def broken(*arguments):
        raise bug("a bug")

    monkeypatch.setattr(owner, name, broken)
    with pytest.raises(InternalError) as raised:
        check(exercise(**FIELDS), seeds=1)
    assert type(raised.value.__cause__) is bug and not isinstance(raised.value, InputError)


@pytest.mark.parametrize(
    "expression",
    [
        "1 < 'a'",
        "[1].index(2)",
        "bayes(*[1])",
        "bayes('a', 1, 1)",
        "dict([1])",
        "-'a'",
        "log(2, 1)",
    ],
)
def test_a_wrong_value_is_the_specs(expression):
    assert fault_in(spec(params=f"p: 0.5\nq: >\n  {expression}")).field == "params.q"
