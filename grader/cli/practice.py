"""`grader practice`: ask, mark and explain in the terminal."""

import secrets
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from textwrap import indent

import click

from grader.cli.browse import SEEDS, echo, opening, question, worked_solution
from grader.cli.options import exercises_option
from grader.marking import Mark, Verdict
from grader.problems import Library, Part, Problem, draw

HELP = "Type an answer, ? for a hint, nothing to skip a part, or quit."
VERDICTS = {
    Verdict.UNREADABLE: ("Could not read that.", "yellow"),
    Verdict.PENDING: ("Only a person can mark this.", "yellow"),
    Verdict.CORRECT: ("Correct.", "green"),
    Verdict.CARRIED: ("Carried forward.", "green"),
    Verdict.IMPRECISE: ("Imprecise.", "yellow"),
    Verdict.INCORRECT: ("Incorrect.", "red"),
}


@click.command()
@click.argument("exercise", required=False)
@click.option("--seed", type=SEEDS, help="Begin with this problem, not a random one.")
@exercises_option
def practice(exercise: str | None, seed: int | None, folders: tuple[Path, ...]) -> None:
    """Work problems of EXERCISE, or of exercises picked at random."""
    library = Library(folders)
    with suppress(ImportError):  # Windows lacks it, and edits lines by itself
        import_module("readline")  # gives input() the arrow keys
    with suppress(EOFError):
        while True:
            chosen = library.find(exercise or secrets.choice(list(library.paths)))
            _work(draw(chosen, secrets.randbelow(10**6) if seed is None else seed))
            click.echo()
            if _read("Another problem? [Y/n] ").lower() not in ("", "y", "yes"):
                return
            seed = None
            click.echo()


def _read(prompt: str) -> str:
    try:
        line = input(prompt).strip()
    except (EOFError, KeyboardInterrupt):
        click.echo()
        raise EOFError from None
    if not sys.stdin.isatty():
        click.echo()
    if line.lower() == "quit":
        raise EOFError
    return line


def _work(problem: Problem) -> None:
    echo(f"{opening(problem)}\n\n{click.style(HELP, dim=True)}")
    answers: dict[str, str] = {}
    try:
        for part in problem.parts.values():
            echo(f"\n{question(part)}")
            _ask(problem, part, answers)
    except EOFError:
        if answers:
            _explain(problem, answers)
        raise
    _explain(problem, answers)


def _ask(problem: Problem, part: Part, answers: dict[str, str]) -> None:
    """Until the answer is right or the student moves on; a guess gets no second try."""
    hints = iter(part.hints)
    while typed := _read("> "):
        if typed.lower() in ("?", "hint"):
            echo(indent(str(next(hints, "There are no more hints.")), "  "))
            continue
        answers[part.id] = typed
        mark = problem.mark_fully(answers)[part.id]
        echo(indent(_feedback(part, mark), "  "))
        if mark.score == 1 or (part.kind.guessable and mark.verdict is Verdict.INCORRECT):
            return
        click.secho("  Try again, or press Enter to move on.", dim=True)


def _feedback(part: Part, mark: Mark) -> str:
    word, colour = VERDICTS.get(mark.verdict, VERDICTS[Verdict.UNREADABLE])
    verdict = click.style(word, fg=colour, bold=True)
    lines = [f"{verdict} Read as {mark.read_as}" if mark.read_as else verdict, mark.feedback]
    if mark.mistake:
        lines.append(part.say(mark.mistake).plain)
    return "\n".join(filter(None, lines))


def _explain(problem: Problem, answers: dict[str, str]) -> None:
    marks, parts = problem.mark_fully(answers), problem.parts.values()
    score = sum(marks[part.id].score * part.weight for part in parts)
    echo(f"\nScore: {float(score):.3g} of {sum(part.weight for part in parts)}")
    for part in parts:
        echo(f"  [{part.id}] {marks[part.id].verdict}; the answer is {part.answer}")
    if problem.solution:
        echo(f"\n{worked_solution(problem)}")
