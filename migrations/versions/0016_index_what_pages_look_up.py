"""Index what pages look up

Without these, a page of one course read the rows of every course.
"""

from alembic import op

revision = "0016"
down_revision = "0015"

INDEXES = [
    ("events", ["course_id", "id"]),
    ("excusals", ["assignment_id"]),
    ("extensions", ["assignment_id"]),
    ("items", ["version_id"]),
    ("kept_scores", ["item_id"]),
    ("regrades", ["item_id"]),
]


def upgrade() -> None:
    for table, columns in INDEXES:
        op.create_index("_".join(["ix", table, *columns]), table, columns)
