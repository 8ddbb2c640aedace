from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import time_machine

from grader import clock
from grader.course.assignments import editing, extensions
from grader.course.assignments.terms import Rules
from grader.course.grades import overview
from grader.course.grades.reasons import explain
from grader.course.people import enrolments
from grader.course.work import issuing, submissions
from grader.course.work.submissions import Form
from grader.errors import InputError, RefusedError
from tests.support.school import RIGHT, TWO_DRAWS

NEW_YORK, LOS_ANGELES = ZoneInfo("America/New_York"), ZoneInfo("America/Los_Angeles")
HOUR = timedelta(hours=1)


def at(text, zone=NEW_YORK):
    return clock.from_wall_clock(datetime.fromisoformat(text), zone)


DUE = at("2026-10-31 20:00")


def extend(school, item, enrolment_id, **what):
    extensions.grant(
        school.db, school.instructor, item.assignment_id, enrolment_id, may_have_passed=True, **what
    )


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
    extend(school, item, student.enrolment_id, days=0)
    assert school.points(student, item) == 5


def test_moving_the_due_time_moves_everyones_credit(school):
    rules = Rules(due_at=DUE, closes_at=DUE + 9 * HOUR)
    item, student = school.assign(due_at=DUE, closes_at=rules.closes_at), school.enrol()
    school.submit(student, item, DUE + HOUR, **RIGHT)
    later = replace(rules, due_at=DUE + 2 * HOUR)
    editing.edit(school.db, school.instructor, item.assignment_id, "H", later, {item.name: 10})
    assert school.points(student, item) == 10


def test_an_extension_for_someone_who_never_signed_in_moves_only_that_deadline(school):
    item, other = school.assign(due_at=DUE), school.assign(due_at=DUE)
    absent = enrolments.add(school.db, school.instructor, "absent", name="Absent", role="student")
    extend(school, item, absent, days=2)

    def deadlines(actor):
        results = overview.of_course(school.db, actor, DUE)
        return {result.assignment.id: result.terms.due_at for result in results}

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
    editing.edit(school.db, school.instructor, item.assignment_id, "H", later, {item.name: 10})
    issuing.redraw(school.db, school.open(student, item, DUE + 2 * HOUR))
    assert school.open(student, item, DUE + 2 * HOUR).draws_left() == 0


def test_extra_attempts(school):
    item, student = school.assign(attempts=1), school.enrol()
    school.submit(student, item, red="0.9")
    extend(school, item, student.enrolment_id, extra_attempts=1)
    assert school.submit(student, item, **RIGHT).standing.score == 1


def test_students_see_nothing_before_the_opening_but_staff_can_try_it(school):
    item = school.assign(opens_at=DUE)
    with pytest.raises(RefusedError, match="opens Sat 31 Oct 2026, 20:00 EDT"):
        school.open(school.enrol(), item, DUE - HOUR)
    assert school.open(school.instructor, item, DUE - HOUR).issued.number == 1


def test_while_marks_are_hidden_the_latest_answer_counts(school):
    item, student = school.assign(due_at=DUE, feedback="closed"), school.enrol()
    school.submit(student, item, DUE - HOUR, red="0.37")
    work = school.submit(student, item, DUE - HOUR, red="0.4")
    assert (work.standing.parts["red"]["attempts"], work.standing.score) == (2, 0)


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


LATE_WORK = {"due_at": DUE, "closes_at": DUE + 9 * HOUR}


def test_late_credit_is_per_exercise_and_is_explained_after_closing(school, browse):
    item, student = school.assign(**LATE_WORK), school.enrol()
    school.submit(student, item, DUE - HOUR, red="0.37")
    issuing.redraw(school.db, school.open(student, item, DUE + HOUR))
    school.submit(student, item, DUE + HOUR, **RIGHT)
    page = browse("student1").get(school.path(item))
    assert page.all(".score") == ["7.5 / 10"]
    assert page.all(".reasons[open] p") == [
        "At the due time, Sat 31 Oct 2026, 20:00 EDT, the score was 5. "
        "Late work on set 2 of the numbers raised it to 10. "
        "The gain of 5 counts at 50%, which gives 5 + 2.5 = 7.5 of 10 points."
    ]


@pytest.mark.parametrize("feedback", ["always", "closed"])
@pytest.mark.parametrize("whom", ["student", "class"])
def test_more_time_never_lowers_a_score(school, feedback, whom):
    item, student = school.assign(feedback=feedback, **LATE_WORK), school.enrol()
    school.submit(student, item, DUE - HOUR, red="0.3", twice="0.09")
    work = school.submit(student, item, DUE + HOUR, red="0.2")
    with time_machine.travel(DUE + 2 * HOUR):
        if whom == "student":
            extend(school, item, student.enrolment_id, days=1)
        else:
            later = Rules(due_at=DUE + 24 * HOUR, feedback=feedback)
            editing.edit(
                school.db, school.instructor, item.assignment_id, "H", later, {item.name: 10}
            )
    score = school.score(student, item)
    assert score.points == 5
    assert ("minimum" in explain(score, work.terms, NEW_YORK)[-1]) == (feedback == "closed")


def test_more_attempts_leave_more_days_in_force(school):
    item, student = school.assign(due_at=DUE), school.enrol()
    extend(school, item, student.enrolment_id, days=2)
    extend(school, item, student.enrolment_id, extra_attempts=1)
    terms = school.open(student, item).terms
    assert (terms.due_at, terms.attempts(guessable=False)) == (at("2026-11-02 20:00"), 4)


def test_an_extension_that_has_passed_is_refused_with_its_time(school):
    item, student = school.assign(due_at=DUE), school.enrol()
    with pytest.raises(InputError, match="Tue 03 Nov 2026, 20:00 EST, which has passed"):
        extensions.grant(
            school.db, school.instructor, item.assignment_id, student.enrolment_id, days=3
        )


def test_answers_that_a_fault_turned_away_count_from_their_first_arrival(school):
    item, student = school.assign(due_at=DUE), school.enrol()
    closed = school.open(student, item, DUE + HOUR)
    issuing.open_solution(school.db, closed)
    submissions.submit(school.db, school.open(student, item, DUE + 2 * HOUR), Form("", RIGHT, DUE))
    assert school.points(student, item) == 10


def test_a_first_arrival_cannot_make_later_work_on_time(school):
    item, student = school.assign(**LATE_WORK), school.enrol()
    work = school.submit(student, item, DUE + HOUR, red="0.37")
    submissions.submit(school.db, work, Form("", {"twice": "0.1369"}, DUE))
    assert school.points(student, item) == 5


def test_a_fixed_problem_has_one_set_and_its_solution_waits_for_the_last_extension(school):
    school.publish(TWO_DRAWS, "fixed")
    item, prompt, extended = school.assign("fixed", due_at=DUE), *map(school.enrol, "ab")
    extend(school, item, extended.enrolment_id, days=1)
    assert school.submit(prompt, item, DUE - HOUR, red="0.9").draws_left() == 0
    opens = [school.open(prompt, item, DUE + n * HOUR).solution_is_open() for n in (1, 24, 26)]
    assert opens == [False, False, True]

    issuing.open_solution(school.db, school.open(prompt, item, DUE + 26 * HOUR))
    extend(school, item, prompt.enrolment_id, days=5)
    work = school.open(prompt, item, DUE + 27 * HOUR)
    assert work.draws_left() == 0 and "earns nothing more" in work.why_shut()


def test_their_own_due_time_leaves_the_end_of_late_work_that_days_gave(school):
    due, day = clock.now() + timedelta(days=1), timedelta(days=1)
    item, student = school.assign(due_at=due, closes_at=due + 2 * day), school.enrol()
    whose = school.db, school.instructor, item.assignment_id, student.enrolment_id
    by_days = extensions.grant(*whose, days=5)
    terms = extensions.grant(*whose, due_at=due + 6 * day)
    assert (terms.due_at, terms.closes_at) == (due + 6 * day, by_days.closes_at)
