"""Cache what became of each submission

Like `standings`, the cache is filled by the program's own reading of a history. The preview of a
regrade loses only its cached marks, which applying it then works out again.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from grader.scoring.marks import StaffMark
from grader.scoring.standing import Standing, Submission, with_staff_marks

revision = "0014"
down_revision = "0013"

BATCH = 500  # problems


def upgrade() -> None:
    op.execute("DELETE FROM previewed_marks")
    with op.batch_alter_table("previewed_marks") as table:
        table.add_column(sa.Column("lines", sa.JSON, nullable=False))
        table.add_column(sa.Column("standing", sa.JSON, nullable=False))
    op.add_column("submissions", sa.Column("lines", sa.JSON, nullable=False, server_default="[]"))
    db = op.get_bind()
    ids = db.scalars(sa.text("SELECT DISTINCT problem_id FROM submissions ORDER BY 1")).all()
    for start in range(0, len(ids), BATCH):
        if rows := list(_lines(db, {"problems": ids[start : start + BATCH]})):
            db.execute(SAVE, rows)


def _query(sql: str, **types: Any) -> Any:
    return sa.text(sql).bindparams(sa.bindparam("problems", expanding=True)).columns(**types)


STATES = _query(
    "SELECT problem_id, state FROM standings WHERE problem_id IN :problems", state=sa.JSON
)
SUBMISSIONS = _query(
    """SELECT s.problem_id, s.id, s.answers, coalesce(m.marks, s.marks) AS marks, s.refused,
      s.withheld, s.unmarked
    FROM submissions s LEFT JOIN later_marks m
      ON m.id = (SELECT max(id) FROM later_marks WHERE submission_id = s.id)
    WHERE s.problem_id IN :problems ORDER BY s.problem_id, s.id""",
    **dict.fromkeys(["answers", "marks", "refused"], sa.JSON),
    **dict.fromkeys(["withheld", "unmarked"], sa.Boolean),
)
STAFF_MARKS = _query(
    """SELECT m.submission_id, m.part, m.score, m.is_ceiling
    FROM staff_marks m JOIN submissions s ON s.id = m.submission_id
    WHERE s.problem_id IN :problems ORDER BY m.id""",
    is_ceiling=sa.Boolean,
)
SAVE = sa.text("UPDATE submissions SET lines = :lines WHERE id = :id").bindparams(
    sa.bindparam("lines", type_=sa.JSON)
)


def _lines(db: sa.Connection, problems: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Times, comments and rubrics have no bearing on a line, and are left out."""
    sent: dict[int, list[Submission]] = defaultdict(list)
    for problem_id, id, answers, marks, refused, withheld, unmarked in db.execute(
        SUBMISSIONS, problems
    ):
        sent[problem_id].append(Submission(0, answers, marks, refused, withheld, unmarked, id=id))
    given: dict[int, dict[str, StaffMark]] = defaultdict(dict)
    for id, part, score, is_ceiling in db.execute(STAFF_MARKS, problems):
        given[id].pop(part, None)
        if score is not None:
            given[id][part] = StaffMark(score, is_ceiling=is_ceiling)
    for problem_id, state in db.execute(STATES, problems).all():
        standing = Standing.start(state["weights"], state["guessable"], state["given"])
        for each in with_staff_marks(sent[problem_id], given):
            yield {"id": each.id, "lines": standing.take(each).lines}
