"""Keeping each problem's credit in step with deadlines that move."""

from sqlalchemy import ColumnElement, Connection, and_, bindparam, func, select, update

from grader.course.assignments.terms import TERMS, Terms
from grader.storage.schema import (
    assignments,
    extensions,
    items,
    problems,
    remarks,
    standings,
    submissions,
)

# A problem with its standing, and with what `Terms.of` needs for its student.
PROBLEMS_WITH_TERMS = (
    problems.join(standings)
    .join(items, problems.c.item_id == items.c.id)
    .join(assignments)
    .outerjoin(
        extensions,
        and_(
            extensions.c.assignment_id == assignments.c.id,
            extensions.c.enrolment_id == problems.c.enrolment_id,
        ),
    )
)
LATEST_REMARK = and_(
    remarks.c.submission_id == submissions.c.id, remarks.c.regrade_id == standings.c.regrade_id
)
UPDATE_STANDING = update(standings).where(standings.c.problem_id == bindparam("problem"))


def hold(db: Connection, which: ColumnElement[bool]) -> None:
    """Lock the standings of these problems. A submission under way will start again."""
    held = standings.c.problem_id.in_(select(problems.c.id).where(which))
    db.execute(update(standings).where(held).values(revision=standings.c.revision + 1))


def recompute(db: Connection, assignment_id: int, enrolment_id: int | None = None) -> None:
    """Work out anew, from the times of arrival, what was on time. Call it inside `writing`."""
    its_items = select(items.c.id).filter_by(assignment_id=assignment_id)
    which: ColumnElement[bool] = problems.c.item_id.in_(its_items)
    if enrolment_id:
        which &= problems.c.enrolment_id == enrolment_id
    hold(db, which)
    query = select(*TERMS, *standings.c["problem_id", "score", "kept"])
    rows = db.execute(query.select_from(PROBLEMS_WITH_TERMS).where(which)).all()
    terms = {row.problem_id: Terms.of(row) for row in rows}
    timeline = (
        select(problems.c.id, submissions.c.received_at)
        .add_columns(func.coalesce(remarks.c.score, submissions.c.score))
        .select_from(problems.join(standings).join(submissions).outerjoin(remarks, LATEST_REMARK))
        .where(which)
        .order_by(submissions.c.id)
    )
    on_time = dict.fromkeys(terms, 0.0)
    for id, received_at, score in db.execute(timeline):
        if id in terms and not terms[id].is_late(received_at):
            on_time[id] = score
    for_update = [
        {
            "problem": id,
            "on_time": on_time[id],
            "credit": terms[id].credit(score, on_time[id], kept),
        }
        for *_, id, score, kept in rows
    ]
    if for_update:
        db.execute(UPDATE_STANDING, for_update)
