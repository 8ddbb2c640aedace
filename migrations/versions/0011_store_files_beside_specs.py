"""Store files beside specs"""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "spec_files",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["course_id"], ["courses.id"], name=op.f("fk_spec_files_course_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", "course_id", name=op.f("pk_spec_files")),
    )
    op.create_index(op.f("ix_spec_files_course_id"), "spec_files", ["course_id"])
    op.add_column("drafts", sa.Column("files", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("drafts", sa.Column("topic", sa.Text(), nullable=False, server_default="other"))
    op.add_column("versions", sa.Column("files", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("versions", sa.Column("advice", sa.JSON(), nullable=False, server_default="[]"))
