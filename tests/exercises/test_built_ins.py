import pytest

from grader.problems import TOPICS, Library, check

LIBRARY = Library()


@pytest.mark.parametrize("id", LIBRARY.paths)
def test_passes_check(id):
    exercise = LIBRARY[id]
    report = check(exercise)
    assert (report.findings, report.seeds) == ([], 3 if exercise.topic == "programming" else 1000)
    assert exercise.topic == LIBRARY.paths[id].parent.name
    assert exercise.topic in TOPICS and exercise.solution
