"""The student's own problem that a request is about."""

from grader.course.work import issuing
from grader.course.work.work import Work
from grader.web.pages import whole_number
from grader.web.visit import Visit


def opened(visit: Visit, item_id: int, number_field: str = "problem-number") -> Work:
    """The set of numbers that the field names, or else the latest."""
    return issuing.issued(visit.db, visit.actor, item_id, visit.at, whole_number(number_field))
