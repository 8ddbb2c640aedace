"""Running an exam: who is sitting it, more time, other windows, accommodations, the release."""

from collections import Counter

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from wtforms import DecimalField, IntegerField
from wtforms.validators import InputRequired, NumberRange

from grader.course.assignments import assignments, extensions, extra_time, release, sittings
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.terms import MAX_MINUTES
from grader.course.people import enrolments
from grader.course.work import saving
from grader.errors import InputError
from grader.web.access import Rule, allow
from grader.web.forms import Form
from grader.web.pages import go, page, when
from grader.web.posts.asking import ask_first
from grader.web.staff.forms import MomentField
from grader.web.visit import Visit

blueprint = Blueprint("exams", __name__)


class TimeForm(Form):
    minutes = IntegerField(
        "Minutes to add",
        [InputRequired(), NumberRange(-MAX_MINUTES, MAX_MINUTES)],
        description="A negative number takes added time back.",
    )


class WindowForm(Form):
    opens_at = MomentField("Opens")
    due_at = MomentField("Ends")


class AccommodationForm(Form):
    factor = DecimalField(
        "Multiply their time by",
        [InputRequired(), NumberRange(1, extra_time.MAX_PERCENT // 100)],
        description="1.5 is time and a half, and 1 is the usual time.",
    )


@blueprint.route("/assignments/<id:assignment_id>/sittings", methods=["GET", "POST"])
@allow(Rule.STAFF)
def index(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    db, actor, form = visit.db, visit.actor, TimeForm()
    exam = assignments.get(db, actor.course, assignment_id)
    if form.is_valid_post():
        with form.reporting():
            extra_time.add_for_all(db, actor, exam.id, form.minutes.data or 0)
            return go(".index", "Everyone's time is changed.", assignment_id=exam.id)
    candidates = sittings.of_class(db, actor, exam, visit.at) if exam.rules.is_exam else []
    return page(
        "staff/sittings.html",
        form=form,
        exam=exam,
        candidates=candidates,
        counts=Counter(each.status for each in candidates),
        added_minutes=release.added_minutes(db, exam.id),
        released_at=release.released_at(db, exam.id),
        last_end=release.last_end(db, actor, exam),
    )


@blueprint.post("/assignments/<id:assignment_id>/release")
@allow(Rule.INSTRUCTOR)
def set_released(visit: Visit, assignment_id: int) -> ResponseReturnValue:
    db, actor = visit.db, visit.actor
    exam = assignments.get(db, actor.course, assignment_id)
    if "withhold" in request.form:
        release.withhold(db, actor, exam.id)
        return go(".index", "The marks are withheld again.", assignment_id=exam.id)
    end = release.last_end(db, actor, exam)
    warning = f"Students can still work until {when(end)}. Those who have finished could tell them."
    if end > visit.at and (asking := ask_first("Release already?", warning, "Yes, release")):
        return asking
    release.release(db, actor, exam.id)
    return go(".index", "The marks and solutions are released.", assignment_id=exam.id)


@blueprint.route(
    "/assignments/<id:assignment_id>/sittings/<id:enrolment_id>", methods=["GET", "POST"]
)
@allow(Rule.STAFF)
def sitting(visit: Visit, assignment_id: int, enrolment_id: int) -> ResponseReturnValue:
    db, actor = visit.db, visit.actor
    exam = assignments.get(db, actor.course, assignment_id)
    student = enrolments.get(db, actor.course, enrolment_id)
    terms = extensions.terms_of(db, exam, student.id)
    adds_time = "minutes" in request.form
    time = TimeForm() if adds_time else TimeForm(formdata=None)
    window = WindowForm(formdata=None) if adds_time else WindowForm()
    form = time if adds_time else window
    if form.is_valid_post():
        with form.reporting():
            if terms.is_closed(visit.at):  # so that the score which must not fall is complete
                saving.collect(db, enrolments.actor_of(actor.course, student), exam.id)
            _give_time(visit, exam, student.id, form)
            return go(".sitting", "Saved.", assignment_id=exam.id, enrolment_id=student.id)
    return page(
        "staff/sitting.html",
        form=form,
        time=time,
        window=window,
        exam=exam,
        student=student,
        terms=terms,
        state=sittings.status(terms, visit.at),
    )


def _give_time(visit: Visit, exam: Assignment, student: int, form: Form) -> None:
    if isinstance(form, TimeForm):
        extra_time.add_for_one(visit.db, visit.actor, exam.id, student, form.minutes.data or 0)
    elif all(form.data.values()):
        extra_time.give_window(visit.db, visit.actor, exam.id, student, **form.data)
    else:
        raise InputError("Give both times of the window.")


@blueprint.route("/people/<id:enrolment_id>/accommodation", methods=["GET", "POST"])
@allow(Rule.INSTRUCTOR)
def accommodation(visit: Visit, enrolment_id: int) -> ResponseReturnValue:
    student = enrolments.get(visit.db, visit.actor.course, enrolment_id)
    form = AccommodationForm(data={"factor": extra_time.accommodation(visit.db, student.id) / 100})
    if form.is_valid_post():
        extra_time.accommodate(visit.db, visit.actor, student.id, round(form.data["factor"] * 100))
        return go("staff.people.person", "The accommodation is saved.", enrolment_id=student.id)
    return page("staff/accommodation.html", form=form, student=student)
