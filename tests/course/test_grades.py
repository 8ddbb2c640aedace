import csv
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from sqlalchemy import select

from grader import clock
from grader.course import audit
from grader.course.assignments import assignments, extensions
from grader.course.assignments.terms import Rules
from grader.course.grades import exports, gradebook, regrading
from grader.course.people import enrolments
from grader.errors import InputError, RefusedError
from grader.problems import Problem
from grader.storage import schema
from tests.support.school import RIGHT, TWO_DRAWS, WRONG_KEY, School

AS_THE_WRONG_KEY = {"red": "0.37", "twice": "0.2331"}


def regrade(school, item, may_fall):
    plan = regrading.plan(school.db, school.instructor, item)
    regrading.apply(school.db, school.instructor, plan, may_fall=may_fall)


@pytest.mark.parametrize("may_fall", [True, False])
def test_a_wrong_key_is_fixed_after_twenty_submissions(school, may_fall):
    db, item = school.db, school.assign(WRONG_KEY)
    students = [school.enrol(f"student{n:02}") for n in range(20)]
    for n, student in enumerate(students):
        school.submit(student, item, **(RIGHT if n < 15 else AS_THE_WRONG_KEY))
    gradebook.override(db, school.instructor, students[0].enrolment_id, item.id, 7, "a reason")
    history = db.execute(select(schema.submissions)).all()
    school.publish(TWO_DRAWS)

    changes = regrading.changes(db, school.instructor, regrading.plan(db, school.instructor, item))
    assert [(c.before, c.after) for c in changes] == [(5, 10)] * 15 + [(10, 5)] * 5
    assert [c.overridden for c in changes] == [True] + [False] * 19
    assert school.points(students[1], item) == 5, "a preview changes nothing"

    regrade(school, item, may_fall)
    points = [school.points(student, item) for student in students]
    assert points == [7] + [10] * 14 + [5 if may_fall else 10] * 5
    assert db.execute(select(schema.submissions)).all() == history


def test_a_right_answer_that_the_wrong_key_talked_the_student_out_of_counts(school):
    item, student = school.assign(WRONG_KEY), school.enrol()
    school.submit(student, item, **RIGHT)
    school.submit(student, item, twice="0.9")
    school.publish(TWO_DRAWS)
    regrade(school, item, may_fall=True)
    assert school.points(student, item) == 10


def test_a_regrade_takes_in_what_arrived_after_its_preview(school):
    item, early, late = school.assign(WRONG_KEY), school.enrol(), school.enrol("student2")
    school.open(early, item), school.open(late, item)
    school.publish(TWO_DRAWS)
    plan = regrading.plan(school.db, school.instructor, item)
    school.submit(early, item, **RIGHT)
    regrading.apply(school.db, school.instructor, plan, may_fall=True)
    school.submit(late, item, **RIGHT)
    assert (school.points(early, item), school.points(late, item)) == (10, 10)


def test_a_slow_regrade_does_not_undo_a_version_published_meanwhile(school):
    plan = regrading.plan(school.db, school.instructor, school.assign(WRONG_KEY))
    school.publish(TWO_DRAWS)
    with pytest.raises(RefusedError, match="published again"):
        regrading.apply(school.db, school.instructor, plan, may_fall=False)


def test_a_regrade_that_fails_midway_changes_nothing(school, monkeypatch):
    item, student = school.assign(WRONG_KEY), school.enrol()
    school.submit(student, item, **RIGHT)
    school.publish(TWO_DRAWS)
    monkeypatch.setattr(audit, "record", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        regrade(school, item, may_fall=True)
    assert school.points(student, item) == 5


def test_a_regrade_keeps_lateness_and_a_later_extension_keeps_the_regrade(school):
    due = clock.now() - timedelta(hours=1)
    item, student = (
        school.assign(WRONG_KEY, due_at=due, closes_at=due + timedelta(1)),
        school.enrol(),
    )
    school.submit(student, item, **RIGHT)
    school.publish(TWO_DRAWS)
    regrade(school, item, may_fall=True)
    assert school.points(student, item) == 5
    extensions.grant(school.db, school.instructor, item.assignment_id, student.enrolment_id, days=1)
    assert school.points(student, item) == 10


def test_a_regrade_does_not_bank_a_score_that_it_left_alone(school):
    due = clock.now() - timedelta(hours=1)
    item = school.assign(due_at=due, closes_at=due + timedelta(1))
    extended, carrying = school.enrol(), school.enrol("student2")
    whose = (school.db, school.instructor, item.assignment_id, extended.enrolment_id)
    extensions.grant(*whose, days=1)
    school.submit(extended, item, **RIGHT)
    school.submit(carrying, item, red="0.3", twice="0.09")
    assert school.points(carrying, item) == 2.5
    regrade(school, item, may_fall=False)
    extensions.grant(*whose)
    school.submit(carrying, item, red="0.2")
    assert (school.points(extended, item), school.points(carrying, item)) == (5, 0)


def test_a_score_that_was_kept_outlasts_more_answers_and_regrades(school):
    item, student = school.assign(WRONG_KEY), school.enrol()
    school.submit(student, item, **AS_THE_WRONG_KEY)
    school.publish(TWO_DRAWS)
    regrade(school, item, may_fall=False)
    school.submit(student, item, twice="0.9")
    regrade(school, item, may_fall=False)
    assert school.points(student, item) == 10


def test_answers_that_a_fault_left_unmarked_are_neither_attempts_nor_guesses(school, monkeypatch):
    item, student = school.assign(attempts=1), school.enrol()

    def fail(problem, _answers):
        raise problem.exercise.place.error("the spec broke")

    with monkeypatch.context() as broken:
        broken.setattr(Problem, "mark", fail)
        school.submit(student, item, **RIGHT)
        school.submit(student, item, twice="0.9")
    regrade(school, item, may_fall=True)
    assert school.points(student, item) == 5
    assert school.submit(student, item, **RIGHT).row.score == 1


def test_a_version_that_asks_something_else_leaves_marks_alone(school):
    item, student = school.assign(), school.enrol()
    school.submit(student, item, **RIGHT)
    school.publish(TWO_DRAWS.replace("  twice:", "  both:").replace("{{ twice }}", "it"))
    assert len(regrading.plan(school.db, school.instructor, item).faults) == 1
    regrade(school, item, may_fall=True)
    assert school.points(student, item) == 10


def test_an_override_needs_a_reason_is_audited_and_can_be_lifted(school):
    item, student = school.assign(), school.enrol()
    school.submit(student, item, red="0.37")
    whose = (school.db, school.instructor, student.enrolment_id, item.id)
    with pytest.raises(InputError, match="reason"):
        gradebook.override(*whose, 8, " ")
    gradebook.override(*whose, 0, "copied")
    assert school.points(student, item) == school.open(student, item).earned == 0
    gradebook.override(*whose, None, "a misunderstanding")
    assert school.points(student, item) == school.open(student, item).earned == 5
    events = audit.trail(school.db, school.course.id, enrolment_id=student.enrolment_id)
    assert [event.action for event in events] == ["lifted an override", "overrode a score to 0"]


def test_an_override_keeps_its_share_when_the_points_change(school):
    item, student = school.assign(), school.enrol()
    course = (school.db, school.instructor)

    def points_when_worth(worth):
        assignments.edit(*course, item.assignment_id, "H", Rules(), {item.name: worth})
        points = school.points(student, assignments.get_item(school.db, school.course, item.id))
        assert school.open(student, item).earned == points
        return points

    gradebook.override(*course, student.enrolment_id, item.id, 8, "a reason")
    assert [points_when_worth(worth) for worth in (20, 10, 0)] == [16, 8, 0]
    gradebook.override(*course, student.enrolment_id, item.id, 2, "a bonus")
    assert points_when_worth(0) == 2


def test_the_export_tells_zero_from_nothing_and_leaves_out_staff_and_the_dropped(school):
    item = school.assign()
    full, zero, looked, dropped = (school.enrol(name) for name in ("a", "b", "c", "d"))
    for actor in (full, dropped, school.instructor):
        school.submit(actor, item, **RIGHT)
    school.submit(zero, item, red="0.9")
    school.open(looked, item)
    enrolments.edit(school.db, school.instructor, dropped.enrolment_id, dropped=True)
    listed = assignments.of_course(school.db, school.course)
    text = b"".join(exports.grades(school.db, school.course, listed, "csv").chunks).decode()
    rows = list(csv.reader(text.splitlines()))[1:]
    assert [(row[0], row[-2]) for row in rows] == [("a", "10"), ("b", "0"), ("c", "")]
    assert school.points(dropped, item) == 10


def test_the_export_of_answers_is_whole_across_batches_and_keeps_to_its_course(school, monkeypatch):
    monkeypatch.setattr(exports, "BATCH", 1)
    other = School(school.db, "other")
    item, student, texts = (
        school.assign(attempts=None),
        school.enrol(),
        ["=1+1", "0,9", "a\x00b", "½"],
    )
    other.submit(other.enrol("outsider"), other.assign(), red="0.5")
    for text in texts:
        school.submit(student, item, red=text)
    header, *rows = exports.answers(school.db, school.course)
    records = [dict(zip(header, row, strict=True)) for row in rows]
    assert [record["answer"] for record in records if record["part"] == "red"] == texts


def test_an_assignment_with_work_in_it_cannot_be_deleted(school):
    used, tried = school.assign(), school.assign()
    school.submit(school.enrol(), used, red="0.9")
    school.submit(school.instructor, tried, red="0.9")
    with pytest.raises(RefusedError, match="Students have work"):
        assignments.remove(school.db, school.instructor, used.assignment_id)
    assignments.remove(school.db, school.instructor, tried.assignment_id)
    assert [a.id for a in assignments.of_course(school.db, school.course)] == [used.assignment_id]


@pytest.mark.parametrize("change", ["edit", "extension", "joining"])
def test_a_double_click_does_a_thing_once(school, change):
    item, student, newcomer = school.assign(), school.enrol(), school.account("newcomer")
    which = (school.instructor, item.assignment_id)
    points = {item.name: 10, "positive-test": 10}
    act, table, rows = {
        "edit": (lambda db: assignments.edit(db, *which, "H", Rules(), points), schema.items, 2),
        "extension": (
            lambda db: extensions.grant(db, *which, student.enrolment_id, extra_attempts=1),
            schema.extensions,
            1,
        ),
        "joining": (lambda db: enrolments.join(db, school.course, newcomer), schema.enrolments, 3),
    }[change]
    together = Barrier(4)

    def click(_):
        with school.db.engine.connect() as db:
            together.wait(30)
            act(db)

    with ThreadPoolExecutor(together.parties) as pool:
        list(pool.map(click, range(together.parties)))
    assert len(school.db.execute(select(table)).all()) == rows


def test_a_link_to_a_deleted_assignment_never_opens_the_next_one(school):
    old = school.assign()
    assignments.remove(school.db, school.instructor, old.assignment_id)
    new = school.assign()
    assert new.assignment_id != old.assignment_id and new.id != old.id
