import dataclasses

import pytest

from grader.errors import InputError
from grader.problems import Library, Outline, SpecError, draw, starter_spec
from tests.problems.specs import spec

ACCENTED = spec(params="p: 0.5", statement="Café × {{ p }}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "mine.YML").write_bytes(ACCENTED.replace("\n", newline).encode(encoding))
    assert draw(Library([tmp_path])["mine"], 0).statement.plain == "Café × 0.5"


def test_exercises_come_in_course_order(tmp_path):
    fields = {
        "z": "topic: bayes\norder: 1",
        "y": "topic: bayes\ndifficulty: easy",
        "x": "topic: bayes",
        "w": "topic: networks",
        "v": "topic: zoology",
    }
    for id, more in fields.items():
        (tmp_path / f"{id}.yaml").write_text(spec(more=more))
    (tmp_path / "._z.yaml").write_bytes(b"\0\5")
    assert [one.id for one in Library([tmp_path]) if one.id in fields] == list(fields)


def test_outlines_agree_with_the_compiled_exercises(tmp_path):
    (tmp_path / "positive-test.yaml").write_text(spec(more="topic: networks"))
    library = Library([tmp_path])
    names = [field.name for field in dataclasses.fields(Outline)]
    for outline, exercise in zip(library.outlines, library, strict=True):
        assert all(getattr(outline, name) == getattr(exercise, name) for name in names)
        assert outline.runs_code == any(part.has_inputs for part in exercise.parts.values())


def test_only_find_takes_a_path(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(spec())
    library = Library()
    assert library.find(str(path)).id == library.find(str(tmp_path / "mine")).id == "mine"
    assert str(path) not in library
    with pytest.raises(InputError, match="no exercise"):
        library[str(path)]


@pytest.mark.parametrize(
    ("name", "message"), [("postive-test", "mean 'positive-test'"), ("x" * 999, "grader list")]
)
def test_an_unknown_id(name, message):
    with pytest.raises(InputError, match=message):
        Library().find(name)


def test_a_folder_replaces_a_built_in_but_cannot_hold_an_id_twice(tmp_path):
    (tmp_path / "marginals.yaml").write_text(spec())
    assert Library([tmp_path])["marginals"].title == "Sample"
    (tmp_path / "marginals.yml").write_text(spec())
    with pytest.raises(InputError, match="same id"):
        Library([tmp_path])["marginals"]


@pytest.mark.parametrize("data", [b"\x89PNG\0\0\x81\x8d", b"#" * 500_000], ids=["binary", "huge"])
def test_a_file_that_is_no_spec_is_named_and_spoils_no_other(tmp_path, data):
    (tmp_path / "bad.yaml").write_bytes(data)
    library = Library([tmp_path])
    assert library["marginals"].part_ids[:2] == ("x", "y")
    with pytest.raises(SpecError, match=r"bad\.yaml"):
        library["bad"]


def test_a_starter_needs_a_usable_id():
    with pytest.raises(InputError, match="cannot be an id"):
        starter_spec('a" b')


def test_a_subfolder_gives_the_topic_unless_the_spec_has_one(tmp_path):
    topics = {"top": "other", "Week 3/a": "Week 3", "Bayes/b": "bayes", "bayes2/c": "joint"}
    for name in topics:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.yaml").write_text(spec(more="topic: joint" * (name[-1] == "c")))
    library = Library([tmp_path])
    assert {name: library[name.split("/")[-1]].topic for name in topics} == topics
    assert Library().find(str(tmp_path / "Bayes/b.yaml")).topic == "bayes"
