"""What one student sees of their course: what is due, their scores, their mastery."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, select

from grader.course.assignments import assignments
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.terms import TERMS, Terms
from grader.course.courses import Actor
from grader.course.grades import gradebook
from grader.course.grades.gradebook import Grades
from grader.storage import schema
from grader.storage.schema import extensions, problems, standings


@dataclass(frozen=True)
class Overview:
    assignments: list[tuple[Assignment, Terms]]
    grades: Grades


@dataclass
class Mastery:
    """The best score on each exercise tried in a topic, and the mistakes made on the way."""

    scores: dict[int, float] = field(default_factory=dict)
    mistakes: dict[tuple[str, str], str] = field(default_factory=dict)  # (exercise, id): title

    @property
    def share(self) -> float:
        return sum(self.scores.values()) / len(self.scores)


def of_student(db: Connection, actor: Actor) -> Overview:
    table = schema.assignments
    mine = (extensions.c.assignment_id == table.c.id) & (
        extensions.c.enrolment_id == actor.enrolment_id
    )
    query = select(*TERMS, table.c.id).outerjoin_from(table, extensions, mine)
    listed = assignments.of_course(db, actor.course)
    rows = db.execute(query.where(table.c.course_id == actor.course.id))
    terms = {row.id: Terms.of(row) for row in rows}
    return Overview(
        [(assignment, terms[assignment.id]) for assignment in listed if assignment.id in terms],
        gradebook.grades(db, [actor.enrolment_id])[actor.enrolment_id],
    )


def mastery(db: Connection, actor: Actor, overview: Overview, at: datetime) -> dict[str, Mastery]:
    """By topic. Lateness does not lower it, and marks that are still hidden are left out."""
    shown = {
        item.id: item
        for assignment, terms in overview.assignments
        for item in assignment.items
        if not terms.is_blind(at)
    }
    tried = select(problems.c.item_id, *standings.c["score", "parts"]).join(standings)
    tried = tried.where(problems.c.enrolment_id == actor.enrolment_id, standings.c.submitted > 0)
    topics: dict[str, Mastery] = defaultdict(Mastery)
    for item_id, score, parts in db.execute(tried.order_by(problems.c.id)):
        if item := shown.get(item_id):
            topic = topics[item.topic]
            topic.scores[item_id] = max(score, topic.scores.get(item_id, 0.0))
            made = (mistake for part in parts.values() for mistake in part["mistakes"])
            topic.mistakes |= {(item.name, mistake): item.title for mistake in made}
    return dict(topics)
