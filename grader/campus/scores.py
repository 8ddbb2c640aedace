"""What an LMS is told of one student's work on one assignment."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, func, select

from grader import clock
from grader.campus.connections import LmsCourse
from grader.course.grades import overview
from grader.course.people import enrolments
from grader.storage.schema import Record, problems, submissions

NO_SCORE = "none"
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


@dataclass(frozen=True)
class Score:
    points: float | None  # None: nothing is submitted, which is not 0
    maximum: float
    submitted_at: datetime | None = None
    hidden_until: datetime | None = None

    def __str__(self) -> str:
        return NO_SCORE if self.points is None else f"{self.points}/{self.maximum}"

    def message(self, subject: str, product: str, last_sent: datetime | None) -> dict[str, Any]:
        """Without points, it clears the LMS's score."""
        message: dict[str, Any] = {"userId": subject, "timestamp": _iso(_timestamp(last_sent))}
        if product == "canvas":  # or it would count each override and regrade as an attempt
            is_new = self.submitted_at and (last_sent is None or self.submitted_at > last_sent)
            message[CANVAS_SUBMISSION] = {"new_submission": bool(is_new)}
        if self.points is None:
            return message | {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
        # Without the time of the work, Canvas takes a score that is sent late for late work.
        when = {"submission": {"submittedAt": _iso(self.submitted_at)}} if self.submitted_at else {}
        progress = {"activityProgress": "Completed", "gradingProgress": "FullyGraded"}
        return message | progress | when | {"scoreGiven": self.points, "scoreMaximum": self.maximum}

    def is_shown_as(self, shown: "Score") -> bool:
        """The LMS scales a score to its column's maximum, and may round it.

        >>> Score(5, 7.5).is_shown_as(Score(66.67, 100)), Score(5, 10).is_shown_as(Score(None, 0))
        (True, False)
        """
        if self.points is None or shown.points is None:
            return self.points == shown.points
        return abs(self.points / self.maximum * shown.maximum - shown.points) < 0.006


def _timestamp(last_sent: datetime | None) -> datetime:
    """An LMS refuses a score that is not later than its last; Moodle compares whole seconds."""
    return max(clock.now(), last_sent + timedelta(seconds=1)) if last_sent else clock.now()


def time_of(message: dict[str, Any]) -> datetime:
    return datetime.fromisoformat(message["timestamp"])


def _iso(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")


def current(db: Connection, lms: LmsCourse, assignment_id: int, enrolment: Record) -> Score:
    actor = enrolments.actor_of(lms.course, enrolment)
    theirs = overview.of_student(db, actor)
    found = next((pair for pair in theirs.assignments if pair[0].id == assignment_id), None)
    if found is None or actor.is_staff:
        return Score(None, 0)
    assignment, terms = found
    points = theirs.grades.of(assignment)
    if points is None or not assignment.points:
        return Score(None, 0)
    if terms.closes_at and terms.is_blind(clock.now()):
        return Score(None, 0, hidden_until=terms.closes_at + timedelta(minutes=1))
    latest = select(func.max(submissions.c.received_at)).join(problems)
    its_items = problems.c.item_id.in_([item.id for item in assignment.items])
    submitted_at = db.scalar(latest.where(problems.c.enrolment_id == enrolment.id, its_items))
    return Score(points, assignment.points, submitted_at)
