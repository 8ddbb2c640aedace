"""The front page, new courses, and the health check."""

from contextlib import suppress

from flask import Blueprint
from flask.typing import ResponseReturnValue

from grader.accounts import rate_limits
from grader.accounts.rate_limits import Rate
from grader.course import courses
from grader.errors import TooFastError
from grader.web.access import Rule, allow
from grader.web.pages import go, page
from grader.web.staff.forms import NewCourseForm
from grader.web.visit import Visit

blueprint = Blueprint("home", __name__)
HEALTH_WRITES = Rate("health checks", burst=100, seconds=0.1)


@blueprint.get("/")
@allow(Rule.ANYONE)
def index(visit: Visit) -> ResponseReturnValue:
    if not visit.signed_in:
        return page("front.html")
    mine = courses.of_account(visit.db, visit.account)
    dropped_from = courses.dropped_from(visit.db, visit.account)
    return page("courses.html", courses=mine, dropped_from=dropped_from)


@blueprint.route("/courses/new", methods=["GET", "POST"])
@allow(Rule.TEACHER)
def new_course(visit: Visit) -> ResponseReturnValue:
    form = NewCourseForm()
    if form.is_valid_post():
        with form.reporting():
            actor = courses.create(visit.db, visit.account, **form.data)
            return go("staff.course.index", course=actor.course.short_name)
    return page("new_course.html", form=form)


@blueprint.get("/healthz")
@allow(Rule.ANYONE)
def health(visit: Visit) -> ResponseReturnValue:
    """Counting the check is a write, which a full or locked database fails. See `failures`."""
    with suppress(TooFastError):
        rate_limits.charge(visit.db, {"health": HEALTH_WRITES})
    return {"database": "ok"}
