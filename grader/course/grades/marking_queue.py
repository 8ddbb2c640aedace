"""Marking one written part across the class: which answers wait, and who has each.

A marker claims an answer by opening it. Every change here holds the rubric's lock.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy import ColumnElement, Connection, delete, insert, select

from grader import clock
from grader.course.assignments import assignments
from grader.course.courses import Actor, Role
from grader.course.grades import scores
from grader.course.people.enrolments import is_student
from grader.course.work import history, rubrics, staff_marks, work
from grader.course.work.rubrics import Line, Rubric, WrittenPart
from grader.course.work.staff_marks import Given, OvertakenError, Signed
from grader.course.work.work import Work
from grader.errors import InputError, NotFoundError
from grader.points import rounded, show
from grader.storage.database import writing
from grader.storage.schema import accounts, claims, enrolments, problems

CLAIM = timedelta(minutes=20)
Key = tuple[int, int]  # of an answer: its problem's id, and its submission's position


@dataclass(frozen=True)
class Listed:
    """An answer whose mark counts."""

    key: Key
    student: str  # their name, or a number while names are hidden
    score: float | None  # None while it waits
    was_replaced: bool  # by a late one, so that it decides only the score at the due time
    marker: str | None  # who has it just now, unless that is the one who asks


@dataclass(frozen=True)
class Tally:
    part: WrittenPart
    answers: Sequence[Listed]

    @property
    def marked(self) -> int:
        return sum(answer.score is not None for answer in self.answers)

    @property
    def waiting(self) -> int:
        return len(self.answers) - self.marked


def of_course(db: Connection, actor: Actor) -> list[Tally]:
    actor.require(Role.ASSISTANT)
    return [
        tally(db, actor, part)
        for assignment in assignments.of_course(db, actor.course)
        for item in assignment.items
        for part in rubrics.parts_of(db, assignment, item)
    ]


def tally(
    db: Connection, actor: Actor, part: WrittenPart, which: ColumnElement[bool] | None = None
) -> Tally:
    """In the order in which the problems were issued, which says nothing of whose they are.

    It lists enrolled students, unless `which` picks out other problems.
    """
    actor.require(Role.ASSISTANT)
    query = select(*problems.c["id", "enrolment_id", "number"], enrolments.c.name)
    query = query.join(enrolments).where(problems.c.item_id == part.item.id)
    rows = db.execute(query.where(is_student(actor.course) if which is None else which)).all()
    students = list({row.enrolment_id for row in rows})
    results = dict(zip(students, scores.of_students(db, [part.assignment], students), strict=True))
    hides_names, markers = rubrics.get(db, part).hides_names, _other_markers(db, actor, part)
    listed = []
    for row in sorted(rows):
        if (score := results[row.enrolment_id][0].scores.get(part.item.id)) is None:
            continue  # the exercise is in a pool, and no longer theirs
        id, who = row.id, f"Answer {row.id}" if hides_names else row.name
        listed += [
            Listed((id, answer.position), who, answer.score, bool(answer.until), markers.get(id))
            for each in score.sets
            for answer in each.for_staff(score.deadline.late_from)
            if (each.number, answer.part) == (row.number, part.id)
        ]
    return Tally(part, listed)


def _other_markers(db: Connection, actor: Actor, part: WrittenPart) -> dict[int, str]:
    query = select(claims.c.problem_id, accounts.c.name).select_from(claims.join(accounts))
    query = query.where(_claims_on(part), accounts.c.id != actor.account_id)
    rows = db.execute(query.where(claims.c.expires_at > clock.now()))
    return {row.problem_id: row.name for row in rows}


def _claims_on(part: WrittenPart) -> ColumnElement[bool]:
    of_item = select(problems.c.id).filter_by(item_id=part.item.id)
    return (claims.c.part == part.id) & claims.c.problem_id.in_(of_item)


def _find(db: Connection, actor: Actor, part: WrittenPart, key: Key) -> Listed | None:
    answers = tally(db, actor, part, problems.c.id == key[0]).answers
    return next((answer for answer in answers if answer.key == key), None)


def _claim(db: Connection, actor: Actor, part: WrittenPart, problem_id: int) -> None:
    """A marker has one answer to a part at a time."""
    release(db, actor, part)
    key = {"problem_id": problem_id, "part": part.id}
    db.execute(delete(claims).filter_by(**key))
    db.execute(
        insert(claims).values(account_id=actor.account_id, expires_at=clock.now() + CLAIM), key
    )


def release(db: Connection, actor: Actor, part: WrittenPart) -> None:
    with writing(db):
        db.execute(delete(claims).where(_claims_on(part)).filter_by(account_id=actor.account_id))


def take_next(db: Connection, actor: Actor, part: WrittenPart, after: Key = (0, 0)) -> Key | None:
    """Claim the next waiting answer that nobody else has. After the last comes the first."""
    waiting = [each.key for each in tally(db, actor, part).answers if each.score is None]
    with writing(db):
        rubrics.lock(db, part)
        for key in sorted(waiting, key=lambda key: key <= after):
            answer = _find(db, actor, part, key)  # another marker may have been quicker
            if answer and answer.score is None and not answer.marker:
                _claim(db, actor, part, key[0])
                return key
        release(db, actor, part)
    return None


@dataclass(frozen=True)
class Opened:
    listed: Listed
    text: str  # raw
    submission_id: int
    mark: Signed | None
    work: Work  # it names the student, so no page gets it

    @property
    def seen(self) -> str:
        """A form sends it back, to show which mark its user saw. Editing the rubric keeps it."""
        given = self.mark and self.mark.given
        return staff_marks.digest(given and (given.line_ids, given.adjustment, given.comment))


class ReplacedError(OvertakenError):
    """The student has changed the answer. `key` is that of the one that counts now."""

    def __init__(self, key: Key) -> None:
        super().__init__("The student has changed this answer since you opened it.")
        self.key = key


def open_answer(db: Connection, actor: Actor, part: WrittenPart, key: Key) -> Opened:
    """Claims it, unless someone else has it. In an archived course it can still be read."""
    if actor.course.is_archived:
        return _read(db, actor, part, key)
    with writing(db):
        rubrics.lock(db, part)
        opened = _read(db, actor, part, key)
        if not opened.listed.marker:
            _claim(db, actor, part, key[0])
    return opened


def _read(db: Connection, actor: Actor, part: WrittenPart, key: Key) -> Opened:
    (id, position), which = key, problems.c.id == key[0]
    answers = tally(db, actor, part, which).answers
    if not answers:
        raise NotFoundError("There is no such answer to mark.")
    if (listed := next((each for each in answers if each.key == key), None)) is None:
        raise ReplacedError(answers[-1].key)
    student, number = db.execute(select(*problems.c["enrolment_id", "number"]).where(which)).one()
    theirs = work.of_student(db, actor, student, part.item.id, number)
    assert isinstance(theirs, Work)
    sent = history.of_problems(db, [id])[id][position - 1]
    mark = staff_marks.in_force(db, part.id, which).get(sent.id)
    return Opened(listed, sent.answers.get(part.id, ""), sent.id, mark, theirs)


@dataclass(frozen=True)
class Choice:
    """What a marker chose for one answer."""

    lines: Collection[int] = ()
    adjustment: float = 0  # in points
    comment: str = ""
    new_line: tuple[str, float] | None = None  # to add to the rubric: its text and points


def mark(
    db: Connection, actor: Actor, part: WrittenPart, key: Key, choice: Choice, seen: str
) -> float:
    """Returns the points given. Refuses if the answer, or its mark, is not the one `seen`."""
    comment = staff_marks.checked_comment(choice.comment)
    with writing(db):
        rubric, ids = rubrics.lock(db, part), set(choice.lines)
        staff_marks.lock(db, [key[0]])
        opened = _read(db, actor, part, key)
        _refuse_overtaken(opened, seen)
        if len(rubric.chosen(ids)) < len(ids):
            raise OvertakenError("A rubric item that you chose has just been removed.")
        if choice.new_line:
            ids.add(len(rubric.lines))
            line = part.line(len(rubric.lines), *choice.new_line)
            rubrics.save(db, part, rubric := replace(rubric, lines=[*rubric.lines, line]))
        old = opened.mark and opened.mark.given
        adjustment = part.share(choice.adjustment, old.adjustment if old else 0)
        score, lines = rubric.score(ids, adjustment), rubric.chosen(ids)
        given = Given(opened.submission_id, part.id, score, comment, lines, adjustment)
        if not old or given != replace(old, actor_id=None):
            staff_marks.store(db, {key[0]: [replace(given, actor_id=actor.account_id)]})
            _record_change(db, actor, part, opened, score)
        release(db, actor, part)
    return rounded(score * part.worth)


def _refuse_overtaken(opened: Opened, seen: str) -> None:
    if opened.listed.marker:
        raise OvertakenError(f"{opened.listed.marker} has this answer open just now.")
    if opened.seen != seen:
        who = (opened.mark and opened.mark.by) or "Someone"
        raise OvertakenError(f"{who} has marked this answer since you opened it.")


def _record_change(
    db: Connection, actor: Actor, part: WrittenPart, opened: Opened, score: float
) -> None:
    """First marks are not recorded, since they would bury the rest of the audit trail."""
    if opened.mark and (old := opened.mark.given.score or 0) != score:
        was, now = show(old * part.worth), show(score * part.worth)
        detail = f"The mark for {part.title} went from {was} to {now}, out of {show(part.worth)}."
        actor.record(db, "re-marked a part", detail, opened.work.actor.enrolment_id)


def hide_names(db: Connection, actor: Actor, part: WrittenPart, hidden: bool) -> None:
    actor.require(Role.ASSISTANT)
    with writing(db):
        rubrics.save(db, part, replace(rubrics.lock(db, part), hides_names=hidden))


def edit_rubric(
    db: Connection,
    actor: Actor,
    part: WrittenPart,
    edits: Sequence[tuple[int | None, str, float]],
    starts_full: bool,
) -> int:
    """Update the rubric and every answer that it marked. Returns how many scores changed.

    An edit is an item's id (None for a new one), its text (empty to remove it) and its points.
    """
    actor.require(Role.ASSISTANT)
    with writing(db):
        old = rubrics.lock(db, part)
        new = replace(old, starts_full=starts_full, lines=_edited(part, old.lines, edits))
        if new == old:
            return 0
        rubrics.save(db, part, new)
        changed = _mark_again(db, part, new)
        items = "; ".join(f"{line.text} ({show(line.share * part.worth)})" for line in new.shown)
        detail = f"That of {part.title}, which changed {changed} of its marks. It is now: {items}"
        actor.record(db, "edited a rubric", detail)
    return changed


def _edited(
    part: WrittenPart, old: Sequence[Line], edits: Sequence[tuple[int | None, str, float]]
) -> list[Line]:
    lines = list(old)
    for id, text, points in edits:
        if id is None:
            lines.append(part.line(len(lines), text, points))
        elif id in range(len(old)):
            lines[id] = part.line(id, text, points, old[id].share)
        else:
            raise InputError("The rubric has no such item.")
    return lines


def _mark_again(db: Connection, part: WrittenPart, rubric: Rubric) -> int:
    updated, changed = defaultdict(list), 0
    for signed in staff_marks.in_force(db, part.id, problems.c.item_id == part.item.id).values():
        old = signed.given
        score = rubric.score(old.line_ids, old.adjustment)
        if (new := replace(old, score=score, lines=rubric.chosen(old.line_ids))) != old:
            updated[signed.problem_id].append(new)
            changed += score != old.score
    staff_marks.store(db, updated)
    return changed
