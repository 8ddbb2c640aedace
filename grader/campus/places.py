"""Which place in our course belongs to which person in an LMS course.

A place is never a way into an account: one that has an account opens only to that account.
"""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert, select, update

from grader.accounts.accounts import Account, normal_login
from grader.campus import identities
from grader.campus.connections import LmsCourse
from grader.campus.messages import Participant
from grader.course import outbox
from grader.course.courses import Actor, Course, Role, lock
from grader.course.people import enrolments
from grader.course.people.matching import bare_id
from grader.errors import RefusedError
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.schema import Record, lms_courses, lms_users, platforms


@dataclass(frozen=True)
class Match:
    """A place that is, or may be, someone's. A doubtful match rests on what people can edit."""

    enrolment: Record
    is_certain: bool


class Register:
    """A course's places, indexed by all that an LMS can know of their holders."""

    def __init__(self, db: Connection, lms: LmsCourse) -> None:
        self.lms = lms
        everyone = {
            enrolment.id: enrolment for enrolment in db.execute(enrolments.everyone(lms.course))
        }
        self.logins = {enrolment.login for enrolment in everyone.values()}
        pairs = [(subject, id) for subject, id in _subjects(db, lms) if id in everyone]
        self.known = {subject: everyone[id] for subject, id in pairs}
        self.unknown: dict[tuple[str, str], list[Record]] = defaultdict(list)
        for id in sorted(everyone.keys() - {id for _, id in pairs}):
            enrolment = everyone[id]
            for handle in {enrolment.login, normal_login(enrolment.email)} - {""}:
                self.unknown["handle", handle].append(enrolment)
            if student_id := bare_id(enrolment.student_id):
                self.unknown["id", student_id].append(enrolment)

    def match(self, person: Participant) -> Match | None:
        if enrolment := self.known.get(person.subject):
            return Match(enrolment, is_certain=True)
        by_login = self.unknown.get(("handle", normal_login(person.login)), [])
        by_id = self.unknown.get(("id", bare_id(person.student_id)), [])
        by_email = self.unknown.get(("handle", normal_login(person.email)), [])
        vouched = {m.id: m for m in by_login + (by_id if self.lms.vouches_for_ids else [])}
        if enrolment := next(iter([*vouched.values(), *by_id, *by_email]), None):
            # Whoever joins by a link types their own login, so an active place proves nothing.
            free = enrolment.account_id is None and enrolment.role == person.role
            return Match(enrolment, is_certain=len(vouched) == 1 and free)
        return None

    def new_place(self, person: Participant) -> dict[str, str]:
        """It copies nothing that would make a roster file confuse it with another place."""
        is_double = self.match(person) is not None
        wanted = person.login or person.email or person.student_id
        login = identities.free_login("" if is_double else wanted, self.logins.__contains__)
        self.logins.add(login)
        return {
            "login": login,
            "role": str(person.role),
            "name": person.name or login,
            "first_name": person.given_name,
            "last_name": person.family_name,
            "email": "" if is_double else person.email,
            "student_id": "" if is_double else person.student_id,
        }


def _subjects(db: Connection, lms: LmsCourse) -> list[Record]:
    """Subjects and their places: by account, by the course's other sections, and by this one."""
    issuer, place, identity = lms.platform.issuer, schema.enrolments.c, schema.identities.c
    by_account = select(identity.subject, place.id).where(
        identity.account_id == place.account_id,
        identity.issuer == issuer,
        place.course_id == lms.course.id,
    )
    by_link = (
        select(lms_users.c.subject, lms_users.c.enrolment_id)
        .select_from(lms_users.join(lms_courses).join(platforms))
        .where(lms_courses.c.course_id == lms.course.id, platforms.c.issuer == issuer)
        .order_by(lms_courses.c.id == lms.id)
    )
    return [*db.execute(by_account), *db.execute(by_link)]


def match(db: Connection, lms: LmsCourse, person: Participant) -> Match | None:
    theirs = (lms_users.c.lms_course_id == lms.id) & (lms_users.c.subject == person.subject)
    if enrolment := db.execute(select(schema.enrolments).join(lms_users).where(theirs)).first():
        return Match(enrolment, is_certain=True)
    return Register(db, lms).match(person)


def admit(db: Connection, lms: LmsCourse, person: Participant, account: Account) -> Actor:
    """Actor the account of someone who has launched."""
    with writing(db):
        lock(db, lms.course)
        enrolment = enrolments.of_account(db, lms.course, account) or _take(
            db, lms, person, account
        )
        if enrolment.dropped:
            raise RefusedError(enrolments.DROPPED)
        link(db, lms, person, enrolment.id)
        return enrolments.actor_of(lms.course, enrolments.get(db, lms.course, enrolment.id))


def _take(db: Connection, lms: LmsCourse, person: Participant, account: Account) -> Record:
    register = Register(db, lms)
    found = register.match(person)
    if found and found.is_certain:
        enrolment_id = found.enrolment.id
    elif found and found.enrolment.account_id is None:
        raise RefusedError(
            "The roster has a place with your email address or student id, but that does not "
            "prove it yours. Ask your instructor to import the roster from the LMS, or open your "
            "personal link. Then open this link again."
        )
    else:
        enrolment_id = enrolments.add(
            db, Actor(lms.course, account.id), **register.new_place(person)
        )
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
    elif person.role and old.role != person.role:
        # Only a change there moves the role here, so that one set by an instructor stays.
        db.execute(
            update(lms_users).filter_by(**here, enrolment_id=enrolment_id).values(role=person.role)
        )
        if _has_other_instructor(db, lms.course, enrolment_id):
            enrolments.edit(db, Actor(lms.course), enrolment_id, role=person.role)
            outbox.queue(db, None, enrolment_id)


def _has_other_instructor(db: Connection, course: Course, enrolment_id: int) -> bool:
    place = schema.enrolments.c
    others = (place.role == Role.INSTRUCTOR) & (place.id != enrolment_id) & ~place.dropped
    return db.execute(enrolments.everyone(course).where(others).limit(1)).first() is not None


def unlink(db: Connection, actor: Actor, lms: LmsCourse, enrolment_id: int) -> None:
    """Undo a wrong match. The person's next launch, or the next import, matches them anew."""
    with writing(db):
        if db.execute(
            delete(lms_users).filter_by(lms_course_id=lms.id, enrolment_id=enrolment_id)
        ).rowcount:
            actor.record(db, "undid a match with the LMS", enrolment_id=enrolment_id)
