from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from sqlalchemy import func, select

from grader import clock
from grader.course import audit
from grader.course.work import history, issuing, later_marks, submissions, views
from grader.course.work.submissions import SUBMITTING, Form
from grader.errors import RefusedError, TooFastError
from grader.marking import Mark, Verdict
from grader.problems import SpecError
from grader.problems.problem import Problem
from grader.storage import schema
from tests.support.school import RIGHT, TWO_DRAWS, School


@pytest.fixture
def student(school):
    return school.enrol()


def stored(db):
    return db.scalar(select(func.count()).select_from(schema.submissions))


def summary(work):
    return {
        id: (part["mark"]["verdict"], part["attempts"]) for id, part in work.standing.parts.items()
    }


def test_blank_unreadable_and_unchanged_answers_use_no_attempt(school, student):
    item = school.assign()
    for red in ("", "no idea", "0.9", "0.9", " 0.9 ", "37", ""):
        work = school.submit(student, item, red=red)
    assert summary(work) == {"red": ("incorrect", 1)}
    assert stored(school.db) == 3, "only the answers that are new"


def test_only_the_first_imprecise_answer_is_free(school, student):
    item = school.assign()
    assert summary(school.submit(student, item, red="0.4")) == {"red": ("imprecise", 0)}
    assert summary(school.submit(student, item, red="0.38")) == {"red": ("imprecise", 1)}


def test_a_correct_part_stays_correct(school, student):
    item = school.assign()
    school.submit(student, item, red="0.37")
    assert summary(school.submit(student, item, red="0.9")) == {"red": ("correct", 1)}
    assert school.points(student, item) == 5


def test_a_carried_part_lapses_when_the_earlier_answer_changes(school, student):
    item = school.assign()
    work = school.submit(student, item, red="0.3", twice="0.09")
    assert summary(work) == {"red": ("incorrect", 1), "twice": ("carried", 1)}
    work = school.submit(student, item, red="0.37")
    assert summary(work) == {"red": ("correct", 2), "twice": ("incorrect", 1)}
    assert school.points(student, item) == 5


def test_an_unreadable_answer_leaves_the_earlier_one_standing(school, student):
    item = school.assign()
    school.submit(student, item, red="0.3", twice="0.09")
    assert summary(school.submit(student, item, red="hmm"))["twice"] == ("carried", 1)


def test_attempts_run_out_part_by_part(school, student):
    item = school.assign(attempts=1)
    school.submit(student, item, red="0.9")
    with pytest.raises(RefusedError, match="no attempts left"):
        school.submit(student, item, red="0.37")
    work = school.submit(student, item, **RIGHT)
    assert summary(work) == {"red": ("incorrect", 1), "twice": ("correct", 1)}


def test_a_yes_or_no_part_has_one_attempt_even_when_others_have_no_limit(school, student):
    work = school.open(student, school.assign("d-separation", attempts=None))
    assert {p["kind"]: work.attempts_left(p) for p in work.parts}["boolean"] == 1


def test_the_same_form_twice_is_one_submission_but_an_edited_one_is_new(school, student):
    item = school.assign(attempts=2)
    for red in ("0.9", "0.9", "0.8", "0.9"):
        work = school.submit(student, item, form_id="one showing", red=red)
    assert (stored(school.db), summary(work)) == (2, {"red": ("incorrect", 2)})


def test_of_many_tabs_with_one_attempt_left_one_is_marked(school, student):
    item = school.assign(attempts=1)
    work = school.open(student, item)

    def send(tab):
        with school.db.engine.connect() as db:
            try:
                submissions.submit(db, work, Form(str(tab), {"red": f"0.9{tab}", "twice": ""}))
            except RefusedError:
                return False
            return True

    with ThreadPoolExecutor(6) as tabs:
        assert sum(tabs.map(send, range(6))) == 1
    assert (stored(school.db), summary(school.open(student, item))) == (
        1,
        {"red": ("incorrect", 1)},
    )


def test_tabs_that_open_a_problem_together_get_the_same_one(school, student):
    item = school.assign()

    def open_tab(_):
        with school.db.engine.connect() as db:
            return issuing.open_problem(db, student, item.id, clock.now()).issued.id

    with ThreadPoolExecutor(6) as tabs:
        assert len(set(tabs.map(open_tab, range(6)))) == 1


def test_six_parts_of_a_sixth_are_exactly_full_marks(school, student):
    parts = "".join(f"  p{n}: {{ask: Type {n}., kind: count, answer: {n}}}\n" for n in range(6))
    item = school.assign(f"title: Six\nstatement: Count.\nparts:\n{parts}")
    school.submit(student, item, **{f"p{n}": str(n) for n in range(6)})
    assert school.points(student, item) == 10


def test_the_best_whole_problem_counts_not_the_best_of_each_part(school, student):
    item = school.assign(draws=2)
    first = school.submit(student, item, red="0.37")
    issuing.redraw(school.db, first)
    issuing.redraw(school.db, first)  # a double click
    second = school.submit(student, item, twice="0.1369")
    assert (second.issued.number, school.points(student, item)) == (2, 5)
    with pytest.raises(RefusedError, match="no new numbers"):
        issuing.redraw(school.db, second)


def test_a_problem_is_marked_on_the_numbers_that_the_student_saw(school, student):
    item = school.assign()
    seen = school.open(student, item).issued.sheet
    school.publish(TWO_DRAWS.replace("0.63", "0.82"))
    work = school.submit(student, item, **RIGHT)
    assert (work.issued.sheet, work.standing.score) == (seen, 1)
    assert "82%" in school.open(school.enrol("student2"), item).issued.sheet["statement"]


def test_a_shown_solution_ends_the_problem(school, student):
    item = school.assign(solutions="always")
    issuing.open_solution(school.db, school.open(student, item))
    with pytest.raises(RefusedError, match="earns nothing more"):
        school.submit(student, item, **RIGHT)


def test_a_submission_cannot_overtake_the_opening_of_the_solution(school, student):
    work = school.open(student, school.assign(solutions="always"))
    issuing.open_solution(school.db, work)
    with pytest.raises(RefusedError):
        submissions.submit(school.db, work, Form("", RIGHT))


def test_a_fault_in_marking_keeps_the_text_and_costs_no_attempt(school, student, monkeypatch):
    item = school.assign()

    def fail(problem, *_):
        raise problem.exercise.place.error("the spec broke")

    monkeypatch.setattr(Problem, "mark", fail)
    work = school.submit(student, item, **RIGHT)
    assert work.standing.parts == {}
    assert history.of_problems(school.db, [work.issued.id])[work.issued.id][0].answers == RIGHT
    assert "the spec broke" in audit.recent_faults(school.db, school.course.id)[0]


def test_a_spec_that_cannot_be_drawn_is_reported_to_the_instructor_alone(school, student):
    item = school.assign(TWO_DRAWS.replace("answer: 1 - blue", "answer: 1 / (blue - blue)"))
    with pytest.raises(RefusedError, match="instructor has been told") as refusal:
        school.open(student, item)
    assert not isinstance(refusal.value, SpecError)
    assert "seed" in audit.recent_faults(school.db, school.course.id)[0]


def test_a_burst_is_taken_and_a_flood_is_not(school, student):
    item, at = school.assign(), clock.now()
    for _ in range(SUBMITTING.burst):
        school.submit(student, item, at, red="hmm")
    with pytest.raises(TooFastError):
        school.submit(student, item, at, red="hmm")
    assert stored(school.db) == SUBMITTING.burst >= 60


def test_another_courses_item_is_not_found(school, student):
    with pytest.raises(Exception, match="no such problem"):
        school.open(student, School(school.db, "other").assign())


def test_an_empty_form_stores_nothing_and_is_no_score(school, student, browse):
    item = school.assign()
    page = browse("student1").press(school.path(item), "Submit")
    assert "no new answer" in page.text
    assert (stored(school.db), school.points(student, item)) == (0, None)


def test_pages_say_how_many_parts_are_answered(school, student, browse):
    school.submit(student, school.assign(), red="0.9")
    assert "1 of 2 parts answered" in browse("student1").get("/c/sample/").text


def test_a_part_whose_carry_lapses_says_so_and_gets_an_attempt_back(school, student):
    item = school.assign(attempts=2)
    school.submit(student, item, red="0.3", twice="0.9")
    school.submit(student, item, twice="0.09")
    twice = views.problem(student, school.submit(student, item, **RIGHT)).parts[1]
    assert (twice.verdict, twice.attempts_left, twice.locked) == ("incorrect", 1, False)
    assert "no longer carried" in twice.note and "0.1369 was not counted" in twice.note
    assert school.points(student, item) == 5
    school.submit(student, item, **RIGHT)
    assert school.points(student, item) == 10


def test_no_submission_lowers_a_score(school, student):
    item = school.assign()
    school.submit(student, item, red="0.3", twice="0.09")
    assert school.submit(student, item, red="0.2").standing.share == 0
    assert school.points(student, item) == 5


def test_history_shows_the_marks_of_answers_that_stand(school, student):
    item = school.assign()
    school.submit(student, item, twice="0.1369")
    work = school.submit(student, item, red="0.37")
    shown = views.submissions(school.db, student, work)
    assert shown == views.problem(student, work).recent
    assert [[line.verdict for _, line in each.lines] for each in shown] == [
        ["correct", "correct"],
        ["blank", "correct"],
    ]


def test_a_fault_of_ours_is_logged_and_not_blamed_on_the_spec(school, student, monkeypatch, caplog):
    item = school.assign()
    monkeypatch.setattr(Problem, "mark", lambda *_: {}["a bug"])
    work = school.submit(student, item, **RIGHT)
    assert views.problem(student, work).parts[0].verdict == "unmarked"
    assert "KeyError" in caplog.text
    assert "not in the exercise" in audit.recent_faults(school.db, school.course.id)[0]


def test_a_pending_answer_uses_an_attempt_and_counts_from_its_arrival(school, student, monkeypatch):
    item = school.assign(attempts=2)
    pending = Mark(Verdict.PENDING, Fraction(0))
    monkeypatch.setattr(Problem, "mark", lambda _, typed, __: dict.fromkeys(typed, pending))
    school.submit(student, item, red="first")
    work = school.submit(student, item, red="second")
    assert school.score(student, item).is_waiting and work.attempts_left(work.parts[0]) == 0

    first = history.of_problems(school.db, [work.issued.id])[work.issued.id][0]
    right = first.marks["red"] | {"verdict": "correct", "score": 1.0, "by": "job"}
    for _ in range(2):
        later_marks.give(school.db, first.id, "red", right)
    work = school.submit(student, item, twice="third")
    assert summary(work) == {"red": ("correct", 1), "twice": ("pending", 1)}
    assert work.standing.timeline[0][:2] == [first.at, 0.5]
    assert len(school.db.execute(select(schema.later_marks)).all()) == 1
