"""axe-core finds no WCAG 2.2 AA violation, and nothing is wider than the screen."""

import sys
from pathlib import Path

import pytest

from grader.problems import Library
from grader.problems.practice import is_in_practice
from tests.support.clicking import PHONE, fill, press, sign_in_unseen
from tests.support.effort import sample

AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")
AUDIT = """async () => {
  const tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
  const { violations } = await axe.run({ runOnly: tags, resultTypes: ["violations"] });
  const found = violations.map((v) => `${v.id}: ${v.nodes[0].html.slice(0, 200)}`);
  return document.documentElement.scrollWidth > innerWidth ? [...found, "too wide"] : found;
}"""
LOOKS = {"phone, dark": PHONE | {"color_scheme": "dark"}, "laptop, light": {}}

pytestmark = pytest.mark.skipif(not AXE.exists(), reason="axe-core is missing: it needs npm")


@pytest.fixture(params=LOOKS)
def look(request):
    return request.param


@pytest.fixture
def tab_of(look, demo, new_tab):
    tabs = {}

    def tab_of(person):
        if (who := person and person["login"]) not in tabs:
            tabs[who] = new_tab(demo.url, **LOOKS[look])
            if person:
                sign_in_unseen(tabs[who], **person)
        return tabs[who]

    return tab_of


def share_of(look, things, every):
    """In a quick run, the two looks see different ones."""
    return sample(things, every, start=list(LOOKS).index(look) * every // 2)


def violations(tab):
    tab.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    tab.evaluate(AXE.read_text())
    return [f"{tab.url} {violation}" for violation in tab.evaluate(AUDIT)]


def test_every_page(tour, tab_of, look):
    found = []
    for person, path in share_of(look, tour.pages(), every=4):
        assert tab_of(person).goto(path).status == 200, path
        found += violations(tab_of(person))
    assert found == []


def test_every_exercise_with_its_solution(tab_of, look):
    tab, found, offered = tab_of(None), [], list(filter(is_in_practice, Library()))
    for exercise in share_of(look, offered, every=30):
        assert tab.goto(f"/practice/{exercise.id}?seed=1&show-solution").status == 200
        found += violations(tab)
    assert found == []


@pytest.mark.parametrize("look", sample(LOOKS, 2))
def test_pages_that_answer_a_form(tour, tab_of):
    student, instructor, visitor = map(tab_of, (tour.student, tour.instructor, None))
    found = []

    def send(tab, path, button, **fields):
        if path:
            tab.goto(path)
        fill(tab, **fields)
        press(tab, button)
        found.extend(violations(tab))

    send(student, tour.problem, "Submit", positive="15.4", posterior="0.987")
    student.context.clear_cookies()
    send(student, None, "Submit", positive="0.5")
    send(student, None, "Sign in", **tour.student)
    send(visitor, "/login", "Sign in", login="nobody", password="a guess")
    send(instructor, "/c/demo/staff/assignments/new", "Save", title="No exercises")
    send(instructor, f"/c/demo/staff/people/{tour.values['enrolment_id']}", "reset link")
    visitor.goto(instructor.input_value("#personal-link"))
    found += violations(visitor)
    instructor.goto("/c/demo/staff/people/import")
    roster = {
        "name": "roster.csv",
        "mimeType": "text/csv",
        "buffer": b"login,name\nstudent1,X Y\nnew,",
    }
    instructor.set_input_files("[name=file]", roster)
    send(instructor, None, "Preview")
    person = tour.values["enrolment_id"]
    instructor.goto(f"/c/demo/staff/people/{person}/merge?with={person + 1}")
    found += violations(instructor)
    visitor.goto("/nowhere")
    assert found + violations(visitor) == []
