"""Running students' code as jobs: marking their submissions, and trying the visible examples.

A problem has at most one job of each sort, which is started anew when there is more to do.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import Connection, bindparam, select

from grader.course import audit
from grader.course.exercises.versions import Version, exercise_of
from grader.course.work import history, later_marks
from grader.course.work.work import Work
from grader.errors import RefusedError
from grader.marking import Marker, Verdict
from grader.problems import Problem, SpecError, restore
from grader.sandbox.python.errors import Unconfined
from grader.scoring.marks import BY_JOB, StoredMark, store_mark
from grader.scoring.standing import Submission
from grader.storage import jobs
from grader.storage.jobs import Job, Lane, Run, Task
from grader.storage.schema import Record, problems, standings, versions

_PROBLEM = (
    select(*versions.c[Version._fields], *problems.c["seed", "stored", "sheet"])
    .select_from(problems.join(standings))
    .join(versions, versions.c.id == standings.c.key_version_id)
    .where(problems.c.id == bindparam("problem"))
)


def code_parts(sheet: Mapping[str, Any]) -> list[str]:
    return [part["id"] for part in sheet["parts"] if part.get("runs_code")]


def job_mark(problem: Problem, part: str, text: str, seed: int, position: int) -> StoredMark:
    """The cases follow from the problem's seed and the submission's position in its history."""
    mark = problem.parts[part].mark_slowly(text, seed + position)
    return {**store_mark(problem, part, mark), "by": BY_JOB}


def is_for_job(problem: Problem, part: str, mark: StoredMark) -> bool:
    return mark["verdict"] == Verdict.PENDING and problem.parts[part].kind.marked_by is Marker.JOB


def queue(db: Connection, work: Work, sent: Submission) -> None:
    """In the transaction that stores a submission. If marks are withheld, the examples report."""
    if code := {part: sent.answers[part] for part in _pending(sent, work.issued.sheet)}:
        _start(db, _mark, work)
        if sent.withheld:
            _start(db, _run_examples, work, answers=code, after=work.standing.submitted + 1)


def try_examples(db: Connection, work: Work, answers: Mapping[str, str]) -> None:
    """It uses no attempt. The job keeps all the answers, so that the page can show them again."""
    if reason := work.why_shut():
        raise RefusedError(reason)
    if not code_parts(work.issued.sheet):
        raise RefusedError("This problem has no code to run.")
    _start(db, _run_examples, work, answers=dict(answers), after=work.standing.submitted)


def marking(db: Connection, work: Work) -> Job | None:
    """The job that the problem's marks are waiting for. How long it takes is withheld with them."""
    if work.standing.is_waiting and not work.withholds_marks:
        job = _mark.find(db, str(work.issued.id))
        return job if job and not job.has_failed else None
    return None


def examples(db: Connection, work: Work) -> Job | None:
    """The latest run of the examples, unless something has been submitted since."""
    job = _run_examples.find(db, str(work.issued.id)) if code_parts(work.issued.sheet) else None
    return job if job and job.arguments["after"] == work.standing.submitted else None


def _start(db: Connection, task: Task, work: Work, **arguments: Any) -> None:
    id, actor = work.issued.id, work.actor
    owner: dict[str, Any] = {"course_id": actor.course.id, "enrolment_id": actor.enrolment_id}
    task.add(db, {"problem_id": id, **arguments}, key=str(id), again=True, problem_id=id, **owner)


def _pending(sent: Submission, sheet: Mapping[str, Any]) -> list[str]:
    waiting = {id for id, mark in sent.marks.items() if mark["verdict"] == Verdict.PENDING}
    return [id for id in code_parts(sheet) if id in waiting]


def _waiting(db: Connection, id: int, row: Record) -> Iterator[tuple[int, Submission, str]]:
    """Each answer that has no mark yet, oldest first, with its submission's position."""
    for position, sent in enumerate(history.of_problems(db, [id])[id]):
        for part in _pending(sent, row.sheet):
            yield position, sent, part


def _restore(run: Run, row: Record) -> Problem:
    """Gives the connection back, since running the code comes next."""
    version = Version.load(run.db, row[: len(Version._fields)])
    run.release_connection()
    return restore(exercise_of(version), row.stored)


def _leave_unmarked(run: Run, problem_id: int) -> None:
    """After the last try. The answers then use no attempt, and a regrade can mark them."""
    row = run.db.execute(_PROBLEM, {"problem": problem_id}).one()
    for _, sent, part in _waiting(run.db, problem_id, row):
        later_marks.give(run.db, sent.id, part, None, only_if_pending=True)
    audit.record_our_fault(run.db, run.row.course_id, row.sheet["title"])


@jobs.task("mark-code", Lane.CODE, on_failure=_leave_unmarked)
def _mark(run: Run, problem_id: int) -> None:
    if not (row := run.db.execute(_PROBLEM, {"problem": problem_id}).first()):
        return  # its assignment has been deleted
    for position, sent, part in _waiting(run.db, problem_id, row):
        try:
            mark = job_mark(_restore(run, row), part, sent.answers[part], row.seed, position)
        except (SpecError, Unconfined) as fault:
            mark = None
            audit.record_fault(run.db, run.row.course_id, fault)
        with run.writing():
            later_marks.give(run.db, sent.id, part, mark, only_if_pending=True)
        run.report(0, 0)  # lets a worker that is stopping hand the rest on


@jobs.task("run-examples", Lane.CODE, tries=2)
def _run_examples(run: Run, problem_id: int, answers: dict[str, str], after: int) -> dict[str, str]:
    """A report for each part. `after` is how many submissions the problem had by then."""
    if not (row := run.db.execute(_PROBLEM, {"problem": problem_id}).first()):
        return {}
    try:
        parts = _restore(run, row).parts
        ids = [id for id in code_parts(row.sheet) if id in answers and id in parts]
        return {id: parts[id].kind.run_examples(answers[id]) for id in ids}
    except SpecError as fault:  # its message could give the key away
        audit.record_fault(run.db, run.row.course_id, fault)
        raise RefusedError("The exercise has a fault. Your instructor has been told.") from fault
