from datetime import timedelta

import pytest
from sqlalchemy.exc import OperationalError

from grader.course import trail
from grader.course.courses import Role
from grader.course.exercises import authoring, checks, removing, trials, uploads, versions
from grader.course.exercises.versions import BUILT_INS, Text
from grader.errors import ForbiddenError
from grader.problems import InternalError, draw, parse_exercise
from grader.storage import leases
from grader.web.staff.editor import PREVIEWS
from tests.support.editing import EDITOR, STAFF, TEXT, finish, text_in, try_in_process
from tests.support.regrading import regrade
from tests.support.school import PASSWORD, School
from tests.support.specs import COIN, COIN_WRONG_KEY

on_sqlite = pytest.mark.parametrize("data", ["sqlite"], indirect=True)
FIXED = COIN.replace("between(0.11, 0.45, 0.001)", "0.3")


@pytest.fixture(autouse=True)
def tried(monkeypatch):
    return try_in_process(monkeypatch)


@pytest.fixture
def instructor(school, browse):
    return browse("sample-instructor")


@pytest.fixture
def editor(school, instructor):
    """The editor's page, on a draft."""
    save(school, COIN)
    return instructor.get(EDITOR)


def save(school, source):
    authoring.save(school.db, school.instructor, "coin", Text(source))


def spec_of(school, name="coin"):
    return authoring.look_up(school.db, school.instructor, name)


def upload(instructor, name, body, **fields):
    return instructor.press(
        f"{STAFF}/upload-exercises", "Upload", fields, files={"files": (name, body)}
    )


def test_an_exercise_is_started_checked_published_and_assigned(school, instructor):
    page = instructor.press(f"{STAFF}/new-exercise", "Open the editor", {"name": "coin"})
    assert page.path == EDITOR and "An old machine makes" in page.text
    page = instructor.press(page, "Check", {TEXT: COIN})
    assert "The check is waiting its turn" in page.text and page.all("textarea[readonly]")
    page = finish(school, instructor, page)
    assert "The check passed" in page.text and "Seeds tried: 1,000" in page.text
    assert "Two tosses" not in instructor.get(f"{STAFF}/assignments/new").text
    assert "Version 1 is published" in instructor.press(page, "Publish").text
    assert "Two tosses" in instructor.get(f"{STAFF}/assignments/new").text
    assert spec_of(school).draft is None
    event = trail.read(school.db, school.instructor)[0]
    assert (event.actor, event.detail) == (school.teacher.name, "coin, version 1")


@on_sqlite
def test_the_preview_shows_any_seed_and_marks_answers(instructor, editor):
    problem = draw(parse_exercise(COIN, "coin"), 2**63)
    page = instructor.get(f"{EDITOR}?seed={2**63}")
    assert page.all(".statement") == [problem.statement.plain]
    assert page.all(".keys strong") == [part.answer for part in problem.parts.values()]
    answers = {
        "source": problem.parts["source"].answer,  # a part may have the name of our own field
        "seed": problem.parts["seed"].mistaken_answers()["doubled"],
    }
    page = instructor.press(page, "Mark my answers", answers)
    assert page.all(".mark .verdict") == ["✓ Correct", "✗ Incorrect"]
    assert "Multiply" in page.text and text_in(page) == COIN
    assert "A seed is a whole number" in instructor.get(f"{EDITOR}?seed=-1").text


@on_sqlite
@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        (COIN.replace("1 - heads", "1 - haeds"), 9, "did you mean 'heads'"),
        (COIN.replace("1 - heads", "3 * heads"), 9, "seed"),
    ],
    ids=["misspelt", "out of range"],
)
def test_a_failed_check_publishes_nothing_and_points_to_the_line(
    school, instructor, editor, source, line, cause
):
    page = finish(school, instructor, instructor.press(editor, "Publish", {TEXT: source}))
    assert "Not published. The check failed." in page.text and cause in page.text
    assert str(line) in page.all(".gutter .faulty")
    assert source.splitlines()[line - 1].strip() in page.all(".findings pre")
    assert text_in(page) == spec_of(school).draft.text.source == source
    assert not spec_of(school).history


def test_mending_an_assigned_built_in_changes_only_new_problems(school, instructor):
    item, early, late = school.assign("positive-test"), school.enrol("a"), school.enrol("b")
    before = school.submit(early, item, positive="0.5").issued
    start = instructor.get(f"{STAFF}/exercises").link("Posterior after a positive test")
    page = instructor.press(instructor.get(start).link("Start from this one"), "Open the editor")
    assert text_in(page) == BUILT_INS["positive-test"].source
    mended = COIN.replace("Two tosses", "Mended")
    page = finish(school, instructor, instructor.press(page, "Publish", {TEXT: mended}))
    assert "still marks 1 problem (1 with submissions)" in page.text
    assert page.link("regrade Homework").endswith(f"/items/{item.id}/regrade")
    assert school.open(early, item).issued == before
    assert school.open(late, item).issued.sheet["title"] == "Mended"
    rival = School(school.db, "rival")
    assert versions.current(school.db, rival.course, "positive-test") is BUILT_INS["positive-test"]


@on_sqlite
def test_the_call_to_regrade_ends_with_the_regrade(school, instructor):
    item = school.assign(COIN_WRONG_KEY)
    school.submit(school.enrol(), item, source="0.5")
    school.publish(COIN)
    page = instructor.get(f"{STAFF}/exercises/two-draws")
    regrade(school.db, instructor, page.link("regrade Homework"))
    assert "still marks" not in instructor.get(page.url).text


def test_any_text_comes_back_as_it_was_typed(instructor, editor):
    source = "\n\n  </textarea><b>½ & &amp; {{\n\ttab \n\n"
    page = instructor.press(editor, "Save", {TEXT: source.replace("\n", "\r\n")})
    assert text_in(page) == source and not page.all("main b")
    assert instructor.get(f"{EDITOR}/download").body == source.encode()


@on_sqlite
@pytest.mark.parametrize(
    ("source", "cause"), [("#" * 100_001, "at most 100,000"), ("a\nb\0", "Line 2")], ids=len
)
def test_a_text_that_cannot_be_saved_stays_on_the_page(school, instructor, editor, source, cause):
    page = instructor.press(editor, "Save", {TEXT: source})
    assert page.status == 400 and cause in page.text and source in page.html
    assert spec_of(school).text.source == COIN


def test_nobody_overwrites_a_text_that_they_have_not_seen(school, instructor, editor):
    save(school, "theirs")
    page = instructor.press(editor, "Save", {TEXT: "mine"})
    assert (page.status, text_in(page), spec_of(school).text.source) == (409, "mine", "theirs")
    instructor.press(page, "Save")
    assert spec_of(school).text.source == "mine"


@on_sqlite
def test_the_text_survives_an_expired_sign_in(school, instructor, editor):
    instructor.press("/account", "Sign out")
    page = instructor.press(editor, "Save", {TEXT: f"\n{COIN}# more"})
    page = instructor.press(page, "Sign in", {"login": "sample-instructor", "password": PASSWORD})
    instructor.press(page, "Send it again")
    assert spec_of(school).text.source == f"\n{COIN}# more"


@on_sqlite
def test_the_text_survives_a_database_that_is_down(school, instructor, editor, monkeypatch):
    def fail(*_):
        raise OperationalError("", {}, Exception("disk full"))

    with monkeypatch.context() as patch:
        patch.setattr(authoring, "writing", fail)
        page = instructor.press(editor, "Publish", {TEXT: "# precious"})
    assert page.status == 503 and "# precious" in page.text
    instructor.press(page, "Send it again")
    assert spec_of(school).text.source == "# precious"


@on_sqlite
def test_files_go_up_as_drafts_and_come_down_the_same(school, instructor):
    page = upload(instructor, "coin.YML", COIN.replace("\n", "\r\n").encode("utf-16"))
    assert page.path == EDITOR and "Two tosses" in page.all("#preview h2")
    file = instructor.press(page, "Download")
    assert file.body == COIN.encode() and "coin.yaml" in file.headers["Content-Disposition"]
    assert "Replace drafts" in upload(instructor, "coin.yaml", b"other").all(".notice")[0]
    assert spec_of(school).text.source == COIN
    upload(instructor, "coin.yaml", b"other", replace="on")
    assert spec_of(school).text.source == "other"


@on_sqlite
@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("硬币.yaml", b"a", "cannot be an exercise's name"),
        ("coin.docx", b"a", "ends in .yaml"),
        ("coin.yaml", b"\x89PNG\0\0\0\x81", "not a text file"),
        ("coin.yaml", b"#" * 500_000, "at most 100,000"),
        ("", b"", "Choose a file"),
    ],
    ids=["name", "suffix", "binary", "huge", "none"],
)
def test_a_refused_upload_names_the_cause(school, instructor, name, body, cause):
    page = upload(instructor, name, body)
    assert page.status == 400 and cause in page.text
    assert not authoring.of_course(school.db, school.instructor)


@on_sqlite
@pytest.mark.parametrize(
    ("name", "cause"), [("../x", "cannot be"), ("marginals", "already"), ("coin", "already")]
)
def test_a_new_exercise_takes_no_name_that_is_in_use(school, instructor, name, cause):
    save(school, COIN)
    for address in (f"{STAFF}/new-exercise", f"{STAFF}/new-exercise?from=cpt-size"):
        assert cause in instructor.press(address, "Open the editor", {"name": name}).text
    assert [spec.name for spec in authoring.of_course(school.db, school.instructor)] == ["coin"]
    assert spec_of(school).text.source == COIN


@on_sqlite
def test_an_earlier_version_is_compared_opened_and_downloaded(school, instructor):
    for source in (COIN_WRONG_KEY, COIN):
        school.publish(source, "coin")
    page = instructor.get(f"{EDITOR}/history")
    assert page.all(".added") == ["+ answer: heads * heads"]
    assert text_in(instructor.get(f"{EDITOR}?version=1")) == COIN_WRONG_KEY
    assert instructor.get(f"{EDITOR}/download?version=1").body == COIN_WRONG_KEY.encode()
    assert instructor.get(f"{EDITOR}?version=3").status == 404


def test_discarding_a_draft_leaves_what_is_published(school, instructor, editor):
    school.publish(COIN_WRONG_KEY, "coin")
    assert "published after this draft" in instructor.get(EDITOR).text
    instructor.press(editor, "Discard it")
    assert spec_of(school).text.source == COIN_WRONG_KEY


def test_a_courses_exercises_are_private_to_it(school, browse):
    school.publish(COIN, "coin")
    School(school.db, "rival")
    rival = browse("rival-instructor")
    assert "coin" not in rival.get("/c/rival/staff/exercises").all("td, th")
    for path in ("", "/preview", "/history", "/download", "/manage"):
        assert rival.get(f"/c/rival/staff/exercises/coin{path}").status == 404
    assert rival.get("/c/rival/staff/new-exercise?from=coin").status == 404
    assert rival.get("/practice/coin").status == 404


def test_the_check_notes_a_number_that_the_student_is_never_shown(school, instructor):
    page = instructor.press(f"{STAFF}/new-exercise", "Open the editor", {"name": "coin"})
    page = instructor.press(page, "Check", {TEXT: COIN.replace("{{ heads }}", "p")})
    assert "Line 3: a key depends on this" in finish(school, instructor, page).text


@on_sqlite
def test_a_fixed_problem_publishes_with_advice(school, instructor, editor):
    page = finish(school, instructor, instructor.press(editor, "Publish", {TEXT: FIXED}))
    assert "Version 1 is published" in page.text
    form = instructor.get(f"{STAFF}/assignments/{school.assign('coin').assignment_id}/edit")
    for shown in (page.all(".advice"), form.all("#chosen .notes")):
        assert "Every student has the same answers" in shown[0]


@on_sqlite
@pytest.mark.parametrize("waits", [True, False])
def test_publish_does_not_repeat_a_check_that_has_just_passed(
    school, instructor, editor, tried, waits
):
    page = instructor.press(editor, "Check")
    page = instructor.press(finish(school, instructor, page) if waits else page, "Publish")
    assert "Version 1 is published" in (page if waits else finish(school, instructor, page)).text
    page = instructor.press(EDITOR, "Publish", {TEXT: FIXED})
    assert "Version 2 is published" in finish(school, instructor, page).text
    assert [request.source for request in tried if request.seed is None] == [COIN, FIXED]


def test_a_second_click_on_publish_acts_once_and_says_so(school, instructor, editor):
    pages = [instructor.press(editor, "Publish", {TEXT: FIXED}) for _ in range(2)]
    assert leases.run_due(school.db) == 1
    pages.append(instructor.press(editor, "Publish", {TEXT: FIXED}))
    for page in [*(instructor.get(page.url) for page in pages[:2]), pages[2]]:
        assert page.all(".notice.good") == ["Version 1 is published."]
    assert len(spec_of(school).history) == 1


def test_what_is_saved_while_publish_waits_stays_a_draft(school, instructor, editor):
    page = instructor.press(editor, "Publish", {TEXT: FIXED})
    save(school, "# later")
    assert text_in(finish(school, instructor, page)) == "# later"
    assert spec_of(school).published.source == FIXED


@on_sqlite
@pytest.mark.parametrize("later", ["publish", "remove", "rename"])
def test_a_publish_that_waits_does_not_undo_a_later_decision(school, instructor, editor, later):
    finish(school, instructor, instructor.press(editor, "Check", {TEXT: FIXED}))
    instructor.press(EDITOR, "Publish", {TEXT: COIN})
    if later == "publish":
        instructor.press(EDITOR, "Publish", {TEXT: FIXED})
    else:
        instructor.press(f"{EDITOR}/manage", later.title(), {"name": "penny"})
    assert leases.run_due(school.db) == 0
    assert spec_of(school).published == (Text(FIXED) if later == "publish" else None)


@on_sqlite
@pytest.mark.parametrize("button", ["New numbers", "Mark my", "Discard it", "Check", "Publish"])
def test_no_button_loses_my_text_or_a_colleagues(school, instructor, editor, button):
    save(school, COIN_WRONG_KEY)
    page = instructor.press(editor, button, {TEXT: FIXED})
    assert (page.status, text_in(page)) == (409, FIXED)
    assert "+ heads: 0.3" in page.all(".added") and "Not saved yet" in page.text
    page = instructor.press(page, "New numbers")
    assert text_in(page) == FIXED and "Not saved yet" in page.text
    assert spec_of(school).text.source == COIN_WRONG_KEY and not leases.run_due(school.db)


@on_sqlite
def test_an_untouched_page_takes_a_colleagues_text(school, instructor, editor):
    save(school, FIXED)
    page = instructor.press(editor, "Publish")
    assert (page.status, text_in(page), leases.run_due(school.db)) == (409, FIXED, 0)


@on_sqlite
def test_the_text_survives_the_removal_of_its_exercise(school, instructor, editor):
    removing.remove(school.db, school.instructor, "coin")
    page = instructor.press(editor, "Save")
    assert "renamed or removed" in page.text and not spec_of(school).exists
    instructor.press(page, "Save")
    assert spec_of(school).text.source == COIN


@on_sqlite
def test_download_gives_the_text_on_screen_and_saves_nothing(school, instructor, editor):
    school.publish(FIXED, "coin")
    old = instructor.get(f"{EDITOR}?version=1")
    assert instructor.press(old, "Download").body == FIXED.encode()
    assert instructor.press(editor, "Download", {TEXT: "a\r\nb"}).body == b"a\nb"
    assert text_in(instructor.press(old, "New numbers")) == FIXED
    assert spec_of(school).text.source == COIN


@on_sqlite
def test_a_busy_server_saves_and_says_why_there_is_no_preview(school, instructor, editor):
    with PREVIEWS, PREVIEWS:
        page = instructor.press(editor, "Save", {TEXT: FIXED})
    assert "too busy" in page.text and not page.all(".findings")
    assert spec_of(school).text.source == FIXED


@on_sqlite
def test_a_fault_of_ours_is_logged_and_not_blamed_on_the_spec(
    school, instructor, editor, monkeypatch, caplog
):
    def fail(*_):
        raise InternalError("a sample bug")

    monkeypatch.setattr(trials, "run", fail)
    monkeypatch.setattr(type(checks._check), "backoff", lambda *_: timedelta(0))
    page = finish(school, instructor, instructor.press(editor, "Publish"))
    assert "Not published. The server failed" in page.text and "not of your spec" in page.text
    assert not page.all(".findings") and "a sample bug" not in page.text
    assert {each.name for each in caplog.records if each.exc_info} == {"grader", "grader.jobs"}


@on_sqlite
@pytest.mark.parametrize("file", ["dog-test (1).yaml", "dog-test(2).YML", "dog test copy 2.yaml"])
def test_a_second_download_uploads_under_its_own_name(school, instructor, file):
    assert upload(instructor, file, COIN.encode()).path == f"{STAFF}/exercises/dog-test"


def test_a_renamed_exercise_keeps_its_versions_and_its_work(school, instructor):
    item, student = school.assign(), school.enrol()
    school.submit(student, item, red="0.37")
    manage = f"{STAFF}/exercises/two-draws/manage"
    assert "already" in instructor.press(manage, "Rename", {"name": "marginals"}).text
    page = instructor.press(manage, "Rename", {"name": "coin"})
    assert page.path == EDITOR and "Assigned in Homework" in page.text
    assert not spec_of(school, "two-draws").exists
    school.submit(student, item, red="0.37", twice="0.1369")
    assert school.points(student, item) == 10


def test_an_exercise_is_removed_only_as_it_was_seen_and_while_unassigned(school, instructor):
    school.publish(COIN, "coin")
    page = instructor.get(f"{EDITOR}/manage")
    save(school, "theirs")
    assert "was changed after" in instructor.press(page, "Remove it").text
    assert "is removed" in instructor.press(f"{EDITOR}/manage", "Remove it").text
    assert not spec_of(school).history and not spec_of(school).exists
    school.publish(COIN, "coin")
    page = instructor.get(f"{EDITOR}/manage")
    school.assign("coin")
    assert "while it is in “Homework”" in instructor.press(page, "Remove it").text


def test_a_copy_is_told_from_its_built_in_which_can_be_had_back(school, instructor):
    built_in, item = BUILT_INS["positive-test"], school.assign("positive-test")
    authoring.start(school.db, school.instructor, "mine", "positive-test")
    authoring.publish(school.db, school.instructor, "mine", spec_of(school, "mine").text)
    assert versions.current(school.db, school.course, "mine").topic == built_in.topic
    school.publish(COIN, "positive-test")
    form = instructor.get(f"{STAFF}/assignments/new")
    assert sorted(form.all(".tag.own")) == ["Replaces the built-in", "Yours: mine"]
    school.submit(school.enrol("early"), item, source="0.5")
    lists = ["exercises", "insight", f"assignments/{item.assignment_id}"]
    for path in lists:
        assert instructor.get(f"{STAFF}/{path}").all(".tag.own") == ["Replaces the built-in"]
    page = instructor.press(f"{STAFF}/exercises/positive-test/manage", "Use the built-in again")
    assert text_in(page) == built_in.source
    assert not any(instructor.get(f"{STAFF}/{path}").all(".tag.own") for path in lists)
    assert school.open(school.enrol(), item).issued.sheet["title"] == built_in.title
    assert text_in(instructor.get(f"{page.path}?version=2")) == COIN


@on_sqlite
def test_the_services_are_for_instructors(school):
    school.publish(COIN, "coin")
    db, assistant, text = school.db, school.enrol("assistant", Role.ASSISTANT), Text(FIXED)
    calls = [
        (authoring.of_course,),
        *((each, "coin") for each in (authoring.get, authoring.discard, authoring.uses)),
        *((each, "coin") for each in (removing.remove, removing.restore_built_in, checks.cancel)),
        *((each, "coin", text) for each in (authoring.save, authoring.publish, checks.publish)),
        (authoring.start, "new"),
        (removing.rename, "coin", "new"),
        (lambda *given: uploads.save(*given, overwrite=True), [("coin.yaml", b"a")]),
    ]
    for service, *arguments in calls:
        with pytest.raises(ForbiddenError):
            service(db, assistant, *arguments)
