"""Which place in our course belongs to which person in an LMS course.

A place is never a way into an account: one that has an account opens only to that account.
"""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert, select, update

from grader.campus import identities
from grader.campus.connections import LmsCourse
from grader.campus.messages import Participant
from grader.course import members, outbox, schema
from grader.course.accounts import Account, normal_login
from grader.course.courses import Course, Role, Seat, take_turn
from grader.course.database import writing
from grader.course.errors import RefusedError
from grader.course.matching import bare_id
from grader.course.schema import Record, lms_courses, lms_users, platforms


@dataclass(frozen=True)
class Match:
    """A place that is, or may be, someone's. A doubtful match rests on what people can edit."""

    member: Record
    is_certain: bool


class Register:
    """A course's places, indexed by all that an LMS can know of their holders."""

    def __init__(self, db: Connection, lms: LmsCourse) -> None:
        self.lms = lms
        everyone = {member.id: member for member in db.execute(members.everyone(lms.course))}
        self.logins = {member.login for member in everyone.values()}
        pairs = [(subject, id) for subject, id in _subjects(db, lms) if id in everyone]
        self.known = {subject: everyone[id] for subject, id in pairs}
        self.unknown: dict[tuple[str, str], list[Record]] = defaultdict(list)
        for id in sorted(everyone.keys() - {id for _, id in pairs}):
            member = everyone[id]
            for handle in {member.login, normal_login(member.email)} - {""}:
                self.unknown["handle", handle].append(member)
            if student_id := bare_id(member.student_id):
                self.unknown["id", student_id].append(member)

    def match(self, person: Participant) -> Match | None:
        if member := self.known.get(person.subject):
            return Match(member, is_certain=True)
        by_login = self.unknown.get(("handle", normal_login(person.login)), [])
        by_id = self.unknown.get(("id", bare_id(person.student_id)), [])
        by_email = self.unknown.get(("handle", normal_login(person.email)), [])
        vouched = {m.id: m for m in by_login + (by_id if self.lms.vouches_for_ids else [])}
        if member := next(iter([*vouched.values(), *by_id, *by_email]), None):
            # Whoever joins by a link types their own login, so an active place proves nothing.
            free = member.account_id is None and member.role == person.role
            return Match(member, is_certain=len(vouched) == 1 and free)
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
    issuer, place, identity = lms.platform.issuer, schema.members.c, schema.identities.c
    by_account = select(identity.subject, place.id).where(
        identity.account_id == place.account_id,
        identity.issuer == issuer,
        place.course_id == lms.course.id,
    )
    by_link = (
        select(lms_users.c.subject, lms_users.c.member_id)
        .select_from(lms_users.join(lms_courses).join(platforms))
        .where(lms_courses.c.course_id == lms.course.id, platforms.c.issuer == issuer)
        .order_by(lms_courses.c.id == lms.id)
    )
    return [*db.execute(by_account), *db.execute(by_link)]


def match(db: Connection, lms: LmsCourse, person: Participant) -> Match | None:
    theirs = (lms_users.c.lms_course_id == lms.id) & (lms_users.c.subject == person.subject)
    if member := db.execute(select(schema.members).join(lms_users).where(theirs)).first():
        return Match(member, is_certain=True)
    return Register(db, lms).match(person)


def admit(db: Connection, lms: LmsCourse, person: Participant, account: Account) -> Seat:
    """Seat the account of someone who has launched."""
    with writing(db):
        take_turn(db, lms.course)
        member = members.of_account(db, lms.course, account) or _take(db, lms, person, account)
        if member.dropped:
            raise RefusedError(members.DROPPED)
        link(db, lms, person, member.id)
        return members.seat_of(lms.course, members.get(db, lms.course, member.id))


def _take(db: Connection, lms: LmsCourse, person: Participant, account: Account) -> Record:
    register = Register(db, lms)
    found = register.match(person)
    if found and found.is_certain:
        member_id = found.member.id
    elif found and found.member.account_id is None:
        raise RefusedError(
            "The roster has a place with your email address or student id, but that does not "
            "prove it yours. Ask your instructor to import the roster from the LMS, or open your "
            "personal link. Then open this link again."
        )
    else:
        member_id = members.add(db, Seat(lms.course, account.id), **register.new_place(person))
    members.claim(db, lms.course, member_id, account)
    return members.get(db, lms.course, member_id)


def link(db: Connection, lms: LmsCourse, person: Participant, member_id: int) -> None:
    """Record who a member is in the LMS, and queue the scores that they have already."""
    here = {"lms_course_id": lms.id}
    old = db.execute(select(lms_users).filter_by(**here, member_id=member_id)).first()
    if old is None:
        db.execute(delete(lms_users).filter_by(**here, subject=person.subject))
        new = {"subject": person.subject, "member_id": member_id, "role": person.role}
        db.execute(insert(lms_users).values(**here, **new))
        outbox.queue(db, None, member_id)
    elif old.subject != person.subject:
        raise RefusedError("In this course, that account belongs to another user of the LMS.")
    elif person.role and old.role != person.role:
        # Only a change there moves the role here, so that one set by an instructor stays.
        db.execute(
            update(lms_users).filter_by(**here, member_id=member_id).values(role=person.role)
        )
        if _has_other_instructor(db, lms.course, member_id):
            members.edit(db, Seat(lms.course), member_id, role=person.role)
            outbox.queue(db, None, member_id)


def _has_other_instructor(db: Connection, course: Course, member_id: int) -> bool:
    place = schema.members.c
    others = (place.role == Role.INSTRUCTOR) & (place.id != member_id) & ~place.dropped
    return db.execute(members.everyone(course).where(others).limit(1)).first() is not None


def unlink(db: Connection, seat: Seat, lms: LmsCourse, member_id: int) -> None:
    """Undo a wrong match. The person's next launch, or the next import, matches them anew."""
    with writing(db):
        if db.execute(
            delete(lms_users).filter_by(lms_course_id=lms.id, member_id=member_id)
        ).rowcount:
            seat.record(db, "undid a match with the LMS", member_id=member_id)
