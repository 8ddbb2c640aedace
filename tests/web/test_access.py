"""Every route, tried by everyone. A new route fails here until it is listed in `ROUTES`."""

import re
from dataclasses import fields, is_dataclass

import pytest
from flask_wtf.csrf import generate_csrf
from jinja2 import Template
from sqlalchemy import Row

from grader.accounts import links
from grader.course import courses
from grader.course.courses import Role
from grader.course.work import attachments, regrade_requests
from grader.marking.kinds.text import Written
from grader.problems.files import read_picture
from grader.web.access import require_rules
from tests.support.school import School
from tests.support.specs import PICTURED, SVG
from tests.support.written import EXPLAIN, PDF

INSTRUCTORS = {"instructor"}
STAFF = INSTRUCTORS | {"assistant"}
ENROLMENTS = STAFF | {"student", "classmate"}
SIGNED_IN = ENROLMENTS | {"rival", "admin"}
EVERYONE = SIGNED_IN | {"stranger"}

# Who may reach each endpoint, by a pattern for its name. The first match counts.
ROUTES = {
    r"static|home\.(index|health)|practice\..*|assets\.font|explore\..*": EVERYONE,
    r"manual\..*": EVERYONE,
    r"accounts\.(login|logout|resume|join|link)": EVERYONE,
    r"accounts\.account": SIGNED_IN,
    r"home\.new_course": {"instructor", "rival", "admin"},
    r"admin\.(index|revoke|reset|access)|platforms\.(index|remove)": {"admin"},
    r"lti\.(jwks|canvas|login|launch|enter|choose)|sso\.(login|callback|enter)": EVERYONE,
    r"lti\.connect": SIGNED_IN,
    r"lti\.lost": ENROLMENTS,
    r"staff\.lms\.(index|roster|send_again|compare|forget_column|unlink|disconnect)": INSTRUCTORS,
    r"student\.(overview|examples|assignment|problem|submit|new_numbers|solution)": ENROLMENTS,
    r"student\.(reading|history)": ENROLMENTS,
    r"staff\.totals\.(categories|excuse)": INSTRUCTORS,
    r"staff\.course\.index": STAFF,
    r"staff\.course\.(settings|joining|trail|copy|archive)": INSTRUCTORS,
    r"staff\.assignments\.(new|edit|delete|duplicate|order|notes)": INSTRUCTORS,
    r"staff\.regrades\.(start|show|apply)": INSTRUCTORS,
    r"student\.sitting\.(start|finish|clock|save|files|program_text)": ENROLMENTS,
    r"staff\.exams\.(index|sitting)": STAFF,
    r"staff\.exams\.(set_released|accommodation)": INSTRUCTORS,
    r"staff\.extensions\.(edit|remove)": STAFF,
    r"staff\.exercises\.(index|new|upload|edit|preview|history|download_spec)": INSTRUCTORS,
    r"staff\.exercises\.(words|manage|remove|restore)": INSTRUCTORS,
    r"pictures\.show": ENROLMENTS,
    r"staff\.insight\.(index|exercise)": STAFF,
    r"staff\.people\.(index|person)": STAFF,
    r"staff\.corrections\.(merge|tell_apart|detach|remove)": INSTRUCTORS,
    r"staff\.people\.(new|edit|set_dropped|import_roster|\w+_links?)": INSTRUCTORS,
    r"written\.query": ENROLMENTS,
    r"written\.download": STAFF | {"student"},
    r"staff\.marking\.(index|overview|names|start|answer)": STAFF,
    r"staff\.re_marks\.(re_mark|answer)": STAFF,
    r"staff\.grades\.(index|assignment|problem)": STAFF,
    r"staff\.grades\.(override|export_grades|export_submissions)": INSTRUCTORS,
}


@pytest.fixture
def campus(school):
    """Everyone's login, and a value for each part of an address, all in the course `sample`."""
    item, student = school.assign("positive-test"), school.enrol("student")
    actors = [student, school.enrol("classmate"), school.enrol("assistant", Role.ASSISTANT)]
    for actor in [*actors, school.instructor]:
        school.submit(actor, item, positive="0.987654")
    school.publish(PICTURED, "coin", {"coin.svg": SVG})
    School(school.db, "rival"), school.account("admin", "admin")
    logins = {who: who for who in SIGNED_IN}
    logins |= {"instructor": "sample-instructor", "rival": "rival-instructor", "stranger": None}
    return logins, {
        **written_work(school, student),
        "course": "sample",
        "assignment_id": item.assignment_id,
        "item_id": item.id,
        "regrade_id": school.preview(item).id,
        "enrolment_id": student.enrolment_id,
        "picture": read_picture("coin.svg", SVG).name,
        "chapter": "students",
        "picture_file": "screenshot",
        "piece": "common",
        "filename": "site.css",
        "code": courses.join_code(school.db, school.course),
        "token": links.invite(school.db, school.teacher),
    }


def written_work(school, student):
    item = school.assign(EXPLAIN)
    work = school.open(student, item)
    text = str(attachments.revised(school.db, work, work.parts[2], Written(""), [("a.pdf", PDF)]))
    regrade_requests.send(
        school.db, school.submit(student, item, red="0.5", why=text), "red", "Why?"
    )
    return {
        "written_item_id": item.id,
        "part_id": "why",
        "problem_id": work.issued.id,
        "position": 1,
        "request_id": regrade_requests.waiting(school.db, school.instructor)[0].id,
        "attachment": Written.of(text).files[0],
    }


def requests_to(app, values):
    """Each rule's endpoint, method and address, with what ends a sign-in or a link last."""
    last = ("accounts.link", "accounts.join", "accounts.logout")
    rules = sorted(
        app.url_map.iter_rules(), key=lambda r: r.endpoint in last and last.index(r.endpoint) + 1
    )
    for rule in rules:
        values["name"] = "satellite" if rule.endpoint.startswith("explore") else "positive-test"
        own = values | (
            {"item_id": values["written_item_id"]} if "part_id" in rule.arguments else {}
        )
        path = rule.build({name: own[name] for name in rule.arguments})[1]
        for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
            yield rule.endpoint, method, path


def send(app, browser, method, path):
    """With a good CSRF token, so that only the access rule can refuse."""
    with browser.client.session_transaction() as session:
        secret = session.setdefault("csrf_token", "a secret")
    with app.test_request_context() as context:
        context.session["csrf_token"] = secret
        token = generate_csrf()
    fields = {"csrf_token": token, "other": "1"}  # some posts name a second enrolment
    return browser.request(method, path, fields if method == "POST" else None, follow=False)


def was_refused(page):
    return page.status in (401, 403, 404) or page.headers.get("Location", "").startswith("/login")


@pytest.mark.parametrize("who", sorted(EVERYONE))
def test_every_route_admits_exactly_whom_it_should(app, browse, campus, school, who):
    logins, values = campus
    browser, code = browse(logins[who]), values["code"]
    for endpoint, method, path in requests_to(app, values):
        allowed = next((v for name, v in ROUTES.items() if re.fullmatch(name, endpoint)), None)
        assert allowed is not None, f"{endpoint} has no rule in this test"
        path = path.replace(code, courses.join_code(school.db, school.course) or "off")
        page = send(app, browser, method, path)
        assert page.status < 500, (method, path)
        if endpoint != "accounts.logout" and "/join/off" not in path:
            assert was_refused(page) == (who not in allowed), (method, path, page.status)


def test_an_instructor_cannot_reach_another_courses_rows_through_their_own(app, browse, campus):
    rival = browse("rival-instructor")
    ids = {"request_id", "attachment", "assignment_id", "item_id", "enrolment_id"}
    with_ids = {rule.endpoint for rule in app.url_map.iter_rules() if rule.arguments & ids}
    for endpoint, method, path in requests_to(app, campus[1] | {"course": "rival"}):
        if endpoint in with_ids:
            assert send(app, rival, method, path).status == 404, (method, path)


def test_no_post_goes_through_without_its_token(app, browse, campus):
    exempt = ("practice.exercise", "practice.reading")  # they change nothing
    for login in ("sample-instructor", "admin"):
        browser = browse(login)
        for endpoint, method, path in requests_to(app, campus[1]):
            if method == "POST" and endpoint not in exempt:
                assert browser.request("POST", path, follow=False).status in (400, 403, 404), path


def test_the_app_does_not_start_with_a_route_that_has_no_rule(app):
    app.add_url_rule("/forgotten", "forgotten", lambda: "")
    with pytest.raises(RuntimeError, match="forgotten"):
        require_rules(app)


def test_a_dropped_student_is_shut_out_at_once(school, browse):
    student, browser = school.enrol(), browse("student1")
    browse("sample-instructor").press(f"/c/sample/staff/people/{student.enrolment_id}", "Drop")
    page = browser.get("/c/sample/")
    assert page.status == 403 and "You have been dropped" in page.text
    assert "dropped from Course sample" in browser.get("/").text


def rows_in(value, depth=6):
    if isinstance(value, Row):
        yield value
    elif depth and (is_dataclass(value) and not isinstance(value, type)):
        yield from rows_in([getattr(value, each.name) for each in fields(value)], depth - 1)
    elif depth and isinstance(value, dict | list | tuple):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from rows_in(inner, depth - 1)


def test_no_database_row_reaches_a_template(app, browse, campus, monkeypatch):
    logins, values = campus
    browsers, render, given = (
        [browse(logins[who]) for who in ("instructor", "admin")],
        Template.render,
        {},
    )

    def watched(template, *context, **more):
        given[template.name] = any(rows_in([context, more]))
        return render(template, *context, **more)

    monkeypatch.setattr(Template, "render", watched)
    for _, method, path in requests_to(app, values):
        if method == "GET":
            any(browser.get(path).status == 200 for browser in browsers)
    assert len(given) > 30 and [name for name in given if given[name]] == []
