"""`grader practice`: ask, mark and explain in the terminal."""

import secrets
import sys
from contextlib import suppress
from importlib import import_module
from itertools import count
from pathlib import Path
from textwrap import indent

import click

from grader.cli.browse import SEEDS, echo, opening, question, worked_solution, written
from grader.cli.options import exercises_option
from grader.errors import InputError
from grader.marking import Mark, Verdict
from grader.paper.programs import read_program
from grader.problems import Exercise, Library, Part, Problem, draw
from grader.sandbox.python.running import own_code

HELP = "Type an answer, ? for a hint, nothing to skip a part, or quit."
VERDICTS = {
    Verdict.BLANK: ("There is nothing to mark.", "yellow"),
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
@click.option(
    "--file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Mark this .py file or notebook, and exit: with status 1 unless it is correct.",
)
@exercises_option
def practice(
    exercise: str | None, seed: int | None, file: Path | None, folders: tuple[Path, ...]
) -> None:
    """Work problems of EXERCISE, or of exercises picked at random."""
    library = Library(folders)
    click.get_current_context().with_resource(own_code())
    if file:
        if not exercise:
            raise click.UsageError("--file needs the EXERCISE that it answers.")
        sys.exit(
            0 if _mark_file(draw(library.find(exercise), 1 if seed is None else seed), file) else 1
        )
    with suppress(ImportError):  # Windows lacks it, and edits lines by itself
        import_module("readline")  # gives input() the arrow keys
    with suppress(EOFError):
        while True:
            chosen = library.find(exercise) if exercise else _any_to_type(library)
            _work(draw(chosen, secrets.randbelow(10**6) if seed is None else seed))
            click.echo()
            if _read("Another problem? [Y/n] ").lower() not in ("", "y", "yes"):
                return
            seed = None
            click.echo()


def _any_to_type(library: Library) -> Exercise:
    """Not one that asks for a program, which needs an editor."""
    picks = (library[secrets.choice(list(library.paths))] for _ in count())
    return next(one for one in picks if not one.runs_code)


def _mark_file(problem: Problem, path: Path) -> bool:
    parts = [part for part in problem.parts.values() if part.spec.has_inputs]
    if not parts:
        raise InputError(f"The exercise {problem.exercise.id} asks for no code.")
    source = _source(path)
    marks = [_mark(problem, part, {part.id: source}) for part in parts]
    for part, mark in zip(parts, marks, strict=True):
        echo(f"[{part.id}] {_feedback(part, mark)}")
    return all(mark.score == 1 for mark in marks)


def _source(path: Path) -> str:
    try:
        with path.expanduser().open("rb") as file:
            return read_program(path.name, file)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _mark(problem: Problem, part: Part, answers: dict[str, str]) -> Mark:
    return problem.mark_fully(answers, seed=secrets.randbits(63))[part.id]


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
    marks = problem.mark(answers)
    try:
        for part in problem.parts.values():
            echo(f"\n{question(part)}")
            if part.spec.has_inputs:
                click.secho("  Type the path of your .py file or notebook.", dim=True)
            _ask(problem, part, answers, marks)
    except EOFError:
        if answers:
            _explain(problem, marks)
        raise
    _explain(problem, marks)


def _ask(problem: Problem, part: Part, answers: dict[str, str], marks: dict[str, Mark]) -> None:
    """Until the answer is right or the student moves on; a guess gets no second try."""
    hints = iter(part.hints)
    while typed := _read("> "):
        if typed.lower() in ("?", "hint"):
            echo(indent(str(next(hints, "There are no more hints.")), "  "))
            continue
        try:
            answers[part.id] = _source(Path(typed.strip("'\""))) if part.spec.has_inputs else typed
        except InputError as error:
            echo(f"  {error}")
            continue
        mark = marks[part.id] = _mark(problem, part, answers)
        echo(indent(_feedback(part, mark), "  "))
        if mark.verdict is Verdict.PENDING:
            return
        if mark.score == 1 or (part.kind.guessable and mark.verdict is Verdict.INCORRECT):
            return
        click.secho("  Try again, or press Enter to move on.", dim=True)


def _feedback(part: Part, mark: Mark) -> str:
    word, colour = VERDICTS[mark.verdict]
    verdict = click.style(word, fg=colour, bold=True)
    lines = [f"{verdict} Read as {mark.read_as}" if mark.read_as else verdict, mark.feedback]
    if mark.mistake:
        lines.append("\n" * ("\n" in mark.feedback) + part.say(mark.mistake).plain)
    return "\n".join(filter(None, lines))


def _explain(problem: Problem, marks: dict[str, Mark]) -> None:
    parts = problem.parts.values()
    score = sum(marks[part.id].score * part.weight for part in parts)
    waiting = sum(part.weight for part in parts if marks[part.id].verdict is Verdict.PENDING)
    note = f", with {waiting} for you to judge by the model answer" * bool(waiting)
    echo(f"\nScore: {float(score):.3g} of {sum(part.weight for part in parts)}{note}")
    for part in parts:
        echo(f"  [{part.id}] {marks[part.id].verdict}; the answer is{written(part.answer)}")
    if problem.solution:
        echo(f"\n{worked_solution(problem)}")
