"""Undoing a wrong enrolment: detaching its account, or removing it altogether."""

from sqlalchemy import Connection, delete, func, insert, select, update

from grader.accounts import accounts, links
from grader.course import outbox
from grader.course.courses import Actor, Role, lock
from grader.course.people import enrolments
from grader.course.people.details import Details, free_login
from grader.course.people.enrolments import Enrolment
from grader.errors import RefusedError
from grader.quoting import one_line
from grader.storage import schema
from grader.storage.database import writing
from grader.storage.schema import identities, kept_scores, lms_users, overrides, problems
from grader.storage.schema.exams import saved_answers, sittings

_WORK = (problems, overrides, kept_scores, schema.regrade_changes, sittings)


def count_submissions(db: Connection, enrolment_id: int) -> int:
    """A problem whose saved answers wait for the end of an exam counts as one more."""
    sent = select(func.count()).select_from(schema.submissions.join(problems))
    saved = select(func.count(problems.c.id.distinct())).select_from(saved_answers.join(problems))
    counts = sent, saved.where(~saved_answers.c.is_collected)
    theirs = problems.c.enrolment_id == enrolment_id
    return sum(db.execute(count.where(theirs)).scalar_one() for count in counts)


def detach(db: Connection, actor: Actor, enrolment_id: int, *, with_work: bool) -> int | None:
    """Take the account off an enrolment, which then waits for its personal link again.

    `with_work` moves what was submitted to a new enrolment for that account, and returns its id.
    """
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        lock(db, actor.course)
        enrolment = _someone_else(db, actor, enrolment_id)
        if enrolment.account_id is None:
            raise RefusedError(f"{enrolment.name} has no account attached.")
        db.execute(update(schema.enrolments).filter_by(id=enrolment.id).values(account_id=None))
        links.void(db, [enrolment.id])
        # Or their next launch from the LMS would attach the account again.
        subjects = select(identities.c.subject).filter_by(account_id=enrolment.account_id)
        linked = delete(lms_users).filter_by(enrolment_id=enrolment.id)
        db.execute(linked.where(lms_users.c.subject.in_(subjects)))
        new_id = None
        if not count_submissions(db, enrolment.id):  # so that the right person starts afresh
            for table in (problems, sittings):
                db.execute(delete(table).filter_by(enrolment_id=enrolment.id))
        elif with_work:
            new_id = _move_work(db, actor, enrolment, enrolment.account_id)
        detail = "The submitted work went with it." if new_id else ""
        actor.record(db, "detached the account", detail, enrolment.id)
        outbox.queue(db, None, enrolment.id)
    return new_id


def _move_work(db: Connection, actor: Actor, enrolment: Enrolment, account_id: int) -> int:
    account = accounts.get(db, account_id)
    logins = {each.login for each in enrolments.read(db, enrolments.everyone(actor.course))}
    login = free_login(account.login, logins.__contains__)
    person = Details(login, one_line(account.name) or login, unverified="email login")
    [new_id] = enrolments.insert_all(db, actor.course, [person])
    db.execute(update(schema.enrolments).filter_by(id=new_id).values(account_id=account.id))
    for table in _WORK:
        db.execute(update(table).filter_by(enrolment_id=enrolment.id).values(enrolment_id=new_id))
    on_work = update(schema.jobs).where(schema.jobs.c.task != outbox.TASK)
    db.execute(on_work.filter_by(enrolment_id=enrolment.id).values(enrolment_id=new_id))
    # Both keep the extensions: the work may be on time by one that was meant for either.
    for table in (schema.extensions, schema.grants):
        theirs = select(*(c for c in table.c if c.name != "id")).filter_by(
            enrolment_id=enrolment.id
        )
        for row in db.execute(theirs.order_by(table.c.id)).all():
            db.execute(insert(table), row._asdict() | {"enrolment_id": new_id})
    actor.record(db, "added", "with the work that they did in someone else's enrolment", new_id)
    return new_id


def check_removable(db: Connection, actor: Actor, enrolment_id: int) -> Enrolment:
    enrolment = _someone_else(db, actor, enrolment_id)
    has_override = db.scalar(select(overrides.c.id).filter_by(enrolment_id=enrolment.id).limit(1))
    if has_override or count_submissions(db, enrolment.id):
        raise RefusedError(
            f"{enrolment.name} has submissions or scores, which removing would destroy. "
            "Drop them instead or, if they are in the course twice, merge the two."
        )
    return enrolment


def remove(db: Connection, actor: Actor, enrolment_id: int) -> None:
    """Delete an enrolment that has no work. Its account, if it has one, stays."""
    actor.require(Role.INSTRUCTOR)
    with writing(db):
        lock(db, actor.course)
        enrolment = check_removable(db, actor, enrolment_id)
        db.execute(delete(schema.enrolments).filter_by(id=enrolment.id))
        actor.record(db, "removed a person", f"Their role was {enrolment.role}.")


def _someone_else(db: Connection, actor: Actor, enrolment_id: int) -> Enrolment:
    if enrolment_id == actor.enrolment_id:
        raise RefusedError("Only another instructor can do this to you.")
    return enrolments.lock_work(db, actor.course, enrolment_id)
