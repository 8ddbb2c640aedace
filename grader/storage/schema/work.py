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
    false,
    true,
)

from grader.storage.schema.columns import Moment, actor, created, metadata, owner, required, serial

assignments = Table(
    "assignments",
    metadata,
    serial(),
    owner("course_id", "courses", index=True),
    required("title"),
    required("instructions", server_default=""),  # Markdown
    required("counts", Boolean, server_default=true()),  # towards the total
    Column("position", Integer),  # those without one come last, by due time
    Column("original_id", Integer),  # in a copied course: the first of its line of copies
    Column("opens_at", Moment),
    Column("due_at", Moment),
    Column("closes_at", Moment),
    required("late_percent", Integer),
    Column("attempts", Integer),
    Column("guesses", Integer),
    Column("draws", Integer),
    required("feedback"),
    required("hints"),
    required("solutions"),
    Column("minutes", Integer),
    required("access_code", server_default=""),
    required("shuffled", Boolean, server_default=false()),
    required("manual_release", Boolean, server_default=false()),
    # What happened at an exam. Unlike the rules above, a copy of it starts without these.
    required("added_minutes", Integer, server_default="0"),
    Column("released_at", Moment),
    sqlite_autoincrement=True,
)

# An exercise in an assignment. New problems are drawn from its version.
items = Table(
    "items",
    metadata,
    serial(),
    owner("assignment_id", "assignments", index=True),
    owner("version_id", "versions", index=True),
    required("position", Integer),
    required("points", Double),
    required("given", JSON, default=list),  # the parts for which everyone has full marks
    Column("pool", Integer),  # its number within the assignment
    Column("take", Integer),  # how many of that pool's exercises each student gets
    sqlite_autoincrement=True,
)

# Append-only. A student's latest holds all that they have been granted.
extensions = Table(
    "extensions",
    metadata,
    serial(),
    owner("assignment_id", "assignments", index=True),
    owner("enrolment_id", "enrolments"),
    Column("due_at", Moment),
    Column("closes_at", Moment),
    required("extra_attempts", Integer),
    Column("opens_at", Moment),  # with `due_at`, a window that replaces an exam's own
    required("extra_minutes", Integer, server_default="0"),
    created(),
    Index(None, "enrolment_id", "assignment_id"),
)

# Append-only: each time that a student, or with no enrolment the class, got more time or attempts.
grants = Table(
    "grants",
    metadata,
    serial(),
    owner("assignment_id", "assignments", index=True),
    owner("enrolment_id", "enrolments", nullable=True),
    Column("was_due_at", Moment),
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

# A regrade is previewed first, and may never be applied.
regrades = Table(
    "regrades",
    metadata,
    serial(),
    owner("item_id", "items", index=True),
    owner("version_id", "versions"),
    required("may_fall", Boolean, default=False),
    actor(),
    created(),
    required("given", JSON, default=list),
    Column("follows_id", ForeignKey("regrades.id")),  # the one that left these students out
    Column("previewed_at", Moment),
    required("unfit", JSON, default=dict),  # for each reason, the problems that keep their marks
    Column("applied_at", Moment),
    Column("finished_at", Moment),
)

# The points that a regrade's preview showed for a student.
regrade_changes = Table(
    "regrade_changes",
    metadata,
    owner("regrade_id", "regrades", primary_key=True),
    owner("enrolment_id", "enrolments", primary_key=True, index=True),
    Column("before", Double),
    Column("after", Double),
    required("is_overridden", Boolean),
    required("is_applied", Boolean, default=False),
)

# What the latest preview found for a problem, so that applying need not mark it again.
previewed_marks = Table(
    "previewed_marks",
    metadata,
    owner("problem_id", "problems", primary_key=True),
    owner("regrade_id", "regrades", index=True),
    required("revision", Integer),  # of the standing that was read
    required("marks", JSON),  # of the submissions where they change, and likewise their lines
    required("lines", JSON),
    required("standing", JSON),  # its new columns
)

# Where a problem stands. The columns from `timeline` on are a cache of its submissions and marks.
# Every write raises `revision`, so that of two writers who started from the same row, the second
# notices and starts again.
standings = Table(
    "standings",
    metadata,
    owner("problem_id", "problems", primary_key=True),
    required("revision", Integer, default=0),
    owner("key_version_id", "versions"),
    required("limited_until", Double, default=0.0),  # for the rate limit on submissions
    Column("solution_shown_at", Moment),
    required("by_student", Boolean, default=False),  # whether they submitted while a student
    required("timeline", JSON),
    required("score", Double),
    required("efforts", JSON),
    required("submitted", Integer),
    Column("submitted_at", Double),
    required("answered", Integer),
    required("asked", Integer),
    required("is_waiting", Boolean),
    required("staff_answers", JSON, server_default="[]"),
    required("state", JSON),  # last, since SQLite reads a row's columns in order
)

# Append-only. `answers` is the raw text; `score` is what the problem stood at afterwards. Only
# `lines` changes: it caches what became of each part by the marks in force, as `standings` does.
submissions = Table(
    "submissions",
    metadata,
    serial(),
    owner("problem_id", "problems"),
    required("form_key"),
    required("received_at", Moment),
    required("withheld", Boolean),
    required("score", Double),
    required("refused", JSON),
    required("answers", JSON),
    required("marks", JSON),
    required("unmarked", Boolean, server_default=false()),
    required("lines", JSON, server_default="[]"),
    UniqueConstraint("problem_id", "form_key"),
    Index(None, "problem_id", "id"),
)

# Append-only: a submission's marks, from a regrade, a job or staff. The latest are in force.
later_marks = Table(
    "later_marks",
    metadata,
    serial(),
    owner("submission_id", "submissions", index=True),
    owner("regrade_id", "regrades", nullable=True, index=True),
    required("marks", JSON),
    actor(),
    created(),
)

# Append-only. The latest counts; one without a share lifts the one before.
kept_scores = Table(
    "kept_scores",
    metadata,
    serial(),
    owner("enrolment_id", "enrolments"),
    owner("item_id", "items", index=True),
    Column("share", Double),
    required("reason"),
    Column("instead_of", Double),
    created(),
    Index(None, "enrolment_id", "item_id"),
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
