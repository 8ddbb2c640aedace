"""Marking by staff: its rules, and that they hold over random histories."""

import json
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from random import Random

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import func, select

from grader import clock
from grader.campus.scores import Score as LmsScore
from grader.course import merging, trail
from grader.course.assignments.terms import When
from grader.course.courses import Role
from grader.course.grades import insight, marking_queue, reasons
from grader.course.grades.marking_queue import Choice
from grader.course.people import corrections, privacy
from grader.course.work import attachments, history, regrade_requests, views
from grader.course.work.staff_marks import OvertakenError
from grader.errors import ForbiddenError, NotFoundError, RefusedError
from grader.marking.kinds.text import Written
from grader.scoring.stored import to_columns
from grader.storage import schema
from grader.storage.upgrading import MIGRATIONS
from tests.support.commands import grader
from tests.support.effort import repeats
from tests.support.school import RIGHT
from tests.support.written import EXPLAIN, PDF, mark, part_of, re_mark, waiting

HOUR = timedelta(hours=1)
TABLE = """\
title: A pair
params: {n: 'between(1, 99, 1)'}
statement: Take {{ n }}.
parts:
  pair: {ask: 'Which?', kind: selection, options: [w, x, y, z], shuffle: no, answer: '["w", "x"]'}
"""


def test_an_unmarked_part_waits_and_is_not_counted_as_wrong(school):
    item, student = school.assign(EXPLAIN), school.enrol()
    school.submit(student, item, **RIGHT, why="Because.")
    assert school.score(student, item).is_waiting
    figures = insight.of_item(school.db, school.instructor, item)
    assert (figures.summary.waiting, figures.summary.shares) == (1, [])
    assert set(figures.parts) == {"red", "twice"}
    assert mark(school, item, *waiting(school, item), [0, 2]) == pytest.approx(2)
    score = school.score(student, item)
    assert (score.points, score.is_waiting) == (pytest.approx(6), False)


def test_the_lms_is_told_that_a_score_is_pending():
    message = LmsScore(None, 0, clock.now(), is_waiting=True).message("user", "canvas", None)
    assert message["gradingProgress"] == "PendingManual" and "scoreGiven" not in message


def test_the_answer_that_stood_at_the_due_time_is_marked_too(school):
    due = clock.now() - HOUR
    item, student = school.assign(EXPLAIN, due_at=due, closes_at=due + 9 * HOUR), school.enrol()
    for hours, text in [(-3, "A draft."), (-2, "On time."), (0.5, "Late.")]:
        school.submit(student, item, due + hours * HOUR, why=text)
    on_time, late = waiting(school, item)
    mark(school, item, late, [0, 1])
    assert school.score(student, item).is_waiting
    mark(school, item, on_time, [0])
    score = school.score(student, item)
    assert (score.points, score.is_waiting) == (pytest.approx(4 + 2 / 2), False)


def test_a_changed_answer_does_not_get_the_old_ones_mark(school):
    item, student = school.assign(EXPLAIN), school.enrol()
    school.submit(student, item, why="First.")
    part, (key,) = part_of(school, item), waiting(school, item)
    seen = marking_queue.open_answer(school.db, school.instructor, part, key).seen
    school.submit(student, item, why="Second.")
    with pytest.raises(OvertakenError, match="changed"):
        marking_queue.mark(school.db, school.instructor, part, key, Choice([0, 1]), seen)
    assert school.score(student, item).is_waiting


def test_markers_at_once_never_get_the_same_answer(school):
    item = school.assign(EXPLAIN)
    for n in range(8):
        school.submit(school.enrol(f"student{n}"), item, why=f"Answer {n}.")
    part = part_of(school, item)

    def work_through(actor):
        with school.db.engine.connect() as db:
            done = []
            while key := marking_queue.take_next(db, actor, part):
                seen = marking_queue.open_answer(db, actor, part, key).seen
                marking_queue.mark(db, actor, part, key, Choice([0]), seen)
                done.append(key)
            return done

    markers = [school.enrol(f"assistant{n}", Role.ASSISTANT) for n in range(3)]
    expected = waiting(school, item)
    with ThreadPoolExecutor(3) as pool:
        assert sorted(key for done in pool.map(work_through, markers) for key in done) == expected


def test_a_claim_lapses_and_its_holder_cannot_then_overwrite(school, monkeypatch):
    item, db = school.assign(EXPLAIN), school.db
    school.submit(school.enrol(), item, why="Because.")
    part, slow, quick = (
        part_of(school, item),
        school.enrol("slow", Role.ASSISTANT),
        school.instructor,
    )
    key = marking_queue.take_next(db, slow, part)
    seen = marking_queue.open_answer(db, slow, part, key).seen
    assert marking_queue.take_next(db, quick, part) is None
    with pytest.raises(OvertakenError, match="Sample slow has this answer open"):
        mark(school, item, key, [0])
    later = clock.now() + HOUR
    monkeypatch.setattr(clock, "now", lambda: later)
    mark(school, item, key, [0])
    with pytest.raises(OvertakenError, match="has marked this answer"):
        marking_queue.mark(db, slow, part, key, Choice([1]), seen)


def test_a_lowered_mark_lowers_the_score_although_an_earlier_answer_was_better(school):
    item, student = school.assign(TABLE, guesses=5), school.enrol()
    school.submit(student, item, pair="a")
    work = school.submit(student, item, pair="a, b")
    score = re_mark(school, student, item, "pair", 1, "It was copied.")
    said = reasons.explain(score, work.terms, school.course.zone)
    assert score.points == 1 and "Staff re-marked part 1 from 100% to 10%." in said
    assert "from 10 to 1," in trail.read(school.db, school.instructor)[0].detail
    school.submit(student, item, pair="b, a")  # it was right, so it stays locked
    school.regrade(item, may_fall=True)
    assert school.points(student, item) == 1
    assert re_mark(school, student, item, "pair", None).points == 10


def test_a_raised_mark_never_lowers_the_score(school):
    item, student = school.assign(TABLE, guesses=5), school.enrol()
    school.submit(student, item, pair="a")
    school.submit(student, item, pair="c")
    assert re_mark(school, student, item, "pair", 2).points == 5


def test_an_unreadable_or_blank_part_can_be_given_credit(school):
    item, student = school.assign(EXPLAIN), school.enrol()
    school.submit(student, item, red="about a third, I think")
    re_mark(school, student, item, "red", 2)
    assert re_mark(school, student, item, "why", 3, "Handed in on paper.").points == 5
    edit = [(0, "Other words", 1)]
    marking_queue.edit_rubric(school.db, school.instructor, part_of(school, item), edit, False)
    school.regrade(item, may_fall=True)
    work = school.submit(student, item, twice=RIGHT["twice"])
    red = views.problem(student, work).parts[0]
    assert (red.mark["comment"], red.attempts_left) == ("See me.", 3)
    assert school.points(student, item) == 7


def test_students_cannot_mark(school):
    item, student = school.assign(EXPLAIN), school.enrol()
    school.submit(student, item, why="Because.")
    with pytest.raises(ForbiddenError):
        mark(school, item, *waiting(school, item), [0], actor=student)


def test_a_part_is_queried_once_at_a_time_and_only_when_it_has_a_mark(school):
    item, student, db = school.assign(EXPLAIN), school.enrol(), school.db
    work = school.submit(student, item, red="0.5", why="Because.")
    assert regrade_requests.of_work(db, work).may_query == ["red"]
    for _ in range(regrade_requests.MAX_REQUESTS):
        regrade_requests.send(db, work, "red", "Please look.")
        with pytest.raises(RefusedError, match="still waiting"):
            regrade_requests.send(db, work, "red", "Again.")
        (asked,) = regrade_requests.waiting(db, school.instructor)
        regrade_requests.reply(db, school.instructor, asked, "It stands.")
    with pytest.raises(RefusedError, match="just replied"):
        regrade_requests.reply(db, school.instructor, asked, "It does not.")
    assert regrade_requests.of_work(db, school.open(student, item)).may_query == []


def test_files_marks_and_requests_go_with_the_students_work(school):
    item, first, second, db = (
        school.assign(EXPLAIN),
        school.enrol("one"),
        school.enrol("two"),
        school.db,
    )
    work = school.open(second, item)
    text = str(attachments.revised(db, work, work.parts[2], Written(""), [("mine.pdf", PDF)]))
    school.submit(second, item, why=text)
    mark(school, item, *waiting(school, item), [0])
    regrade_requests.send(db, school.open(second, item), "why", "Please look.")
    (name,) = Written.of(text).files
    merging.merge(db, school.instructor, first.enrolment_id, second.enrolment_id, first.account_id)
    assert (attachments.read(db, first, name)[0], school.points(first, item)) == (PDF, 4)
    moved = corrections.detach(db, school.instructor, first.enrolment_id, with_work=True)
    assert regrade_requests.waiting(db, school.instructor)[0].enrolment_id == moved
    with pytest.raises(NotFoundError):
        attachments.read(db, first, name)
    person = privacy.find(db, db.scalar(select(schema.enrolments.c.login).filter_by(id=moved)))
    exported = privacy.export(db, person)
    assert exported["attachments"][0]["content"] == PDF
    privacy.erase(db, person)
    for table in (schema.attachments, schema.staff_marks, schema.regrade_requests):
        assert len(exported[table.name]) == 1
        assert db.scalar(select(func.count()).select_from(table)) == 0


def test_a_file_is_backed_up_and_exported(school, data, tmp_path, monkeypatch):
    work, content = school.open(school.enrol(), school.assign(EXPLAIN)), PDF + bytes(range(256))
    attachments.revised(school.db, work, work.parts[2], Written(""), [("mine.pdf", content)])
    grader("backup", "--data", data, tmp_path / "backup.gz")
    monkeypatch.delenv("GRADER_DATABASE_URL", raising=False)
    grader("restore", "--data", tmp_path / "new", tmp_path / "backup.gz")
    exported = json.loads(grader("export", "student", "student1", "--data", tmp_path / "new"))
    assert b64decode(exported["attachments"][0]["content"]) == content


FILLING_LINES = ScriptDirectory(MIGRATIONS).get_revision("0014").module


def counted(work):
    parts = work.standing.parts
    return {id: (part["answer"], part["attempts"], part["returned"]) for id, part in parts.items()}


def plain(value):
    return json.loads(json.dumps(value))


@pytest.mark.parametrize("withheld", [False, True])
@pytest.mark.parametrize("seed", range(repeats(3)))
def test_the_rules_hold_over_random_histories(school, seed, withheld):
    random, db, staff = Random(seed), school.db, school.instructor
    rules = {"feedback": When.CLOSED, "due_at": clock.now() + HOUR} if withheld else {}
    item, student = school.assign(EXPLAIN, attempts=None, **rules), school.enrol()
    part, points = part_of(school, item), [4, 2, -2]
    chosen, re_marked = {}, {}  # what staff did, by part and position
    school.submit(student, item, red="0.5", twice="0.25", why="First.")

    def submit():
        answers = {
            "red": random.choice(["", "0.37", "0.5", "0.63", "what"]),
            "twice": random.choice(["", "0.1369", "0.25", "0.3969"]),
            "why": random.choice(["", "", "One.", "Two."]),
        }
        school.submit(student, item, **answers)

    def mark_written():
        (answer,) = marking_queue.tally(db, staff, part).answers
        chosen[answer.key[1]] = lines = random.sample(range(3), random.randrange(4))
        mark(school, item, answer.key, lines, comment="A secret.")

    def mark_again():
        id, given = random.choice(["red", "twice"]), random.choice([None, 0, 1, 2])
        re_mark(school, student, item, id, given)
        re_marked[id, school.open(student, item).standing.parts[id]["submission"]] = given

    def edit_rubric():
        points[id := random.randrange(3)] = random.randint(-3, 6)
        marking_queue.edit_rubric(db, staff, part, [(id, f"Item {id}", points[id])], False)

    def regrade():
        school.regrade(item, may_fall=True)

    now = clock.now()
    for _ in range(25):
        before, was = school.open(student, item, now), school.points(student, item)
        action = random.choice([submit, submit, mark_written, mark_again, edit_rubric, regrade])
        action()
        work, score = school.open(student, item, now), school.score(student, item)
        standing, sent = work.standing, history.of_problems(db, [work.issued.id])[work.issued.id]
        anew, entries = history.read(standing, sent)
        assert plain(to_columns(standing)) == plain(to_columns(anew))
        assert not history.changed_lines(sent, entries)
        filled = FILLING_LINES._lines(db, {"problems": [work.issued.id]})
        assert [row["lines"] for row in filled] == [entry.lines for entry in entries]
        lines = chosen.get(standing.parts["why"]["submission"])
        assert score.is_waiting == (lines is None) == bool(waiting(school, item))
        expected = min(6, max(0, sum(points[id] for id in lines or ())))
        assert standing.parts["why"]["mark"]["score"] * 6 == pytest.approx(expected)
        for id in ("red", "twice"):
            given = re_marked.get((id, standing.parts[id]["submission"]))
            shown = standing.parts[id]["mark"]
            assert (shown["score"] * 2 if "comment" in shown else None) == given
        assert action is not regrade or score.points == was
        if action is submit:
            assert withheld or score.points >= was
            continue
        assert counted(work) == counted(before)
        if withheld:
            assert views.problem(student, work) == views.problem(student, before)
