"""Re-marking one part of one student's problem, up or down."""

from dataclasses import dataclass

from sqlalchemy import Connection

from grader.course.assignments import assignments
from grader.course.courses import Actor, Role
from grader.course.grades import gradebook, scores
from grader.course.work import history, rubrics, work
from grader.course.work.staff_marks import (
    Given,
    OvertakenError,
    checked_comment,
    digest,
    lock,
    store,
)
from grader.course.work.work import Work
from grader.errors import InputError, NotFoundError, RefusedError
from grader.points import percent, rounded, show
from grader.scoring.marks import BY_STAFF, StoredMark
from grader.scoring.score import Score
from grader.scoring.standing import Submission, automatic
from grader.storage.database import writing


@dataclass(frozen=True)
class PartMark:
    """One part of a student's problem, as staff may re-mark it."""

    id: str
    number: int
    worth: float  # in the assignment's points
    mark: StoredMark | None
    position: int  # of the submission whose answer counts; 0 if none does
    is_written: bool  # then it is marked by its rubric

    @property
    def is_by_staff(self) -> bool:
        return self.mark is not None and self.mark.get("by") == BY_STAFF

    @property
    def points(self) -> float:
        return self.mark["score"] * self.worth if self.mark else 0

    @property
    def seen(self) -> str:
        """A form sends it back, to show which answer and mark its user saw."""
        return digest(self.position, self.mark)


def parts_of(db: Connection, actor: Actor, theirs: Work) -> dict[str, PartMark]:
    """The parts that count for something of the student's own."""
    standing, found = theirs.standing, {}
    written = {part.id for part in rubrics.parts_of_item(db, actor, theirs.setting.item_id)}
    for number, id in enumerate((part["id"] for part in theirs.parts), 1):
        if id in standing.weights and id not in standing.given:
            worth = theirs.setting.points * standing.weights[id] / sum(standing.weights.values())
            part = standing.parts.get(id)
            mark, position = (part["mark"], part["submission"]) if part else (None, 0)
            is_written = id in written and part is not None and bool(part["answer"])
            found[id] = PartMark(id, number, worth, mark, position, is_written)
    return found


def re_mark(
    db: Connection,
    actor: Actor,
    theirs: Work,
    id: str,
    points: float | None,
    comment: str,
    seen: str,
) -> Score:
    """Set a part's points, or with None go back to its automatic mark. Returns the new score."""
    actor.require(Role.ASSISTANT)
    comment, student, item_id = checked_comment(comment), theirs.actor, theirs.setting.item_id
    if points is not None and not comment:
        raise InputError("Write a comment, so that the student knows why.")
    with writing(db):
        lock(db, [theirs.issued.id])
        now = work.of_student(db, actor, student.enrolment_id, item_id, theirs.issued.number)
        assert isinstance(now, Work)
        part = _to_re_mark(db, actor, now, id, seen)
        before, share = scores.of_work(db, now), None if points is None else _share(part, points)
        counted = now.standing.parts.get(id)
        # Raising a mark must not cap an earlier answer that had earned still more.
        lowers = bool(counted and share is not None and share <= automatic(counted)["score"])
        submission = _submission_of(db, now, part)
        extra = (share or 0) - _start(db, actor, item_id, id)
        given = Given(submission.id, id, share, comment, (), extra, lowers, actor.account_id)
        store(db, {now.issued.id: [given]})
        assignment = assignments.get(db, actor.course, now.setting.assignment_id)
        after = scores.of_student(db, assignment, student.enrolment_id).scores[item_id]
        item = assignments.get_item(db, actor.course, item_id)
        change = gradebook.describe(assignment, item, before.points, after.points)
        outcome = "its automatic mark again" if share is None else percent(share)
        detail = f"Part {part.number} has {outcome}. {change}" + f" The comment: {comment}" * bool(
            comment
        )
        actor.record(db, "re-marked a part", detail, student.enrolment_id)
    return after


def _to_re_mark(db: Connection, actor: Actor, theirs: Work, id: str, seen: str) -> PartMark:
    if (part := parts_of(db, actor, theirs).get(id)) is None:
        raise NotFoundError("This problem has no such part that counts.")
    if part.seen != seen:
        raise OvertakenError(
            "The answer or its mark changed while you had this page open, so nothing was saved. "
            "Look at it again, and then save."
        )
    if part.is_written:
        raise RefusedError("This part is marked by its rubric, under Marking.")
    if not theirs.standing.submitted:
        raise RefusedError("Nothing is submitted here. An instructor can override the score.")
    if not part.position and theirs.withholds_marks:  # their page would show it as answered
        raise RefusedError("A part that has no answer can be marked once the marks are open.")
    return part


def _start(db: Connection, actor: Actor, item_id: int, id: str) -> int:
    """The share that a part's rubric starts from. Editing the rubric keeps what is added to it."""
    written = rubrics.parts_of_item(db, actor, item_id)
    return any(part.id == id and rubrics.get(db, part).starts_full for part in written)


def _share(part: PartMark, points: float) -> float:
    if not 0 <= points <= rounded(part.worth):
        raise InputError(f"Give from 0 to {show(part.worth)} points for this part.")
    return 1.0 if points == rounded(part.worth) else points / part.worth


def _submission_of(db: Connection, theirs: Work, part: PartMark) -> Submission:
    """The one whose answer counts, or else the last that tried the part, or else the first."""
    sent = history.of_problems(db, [theirs.issued.id])[theirs.issued.id]
    if part.position:
        return sent[part.position - 1]
    return next((each for each in sent[::-1] if each.answers.get(part.id, "").strip()), sent[0])
