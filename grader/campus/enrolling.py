"""Which enrolment in our course belongs to which person in an LMS course.

An enrolment is never a way into an account: one that has an account opens only to that account.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from hashlib import sha256

from sqlalchemy import Connection, delete, insert, select

from grader.accounts.accounts import Account, normal_login
from grader.campus import roles
from grader.campus.connections import LmsCourse
from grader.campus.messages import Participant
from grader.course import outbox
from grader.course.courses import Actor, lock
from grader.course.people import enrolments, matching
from grader.course.people.details import Details, free_login, marks
from grader.course.people.enrolments import Enrolment
from grader.course.people.matching import Index, Key, Match, key_of
from grader.errors import RefusedError
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.schema import Record, lms_courses, lms_users, platforms

UNPROVEN = (
    "The roster has someone with your login, email address or student id, but that does not prove "
    "that it is you. Ask your instructor to import the roster from the LMS, or open your personal "
    "link. Then open this link again."
)


@dataclass(frozen=True)
class Found:
    """The enrolment that is certainly someone's, or else those that may be."""

    enrolment: Enrolment | None = None
    doubts: tuple[Match, ...] = ()


def details_of(lms: LmsCourse, person: Participant) -> Details:
    """People can edit their own address in an LMS, and in some their student id."""
    typed = ["email"] if lms.vouches_for_ids else ["email", "student_id"]
    has_id = key_of("student_id", person.student_id) is not None
    return Details(
        login=normal_login(person.login),
        name=person.name,
        first_name=person.given_name,
        last_name=person.family_name,
        email=person.email,
        student_id=person.student_id if has_id else "",
        role=str(person.role),
        unverified=marks(typed),
    )


class Register:
    """A course's enrolments: those that the LMS's users are known to be, and the rest."""

    def __init__(self, db: Connection, lms: LmsCourse) -> None:
        self.lms = lms
        everyone = {each.id: each for each in enrolments.read(db, enrolments.everyone(lms.course))}
        pairs = [(subject, id) for subject, id in _subjects(db, lms) if id in everyone]
        self.known = {subject: everyone[id] for subject, id in pairs}
        linked = {id for _, id in pairs}
        self.unknown = [each for each in everyone.values() if each.id not in linked]
        self.everyone = everyone.values()

    @cached_property
    def held(self) -> set[Key]:
        return {key for each in self.everyone for key in matching.keys_of(each)}

    def find(self, people: Sequence[Participant]) -> list[Found]:
        strangers = [person for person in people if person.subject not in self.known]
        details = [details_of(self.lms, person) for person in strangers]
        index = (
            matching.near(details[0], self.unknown) if len(details) == 1 else Index(self.unknown)
        )
        verdicts = matching.judge([index.resembling(who) for who in details])
        found = {subject: Found(enrolment) for subject, enrolment in self.known.items()}
        for person, (certain, doubts) in zip(strangers, verdicts, strict=True):
            if certain and certain.enrolment.role == person.role:
                found[person.subject] = Found(certain.enrolment)
            else:
                found[person.subject] = Found(doubts=(certain,) if certain else doubts)
        return [found[person.subject] for person in people]

    def newcomer(self, person: Participant) -> Details:
        """Their details, without an address or id that someone else here has: an export would
        give that person their scores."""
        who = details_of(self.lms, person)
        taken = [d for d in ("email", "student_id") if key_of(d, getattr(who, d)) in self.held]
        who = replace(who, **dict.fromkeys(taken, ""))
        wanted = who.login or who.email or who.student_id or _made_up_login(person)
        login = free_login(wanted, lambda each: key_of("login", each) in self.held)
        made_up = [] if login == who.login else ["login"]
        unverified = marks([*who.unverified.split(), *made_up])
        who = replace(who, login=login, name=who.name or login, unverified=unverified)
        self.held.update(matching.keys_of(who))
        return who


def _made_up_login(person: Participant) -> str:
    return f"user-{sha256(person.subject.encode()).hexdigest()[:6]}"


def _subjects(db: Connection, lms: LmsCourse) -> list[Record]:
    """Each subject's enrolment: by account, by the course's other sections, and by this one."""
    issuer, column, identity = lms.platform.issuer, schema.enrolments.c, schema.identities.c
    by_account = select(identity.subject, column.id).where(
        identity.account_id == column.account_id,
        identity.issuer == issuer,
        column.course_id == lms.course.id,
    )
    by_link = (
        select(lms_users.c.subject, lms_users.c.enrolment_id)
        .select_from(lms_users.join(lms_courses).join(platforms))
        .where(lms_courses.c.course_id == lms.course.id, platforms.c.issuer == issuer)
        .order_by(lms_courses.c.id == lms.id)
    )
    return [*db.execute(by_account), *db.execute(by_link)]


def find(db: Connection, lms: LmsCourse, person: Participant) -> Found:
    theirs = (lms_users.c.lms_course_id == lms.id) & (lms_users.c.subject == person.subject)
    if linked := enrolments.read(db, enrolments.everyone(lms.course).join(lms_users).where(theirs)):
        return Found(linked[0])
    return Register(db, lms).find([person])[0]


def admit(db: Connection, lms: LmsCourse, person: Participant, account: Account) -> Actor:
    """Enrol the account of someone who has launched, unless it is enrolled already."""
    with writing(db):
        lock(db, lms.course)
        enrolment = enrolments.of_account(db, lms.course, account) or _take(
            db, lms, person, account
        )
        if enrolment.dropped:
            raise RefusedError(enrolments.DROPPED)
        link(db, lms, person, enrolment.id)
        return enrolments.actor_of(lms.course, enrolments.get(db, lms.course, enrolment.id))


def _take(db: Connection, lms: LmsCourse, person: Participant, account: Account) -> Enrolment:
    register = Register(db, lms)
    [found] = register.find([person])
    if found.enrolment:
        enrolment_id = found.enrolment.id
    elif any(match.shared and not match.enrolment.account_id for match in found.doubts):
        raise RefusedError(UNPROVEN)
    else:  # if they resemble anyone, the instructor sees both under People
        actor = Actor(lms.course, account.id)
        enrolment_id = enrolments.add(db, actor, **asdict(register.newcomer(person)))
    enrolments.claim(db, lms.course, enrolment_id, account)
    return enrolments.get(db, lms.course, enrolment_id)


def link(db: Connection, lms: LmsCourse, person: Participant, enrolment_id: int) -> None:
    """Record who an enrolment is in the LMS, and queue the scores that they have already."""
    here = {"lms_course_id": lms.id}
    old = db.execute(select(lms_users).filter_by(**here, enrolment_id=enrolment_id)).first()
    if old is None:
        db.execute(delete(lms_users).filter_by(**here, subject=person.subject))
        new = {"subject": person.subject, "enrolment_id": enrolment_id, "role": person.role}
        db.execute(insert(lms_users).values(**here, **new))
        outbox.queue(db, None, enrolment_id)
    elif old.subject != person.subject:
        raise RefusedError("In this course, that account belongs to another user of the LMS.")
    else:
        roles.follow(db, lms, person, old)


def unlink(db: Connection, actor: Actor, lms: LmsCourse, enrolment_id: int) -> None:
    """Undo a wrong match. The person's next launch, or the next import, matches them anew."""
    with writing(db):
        if db.execute(
            delete(lms_users).filter_by(lms_course_id=lms.id, enrolment_id=enrolment_id)
        ).rowcount:
            actor.record(db, "undid a match with the LMS", enrolment_id=enrolment_id)
