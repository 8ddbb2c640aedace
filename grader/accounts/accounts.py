"""Accounts and their passwords."""

import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Connection, delete, select, update

from grader.accounts import rate_limits
from grader.accounts.rate_limits import Rate
from grader.errors import InputError, NotFoundError, RefusedError
from grader.storage.database import upsert, writing
from grader.storage.schema import accounts, links, sign_ins

MIN_PASSWORD = 10
MAX_TEXT = 200
HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)

PER_BROWSER = Rate("tries to sign in", burst=8, seconds=60)
PER_ADDRESS = Rate("tries to sign in", burst=30, seconds=20)
PER_LOGIN = Rate("tries to sign in", burst=100, seconds=15)


class Rank(StrEnum):
    """What an account may do on the server. What it may do in a course is its role there."""

    USER = "user"
    INSTRUCTOR = "instructor"  # creates courses
    ADMIN = "admin"  # also invites instructors and registers learning platforms


@dataclass(frozen=True, slots=True)
class Account:
    id: int
    login: str
    name: str
    rank: str


@dataclass(frozen=True)
class Caller:
    """Who is trying a password. `known` browsers have signed in to this login before."""

    address: str
    browser: str
    known: bool = False


ACCOUNT = (accounts.c.id, accounts.c.login, accounts.c.name, accounts.c.rank)


def normal_login(login: str) -> str:
    """
    >>> normal_login(" Student.7@Example.EDU ")
    'student.7@example.edu'
    """
    return unicodedata.normalize("NFKC", login).strip().lower()


def checked_login(login: str) -> str:
    login = normal_login(login)
    if not 0 < len(login) <= MAX_TEXT or not login.isprintable():
        raise InputError(f"A login has 1 to {MAX_TEXT} characters, all of them visible.")
    return login


def hash_password(password: str) -> str:
    if not MIN_PASSWORD <= len(password) <= MAX_TEXT:
        raise InputError(f"A password has {MIN_PASSWORD} to {MAX_TEXT} characters.")
    return HASHER.hash(unicodedata.normalize("NFKC", password))


def create(
    db: Connection, login: str, name: str, password_hash: str | None, rank: Rank = Rank.USER
) -> Account:
    login = checked_login(login)
    new = upsert(db, accounts).values(
        login=login, name=name, password_hash=password_hash, rank=rank
    )
    with writing(db):
        row = db.execute(new.on_conflict_do_nothing().returning(*ACCOUNT)).first()
    if row is None:
        raise RefusedError(
            f"The login {login} is taken. Choose another or, if it is yours, sign in."
        )
    return Account(*row)


def get(db: Connection, account_id: int) -> Account:
    return Account(*db.execute(select(*ACCOUNT).where(accounts.c.id == account_id)).one())


def find(db: Connection, login: str) -> Account:
    row = db.execute(select(*ACCOUNT).where(accounts.c.login == normal_login(login))).first()
    if row is None:
        raise NotFoundError(f"No account has the login {login}.")
    return Account(*row)


def has_admin(db: Connection) -> bool:
    return db.scalar(select(accounts.c.id).where(accounts.c.rank == Rank.ADMIN)) is not None


def has_password(db: Connection, account: Account) -> bool:
    return bool(db.scalar(select(accounts.c.password_hash).where(accounts.c.id == account.id)))


def promote(db: Connection, account: Account, rank: Rank) -> None:
    below = accounts.c.rank != Rank.ADMIN
    with writing(db):
        db.execute(update(accounts).where(accounts.c.id == account.id, below).values(rank=rank))


def authenticate(db: Connection, login: str, password: str, caller: Caller) -> Account:
    login = normal_login(login)
    rates = _rates(login, caller)
    rate_limits.charge(db, rates)
    query = select(accounts.c.password_hash, *ACCOUNT).where(accounts.c.login == login)
    row = db.execute(query).first() if login.isprintable() else None
    stored = row.password_hash if row else None
    if not _matches(stored or _decoy(), password) or row is None or stored is None:
        raise RefusedError("That login and password do not match.")
    rate_limits.forgive(db, rates)
    return Account(*row[1:])


def _rates(login: str, caller: Caller) -> dict[str, Rate]:
    """No limit is on an address alone, which a campus shares; none binds a known browser
    but its own, so nobody can lock its owner out."""
    own = {f"browser {caller.browser} {login}": PER_BROWSER}
    if caller.known:
        return own
    return own | {f"address {caller.address} {login}": PER_ADDRESS, f"login {login}": PER_LOGIN}


def _matches(password_hash: str, password: str) -> bool:
    try:
        return HASHER.verify(password_hash, unicodedata.normalize("NFKC", password))
    except VerificationError:
        return False


@cache
def _decoy() -> str:
    """Checked in place of a missing hash, so that an unknown login takes just as long."""
    return HASHER.hash("")


def set_password(db: Connection, account_id: int, password_hash: str) -> None:
    """Also ends the account's sign-ins and voids its reset links."""
    with writing(db):
        db.execute(
            update(accounts).where(accounts.c.id == account_id).values(password_hash=password_hash)
        )
        db.execute(delete(sign_ins).where(sign_ins.c.account_id == account_id))
        db.execute(delete(links).where(links.c.account_id == account_id))
