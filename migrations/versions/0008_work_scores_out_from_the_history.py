"""Work scores out from the history

No score changes here. Where the new rules would give another, a row of `kept_scores` holds the old.
The cache in `standings` is filled by the program's own reading of a history, as it is at any time.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from math import inf
from typing import Any

import sqlalchemy as sa
from alembic import op

from grader.scoring.marks import UNREAD, Marks
from grader.scoring.score import NOISE, Deadline, Progress, Reason, score
from grader.scoring.standing import Standing, Submission
from grader.scoring.stored import to_columns

revision = "0008"
down_revision = "0007"

REPLACED = ("standings", "extensions", "remarks")
BATCH = 50  # people
MOMENT = sa.DateTime(timezone=True)
CACHE: dict[str, Any] = {
    "timeline": sa.JSON,
    "score": sa.Double,
    "efforts": sa.JSON,
    "submitted": sa.Integer,
    "submitted_at": sa.Double,
    "answered": sa.Integer,
    "asked": sa.Integer,
    "is_waiting": sa.Boolean,
    "state": sa.JSON,
}


def upgrade() -> None:
    for table in REPLACED:
        op.execute(f"CREATE TABLE old_{table} AS SELECT * FROM {table}")
        op.drop_table(table)
    op.create_index("ix_old_standings", "old_standings", ["problem_id"])
    op.create_index("ix_old_remarks", "old_remarks", ["submission_id"])
    _alter_tables()
    _create_tables()
    _copy_history()
    _fill_standings()
    for table in REPLACED:
        op.drop_table(f"old_{table}")


def required(name: str, kind: Any, default: Any = None, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default, **options)


def owner(name: str, table: str, nullable: bool = False, **options: Any) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.Integer, key, nullable=nullable, **options)


def serial() -> sa.Column[int]:
    return sa.Column("id", sa.Integer, primary_key=True)


def _alter_tables() -> None:
    op.drop_index("ix_throttles_paced_until", "throttles")
    op.execute("ALTER TABLE throttles RENAME COLUMN paced_until TO limited_until")
    op.create_index("ix_throttles_limited_until", "throttles", ["limited_until"])
    op.add_column("items", required("given", sa.JSON, "[]"))
    op.execute("ALTER TABLE submissions RENAME COLUMN blind TO withheld")
    op.add_column("submissions", required("unmarked", sa.Boolean, sa.false()))
    op.execute("UPDATE submissions SET unmarked = true WHERE CAST(marks AS TEXT) = '{}'")
    with op.batch_alter_table("regrades") as regrades:
        regrades.add_column(required("given", sa.JSON, "[]"))
        regrades.add_column(sa.Column("follows_id", sa.Integer))
        regrades.create_foreign_key("fk_regrades_follows_id", "regrades", ["follows_id"], ["id"])
        regrades.add_column(required("unfit", sa.JSON, "{}"))
        for name in ("previewed_at", "applied_at", "finished_at"):
            regrades.add_column(sa.Column(name, MOMENT))
    op.execute(
        "UPDATE regrades SET previewed_at = created_at, applied_at = created_at, "
        "finished_at = created_at"
    )


def _create_tables() -> None:
    op.create_table(
        "extensions",
        serial(),
        owner("assignment_id", "assignments"),
        owner("enrolment_id", "enrolments"),
        sa.Column("due_at", MOMENT),
        sa.Column("closes_at", MOMENT),
        required("extra_attempts", sa.Integer),
        required("created_at", MOMENT),
        sa.Index("ix_extensions_enrolment_id_assignment_id", "enrolment_id", "assignment_id"),
    )
    op.create_table(
        "grants",
        serial(),
        owner("assignment_id", "assignments", index=True),
        owner("enrolment_id", "enrolments", nullable=True),
        sa.Column("was_due_at", MOMENT),
        required("created_at", MOMENT),
    )
    op.create_table(
        "regrade_changes",
        owner("regrade_id", "regrades", primary_key=True),
        owner("enrolment_id", "enrolments", primary_key=True, index=True),
        sa.Column("before", sa.Double),
        sa.Column("after", sa.Double),
        required("is_overridden", sa.Boolean),
        required("is_applied", sa.Boolean),
    )
    op.create_table(
        "previewed_marks",
        owner("problem_id", "problems", primary_key=True, autoincrement=False),
        owner("regrade_id", "regrades", index=True),
        required("revision", sa.Integer),
        required("marks", sa.JSON),
    )
    op.create_table(
        "standings",
        owner("problem_id", "problems", primary_key=True, autoincrement=False),
        required("revision", sa.Integer),
        owner("key_version_id", "versions"),
        required("limited_until", sa.Double),
        sa.Column("solution_shown_at", MOMENT),
        required("by_student", sa.Boolean),
        *(sa.Column(name, kind, nullable=name == "submitted_at") for name, kind in CACHE.items()),
    )
    op.create_table(
        "later_marks",
        serial(),
        owner("submission_id", "submissions", index=True),
        owner("regrade_id", "regrades", nullable=True, index=True),
        required("marks", sa.JSON),
        sa.Column("actor_id", sa.Integer, sa.ForeignKey("accounts.id", ondelete="SET NULL")),
        required("created_at", MOMENT),
    )
    op.create_table(
        "kept_scores",
        serial(),
        owner("enrolment_id", "enrolments"),
        owner("item_id", "items"),
        sa.Column("share", sa.Double),
        required("reason", sa.Text),
        sa.Column("instead_of", sa.Double),
        required("created_at", MOMENT),
        sa.Index("ix_kept_scores_enrolment_id_item_id", "enrolment_id", "item_id"),
    )


def _copy_history() -> None:
    columns = "assignment_id, enrolment_id, due_at, closes_at, extra_attempts, created_at"
    op.execute(f"INSERT INTO extensions ({columns}) SELECT {columns} FROM old_extensions")
    into = "INSERT INTO later_marks (submission_id, regrade_id, marks, actor_id, created_at)"
    op.execute(
        f"{into} SELECT m.submission_id, r.id, m.marks, r.actor_id, r.created_at "
        "FROM old_remarks m JOIN regrades r ON r.id = m.regrade_id ORDER BY r.id, m.submission_id"
    )
    # A regrade that restored a submission's first marks said so by storing nothing.
    op.execute(
        f"{into} SELECT s.id, r.id, s.marks, r.actor_id, r.created_at FROM submissions s "
        "JOIN old_standings t ON t.problem_id = s.problem_id "
        "JOIN regrades r ON r.id = t.regrade_id "
        "WHERE (SELECT max(regrade_id) FROM old_remarks WHERE submission_id = s.id) < r.id"
    )


def _query(sql: str, **types: Any) -> Any:
    return sa.text(sql).bindparams(sa.bindparam("people", expanding=True)).columns(**types)


PROBLEMS = _query(
    """SELECT p.id, p.enrolment_id, p.item_id, p.number, p.sheet, t.revision, t.key_version_id,
      t.paced_until, t.solution_shown_at, t.parts, t.credit, t.kept, t.submitted, a.due_at,
      a.late_percent, x.due_at AS extended_due_at, r.created_at AS regraded_at,
      e.role = 'student' OR EXISTS (
        SELECT 1 FROM events v WHERE v.enrolment_id = e.id AND v.detail LIKE '%role: %'
      ) AS by_student
    FROM problems p JOIN old_standings t ON t.problem_id = p.id
      JOIN enrolments e ON e.id = p.enrolment_id
      JOIN items i ON i.id = p.item_id JOIN assignments a ON a.id = i.assignment_id
      LEFT JOIN extensions x ON x.assignment_id = a.id AND x.enrolment_id = e.id
      LEFT JOIN regrades r ON r.id = t.regrade_id
    WHERE e.id IN :people ORDER BY p.number""",
    sheet=sa.JSON,
    parts=sa.JSON,
    by_student=sa.Boolean,
    **dict.fromkeys(["solution_shown_at", "due_at", "extended_due_at", "regraded_at"], MOMENT),
)
SUBMISSIONS = _query(
    """SELECT s.problem_id, s.id, s.received_at, s.answers, s.refused, s.withheld, s.unmarked,
      s.score AS first_score, coalesce(m.marks, s.marks) AS marks,
      coalesce(m.score, s.score) AS score, m.regrade_id
    FROM submissions s JOIN problems p ON p.id = s.problem_id
      JOIN old_standings t ON t.problem_id = p.id
      LEFT JOIN old_remarks m ON m.submission_id = s.id AND m.regrade_id = t.regrade_id
    WHERE p.enrolment_id IN :people ORDER BY s.id""",
    received_at=MOMENT,
    **dict.fromkeys(["answers", "refused", "marks"], sa.JSON),
    **dict.fromkeys(["withheld", "unmarked"], sa.Boolean),
)


def _fill_standings() -> None:
    db, tables = op.get_bind(), sa.MetaData()
    tables.reflect(db, only=["standings", "later_marks", "kept_scores"])
    people = db.scalars(sa.text("SELECT DISTINCT enrolment_id FROM problems")).all()
    for start in range(0, len(people), BATCH):
        rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for table, row in _new_rows(db, {"people": people[start : start + BATCH]}):
            rows[table].append(row)
        for table, values in rows.items():
            db.execute(sa.insert(tables.tables[table]), values)


def _new_rows(db: sa.Connection, people: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    sent, efforts, now = defaultdict(list), defaultdict(list), datetime.now(UTC)
    for row in db.execute(SUBMISSIONS, people):
        sent[row.problem_id].append(row)
    for problem in db.execute(PROBLEMS, people).all():
        standing, completed = _read(problem, sent[problem.id])
        efforts[problem.enrolment_id, problem.item_id].append((problem, standing))
        for row, marks in completed:
            yield (
                "later_marks",
                {
                    "submission_id": row.id,
                    "regrade_id": row.regrade_id,
                    "marks": marks,
                    "created_at": now,
                },
            )
        yield (
            "standings",
            to_columns(standing)
            | {
                "problem_id": problem.id,
                "revision": problem.revision,
                "key_version_id": problem.key_version_id,
                "limited_until": problem.paced_until,
                "solution_shown_at": problem.solution_shown_at,
                "by_student": problem.by_student,
            },
        )
    for (enrolment_id, item_id), sets in efforts.items():
        if kept := _kept(sets, now):
            yield "kept_scores", kept | {"enrolment_id": enrolment_id, "item_id": item_id}


def _read(problem: Any, sent: list[Any]) -> tuple[Standing, list[tuple[Any, Marks]]]:
    """The standing, and the submissions whose stored marks had to be completed.

    If a carry lapsed in a part whose box was not sent, only the submission's score recorded it.
    """
    parts = problem.sheet["parts"]
    weights = {part["id"]: part["weight"] for part in parts}
    standing = Standing.start(weights, [part["id"] for part in parts if part["guessable"]])
    completed = []
    for row in sent:
        flags = row.withheld, row.unmarked, row.first_score, row.regrade_id is not None
        submission = Submission(
            _timestamp(row.received_at), row.answers, row.marks, row.refused, *flags
        )
        after = standing.copy()
        if abs(after.take(submission).share - row.score) > NOISE:
            marks = _completed(row.marks, after, problem.parts)
            after = standing.copy()
            after.take(replace(submission, marks=marks))
            completed += [(row, marks)] * (marks != row.marks)
        standing = after
    return standing, completed


def _completed(marks: Marks, standing: Standing, last: dict[str, Any]) -> Marks:
    """Each part that the marks pass over takes the mark that its answer had in the end."""
    completed = dict(marks)
    for id, part in standing.parts.items():
        own = marks.get(id)
        if own and own["verdict"] not in UNREAD:
            continue
        mark = part["mark"]
        if last.get(id, {}).get("answer") == part["answer"]:
            mark = last[id]["mark"]
        elif mark["verdict"] == "carried":
            mark = {**mark, "verdict": "incorrect", "score": 0.0, "feedback": ""}
        if mark != part["mark"]:
            completed[id] = (
                {**own, "earlier": mark} if own and own["verdict"] == "unreadable" else mark
            )
    return completed


def _kept(sets: list[tuple[Any, Standing]], now: datetime) -> dict[str, Any] | None:
    answered = [problem for problem, _ in sets if problem.submitted]
    if not answered:
        return None
    best = max(answered, key=lambda problem: problem.credit)
    due = best.due_at and max(filter(None, [best.due_at, best.extended_due_at]))
    deadline = Deadline(_timestamp(due + timedelta(minutes=1)) if due else inf, best.late_percent)
    new = score([Progress(p.number, s.timeline) for p, s in sets], 1, deadline).earned
    kept = {"share": best.credit, "reason": Reason.UPGRADE, "instead_of": None, "created_at": now}
    if new > best.credit + NOISE:
        return kept | {"instead_of": new}
    if best.kept == best.credit > 0:
        return kept | {"reason": Reason.REGRADE, "created_at": best.regraded_at}
    return kept if new < best.credit - NOISE else None


def _timestamp(moment: datetime) -> float:
    """SQLite keeps no zone, and every time in it is in UTC."""
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
