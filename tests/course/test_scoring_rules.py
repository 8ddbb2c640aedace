"""Random histories of a course, scored by the program and by a simple model of the rules."""

import csv
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from random import Random
from types import SimpleNamespace

import pytest
import time_machine

from grader import clock
from grader.campus import scores as lms_scores
from grader.course.assignments import assignments, editing, extensions
from grader.course.assignments.terms import Rules
from grader.course.grades import exports, gradebook, insight
from grader.course.people import enrolments
from grader.course.work import history, issuing
from grader.errors import RefusedError
from grader.points import show
from grader.spreadsheets import csv_lines
from tests.support.effort import repeats, sample
from tests.support.school import TWO_DRAWS, WRONG_KEY

START, HOUR, MINUTE = datetime(2030, 1, 1, tzinfo=UTC), timedelta(hours=1), timedelta(minutes=1)
KEYS = {TWO_DRAWS: lambda red: red * red, WRONG_KEY: lambda red: red * 0.63}
TYPED = {
    "red": ["0.37", "0.3", "0.3", "0.2", "hmm", ""],
    "twice": ["0.1369", "0.2331", "0.09", "0.09", "0.189", "0.9", "hmm", ""],
}


@dataclass
class Set:
    """One set of numbers. Everything is worked out anew from what was sent."""

    source: str
    sent: list = field(default_factory=list)  # (time, the answers that were taken)

    def full_marks(self, answers):
        """For each answer, "correct", "carried" or None."""
        key, red, twice = KEYS[self.source], answers.get("red"), answers.get("twice")
        is_carried = red and twice and abs(twice - key(red)) < 1e-9
        is_right = twice and abs(twice - key(0.37)) < 1e-9
        second = "correct" if is_right else "carried" if is_carried else None
        return {"red": "correct" if red == 0.37 else None, "twice": second}

    def replay(self, withheld):
        """The share after each submission, the answers that stand, and the attempts used."""
        answers, used, shares = {}, {"red": 0, "twice": 0}, []
        for at, typed in self.sent:
            before = self.full_marks(answers)
            new = {
                id: value
                for id, value in typed.items()
                if value != answers.get(id) and (withheld or before[id] != "correct")
            }
            answers = answers | new
            after = self.full_marks(answers)
            for id in used:
                lapses = not withheld and before[id] and not after[id]
                used[id] += 1 if id in new else -bool(lapses)
            shares.append((at, sum(map(bool, after.values())) / 2))
        return shares, answers, used


@dataclass
class Student:
    actor: object
    sets: list = field(default_factory=list)
    due_at: datetime | None = None
    extra: int = 0
    grants: list = field(default_factory=list)  # (time, the due time until then)
    kept: float = 0
    override: float | None = None
    has_submitted: bool = False


class Term:
    def __init__(self, school, random, withheld):
        self.school, self.random, self.withheld = school, random, withheld
        self.staff, self.source = (school.db, school.instructor), WRONG_KEY
        due_at, feedback = START + 4 * HOUR, "closed" if withheld else "always"
        self.rules = Rules(due_at=due_at, closes_at=due_at + 4 * HOUR, feedback=feedback)
        rules = {name: getattr(self.rules, name) for name in ("due_at", "closes_at", "feedback")}
        self.item = school.assign(self.source, **rules)
        self.students = [Student(school.enrol(f"student{n}")) for n in range(2)]

    # The model

    def due(self, student):
        return max(self.rules.due_at, student.due_at or START)

    def is_closed(self, student):
        return clock.now() >= max(self.due(student), self.rules.closes_at) + MINUTE

    def best(self, student, before):
        found = [0]
        for each in student.sets:
            shares = [share for at, share in each.replay(self.withheld)[0] if at < before]
            found += shares[-1:] if self.withheld else shares
        return max(found)

    def credit(self, student, due_at, until):
        on_time = self.best(student, min(due_at + MINUTE, until))
        return on_time + max(0, self.best(student, until) - on_time) * self.rules.late_percent / 100

    def marked(self, student):
        due_at = self.due(student)
        before_grants = [self.credit(student, min(was, due_at), at) for at, was in student.grants]
        return 10 * max(
            student.kept, self.credit(student, due_at, clock.now() + HOUR), *before_grants
        )

    def points(self, student):
        if student.override is not None:
            return student.override
        return self.marked(student) if student.has_submitted else None

    # What can happen

    def submit(self, student):
        typed = {id: self.random.choice(texts) for id, texts in TYPED.items()}
        self.school.open(student.actor, self.item)
        student.sets = student.sets or [Set(self.source)]
        _, answers, used = student.sets[-1].replay(self.withheld)
        right = student.sets[-1].full_marks(answers)
        before = self.marked(student)
        try:
            work = self.school.submit(student.actor, self.item, **typed)
        except RefusedError:
            assert self.is_closed(student) or max(used.values()) >= 3 + student.extra
            return
        assert not self.is_closed(student)
        taken = {
            id: float(text)
            for id, text in typed.items()
            if text[:1] == "0"
            and float(text) != answers.get(id)
            and used[id] < 3 + student.extra
            and (self.withheld or right[id] != "correct")
        }
        student.sets[-1].sent.append((clock.now(), taken))
        student.has_submitted |= any(typed.values())
        used = student.sets[-1].replay(self.withheld)[2]
        assert used == {id: work.standing.attempts_used(id) for id in used}
        assert self.withheld or self.marked(student) >= before

    def redraw(self, student):
        if 0 < len(student.sets) < 3 and not self.is_closed(student):
            issuing.redraw(self.school.db, self.school.open(student.actor, self.item))
            student.sets.append(Set(self.source))

    def edit(self, _student):
        old, due_at = self.rules, START + self.random.randint(1, 9) * HOUR
        closes_at, rate = (
            due_at + self.random.choice([0, 4]) * HOUR,
            self.random.choice([0, 33, 50]),
        )
        before = [(self.due(each), self.marked(each)) for each in self.students]
        self.rules = replace(old, due_at=due_at, closes_at=closes_at, late_percent=rate)
        editing.edit(
            *self.staff, self.item.assignment_id, "Homework", self.rules, {self.item.name: 10}
        )
        for student, (was_due, points) in zip(self.students, before, strict=True):
            if due_at > old.due_at or closes_at > old.closes_at:
                student.grants.append((clock.now(), was_due))
            if due_at >= old.due_at and rate >= old.late_percent:
                assert self.marked(student) >= points

    def extend(self, student):
        was_due, before = self.due(student), self.marked(student)
        if self.random.random() < 0.5:
            student.due_at = was_due + HOUR
            granted = {"due_at": student.due_at, "may_have_passed": True}
        else:
            student.extra += 1
            granted = {"extra_attempts": student.extra}
        extensions.grant(
            *self.staff, self.item.assignment_id, student.actor.enrolment_id, **granted
        )
        student.grants.append((clock.now(), was_due))
        assert self.marked(student) >= before

    def override(self, student):
        student.override = self.random.choice([None, None, 0, 7.25])
        whose = student.actor.enrolment_id, self.item.id
        gradebook.override(*self.staff, *whose, student.override, "a sample reason")

    def regrade(self, _student):
        self.source, may_fall = self.random.choice(list(KEYS)), self.random.random() < 0.5
        self.school.publish(self.source)
        self.school.regrade(self.item, may_fall)
        for student in self.students:
            before, student.kept = self.marked(student), 0
            for each in student.sets:
                each.source = self.source
            if not may_fall and self.marked(student) < before - 1e-9:
                student.kept = before / 10

    def step(self):
        actions = [self.submit, self.redraw, self.edit, self.extend, self.override, self.regrade]
        (action,) = self.random.choices(actions, [12, 2, 2, 2, 1, 2])
        action(self.random.choice(self.students))
        for student in self.students:
            expected, actual = self.points(student), self.school.points(student.actor, self.item)
            assert actual == (None if expected is None else pytest.approx(expected)), (
                action.__name__
            )


def run(school, seed, traveller, after_step=lambda term: None):
    term = Term(school, Random(seed), withheld=seed % 2)
    for _ in range(45):
        traveller.shift(timedelta(minutes=term.random.choice([1, 7, 29])))
        term.step()
        after_step(term)
    return term


@pytest.fixture
def traveller():
    with time_machine.travel(START, tick=False) as travelling:
        yield travelling


def caches_follow_from_the_history(term):
    for student in term.students:
        if student.sets:
            work = term.school.open(student.actor, term.item)
            sent = history.of_problems(term.school.db, [work.issued.id])[work.issued.id]
            anew, entries = history.read(work.standing, sent)
            assert not history.changed_lines(sent, entries)
            assert (anew.parts, anew.rejected) == (work.standing.parts, work.standing.rejected)
            assert anew.timeline == list(map(tuple, work.standing.timeline))


@pytest.mark.parametrize("seed", range(repeats(12)))
def test_scores_follow_the_rules(school, traveller, seed):
    run(school, seed, traveller, caches_follow_from_the_history)


@pytest.mark.parametrize("seed", sample(range(100, 104), 2))
def test_every_page_and_export_prints_the_same_score(school, traveller, browse, seed):
    term = run(school, seed, traveller)
    traveller.shift(timedelta(days=2))
    db, item, teacher = school.db, term.item, browse("sample-instructor")
    listed = assignments.of_course(db, school.course)
    book = teacher.get("/c/sample/staff/gradebook").all("tbody td.num a")
    for number, student in enumerate(term.students):
        id, printed = student.actor.enrolment_id, show(school.points(student.actor, item))
        own = browse(f"student{number}")
        pages = [
            own.get(school.path(item)),
            teacher.get(f"/c/sample/staff/people/{id}/problems/{item.id}"),
        ]
        for page in pages:
            assert printed in page.all(".reasons p")[0]
        for page in [*pages, own.get("/c/sample/"), teacher.get(f"/c/sample/staff/people/{id}")]:
            assert set(page.all(".score")) == {f"{printed} / 10"}
        assert book[2 * number : 2 * number + 2] == [printed, printed]
        for format in ("csv", "canvas", "moodle", "blackboard", "brightspace"):
            file = b"".join(exports.grades(db, school.instructor, listed, format).chunks).decode()
            assert printed in list(csv.reader(file.splitlines()))[number - 2][2:]
        lms = SimpleNamespace(course=school.course)
        told = lms_scores.current(
            db, lms, item.assignment_id, enrolments.get(db, school.course, id)
        )
        assert show(told.points) == printed
    mean = sum(term.points(student) for student in term.students) / 2
    assert f"{show(mean)} / 10" in teacher.get(f"/c/sample/staff/insight/{item.id}").text
    assert_insight_matches_the_export(school, item)
    file = teacher.get("/c/sample/staff/export/submissions").body
    rows = [row.values() for row in school.exported_answers()]
    assert file == b"".join(csv_lines([exports.HEADER, *rows]))


def assert_insight_matches_the_export(school, item):
    rows = school.exported_answers()
    for id, figures in insight.of_item(school.db, school.instructor, item).parts.items():
        needed = []
        for student in {row["student"] for row in rows}:
            used = {}  # by set
            for row in (row for row in rows if (row["student"], row["part"]) == (student, id)):
                used[row["set"]] = row["attempt"]
                if row["score"] == 1:
                    needed.append(sum(used.values()))
                    break
        assert sorted(figures.needed) == sorted(needed)
