"""The exam's fields of the assignment form. `staff/exam_fields.html` shows them."""

from dataclasses import asdict
from typing import Any

from wtforms import BooleanField, IntegerField
from wtforms.validators import NumberRange, Optional

from grader.course.assignments.terms import MAX_MINUTES, Rules
from grader.web.forms import Form, line


class ExamFields(Form):
    """A base of the form that has the other fields of `Rules`."""

    usual_exam = BooleanField("Use an exam's usual settings")
    minutes = IntegerField(
        "Time limit, in minutes",
        [Optional(), NumberRange(1, MAX_MINUTES)],
        description="From when a student presses Start. Empty: no limit.",
    )
    access_code = line("Access code", "Needed to start. Empty: none.", required=False)
    shuffled = BooleanField("Give each student the exercises in a different order")
    manual_release = BooleanField("Keep marks and solutions back until I release them")

    @staticmethod
    def data_of(rules: Rules) -> dict[str, Any]:
        """The `data` of a form that shows these rules."""
        return asdict(rules) | {"usual_exam": rules == rules.as_usual_exam()}

    def rules(self) -> Rules:
        typed = Rules(**{name: self[name].data for name in asdict(Rules())})
        return typed.as_usual_exam() if self.usual_exam.data else typed
