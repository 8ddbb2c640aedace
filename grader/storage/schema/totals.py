"""What a course's totals follow from, apart from the scores."""

from sqlalchemy import Boolean, Double, Integer, Table

from grader.storage.schema.columns import actor, created, metadata, owner, required, serial

categories = Table(
    "categories",
    metadata,
    serial(),
    owner("course_id", "courses", index=True),
    required("name"),
    required("weight", Double),
    required("drops", Integer),  # how many of a student's lowest scores are left out
    sqlite_autoincrement=True,
)

# An assignment without a row here is in its course's first category.
assignment_categories = Table(
    "assignment_categories",
    metadata,
    owner("assignment_id", "assignments", primary_key=True, autoincrement=False),
    owner("category_id", "categories"),
)

# Append-only. The latest counts.
excusals = Table(
    "excusals",
    metadata,
    serial(),
    owner("enrolment_id", "enrolments", index=True),
    owner("assignment_id", "assignments", index=True),
    required("is_excused", Boolean),
    actor(),
    created(),
)
