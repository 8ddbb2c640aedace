"""The Server page."""

import pytest

from grader.course import archives
from grader.course.people import enrolments
from tests.support.school import PASSWORD


@pytest.fixture
def admin(school, browse):
    school.account("admin", "admin")
    return browse("admin")


def test_it_lists_instructors_and_courses(school, admin):
    school.enrol()
    rows = admin.get("/admin").all("tbody tr")
    assert [row.replace(" ", "") for row in rows] == [
        "SampleadminAdministratoradmin–",
        "Samplesample-instructorsample-instructorsample",
        "CoursesamplesampleSamplesample-instructor1",
    ]


def test_a_revoked_invitation_opens_nothing_and_the_others_stay(admin, browse):
    older, newer = (admin.press("/admin", "invitation").value("#invitation") for _ in range(2))
    page = admin.press("/admin", "Revoke")
    assert page.all("button.danger") == ["Revoke"]
    assert (browse().get(newer).status, browse().get(older).status) == (404, 200)


def test_any_password_is_reset_by_the_latest_link(school, admin, browse):
    fields = {"login": "Sample-Instructor"}
    older, link = (
        admin.press("/admin", "reset link", fields).value("#reset-link") for _ in range(2)
    )
    assert browse().get(older).status == 404
    browse().press(link, "", {"password": "another password"})
    assert browse().sign_in("sample-instructor", PASSWORD).status == 401
    assert browse().sign_in("sample-instructor", "another password").path == "/"
    assert "No account has" in admin.press("/admin", "reset link", {"login": "nobody"}).text


@pytest.mark.parametrize("who", ["outsider", "dropped", "listed"])
def test_access_is_restored_also_to_an_archived_course(school, admin, browse, who):
    db, teacher = school.db, school.instructor
    (
        school.account("outsider"),
        school.account("listed"),
        enrolments.add(db, teacher, "listed", name="L"),
    )
    enrolments.edit(db, teacher, school.enrol("dropped").enrolment_id, dropped=True)
    archives.archive(db, teacher)
    admin.press("/admin", "Restore access", {"instructor": who})
    trail = browse(who).get("/c/sample/staff/audit")
    assert "Sample admin restored access" in trail.text and "is archived" in trail.text
