"""The staff's front page, the course's settings, copying and archiving it, and its audit trail."""

from datetime import date, timedelta

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import DateField
from wtforms.validators import InputRequired

from grader.course import archives, audit, copying, courses
from grader.course import trail as trails
from grader.course.assignments import assignments
from grader.course.grades import schemes
from grader.web.access import Rule, allow
from grader.web.forms import Form, line
from grader.web.pages import go, page, site, whole_number
from grader.web.posts.asking import ask_first
from grader.web.staff.forms import CourseForm
from grader.web.visit import Visit

blueprint = Blueprint("course", __name__)

ARCHIVING = (
    "Everyone in it can still read it, and you can export from it and copy it. Nobody can submit, "
    "join or change anything until an instructor reopens it."
)


class CopyForm(Form):
    title = line("Title of the new course", "Such as “Probability, autumn term”.")
    short_name = line("Short name", "For addresses and commands, such as stats-101-autumn.")
    first_day = DateField("Move the first date to", [InputRequired()])


@blueprint.get("/")
@allow(Rule.STAFF)
def index(visit: Visit) -> ResponseReturnValue:
    course = visit.actor.course
    code = courses.join_code(visit.db, course)
    return page(
        "staff/index.html",
        assignments=assignments.of_course(visit.db, course),
        scheme=schemes.read(visit.db, course),
        moved=request.args.get("moved"),  # the button that keeps the focus
        faults=audit.recent_faults(visit.db, course.id),
        join_link=code and site() + url_for("accounts.join", code=code),
    )


@blueprint.route("/settings", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def settings(visit: Visit) -> ResponseReturnValue:
    form = CourseForm(obj=visit.actor.course)
    if form.is_valid_post():
        with form.reporting():
            courses.edit(visit.db, visit.actor, **form.data)
            return go(".index", "The settings are saved.")
    return page("staff/settings.html", form=form)


@blueprint.route("/copy", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def copy(visit: Visit) -> ResponseReturnValue:
    db, old = visit.db, visit.actor.course
    first = copying.first_day(db, old)
    form = CopyForm(title=old.title, first_day=first and _a_year_on(first, visit.at.date()))
    if first is None:
        del form["first_day"]
    if form.is_valid_post():
        days = (form.data["first_day"] - first).days if first else 0
        with form.reporting():
            names = form.short_name.data, form.title.data
            new = copying.copy_course(db, visit.actor, visit.account, *names, days).course
            news = "The course is copied. Check its dates."
            if any(each.rules.access_code for each in assignments.of_course(db, new)):
                news += " Change the exams' access codes, which last term's students know."
            return go(".index", news, course=new.short_name)
    return page("staff/copy.html", form=form, first=first)


def _a_year_on(day: date, today: date) -> date:
    """The same day of the week, as many years later as it takes to be in the future.

    >>> _a_year_on(date(2026, 9, 7), today=date(2026, 12, 1))
    datetime.date(2027, 9, 6)
    """
    return day + timedelta(weeks=52) * max(1, (today - day) // timedelta(weeks=52) + 1)


@blueprint.post("/archive")
@allow(Rule.INSTRUCTOR)
def archive(visit: Visit) -> ResponseReturnValue:
    if "reopen" in request.form:
        archives.reopen(visit.db, visit.actor)
        return go(".index", "The course is open again.")
    if asking := ask_first(f"Archive {visit.actor.course.title}?", ARCHIVING, "Yes, archive it"):
        return asking
    archives.archive(visit.db, visit.actor)
    return go(".index", "The course is archived.")


@blueprint.post("/joining")
@allow(Rule.INSTRUCTOR)
def joining(visit: Visit) -> ResponseReturnValue:
    courses.set_joining(visit.db, visit.actor, allowed="allow" in request.form)
    return go(".index", "The old join link no longer works.")


@blueprint.get("/audit")
@allow(Rule.INSTRUCTOR)
def trail(visit: Visit) -> ResponseReturnValue:
    number = whole_number("page") or 1
    events = trails.read(visit.db, visit.actor, page=number)
    paging = (number, number + (len(events) == trails.PAGE))
    return page("staff/audit.html", events=events, paging=paging)
