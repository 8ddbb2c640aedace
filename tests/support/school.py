"""A sample course to test with, and an exercise whose answers are easy to see."""

import json
from functools import cache
from secrets import token_hex

from grader import clock
from grader.accounts import accounts
from grader.accounts.accounts import Rank
from grader.course import courses
from grader.course.assignments import assignments, editing
from grader.course.assignments.terms import Rules
from grader.course.courses import Role
from grader.course.exercises import authoring
from grader.course.exercises.versions import Text
from grader.course.grades import exports, regrades, scores
from grader.course.work import issuing, submissions

PASSWORD = "a sample password"

# The keys are 0.37 and 0.1369, whatever the box.
TWO_DRAWS = """\
title: Two draws
topic: axioms
params:
  box: between(1000, 9999, 1)
  blue: pick([0.63])
statement: In box {{ box }}, {{ percent(blue) }} of the balls are blue and the rest are red.
parts:
  red:
    ask: What is the probability of drawing a red ball?
    kind: probability
    answer: 1 - blue
    hints: [Red is the complement of blue.]
    mistakes:
      complement:
        answer: blue
        say: This looks like the probability of **blue**.
  twice:
    ask: And of drawing red twice, with replacement?
    kind: probability
    answer: red * red
solution: Square the chance of red to get {{ twice }}.
"""
WRONG_KEY = TWO_DRAWS.replace("answer: red * red", "answer: red * blue")
RIGHT = {"red": "0.37", "twice": "0.1369"}


@cache
def password_hash():
    return accounts.hash_password(PASSWORD)


class School:
    """One course with its instructor, driven through the course layer."""

    def __init__(self, db, name="sample", zone="America/New_York", rank=Rank.INSTRUCTOR):
        self.db = db
        self.teacher = self.account(f"{name}-instructor", rank)
        self.instructor = courses.create(db, self.teacher, name, f"Course {name}", zone)
        self.course = self.instructor.course

    def account(self, login, rank=Rank.USER):
        return accounts.create(self.db, login, f"Sample {login}", password_hash(), rank)

    def enrol(self, login="student1", role=Role.STUDENT):
        return courses.enrol(self.db, self.course, self.account(login), role)

    def publish(self, source=TWO_DRAWS, name="two-draws", files=None):
        """Without the check, which these small specs would not pass."""
        authoring.publish(self.db, self.instructor, name, Text(source, files or {}))

    def assign(self, exercise=TWO_DRAWS, **rules):
        """Set one exercise for 10 points, by its text or a built-in's id, and return its item."""
        if "\n" in exercise:
            self.publish(exercise)
        name = "two-draws" if "\n" in exercise else exercise
        id = editing.create(self.db, self.instructor, "Homework", Rules(**rules), {name: 10})
        return assignments.get(self.db, self.course, id).items[0]

    def open(self, actor, item, at=None):
        return issuing.open_problem(self.db, actor, item.id, at or clock.now())

    def submit(self, actor, item, at=None, form_id=None, **answers):
        work = self.open(actor, item, at)
        answers = {part["id"]: answers.get(part["id"], "") for part in work.parts}
        submissions.submit(self.db, work, submissions.Form(form_id or token_hex(), answers))
        return self.open(actor, item, at)

    def score(self, actor, item):
        assignment = assignments.get(self.db, self.course, item.assignment_id)
        return scores.of_student(self.db, assignment, actor.enrolment_id).scores[item.id]

    def points(self, actor, item):
        return self.score(actor, item).points

    def preview(self, item, given=None):
        item = assignments.get_item(self.db, self.course, item.id)
        regrade = regrades.start(self.db, self.instructor, item, given)
        regrades.preview(self.db, self.instructor, regrade, lambda *_: None)
        return regrades.get(self.db, self.instructor, regrade.id)

    def apply(self, regrade_id, may_fall=False):
        regrade = regrades.accept(self.db, self.instructor, regrade_id, may_fall=may_fall)
        regrades.apply(self.db, self.instructor, regrade, lambda *_: None)
        return regrade

    def regrade(self, item, may_fall=False, given=None):
        return self.apply(self.preview(item, given).id, may_fall)

    def exported_answers(self):
        return json.loads(b"".join(exports.answers_json(self.db, self.instructor)))

    def path(self, item):
        return f"/c/{self.course.short_name}/problems/{item.id}"
