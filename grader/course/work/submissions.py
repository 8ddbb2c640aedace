"""Taking a student's answers, and reading them back."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, insert, select
from sqlalchemy.exc import IntegrityError

from grader.accounts.rate_limits import Rate
from grader.course import audit, outbox
from grader.course.assignments import credit
from grader.course.work.issuing import visible
from grader.course.work.standing import Step, advance, changed
from grader.course.work.work import Work
from grader.errors import RefusedError
from grader.problems import SpecError
from grader.storage.database import writing
from grader.storage.schema import Record, remarks, standings, submissions

SUBMITTING = Rate("submissions", burst=120, seconds=1)

_INSERT = insert(submissions)
_ADVANCE = credit.UPDATE_STANDING.where(standings.c.revision == bindparam("read_revision"))
_HISTORY = (
    select(*submissions.c["id", "received_at", "score", "refused", "answers", "marks"])
    .add_columns(remarks.c.score.label("new_score"), remarks.c.marks.label("new_marks"))
    .outerjoin(
        remarks,
        (remarks.c.submission_id == submissions.c.id)
        & (remarks.c.regrade_id == bindparam("regrade")),
    )
    .where(submissions.c.problem_id == bindparam("problem"))
    .order_by(submissions.c.id.desc())
    .limit(bindparam("limit"))
    .offset(bindparam("offset"))
)


@dataclass(frozen=True, slots=True)
class Form:
    """What was sent. `id` tells one showing of the page from another."""

    id: str
    answers: Mapping[str, str]

    @property
    def key(self) -> str:
        """Equal for a form sent twice, but not once it has been edited after going back."""
        return hashlib.sha256(json.dumps([self.id, self.answers]).encode()).hexdigest()[:32]


def submit(db: Connection, work: Work, form: Form) -> None:
    """Mark and store answers that arrived at `work.at`. On return they are on disk, once."""
    try:
        while not _store(db, work, form):
            work = visible(db, work.actor, work.row.item_id, work.at, work.row.number)
    except (RefusedError, IntegrityError):
        same = select(submissions.c.id).filter_by(problem_id=work.row.problem_id, form_key=form.key)
        if db.scalar(same) is None:
            raise


def _store(db: Connection, work: Work, form: Form) -> bool:
    """Marking holds no lock, so this fails if the problem's standing has moved meanwhile."""
    row, refused = work.row, _refused(work, form.answers)
    paced_until = SUBMITTING.pace(row.paced_until, work.at.timestamp())
    step = _mark(db, work, {id: text for id, text in form.answers.items() if id not in refused})
    on_time = row.on_time if work.terms.is_late(work.at) else step.score
    standing = {
        "problem": row.problem_id,
        "read_revision": row.revision,
        "revision": row.revision + 1,
        "submitted": row.submitted + 1,
        "parts": step.standing,
        "score": step.score,
        "on_time": on_time,
        "credit": work.terms.credit(step.score, on_time, row.kept),
        "paced_until": paced_until,
    }
    submission = {
        "problem_id": row.problem_id,
        "form_key": form.key,
        "received_at": work.at,
        "blind": work.is_blind,
        "answers": form.answers,
        "refused": refused,
        "marks": step.marks,
        "score": step.score,
    }
    with writing(db):
        if not db.execute(_ADVANCE, standing).rowcount:
            return False
        db.execute(_INSERT, submission)
        if standing["credit"] != row.credit or not row.submitted:
            outbox.queue(db, row.assignment_id, work.actor.enrolment_id)
    return True


def _refused(work: Work, answers: Mapping[str, str]) -> list[str]:
    """The parts whose new answers come too late to count."""
    if reason := work.why_shut():
        raise RefusedError(reason)
    new = changed(work.standing, answers)
    parts = [part for part in work.parts if part["id"] in new]
    refused = [part for part in parts if not work.can_change(part)]
    if parts == refused and not all(map(work.is_settled, refused)):
        raise RefusedError("You have no attempts left for what you changed.")
    return [part["id"] for part in refused]


def _mark(db: Connection, work: Work, answers: Mapping[str, str]) -> Step:
    """If the spec fails, the answers are kept unmarked, for a regrade once it is mended."""
    try:
        return advance(work.problem(), work.standing, answers, blind=work.is_blind)
    except SpecError as fault:
        audit.record_fault(db, work.actor.course.id, fault)
        return Step(work.standing, {}, work.row.score)


def history(db: Connection, work: Work, limit: int, page: int = 1) -> Sequence[Record]:
    """The problem's submissions, newest first, with what the latest regrade made of them."""
    if not work.row.submitted:
        return []
    keys = {"problem": work.row.problem_id, "regrade": work.row.regrade_id}
    return db.execute(_HISTORY, keys | {"limit": limit, "offset": (page - 1) * limit}).all()
