from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from click.testing import CliRunner
from flask import Response, abort
from sqlalchemy import event, select

from grader import clock
from grader.cli import main
from grader.course import outbox
from grader.course.assignments import editing, extensions
from grader.course.assignments.terms import Rules
from grader.course.grades import gradebook
from grader.storage import jobs, leases, schema, upgrading
from grader.storage.database import writing
from tests.support.school import RIGHT, WRONG_KEY

LMS_PAGE = "/c/sample/staff/lms"


def posts(lms):
    return sum(path.endswith("/scores") for path in lms.calls)


def test_submissions_overrides_regrades_and_edits_reach_the_lms(
    lms, school, link_to, student, send
):
    db, item, actor = school.db, link_to(school.assign(WRONG_KEY)), student()
    student("idle")

    def arrives(points, out_of=10):
        send()
        assert lms.points("Homework") == {"student1": points}
        assert lms.scores["Homework", "student1"]["scoreMaximum"] == out_of

    school.submit(actor, item, **RIGHT)
    school.submit(school.instructor, item, **RIGHT)
    assert posts(lms) == 0
    arrives(5)
    school.publish()
    school.regrade(item)
    arrives(10)
    gradebook.override(db, school.instructor, actor.enrolment_id, item.id, 0, "a sample reason")
    arrives(0)
    gradebook.override(db, school.instructor, actor.enrolment_id, item.id, None, "a sample reason")
    editing.edit(db, school.instructor, item.assignment_id, "New", Rules(), {"two-draws": 4})
    arrives(4, out_of=4)
    editing.edit(db, school.instructor, item.assignment_id, "Newer", Rules(), {"two-draws": 4})
    arrives(4, out_of=4)
    assert posts(lms) == 4
    assert lms.calls.count("/token") == 4  # one for each scope


def test_lifting_the_only_score_clears_it(lms, school, link_to, student, send):
    item, actor = link_to(school.assign()), student()
    for points in (7, None):
        gradebook.override(
            school.db, school.instructor, actor.enrolment_id, item.id, points, "sample"
        )
        send()
        assert lms.points("Homework") == {"student1": points}


def test_work_from_before_the_link_is_sent(lms, school, link_to, student, send, teacher):
    item, early = school.assign(), school.enrol("student2@example.edu")
    school.submit(student(), item, **RIGHT), school.submit(early, item, red="0.37")
    link_to(item), send()
    assert lms.points("Homework") == {"student1": 10}
    lms.add("student2")
    preview = teacher.press(LMS_PAGE, "Preview its roster")
    teacher.press(preview, "Import", {"is-student2": early.enrolment_id})
    send()
    assert lms.points("Homework") == {"student1": 10, "student2": 5}


def test_withheld_scores_wait_for_each_students_closing_time(
    lms, school, link_to, student, send, teacher
):
    start = clock.now()
    item = link_to(school.assign(feedback="closed", due_at=start + timedelta(hours=1)))
    prompt, extended = student("prompt"), student("extended")
    school.submit(prompt, item, **RIGHT), school.submit(extended, item, **RIGHT)
    send()
    extensions.grant(
        school.db, school.instructor, item.assignment_id, extended.enrolment_id, days=1
    )
    teacher.press(LMS_PAGE, "Send all scores again")
    send(minutes=60)
    assert posts(lms) == 0
    send(minutes=1)
    assert lms.points("Homework") == {"prompt": 10}
    submitted_at = lms.scores["Homework", "prompt"]["submission"]["submittedAt"]
    assert submitted_at < (start + timedelta(minutes=1)).isoformat()
    send(hours=25)
    assert lms.points("Homework") == {"prompt": 10, "extended": 10}


def test_one_refusal_among_five_is_listed_and_can_be_sent_again(
    lms, school, link_to, student, send, teacher
):
    item = link_to(school.assign())
    for number in range(5):
        school.submit(student(f"student{number}"), item, **RIGHT)
    refusal = Response('{"errors": "<b>not in this course"}', 422, mimetype="application/json")
    lms.before_score = lambda score: score["userId"] == "student2" and abort(refusal)
    send(), send(days=1)
    assert (len(lms.scores), posts(lms)) == (4, 5)
    page = teacher.get(LMS_PAGE)
    assert page.all("td.num") == ["4", "0", "1", "0"]
    assert "Sample student2" in page.text
    assert '422: {"errors": "<b>not in this course"}' in page.text
    lms.before_score = lambda score: None
    teacher.press(page, "Send these again"), send()
    assert (len(lms.scores), posts(lms)) == (5, 6)
    assert teacher.get(LMS_PAGE).all("td.num") == ["5", "0", "0", "0"]
    teacher.press(LMS_PAGE, "Send all scores again"), send()
    assert posts(lms) == 11
    assert "No scores are sent yet" in teacher.press(LMS_PAGE, "Forget").text


def test_an_outage_is_waited_out_and_only_the_newest_score_arrives(
    lms, school, link_to, student, send
):
    item, actor = link_to(school.assign()), student()
    lms.before_score = lambda score: abort(503)
    school.submit(actor, item, red="0.37")
    tries = []
    for seconds in (3, 10, 6, 20, 11):
        send(seconds=seconds)
        tries.append(posts(lms))
    assert tries == [1, 1, 2, 2, 3]
    school.submit(actor, item, **RIGHT)
    arrived = []
    lms.before_score = lambda score: arrived.append(score["scoreGiven"])
    send(), send(hours=2)
    assert arrived == [10]


def test_a_revoked_access_token_is_replaced(lms, school, link_to, student, send):
    school.submit(student(), link_to(school.assign()), **RIGHT)
    lms.before_score = lambda score: abort(401)
    send()
    tokens, lms.before_score = lms.calls.count("/token"), lambda score: None
    send(seconds=16)
    assert lms.calls.count("/token") == tokens + 2  # the other is to read the score back
    assert lms.points("Homework") == {"student1": 10}


def test_a_score_that_changes_while_it_is_sent_follows(lms, school, link_to, student, send):
    item, actor = link_to(school.assign()), student()
    school.submit(actor, item, red="0.37")
    lms.before_score = lambda score: (
        score["scoreGiven"] == 5 and school.submit(actor, item, **RIGHT)
    )
    send(), send()
    assert lms.points("Homework") == {"student1": 10}


def test_a_dead_senders_score_is_taken_over(lms, school, link_to, student, send, wait):
    item = link_to(school.assign())
    send()
    school.submit(student(), item, **RIGHT)
    wait(seconds=3)
    dead = jobs.Run(school.db, leases.take(school.db, jobs.Lane.LMS))
    send()
    assert lms.scores == {}
    send(seconds=jobs.LEASE.seconds)
    assert lms.points("Homework") == {"student1": 10}
    leases.perform(dead)
    assert posts(lms) == 1


def test_senders_side_by_side_send_each_score_once(lms, school, link_to, student, wait):
    item, engine = link_to(school.assign()), school.db.engine
    for number in range(8):
        school.submit(student(f"student{number}"), item, **RIGHT)
    wait(seconds=3)

    def run(_):
        with engine.connect() as db:
            leases.run_due(db)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, range(4)))
    assert len(lms.scores) == posts(lms) == 8


def test_the_outbox_shares_the_fate_of_the_mark(school, link_to, student, send):
    item, actor = link_to(school.assign()), student()
    send()
    with pytest.raises(KeyError), writing(school.db):
        school.submit(actor, item, **RIGHT)
        assert outbox.progress(school.db, 1)[0].waiting == 1
        raise KeyError
    assert outbox.progress(school.db, 1)[0].waiting == 0


def test_without_an_lms_queueing_and_polling_are_one_statement_each(school):
    item, actor, statements = school.assign(), school.enrol(), []
    event.listen(school.db, "before_cursor_execute", lambda *call: statements.append(call[2]))
    outbox.queue(school.db, item.assignment_id, actor.enrolment_id)
    leases.lanes_with_work(school.db, jobs.Lane)
    assert [statement.split()[0] for statement in statements] == ["INSERT", "SELECT"]


def test_a_backup_keeps_the_connection_and_erasing_leaves_no_trace(
    lms, school, link_to, student, data, tmp_path, wait, monkeypatch
):
    school.submit(student(), link_to(school.assign()), **RIGHT)

    def run(*arguments):
        result = CliRunner().invoke(main, [*map(str, arguments)])
        assert result.exit_code == 0, result.output

    run("backup", tmp_path / "backup", "--data", data)
    run("erase", "student1", "--yes", "--data", data)
    for table in schema.metadata.sorted_tables:
        assert "student1" not in str(school.db.execute(select(table)).all()), table.name

    monkeypatch.delenv("GRADER_DATABASE_URL", raising=False)
    run("restore", tmp_path / "backup", "--data", tmp_path / "restored")
    wait(seconds=3)
    with upgrading.connect(tmp_path / "restored") as db:
        leases.run_due(db)
    assert lms.points("Homework") == {"student1": 10}
