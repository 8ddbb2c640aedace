"""Reading scores. Every page, export and LMS score comes from here, and through `scoring.score`."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Self

from sqlalchemy import Connection, Table, or_, select

from grader import points
from grader.course.assignments import extensions, pools
from grader.course.assignments.assignments import Assignment, Item
from grader.course.assignments.terms import NO_EXTENSION, UNSTARTED, Terms, late_from
from grader.course.work.saving import Unsubmitted
from grader.course.work.work import Assigned, Work
from grader.scoring.score import Grant, Kept, Override, Progress, Score, score
from grader.scoring.standing import Standing
from grader.storage.schema import grants, kept_scores, overrides, problems, standings

BATCH = 200  # students
PROGRESS = Progress._fields[1:]  # the columns of `standings` that follow its number
Key = tuple[int, int]  # an enrolment and an item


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
        cls, db: Connection, students: Collection[int], items: Collection[int], of: Collection[int]
    ) -> Self:
        """Four queries, however many students. `of` holds the ids of the items' assignments."""

        def theirs(table: Table, *columns: Any) -> Any:
            query = select(*table.c["enrolment_id", "item_id"], *columns)
            return query.where(table.c.enrolment_id.in_(students), table.c.item_id.in_(items))

        found = cls()
        progress = theirs(problems, problems.c.number, *standings.c[PROGRESS])
        for student, item, *values in db.execute(progress.join(standings).order_by("number")).all():
            found.sets[student, item].append(Progress(*values))
        kept = theirs(kept_scores, *kept_scores.c["share", "reason", "created_at", "instead_of"])
        for student, item, share, reason, at, instead_of in db.execute(
            kept.order_by(kept_scores.c.id)
        ):
            latest = None if share is None else Kept(share, reason, at.timestamp(), instead_of)
            found.kept[student, item] = latest
        overridden = theirs(overrides, *overrides.c["points", "out_of"]).order_by(overrides.c.id)
        for student, item, given, out_of in db.execute(overridden):
            found.overrides[student, item] = None if given is None else Override(given, out_of)
        whose = or_(grants.c.enrolment_id.is_(None), grants.c.enrolment_id.in_(students))
        for row in db.execute(select(grants).where(grants.c.assignment_id.in_(of), whose)):
            grant = Grant(row.created_at.timestamp(), late_from(row.was_due_at))
            found.grants.setdefault((row.enrolment_id, row.assignment_id), []).append(grant)
        return found

    def deal(self, student: int, assignment: Assignment) -> Sequence[Item]:
        """The student's own exercises, in their order."""
        if not assignment.varies:
            return assignment.items
        keys = ((student, item.id) for item in assignment.items)
        had = {k[1] for k in keys if k in self.sets or k in self.kept or k in self.overrides}
        return pools.deal(assignment.items, student, had, shuffled=assignment.rules.shuffled)

    def score(
        self, student: int, item_id: int, assignment_id: int, out_of: float, terms: Terms
    ) -> Score:
        key = student, item_id
        granted = [
            each for id in (None, student) for each in self.grants.get((id, assignment_id), ())
        ]
        sets = self.sets.get(key, ())
        return score(
            sets, out_of, terms.deadline, granted, self.kept.get(key), self.overrides.get(key)
        )


@dataclass(frozen=True)
class Result:
    """One student's result on one assignment."""

    assignment: Assignment
    terms: Terms
    scores: dict[int, Score]  # by item, for the student's own exercises
    items: Sequence[Item]  # those exercises, in the student's order
    is_withheld: bool = False
    unsubmitted: Mapping[int, Unsubmitted] | None = None  # by item; known on an exam's own page

    @property
    def points(self) -> float | None:
        if not self.assignment.varies:
            return points.total(each.points for each in self.scores.values())
        theirs = (item for item in self.assignment.items if item.id in self.scores)
        return points.total(each for pool in pools.groups(theirs) for each in self._best(*pool))

    def _best(self, members: Sequence[Item], take: int) -> list[float]:
        earned = (self.scores[item.id].points for item in members)
        return sorted((each for each in earned if each is not None), reverse=True)[:take]

    @property
    def is_waiting(self) -> bool:
        return any(each.is_waiting for each in self.scores.values())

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
    return score(
        [each._replace(timeline=(), is_waiting=False, staff_answers=()) for each in of.sets],
        of.out_of,
    )


def dealt_to(
    db: Connection, assignment: Assignment, item: Item, students: Collection[int]
) -> set[int]:
    """Those of the students who have this exercise."""
    if not item.pool:
        return set(students)
    records = Records.read(db, students, [each.id for each in assignment.items], ())
    return {id for id in students if any(it.id == item.id for it in records.deal(id, assignment))}


def of_students(
    db: Connection, assignments: Sequence[Assignment], students: Sequence[int]
) -> Iterator[list[Result]]:
    """For each student in turn, a result per assignment. The caller decides who may see them."""
    items = [item.id for assignment in assignments for item in assignment.items]
    usual = {assignment.id: Terms.of(assignment.rules) for assignment in assignments}
    exams = [assignment.id for assignment in assignments if assignment.rules.needs_release]
    for start in range(0, len(students), BATCH):
        batch = students[start : start + BATCH]
        records = Records.read(db, batch, items, usual.keys())
        extended = extensions.of_students(db, batch)
        states = extensions.exam_states(db, batch, exams)
        for student in batch:
            results = []
            for assignment in assignments:
                key, terms = (student, assignment.id), usual[assignment.id]
                if key in extended or key in states:
                    own = extended.get(key, NO_EXTENSION), states.get(key, UNSTARTED)
                    terms = Terms.of(assignment.rules, *own)
                results.append(_result(records, student, assignment, terms))
            yield results


def _result(records: Records, student: int, assignment: Assignment, terms: Terms) -> Result:
    items = records.deal(student, assignment)
    scores = {
        item.id: records.score(student, item.id, assignment.id, item.points, terms)
        for item in items
    }
    return Result(assignment, terms, scores, items)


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
        student, setting.item_id, setting.assignment_id, setting.points, assigned.terms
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
