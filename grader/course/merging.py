"""Making one enrolment of two that are the same person's. No work is lost, and no score falls."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, astuple, replace
from typing import Any, NamedTuple

from sqlalchemy import (
    Column,
    Connection,
    PrimaryKeyConstraint,
    Table,
    UniqueConstraint,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from grader import clock
from grader.accounts import links
from grader.course import outbox
from grader.course.assignments import assignments, extensions
from grader.course.assignments.assignments import Assignment, Item
from grader.course.assignments.terms import Extension
from grader.course.courses import Actor, Role, lock
from grader.course.grades import gradebook, scores
from grader.course.people import enrolments, names
from grader.course.people.details import IDENTIFIERS, NAMES, marks
from grader.course.people.enrolments import Enrolment
from grader.course.people.matching import key_of, login_is_guess
from grader.errors import InputError, RefusedError
from grader.scoring.score import Score, score
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.schema import kept_scores, lms_scores, lms_users, overrides, problems
from grader.storage.schema.exams import accommodations, saved_answers
from grader.storage.schema.people import distinct_people

_NONE = score((), 0)  # of an exercise in a pool that one of the two did not get
# A row with these values ends the one before it.
_LIFTING: dict[Table, dict[str, Any]] = {
    overrides: {"points": None, "reason": "Merged with a better score."},
    kept_scores: {"share": None},
}


def better_known(one: Enrolment, other: Enrolment) -> Enrolment:
    """The one whose details a roster or an instructor is likelier to have given."""

    def verified(who: Enrolment) -> int:
        return sum(bool(getattr(who, each)) and who.is_verified(each) for each in IDENTIFIERS)

    return max(one, other, key=lambda who: (verified(who), -who.id))


def merged(main: Enrolment, other: Enrolment) -> Enrolment:
    """The details of `main`, with its gaps filled from `other`."""
    taken = {d for d in IDENTIFIERS if not key_of(d, getattr(main, d)) and getattr(other, d)}
    if login_is_guess(main) and other.is_verified("login"):
        taken.add("login")
    unverified = (d for d in IDENTIFIERS if not (other if d in taken else main).is_verified(d))
    kept = taken | set(() if names.words(main) or not names.words(other) else NAMES)
    return replace(
        main,
        **{detail: getattr(other, detail) for detail in kept},
        section=main.section or other.section,
        dropped=main.dropped and other.dropped,
        unverified=marks(unverified),
    )


def merge(
    db: Connection, actor: Actor, main_id: int, other_id: int, account_id: int | None = None
) -> Enrolment:
    """Keep the details of `main_id`. If both have an account, `account_id` says which stays."""
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        lock(db, actor.course)
        main, other = (enrolments.lock_work(db, actor.course, id) for id in (main_id, other_id))
        check(db, main, other)
        # The row with the account stays, so that their open pages go on working.
        stays, goes = (other, main) if _holder(main, other, account_id) is other else (main, other)
        if goes.id == actor.enrolment_id:
            raise RefusedError("That would shut you out of the course. Keep your own account.")
        after = replace(merged(main, other), id=stays.id, account_id=stays.account_id)
        _merge_records(db, actor, stays.id, goes.id)
        db.execute(delete(schema.enrolments).filter_by(id=goes.id))
        enrolments.save(db, [(stays, after)])
        detail = f"{main.name} ({main.login}) and {other.name} ({other.login}) are one person."
        actor.record(db, "merged two enrolments", detail, stays.id)
        outbox.queue(db, None, stays.id)
    return after


def check(db: Connection, one: Enrolment, other: Enrolment) -> None:
    if one.id == other.id:
        raise InputError("Choose two different people to merge.")
    if one.role != other.role:
        raise RefusedError("These two have different roles. Give them the same role first.")
    both = select(lms_users.c.lms_course_id).where(lms_users.c.enrolment_id.in_([one.id, other.id]))
    if db.scalar(both.group_by(lms_users.c.lms_course_id).having(func.count() > 1)):
        raise RefusedError(
            "The LMS knows these two as different users. If they are one person, first undo the "
            "match of one of them on the LMS page."
        )


def _holder(main: Enrolment, other: Enrolment, account_id: int | None) -> Enrolment:
    active = [each for each in (main, other) if each.account_id]
    if len(active) == 2:
        active = [each for each in active if each.account_id == account_id]
        if not active:
            raise InputError("Both have an account. Choose the one that they will sign in with.")
    return active[0] if active else main


def _merge_records(db: Connection, actor: Actor, stays: int, goes: int) -> None:
    """Of the records of which the latest counts, the better is appended again after the move."""
    ranked = [*_ranked(db, actor, stays, goes)]
    better = {each.item.id: each.better_id for each in ranked}
    appended = [
        *_best_adjustments(db, actor, [stays, goes], better),
        *_widest_extensions(db, stays, goes),
    ]
    both = [stays, goes]
    links.void(db, both)
    db.execute(delete(lms_scores).where(lms_scores.c.enrolment_id.in_(both)))  # is sent anew
    db.execute(
        delete(distinct_people).where(*(column.in_(both) for column in distinct_people.columns))
    )
    theirs = accommodations.c.enrolment_id.in_(both)
    longer = select(func.max(accommodations.c.time_percent)).where(theirs)
    db.execute(update(accommodations).where(theirs).values(time_percent=db.scalar(longer) or 0))
    _move_problems(db, stays, goes)
    # Following the foreign keys covers new tables too.
    for table in schema.metadata.sorted_tables:
        for key in table.foreign_keys:
            if key.column is schema.enrolments.c.id:
                _move(db, table, key.parent, stays, goes)
    for table, row in appended:
        db.execute(insert(table), row | {"enrolment_id": stays})
    for each in ranked:
        if each.worse.is_overridden:
            _end_override(db, actor, stays, each)


def _move(db: Connection, table: Table, column: Column[int], stays: int, goes: int) -> None:
    """Where only one of two rows can be kept, it is that of the enrolment that stays."""
    ours = table.alias()
    for constraint in table.constraints:
        is_unique = isinstance(constraint, PrimaryKeyConstraint | UniqueConstraint)
        if is_unique and constraint.contains_column(column):  # type: ignore[attr-defined]
            same = (ours.c[c.name] == (stays if c is column else c) for c in constraint.columns)  # type: ignore[attr-defined]
            db.execute(delete(table).where(column == goes, exists().where(*same)))
    db.execute(update(table).where(column == goes).values({column: stays}))


def _move_problems(db: Connection, stays: int, goes: int) -> None:
    """They become further sets of numbers. One that was only looked at would displace real work."""
    highest = select(problems.c.item_id, func.max(problems.c.number)).group_by(problems.c.item_id)
    drawn = {row[0]: row[1] for row in db.execute(highest.filter_by(enrolment_id=stays))}
    is_sent = exists().where(schema.submissions.c.problem_id == problems.c.id)
    is_answered = is_sent | exists().where(saved_answers.c.problem_id == problems.c.id)
    theirs = select(problems.c.id, problems.c.item_id, is_answered).filter_by(enrolment_id=goes)
    had_one = set(drawn)
    for id, item, answered in db.execute(theirs.order_by(problems.c.number)).all():
        if answered or item not in had_one:
            drawn[item] = drawn.get(item, 0) + 1
            db.execute(
                update(problems).filter_by(id=id).values(enrolment_id=stays, number=drawn[item])
            )
        else:
            db.execute(delete(problems).filter_by(id=id))


class Ranked(NamedTuple):
    """The two scores of one exercise."""

    assignment: Assignment
    item: Item
    better_id: int  # of the enrolment
    better: Score
    worse: Score


def _ranked(db: Connection, actor: Actor, stays: int, goes: int) -> Iterator[Ranked]:
    listed = assignments.of_course(db, actor.course)
    for ours, theirs in zip(*scores.of_students(db, listed, [stays, goes]), strict=True):
        for item in ours.assignment.items:
            one, other = ours.scores.get(item.id, _NONE), theirs.scores.get(item.id, _NONE)
            if other.points is not None and (one.points is None or other.points > one.points):
                yield Ranked(ours.assignment, item, goes, other, one)
            else:
                yield Ranked(ours.assignment, item, stays, one, other)


def _end_override(db: Connection, actor: Actor, stays: int, of: Ranked) -> None:
    """If it hid marks that beat both scores, as a penalty does, it rises to the better score."""
    points, item = of.better.points or 0, of.item
    if not of.better.is_overridden and (of.worse.marked_points or 0) > points:
        row = {"enrolment_id": stays, "item_id": item.id, "points": points, "out_of": item.points}
        db.execute(insert(overrides), _LIFTING[overrides] | row | _by(actor, overrides))
    change = gradebook.describe(of.assignment, item, of.worse.points, points)
    actor.record(db, "changed an override by merging", change, stays)


def _best_adjustments(
    db: Connection, actor: Actor, both: list[int], better_ids: Mapping[int, int]
) -> Iterator[tuple[Table, dict[str, Any]]]:
    """For each exercise, the override and the kept score of whichever had more points."""
    for table, lifting in _LIFTING.items():
        rows = select(table).where(table.c.enrolment_id.in_(both)).order_by(table.c.id)
        found = [row._asdict() for row in db.execute(rows)]
        latest = {(row["enrolment_id"], row["item_id"]): row for row in found}
        for item, last in {row["item_id"]: row for row in found}.items():
            if last["enrolment_id"] != (better := better_ids[item]):
                row = latest.get((better, item)) or last | lifting | _by(actor, table)
                yield table, {name: value for name, value in row.items() if name != "id"}


def _by(actor: Actor, table: Table) -> dict[str, Any]:
    signed = {"actor_id": actor.account_id, "created_at": clock.now()}
    return {name: value for name, value in signed.items() if name in table.c}


def _widest_extensions(
    db: Connection, stays: int, goes: int
) -> Iterator[tuple[Table, dict[str, Any]]]:
    granted = extensions.of_students(db, [stays, goes])
    for (id, assignment_id), theirs in granted.items():
        if id == goes and (ours := granted.get((stays, assignment_id))) is not None:
            pairs = zip(astuple(ours), astuple(theirs), strict=True)
            widest = Extension(*(max(filter(None, pair), default=pair[0]) for pair in pairs))
            yield schema.extensions, asdict(widest) | {"assignment_id": assignment_id}
