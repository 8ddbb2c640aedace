"""From term to term: copying, duplicating and archiving."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from click.testing import CliRunner
from sqlalchemy import insert, select, update

from grader import clock
from grader.cli import main
from grader.course import archives, copying, courses
from grader.course.assignments import assignments, editing, layout
from grader.course.assignments.pools import Pool
from grader.course.assignments.terms import Rules
from grader.course.exercises import authoring, versions
from grader.course.grades import regrade_jobs, regrades, schemes
from grader.course.grades.schemes import Category, Place
from grader.course.people import privacy
from grader.errors import ForbiddenError, RefusedError
from grader.storage import archiving, leases, schema
from grader.storage.archiving import ArchivedError
from tests.support.school import RIGHT, WRONG_KEY, School
from tests.support.specs import PICTURED, SVG
from tests.web.test_access import send

STAFF = "/c/sample/staff"
WINTER = datetime(2027, 1, 16, 4, 59, tzinfo=UTC)  # Friday 23:59 in New York
POINTS = {"marginals": 5, "two-draws": 10, "cpt-size": 5}


def contents(db, course):
    """Every row of a course, by table."""
    return {
        table.name: db.execute(
            select(table).where(copying._belongs(path, course.id)).order_by(*table.primary_key)
        ).all()
        for table, path in archiving.paths().items()
    }


@pytest.fixture
def homework(school):
    """An assignment with one of everything."""
    db, teacher = school.db, school.instructor
    school.publish()
    rules = Rules(due_at=WINTER, closes_at=WINTER + timedelta(days=2), attempts=7, shuffled=True)
    pools = [Pool(["marginals", "cpt-size"], 1)]
    id = editing.create(db, teacher, "Week 1", rules, POINTS, pools)
    layout.set_instructions(db, teacher, id, "Use $P(A)$.")
    schemes.set_categories(db, teacher, [Category("Exams", 60), Category("Homework", 40, 1)])
    schemes.set_places(
        db, teacher, {id: Place(True, schemes.read(db, school.course).categories[1].id)}
    )
    authoring.save(db, teacher, "coin", versions.Text(PICTURED, {"coin.svg": SVG}))
    made = assignments.get(db, school.course, id)
    rubric = {"part": "red", "starts_full": True, "hides_names": False, "lines": []}
    db.execute(insert(schema.rubrics).values(item_id=made.items[1].id, **rubric))
    return made


def test_every_table_of_a_course_is_copied_or_left_behind():
    left = set(copying.LEFT_BEHIND)
    for table in archiving.paths():
        if any(
            key.column.table.name in left for key in table.foreign_keys if key.ondelete == "CASCADE"
        ):
            left.add(table.name)
    undecided = {table.name for table in archiving.paths()} - left - copying.COPIED.keys()
    assert not undecided, "name these in copying.COPIED or copying.LEFT_BEHIND"
    assert not left & copying.COPIED.keys()


def test_a_copy_has_all_but_the_people_and_refers_to_nothing_of_the_original(
    school, homework, browse
):
    db = school.db
    school.submit(school.enrol(), homework.items[1], WINTER, **RIGHT)
    db.execute(update(schema.items).values(given=["red"]))
    school.publish(WRONG_KEY)
    before, instructor = contents(db, school.course), browse("sample-instructor")
    fields = {"short_name": "autumn", "first_day": "2027-09-17"}
    page = instructor.press(f"{STAFF}/copy", "Copy the course", fields)
    assert page.path == "/c/autumn/staff/" and "Fri 17 Sep 2027, 23:59 EDT" in page.text
    new = courses.find(db, "autumn")
    after, (copy,) = contents(db, new), assignments.of_course(db, new)
    assert contents(db, school.course) == before
    for name in copying.COPIED:
        assert len(after[name]) == len(before[name]) > 0, name
        for key in schema.metadata.tables[name].foreign_keys:
            ours = {row.id for row in after.get(key.column.table.name, [new])} | {None}
            assert {getattr(row, key.parent.name) for row in after[name]} <= ours, key
    assert (len(after["enrolments"]), after["problems"]) == (1, [])
    assert (copy.pools, copy.rules.attempts, copy.points) == (homework.pools, 7, 15)
    assert [(item.name, item.given) for item in copy.items] == [(name, []) for name in POINTS]
    assert versions.get(db, copy.items[1].version_id).source == WRONG_KEY
    assert copy.instructions == "Use $P(A)$."
    assert schemes.read(db, new).describe(copy.id) == "Homework"


def test_a_copied_exam_keeps_its_marks_back_and_releases_them_on_its_new_date(school):
    db, now = school.db, clock.now()
    school.assign(due_at=now - timedelta(days=1), minutes=60, feedback="closed")
    leases.run_due(db)
    copying.copy_course(db, school.instructor, school.teacher, "new", "New", 7)
    leases.run_due(db)
    released = select(schema.assignments.c.released_at.is_not(None)).order_by("id")
    assert db.scalars(released).all() == [True, False]
    with time_machine.travel(now + timedelta(days=7)):
        leases.run_due(db)
    assert db.scalars(released).all() == [True, True]


def test_a_refused_copy_leaves_nothing(school, homework, browse):
    page = browse("sample-instructor").press(f"{STAFF}/copy", "Copy the", {"short_name": "sample"})
    assert page.status == 400 and "Another course" in page.text
    with pytest.raises(ForbiddenError, match="invitation"):
        copying.copy_course(school.db, school.instructor, school.account("guest"), "new", "New", 0)
    assert len(courses.every(school.db)) == 1


def test_a_duplicate_exists_only_once_it_is_saved(school, homework, browse):
    instructor = browse("sample-instructor")
    form = instructor.get(instructor.get(f"{STAFF}/").link("Duplicate"))
    assert instructor.press(form, "Save", {"points-two-draws": ""}).status == 400
    assert assignments.of_course(school.db, school.course) == [homework]
    instructor.press(form, "Save", {"due_at": "2030-01-01T12:00", "closes_at": ""})
    old, new = assignments.of_course(school.db, school.course)
    assert (old, new.title, new.pools, new.points) == (homework, "Copy of Week 1", old.pools, 15)
    rubrics = contents(school.db, school.course)["rubrics"]
    assert [rubric.item_id for rubric in rubrics] == [old.items[1].id, new.items[1].id]
    assert new.instructions == "Use $P(A)$."
    assert schemes.read(school.db, school.course).describe(new.id) == "Homework"


def test_no_route_changes_an_archived_course_and_its_pages_still_open(app, school, browse):
    db, item, student = school.db, school.assign("positive-test"), school.enrol()
    (
        school.submit(student, item, positive="0.5"),
        school.submit(school.instructor, item, positive="0.5"),
    )
    values = {
        "course": "sample",
        "assignment_id": item.assignment_id,
        "item_id": item.id,
        "regrade_id": school.preview(item).id,
        "enrolment_id": student.enrolment_id,
    }
    instructor, learner = browse("sample-instructor"), browse("student1")
    forms = [
        (learner, learner.get(school.path(item)), "Submit", {"positive": "0.25"}),
        (instructor, instructor.get(f"{STAFF}/settings"), "Save", {"title": "Other"}),
        (
            instructor,
            instructor.get(f"{STAFF}/categories"),
            "Save",
            {"name-a": "A", "weight-a": "1"},
        ),
        (instructor, instructor.get(f"{STAFF}/assignments/{item.assignment_id}/edit"), "Save", {}),
    ]
    instructor.press(instructor.press(f"{STAFF}/settings", "Archive"), "Yes")
    before = contents(db, school.course)
    for browser, page, button, fields in forms:
        assert "archived, so nothing" in browser.press(page, button, fields).text
    for rule in app.url_map.iter_rules():
        if "course" in rule.arguments:
            path = rule.build({name: values.get(name, 1) for name in rule.arguments})[1]
            for method in rule.methods & {"GET", "POST"}:
                assert send(app, instructor, method, path).status < 500, path
    assert contents(db, school.course) == before
    assert courses.get(db, school.course.id).title == "Course sample"
    for browser, path in [(learner, school.path(item)), (instructor, f"{STAFF}/gradebook")]:
        assert (
            "This course is archived" in browser.get(path).text and browser.get(path).status == 200
        )
    instructor.press(f"{STAFF}/settings", "Reopen")
    assert school.submit(student, item, positive="0.25").standing.submitted == 2


def test_every_table_of_an_archived_course_refuses_changes_and_other_courses_go_on(
    school, homework
):
    db, other = school.db, School(school.db, "other")
    school.submit(school.enrol(), homework.items[1], WINTER, **RIGHT)
    archives.archive(db, school.instructor)
    filled = [name for name, rows in contents(db, school.course).items() if rows]
    assert len(filled) > 8
    for name in set(filled) - archiving.ALLOWED.keys():
        with pytest.raises(ArchivedError):
            db.execute(schema.metadata.tables[name].delete())
    with pytest.raises(ArchivedError):
        regrade_jobs.preview(db, school.instructor, homework.items[1], given=None)
    assert other.submit(other.enrol("student2"), other.assign(), **RIGHT).standing.score == 1


def test_an_archived_course_can_be_copied_and_a_person_erased_from_it(school, homework):
    db = school.db
    school.submit(school.enrol(), homework.items[1], WINTER, **RIGHT)
    archives.archive(db, school.instructor)
    copy = copying.copy_course(db, school.instructor, school.teacher, "new", "New", 7).course
    privacy.erase(db, privacy.find(db, "student1"))
    assert contents(db, school.course)["submissions"] == []
    assert [courses.get(db, it.id).is_archived for it in (school.course, copy)] == [True, False]


def test_archiving_waits_for_work_under_way(school):
    regrade_jobs.preview(school.db, school.instructor, school.assign(), given=None)
    with pytest.raises(RefusedError, match="under way"):
        archives.archive(school.db, school.instructor)
    leases.run_due(school.db)
    archives.archive(school.db, school.instructor)
    assert courses.get(school.db, school.course.id).is_archived


def test_a_job_for_a_later_day_waits_until_the_course_is_reopened(school):
    db, item = school.db, school.assign()
    id = regrade_jobs.preview(db, school.instructor, item, given=None)
    db.execute(update(schema.jobs).values(due_at=clock.now() + timedelta(days=1)))
    archives.archive(db, school.instructor)
    with time_machine.travel(clock.now() + timedelta(days=2)):
        assert leases.run_due(db) == 1 and not regrades.get(db, school.instructor, id).previewed_at
    archives.reopen(db, school.instructor)
    with time_machine.travel(clock.now() + timedelta(days=3)):
        assert leases.run_due(db) == 1 and regrades.get(db, school.instructor, id).previewed_at


def test_commands_are_refused_too_also_after_a_restore(school, data, tmp_path):
    archives.archive(school.db, school.instructor)
    (tmp_path / "roster.csv").write_text("login,name\nnew,Sample New\n")
    school.db.close(), school.db.engine.dispose()
    run("backup", tmp_path / "backup.gz", "--data", data)
    assert run("restore", tmp_path / "backup.gz", "--data", data, "--force").exit_code == 0
    result = run("roster", "import", tmp_path / "roster.csv", "--course", "sample", "--data", data)
    assert result.exit_code and "archived" in result.output


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))
