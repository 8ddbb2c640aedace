"""The people of a course: rosters, roles, personal links."""

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from grader.accounts import accounts, links
from grader.course import trail
from grader.course.courses import Role
from grader.course.grades import gradebook
from grader.course.people import duplicates, enrolments, personal_links
from grader.course.people.details import Details
from grader.course.people.enrolments import Search
from grader.spreadsheets import csv_lines
from grader.web.access import MIB, Rule, allow
from grader.web.forms import Form, line, login_line
from grader.web.pages import download, go, page, site, whole_number
from grader.web.posts.asking import ask_first
from grader.web.staff import previews
from grader.web.staff.forms import choice
from grader.web.visit import Visit

blueprint = Blueprint("people", __name__, url_prefix="/people")


class EnrolmentForm(Form):
    name = line("Full name")
    login = login_line("Their campus user name, or else their email address.")
    email = line("Email", required=False)
    student_id = line("Student id", required=False)
    section = line("Section", required=False)
    role = choice("Role", {role: role.capitalize() for role in Role})


def search() -> Search:
    args = request.args
    return Search(args.get("q", "").strip(), args.get("section", ""), whole_number("page") or 1)


@blueprint.get("")
@allow(Rule.STAFF)
def index(visit: Visit) -> ResponseReturnValue:
    course, wanted = visit.actor.course, search()
    people = enrolments.page_of(visit.db, enrolments.everyone(course), wanted)
    sections = enrolments.sections(visit.db, course)
    is_first_page = visit.actor.is_instructor and wanted == Search()
    twice = duplicates.find(visit.db, course) if is_first_page else []
    return page(
        "staff/people.html", people=people, search=wanted, sections=sections, duplicates=twice
    )


@blueprint.route("/new", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def new(visit: Visit) -> ResponseReturnValue:
    form = EnrolmentForm(role=Role.STUDENT)
    if form.is_valid_post():
        with form.reporting():
            if asking := _ask_if_listed(visit, Details(**form.data)):
                return asking
            enrolment_id = enrolments.add(visit.db, visit.actor, **form.data)
            return go(".person", "Added. Now make their personal link.", enrolment_id=enrolment_id)
    return page("staff/enrolment_form.html", form=form, enrolment=None)


def _ask_if_listed(visit: Visit, person: Details) -> Response | None:
    course = visit.actor.course
    enrolments.refuse_taken(visit.db, course, accounts.checked_login(person.login))
    found = " ".join(
        f"There is {match.enrolment.name} ({match.enrolment.login}). {match.reason}"
        for match in duplicates.resembling(visit.db, course, person)
    )
    question = f"Add {person.name}, who may be in the course already?"
    return ask_first(question, found, "Yes, add another person") if found else None


@blueprint.route("/import", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR, max_bytes=14 * MIB)  # the largest roster, in Base64
def import_roster(visit: Visit) -> ResponseReturnValue:
    form = Form()
    if request.method == "POST":
        with form.reporting():
            return previews.preview_or_import(visit)
    return page("staff/roster.html", form=form)


@blueprint.post("/links")
@allow(Rule.INSTRUCTOR, makes_link=True)
def activation_links(visit: Visit) -> ResponseReturnValue:
    rows = personal_links.activations(visit.db, visit.actor, site())
    return download(f"{visit.course_name}-links.csv", "text/csv", csv_lines(rows))


@blueprint.get("/<id:enrolment_id>")
@allow(Rule.STAFF)
def person(visit: Visit, enrolment_id: int) -> ResponseReturnValue:
    return _person_page(visit, enrolment_id)


def _person_page(visit: Visit, enrolment_id: int, link: str = "") -> Response:
    db, actor = visit.db, visit.actor
    enrolment = enrolments.get(db, actor.course, enrolment_id)
    return page(
        "staff/person.html",
        enrolment=enrolment,
        account=enrolment.account_id and accounts.get(db, enrolment.account_id),
        total=gradebook.total_of(db, actor, enrolment),
        events=trail.read(db, actor, about=enrolment_id) if actor.is_instructor else [],
        link=link,
        duplicates=duplicates.of(db, actor.course, enrolment) if actor.is_instructor else [],
    )


@blueprint.post("/<id:enrolment_id>/link")
@allow(Rule.INSTRUCTOR, makes_link=True)
def personal_link(visit: Visit, enrolment_id: int) -> ResponseReturnValue:
    enrolment = enrolments.get(visit.db, visit.actor.course, enrolment_id)
    link = links.address(site(), personal_links.personal(visit.db, visit.actor, enrolment))
    return _person_page(visit, enrolment_id, link)


@blueprint.route("/<id:enrolment_id>/edit", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def edit(visit: Visit, enrolment_id: int) -> ResponseReturnValue:
    enrolment = enrolments.get(visit.db, visit.actor.course, enrolment_id)
    form = EnrolmentForm(obj=enrolment)
    if form.is_valid_post():
        with form.reporting():
            enrolments.edit(visit.db, visit.actor, enrolment_id, **form.data)
            return go(".person", "The details are saved.", enrolment_id=enrolment_id)
    return page("staff/enrolment_form.html", form=form, enrolment=enrolment)


@blueprint.post("/<id:enrolment_id>/enrolment")
@allow(Rule.INSTRUCTOR)
def set_dropped(visit: Visit, enrolment_id: int) -> ResponseReturnValue:
    dropped = "drop" in request.form
    enrolments.edit(visit.db, visit.actor, enrolment_id, dropped=dropped)
    message = "Dropped. Their work is kept." if dropped else "Enrolled again."
    return go(".person", message, enrolment_id=enrolment_id)
