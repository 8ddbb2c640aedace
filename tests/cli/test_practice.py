import os
import subprocess
import sys
from contextlib import suppress

import pytest
from click import unstyle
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


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_in_a_terminal_arrow_keys_edit_and_lines_break_between_words():
    answer = draw(Library()["positive-test"], 3).parts["positive"].answer
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "grader", "practice", "positive-test", "--seed", "3"]
    environment = os.environ | {"COLUMNS": "60", "TERM": "xterm"}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment):
        os.close(theirs)
        seen = b""
        while b"\n> " not in seen.replace(b"\x1b[?2004h", b"").replace(b"\x1b[?1034h", b""):
            seen += os.read(ours, 4096)
        os.write(ours, f"{answer[:-2]}{answer[-1]}\x1b[D{answer[-2]}\nquit\n".encode())
        with suppress(OSError):  # how Linux says that the other end has closed
            while more := os.read(ours, 4096):
                seen += more
    os.close(ours)
    assert b"Correct." in seen
    assert max(map(len, unstyle(seen.decode()).splitlines())) <= 60
