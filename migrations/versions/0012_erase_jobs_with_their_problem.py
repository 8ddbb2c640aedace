"""Erase jobs with their problem"""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    with op.batch_alter_table("jobs", table_kwargs={"sqlite_autoincrement": True}) as jobs:
        jobs.add_column(sa.Column("problem_id", sa.Integer))
        jobs.create_foreign_key(
            "fk_jobs_problem_id", "problems", ["problem_id"], ["id"], ondelete="CASCADE"
        )
        jobs.create_index("ix_jobs_problem_id", ["problem_id"])
