"""Call members enrolments"""

from alembic import op

revision = "0003"
down_revision = "0002"

REFERRING = ("links", "extensions", "problems", "overrides", "events", "lms_users", "outbox")
INDEXES = [
    ("links", ["member_id"]),
    ("overrides", ["member_id", "item_id"]),
    ("events", ["member_id"]),
    ("outbox", ["member_id"]),
]
UNIQUE = [
    ("members", ["course_id", "login"]),
    ("members", ["account_id", "course_id"]),
    ("problems", ["member_id", "item_id", "number"]),
    ("lms_users", ["member_id", "lms_course_id"]),
]


def renamed(name: str) -> str:
    return name.replace("member", "enrolment")


def upgrade() -> None:
    op.rename_table("members", "enrolments")
    for table in REFERRING:
        op.execute(f"ALTER TABLE {table} RENAME COLUMN member_id TO enrolment_id")
    for table, columns in INDEXES:
        name = "_".join(["ix", table, *columns])
        op.drop_index(name, table)
        op.create_index(renamed(name), table, [renamed(column) for column in columns])
    for table, columns in UNIQUE:
        name = "_".join(["uq", table, *columns])
        options = {"sqlite_autoincrement": table == "members"}
        with op.batch_alter_table(renamed(table), table_kwargs=options) as batch:
            batch.drop_constraint(name, type_="unique")
            batch.create_unique_constraint(renamed(name), [renamed(column) for column in columns])
