"""The sample course's exams: a midterm that is over and partly marked, and a quiz that is open."""

from datetime import datetime, timedelta
from itertools import cycle
from math import ceil
from pathlib import Path

from sqlalchemy import Connection

from grader import clock
from grader.course.assignments import assignments, editing, extensions, layout, release, sittings
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.pools import Pool
from grader.course.assignments.terms import Rules
from grader.course.courses import Actor
from grader.course.exercises import authoring
from grader.course.exercises.versions import Text
from grader.course.grades import marking_queue
from grader.course.grades.marking_queue import Choice, Key
from grader.course.work import issuing, progress, regrade_requests, rubrics, submissions
from grader.course.work.rubrics import WrittenPart
from grader.demo.homework import POINTS
from grader.demo.simulation import Learner

SPEC = Path(__file__).with_name("rare-fault.yaml")
WRITTEN = "why"  # its part that staff mark
POOL = Pool(("natural-frequencies", "negative-test", "total-probability"), take=1)
MARKED_SHARE, MOST_MARKED = 0.6, 40
SHOWN = 3  # the students whose logins are printed. One of them asks for a regrade.

# From the best to the worst, each with the rubric items that it earns.
EXPLANATIONS = {
    "Sample answer. Faults are rare, so the false alarms among the many sound valves outnumber "
    r"the true ones: $P(R \mid \neg F) P(\neg F) > P(R \mid F) P(F)$.": Choice([0, 1]),
    "Sample answer. Hardly any valves are faulty to begin with, so $P(F)$ is tiny.": Choice(
        [0], comment="Sample comment. How many false alarms are there, by comparison?"
    ),
    r"Sample answer. Faults are rare, so $P(R \mid F)$ is small.": Choice([0, 2]),
}
REQUEST = "Sample request. I think that my explanation deserves more. Could you look again?"


def set_midterm(db: Connection, actor: Actor) -> Assignment:
    authoring.publish(db, actor, SPEC.stem, Text(SPEC.read_text("utf-8")))
    rules = Rules(_midnight(-3), _midnight(-2), minutes=60, shuffled=True, manual_release=True)
    points = dict.fromkeys([SPEC.stem, *POOL.names], POINTS)
    id = editing.create(db, actor, "Midterm", rules.as_usual_exam(), points, [POOL])
    layout.set_instructions(db, actor, id, "A sample exam. One problem comes from a pool.")
    return assignments.get(db, actor.course, id)


def set_quiz(db: Connection, actor: Actor) -> Assignment:
    rules = Rules(_midnight(0), _midnight(30), minutes=20).as_usual_exam()
    points = dict.fromkeys(["chain-rule", "explaining-away"], POINTS)
    id = editing.create(db, actor, "Quiz: start it now", rules, points)
    layout.set_instructions(db, actor, id, "A sample exam. Type an answer, and reload the page.")
    return assignments.get(db, actor.course, id)


def _midnight(days: int) -> datetime:
    return clock.now().replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days)


def sit(db: Connection, student: Actor, learner: Learner, exam: Assignment) -> None:
    """Most students press Finish, and the others let their time run out."""
    assert exam.rules.opens_at
    at = exam.rules.opens_at + timedelta(hours=learner.random.uniform(8, 20))
    sittings.start(db, student, exam, at)
    allowed = extensions.terms_of(db, exam, student.enrolment_id).seconds_left(at)
    steps = progress.steps(db, student, exam.id)
    for step in steps:
        at += timedelta(seconds=allowed * learner.random.uniform(0.6, 0.95) / len(steps))
        work = issuing.open_problem(db, student, step.id, at)
        answers = learner.answers(work.problem(), {WRITTEN: _explanation(learner)}, attempt=2)
        submissions.submit(db, work, submissions.Form("exam", answers))
        sittings.note_contact(db, student, exam.id, work.terms, at)
    if learner.happens(1.5):
        sittings.finish(db, student, exam.id, at + timedelta(minutes=1))


def _explanation(learner: Learner) -> str:
    best, fair, worst = EXPLANATIONS
    return best if learner.happens(-0.5) else fair if learner.happens(0.5) else worst


def mark_and_release(
    db: Connection, instructor: Actor, markers: list[Actor], exam: Assignment
) -> None:
    """The markers take turns, and leave some answers for the visitor. One student then objects."""
    part = rubrics.find_part(db, instructor, exam.items[0].id, WRITTEN)
    keys = [each.key for each in marking_queue.tally(db, instructor, part).answers]
    keys = keys[: min(MOST_MARKED, ceil(MARKED_SHARE * len(keys)))]
    points = {key: _mark(db, marker, part, key) for key, marker in zip(keys, cycle(markers))}
    release.release(db, instructor, exam.id)
    if points:
        lowest = min(keys[:SHOWN], key=points.__getitem__)
        theirs = marking_queue.open_answer(db, instructor, part, lowest).work
        marking_queue.release(db, instructor, part)
        regrade_requests.send(db, theirs, WRITTEN, REQUEST)


def _mark(db: Connection, marker: Actor, part: WrittenPart, key: Key) -> float:
    opened = marking_queue.open_answer(db, marker, part, key)
    return marking_queue.mark(db, marker, part, key, EXPLANATIONS[opened.text], opened.seen)
