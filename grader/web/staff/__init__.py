"""The pages of a course's instructors and assistants."""

from flask import Blueprint

from grader.web.staff import (
    assignments,
    corrections,
    course,
    exams,
    exercises,
    extensions,
    grades,
    insight,
    lms,
    marking,
    people,
    re_marks,
    regrades,
    totals,
)

blueprint = Blueprint("staff", __name__, url_prefix="/c/<course>/staff")
for section in (
    course,
    assignments,
    regrades,
    extensions,
    exams,
    people,
    corrections,
    grades,
    marking,
    re_marks,
    totals,
    exercises,
    insight,
    lms,
):
    blueprint.register_blueprint(section.blueprint)
