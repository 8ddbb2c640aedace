"""Add marking by staff: attachments, rubrics, staff's marks and regrade requests"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

MOMENT = sa.DateTime(timezone=True)


def required(name: str, kind: Any = sa.Text, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def owner(name: str, table: str, **options: Any) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, key, nullable=False, **options)


def serial() -> sa.Column[int]:
    return sa.Column("id", sa.Integer, primary_key=True)


def actor() -> sa.Column[int]:
    return sa.Column("actor_id", sa.Integer, sa.ForeignKey("accounts.id", ondelete="SET NULL"))


def upgrade() -> None:
    # SQLite reads a row's columns in order, so the large `state` has to stay last.
    on_sqlite = op.get_bind().engine.name == "sqlite"
    with op.batch_alter_table("standings", recreate="always" if on_sqlite else "never") as table:
        column = required("staff_answers", sa.JSON, server_default="[]")
        table.add_column(column, insert_before="state" if on_sqlite else None)
    op.create_table(
        "attachments",
        serial(),
        owner("problem_id", "problems", index=True),
        required("name", unique=True),
        required("created_at", MOMENT),
        required("content", sa.LargeBinary),
    )
    op.create_table(
        "rubrics",
        owner("item_id", "items", primary_key=True),
        required("part", primary_key=True),
        required("starts_full", sa.Boolean),
        required("hides_names", sa.Boolean),
        required("lines", sa.JSON),
    )
    op.create_table(
        "staff_marks",
        serial(),
        owner("submission_id", "submissions", index=True),
        required("part"),
        sa.Column("score", sa.Double),
        required("is_ceiling", sa.Boolean),
        required("comment"),
        required("lines", sa.JSON),
        required("adjustment", sa.Double),
        actor(),
        required("created_at", MOMENT),
    )
    op.create_table(
        "claims",
        owner("problem_id", "problems", primary_key=True, autoincrement=False),
        required("part", primary_key=True),
        owner("account_id", "accounts", index=True),
        required("expires_at", MOMENT),
    )
    op.create_table(
        "regrade_requests",
        serial(),
        owner("problem_id", "problems", index=True),
        required("part"),
        required("text"),
        required("created_at", MOMENT),
        sa.Column("reply", sa.Text),
        sa.Column("replied_at", MOMENT),
        actor(),
        sqlite_autoincrement=True,
    )
