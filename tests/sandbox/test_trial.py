"""The process in which a draft is previewed and checked."""

import os
import resource
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader import cores
from grader.course.exercises import trials, trying
from grader.problems import InternalError, SpecError, check, parse_exercise
from grader.problems.language.budget import MAX_SECONDS
from grader.sandbox import trial
from tests.support.specs import COIN, PICTURED, SVG


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs one expression as the child's work."""

    def run_child(expression, seconds=30, step=lambda: None):
        program = f"""
            import os, resource, time
            from grader.sandbox import trial
            trial.serve(lambda request, step: repr({expression}).encode())
        """
        (tmp_path / "sample_child.py").write_text(textwrap.dedent(program))
        return trial.run("sample_child", b"asked", seconds, step).decode()

    monkeypatch.syspath_prepend(tmp_path)
    return run_child


def test_the_child_is_capped_gives_way_and_has_no_settings(run, monkeypatch):
    monkeypatch.setenv("GRADER_SAMPLE", "a secret")
    seen = "request, resource.getrlimit(resource.RLIMIT_AS), os.nice(0), os.getenv('GRADER_SAMPLE')"
    niceness = min(19, os.nice(0) + trial.NICENESS)
    assert run(f"({seen})") == repr((b"asked", (2**30, 2**30), niceness, None))


@pytest.mark.skipif(sys.platform != "linux", reason="only there do workers keep to cores")
def test_the_child_of_a_web_worker_may_use_every_core(run):
    with ThreadPoolExecutor(1, initializer=cores.keep_to_own, initargs=(0, 2)) as worker:
        seen = worker.submit(run, "sorted(os.sched_getaffinity(0))").result()
    assert seen == repr(sorted(os.sched_getaffinity(0)))


@pytest.mark.parametrize(
    ("expression", "error", "message"),
    [
        ("1 / 0", InternalError, "ZeroDivisionError"),
        ("os._exit(3)", InternalError, "status 3"),
        ("bytearray(2**31)", trial.TooCostlyError, "1 GB"),
        ("sum(iter(int, 1))", trial.TooCostlyError, "2 seconds"),
    ],
)
def test_our_faults_are_told_from_work_that_is_too_costly(
    run, monkeypatch, expression, error, message
):
    monkeypatch.setattr(trial, "PATIENCE", 100)
    with pytest.raises(error, match=message):
        run(expression, seconds=2)


def test_a_child_that_gets_no_time_is_not_the_specs_fault(run, monkeypatch):
    monkeypatch.setattr(trial, "PATIENCE", 0.01)
    with pytest.raises(trial.BusyError):
        run("time.sleep(600)")


def test_the_processes_that_a_child_forks_are_stopped_with_it(run, monkeypatch):
    """They hold its output open, so the call returns only once they have ended."""
    monkeypatch.setattr(trial, "PATIENCE", 0.05)
    started = time.monotonic()
    with pytest.raises(trial.BusyError):
        run("(os.fork(), time.sleep(20))")
    assert time.monotonic() - started < 15


def test_a_step_can_stop_the_child(run):
    def stop():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        run("(step(), time.sleep(600))", step=stop)


def test_a_check_reports_each_seed_and_gets_the_files():
    steps, request = [], trials.Request("coin", PICTURED, {"coin.svg": SVG}, 60)
    assert trials.run(request, lambda: steps.append(1)).passed and len(steps) == trials.SEEDS


def with_param(expression):
    return COIN.replace("params:\n", f"params:\n  extra: >\n    {expression}\n")


HOSTILE = {
    "import": with_param("__import__('os').getcwd()"),
    "attribute": with_param("(1).__class__.__base__"),
    "gigabytes": with_param("[0] * 10 ** 10"),
    "power": with_param("9 ** 9 ** 9 ** 9"),
    "loop": with_param("[0 for a in range(9999) for b in range(9999) for c in range(9999) if no]"),
    "endless redrawing": f"{COIN}require: ['sum(range(9999)) < 0']",
    "aliases": "a: &a [x, x]\nb: &b [*a, *a]\nc: [*b, *b]",
    "nesting": "a: " + "[" * 90_000,
    "tag": "a: !!python/name:os.getcwd",
}


def timed_trial(source):
    """In processor time, since the machine may be busy and a trial gives way to all else."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    tried = trials.run(trials.Request("coin", source, {}, 60))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return tried, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_spec_is_refused_within_its_budget(name, capfd):
    tried, seconds = timed_trial(HOSTILE[name])
    if seconds > 2 * MAX_SECONDS:  # on a busy machine, starting Python takes twice as long
        seconds -= timed_trial("not a spec")[1]
    assert seconds < 2 * MAX_SECONDS
    assert not tried.passed and tried.findings[0].line
    assert "Traceback" not in capfd.readouterr().err


def test_a_spec_whose_solution_is_slow_fails_long_before_the_time_limit():
    slow = "{{ len([heads for a in range(200) for b in range(200) if no]) }}"
    exercise = parse_exercise(COIN.replace("solution: ", f"solution: It is {slow}. "), "coin")
    with pytest.raises(SpecError, match="too slow to try 1,000 seeds"):
        check(exercise, progress=trying._pacer(exercise, 1, lambda: None))
