from itertools import permutations

import pytest

from grader.course.grades import exports
from grader.course.people import duplicates, enrolments, personal_links, rosters
from grader.course.people.questions import Approval, PreviewChangedError
from grader.errors import NotFoundError, RefusedError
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


def enrol(school, data, chosen=None, **options):
    return rosters.enrol(school.db, school.instructor, read_roster(data, chosen), **options)


def preview(school, data):
    return rosters.plan(school.db, school.instructor, read_roster(data))


def approve(school, data, **answers):
    """Import with answers to the preview's questions, such as row2="new"."""
    answers = {row.removeprefix("row"): str(answer) for row, answer in answers.items()}
    return enrol(school, data, approval=Approval(preview(school, data).digest, answers))


def find(school, login):
    return enrolments.find(school.db, school.course, login)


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
def test_two_rows_that_would_be_one_login_make_one_person(school, rows):
    enrol(school, f"login,email\n{rows}\n".encode())
    assert [login for login, *_ in students(school)] == ["one"]


def test_a_new_name_reaches_the_files_that_split_names(school):
    enrol(school, CANVAS), enrol(school, b"login,name,sid\nsample1,Sample Renamed,101\n")
    text = b"".join(exports.grades(school.db, school.instructor, [], "canvas").chunks).decode()
    assert "Sample Renamed" in text and "Ünö" not in text


def test_a_row_that_matches_two_people_waits_and_the_rest_is_imported(school):
    enrol(school, CANVAS)
    plan = enrol(school, b"login,student id\nsample3,103\nsample1,00102\n", drop_missing=True)
    [question] = plan.questions
    assert [match.enrolment.login for match in question.matches] == ["sample1", "sample2"]
    assert [id for *_, id, _ in students(school)] == ["00101", "00102", "103"]


@pytest.mark.parametrize(("heading", "id"), [("Student ID", "N/A"), ("ID", "1"), ("SID", "-")])
def test_placeholders_and_row_numbers_are_not_ids(school, heading, id):
    enrol(school, f"name,email,{heading}\nSample One,one@example.edu,{id}".encode())
    enrol(school, f"name,email,{heading}\nOther Two,two@example.edu,{id}".encode())
    assert [(name, id) for _, name, _, id, _ in students(school)] == [
        ("Sample One", ""),
        ("Other Two", ""),
    ]


@pytest.mark.parametrize(
    ("row", "is_certain"),
    [
        ("s1,,,", True),
        ("s1,A. Sample,,", True),
        ("s1,Ann Sample,new@example.edu,", True),
        ("s1,Ann Renamed,,7001", True),
        ("renamed,Ann Sample,,7001", True),
        ("s1,Someone Else,,", False),
        ("s1,,new@example.edu,", False),
        ("s1,Ann Sample,,7002", False),
        (",Bo Sample,,7001", False),
        ("other,,,7001", False),
        ("s1,Someone Else,s1@example.edu,7002", False),
    ],
)
def test_one_identifier_does_not_outweigh_other_details(school, row, is_certain):
    header = "login,name,email,student id\n"
    enrol(school, f"{header}s1,Ann Sample,s1@example.edu,7001".encode())
    before = students(school)
    plan = enrol(school, f"{header}{row}".encode(), drop_missing=True)
    assert (len(plan.entries), len(plan.questions)) == ((1, 0) if is_certain else (0, 1))
    assert len(students(school)) == 1 and (is_certain or students(school) == before)


ALICE = b"login,name,student id\nalice,Sample alice,7001\n"


def test_a_login_that_someone_chose_is_a_question_that_is_asked_once(school):
    joined = school.enrol("alice")
    assert enrol(school, ALICE, drop_missing=True).summary == (
        "0 added, 0 updated, 0 dropped, 1 left undecided"
    )
    assert find(school, "alice").student_id == ""
    approve(school, ALICE, row2=joined.enrolment_id)
    assert (find(school, "alice").id, find(school, "alice").student_id) == (
        joined.enrolment_id,
        "7001",
    )
    assert not preview(school, ALICE).questions


def test_someone_else_gets_the_login_and_the_one_who_joined_keeps_their_work(school):
    item, joined = school.assign(), school.enrol("alice")
    school.submit(joined, item, **RIGHT)
    approve(school, ALICE, row2="new")
    listed, other = find(school, "alice"), find(school, "alice-2")
    assert (listed.account_id, listed.student_id) == (None, "7001")
    assert (other.id, other.student_id, school.points(joined, item)) == (
        joined.enrolment_id,
        "",
        10,
    )
    assert not preview(school, ALICE).questions
    assert not duplicates.find(school.db, school.course)


def test_someone_who_is_known_to_be_another_gives_up_the_address_that_they_chose(school):
    school.enrol("alice@example.edu")
    approve(school, ALICE, row2="new")
    enrol(school, b"login,email\nalice,alice@example.edu")
    assert [(login, email) for login, _, email, *_ in students(school)] == [
        ("alice", "alice@example.edu"),
        ("alice@example.edu-2", ""),
    ]


def test_a_corrected_address_does_not_live_on_as_the_login_or_name(school):
    enrol(school, b"email,sid,lms\nwrong@example.edu,7001,41", chosen={"lms_id": "lms"})
    enrol(school, b"email,sid,lms\nright@example.edu,7001,41", chosen={"lms_id": "lms"})
    assert students(school) == [(*["right@example.edu"] * 3, "7001", "")]


def test_two_rows_cannot_be_one_person(school):
    id, data = school.enrol("alice").enrolment_id, b"login,email\nalice,\n,alice@example.edu"
    with pytest.raises(RefusedError, match="Only one person"):
        approve(school, data, row2=id, row3=id)


@pytest.mark.parametrize(
    "listed",
    [
        b"login,name,student id\ns1,Sample One,2.027E+11",
        b"name,student id\nSample One,2.027E+11\nSample Two,7002",
        b"student id\n2.027E+11\n7002",
        b"name,email,student id\nSample One,first.last@example.edu,#REF!",
        b"login,name\ns1,One, Sample\ns2,Sample Two",
        b"login,role\ns1,Observer\ns2,Student",
        b"login,role\ns1,TA",
    ],
)
def test_a_row_that_is_in_the_file_never_counts_as_missing(school, listed):
    enrol(school, b"login,name,student id\ns1,Sample One,202700001234\ngone,Sample Gone,7009")
    assert [each.login for each in enrol(school, listed, drop_missing=True).dropped] == ["gone"]
    assert find(school, "s1").student_id == "202700001234"


def test_withdrawn_students_are_dropped_on_request_unless_they_are_listed_again(school):
    enrol(school, b"login\ns1\ns2")
    data = b"login,status,section\ns1,Dropped,A\ns1,Enrolled,B\ns2,Withdrawn,A"
    assert not enrol(school, data).dropped
    assert [each.login for each in enrol(school, data, drop_missing=True).dropped] == ["s2"]


def test_an_import_drops_only_those_whom_its_preview_named(school):
    school.enrol("early")
    shown = preview(school, CANVAS)
    school.enrol("late")
    approval = Approval(shown.digest, drop=frozenset(each.id for each in shown.droppable))
    assert enrol(school, CANVAS, approval=approval).summary == "2 added, 0 updated, 1 dropped"
    assert (find(school, "early").dropped, find(school, "late").dropped) == (True, False)


def test_an_import_that_would_differ_from_its_preview_does_nothing(school):
    shown = preview(school, CANVAS)
    school.enrol("sample1")
    with pytest.raises(PreviewChangedError):
        enrol(school, CANVAS, approval=Approval(shown.digest))
    assert len(students(school)) == 1


def test_someone_who_was_added_twice_stops_no_import(school):
    enrol(school, CANVAS)
    enrolments.add(school.db, school.instructor, "sample1@example.edu", name="Sample Ünö")
    plan = enrol(school, BRIGHTSPACE, drop_missing=True)
    assert (len(plan.entries), len(plan.questions), plan.dropped) == (1, 1, [])
    assert len(duplicates.find(school.db, school.course)) == 1


@pytest.mark.parametrize("change", ["drop and enrol", "edit", "import", "promote", "section"])
def test_links_stay_void(school, change):
    db, actor = school.db, school.instructor
    enrol(school, b"login,name,email\ns1,Sample One,wrong@example.edu")
    id, token = find(school, "s1").id, personal_links.personal(db, actor, find(school, "s1"))
    match change:
        case "drop and enrol":
            enrolments.edit(db, actor, id, dropped=True), enrol(school, b"login\ns1")
        case "edit":
            enrolments.edit(db, actor, id, email="right@example.edu")
        case "import":
            enrol(school, b"login,name,email\ns1,Sample One,right@example.edu")
        case "promote":
            enrolments.edit(db, actor, id, role="instructor")
        case "section":
            enrol(school, b"login,section\ns1,A")
            assert personal_links.read(db, token).enrolment.id == id
            return
    with pytest.raises(NotFoundError):
        personal_links.read(db, token)


def test_search_and_sorting_ignore_case_and_accents(school):
    enrol(school, "login,name\ns1,Zed Sample\ns2,Émile Groß\ns3,eva Sample\ns4,Łucja Ü".encode())

    def found(text):
        page = enrolments.page_of(
            school.db, enrolments.students(school.course), enrolments.Search(text)
        )
        return [each.login for each in page.rows]

    assert found("") == ["s2", "s3", "s4", "s1"]
    assert found("GROSS, emile") == found("émi") == ["s2"]
    assert (found("luc"), found("%")) == (["s4"], [])


def test_names_hold_no_control_codes(school):
    id = enrolments.add(school.db, school.instructor, "s1", name="Sample\x9b2J\u202e One")
    enrolments.edit(school.db, school.instructor, id, section="A\x1b")
    assert students(school) == [("s1", "Sample One", "", "", "A")]


def test_dropping_keeps_work_and_the_next_roster_brings_it_back(school):
    item, student = school.assign(), school.enrol("student1")
    school.submit(student, item, **RIGHT)
    enrol(school, CANVAS)
    assert len(students(school)) == 3
    enrol(school, CANVAS, drop_missing=True)
    assert len(students(school)) == 2
    approve(school, b"login\nstudent1\n", row2=student.enrolment_id)
    assert (len(students(school)), school.points(student, item)) == (3, 10)


def test_a_row_neither_demotes_staff_nor_attaches_an_account(school):
    school.account("elsewhere")
    enrol(school, b"login\nsample-instructor\nelsewhere\n")
    assert enrolments.find(school.db, school.course, "sample-instructor").role == "instructor"
    assert enrolments.find(school.db, school.course, "elsewhere").account_id is None
