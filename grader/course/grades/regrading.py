"""Marking an exercise's submissions again, from the stored numbers and the raw text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection, insert, select, update

from grader.course import outbox
from grader.course.assignments import credit
from grader.course.assignments.terms import TERMS, Terms
from grader.course.courses import Actor, lock
from grader.course.exercises import versions
from grader.course.grades import gradebook
from grader.course.people import enrolments
from grader.course.work.standing import Standing, Step, advance, free_of_charge
from grader.errors import RefusedError
from grader.problems import Exercise, Problem, SpecError, restore
from grader.storage.database import writing
from grader.storage.schema import Record, items, problems, regrades, remarks, standings, submissions

BATCH = 500


@dataclass
class Replay:
    """One problem, marked again. With a `fault`, the spec does not fit it and it stays as it is."""

    enrolment_id: int
    stamp: tuple[object, ...]
    before: float
    after: float
    on_time: float = 0.0
    score: float = 0.0
    standing: Standing = field(default_factory=dict)
    remarks: list[dict[str, object]] = field(default_factory=list)
    fault: str = ""

    def kept(self, may_fall: bool) -> float:
        """Only credit that would fall is held up; the rest goes on following answers and times."""
        return self.before if self.after < self.before and not may_fall else 0.0


@dataclass(frozen=True)
class Change:
    """A student's points before and after. An override hides the change and stays in force."""

    student: Record
    before: float
    after: float
    overridden: bool

    @property
    def falls(self) -> bool:
        return self.after < self.before


@dataclass(frozen=True)
class Plan:
    item: Record
    exercise: Exercise
    replays: dict[int, Replay]

    @property
    def faults(self) -> list[str]:
        return [replay.fault for replay in self.replays.values() if replay.fault]


def plan(db: Connection, actor: Actor, item: Record) -> Plan:
    """What the exercise's current version makes of every submission. Changes nothing."""
    exercise = versions.current(db, actor.course, item.name)
    return Plan(item, exercise, dict(_replays(db, exercise, list(_stamps(db, item)))))


def changes(db: Connection, actor: Actor, plan: Plan) -> list[Change]:
    before: dict[int, float] = defaultdict(float)
    after: dict[int, float] = defaultdict(float)
    for replay in plan.replays.values():
        before[replay.enrolment_id] = max(
            before[replay.enrolment_id], replay.before * plan.item.points
        )
        after[replay.enrolment_id] = max(
            after[replay.enrolment_id], replay.after * plan.item.points
        )
    moved = [
        s for s in db.execute(enrolments.students(actor.course)) if before[s.id] != after[s.id]
    ]
    return [
        Change(student, before[student.id], after[student.id], grades.is_overridden(plan.item))
        for student, grades in gradebook.with_grades(db, moved)
    ]


def apply(db: Connection, actor: Actor, plan: Plan, *, may_fall: bool) -> None:
    """All or nothing. The lock is held only to catch up with what arrived since the plan."""
    item, replays = plan.item, plan.replays
    with writing(db):
        lock(db, actor.course)
        if versions.current(db, actor.course, item.name).source != plan.exercise.source:
            raise RefusedError(
                f"{item.name} was published again meanwhile. Start the regrade anew."
            )
        version = versions.store(db, actor.course, plan.exercise)
        db.execute(update(items).filter_by(id=item.id).values(version_id=version.id))
        credit.hold(db, problems.c.item_id == item.id)
        stamps = _stamps(db, item)
        stale = [id for id in stamps if id not in replays or replays[id].stamp != stamps[id]]
        replays.update(_replays(db, plan.exercise, stale))
        new = insert(regrades).values(
            item_id=item.id, version_id=version.id, may_fall=may_fall, actor_id=actor.account_id
        )
        regrade_id = db.execute(new.returning(regrades.c.id)).scalar_one()
        fitting = {id: replays[id] for id in stamps if not replays[id].fault}
        _write(db, fitting, regrade_id, version.id, may_fall)
        outbox.queue(db, item.assignment_id)
        falling = "scores may fall" if may_fall else "no score falls"
        actor.record(db, "regraded", f"{item.title} by version {version.number}; {falling}")


def _write(
    db: Connection, replays: dict[int, Replay], regrade_id: int, version_id: int, may_fall: bool
) -> None:
    if not replays:
        return
    rows = [
        {
            "problem": id,
            "parts": replay.standing,
            "score": replay.score,
            "on_time": replay.on_time,
            "kept": replay.kept(may_fall),
            "credit": max(replay.kept(may_fall), replay.after),
        }
        for id, replay in replays.items()
    ]
    db.execute(
        credit.UPDATE_STANDING.values(regrade_id=regrade_id, key_version_id=version_id), rows
    )
    if changed := [remark for replay in replays.values() for remark in replay.remarks]:
        db.execute(insert(remarks).values(regrade_id=regrade_id), changed)


# Whatever a replay depends on and could change between the plan and its application.
_STAMP = (*TERMS, standings.c.submitted, standings.c.credit)
_STAMPED = select(*_STAMP, problems.c.id).select_from(credit.PROBLEMS_WITH_TERMS)


def _stamps(db: Connection, item: Record) -> dict[int, tuple[object, ...]]:
    rows = db.execute(_STAMPED.where(problems.c.item_id == item.id))
    return {row.id: row[: len(_STAMP)] for row in rows}


def _replays(db: Connection, exercise: Exercise, ids: list[int]) -> Iterator[tuple[int, Replay]]:
    query = _STAMPED.add_columns(problems.c.enrolment_id, problems.c.stored)
    for start in range(0, len(ids), BATCH):
        batch = ids[start : start + BATCH]
        rows = db.execute(query.where(problems.c.id.in_(batch))).all()
        sent = defaultdict(list)
        in_batch = select(submissions).where(submissions.c.problem_id.in_(batch))
        for submission in db.execute(in_batch.order_by(submissions.c.id)):
            sent[submission.problem_id].append(submission)
        for row in rows:
            yield row.id, _replay(exercise, row, sent[row.id])


def _replay(exercise: Exercise, row: Record, sent: Sequence[Record]) -> Replay:
    replay = Replay(row.enrolment_id, row[: len(_STAMP)], before=row.credit, after=row.credit)
    try:
        steps = list(_steps(restore(exercise, row.stored), sent))
    except SpecError as fault:
        return replace(replay, fault=str(fault))
    terms = Terms.of(row)
    for submission, step in zip(sent, steps, strict=True):
        replay.standing, replay.score = step.standing, step.score
        if not terms.is_late(submission.received_at):
            replay.on_time = step.score
        if (step.marks, step.score) != (submission.marks, submission.score):
            remark = {"submission_id": submission.id, "marks": step.marks, "score": step.score}
            replay.remarks.append(remark)
    replay.after = terms.credit(replay.score, replay.on_time, kept=0.0)
    return replay


def _steps(problem: Problem, sent: Sequence[Record]) -> Iterator[Step]:
    """Answers that a fault left unmarked use no attempt, so of those in a row only the latest
    counts. Otherwise yes followed by no would always be right."""
    standing: Standing = {}
    marked, waiting = standing, dict[str, str]()
    for submission in sent:
        answers = {id: a for id, a in submission.answers.items() if id not in submission.refused}
        if submission.marks:
            step = advance(problem, standing, answers, blind=submission.blind)
            marked, waiting = step.standing, {}
        else:
            waiting = answers | waiting | {id: a for id, a in answers.items() if a.strip()}
            step = free_of_charge(advance(problem, marked, waiting, blind=submission.blind), marked)
        standing = step.standing
        yield step
