"""Reading scores. Every page, export and LMS score comes from here, and through `scoring.score`."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Self

from msgspec import structs
from sqlalchemy import Connection, Table, bindparam, select

from grader import points
from grader.course.assignments import extensions, pools
from grader.course.assignments.assignments import Assignment, Item
from grader.course.assignments.terms import NO_EXTENSION, UNSTARTED, Terms, late_from
from grader.course.work import progress
from grader.course.work.saving import Unsubmitted
from grader.course.work.work import Assigned, Work
from grader.scoring.score import Deadline, Grant, Kept, Override, Progress, Score, score
from grader.scoring.standing import Standing
from grader.storage.schema import grants, kept_scores, overrides, problems, standings

BATCH = 200  # students
Key = tuple[int, int]  # an enrolment and an item

# The fields of a `Progress` between `number` and `efforts`. Each is a column of `standings`.
PROGRESS = Progress.__struct_fields__[1:-1]


def _theirs(table: Table, *columns: Any) -> Any:
    return select(*table.c["enrolment_id", "item_id"], *columns).where(progress.theirs(table))


_SETS = (
    _theirs(problems, problems.c.number, *standings.c[PROGRESS])
    .join(standings)
    .order_by(*problems.c["enrolment_id", "item_id", "number"])
)
_WITH_EFFORTS = _SETS.add_columns(standings.c.efforts)
_KEPT = _theirs(kept_scores, *kept_scores.c["share", "reason", "created_at", "instead_of"])
_KEPT = _KEPT.order_by(kept_scores.c.id)
_OVERRIDES = _theirs(overrides, *overrides.c["points", "out_of"]).order_by(overrides.c.id)
_GRANTS = select(grants).where(
    grants.c.assignment_id.in_(bindparam("assignments")),
    grants.c.enrolment_id.is_(None) | grants.c.enrolment_id.in_(bindparam("students")),
)


@dataclass
class Records:
    """All that the scores of some students on some items follow from, apart from their terms."""

    sets: dict[Key, list[Progress]] = field(default_factory=lambda: defaultdict(list))
    kept: dict[Key, Kept | None] = field(default_factory=dict)
    overrides: dict[Key, Override | None] = field(default_factory=dict)
    # By enrolment, which is None for the whole class, and assignment.
    grants: dict[tuple[int | None, int], list[Grant]] = field(default_factory=dict)

    @classmethod
    def read(
        cls,
        db: Connection,
        students: Collection[int],
        items: Collection[int],
        of: Collection[int],
        *,
        with_efforts: bool = False,
    ) -> Self:
        """Four queries, however many students. `of` holds the ids of the items' assignments."""
        found, keys = cls(), {"students": [*students], "items": [*items], "assignments": [*of]}
        for row in db.execute(_WITH_EFFORTS if with_efforts else _SETS, keys).all():
            found.sets[row[:2]].append(Progress(*row[2:]))
        for student, item, share, reason, at, instead_of in db.execute(_KEPT, keys):
            latest = None if share is None else Kept(share, reason, at.timestamp(), instead_of)
            found.kept[student, item] = latest
        for student, item, given, out_of in db.execute(_OVERRIDES, keys):
            found.overrides[student, item] = None if given is None else Override(given, out_of)
        for row in db.execute(_GRANTS, keys):
            grant = Grant(row.created_at.timestamp(), late_from(row.was_due_at))
            found.grants.setdefault((row.enrolment_id, row.assignment_id), []).append(grant)
        return found

    def score(
        self, student: int, item_id: int, assignment_id: int, out_of: float, deadline: Deadline
    ) -> Score:
        key = student, item_id
        of_class = self.grants.get((None, assignment_id), ())
        granted = *of_class, *self.grants.get((student, assignment_id), ())
        sets = self.sets.get(key, ())
        return score(sets, out_of, deadline, granted, self.kept.get(key), self.overrides.get(key))


@dataclass
class Result:
    """One student's result on one assignment."""

    assignment: Assignment
    terms: Terms
    scores: dict[int, Score]  # by item, for the student's own exercises
    items: Sequence[Item]  # those exercises, in the student's order
    is_withheld: bool = False
    unsubmitted: Mapping[int, Unsubmitted] | None = None  # by item; known on an exam's own page
    points: float | None = field(init=False)
    is_waiting: bool = field(init=False)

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
        shown = replace(self, items=()) if self.terms.awaits_start else self
        if not self.terms.withholds_marks(at):
            return shown
        hidden = {id: withhold(each) for id, each in self.scores.items()}
        return replace(shown, scores=hidden, is_withheld=True)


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
    exams = [assignment.id for assignment in assignments if assignment.rules.needs_release]
    pooled = _pooled(assignments)
    usual = [(each, terms := Terms.of(each.rules), terms.deadline) for each in assignments]
    for start in range(0, len(students), BATCH):
        batch = students[start : start + BATCH]
        records = Records.read(db, batch, items, ids, with_efforts=with_efforts)
        had = progress.had_by(db, batch, pooled)
        extended = extensions.of_students(db, batch)
        states = extensions.exam_states(db, batch, exams)
        for student in batch:
            results = []
            for assignment, terms, deadline in usual:
                key, theirs, rules = (student, assignment.id), assignment.items, assignment.rules
                if key in extended or key in states:
                    own = extended.get(key, NO_EXTENSION), states.get(key, UNSTARTED)
                    deadline = (terms := Terms.of(rules, *own)).deadline
                if assignment.varies:
                    theirs = pools.deal(theirs, student, had[student], shuffled=rules.shuffled)
                scores = {
                    item.id: records.score(student, item.id, assignment.id, item.points, deadline)
                    for item in theirs
                }
                results.append(Result(assignment, terms, scores, theirs))
            yield results


def of_student(db: Connection, assignment: Assignment, student: int) -> Result:
    return next(of_students(db, [assignment], [student]))[0]


def of_work(db: Connection, assigned: Assigned) -> Score:
    """The score of the exercise that this work is on."""
    setting, student = assigned.setting, assigned.actor.enrolment_id
    if isinstance(assigned, Work) and _stands_alone(assigned):
        sets = [progress_of(assigned.issued.number, assigned.standing)]
        return score(sets, setting.points, assigned.terms.deadline)
    records = Records.read(db, [student], [setting.item_id], [setting.assignment_id])
    return records.score(
        student, setting.item_id, setting.assignment_id, setting.points, assigned.terms.deadline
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
