"""The assignment form and the order of assignments, without JavaScript."""

import pytest

from grader.course.assignments import assignments
from grader.course.assignments.pools import Pool
from grader.problems import Library
from grader.problems.practice import has_fixed_answer
from tests.support.school import TWO_DRAWS

STAFF = "/c/sample/staff"
NEW = f"{STAFF}/assignments/new"
THREE = ["marginals", "cpt-size", "positive-test"]


@pytest.fixture
def instructor(school, browse):
    return browse("sample-instructor")


def listed(school):
    return assignments.of_course(school.db, school.course)


def names(school):
    return [item.name for item in listed(school)[0].items]


def test_exercises_are_put_in_order_by_number(school, instructor):
    page = instructor.press(NEW, "Update", {"exercises": THREE})
    assert (page.status, listed(school)) == (200, [])
    assert page.all("#choice") == ["Each student gets 3 exercises, worth 30 points."]
    instructor.press(page, "Save", {"title": "Week 1", "order-positive-test": "1"})
    assert names(school) == ["positive-test", "marginals", "cpt-size"]
    path = f"{STAFF}/assignments/{listed(school)[0].id}/edit"
    old = instructor.get(path)
    instructor.press(path, "Save", {"order-positive-test": "2"})
    assert names(school) == ["marginals", "positive-test", "cpt-size"]
    instructor.press(instructor.press(old, "Save", {"title": "Mine"}), "Save")
    assert (listed(school)[0].title, names(school)[0]) == ("Mine", "marginals")


def test_a_pool_is_made_by_numbering_its_exercises(school, instructor):
    fields = {"title": "Quiz", "exercises": THREE, "pool-marginals": "2", "pool-cpt-size": "2"}
    page = instructor.press(NEW, "Save", fields)
    assert "how many exercises of pool 2" in page.text and len(page.all(".take:not([hidden])")) == 1
    instructor.press(page, "Save", {"take-2": "1"})
    (quiz,) = listed(school)
    assert (quiz.pools, quiz.points) == ([Pool(THREE[:2], 1)], 20)
    edit = instructor.get(f"{STAFF}/assignments/{quiz.id}/edit")
    assert edit.all("#choice") == ["Each student gets 2 exercises, worth 20 points."]
    instructor.press(edit, "Save")
    assert listed(school) == [quiz]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"order-marginals": "first"}, "not a place in the order"),
        ({"pool-marginals": "A"}, "not a pool"),
        ({"instructions": r"$\frac{1$"}, "instructions cannot be shown"),
        ({"instructions": "x" * 10_001}, "up to 10000"),
        ({"category": "99"}, "another look"),
    ],
)
def test_a_slip_is_named_and_nothing_is_saved(school, instructor, fields, cause):
    page = instructor.press(NEW, "Save", {"title": "Week 1", "exercises": THREE} | fields)
    assert (page.status, listed(school)) == (400, []) and cause in page.text


def test_chosen_exercises_carry_their_notes(school, instructor):
    school.publish(TWO_DRAWS.replace("between(1000, 9999, 1)", "1000"))
    published = next(exercise.id for exercise in Library() if has_fixed_answer(exercise))
    page = instructor.press(NEW, "Update", {"exercises": ["two-draws", published]})
    own, built_in = page.all("#chosen > li")
    assert "Yours" in own and "same answers" in own and "one set of numbers" in own
    assert "published with" in built_in and "published with" not in own
    assert "one set of numbers" in instructor.get(f"{STAFF}/assignments/notes/two-draws").html


def test_students_see_instructions_as_safe_text_once_it_opens(school, instructor, browse):
    text = "Find **all** of $P(A)$. <script>x</script> [go](javascript:x)"
    instructor.press(NEW, "Save", {"title": "Week 1", "exercises": THREE, "instructions": text})
    school.enrol()
    student, id = browse("student1"), listed(school)[0].id
    for path in ("/c/sample/", f"/c/sample/assignments/{id}"):
        page = student.get(path)
        assert page.all(".instructions strong") == ["all"] and page.all(".instructions math")
        assert not page.all(".instructions :is(script, a)")
    instructor.press(f"{STAFF}/assignments/{id}/edit", "Save", {"opens_at": "2090-01-01T12:00"})
    for path in ("/c/sample/", f"/c/sample/assignments/{id}"):
        assert not student.get(path).all(".instructions")


def test_assignments_are_moved_and_sorted_again(school, instructor):
    first, second, third = (school.assign().assignment_id for _ in range(3))
    for way, id in [("up", third), ("up", third), ("up", third), ("down", first)]:
        instructor.press(f"{STAFF}/", "Sort by due time", {way: str(id)})
    assert [each.id for each in listed(school)] == [third, second, first]
    instructor.press(f"{STAFF}/", "Sort by due time")
    assert [each.id for each in listed(school)] == [first, second, third]
