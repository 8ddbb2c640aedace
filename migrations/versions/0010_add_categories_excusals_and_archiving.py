"""Add categories, excusals and archiving"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def owner(name: str, table: str, **options: bool) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, key, nullable=False, **options)  # type: ignore[arg-type]


def upgrade() -> None:
    archived = sa.Column("is_archived", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("courses", archived)
    for column in (
        sa.Column("instructions", sa.Text, nullable=False, server_default=""),
        sa.Column("counts", sa.Boolean, nullable=False, server_default=sa.true()),
        sa.Column("position", sa.Integer),
        sa.Column("original_id", sa.Integer),
    ):
        op.add_column("assignments", column)
    op.create_table(
        "categories",
        sa.Column("id", sa.Integer, primary_key=True),
        owner("course_id", "courses", index=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("weight", sa.Double, nullable=False),
        sa.Column("drops", sa.Integer, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "assignment_categories",
        owner("assignment_id", "assignments", primary_key=True, autoincrement=False),
        owner("category_id", "categories"),
    )
    op.create_table(
        "excusals",
        sa.Column("id", sa.Integer, primary_key=True),
        owner("enrolment_id", "enrolments", index=True),
        owner("assignment_id", "assignments"),
        sa.Column("is_excused", sa.Boolean, nullable=False),
        sa.Column("actor_id", sa.Integer, sa.ForeignKey("accounts.id", ondelete="SET NULL")),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    )
