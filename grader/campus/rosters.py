"""Importing an LMS course's roster."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, insert, select

from grader.campus import places
from grader.campus.connections import LmsCourse
from grader.campus.messages import TEST_USER, Participant
from grader.campus.places import Register
from grader.course.courses import Actor, Role, lock
from grader.course.people import enrolments
from grader.errors import RefusedError
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.schema import Record, lms_users

Pair = tuple[Participant, Record]


@dataclass
class Plan:
    new: list[Participant] = field(default_factory=list)
    matched: list[Pair] = field(default_factory=list)
    doubtful: list[Pair] = field(default_factory=list)  # left out unless an instructor confirms
    missing: list[Record] = field(default_factory=list)  # who have left the LMS course

    @property
    def uncontested(self) -> set[str]:
        """The doubtful matches in the same role, to a place that nobody else resembles."""
        claims = Counter(enrolment.id for _, enrolment in self.matched + self.doubtful)
        return {pair_key(p, m) for p, m in self.doubtful if claims[m.id] == 1 and p.role == m.role}


def pair_key(person: Participant, enrolment: Record) -> str:
    """Names both sides, so that a confirmation cannot slip to a match that was never shown."""
    return f"{enrolment.id} {person.subject}"


def fetch(db: Connection, lms: LmsCourse) -> list[Participant]:
    from grader.campus.services import Services

    if not lms.roster_url:
        raise RefusedError(
            f"{lms.platform.name} has not offered this course's roster. Its administrator can "
            "allow the Names and Roles service; then open a link from the LMS again."
        )
    with Services(lms.platform) as services:
        listed = services.roster(db, lms.roster_url)
    active = (p for p in listed if p.role and p.status == "Active" and TEST_USER not in p.roles)
    return list({person.subject: person for person in active}.values())


def plan(db: Connection, lms: LmsCourse, people: Sequence[Participant]) -> Plan:
    register, result = Register(db, lms), Plan()
    matches = [(person, register.match(person)) for person in people]
    certain = Counter(match.enrolment.id for _, match in matches if match and match.is_certain)
    for person, match in matches:
        if match is None:
            result.new.append(person)
        elif match.is_certain and certain[match.enrolment.id] == 1:
            result.matched.append((person, match.enrolment))
        else:
            result.doubtful.append((person, match.enrolment))
    result.missing = _missing(db, lms, {person.subject for person in people})
    return result


def _missing(db: Connection, lms: LmsCourse, subjects: set[str]) -> list[Record]:
    """Students and assistants who came by this LMS course and are no longer in it."""
    linked = enrolments.everyone(lms.course).add_columns(lms_users.c.subject).join(lms_users)
    rows = db.execute(linked.where(lms_users.c.lms_course_id == lms.id))
    gone = (row for row in rows if row.subject not in subjects)
    return [row for row in gone if row.role != Role.INSTRUCTOR and not row.dropped]


def enrol(
    db: Connection,
    actor: Actor,
    lms: LmsCourse,
    people: Sequence[Participant],
    *,
    confirmed: Collection[str] = (),
    drop_missing: bool = False,
) -> Plan:
    """Make and link places. No account is made or touched: that is for each person's launch."""
    with writing(db):
        lock(db, lms.course)
        result = plan(db, lms, people)
        _confirm(result, confirmed)
        if result.new:
            _add(db, lms, result.new)
        for person, enrolment in result.matched:
            places.link(db, lms, person, enrolment.id)
            if enrolment.dropped and enrolment.role == Role.STUDENT:
                enrolments.edit(db, actor, enrolment.id, dropped=False)
        for enrolment in result.missing if drop_missing else []:
            _leave(db, actor, lms, enrolment)
        actor.record(db, "imported the roster of an LMS course", f"{lms.title}: {summary(result)}")
    return result


def _add(db: Connection, lms: LmsCourse, people: Sequence[Participant]) -> None:
    """In bulk, since submissions wait for this transaction."""
    register, table = Register(db, lms), schema.enrolments
    rows = [register.new_place(person) for person in people]
    new = insert(table).values(course_id=lms.course.id).returning(table.c.login, table.c.id)
    ids = {row.login: row.id for row in db.execute(new, rows)}
    links = [
        {"subject": person.subject, "role": person.role, "enrolment_id": ids[row["login"]]}
        for person, row in zip(people, rows, strict=True)
    ]
    db.execute(insert(lms_users).values(lms_course_id=lms.id), links)


def _confirm(result: Plan, confirmed: Collection[str]) -> None:
    result.matched += [pair for pair in result.doubtful if pair_key(*pair) in confirmed]
    result.doubtful = [pair for pair in result.doubtful if pair_key(*pair) not in confirmed]
    claims = Counter(enrolment.id for _, enrolment in result.matched)
    for _, enrolment in result.matched:
        if claims[enrolment.id] > 1:
            raise RefusedError(f"Only one person can have the place of {enrolment.name}.")


def _leave(db: Connection, actor: Actor, lms: LmsCourse, enrolment: Record) -> None:
    """Someone who has only moved to another section stays in the course."""
    db.execute(delete(lms_users).filter_by(lms_course_id=lms.id, enrolment_id=enrolment.id))
    if not db.execute(select(lms_users).filter_by(enrolment_id=enrolment.id)).first():
        enrolments.edit(db, actor, enrolment.id, dropped=True)


def summary(result: Plan) -> str:
    return f"{len(result.new)} new, {len(result.matched)} matched, {len(result.doubtful)} in doubt"
