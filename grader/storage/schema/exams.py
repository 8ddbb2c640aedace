"""Sittings of exams, the answers saved during them, and problems that are drawn ahead."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Index, Integer, Table

from grader.storage.schema.columns import Moment, metadata, owner, required, serial

# A student has pressed Start. When their time runs out follows from their terms.
sittings = Table(
    "sittings",
    metadata,
    owner("assignment_id", "assignments", primary_key=True),
    owner("enrolment_id", "enrolments", primary_key=True, index=True),
    required("started_at", Moment),
    Column("finished_at", Moment),  # if they handed in before their time ran out
    required("seen_at", Moment),  # when their browser was last in contact
)

# A student's share of every time limit in the course: 150 is time and a half.
accommodations = Table(
    "accommodations",
    metadata,
    owner("enrolment_id", "enrolments", primary_key=True),
    required("time_percent", Integer),
)

# The latest text in each of a problem's boxes during a sitting.
saved_answers = Table(
    "saved_answers",
    metadata,
    owner("problem_id", "problems", primary_key=True),
    required("part", primary_key=True),
    required("text"),
    required("saved_at", Moment),
    required("is_collected", Boolean),  # whether the end of the sitting has dealt with it
)

# Problems that belong to nobody yet. Issuing one moves it to `problems`.
spare_problems = Table(
    "spare_problems",
    metadata,
    serial(),
    owner("item_id", "items"),
    owner("version_id", "versions"),
    required("seed", BigInteger),
    required("stored", JSON),
    required("sheet", JSON),
    Index(None, "item_id", "version_id"),
)
