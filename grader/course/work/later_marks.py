"""Marks that a job gives after the submission was stored."""

from dataclasses import replace

from sqlalchemy import Connection, insert, select

from grader.course import outbox
from grader.course.work import history
from grader.marking import Verdict
from grader.scoring.marks import StoredMark
from grader.storage.database import writing
from grader.storage.schema import items, later_marks, problems, standings, submissions

_OWNER = (
    select(*history.CACHED)
    .add_columns(problems.c.enrolment_id, items.c.assignment_id)
    .select_from(submissions.join(problems).join(standings))
    .join(items, items.c.id == problems.c.item_id)
    .with_for_update(of=standings)
)


def give(
    db: Connection,
    submission_id: int,
    part: str,
    mark: StoredMark | None,
    *,
    only_if_pending: bool = False,
) -> None:
    """Put this mark in force for one answer. It counts from the answer's arrival.

    The mark says who it is `by`. With None the answer is left unmarked, and uses no attempt.
    Giving the same mark again does nothing. A job sets `only_if_pending`, since a regrade may
    have marked the answer while it ran.
    """
    with writing(db):
        row = db.execute(_OWNER.where(submissions.c.id == submission_id)).one()
        sent = {each.id: each for each in history.of_problems(db, [row.problem_id])[row.problem_id]}
        old = sent[submission_id].marks
        if only_if_pending and not (part in old and old[part]["verdict"] == Verdict.PENDING):
            return
        marks = {id: each for id, each in old.items() if id != part} | (
            {part: mark} if mark else {}
        )
        if marks == old:
            return
        sent[submission_id] = replace(sent[submission_id], marks=marks, is_regraded=False)
        history.refresh(db, row, sent.values())
        db.execute(insert(later_marks), {"submission_id": submission_id, "marks": marks})
        outbox.queue(db, row.assignment_id, row.enrolment_id)
