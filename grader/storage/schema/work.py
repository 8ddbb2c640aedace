"""Assignments, and the work done on them."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    UniqueConstraint,
)

from grader.storage.schema.columns import Moment, actor, created, metadata, owner, required, serial

assignments = Table(
    "assignments",
    metadata,
    serial(),
    owner("course_id", "courses", index=True),
    required("title"),
    Column("opens_at", Moment),
    Column("due_at", Moment),
    Column("closes_at", Moment),
    required("late_percent", Integer),
    Column("attempts", Integer),
    required("guesses", Integer),
    Column("draws", Integer),
    required("feedback"),
    required("hints"),
    required("solutions"),
    sqlite_autoincrement=True,
)

# An exercise in an assignment. New problems are drawn from its version.
items = Table(
    "items",
    metadata,
    serial(),
    owner("assignment_id", "assignments", index=True),
    owner("version_id", "versions"),
    required("position", Integer),
    required("points", Double),
    sqlite_autoincrement=True,
)

extensions = Table(
    "extensions",
    metadata,
    owner("assignment_id", "assignments", primary_key=True),
    owner("enrolment_id", "enrolments", primary_key=True),
    Column("due_at", Moment),
    Column("closes_at", Moment),
    required("extra_attempts", Integer),
    created(),
)

# Never changed: the problem as it was issued.
problems = Table(
    "problems",
    metadata,
    serial(),
    owner("enrolment_id", "enrolments"),
    owner("item_id", "items", index=True),
    required("number", Integer),
    owner("version_id", "versions"),
    required("seed", BigInteger),
    created(),
    required("stored", JSON),
    required("sheet", JSON),
    UniqueConstraint("enrolment_id", "item_id", "number"),
)

regrades = Table(
    "regrades",
    metadata,
    serial(),
    owner("item_id", "items"),
    owner("version_id", "versions"),
    required("may_fall", Boolean),
    actor(),
    created(),
)

# Where a problem stands after its submissions. Every write raises `revision`, so that of two
# writers who started from the same row, the second notices and starts again.
standings = Table(
    "standings",
    metadata,
    owner("problem_id", "problems", primary_key=True),
    required("revision", Integer, default=0),
    owner("key_version_id", "versions"),
    Column("regrade_id", ForeignKey("regrades.id")),
    required("submitted", Integer, default=0),
    required("score", Double, default=0.0),
    required("on_time", Double, default=0.0),
    required("kept", Double, default=0.0),
    required("credit", Double, default=0.0),
    required("paced_until", Double, default=0.0),
    Column("solution_shown_at", Moment),
    required("parts", JSON, default=dict),
)

# Append-only. `answers` is the raw text; `score` is the problem's score after this submission.
submissions = Table(
    "submissions",
    metadata,
    serial(),
    owner("problem_id", "problems"),
    required("form_key"),
    required("received_at", Moment),
    required("blind", Boolean),
    required("score", Double),
    required("refused", JSON),
    required("answers", JSON),
    required("marks", JSON),
    UniqueConstraint("problem_id", "form_key"),
    Index(None, "problem_id", "id"),
)

# What a regrade made of a submission, where that differs from how it was first marked.
remarks = Table(
    "remarks",
    metadata,
    owner("submission_id", "submissions", primary_key=True),
    owner("regrade_id", "regrades", primary_key=True),
    required("score", Double),
    required("marks", JSON),
)

# Append-only. The latest counts; one without points lifts the override.
overrides = Table(
    "overrides",
    metadata,
    serial(),
    owner("enrolment_id", "enrolments"),
    owner("item_id", "items"),
    Column("points", Double),
    required("out_of", Double),  # what the exercise was worth at the time
    required("reason"),
    actor(),
    created(),
    Index(None, "enrolment_id", "item_id"),
)
