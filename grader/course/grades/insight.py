"""How the class is doing on each exercise and part, and which mistakes it makes.

The unit is the student: all their problems of an exercise are one effort. A part is solved once
an answer to it has full marks, which a carried error has too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import correlation, fmean
from typing import Any

from sqlalchemy import Connection, func, select

from grader.course.assignments import assignments
from grader.course.assignments.assignments import Assignment, Item
from grader.course.assignments.terms import Terms
from grader.course.courses import Actor, Course, Role
from grader.course.grades import scores
from grader.course.people import enrolments
from grader.course.people.enrolments import Enrolment
from grader.lazy import lazy
from grader.problems import mistake_id
from grader.scoring.score import Score
from grader.storage import schema
from grader.storage.schema import problems, standings

STUCK_AFTER = 3  # attempts at one part
SUSPECT_SHARE, SUSPECT_STUDENTS = 0.2, 5
DISCRIMINATION_STUDENTS = 10
COMMONEST = 5  # mistakes on the first page
BACKWARDS, BACKWARDS_STUDENTS = -0.2, 30


@dataclass(slots=True)
class Effort:
    """One student's work on one part. Attempts after it was first solved are left out."""

    attempts: int = 0
    solved: bool = False
    mistakes: set[str] = field(default_factory=set)
    number: int = 1  # of the set of numbers in which they last tried it
    is_stuck: bool = False

    @property
    def first_try(self) -> bool:
        return self.solved and self.attempts <= 1


def is_suspect(solved: int, tried: int) -> bool:
    """Whether so few solve a part that its key may be wrong."""
    return tried >= SUSPECT_STUDENTS and solved <= SUSPECT_SHARE * tried


@dataclass(frozen=True, slots=True)
class Attempted:
    """One student's work on one exercise, where they have a score."""

    student: Enrolment
    item: Item
    score: Score
    efforts: Mapping[str, Effort]  # by part

    @property
    def share(self) -> float:
        """As in the gradebook, or as marked for an exercise that is worth no points."""
        score = self.score
        return (score.points or 0) / score.out_of if score.out_of else score.share or 0


def _attempted(
    db: Connection, listed: Sequence[Assignment], students: Sequence[Enrolment]
) -> Iterator[Attempted]:
    items = [item.id for assignment in listed for item in assignment.items]
    query = select(*problems.c["enrolment_id", "item_id", "number"], standings.c.efforts)
    query = query.join(standings).where(problems.c.item_id.in_(items)).order_by("number")
    for start in range(0, len(students), scores.BATCH):
        batch = students[start : start + scores.BATCH]
        ids = [student.id for student in batch]
        sets = defaultdict(list)
        for id, item_id, *counts in db.execute(query.where(problems.c.enrolment_id.in_(ids))).all():
            sets[id, item_id].append(counts)
        for student, results in zip(batch, scores.of_students(db, listed, ids), strict=True):
            for result in results:
                for item in result.items:
                    if (score := result.scores[item.id]).points is not None:
                        efforts = _efforts(sets[student.id, item.id], result.terms)
                        yield Attempted(student, item, score, efforts)


def _efforts(sets: Sequence[Sequence[Any]], terms: Terms) -> dict[str, Effort]:
    """By part, from one student's sets of numbers, in order."""
    efforts: dict[str, Effort] = defaultdict(Effort)
    for number, parts in sets:
        for id, (attempts, solved_at, used, guessable, mistakes) in parts.items():
            effort = efforts[id]
            effort.mistakes.update(map(mistake_id, mistakes))
            if not effort.solved:
                effort.solved, effort.number = solved_at is not None, number
                effort.attempts += attempts if solved_at is None else solved_at
                limit = terms.attempts(guessable=guessable)
                is_out = limit is not None and used >= limit
                effort.is_stuck = not effort.solved and (is_out or effort.attempts >= STUCK_AFTER)
    return efforts


@dataclass
class Summary:
    """Of one exercise, among the students who have a score."""

    shares: list[float] = field(default_factory=list)
    waiting: int = 0  # students whose score waits for a mark, and is left out of `shares`
    stuck: int = 0
    tried: Counter[str] = field(default_factory=Counter)  # students, by part
    solved: Counter[str] = field(default_factory=Counter)
    mistakes: Counter[str] = field(default_factory=Counter)  # students, by mistake

    def add(self, each: Attempted) -> None:
        if each.score.is_waiting:
            self.waiting += 1
        else:
            self.shares.append(each.share)
        self.stuck += any(effort.is_stuck for effort in each.efforts.values())
        made: set[str] = set()
        for id, effort in each.efforts.items():
            self.tried[id] += 1
            self.solved[id] += effort.solved
            made |= effort.mistakes
        for mistake in made:
            self.mistakes[mistake] += 1

    @property
    def started(self) -> int:
        return len(self.shares) + self.waiting

    @property
    def finished(self) -> int:
        """How many have full marks."""
        return sum(share >= 1 for share in self.shares)

    @property
    def mean(self) -> float:
        return fmean(self.shares or [0])

    @property
    def suspects(self) -> list[str]:
        return [id for id, tried in self.tried.items() if is_suspect(self.solved[id], tried)]


# The whole course


@dataclass(frozen=True)
class CommonMistake:
    id: str
    item: Item
    students: int
    of: int


@dataclass(frozen=True)
class Overview:
    students: int
    assignments: list[Assignment]
    summaries: Mapping[int, Summary]  # by item
    dealt: Mapping[int, int]  # by item: how many students have it

    @property
    def commonest(self) -> list[CommonMistake]:
        made = [
            CommonMistake(id, item, count, self.summaries[item.id].started)
            for assignment in self.assignments
            for item in assignment.items
            for id, count in sorted(self.summaries[item.id].mistakes.items())
        ]
        return sorted(made, key=lambda mistake: -mistake.students)[:COMMONEST]


def overview(db: Connection, actor: Actor) -> Overview:
    actor.require(Role.ASSISTANT)
    listed = assignments.of_course(db, actor.course)
    students = enrolments.read(db, enrolments.students(actor.course))
    summaries: dict[int, Summary] = defaultdict(Summary)
    for each in _attempted(db, listed, students):
        summaries[each.item.id].add(each)
    ids = [student.id for student in students]
    dealt = {
        item.id: len(scores.dealt_to(db, each, item, ids)) for each in listed for item in each.items
    }
    return Overview(len(students), listed, summaries, dealt)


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
    student: Enrolment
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
    summary: Summary
    parts: Mapping[str, PartFigures]
    stuck: list[Stuck]  # those with the most attempts first


def of_item(db: Connection, actor: Actor, item: Item, section: str = "") -> ItemFigures:
    actor.require(Role.ASSISTANT)
    everyone = enrolments.read(db, enrolments.students(actor.course))
    students = [each for each in everyone if section in ("", each.section)]
    assignment = assignments.get(db, actor.course, item.assignment_id)
    dealt = scores.dealt_to(db, assignment, item, [each.id for each in students])
    students, alone = (
        [each for each in students if each.id in dealt],
        replace(assignment, items=[item]),
    )
    parts: dict[str, PartFigures] = defaultdict(PartFigures)
    summary, stuck = Summary(), []
    for each in _attempted(db, [alone], students):
        summary.add(each)
        for id, effort in each.efforts.items():
            parts[id].efforts[each.student.id] = effort
        if unsolved := {id: effort for id, effort in each.efforts.items() if effort.is_stuck}:
            stuck.append(Stuck(each.student, unsolved))
    elsewhere = _scores_elsewhere(db, actor.course, item)
    for part in parts.values():
        both = [(e.first_try, elsewhere[id]) for id, e in part.efforts.items() if id in elsewhere]
        part.discrimination = _discrimination(both)
    stuck.sort(key=lambda each: -each.worst.attempts)
    return ItemFigures(len(students), summary, parts, stuck)


def _scores_elsewhere(db: Connection, course: Course, item: Item) -> dict[int, float]:
    """Each student's mean score on the problems of the course's other exercises."""
    means = (
        select(problems.c.enrolment_id, func.avg(standings.c.score))
        .select_from(schema.enrolments.join(problems).join(standings))
        .where(enrolments.is_student(course), standings.c.submitted > 0)
        .where(problems.c.item_id != item.id, ~standings.c.is_waiting)
        .group_by(problems.c.enrolment_id)
    )
    # Rounded, or the noise in equal means would be correlated.
    return {enrolment_id: round(mean, 9) for enrolment_id, mean in db.execute(means)}


def _discrimination(pairs: Sequence[tuple[bool, float]]) -> float | None:
    """The point-biserial correlation, if there are enough students and they differ on both."""
    firsts, scores = [float(first) for first, _ in pairs], [score for _, score in pairs]
    if len(pairs) < DISCRIMINATION_STUDENTS or 1 in (len(set(firsts)), len(set(scores))):
        return None
    return correlation(firsts, scores)
