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
from grader.storage.schema.exams import accommodations, saved_answers, sittings, spare_problems
from grader.storage.schema.exercises import drafts, spec_files, versions
from grader.storage.schema.jobs import jobs
from grader.storage.schema.marking import (
    attachments,
    claims,
    regrade_requests,
    rubrics,
    staff_marks,
)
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
from grader.storage.schema.totals import assignment_categories, categories, excusals
from grader.storage.schema.work import (
    assignments,
    extensions,
    grants,
    items,
    kept_scores,
    later_marks,
    overrides,
    previewed_marks,
    problems,
    regrade_changes,
    regrades,
    standings,
    submissions,
)

__all__ = [
    "Moment",
    "Record",
    "accommodations",
    "accounts",
    "assignment_categories",
    "assignments",
    "attachments",
    "categories",
    "claims",
    "courses",
    "drafts",
    "enrolments",
    "events",
    "excusals",
    "extensions",
    "grants",
    "handshakes",
    "identities",
    "items",
    "jobs",
    "kept_scores",
    "later_marks",
    "links",
    "lms_columns",
    "lms_courses",
    "lms_scores",
    "lms_users",
    "metadata",
    "overrides",
    "platforms",
    "previewed_marks",
    "problems",
    "receipts",
    "regrade_changes",
    "regrade_requests",
    "regrades",
    "rubrics",
    "saved_answers",
    "secrets",
    "sign_ins",
    "sittings",
    "spare_problems",
    "spec_files",
    "staff_marks",
    "standings",
    "submissions",
    "throttles",
    "versions",
]
