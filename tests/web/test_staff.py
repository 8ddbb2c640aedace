import csv
import io
import logging

import openpyxl
import pytest

from grader import clock
from grader.accounts import links
from grader.course.assignments import assignments, spares
from grader.course.grades import gradebook
from grader.course.work import issuing
from grader.spreadsheets import GRADE_FORMATS
from grader.storage.leases import run_due
from tests.support import regrading
from tests.support.school import RIGHT, TWO_DRAWS, WRONG_KEY

STAFF = "/c/sample/staff"


@pytest.fixture
def instructor(school, browse):
    return browse("sample-instructor")


def import_roster(instructor, text):
    upload = {"file": ("roster.csv", text.encode())}
    return instructor.press(f"{STAFF}/people/import", "Preview", files=upload)


def test_times_are_typed_and_shown_in_the_courses_zone(school, instructor):
    fields = {
        "title": "Week 1",
        "due_at": "2027-07-01T23:59",
        "exercises": ["cpt-size", "marginals"],
    }
    page = instructor.press(
        f"{STAFF}/assignments/new", "Save", fields | {"points-marginals": "2,5"}
    )
    assert "Thu 01 Jul 2027, 23:59 EDT 2 12.5" in page.text
    (before,) = assignments.of_course(school.db, school.course)
    assert before.rules.due_at.isoformat() == "2027-07-02T03:59:00+00:00"
    edit = f"{STAFF}/assignments/{before.id}/edit"
    instructor.press(edit, "Save")
    assert assignments.of_course(school.db, school.course)[0].rules == before.rules
    instructor.press(edit, "Save", {"due_at": "", "attempts": ""})
    after = assignments.of_course(school.db, school.course)[0].rules
    assert after.due_at is after.attempts is None


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"exercises": []}, "Choose from 1"),
        ({"exercises": ["../x"]}, "no exercise called"),
        ({"points-marginals": "nan"}, "not a number of points"),
        ({"due_at": "2027-03-14T02:30"}, "skip 02:30"),
        ({"due_at": "0001-01-01T00:00"}, "Check the year"),
        ({"attempts": "0"}, "between 1 and"),
    ],
)
def test_a_refused_assignment_names_the_cause_and_keeps_the_form(school, instructor, fields, cause):
    typed = {"title": "Week 1", "exercises": ["marginals"]} | fields
    page = instructor.press(f"{STAFF}/assignments/new", "Save", typed)
    assert (page.status, page.value("[name=title]")) == (400, "Week 1")
    assert cause in page.text
    assert assignments.of_course(school.db, school.course) == []


def test_a_roster_is_previewed_imported_and_given_links(instructor, browse):
    preview = import_roster(instructor, "Name;Login\n=1+1 <b>Sample</b>;sample1\n")
    assert "1 to add" in preview.text and not preview.all("td b")
    assert "sample1" not in instructor.get(f"{STAFF}/people").text
    people = instructor.press(preview, "Import")
    assert "Not activated" in people.text
    _, (name, _, _, link) = csv.reader(
        instructor.press(people, "activation links").html.splitlines()
    )
    assert name == "'=1+1 <b>Sample</b>"
    assert "Course sample" in browse().press(link, "Create", {"password": "x" * 10}).text


def test_a_file_that_is_no_roster_gets_a_message(instructor):
    page = import_roster(instructor, "")
    assert page.status == 400 and page.all("[role=alert]")


def test_the_gradebook_leads_down_to_the_problem_as_it_was_seen(school, instructor, browse):
    item, _ = school.assign("marginals"), school.enrol()
    seen = browse("student1").press(school.path(item), "Submit", {"x": ["0.9", "oops"]})
    results = instructor.get(instructor.get(f"{STAFF}/gradebook").link("Homework"))
    page = instructor.get(results.tree.css_first("a.cell").attributes["href"])
    assert page.all(".statement") == seen.all(".statement")
    assert "0.9; oops" in page.text
    page = instructor.press(page, "Save the score", {"points": "7,5", "reason": "Shown on paper"})
    assert page.all(".score") == ["7.5 / 10"] and "Overridden" in page.text
    assert "Shown on paper" in instructor.get(f"{STAFF}/audit").text


def test_the_gradebook_pages_and_searches(instructor):
    rows = "".join(f"s{n:03},Sample {n:03},{'AB'[n % 2]}\n" for n in range(130))
    instructor.press(import_roster(instructor, f"login,name,section\n{rows}"), "Import")
    first = instructor.get(f"{STAFF}/gradebook")
    names = first.all("tbody th") + instructor.get(first.link("Next")).all("tbody th")
    assert names == [f"Sample {n:03}" for n in range(130)]
    assert len(instructor.get(f"{STAFF}/gradebook?q=01+SÁMPLE&section=B").all("tbody th")) == 7
    assert "Nobody matches" in instructor.get(f"{STAFF}/gradebook?q=%25").text
    assert instructor.get(f"{STAFF}/gradebook?q=%00&page=99999999999999999999").status in (200, 400)


def test_the_extension_form_names_a_problem_that_cannot_reopen(school, instructor, monkeypatch):
    monkeypatch.setattr(spares, "is_fixed", lambda _: True)
    item, student = school.assign(solutions="always"), school.enrol()
    address = f"{STAFF}/people/{student.enrolment_id}/extensions/{item.assignment_id}"
    work = school.open(student, item)
    assert "will not reopen" not in instructor.get(address).text
    issuing.open_solution(school.db, work)
    assert "will not reopen “Two draws”" in instructor.get(address).text


def test_the_assignment_leads_to_the_students_whom_a_regrade_left_out(school, instructor):
    item, student = school.assign(WRONG_KEY), school.enrol()
    school.open(student, item)
    school.publish(TWO_DRAWS)
    preview, address = school.preview(item), f"{STAFF}/assignments/{item.assignment_id}"
    school.submit(student, item, **RIGHT)
    school.apply(preview.id)
    regrading.press(school.db, instructor, instructor.get(address).link("not regraded"), "Apply")
    assert school.points(student, item) == 10
    assert "not regraded" not in instructor.get(address).text


def test_a_regrade_applies_only_the_version_that_was_previewed(school, instructor):
    item, student = school.assign(WRONG_KEY), school.enrol()
    school.submit(student, item, **RIGHT)
    preview = regrading.press(school.db, instructor, f"{STAFF}/items/{item.id}/regrade", "Preview")
    school.publish(TWO_DRAWS)
    following = instructor.press(preview, "Apply")
    assert "published again" in following.text and following.all("progress")
    run_due(school.db)
    preview = instructor.get(following.url)
    assert "1 would rise" in preview.text and school.points(student, item) == 5
    instructor.press(preview, "Apply")
    assert "was applied" in regrading.press(school.db, instructor, preview, "Apply").text
    assert school.points(student, item) == 10


def test_an_override_above_full_marks_asks_first(school, instructor):
    item, student = school.assign(), school.enrol()
    page = f"{STAFF}/people/{student.enrolment_id}/problems/{item.id}"
    for points in ("75", "76"):
        page = instructor.press(page, "Save the score", {"points": points, "reason": "A bonus"})
        assert "more than the 10 points" in page.text and school.points(student, item) is None
    instructor.press(page, "Save the score")
    assert school.points(student, item) == 76


def test_the_gradebook_opens_the_set_that_counts(school, instructor):
    item, student = school.assign(), school.enrol()
    issuing.redraw(school.db, school.submit(student, item, **RIGHT))
    page = instructor.get(f"{STAFF}/people/{student.enrolment_id}/problems/{item.id}")
    assert page.all(".chip") == ["1: 100%, counts", "2"] and "0.1369 ✓ Correct" in page.text


def test_an_assistant_does_not_see_a_students_audit_trail(school, instructor, browse):
    item, student = school.assign(), school.enrol()
    school.enrol("assistant", "assistant")
    gradebook.override(school.db, school.instructor, student.enrolment_id, item.id, 0, "copied")
    person = f"{STAFF}/people/{student.enrolment_id}"
    assert "copied" in instructor.get(person).text
    assert "copied" not in browse("assistant").get(person).text


def test_an_extension_from_the_students_page(school, instructor):
    item, student = school.assign(due_at=clock.now()), school.enrol()
    person = f"{STAFF}/people/{student.enrolment_id}"
    form = instructor.get(person).link("Grant an extension")
    refused = instructor.press(form, "Save the extension", {"due_at": "2001-01-01T00:00"})
    assert "must end after" in refused.text
    assert (
        "(extended)"
        in instructor.press(refused, "Save the extension", {"due_at": "", "days": "2"}).text
    )
    assert "Sample student1 Due" in instructor.get(f"{STAFF}/assignments/{item.assignment_id}").text


def test_every_export_format_downloads_with_the_score_in_it(school, instructor):
    school.submit(school.enrol(), school.assign(), **RIGHT)
    for format in GRADE_FORMATS:
        file = instructor.get(f"{STAFF}/export/grades?format={format}")
        if format == "xlsx":
            *_, last = openpyxl.load_workbook(io.BytesIO(file.body)).active.values
        else:
            *_, last = csv.reader(file.html.splitlines())
        assert "10" in map(str, last), format
    assert "0.1369" in instructor.get(f"{STAFF}/export/submissions").html


def test_an_instructor_cannot_demote_themselves(school, instructor):
    page = instructor.press(
        f"{STAFF}/people/{school.instructor.enrolment_id}/edit", "Save", {"role": "student"}
    )
    assert "another instructor" in page.text


def test_the_log_has_request_ids_and_no_secrets(school, browse, caplog):
    token = links.invite(school.db, school.teacher)
    with caplog.at_level(logging.INFO, "grader"):
        page = browse().get(f"/link/{token}")
        browse().get(f"/link/{token}/")
        browse().get(f"/login?next=/link/{token}")
    assert page.headers["X-Request-Id"] in caplog.text
    assert token not in caplog.text


def test_the_extension_form_shows_what_is_in_force_and_keeps_it(school, instructor):
    item = school.assign(due_at=clock.now().replace(second=0, microsecond=0))
    student = school.enrol()
    form = f"{STAFF}/people/{student.enrolment_id}/extensions/{item.assignment_id}"
    instructor.press(form, "Save the extension", {"days": "2"})
    due_at = school.open(student, item).terms.due_at
    assert (
        instructor.get(form)
        .value("#due_at")
        .startswith(f"{due_at.astimezone(school.course.zone):%F}")
    )
    saved = instructor.press(form, "Save the extension", {"extra_attempts": "1"})
    assert f"due {clock.show(due_at, school.course.zone)}; 1 extra attempt" in saved.text
    instructor.press(form, "Remove the extension")
    assert not school.open(student, item).terms.extension
