from grader.problems.helpers import HELPERS
from grader.problems.vocabulary import vocabulary

WORDS = {(word.group, word.name): word for word in vocabulary()}


def test_every_word_has_one_line_of_help():
    assert [key for key, word in WORDS.items() if not word.help or "\n" in word.help] == []
    assert {name for group, name in WORDS if group == "helper"} == set(HELPERS)
    assert {("spec", "title"), ("part", "diagnose"), ("part:table", "rows")} <= WORDS.keys()


def test_a_helper_shows_its_arguments():
    assert WORDS["helper", "between"].usage == "between(low, high, step=1)"
    assert WORDS["helper", "max"].usage == "max(*values)"
