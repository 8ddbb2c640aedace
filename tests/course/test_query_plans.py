"""What one student's page reads on PostgreSQL does not grow with the class."""

import pytest

from grader import clock
from grader.course.work import issuing, progress
from grader.storage.database import snapshot, writing

STUDENTS = 100
ROWS_READ = """
    SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables
    WHERE relname IN ('problems', 'standings')
"""


@pytest.mark.parametrize("data", ["postgresql"], indirect=True)
def test_a_problem_page_reads_no_other_students_rows(school):
    db, item = school.db, school.assign()
    with writing(db):
        for number in range(STUDENTS):
            student = school.enrol(f"student{number}")
            work = issuing.open_problem(db, student, item.id, clock.now())
    with snapshot(db):
        before = db.exec_driver_sql(ROWS_READ).scalar()
        issuing.open_problem(db, student, item.id, clock.now())
        progress.steps(db, student, work.setting.assignment_id)
        assert 0 < db.exec_driver_sql(ROWS_READ).scalar() - before < STUDENTS / 10
