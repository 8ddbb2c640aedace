"""The Server page: instructors, courses, invitations, and getting people back in."""

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue
from wtforms import SelectChoice, SelectField

from grader.accounts import links
from grader.course import administration, courses
from grader.web.access import Rule, allow
from grader.web.forms import Form, line
from grader.web.pages import go, page, site
from grader.web.visit import Visit, current

blueprint = Blueprint("admin", __name__, url_prefix="/admin")


def _courses() -> list[SelectChoice]:
    newest_first = reversed(courses.every(current().db))
    return [SelectChoice(it.short_name, f"{it.title} ({it.short_name})") for it in newest_first]


class ResetLinkForm(Form):
    login = line("Login", "Of any account, a student's too.", autocomplete="off")


class AccessForm(Form):
    course = SelectField("Course", choices=_courses)
    instructor = line("Login of the instructor", "Of any account, yours too.", autocomplete="off")


def _page(visit: Visit, form: Form | None = None, **tokens: str) -> Response:
    """`form` is the one that was posted, and `tokens` those of the links just made."""
    return page(
        "admin.html",
        400 if form and form.errors else 200,
        server=administration.overview(visit.db, visit.account),
        reset_form=form if isinstance(form, ResetLinkForm) else ResetLinkForm(formdata=None),
        access_form=form if isinstance(form, AccessForm) else AccessForm(formdata=None),
        made={name: links.address(site(), token) for name, token in tokens.items()},
    )


@blueprint.route("", methods=["GET", "POST"])
@allow(Rule.ADMIN, makes_link=True)
def index(visit: Visit) -> ResponseReturnValue:
    if request.method != "POST":
        return _page(visit)
    return _page(visit, invitation=links.invite(visit.db, visit.account))


@blueprint.post("/revoke")
@allow(Rule.ADMIN)
def revoke(visit: Visit) -> ResponseReturnValue:
    if administration.revoke(visit.db, visit.account, request.form.get("invitation", "")):
        return go(".index", "The invitation is revoked.")
    return go(".index", "That invitation was no longer open. If it was used, its holder is listed.")


@blueprint.post("/reset")
@allow(Rule.ADMIN, makes_link=True)
def reset(visit: Visit) -> ResponseReturnValue:
    form = ResetLinkForm()
    if form.validate():
        with form.reporting():
            token = administration.reset_link(visit.db, visit.account, form.login.data)
            return _page(visit, form, reset=token)
    return _page(visit, form)


@blueprint.post("/access")
@allow(Rule.ADMIN)
def access(visit: Visit) -> ResponseReturnValue:
    form = AccessForm()
    if form.validate():
        with form.reporting():
            course, login = form.course.data, form.instructor.data
            account = administration.restore_access(visit.db, visit.account, course, login)
            return go(".index", f"{account.name} is an instructor of {course}.")
    return _page(visit, form)
