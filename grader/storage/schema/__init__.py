"""The tables. A change here needs a migration; a test compares the two."""

from grader.storage.schema.campus import (
    handshakes,
    lms_columns,
    lms_courses,
    lms_scores,
    lms_users,
    platforms,
)
from grader.storage.schema.columns import Moment, Record, metadata
from grader.storage.schema.exercises import drafts, versions
from grader.storage.schema.jobs import jobs
from grader.storage.schema.people import courses, enrolments, events
from grader.storage.schema.signing_in import (
    accounts,
    identities,
    links,
    receipts,
    secrets,
    sign_ins,
    throttles,
)
from grader.storage.schema.work import (
    assignments,
    extensions,
    items,
    overrides,
    problems,
    regrades,
    remarks,
    standings,
    submissions,
)

__all__ = [
    "Moment",
    "Record",
    "accounts",
    "assignments",
    "courses",
    "drafts",
    "enrolments",
    "events",
    "extensions",
    "handshakes",
    "identities",
    "items",
    "jobs",
    "links",
    "lms_columns",
    "lms_courses",
    "lms_scores",
    "lms_users",
    "metadata",
    "overrides",
    "platforms",
    "problems",
    "receipts",
    "regrades",
    "remarks",
    "secrets",
    "sign_ins",
    "standings",
    "submissions",
    "throttles",
    "versions",
]
