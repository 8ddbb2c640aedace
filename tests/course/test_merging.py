"""Merging, detaching and removing people."""

import random
from contextlib import suppress
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from grader import clock
from grader.course import merging, trail
from grader.course.assignments import assignments, extensions
from grader.course.grades import gradebook
from grader.course.people import corrections, enrolments, personal_links
from grader.course.work import issuing
from grader.errors import ForbiddenError, InputError, NotFoundError, RefusedError
from grader.storage import schema
from grader.storage.database import writing
from tests.support.school import RIGHT
from tests.support.term import run_term


def listed(school, login="listed", **details):
    details = {"name": "Sample Listed", "student_id": "7001"} | details
    return enrolments.add(school.db, school.instructor, login, **details)


def count(school, table):
    return school.db.scalar(select(func.count()).select_from(table))


def act(school, chance, student, item):
    db, staff, id = school.db, school.instructor, student.enrolment_id
    match chance.choice(["submit", "submit", "redraw", "override", "extend", "keep"]):
        case "submit":
            answers = {part: chance.choice([right, "0.9"]) for part, right in RIGHT.items()}
            at = clock.now() + timedelta(days=chance.choice([0, 2, 4]))
            school.submit(student, item, at, **answers)
        case "redraw":
            issuing.redraw(db, school.open(student, item))
        case "override":
            gradebook.override(db, staff, id, item.id, chance.choice([None, 0, 3, 8]), "A reason")
        case "extend":
            more = chance.choice([{"days": 2}, {"days": 4}, {"extra_attempts": 1}])
            extensions.grant(db, staff, item.assignment_id, id, **more)
        case "keep":
            row = {"share": chance.choice([None, 0.2, 0.9]), "reason": "regrade"}
            with writing(db):
                db.execute(
                    schema.kept_scores.insert(), row | {"enrolment_id": id, "item_id": item.id}
                )


@pytest.mark.parametrize("seed", range(3))
def test_a_merge_loses_no_work_and_lowers_no_score(school, seed):
    chance, due = random.Random(seed), clock.now() + timedelta(days=1)
    item = school.assign(due_at=due, closes_at=due + timedelta(9), late_percent=50, draws=None)
    assignment = assignments.get(school.db, school.course, item.assignment_id)

    def state(student):
        terms = extensions.terms_of(school.db, assignment, student.enrolment_id)
        points = school.points(student, item)
        return -1 if points is None else points, terms.due_at, terms.extension.extra_attempts

    for round in range(10):
        pair = [school.enrol(f"{side}{round}") for side in "ab"]
        for _ in range(chance.randrange(10)):
            with suppress(InputError):
                act(school, chance, chance.choice(pair), item)
        before, submitted = [state(each) for each in pair], count(school, schema.submissions)
        stays = chance.choice(pair)
        ids = [each.enrolment_id for each in pair]
        merging.merge(school.db, school.instructor, *ids, stays.account_id)
        assert count(school, schema.submissions) == submitted
        assert all(now >= max(was) for now, *was in zip(state(stays), *before, strict=True))
        numbers = [each.number for each in school.score(stays, item).sets]
        assert numbers == list(range(1, len(numbers) + 1))


def test_a_merge_keeps_the_rosters_details_and_all_that_is_stored(school):
    student, item = run_term(school, "joined@example.edu")
    other, id = school.enrol("other"), listed(school)
    school.open(other, item)
    events, points = count(school, schema.events), school.points(student, item)
    merging.merge(school.db, school.instructor, id, student.enrolment_id)
    kept = merging.merge(
        school.db, school.instructor, student.enrolment_id, other.enrolment_id, other.account_id
    )
    assert (kept.login, kept.student_id, kept.email) == ("listed", "7001", "joined@example.edu")
    assert kept == enrolments.find(school.db, school.course, "listed")
    assert (kept.account_id, kept.is_verified("email")) == (other.account_id, False)
    assert (school.points(other, item), count(school, schema.events)) == (points, events + 2)
    assert (count(school, schema.links), count(school, schema.lms_users)) == (0, 1)


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(("answers", "is_overridden"), [(RIGHT, True), ({"red": "0.9"}, False)])
def test_a_merge_ends_no_override_unseen_and_gives_only_the_better_score(
    school, swapped, answers, is_overridden
):
    db, item, one, other = school.db, school.assign(), school.enrol("one"), school.enrol("other")
    school.submit(one, item, **answers), school.submit(other, item, red="0.37")
    gradebook.override(db, school.instructor, one.enrolment_id, item.id, 1, "Copied")
    stays = other if swapped else one
    merging.merge(db, school.instructor, one.enrolment_id, other.enrolment_id, stays.account_id)
    score = school.score(stays, item)
    assert (score.points, score.is_overridden) == (5, is_overridden)
    assert any("from 1 to 5" in event.detail for event in trail.read(db, school.instructor))


def test_merges_that_are_refused(school):
    one, two = school.enrol("one"), school.enrol("two")
    for actor, ids, error in [
        (school.instructor, (one.enrolment_id, one.enrolment_id), "two different people"),
        (school.instructor, (one.enrolment_id, two.enrolment_id), "Both have an account"),
        (school.instructor, (one.enrolment_id, school.instructor.enrolment_id), "different roles"),
        (school.enrol("helper", "assistant"), (one.enrolment_id, listed(school)), "Only an instr"),
    ]:
        with pytest.raises(InputError, match=error):
            merging.merge(school.db, actor, *ids)
    colleague = school.enrol("colleague", "instructor")
    with pytest.raises(RefusedError, match="shut you out"):
        ids = colleague.enrolment_id, school.instructor.enrolment_id
        merging.merge(school.db, school.instructor, *ids, colleague.account_id)


@pytest.mark.parametrize("with_work", [True, False])
def test_detaching_frees_the_enrolment_for_its_own_person(school, with_work):
    db, item, id = school.db, school.assign(due_at=clock.now() - timedelta(1)), listed(school)
    extensions.grant(db, school.instructor, item.assignment_id, id, days=2)
    namesake = school.account("listed")
    enrolments.claim(db, school.course, id, namesake)
    actor = enrolments.actor_of(school.course, enrolments.get(db, school.course, id))
    school.submit(actor, item, **RIGHT)
    reset = personal_links.personal(db, school.instructor, enrolments.get(db, school.course, id))
    corrections.detach(db, school.instructor, id, with_work=with_work)
    assert school.points(actor, item) == (None if with_work else 10)
    moved = enrolments.of_account(db, school.course, namesake)
    if with_work:
        assert school.points(enrolments.actor_of(school.course, moved), item) == 10
        assert (moved.login, moved.student_id) == ("listed-2", "")
    else:
        assert moved is None
    with pytest.raises(NotFoundError):
        personal_links.read(db, reset)
    enrolments.claim(db, school.course, id, school.account("right"))


def test_only_someone_without_work_can_be_removed(school):
    db, item = school.db, school.assign()
    idle, busy, graded = (school.enrol(login) for login in ("idle", "busy", "graded"))
    school.open(idle, item), school.submit(busy, item, red="0.9")
    gradebook.override(db, school.instructor, graded.enrolment_id, item.id, 5, "On paper")
    for each in (busy, graded, school.instructor):
        with pytest.raises(RefusedError):
            corrections.remove(db, school.instructor, each.enrolment_id)
    with pytest.raises(ForbiddenError):
        corrections.remove(db, busy, idle.enrolment_id)
    corrections.remove(db, school.instructor, idle.enrolment_id)
    left = enrolments.read(db, enrolments.students(school.course))
    assert [each.login for each in left] == ["busy", "graded"]
