import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import InputError
from grader.spreadsheets import read_roster
from grader.spreadsheets.columns import read_layout
from tests.spreadsheets.files import as_csv, as_ods, as_xlsx

# first name, last name, login, student id
PEOPLE = [
    ("Échantillon", "Sämple-Uno", "sample1", "00700001"),
    ("学生", "样本", "sample2", "00700002"),
    ("Sample", "O'Three, Jr.", "sample3", "00700003"),
    ("عينة", "Образец", "sample4", "00700004"),
]
NAMES = [f"{first} {last}" for first, last, _, _ in PEOPLE]
LOGINS = [login for _, _, login, _ in PEOPLE]
EMAILS = [f"{login}@example.edu" for login in LOGINS]
IDS = [student_id for *_, student_id in PEOPLE]
NOTHING = [""] * len(PEOPLE)


def shaped(header, row):
    """The sample people in a file's shape; both arguments have their cells between bars."""
    fields = ("first", "last", "login", "id")
    filled = [row.format(**dict(zip(fields, person, strict=True))) for person in PEOPLE]
    lines = [*header.splitlines(), *filled]
    return [line.replace("@", "@example.edu").split("|") for line in lines]


SHAPES = {
    "canvas": (
        "Student|ID|SIS User ID|SIS Login ID|Section|HW (1)\n|||||Manual Posting\n"
        "    Points Possible|||||10.00",
        "{last}, {first}|41|{id}|{login}|A|8.50",
        (LOGINS, NAMES, NOTHING, IDS),
    ),
    "canvas with split names": (
        "LastName|FirstName|ID|SIS User ID|SIS Login ID|Section\n    Points Possible|||||",
        "{last}|{first}|41|{id}|{login}|A",
        (LOGINS, NAMES, NOTHING, IDS),
    ),
    "blackboard": (
        "Last Name|First Name|Username|Student ID|Last Access|Availability",
        "{last}|{first}|{login}|{id}|2027-01-05 09:00:00|Yes",
        (LOGINS, NAMES, NOTHING, IDS),
    ),
    "brightspace": (
        "OrgDefinedId|Username|Last Name|First Name|Email|End-of-Line Indicator",
        "#{id}|#{login}|{last}|{first}|{login}@|#",
        (LOGINS, NAMES, EMAILS, IDS),
    ),
    "brightspace without names": (
        "OrgDefinedId|Username|HW Points Grade|End-of-Line Indicator",
        "#{id}|#{login}|8.5|#",
        (LOGINS, NOTHING, NOTHING, IDS),
    ),
    "gradescope": (
        "First Name|Last Name|SID|Email|Role|Section",
        "{first}|{last}|{id}|{login}@|Student|A",
        (EMAILS, NAMES, EMAILS, IDS),
    ),
    "moodle participants": (
        "First name|Last name|Email address|Groups",
        "{first}|{last}|{login}@|A",
        (EMAILS, NAMES, EMAILS, NOTHING),
    ),
    "names and ids": ("Class list\n\nName|ID", "{first} {last}|{id}", (IDS, NAMES, NOTHING, IDS)),
    "Name as the surname": (
        "Name|Vorname|Matrikelnummer",
        "{last}|{first}|{id}",
        (IDS, NAMES, NOTHING, IDS),
    ),
    "bare emails": ("", "{login}@", (EMAILS, NOTHING, EMAILS, NOTHING)),
    "emails under a title": ("Everyone", "{login}@", (EMAILS, NOTHING, EMAILS, NOTHING)),
    "bare logins": ("", "{login}", (LOGINS, NOTHING, NOTHING, NOTHING)),
} | {
    f"moodle {header}": (header, "{first}|{last}|{id}|{login}@", (EMAILS, NAMES, EMAILS, IDS))
    for header in [
        "First name|Surname|ID number|Email address",
        "Vorname|Nachname|ID-Nummer|E-Mail-Adresse",
        "Prénom|Nom de famille|Numéro d’identification|Adresse de courriel",
        "Nombre|Apellido(s)|Número de ID|Dirección de correo",
        "Nome|Cognome|Codice identificativo|Indirizzo email",
        "Nome|Sobrenome|Número de identificação|Endereço de e-mail",
        "Voornaam|Achternaam|ID-nummer|E-mailadres",
        "Имя|Фамилия|Индивидуальный номер|Адрес электронной почты",
        "名|姓|IDナンバー|メールアドレス",
    ]
}
SAVES = {
    "csv": as_csv,
    "semicolons": lambda rows: as_csv(rows, ";", "utf-8-sig"),
    "utf-16": lambda rows: as_csv(rows, "\t", "utf-16"),
    "xlsx": as_xlsx,
    "ods": as_ods,
}


def column(roster, field):
    return [getattr(person, field) for person in roster.people]


def roster_of(text):
    return read_roster(text.encode())


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_saved_every_way(shape, save):
    header, row, expected = SHAPES[shape]
    roster = read_roster(SAVES[save](shaped(header, row)))
    fields = ("login", "name", "email", "student_id")
    assert tuple(column(roster, field) for field in fields) == expected
    assert set(column(roster, "login_is_guess")) == {expected[0] != LOGINS}


def test_a_file_saved_again_by_excel():
    text = "Last Name;First Name;Student ID;Email\r\nSämple;Zoé;7001;a@example.edu\r\n"
    roster = read_roster((text + "??;??;7002;b@example.edu\r\n").encode("cp1252"))
    assert column(roster, "name") == ["Zoé Sämple", "?? ??"]


def test_canvas_ids_sections_and_test_student():
    roster = roster_of(
        "Student,ID,SIS User ID,SIS Login ID,Section\n"
        '"One, Sample",41,007,s1,Lab 2\n"Student, Test",42,,0f0f,Lab 2\n'
    )
    [person] = roster.people
    assert (person.lms_id, person.section, person.last_name) == ("41", "Lab 2", "One")
    assert roster.skipped == [
        "Row 3: Canvas's test student is not a person, so the row is left out."
    ]


def test_canvas_without_its_sis_columns():
    [person] = roster_of('Student,ID,Section\n Points Possible,,\n"One, Sample",41,A\n').people
    assert (person.login, person.lms_id, person.student_id) == ("41", "41", "")


@pytest.mark.parametrize(
    ("written", "name"),
    [("One, Sample, Jr.", "Sample One, Jr."), ("Sample One, Jr.", "Sample One, Jr.")],
)
def test_suffixes(written, name):
    assert column(roster_of(f'login,name\ns1,"{written}"'), "name") == [name]


@pytest.mark.parametrize(
    ("written", "role"),
    [
        ("", "student"),
        ("StudentEnrollment", "student"),
        ("Étudiant", "student"),
        ("TA", "assistant"),
        ("TaEnrollment", "assistant"),
        ("Teaching Assistant", "assistant"),
        ("Non-editing teacher", "assistant"),
        ("Teacher", "instructor"),
        ("Instructor", "instructor"),
    ],
)
def test_roles(written, role):
    assert column(roster_of(f"login,role\ns1,{written}"), "role") == [role]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (",Sample 2,,,", "no login, email address or student id"),
        (",Sample 2,nowhere,,", "“nowhere” is not an email address"),
        (",Sample 2,,1.23457E+11,", "a spreadsheet has turned an id into"),
        (",Sample 2,,#REF!,", "a spreadsheet has turned the student id into"),
        ("two words,,,,", "cannot be a login"),
        ("s2,,,,Observer", "the role “Observer”"),
        ("s2,,,,Student teacher", "the role “Student teacher”"),
        ("s2,Two, Sample,b@example.edu,2,Student", "more cells than the header"),
        ("s1,Someone Else,,,", "the login of row 2, but another name"),
        ("s1,,,,TA", "the login of row 2, but another role"),
        ("s2,Sample 2,,,,extra", "more cells than the header"),
        ("a@example.edu,,,,", "the login of row 2, but another login"),
        ("s2_previewuser,,,,", "preview user is not a person"),
    ],
)
def test_a_row_that_cannot_be_used_is_left_out_with_its_reason(row, reason):
    roster = roster_of(f"login,name,email,student id,role\ns1,Sample 1,a@example.edu,001,\n{row}")
    [note] = roster.skipped
    assert column(roster, "login") == ["s1"]
    assert note.startswith("Row 3: ")
    assert reason in note


@pytest.mark.parametrize(
    ("row", "lost", "reason"),
    [
        ("s2,Sample 2,b. c@example.edu,2", "email", "is not an email address"),
        ("s2,Sample 2,b@example.edu,2.027E+11", "student_id", "has turned an id into"),
        ("s2,#NAME?,b@example.edu,2", "name", "has turned the name into"),
        (f"s2,{'n' * 201},b@example.edu,2", "name", "longer than 200"),
    ],
)
def test_one_bad_cell_does_not_cost_the_row(row, lost, reason):
    roster = roster_of(f"login,name,email,student id\n{row}")
    [person], [note] = roster.people, roster.skipped
    fields = ("login", "name", "email", "student_id")
    assert [field for field in fields if not getattr(person, field)] == [lost]
    assert reason in note


@pytest.mark.parametrize("filler", ["-", "N/A", "n.a.", "none", "TBD", "000000", "?", "visitor"])
def test_what_several_people_have_for_an_id_is_none(filler):
    roster = roster_of(f"email,student id\na@example.edu,{filler}\nb@example.edu,{filler}")
    assert column(roster, "student_id") == ["", ""]


@pytest.mark.parametrize(
    ("ids", "are_used"),
    [
        (["1", "2"], False),
        (["7", "3"], False),
        (["Teilnehmer/in4411", "Teilnehmer/in4412"], False),
        (["Participant 4411", "Participant 4412"], False),
        (["001", "002"], True),
        (["B001", "B002"], True),
        (["900100", "900101"], True),
    ],
)
def test_a_column_headed_id_may_hold_something_else(ids, are_used):
    data = as_csv([["ID", "Email"], *zip(ids, EMAILS, strict=False)])
    roster = read_roster(data)
    assert column(roster, "student_id") == (ids if are_used else ["", ""])
    assert bool(roster.skipped) != are_used
    assert column(read_roster(data, {"student_id": "id"}), "student_id") == ids


@pytest.mark.parametrize(
    "text",
    [
        'Photo,ID,Name,Email Addr,Level\nPhoto,900100,"One,Sample",s1@example.edu,Junior',
        "UID,UIN,Name,HW\ns1@example.edu,900100,Sample One,90",
        "Name,ID,Advisor,Kontakt\nSample One,900100,staff@example.edu,s1@example.edu",
        "# a comment\n900100 ,One ,Sample ,C , , , ,s1@example.edu ,s1\n",
    ],
)
def test_addresses_are_found_under_any_heading(text):
    [person] = roster_of(text).people
    assert (person.name, person.email) == ("Sample One", "s1@example.edu")
    assert person.student_id == "900100"


def test_a_webwork_list_gives_roles_and_hides_passwords():
    data = b"1,One,Sample,C,,A,,,s1,secret,0\n2,Two,Sample,C,,,,,s2,secret,10\n3,,,D,,,,,s3,,0"
    roster = read_roster(data)
    assert (column(roster, "role"), len(roster.withdrawn)) == (["student", "instructor"], 1)
    assert "secret" not in str(read_layout(data).columns())


@pytest.mark.parametrize(
    ("heading", "stays", "gone"),
    [
        ("Registration Status", "**Web Registered**", "Withdrawn"),
        ("Availability", "Yes", "No"),
        ("Status", "No submission", "Web Drop"),
    ],
)
def test_withdrawn_students_are_noted_and_not_enrolled(heading, stays, gone):
    roster = roster_of(f"Course,Sample\n\nlogin,{heading}\ns1,{stays}\ns2,{gone}")
    assert (column(roster, "login"), roster.withdrawn[0].login) == (["s1"], "s2")
    assert roster.skipped == [f"Row 5: s2 is left out, since the status is “{gone}”."]


@pytest.mark.parametrize(
    "chosen", [{"login": "tunnus", "name": "Nimi"}, {"login": "2", "name": "1"}]
)
def test_columns_can_be_chosen_by_heading_or_number(chosen):
    data = b"Nimi,Tunnus\nSample One,s1\n"
    [person] = read_roster(data, chosen).people
    assert (person.login, person.name) == ("s1", "Sample One")


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [
        ({"login": "Nmae"}, "no column “Nmae”; did you mean 'Name'"),
        ({"login": "3"}, "no column “3”"),
        ({"phone": "1"}, "no field “phone”"),
        ({"login": "1", "email": "1"}, "only one thing"),
        ({"login": ""}, "needs a column"),
    ],
)
def test_a_choice_of_columns_that_cannot_work(chosen, cause):
    with pytest.raises(InputError, match=cause):
        read_roster(b"Name,Login\nSample One,s1\n", chosen)


def test_a_repeated_person_is_one_person():
    roster = roster_of("login,name,section\ns1,,A\ns1,,B\nS1,Sample 1,A\n")
    assert (column(roster, "name"), column(roster, "section")) == (["Sample 1"], ["A"])
    assert roster.skipped == [
        "Row 3: it repeats row 2, whose section “A” is kept, so the row is left out."
    ]


@pytest.mark.parametrize(
    "text",
    [
        "a@example.edu, b@example.edu",
        "a@example.edu; b@example.edu;\n",
        "Sample A <a@example.edu>\nSample B <b@example.edu>",
    ],
)
def test_addresses_pasted_from_a_mail(text):
    assert column(roster_of(text), "login") == ["a@example.edu", "b@example.edu"]


def test_a_login_that_is_spelled_like_a_heading():
    assert column(roster_of("s1\ns2\nsid\ns3\n"), "login") == ["s1", "s2", "sid", "s3"]


def test_ids_that_were_saved_as_decimals():
    assert column(roster_of("student id,name\n7001.0,Sample 1\n"), "login") == ["7001"]


def test_invisible_characters_are_dropped():
    [person] = roster_of("login,name\n\u200bs1,Sample\x1b\u00a0 Zoe\u0308\n").people
    assert (person.login, person.name) == ("s1", "Sample Zoë")


def test_other_sheets_are_named_and_not_enrolled():
    book = as_xlsx(Notes=[["See over"]], Class=[["login"], ["s1"]], Waiting=[["login"], ["s2"]])
    roster = read_roster(book)
    assert column(roster, "login") == ["s1"]
    assert "Waiting" in roster.skipped[-1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("First name,Last name\nSample,One", "needs a column headed Login"),
        ("Name\nSample\nOther", "needs a column headed Login"),
        ("login,name\n", "names nobody"),
        ("<html><table><tr><th>Login</th></tr></table></html>", "is a web page"),
        ("login,Login\ns1,s2", "Two columns are headed"),
    ],
)
def test_unusable_rosters(text, cause):
    with pytest.raises(InputError, match=cause):
        roster_of(text)


cells = st.sampled_from(["", "a", "A", "b", "1", "01", "0", "a@x.edu", "b@x.edu", ",", "#", "Jr."])


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.lists(cells, max_size=5), max_size=8))
def test_no_two_people_share_an_identifier(rows):
    with contextlib.suppress(InputError):
        roster = read_roster(as_csv([["login", "email", "student id", "name"], *rows]))
        assert all(column(roster, "login"))
        for field in ("login", "email", "student_id"):
            given = [text.casefold() for text in column(roster, field) if text]
            assert len(given) == len(set(given))
