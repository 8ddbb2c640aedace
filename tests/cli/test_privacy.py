import json

import pytest

from grader.accounts.accounts import Rank, find
from grader.campus import handshakes
from grader.course import courses
from grader.course.courses import Role
from grader.course.grades import gradebook
from grader.course.people import enrolments
from grader.storage import upgrading
from grader.storage.database import sqlite_path
from tests.support import commands
from tests.support.school import RIGHT, School
from tests.support.term import ODD_TEXT, contents, run_term


@pytest.fixture
def grader(data):
    return lambda *arguments, **options: commands.grader(*arguments, "--data", data, **options)


def join(school, login):
    return courses.enrol(school.db, school.course, find(school.db, login), Role.STUDENT)


def test_the_export_has_all_of_one_student_and_nothing_of_others(grader, school, tmp_path):
    _, item = run_term(school, "leaver")
    school.submit(school.enrol("classmate"), item, red="answer of classmate")
    grader("export", "student", "Leaver", "-o", tmp_path / "file.json")
    text = (tmp_path / "file.json").read_text()
    assert text == grader("export", "student", "leaver")
    assert (tmp_path / "file.json").stat().st_mode & 0o777 == 0o600
    tables = json.loads(text)
    assert all(tables.values())
    assert {name for name, rows in contents(school.db).items() if "leaver" in str(rows)} < {*tables}
    assert [row["answers"]["red"] for row in tables["submissions"]] == [ODD_TEXT, RIGHT["red"]]
    assert tables["items"][0]["exercise"] == "Two draws"
    assert "balls are blue" in tables["problems"][0]["sheet"]["statement"]
    seed = str(contents(school.db)["problems"][0].seed)
    for private in ("classmate", "argon2", "token_hash", seed):
        assert private not in text


def test_erasing_leaves_nothing_of_them_and_all_of_the_others(grader, school, browse):
    _, item = run_term(school, "leaver")
    classmate = school.enrol("classmate")
    school.submit(classmate, item, **RIGHT)
    reason = "Copied from SAMPLE LEAVER."
    gradebook.override(school.db, school.instructor, classmate.enrolment_id, item.id, 4, reason)
    signed_in, theirs = browse("leaver"), grader("export", "student", "classmate")
    handshakes.begin(school.db, "a browser", "sso enter", name="Sample leaver")

    assert "submissions: 2" in grader("erase", "leaver", input="y\n")
    assert "leaver" not in str(contents(school.db)).lower()
    assert grader("export", "student", "classmate") == theirs.replace("SAMPLE LEAVER", "[erased]")
    assert signed_in.get("/c/sample/").path == "/login"
    assert "erased a person" in browse("sample-instructor").get("/c/sample/staff/audit").text


def test_nothing_lingers_in_the_files_of_sqlite(tmp_path):
    with upgrading.connect(tmp_path, create=True) as db:  # stays open, as a service's would
        db.exec_driver_sql("PRAGMA secure_delete=OFF")
        school = School(db)
        student, item = run_term(school, "leaver")
        for number in range(40):
            school.submit(school.enrol(f"other{number}"), item, red="0.5")
            enrolments.edit(db, school.instructor, student.enrolment_id, section=f"leaver {number}")
        upgrading.copy_sqlite(sqlite_path(db.engine), tmp_path / upgrading.UPGRADE_COPY.format("0"))

        def files_that_hold_them():
            return [path.name for path in tmp_path.iterdir() if b"leaver" in path.read_bytes()]

        assert len(files_that_hold_them()) >= 2
        assert "before-upgrade" in commands.grader("erase", "leaver", "--yes", "--data", tmp_path)
        assert files_that_hold_them() == []


@pytest.mark.parametrize("reply", ["n\n", "\n", ""])
def test_erasing_asks_first(grader, school, reply):
    school.enrol()
    before = contents(school.db)
    grader("erase", "student1", input=reply, status=1)
    assert contents(school.db) == before


def test_a_place_on_a_roster_needs_no_account(grader, school):
    enrolments.add(
        school.db, school.instructor, "listed", name="Sample \x1b[2JListed", role="student"
    )
    tables = json.loads(grader("export", "student", "listed"))
    assert (tables["accounts"], len(tables["enrolments"])) == ([], 1)
    assert "\x1b" not in grader("erase", "listed", "--yes", color=True)
    assert "listed" not in str(contents(school.db)).lower()
    assert "Nobody has the login" in grader("erase", "listed", "--yes", status=2)


def test_someone_in_several_courses_leaves_one_or_all(grader, school):
    second, third = School(school.db, "second"), School(school.db, "third")
    school.submit(school.enrol("leaver"), school.assign(), **RIGHT)
    second.submit(join(second, "leaver"), second.assign(), **RIGHT)
    enrolments.add(school.db, third.instructor, "leaver", name="Sample leaver", role="student")

    def courses_of(*option):
        tables = json.loads(grader("export", "student", "leaver", *option))
        return sorted(course["short_name"] for course in tables["courses"])

    assert courses_of() == ["sample", "second", "third"]
    assert courses_of("--course", "second") == ["second"]
    assert "their account" not in grader("erase", "leaver", "--course", "sample", "--yes")
    assert courses_of() == ["second", "third"]
    assert len(contents(school.db)["submissions"]) == 1
    grader("erase", "leaver", "--yes")
    assert "leaver" not in str(contents(school.db))


def test_a_login_that_names_two_people_erases_neither(grader, school):
    place = enrolments.add(school.db, school.instructor, "twice", name="Sample One", role="student")
    enrolments.claim(school.db, school.course, place, school.account("nickname"))
    school.account("twice")
    assert "nickname and twice" in grader("erase", "twice", "--yes", status=2)
    grader("erase", "twice", "--course", "sample", "--yes")
    logins = [account.login for account in contents(school.db)["accounts"]]
    assert logins == ["sample-instructor", "twice"]


def test_no_course_and_no_server_is_orphaned(grader, school):
    school.account("admin", Rank.ADMIN)
    assert "only administrator" in grader("erase", "admin", "--yes", status=2)
    enrolments.add(school.db, school.instructor, "invited", name="Sample Two", role="instructor")
    assert "only instructor of sample" in grader("erase", "sample-instructor", "--yes", status=2)
    run_term(school)
    school.enrol("successor", Role.INSTRUCTOR)
    grader("erase", "sample-instructor", "--yes")
    tables = contents(school.db)
    assert "sample-instructor" not in str(tables)
    assert [(row.reason, row.actor_id) for row in tables["overrides"]] == [
        ("note on student1", None)
    ]
