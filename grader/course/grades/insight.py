"""How the class is doing on each exercise and part, and which mistakes it makes.

The unit is the student: all their problems of an exercise are one effort. A part is solved once
an answer to it has full marks, which a carried error has too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import correlation, fmean
from typing import Any

from sqlalchemy import Connection, Select, case, exists, func, select

from grader.course.assignments import assignments
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.terms import Rules
from grader.course.courses import Course
from grader.course.people import enrolments
from grader.lazy import lazy
from grader.storage import schema
from grader.storage.schema import Record, problems, standings

STUCK_AFTER = 3  # attempts at one part
SUSPECT_SHARE, SUSPECT_STUDENTS = 0.2, 5
DISCRIMINATION_STUDENTS = 10
BACKWARDS, BACKWARDS_STUDENTS = -0.2, 30


@dataclass(slots=True)
class Effort:
    """One student's work on one part. Attempts after it was first solved are left out."""

    attempts: int = 0
    solved: bool = False
    mistakes: set[str] = field(default_factory=set)
    number: int = 1  # of the problem in which they last tried it

    @property
    def first_try(self) -> bool:
        return self.solved and self.attempts <= 1


def is_suspect(solved: int, tried: int) -> bool:
    """Whether so few solve a part that its key may be wrong."""
    return tried >= SUSPECT_STUDENTS and solved <= SUSPECT_SHARE * tried


def _stuck_after(rules: Rules) -> int:
    """Sooner than usual where the assignment allows fewer attempts in all."""
    allowed = rules.attempts and rules.draws and rules.attempts * rules.draws
    return min(STUCK_AFTER, allowed or STUCK_AFTER)


def _answered(course: Course, *columns: Any) -> Select[*tuple[Any, ...]]:
    """The problems that enrolled students have submitted to."""
    joined = schema.enrolments.join(problems).join(standings)
    wanted = enrolments.is_student(course) & (standings.c.submitted > 0)
    return select(*columns).select_from(joined).where(wanted)


def _efforts(rows: Iterable[Record]) -> dict[str, Effort]:
    """By part, from one student's problems of one exercise, in order."""
    efforts: dict[str, Effort] = defaultdict(Effort)
    for row in rows:
        for id, part in row.parts.items():
            effort = efforts[id]
            effort.mistakes.update(part["mistakes"])
            if not effort.solved:
                effort.attempts += part["attempts"]
                effort.solved, effort.number = part["mark"]["score"] == 1, row.number
    return efforts


def _stuck_on(efforts: Mapping[str, Effort], after: int) -> dict[str, Effort]:
    return {id: e for id, e in efforts.items() if not e.solved and e.attempts >= after}


# The whole course


@dataclass
class Summary:
    """Of one item. `score` is the mean of the students' best scores, whenever they were earned."""

    started: int = 0
    finished: int = 0  # with full marks
    score: float = 0.0
    stuck: int = 0
    tried: Counter[str] = field(default_factory=Counter)  # by part, among the unfinished
    solved: Counter[str] = field(default_factory=Counter)

    @property
    def suspects(self) -> list[str]:
        done = self.finished
        return [id for id, n in self.tried.items() if is_suspect(self.solved[id] + done, n + done)]


@dataclass(frozen=True)
class Overview:
    students: int
    assignments: list[Assignment]
    summaries: Mapping[int, Summary]  # by item


def overview(db: Connection, course: Course) -> Overview:
    listed = assignments.of_course(db, course)
    summaries: dict[int, Summary] = defaultdict(Summary)
    for item_id, *figures in db.execute(_totals(course)):
        summaries[item_id] = Summary(*figures)
    after = {item.id: _stuck_after(each.rules) for each in listed for item in each.items}
    for item_id, efforts in _unfinished(db, course):
        summary = summaries[item_id]
        summary.stuck += bool(_stuck_on(efforts, after.get(item_id, STUCK_AFTER)))
        for id, effort in efforts.items():
            summary.tried[id] += 1
            summary.solved[id] += effort.solved
    return Overview(_enrolled(db, course), listed, summaries)


def _totals(course: Course) -> Select[*tuple[Any, ...]]:
    each = _answered(course, problems.c.item_id, func.max(standings.c.score).label("score"))
    best = each.group_by(problems.c.enrolment_id, problems.c.item_id).subquery().c
    finished = func.count(case((best.score == 1, 1)))
    return select(best.item_id, func.count(), finished, func.avg(best.score)).group_by(best.item_id)


def _unfinished(db: Connection, course: Course) -> Iterator[tuple[int, dict[str, Effort]]]:
    """Full marks say that every part is solved, so only the others' parts have to be read."""
    other, its = problems.alias(), standings.alias()
    finished = exists().where(
        other.c.enrolment_id == problems.c.enrolment_id,
        other.c.item_id == problems.c.item_id,
        its.c.problem_id == other.c.id,
        its.c.score == 1,
    )
    order = problems.c["enrolment_id", "item_id", "number"]
    query = _answered(course, *order, standings.c.parts).where(standings.c.score < 1, ~finished)
    for (_, item_id), rows in groupby(db.execute(query.order_by(*order)), lambda row: row[:2]):
        yield item_id, _efforts(rows)


def _enrolled(db: Connection, course: Course) -> int:
    counted = (
        select(func.count()).select_from(schema.enrolments).where(enrolments.is_student(course))
    )
    return db.execute(counted).scalar_one()


# One exercise


@dataclass
class PartFigures:
    efforts: dict[int, Effort] = field(default_factory=dict)  # by student
    discrimination: float | None = None

    @property
    def tried(self) -> int:
        return len(self.efforts)

    @lazy
    def first_try(self) -> int:
        return sum(effort.first_try for effort in self.efforts.values())

    @lazy
    def needed(self) -> list[int]:
        """The attempts that each student who solved it took."""
        return [max(1, effort.attempts) for effort in self.efforts.values() if effort.solved]

    @property
    def solved(self) -> int:
        return len(self.needed)

    @property
    def mean_attempts(self) -> float | None:
        return fmean(self.needed) if self.needed else None

    @lazy
    def mistakes(self) -> list[tuple[str, int]]:
        """How many students have made each named mistake, commonest first."""
        made = Counter(mistake for e in self.efforts.values() for mistake in e.mistakes)
        return sorted(made.items(), key=lambda pair: (-pair[1], pair[0]))

    @property
    def is_suspect(self) -> bool:
        return is_suspect(self.solved, self.tried)

    @property
    def is_backwards(self) -> bool:
        """Whether strong students fail it more than weak ones, as with a wrong yes-or-no key."""
        return self.tried >= BACKWARDS_STUDENTS and (self.discrimination or 0) <= BACKWARDS


@dataclass(frozen=True)
class Stuck:
    student: Record
    parts: Mapping[str, Effort]

    @property
    def worst(self) -> Effort:
        return max(self.parts.values(), key=lambda effort: effort.attempts)

    @property
    def mistakes(self) -> list[str]:
        return sorted({mistake for effort in self.parts.values() for mistake in effort.mistakes})


@dataclass(frozen=True)
class ItemFigures:
    students: int
    scores: list[float]  # the best of each student who has submitted
    parts: Mapping[str, PartFigures]
    stuck: list[Stuck]  # those with the most attempts first
    stuck_after: int


def of_item(
    db: Connection, course: Course, item: Record, rules: Rules, section: str = ""
) -> ItemFigures:
    everyone = db.execute(enrolments.students(course))
    students = {each.id: each for each in everyone if section in ("", each.section)}
    order = problems.c["enrolment_id", "number"]
    query = _answered(course, *order, *standings.c["score", "parts"])
    rows = db.execute(query.where(problems.c.item_id == item.id).order_by(*order))
    parts: dict[str, PartFigures] = defaultdict(PartFigures)
    scores, stuck, after = [], [], _stuck_after(rules)
    for enrolment_id, group in groupby(rows, lambda row: row.enrolment_id):
        if enrolment_id in students:
            theirs = list(group)
            scores.append(max(row.score for row in theirs))
            efforts = _efforts(theirs)
            for id, effort in efforts.items():
                parts[id].efforts[enrolment_id] = effort
            if unsolved := _stuck_on(efforts, after):
                stuck.append(Stuck(students[enrolment_id], unsolved))
    elsewhere = _scores_elsewhere(db, course, item)
    for part in parts.values():
        both = [(e.first_try, elsewhere[id]) for id, e in part.efforts.items() if id in elsewhere]
        part.discrimination = _discrimination(both)
    stuck.sort(key=lambda each: -each.worst.attempts)
    return ItemFigures(len(students), scores, parts, stuck, after)


def _scores_elsewhere(db: Connection, course: Course, item: Record) -> dict[int, float]:
    """Each student's mean score on the problems of the course's other exercises."""
    means = _answered(course, problems.c.enrolment_id, func.avg(standings.c.score))
    rows = db.execute(means.where(problems.c.item_id != item.id).group_by(problems.c.enrolment_id))
    # Rounded, or the noise in equal means would be correlated.
    return {enrolment_id: round(mean, 9) for enrolment_id, mean in rows}


def _discrimination(pairs: Sequence[tuple[bool, float]]) -> float | None:
    """The point-biserial correlation, if there are enough students and they differ on both."""
    firsts, scores = [float(first) for first, _ in pairs], [score for _, score in pairs]
    if len(pairs) < DISCRIMINATION_STUDENTS or 1 in (len(set(firsts)), len(set(scores))):
        return None
    return correlation(firsts, scores)
