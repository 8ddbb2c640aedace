"""What a regrade makes of some students' work on an exercise, and storing that."""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select

from grader import clock
from grader.course.assignments import extensions
from grader.course.assignments.assignments import Assignment, Item
from grader.course.assignments.terms import NO_EXTENSION, Terms
from grader.course.grades.scores import PROGRESS, Records, dealt_to, read_records
from grader.course.work import code_jobs, history
from grader.problems import Exercise, Problem, SpecError, restore
from grader.sandbox.python.errors import Unconfined
from grader.scoring.marks import Marker, Marks, marker_of
from grader.scoring.score import NOISE, Kept, Progress, Reason, Score
from grader.scoring.standing import Entry, Standing, Submission
from grader.scoring.stored import to_columns
from grader.storage.database import Encoded, writing
from grader.storage.schema import (
    Record,
    kept_scores,
    later_marks,
    previewed_marks,
    problems,
    standings,
)

_PROBLEMS = (
    select(*problems.c["id", "enrolment_id", "number"], standings.c.revision)
    .select_from(problems.join(standings))
    .where(problems.c.item_id == bindparam("item"))
    .where(problems.c.enrolment_id.in_(bindparam("students")))
    .order_by(problems.c.enrolment_id, problems.c.number)
)
_LOCKED = _PROBLEMS.with_for_update(of=standings)
_PREVIEWED = _PROBLEMS.add_columns(*previewed_marks.c["standing", "marks", "lines"]).outerjoin(
    previewed_marks,
    (previewed_marks.c.problem_id == problems.c.id)
    & (previewed_marks.c.regrade_id == bindparam("regrade"))
    & (previewed_marks.c.revision == standings.c.revision),
)
_ISSUED = (
    select(*problems.c["id", "seed", "stored"], *standings.c["state", "key_version_id"])
    .join(standings)
    .where(problems.c.id.in_(bindparam("problems")))
)


@dataclass(frozen=True)
class Target:
    """An exercise in an assignment, and what it is to be marked by."""

    regrade_id: int
    version_id: int
    assignment: Assignment
    item: Item
    exercise: Exercise
    given: Sequence[str]  # the parts that everyone gets

    @property
    def given_share(self) -> float:
        weights = {id: part.weight for id, part in self.exercise.parts.items()}
        return Standing.start(weights, (), self.given).share


@dataclass(frozen=True)
class Replay:
    """One problem, marked again. If it is `unfit`, which says why, it keeps its marks.

    What is only to be stored is JSON text, so that it is encoded once between preview and applying.
    """

    problem_id: int
    number: int
    revision: int
    key_version_id: int
    standing: dict[str, Any]  # as the columns that cache it, with `state` as text
    marks: dict[int, str]  # of the submissions that are regraded
    lines: dict[int, str]  # by submission, where they change
    unfit: str = ""

    @property
    def columns(self) -> dict[str, Any]:
        state = Encoded(self.standing["state"])
        return self.standing | {"state": state, "key_version_id": self.key_version_id}

    @property
    def progress(self) -> Progress:
        return Progress(self.number, *(self.standing[name] for name in PROGRESS))


@dataclass(frozen=True)
class Outcome:
    """One student's problems, marked again."""

    student: int
    replays: list[Replay]
    before: Score
    after: Score  # if it may fall
    had_kept_score: bool


def outcomes(db: Connection, target: Target, students: Collection[int]) -> list[Outcome]:
    """Changes nothing."""
    item, rules = target.item, target.assignment.rules
    # The problems are read first. Whatever is stored after that has moved their revision.
    keys = {"item": item.id, "students": [*students], "regrade": target.regrade_id}
    rows = db.execute(_PREVIEWED, keys).all()
    ids = [row.id for row in rows if not row.standing]
    issued = {row.id: row for row in db.execute(_ISSUED, {"problems": ids})}
    sent = history.of_problems(db, ids)
    stored = list(read_records(db, students, [item.id], [item.assignment_id]))
    dealt = dealt_to(db, target.assignment, item, students)
    extended = extensions.of_students(db, students)
    replays: dict[int, list[Replay]] = defaultdict(list)
    for row in rows:
        if row.standing:
            replays[row.enrolment_id].append(_previewed(target, row))
        elif row.id in issued:  # or it has just been erased
            replays[row.enrolment_id].append(_replay(target, row, issued[row.id], sent[row.id]))
    given = Kept(target.given_share, Reason.GIVEN, clock.now().timestamp())
    found = []
    for student, old in zip(students, stored, strict=True):
        theirs, new = replays[student], Records(overrides=old.overrides, grants=old.grants)
        new.sets[item.id] = [replay.progress for replay in theirs]
        new.kept[item.id] = given if student in dealt and not theirs else None
        terms = Terms.of(rules, extended.get((student, item.assignment_id), NO_EXTENSION))
        before, after = (
            records.score(item.id, item.assignment_id, item.points, terms.deadline)
            for records in (old, new)
        )
        found.append(Outcome(student, theirs, before, after, bool(old.kept.get(item.id))))
    return found


def _previewed(target: Target, row: Record) -> Replay:
    found = row.standing, dict(row.marks), dict(row.lines)
    return Replay(row.id, row.number, row.revision, target.version_id, *found)


def _replay(target: Target, row: Record, issued: Record, sent: Sequence[Submission]) -> Replay:
    version_id, unfit = target.version_id, ""
    try:
        problem = restore(target.exercise, issued.stored)
        standing = Standing.of_problem(problem, target.given)
        marks, entries = _mark_again(problem, issued.seed, standing, sent)
    except SpecError as fault:
        like = Standing(issued.state["weights"], issued.state["guessable"], target.given)
        standing, entries = history.read(like, sent)
        version_id, marks, unfit = issued.key_version_id, {}, fault.message
    if moved := _moved(issued.state, sent, entries, marks):
        marks |= moved
        regraded = (_regraded(each, marks[each.id]) if each.id in marks else each for each in sent)
        standing, entries = history.read(standing, regraded)
    columns, lines = to_columns(standing), history.changed_lines(sent, entries)
    found = columns | {"state": json.dumps(columns["state"])}, _as_text(marks), _as_text(lines)
    return Replay(row.id, row.number, row.revision, version_id, *found, unfit)


def _moved(
    state: dict[str, Any],
    sent: Sequence[Submission],
    entries: list[Entry],
    changed: Collection[int],
) -> dict[int, Marks]:
    """The marks of the submissions that keep them, and yet now have another score.

    An earlier answer or a given part can do that. They count as regraded too.
    """
    suspects = [
        position
        for position, (old, new) in enumerate(zip(sent, entries, strict=True))
        if new.share != old.first_share and not (old.is_regraded or old.id in changed)
    ]
    if not suspects:
        return {}
    # It may have been staff or a job that changed the score since it was first marked.
    _, before = history.read(Standing(state["weights"], state["guessable"], state["given"]), sent)
    return {sent[at].id: sent[at].marks for at in suspects if before[at].share != entries[at].share}


def _regraded(old: Submission, marks: Marks) -> Submission:
    return replace(old, marks=marks, is_regraded=True)


def _as_text(values: Mapping[int, object]) -> dict[int, str]:
    return {id: json.dumps(value) for id, value in values.items()}


def _mark_again(
    problem: Problem, seed: int, standing: Standing, sent: Sequence[Submission]
) -> tuple[dict[int, Marks], list[Entry]]:
    """Take the submissions into the standing. Returns the marks that change, and the entries."""
    changed, entries, marker = {}, [], marker_of(problem)
    for old in sent:
        marks = _new_marks(problem, marker, seed, standing, old)
        if marks != old.marks:
            changed[old.id] = marks
            old = _regraded(old, marks)
        entries.append(standing.take(old))
    return changed, entries


def _new_marks(
    problem: Problem, marker: Marker, seed: int, standing: Standing, old: Submission
) -> Marks:
    answers = {id: text for id, text in old.answers.items() if id not in old.refused}
    marks = standing.mark(marker, answers, withheld=old.is_unseen)
    for id in [id for id in marks if code_jobs.is_for_job(problem, id, marks[id])]:
        try:
            marks[id] = code_jobs.job_mark(problem, id, answers[id], seed, standing.submitted)
            if id not in old.marks or "was_unmarked" in old.marks[id]:
                marks[id]["was_unmarked"] = True
        except Unconfined:  # the answer stays as it was, marked or not
            del marks[id]
            marks |= {id: old.marks[id]} if id in old.marks else {}
    return marks


def remember(db: Connection, target: Target, replays: Sequence[Replay]) -> None:
    """Keep what a preview found, for applying it."""
    rows = [
        {"problem_id": each.problem_id, "revision": each.revision, "standing": each.standing}
        | {"marks": [*each.marks.items()], "lines": [*each.lines.items()]}
        for each in replays
        if not each.unfit
    ]
    if rows:
        theirs = previewed_marks.c.problem_id.in_([row["problem_id"] for row in rows])
        with writing(db):
            db.execute(delete(previewed_marks).where(theirs))
            db.execute(insert(previewed_marks).values(regrade_id=target.regrade_id), rows)


def unchanged_since(db: Connection, item: Item, found: Sequence[Outcome]) -> list[Outcome]:
    """Those whose problems are as they were read. Locks them until the transaction ends."""
    keys = {"item": item.id, "students": [outcome.student for outcome in found]}
    now: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for row in db.execute(_LOCKED, keys):
        now[row.enrolment_id].append((row.id, row.revision))
    return [o for o in found if now[o.student] == [(r.problem_id, r.revision) for r in o.replays]]


def store(db: Connection, target: Target, found: Sequence[Outcome], may_fall: bool) -> None:
    """Their problems must be locked, and unchanged since they were read."""
    every = [replay for outcome in found for replay in outcome.replays]
    history.save_locked(db, ((it.problem_id, it.revision, it.columns) for it in every))
    history.save_lines(db, {id: Encoded(text) for it in every for id, text in it.lines.items()})
    marks = ((id, Encoded(text)) for it in every for id, text in it.marks.items())
    if rows := [{"submission_id": id, "marks": text} for id, text in marks]:
        db.execute(insert(later_marks).values(regrade_id=target.regrade_id), rows)
    kept = []
    for outcome in found:
        share, reason = _to_keep(outcome, may_fall)
        if share is not None or outcome.had_kept_score:
            kept.append({"enrolment_id": outcome.student, "share": share, "reason": reason})
    if kept:
        db.execute(insert(kept_scores).values(item_id=target.item.id), kept)


def _to_keep(outcome: Outcome, may_fall: bool) -> tuple[float | None, Reason]:
    """If a regrade would lower a score and may not, keep the old score as a minimum."""
    before, after = outcome.before, outcome.after
    if not may_fall and (before.share or 0) > (after.share or 0) + NOISE:
        return before.share, Reason.REGRADE
    if after.kept and after.kept.reason == Reason.GIVEN:
        return after.share, Reason.GIVEN
    return None, Reason.REGRADE
