"""Send LMS scores as jobs"""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

# Scores that were waiting, or had failed, become jobs.
JOBS = """
    INSERT INTO jobs (task, key, course_id, enrolment_id, arguments, revision, changed_at, due_at,
                      tries, done, total, note, error)
    SELECT 'send a score', CAST(column_id AS TEXT) || ':' || CAST(enrolment_id AS TEXT), course_id,
           enrolment_id, '{}', 0, :now, due_at, 0, 0, 0, '', error
    FROM outbox JOIN enrolments ON enrolments.id = enrolment_id
    WHERE due_at IS NOT NULL OR error IS NOT NULL
"""
SCORES = """
    INSERT INTO lms_scores (column_id, enrolment_id, sent, sent_at, is_compared)
    SELECT column_id, enrolment_id, sent, CASE WHEN due_at IS NULL AND error IS NULL THEN :now END,
           FALSE
    FROM outbox WHERE sent IS NOT NULL
"""


def owner(column: str, table: str) -> sa.ForeignKeyConstraint:
    name = f"fk_lms_scores_{column}"
    return sa.ForeignKeyConstraint([column], [f"{table}.id"], name=op.f(name), ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "lms_scores",
        sa.Column("column_id", sa.Integer(), nullable=False),
        sa.Column("enrolment_id", sa.Integer(), nullable=False),
        sa.Column("sent", sa.Text(), nullable=False),
        sa.Column("sent_at", sa.DateTime(timezone=True)),
        sa.Column("is_compared", sa.Boolean(), nullable=False),
        sa.Column("difference", sa.Text()),
        owner("column_id", "lms_columns"),
        owner("enrolment_id", "enrolments"),
        sa.PrimaryKeyConstraint("column_id", "enrolment_id", name=op.f("pk_lms_scores")),
    )
    op.create_index("ix_lms_scores_enrolment_id", "lms_scores", ["enrolment_id"])
    now = sa.bindparam("now", datetime.now(UTC), sa.DateTime(timezone=True))
    for statement in (JOBS, SCORES):
        op.execute(sa.text(statement).bindparams(now))
    op.drop_table("outbox")
    for name in ("columns_url", "grade_scopes"):
        op.add_column("lms_courses", sa.Column(name, sa.Text(), nullable=False, server_default=""))
