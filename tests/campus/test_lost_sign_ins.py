"""A student with no password loses their sign-in in mid-answer."""

from sqlalchemy import delete

from grader.storage import schema
from tests.support.school import RIGHT


def test_answers_wait_for_their_own_students_next_launch(lms, school, link_to, student, browse):
    item, actor, other = link_to(school.assign()), student(), student("student2")
    browser = browse()
    lms.open(browser, "student1")
    problem = browser.get(school.path(item))
    school.db.execute(delete(schema.sign_ins))
    waiting = browser.press(problem, "Submit", RIGHT)
    assert "through your LMS" in waiting.text and RIGHT["twice"] in waiting.text

    lms.open(browser, "student2")
    assert RIGHT["twice"] not in browser.press(waiting, "in another tab").html
    school.db.execute(delete(schema.sign_ins))
    lms.open(browser, "student1")
    browser.press(browser.press(waiting, "in another tab"), "Send it again")
    assert (school.points(actor, item), school.points(other, item)) == (10, None)
