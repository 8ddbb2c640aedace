"""Learning platforms and single sign-on."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Table,
    Text,
    UniqueConstraint,
)

from grader.storage.schema.columns import Moment, metadata, owner, required, serial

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
    required("columns_url", server_default=""),
    required("grade_scopes", server_default=""),  # what we may do in its gradebook
    UniqueConstraint("platform_id", "deployment", "context"),
)

# Who an enrolment is in an LMS course, and the role that it last gave them.
lms_users = Table(
    "lms_users",
    metadata,
    owner("lms_course_id", "lms_courses", primary_key=True),
    required("subject", primary_key=True),
    owner("enrolment_id", "enrolments"),
    required("role"),
    UniqueConstraint("enrolment_id", "lms_course_id"),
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

# One student's cell in such a column, from the first try to send it a score.
lms_scores = Table(
    "lms_scores",
    metadata,
    owner("column_id", "lms_columns", primary_key=True),
    owner("enrolment_id", "enrolments", primary_key=True, index=True),
    required("sent"),  # the score that the LMS accepted or, if "?", unknown
    Column("sent_at", Moment),
    required("is_compared", Boolean, default=False),
    Column("difference", Text),  # what the LMS showed when it was read back, if not `sent`
)
