"""The sample course, with an address for every page that the service has."""

import json

from grader.accounts import accounts, links
from grader.course import courses
from grader.course.assignments import assignments
from grader.course.grades import regrade_jobs
from grader.course.people import enrolments
from grader.storage import upgrading
from grader.web import create_app
from grader.web.explore import EXPLORERS
from grader.web.settings import Settings
from tests.support.service import run_grader

NOT_PAGES = ("static", "home.health", "staff.grades.export_", "staff.exercises.download")
NOT_PAGES += ("assets.", "pictures.", "manual.picture")
NOT_PAGES += ("staff.exercises.words", "staff.assignments.notes", "student.sitting.clock")
# tests/browser/test_marking.py has the work that these need, and checks them.
NOT_PAGES += ("written.", "staff.marking.overview", "staff.marking.answer", "staff.re_marks.")
NOT_PAGES += ("lti.", "sso.")  # steps of a handshake, which answer only in their turn


class Tour:
    def __init__(self, data, students):
        self.data = data
        sample = json.loads(
            run_grader("demo", "--data", data, "--students", students, "--json").stdout
        )
        self.instructor, self.student = sample["instructor"], sample["students"][0]
        self.problem = sample["problem"]
        with upgrading.connect(data) as db:
            self.app = create_app(Settings(db.engine.url, "a key"))
            course = courses.find(db, "demo")
            item = assignments.of_course(db, course)[0].items[0]
            self.values = {
                "course": "demo",
                "chapter": "instructors",
                "assignment_id": item.assignment_id,
                "item_id": item.id,
                "regrade_id": regrade_jobs.preview(db, courses.Actor(course), item, given=None),
                "name": item.name,
                "enrolment_id": enrolments.find(db, course, self.student["login"]).id,
                "code": courses.join_code(db, course),
                "token": links.invite(db, accounts.find(db, self.instructor["login"])),
            }

    def pages(self):
        """Who would open each page (None for a visitor), and its path."""
        for rule in self.app.url_map.iter_rules():
            if "GET" not in rule.methods or rule.endpoint.startswith(NOT_PAGES):
                continue
            names = EXPLORERS if rule.endpoint == "explore.explorer" else [self.values["name"]]
            for name in names:
                values = self.values | {"name": name}
                path = rule.build({argument: values[argument] for argument in rule.arguments})[1]
                yield self._opener(rule.endpoint), path
        yield self.student, "/"

    def _opener(self, endpoint):
        if endpoint.startswith("student."):
            return self.student
        needs_account = self.app.view_functions[endpoint].access.rule.name not in (
            "ANYONE",
            "PUBLIC",
        )
        return self.instructor if needs_account else None
