"""The kind `code`: what passes, what fails, and what the student is told."""

import re
import tracemalloc
from pathlib import Path

import pytest

from grader.marking.programs.source import runnable
from grader.problems import SpecError, check, draw, parse_exercise
from tests.support.sandbox import DOUBLING, needs_sandbox, take_away_confinement

pytestmark = needs_sandbox


def problem(more="", **changes):
    spec = DOUBLING
    for field, value in changes.items():
        spec = re.sub(rf"(?m)^( +{field}):.*", rf"\1: {value}", spec, count=1)
    return draw(parse_exercise(spec + more, "doubling"), 1)


def mark(source, more="", seed=0, **changes):
    return problem(more, **changes).mark_fully({"function": source}, seed)["function"]


def returning(result, expected, more=""):
    imports = "from fractions import Fraction\nfrom decimal import Decimal\nimport numpy as np\n"
    return mark(f"{imports}def f(x): return {result}", more, answer=f">\n      {expected}").verdict


FACTOR = 'Factor({"A": [0, 1], "B": [0]}, [1, 2])'


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ("0.1 + 0.2", "0.3"),
        ("Fraction(1, 3)", "1 / 3"),
        ("Decimal('0.3')", "0.3"),
        ("np.array(0.5)", "0.5"),
        ("np.float32(0.5)", "0.5"),
        ("np.longdouble(0.5)", "0.5"),
        ("1 + 9e-10", "1"),
        ("9e-13", "0"),
        ("np.int64(3)", "3"),
        ("10**400", "10**400"),
        ("np.bool_(True)", "yes"),
        ("np.eye(2)", "[[1, 0], [0, 1]]"),
        ("(n / 2 for n in range(2))", "[0, 0.5]"),
        ("(1, 2)", "[1, 2]"),
        ("['b', 'a']", '{"a", "b"}'),
        ("{'a': 1}.keys()", '{"a"}'),
        ("{0.1 + 0.2, 1}", "{1, 0.3}"),
        ("{frozenset('ab')}", '{set("ab")}'),
        ("{(np.True_, np.str_('a')): Fraction(1, 2), 2: 1}", '{2: 1, (yes, "a"): 0.5}'),
        ("{'variables': ('B', 'A'), 'table': {(0, 1): 2, (0, 0): 1.0}}", FACTOR),
        ("2", "any_of([1, 2])"),
    ],
)
def test_results_are_compared_by_meaning(result, expected):
    assert returning(result, expected) == "correct"


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ("1 + 2e-9", "1"),
        ("2e-12", "0"),
        ("10**12 + 1", "10**12"),
        ("10**400", "0.5"),
        ("float('nan')", "0.5"),
        ("float('inf')", "0.5"),
        ("'0.5'", "0.5"),
        ("True", "1"),
        ("None", "no"),
        ("0.5", "yes"),
        ("[0.5]", "0.5"),
        ("[2, 1]", "[1, 2]"),
        ("[1, 2, 3]", "[1, 2]"),
        ("{1, 2}", "[1, 2]"),
        ("['a', 'a']", '{"a", "b"}'),
        ("'ab'", '{"a", "b"}'),
        ("{'a': 1, 'b': 0}", '{"a": 1}'),
        ("{'variables': ['B', 'A'], 'table': {(0, 0): 1, (1, 0): 2}}", FACTOR),
        ("type('Any', (), {'__eq__': lambda *_: True})()", "0.5"),
        ("type('Any', (float,), {'__eq__': lambda *_: True})()", "0.5"),
    ],
)
def test_other_results_are_wrong(result, expected):
    assert returning(result, expected) == "incorrect"


def test_a_part_sets_its_own_tolerance_and_only_what_it_mentions():
    assert returning("1.004", "1", "    tolerance: 0.5%\n") == "correct"
    assert returning("1.0009", "1", "    tolerance: {absolute: 0.001}\n") == "correct"
    assert returning("1.004", "1", "    tolerance: {absolute: 0.001}\n") == "incorrect"


def test_accept_judges_results_that_are_not_the_key():
    more = "    accept: answer > x\n"
    verdicts = [returning(result, "x + 1", more) for result in ("x + 2", "x - 1", "'a'", "f")]
    assert verdicts == ["correct", "incorrect", "incorrect", "incorrect"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def f(x)\n  return 1", "syntax error on line 1"),
        ("def f(x):\n  pass\nreturn 1", "syntax error on line 3"),
        ("def g(x): return 2 * x", "does not define a function named f"),
        ("f = 3", "does not define a function named f"),
        ("def f(x):\r\n    ...", "still the starter code"),
        ("f = " + "-" * 50_000 + "1", "nested too deeply"),
        ("f = '\0'", "syntax error"),
        ("#" * 100_001, "at most 100,000 characters"),
    ],
    ids=range(8),
)
def test_code_that_cannot_be_called_is_unreadable(source, message):
    marked = mark(source)
    assert (marked.verdict, message in marked.feedback) == ("unreadable", True)


def test_a_failure_shows_the_smallest_case_with_its_own_printing():
    source = "def f(x):\n    print('got', x, '\\x1b\\0\\ud800')\n    return 2 * x + (x > 4)"
    feedback = mark(source, x="pick([1, 5, 50, 500])").feedback
    assert feedback.split("\n")[2:] == [
        "Call:     f(5)",
        "Expected: 10",
        "Returned: 11",
        "Printed:",
        r"  got 5 \x1b\x00\ud800",
    ]


def test_a_traceback_holds_only_the_students_lines():
    marked = mark("import statistics\ndef f(x):\n    return statistics.mean([])")
    assert marked.verdict == "incorrect"
    assert re.findall(r'File "(.*)", line (\d+)', marked.feedback) == [("solution.py", "3")]
    assert "return statistics.mean([])\nstatistics.StatisticsError" in marked.feedback
    early = mark("import scipy\ndef f(x): return 2 * x")
    assert (early.verdict, "library and numpy" in early.feedback) == ("incorrect", True)


def test_a_mistake_is_named_only_if_the_function_agrees_with_it_throughout():
    assert mark("def f(x): return x**2").mistake == "squared"
    assert mark("def f(x): return x**2 if x > 9000 else 0").mistake is None
    assert mark("def f(x): return x**2 if x < 9000 else 1 / 0").mistake is None


def test_a_mistake_that_rarely_shows_never_passes():
    rare = {"x": "pick([0, 2, 3], [70, 70, 2])"}
    assert {mark("f = lambda x: x * x", seed=n, **rare).mistake for n in range(12)} == {"squared"}


def test_cases_are_fixed_by_the_seed_and_the_source():
    source = "seen = []\ndef f(x):\n    seen.append(x)\n    return 2 * x + (len(seen) == 100)"
    feedback = mark(source).feedback
    assert "fails on 1 of the 100 cases" in feedback
    assert feedback == mark(source).feedback
    assert feedback not in (mark(source, seed=1).feedback, mark(source + "\n# again").feedback)


def test_edge_cases_are_marked():
    source = "def f(x): return 2 * x * x / x"
    assert mark(source).verdict == "correct"
    assert "Call:     f(0)" in mark(source, "    edge_cases:\n      - x: 0\n").feedback


GROUPS = """
    groups:
      small: {weight: 3}
      large:
        cases: 2
        seconds: 0.2
        inputs: {x: 10**15}
"""


def test_each_group_earns_its_own_credit_within_its_own_time():
    slow = mark("def f(x):\n    while x > 1e9: pass\n    return 2 * x", GROUPS)
    assert (slow.verdict, slow.score) == ("incorrect", 0.75)
    assert "past its 0.2 seconds of processor time" in slow.feedback
    assert mark("def f(x): return 2 * x if x > 1e9 else 0", GROUPS).score == 0.25


def test_a_notebook_goes_on_past_cells_that_are_not_for_us():
    cells = [
        "from __future__ import annotations\n%matplotlib inline\nimport matplotlib\nTWO = 2",
        "%%bash\nls -l | wc",
        "def other(:",
        "def f(x: Unknown):\n    return (TWO * x\n      % 10**9)",
    ]
    notebook = "".join(f"# %% cell\n{cell}\n" for cell in cells)
    assert mark(notebook).verdict == "correct"
    assert "line 12" in mark(notebook.replace("Unknown):", "Unknown)")).feedback


@pytest.mark.parametrize(
    "source",
    [
        "import sys\nsys.stdout.reconfigure(encoding='utf-8')\nf = lambda x: 2 * x",
        "import os, sys\nsys.path.append(os.path.abspath(__file__))\nf = lambda x: 2 * x",
        "# %%\ndef f(x):\n    display(x)\n    return 2 * x",
        "# %%\nf = lambda x: 2 * x\n# %%\nimport unittest\nunittest.main(argv=[''])\nexit()",
        "# %%\n  def f(x):\n    return 2 * x",
        "# %%\n?abs\n%time TWO = 2\ndef f(x):\n    assert (x\n != x\n % 1 - 1)\n    return TWO * x",
        "# coding: utf-8\n\n# In[1]:\nget_ipython().system('ls')\n# In[ ]:\nf = lambda x: 2 * x",
    ],
)
def test_what_works_on_a_students_computer_works_here(source):
    assert mark(source).verdict == "correct"


def test_nested_finally_blocks_are_checked_in_little_memory():
    nested = "".join(f"{' ' * n}try: pass\n{' ' * n}finally:\n" for n in range(16)) + " " * 16
    tracemalloc.start()
    runnable(f"{nested}f = abs", "f")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2**20
    assert "line 33: 'return' outside function" in mark(f"{nested}return f").feedback


def test_the_examples_report_without_a_mark():
    kind = problem("    examples:\n      - x: 2\n      - x: 3\n").parts["function"].kind
    assert kind.listing == [">>> f(2)", "4", ">>> f(3)", "6"]
    report = kind.run_examples("def f(x): return x * x")
    assert report.startswith("Your function passes 1 of the 2 examples.")
    assert "Failed\nCall:     f(3)\nExpected: 6\nReturned: 9" in report


def findings(spec):
    return [finding.message for finding in check(parse_exercise(spec, "doubling")).findings]


def test_a_check_marks_the_model_and_tries_the_mistakes():
    assert findings(DOUBLING) == []
    assert "is marked incorrect" in findings(DOUBLING.replace("x + x", "x"))[0]
    assert "never recognised" in findings(DOUBLING.replace("x * x", "x + x"))[0]
    assert "division by zero" in findings(DOUBLING.replace("2 * x", "2 * x * x / x") + ZERO)[0]


ZERO = "    edge_cases:\n      - x: 0\n"


def test_a_check_without_confinement_says_that_the_model_was_not_run(monkeypatch):
    take_away_confinement(monkeypatch)
    report = check(parse_exercise(DOUBLING.replace("x + x", "x"), "doubling"))
    assert (report.passed, "was not run" in report.notes[0].message) == (True, True)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("    cases: 99", "at least 100 cases"),
        ("    seconds: 1000", "`seconds` is a number from"),
        ("    arguments: [y]", "lists some of the inputs"),
        ("    edge_cases:\n      - y: 1", "not an input"),
        ("    edge_cases: 3", "cases, each on its own line"),
        ("    groups:\n      a: {wieght: 1}", "did you mean 'weight'"),
        ("    starter: [1]", "`starter` is text"),
    ],
)
def test_an_authors_slip_is_named(more, message):
    with pytest.raises(SpecError, match=message):
        problem(more)


def test_the_manuals_example_passes_its_check():
    manual = (Path(__file__).parents[2] / "docs/code.md").read_text("utf-8")
    assert findings(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1]) == []
