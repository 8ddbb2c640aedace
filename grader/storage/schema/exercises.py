"""A course's own exercises."""

from sqlalchemy import JSON, Boolean, Integer, LargeBinary, Table, UniqueConstraint

from grader.storage.schema.columns import Moment, created, metadata, owner, required, serial

# The pictures and networks beside specs, each stored once. A draft or a version lists its own in
# `files`, which maps a file's name to its digest.
spec_files = Table(
    "spec_files",
    metadata,
    required("digest", primary_key=True),
    owner("course_id", "courses", primary_key=True, index=True),
    required("size", Integer),
    required("data", LargeBinary),
)

drafts = Table(
    "drafts",
    metadata,
    owner("course_id", "courses", primary_key=True),
    required("name", primary_key=True),
    required("source"),
    required("saved_at", Moment),
    required("files", JSON, default={}),
    required("topic", default="other"),  # for a spec that names none
)

# Only the name ever changes. A built-in is copied here when it is assigned, so that an upgrade
# cannot alter it.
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
    required("files", JSON, default={}),
    required("advice", JSON, default=[]),  # what its check said about variety
    UniqueConstraint("course_id", "name", "number"),
)
