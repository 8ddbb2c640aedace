"""A sample course, part of the way through its term, and the archived one of the term before."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from secrets import token_hex

from sqlalchemy import Connection, select

from grader.accounts import accounts
from grader.accounts.accounts import Account, Rank
from grader.course import archives, courses
from grader.course.assignments import extra_time
from grader.course.assignments.assignments import Assignment
from grader.course.courses import Actor, Role
from grader.course.grades import schemes
from grader.course.grades.schemes import Category, Place
from grader.course.people import enrolments
from grader.demo import exams, homework
from grader.demo.simulation import Learner
from grader.errors import RefusedError
from grader.storage import schema
from grader.storage.database import writing

SHORT_NAME = "demo"
LAST_TERM = "demo-last-term"
TITLE = "Sample course in probability"
MAX_STUDENTS = 5000
FORMER_STUDENTS = 4
TERM_DAYS = 182
ACCOMMODATED, EXCUSED = 2, 3  # the students with these numbers


@dataclass(frozen=True)
class Login:
    login: str
    password: str


@dataclass(frozen=True)
class Demo:
    instructor: Login
    assistants: list[Login]
    students: list[Login]
    item_id: int  # an open `positive-test` that nobody has answered


def fill(db: Connection, students: int, progress: Callable[[int], None] = lambda _: None) -> Demo:
    """All or nothing, and only in a database that has no account yet."""
    teacher = Login("instructor", token_hex(8))
    assistants, logins = _logins("assistant", 2), _logins("student", students)
    with writing(db):
        if db.scalar(select(schema.accounts.c.id).limit(1)):
            raise RefusedError("This database is in use. The demo fills only an empty one.")
        hashed = accounts.hash_password(teacher.password)
        account = accounts.create(db, teacher.login, "Sample Instructor", hashed, Rank.ADMIN)
        instructor = courses.create(db, account, SHORT_NAME, TITLE, "UTC")
        simulated = homework.set_simulated(db, instructor)
        warm_up = homework.set_warm_up(db, instructor)
        homework.set_other_kinds(db, instructor)
        midterm, quiz = exams.set_midterm(db, instructor), exams.set_quiz(db, instructor)
        _set_categories(db, instructor, [midterm, quiz], warm_up)
        _teach(db, instructor, logins, simulated, midterm, progress)
        markers = [_add_assistant(db, instructor, n, it) for n, it in enumerate(assistants, 1)]
        exams.mark_and_release(db, instructor, markers, midterm)
        _add_last_term(db, account, min(students, FORMER_STUDENTS))
    return Demo(teacher, assistants, logins, warm_up.items[0].id)


def _logins(role: str, count: int) -> list[Login]:
    return [Login(f"{role}{n}", token_hex(8)) for n in range(1, count + 1)]


def _set_categories(
    db: Connection, actor: Actor, timed: list[Assignment], uncounted: Assignment
) -> None:
    schemes.set_categories(db, actor, [Category("Homework", 40, drops=1), Category("Exams", 60)])
    _, category = schemes.read(db, actor.course).categories
    places = {each.id: Place(category_id=category.id) for each in timed}
    schemes.set_places(db, actor, places | {uncounted.id: Place(counts=False)})


def _teach(
    db: Connection,
    instructor: Actor,
    logins: list[Login],
    simulated: list[Assignment],
    midterm: Assignment,
    progress: Callable[[int], None],
) -> None:
    # Hashing releases the interpreter's lock, so it runs beside the simulation.
    pool = ThreadPoolExecutor(1)
    hashes = pool.map(accounts.hash_password, [each.password for each in logins])
    try:
        for number, (each, hashed) in enumerate(zip(logins, hashes, strict=True), 1):
            account = accounts.create(db, each.login, f"Sample Student {number}", hashed)
            student = _enrol(db, instructor, number, account)
            if number == ACCOMMODATED:
                extra_time.accommodate(db, instructor, student.enrolment_id, 150)
            if number == EXCUSED:
                schemes.excuse(db, instructor, simulated[0].id, student.enrolment_id)
            learner = Learner.seeded(student.enrolment_id)
            homework.do(db, student, learner, simulated)
            exams.sit(db, student, learner, midterm)
            progress(1)
    finally:
        pool.shutdown(cancel_futures=True)


def _enrol(db: Connection, instructor: Actor, number: int, account: Account) -> Actor:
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


def _add_assistant(db: Connection, instructor: Actor, number: int, login: Login) -> Actor:
    hashed = accounts.hash_password(login.password)
    account = accounts.create(db, login.login, f"Sample Assistant {number}", hashed)
    return courses.enrol(db, instructor.course, account, Role.ASSISTANT)


def _add_last_term(db: Connection, account: Account, students: int) -> None:
    """Its students have no accounts."""
    instructor = courses.create(db, account, LAST_TERM, f"{TITLE}, last term", "UTC")
    simulated = homework.set_simulated(db, instructor, days_ago=TERM_DAYS)
    for number in range(1, students + 1):
        name = f"Sample Former Student {number}"
        id = enrolments.add(db, instructor, f"former{number}", role=Role.STUDENT, name=name)
        student = Actor(instructor.course, None, id, Role.STUDENT)
        homework.do(db, student, Learner.seeded(id), simulated)
    archives.archive(db, instructor)
