"""The stored history of problems: their submissions, and the marks now in force."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, func, select, update

from grader.scoring.marks import StaffMark
from grader.scoring.standing import Entry, Line, Standing, Submission, with_staff_marks
from grader.scoring.stored import COLUMNS, from_columns, to_columns
from grader.storage.database import Encoded
from grader.storage.prepared import Prepared
from grader.storage.schema import Record, later_marks, staff_marks, standings, submissions

CACHED = standings.c[("problem_id", "revision", *COLUMNS)]

_all = later_marks.alias()
_LATEST = select(func.max(_all.c.id)).where(_all.c.submission_id == submissions.c.id)
_SUBMISSIONS = (
    select(*submissions.c["problem_id", "id", "received_at", "answers", "refused", "score"])
    .add_columns(*submissions.c["withheld", "unmarked"], later_marks.c.regrade_id)
    .add_columns(func.coalesce(later_marks.c.marks, submissions.c.marks), submissions.c.lines)
    .select_from(submissions)
    .outerjoin(later_marks, later_marks.c.id == _LATEST.correlate(submissions).scalar_subquery())
    .where(submissions.c.problem_id.in_(bindparam("problems")))
    .order_by(submissions.c.problem_id, submissions.c.id)
)
_BY_STAFF = (
    select(*staff_marks.c["submission_id", "part", "score", "comment", "lines", "is_ceiling"])
    .join(submissions)
    .where(submissions.c.problem_id.in_(bindparam("problems")))
    .order_by(staff_marks.c.id)
)
_SAVE = update(standings).where(
    standings.c.problem_id == bindparam("problem"), standings.c.revision == bindparam("read_at")
)
_SAVE_ONE = Prepared(_SAVE.returning(standings.c.revision))
_SAVE_LINES = update(submissions).where(submissions.c.id == bindparam("submission"))


def of_problems(db: Connection, ids: Collection[int]) -> dict[int, list[Submission]]:
    """Oldest first."""
    found: dict[int, list[Submission]] = defaultdict(list)
    for row in db.execute(_SUBMISSIONS, {"problems": list(ids)}).all():
        of, id, at, answers, refused, score, withheld, unmarked, regrade_id, marks, lines = row
        flags = withheld, unmarked, score, regrade_id is not None
        found[of].append(Submission(at.timestamp(), answers, marks, refused, *flags, id, lines))
    if given := _by_staff(db, ids):
        found |= {id: with_staff_marks(sent, given) for id, sent in found.items()}
    return found


def _by_staff(db: Connection, ids: Collection[int]) -> dict[int, dict[str, StaffMark]]:
    """The marks in force, by submission and part."""
    given: dict[int, dict[str, StaffMark]] = defaultdict(dict)
    for row in db.execute(_BY_STAFF, {"problems": list(ids)}).all():
        marks = given[row.submission_id]
        rubric = [f"{text} ({share:+.0%})" if share else text for _, text, share in row.lines]
        marks.pop(row.part, None)
        if row.score is not None:
            marks[row.part] = StaffMark(row.score, row.comment, rubric, row.is_ceiling)
    return given


def read(like: Standing, sent: Iterable[Submission]) -> tuple[Standing, list[Entry]]:
    """Work a standing out anew, for the same parts, with what became of each submission."""
    standing = Standing.start(like.weights, like.guessable, like.given)
    return standing, [standing.take(each) for each in sent]


def save(db: Connection, problem_id: int, revision: int, standing: Standing, **more: Any) -> bool:
    """Cache a standing, unless someone else has written it since `revision`."""
    values = to_columns(standing) | more | _keys(problem_id, revision)
    return bool(_SAVE_ONE.run(db, values))


def save_locked(db: Connection, rows: Iterable[tuple[int, int, dict[str, Any]]]) -> None:
    """Like `save`, for many standings. Each is a problem's id, its revision and the new columns."""
    if values := [columns | _keys(id, revision) for id, revision, columns in rows]:
        db.execute(_SAVE, values)


def _keys(problem_id: int, revision: int) -> dict[str, int]:
    return {"problem": problem_id, "read_at": revision, "revision": revision + 1}


def refresh(db: Connection, row: Record, sent: Collection[Submission]) -> None:
    """After marks have changed, cache them anew. `row` has the `CACHED` columns, and is locked."""
    like = from_columns(*(getattr(row, name) for name in COLUMNS))
    standing, entries = read(like, sent)
    save(db, row.problem_id, row.revision, standing)
    save_lines(db, changed_lines(sent, entries))


def changed_lines(sent: Iterable[Submission], entries: Iterable[Entry]) -> dict[int, list[Line]]:
    """By submission, the lines that are no longer as they were cached."""
    pairs = zip(sent, entries, strict=True)
    return {old.id: new.lines for old, new in pairs if new.lines != [*map(tuple, old.lines)]}


def save_lines(db: Connection, lines: Mapping[int, Sequence[Line] | Encoded]) -> None:
    """Call it in the transaction that saves their standing."""
    if lines:
        db.execute(_SAVE_LINES, [{"submission": id, "lines": new} for id, new in lines.items()])
