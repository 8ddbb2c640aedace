import os
import resource
import subprocess

import pytest
from sqlalchemy.exc import OperationalError

from grader.course import trail
from grader.course.exercises import authoring, versions
from grader.course.exercises.versions import BUILT_INS
from grader.problems import SpecError, check, draw, parse_exercise
from grader.sandbox import trial
from grader.web.staff import exercises
from tests.support.regrading import regrade
from tests.support.school import PASSWORD, School
from tests.support.specs import COIN, COIN_WRONG_KEY

STAFF = "/c/sample/staff"
EDITOR = f"{STAFF}/exercises/coin"
on_sqlite = pytest.mark.parametrize("data", ["sqlite"], indirect=True)


@pytest.fixture
def instructor(school, browse):
    return browse("sample-instructor")


@pytest.fixture
def editor(school, instructor):
    """The editor's page, on a draft."""
    authoring.save(school.db, school.instructor, "coin", COIN)
    return instructor.get(EDITOR)


def text_in(page):
    return page.tree.css_first("textarea").text()


def spec_of(school, name="coin"):
    return authoring.look_up(school.db, school.course, name)


def upload(instructor, name, body, **fields):
    return instructor.press(
        f"{STAFF}/upload-exercises", "Upload", fields, files={"files": (name, body)}
    )


def test_an_exercise_is_started_checked_published_and_assigned(school, instructor):
    page = instructor.press(f"{STAFF}/new-exercise", "Open the editor", {"name": "coin"})
    assert page.path == EDITOR and "An old machine makes" in page.text
    page = instructor.press(page, "Check", {"source": COIN})
    assert "The check passed. Seeds tried: 1,000" in page.text
    assert "Two tosses" not in instructor.get(f"{STAFF}/assignments/new").text
    assert "Version 1 is published" in instructor.press(page, "Publish").text
    assert "Two tosses" in instructor.get(f"{STAFF}/assignments/new").text
    assert spec_of(school).draft is None
    event = trail.read(school.db, school.instructor)[0]
    assert (event.actor_id, event.detail) == (school.teacher.id, "coin, version 1")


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
        (COIN.replace("between(0.11, 0.45, 0.001)", "pick([0.3])"), 3, "Too few distinct"),
        (COIN.replace("1 - heads", "3 * heads"), 9, "seed"),
    ],
    ids=["misspelt", "constant", "out of range"],
)
def test_a_failed_check_publishes_nothing_and_points_to_the_line(
    school, instructor, editor, source, line, cause
):
    page = instructor.press(editor, "Publish", {"source": source})
    assert page.status == 400 and cause in page.text
    assert str(line) in page.all(".gutter .faulty")
    assert source.splitlines()[line - 1].strip() in page.all(".findings pre")
    assert text_in(page) == spec_of(school).draft.source == source
    assert not spec_of(school).history


def test_mending_an_assigned_built_in_changes_only_new_problems(school, instructor):
    item, early, late = school.assign("positive-test"), school.enrol("a"), school.enrol("b")
    before = school.submit(early, item, positive="0.5").issued
    start = instructor.get(f"{STAFF}/exercises").link("Posterior after a positive test")
    page = instructor.press(instructor.get(start).link("Start from this one"), "Open the editor")
    assert text_in(page) == BUILT_INS["positive-test"].source
    mended = COIN.replace("Two tosses", "Mended")
    page = instructor.press(page, "Publish", {"source": mended})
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
    page = instructor.press(editor, "Save", {"source": source.replace("\n", "\r\n")})
    assert text_in(page) == source and not page.all("main b")
    assert instructor.get(f"{EDITOR}/download").body == source.encode()


@on_sqlite
@pytest.mark.parametrize(
    ("source", "cause"), [("#" * 100_001, "at most 100,000"), ("a\nb\0", "Line 2")], ids=len
)
def test_a_text_that_cannot_be_saved_stays_on_the_page(school, instructor, editor, source, cause):
    page = instructor.press(editor, "Save", {"source": source})
    assert page.status == 400 and cause in page.text and source in page.html
    assert spec_of(school).text == COIN


def test_nobody_overwrites_a_text_that_they_have_not_seen(school, instructor, editor):
    authoring.save(school.db, school.instructor, "coin", "theirs")
    page = instructor.press(editor, "Save", {"source": "mine"})
    assert (page.status, text_in(page), spec_of(school).text) == (409, "mine", "theirs")
    instructor.press(page, "Save")
    assert spec_of(school).text == "mine"


@on_sqlite
def test_the_text_survives_an_expired_sign_in(school, instructor, editor):
    instructor.press("/account", "Sign out")
    page = instructor.press(editor, "Save", {"source": f"\n{COIN}# more"})
    page = instructor.press(page, "Sign in", {"login": "sample-instructor", "password": PASSWORD})
    instructor.press(page, "Send it again")
    assert spec_of(school).text == f"\n{COIN}# more"


@on_sqlite
def test_the_text_survives_a_database_that_is_down(school, instructor, editor, monkeypatch):
    def fail(*_):
        raise OperationalError("", {}, Exception("disk full"))

    with monkeypatch.context() as patch:
        patch.setattr(authoring, "writing", fail)
        page = instructor.press(editor, "Publish", {"source": "# precious"})
    assert page.status == 503 and "# precious" in page.text
    instructor.press(page, "Send it again")
    assert spec_of(school).text == "# precious"


@on_sqlite
def test_trials_beyond_the_bound_are_turned_away_with_their_text_saved(school, instructor, editor):
    with exercises.TRIALS, exercises.TRIALS:
        page = instructor.press(editor, "Publish", {"source": f"{COIN}# more"})
    assert page.status == 503 and "busy" in page.text
    assert spec_of(school).draft.source == f"{COIN}# more"
    assert "Version 1 is published" in instructor.press(page, "Publish").text


def with_param(expression):
    return COIN.replace("params:\n", f"params:\n  extra: >\n    {expression}\n")


HOSTILE = {
    "import": with_param("__import__('os').getcwd()"),
    "attribute": with_param("(1).__class__.__base__"),
    "gigabytes": with_param("[0] * 10 ** 10"),
    "power": with_param("9 ** 9 ** 9 ** 9"),
    "loop": with_param("[0 for a in range(9999) for b in range(9999) for c in range(9999) if no]"),
    "endless redrawing": f"{COIN}require: ['sum(range(9999)) < 0']",
    "aliases": "a: &a [x, x]\nb: &b [*a, *a]\nc: [*b, *b]",
    "nesting": "a: " + "[" * 90_000,
    "tag": "a: !!python/name:os.getcwd",
}


@on_sqlite
def test_hostile_specs_are_refused_within_two_seconds(school, instructor, editor, capfd):
    def seconds():
        """Of the processor, since the machine may be busy and a trial gives way to all else."""
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return sum(usage.ru_utime + usage.ru_stime for usage in usages)

    for name, source in HOSTILE.items():
        started = seconds()
        editor = instructor.press(editor, "Publish", {"source": source})
        assert seconds() - started < 2, name
        assert editor.status == 400 and editor.all(".findings a")[0].startswith("Line"), name
        assert "Traceback" not in editor.html + capfd.readouterr().err
    assert not spec_of(school).history


def test_a_trial_is_capped_gives_way_and_is_stopped_in_time(monkeypatch):
    seen = {}

    class Watched(subprocess.Popen):
        def kill(self):
            seen.update(
                memory=resource.prlimit(self.pid, resource.RLIMIT_AS),
                niceness=os.getpriority(os.PRIO_PROCESS, self.pid),
                child=self,
            )
            super().kill()

        def communicate(self, request, _seconds):
            self.stdin.write(request)
            self.stdin.close()
            while resource.prlimit(self.pid, resource.RLIMIT_AS)[0] != trial.MEMORY:
                assert self.poll() is None
                os.sched_yield()
            raise subprocess.TimeoutExpired(self.args, 0)

    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux to read another process's limits")
    monkeypatch.setattr(subprocess, "Popen", Watched)
    tried = trial.run(trial.Request("coin", COIN, seconds=30, check=True))
    assert not tried.passed and "more than 30 seconds" in tried.findings[0].message
    assert seen["memory"] == (2**30, 2**30) and seen["child"].returncode < 0
    assert seen["niceness"] == min(19, os.getpriority(os.PRIO_PROCESS, 0) + trial.NICENESS)


def test_a_spec_whose_solution_is_slow_fails_long_before_the_time_limit():
    slow = "{{ len([0 for a in range(200) for b in range(200) if no]) }}"
    exercise = parse_exercise(COIN.replace("solution: ", f"solution: It is {slow}. "), "coin")
    with pytest.raises(SpecError, match="too slow to try 1,000 seeds"):
        check(exercise, progress=trial._pacer(exercise, seconds=1))


@on_sqlite
def test_files_go_up_as_drafts_and_come_down_the_same(school, instructor):
    page = upload(instructor, "coin.YML", COIN.replace("\n", "\r\n").encode("utf-16"))
    assert page.path == EDITOR and "Two tosses" in page.all("#preview h2")
    file = instructor.get(page.link("Download"))
    assert file.body == COIN.encode() and "coin.yaml" in file.headers["Content-Disposition"]
    assert "Replace drafts" in upload(instructor, "coin.yaml", b"other").all(".notice")[0]
    assert spec_of(school).text == COIN
    upload(instructor, "coin.yaml", b"other", replace="on")
    assert spec_of(school).text == "other"


@on_sqlite
@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("coin (1).yaml", b"a", "cannot be an exercise's name"),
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
    assert not authoring.of_course(school.db, school.course)


@on_sqlite
@pytest.mark.parametrize(
    ("name", "cause"), [("../x", "cannot be"), ("marginals", "already"), ("coin", "already")]
)
def test_a_new_exercise_takes_no_name_that_is_in_use(school, instructor, name, cause):
    authoring.save(school.db, school.instructor, "coin", COIN)
    for address in (f"{STAFF}/new-exercise", f"{STAFF}/new-exercise?from=cpt-size"):
        assert cause in instructor.press(address, "Open the editor", {"name": name}).text
    assert [spec.text for spec in authoring.of_course(school.db, school.course)] == [COIN]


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
    assert spec_of(school).text == COIN_WRONG_KEY


def test_a_courses_exercises_are_private_to_it(school, browse):
    school.publish(COIN, "coin")
    School(school.db, "rival")
    rival = browse("rival-instructor")
    assert "coin" not in rival.get("/c/rival/staff/exercises").all("td, th")
    for path in ("", "/preview", "/history", "/download"):
        assert rival.get(f"/c/rival/staff/exercises/coin{path}").status == 404
    assert rival.get("/c/rival/staff/new-exercise?from=coin").status == 404
    assert rival.get("/practice/coin").status == 404


def test_the_check_notes_a_number_that_the_student_is_never_shown(school, instructor):
    page = instructor.press(f"{STAFF}/new-exercise", "Open the editor", {"name": "coin"})
    page = instructor.press(page, "Check", {"source": COIN.replace("{{ heads }}", "p")})
    assert "Line 3: a key depends on this" in page.text
