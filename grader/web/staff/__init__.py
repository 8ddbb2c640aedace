"""The pages of a course's instructors and assistants."""

from flask import Blueprint

from grader.web.staff import assignments, course, grades, people

blueprint = Blueprint("staff", __name__, url_prefix="/c/<course>/staff")
for section in (course, assignments, people, grades):
    blueprint.register_blueprint(section.blueprint)
