"""A course's own exercises."""

from sqlalchemy import (
    Boolean,
    Integer,
    Table,
    UniqueConstraint,
)

from grader.storage.schema.columns import Moment, created, metadata, owner, required, serial

drafts = Table(
    "drafts",
    metadata,
    owner("course_id", "courses", primary_key=True),
    required("name", primary_key=True),
    required("source"),
    required("saved_at", Moment),
)

# Never changed. A built-in is copied here when it is assigned, so an upgrade cannot alter it.
versions = Table(
    "versions",
    metadata,
    serial(),
    owner("course_id", "courses"),
    required("name"),
    required("number", Integer),
    required("built_in", Boolean),
    required("title"),
    required("topic"),
    required("source"),
    created(),
    UniqueConstraint("course_id", "name", "number"),
)
