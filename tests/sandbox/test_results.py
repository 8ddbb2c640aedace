"""What a run writes is untrusted, and nobody else's code runs unconfined."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.sandbox.python.limits import MAX_TEXT, Ending
from grader.sandbox.python.results import read_run
from grader.sandbox.python.running import Unconfined, own_code, run_function, why_unconfined
from tests.support.sandbox import take_away_confinement

LOADED = b'["loaded", ""]\n'
TAGS = st.sampled_from(["loaded", "returned", "raised", "printed", "set", "dict", "tuple", "other"])
JSON = st.recursive(
    st.none() | st.floats() | st.integers() | TAGS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TAGS, inner, max_size=2),
    max_leaves=8,
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(TAGS, JSON) | JSON, max_size=6))
def test_any_lines_give_at_most_the_calls_that_were_asked_for(lines):
    written = LOADED + "".join(f"{json.dumps(line)}\n" for line in lines).encode()
    run = read_run(written, Ending.FINISHED, 2)
    assert 1 <= len(run.calls) <= 2
    assert all(isinstance(step.error + step.printed, str) for step in run.calls)


@pytest.mark.parametrize(
    "line",
    [
        b"\xff\xfe",
        b'["returned", ' + b"[" * 100_000,
        b'["returned", ' + b"[" * 100 + b"]" * 100 + b"]",
        b'["returned", ' + b"9" * 100_000 + b"]",
        b'["printed", "x"]\n' * 100_000 + b'["returned", 1]',
    ],
    ids=range(5),
)
def test_a_line_that_is_not_a_result_ends_the_reading(line):
    (step,) = read_run(LOADED + line + b'\n["returned", 1]\n', Ending.FINISHED, 2).calls
    assert not step.is_done
    assert len(step.printed) <= MAX_TEXT + 1


def test_without_confinement_only_the_users_own_code_runs(monkeypatch, tmp_path):
    take_away_confinement(monkeypatch)
    source, made = "def f(path):\n    open(path, 'w')\n    return 1", tmp_path / "made"
    assert "cannot confine" in why_unconfined()
    with pytest.raises(Unconfined):
        run_function(source, "f", [(str(made),)])
    assert not made.exists()
    with own_code():
        assert run_function(source, "f", [(str(made),)], 20).calls[0].value == 1
