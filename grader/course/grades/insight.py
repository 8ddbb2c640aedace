"""How the class is doing on each exercise and part, and which mistakes it makes.

The unit is the student: all their problems of an exercise are one effort. A part is solved once
an answer to it has full marks, which a carried error has too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from math import inf
from statistics import correlation, fmean

from msgspec import structs
from sqlalchemy import Connection, func, select

from grader.course.assignments import assignments
from grader.course.assignments.assignments import Assignment, Item
from grader.course.assignments.terms import Terms
from grader.course.courses import Actor, Course, Role
from grader.course.grades import scores
from grader.course.grades.scores import Result
from grader.course.people import enrolments
from grader.course.people.enrolments import Enrolment
from grader.lazy import lazy
from grader.problems import mistake_id
from grader.scoring.score import Progress, Score
from grader.scoring.stored import Effort, read_efforts
from grader.storage import schema
from grader.storage.schema import problems, standings

STUCK_AFTER = 3  # attempts at one part
SUSPECT_SHARE, SUSPECT_STUDENTS = 0.2, 5
DISCRIMINATION_STUDENTS = 10
COMMONEST = 5  # mistakes on the first page
BACKWARDS, BACKWARDS_STUDENTS = -0.2, 30


def is_suspect(solved: int, tried: int) -> bool:
    """Whether so few solve a part that its key may be wrong."""
    return tried >= SUSPECT_STUDENTS and solved <= SUSPECT_SHARE * tried


def _results(
    db: Connection, listed: Sequence[Assignment], students: Sequence[int]
) -> Iterator[list[Result]]:
    return scores.of_students(db, listed, students, with_efforts=True)


def _efforts(score: Score) -> dict[str, Effort]:
    """By part, over all of one student's sets of numbers."""
    efforts: dict[str, Effort] = {}
    for each in score.sets:
        for id, effort in read_efforts(each.efforts).items():
            efforts[id] = _joined(efforts[id], effort) if id in efforts else effort
    return efforts


def _joined(first: Effort, then: Effort) -> Effort:
    """Attempts after the part was first solved are left out."""
    mistakes = first.mistakes + then.mistakes
    if first.solved_at is not None:
        return structs.replace(first, mistakes=mistakes)
    solved_at = None if then.solved_at is None else first.attempts + then.solved_at
    return Effort(first.attempts + then.attempts, solved_at, then.used, then.is_guessable, mistakes)


def _is_stuck(effort: Effort, terms: Terms) -> bool:
    return effort.solved_at is None and (
        effort.attempts >= STUCK_AFTER
        or effort.used >= (terms.attempts(guessable=effort.is_guessable) or inf)
    )


def _mistakes(*efforts: Effort) -> set[str]:
    return {mistake_id(id) for effort in efforts for id in effort.mistakes}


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

    def add(self, score: Score, efforts: Mapping[str, Effort], terms: Terms) -> None:
        if score.is_waiting:
            self.waiting += 1
        else:  # as in the gradebook, or as marked for an exercise that is worth no points
            share = (score.points or 0) / score.out_of if score.out_of else score.share
            self.shares.append(share or 0.0)
        made: set[str] = set()
        is_stuck = False
        for id, effort in efforts.items():
            made.update(effort.mistakes)
            self.tried[id] += 1
            if effort.solved_at is None:
                is_stuck |= _is_stuck(effort, terms)
            else:
                self.solved[id] += 1
        self.stuck += is_stuck
        for mistake in set(map(mistake_id, made)):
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
    ids = select(schema.enrolments.c.id).where(enrolments.is_student(actor.course))
    students = db.scalars(ids.order_by(schema.enrolments.c.id)).all()
    summaries: dict[int, Summary] = defaultdict(Summary)
    dealt: dict[int, int] = defaultdict(int)
    for result in chain.from_iterable(_results(db, listed, students)):
        for item_id, score in result.scores.items():
            dealt[item_id] += 1
            if score.points is not None:
                summaries[item_id].add(score, _efforts(score), result.terms)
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
        return sum(self.at_once.values())

    @lazy
    def at_once(self) -> dict[int, bool]:
        """By student: whether they solved it at the first try."""
        return {id: effort.solved_at in (0, 1) for id, effort in self.efforts.items()}

    @lazy
    def needed(self) -> list[int]:
        """The attempts that each student who solved it took."""
        solved_at = (effort.solved_at for effort in self.efforts.values())
        return [max(1, attempts) for attempts in solved_at if attempts is not None]

    @property
    def solved(self) -> int:
        return len(self.needed)

    @property
    def mean_attempts(self) -> float | None:
        return fmean(self.needed) if self.needed else None

    @lazy
    def mistakes(self) -> list[tuple[str, int]]:
        """How many students have made each named mistake, commonest first."""
        made = Counter(mistake for e in self.efforts.values() for mistake in _mistakes(e))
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
    sets: Sequence[Progress]

    @lazy
    def worst(self) -> str:
        """The part with the most attempts."""
        return max(self.parts, key=lambda id: self.parts[id].attempts)

    @property
    def attempts(self) -> int:
        return self.parts[self.worst].attempts

    @property
    def number(self) -> int:
        """Of the set of numbers in which they last tried that part."""
        return max(each.number for each in self.sets if self.worst in read_efforts(each.efforts))

    @property
    def mistakes(self) -> list[str]:
        return sorted(_mistakes(*self.parts.values()))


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
    results = _results(db, [alone], [each.id for each in students])
    for student, (result,) in zip(students, results, strict=True):
        if (score := result.scores[item.id]).points is None:
            continue
        summary.add(score, efforts := _efforts(score), result.terms)
        for id, effort in efforts.items():
            parts[id].efforts[student.id] = effort
        if unsolved := {id: it for id, it in efforts.items() if _is_stuck(it, result.terms)}:
            stuck.append(Stuck(student, unsolved, score.sets))
    elsewhere = _scores_elsewhere(db, actor.course, item)
    for part in parts.values():
        both = [(first, elsewhere[id]) for id, first in part.at_once.items() if id in elsewhere]
        part.discrimination = _discrimination(both)
    stuck.sort(key=lambda each: -each.attempts)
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
