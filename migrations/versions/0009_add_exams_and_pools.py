"""Add exams, pools, and problems that are drawn ahead"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

MOMENT = sa.DateTime(timezone=True)


def required(name: str, kind: Any, default: Any = None, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default, **options)


def owner(name: str, table: str, **options: Any) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, key, nullable=False, autoincrement=False, **options)


def upgrade() -> None:
    _add_columns()
    _let_guesses_be_empty()
    _create_tables()


def _add_columns() -> None:
    op.add_column("assignments", sa.Column("minutes", sa.Integer))
    op.add_column("assignments", required("access_code", sa.Text, ""))
    op.add_column("assignments", required("shuffled", sa.Boolean, sa.false()))
    op.add_column("assignments", required("manual_release", sa.Boolean, sa.false()))
    op.add_column("assignments", required("added_minutes", sa.Integer, "0"))
    op.add_column("assignments", sa.Column("released_at", MOMENT))
    op.add_column("items", sa.Column("pool", sa.Integer))
    op.add_column("items", sa.Column("take", sa.Integer))
    op.add_column("extensions", sa.Column("opens_at", MOMENT))
    op.add_column("extensions", required("extra_minutes", sa.Integer, "0"))


def _let_guesses_be_empty() -> None:
    """SQLite cannot alter a column, so a new one takes its place."""
    op.execute("ALTER TABLE assignments RENAME COLUMN guesses TO old_guesses")
    op.add_column("assignments", sa.Column("guesses", sa.Integer))
    op.execute("UPDATE assignments SET guesses = old_guesses")
    op.execute("ALTER TABLE assignments DROP COLUMN old_guesses")


def _create_tables() -> None:
    op.create_table(
        "sittings",
        owner("assignment_id", "assignments", primary_key=True),
        owner("enrolment_id", "enrolments", primary_key=True, index=True),
        required("started_at", MOMENT),
        sa.Column("finished_at", MOMENT),
        required("seen_at", MOMENT),
    )
    op.create_table(
        "accommodations",
        owner("enrolment_id", "enrolments", primary_key=True),
        required("time_percent", sa.Integer),
    )
    op.create_table(
        "saved_answers",
        owner("problem_id", "problems", primary_key=True),
        required("part", sa.Text, primary_key=True),
        required("text", sa.Text),
        required("saved_at", MOMENT),
        required("is_collected", sa.Boolean),
    )
    op.create_table(
        "spare_problems",
        sa.Column("id", sa.Integer, primary_key=True),
        owner("item_id", "items"),
        owner("version_id", "versions"),
        required("seed", sa.BigInteger),
        required("stored", sa.JSON),
        required("sheet", sa.JSON),
        sa.Index("ix_spare_problems_item_id_version_id", "item_id", "version_id"),
    )
