"""The pages of a course's instructors and assistants."""

from flask import Blueprint

from grader.web.staff import (
    assignments,
    corrections,
    course,
    exercises,
    extensions,
    grades,
    insight,
    lms,
    people,
    regrades,
    totals,
)

blueprint = Blueprint("staff", __name__, url_prefix="/c/<course>/staff")
for section in (
    course,
    assignments,
    regrades,
    extensions,
    people,
    corrections,
    grades,
    totals,
    exercises,
    insight,
    lms,
):
    blueprint.register_blueprint(section.blueprint)
