from sqlalchemy import event

from grader.course.courses import Role
from tests.support.regrading import regrade
from tests.support.school import RIGHT, TWO_DRAWS, WRONG_KEY

INSIGHT = "/c/sample/staff/insight"


def test_the_empty_states_say_what_is_missing(school, browse):
    instructor = browse("sample-instructor")
    assert "No assignments yet" in instructor.get(INSIGHT).text
    item = school.assign()
    assert "No students yet" in instructor.get(INSIGHT).text
    school.open(school.enrol(), item), school.submit(school.instructor, item, **RIGHT)
    for address in (INSIGHT, f"{INSIGHT}/{item.id}"):
        assert "No student has submitted" in instructor.get(address).text


def test_a_mistake_is_explained_and_a_stuck_student_is_a_click_away(school, browse):
    item, stuck, instructor = school.assign(), school.enrol("stuck"), browse("sample-instructor")
    for red in ("0.63", "0.1", "0.2"):
        school.submit(stuck, item, red=red)
    school.submit(school.enrol(), item, red="0.37")
    page = instructor.get(instructor.get(INSIGHT).link("Two draws"))
    assert (
        "Probability of the opposite event. This looks like the probability of blue . 50% (1)"
        in page.text
    )
    assert "1. red 2 50% (1) 50% (1) 1.0 –" in page.text
    assert "Nobody has answered this part yet" in page.text
    plots = [svg.attributes["aria-label"] for svg in page.tree.css("main svg")]
    assert any("Probability of the opposite event: 50% (1)" in plot for plot in plots)
    assert "0.63" in instructor.get(page.link("Sample stuck")).text


def test_a_wrong_key_is_flagged_until_it_is_mended_and_regraded(school, browse):
    item, instructor = school.assign(WRONG_KEY), browse("sample-instructor")
    for n in range(5):
        school.submit(school.enrol(f"student{n}"), item, **RIGHT)
    school.enrol("assistant", Role.ASSISTANT)
    assert "Nearly everyone fails “twice”" in instructor.get(INSIGHT).text
    assert "An instructor can mend it" in browse("assistant").get(f"{INSIGHT}/{item.id}").text
    page = instructor.get(f"{INSIGHT}/{item.id}")
    assert page.link("Open it in the editor").endswith("/exercises/two-draws")
    school.publish(TWO_DRAWS)
    regrade(school.db, instructor, page.link("regrade"))
    assert "Nearly everyone" not in instructor.get(INSIGHT).text + instructor.get(page.url).text


def test_figures_outlast_a_version_that_drops_their_part_and_fails(school, browse):
    item = school.assign()
    school.submit(school.enrol(), item, red="0.63", twice="0.5")
    school.publish(TWO_DRAWS.replace("twice", "again").replace("1 - blue", "1 / 0"))
    page = browse("sample-instructor").get(f"{INSIGHT}/{item.id}")
    assert (
        page.all(".card h2") == ["1. Red", "2. Again", "3. Twice"]
        and "Probability of the opposite event" in page.text
    )


def test_the_number_of_queries_does_not_grow(school, browse, app):
    instructor, queries, counts = browse("sample-instructor"), [], []
    event.listen(app.extensions["engine"], "before_cursor_execute", lambda *_: queries.append(1))
    for size in (1, 4):
        items = [school.assign() for _ in range(size)]
        for actor in (school.enrol(f"student{size}-{n}") for n in range(size)):
            for item in items:
                for red in ("0.1", "0.2", "0.63"):
                    school.submit(actor, item, red=red)
        queries.clear()
        instructor.get(INSIGHT), instructor.get(f"{INSIGHT}/{item.id}")
        counts.append(len(queries))
    assert counts[0] == counts[1] > 0
