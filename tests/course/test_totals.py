"""The total, as invariants over random histories, against a plain reading of docs/scores.md."""

import csv
import random
import re
from dataclasses import replace
from datetime import timedelta
from itertools import combinations

import pytest
from sqlalchemy import update

from grader import clock
from grader.course.assignments.assignments import Assignment, Item
from grader.course.assignments.terms import Rules, Terms
from grader.course.grades import gradebook, schemes, scores
from grader.course.grades.schemes import Category, Place, Scheme
from grader.course.grades.totals import Use, total
from grader.course.people import enrolments
from grader.scoring.score import Progress, score
from grader.storage.schema import standings
from tests.support.school import RIGHT

NOW = clock.now()
DAY = timedelta(days=1)
STUDENT = 7
STAFF = "/c/sample/staff"


def result(id, share, out_of=10, due_in=-1, is_waiting=False, **rules):
    rules = Rules(due_at=NOW + due_in * DAY, **rules)
    item = Item(id, id, out_of, [], 1, "name", "Title", "topic", 1, True)
    sets = [] if share is None else [Progress(1, [(0, share, share)], is_waiting=is_waiting)]
    assignment = Assignment(id, f"Week {id}", rules, [item])
    return scores.Result(assignment, Terms.of(rules), {id: score(sets, out_of)}, [item])


def with_share(old, share):
    id, due_in = old.assignment.id, (old.terms.due_at - NOW).days
    return result(id, share, old.assignment.points, due_in, minutes=old.terms.minutes)


def random_course(seed):
    rng = random.Random(seed)
    count = rng.randrange(4)
    categories = [Category(f"C{i}", rng.randint(1, 60), rng.randrange(4), i) for i in range(count)]
    results = [
        result(
            id,
            rng.choice([None, 0, 1, rng.random(), rng.random()]),
            out_of,
            rng.choice([-2, -2, 2]),
            minutes=rng.choice([None, None, 90]),
        )
        for id, out_of in enumerate(rng.choices([1, 5, 10, 12.5, 100], k=rng.randrange(1, 9)))
    ]
    ids = range(len(results))
    places = {id: Place(rng.random() < 0.85, rng.choice([None, *range(count)])) for id in ids}
    excused = frozenset((rng.choice([STUDENT, 8]), id) for id in ids if rng.random() < 0.25)
    return rng, Scheme(categories, places, excused), results


def by_hand(scheme, results):
    """Tries every choice of scores to drop."""
    counting = [r for r in results if scheme.places[r.assignment.id].counts]
    theirs = [r for r in counting if (STUDENT, r.assignment.id) not in scheme.excused]

    def share(kept):
        return sum(r.points or 0 for r in kept) / sum(r.assignment.points for r in kept)

    if not scheme.categories:
        has_any = any(r.points is not None for r in theirs)
        return share(theirs) * sum(r.assignment.points for r in counting) if has_any else None
    shares = {}
    for it in scheme.categories:
        here = [r for r in theirs if (scheme.places[r.assignment.id].category_id or 0) == it.id]
        if due := [r for r in here if r.points is not None or r.terms.due_at < NOW]:
            shares[it] = max(map(share, combinations(due, max(1, len(due) - it.drops))))
    weights = sum(it.weight for it in shares)
    return 100 * sum(it.weight * shares[it] for it in shares) / weights if shares else None


def points(scheme, results):
    return total(scheme, STUDENT, results, NOW).points


def test_the_total_is_the_best_that_the_rules_allow():
    for seed in range(400):
        _, scheme, results = random_course(seed)
        assert points(scheme, results) == pytest.approx(by_hand(scheme, results), abs=0.0051), seed


def test_a_higher_score_or_another_drop_never_lowers_it_and_order_does_not_matter():
    for seed in range(300):
        rng, scheme, results = random_course(seed)
        before = points(scheme, results) or 0
        raised = [
            r if r.points is None or rng.random() < 0.5 else with_share(r, 1) for r in results
        ]
        lenient = [it._replace(drops=it.drops + 1) for it in scheme.categories]
        assert (points(scheme, raised) or 0) >= before, seed
        assert (points(replace(scheme, categories=lenient), results) or 0) >= before, seed
        assert (points(scheme, results[::-1]) or 0) == pytest.approx(before, abs=0.011), seed


def test_what_is_excused_or_does_not_count_has_no_effect():
    for seed in range(200):
        rng, scheme, results = random_course(seed)
        changed = [
            with_share(line.result, rng.random())
            if line.use in (Use.EXCUSED, Use.UNCOUNTED)
            else line.result
            for line in total(scheme, STUDENT, results, NOW).lines
        ]
        assert points(scheme, changed) == points(scheme, results), seed


def test_a_withheld_mark_leaves_no_trace_and_an_awaited_one_gives_no_number():
    for seed in range(100):
        _, scheme, results = random_course(seed)
        hidden = (result(99, share, due_in=2, feedback="closed") for share in (0, 1))
        low, high = (total(scheme, STUDENT, [*results, it.as_shown(NOW)], NOW) for it in hidden)
        assert low == high, seed
        waiting = total(scheme, STUDENT, [*results, result(99, 0.1, is_waiting=True)], NOW)
        assert (waiting.points, waiting.is_waiting) == (None, True), seed


def test_without_a_scheme_it_is_the_sum_of_the_printed_points():
    found = total(Scheme(), STUDENT, [result(id, 2 / 3) for id in range(3)], NOW)
    assert (found.points, found.out_of) == (20.01, 30)


def test_the_score_dropped_is_not_always_the_lowest_percentage():
    results = [result(0, 1, 10), result(1, 0.5, 100), result(2, 0.4, 5)]
    found = total(Scheme([Category("Quizzes", 1, 1, 1)]), STUDENT, results, NOW)
    assert (found.points, found.line(1).use) == (80, Use.DROPPED)


def exported(instructor, query=""):
    text = instructor.get(f"{STAFF}/export/grades{query}").body.decode("utf-8-sig")
    return list(csv.DictReader(text.splitlines()))


@pytest.mark.parametrize("seed", range(2))
def test_the_student_the_gradebook_and_the_export_agree(school, browse, seed):
    rng, db, teacher = random.Random(seed), school.db, school.instructor
    items = [school.assign(due_at=NOW + DAY, closes_at=NOW + 9 * DAY) for _ in range(4)]
    student, instructor = school.enrol(), browse("sample-instructor")
    browser, who = browse("student1"), student.enrolment_id

    def new_categories():
        wanted = [Category(f"C{i}", rng.randint(1, 50), rng.randrange(2)) for i in range(seed * 2)]
        schemes.set_categories(db, teacher, wanted)

    def place(item):
        ids = [it.id for it in schemes.read(db, school.course).categories]
        where = Place(rng.random() < 0.7, rng.choice([None, *ids]))
        schemes.set_places(db, teacher, {item.assignment_id: where})

    steps = [
        lambda item: school.submit(student, item, NOW + 2 * DAY, red=RIGHT["red"]),
        lambda item: gradebook.override(db, teacher, who, item.id, rng.randrange(11), "Sample"),
        lambda item: schemes.excuse(
            db, teacher, item.assignment_id, who, is_excused=rng.random() < 0.6
        ),
        place,
    ]
    new_categories()
    seen = set()
    for step in rng.sample(steps * 3, 12):
        step(rng.choice(items))
        shown = [
            (browser.get("/c/sample/").all("#total .score") or ["–"])[0],
            instructor.get(f"{STAFF}/gradebook").all("tbody td")[-1],
            list(exported(instructor)[0].values())[-1] or "–",
        ]
        (figure,) = {re.match(r"[\d.]+|–", text)[0] for text in shown}
        seen.add(figure)
    assert len(seen) > 2


def test_categories_are_set_and_explained_through_the_pages(school, browse):
    first, _, third = (school.assign() for _ in range(3))
    student, instructor = school.enrol(), browse("sample-instructor")
    school.submit(student, first, **RIGHT), school.submit(student, third, red=RIGHT["red"])
    rows = {"name-a": "Homework", "weight-a": "40%", "drops-a": "1", "name-b": "Exams"}
    refused = instructor.press(f"{STAFF}/categories", "Save", rows)
    assert refused.status == 400 and "Give “Exams” a weight" in refused.text
    instructor.press(refused, "Save", {"weight-b": "60"})
    exams = schemes.read(school.db, school.course).categories[1]
    instructor.press(f"{STAFF}/categories", "Save", {f"place-{third.assignment_id}": str(exams.id)})
    assert "(40 × 100% + 60 × 50%) ÷ 100 = 70%" in browse("student1").get("/c/sample/").text
    assert list(exported(instructor)[0].items())[-3:] == [
        ("Homework percent (out of 100)", "100"),
        ("Exams percent (out of 100)", "50"),
        ("Total (out of 100)", "70"),
    ]
    assert exported(instructor, f"?assignment={third.assignment_id}")[0]["Total (out of 10)"] == "5"
    instructor.press(f"{STAFF}/people/{student.enrolment_id}", "Excuse")
    cells = instructor.get(f"{STAFF}/gradebook").all("tbody td")
    assert cells == ["Excused", "–", "5", "0%", "50%", "30%"]


def test_the_gradebook_marks_overrides_late_work_and_namesakes(school, browse):

    item = school.assign(due_at=NOW - DAY, closes_at=NOW + DAY)
    late, other, _ = (school.enrol(f"student{n}") for n in (1, 2, 3))
    enrolments.edit(school.db, school.instructor, other.enrolment_id, name="Sample STUDENT1")
    school.submit(late, item, **RIGHT)
    gradebook.override(school.db, school.instructor, other.enrolment_id, item.id, 9, "Sample")
    page = browse("sample-instructor").get(f"{STAFF}/gradebook")
    assert page.all("tbody th small") == ["student1", "student2"]
    assert page.all("tbody td:nth-child(2)") == ["5 late", "9 override", "–"]


def test_an_awaited_mark_is_no_number_in_the_gradebook_or_an_export(school, browse):

    item, instructor = school.assign(), browse("sample-instructor")
    school.submit(school.enrol(), item, red=RIGHT["red"])
    school.db.execute(update(standings).values(is_waiting=True))
    assert instructor.get(f"{STAFF}/gradebook").all("tbody td") == ["Waiting", "Waiting"]
    assert list(exported(instructor)[0].values())[-2:] == ["waiting", "waiting"]
    assert exported(instructor, "?format=canvas")[1]["Homework"] == ""


def test_an_edit_of_dates_says_first_whose_scores_it_would_change(school, browse):
    item = school.assign(due_at=NOW - 2 * DAY, closes_at=NOW + DAY, late_percent=40)
    late, punctual, instructor = (
        school.enrol(),
        school.enrol("student2"),
        browse("sample-instructor"),
    )
    school.submit(late, item, **RIGHT), school.submit(punctual, item, NOW - 3 * DAY, **RIGHT)
    path, later = f"{STAFF}/assignments/{item.assignment_id}/edit", {"due_at": "2090-01-01T12:00"}
    asked = instructor.press(path, "Save", later | {"closes_at": ""})
    assert asked.all(".changes-scores :is(tbody th, td)") == [
        "Sample student1 student1",
        "4",
        "10",
        "+6",
    ]
    assert school.points(late, item) == 4
    school.submit(school.enrol("student3"), item, red=RIGHT["red"])
    again = instructor.press(asked, "change these scores")
    assert "change 2 students' scores" in again.text and school.points(late, item) == 4
    assert "is saved" in instructor.press(again, "change these scores").text
    assert school.points(late, item) == 10
    harmless = {"due_at": "2091-01-01T12:00", "points-two-draws": "20"}
    assert "is saved" in instructor.press(path, "Save", harmless).text
