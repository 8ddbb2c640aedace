"""Files in an exam: saved as they are chosen, and submitted with the text."""

import json
import secrets
from datetime import timedelta

import pytest
from sqlalchemy import func, select, update

from grader import clock
from grader.course.assignments import assignments, sittings
from grader.course.work import attachments, saving
from grader.marking.kinds.text import Written
from grader.storage import schema, upgrading
from tests.support.written import EXPLAIN, PDF, PNG, mark, waiting


class Sitting:
    def __init__(self, school, browse):
        self.school, self.student = school, school.enrol()
        rules = {"due_at": clock.now() + timedelta(hours=3), "minutes": 60, "feedback": "closed"}
        self.item = school.assign(EXPLAIN, attempts=None, **rules)
        exam = assignments.get(school.db, school.course, self.item.assignment_id)
        sittings.start(school.db, self.student, exam, clock.now())
        self.browser, self.path = browse("student1"), school.path(self.item)
        self.first = self.page()

    def page(self):
        return self.browser.get(self.path)

    def post(self, address, fields=None, files=None):
        """As the page's script does, from a tab that is as old as the sitting."""
        shown = self.first.form("Submit")[1]
        stamp = {name: shown[name] for name in ("csrf_token", "problem-number")}
        stamp["form-id"] = secrets.token_hex()
        return self.browser.request("POST", address, stamp | (fields or {}), files)

    def attach(self, content, fields=None):
        return self.post(f"{self.path}/files", fields, {"upload-why": ("work", content)})

    def remove(self, name):
        return self.post(f"{self.path}/files", {"remove-why": name})

    def type(self, text, **more):
        return self.post(f"{self.path}/saved", {"why": text, "saved-part": "why", **more})

    def finish(self):
        """The text and the files' contents that are handed in."""
        db, student = self.school.db, self.student
        saving.finish(db, student, self.item.assignment_id, clock.now())
        parts = self.school.open(student, self.item).standing.parts
        typed, files = Written.of(parts["why"]["answer"])
        return typed, [attachments.read(db, student, name)[0] for name in files]

    def count(self, table):
        return self.school.db.scalar(select(func.count()).select_from(table))


@pytest.fixture
def sitting(school, browse):
    return Sitting(school, browse)


def names_on(page):
    return [box.attributes["value"] for box in page.tree.css("[name=remove-why]")]


def test_a_chosen_file_uses_no_attempt_and_is_submitted_once(school, sitting):
    assert len(names_on(sitting.attach(PNG))) == 1
    shown = {"form-shown": sitting.first.value("[name=form-shown]")}
    assert sitting.type("From a tab that has no file.", **shown).status == 204
    assert sitting.count(schema.submissions) == 0
    assert sitting.finish() == sitting.finish() == ("From a tab that has no file.", [PNG])
    assert sitting.count(schema.submissions) == 1 and sitting.attach(PDF).status == 409
    assert mark(school, sitting.item, *waiting(school, sitting.item), [0]) == 4


def test_nothing_brings_back_a_removed_file(sitting):
    old = sitting.attach(PNG, {"form-id": "its reply was lost"})
    sitting.attach(PDF), sitting.remove(*names_on(old))
    sitting.attach(PNG, {"form-id": "its reply was lost"})
    sitting.type(str(Written("Words.", names_on(old))))
    sitting.browser.press(old, "Submit", {"why": "Later words."})
    assert sitting.finish() == ("Later words.", [PDF]) and sitting.count(schema.attachments) == 1


def test_a_submitted_answer_can_be_emptied_and_replaced_by_a_file(sitting):
    sitting.type("Words.")
    (name,) = names_on(sitting.browser.press(sitting.attach(PNG), "Submit"))
    sitting.type("")
    page = sitting.remove(name)
    assert not names_on(page) and "last submitted is: Words. (1 attached)" in page.text
    sitting.attach(PDF)
    assert sitting.finish() == ("", [PDF]) and sitting.count(schema.attachments) == 2


def test_an_answer_that_is_left_empty_does_not_replace_the_submitted_one(sitting):
    sitting.remove(*names_on(sitting.browser.press(sitting.attach(PNG), "Submit")))
    assert sitting.finish() == ("", [PNG]) and sitting.page().all(".attached")


def test_without_javascript_submit_changes_the_saved_files(sitting):
    sitting.type("Saved words.")
    removal = {"remove-why": names_on(sitting.attach(PNG))}
    sitting.browser.press(sitting.first, "Submit", removal, files={"upload-why": ("a", PDF)})
    assert sitting.finish() == ("Saved words.", [PDF]) and sitting.count(schema.submissions) == 1


def test_a_refused_file_harms_nothing(sitting, monkeypatch):
    monkeypatch.setattr(attachments, "MAX_BYTES", 1000)
    monkeypatch.setattr(attachments, "MAX_FILES", 1)
    sitting.type("Words."), sitting.attach(PNG)
    for content, why in [(b"<svg>", "not a JPEG"), (PDF * 99, "larger than"), (PDF, "can have 1")]:
        page = sitting.attach(content)
        assert page.status == 400 and why in page.all(".lead")[0]
    assert sitting.finish() == ("Words.", [PNG])


def test_a_program_is_read_for_its_box(sitting):
    def read(name, content):
        return sitting.post("/c/sample/program-text", files={"program": (name, content)})

    assert json.loads(read("a.py", b"x = 1\r\n").body) == {"text": "x = 1\n"}
    assert "not a .py file" in read("a.pdf", PDF).text and "no code" in read("a.py", b"\n").text
    assert "at most 100,000" in read("a.py", b"#" * 100_001).text


@pytest.mark.parametrize("named", [[], [f"{'0' * 24}.pdf"]])
def test_an_answer_that_7738b3a_saved_keeps_the_files_of_its_submission(school, sitting, named):
    """That release took no notice of the files that a saved text named."""
    db = school.db
    sitting.browser.press(sitting.first, "Submit", files={"upload-why": ("a", PNG)})
    db.execute(update(schema.saved_answers).values(text=str(Written("Later words.", named))))
    db.exec_driver_sql("UPDATE alembic_version SET version_num = '0014'")
    with upgrading.reshaping(db):
        upgrading.apply_migrations(db, "0015")
    assert sitting.finish() == ("Later words.", [PNG])


@pytest.mark.parametrize("length", [5, 199, 500])
def test_the_history_links_to_every_file_of_a_long_answer(sitting, length):
    for number in range(6):
        page = sitting.attach(PDF + bytes([number]))
    page = sitting.browser.press(page, "Submit", {"why": "x" * length})
    assert page.all(".history a") == [f"File {number}" for number in range(1, 7)]
    assert page.all(".history .typed")[-1] == ("x" * length if length < 200 else "x" * 199 + "…")
