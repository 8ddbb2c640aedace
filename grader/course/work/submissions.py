"""Taking a student's answers."""

import hashlib
import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import Connection, insert, select
from sqlalchemy.exc import IntegrityError

from grader import clock
from grader.accounts.rate_limits import Rate
from grader.course import audit, outbox
from grader.course.work import code_jobs, history, issuing
from grader.course.work.work import Work
from grader.errors import RefusedError
from grader.marking import Verdict
from grader.problems import SpecError
from grader.scoring.marks import Marks, marker_of
from grader.scoring.standing import Submission
from grader.storage.database import writing
from grader.storage.prepared import Prepared
from grader.storage.schema import submissions

SUBMITTING = Rate("submissions", burst=120, seconds=1)

log = logging.getLogger("grader")
_INSERT = Prepared(insert(submissions))


@dataclass(frozen=True, slots=True)
class Form:
    """What was sent. `id` tells one showing of the page from another."""

    id: str
    answers: Mapping[str, str]
    first_arrived: datetime | None = None  # if a fault of ours turned these answers away then

    @property
    def key(self) -> str:
        """Equal for a form sent twice, but not once it has been edited after going back."""
        return hashlib.sha256(json.dumps([self.id, self.answers]).encode()).hexdigest()[:32]


def submit(db: Connection, work: Work, form: Form) -> bool:
    """Mark and store answers that arrived at `work.at`. On return they are on disk, once.

    Returns False if the form held no new answer, so that there was nothing to store.
    """
    try:
        while sent := _marked(db, as_first_sent(work, form), form.answers):
            if _store(db, work, form, sent):
                return True
            work = issuing.issued(db, work.actor, work.setting.item_id, work.at, work.issued.number)
    except (RefusedError, IntegrityError):
        if not _is_stored(db, work, form):
            raise
    return _is_stored(db, work, form)


def _is_stored(db: Connection, work: Work, form: Form) -> bool:
    same = select(submissions.c.id).filter_by(problem_id=work.issued.id, form_key=form.key)
    return db.scalar(same) is not None


def as_first_sent(work: Work, form: Form) -> Work:
    """Answers count from their first arrival, unless others have been stored since."""
    first, recent = form.first_arrived, work.standing.recent
    if first is None or (recent and recent[-1].at > first.timestamp()):
        return work
    shown = work.issued.solution_shown_at
    issued = work.issued._replace(solution_shown_at=shown if shown and shown < first else None)
    return replace(work, at=first, issued=issued)


def _marked(db: Connection, work: Work, typed: Mapping[str, str]) -> Submission | None:
    if reason := work.why_shut():
        raise RefusedError(reason)
    standing = work.standing
    # Going back to the answer that stands is a change too, where a later one was rejected.
    answers = {
        id: text
        for id, text in typed.items()
        if standing.is_new(id, text) or (text.strip() and id in standing.rejected)
    }
    refused = _refused(work, answers)
    marks = _mark(db, work, {id: text for id, text in answers.items() if id not in refused})
    blank = {id for id, mark in (marks or {}).items() if mark["verdict"] == Verdict.BLANK}
    if answers.keys() <= blank:
        return None
    at, withheld = work.at.timestamp(), work.withholds_marks
    return Submission(at, answers, marks or {}, refused, withheld, unmarked=marks is None)


def _refused(work: Work, answers: Mapping[str, str]) -> list[str]:
    """The parts whose new answers come too late to count."""
    new = [
        part for part in work.parts if work.standing.is_new(part["id"], answers.get(part["id"], ""))
    ]
    refused = [part for part in new if not work.can_change(part)]
    if new == refused and not all(map(work.is_settled, refused)):
        raise RefusedError("You have no attempts left for what you changed.")
    return [part["id"] for part in refused]


def _mark(db: Connection, work: Work, answers: Mapping[str, str]) -> Marks | None:
    """If marking fails, the answers are kept unmarked, for a regrade once the fault is mended."""
    if not answers:
        return {}
    try:
        return work.standing.mark(marker_of(work.problem()), answers, withheld=work.withholds_marks)
    except SpecError as fault:
        audit.record_fault(db, work.actor.course.id, fault)
    except Exception:
        log.exception("Marking problem %d failed", work.issued.id)
        audit.record_our_fault(db, work.actor.course.id, work.issued.sheet["title"])
    return None


def _store(db: Connection, work: Work, form: Form, sent: Submission) -> bool:
    """Marking holds no lock, so this fails if the problem's standing has moved meanwhile."""
    issued, standing = work.issued, work.standing.copy()
    entry = standing.take(sent)
    more = {
        "limited_until": SUBMITTING.after_use(issued.limited_until, work.at.timestamp()),
        "by_student": issued.by_student or not work.actor.is_staff,
    }
    row = {
        "problem_id": issued.id,
        "form_key": form.key,
        "received_at": clock.from_timestamp(sent.at),
        "withheld": sent.withheld,
        "unmarked": sent.unmarked,
        "answers": sent.answers,
        "refused": sent.refused,
        "marks": sent.marks,
        "score": entry.share,
        "lines": entry.lines,
    }
    with writing(db):
        if not history.save(db, issued.id, issued.revision, standing, **more):
            return False
        _INSERT.run(db, row)
        code_jobs.queue(db, work, sent)
        if standing.differs_in_score(work.standing) or work.setting.is_adjusted:
            outbox.queue(db, work.setting.assignment_id, work.actor.enrolment_id)
    return True
