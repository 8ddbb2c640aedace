"""What an LMS is told of one student's work on one assignment."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from grader import clock
from grader.campus.connections import LmsCourse
from grader.course.assignments import assignments
from grader.course.courses import Role
from grader.course.grades import schemes, scores
from grader.storage.schema import Record

NO_SCORE = "none"
WAITING = "waiting"
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"


@dataclass(frozen=True)
class Score:
    points: float | None  # None: nothing is submitted, which is not 0
    maximum: float
    submitted_at: datetime | None = None
    hidden_until: datetime | None = None
    is_waiting: bool = False  # for a mark; until then it has no points

    def __str__(self) -> str:
        if self.is_waiting:
            return WAITING
        return NO_SCORE if self.points is None else f"{self.points}/{self.maximum}"

    def message(self, subject: str, product: str, last_sent: datetime | None) -> dict[str, Any]:
        """Without points, it clears the LMS's score."""
        message: dict[str, Any] = {"userId": subject, "timestamp": _iso(_timestamp(last_sent))}
        if product == "canvas":  # or it would count each override and regrade as an attempt
            is_new = self.submitted_at and (last_sent is None or self.submitted_at > last_sent)
            message[CANVAS_SUBMISSION] = {"new_submission": bool(is_new)}
        if self.points is None and not self.is_waiting:
            return message | {"activityProgress": "Initialized", "gradingProgress": "NotReady"}
        # Without the time of the work, Canvas takes a score that is sent late for late work.
        when = {"submission": {"submittedAt": _iso(self.submitted_at)}} if self.submitted_at else {}
        if self.is_waiting:
            waiting = {"activityProgress": "Submitted", "gradingProgress": "PendingManual"}
            return message | waiting | when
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
    found = [each for each in assignments.of_course(db, lms.course) if each.id == assignment_id]
    if not found or enrolment.role != Role.STUDENT:
        return Score(None, 0)
    result = scores.of_student(db, found[0], enrolment.id)
    if result.points is None or not result.assignment.points:
        return Score(None, 0)
    if schemes.excuses(db, assignment_id, enrolment.id):
        return Score(None, 0)
    terms, now = result.terms, clock.now()
    if terms.withholds_marks(now):  # once it has closed, the release queues the score again
        return Score(None, 0, hidden_until=None if terms.is_closed(now) else terms.ends_at)
    submitted_at = clock.from_timestamp(result.submitted_at) if result.submitted_at else None
    if result.is_waiting:
        return Score(None, 0, submitted_at, is_waiting=True)
    return Score(float(result.points), float(result.assignment.points), submitted_at)
