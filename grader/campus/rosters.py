"""Importing an LMS course's roster."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, insert, select

from grader.campus import enrolling
from grader.campus.connections import LmsCourse
from grader.campus.enrolling import Register
from grader.campus.errors import TooSlowError
from grader.campus.messages import TEST_USER, Participant
from grader.course.courses import Actor, Role, lock
from grader.course.people import duplicates, enrolments, questions
from grader.course.people.enrolments import Enrolment
from grader.course.people.questions import Approval, PreviewChangedError, Question
from grader.errors import RefusedError
from grader.storage.database import writing
from grader.storage.schema import lms_users

# Canvas sends only 50 people a call, so a large roster takes longer than a page may.
PAGE_SECONDS, COMMAND_SECONDS = 100, 3600


@dataclass
class Plan:
    new: list[Participant] = field(default_factory=list)
    matched: list[tuple[Participant, Enrolment]] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)  # by subject; left out until answered
    missing: list[Enrolment] = field(default_factory=list)  # who have left the LMS course
    dropped: list[Enrolment] = field(default_factory=list)  # by the import, once it is done

    @property
    def returning(self) -> list[Enrolment]:
        return [each for _, each in self.matched if each.dropped and each.role == Role.STUDENT]

    @property
    def digest(self) -> str:
        """Someone who launches after the preview is no longer new. That changes nothing."""
        people = [*self.new, *(person for person, _ in self.matched)]
        shown = sorted((p.subject, p.name, p.login, p.email, p.student_id, p.role) for p in people)
        return questions.digest((shown, [each.id for each in self.returning]), self.questions)


def fetch(db: Connection, lms: LmsCourse, *, for_a_page: bool = True) -> list[Participant]:
    from grader.campus.services import Services

    if not lms.roster_url:
        raise RefusedError(
            f"{lms.platform.name} has not offered this course's roster. Its administrator can "
            "allow the Names and Roles service; then open a link from the LMS again."
        )
    seconds = PAGE_SECONDS if for_a_page else COMMAND_SECONDS
    try:
        with Services(lms.platform) as services:
            listed = services.roster(db, lms.roster_url, seconds)
    except TooSlowError as error:
        advice = " The server's operator can import it with `grader lti roster`."
        raise RefusedError(f"{error}{advice if for_a_page else ''}") from error
    active = (p for p in listed if p.role and p.status == "Active" and TEST_USER not in p.roles)
    return list({person.subject: person for person in active}.values())


def plan(db: Connection, lms: LmsCourse, people: Sequence[Participant]) -> Plan:
    result, doubts = Plan(), []
    for person, found in zip(people, Register(db, lms).find(people), strict=True):
        if found.enrolment:
            result.matched.append((person, found.enrolment))
        elif found.doubts:
            doubts.append((person.subject, enrolling.details_of(lms, person), found.doubts))
        else:
            result.new.append(person)
    result.questions = questions.ask(doubts)
    result.missing = _missing(db, lms, {person.subject for person in people})
    return result


def _missing(db: Connection, lms: LmsCourse, subjects: set[str]) -> list[Enrolment]:
    """Students and assistants who came by this LMS course and are no longer in it."""
    linked = select(*lms_users.c["subject", "enrolment_id"]).filter_by(lms_course_id=lms.id)
    gone = {id for subject, id in db.execute(linked) if subject not in subjects}
    everyone = enrolments.read(db, enrolments.everyone(lms.course)) if gone else []
    return [e for e in everyone if e.id in gone and e.role != Role.INSTRUCTOR and not e.dropped]


def enrol(
    db: Connection,
    actor: Actor,
    lms: LmsCourse,
    people: Sequence[Participant],
    approval: Approval | None = None,
    *,
    drop_missing: bool = False,
) -> Plan:
    """Make and link enrolments, as a preview was approved or else leaving the doubtful alone.
    No account is made or touched: that is for each person's launch."""
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        lock(db, lms.course)
        result = plan(db, lms, people)
        if approval and approval.digest != result.digest:
            raise PreviewChangedError
        told_apart = _answer(result, people, approval) if approval else {}
        for person, enrolment_id in zip(result.new, _add(db, lms, result.new), strict=True):
            duplicates.tell_apart(db, actor, enrolment_id, told_apart.get(person.subject, ()))
        for person, enrolment in result.matched:
            enrolling.link(db, lms, person, enrolment.id)
        for enrolment in result.returning:
            enrolments.edit(db, actor, enrolment.id, dropped=False)
        drop = approval.drop if approval else ()
        leaving = [each for each in result.missing if drop_missing or each.id in drop]
        result.dropped = [each for each in leaving if _leave(db, actor, lms, each)]
        actor.record(db, "imported the roster of an LMS course", f"{lms.title}: {summary(result)}")
    return result


def _answer(
    result: Plan, people: Sequence[Participant], approval: Approval
) -> dict[str, list[int]]:
    """Add the people whom the instructor has decided. Returns whom each new one is not."""
    decided, by_subject = (
        questions.decide(result.questions, approval),
        {p.subject: p for p in people},
    )
    result.matched += [(by_subject[key], same) for key, same in decided.items() if same]
    result.new += [by_subject[key] for key, same in decided.items() if same is None]
    offered = {q.key: [match.enrolment.id for match in q.matches] for q in result.questions}
    result.questions = [question for question in result.questions if question.key not in decided]
    return offered


def _add(db: Connection, lms: LmsCourse, people: Sequence[Participant]) -> list[int]:
    if not people:
        return []
    register = Register(db, lms)
    ids = enrolments.insert_all(db, lms.course, [register.newcomer(person) for person in people])
    links = [
        {"subject": person.subject, "role": person.role, "enrolment_id": id}
        for person, id in zip(people, ids, strict=True)
    ]
    db.execute(insert(lms_users).values(lms_course_id=lms.id), links)
    return ids


def _leave(db: Connection, actor: Actor, lms: LmsCourse, enrolment: Enrolment) -> bool:
    """Whether they are dropped. Someone who has only moved to another section is not."""
    db.execute(delete(lms_users).filter_by(lms_course_id=lms.id, enrolment_id=enrolment.id))
    if db.execute(select(lms_users).filter_by(enrolment_id=enrolment.id)).first():
        return False
    enrolments.edit(db, actor, enrolment.id, dropped=True)
    return True


def summary(result: Plan) -> str:
    counts = (
        f"{len(result.new)} new, {len(result.matched)} matched, {len(result.questions)} in doubt"
    )
    return f"{counts}, {len(result.dropped)} dropped" if result.dropped else counts
