"""Connections to PostgreSQL that neither wait for ever nor lose what they commit."""

from typing import Any

import psycopg
from psycopg.abc import RV, PQGen
from psycopg.pq import TransactionStatus
from sqlalchemy import Engine, event

from grader.storage.locks import SERVING_LOCK

SILENCE_SECONDS = 20

_DURABLE = (
    "SELECT set_config('synchronous_commit', 'on', false) "
    "WHERE current_setting('synchronous_commit') = 'off'"
)
# A node that freezes in a transaction must not keep its locks from the others.
_SERVING = (
    "SET idle_in_transaction_session_timeout = '60s'; "
    f"SELECT pg_advisory_lock_shared({SERVING_LOCK})"
)


class _Impatient(psycopg.Connection[Any]):
    """Hangs up on a server that has gone silent, which none of the server's own timeouts can."""

    def wait(self, gen: PQGen[RV], interval: float = 0.1, timeout: float | None = None) -> RV:
        try:
            return super().wait(gen, interval, timeout or SILENCE_SECONDS)
        except psycopg.OperationalError:
            if self.pgconn.transaction_status == TransactionStatus.ACTIVE:
                self.pgconn.finish()
            raise


def configure(engine: Engine, patience: int, *, serving: bool) -> None:
    kind = _Impatient if serving else psycopg.Connection
    settings = [f"SET lock_timeout = '{patience}s'", _DURABLE, *[_SERVING] * serving]

    @event.listens_for(engine, "do_connect")
    def connect(_dialect: object, _record: object, args: Any, options: Any) -> object:
        connection = kind.connect(*args, **options, autocommit=True)
        try:
            connection.execute("; ".join(settings))
        except psycopg.Error:
            connection.close()
            raise
        return connection
