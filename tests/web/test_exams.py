"""Exams through their pages, and the rules of exams and pools over random histories."""

import random
import sys
from datetime import timedelta
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select

from grader import clock
from grader.campus import scores as lms_scores
from grader.course import merging
from grader.course.assignments import assignments, editing, extra_time, sittings, spares
from grader.course.assignments.pools import Pool
from grader.course.assignments.terms import Rules
from grader.course.grades import insight, overview, scores
from grader.course.people import corrections
from grader.course.work import attachments, issuing, progress, saving
from grader.errors import InputError, NotFoundError, RefusedError
from grader.marking.kinds.text import Written
from grader.storage import leases, schema
from tests.support.browser import Browser
from tests.support.school import PASSWORD, RIGHT, TWO_DRAWS
from tests.support.written import EXPLAIN, PDF

NAMES = ["two-draws", "second", "third"]
MINUTE = timedelta(minutes=1)


@pytest.fixture
def wait(school, monkeypatch):
    """Moves the server's clock on by some minutes, and runs the jobs that fall due."""
    now = [clock.now().replace(second=0, microsecond=0)]
    monkeypatch.setattr(clock, "now", lambda: now[0])

    def move(minutes, run_jobs=True):
        now[0] += minutes * MINUTE
        return run_jobs and leases.run_due(school.db)

    return move


def set_exam(school, take=None, source=TWO_DRAWS, **rules):
    for name in NAMES:
        school.publish(source.replace("Two draws", f"Title {name}"), name)
    rules = Rules(**{"due_at": clock.now() + 180 * MINUTE, "minutes": 60} | rules).as_usual_exam()
    pools = [Pool(NAMES, take)] if take else []
    points = dict.fromkeys(NAMES, 10)
    id = editing.create(school.db, school.instructor, "Midterm", rules, points, pools)
    return assignments.get(school.db, school.course, id)


def result(school, exam, student):
    return scores.of_student(school.db, exam, student.enrolment_id)


def count(school, table):
    return school.db.scalar(select(func.count()).select_from(table))


def start_and_save(school, exam, student, answers=RIGHT):
    sittings.start(school.db, student, exam, clock.now())
    item = result(school, exam, student).items[0]
    saving.save(school.db, school.open(student, item), answers)
    return item


def test_an_exam_from_start_to_release_without_javascript(school, browse, wait):
    student, exam = school.enrol(), set_exam(school, take=2, access_code="Blue Sky")
    browser, teacher = browse("student1"), browse("sample-instructor")
    staff = f"/c/sample/staff/assignments/{exam.id}/sittings"
    person = f"/c/sample/staff/people/{student.enrolment_id}"
    teacher.press(teacher.get(person).link("Accommodation"), "Save", {"factor": "1.5"})
    assert "Title" not in browser.get("/c/sample/").text
    for item in exam.items:
        page = browser.get(school.path(item))
        assert "90 minutes" in page.text and "Title" not in page.text
    assert "not the access code" in browser.press(page, "Start", {"code": "red"}).text
    problem = browser.press(page, "Start", {"code": " bluesky"})
    assert "90 min left" in problem.text
    assert sorted(browser.get(school.path(item)).status for item in exam.items) == [200, 200, 404]

    url, fields = problem.form("Submit answers")
    typed = {"red": "0.37", "twice": "no idea", "saved-part": ["red", "twice"]}
    assert browser.request("POST", f"{url}/saved", fields | typed).status == 204
    page = browse("student1").get(url)
    assert page.value("[name=red]") == "0.37" and "will not be submitted" in page.text
    review = browser.get(f"/c/sample/assignments/{exam.id}").text
    assert "1 of 2 parts answered" in review and "Part 2 cannot be read" in review
    wait(89)
    assert "Lost contact: 1" in teacher.get(staff).text and count(school, schema.submissions) == 0
    wait(1)
    assert count(school, schema.submissions) == 1 and result(school, exam, student).points == 5
    assert browser.request("POST", f"{url}/saved", fields | typed).status == 409
    page = browser.get(url)
    assert "Your time is up" in page.text and "Correct" not in page.text

    teacher.press(teacher.get(staff).link("student1"), "Add time", {"minutes": "10"})
    browser.press(url, "Submit answers", {"twice": RIGHT["twice"]})
    asked = browser.press(f"/c/sample/assignments/{exam.id}", "Finish the exam")
    assert "/ 20" not in browser.press(asked, "Yes, finish").text
    assert "Finished: 1" in teacher.get(staff).text
    wait(92)
    assert (
        "10 / 20" in browser.get("/c/sample/").text and "Show the solution" in browser.get(url).text
    )


def test_staff_pages_say_what_each_student_gets(school, browse):
    school.enrol()
    exam, teacher = set_exam(school, take=2), browse("sample-instructor")
    assert "2 of 3" in teacher.get("/c/sample/staff/").all("td.num")
    text = teacher.get(f"/c/sample/staff/assignments/{exam.id}").text
    assert "an empty cell that the pool" in text and "another window under Sittings" in text


def test_a_copy_says_that_its_access_codes_are_known(school, browse):
    set_exam(school, access_code="Blue Sky")
    page = browse("sample-instructor").press("/c/sample/staff/copy", "Copy", {"short_name": "next"})
    assert "Change the exams' access codes" in page.text


def test_submit_sends_what_was_saved_and_the_instructor_releases(school, browse, wait):
    student, exam = school.enrol(), set_exam(school, manual_release=True)
    browser, item = browse("student1"), start_and_save(school, exam, student)
    browser.press(school.path(item), "Submit answers")
    wait(500)
    assert count(school, schema.submissions) == 1 and "10 /" not in browser.get("/c/sample/").text
    browse("sample-instructor").press(f"/c/sample/staff/assignments/{exam.id}/sittings", "Release")
    assert "10 / 30" in browser.get("/c/sample/").text


def test_the_lms_is_told_nothing_before_the_release(school, wait):
    student, exam = school.enrol(), set_exam(school, take=2)
    start_and_save(school, exam, student)
    lms = SimpleNamespace(course=school.course)
    enrolment = SimpleNamespace(id=student.enrolment_id, role="student")
    wait(180)
    score = lms_scores.current(school.db, lms, exam.id, enrolment)
    assert (score.points, score.hidden_until) == (None, None)
    wait(1)
    assert str(lms_scores.current(school.db, lms, exam.id, enrolment)) == "10.0/20.0"


def test_a_crash_while_collecting_submits_once(school, wait, monkeypatch):
    student, exam = school.enrol(), set_exam(school)
    item, submit = start_and_save(school, exam, student), saving.submissions.submit
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(saving.submissions, "submit", lambda *args: sys.exit(submit(*args)))
        wait(60)
    assert wait(1) and not saving.unsubmitted(school.db, student, exam.id)
    assert count(school, schema.submissions) == 1 and school.points(student, item) == 10


def test_without_a_limit_an_accommodation_lengthens_the_window(school, wait):
    student = school.enrol()
    exam = set_exam(school, opens_at=clock.now(), minutes=None, access_code="Blue Sky")
    extra_time.accommodate(school.db, school.instructor, student.enrolment_id, 150)
    assert result(school, exam, student).terms.due_at == clock.now() + 270 * MINUTE


def test_an_answer_that_was_left_out_as_unreadable_can_be_queried(school, browse, wait):
    student, exam = school.enrol(), set_exam(school)
    item = start_and_save(school, exam, student, {"red": "about a third"})
    wait(200)
    browse("student1").press(school.path(item), "Send the request", {"query-text": "It is 1/3."})
    page = browse("sample-instructor").get("/c/sample/staff/regrade-requests/1")
    assert "It is 1/3." in page.text and "“about a third” cannot be read" in page.text


def test_guessing_the_code_is_limited(school, wait):
    student, exam = school.enrol(), set_exam(school, access_code="right")
    for guess in "abcdef":
        with pytest.raises(InputError, match="not the access code"):
            sittings.start(school.db, student, exam, clock.now(), guess)
    with pytest.raises(RefusedError, match="tries at the access code"):
        sittings.start(school.db, student, exam, clock.now(), "right")


def test_practice_that_needs_an_account_is_closed_in_a_sitting(school, make_app, wait):
    student, exam = school.enrol(), set_exam(school)
    browser = Browser(make_app(public_pages=False))
    browser.sign_in("student1", PASSWORD)
    sittings.start(school.db, student, exam, clock.now())
    assert [browser.get(path).status for path in ("/practice", "/explore")] == [403, 403]
    wait(60)
    assert browser.get("/practice").status == 200


def test_another_window_holds_the_release_back(school, browse, wait):
    early, late, exam = school.enrol(), school.enrol("student2"), set_exam(school)
    start_and_save(school, exam, early)
    times = {"opens_at": 600, "due_at": 700}
    local = clock.now().astimezone(school.course.zone)
    fields = {name: f"{local + n * MINUTE:%Y-%m-%dT%H:%M}" for name, n in times.items()}
    page = f"/c/sample/staff/assignments/{exam.id}/sittings/{late.enrolment_id}"
    assert "Saved" in browse("sample-instructor").press(page, "Give this window", fields).text
    with pytest.raises(RefusedError, match="opens"):
        sittings.start(school.db, late, exam, clock.now())
    wait(680)
    start_and_save(school, exam, late)
    assert overview.of_assignment(school.db, early, exam.id, clock.now()).is_withheld
    wait(21), wait(1)
    assert overview.of_assignment(school.db, late, exam.id, clock.now()).points == 10


def test_problems_are_drawn_ahead_from_the_latest_version(school, wait, monkeypatch):
    monkeypatch.setattr(spares, "SMALL_CLASS", 1)
    students = [school.enrol(f"student{n}") for n in range(3)]
    item = school.assign(opens_at=clock.now() + 30 * MINUTE)
    wait(0)
    assert (count(school, schema.spare_problems), count(school, schema.problems)) == (3, 0)
    school.publish(TWO_DRAWS.replace("In box", "In urn"))
    wait(30, run_jobs=False)
    assert "In urn" in school.open(students[0], item).issued.sheet["statement"]
    wait(0)
    monkeypatch.setattr(spares, "draw", None)
    for student in students:
        work = school.open(student, item)
        assert "In urn" in work.issued.sheet["statement"] and work == school.open(student, item)
    assert count(school, schema.spare_problems) == 0


def test_a_part_that_is_given_goes_only_to_those_who_have_the_exercise(school, wait):
    students, exam = [school.enrol(f"student{n}") for n in range(8)], set_exam(school, take=1)
    item, dealt = exam.items[0], [result(school, exam, each).items for each in students]
    school.regrade(item, given=["red"])
    after = [result(school, exam, each) for each in students]
    assert [[i.id for i in r.items] for r in after] == [[i.id for i in d] for d in dealt]
    assert [each.points for each in after] == [5 if item in d else None for d in dealt]
    assert insight.of_item(school.db, school.instructor, item).students == dealt.count([item])


@pytest.mark.parametrize("change", ["merge", "detach"])
def test_saved_answers_follow_their_student(school, wait, change):
    one, other, exam = school.enrol(), school.enrol("student2"), set_exam(school, take=1)
    start_and_save(school, exam, other)
    db, teacher, id = school.db, school.instructor, one.enrolment_id
    if change == "merge":
        start_and_save(school, exam, one, {"red": "0.37"})
        merging.merge(db, teacher, id, other.enrolment_id, one.account_id)
    else:
        id = corrections.detach(db, teacher, other.enrolment_id, with_work=True)
    wait(60)
    assert scores.of_student(db, exam, id).points == 10


def change_a_file(db, work, files, content):
    """Attach it or, if it is attached, remove it. `files` has each one's name by its content."""
    if content in files:
        saving.change_files(db, work, work.parts[2], [], [files.pop(content)])
    else:
        answer = saving.change_files(db, work, work.parts[2], [("a.pdf", content)], [])
        files[content] = answer.files[-1]


@pytest.mark.parametrize("seed", range(3))
def test_the_rules_hold_over_a_random_history(school, wait, seed):
    rng, db, teacher = random.Random(seed), school.db, school.instructor
    students = [school.enrol(f"student{n}") for n in range(2)]
    exam = set_exam(school, take=2, source=EXPLAIN, shuffled=True)
    dealt = {s: [item.id for item in result(school, exam, s).items] for s in students}
    started, added, latest, attached = {}, 0, {}, {}
    for _ in range(60):
        student, item, now = rng.choice(students), rng.choice(exam.items), clock.now()
        before = result(school, exam, student)
        is_sitting = student in started and now < started[student] + (60 + added) * MINUTE
        assert before.terms.is_sitting(now) == is_sitting and before.as_shown(now).points is None
        assert [step.id for step in progress.steps(db, student, exam.id)] == dealt[student]
        act = rng.choice(["start", "add", "wait", "save", "save", "attach", "attach", "submit"])
        if act == "start" and student not in started:
            sittings.start(db, student, exam, now)
            started[student] = now
        elif act == "add":
            extra_time.add_for_all(db, teacher, exam.id, 1)
            added += 1
            assert result(school, exam, student).points == before.points
        elif act == "wait":
            wait(rng.choice([5, 15]), run_jobs=rng.random() < 0.5)
        elif student not in started or item.id not in dealt[student]:
            with pytest.raises((issuing.NotStartedError, NotFoundError)):
                school.open(student, item)
        elif is_sitting and act != "start":
            work, files = school.open(student, item), attached.setdefault((student, item.id), {})
            typed = latest.setdefault((student, item.id), {})
            if act == "attach":
                change_a_file(db, work, files, PDF + bytes([rng.randrange(3)]))
                continue
            id, text = rng.choice([*RIGHT, "why"]), rng.choice([*RIGHT.values(), "0.9"])
            typed[id] = text
            saving.save(db, work, {id: text})
            if act == "submit":
                school.submit(student, item, **{id: saving.of_work(db, work)[id].text})
    wait(400), wait(1)
    submitted = count(school, schema.submissions)
    for (student, item_id), typed in latest.items():
        saving.collect(db, student, exam.id)
        parts = issuing.issued(db, student, item_id, clock.now(), None).standing.parts
        answers = {id: Written.of(part["answer"]) for id, part in parts.items()}
        assert {id: answer.typed for id, answer in answers.items() if answer.typed} == typed
        names = [name for answer in answers.values() for name in answer.files]
        assert [attachments.read(db, student, n)[0] for n in names] == [*attached[student, item_id]]
        shown = overview.of_assignment(db, student, exam.id, clock.now()).scores[item_id]
        assert (shown.points or 0) >= 2 * len(typed.items() & RIGHT.items()) and not shown.is_late
    assert any(attached.values())
    assert latest and count(school, schema.submissions) == submitted and exam.points == 20
