"""An exception in our own code is ours. It is never reported as a fault of the spec."""

from contextlib import suppress
from inspect import signature
from random import Random

import pytest

from grader.errors import InputError
from grader.marking import KINDS
from grader.problems import InternalError, check
from grader.problems import problem as problems
from grader.problems.errors import Fault, Place
from grader.problems.helpers import GROUPS, HELPERS, basics, figures
from grader.problems.helpers.chance import drawing_with
from grader.problems.language.budget import Job
from grader.rendering import Figure, graphs, template
from reference import Network, bayes_theorem
from tests.problems.specs import evaluate, exercise, fault_in, spec

FIELDS = {"part": "kind: probability\nanswer: bayes(p, 0.5, 0.9)", "more": "require: [a > 0]"}


@pytest.mark.parametrize("bug", [KeyError, TypeError, ValueError, ZeroDivisionError, NameError])
@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (KINDS["probability"], "convert"),  # which the requirement reaches, within its expression
        (problems.Marking, "mark"),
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


@pytest.mark.parametrize("bug", [TypeError, ValueError])
@pytest.mark.parametrize(
    ("owner", "name", "hole"),
    [
        (basics, "to_places", "round(p, 1)"),
        (graphs, "_edge", "dag([('A', 'B')])"),
        (Network, "observe", "satellite().posterior('B')"),
        (figures, "spend", "figures([venn()])"),  # only when it is drawn
    ],
)
def test_a_bug_inside_any_helper_is_ours(monkeypatch, owner, name, hole, bug):
    def broken(*arguments):
        raise bug("a bug")

    monkeypatch.setattr(owner, name, broken)
    with pytest.raises(InternalError):
        check(exercise(statement=f"{{{{ {hole} }}}}"), seeds=1)


VALUES = [
    *("0", "1", "3", "-1", "0.5", "sqrt(2)", "inf", "'A'", "''", "None", "yes", "satellite()"),
    *("[]", "[[]]", "[1]", "[1, 2]", "[1, 2, 3]", "['A', 'B']", "[1, 'a']", "{1, 2}", "[None, 1]"),
    *("[[1, 2], [3, 4]]", "[[1], [2, 3]]", "[('A', 'B')]", "[('A',)]", "[[[1, 2], [3, 4]]]"),
    *("{}", "{'a': 1}", "{'A': [0, 1]}", "{'A': []}", "{'a': [[0, 1], [1, 2]]}"),
]


@pytest.mark.parametrize("name", sorted(HELPERS.keys() - GROUPS["Probability"].keys()))
def test_no_argument_makes_a_helper_blame_the_grader(name):
    random, values = Random(name), list(map(evaluate, VALUES))
    parameters = [p for p in signature(HELPERS[name]).parameters.values() if p.kind < p.VAR_KEYWORD]
    for _ in range(150):
        needed = [random.choice(values) for p in parameters if p.default is p.empty]
        optional = [
            p.name for p in parameters if p.default is not p.empty and random.random() < 0.2
        ]
        named = {word: random.choice(values) for word in optional}
        call = f"{name}(*needed, {', '.join(f'{word}={word}' for word in named)})"
        with suppress(InputError, Fault), drawing_with(random):
            result = evaluate(call, needed=needed, **named)
            with Job(Place("sample.yaml", 1, name), None):
                assert not isinstance(result, Figure) or bool(result.html) == bool(result.plain)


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
        "sorted([1, 'a'])",
        "dag([1, 2])",
        "satellite().posterior()",
    ],
)
def test_a_wrong_value_is_the_specs(expression):
    assert fault_in(spec(params=f"p: 0.5\nq: >\n  {expression}")).field == "params.q"
