from itertools import permutations

import pytest

from grader.course.grades import exports
from grader.course.people import enrolments, rosters
from grader.errors import InputError
from grader.spreadsheets import read_roster
from tests.support.school import RIGHT

# The same two sample students, as several systems describe them.
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section
    Points Possible,,,,
"Ünö, Sample",41,00101,sample1,A
"二, 样本",42,00102,sample2,B
""".encode()
PARTICIPANTS = """First name,Last name,Email address,Groups
Sample,Ünö,sample1@example.edu,A
样本,二,sample2@example.edu,B
""".encode()
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator
#00101,#Sample1,Ünö,Sample,sample1@example.edu,#
#00102,#Sample2,二,样本,sample2@example.edu,#
""".encode()
GRADESCOPE = """First Name,Last Name,SID,Email,Role
Sample,Ünö,00101,sample1@example.edu,Student
样本,二,00102,sample2@example.edu,Student
Sample,Assistant,,assistant@example.edu,TA
""".encode()
NAMELESS = b"""OrgDefinedId,Username,End-of-Line Indicator
#00101,#sample1,#
#00102,#sample2,#
"""
RESAVED = """Last Name;First Name;Student ID;Email
Ünö;Sample;101;sample1@example.edu
?;??;102;sample2@example.edu
""".encode("cp1252")


def enrol(school, data, **options):
    return rosters.enrol(school.db, school.instructor, read_roster(data), **options)


def students(school):
    rows = school.db.execute(enrolments.students(school.course))
    return sorted((m.login, m.name, m.email, m.student_id, m.section) for m in rows)


def test_any_two_systems_files_describe_the_same_people(school):
    files = [CANVAS, PARTICIPANTS, BRIGHTSPACE, GRADESCOPE, NAMELESS, RESAVED]
    for number, (first, second) in enumerate(permutations(files, 2)):
        course = type(school)(school.db, f"course{number}")
        enrol(course, first), enrol(course, second)
        assert len(students(course)) == 2, (first, second)
        assert not enrol(course, second).updated


def test_later_files_add_details_and_a_damaged_one_spoils_none(school):
    enrol(school, PARTICIPANTS), enrol(school, CANVAS)
    assert "has lost letters" in enrol(school, RESAVED).notes[0]
    assert students(school) == [
        ("sample1", "Sample Ünö", "sample1@example.edu", "00101", "A"),
        ("sample2", "样本 二", "sample2@example.edu", "00102", "B"),
    ]


def test_a_preview_changes_nothing(school):
    assert len(rosters.plan(school.db, school.instructor, read_roster(CANVAS)).added) == 2
    assert students(school) == []


def test_namesakes_at_different_addresses_are_two_people(school):
    enrol(school, b"name,email\nSample One,one@a.example.edu\n")
    enrol(school, b"name,email\nSample One,one@b.example.edu\n")
    assert len(students(school)) == 2


def test_a_user_name_is_not_the_address_of_someone_whom_the_file_lists_too(school):
    enrol(school, b"email\none@example.edu\n")
    enrol(school, b"login,email\none,\n,one@example.edu\n")
    assert [login for login, *_ in students(school)] == ["one", "one@example.edu"]


@pytest.mark.parametrize("rows", ["one,\n\uff4fne,", "one,one@example.edu\none@example.edu,"])
def test_two_rows_that_would_be_one_login_are_refused(school, rows):
    with pytest.raises(InputError, match="Rows 2 and 3 have the same login"):
        enrol(school, f"login,email\n{rows}\n".encode())


def test_a_new_name_reaches_the_files_that_split_names(school):
    enrol(school, CANVAS), enrol(school, b"login,name\nsample1,Sample Renamed\n")
    text = b"".join(exports.grades(school.db, school.instructor, [], "canvas").chunks).decode()
    assert "Sample Renamed" in text and "Ünö" not in text


def test_a_row_that_matches_two_people_stops_the_import(school):
    enrol(school, CANVAS)
    with pytest.raises(InputError, match="Row 3 matches more than one"):
        enrol(school, b"login,student id\nsample3,103\nsample1,00102\n")
    assert len(students(school)) == 2


def test_dropping_keeps_work_and_the_next_roster_brings_it_back(school):
    item, student = school.assign(), school.enrol("student1")
    school.submit(student, item, **RIGHT)
    enrol(school, CANVAS)
    assert len(students(school)) == 3
    enrol(school, CANVAS, drop_missing=True)
    assert len(students(school)) == 2
    enrol(school, b"login\nstudent1\n")
    assert (len(students(school)), school.points(student, item)) == (3, 10)


def test_a_row_neither_demotes_staff_nor_attaches_an_account(school):
    school.account("elsewhere")
    enrol(school, b"login\nsample-instructor\nelsewhere\n")
    assert enrolments.find(school.db, school.course, "sample-instructor").role == "instructor"
    assert enrolments.find(school.db, school.course, "elsewhere").account_id is None
