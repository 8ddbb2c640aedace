"""Which role someone has here, given what the LMS says of them.

Moodle has no word for a non-editing teacher: it calls them an instructor at a launch, and a
learner in the roster. Someone who is both is an assistant here.
"""

from sqlalchemy import Connection, select, update

from grader.campus.addresses import with_query
from grader.campus.connections import LmsCourse
from grader.campus.errors import CallError
from grader.campus.messages import ADMINISTRATOR, ASSISTANTS, Launch, Participant
from grader.campus.platforms import Platform
from grader.course import outbox
from grader.course.courses import Actor, Role
from grader.course.people import enrolments
from grader.storage import schema
from grader.storage.schema import Record, lms_users

ROSTER_SECONDS = 10  # someone is waiting for their launch


def checked(db: Connection, platform: Platform, launch: Launch) -> Launch:
    """Make one of Moodle's instructors an assistant, unless its roster agrees with the launch."""
    # Choosing content takes the right to edit the course, and an administrator is on no roster.
    is_certain = launch.choosing or ADMINISTRATOR in launch.roles
    if launch.product != "moodle" or launch.role != Role.INSTRUCTOR or is_certain:
        return launch
    instructors = _instructors(db, platform, launch)
    if instructors and launch.subject in instructors:
        return launch
    lesser = {"roles": [*launch.roles, ASSISTANTS[0]], "may_be_instructor": instructors is None}
    return launch.model_copy(update=lesser)


def _instructors(db: Connection, platform: Platform, launch: Launch) -> set[str] | None:
    """None if the roster cannot be read."""
    from grader.campus import services

    if not launch.roster_url:
        return None
    url = with_query(launch.roster_url, role="Instructor")
    try:
        listed = services.shared(platform).roster(db, url, ROSTER_SECONDS)
    except CallError:
        return None
    return {person.subject for person in listed if person.role == Role.INSTRUCTOR}


def _latest(lms: LmsCourse, person: Participant, before: Role) -> Role:
    """Their role in the LMS. What can be read in two ways is read as the smaller change."""
    if isinstance(person, Launch):
        if person.may_be_instructor and before == Role.INSTRUCTOR:
            return before
    elif lms.product == "moodle" and person.role == Role.STUDENT and before != Role.STUDENT:
        return Role.ASSISTANT
    return person.role or before


def follow(db: Connection, lms: LmsCourse, person: Participant, link: Record) -> None:
    """Pass on a change of role in the LMS, for the row `link` of `lms_users`.

    An enrolment whose role is not the one that the LMS gave it was changed by an instructor, and
    is left alone. So is a course's only instructor.
    """
    role = _latest(lms, person, Role(link.role))
    if role == link.role:
        return
    enrolment = schema.enrolments.c
    if db.scalar(select(enrolment.role).filter_by(id=link.enrolment_id)) != link.role:
        return
    instructors = select(enrolment.id).filter_by(
        course_id=lms.course.id, role=Role.INSTRUCTOR, dropped=False
    )
    if db.scalars(instructors.limit(2)).all() == [link.enrolment_id]:
        return
    theirs = {"lms_course_id": lms.id, "enrolment_id": link.enrolment_id}
    db.execute(update(lms_users).filter_by(**theirs).values(role=role))
    enrolments.edit(db, Actor(lms.course), link.enrolment_id, role=role)
    outbox.queue(db, None, link.enrolment_id)
