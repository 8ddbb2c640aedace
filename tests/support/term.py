"""A term's worth of data, with something of one student's in every table."""

from datetime import timedelta

from sqlalchemy import JSON, Boolean, DateTime, Float, Integer, LargeBinary, insert, select

from grader import clock
from grader.accounts import accounts, sign_ins
from grader.course.assignments import extensions
from grader.course.grades import gradebook
from grader.course.people import enrolments, personal_links
from grader.storage import schema
from tests.support.school import RIGHT, TWO_DRAWS, WRONG_KEY

ODD_TEXT = '2⁄13 ≈ 0,15 \N{GAME DIE} "quoted" \\ \n 100% :name'


def run_term(school, login="student1"):
    """Returns the student's actor and the item."""
    db, staff, student = school.db, school.instructor, school.enrol(login)
    item = school.assign(WRONG_KEY, attempts=None, due_at=clock.now() + timedelta(days=36500))
    school.submit(student, item, red=ODD_TEXT, twice=f"answer of {login}")
    school.submit(student, item, **RIGHT)
    school.publish(TWO_DRAWS)
    school.regrade(item)
    extensions.grant(db, staff, item.assignment_id, student.enrolment_id, days=2)
    gradebook.override(db, staff, student.enrolment_id, item.id, 20 / 3, f"note on {login}")
    personal_links.personal(db, staff, enrolments.get(db, school.course, student.enrolment_id))
    sign_ins.start(db, accounts.get(db, student.account_id))
    _fill_the_rest(db, {"accounts": student.account_id, "enrolments": student.enrolment_id}, login)
    return student, item


def _fill_the_rest(db, ids, login):
    """A made-up row in each table that is still empty, so that new tables are tested too."""
    for table in schema.metadata.sorted_tables:
        if db.execute(select(table)).first() is None:
            theirs = any(key.column.table.name in ids for key in table.foreign_keys)
            text = f"of {login}" if theirs else "sample"
            given = (c for c in table.columns if c is not table.autoincrement_column)
            db.execute(insert(table), {c.name: _value(db, c, ids, text) for c in given})


def _value(db, column, ids, text):
    for key in column.foreign_keys:
        return ids.get(key.column.table.name) or db.scalar(select(key.column))
    samples = {JSON: [text], Boolean: True, DateTime: clock.now(), Integer: 7, Float: 0.1}
    samples[LargeBinary] = bytes(range(256))
    kind = getattr(column.type, "impl", column.type)
    return next((value for base, value in samples.items() if isinstance(kind, base)), text)


def contents(db):
    return {
        table.name: db.execute(select(table).order_by(*table.primary_key)).all()
        for table in schema.metadata.sorted_tables
    }
