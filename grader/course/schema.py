"""The tables. A change here needs a migration; a test compares the two."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Row,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)

from grader.course import clock

Record = Row[*tuple[Any, ...]]

# Named constraints can be altered by later migrations, on SQLite too.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class Moment(TypeDecorator[datetime]):
    """An aware time. SQLite keeps no zone, so every value is stored in UTC."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value if value is None or value.tzinfo else value.replace(tzinfo=UTC)


def serial() -> Column[int]:
    """Where an id stands in addresses, `sqlite_autoincrement` keeps it from being used again."""
    return Column("id", Integer, primary_key=True)


def owner(name: str, table: str, **options: Any) -> Column[int]:
    """The row that this one belongs to, and is erased with."""
    options.setdefault("nullable", False)
    return Column(name, ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


def actor() -> Column[int]:
    """Who did it; empty for the command line, and once that account is erased."""
    return Column("actor_id", ForeignKey("accounts.id", ondelete="SET NULL"))


def required(name: str, kind: Any = Text, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def created() -> Column[datetime]:
    return required("created_at", Moment, default=clock.now)


secrets = Table("secrets", metadata, required("name", primary_key=True), required("value"))

accounts = Table(
    "accounts",
    metadata,
    serial(),
    required("login", unique=True),
    required("name"),
    required("rank"),
    Column("password_hash", Text),
    created(),
    sqlite_autoincrement=True,
)

# Who an account is to a sign-on provider or a learning platform.
identities = Table(
    "identities",
    metadata,
    required("issuer", primary_key=True),
    required("subject", primary_key=True),
    owner("account_id", "accounts", index=True),
)

sign_ins = Table(
    "sign_ins",
    metadata,
    required("token_hash", primary_key=True),
    owner("account_id", "accounts", index=True),
    required("expires_at", Moment, index=True),
)

throttles = Table(
    "throttles",
    metadata,
    required("key", primary_key=True),
    required("paced_until", Double, index=True),
)

courses = Table(
    "courses",
    metadata,
    serial(),
    required("short_name", unique=True),
    required("title"),
    required("time_zone"),
    Column("join_code", Text, unique=True),
    created(),
)

# A place in a course. A roster makes it without an account; its personal link attaches one.
members = Table(
    "members",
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
    UniqueConstraint("course_id", "login"),
    UniqueConstraint("account_id", "course_id"),
    sqlite_autoincrement=True,
)

links = Table(
    "links",
    metadata,
    required("token_hash", primary_key=True),
    required("purpose"),
    owner("member_id", "members", nullable=True, index=True),
    owner("account_id", "accounts", nullable=True, index=True),
    owner("maker_id", "accounts", nullable=True),
    required("expires_at", Moment),
)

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
    owner("member_id", "members", primary_key=True),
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
    owner("member_id", "members"),
    owner("item_id", "items", index=True),
    required("number", Integer),
    owner("version_id", "versions"),
    required("seed", BigInteger),
    created(),
    required("stored", JSON),
    required("sheet", JSON),
    UniqueConstraint("member_id", "item_id", "number"),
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
    owner("member_id", "members"),
    owner("item_id", "items"),
    Column("points", Double),
    required("out_of", Double),  # what the exercise was worth at the time
    required("reason"),
    actor(),
    created(),
    Index(None, "member_id", "item_id"),
)

events = Table(
    "events",
    metadata,
    serial(),
    owner("course_id", "courses"),
    owner("member_id", "members", nullable=True, index=True),
    actor(),
    required("action"),
    required("detail"),
    created(),
    Index(None, "course_id", "action"),
)

# A sign-in that is under way at a provider or a platform, and the browser that began it.
handshakes = Table(
    "handshakes",
    metadata,
    required("token_hash", primary_key=True),
    required("browser_hash"),
    required("step"),
    required("notes", JSON),
    required("expires_at", Moment, index=True),
)

# A learning management system (LMS) that the administrator has registered.
platforms = Table(
    "platforms",
    metadata,
    serial(),
    required("name"),
    required("issuer"),
    required("client_id"),
    required("deployments", JSON),
    required("auth_url"),
    required("token_url"),
    required("keys_url"),
    required("audience"),
    required("service_hosts", JSON),
    UniqueConstraint("issuer", "client_id"),
)

# A course in an LMS, connected to one of ours. Several sections may share ours.
lms_courses = Table(
    "lms_courses",
    metadata,
    serial(),
    owner("platform_id", "platforms"),
    required("deployment"),
    required("context"),
    owner("course_id", "courses", index=True),
    required("title"),
    required("product"),
    required("roster_url"),
    UniqueConstraint("platform_id", "deployment", "context"),
)

# Who a member is in an LMS course, and the role that it last gave them.
lms_users = Table(
    "lms_users",
    metadata,
    owner("lms_course_id", "lms_courses", primary_key=True),
    required("subject", primary_key=True),
    owner("member_id", "members"),
    required("role"),
    UniqueConstraint("member_id", "lms_course_id"),
)

# A column of an LMS gradebook (a line item) that takes an assignment's scores.
lms_columns = Table(
    "lms_columns",
    metadata,
    serial(),
    owner("lms_course_id", "lms_courses"),
    owner("assignment_id", "assignments", index=True),
    required("url"),
    UniqueConstraint("lms_course_id", "url"),
)

# One student's cell in such a column. It waits to be sent while it has a `due_at`.
outbox = Table(
    "outbox",
    metadata,
    owner("column_id", "lms_columns", primary_key=True),
    owner("member_id", "members", primary_key=True, index=True),
    required("revision", Integer, default=0),
    Column("due_at", Moment, index=True),
    Column("leased_until", Moment),
    required("tries", Integer, default=0),
    Column("error", Text),
    Column("sent", Text),  # the score that the LMS has or, if "?", may have
)
