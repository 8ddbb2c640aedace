"""A student's query about the mark of one part, and staff's reply."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, insert, select, update

from grader import clock
from grader.course.courses import Actor, Role
from grader.course.work import saving, staff_marks
from grader.course.work.work import Work
from grader.errors import InputError, NotFoundError, RefusedError
from grader.marking import Verdict
from grader.storage.database import writing
from grader.storage.schema import (
    assignments,
    enrolments,
    items,
    problems,
    regrade_requests,
    versions,
)

MAX_REQUESTS = 3  # about one part of one problem
ANSWERED_SHOWN = 50


@dataclass(frozen=True)
class Request:
    id: int
    part: str
    text: str
    created_at: datetime
    reply: str | None
    replied_at: datetime | None
    enrolment_id: int
    item_id: int
    number: int  # of the set of numbers
    student: str
    assignment: str
    exercise: str


_REQUESTS = (
    select(*regrade_requests.c["id", "part", "text", "created_at", "reply", "replied_at"])
    .add_columns(*problems.c["enrolment_id", "item_id", "number"], enrolments.c.name)
    .add_columns(assignments.c.title, versions.c.title)
    .select_from(regrade_requests.join(problems).join(enrolments))
    .join(items, items.c.id == problems.c.item_id)
    .join(assignments, assignments.c.id == items.c.assignment_id)
    .join(versions, versions.c.id == problems.c.version_id)
)
_IS_OPEN = regrade_requests.c.replied_at.is_(None)


def _read(db: Connection, *which: ColumnElement[bool]) -> list[Request]:
    query = _REQUESTS.where(*which).order_by(regrade_requests.c.id)
    return [Request(*row) for row in db.execute(query)]


@dataclass(frozen=True)
class OfProblem:
    """What a student's page shows. While marks are withheld it is empty."""

    sent: list[Request]
    numbers: dict[str, int]  # of every part
    may_query: list[str]  # parts


def of_work(db: Connection, theirs: Work) -> OfProblem:
    numbers = {part["id"]: number for number, part in enumerate(theirs.parts, 1)}
    if theirs.withholds_marks:
        return OfProblem([], numbers, [])
    sent = _read(db, problems.c.id == theirs.issued.id) if theirs.issued.has_requests else []
    tried = _tried(db, theirs)
    return OfProblem(sent, numbers, [id for id in numbers if not _why_not(theirs, id, sent, tried)])


def _tried(db: Connection, theirs: Work) -> set[str]:
    """The parts with an answer, even one that an exam left out because it could not be read."""
    collected = (id for id, saved in saving.of_work(db, theirs).items() if saved.is_collected)
    return {*theirs.standing.parts, *theirs.standing.rejected, *collected}


def _why_not(theirs: Work, id: str, sent: list[Request], tried: set[str]) -> str | None:
    standing, earlier = theirs.standing, [each for each in sent if each.part == id]
    counted = standing.parts.get(id)
    if theirs.withholds_marks:
        return "You can query a mark once the marks are open."
    if id not in standing.weights or id in standing.given:
        return "Choose a part that counts."
    if id not in tried:
        return "You have not answered that part."
    if counted and counted["mark"]["verdict"] == Verdict.PENDING:
        return "That part has not been marked yet."
    if any(each.replied_at is None for each in earlier):
        return "Your last request about that part is still waiting for a reply."
    if len(earlier) >= MAX_REQUESTS:
        return f"You have queried that part {MAX_REQUESTS} times. Speak to your instructor."
    return None


def send(db: Connection, theirs: Work, part: str, text: str) -> None:
    if not (text := staff_marks.checked_comment(text)):
        raise InputError("Say why you think that the mark is wrong.")
    id = theirs.issued.id
    with writing(db):
        staff_marks.lock(db, [id])
        if reason := _why_not(theirs, part, _read(db, problems.c.id == id), _tried(db, theirs)):
            raise RefusedError(reason)
        db.execute(insert(regrade_requests).values(problem_id=id, part=part, text=text))


def _in_course(actor: Actor) -> ColumnElement[bool]:
    actor.require(Role.ASSISTANT)
    return enrolments.c.course_id == actor.course.id


def waiting(db: Connection, actor: Actor) -> list[Request]:
    """Oldest first."""
    return _read(db, _in_course(actor), _IS_OPEN)


def answered(db: Connection, actor: Actor) -> list[Request]:
    """The latest replies, newest first."""
    query = _REQUESTS.where(_in_course(actor), ~_IS_OPEN).limit(ANSWERED_SHOWN)
    rows = db.execute(query.order_by(regrade_requests.c.replied_at.desc()))
    return [Request(*row) for row in rows]


def get(db: Connection, actor: Actor, request_id: int) -> Request:
    if not (found := _read(db, _in_course(actor), regrade_requests.c.id == request_id)):
        raise NotFoundError("There is no such request in this course.")
    return found[0]


def before(db: Connection, actor: Actor, request: Request, theirs: Work) -> list[Request]:
    """The earlier requests about the same part."""
    same = (problems.c.id == theirs.issued.id) & (regrade_requests.c.part == request.part)
    return _read(db, _in_course(actor), same, regrade_requests.c.id < request.id)


def reply(db: Connection, actor: Actor, request: Request, text: str) -> None:
    """A change of the mark belongs in the same transaction, so that both happen or neither."""
    actor.require(Role.ASSISTANT)
    if not (text := staff_marks.checked_comment(text)):
        raise InputError("Write a reply for the student.")
    answer = update(regrade_requests).filter_by(id=request.id).where(_IS_OPEN)
    answer = answer.values(reply=text, replied_at=clock.now(), actor_id=actor.account_id)
    with writing(db):
        if not db.execute(answer).rowcount:
            raise RefusedError("Someone else has just replied, so your reply was not sent.")
        detail = f"About “{request.exercise}” in “{request.assignment}”. The reply: {text}"
        actor.record(db, "answered a regrade request", detail, request.enrolment_id)
