"""An LMS course beside a course that is copied or archived, or that excuses a student."""

from grader.course import archives, copying
from grader.course.assignments import assignments, editing
from grader.course.assignments.terms import Rules
from grader.course.grades import schemes
from tests.support.school import RIGHT


def test_links_of_any_earlier_term_find_their_copies_whatever_the_titles(lms, school, browse):
    db, actor = school.db, school.instructor
    _, original = school.assign(), school.assign()  # both are called Homework
    actor = copying.copy_course(db, actor, school.teacher, "second", "Second", 0)
    middle = assignments.of_course(db, actor.course)[1]
    actor = copying.copy_course(db, actor, school.teacher, "third", "Third", 0)
    ours = assignments.of_course(db, actor.course)[1]
    editing.edit(db, actor, ours.id, "Renamed", Rules(), {"two-draws": 10})
    copying.duplicate(db, actor, ours.id)
    teacher = browse("sample-instructor")
    page = teacher.press(lms.open(teacher, "teacher"), "Use this account")
    teacher.press(page, "Connect", {"course": "third"})
    for id in (original.assignment_id, middle.id):
        lms.links["copied"] = {"title": "Homework", "custom": {"assignment": id}}
        assert (
            lms.open(teacher, "teacher", "copied").path == f"/c/third/staff/assignments/{ours.id}"
        )


def test_a_launch_into_an_archived_course_lets_in_only_its_own(
    lms, school, student, link_to, browse
):
    link_to(school.assign()), student()
    archives.archive(school.db, school.instructor)
    assert "It can be read" in lms.open(browse(), "student1", "Homework").text
    lms.add("student2", ext_user_username="student2")
    assert "archived, so nothing" in lms.open(browse(), "student2", "Homework").text


def test_an_excused_student_has_no_score_in_the_lms(lms, school, link_to, student, send):
    item, actor = link_to(school.assign()), student()
    school.submit(actor, item, **RIGHT)
    for is_excused, points in [(False, 10), (True, None), (False, 10)]:
        ids = item.assignment_id, actor.enrolment_id
        schemes.excuse(school.db, school.instructor, *ids, is_excused=is_excused)
        send()
        assert lms.points("Homework") == {"student1": points}
