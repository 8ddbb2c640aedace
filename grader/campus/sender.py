"""The job that sends one student's score to one column of an LMS, and reads it back."""

import logging
from typing import Any

from sqlalchemy import Connection, select

from grader.campus import connections, scores
from grader.campus.connections import LmsCourse
from grader.campus.errors import CallError, retrying
from grader.campus.scores import Score
from grader.course import outbox
from grader.storage import jobs
from grader.storage.database import upsert
from grader.storage.jobs import Lane, Run
from grader.storage.schema import Record, enrolments, lms_columns, lms_scores, lms_users

log = logging.getLogger("grader.lms")

HOURLY_FOR_A_MONTH = 750


@jobs.task(outbox.TASK, Lane.LMS, tries=HOURLY_FOR_A_MONTH, pause=15)
def send(run: Run) -> None:
    from grader.campus import services

    db, cell = run.db, outbox.cell_of(run.row.key)
    if (target := _target(db, **cell)) is None:  # they, or the column, have left the LMS course
        return
    lms = connections.get(db, target.lms_course_id)
    score = scores.current(db, lms, target.assignment_id, target)
    run.repeat_at = score.hidden_until
    last = db.execute(select(lms_scores).filter_by(**cell)).first()
    if str(score) != (last.sent if last else scores.NO_SCORE):
        message = score.message(target.subject, lms.product, last.sent_at if last else None)
        # From here on, a crash or a timeout leaves open which score the LMS has.
        _record(run, sent=outbox.UNKNOWN, is_compared=False, difference=None)
        with retrying():
            services.shared(lms.platform).send_score(db, target.url, message)
        _record(run, sent=str(score), sent_at=scores.time_of(message))
    elif last is None or last.is_compared:
        return
    if lms.shows_results:
        _compare(run, lms, target, score)


def _target(db: Connection, column_id: int, enrolment_id: int) -> Record | None:
    query = (
        select(enrolments, lms_users.c.subject)
        .add_columns(*lms_columns.c["lms_course_id", "assignment_id", "url"])
        .select_from(enrolments.join(lms_users))
        .join(lms_columns, lms_columns.c.lms_course_id == lms_users.c.lms_course_id)
        .where(enrolments.c.id == enrolment_id, lms_columns.c.id == column_id)
    )
    return db.execute(query).first()


def _compare(run: Run, lms: LmsCourse, target: Record, score: Score) -> None:
    """Moodle reports success, yet keeps a grade that was edited or imported there."""
    from grader.campus import services

    try:
        result = services.shared(lms.platform).result(run.db, target.url, target.subject)
    except CallError as error:  # the score itself has arrived
        log.warning("Job %d could not read its score back: %s", run.id, error)
        return
    shown = Score(result.points, result.maximum or 1) if result else Score(None, 0)
    _record(run, is_compared=True, difference=None if score.is_shown_as(shown) else str(shown))


def _record(run: Run, **values: Any) -> None:
    cell = outbox.cell_of(run.row.key)
    row = upsert(run.db, lms_scores).values({"sent": outbox.UNKNOWN} | cell | values)
    with run.writing():
        run.db.execute(row.on_conflict_do_update(index_elements=list(cell), set_=values))
