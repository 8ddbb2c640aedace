"""Whatever people type and whatever files come, nobody gets another's enrolment.

The test knows who everyone really is. It plays random histories in which they borrow each other's
logins, addresses, ids and names wherever they can choose those, and files are partial or damaged.
"""

import random
from contextlib import suppress
from dataclasses import dataclass

import pytest
from sqlalchemy import select

from grader.accounts import accounts
from grader.campus import connections, enrolling, identities
from grader.campus import rosters as lms_rosters
from grader.campus.messages import Participant
from grader.course.people import enrolments, personal_links, rosters
from grader.course.people.matching import Index, near
from grader.course.people.questions import Approval
from grader.errors import InputError
from grader.spreadsheets import read_roster
from grader.storage import schema
from tests.spreadsheets.files import as_csv
from tests.support.effort import repeats

NAMES = ["Ann Sample", "Ann Sample", "Bo Sample", "Cy Exämple", "Di Specimen", "Ed Specimen"]


@dataclass(frozen=True)
class Real:
    name: str
    login: str
    email: str
    student_id: str


PEOPLE = [
    Real(name, f"u{n}", f"{'u' if n % 2 else 'mail.'}{n}@example.edu", f"0070{n}")
    for n, name in enumerate(NAMES)
]


class History:
    def __init__(self, school, lms, seed):
        self.db, self.course, self.actor = school.db, school.course, school.instructor
        self.lms, self.random = lms, random.Random(seed)
        self.owners = {}  # by enrolment
        self.holders = {}  # by account

    def students(self):
        everyone = enrolments.read(self.db, enrolments.everyone(self.course))
        return [each for each in everyone if each.role == "student"]

    def typed(self, person, *details):
        """Their own, or now and then someone else's."""
        source = self.random.choice([person, self.random.choice(PEOPLE)])
        return getattr(source, self.random.choice(details))

    def account(self, person, login=None):
        """A new one with this login, or else the one that their campus sign-in opens."""
        login = login or f"campus-{person.login}"
        with suppress(InputError):
            new = accounts.create(self.db, login, self.typed(person, "name"), None)
            self.holders[new.id] = person
        account = accounts.find(self.db, login)
        if self.holders[account.id] != person:
            raise InputError("Someone else was first to take that login.")
        return account

    def participant(self, person):
        details = {
            "subject": person.login,
            "roles": ["Learner"],
            "full_name": self.typed(person, "name"),
            "email": self.typed(person, "email"),
            "student_id": self.typed(person, "student_id"),
            "login": self.random.choice([person.login, ""]),
        }
        return Participant.model_validate(details, by_name=True)

    def approval(self, plan, truth):
        """An instructor who answers some of the questions, and those truly."""
        answers = {}
        for question in plan.questions:
            offered = [match.enrolment.id for match in question.matches]
            same = [id for id in offered if self.owners[id] == truth(question.key)]
            answers[question.key] = self.random.choice(["", str(same[0]) if same else "new"])
        return Approval(plan.digest, answers, drop=frozenset(each.id for each in plan.missing))

    def join(self, person):
        account = self.account(person, self.typed(person, "login", "email", "student_id"))
        enrolments.join(self.db, self.course, account)

    def launch(self, person):
        enrolling.admit(self.db, self.lms, self.participant(person), self.account(person))

    def sign_on(self, person):
        details = {"subject": "s", "email": person.email, "email_verified": True}
        signed_on = Participant.model_validate(details | {"roles": []}, by_name=True)
        identities.claim_enrolments(self.db, self.account(person), signed_on)

    def activate(self, person):
        for each in self.students():
            if self.owners[each.id] == person and not each.account_id:
                token = personal_links.personal(self.db, self.actor, each)
                link = personal_links.read(self.db, token)
                personal_links.accept(self.db, link, self.account(person))

    def drop(self, person):
        for each in self.students():
            if self.owners[each.id] == person:
                enrolments.edit(self.db, self.actor, each.id, dropped=not each.dropped)

    def import_lms(self, _):
        people = [self.participant(each) for each in self.random.sample(PEOPLE, 3)]
        by_subject = {each.login: each for each in PEOPLE}
        approval = self.approval(lms_rosters.plan(self.db, self.lms, people), by_subject.get)
        lms_rosters.enrol(self.db, self.actor, self.lms, people, approval)

    def import_file(self, _):
        listed = self.random.sample(PEOPLE, 4)
        fields = self.random.sample(["login", "email", "student_id"], self.random.randint(1, 3))
        fields += ["name"] * self.random.randint(0, 1)
        rows = [[self.cell(person, field) for field in fields] for person in listed]
        # The section says whose row it is, which shows where each row went.
        rows = [[*row, person.login] for row, person in zip(rows, listed, strict=True)]
        roster = read_roster(as_csv([[*fields, "section"], *rows]))
        shown = rosters.plan(self.db, self.actor, roster)
        approval = self.approval(shown, lambda row: listed[int(row) - 2])
        done = rosters.enrol(self.db, self.actor, roster, approval)
        assert set(done.dropped) == set(shown.missing)
        for each in done.dropped:
            identifiers = {each.login, each.email, each.student_id} - {""}
            assert not identifiers & {cell for row in rows for cell in row[:-1]}
        assert done.questions or not rosters.plan(self.db, self.actor, roster).added

    def cell(self, person, field):
        text = getattr(person, field)
        spoilt = {"student_id": ["N/A", "2.027E+11", text.lstrip("0")], "name": ["?? ?"]}
        return self.random.choice([text] * 8 + spoilt.get(field, [""]))

    def check(self):
        """All that an enrolment holds must point to the one person whose it has always been."""
        subjects = dict(
            self.db.execute(select(*schema.lms_users.c["enrolment_id", "subject"])).all()
        )
        everyone = self.students()
        for each in everyone:
            assert near(each, everyone).resembling(each) == Index(everyone).resembling(each)
            signs = {p for p in PEOPLE if p.login in (each.section, subjects.get(each.id))}
            signs |= {self.holders[each.account_id]} if each.account_id else set()
            for detail in ("login", "email", "student_id"):
                value = getattr(each, detail).lstrip("0") if each.is_verified(detail) else None
                signs |= {p for p in PEOPLE if getattr(p, detail).lstrip("0") == value}
            assert signs <= {self.owners.setdefault(each.id, next(iter(signs), None))}, each


STEPS = ["join", "launch", "sign_on", "activate", "drop", "import_lms", *["import_file"] * 3]


@pytest.mark.parametrize("seed", range(repeats(6)))
def test_nobody_gets_anothers_enrolment(school, teacher, seed):
    [lms] = connections.of_course(school.db, school.course)
    history = History(school, lms, seed)
    for _ in range(40):
        with suppress(InputError):
            getattr(history, history.random.choice(STEPS))(history.random.choice(PEOPLE))
        history.check()
    assert len(set(history.owners.values())) == len(PEOPLE)
