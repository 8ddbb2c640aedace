"""Small specs for tests."""

from textwrap import dedent, indent

import pytest

from grader.problems import SpecError, draw, parse_exercise
from grader.problems.errors import Place
from grader.problems.expressions import Expression
from grader.problems.helpers import HELPERS
from grader.problems.language.budget import Job
from grader.problems.language.compiler import compile_expression

PARAMS = "p: between(0.01, 0.99, 0.001)"
PART = "kind: probability\nanswer: p"


def spec(params=PARAMS, part=PART, statement="It is {{ p }}.", more=""):
    """The first param is on line 3. The one part is `a`, and `more` goes at the end."""
    params, statement, part, more = (dedent(t).strip() for t in (params, statement, part, more))
    return (
        f"title: Sample\nparams:\n{indent(params, '  ')}\nstatement: |\n{indent(statement, '  ')}\n"
        f"parts:\n  a:\n    ask: What?\n{indent(part, '    ')}\n{more}\n"
    )


def exercise(**fields):
    return parse_exercise(spec(**fields), "sample")


def problem(seed=0, **fields):
    return draw(exercise(**fields), seed)


def use_fully(source, seed=0):
    drawn = draw(parse_exercise(source, "sample"), seed)
    _ = drawn.sheet(), drawn.stored, drawn.params, drawn.statement.plain, drawn.explore
    _ = drawn.solution and drawn.solution.html
    return drawn.mark({id: part.answer for id, part in drawn.parts.items()})


def fault_in(source):
    with pytest.raises(SpecError) as raised:
        use_fully(source)
    return raised.value


def evaluate(source, **names):
    with Job(place := Place("sample.yaml", 1, "sample"), None):
        code = compile_expression(source, names, HELPERS).run
        return Expression(place, code, frozenset(), False, 0)(names)


def verdicts(drawn, **answers):
    marks = drawn.mark(answers)
    return [marks[id].verdict.value for id in answers]
