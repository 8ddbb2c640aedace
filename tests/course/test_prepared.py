"""A prepared statement does what `Connection.execute` does."""

from datetime import UTC, datetime

import pytest
import time_machine
from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.exc import IntegrityError, InvalidRequestError, OperationalError, SQLAlchemyError

from grader.storage import schema
from grader.storage.archiving import ArchivedError
from grader.storage.database import writing
from grader.storage.prepared import Prepared


def test_every_table_reads_the_same(school):
    school.submit(school.enrol(), school.assign(), positive="0.3", posterior="⅓ %s ?")
    filled = 0
    for table in schema.metadata.sorted_tables:
        query = select(table).order_by(*table.primary_key)
        usual, rows = school.db.execute(query).all(), Prepared(query).run(school.db, {})
        assert repr(rows) == repr([list(row) for row in usual])
        filled += bool(rows)
    assert filled > 8


def test_values_and_defaults_are_written_the_same(school):
    item, db, table = school.assign(), school.db, schema.regrades
    values = {"item_id": item.id, "version_id": item.version_id, "given": ["é", {"a": 2**70}]}
    new = insert(table).returning(*(column for column in table.c if column.key != "id"))
    with time_machine.travel(datetime(2030, 1, 2, 3, 4, 5, 6, UTC), tick=False), writing(db):
        assert Prepared(new).run(db, values) == [list(db.execute(new, values).one())]


def test_a_missing_value_is_an_error(db):
    query = Prepared(select(schema.secrets).filter_by(name=bindparam("wanted")))
    with pytest.raises(InvalidRequestError, match="wanted"):
        query.run(db, {"other": "a"})


def test_an_error_is_sqlalchemys_and_hides_the_values(db):
    new = Prepared(insert(schema.secrets))
    with pytest.raises(IntegrityError) as raised, writing(db):
        for _ in range(2):
            new.run(db, {"name": "a", "value": "not for the log"})
    assert "not for the log" not in str(raised.value)
    assert db.execute(select(schema.secrets).filter_by(name="a")).all() == []


@pytest.mark.parametrize("data", ["postgresql"], indirect=True)
def test_a_transaction_does_not_go_on_after_its_connection_is_lost(db, postgres):
    new = Prepared(insert(schema.secrets))
    with db.engine.connect() as lost, pytest.raises(SQLAlchemyError), writing(lost):
        new.run(lost, {"name": "a", "value": "before"})
        backend = lost.exec_driver_sql("SELECT pg_backend_pid()").scalar()
        postgres.execute(f"SELECT pg_terminate_backend({backend}, 10000)")
        with pytest.raises(OperationalError):
            new.run(lost, {"name": "b", "value": "finds it lost"})
        new.run(lost, {"name": "c", "value": "after"})
    assert {"a", "b", "c"}.isdisjoint(db.scalars(select(schema.secrets.c.name)))


def test_an_archived_course_refuses_it_in_the_usual_words(school):
    school.assign()
    with writing(school.db):
        school.db.execute(update(schema.courses).values(is_archived=True))
    with pytest.raises(ArchivedError), writing(school.db):
        Prepared(update(schema.assignments)).run(school.db, {"title": "New"})
