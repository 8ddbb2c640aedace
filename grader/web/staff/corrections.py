"""Putting right who is who: merging two people, detaching an account, removing a person."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from grader.accounts import accounts
from grader.course import merging
from grader.course.people import corrections, duplicates, enrolments
from grader.course.people.details import LABELS
from grader.course.people.enrolments import Enrolment
from grader.errors import RefusedError
from grader.web.access import Rule, allow
from grader.web.forms import Form
from grader.web.pages import go, page, whole_number
from grader.web.posts import stale
from grader.web.posts.asking import ask_first
from grader.web.staff.people import search
from grader.web.visit import Visit

blueprint = Blueprint("corrections", __name__, url_prefix="/people/<id:enrolment_id>")
PERSON = "staff.people.person"
CHANGED = "Nothing was done, because something changed after you opened this page. Check it again."


def _refuse_stale(shown: dict[str, str]) -> None:
    if stale.changed(shown):
        raise RefusedError(CHANGED)


@blueprint.route("/merge", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def merge(visit: Visit, enrolment_id: int) -> ResponseReturnValue:
    db, course = visit.db, visit.actor.course
    one = enrolments.get(db, course, enrolment_id)
    if not (other_id := whole_number("with")):
        return _choose_other(visit, one)
    form, pair = Form(), [one, enrolments.get(db, course, other_id)]
    merging.check(db, *pair)
    shown = {"people": repr(pair)}
    if request.method == "POST":
        with form.reporting():
            _refuse_stale(shown)
            main, other = pair if whole_number("main") == one.id else reversed(pair)
            kept = merging.merge(db, visit.actor, main.id, other.id, whole_number("account"))
            return go(PERSON, "Merged. The work of both is here.", enrolment_id=kept.id)
    return page(
        "staff/merge.html",
        form=form,
        pair=pair,
        shown=shown,
        labels=LABELS,
        main=merging.better_known(*pair),
        accounts={each.id: accounts.get(db, each.account_id) for each in pair if each.account_id},
        submissions={each.id: corrections.count_submissions(db, each.id) for each in pair},
    )


def _choose_other(visit: Visit, one: Enrolment) -> ResponseReturnValue:
    course, wanted = visit.actor.course, search()
    if wanted.text:
        found = list(enrolments.page_of(visit.db, enrolments.everyone(course), wanted).rows)
    else:
        found = [match.enrolment for match in duplicates.resembling(visit.db, course, one)]
    others = [each for each in found if each.id != one.id]
    return page("staff/merge_with.html", enrolment=one, others=others, search=wanted)


@blueprint.post("/distinct")
@allow(Rule.INSTRUCTOR)
def tell_apart(visit: Visit, enrolment_id: int) -> ResponseReturnValue:
    duplicates.tell_apart(visit.db, visit.actor, enrolment_id, [whole_number("other") or 0])
    return go("staff.people.index", "Noted: they are two people.")


@blueprint.route("/detach", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def detach(visit: Visit, enrolment_id: int) -> ResponseReturnValue:
    db, form = visit.db, Form()
    enrolment = enrolments.get(db, visit.actor.course, enrolment_id)
    if enrolment.account_id is None:
        return go(PERSON, "No account is attached.", enrolment_id=enrolment_id)
    submissions = corrections.count_submissions(db, enrolment_id)
    shown = {"account": f"{enrolment.account_id} {bool(submissions)}"}
    if request.method == "POST":
        with form.reporting():
            _refuse_stale(shown)
            work = request.form.get("work")
            if work not in ("moves", "stays"):
                raise RefusedError("Say whose the submitted work is.")
            moved = corrections.detach(db, visit.actor, enrolment_id, with_work=work == "moves")
            more = " It is now enrolled separately, with its work." if moved else ""
            message = f"The account is detached.{more} Make a new link for {enrolment.name}."
            return go(PERSON, message, enrolment_id=enrolment_id)
    return page(
        "staff/detach.html",
        form=form,
        enrolment=enrolment,
        account=accounts.get(db, enrolment.account_id),
        submissions=submissions,
        shown=shown,
    )


@blueprint.post("/remove")
@allow(Rule.INSTRUCTOR)
def remove(visit: Visit, enrolment_id: int) -> ResponseReturnValue:
    enrolment = corrections.check_removable(visit.db, visit.actor, enrolment_id)
    consequence = "They have no work here. Their details, extensions and links are deleted."
    if asking := ask_first(f"Remove {enrolment.name}?", consequence, "Yes, remove them"):
        return asking
    corrections.remove(visit.db, visit.actor, enrolment_id)
    return go("staff.people.index", f"{enrolment.name} is removed from the course.")
