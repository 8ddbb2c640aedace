from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from grader import clock
from grader.course.assignments import assignments, extensions
from grader.course.assignments.terms import Rules
from grader.course.grades import overview
from grader.course.people import enrolments
from grader.course.work import issuing
from grader.errors import InputError, RefusedError
from tests.support.school import RIGHT

NEW_YORK, LOS_ANGELES = ZoneInfo("America/New_York"), ZoneInfo("America/Los_Angeles")
HOUR = timedelta(hours=1)


def at(text, zone=NEW_YORK):
    return clock.from_wall_clock(datetime.fromisoformat(text), zone)


DUE = at("2026-10-31 20:00")


def extend(school, item, enrolment_id, **what):
    extensions.grant(school.db, school.instructor, item.assignment_id, enrolment_id, **what)


def test_the_due_minute_is_on_time_to_its_end(school):
    item, student = school.assign(due_at=at("2026-10-05 23:59", LOS_ANGELES)), school.enrol()
    school.submit(student, item, at("2026-10-05 23:59:30", LOS_ANGELES), red="0.37")
    with pytest.raises(RefusedError, match="closed"):
        school.submit(student, item, at("2026-10-06 00:00", LOS_ANGELES), **RIGHT)
    assert school.points(student, item) == 5


def test_a_days_extension_crosses_the_change_of_the_clocks(school):
    item, student = school.assign(due_at=DUE), school.enrol()
    extend(school, item, student.enrolment_id, days=1)
    work = school.submit(student, item, at("2026-11-01 19:30"), **RIGHT)
    assert clock.show(work.terms.due_at, NEW_YORK) == "Sun 01 Nov 2026, 20:00 EST"
    assert school.points(student, item) == 10


def test_a_time_that_the_clocks_skip_is_refused():
    with pytest.raises(InputError, match="skip 02:30"):
        at("2027-03-14 02:30")


def test_only_what_is_gained_late_is_reduced(school):
    item, student = (
        school.assign(due_at=DUE, closes_at=DUE + 9 * HOUR, late_percent=40),
        school.enrol(),
    )
    school.submit(student, item, DUE - HOUR, red="0.37")
    school.submit(student, item, DUE + HOUR, **RIGHT)
    assert school.points(student, item) == pytest.approx(5 + 2)


def test_an_extension_granted_afterwards_restores_credit_and_can_be_removed(school):
    item, student = school.assign(due_at=DUE, closes_at=DUE + 9 * HOUR), school.enrol()
    school.submit(student, item, DUE + HOUR, **RIGHT)
    extend(school, item, student.enrolment_id, due_at=DUE + 2 * HOUR)
    assert school.points(student, item) == 10
    extend(school, item, student.enrolment_id)
    assert school.points(student, item) == 5


def test_moving_the_due_time_moves_everyones_credit(school):
    rules = Rules(due_at=DUE, closes_at=DUE + 9 * HOUR)
    item, student = school.assign(due_at=DUE, closes_at=rules.closes_at), school.enrol()
    school.submit(student, item, DUE + HOUR, **RIGHT)
    later = replace(rules, due_at=DUE + 2 * HOUR)
    assignments.edit(school.db, school.instructor, item.assignment_id, "H", later, {item.name: 10})
    assert school.points(student, item) == 10


def test_an_extension_for_someone_who_never_signed_in_moves_only_that_deadline(school):
    item, other = school.assign(due_at=DUE), school.assign(due_at=DUE)
    absent = enrolments.add(school.db, school.instructor, "absent", name="Absent", role="student")
    extend(school, item, absent, days=2)

    def deadlines(actor):
        return {
            a.id: terms.due_at for a, terms in overview.of_student(school.db, actor).assignments
        }

    actor = enrolments.actor_of(school.course, enrolments.get(school.db, school.course, absent))
    assert deadlines(actor) == {
        item.assignment_id: at("2026-11-02 20:00"),
        other.assignment_id: DUE,
    }
    assert set(deadlines(school.enrol()).values()) == {DUE}


def test_solutions_stay_closed_for_a_student_with_an_extension(school):
    item, extended, other = school.assign(due_at=DUE), school.enrol(), school.enrol("student2")
    extend(school, item, extended.enrolment_id, days=1)
    assert school.open(other, item, DUE + HOUR).solution_is_open()
    with pytest.raises(RefusedError):
        issuing.open_solution(school.db, school.open(extended, item, DUE + HOUR))


def test_an_extension_after_the_solution_was_read_brings_new_numbers(school):
    item, student = school.assign(due_at=DUE, draws=1), school.enrol()
    issuing.open_solution(school.db, school.open(student, item, DUE + HOUR))
    extend(school, item, student.enrolment_id, days=1)
    issuing.redraw(school.db, school.open(student, item, DUE + 2 * HOUR))
    work = school.submit(student, item, DUE + 2 * HOUR, **RIGHT)
    assert (school.points(student, item), work.draws_left()) == (10, 0)


def test_so_does_reopening_the_assignment_for_everyone(school):
    item, student = school.assign(due_at=DUE, draws=1), school.enrol()
    issuing.open_solution(school.db, school.open(student, item, DUE + HOUR))
    later = Rules(due_at=DUE + 9 * HOUR, draws=1)
    assignments.edit(school.db, school.instructor, item.assignment_id, "H", later, {item.name: 10})
    issuing.redraw(school.db, school.open(student, item, DUE + 2 * HOUR))
    assert school.open(student, item, DUE + 2 * HOUR).draws_left() == 0


def test_extra_attempts(school):
    item, student = school.assign(attempts=1), school.enrol()
    school.submit(student, item, red="0.9")
    extend(school, item, student.enrolment_id, extra_attempts=1)
    assert school.submit(student, item, **RIGHT).row.score == 1


def test_students_see_nothing_before_the_opening_but_staff_can_try_it(school):
    item = school.assign(opens_at=DUE)
    with pytest.raises(RefusedError, match="opens Sat 31 Oct 2026, 20:00 EDT"):
        school.open(school.enrol(), item, DUE - HOUR)
    assert school.open(school.instructor, item, DUE - HOUR).is_issued


def test_while_marks_are_hidden_the_latest_answer_counts(school):
    item, student = school.assign(due_at=DUE, feedback="closed"), school.enrol()
    school.submit(student, item, DUE - HOUR, red="0.37")
    work = school.submit(student, item, DUE - HOUR, red="0.4")
    assert (work.standing["red"]["attempts"], work.row.score) == (2, 0)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (Rules(closes_at=DUE), "needs a due time"),
        (Rules(due_at=DUE, closes_at=DUE - HOUR), "cannot end before"),
        (Rules(opens_at=DUE, due_at=DUE), "open before"),
        (Rules(feedback="closed"), "needs a due time"),
        (Rules(due_at=DUE, feedback="closed", solutions="always"), "before the feedback"),
    ],
)
def test_rules_that_contradict_themselves_are_refused(rules, cause):
    with pytest.raises(InputError, match=cause):
        rules.validate()
