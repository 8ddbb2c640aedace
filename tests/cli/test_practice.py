from click.testing import CliRunner

from grader.cli import main
from grader.problems import Library, draw


def practise(*typed, exercise=("positive-test", "--seed", "3")):
    result = CliRunner().invoke(main, ["practice", *exercise], input="\n".join(typed))
    assert result.exit_code == 0, result.output
    return result.stdout


def test_asks_marks_and_explains():
    positive, posterior = draw(Library()["positive-test"], 3).parts.values()
    inverse = posterior.mistaken_answers()["inverse"]
    output = practise("?", "banana", positive.answer, inverse, posterior.answer, "n")
    said = [
        positive.hints[0].plain,
        "Could not read that.",
        "Correct. Read as",
        "This looks like P(+ | D).",
        "Score: 2 of 2",
        "Solution",
    ]
    places = [output.index(text) for text in said]
    assert places == sorted(places)


def test_parts_can_be_skipped_and_another_problem_follows():
    output = practise("", "", "y", "quit")
    assert "Score: 0 of 2" in output
    assert (output.count("[positive] What"), output.count("Solution")) == (2, 1)


def test_a_guess_gets_no_second_try():
    wrong = {"yes": "no", "no": "yes"}[draw(Library()["d-separation"], 1).parts["separated"].answer]
    output = practise(wrong, exercise=("d-separation", "--seed", "1"))
    assert "Incorrect." in output
    assert "Try again" not in output


def test_without_an_exercise_one_is_picked():
    assert ", seed " in practise(exercise=())
