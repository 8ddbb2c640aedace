"""A sample course, part of the way through its term."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random
from secrets import token_hex

from sqlalchemy import Connection, select

from grader import clock
from grader.accounts import accounts
from grader.accounts.accounts import Rank
from grader.course import courses
from grader.course.assignments import assignments, editing
from grader.course.assignments.assignments import Assignment
from grader.course.assignments.terms import Rules, When
from grader.course.courses import Actor, Role
from grader.course.people import enrolments
from grader.course.work import issuing, submissions
from grader.course.work.work import Work
from grader.demo.simulation import Learner
from grader.errors import RefusedError
from grader.storage import schema
from grader.storage.database import writing

SHORT_NAME = "demo"
MAX_STUDENTS = 5000
POINTS = 10
PATIENCE = 5  # tries at one problem

# Title, days until it is due, and exercises.
HOMEWORK = (
    ("Homework 1: joint distributions", -15, ("marginals",)),
    ("Homework 2: Bayes' theorem", -8, ("positive-test",)),
    ("Homework 3: Bayesian networks", 4, ("cpt-size", "d-separation")),
)


@dataclass(frozen=True)
class Login:
    login: str
    password: str


@dataclass(frozen=True)
class Demo:
    instructor: Login
    students: list[Login]
    item_id: int  # an open `positive-test` that nobody has answered


def fill(db: Connection, students: int, progress: Callable[[int], None] = lambda _: None) -> Demo:
    """All or nothing, and only in a database that has no account yet."""
    teacher = Login("instructor", token_hex(8))
    logins = [Login(f"student{n}", token_hex(8)) for n in range(1, students + 1)]
    with writing(db):
        if db.scalar(select(schema.accounts.c.id).limit(1)):
            raise RefusedError("This database is in use. The demo fills only an empty one.")
        instructor = _start_course(db, teacher)
        homework = [_set_homework(db, instructor, *each) for each in HOMEWORK]
        rules = Rules(attempts=None, draws=None, solutions=When.FINISHED)
        warm_up = _set(db, instructor, "Try it yourself", rules, ("positive-test",))
        # Hashing releases the interpreter's lock, so it runs beside the simulation.
        with ThreadPoolExecutor(1) as pool:
            hashes = pool.map(accounts.hash_password, [each.password for each in logins])
            try:
                for number, (each, hashed) in enumerate(zip(logins, hashes, strict=True), 1):
                    _take_course(db, _enrol(db, instructor, number, each, hashed), homework)
                    progress(1)
            finally:
                pool.shutdown(cancel_futures=True)
    return Demo(teacher, logins, warm_up.items[0].id)


def _start_course(db: Connection, teacher: Login) -> Actor:
    hashed = accounts.hash_password(teacher.password)
    account = accounts.create(db, teacher.login, "Sample Instructor", hashed, Rank.ADMIN)
    return courses.create(db, account, SHORT_NAME, "Sample course in probability", "UTC")


def _set_homework(
    db: Connection, actor: Actor, title: str, days: int, names: tuple[str, ...]
) -> Assignment:
    due_at = clock.now().replace(hour=23, minute=59, second=0, microsecond=0) + timedelta(days)
    rules = Rules(opens_at=due_at - timedelta(10), due_at=due_at, closes_at=due_at + timedelta(3))
    return _set(db, actor, title, rules, names)


def _set(
    db: Connection, actor: Actor, title: str, rules: Rules, names: tuple[str, ...]
) -> Assignment:
    points = dict.fromkeys(names, POINTS)
    return assignments.get(db, actor.course, editing.create(db, actor, title, rules, points))


def _enrol(db: Connection, instructor: Actor, number: int, login: Login, hashed: str) -> Actor:
    account = accounts.create(db, login.login, f"Sample Student {number}", hashed)
    enrolment_id = enrolments.add(
        db,
        instructor,
        account.login,
        role=Role.STUDENT,
        name=account.name,
        email=f"{account.login}@example.edu",
        student_id=f"S{number:05}",
        section="Section A" if number % 2 else "Section B",
    )
    enrolments.claim(db, instructor.course, enrolment_id, account)
    return Actor(instructor.course, account.id, enrolment_id, Role.STUDENT)


def _take_course(db: Connection, actor: Actor, homework: list[Assignment]) -> None:
    random = Random(actor.enrolment_id)
    learner = Learner(random.gauss(0.5, 1.3), random)
    for assignment in homework:
        if at := _sitting(learner, assignment.rules):
            for item in assignment.items:
                at = _do_exercise(db, learner, issuing.open_problem(db, actor, item.id, at))


def _sitting(learner: Learner, rules: Rules) -> datetime | None:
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
