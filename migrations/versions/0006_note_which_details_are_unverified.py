"""Note which details of an enrolment are unverified, and which people are known to differ"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

STANDS_IN = "login IN (lower(email), lower(student_id), lms_id)"
FROM_LMS = "id IN (SELECT enrolment_id FROM lms_users)"
FROM_CANVAS = """id IN (SELECT enrolment_id FROM lms_users
    JOIN lms_courses ON lms_courses.id = lms_course_id WHERE product = 'canvas')"""
# Someone who joined by the link and has an id since then has been matched with a roster.
JOINED = """id IN (SELECT enrolment_id FROM events WHERE action = 'joined')
    AND student_id = '' AND lms_id = ''"""


def upgrade() -> None:
    op.add_column(
        "enrolments", sa.Column("unverified", sa.Text(), nullable=False, server_default="")
    )
    op.execute(f"""UPDATE enrolments SET unverified = trim(
        CASE WHEN {FROM_LMS} OR {JOINED} THEN 'email ' ELSE '' END
        || CASE WHEN {STANDS_IN} OR {JOINED} THEN 'login ' ELSE '' END
        || CASE WHEN {FROM_LMS} AND NOT {FROM_CANVAS} THEN 'student_id' ELSE '' END)""")
    op.create_table(
        "distinct_people",
        *(
            sa.Column(
                name,
                sa.Integer(),
                sa.ForeignKey(
                    "enrolments.id", ondelete="CASCADE", name=f"fk_distinct_people_{name}"
                ),
                nullable=False,
            )
            for name in ("enrolment_id", "other_id")
        ),
        sa.PrimaryKeyConstraint("enrolment_id", "other_id", name="pk_distinct_people"),
    )
