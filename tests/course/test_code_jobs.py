"""Code is stored first and marked by a job, and no fault of ours costs the student anything."""

from datetime import timedelta

import pytest
import time_machine

from grader import clock
from grader.course import audit, merging
from grader.course.assignments.terms import When
from grader.course.people import corrections, privacy
from grader.course.work import code_jobs, history
from grader.errors import RefusedError
from grader.sandbox.python import running
from grader.sandbox.python.errors import Interrupted
from grader.storage import leases
from grader.storage.jobs import Lane, Run
from tests.support.sandbox import DOUBLING, RIGHT, SQUARED, needs_sandbox, take_away_confinement

pytestmark = needs_sandbox


@pytest.fixture
def student(school):
    return school.enrol()


def verdicts(school, work):
    sent = history.of_problems(school.db, [work.issued.id])[work.issued.id]
    return [each.marks.get("function", {}).get("verdict") for each in sent]


def later(**time):
    return time_machine.travel(clock.now() + timedelta(**time))


def test_a_submission_counts_from_its_arrival(school, student):
    due = clock.now() + timedelta(minutes=1)
    item = school.assign(DOUBLING, due_at=due, closes_at=due)
    work = school.submit(student, item, function=RIGHT)
    assert (verdicts(school, work), code_jobs.marking(school.db, work).is_finished) == (
        ["pending"],
        False,
    )
    with later(hours=1):
        assert leases.run_due(school.db) == 1
        assert (verdicts(school, work), school.points(student, item)) == (["correct"], 10)


def test_attempts_are_limited_while_marks_are_pending(school, student):
    item = school.assign(DOUBLING, attempts=2)
    for source in (SQUARED, "def f(:", SQUARED + "# again"):
        work = school.submit(student, item, function=source)
    with pytest.raises(RefusedError, match="no attempts"):
        school.submit(student, item, function=RIGHT)
    leases.run_due(school.db)
    assert verdicts(school, work) == ["incorrect", "unreadable", "incorrect"]


def test_a_job_whose_worker_died_gives_each_mark_once(school, student):
    item = school.assign(DOUBLING)
    work = school.submit(student, item, function=SQUARED)
    stalled = Run(school.db, leases.take(school.db, Lane.CODE))
    assert leases.run_due(school.db) == 0
    with later(minutes=1):
        assert leases.run_due(school.db) == 1
        marked = school.open(student, item)
        leases.perform(stalled)
    assert school.open(student, item).issued.revision == marked.issued.revision
    assert (verdicts(school, work), marked.standing.attempts_used("function")) == (["incorrect"], 1)


def break_sandbox(monkeypatch):
    def interrupted(*_, **__):
        raise Interrupted

    monkeypatch.setattr(running, "run_function", interrupted)


@pytest.mark.parametrize("fault", [break_sandbox, take_away_confinement])
def test_a_fault_of_ours_costs_no_attempt_and_a_regrade_marks_it(school, student, fault):
    item = school.assign(DOUBLING, attempts=1)
    work = school.submit(student, item, function=RIGHT)
    with pytest.MonkeyPatch.context() as patch:
        fault(patch)
        for minutes in range(5):
            with later(minutes=minutes):
                leases.run_due(school.db, [Lane.CODE])
    assert school.open(student, item).attempts_left(work.parts[0]) == 1
    assert (verdicts(school, work), len(audit.recent_faults(school.db, school.course.id))) == (
        [None],
        1,
    )
    for _ in range(2):
        school.regrade(item)
        used = school.open(student, item).standing.attempts_used("function")
        assert (school.points(student, item), used) == (10, 0)


def test_a_fault_of_the_spec_costs_no_attempt(school, student):
    item = school.assign(DOUBLING + "    edge_cases:\n      - x: 1 / 0\n", attempts=1)
    school.submit(student, item, function=RIGHT)
    leases.run_due(school.db)
    assert school.open(student, item).standing.attempts_used("function") == 0
    assert "division by zero" in audit.recent_faults(school.db, school.course.id)[0]


def feedback(school, student, item):
    return school.open(student, item).standing.parts["function"]["mark"]["feedback"]


def test_cases_differ_by_student_and_attempt_but_not_in_a_regrade(school, student):
    item, other, seen = school.assign(DOUBLING), school.enrol("student2"), []
    for actor, source in [
        (other, SQUARED),
        (student, SQUARED),
        (student, "f = abs"),
        (student, SQUARED),
    ]:
        school.submit(actor, item, function=source)
        leases.run_due(school.db)
        seen.append(feedback(school, actor, item))
    assert len(set(seen)) == 4
    school.publish(DOUBLING.replace("Double it.", "Double it, please."))
    school.regrade(item)
    assert feedback(school, student, item) == seen[-1]


def test_a_regrade_runs_the_code_again_and_a_late_job_does_not_undo_it(
    school, student, monkeypatch
):
    item = school.assign(DOUBLING.replace("2 * x", "3 * x"))
    school.submit(student, item, function=RIGHT)
    mark = code_jobs.job_mark

    def overtaken(*arguments):
        monkeypatch.setattr(code_jobs, "job_mark", mark)
        school.publish(DOUBLING)
        school.regrade(item)
        return mark(*arguments)

    monkeypatch.setattr(code_jobs, "job_mark", overtaken)
    leases.run_due(school.db, [Lane.CODE])
    assert school.points(student, item) == 10


def test_a_regrade_without_confinement_keeps_the_marks(school, student, monkeypatch):
    item = school.assign(DOUBLING)
    school.submit(student, item, function=RIGHT)
    leases.run_due(school.db)
    take_away_confinement(monkeypatch)
    school.regrade(item, may_fall=True)
    assert school.points(student, item) == 10


def test_one_student_takes_one_place_in_the_queue(school, student):
    items = [school.assign(DOUBLING) for _ in range(3)]
    other = school.enrol("student2")
    for actor, item in [*((student, item) for item in items), (other, items[0])]:
        school.submit(actor, item, function=RIGHT)
    taken = [leases.take(school.db, Lane.CODE) for _ in range(3)]
    assert [row and row.enrolment_id for row in taken] == [
        student.enrolment_id,
        other.enrolment_id,
        None,
    ]


def test_with_marks_withheld_only_the_examples_report(school, student):
    closes = clock.now() + timedelta(hours=1)
    item = school.assign(DOUBLING, feedback=When.CLOSED, due_at=closes, closes_at=closes)
    work = school.submit(student, item, function=SQUARED)
    assert code_jobs.marking(school.db, work) is None
    leases.run_due(school.db)
    assert "0 of the 3 examples" in code_jobs.examples(school.db, work).result["function"]


def test_a_pending_mark_follows_its_work_through_a_merge(school, student):
    item, twin = school.assign(DOUBLING), school.enrol("student2")
    school.submit(twin, item, function=RIGHT)
    account = privacy.find(school.db, "student1").account
    merging.merge(school.db, school.instructor, student.enrolment_id, twin.enrolment_id, account.id)
    leases.run_due(school.db)
    assert school.points(student, item) == 10


def test_a_pending_mark_follows_its_work_through_a_detach(school, student):
    work = school.submit(student, school.assign(DOUBLING), function=RIGHT)
    corrections.detach(school.db, school.instructor, student.enrolment_id, with_work=True)
    corrections.remove(school.db, school.instructor, student.enrolment_id)
    leases.run_due(school.db)
    assert verdicts(school, work) == ["correct"]


def test_code_sent_to_the_examples_is_exported_and_goes_with_its_problem(school, student):
    item = school.assign(DOUBLING)
    code_jobs.try_examples(school.db, school.open(student, item), {"function": RIGHT})
    exported = privacy.export(school.db, privacy.find(school.db, "student1"))
    assert [job["arguments"]["answers"] for job in exported["jobs"]] == [{"function": RIGHT}]
    corrections.detach(school.db, school.instructor, student.enrolment_id, with_work=True)
    # SQLite gives the next problem the id of the one that was deleted.
    assert code_jobs.examples(school.db, school.open(school.enrol("student2"), item)) is None
