"""What a student sees of their own grades. Marks that are withheld are already gone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, select

from grader.course.assignments import assignments
from grader.course.courses import Actor, Role
from grader.course.grades import scores
from grader.course.grades.scores import Result
from grader.course.work import saving
from grader.course.work.work import Assigned
from grader.problems import mistake_id
from grader.scoring.score import Score
from grader.storage.schema import problems, standings

_EFFORTS = (
    select(problems.c.item_id, standings.c.efforts)
    .join(standings)
    .where(problems.c.enrolment_id == bindparam("student"), standings.c.submitted > 0)
    .order_by(problems.c.id)
)


@dataclass
class Mastery:
    """The best score on each exercise tried in a topic, and the mistakes made on the way."""

    scores: dict[int, float] = field(default_factory=dict)
    mistakes: dict[tuple[str, str], str] = field(default_factory=dict)  # (exercise, id): title

    @property
    def share(self) -> float:
        return sum(self.scores.values()) / len(self.scores)


def of_course(db: Connection, actor: Actor, at: datetime) -> list[Result]:
    listed = assignments.of_course(db, actor.course)
    return [
        each.as_shown(at) for each in next(scores.of_students(db, listed, [actor.enrolment_id]))
    ]


def of_assignment(db: Connection, actor: Actor, assignment_id: int, at: datetime) -> Result:
    assignment = assignments.get(db, actor.course, assignment_id)
    result = scores.of_student(db, assignment, actor.enrolment_id).as_shown(at)
    if not result.terms.exam.started_at:
        return result
    return replace(result, unsubmitted=saving.unsubmitted(db, actor, assignment_id))


def of_work(db: Connection, actor: Actor, assigned: Assigned) -> Score:
    """The actor's own score or, for staff, a student's."""
    score = scores.of_work(db, assigned)
    if actor != assigned.actor:
        actor.require(Role.ASSISTANT)
        return score
    return scores.withhold(score) if assigned.terms.withholds_marks(assigned.at) else score


def mastery(db: Connection, actor: Actor, results: Sequence[Result]) -> dict[str, Mastery]:
    """By topic. Lateness does not lower it."""
    tried = {
        item.id: (item, score)
        for result in results
        for item in result.items
        if (score := result.scores[item.id]).counting and not score.is_waiting
    }
    topics: dict[str, Mastery] = defaultdict(Mastery)
    for item_id, efforts in db.execute(_EFFORTS, {"student": actor.enrolment_id}):
        if item_id in tried:
            item, score = tried[item_id]
            topic = topics[item.topic]
            topic.scores[item_id] = score.best
            made = (mistake for *_, mistakes in efforts.values() for mistake in mistakes)
            topic.mistakes |= {(item.name, mistake_id(mistake)): item.title for mistake in made}
    return dict(topics)
