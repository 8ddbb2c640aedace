"""The sample course, with an address for every page that the service has."""

import json

from grader import clock
from grader.accounts import accounts, links
from grader.course import courses
from grader.course.assignments import assignments, sittings
from grader.course.grades import marking_queue, regrade_jobs
from grader.course.people import enrolments
from grader.course.work import regrade_requests
from grader.demo.demo import LAST_TERM
from grader.storage import upgrading
from grader.web import create_app
from grader.web.explore import EXPLORERS
from grader.web.settings import Settings
from tests.support.service import run_grader

NOT_PAGES = ("static", "home.health", "staff.grades.export_", "staff.exercises.download")
NOT_PAGES += ("assets.", "pictures.", "manual.picture")
NOT_PAGES += ("staff.exercises.words", "staff.assignments.notes", "student.sitting.clock")
NOT_PAGES += ("written.download",)
NOT_PAGES += ("lti.", "sso.")  # steps of a handshake, which answer only in their turn
ABOUT_THE_MIDTERM = ("staff.exams.", "staff.marking.", "staff.re_marks.")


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
            self.midterm = self._midterm(db, courses.Actor(course))
            self.variants = list(self._variants(db, course))

    def _midterm(self, db, staff):
        (tally,) = marking_queue.of_course(db, staff)
        part, (problem_id, position) = tally.part, tally.answers[0].key
        return {
            "assignment_id": part.assignment.id,
            "item_id": part.item.id,
            "part_id": part.id,
            "problem_id": problem_id,
            "position": position,
            "request_id": regrade_requests.waiting(db, staff)[0].id,
        }

    def _variants(self, db, course):
        """Pages that look different for an exam, for other kinds of part, or once archived."""
        listed = {each.title.split(":")[0]: each for each in assignments.of_course(db, course)}
        midterm, quiz, written = listed["Midterm"], listed["Quiz"], self.midterm["item_id"]
        student = enrolments.find(db, course, self.student["login"])
        sittings.start(db, enrolments.actor_of(course, student), quiz, clock.now())
        for path in (
            *(f"assignments/{exam.id}" for exam in (midterm, quiz)),
            *(f"problems/{item.id}" for item in (quiz.items[0], *listed["Homework 4"].items)),
            f"problems/{written}",
        ):
            yield self.student, f"/c/demo/{path}"
        for path in (
            f"demo/assignments/{quiz.id}",  # with its Start button
            f"demo/staff/assignments/{quiz.id}/sittings",
            f"demo/staff/assignments/{midterm.id}",
            f"demo/staff/assignments/{midterm.id}/edit",
            f"demo/staff/insight/{written}",
            f"demo/staff/people/{student.id}/problems/{written}",
            f"{LAST_TERM}/staff/",
            f"{LAST_TERM}/staff/settings",
        ):
            yield self.instructor, f"/c/{path}"

    def pages(self):
        """Who would open each page (None for a visitor), and its path."""
        for rule in self.app.url_map.iter_rules():
            if "GET" not in rule.methods or rule.endpoint.startswith(NOT_PAGES):
                continue
            names = EXPLORERS if rule.endpoint == "explore.explorer" else [self.values["name"]]
            for name in names:
                values = self.values | {"name": name}
                if rule.endpoint.startswith(ABOUT_THE_MIDTERM):
                    values |= self.midterm
                path = rule.build({argument: values[argument] for argument in rule.arguments})[1]
                yield self._opener(rule.endpoint), path
        yield self.student, "/"
        yield self.instructor, "/"
        yield from self.variants

    def _opener(self, endpoint):
        if endpoint.startswith("student."):
            return self.student
        needs_account = self.app.view_functions[endpoint].access.rule.name not in (
            "ANYONE",
            "PUBLIC",
        )
        return self.instructor if needs_account else None
