"""A spec that would take too much is refused, quickly and in little memory."""

import gc
import inspect
import json
import subprocess
import sys
from contextlib import suppress
from itertools import product
from random import Random
from time import process_time

import pytest

from grader.problems import SpecError
from grader.problems.helpers import HELPERS
from grader.problems.helpers.chance import drawing_with
from grader.problems.language import budget
from tests.problems.specs import evaluate, spec

DENSE = "[(text(a), text(b)) for a, b in combinations(range(24), 2)]"
EXPRESSIONS = [
    "9 ** 9 ** 9 ** 9",
    "0.999 ** (10 ** 9)",
    "1e999999999",
    "'a' * 10 ** 10",
    "[0] * 10 ** 10",
    "[[[0] * 9999] * 9999] * 9999",
    "range(10 ** 9)",
    "[0 for a in range(9999) for b in range(9999) for c in range(9999) if no]",
    "sum([sum(range(9999)) for a in range(9999)])",
    "prod([10 ** 2000] * 9)",
    "sum([1 / n for n in range(10 ** 8, 10 ** 8 + 5000)])",
    "f'{1:999999999}'",
    "f'{1:.{10 ** 9}f}'",
    "join(range(9999), 'a' * 19999)",
    "('a' * 19999).join('b' * 9999)",
    "factorial(10 ** 9)",
    "comb(10 ** 9, 10 ** 8)",
    "round(1 / 3, 10 ** 9)",
    "combinations(range(999), 500)",
    "assignments(*[[0, 1]] * 99)",
    "joint_parameters(10 ** 12)",
    "noisy_or_table([0.5] * 99)",
    "random_joint([999, 999, 999])",
    f"paths({DENSE}, '0', '1')",
    f"random_network({DENSE})",
    "{1 / (2 ** 61 - 1) / n for n in range(1, 4000)} * 2",
    "discrete_variance({1 / n: 1 / 2000 for n in range(10 ** 6, 10 ** 6 + 2000)})",
    "(" * 1500 + "1" + ")" * 1500,
    "-" * 3900 + "1",
    "1" + " + 1" * 900,
]


def doubling(first, step):
    lines = [f"v{n + 1}: {step.replace('V', f'v{n}')}" for n in range(50)]
    return spec(params="\n".join(["p: 0.5", f"v0: {first}", *lines]))


BOMBS = [
    *(spec(params=f"p: 0.5\nq: >\n  {source}") for source in EXPRESSIONS),
    doubling("[0]", "[V, V]"),
    doubling("[0]", "any_of([V, V])"),
    doubling("(0,)", "Beta(V, V)"),
    doubling("text(1)", "V + V"),
    doubling("3", "V * V"),
    doubling("1 / 3", "V * V"),
    doubling("venn()", "figures([V, V])").replace("{{ p }}", "{{ v50 }}"),
    spec(params="p: 0.5\nq: text(1) * 19999", statement="{{ q }}" * 299),
    spec(statement="{{ p }}" * 2000),
    spec(statement="|a" * 3000 + "\n" + "|-" * 3000 + "\na" * 2500),
    spec(more="require: [no]"),
    spec(more="require: ['sum(range(9999)) < 0']"),
    "a: &a [x, x]\nb: &b [*a, *a]\nc: [*b, *b]",
    "a: " + "[" * 90_000,
    "a: " + "{" * 90_000,
    "- " * 40_000,
    "a: [" + "x," * 40_000 + "]",
    "a: !!python/name:os.getcwd",
    "#" * 2_000_000,
]

UNDER_A_CAP = """
import json, resource, sys, time
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
from tests.problems.specs import fault_in
for n, source in enumerate(json.load(sys.stdin)):
    print(n, source[:150], file=sys.stderr)
    started = time.process_time()
    error = fault_in(source)
    assert not error.is_caused_by(MemoryError) or "-" * 99 in source  # the parser's own stack
    assert error.line and time.process_time() - started < 2
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with RLIMIT_AS")
def test_bombs_are_refused_within_two_seconds_and_a_gigabyte(pytestconfig):
    run = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP],
        input=json.dumps(BOMBS),
        text=True,
        capture_output=True,
        cwd=pytestconfig.rootpath,
        timeout=300,
    )
    assert run.returncode == 0, run.stderr[-1500:]


@pytest.mark.parametrize("name", HELPERS)
def test_no_helper_is_held_up_by_huge_arguments(name):
    parameters = inspect.signature(HELPERS[name]).parameters.values()
    count = max(1, sum(p.default is p.empty and p.kind < p.KEYWORD_ONLY for p in parameters))
    values = {"n": 10**9, "p": evaluate("1 / 3 ** 5000"), "many": evaluate("[1 / 500] * 500")}
    for arguments in product(values, repeat=min(count, 4)):
        started = process_time()
        with suppress(SpecError), drawing_with(Random(0)):
            evaluate(f"{name}({', '.join(arguments + ('n',) * (count - 4))})", **values)
        assert process_time() - started < 2, arguments


def test_a_garbage_collection_is_not_counted_against_a_spec(monkeypatch):
    seconds = [0.0]

    class SlowToCollect:
        def __del__(self):
            seconds[0] += 60

    monkeypatch.setattr(budget, "thread_time", lambda: seconds[0])
    with budget.Job(None, None):
        garbage = SlowToCollect()
        garbage.itself = garbage
        gc.collect()  # makes it old, so that only a full collection finds it
        del garbage
        gc.collect()
        budget._current.get().read_clock()
    assert seconds == [60]


COLLECTING_AT_EVERY_STEP = """
import contextvars, gc
from grader.problems.language import budget

contextvars.ContextVar("as a request has").set(1)
gc.freeze()
for turn in range(5000):
    gc.set_threshold(1 + turn % 3, 0, 0)
    with budget.Job(None, None):
        assert budget.steps_left() == budget.MAX_STEPS
        budget.spend()
        kept = [[] for _ in range(turn % 5)]  # shifts where the next collection begins
"""


def test_every_job_has_a_new_budget_whenever_garbage_is_collected():
    """In a process of its own, since on Python 3.11 a fault here crashes the interpreter."""
    subprocess.run([sys.executable, "-c", COLLECTING_AT_EVERY_STEP], check=True, timeout=60)
