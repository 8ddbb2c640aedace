from random import Random

import pytest
from scipy.stats import pointbiserialr

from grader.course.courses import Role
from grader.course.grades import insight
from grader.course.people import enrolments
from grader.course.work import issuing
from grader.storage.database import writing
from tests.support.school import RIGHT, WRONG_KEY


def figures(school, item, section=""):
    return insight.of_item(school.db, school.instructor, item, section)


def summary(school, item):
    return insight.overview(school.db, school.instructor).summaries[item.id]


def answer(school, actor, item, *reds):
    for red in reds:
        work = school.submit(actor, item, red=red)
    return work


def test_a_small_class_counted_one_by_one(school):
    item = school.assign(attempts=2)
    quick, slow, stuck, carried, idle = (school.enrol(f"student{n}") for n in range(5))
    school.submit(quick, item, **RIGHT)
    issuing.redraw(school.db, answer(school, slow, item, "0.63", "0.1"))
    answer(school, slow, item, "0.63")
    school.submit(slow, item, **RIGHT)
    issuing.redraw(school.db, answer(school, stuck, item, "0.1", "0.2"))
    answer(school, stuck, item, "0.63")
    school.submit(carried, item, red="0.3", twice="0.09")
    school.open(idle, item)
    issuing.redraw(school.db, school.open(quick, item))
    answer(school, quick, item, "0.1", "0.2")  # solved already, so this is not being stuck

    found = figures(school, item)
    red, twice = found.parts["red"], found.parts["twice"]
    assert (found.students, found.summary.shares) == (5, [1, 1, 0, 0.5])
    assert (red.tried, red.first_try, red.solved, red.needed) == (4, 1, 2, [1, 4])
    assert (twice.tried, twice.first_try, twice.mean_attempts) == (3, 3, 1)
    assert red.mistakes == [("complement", 2)]
    (who,) = found.stuck
    assert (who.student.id, who.attempts, who.number) == (stuck.enrolment_id, 3, 2)
    total = summary(school, item)
    assert (total.started, total.finished, total.mean, total.stuck) == (4, 2, 0.625, 1)


def test_only_enrolled_students_count(school):
    item, dropped, student = school.assign(), school.enrol("dropped"), school.enrol()
    for actor in (dropped, student, school.instructor, school.enrol("assistant", Role.ASSISTANT)):
        answer(school, actor, item, "0.1", "0.2", "0.3")
    enrolments.edit(school.db, school.instructor, dropped.enrolment_id, dropped=True)
    enrolments.edit(school.db, school.instructor, student.enrolment_id, section="A")
    assert [each.student.id for each in figures(school, item).stuck] == [student.enrolment_id]
    assert (summary(school, item).started, summary(school, item).stuck) == (1, 1)
    assert [len(figures(school, item, section).summary.shares) for section in "AB"] == [1, 0]


def test_a_student_with_no_attempt_left_is_stuck(school):
    item = school.assign(attempts=1, draws=1)
    answer(school, school.enrol(), item, "0.1")
    assert len(figures(school, item).stuck) == summary(school, item).stuck == 1


@pytest.mark.parametrize(
    ("failing", "passing", "flagged"), [(4, 0, False), (5, 0, True), (4, 1, True), (7, 2, False)]
)
def test_a_part_that_nearly_everyone_fails_is_suspect(school, failing, passing, flagged):
    item = school.assign(WRONG_KEY)
    for n in range(failing + passing):
        twice = RIGHT["twice"] if n < failing else "0.2331"
        school.submit(school.enrol(f"student{n}"), item, red="0.37", twice=twice)
    suspects = [id for id, part in figures(school, item).parts.items() if part.is_suspect]
    assert suspects == summary(school, item).suspects == ["twice"] * flagged


@pytest.mark.parametrize("backwards", [False, True])
def test_discrimination_agrees_with_scipy(school, backwards):
    item, others = school.assign(), [school.assign(), school.assign()]
    random, firsts, means = Random(1), [], []
    with writing(school.db):
        for n in range(30):
            actor, ability = school.enrol(f"student{n}"), n / 30
            firsts.append((random.random() < ability) != backwards)
            answer(school, actor, item, *([] if firsts[-1] else ["0.1"]), "0.37")
            rights = [
                {id: a for id, a in RIGHT.items() if random.random() < ability} for _ in others
            ]
            for other, right in zip(others, rights, strict=True):
                school.submit(actor, other, **({"red": "0.9", "twice": "0.9"} | right))
            means.append(sum(map(len, rights)) / 4)
    red = figures(school, item).parts["red"]
    assert red.discrimination == pytest.approx(pointbiserialr(firsts, means).statistic)
    assert red.is_backwards == backwards


def test_there_is_no_discrimination_where_students_do_not_differ(school):
    item, other = school.assign(), school.assign()
    for n in range(10):
        actor = school.enrol(f"student{n}")
        answer(school, actor, item, "0.37" if n % 2 else "0.1")
        answer(school, actor, other, "0.37")
    assert figures(school, item).parts["red"].discrimination is None
    assert figures(school, other).parts["red"].discrimination is None


def test_a_carried_part_was_solved_though_its_carry_lapses(school):
    item, student = school.assign(), school.enrol()
    school.submit(student, item, red="0.3", twice="0.09")
    school.submit(student, item, red="0.37")
    assert figures(school, item).parts["twice"].first_try == 1


def test_a_student_out_of_guesses_is_stuck(school):
    parts = "parts:\n  a: {ask: Is it, kind: boolean, answer: 1 < 2}\n"
    item = school.assign(f"title: Guess\nstatement: Guess.\n{parts}", attempts=None)
    school.submit(school.enrol(), item, a="no")
    assert len(figures(school, item).stuck) == summary(school, item).stuck == 1


def test_a_given_part_is_not_said_to_be_unanswered(school, browse):
    item = school.assign()
    school.submit(school.enrol(), item, red="0.5")
    school.regrade(item, given=["red"])
    page = browse("sample-instructor").get(f"/c/sample/staff/insight/{item.id}")
    given, untried = page.all(".card .empty")
    assert "given full marks" in given and "Nobody has answered" in untried
