"""The job queue."""

import os
import signal
import time
from datetime import timedelta

import pytest
import time_machine
from sqlalchemy import delete

from grader import clock
from grader.errors import InputError
from grader.storage import jobs, leases, schema, workers
from grader.storage.database import open_engine, writing
from grader.storage.jobs import Interrupted, Lane, Run, TryAgainError


@pytest.fixture(autouse=True)
def own_tasks():
    before = dict(jobs.TASKS)
    yield
    jobs.TASKS.clear()
    jobs.TASKS.update(before)


@pytest.fixture
def shift():
    with time_machine.travel(clock.now()) as traveller:
        yield lambda **span: traveller.shift(timedelta(**span))


@pytest.fixture
def double():
    return jobs.task("double", Lane.LONG)(lambda run, n: 2 * n)


def failing(error, **options):
    @jobs.task("failing", Lane.LONG, **options)
    def task(run):
        raise error

    return task


def test_a_job_runs_once_for_its_key(db, double):
    first = double.add(db, {"n": 2}, key="a")
    assert double.add(db, {"n": 3}, key="a") == first
    assert not jobs.get(db, first).is_finished
    assert leases.run_due(db) == 1
    assert double.add(db, {"n": 3}, key="a") == first
    assert leases.run_due(db) == 0
    assert double.find(db, "a").result == 4
    assert double.add(db, {"n": 1}) != double.add(db, {"n": 1})


def test_a_job_shares_the_fate_of_its_transaction(db, double):
    with pytest.raises(ZeroDivisionError), writing(db):
        double.add(db, {"n": 1})
        raise ZeroDivisionError
    assert leases.run_due(db) == 0


def test_a_job_asked_for_again_while_it_runs_runs_again(db, double):
    job = double.add(db, {"n": 1}, key="a")
    row = leases.take(db, Lane.LONG)
    double.add(db, {"n": 5}, key="a", again=True)
    assert leases.run_due(db) == 0
    leases.perform(Run(db, row))
    assert not jobs.get(db, job).is_finished
    assert leases.run_due(db) == 1
    assert jobs.get(db, job).result == 10


@pytest.mark.parametrize(
    ("error", "runs", "message"),
    [(InputError("No."), 1, "No."), (TryAgainError("Busy."), 3, "Busy."), (KeyError(), 3, "log")],
)
def test_failures(db, shift, error, runs, message):
    given_up = []
    task = failing(error, tries=3, on_failure=given_up.append)
    job, count = task.add(db, key="a"), 0
    for _ in range(5):
        count += leases.run_due(db)
        shift(minutes=1)
    assert (count, len(given_up)) == (runs, 1)
    assert jobs.get(db, job).has_failed
    assert message in jobs.get(db, job).error
    task.add(db, key="a")
    assert leases.run_due(db) == 1


def test_a_dead_workers_job_goes_on_from_what_it_saved(db, shift):
    job = jobs.task("resume", Lane.LONG)(lambda run: run.saved + 1).add(db)
    dead = Run(db, leases.take(db, Lane.LONG))
    dead.save(41)
    shift(seconds=15)
    dead.report(1, 2)
    shift(seconds=15)
    assert leases.run_due(db) == 0
    assert (jobs.get(db, job).done, jobs.get(db, job).total) == (1, 2)
    shift(seconds=15)
    assert leases.run_due(db) == 1
    with pytest.raises(Interrupted), dead.writing():
        pass
    assert jobs.get(db, job).result == 42


def test_a_job_that_kills_every_worker_is_given_up(db, shift, double):
    job = double.add(db, {"n": 1})
    for _ in range(double.tries):
        assert leases.take(db, Lane.LONG)
        shift(minutes=1)
    leases.run_due(db)
    assert jobs.get(db, job).has_failed


def test_a_clock_set_back_holds_up_no_job(db, shift, double):
    double.add(db, {"n": 1})
    double.add(db, {"n": 2})
    leases.take(db, Lane.LONG)
    shift(hours=-1)
    assert leases.run_due(db) == 1
    shift(seconds=21)
    assert leases.run_due(db) == 1


def test_owners_take_turns_and_are_erased_with_their_jobs(school, double):
    db, (a, b) = school.db, (school.enrol(login).enrolment_id for login in ("a", "b"))
    ids = [double.add(db, {"n": 1}, course_id=1, enrolment_id=owner) for owner in (a, a, b)]
    assert [leases.take(db, Lane.LONG).id for _ in range(2)] == [ids[0], ids[2]]
    assert leases.take(db, Lane.LONG) is None
    db.execute(delete(schema.enrolments).filter_by(id=a))
    assert [jobs.get(db, id) is None for id in ids] == [True, True, False]


def finished(db, job):
    deadline = time.monotonic() + 20
    while not jobs.get(db, job).is_finished:
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return jobs.get(db, job)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_full_lane_holds_up_no_other_and_a_dead_lane_is_replaced(db):
    @jobs.task("endless", Lane.CODE)
    def endless(run):
        while True:
            run.report(0, 1)
            time.sleep(0.25)

    pid = jobs.task("pid", Lane.CHECKS)(lambda run: os.getpid())
    slow = [endless.add(db) for _ in range(20)]
    db.invalidate()  # no connection may be open at a fork
    db.rollback()
    supervisor = workers.Supervisor(open_engine(db.engine.url)).fork()
    try:
        first = finished(db, pid.add(db)).result
        os.kill(first, signal.SIGKILL)
        assert finished(db, pid.add(db)).result not in (first, os.getpid(), None)
    finally:
        workers.stop([supervisor])
    assert not any(jobs.get(db, job).is_running or jobs.get(db, job).error for job in slow)
