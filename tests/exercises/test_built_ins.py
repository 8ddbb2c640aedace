import pytest

from grader.problems import TOPICS, Library, check
from grader.problems.mistakes import KNOWN, SYNONYMS
from tests.support.effort import repeats

LIBRARY = Library()


@pytest.mark.parametrize("id", LIBRARY.paths)
def test_passes_check(id):
    exercise, seeds = LIBRARY[id], repeats(1000, 5)
    report = check(exercise, seeds, strict=seeds == 1000)  # variety shows only over many seeds
    assert (report.findings, report.seeds) == ([], 3 if exercise.topic == "programming" else seeds)
    assert exercise.topic == LIBRARY.paths[id].parent.name
    assert exercise.topic in TOPICS and exercise.solution


def test_a_mistake_has_one_id_and_a_title_of_several_words():
    ids = {id for each in LIBRARY for part in each.parts.values() for id in part.mistakes}
    assert ids.isdisjoint(SYNONYMS)
    assert [id for id in ids - set(KNOWN) if "_" not in id] == []
