"""The job queue."""

from sqlalchemy import JSON, Column, Index, Integer, Table, Text, UniqueConstraint

from grader.storage.schema.columns import Moment, metadata, owner, required, serial

# A job is unfinished while it has a `due_at`. A finished one has failed if it has an `error`.
jobs = Table(
    "jobs",
    metadata,
    serial(),
    required("task"),
    Column("key", Text),
    owner("course_id", "courses", nullable=True, index=True),
    owner("enrolment_id", "enrolments", nullable=True, index=True),
    owner("problem_id", "problems", nullable=True, index=True),
    required("arguments", JSON),
    required("revision", Integer, default=0),  # how often it was asked for again
    required("changed_at", Moment),
    Column("due_at", Moment),
    Column("lease", Text),  # a random token, held by the worker that is running the job
    Column("leased_until", Moment),
    required("tries", Integer, default=0),
    required("done", Integer, default=0),
    required("total", Integer, default=0),
    required("note", default=""),
    Column("result", JSON(none_as_null=True)),
    Column("error", Text),
    UniqueConstraint("task", "key"),
    Index(None, "task", "due_at"),
    Index(None, "leased_until"),
    sqlite_autoincrement=True,
)
