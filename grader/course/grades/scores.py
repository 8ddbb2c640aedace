"""Reading scores. Every page, export and LMS score comes from here, and through `scoring.score`."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import groupby
from math import ceil
from operator import itemgetter
from typing import Any

from msgspec import Struct, json, structs
from sqlalchemy import Connection, Table, Text, bindparam, cast, literal, select

from grader import points
from grader.course.assignments import extensions, pools
from grader.course.assignments.assignments import Assignment, Item
from grader.course.assignments.terms import NO_EXTENSION, UNSTARTED, Terms, late_from
from grader.course.work import progress
from grader.course.work.saving import Unsubmitted
from grader.course.work.work import Assigned, Work
from grader.scoring.score import Deadline, Grant, Kept, Override, Progress, Score, score
from grader.scoring.standing import Standing
from grader.storage.schema import Record, grants, kept_scores, overrides, problems, standings

# Scores that are read at a time. `had_by` lists students thrice, and SQLite takes 32,766 values.
BATCH = 10_000

# The fields of a `Progress` between `number` and `efforts`. Each is a column of `standings`.
PROGRESS = Progress.__struct_fields__[1:-1]


def _theirs(table: Table, *columns: Any) -> Any:
    return select(*table.c["enrolment_id", "item_id"], *columns).where(progress.theirs(table))


# JSON comes as text, and is decoded for one student at a time: a whole batch of small lists would
# keep the garbage collector busy.
_SETS = (
    _theirs(problems, problems.c.number, cast(standings.c.timeline, Text))
    .add_columns(*standings.c["answered", "asked", "is_waiting", "submitted_at"])
    .add_columns(cast(standings.c.staff_answers, Text))
    .join_from(problems, standings)
    .order_by(*problems.c["enrolment_id", "item_id", "number"])
)
_WITH_EFFORTS = _SETS.add_columns(cast(standings.c.efforts, Text))
_WITHOUT_EFFORTS = _SETS.add_columns(literal(""))
_KEPT = _theirs(kept_scores, *kept_scores.c["share", "reason", "created_at", "instead_of"])
_KEPT = _KEPT.order_by(*kept_scores.c["enrolment_id", "item_id", "id"])
_OVERRIDES = _theirs(overrides, *overrides.c["points", "out_of"])
_OVERRIDES = _OVERRIDES.order_by(*overrides.c["enrolment_id", "item_id", "id"])
_GRANTS = (
    select(*grants.c["enrolment_id", "assignment_id", "created_at", "was_due_at"])
    .where(grants.c.assignment_id.in_(bindparam("assignments")))
    .where(grants.c.enrolment_id.is_(None) | grants.c.enrolment_id.in_(bindparam("students")))
    .order_by(grants.c.enrolment_id)
)


class Records(Struct):
    """All that one student's scores follow from, apart from their terms."""

    sets: dict[int, list[Progress]] = {}  # by item, as are the next two
    kept: dict[int, Kept | None] = {}
    overrides: dict[int, Override | None] = {}
    grants: dict[int, list[Grant]] = {}  # by assignment

    def score(self, item_id: int, assignment_id: int, out_of: float, deadline: Deadline) -> Score:
        sets, granted = self.sets.get(item_id, ()), self.grants.get(assignment_id, ())
        kept, override = self.kept.get(item_id), self.overrides.get(item_id)
        return score(sets, out_of, deadline, granted, kept, override)


def read_records(
    db: Connection,
    students: Collection[int],
    items: Collection[int],
    of: Collection[int],
    *,
    with_efforts: bool = False,
) -> Iterator[Records]:
    """For each student in turn, in four queries. `of` holds the ids of the items' assignments."""
    keys = {"students": [*students], "items": [*items], "assignments": [*of]}
    queries = _WITH_EFFORTS if with_efforts else _WITHOUT_EFFORTS, _KEPT, _OVERRIDES, _GRANTS
    sets, kept, overridden, granted = (_by_student(db.execute(it, keys).all()) for it in queries)
    for student in students:
        found = Records(_sets(sets[student]))
        for _, item, share, reason, at, instead_of in kept[student]:
            latest = None if share is None else Kept(share, reason, at.timestamp(), instead_of)
            found.kept[item] = latest
        for _, item, given, out_of in overridden[student]:
            found.overrides[item] = None if given is None else Override(given, out_of)
        for _, assignment, at, was_due_at in granted[None] + granted[student]:
            grant = Grant(at.timestamp(), late_from(was_due_at))
            found.grants.setdefault(assignment, []).append(grant)
        yield found


def _by_student(rows: Sequence[Record]) -> dict[int | None, list[Record]]:
    """The rows are sorted by student. None stands for the whole class."""
    return defaultdict(list, {id: list(theirs) for id, theirs in groupby(rows, itemgetter(0))})


def _sets(rows: Sequence[Record]) -> dict[int, list[Progress]]:
    found: dict[int, list[Progress]] = {}
    for _, item, number, timeline, answered, asked, is_waiting, at, for_staff, efforts in rows:
        timeline, for_staff = json.decode(timeline), json.decode(for_staff)
        each = Progress(number, timeline, answered, asked, is_waiting, at, for_staff, efforts)
        found.setdefault(item, []).append(each)
    return found


class Result(Struct, gc=False):
    """One student's result on one assignment."""

    assignment: Assignment
    terms: Terms
    scores: dict[int, Score]  # by item, for the student's own exercises
    items: Sequence[Item]  # those exercises, in the student's order
    is_withheld: bool = False
    unsubmitted: Mapping[int, Unsubmitted] | None = None  # by item; known on an exam's own page
    points: float | None = None  # this and the next follow from the scores
    is_waiting: bool = False

    def __post_init__(self) -> None:
        earned, self.is_waiting = [], False
        for each in self.scores.values():
            earned.append(each.points)
            self.is_waiting |= each.is_waiting
        if self.assignment.varies:
            theirs = (item for item in self.assignment.items if item.id in self.scores)
            earned = [each for pool in pools.groups(theirs) for each in self._best(*pool)]
        self.points = points.total(earned)

    def _best(self, members: Sequence[Item], take: int) -> list[float]:
        earned = (self.scores[item.id].points for item in members)
        return sorted((each for each in earned if each is not None), reverse=True)[:take]

    @property
    def submitted_at(self) -> float | None:
        times = (each.submitted_at for of in self.scores.values() for each in of.sets)
        return max(filter(None, times), default=None)

    def as_shown(self, at: datetime) -> "Result":
        """What the student may know of it."""
        items = () if self.terms.awaits_start else self.items
        is_withheld = self.terms.withholds_marks(at)
        shown = {id: withhold(each) if is_withheld else each for id, each in self.scores.items()}
        return Result(self.assignment, self.terms, shown, items, is_withheld, self.unsubmitted)


def withhold(of: Score) -> Score:
    """All that is left is how many parts are answered."""
    hidden = {"timeline": (), "is_waiting": False, "staff_answers": ()}
    return score([structs.replace(each, **hidden) for each in of.sets], of.out_of)


def dealt_to(
    db: Connection, assignment: Assignment, item: Item, students: Collection[int]
) -> set[int]:
    """Those of the students who have this exercise."""
    if not item.pool:
        return set(students)
    had = progress.had_by(db, students, _pooled([assignment]))
    dealt = ((id, pools.deal(assignment.items, id, had[id])) for id in students)
    return {id for id, theirs in dealt if any(each.id == item.id for each in theirs)}


def _pooled(assignments: Sequence[Assignment]) -> list[int]:
    return [item.id for assignment in assignments for item in assignment.items if item.pool]


def of_students(
    db: Connection,
    assignments: Sequence[Assignment],
    students: Sequence[int],
    *,
    with_efforts: bool = False,
) -> Iterator[list[Result]]:
    """For each student in turn, a result per assignment. The caller decides who may see them."""
    items = [item.id for assignment in assignments for item in assignment.items]
    ids = [assignment.id for assignment in assignments]
    pooled = _pooled(assignments)
    usual = [(each, terms := Terms.of(each.rules), terms.deadline) for each in assignments]
    size = ceil(BATCH / max(len(items), 1))
    for start in range(0, len(students), size):
        batch = students[start : start + size]
        found = read_records(db, batch, items, ids, with_efforts=with_efforts)
        had = progress.had_by(db, batch, pooled)
        own_terms = _own_terms(db, assignments, batch)
        for student, records in zip(batch, found, strict=True):
            results, own = [], own_terms[student]
            for assignment, terms, deadline in usual:
                if assignment.id in own:
                    deadline = (terms := own[assignment.id]).deadline
                theirs, scores = assignment.items, {}
                if assignment.varies:
                    shuffled = assignment.rules.shuffled
                    theirs = pools.deal(theirs, student, had[student], shuffled=shuffled)
                for item in theirs:
                    scores[item.id] = records.score(item.id, assignment.id, item.points, deadline)
                results.append(Result(assignment, terms, scores, theirs))
            yield results


def _own_terms(
    db: Connection, assignments: Sequence[Assignment], students: Sequence[int]
) -> dict[int, dict[int, Terms]]:
    """By student and assignment, the terms that may differ from the class's."""
    rules = {assignment.id: assignment.rules for assignment in assignments}
    extended = extensions.of_students(db, students)
    states = extensions.exam_states(db, students, [id for id in rules if rules[id].needs_release])
    found: dict[int, dict[int, Terms]] = defaultdict(dict)
    for key in extended.keys() | states.keys():
        student, id = key
        if id in rules:
            own = extended.get(key, NO_EXTENSION), states.get(key, UNSTARTED)
            found[student][id] = Terms.of(rules[id], *own)
    return found


def of_student(db: Connection, assignment: Assignment, student: int) -> Result:
    return next(of_students(db, [assignment], [student]))[0]


def of_work(db: Connection, assigned: Assigned) -> Score:
    """The score of the exercise that this work is on."""
    setting, student = assigned.setting, assigned.actor.enrolment_id
    if isinstance(assigned, Work) and _stands_alone(assigned):
        sets = [progress_of(assigned.issued.number, assigned.standing)]
        return score(sets, setting.points, assigned.terms.deadline)
    (records,) = read_records(db, [student], [setting.item_id], [setting.assignment_id])
    return records.score(
        setting.item_id, setting.assignment_id, setting.points, assigned.terms.deadline
    )


def _stands_alone(work: Work) -> bool:
    """Whether nothing else that is stored bears on the score, which saves most pages four queries.

    A grant matters only where a score has fallen.
    """
    scores = [step[1] for step in work.standing.timeline]
    return work.setting.drawn == 1 and not work.setting.is_adjusted and scores == sorted(scores)


def progress_of(number: int, standing: Standing) -> Progress:
    answered, asked = len(standing.parts), len(standing.weights)
    return Progress(
        number,
        standing.timeline,
        answered,
        asked,
        standing.is_waiting,
        standing.submitted_at,
        standing.staff_answers,
    )
