"""How the class is doing on each exercise and part, and which mistakes it makes.

The unit is the student: all their problems of an exercise are one effort. A part is solved once
an answer to it has full marks, which a carried error has too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from statistics import correlation, fmean

from msgspec import Struct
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


class Effort(Struct):
    """One student's work on one part. Attempts after it was first solved are left out."""

    attempts: int = 0
    solved: bool = False
    mistakes: set[str] = set()
    number: int = 1  # of the set of numbers in which they last tried it
    is_stuck: bool = False

    @property
    def first_try(self) -> bool:
        return self.solved and self.attempts <= 1


def is_suspect(solved: int, tried: int) -> bool:
    """Whether so few solve a part that its key may be wrong."""
    return tried >= SUSPECT_STUDENTS and solved <= SUSPECT_SHARE * tried


def _scores(
    db: Connection, listed: Sequence[Assignment], students: Sequence[Enrolment]
) -> Iterator[tuple[Enrolment, int, Score, Terms]]:
    """For each student and the id of each item that they have."""
    found = scores.of_students(db, listed, [each.id for each in students], with_efforts=True)
    for student, results in zip(students, found, strict=True):
        for result in results:
            for item_id, score in result.scores.items():
                yield student, item_id, score, result.terms


def _efforts(score: Score, terms: Terms) -> dict[str, Effort]:
    """By part, from one student's sets of numbers, in order."""
    efforts: dict[str, Effort] = defaultdict(Effort)
    for each in score.sets:
        for id, (attempts, solved_at, used, guessable, mistakes) in (each.efforts or {}).items():
            effort = efforts[id]
            effort.mistakes.update(map(mistake_id, mistakes))
            if not effort.solved:
                effort.solved, effort.number = solved_at is not None, each.number
                effort.attempts += attempts if solved_at is None else solved_at
                effort.is_stuck = not effort.solved and (
                    effort.attempts >= STUCK_AFTER
                    or used >= (terms.attempts(guessable=guessable) or inf)
                )
    return efforts


def _counts() -> dict[str, int]:
    return defaultdict(int)  # which adds twice as fast as a `Counter`


@dataclass
class Summary:
    """Of one exercise, among the students who have a score."""

    shares: list[float] = field(default_factory=list)
    waiting: int = 0  # students whose score waits for a mark, and is left out of `shares`
    stuck: int = 0
    tried: dict[str, int] = field(default_factory=_counts)  # students, by part
    solved: dict[str, int] = field(default_factory=_counts)
    mistakes: dict[str, int] = field(default_factory=_counts)  # students, by mistake

    def add(self, score: Score, efforts: Mapping[str, Effort]) -> None:
        if score.is_waiting:
            self.waiting += 1
        else:  # as in the gradebook, or as marked for an exercise that is worth no points
            share = (score.points or 0) / score.out_of if score.out_of else score.share
            self.shares.append(share or 0.0)
        made, is_stuck = set[str](), False
        for id, effort in efforts.items():
            self.tried[id] += 1
            self.solved[id] += effort.solved
            made |= effort.mistakes
            is_stuck |= effort.is_stuck
        self.stuck += is_stuck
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
    dealt: dict[int, int] = defaultdict(int)
    for _, item_id, score, terms in _scores(db, listed, students):
        dealt[item_id] += 1
        if score.points is not None:
            summaries[item_id].add(score, _efforts(score, terms))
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
    for student, _, score, terms in _scores(db, [alone], students):
        if score.points is None:
            continue
        summary.add(score, efforts := _efforts(score, terms))
        for id, effort in efforts.items():
            parts[id].efforts[student.id] = effort
        if unsolved := {id: effort for id, effort in efforts.items() if effort.is_stuck}:
            stuck.append(Stuck(student, unsolved))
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
