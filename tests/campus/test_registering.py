import json

from click.testing import CliRunner

from grader.campus import platforms
from grader.cli import main
from grader.course.people import enrolments

PAGE = "/admin/platforms"
IDS = ("--client-id", "17", "--deployment", "1")


def lti(data, *arguments):
    return CliRunner().invoke(main, ["lti", *arguments, "--data", str(data)])


def test_on_the_page(school, browse):
    school.account("admin", "admin")
    admin = browse("admin")
    fields = {"kind": "moodle", "address": "lms.example.edu", "client_id": "a", "deployments": "1"}
    assert "not an https address" in admin.press(PAGE, "Register", fields).text
    page = admin.press(PAGE, "Register", fields | {"address": "https://lms.example.edu/moodle/"})
    (before,) = platforms.registered(school.db)
    assert before.issuer == "https://lms.example.edu/moodle"
    assert before.keys_url == "https://lms.example.edu/moodle/mod/lti/certs.php"
    page = admin.press(page.link("Edit"), "Save", {"deployments": "1, 2"})
    (after,) = platforms.registered(school.db)
    assert vars(after) == vars(before) | {"deployments": ["1", "2"]}
    admin.press(page, "Remove the platform")
    assert platforms.registered(school.db) == []


def test_by_command(db, data):
    assert lti(data, "register", "canvas", "https://canvas.example.edu", *IDS).exit_code == 0
    (listed,) = json.loads(lti(data, "list", "--json").stdout)
    assert listed["issuer"] == "https://canvas.instructure.com"
    assert platforms.get(db, 1).origins == [
        "https://canvas.example.edu",
        "https://sso.canvaslms.com",
    ]
    twin = ["--client-id", "18", "--keys-url", "https://other.example/keys"]
    assert (
        "other keys" in lti(data, "register", "canvas", "https://other.example", *IDS, *twin).stderr
    )
    assert (
        "issuer, auth url" in lti(data, "register", "other", "https://other.example", *IDS).stderr
    )
    assert [lti(data, "remove", "1").exit_code for _ in range(2)] == [0, 2]


def test_a_roster_by_command(lms, school, teacher, data):
    lms.add("student1")
    for options, students in ((["--dry-run"], 0), ([], 1)):
        assert "1 new, 1 matched" in lti(data, "roster", "--course", "sample", *options).stdout
        assert len(school.db.execute(enrolments.students(school.course)).all()) == students


def test_the_addresses_are_those_that_people_use(make_app):
    site = "https://grader.example.edu"
    key = make_app(url=site).test_client().get("/lti/canvas.json").json
    printed = CliRunner().invoke(main, ["lti", "addresses", "--url", site, "--json"]).stdout
    assert key["oidc_initiation_url"] == json.loads(printed)["login"] == f"{site}/lti/login"
