"""The people of a course: rosters, roles, personal links."""

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from grader.accounts import accounts, links
from grader.course import trail
from grader.course.courses import Role
from grader.course.grades import gradebook
from grader.course.people import enrolments, personal_links
from grader.course.people.enrolments import Search
from grader.spreadsheets import csv_lines
from grader.web.access import MIB, Rule, allow
from grader.web.forms import Form
from grader.web.pages import download, go, page, site, whole_number
from grader.web.staff import previews
from grader.web.staff.forms import EnrolmentForm, NewEnrolmentForm
from grader.web.visit import Visit

blueprint = Blueprint("people", __name__, url_prefix="/people")


def search() -> Search:
    args = request.args
    return Search(args.get("q", "").strip(), args.get("section", ""), whole_number("page") or 1)


@blueprint.get("")
@allow(Rule.STAFF)
def index(visit: Visit) -> ResponseReturnValue:
    course, wanted = visit.actor.course, search()
    people = enrolments.page_of(visit.db, enrolments.everyone(course), wanted)
    sections = enrolments.sections(visit.db, course)
    return page("staff/people.html", people=people, search=wanted, sections=sections)


@blueprint.route("/new", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def new(visit: Visit) -> ResponseReturnValue:
    form = NewEnrolmentForm(role=Role.STUDENT)
    if form.is_valid_post():
        with form.reporting():
            enrolment_id = enrolments.add(visit.db, visit.actor, **form.data)
            return go(".person", "Added. Now make their personal link.", enrolment_id=enrolment_id)
    return page("staff/enrolment_form.html", form=form, enrolment=None)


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
        results=gradebook.of_student(db, actor, enrolment),
        events=trail.read(db, actor, about=enrolment_id) if actor.is_instructor else [],
        link=link,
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
