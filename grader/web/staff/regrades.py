"""Regrading an exercise: what to regrade by, the preview, and applying it."""

from flask import Blueprint, flash, request
from flask.typing import ResponseReturnValue

from grader.course.assignments import assignments
from grader.course.exercises import versions
from grader.course.grades import regrade_jobs, regrades
from grader.web.access import Rule, allow
from grader.web.pages import go, page
from grader.web.visit import Visit

blueprint = Blueprint("regrades", __name__)


@blueprint.route("/items/<id:item_id>/regrade", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def start(visit: Visit, item_id: int) -> ResponseReturnValue:
    item = assignments.get_item(visit.db, visit.actor.course, item_id)
    if request.method == "POST":
        id = regrade_jobs.preview(visit.db, visit.actor, item, request.form.getlist("given"))
        return go(".show", regrade_id=id)
    return page(
        "staff/regrade_start.html",
        item=item,
        parts=list(versions.current(visit.db, visit.actor.course, item.name).parts),
        earlier=regrades.of_item(visit.db, visit.actor, item),
    )


@blueprint.get("/regrades/<id:regrade_id>")
@allow(Rule.INSTRUCTOR)
def show(visit: Visit, regrade_id: int) -> ResponseReturnValue:
    regrade = regrades.get(visit.db, visit.actor, regrade_id)
    job = regrade_jobs.progress(visit.db, regrade)
    is_ready = regrade.finished_at if regrade.applied_at else regrade.previewed_at
    return page(
        "staff/regrade.html",
        regrade=regrade,
        item=assignments.get_item(visit.db, visit.actor.course, regrade.item_id),
        version=versions.get(visit.db, regrade.version_id).number,
        job=None if is_ready else job,
        changes=regrades.changes(visit.db, visit.actor, regrade) if is_ready else None,
        follow_up=regrades.follow_up(visit.db, regrade),
    )


@blueprint.post("/regrades/<id:regrade_id>")
@allow(Rule.INSTRUCTOR)
def apply(visit: Visit, regrade_id: int) -> ResponseReturnValue:
    db, actor = visit.db, visit.actor
    try:
        regrade_jobs.apply(db, actor, regrade_id, may_fall=request.form.get("falling") == "allow")
    except regrades.OutdatedError as reason:
        old = regrades.get(db, actor, regrade_id)
        item = assignments.get_item(db, actor.course, old.item_id)
        regrade_id = regrade_jobs.preview(db, actor, item, old.given)
        flash(f"{reason} Nothing was applied; here is a new preview.", "bad")
    return go(".show", regrade_id=regrade_id)
