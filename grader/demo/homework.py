"""The sample course's homework, and how a simulated student does it."""

from datetime import datetime, timedelta

from sqlalchemy import Connection

from grader import clock
from grader.course.assignments import assignments, editing
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.terms import Rules, When
from grader.course.courses import Actor
from grader.course.work import issuing, submissions
from grader.course.work.work import Work
from grader.demo.simulation import Learner
from grader.sandbox.python.running import why_unconfined

POINTS = 10
PATIENCE = 5  # tries at one problem

# Title, days until it is due, and exercises.
SIMULATED = (
    ("Homework 1: joint distributions", -15, ("marginals",)),
    ("Homework 2: Bayes' theorem", -8, ("positive-test",)),
    ("Homework 3: Bayesian networks", 4, ("cpt-size", "d-separation")),
)


def set_simulated(db: Connection, actor: Actor, days_ago: int = 0) -> list[Assignment]:
    return [_set(db, actor, title, _due_in(n - days_ago), names) for title, n, names in SIMULATED]


def set_other_kinds(db: Connection, actor: Actor) -> Assignment:
    """Open, and left for the visitor to do. It has a program only where one can be marked."""
    names = ("posterior-formula", "deriving-bayes")
    code = () if why_unconfined() else ("code-posterior",)
    return _set(db, actor, "Homework 4: beyond numbers", _due_in(9), names + code)


def set_warm_up(db: Connection, actor: Actor) -> Assignment:
    rules = Rules(attempts=None, draws=None, solutions=When.FINISHED)
    return _set(db, actor, "Try it yourself", rules, ("positive-test",))


def _due_in(days: int) -> Rules:
    due_at = clock.now().replace(hour=23, minute=59, second=0, microsecond=0) + timedelta(days)
    return Rules(opens_at=due_at - timedelta(10), due_at=due_at, closes_at=due_at + timedelta(3))


def _set(
    db: Connection, actor: Actor, title: str, rules: Rules, names: tuple[str, ...]
) -> Assignment:
    points = dict.fromkeys(names, POINTS)
    return assignments.get(db, actor.course, editing.create(db, actor, title, rules, points))


def do(db: Connection, actor: Actor, learner: Learner, homework: list[Assignment]) -> None:
    for assignment in homework:
        if at := _start_time(learner, assignment.rules):
            for item in assignment.items:
                at = _do_exercise(db, learner, issuing.open_problem(db, actor, item.id, at))


def _start_time(learner: Learner, rules: Rules) -> datetime | None:
    """When the student sits down to an assignment, if they have by now."""
    assert rules.due_at
    if not learner.happens(3.5):
        return None
    random, latest = learner.random, clock.now() - timedelta(hours=6)
    if rules.due_at > latest:
        return latest - timedelta(random.uniform(0, 4)) if learner.happens(-0.5) else None
    days_early = random.triangular(0.2, 6, 0.5) if learner.happens(2.2) else -random.uniform(0, 2)
    return rules.due_at - timedelta(days_early)


def _do_exercise(db: Connection, learner: Learner, work: Work) -> datetime:
    """Try, and perhaps try again with new numbers. Returns the time when that is over."""
    work = _do_problem(db, learner, work)
    if work.standing.score < 1 and work.is_finished() and learner.happens(-0.5):
        issuing.redraw(db, work)
        work = _do_problem(db, learner, _later(db, work, minutes=1))
    return work.at


def _do_problem(db: Connection, learner: Learner, work: Work) -> Work:
    problem = work.problem()
    for attempt in range(PATIENCE):
        fixed = [part["id"] for part in work.parts if not work.can_change(part)]
        kept = {id: work.standing.parts[id]["answer"] for id in fixed}
        answers = learner.answers(problem, kept, attempt)
        if submissions.submit(db, work, submissions.Form(str(attempt), answers)):
            work = _later(db, work, minutes=learner.random.uniform(1, 9))
        if work.standing.score == 1 or work.is_finished() or not learner.happens(3):
            break
    return work


def _later(db: Connection, work: Work, minutes: float) -> Work:
    at = work.at + timedelta(minutes=minutes)
    return issuing.open_problem(db, work.actor, work.setting.item_id, at)
