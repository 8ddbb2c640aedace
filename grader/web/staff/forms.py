"""The forms that staff fill in."""

from datetime import datetime
from typing import Any

from wtforms import (
    BooleanField,
    DateTimeLocalField,
    HiddenField,
    IntegerField,
    SelectChoice,
    SelectField,
)
from wtforms.validators import InputRequired, NumberRange, Optional

from grader import clock
from grader.course.assignments.terms import Extension, When
from grader.course.courses import time_zones
from grader.errors import InputError
from grader.web.forms import Form, line
from grader.web.staff.exam_fields import ExamFields
from grader.web.visit import current

YEARS = range(2000, 2200)


class MomentField(DateTimeLocalField):
    """Typed in the course's time zone, to the minute; its data is in UTC."""

    def __init__(self, label: str, hint: str = "", **options: Any) -> None:
        formats = ["%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M"]
        super().__init__(label, [Optional()], format=formats, description=hint, **options)
        self.zone = current().actor.course.zone

    def process_data(self, value: datetime | None) -> None:
        self.data = value and value.astimezone(self.zone)

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = None
        super().process_formdata(valuelist)
        if self.data is None:
            return
        if self.data.year not in YEARS:
            raise ValueError("Check the year.")
        try:
            self.data = clock.from_wall_clock(self.data.replace(second=0), self.zone)
        except InputError as error:
            raise ValueError(str(error)) from error


def count(
    label: str, hint: str = "", *, least: int = 1, most: int = 1000, needed: bool = False
) -> Any:
    presence = InputRequired() if needed else Optional()
    return IntegerField(label, [presence, NumberRange(least, most)], description=hint)


def choice(label: str, options: dict[Any, str]) -> Any:
    return SelectField(
        label, choices=[SelectChoice(value.value, text) for value, text in options.items()]
    )


class CourseForm(Form):
    title = line("Title", "Such as “Probability, spring term”.")
    time_zone = SelectField(
        "Time zone",
        choices=lambda: [SelectChoice(zone, zone.replace("_", " ")) for zone in time_zones()],
        description="Deadlines are in it.",
    )


class NewCourseForm(CourseForm):
    short_name = line("Short name", "For addresses and commands, such as stats-101.")


class AssignmentForm(ExamFields):
    title = line("Title")
    opens_at = MomentField("Opens", "Empty: at once.")
    due_at = MomentField("Due", "Empty: never.")
    closes_at = MomentField("Late work until", "Empty: no late work.")
    late_percent = count(
        "Late credit, %", "For what is gained late.", least=0, most=100, needed=True
    )
    attempts = count("Attempts per part", "Empty: no limit.")
    guesses = count("Attempts per yes/no or choice", "These can be guessed. Empty: no limit.")
    draws = count("Sets of numbers", "The best counts. Empty: no limit.")
    feedback = choice("Feedback", {When.ALWAYS: "At once", When.CLOSED: "After closing"})
    hints = choice(
        "Hints",
        {
            When.ALWAYS: "From the start",
            When.ATTEMPTED: "After an attempt",
            When.CLOSED: "After closing",
            When.NEVER: "Never",
        },
    )
    solutions = choice(
        "Solutions",
        {
            When.CLOSED: "After closing",
            When.FINISHED: "Once a problem is finished",
            When.ALWAYS: "On request, ending the problem",
            When.NEVER: "Never",
        },
    )


class ExtensionForm(Form):
    days = count("Extra days", "Counted from the class's due time.", least=0, most=365)
    due_at = MomentField("Or their own due time")
    extra_attempts = count("Extra attempts per part", least=0)
    may_have_passed = BooleanField("This is only to excuse late work, so the time may have passed")

    def changes(self, old: Extension) -> dict[str, Any]:
        """The arguments for `extensions.grant`. The form shows `old`, which days replace."""
        days, due_at = self.days.data, self.due_at.data
        if due_at == old.due_at:
            due_at = None
        elif due_at is None:
            days = days or 0
        return self.data | {
            "days": days,
            "due_at": due_at,
            "extra_attempts": self.extra_attempts.data or 0,
        }


class OverrideForm(Form):
    points = line(
        "Points", "Empty: go back to the marked score.", required=False, inputmode="decimal"
    )
    reason = line("Reason", "Kept in the audit trail; the student does not see it.")
    asked_about = HiddenField()  # points above full marks that the instructor was asked to confirm


def read_points(text: str) -> float:
    """
    >>> read_points("7,5"), read_points("10")
    (7.5, 10.0)
    """
    whole, _, decimals = text.strip().replace(",", ".").partition(".")
    if not (whole + decimals).isdecimal() or len(decimals) > 2:
        raise InputError(f"“{text}” is not a number of points, such as 10 or 2.5.")
    return float(f"{whole}.{decimals}")
