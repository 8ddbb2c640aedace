"""Pictures and networks beside a course's own specs."""

from pathlib import Path

import pytest
from sqlalchemy import event, select

from grader.course.exercises import authoring, files, removing, uploads
from grader.course.exercises.versions import Text
from grader.errors import InputError
from grader.storage.schema import spec_files
from tests.support.editing import EDITOR, TEXT, finish, text_in, try_in_process
from tests.support.school import School
from tests.support.specs import COIN, PICTURED, SVG

TEXTBOOK = Path(__file__).parents[1] / "problems/textbook"
OTHER_SVG = SVG.replace(b"60", b"50")
on_sqlite = pytest.mark.parametrize("data", ["sqlite"], indirect=True)


@pytest.fixture
def instructor(school, browse, monkeypatch):
    try_in_process(monkeypatch)
    authoring.save(school.db, school.instructor, "coin", Text(PICTURED))
    return browse("sample-instructor")


def add(instructor, name, body, fields=None):
    return instructor.press(EDITOR, "Add and save", fields, files={"new-files": (name, body)})


def picture_on(browser, page):
    return browser.get(page.tree.css_first(".statement img").attributes["src"])


def stored(school):
    return set(school.db.scalars(select(spec_files.c.data)))


def test_a_picture_is_versioned_with_its_spec_and_served_inert(school, instructor, browse):
    assert "no file coin.svg" in instructor.get(EDITOR).text
    page = add(instructor, "coin (1).svg", SVG)
    assert picture_on(instructor, page).body == SVG
    finish(school, instructor, instructor.press(page, "Publish"))
    item, _ = school.assign("coin"), [school.enrol(login) for login in ("early", "late")]
    early, late = browse("early"), browse("late")
    picture = picture_on(early, early.get(school.path(item)))
    assert picture.headers["Content-Type"] == "image/svg+xml"
    assert picture.headers["Content-Security-Policy"].startswith("sandbox; default-src 'none'")

    page = instructor.press(add(instructor, "coin.svg", OTHER_SVG), "Publish")
    assert "Version 2 is published" in finish(school, instructor, page).text
    files._data.cache_clear()
    assert picture_on(early, early.get(school.path(item))).body == SVG
    assert picture_on(late, late.get(school.path(item))).body == OTHER_SVG
    assert instructor.get(f"{EDITOR}/history").all(".added") == ["+file coin.svg"]
    old = instructor.get(f"{EDITOR}?version=1")
    assert instructor.get(old.link("coin.svg")).body == SVG
    assert picture_on(instructor, instructor.press(old, "Save")).body == SVG
    School(school.db, "rival")
    assert browse("rival-instructor").get(picture.url).status == 404


def test_a_network_marks_answers_without_a_further_query_and_is_never_served(school, browse):
    sent = [(name, (TEXTBOOK / name).read_bytes()) for name in ("asia.yaml", "asia.bif")]
    uploads.save(school.db, school.instructor, sent, overwrite=False)
    text = authoring.get(school.db, school.instructor, "asia").text
    authoring.publish(school.db, school.instructor, "asia", text)
    item, student, asked = school.assign("asia"), school.enrol(), []
    files._data.cache_clear()
    event.listen(school.db, "before_cursor_execute", lambda *call: asked.append(call[2]))
    school.submit(student, item, breathless="43.6%")
    school.submit(student, item, breathless="43.6%", cancer="0.489", size="18")
    assert school.points(student, item) == 10
    assert sum("spec_files" in query for query in asked) == 1
    digest, browser = files.listing_of(text.files)["asia.bif"], browse("student1")
    for suffix in ("", ".bif", ".svg", ".png", "%00"):
        assert browser.get(f"/pictures/{digest}{suffix}").status == 404


@on_sqlite
@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("coin.png", b"\x89PNG\r\n\x1a\n" + bytes(2_000_000), "too large"),
        ("coin.png", b"<html>", "not a picture"),
        ("coin.svg", SVG.replace(b"<circle", b"<script"), "holds a script"),
        ("asia.xdsl", b"<smile>", "GeNIe XDSL"),
        ("a" * 101 + ".svg", SVG, "up to 100"),
    ],
    ids=["large", "text", "script", "format", "name"],
)
def test_a_refused_file_names_the_cause_and_costs_no_text(school, instructor, name, body, cause):
    page = add(instructor, name, body, {TEXT: "# typed"})
    assert page.status == 400 and cause in page.text
    assert text_in(page) == "# typed" and not stored(school)


@on_sqlite
def test_files_are_limited_for_a_spec_and_for_a_course(school, monkeypatch):
    many = {f"{n}.svg": SVG + b" " * n for n in range(21)}
    with pytest.raises(InputError, match="may have 20 files"):
        authoring.save(school.db, school.instructor, "coin", Text(COIN, many))
    monkeypatch.setattr(files, "MAX_COURSE_BYTES", len(SVG))
    for name in ("coin", "again"):
        school.publish(PICTURED, name, {"coin.svg": SVG})
    with pytest.raises(InputError, match="A course may keep"):
        school.publish(PICTURED, "coin", {"coin.svg": OTHER_SVG})


def test_a_file_is_deleted_once_nothing_lists_it(school, instructor):
    school.publish(PICTURED, "coin", {"coin.svg": SVG})
    page = add(instructor, "spare one.svg", OTHER_SVG)
    assert "Not used" in page.text and "(spare%20one.svg)" in page.text
    assert stored(school) == {SVG, OTHER_SVG}
    instructor.press(page, "Remove spare one.svg")
    assert stored(school) == {SVG}
    removing.remove(school.db, school.instructor, "coin")
    assert stored(school) == set()


@on_sqlite
def test_an_upload_gives_each_spec_the_files_that_it_names(school):
    def upload(*sent):
        return uploads.save(school.db, school.instructor, sent, overwrite=False)

    specs = [("coin.yaml", PICTURED.encode()), ("plain.yaml", COIN.encode())]
    with pytest.raises(InputError, match="None of these specs names “other"):
        upload(*specs, ("other.svg", SVG))
    texts = [
        authoring.get(school.db, school.instructor, n).text
        for n in upload(*specs, ("coin.svg", SVG))
    ]
    assert [text.files for text in texts] == [{"coin.svg": SVG}, {}]
    with pytest.raises(InputError, match="Replace drafts"):
        upload(*specs, ("coin.svg", OTHER_SVG))
