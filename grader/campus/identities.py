"""Which account an issuer's subject is. A name or an email address never decides that."""

from collections.abc import Callable
from datetime import timedelta
from secrets import token_hex

from sqlalchemy import Connection, delete, select

from grader import clock
from grader.accounts import accounts, sign_ins
from grader.accounts.accounts import ACCOUNT, Account, normal_login
from grader.accounts.tokens import token_hash
from grader.campus.messages import Person
from grader.course.courses import Course
from grader.course.people import claiming
from grader.course.people.details import Details
from grader.errors import RefusedError
from grader.storage import schema
from grader.storage.database import upsert, writing
from grader.storage.schema import identities

FRESH = timedelta(minutes=10)


def find(db: Connection, issuer: str, subject: str) -> Account | None:
    theirs = (identities.c.issuer == issuer) & (identities.c.subject == subject)
    row = db.execute(select(*ACCOUNT).join(identities).where(theirs)).first()
    return Account(*row) if row else None


def attach(db: Connection, issuer: str, subject: str, account: Account) -> None:
    """Only for someone who has just proved to hold both the identity and the account."""
    new = upsert(db, identities).values(issuer=issuer, subject=subject, account_id=account.id)
    with writing(db):
        if not db.scalar(new.on_conflict_do_nothing().returning(identities.c.account_id)):
            raise RefusedError("You have signed in elsewhere meanwhile. Open the link again.")


def forget(db: Connection, account: Account) -> None:
    with writing(db):
        db.execute(delete(identities).filter_by(account_id=account.id))


def is_fresh(db: Connection, sign_in_token: str) -> bool:
    """A browser that was left signed in must not hand its account to the next person for good."""
    table = schema.sign_ins
    ends = db.scalar(select(table.c.expires_at).filter_by(token_hash=token_hash(sign_in_token)))
    return ends is not None and clock.now() - (ends - sign_ins.LIFETIME) < FRESH


def create(db: Connection, issuer: str, person: Person, login: str) -> Account:
    """A new account without a password. If `login` is taken, it gets a similar one."""
    with writing(db):
        login = free_login(login, lambda candidate: is_taken(db, candidate))
        account = accounts.create(db, login, person.name or person.email or login, None)
        attach(db, issuer, person.subject, account)
    return account


def is_taken(db: Connection, login: str) -> bool:
    return bool(db.scalar(select(schema.accounts.c.id).filter_by(login=normal_login(login))))


def free_login(wanted: str, taken: Callable[[str], bool]) -> str:
    """
    >>> free_login("Student7", lambda login: False)
    'student7'
    """
    login = stem = "".join(filter(str.isprintable, normal_login(wanted)))[: accounts.MAX_TEXT - 10]
    while not login or taken(login):
        login = f"{stem or 'user'}-{token_hex(3)}"
    return login


def claim_enrolments(db: Connection, account: Account, person: Person) -> list[Course]:
    """Give the account the enrolments that wait for an address which it has proved.

    Returns the courses that list the address, but may mean someone else.
    """
    if not person.verified_email:
        return []
    return claiming.claim(db, account, Details(name=person.name, email=person.verified_email))
