"""The people of a course: rosters, roles, personal links, extensions."""

from base64 import b64decode, b64encode

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue
from wtforms import SelectChoice

from grader.course import accounts, audit, extensions, links, members, overview, rosters
from grader.course.courses import Role
from grader.course.members import Search
from grader.errors import InputError
from grader.spreadsheets import csv_lines, read_roster
from grader.web.access import MIB, Rule, allow
from grader.web.forms import Form
from grader.web.pages import download, go, page, site, whole_number
from grader.web.staff.forms import ExtensionForm, MemberForm, NewMemberForm
from grader.web.visit import Visit

blueprint = Blueprint("people", __name__, url_prefix="/people")


def search() -> Search:
    args = request.args
    return Search(args.get("q", "").strip(), args.get("section", ""), whole_number("page") or 1)


@blueprint.get("")
@allow(Rule.STAFF)
def index(visit: Visit) -> ResponseReturnValue:
    course, wanted = visit.seat.course, search()
    people = members.page_of(visit.db, members.everyone(course), wanted)
    sections = members.sections(visit.db, course)
    return page("staff/people.html", people=people, search=wanted, sections=sections)


@blueprint.route("/new", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def new(visit: Visit) -> ResponseReturnValue:
    form = NewMemberForm(role=Role.STUDENT)
    if form.is_valid_post():
        with form.reporting():
            member_id = members.add(visit.db, visit.seat, **form.data)
            return go(".person", "Added. Now make their personal link.", member_id=member_id)
    return page("staff/member_form.html", form=form, member=None)


@blueprint.route("/import", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR, max_bytes=10 * MIB)
def import_roster(visit: Visit) -> ResponseReturnValue:
    """An uploaded file is previewed; the preview's form carries it back to be imported."""
    form = Form()
    with form.reporting():
        if "file" in request.files:
            data = request.files["file"].read()
            plan = rosters.plan(visit.db, visit.seat, read_roster(data))
            return page("staff/roster_preview.html", plan=plan, file=b64encode(data).decode())
        if "previewed" in request.form:
            roster, drop = read_roster(_previewed()), "drop-missing" in request.form
            plan = rosters.enrol(visit.db, visit.seat, roster, drop_missing=drop)
            return go(".index", f"Imported: {len(plan.added)} added, {len(plan.updated)} updated.")
    return page("staff/roster.html", form=form)


def _previewed() -> bytes:
    try:
        return b64decode(request.form["previewed"])
    except ValueError as error:
        raise InputError("The file did not arrive whole. Choose it again.") from error


@blueprint.post("/links")
@allow(Rule.INSTRUCTOR)
def activation_links(visit: Visit) -> ResponseReturnValue:
    rows = links.activations(visit.db, visit.seat, site())
    return download(f"{visit.course_name}-links.csv", "text/csv", csv_lines(rows))


@blueprint.get("/<id:member_id>")
@allow(Rule.STAFF)
def person(visit: Visit, member_id: int) -> ResponseReturnValue:
    return _person_page(visit, member_id, ExtensionForm())


def _person_page(visit: Visit, member_id: int, form: ExtensionForm, link: str = "") -> Response:
    course = visit.seat.course
    member = members.get(visit.db, course, member_id)
    theirs = overview.of_student(visit.db, members.seat_of(course, member))
    form.assignment_id.choices = [SelectChoice(str(a.id), a.title) for a, _ in theirs.assignments]
    events = audit.trail(visit.db, course.id, member_id=member_id)
    return page(
        "staff/person.html",
        form=form,
        member=member,
        account=member.account_id and accounts.get(visit.db, member.account_id),
        overview=theirs,
        events=events,
        link=link,
    )


@blueprint.post("/<id:member_id>/extension")
@allow(Rule.STAFF)
def extend(visit: Visit, member_id: int) -> ResponseReturnValue:
    form = ExtensionForm()
    if form.validate():
        with form.reporting():
            extensions.grant(
                visit.db,
                visit.seat,
                form.assignment_id.data,
                member_id,
                days=form.days.data or 0,
                due_at=form.due_at.data,
                extra_attempts=form.extra_attempts.data or 0,
            )
            return go(".person", "The extension is saved.", member_id=member_id)
    return _person_page(visit, member_id, form)


@blueprint.post("/<id:member_id>/link")
@allow(Rule.INSTRUCTOR)
def personal_link(visit: Visit, member_id: int) -> ResponseReturnValue:
    member = members.get(visit.db, visit.seat.course, member_id)
    link = links.address(site(), links.personal(visit.db, visit.seat, member))
    return _person_page(visit, member_id, ExtensionForm(formdata=None), link)


@blueprint.route("/<id:member_id>/edit", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def edit(visit: Visit, member_id: int) -> ResponseReturnValue:
    member = members.get(visit.db, visit.seat.course, member_id)
    form = MemberForm(obj=member)
    if form.is_valid_post():
        with form.reporting():
            members.edit(visit.db, visit.seat, member_id, **form.data)
            return go(".person", "The details are saved.", member_id=member_id)
    return page("staff/member_form.html", form=form, member=member)


@blueprint.post("/<id:member_id>/enrolment")
@allow(Rule.INSTRUCTOR)
def enrolment(visit: Visit, member_id: int) -> ResponseReturnValue:
    dropped = "drop" in request.form
    members.edit(visit.db, visit.seat, member_id, dropped=dropped)
    message = "Dropped. Their work is kept." if dropped else "Enrolled again."
    return go(".person", message, member_id=member_id)
