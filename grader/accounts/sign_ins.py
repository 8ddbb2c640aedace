"""Sign-ins are rows, so that ending one ends it on every node."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, bindparam, delete, insert, select

from grader import clock
from grader.accounts import rate_limits
from grader.accounts.accounts import ACCOUNT, Account
from grader.accounts.tokens import new_token, token_hash
from grader.storage.database import writing
from grader.storage.schema import accounts, sign_ins

LIFETIME = timedelta(days=14)

# Callers may join more to this query. Run it with `parameters`.
ACCOUNT_OF_TOKEN = (
    select(*ACCOUNT)
    .select_from(sign_ins.join(accounts))
    .where(sign_ins.c.token_hash == bindparam("hash"), sign_ins.c.expires_at > bindparam("at"))
)


def parameters(token: str, at: datetime) -> dict[str, object]:
    return {"hash": token_hash(token), "at": at}


def start(db: Connection, account: Account) -> str:
    """Sign an account in, and return the token for its cookie."""
    token, now = new_token(), clock.now()
    row = {"token_hash": token_hash(token), "account_id": account.id, "expires_at": now + LIFETIME}
    with writing(db):
        db.execute(delete(sign_ins).where(sign_ins.c.expires_at < now))
        db.execute(insert(sign_ins), row)
    rate_limits.forget_idle(db)
    return token


def end(db: Connection, token: str) -> None:
    with writing(db):
        db.execute(delete(sign_ins).where(sign_ins.c.token_hash == token_hash(token)))
