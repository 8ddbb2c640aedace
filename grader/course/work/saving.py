"""Answers that are saved as they are typed in an exam, and submitted when the sitting ends.

Saving uses no attempt and marks nothing. Each save is stored together with the job that will
collect it, so neither the student's browser nor this process has to live until then.

A written answer is saved with its files. `save` changes only its text, and `change_files` only the
files that it names, so an old tab drops no file and brings back no removed one.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, or_, select, update

from grader import clock
from grader.course import courses
from grader.course.assignments import assignments, extensions, sittings
from grader.course.courses import Actor
from grader.course.people import enrolments
from grader.course.work import attachments, submissions
from grader.course.work.attachments import Upload
from grader.course.work.work import SheetPart, Work, load
from grader.errors import NotFoundError, RefusedError
from grader.marking import Mark
from grader.marking.kinds.text import Written
from grader.scoring.marks import UNCOUNTED, UNREAD
from grader.storage import jobs
from grader.storage.database import writing
from grader.storage.jobs import Lane, Run, TryAgainError
from grader.storage.prepared import Prepared
from grader.storage.schema import grants, items, problems, standings
from grader.storage.schema.exams import saved_answers

PAUSE = timedelta(minutes=5)  # the job looks this often, in case the time is shortened


class Saved(NamedTuple):
    text: str
    saved_at: datetime
    is_collected: bool


_SAVED = Prepared(
    select(*saved_answers.c["part", *Saved._fields]).filter_by(problem_id=bindparam("problem"))
)
_SAVE = Prepared.upsert(
    saved_answers,
    lambda new: new.on_conflict_do_update(
        index_elements=["problem_id", "part"],
        set_={name: new.excluded[name] for name in Saved._fields},
    ),
)
_LOCK = select(standings.c.problem_id).filter_by(problem_id=bindparam("problem")).with_for_update()
_UNCOLLECTED = (
    select(problems.c.item_id, problems.c.number)
    .select_from(saved_answers.join(problems).join(items))
    .where(problems.c.enrolment_id == bindparam("student"), ~saved_answers.c.is_collected)
    .where(items.c.assignment_id == bindparam("exam"))
    .distinct()
    .order_by(problems.c.item_id, problems.c.number)
)


def of_work(db: Connection, work: Work) -> dict[str, Saved]:
    """By part."""
    if not work.terms.rules.is_exam:
        return {}
    return {part: Saved(*row) for part, *row in _SAVED.run(db, {"problem": work.issued.id})}


def latest_written(db: Connection, work: Work, id: str) -> Written:
    """A written part's saved answer or, where there is none, the one that was sent last."""
    saved = of_work(db, work).get(id)
    return Written.of(saved.text if saved else _last_sent(work, id))


def _last_sent(work: Work, id: str) -> str:
    rejected, counted = work.standing.rejected.get(id), work.standing.parts.get(id)
    sent = rejected if rejected and rejected["verdict"] != UNCOUNTED else counted
    return sent["answer"] if sent else ""


class Unsubmitted(NamedTuple):
    """How a problem's parts would stand if its saved answers were submitted now."""

    answered: int
    asked: int
    unreadable: list[int]  # the numbers of the parts whose saved answers would be left out


def unsubmitted(db: Connection, student: Actor, assignment_id: int) -> dict[int, Unsubmitted]:
    """By exercise, for those that have saved answers which are not collected yet."""
    found = {}
    for work, saved in _uncollected(db, student, assignment_id):
        ready, standing = _to_submit(work, saved), work.standing
        unreadable = [
            number
            for number, id in enumerate((part["id"] for part in work.parts), 1)
            if id in saved and saved[id].text and not is_readable(work, id, saved[id].text)
        ]
        answered = len(standing.parts.keys() | ready.keys())
        found[work.setting.item_id] = Unsubmitted(answered, len(standing.weights), unreadable)
    return found


def _uncollected(
    db: Connection, student: Actor, assignment_id: int
) -> Iterator[tuple[Work, dict[str, Saved]]]:
    whose = {"student": student.enrolment_id, "exam": assignment_id}
    for item_id, number in db.execute(_UNCOLLECTED, whose).all():
        work = load(db, student, item_id, clock.now(), number)
        assert isinstance(work, Work)
        yield work, {id: each for id, each in of_work(db, work).items() if not each.is_collected}


def save(db: Connection, work: Work, answers: Mapping[str, str]) -> None:
    """Store what is in these parts' boxes at `work.at`. An empty box takes back what was saved."""
    with _saving(db, work):
        for part in work.parts:
            if (text := answers.get(part["id"])) is not None and work.can_change(part):
                if part.get("is_written"):
                    text = str(Written(Written.of(text).typed, _hold(db, work, part).files))
                _store(db, work, part, text)


def change_files(
    db: Connection, work: Work, part: SheetPart, uploads: Sequence[Upload], removed: Collection[str]
) -> Written:
    """Attach files to a written part's saved answer, or remove some. Returns that answer."""
    with _saving(db, work):
        before = _hold(db, work, part)
        answer = attachments.revised(db, work, part, before, uploads, removed)
        if answer == before:
            return answer
        if not work.can_change(part):
            raise RefusedError("That part can no longer change.")
        _store(db, work, part, str(answer))
        in_use = (Written.of(each.text).files for each in of_work(db, work).values())
        if unused := set(before.files).difference(*in_use):
            attachments.discard(db, work, unused)
    return answer


@contextmanager
def _saving(db: Connection, work: Work) -> Iterator[None]:
    """A transaction that also stores the job which will collect what is saved in it."""
    terms, actor, exam_id = work.terms, work.actor, work.setting.assignment_id
    if reason := work.why_shut():
        raise RefusedError(reason)
    if not (terms.exam.started_at and terms.ends_at):
        raise RefusedError("Answers are saved as they are typed only in an exam that has started.")
    with writing(db):
        yield
        sittings.note_contact(db, actor, exam_id, terms, work.at)
        _schedule(db, actor, exam_id, terms.exam.started_at, min(terms.ends_at, work.at + PAUSE))


def _hold(db: Connection, work: Work, part: SheetPart) -> Written:
    """The latest answer, locked: its text and a file may arrive at the same moment."""
    db.execute(_LOCK, {"problem": work.issued.id})
    return latest_written(db, work, part["id"])


def _store(db: Connection, work: Work, part: SheetPart, text: str) -> None:
    """An emptied written answer keeps its row, or the next change would build on the sent one."""
    key = {"problem_id": work.issued.id, "part": part["id"]}
    if text.strip() or (part.get("is_written") and _last_sent(work, part["id"])):
        _SAVE.run(db, key | Saved(text, work.at, is_collected=False)._asdict())
    else:
        db.execute(delete(saved_answers).filter_by(**key))


def finish(db: Connection, actor: Actor, assignment_id: int, at: datetime) -> None:
    """Hand in early. The job is for a crash before the saved answers are collected here."""
    exam = assignments.get(db, actor.course, assignment_id)
    terms = extensions.terms_of(db, exam, actor.enrolment_id)
    if terms.exam.started_at and terms.is_sitting(at):
        with writing(db):
            sittings.finish(db, actor, exam.id, at)
            _schedule(db, actor, exam.id, terms.exam.started_at, at)
        collect(db, actor, exam.id)


def _schedule(db: Connection, actor: Actor, exam_id: int, started: datetime, at: datetime) -> None:
    key = f"{exam_id} {actor.enrolment_id} {started.timestamp()}"
    owner = {"course_id": actor.course.id, "enrolment_id": actor.enrolment_id}
    _collect.add(db, {"assignment_id": exam_id}, key=key, at=at, again=True, **owner)


@jobs.task("collect-answers", Lane.LONG, tries=50)
def _collect(run: Run, assignment_id: int) -> None:
    db, course, now = run.db, courses.get(run.db, run.row.course_id), clock.now()
    try:
        exam = assignments.get(db, course, assignment_id)
    except NotFoundError:
        return
    student = enrolments.actor_of(course, enrolments.get(db, course, run.row.enrolment_id))
    terms = extensions.terms_of(db, exam, student.enrolment_id)
    if terms.ends_at and terms.is_sitting(now):
        run.repeat_at = min(terms.ends_at, now + PAUSE)
        return
    try:
        collect(db, student, exam.id)
    except RefusedError as error:  # their terms changed under it
        raise TryAgainError(str(error)) from error


def collect(db: Connection, student: Actor, assignment_id: int) -> None:
    """Submit each saved answer that is readable and changed, once. Safe to repeat."""
    for work, saved in _uncollected(db, student, assignment_id):
        if answers := _to_submit(work, saved):
            saved_at = max(each.saved_at for each in saved.values())
            form = submissions.Form(f"saved {saved_at.timestamp()}", answers)
            submissions.submit(db, _when_saved(db, work, saved_at), form)
        with writing(db):
            for part, each in saved.items():  # unless it has been saved again meanwhile
                same = {"problem_id": work.issued.id, "part": part, "saved_at": each.saved_at}
                db.execute(update(saved_answers).filter_by(**same).values(is_collected=True))


def _to_submit(work: Work, saved: Mapping[str, Saved]) -> dict[str, str]:
    shown_at = work.issued.solution_shown_at
    changeable = {part["id"] for part in work.parts if work.can_change(part)}
    return {
        id: text
        for id, (text, saved_at, _) in saved.items()
        if id in changeable and work.standing.is_new(id, text) and is_readable(work, id, text)
        if not (shown_at and saved_at > shown_at)
    }


def is_readable(work: Work, part: str, text: str) -> bool:
    """In doubt it is submitted, which reports the fault and keeps the answer for a regrade."""
    try:
        problem = work.problem()
        with problem.working():
            read = problem.parts[part].kind.read_or_mark(text)
    except Exception:
        return True
    return not (isinstance(read, Mark) and read.verdict in UNREAD)


def _when_saved(db: Connection, work: Work, saved_at: datetime) -> Work:
    """The answers count from when they were saved, which was in time.

    A history runs forwards, so they come after the last submission. They also come after time
    that was added in the sitting, since the score before that stays as a minimum.
    """
    whose = or_(grants.c.enrolment_id.is_(None), grants.c.enrolment_id == work.actor.enrolment_id)
    granted = select(func.max(grants.c.created_at)).where(
        grants.c.assignment_id == work.setting.assignment_id, whose
    )
    granted_at = db.scalar(granted.where(grants.c.created_at < work.terms.ends_at))
    earlier = [clock.from_timestamp(entry.at) for entry in work.standing.recent]
    issued = work.issued._replace(solution_shown_at=None, limited_until=0.0)
    at = max(saved_at, granted_at or saved_at, *earlier)
    return replace(work, at=at, terms=replace(work.terms, ends_at=None), issued=issued)
