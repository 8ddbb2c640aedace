import csv
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Barrier

import pytest
from sqlalchemy import select

from grader import clock, parallel
from grader.course import trail
from grader.course.assignments import assignments, editing, extensions
from grader.course.assignments.terms import Rules
from grader.course.courses import Role
from grader.course.grades import exports, gradebook, regrades, replays
from grader.course.people import enrolments
from grader.course.work import views
from grader.errors import ForbiddenError, InputError, RefusedError
from grader.problems import Problem
from grader.storage import schema
from tests.support.school import RIGHT, TWO_DRAWS, WRONG_KEY, School
from tests.support.written import re_mark

AS_THE_WRONG_KEY = {"red": "0.37", "twice": "0.2331"}

AS_SENT = select(*(column for column in schema.submissions.c if column.name != "lines"))


def regrade(school, item, may_fall):
    school.regrade(item, may_fall)


def changes_in(school, regrade):
    return regrades.changes(school.db, school.instructor, regrade)


@pytest.mark.parametrize("may_fall", [True, False])
def test_a_wrong_key_is_fixed_after_twenty_submissions(school, may_fall):
    db, item = school.db, school.assign(WRONG_KEY)
    students = [school.enrol(f"student{n:02}") for n in range(20)]
    for n, student in enumerate(students):
        school.submit(student, item, **(RIGHT if n < 15 else AS_THE_WRONG_KEY))
    gradebook.override(db, school.instructor, students[0].enrolment_id, item.id, 7, "a reason")
    history = db.execute(AS_SENT).all()
    school.publish(TWO_DRAWS)

    changes = changes_in(school, school.preview(item))
    assert [(c.before, c.after) for c in changes] == [(5, 10)] * 15 + [(10, 5)] * 5
    assert [c.is_overridden for c in changes] == [True] + [False] * 19
    assert school.points(students[1], item) == 5, "a preview changes nothing"

    regrade(school, item, may_fall)
    points = [school.points(student, item) for student in students]
    assert points == [7] + [10] * 14 + [5 if may_fall else 10] * 5
    assert db.execute(AS_SENT).all() == history


def test_a_right_answer_that_the_wrong_key_talked_the_student_out_of_counts(school):
    item, student = school.assign(WRONG_KEY), school.enrol()
    school.submit(student, item, **RIGHT)
    school.submit(student, item, twice="0.9")
    school.publish(TWO_DRAWS)
    regrade(school, item, may_fall=True)
    assert school.points(student, item) == 10


def shares_and_tags(school, student, item):
    """From the whole history, which the latest submissions on the problem's page must match."""
    work = school.open(student, item)
    whole = views.submissions(school.db, student, work, 1)
    assert views.problem(student, work).recent == whole[:3]
    return [(each.share, each.regraded_from) for each in reversed(whole)]


def test_a_submission_that_rises_through_an_earlier_answer_says_that_it_was_regraded(school):
    item, student = school.assign(WRONG_KEY, attempts=None), school.enrol()
    school.submit(student, item, red="0.5")
    school.submit(student, item, twice=RIGHT["twice"])
    school.submit(student, item, red="0.6")
    school.publish(TWO_DRAWS)
    school.regrade(item)
    school.submit(student, item, red=RIGHT["red"])
    assert shares_and_tags(school, student, item) == [(0, None), (0.5, 0), (0.5, 0), (1, None)]


def test_so_does_one_that_rises_through_a_given_part(school):
    item, student = school.assign(), school.enrol()
    school.submit(student, item, red=RIGHT["red"])
    school.regrade(item, given=["twice"])
    assert shares_and_tags(school, student, item) == [(1, 0.5)]
    school.regrade(item, may_fall=True, given=[])
    assert shares_and_tags(school, student, item) == [(0.5, None)]


def test_a_regrade_takes_no_credit_for_a_mark_from_staff(school):
    item, student = school.assign(), school.enrol()
    school.submit(student, item, red="0.5")
    school.submit(student, item, twice="0.9")
    re_mark(school, student, item, "red", 5)
    school.regrade(item)
    assert shares_and_tags(school, student, item) == [(0.5, None), (0.5, None)]


def test_a_student_who_submits_after_the_preview_gets_a_new_one(school):
    item, early, late, idle = school.assign(WRONG_KEY), *map(school.enrol, "abc")
    school.submit(early, item, **RIGHT)
    school.open(late, item), school.open(idle, item)
    school.publish(TWO_DRAWS)
    preview = school.preview(item)
    school.submit(late, item, **AS_THE_WRONG_KEY)
    applied = school.apply(preview.id, may_fall=True)
    school.submit(idle, item, **RIGHT)
    assert [school.points(each, item) for each in (early, late, idle)] == [10, 10, 10]

    again = regrades.get(school.db, school.instructor, regrades.follow_up(school.db, applied))
    listed = [(c.student.login, c.before, c.after) for c in changes_in(school, again)]
    assert listed == [("b", 10, 5)]
    school.apply(again.id, may_fall=True)
    assert school.points(late, item) == 5


def test_a_submission_during_a_regrade_is_neither_held_up_nor_lost(school, monkeypatch):
    item, student = school.assign(WRONG_KEY), school.enrol()
    school.submit(student, item, twice="0.1369")
    school.publish(TWO_DRAWS)
    preview, outcomes = school.preview(item), replays.outcomes

    def interrupted(*arguments):
        found = outcomes(*arguments)
        monkeypatch.setattr(replays, "outcomes", outcomes)
        assert "writing" not in school.db.info
        school.submit(student, item, red="0.9")
        return found

    monkeypatch.setattr(replays, "outcomes", interrupted)
    school.apply(preview.id)
    assert (school.points(student, item), school.open(student, item).standing.submitted) == (5, 2)


def test_a_regrade_lists_dropped_students(school):
    item, student = school.assign(WRONG_KEY), school.enrol()
    school.submit(student, item, **RIGHT)
    enrolments.edit(school.db, school.instructor, student.enrolment_id, dropped=True)
    school.publish(TWO_DRAWS)
    assert [change.student.dropped for change in changes_in(school, school.preview(item))] == [True]


def test_a_slow_regrade_does_not_undo_a_version_published_meanwhile(school):
    preview = school.preview(school.assign(WRONG_KEY))
    school.publish(TWO_DRAWS)
    with pytest.raises(RefusedError, match="published again"):
        school.apply(preview.id)


def test_a_regrade_that_fails_midway_goes_on_and_does_nothing_twice(school, monkeypatch):
    item, students = school.assign(WRONG_KEY), [school.enrol(login) for login in "abc"]
    for student in students:
        school.submit(student, item, **RIGHT)
    school.publish(TWO_DRAWS)
    monkeypatch.setattr(regrades, "BATCH", 1)
    regrade = regrades.accept(school.db, school.instructor, school.preview(item).id, may_fall=True)
    with pytest.raises(ZeroDivisionError):
        regrades.apply(school.db, school.instructor, regrade, lambda done, _: 1 / (done - 1))
    assert [school.points(student, item) for student in students] == [10, 5, 5]
    for _ in range(2):
        school.apply(regrade.id)
    assert [school.points(student, item) for student in students] == [10, 10, 10]
    actions = [event.action for event in trail.read(school.db, school.instructor)]
    assert (actions.count("regraded"), actions.count("regraded a score")) == (1, 3)
    assert regrades.follow_up(school.db, regrade) is None


def test_a_regrade_that_goes_on_after_a_later_one_brings_no_old_key_back(school):
    item, student = school.assign(WRONG_KEY), school.enrol()
    school.submit(student, item, red="0.37")
    stalled = regrades.accept(school.db, school.instructor, school.preview(item).id, may_fall=True)
    school.publish(TWO_DRAWS)
    school.regrade(item)
    school.apply(stalled.id)
    school.submit(student, item, **RIGHT)
    assert school.points(student, item) == 10


def test_an_answer_after_one_that_was_right_all_along_is_not_counted(school):
    item, student = school.assign(WRONG_KEY), school.enrol()
    school.submit(student, item, **RIGHT)
    school.submit(student, item, **AS_THE_WRONG_KEY)
    school.publish(TWO_DRAWS)
    regrade(school, item, may_fall=True)
    assert [row["verdict"] for row in school.exported_answers()[1::2]] == ["correct", "not counted"]
    latest = views.problem(student, school.open(student, item)).recent[0]
    assert latest.lines[1][1].verdict == "uncounted"


@pytest.mark.parametrize("answered", [True, False])
def test_a_regrade_drops_a_part_that_the_spec_no_longer_has(school, browse, answered):
    item, student = school.assign(), school.enrol()
    school.submit(student, item, red="0.9", twice="0.9" if answered else "")
    school.publish(TWO_DRAWS[: TWO_DRAWS.index("  twice:")])
    regrade(school, item, may_fall=True)
    school.submit(student, item, red="0.37", twice="0.5")
    assert school.points(student, item) == 10
    assert "taken out of the exercise" in browse("student1").get(school.path(item)).text


def test_everyone_can_be_given_a_part(school):
    due = clock.now() - timedelta(hours=1)
    item = school.assign(due_at=due, closes_at=due + timedelta(1))
    tried, looked, absent = map(school.enrol, "abc")
    school.submit(tried, item, due, red="0.37", twice="0.9")
    school.open(looked, item)
    preview = school.preview(item, given=["twice"])
    assert [(c.before, c.after) for c in changes_in(school, preview)] == [(5, 10), *[(None, 5)] * 2]
    school.apply(preview.id)
    assert [school.points(each, item) for each in (tried, looked, absent)] == [10, 5, 5]
    assert not changes_in(school, school.preview(item)), "it stays given"
    school.submit(absent, item, red="0.37")
    assert school.points(absent, item) == 7.5
    school.regrade(item, may_fall=True, given=[])
    assert [school.points(each, item) for each in (tried, looked, absent)] == [5, None, 2.5]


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
    extensions.grant(*whose, days=0)
    assert school.points(extended, item) == 5
    assert not school.db.execute(select(schema.kept_scores)).all()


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

    def fail(problem, *_):
        raise problem.exercise.place.error("the spec broke")

    with monkeypatch.context() as broken:
        broken.setattr(Problem, "mark", fail)
        school.submit(student, item, **RIGHT)
        school.submit(student, item, twice="0.9")
    regrade(school, item, may_fall=True)
    assert school.points(student, item) == 5
    assert school.submit(student, item, **RIGHT).standing.score == 1


def test_a_version_that_asks_something_else_leaves_marks_alone(school):
    item, student = school.assign(), school.enrol()
    school.submit(student, item, **RIGHT)
    school.publish(TWO_DRAWS.replace("  twice:", "  both:").replace("{{ twice }}", "it"))
    assert sum(school.preview(item).unfit.values()) == 1
    regrade(school, item, may_fall=True)
    assert school.points(student, item) == 10


def test_an_override_needs_a_reason_is_audited_and_can_be_lifted(school):
    item, student = school.assign(), school.enrol()
    school.submit(student, item, red="0.37")
    whose = (school.db, school.instructor, student.enrolment_id, item.id)
    with pytest.raises(InputError, match="reason"):
        gradebook.override(*whose, 8, " ")
    gradebook.override(*whose, 0, "copied")
    assert school.points(student, item) == 0
    gradebook.override(*whose, None, "a misunderstanding")
    assert school.points(student, item) == 5
    events = trail.read(school.db, school.instructor, about=student.enrolment_id)
    assert [(event.action, event.detail) for event in events] == [
        (
            "lifted an override",
            "“Two draws” in “Homework” went from 0 to 5, out of 10. The reason: a misunderstanding",
        ),
        (
            "overrode a score",
            "“Two draws” in “Homework” went from 5 to 0, out of 10. The reason: copied",
        ),
    ]


def test_an_override_keeps_its_share_when_the_points_change(school):
    item, student = school.assign(), school.enrol()
    course = (school.db, school.instructor)

    def points_when_worth(worth):
        editing.edit(*course, item.assignment_id, "H", Rules(), {item.name: worth})
        return school.points(student, assignments.get_item(school.db, school.course, item.id))

    gradebook.override(*course, student.enrolment_id, item.id, 8, "a reason")
    assert [points_when_worth(worth) for worth in (20, 10, 0)] == [16, 8, 0]
    gradebook.override(*course, student.enrolment_id, item.id, 2, "a bonus", may_exceed=True)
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
    text = b"".join(exports.grades(school.db, school.instructor, listed, "csv").chunks).decode()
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
    records = school.exported_answers()
    assert [record["answer"] for record in records if record["part"] == "red"] == texts


def test_an_assignment_with_work_in_it_cannot_be_deleted(school):
    used, tried = school.assign(), school.assign()
    school.submit(school.enrol(), used, red="0.9")
    school.submit(school.instructor, tried, red="0.9")
    with pytest.raises(RefusedError, match="Students have work"):
        editing.remove(school.db, school.instructor, used.assignment_id)
    editing.remove(school.db, school.instructor, tried.assignment_id)
    assert [a.id for a in assignments.of_course(school.db, school.course)] == [used.assignment_id]


@pytest.mark.parametrize("change", ["edit", "extension", "joining"])
def test_a_double_click_does_a_thing_once(school, change):
    item, student, newcomer = school.assign(), school.enrol(), school.account("newcomer")
    which = (school.instructor, item.assignment_id)
    points = {item.name: 10, "positive-test": 10}
    act, table, rows = {
        "edit": (lambda db: editing.edit(db, *which, "H", Rules(), points), schema.items, 2),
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
    editing.remove(school.db, school.instructor, old.assignment_id)
    new = school.assign()
    assert new.assignment_id != old.assignment_id and new.id != old.id


def test_work_done_as_a_student_outlasts_a_promotion(school):
    item, student = school.assign(), school.enrol()
    school.submit(student, item, red="0.9")
    enrolments.edit(school.db, school.instructor, student.enrolment_id, role=Role.ASSISTANT)
    with pytest.raises(RefusedError, match="Students have work"):
        editing.remove(school.db, school.instructor, item.assignment_id)


def test_a_total_is_the_sum_of_the_printed_scores(school, browse):
    parts = "".join(f"  p{n}: {{ask: Type {n}., kind: count, answer: {n}}}\n" for n in range(3))
    student = school.enrol()
    for _ in range(3):
        school.submit(
            student, school.assign(f"title: T\nstatement: S\nparts:\n{parts}"), p0="0", p1="1"
        )
    instructor, expected = browse("sample-instructor"), ["6.67", "6.67", "6.67", "20.01"]
    assert instructor.get("/c/sample/staff/gradebook").all("tbody td.num") == expected
    assert instructor.get("/c/sample/staff/export/grades").html.strip().split(",")[-4:] == expected


def test_the_audit_trail_tells_an_edit_in_words(school):
    item, due = school.assign(), datetime(2030, 1, 1, tzinfo=UTC)
    rules = Rules(due_at=due, attempts=None)
    editing.edit(school.db, school.instructor, item.assignment_id, "Week 1", rules, {item.name: 5})
    assert trail.read(school.db, school.instructor)[0].detail == (
        "“Week 1”. It was called “Homework”. "
        "The due time changed from “never” to “Mon 31 Dec 2029, 19:00 EST”. "
        "The attempts per part changed from “3” to “no limit”. "
        "“Two draws” went from 10 to 5 points."
    )


def test_services_check_the_role_themselves(school):
    item, student, db = school.assign(), school.enrol(), school.db
    assistant, id = school.enrol("assistant", Role.ASSISTANT), student.enrolment_id
    for act in (
        lambda: extensions.grant(db, student, item.assignment_id, id, extra_attempts=9),
        lambda: gradebook.rows(db, student, [], []),
        lambda: views.problem(student, school.open(assistant, item)),
        lambda: gradebook.override(db, assistant, id, item.id, 10, "a reason"),
        lambda: editing.remove(db, assistant, item.assignment_id),
        lambda: regrades.start(db, assistant, item),
        lambda: next(exports.answers_csv(db, assistant)),
        lambda: next(exports.answers_json(db, assistant)),
        lambda: trail.read(db, assistant, about=id),
    ):
        with pytest.raises(ForbiddenError):
            act()


def test_applying_a_preview_marks_nothing_again(school, monkeypatch):
    item, student = school.assign(WRONG_KEY), school.enrol()
    school.submit(student, item, **RIGHT)
    school.publish(TWO_DRAWS)
    preview = school.preview(item)
    monkeypatch.setattr(Problem, "mark", None)
    school.apply(preview.id)
    assert school.points(student, item) == 10
    assert not school.db.execute(select(schema.previewed_marks)).all()


def test_a_large_class_is_previewed_in_other_processes(school, monkeypatch):
    item = school.assign(WRONG_KEY)
    students = [school.enrol(f"student{n}") for n in range(5)]
    for n, student in enumerate(students):
        school.submit(student, item, **(RIGHT if n % 2 else AS_THE_WRONG_KEY))
    school.publish(TWO_DRAWS)
    expected = changes_in(school, school.preview(item))
    monkeypatch.setattr(parallel, "cores", lambda: 2)
    monkeypatch.setattr(regrades, "BATCH", 2)
    monkeypatch.setattr(regrades, "LARGE", 5)
    monkeypatch.setattr(Problem, "mark", None)  # in this process
    preview = school.preview(item)
    assert changes_in(school, preview) == expected
    school.apply(preview.id, may_fall=True)
    assert [school.points(student, item) for student in students] == [5, 10, 5, 10, 5]
    verdicts = [row["verdict"] for row in school.exported_answers() if row["part"] == "twice"]
    assert verdicts == ["incorrect", "correct", "incorrect", "correct", "incorrect"]
