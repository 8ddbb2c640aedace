"""Work that is shared between processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import time

import pytest

from grader import parallel
from grader.parallel import KilledError, mapping, mapping_afresh
from grader.problems import Library, check


@pytest.fixture(params=["fork", "spawn"])
def start_method(request, monkeypatch):
    monkeypatch.setattr(parallel, "START_METHOD", request.param)
    monkeypatch.setitem(parallel.LEAST_SECONDS, request.param, 0)


def test_results_come_in_order(start_method):
    with mapping(str, range(1000), 3, seconds_each=1) as results:
        assert list(results) == list(map(str, range(1000)))


def test_a_small_job_is_done_here():
    with mapping(lambda _: os.getpid(), range(10), 2, seconds_each=0.001) as results:
        assert set(results) == {os.getpid()}


def test_an_error_is_raised_in_its_turn_with_its_traceback():
    with mapping(int, ["1", "2", "three", "4"], 2, seconds_each=1) as results:
        assert [next(results), next(results)] == [1, 2]
        with pytest.raises(ValueError, match="three") as raised:
            next(results)
    assert "Traceback" in raised.value.__notes__[0]


def test_leaving_stops_the_work_under_way():
    others = set(multiprocessing.active_children())
    with mapping(time.sleep, [0, 600, 600], 2, seconds_each=1) as results:
        assert next(results) is None
    assert set(multiprocessing.active_children()) <= others


def test_a_worker_that_is_killed_is_reported():
    with (
        mapping(signal.raise_signal, [signal.SIGKILL] * 2, 2, seconds_each=1) as results,
        pytest.raises(KilledError),
    ):
        next(results)


@pytest.mark.parametrize(
    ("stop", "last_words"),
    [("os.kill(os.getpid(), 9)", b""), ("os.killpg(0, 2); time.sleep(600)", b"stopped\n")],
    ids=["parent killed", "Ctrl-C"],
)
def test_workers_end_quietly_with_their_parent(stop, last_words):
    program = f"""if True:
        import os, signal, time
        from grader.parallel import mapping
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            with mapping(bytes, [100_000] * 4000, 3, seconds_each=1) as results:
                next(results)
                {stop}
        except KeyboardInterrupt:
            print("stopped")
    """
    # The workers hold its output open, so this returns only once they have ended.
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, capture_output=True, timeout=60, start_new_session=True)
    assert (done.stdout, done.stderr) == (last_words, b"")


def test_a_check_is_the_same_in_several_processes(start_method):
    exercise = Library()["required-specificity"]  # few enough problems for some to come twice
    assert check(exercise, 150, processes=2) == check(exercise, 150)


def test_new_processes_give_results_and_errors_in_order_and_are_stopped_on_leaving():
    with mapping_afresh(time.sleep, [0, 0, 0, "no number", 600, 600], 2) as results:
        assert [next(results) for _ in range(3)] == [None] * 3
        with pytest.raises(TypeError):
            next(results)


def test_a_new_process_that_is_killed_is_reported():
    with (
        mapping_afresh(signal.raise_signal, [signal.SIGKILL], 1) as results,
        pytest.raises(KilledError),
    ):
        next(results)
