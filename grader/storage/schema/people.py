"""Courses, the people in them, and the audit trail."""

from sqlalchemy import (
    Boolean,
    Column,
    ForeignKey,
    Index,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from grader.storage.schema.columns import actor, created, metadata, owner, required, serial

courses = Table(
    "courses",
    metadata,
    serial(),
    required("short_name", unique=True),
    required("title"),
    required("time_zone"),
    Column("join_code", Text, unique=True),
    created(),
    required("is_archived", Boolean, server_default=false()),
)

# One person in one course. A roster makes it without an account; its personal link attaches one.
enrolments = Table(
    "enrolments",
    metadata,
    serial(),
    owner("course_id", "courses"),
    Column("account_id", ForeignKey("accounts.id")),
    required("role"),
    required("login"),
    required("name"),
    required("first_name", default=""),
    required("last_name", default=""),
    required("email", default=""),
    required("student_id", default=""),
    required("lms_id", default=""),
    required("section", default=""),
    required("dropped", Boolean, default=False),
    # The names of the details that the person chose, or that we made up: "email login".
    required("unverified", server_default=""),
    UniqueConstraint("course_id", "login"),
    UniqueConstraint("account_id", "course_id"),
    sqlite_autoincrement=True,
)

# Two enrolments that look like one person, and that an instructor has said are two.
distinct_people = Table(
    "distinct_people",
    metadata,
    owner("enrolment_id", "enrolments", primary_key=True),
    owner("other_id", "enrolments", primary_key=True),
)

events = Table(
    "events",
    metadata,
    serial(),
    owner("course_id", "courses"),
    owner("enrolment_id", "enrolments", nullable=True, index=True),
    actor(),
    required("action"),
    required("detail"),
    created(),
    Index(None, "course_id", "action"),
    Index(None, "course_id", "id"),
)
