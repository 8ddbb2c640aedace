"""Launches from a learning platform.

    login → the platform → launch → enter (→ connect) → the course
                                  → choose → back to the platform

`launch` is a post from another site, so it comes without our cookies; the step after it is the
one that checks the browser.
"""

from flask import Blueprint, Response, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from grader.accounts.tokens import new_token
from grader.campus import arrivals, columns, connections, enrolling, launches, platforms, roles
from grader.campus.addresses import with_query
from grader.campus.connections import LmsCourse
from grader.campus.errors import RejectedError
from grader.campus.handshakes import Handshake, advance, read
from grader.campus.messages import Launch, plain
from grader.campus.platforms import Platform
from grader.course import courses, visitors
from grader.course.assignments import assignments
from grader.course.courses import Actor, Role
from grader.errors import InputError, RefusedError
from grader.storage.database import writing
from grader.web import handshakes
from grader.web.access import KIB, Rule, allow
from grader.web.pages import go, page, site
from grader.web.staff.forms import NewCourseForm
from grader.web.visit import Visit

blueprint = Blueprint("lti", __name__, url_prefix="/lti")

HINTS = ("iss", "client_id", "login_hint", "lti_message_hint", "target_link_uri")


def _ours(name: str) -> str:
    return platforms.our_addresses(site())[name]


def _framed_page(
    template: str, status: int = 200, posts_to: str = "", **context: object
) -> Response:
    """A page that may stand in the LMS's frame. None of these acts for a signed-in account."""
    response = page(f"campus/{template}", status, **context)
    response.headers["Content-Security-Policy"] = (
        f"default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self' {posts_to}"
    ).strip()
    return response


@blueprint.errorhandler(InputError)
def _refuse(error: InputError) -> Response:
    return _framed_page(
        "refused.html", 403 if isinstance(error, RefusedError) else 400, error=error
    )


@blueprint.get("/jwks")
@allow(Rule.ANYONE)
def jwks(visit: Visit) -> ResponseReturnValue:
    from grader.campus import signatures

    return signatures.public_keys(visit.db)


@blueprint.get("/canvas.json")
@allow(Rule.ANYONE)
def canvas(visit: Visit) -> ResponseReturnValue:
    return platforms.canvas_configuration(site())


@blueprint.route("/login", methods=["GET", "POST"])
@allow(Rule.ANYONE, csrf=False)
def login(visit: Visit) -> ResponseReturnValue:
    hints = {name: request.values[name] for name in HINTS if name in request.values}
    if not (hints.get("iss") and hints.get("login_hint")):
        raise RejectedError("An LMS starts a launch at this address, with iss and login_hint.")
    platform = platforms.find(visit.db, hints["iss"], hints.get("client_id", ""))
    if handshakes.is_framed() and (detour := _leave_frame(visit, hints)):
        return detour
    nonce = new_token()
    state = handshakes.begin(visit, "lti launch", platform=platform.id, nonce=nonce).token
    return redirect(launches.request_url(platform, hints, _ours("launch"), state, nonce))


def _leave_frame(visit: Visit, hints: dict[str, str]) -> ResponseReturnValue | None:
    """Work is done in a window of its own, where cookies work. Choosing stays in the frame, where
    the LMS expects the reply, if the browser keeps a partitioned cookie there."""
    again = with_query(url_for(".login"), **hints)
    if hints.get("target_link_uri") == _ours("choose"):
        if handshakes.get_cookie(visit, "probe"):
            return None
        if "probed" not in request.args:
            handshakes.set_cookie(visit, "probe", "kept")
            return redirect(with_query(again, probed="yes"))
    return _framed_page("new_window.html", again=again)


@blueprint.route("/launch", methods=["GET", "POST"])
@allow(Rule.ANYONE, csrf=False, max_bytes=256 * KIB)
def launch(visit: Visit) -> ResponseReturnValue:
    if "id_token" not in request.form:
        reason = plain(request.form.get("error_description") or request.form.get("error"))
        raise RejectedError(f"The LMS sent no launch. Open the link in it again. {reason}".strip())
    asked = read(visit.db, request.form.get("state", ""), "lti launch")
    platform = platforms.get(visit.db, asked.notes["platform"])
    launch = launches.verify(platform, request.form["id_token"], asked.notes["nonce"])
    step = "choose" if launch.choosing else "enter"
    if handshakes.is_framed() and not launch.choosing:
        raise RejectedError("This link cannot work in a frame. Set it to open in a new window.")
    launch = roles.checked(visit.db, platform, launch)
    notes = {"platform": platform.id, "launch": launch.model_dump()}
    state = advance(visit.db, asked, f"lti {step}", **notes).token
    return redirect(url_for(f".{step}", state=state), 303)


def _resume(visit: Visit, step: str) -> tuple[Handshake, Platform, Launch, LmsCourse | None]:
    handshake = handshakes.resume(visit, f"lti {step}")
    platform = platforms.get(visit.db, handshake.notes["platform"])
    launch = Launch.model_validate(handshake.notes["launch"], by_name=True)
    return handshake, platform, launch, connections.find(visit.db, platform, launch)


@blueprint.route("/enter", methods=["GET", "POST"])
@allow(Rule.ANYONE)
def enter(visit: Visit) -> ResponseReturnValue:
    handshake, platform, launch, lms = _resume(visit, "enter")
    if lms is None and not (launch.role == Role.INSTRUCTOR or launch.may_be_instructor):
        raise RefusedError(
            "This course is not set up yet. Its instructor must open this link first."
        )
    db, arrival = visit.db, arrivals.assess(visit.db, platform, launch, lms)
    if request.method != "POST" and arrival.needs_asking(visit.signed_in):
        name = launch.name or launch.login
        return handshakes.ask_who(visit, name, platform.name, may_be_new=arrival.may_be_new)
    with writing(db):
        account = arrival.settle(db, handshakes.chosen_account(visit), visit.signed_in)
        if lms is None:
            notes = handshake.notes | {"account": account.id}
            target = url_for(".connect", state=advance(db, handshake, "lti connect", **notes).token)
        else:
            target = _destination(visit, lms, launch, enrolling.admit(db, lms, launch, account))
            handshakes.end(visit, handshake)
    handshakes.enter(visit, account)
    return redirect(target)


def _destination(visit: Visit, lms: LmsCourse, launch: Launch, actor: Actor) -> str:
    course = lms.course.short_name
    if assignment := columns.follow(visit.db, lms, launch):
        endpoint = "staff.grades.assignment" if actor.is_staff else "student.assignment"
        return url_for(endpoint, course=course, assignment_id=assignment.id)
    if launch.assignment:
        return url_for(".lost", course=course)
    return url_for("staff.course.index" if actor.is_staff else "student.overview", course=course)


@blueprint.get("/lost/<course>")
@allow(Rule.ENROLLED)
def lost(visit: Visit) -> ResponseReturnValue:
    return page("campus/lost.html")


@blueprint.route("/connect", methods=["GET", "POST"])
@allow(Rule.SIGNED_IN)
def connect(visit: Visit) -> ResponseReturnValue:
    """An instructor in the LMS picks a course that they teach here, or starts one."""
    handshake, platform, launch, _ = _resume(visit, "connect")
    if handshake.notes["account"] != visit.account.id:
        raise RefusedError("Another account began this. Open the link in the LMS again.")
    db, picked = visit.db, request.form.get("course")
    mine = courses.of_account(db, visit.account)
    taught = [each for each in mine if each.role == Role.INSTRUCTOR and not each.is_archived]
    form = NewCourseForm(title=launch.course_title, **({"formdata": None} if picked else {}))
    if picked or form.is_valid_post():
        with form.reporting(), writing(db):
            actor = (
                _taught(visit, picked) if picked else courses.create(db, visit.account, **form.data)
            )
            lms = connections.connect(db, actor, platform, launch)
            enrolling.admit(db, lms, launch, visit.account)
            columns.follow(db, lms, launch)
            columns.look_for_new(db, lms)
            handshakes.end(visit, handshake)
            return go("staff.lms.index", "The courses are connected.", course=lms.course.short_name)
    return page("campus/connect.html", form=form, launch=launch, taught=taught)


def _taught(visit: Visit, short_name: str) -> Actor:
    actor = visitors.find(visit.db, session["token"], short_name, visit.at).actor
    if not (actor and actor.is_instructor):
        raise RefusedError("You are not an instructor of that course.")
    return actor


@blueprint.route("/choose", methods=["GET", "POST"])
@allow(Rule.ANYONE, csrf=False)  # the handshake is the proof; nobody is signed in by it
def choose(visit: Visit) -> ResponseReturnValue:
    handshake, platform, launch, lms = _resume(visit, "choose")
    assert launch.choosing
    offered = assignments.of_course(visit.db, lms.course) if lms else []
    if request.method != "POST":
        several = launch.choosing.accept_multiple
        return _framed_page("choose.html", lms=lms, assignments=offered, several=several)
    by_value = {"front": None} | {str(assignment.id): assignment for assignment in offered}
    chosen = [each for value, each in by_value.items() if value in request.form.getlist("link")]
    chosen = chosen if launch.choosing.accept_multiple else chosen[:1]
    reply = launches.reply(visit.db, platform, launch, chosen, _ours("launch"))
    handshakes.end(visit, handshake)
    if lms and any(chosen):
        connections.note_services(visit.db, lms, launch)
        columns.look_for_new(visit.db, lms)
    back = launch.choosing.deep_link_return_url
    return _framed_page("reply.html", posts_to=" ".join(platform.origins), back=back, reply=reply)
