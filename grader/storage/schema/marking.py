"""Marking by staff. What is a student's hangs on their problem, and so goes wherever that goes."""

from sqlalchemy import JSON, Boolean, Column, Double, LargeBinary, Table, Text

from grader.storage.schema.columns import Moment, actor, created, metadata, owner, required, serial

# Never changed: a photo or PDF. An answer's text refers to it by `name`.
attachments = Table(
    "attachments",
    metadata,
    serial(),
    owner("problem_id", "problems", index=True),
    required("name", unique=True),
    created(),
    required("content", LargeBinary),
)

# How one written part is marked in one assignment. It begins as a copy of the spec's rubric.
rubrics = Table(
    "rubrics",
    metadata,
    owner("item_id", "items", primary_key=True),
    required("part", primary_key=True),
    required("starts_full", Boolean),
    required("hides_names", Boolean),
    required("lines", JSON),
)

# Append-only. The latest for an answer is in force; one without a score lifts the one before.
staff_marks = Table(
    "staff_marks",
    metadata,
    serial(),
    owner("submission_id", "submissions", index=True),
    required("part"),
    Column("score", Double),  # a share of the part
    required("is_ceiling", Boolean),  # whether earlier answers to the part may earn no more
    required("comment"),
    required("lines", JSON),  # those of the rubric that were chosen, as they read now
    required("adjustment", Double),  # a share that is added to theirs
    actor(),
    created(),
)

# Who is marking a written answer just now.
claims = Table(
    "claims",
    metadata,
    owner("problem_id", "problems", primary_key=True, autoincrement=False),
    required("part", primary_key=True),
    owner("account_id", "accounts", index=True),
    required("expires_at", Moment),
)

# A student's query about the mark of one part.
regrade_requests = Table(
    "regrade_requests",
    metadata,
    serial(),
    owner("problem_id", "problems", index=True),
    required("part"),
    required("text"),
    created(),
    Column("reply", Text),
    Column("replied_at", Moment),
    actor(),
    sqlite_autoincrement=True,
)
