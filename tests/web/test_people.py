"""Rosters and people, as an instructor handles them on the pages."""

import base64
import random

import pytest

from grader.course import courses
from grader.course.people import enrolments
from tests.support.school import PASSWORD, RIGHT

PEOPLE = "/c/sample/staff/people"
CANVAS = 'Student,ID,SIS User ID,SIS Login ID\n"Müller, Sample",41,7001,smuller\n'


@pytest.fixture
def instructor(school, browse):
    return browse("sample-instructor")


def upload(instructor, text):
    return instructor.press(f"{PEOPLE}/import", "Preview", files={"file": ("list", text.encode())})


def students(school):
    return {e.login: e for e in enrolments.read(school.db, enrolments.students(school.course))}


def test_a_doubtful_row_waits_for_a_decision(school, instructor):
    id = school.enrol("smuller").enrolment_id
    preview = upload(instructor, CANVAS)
    assert "The same login, but another name. People can type" in preview.text
    assert "1 left undecided" in instructor.press(preview, "Import").text
    assert "1 updated" in instructor.press(preview, "Import", {"is-2": id}).text
    assert students(school)["smuller"].student_id == "7001"


def test_someone_who_joins_after_the_preview_is_not_dropped(school, instructor):
    school.enrol("early")
    preview = upload(instructor, CANVAS)
    school.enrol("late")
    for _ in range(2):  # a double click
        page = instructor.press(preview, "Import", {"drop-missing": "on"})
        assert "Imported: 1 added, 0 updated, 1 dropped." in page.text
    assert set(students(school)) == {"late", "smuller"}


def test_a_preview_that_no_longer_holds_is_shown_anew(school, instructor):
    preview = upload(instructor, CANVAS)
    school.enrol("smuller")
    again = instructor.press(preview, "Import")
    assert "Nothing was imported" in again.text and "1 to decide" in again.text
    assert students(school)["smuller"].student_id == ""


def test_the_columns_are_shown_and_can_be_corrected(school, instructor):
    page = upload(instructor, "Nimi,Tunnus,Ryhmä\nSample One,s1,A\n")
    assert "needs a column" in page.text and "Import" not in page.all("button")
    page = instructor.press(page, "Update the preview", {"column-login": "2", "column-name": "1"})
    assert page.all("section li") == ["Full name: “Nimi”", "Login: “Tunnus”", "Not used: “Ryhmä”"]
    page = instructor.press(page, "Import", {"column-section": "3"})
    assert "you changed the columns" in page.text and not students(school)
    instructor.press(page, "Import")
    assert students(school)["s1"].section == "A"


def test_the_preview_shows_every_changed_field(instructor):
    instructor.press(upload(instructor, "login,name,sid\nsmuller,Sample Muller,7001"), "Import")
    assert upload(instructor, CANVAS).all("td div") == [
        "name: Sample Müller (was Sample Muller)",
        "first name: Sample (was empty)",
        "last name: Müller (was empty)",
        "LMS id: 41 (was empty)",
    ]


def test_the_largest_roster_comes_back_from_its_preview(school, instructor):
    noise = base64.b64encode(random.Random(0).randbytes(7_400_000)).decode()
    rows = (f"s{n}\t{noise[n * 98_750 : (n + 1) * 98_750]}" for n in range(100))
    instructor.press(upload(instructor, "\n".join(["login\tnotes", *rows])), "Import")
    assert len(students(school)) == 100


def test_someone_who_joins_beside_their_row_is_flagged_and_merged(school, instructor, browse):
    item, student = school.assign(), browse()
    instructor.press(upload(instructor, CANVAS), "Import")
    account = {"name": "Sam", "login": "smuller@example.edu", "password": PASSWORD}
    student.press(f"/join/{courses.join_code(school.db, school.course)}", "Create", account)
    student.press(school.path(item), "Submit", RIGHT)
    assert "in the course twice" in instructor.get("/c/sample/staff/gradebook").text
    page = instructor.press(instructor.get(PEOPLE).link("Compare and merge"), "Merge them")
    assert "Merged" in page.text and "twice" not in instructor.get(PEOPLE).text
    exported = instructor.get("/c/sample/staff/export/grades?format=canvas")
    assert exported.html.splitlines()[2:] == ['"Müller, Sample",41,7001,smuller,,10']
    assert student.get(school.path(item)).status == 200


def test_two_people_who_look_alike_can_be_told_apart(school, instructor):
    school.enrol("smuller"), school.enrol("smuller@example.edu")
    assert "twice" not in instructor.press(PEOPLE, "They are two people").text


def test_adding_someone_who_is_on_the_roster_asks_first(school, instructor):
    instructor.press(upload(instructor, CANVAS), "Import")
    typed = {"name": "S. Müller", "login": "sample.muller@example.edu", "student_id": "7001"}
    asked = instructor.press(f"{PEOPLE}/new", "Save", typed)
    assert "The same student id and name" in asked.text and len(students(school)) == 1
    added = instructor.press(asked, "Yes, add")
    assert "in the course twice" in added.text
    edited = instructor.press(added.link("Edit"), "Save", {"login": "smuller"})
    assert "smuller is in this course already" in edited.text
    assert "is removed" in instructor.press(instructor.press(added, "Remove"), "Yes").text
    assert list(students(school)) == ["smuller"]


def test_detaching_asks_again_if_work_arrived_meanwhile(school, instructor, browse):
    item, student = school.assign(), school.enrol()
    page = instructor.get(instructor.get(f"{PEOPLE}/{student.enrolment_id}").link("Detach"))
    school.submit(student, item, **RIGHT)
    page = instructor.press(page, "Detach the account")
    assert "Nothing was done" in page.text
    assert "is detached" in instructor.press(page, "Detach the account", {"work": "stays"}).text
    assert browse("student1").get("/c/sample/").status == 404
